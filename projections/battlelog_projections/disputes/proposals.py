"""What a ruling would change, worked out before anything is written.

A ruling changes the state from the end of the log onwards. Later play is never re-run: the difference that
the ruling makes to its step is carried forward, except where later play has overtaken it.
"""

import json
import re
from typing import Literal, get_args

from msgspec import Struct
from msgspec.structs import replace

from battlelog_events.formats.text import fold
from battlelog_projections import notation_codec
from battlelog_projections.disputes.cases import proceedings, subject_of
from battlelog_projections.disputes.corrections import Corrector
from battlelog_projections.disputes.review import Review, Scene
from battlelog_projections.replay import state_paths
from battlelog_projections.replay.describe import describe_event, describe_result
from battlelog_projections.replay.fold import apply_step, evolve, replay
from battlelog_projections.replay.state import GameState, starting_wounds
from battlelog_projections.replay.steps import StepEvents
from battlelog_schemas import events as ev
from battlelog_schemas.errors import BadInput
from battlelog_schemas.vocabulary import POSITIONS

Kind = Literal["uphold", "correct", "void", "result", "retract"]
_SUMMARIES = {
    "uphold": "The play stands.",
    "correct": "The action counts as corrected.",
    "void": "The action is struck out.",
}


class Decision(Struct, frozen=True):
    """What a referee means to do. Whatever is given as text is in the battle notation.

    `instead` is the corrected action; a correction without one goes as the dice fell. `result` is such as
    `Ash wins 5-2`. `changes` are outcomes, or `nothing`, to use in place of those that would be worked out.
    """

    kind: Kind
    about: int | None = None
    instead: str | StepEvents | None = None
    result: str | ev.GameEnded | None = None
    changes: str | None = None

    @property
    def as_the_dice_fell(self) -> bool:
        return self.kind == "correct" and self.instead is None


class Proposal(Struct, frozen=True):
    """`changes` apply from event `seq`. `overtaken` would have followed, had play not moved on since.

    It is `repeated` if the log already held this ruling, as event `seq`.
    """

    decision: Decision
    seq: int
    changes: list[ev.Outcome] = []
    overtaken: list[ev.Outcome] = []
    corrected: Scene | None = None
    result: ev.GameEnded | None = None
    taken_back: list[str] = []
    """The steps that it takes back, in words. They begin at event `since`."""
    since: int = 0
    repeated: bool = False

    @property
    def summary(self) -> str:
        """What it does to its step, which matters even when it has no `effects` on the game's state."""
        on_a_step = "" if self.decision.about is None else _SUMMARIES.get(self.decision.kind, "")
        return on_a_step if self.effects() else f"{on_a_step} Every model stays as it is now.".lstrip()

    def effects(self) -> list[str]:
        """Everything that it changes, in words."""
        voids = self.decision.kind == "void" and self.decision.about is None
        return [
            *(["The game is void, and counts for nobody"] if voids else []),
            *([f"Result: {describe_result(self.result)}"] if self.result else []),
            *(f"Taken back: {step}" for step in self.taken_back),
            *map(describe_event, self.changes),
        ]


def propose(review: Review, decision: Decision) -> Proposal:
    _check(decision)
    proposal = Proposal(decision, len(review.game.records) + 1)
    index = None if decision.about is None else subject_of(review, review.index_of(decision.about))
    if decision.kind == "result":
        return replace(proposal, result=_result(review, decision.result or ""))
    if index is None:
        return proposal
    if decision.kind == "retract":
        return _retraction(review, proposal, index)

    played = review.scene(index)
    if decision.kind != "uphold" and not isinstance(played.step.marker, ev.Declared):
        raise BadInput(
            f'event {decision.about} ("{describe_event(played.step.marker)}") is not an action that stands. '
            "Only an action can be corrected or voided."
        )
    corrected = None
    if decision.kind == "correct":
        corrector = Corrector(review, index)
        corrected = (
            corrector.corrected(decision.instead) if decision.instead else corrector.as_the_dice_fell()
        )
    ruled = corrected.after if corrected else played.before if decision.kind == "void" else played.after
    changes, overtaken = _carried_forward(review, index, played.after, ruled)
    if decision.changes is not None:
        changes, overtaken = _typed_changes(review, decision.changes), []
    return replace(proposal, changes=changes, overtaken=overtaken, corrected=corrected)


def _check(decision: Decision) -> None:
    kind = decision.kind
    if kind not in get_args(Kind):
        raise BadInput(f'there is no decision "{kind}". Choose from {", ".join(get_args(Kind))}.')
    if decision.about is None and kind in ("uphold", "correct", "retract"):
        raise BadInput(f"say which event to {kind}.")
    if decision.instead is not None and (kind != "correct" or not decision.instead):
        raise BadInput('a corrected line goes only with the decision "correct", and cannot be empty.')
    if (kind == "result") != bool(decision.result):
        raise BadInput('a result such as "Ash wins" goes with the decision "result": give both or neither.')
    if decision.changes is not None and (decision.about is None or kind in ("result", "retract")):
        raise BadInput("changes of your own go only with upholding, correcting or voiding an event.")


def _result(review: Review, typed: str | ev.GameEnded) -> ev.GameEnded:
    if isinstance(typed, ev.GameEnded):
        return typed
    line = f"result: {_with_sides_for_players(review.game.opened, re.sub(r'(?i)^ *result:', '', typed))}"
    result = notation_codec.parse_step(line, review.game.opened).marker
    assert isinstance(result, ev.GameEnded)
    return result


def _with_sides_for_players(opened: ev.GameOpened, typed: str) -> str:
    """Reads "Anna wins" as a win for Anna's side."""
    winner, wins, rest = typed.partition(" wins")
    named = fold(winner.strip().strip('"'))
    sides = [side.name for side in opened.sides if named == fold(side.player or "")]
    is_a_side = any(named == fold(side.name) for side in opened.sides)
    if len(sides) != 1 or is_a_side:
        return typed
    return json.dumps(sides[0], ensure_ascii=False) + wins + rest


def _typed_changes(review: Review, typed: str) -> list[ev.Outcome]:
    line = f"{POSITIONS} -> {typed.strip() or 'nothing'}"
    return notation_codec.parse_step(line, review.game.opened).written


def _carried_forward(
    review: Review, index: int, played: GameState, ruled: GameState
) -> tuple[list[ev.Outcome], list[ev.Outcome]]:
    """The changes to make now, and those overtaken. A ruling replaces any earlier one on the same step."""
    replaced = {step.seq for step in proceedings(review, index)}
    later = [step for step in review.steps[index + 1 :] if step.seq not in replaced]
    changed_since = {state_paths.path_of(outcome) for step in later for outcome in step.outcomes}
    state = played.fork()
    for step in later:
        apply_step(state, step)

    applied, overtaken = False, []
    for outcome in state_paths.difference(played, ruled):
        path = state_paths.path_of(outcome)
        if path and path in changed_since and not _still_applies(review, state, outcome):
            if state_paths.read(state, path) != state_paths.read(ruled, path):
                overtaken.append(outcome)
        else:
            evolve(state, _capped(state, outcome))
            applied = True
    for outcome in list(review.ruleset.implied_outcomes(state)) if applied else ():
        evolve(state, outcome)
    return state_paths.difference(review.report.state, state), overtaken


def _still_applies(review: Review, now: GameState, outcome: ev.Outcome) -> bool:
    """Whether a change still applies after later play: an amount does, and so does leaving the table."""
    if isinstance(outcome, ev.StatusChanged):
        gone = review.ruleset.vocabulary.gone
        return outcome.status in gone and now.models[outcome.model].status not in gone
    return isinstance(outcome, ev.WoundsLost | ev.CounterChanged)


def _capped(now: GameState, outcome: ev.Outcome) -> ev.Outcome:
    """Caps the Wounds given back, since some may have been healed in later play."""
    if not isinstance(outcome, ev.WoundsLost) or outcome.count >= 0:
        return outcome
    missing = starting_wounds(now.profiles[outcome.model]) - now.models[outcome.model].wounds
    return replace(outcome, count=max(outcome.count, -max(missing, 0)))


def _retraction(review: Review, proposal: Proposal, index: int) -> Proposal:
    """Takes back a step and all play since. Only an action logged die by die can be cut at a roll."""
    step, about = review.steps[index], proposal.decision.about
    not_play = ev.GameOpened | ev.Disputed | ev.Retracted
    play = [s for s in review.steps[index:] if not review.is_ruling(s) and not isinstance(s.marker, not_play)]
    if not play or play[0] is not step:
        raise BadInput(f'event {about} ("{describe_event(step.marker)}") is not play that can be taken back.')
    for later in review.steps[index:]:
        if review.is_ruling(later) and later.outcomes:
            raise BadInput(
                f"the ruling at event {later.seq} has changed the game since, and is never taken back. "
                "Correct or void the action instead."
            )
    live = isinstance(step.marker, ev.Declared) and step.marker.live
    since = about if about is not None and live and about in step.roll_seqs else step.seq
    record = replace(review.game.records[-1], seq=proposal.seq, event=ev.Retracted(since), cause=None)
    rewound = replay([*review.game.records, record])
    changes = state_paths.difference(review.report.state, rewound)
    taken_back = [describe_event(each.marker, review.distances) for each in play]
    return replace(proposal, changes=changes, taken_back=taken_back, since=since)
