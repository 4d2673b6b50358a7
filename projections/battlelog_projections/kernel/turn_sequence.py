"""The sequence of play in games where each side takes a whole turn, phase by phase, in every round.

A log may leave out a turn or a phase in which nothing happened. Its hooks still run.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Generic, TypeVar

from battlelog_projections.kernel import deployment
from battlelog_projections.kernel.citation import Rule
from battlelog_projections.kernel.context import RulesContext
from battlelog_projections.kernel.notes import RulesState

TURN, GAME = "turn", "game"
"""The scopes of notes. Those of a turn are forgotten as a turn begins or ends."""


class TurnState(RulesState, kw_only=True):
    """How far a game has got. `round` is 0 during the set-up, and `side` is None between turns."""

    round: int = 0
    round_is_implied: bool = False
    """Whether play began with no `round` line."""
    turn: int = 0
    """How many turns have begun in the whole game."""
    side: str | None = None
    phase: int = 0
    """An index into the vocabulary's phases."""
    order: tuple[str, ...] = ()
    """The sides in their order of play, once that is known."""
    played: tuple[str, ...] = ()
    """The sides that have begun their turn in this round."""
    fully_logged: bool = False
    """Whether the log has every step of this turn so far, in order."""


S = TypeVar("S", bound=TurnState)


def current_phase(ctx: RulesContext[S]) -> str:
    return ctx.ruleset.vocabulary.phases[ctx.rules_state.phase]


def waiting_sides(ctx: RulesContext[S]) -> list[str]:
    """The sides yet to take their turn in this round, the next first."""
    state = ctx.rules_state
    return [side for side in state.order or ctx.state.sides if side not in state.played]


class TurnSequence(ABC, Generic[S]):
    """Moves a `TurnState` on, and reports steps that are out of order. A system fills in the hooks."""

    rule: Rule
    round_name = "round"

    def start_round(self, ctx: RulesContext[S], number: int) -> None:
        state, name = ctx.rules_state, self.round_name
        deployment.end(ctx)
        if number == 1 and state.round_is_implied:
            # What was taken for the first round was deployment.
            state.round, state.side, state.phase, state.order, state.played = 0, None, 0, (), ()
            state.forget(TURN)
            self.on_deployed(ctx)
        self.finish_round(ctx)
        skipped = number != state.round + 1
        if skipped and state.round and self.expects_every_round(ctx):
            ctx.fault(self.rule, f"{name.capitalize()} {number} follows {name} {state.round}.")
        else:
            self.check_round(ctx, number)
        if skipped:
            self.lose_track(ctx)
        state.round, state.played, state.round_is_implied = number, (), False

    def finish_round(self, ctx: RulesContext[S]) -> None:
        self._finish_turn(ctx)
        self._pass_turns(ctx, waiting_sides(ctx) if ctx.rules_state.round else ())

    def start_phase(self, ctx: RulesContext[S], phase: str, side: str | None) -> None:
        """Follows a phase line. One that names no side means the next such phase to come."""
        state, index = ctx.rules_state, ctx.ruleset.vocabulary.phases.index(phase)
        ongoing = state.side if index >= state.phase else None
        likeliest = (side, ongoing, *waiting_sides(ctx), state.side, *ctx.state.sides)
        self.enter(ctx, next(filter(None, likeliest), ""), index)

    def enter(self, ctx: RulesContext[S], side: str, phase: int) -> None:
        """Goes to a phase of a side's turn, through any phases and turns that come before it."""
        state, phases = ctx.rules_state, ctx.ruleset.vocabulary.phases
        if not state.round:
            state.round, state.round_is_implied = 1, True
        if side != state.side:
            self._change_sides(ctx, side)
        elif phase < state.phase:
            if self.enforces_order(ctx):
                new, old = self.phase_name(phases[phase]), self.phase_name(phases[state.phase])
                self._out_of_order(ctx, f"The {new} phase comes before the {old} phase, not after it.")
            state.fully_logged = False
        self._advance(ctx, phase)
        self.on_phase_start(ctx, phases[phase])

    def check_action(self, ctx: RulesContext[S], verb: str, phases: Sequence[str], side: str | None) -> None:
        """Reports an action outside its `phases`, or outside the turn of `side`. Empty means any."""
        turn_of, now = ctx.rules_state.side, current_phase(ctx)
        if turn_of is None or not self.enforces_order(ctx):
            return
        if phases and now not in phases:
            due, now = self.phase_name(phases[0]), self.phase_name(now)
            self._out_of_order(ctx, f'"{verb}" belongs in the {due} phase, not the {now} phase.')
        elif side not in (None, turn_of):
            self._out_of_order(ctx, f"It is {turn_of}'s turn, not {side}'s.")

    def _out_of_order(self, ctx: RulesContext[S], message: str) -> None:
        deployment.fault_if_play(ctx, self.rule, message)

    def _change_sides(self, ctx: RulesContext[S], side: str) -> None:
        state = ctx.rules_state
        self._finish_turn(ctx)
        again, waiting = side in state.played, waiting_sides(ctx)
        if again and ctx.state.detail == "every roll":
            self._out_of_order(ctx, f"{side} has already had its turn in this {self.round_name}.")
        if state.order and side in waiting:
            self._pass_turns(ctx, waiting[: waiting.index(side)])
        self._begin_turn(ctx, side)
        state.fully_logged &= not again
        if not state.order and not waiting_sides(ctx):
            state.order = state.played

    def _pass_turns(self, ctx: RulesContext[S], sides: Sequence[str]) -> None:
        for side in sides:
            self._begin_turn(ctx, side)
            self._finish_turn(ctx)

    def _begin_turn(self, ctx: RulesContext[S], side: str) -> None:
        state = ctx.rules_state
        state.side, state.phase, state.turn = side, 0, state.turn + 1
        state.played = tuple(dict.fromkeys((*state.played, side)))
        state.fully_logged = ctx.state.detail == "every roll"
        state.forget(TURN)
        self.on_turn_start(ctx, side)

    def _advance(self, ctx: RulesContext[S], phase: int) -> None:
        for ending in ctx.ruleset.vocabulary.phases[ctx.rules_state.phase : phase]:
            self.on_phase_end(ctx, ending)
        ctx.rules_state.phase = phase

    def _finish_turn(self, ctx: RulesContext[S]) -> None:
        state = ctx.rules_state
        if state.side is not None:
            self._advance(ctx, len(ctx.ruleset.vocabulary.phases) - 1)
            self.on_turn_end(ctx, state.side)
            state.side, state.phase = None, 0
            state.forget(TURN)

    # Hooks

    @abstractmethod
    def on_turn_start(self, ctx: RulesContext[S], side: str) -> None: ...

    @abstractmethod
    def on_turn_end(self, ctx: RulesContext[S], side: str) -> None: ...

    @abstractmethod
    def lose_track(self, ctx: RulesContext[S]) -> None:
        """Forgets whatever a stretch of unlogged play may have changed."""

    def on_deployed(self, ctx: RulesContext[S]) -> None:
        """Runs when `round 1` shows that the turns so far were deployment."""
        self.lose_track(ctx)

    def on_phase_start(self, ctx: RulesContext[S], phase: str) -> None:
        """Runs whenever the log names or implies a phase, so not for one that it leaves out."""

    def on_phase_end(self, ctx: RulesContext[S], phase: str) -> None:
        """Runs for every phase of a turn but the last, which ends with the turn."""

    def check_round(self, ctx: RulesContext[S], number: int) -> None:
        """Reports a round that the game should not have reached."""

    def expects_every_round(self, ctx: RulesContext[S]) -> bool:
        """Whether a jump in the rounds' numbers is a mistake."""
        return ctx.rules_state.fully_logged

    def enforces_order(self, ctx: RulesContext[S]) -> bool:
        """Whether a phase or an action out of order is a mistake."""
        return ctx.rules_state.fully_logged

    def phase_name(self, phase: str) -> str:
        """A phase as the rulebook prints it."""
        return phase
