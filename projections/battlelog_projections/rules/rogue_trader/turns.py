"""What happens as a turn begins and ends, and the tests that are due before it ends."""

from battlelog_projections.kernel.turn_sequence import TurnSequence
from . import citations, contacts, morale, movement, notes, psychology, special_damage, vehicles, vocabulary
from .models import Can
from .psionics import end_effects
from .state import Context, RogueTraderState
from .units import Unit, every_unit

_RULES = {morale.TESTS_ROUT: citations.ROUT, psychology.TESTS_CONFUSION: citations.CONFUSION}


class Turns(TurnSequence[RogueTraderState]):
    rule = citations.SEQUENCE

    def enforces_order(self, ctx: Context) -> bool:
        return ctx.rules_state.fully_logged and not notes.TEMPORAL_DISTORT.get(ctx)

    def lose_track(self, ctx: Context) -> None:
        rules_state = ctx.rules_state
        rules_state.fully_logged, rules_state.moved = False, {}
        rules_state.combat_in_doubt = rules_state.distance_unknown = frozenset(rules_state.units)
        notes.SPEED.clear(ctx)
        notes.DICE_MISSING.mark(ctx)

    def on_turn_start(self, ctx: Context, side: str) -> None:
        rules_state = ctx.rules_state
        if not rules_state.fully_logged:
            self.lose_track(ctx)
        units = every_unit(ctx, side)
        own = {model.name for unit in units for model in unit.members}
        rules_state.moved = {name: inches for name, inches in rules_state.moved.items() if name not in own}
        rules_state.distance_unknown -= {unit.name for unit in units if rules_state.fully_logged}
        for unit in units:
            if unit.shows(vocabulary.CONFUSED) and not unit.can(Can.IGNORES_PSYCHOLOGY):
                notes.BEGAN_CONFUSED.mark(ctx, unit.name)
            unit.lose(vocabulary.HIDING, citations.HIDING)
            psychology.calm_down(unit)

    def on_phase_end(self, ctx: Context, phase: str) -> None:
        if phase == vocabulary.MOVEMENT:
            _doubt_pursuits(ctx)

    def on_turn_end(self, ctx: Context, side: str) -> None:
        rules_state = ctx.rules_state
        for unit in every_unit(ctx):
            for verb, _, message in tests_due(unit) if rules_state.fully_logged else ():
                if unit.shows(vocabulary.SPLIT) or any(model.unknown for model in unit.alive):
                    ctx.unchecked(_RULES.get(verb, citations.SPECIAL), "an unknown rule may excuse the test")
                else:
                    ctx.late_fault(_RULES.get(verb, citations.SPECIAL), message)
            if unit.foes and morale.margin(unit) > 0:
                notes.FOLLOWS_UP_IN.set(ctx, unit.name, to=rules_state.turn + 1)
            contacts.end_round(unit)
            if unit.side == side:
                _end_own_turn(unit)
        if notes.DICE_MISSING.get(ctx):
            notes.RESULTS_UNKNOWN_IN.set(ctx, to=rules_state.turn + 1)


SEQUENCE = Turns()


def _doubt_pursuits(ctx: Context) -> None:
    """Puts in doubt the combats of routing units whose move was not logged: they may have got away."""
    for unit in every_unit(ctx, ctx.rules_state.side):
        if unit.shows(vocabulary.ROUTING) and not unit.has_done(movement.FLEES):
            slower = [foe.name for foe in unit.foes if foe.pace < unit.pace or foe.shows(vocabulary.CONFUSED)]
            ctx.rules_state.combat_in_doubt |= {unit.name, *slower} if slower else set()


def tests_due(unit: Unit) -> list[tuple[str, str, str]]:
    """The tests that a unit owes this turn, each as a verb, who takes it, and the finding if skipped."""
    ctx = unit.ctx
    owed = [
        (morale.TESTS_ROUT, unit.name, f"{unit.name} {why} and took no rout test.")
        for why in morale.tests_owed(unit)[:1]
    ]
    if notes.BEGAN_CONFUSED.get(ctx, unit.name) and not unit.has_done(psychology.TESTS_CONFUSION):
        owed.append((psychology.TESTS_CONFUSION, unit.name, f"{unit.name} is confused and did not test."))
    machines = (model for model in unit.alive if model.machine)
    return owed + [due for model in machines for due in special_damage.tests_due(ctx, model)]


def _end_own_turn(unit: Unit) -> None:
    ctx = unit.ctx
    if unit.shows(vocabulary.REGROUPING) and notes.RALLIED_IN.get(ctx, unit.name) != ctx.rules_state.turn:
        unit.lose(vocabulary.REGROUPING, citations.RALLY)
    if notes.SPLITTING.get(ctx, unit.name):
        unit.gain(vocabulary.SPLIT, citations.SPLITTING)
    for model in unit.alive:
        end_effects(ctx, model)
        if model.machine:
            vehicles.end_turn(ctx, model)
