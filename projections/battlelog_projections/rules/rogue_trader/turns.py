"""Rounds, turns and the six phases. One with nothing in it may be left out of a log."""

from battlelog_projections.kernel.turn_sequence import TurnSequence
from battlelog_projections.rules.rogue_trader import (
    citations,
    contacts,
    machines,
    morale,
    movement,
    notes,
    psychology,
    special_damage,
    vocabulary,
)
from battlelog_projections.rules.rogue_trader.bands import Band, every_band
from battlelog_projections.rules.rogue_trader.fighters import Can
from battlelog_projections.rules.rogue_trader.psionics import end_effects
from battlelog_projections.rules.rogue_trader.state import Context, RogueTraderState

_RULES = {morale.TESTS_ROUT: citations.ROUT, psychology.TESTS_CONFUSION: citations.CONFUSION}


class Turns(TurnSequence[RogueTraderState]):
    rule = citations.SEQUENCE

    def enforces_order(self, ctx: Context) -> bool:
        return ctx.rules_state.fully_logged and not notes.TEMPORAL_DISTORT.get(ctx)

    def lose_track(self, ctx: Context) -> None:
        rules_state = ctx.rules_state
        rules_state.fully_logged, rules_state.moved = False, {}
        rules_state.loose = rules_state.unmeasured = frozenset(rules_state.units)
        notes.SPEED.clear(ctx)
        notes.DICE_MISSING.mark(ctx)

    def on_turn_start(self, ctx: Context, side: str) -> None:
        rules_state = ctx.rules_state
        if not rules_state.fully_logged:
            self.lose_track(ctx)
        bands = every_band(ctx, side)
        own = {fighter.name for band in bands for fighter in band.members}
        rules_state.moved = {name: inches for name, inches in rules_state.moved.items() if name not in own}
        rules_state.unmeasured -= {band.name for band in bands if rules_state.fully_logged}
        for band in bands:
            if band.shows(vocabulary.CONFUSED) and not band.can(Can.UNFEELING):
                notes.BEGAN_CONFUSED.mark(ctx, band.name)
            band.lose(vocabulary.HIDING, citations.HIDING)
            psychology.calm_down(band)

    def on_phase_end(self, ctx: Context, phase: str) -> None:
        if phase == vocabulary.MOVEMENT:
            _loosen_routers(ctx)

    def on_turn_end(self, ctx: Context, side: str) -> None:
        rules_state = ctx.rules_state
        for band in every_band(ctx):
            for verb, _, message in dues(band) if rules_state.fully_logged else ():
                if band.shows(vocabulary.SPLIT) or any(fighter.unknown for fighter in band.alive):
                    ctx.unchecked(_RULES.get(verb, citations.SPECIAL), "an unknown rule may excuse the test")
                else:
                    ctx.overdue(_RULES.get(verb, citations.SPECIAL), message)
            if band.foes and morale.margin(band) > 0:
                notes.FOLLOWS_UP_IN.set(ctx, band.name, to=rules_state.turn + 1)
            contacts.end_round(band)
            if band.side == side:
                _end_own_turn(band)
        if notes.DICE_MISSING.get(ctx):
            notes.RESULTS_UNKNOWN_IN.set(ctx, to=rules_state.turn + 1)


SEQUENCE = Turns()


def _loosen_routers(ctx: Context) -> None:
    """Routers whose move was not logged may or may not have shaken off their pursuers."""
    for band in every_band(ctx, ctx.rules_state.side):
        if band.shows(vocabulary.ROUTING) and not notes.ACTED.get(ctx, movement.FLEES, band.name):
            slower = [foe.name for foe in band.foes if foe.pace < band.pace or foe.shows(vocabulary.CONFUSED)]
            ctx.rules_state.loose |= {band.name, *slower} if slower else set()


def dues(band: Band) -> list[tuple[str, str, str]]:
    """The tests that it owes before the turn ends: the verb, who takes it, and what is overdue without it."""
    ctx = band.ctx
    owed = [
        (morale.TESTS_ROUT, band.name, f"{band.name} {why} and took no rout test.")
        for why in morale.tests_owed(band)[:1]
    ]
    if notes.BEGAN_CONFUSED.get(ctx, band.name) and not notes.ACTED.get(
        ctx, psychology.TESTS_CONFUSION, band.name
    ):
        owed.append((psychology.TESTS_CONFUSION, band.name, f"{band.name} is confused and did not test."))
    return owed + [
        due for fighter in band.alive if fighter.machine for due in special_damage.dues(ctx, fighter)
    ]


def _end_own_turn(band: Band) -> None:
    ctx = band.ctx
    if band.shows(vocabulary.RALLIED) and notes.RALLIED_IN.get(ctx, band.name) != ctx.rules_state.turn:
        band.lose(vocabulary.RALLIED, citations.RALLY)
    if notes.SPLITTING.get(ctx, band.name):
        band.gain(vocabulary.SPLIT, citations.SPLITTING)
    for fighter in band.alive:
        end_effects(ctx, fighter)
        if fighter.machine:
            machines.end_turn(ctx, fighter)
