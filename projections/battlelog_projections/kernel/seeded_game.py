"""A simulated game, which plays the steps that bots choose with seeded dice and logs them."""

from collections.abc import Collection
from random import Random
from typing import Generic

from battlelog_projections.kernel.citation import Rule
from battlelog_projections.kernel.context import Aim, RollRequest, RulesContext
from battlelog_projections.kernel.ruleset import Ruleset, S
from battlelog_projections.kernel.target_numbers import Reroll, TargetNumber, TestResult, may_reroll, total
from battlelog_projections.replay import state_paths
from battlelog_projections.replay.fold import evolve
from battlelog_projections.replay.log_writer import LogWriter
from battlelog_projections.replay.state import GameState, Point
from battlelog_projections.replay.state_paths import StatePath, Value
from battlelog_projections.replay.steps import Step
from battlelog_schemas import events as ev, limits
from battlelog_schemas.vocabulary import POSITIONS


class IllegalPlay(Exception):
    """A bot broke a rule, which is a bug in the bot."""


class SeededContext(RulesContext[S]):
    """Rolls seeded dice for one step. `places` gives the bot's destination for each model that may move."""

    def __init__(
        self, game: "SeededGame[S]", marker: ev.Marker, places: dict[str, Point], *, strict: bool
    ) -> None:
        super().__init__(game.ruleset, game.state, game.rules_state, marker, game.log.next_seq)
        self.dice = game.dice
        self.strict = strict
        self.places = dict(places)
        self.rolls: list[ev.Rolled] = []
        self.moves: list[ev.Outcome] = []
        self.before: dict[StatePath, Value] = {}

    def _random_faces(self, purpose: str, dice: int) -> tuple[ev.Face, ...]:
        faces = self.ruleset.die(self.state, purpose).faces
        # Only random() is guaranteed to give the same numbers in every Python version.
        return tuple(faces[int(self.dice.random() * len(faces))] for _ in range(dice))

    def _log(self, request: RollRequest, faces: tuple[ev.Face, ...], again: bool) -> tuple[ev.Face, ...]:
        first, faces = (faces, self._random_faces(request.purpose, len(faces))) if again else ((), faces)
        about = self.name_to_log(request)
        self.rolls.append(ev.Rolled(request.purpose, faces, about, first))
        return faces

    def _test(self, request: RollRequest, target_number: TargetNumber, reroll: Reroll) -> TestResult:
        faces = self._random_faces(request.purpose, target_number.dice)
        passed = target_number.passes(total(faces))
        again = may_reroll(reroll, passed, ones=total(faces) == target_number.dice)
        faces = self._log(request, faces, again)
        return TestResult(target_number.passes(total(faces)), total(faces), faces, passed if again else None)

    def _roll(self, request: RollRequest, dice: int, reroll: Collection[ev.Face]) -> tuple[ev.Face, ...]:
        faces = self._random_faces(request.purpose, dice)
        return self._log(request, faces, faces[0] in reroll)

    def move(
        self, model: str, inches: float, rule: Rule, aim: Aim | None = None, *, may: bool = False
    ) -> None:
        start = self.state.models[model].position
        end = aim() if aim and start else self.places.pop(model, None if may else start)
        if start and end:
            self.moves.append(ev.Moved(model, end))
            evolve(self.state, self.moves[-1])

    def apply(self, outcome: ev.Outcome, rule: Rule) -> None:
        if path := state_paths.path_of(outcome):
            self.before.setdefault(path, state_paths.read(self.state, path))
        evolve(self.state, outcome)

    def fault(self, rule: Rule, message: str, *, doubt: StatePath | None = None) -> None:
        if self.strict:
            raise IllegalPlay(f"{rule}: {message}")

    def step(self) -> Step:
        """The step to log. What the dice caused is written, as a player would; the rest is derived."""
        values = ((path, old, state_paths.read(self.state, path)) for path, old in self.before.items())
        changes = [state_paths.change(path, old, new) for path, old, new in values if old != new]
        written = [c for c in changes if self.rolls and not isinstance(c, ev.ContactChanged)]
        derived = [change for change in changes if change not in written]
        missed: list[ev.Outcome] = [ev.Missed()] if self.missed and self.rolls else []
        return Step(self.seq, self.marker, self.rolls, [], missed + written + self.moves, derived)


class SeededGame(Generic[S]):
    """A game played with seeded dice, from its opening or from a given state.

    A `strict` game raises `IllegalPlay`. One taken over from people is not strict: it may be illegal already.
    """

    def __init__(
        self,
        ruleset: Ruleset[S],
        state: GameState,
        dice: Random,
        rules_state: S | None = None,
        *,
        strict: bool = True,
    ) -> None:
        self.strict = strict
        self.ruleset = ruleset
        self.state = state.fork()
        self.rules_state = ruleset.initial_state(state) if rules_state is None else rules_state
        self.dice = dice
        self.log = LogWriter(ruleset.version)
        self.log.add(Step(1, state.opened))

    def play(self, marker: ev.Marker, places: dict[str, Point] | None = None) -> None:
        ctx = SeededContext(self, marker, places or {}, strict=self.strict)
        ctx.play()
        self._keep(ctx)

    def attempt(self, marker: ev.Marker, places: dict[str, Point] | None = None) -> bool:
        """Plays a step if the rules allow it. One that they refuse leaves no trace."""
        ctx = SeededContext(self, marker, places or {}, strict=True)
        try:
            followed = ctx.play()
        except IllegalPlay:
            return False
        if followed:
            self._keep(ctx)
        return followed

    def _keep(self, ctx: SeededContext[S]) -> None:
        if self.log.next_seq > limits.EVENTS_IN_A_GAME:
            raise RuntimeError(f"the bots cannot finish game {self.state.opened.id}")
        self.state, self.rules_state = ctx.state, ctx.rules_state
        self.log.add(ctx.step())

    def place(self, places: dict[str, Point]) -> None:
        moves: list[ev.Outcome] = [ev.Moved(name, point) for name, point in places.items()]
        for move in moves:
            evolve(self.state, move)
        self.log.add(Step(self.log.next_seq, ev.Declared(POSITIONS), written=moves))
