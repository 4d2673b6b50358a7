"""What happens as a turn or a phase begins and ends, and when the game is over."""

from battlelog_projections.kernel.turn_sequence import TurnSequence
from . import citations, combat_results, morale, notes, reserves, vocabulary
from .state import Context, DraftState, without
from .units import every_unit

_LAPSING = (vocabulary.SHAKEN, vocabulary.STUNNED, vocabulary.IMMOBILE)


def last_cycle(ctx: Context) -> int | None:
    """The game's last cycle, or None if the players agree on it."""
    length = ctx.setting(vocabulary.LENGTH)
    if length == "random":
        return notes.LAST_CYCLE.get(ctx) or 7
    return 6 if length == "six" else None


class Turns(TurnSequence[DraftState]):
    rule = citations.SEQUENCE
    round_name = "game cycle"

    def phase_name(self, phase: str) -> str:
        return phase.title()

    def expects_every_round(self, ctx: Context) -> bool:
        return not ctx.rules_state.had_gap

    def check_round(self, ctx: Context, number: int) -> None:
        if (last := last_cycle(ctx)) and number == last + 1:
            ctx.fault(citations.GAME_LENGTH, f"The game ends after {last} game cycles.")

    def lose_track(self, ctx: Context) -> None:
        rules_state = ctx.rules_state
        rules_state.had_gap, rules_state.fully_logged = True, False
        rules_state.move_unknown, rules_state.moves, rules_state.locks = frozenset(rules_state.units), {}, ()

    def on_deployed(self, ctx: Context) -> None:
        self.lose_track(ctx)
        notes.TURNS_BEGUN.clear(ctx)

    def on_turn_start(self, ctx: Context, side: str) -> None:
        rules_state = ctx.rules_state
        own = frozenset(name for name, members in rules_state.units.items() if members[0].side == side)
        rules_state.moves = without(rules_state.moves, own)
        unknown = rules_state.move_unknown
        rules_state.move_unknown = unknown - own if rules_state.fully_logged else unknown | own
        notes.TURNS_BEGUN.add(ctx, side)
        reserves.start_turn(ctx, side)

    def on_phase_start(self, ctx: Context, phase: str) -> None:
        """Conditions end with the Consolidation phase, but people write that on its first line."""
        for unit in every_unit(ctx, ctx.rules_state.side) if phase == vocabulary.CONSOLIDATION else ():
            for condition in _LAPSING:
                if unit.stated(condition) is False:
                    unit.lose(condition, citations.READINESS)

    def on_phase_end(self, ctx: Context, phase: str) -> None:
        if phase == vocabulary.ASSAULT:
            combat_results.finish_assault(ctx)

    def on_turn_end(self, ctx: Context, side: str) -> None:
        logged = ctx.rules_state.fully_logged
        for unit in every_unit(ctx, side):
            if logged and morale.must_fall_back(unit) and not unit.in_doubt(vocabulary.BROKEN):
                ctx.late_fault(
                    citations.FALL_BACK, f"{unit.name} is broken, and did not fall back in its turn."
                )
            if len(morale.injured(unit)) > 1 and not notes.ACTED.get(ctx, "patches up", unit.name):
                ctx.unchecked(citations.PATCH_UP, "a unit with several wounded models logged no Patch Up")
            for condition in _LAPSING:
                unit.lose(condition, citations.READINESS)
        # No step between turns is held to the order of play.
        ctx.rules_state.fully_logged = False


SEQUENCE = Turns()
