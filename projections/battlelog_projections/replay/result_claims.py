"""What each side says a game's result is. A result that one side records is only that side's word."""

from collections.abc import Sequence

import msgspec

from battlelog_projections.replay.steps import opening, standing
from battlelog_schemas.envelope import GameRecord
from battlelog_schemas.events import GameEnded, Noted

RESULT_CLAIMED = "result claimed"
"""The topic of a note in which another side confirms the result, or gives a different one."""


class Claim(msgspec.Struct, frozen=True):
    result: GameEnded
    seq: int


def result_claims(records: Sequence[GameRecord]) -> dict[str, Claim]:
    """Each side's latest word on the standing result. Empty unless a side recorded that result."""
    ended = next((r for r in reversed(standing(records)) if isinstance(r.event, GameEnded)), None)
    sides = {f"side {side.name}": side.name for side in opening(records).sides}
    if ended is None or ended.by not in sides:
        return {}
    claims = {}
    for record in records[ended.seq - 1 :]:
        if record.by in sides and (result := ended.event if record is ended else _noted(record)):
            assert isinstance(result, GameEnded)
            claims[sides[record.by]] = Claim(result, record.seq)
    return claims


def _noted(record: GameRecord) -> GameEnded | None:
    if not isinstance(record.event, Noted) or record.event.topic != RESULT_CLAIMED:
        return None
    try:
        return msgspec.json.decode(record.event.fields.get("result", ""), type=GameEnded)
    except msgspec.DecodeError:
        return None
