"""Converts between the battle notation and a log's records, filling in the outcomes that the rules give."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import Any, NoReturn

from msgspec.structs import replace

from battlelog_events.formats.notation.header import ReadFile
from battlelog_events.formats.notation.names import kind_of
from battlelog_events.formats.notation.play import Line
from battlelog_events.formats.notation.reader import ParsedBattle, read_battle, read_line
from battlelog_events.formats.notation.sides import GangLookup
from battlelog_events.formats.notation.writer import BattleWriter
from battlelog_projections import limit_checks
from battlelog_projections.audit.auditor import Auditor
from battlelog_projections.replay.describe import describe_event
from battlelog_projections.replay.log_writer import LogWriter
from battlelog_projections.replay.steps import Step, group_into_steps, last_play, opening, standing
from battlelog_projections.rulesets import ruleset_named
from battlelog_schemas import events as ev, limits
from battlelog_schemas.catalogue import ClubFile
from battlelog_schemas.envelope import GameRecord
from battlelog_schemas.errors import BadInput


def no_files(path: str) -> NoReturn:
    raise BadInput(
        f'"{path}" cannot be reached from an uploaded file or a page. '
        "Put what it holds in the battle's own text, or import the battle with the battlelog command."
    )


def parse(
    text: str,
    source: str,
    club: ClubFile | None,
    read_file: ReadFile = no_files,
    gangs: GangLookup | None = None,
) -> ParsedBattle:
    return read_battle(text, source, lambda name: ruleset_named(name).with_club(club), read_file, gangs)


def parse_step(text: str, opened: ev.GameOpened, seq: int = 0) -> Step:
    """Parses one line of play, such as a proposed correction, without deriving any outcome."""
    line = read_line(text, opened, ruleset_named(opened.rules))
    return Step(seq, line.marker, line.rolls, line.choices, line.written, roll_seqs=[seq] * len(line.rolls))


def step_text(step: Step, opened: ev.GameOpened) -> str:
    """Writes a step as a line of the notation, with only the outcomes that were written."""
    line = Line(step.seq, _not_live(step.marker), step.rolls, step.choices, step.written)
    return BattleWriter(opened, ruleset_named(opened.rules).vocabulary).line(line)


def to_records(
    battle: ParsedBattle, earlier: Sequence[GameRecord] = ()
) -> tuple[list[GameRecord], dict[int, int]]:
    """Returns a battle's records, and each marker's line. `earlier` is a log of its first lines to extend."""
    ruleset = ruleset_named(battle.opened.rules)
    _check_limits(battle)
    log = LogWriter(ruleset.version)
    log.records += earlier
    if not earlier:
        log.add(Step(1, battle.opened))
    seqs = [step.seq for step in group_into_steps(log.records)[1:]]
    auditor = Auditor.after(ruleset, log.records)
    retractions = (line for line in battle.lines if isinstance(line.marker, ev.Retracted))
    retracted = {line.refers[0] for line in retractions if line.refers}
    snapshots: dict[int, Auditor[Any]] = {}
    last_named = {name: line.number for line in battle.lines for name in _named_in(line)}
    rewinds = 0
    for line in battle.lines[len(seqs) :]:
        seq = log.next_seq
        seqs.append(seq)
        step = Step(seq, _resolve_reference(line, seqs), line.rolls, line.choices, line.written)
        step.roll_seqs = list(range(seq + 1, seq + 1 + len(line.rolls)))
        if isinstance(step.marker, ev.Retracted):
            log.add(step)
            # Drop the snapshots that hold play that has now been taken back.
            while snapshots and next(reversed(snapshots)) > step.marker.since:
                snapshots.popitem()
            rewound = snapshots.get(step.marker.since)
            rewinds += rewound is None
            if rewinds > limits.REWINDS_IN_A_GAME:
                cause = f"takes back play from before a ruling more than {limits.REWINDS_IN_A_GAME} times."
                raise BadInput(cause, place=line.number)
            auditor = rewound.copy() if rewound else Auditor.after(ruleset, log.records)
        else:
            # A ruling cannot be taken back, so a snapshot from before it must not be restored.
            snapshots = {} if isinstance(step.marker, ev.Ruled) else snapshots
            if len(seqs) - 1 in retracted:
                snapshots[seq] = auditor.copy()
            step.written = _with_casualties_named(auditor, step, line.number, last_named)
            _fill_in(auditor, step, line, battle, last=line is battle.lines[-1])
            log.add(step)
        _check_events(len(log.records), line)
    return log.records, dict(zip(seqs, (line.number for line in battle.lines), strict=False))


def _check_limits(battle: ParsedBattle) -> None:
    limit_checks.check_opening(battle.opened)
    size, events = limit_checks.GameSize(), 1
    for line in battle.lines:
        outcomes = [*line.written, *(line.derived or ())]
        events += 1 + len(line.rolls) + len(line.choices) + len(outcomes)
        _check_events(events, line)
        try:
            size.add(line.marker, outcomes)
        except BadInput as error:
            raise error.at(None, line.number) from error


def _check_events(events: int, line: Line) -> None:
    if events > limits.EVENTS_IN_A_GAME:
        raise BadInput(f"passes the limit of {limits.EVENTS_IN_A_GAME:,} events.", place=line.number)


def _fill_in(auditor: Auditor[Any], step: Step, line: Line, battle: ParsedBattle, *, last: bool) -> None:
    judgement = auditor.judge(step, last=last)
    step.derived = judgement.derived
    if line.derived is not None:
        step.derived, step.derived_by = line.derived, battle.opened.rules_version
    auditor.advance(step, judgement)


def _named_in(line: Line) -> list[str | None]:
    action = line.marker
    parties = [action.actor, action.target] if isinstance(action, ev.Declared) else []
    harmed = (each.model for each in line.written if isinstance(each, ev.StatusChanged | ev.WoundsLost))
    return [*parties, *harmed, *(roll.about for roll in line.rolls)]


def _with_casualties_named(
    auditor: Auditor[Any], step: Step, line_number: int, last_named: dict[str | None, int]
) -> list[ev.Outcome]:
    """Turns `Rebels 2 killed` into models: those whom the dice remove, and then the unit's last.

    A model that a later line names must have survived, so it is taken last of all.
    """
    state, vocabulary = auditor.state, auditor.ruleset.vocabulary
    named: list[ev.Outcome] = []
    for outcome in step.written:
        if not isinstance(outcome, ev.CounterChanged) or outcome.counter not in vocabulary.gone:
            named.append(outcome)
            continue
        by_dice = auditor.judge(replace(step, written=[])).derived
        alike = (name for name in state.models if kind_of(name) == outcome.subject)
        members = alike if outcome.scope == "model" else state.members[outcome.subject]
        present = [n for n in members if state.models[n].status not in vocabulary.gone]
        removals = [ev.StatusChanged(name, outcome.counter) for name in reversed(present)]
        removals.sort(key=lambda each: (last_named.get(each.model, 0) > line_number, each not in by_dice))
        named += removals[: outcome.by]
    return named


def _resolve_reference(line: Line, seqs: list[int]) -> ev.Marker:
    if line.refers is None:
        return line.marker
    index, offset = line.refers
    if isinstance(line.marker, ev.Retracted):
        return replace(line.marker, since=seqs[index])
    return replace(line.marker, about=min(seqs[index] + offset, seqs[index + 1] - 1))


def to_text(records: Sequence[GameRecord]) -> str:
    """Writes a log in the notation. Derived outcomes become comments, unless today's rules give others."""
    opened = opening(records)
    ruleset = ruleset_named(opened.rules)
    stands = {record.seq for record in standing(records)}
    # Drop rolls taken back from an action that still stands: they have no line of their own to retract.
    kept = [record for record in records if record.seq in stands or record.cause not in stands]
    steps = [step for step in group_into_steps(kept)[1:] if not isinstance(step.marker, ev.GameOpened)]
    still_standing = [step for step in steps if step.seq in stands]
    auditor, final = Auditor(ruleset, opened), still_standing[-1] if still_standing else None
    rederived = {step.seq: auditor.follow(step, last=step is final).derived for step in still_standing}
    last = last_play(still_standing)

    lines: list[Line] = []
    seqs: list[int] = []
    comments: dict[int, str] = {}
    for step in steps:
        marker = step.marker if step is last and not step.outcomes else _not_live(step.marker)
        line = Line(step.seq, marker, step.rolls, step.choices, step.written, refers=_reference(step, seqs))
        if isinstance(marker, ev.Retracted | ev.Disputed) and line.refers is None:
            continue
        if rederived.get(step.seq, step.derived) != step.derived:
            line.derived = step.derived
        elif shown := [outcome for outcome in step.derived if not isinstance(outcome, ev.ContactChanged)]:
            comments[step.seq] = ", ".join(map(describe_event, shown))
        lines.append(line)
        seqs.append(step.seq)
    # An earlier release would take `reserve:` for a fighter.
    stated = "format: 2\n" if any(record.v > 1 for record in records) else ""
    return stated + BattleWriter(opened, ruleset.vocabulary).battle(lines, comments)


def _not_live(marker: ev.Marker) -> ev.Marker:
    return replace(marker, live=False) if isinstance(marker, ev.Declared) else marker


def _reference(step: Step, seqs: list[int]) -> tuple[int, int] | None:
    marker = step.marker
    if isinstance(marker, ev.Retracted):
        index = bisect_left(seqs, marker.since)
        return (index, 0) if index < len(seqs) else None
    if isinstance(marker, ev.Disputed | ev.Ruled) and marker.about is not None and seqs:
        index = max(bisect_right(seqs, marker.about) - 1, 0)
        return index, max(marker.about - seqs[index], 0)
    return None
