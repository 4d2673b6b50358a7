"""Recomputing a log's app dice and opening its secret cards."""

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


def dice_ledger(records: Sequence[GameRecord]) -> AppDiceReplay:
    opened = opening(records)

    def faces_of(purpose: str) -> Sequence[Face]:
        ruleset = ruleset_named(opened.rules)
        known = purpose in ruleset.vocabulary.purposes
        return ruleset.die(GameState.opening(opened), purpose).faces if known else ()

    return AppDiceReplay(opened, records, faces_of)


def examine(records: Sequence[GameRecord]) -> Evidence:
    ledger = dice_ledger(records)
    _, false_card = secrets_in(opening(records), records)
    if breaks := [found for found in (ledger.broken, false_card) if found]:
        first = min(breaks, key=lambda found: found.seq)
        return Evidence(first, [f"The log contradicts its own commitments at {first}."])
    by_laptop = sum(call.by_laptop for call in ledger.rolled)
    findings = []
    if mixed := len(ledger.rolled) - by_laptop:
        findings.append(f"Recomputed {plural(mixed, 'roll')} from the values that the phones committed to.")
    if by_laptop:
        findings.append(
            f"The laptop made {plural(by_laptop, 'roll')} alone, which proves nothing about them."
        )
    if call := ledger.call:
        awaited = " and ".join(call.owed) or "its faces"
        findings.append(f"Event {call.seq}: the {call.purpose} roll still waits for {awaited}.")
    return Evidence(None, findings + ledger.remarks)


def examine_bodies(bodies: list[bytes]) -> Evidence:
    """A tournament's log, or one that this version cannot read, has nothing to recompute."""
    try:
        records = decode_all(bodies, GAME_DECODER)
        opening(records)
    except BadInput:
        return Evidence()
    return examine(records)
