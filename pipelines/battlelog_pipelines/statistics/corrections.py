"""The game states after one step as played and as corrected, for playouts to start from."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random
from typing import Generic

from battlelog_projections import notation_codec
from battlelog_projections.audit.auditor import Auditor
from battlelog_projections.disputes.cases import proceedings
from battlelog_projections.disputes.review import Review
from battlelog_projections.kernel import geometry
from battlelog_projections.kernel.citation import Rule
from battlelog_projections.kernel.context import Aim, RollRequest, T
from battlelog_projections.kernel.ruleset import S
from battlelog_projections.kernel.seeded_game import IllegalPlay, SeededContext, SeededGame
from battlelog_projections.replay.describe import describe_step
from battlelog_projections.replay.state import GameState
from battlelog_projections.replay.steps import Step, step_from
from battlelog_schemas import events as ev
from battlelog_schemas.errors import BadInput

Start = Callable[[str], tuple[GameState, object]]
"""Returns the game state and rules state to play on from, given a seed for dice that were not logged."""


@dataclass(frozen=True)
class Fork:
    """Two starting points. `correction` describes `corrected`; both are None if nothing needs correcting."""

    played: Start
    corrected: Start | None = None
    correction: str | None = None


def fork_at(review: Review, index: int, instead: str | None = None) -> Fork:
    """Fork a game at one step.

    The correction is the line `instead`, or else a referee's, or else the step replayed by the rules, or
    else the step struck out.
    """
    step, earlier = review.steps[index], review.steps[:index]
    played, before = _after(review, [*earlier, step]), _after(review, earlier)
    hearings = [hearing.marker for hearing in proceedings(review, index)]
    ruling = next((h for h in reversed(hearings) if isinstance(h, ev.Ruled) and h.decision != "uphold"), None)
    if instead is not None or (ruling and ruling.instead):
        ruled = step_from(step.seq, ruling.instead if ruling else (), step.marker)
        other = ruled if instead is None else _as_typed(review, step, instead)
        corrected = _after(review, earlier, other)
        return Fork(played, corrected, f"Corrected to: {describe_step(other, review.distances)}")
    if ruling is None and review.report.steps[index].violations:
        redo = _redone(review, step, before)
        if any(redo(str(attempt)) != before("") for attempt in range(3)):
            return Fork(
                played, redo, "Played by the rules, with the dice as logged and fresh ones where owed."
            )
    if hearings or review.violations.get(index):
        return Fork(played, before, "The step is struck out, and play goes on from just before it.")
    return Fork(played)


def _after(review: Review, steps: list[Step], underived: Step | None = None) -> Start:
    auditor = Auditor(review.ruleset, review.game.opened)
    for step in steps:
        auditor.follow(step)
    if underived:
        auditor.fill_in(underived)
    return lambda _: (auditor.state, auditor.rules_state)


def _as_typed(review: Review, step: Step, line: str) -> Step:
    other = notation_codec.parse_step(line, review.game.opened, step.seq)
    if not isinstance(other.marker, ev.Declared):
        raise BadInput("the corrected line must be an action.")
    return other


def _redone(review: Review, step: Step, before: Start) -> Start:
    def start(seed: str) -> tuple[GameState, object]:
        state, rules_state = before(seed)
        context = _RedoContext(SeededGame(review.ruleset, state, Random(f"redo {seed}"), rules_state), step)
        try:
            context.play()
        except IllegalPlay:
            return state, rules_state
        return context.state, context.rules_state

    return start


class _RedoContext(SeededContext[S], Generic[S]):
    """Replays a step by the rules, reusing its dice, choices and moves. An illegal action raises."""

    def __init__(self, game: SeededGame[S], step: Step) -> None:
        moves = {move.model: move.to for move in step.written if isinstance(move, ev.Moved) and move.to}
        super().__init__(game, step.marker, moves, strict=True)
        self._choices = step.choices
        self._logged: defaultdict[str, list[ev.Rolled]] = defaultdict(list)
        for roll in step.rolls:
            self._logged[roll.purpose].append(roll)
        self._rerolled_to: tuple[ev.Face, ...] = ()

    def _random_faces(self, purpose: str, dice: int) -> tuple[ev.Face, ...]:
        self._rerolled_to = ()
        if not self._logged[purpose]:
            return super()._random_faces(purpose, dice)
        roll = self._logged[purpose].pop(0)
        self._rerolled_to = roll.faces if roll.first else ()
        return self._usable(roll.first or roll.faces, purpose, dice)

    def _log(self, request: RollRequest, faces: tuple[ev.Face, ...], again: bool) -> tuple[ev.Face, ...]:
        return self._usable(self._rerolled_to, request.purpose, len(faces)) if again else faces

    def _usable(self, faces: tuple[ev.Face, ...], purpose: str, dice: int) -> tuple[ev.Face, ...]:
        return (
            faces if len(faces) == dice and ev.UNNOTED not in faces else super()._random_faces(purpose, dice)
        )

    def optional_roll(self, purpose: str, about: str, *, advisable: bool = True) -> bool:
        return bool(self._logged[purpose])

    def choose(self, topic: str, options: Sequence[T]) -> T:
        chosen = {choice.option for choice in self._choices if choice.topic == topic}
        return next((option for option in options if str(option) in chosen), options[0])

    def move(
        self, model: str, inches: float, rule: Rule, aim: Aim | None = None, *, may: bool = False
    ) -> None:
        start, end = self.state.models[model].position, self.places.get(model)
        if start and end and geometry.distance(start, end) > inches + geometry.TOLERANCE:
            self.places[model] = geometry.ahead(start, geometry.bearing(start, end), inches)
        super().move(model, inches, rule, aim, may=may)
