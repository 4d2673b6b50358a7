"""What a table's screens show after each event. It holds nothing that is not in the log."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

from msgspec import Struct

from battlelog_events.integrity.commitments import Secret, secrets_in
from battlelog_projections.audit.report import Query, Violation
from battlelog_projections.kernel.scenarios.scoreboard import Scoreboard, scoreboard
from battlelog_projections.recorder import play_commands, result_commands
from battlelog_projections.recorder.lookahead import roll_after
from battlelog_projections.recorder.questions import ChoiceWanted, Extra, RollWanted
from battlelog_projections.recorder.recording import JudgedStep, Recording
from battlelog_projections.recorder.undo_commands import Undoable, undoable
from battlelog_schemas import events as ev

STEPS_SHOWN = 30
GAMES_CACHED = 200
_NOT_PLAY = (ev.Noted, ev.Disputed)


class StepWanted(Struct, frozen=True, tag="step"):
    """The steps that the rules expect next. Any other may be played instead. `later` tests follow."""

    offers: list[ev.Marker]
    later: list[ev.Declared] = []


class Over(Struct, frozen=True, omit_defaults=True, tag="over"):
    """The game has a result, or is void. At a tournament, `claims` has each side's word until they agree."""

    claims: dict[str, ev.GameEnded] = {}


Prompt = RollWanted | ChoiceWanted | StepWanted | Over


class Entry(Struct, frozen=True):
    """A step in words, with what the audit found wrong with it, or wrong unless something unknown applies."""

    seq: int
    kind: str
    text: str
    violations: list[str]
    queries: list[str]


class Dice(Struct, frozen=True):
    """`owed` are the sides whose values the roll called at event `call` waits for. `mixed` are the values
    behind the last roll that was made, at `mixed_for`, so that each phone can see that its own was used."""

    source: str
    commitments: dict[str, str]
    call: int | None
    owed: list[str]
    mixed_for: int | None
    mixed: dict[str, str]


class View(Struct, frozen=True):
    """`played` is the last event that could have changed the prompt. `latest` is the step that `extras`,
    `advice` and an override are about. `habits` are each actor's last use of each verb. `next_roll`
    is given when the pending roll may be skipped, and is the one that then follows."""

    seq: int
    played: int
    phase: str | None
    phase_side: str | None
    detail: ev.Detail
    prompt: Prompt
    next_roll: RollWanted | None
    latest: Entry
    action: ev.Declared | None
    advice: list[str]
    extras: list[Extra]
    undo: Undoable | None
    log: list[Entry]
    habits: list[ev.Declared]
    dice: Dice
    secrets: list[Secret]
    scenario: Scoreboard | None


@lru_cache(GAMES_CACHED)
def view_of(recording: Recording) -> View:
    state, latest, prompter = recording.state, recording.latest, recording.prompter
    marker = latest.step.marker
    entry = _entry(recording, latest, [*latest.report.violations, *latest.report.queries])
    return View(
        seq=recording.seq,
        played=next(r.seq for r in reversed(recording.records) if not isinstance(r.event, _NOT_PLAY)),
        phase=state.phase,
        phase_side=state.phase_side,
        detail=state.detail,
        prompt=_prompt(recording),
        next_roll=roll_after(latest.before, prompter) if prompter and recording.question else None,
        latest=entry,
        action=marker if isinstance(marker, ev.Declared) else None,
        advice=_advice(recording, entry),
        extras=play_commands.extras(recording),
        undo=undoable(recording),
        log=_log(recording),
        habits=_habits(recording),
        dice=_dice(recording),
        secrets=secrets_in(recording.opened, recording.records)[0],
        scenario=None if recording.question else _scenario(recording),
    )


def _prompt(recording: Recording) -> Prompt:
    if recording.question:
        return recording.question
    if recording.over:
        return Over(result_commands.unsettled_claims(recording))
    auditor, ruleset = recording.judged[-1].after, recording.ruleset
    now = auditor.state, auditor.rules_state
    return StepWanted(ruleset.next_steps(*now), ruleset.later_steps(*now))


def _scenario(recording: Recording) -> Scoreboard | None:
    auditor = recording.judged[-1].after
    return scoreboard(auditor.ruleset, auditor.state, auditor.rules_state, auditor.doubts)


def _advice(recording: Recording, latest: Entry) -> list[str]:
    """The audit's findings on the latest step, or what the rules say while its dice are being entered."""
    prompter = recording.prompter
    if prompter and recording.question:
        return prompter.advice[:1]
    return latest.violations + latest.queries + (prompter.gave_up[:1] if prompter else [])


def _entry(recording: Recording, judged: JudgedStep, findings: Sequence[Violation | Query]) -> Entry:
    violations, queries = (
        [f"{found.message} {found.rule}" for found in findings if isinstance(found, kind)]
        for kind in (Violation, Query)
    )
    marker, by = judged.step.marker, recording.records[judged.step.seq - 1].by or ""
    # The referee's take-back is a ruling, of which the players must be told. An undo has no reason.
    ruled = isinstance(marker, ev.Retracted) and marker.reason and not by.startswith("side")
    kind = "ruled" if ruled else str(marker.__struct_config__.tag)
    return Entry(judged.step.seq, kind, judged.text, violations, queries)


def _log(recording: Recording) -> list[Entry]:
    found: dict[int, list[Violation | Query]] = defaultdict(list)
    findings: list[Violation | Query] = [*recording.report.violations, *recording.report.queries]
    for finding in findings:
        found[finding.seq].append(finding)
    shown = [j for j in recording.judged[-STEPS_SHOWN:] if not recording.records[j.step.seq - 1].derived]
    return [_entry(recording, judged, found[judged.step.seq]) for judged in shown]


def _habits(recording: Recording) -> list[ev.Declared]:
    markers = (judged.step.marker for judged in recording.judged)
    actions = (m for m in markers if isinstance(m, ev.Declared) and (m.weapons or m.distance is not None))
    last = {(action.actor, action.verb): (order, action) for order, action in enumerate(actions)}
    return [action for _, action in sorted(last.values(), key=lambda pair: pair[0])]


def _dice(recording: Recording) -> Dice:
    dice = recording.dice
    call, last = dice.call, dice.rolled[-1] if dice.rolled else None
    called, owed = (call.seq, call.owed) if call else (None, [])
    mixed_for, mixed = (last.seq, last.values) if last else (None, {})
    return Dice(dice.source, dice.commitments, called, owed, mixed_for, mixed)
