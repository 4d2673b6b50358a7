"""Lets a side at a tournament's table confirm the result that another recorded, or give a different one."""

from battlelog_projections.recorder.draft import Draft
from battlelog_projections.recorder.recording import Recording
from battlelog_projections.replay.result_claims import RESULT_CLAIMED, result_claims
from battlelog_schemas.envelope import encode
from battlelog_schemas.events import GameEnded


def unsettled_claims(recording: Recording) -> dict[str, GameEnded]:
    """Each side's word on the result, the recording side's first. Empty once agreed, and in a friendly."""
    if not recording.opened.event or not recording.state.result or recording.state.void:
        return {}
    claims = {side: claim.result for side, claim in result_claims(recording.records).items()}
    versions = {(frozenset(result.winners), frozenset(result.scores.items())) for result in claims.values()}
    return {} if len(claims) > 1 and len(versions) == 1 else claims


def may_answer(draft: Draft) -> bool:
    """Whether the writer is a side that can still answer. The recording side uses Undo instead."""
    claimants = list(unsettled_claims(draft.now))
    return draft.writer.role == "side" and bool(claimants) and draft.side != claimants[0]


def answer(draft: Draft, result: GameEnded) -> None:
    draft.note(RESULT_CLAIMED, result=encode(result).decode())
