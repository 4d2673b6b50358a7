"""Checks a log's app dice and secret cards against the commitments that it holds."""

from collections.abc import Sequence

from msgspec import Struct

from battlelog_events.integrity.app_dice import AppDiceReplay
from battlelog_events.integrity.commitments import secrets_in
from battlelog_events.store.chain import Break
from battlelog_projections.replay.describe import plural
from battlelog_projections.replay.state import GameState
from battlelog_projections.replay.steps import opening
from battlelog_projections.rulesets import ruleset_named
from battlelog_schemas.envelope import GAME_DECODER, GameRecord, decode_all
from battlelog_schemas.errors import BadInput
from battlelog_schemas.events import Face


class Evidence(Struct, frozen=True):
    """`broken` is the first event that the log's own commitments disprove."""

    broken: Break | None = None
    findings: list[str] = []


def replay_app_dice(records: Sequence[GameRecord]) -> AppDiceReplay:
    opened = opening(records)

    def faces_of(purpose: str) -> Sequence[Face]:
        ruleset = ruleset_named(opened.rules)
        known = purpose in ruleset.vocabulary.purposes
        return ruleset.die(GameState.opening(opened), purpose).faces if known else ()

    return AppDiceReplay(opened, records, faces_of)


def examine(records: Sequence[GameRecord]) -> Evidence:
    dice = replay_app_dice(records)
    _, false_card = secrets_in(opening(records), records)
    if breaks := [found for found in (dice.broken, false_card) if found]:
        first = min(breaks, key=lambda found: found.seq)
        return Evidence(first, [f"The log contradicts its own commitments at {first}."])
    by_laptop = sum(call.by_laptop for call in dice.rolled)
    findings = []
    if by_phones := len(dice.rolled) - by_laptop:
        rolls = plural(by_phones, "roll")
        findings.append(f"Recomputed {rolls} from the values that the phones committed to.")
    if by_laptop:
        rolls = plural(by_laptop, "roll")
        findings.append(f"The laptop made {rolls} alone, which proves nothing about them.")
    if call := dice.call:
        awaited = " and ".join(call.owed) or "its faces"
        findings.append(f"Event {call.seq}: the {call.purpose} roll still waits for {awaited}.")
    return Evidence(None, findings + dice.remarks)


def examine_bodies(bodies: list[bytes]) -> Evidence:
    """Examines stored bytes. A tournament's log, or one that cannot be read, has nothing to check."""
    try:
        records = decode_all(bodies, GAME_DECODER)
        opening(records)
    except BadInput:
        return Evidence()
    return examine(records)
