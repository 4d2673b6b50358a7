"""Moves that record play: beginning a step, answering its questions, and giving it its outcomes."""

from msgspec.structs import replace

from battlelog_projections import limit_checks, notation_codec
from battlelog_projections.kernel.target_numbers import ways_to_roll
from battlelog_projections.recorder import moves, result_commands
from battlelog_projections.recorder.draft import Draft
from battlelog_projections.recorder.prompter import Prompter
from battlelog_projections.recorder.questions import NO_MORE_DICE, ChoiceWanted, Extra, RollWanted
from battlelog_projections.recorder.recording import JudgedStep, Recording
from battlelog_projections.recorder.validation import validate_step
from battlelog_projections.replay import state_paths
from battlelog_projections.replay.describe import describe_event
from battlelog_projections.replay.fold import apply_step, evolve
from battlelog_projections.replay.state import GameState
from battlelog_projections.replay.state_paths import StatePath
from battlelog_projections.replay.steps import Step
from battlelog_schemas import events as ev
from battlelog_schemas.envelope import GameRecord
from battlelog_schemas.errors import BadInput, NotPermitted
from battlelog_schemas.vocabulary import POSITIONS

_REFILLED = "the outcome is filled in again"


def takes_dice(recording: Recording) -> bool:
    """Whether an action's dice are asked for. After the result they are, at any level of detail."""
    return recording.state.detail in ("every roll", "attacks") or recording.over


def play(draft: Draft, move: moves.Play) -> None:
    marker = move.event
    if isinstance(marker, ev.Declared):
        marker = replace(
            marker, live=takes_dice(draft.now) and not move.outcomes and marker.verb != POSITIONS
        )
    step = Step(0, marker, written=list(move.outcomes))
    validate_step(draft.now.ruleset.vocabulary, draft.now.state, step)
    if isinstance(marker, ev.Declared) and not marker.object and _needs_object(draft.now, marker.verb):
        raise BadInput(f"say what {marker.actor} {marker.verb}.")
    _begin(draft, step)


def _needs_object(recording: Recording, verb: str) -> bool:
    form = recording.ruleset.vocabulary.verbs.get(verb)
    return form is not None and form.object == "required"


def line(draft: Draft, move: moves.Line) -> None:
    if not move.text.partition("#")[0].strip():
        raise BadInput("the line is empty.")
    step = notation_codec.parse_step(move.text, draft.now.opened)
    if not isinstance(step.marker, moves.Playable):
        raise BadInput("a line can only record play. Take-backs, disputes and rulings have their own moves.")
    _begin(draft, step)


def _begin(draft: Draft, step: Step) -> None:
    if isinstance(step.marker, ev.GameEnded) and result_commands.may_answer(draft):
        result_commands.answer(draft, step.marker)
        return
    if not _may_follow_the_result(draft.now, step.marker):
        _require_in_play(draft.now)
    limit_checks.check_move(step.marker)
    # A game may be conceded in the middle of an action, which is then unfinished and not illegal.
    if draft.now.question and not isinstance(step.marker, ev.GameEnded):
        _require_own_action(draft)
        draft.add(NO_MORE_DICE, draft.now.latest.step.seq)
        _add_outcomes(draft, draft.now.latest, [])
    seq = draft.add(step.marker)
    for event in (*step.rolls, *step.choices, *step.written):
        draft.add(event, seq)
    if (begun := draft.now.judged[-1]).unfinished:
        settle(draft)
    else:
        for outcome in begun.derived:
            draft.add(outcome, seq, derived=True)


def _may_follow_the_result(recording: Recording, marker: ev.Marker) -> bool:
    verb = recording.ruleset.vocabulary.verbs.get(marker.verb) if isinstance(marker, ev.Declared) else None
    return bool(verb and verb.after_the_game) and not recording.state.void


def _require_own_action(draft: Draft) -> None:
    """A side may cut short its own action, but not one that another phone is half-way through."""
    step = draft.now.latest.step
    if draft.writer.role == "side" and draft.now.records[step.seq - 1].by != str(draft.writer):
        action = describe_event(step.marker, draft.now.ruleset.vocabulary.distances)
        raise BadInput(f'"{action}" is under way. Finish its dice first.')


def _require_in_play(recording: Recording) -> None:
    if recording.over:
        raise BadInput("the game is over. Undo its result, or ask the referee, to record more.")


def wanted_roll(recording: Recording) -> RollWanted:
    if not isinstance(wanted := recording.question, RollWanted):
        raise BadInput("no roll is waiting.")
    return wanted


def roll(draft: Draft, move: moves.Roll) -> None:
    wanted, step = wanted_roll(draft.now), draft.now.latest.step
    faces, die = move.faces, draft.now.ruleset.die(draft.now.state, wanted.purpose)
    if move.total is not None:
        if faces or wanted.dice < 2 or not ways_to_roll(die, wanted.dice, move.total):
            raise BadInput(f"a total of {move.total} does not answer a roll of {wanted.dice} × {die.name}.")
        faces = (ev.UNNOTED,)
    elif len(faces) != wanted.dice or not set(faces) <= {*wanted.faces, ev.UNNOTED}:
        raise BadInput(f"the {wanted.purpose} roll is {wanted.dice} of these faces: {_listed(wanted)}.")
    first_total = step.rolls[-1].total if wanted.first else None
    if wanted.first:
        draft.add(ev.Retracted(step.roll_seqs[-1], "rolled again"), derived=True)
    rolled = ev.Rolled(wanted.purpose, faces, wanted.logged_as, wanted.first, move.total, first_total)
    draft.add(rolled, step.seq)
    settle(draft)


def batch(draft: Draft, move: moves.Batch) -> None:
    wanted, seq = wanted_roll(draft.now), draft.now.latest.step.seq
    if len(move.faces) == 1:
        roll(draft, moves.Roll(move.faces))
        return
    if not 0 < len(move.faces) <= wanted.batch or not set(move.faces) <= set(wanted.faces):
        raise BadInput(
            f"the {wanted.purpose} batch is up to {wanted.batch} of these faces: {_listed(wanted)}."
        )
    for face in move.faces:
        draft.add(ev.Rolled(wanted.purpose, (face,), wanted.logged_as), seq)
    settle(draft)


def _listed(wanted: RollWanted) -> str:
    return ", ".join(map(str, wanted.faces))


def skip(draft: Draft, _: moves.Skip) -> None:
    if isinstance(question := draft.now.question, ChoiceWanted):
        draft.add(ev.Chose(question.topic, ev.UNNOTED), draft.now.latest.step.seq)
        settle(draft)
    else:
        roll(draft, moves.Roll((ev.UNNOTED,) * wanted_roll(draft.now).dice))


def extras(recording: Recording) -> list[Extra]:
    step, prompter = recording.latest.step, recording.prompter
    closed = NO_MORE_DICE in step.choices or recording.last_ruling > step.seq or recording.closed
    return prompter.extras if prompter and not closed else []


def choose(draft: Draft, move: moves.Choose) -> None:
    question, choice = draft.now.question, ev.Chose(move.topic, move.option)
    available = extras(draft.now)
    if isinstance(question, ChoiceWanted):
        available.append(Extra(question.topic, question.options))
    declines = isinstance(question, RollWanted) and question.decline == choice
    offered = any(each.topic == move.topic and move.option in each.options for each in available)
    if not declines and not offered:
        raise BadInput(f'"{move.topic}: {move.option}" is not a choice that is open now.')
    _reopen(draft)
    draft.add(choice, draft.now.latest.step.seq)
    settle(draft)


def override(draft: Draft, move: moves.Override) -> None:
    now, latest = draft.now, draft.now.latest
    step = latest.step
    if now.closed:
        _require_in_play(now)
    if step.seq == 1 or (now.last_ruling > step.seq and not now.question):
        cause = "there is no step that the table can still change."
        raise BadInput(f"{cause} Record an effect, or ask the referee.")
    changes = Step(0, ev.Declared(POSITIONS), written=[*move.outcomes])
    validate_step(now.ruleset.vocabulary, now.state, changes)
    authors = {record.by for record in _outcome_records(now) if not record.derived}
    if draft.writer.role == "side" and authors - {str(draft.writer)}:
        raise NotPermitted("Someone else entered this outcome. Undo it first, which asks for their consent.")
    wanted = latest.after.state.fork()
    for outcome in move.outcomes:
        evolve(wanted, outcome)
    named = list(dict.fromkeys(filter(None, map(state_paths.path_of, move.outcomes))))
    kept = [outcome for outcome in step.written if state_paths.path_of(outcome) not in named]
    newly_missed = ev.Missed() in move.outcomes and ev.Missed() not in kept
    missed: list[ev.Outcome] = [ev.Missed()] if newly_missed else []
    _reopen(draft)
    if now.prompter:
        draft.add(NO_MORE_DICE, step.seq)
    explicit = _explicit_outcomes(named, latest.before.state, wanted)
    _add_outcomes(draft, draft.now.latest, missed + kept + explicit)


def settle(draft: Draft) -> None:
    """Once a live step has nothing more to ask, give it the outcomes that the audit will find."""
    now = draft.now
    if now.prompter and now.latest.unfinished and not now.question and not now.closed:
        _add_outcomes(draft, now.latest, _stated_outcomes(now.latest, now.prompter))


def _stated_outcomes(latest: JudgedStep, prompter: Prompter) -> list[ev.Outcome]:
    """Where the players said how a roll was played, write down whatever the dice alone would not imply."""
    if not prompter.stated or prompter.unsure or prompter.question:
        return []
    implied = latest.before.state.fork()
    apply_step(implied, replace(latest.step, derived=latest.before.judge(latest.step).derived))
    differing = list(filter(None, map(state_paths.path_of, state_paths.difference(implied, prompter.state))))
    missed: list[ev.Outcome] = [ev.Missed()] if prompter.missed and differing else []
    return missed + _explicit_outcomes(differing, latest.before.state, prompter.state)


def _explicit_outcomes(fixed: list[StatePath], before: GameState, after: GameState) -> list[ev.Outcome]:
    """Outcomes that state these values, even unchanged ones, so that the rules fill in no others."""
    read = state_paths.read
    outcomes = [state_paths.change(path, read(before, path), read(after, path)) for path in fixed]
    # A single mark on a counter reads as "at least one", and a second entry makes it exact.
    exact = [replace(o, by=0) for o in outcomes if isinstance(o, ev.CounterChanged) and o.by == 1]
    return outcomes + exact


def _add_outcomes(draft: Draft, judged: JudgedStep, written: list[ev.Outcome]) -> None:
    step = replace(judged.step, written=judged.step.written + written)
    for outcome in written:
        draft.add(outcome, step.seq)
    for outcome in judged.before.judge(step).derived:
        draft.add(outcome, step.seq, derived=True)


def _outcome_records(recording: Recording) -> list[GameRecord]:
    seq = recording.latest.step.seq
    return [r for r in recording.recent if r.cause == seq and isinstance(r.event, ev.Outcome)]


def _reopen(draft: Draft) -> None:
    if outcomes := _outcome_records(draft.now):
        draft.add(ev.Retracted(outcomes[0].seq, _REFILLED), derived=True)
