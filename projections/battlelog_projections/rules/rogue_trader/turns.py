"""Rounds, turns and the six phases. One with nothing in it may be left out of a log."""

from battlelog_projections.rules.rogue_trader import (
    citations,
    contacts,
    machines,
    melee,
    morale,
    movement,
    psychology,
    special_damage,
    vocabulary,
)
from battlelog_projections.rules.rogue_trader.bands import Band, every_band
from battlelog_projections.rules.rogue_trader.fighters import Can
from battlelog_projections.rules.rogue_trader.psionics import DISTORTED, end_effects
from battlelog_projections.rules.rogue_trader.state import BLIND, Context, done, keep, kept, note


def lose_track(ctx: Context) -> None:
    """Some play was not logged."""
    rules_state = ctx.rules_state
    rules_state.ordered, rules_state.loose, rules_state.moved = False, frozenset(rules_state.units), {}
    rules_state.kept = {what: value for what, value in rules_state.kept.items() if what[0] != machines.SPEED}
    rules_state.unmeasured = rules_state.loose
    note(ctx, BLIND)


def waiting(ctx: Context) -> list[str]:
    """The sides yet to take their turn in this round, the next first."""
    rules_state = ctx.rules_state
    return [side for side in rules_state.order or ctx.state.sides if side not in rules_state.played]


def start_round(ctx: Context, number: int) -> None:
    rules_state = ctx.rules_state
    finish_turn(ctx)
    for side in waiting(ctx) if rules_state.round else ():
        _pass_turn(ctx, side)
    if number != rules_state.round + 1:
        if rules_state.round and rules_state.ordered:
            ctx.fault(citations.SEQUENCE, f"Round {number} follows round {rules_state.round}.")
        lose_track(ctx)
    rules_state.round, rules_state.played = number, ()


def start_phase(ctx: Context, phase: str, side: str | None) -> None:
    rules_state, index = ctx.rules_state, vocabulary.PHASES.index(phase)
    ongoing = rules_state.side if index >= rules_state.phase else None
    enter(ctx, side or ongoing or next(iter(waiting(ctx)), rules_state.side or ""), index)


def enter(ctx: Context, side: str, phase: int) -> None:
    rules_state = ctx.rules_state
    rules_state.round = rules_state.round or 1
    if side != rules_state.side:
        _hand_over(ctx, side)
    elif phase < rules_state.phase:
        if rules_state.ordered and not done(ctx, DISTORTED):
            now, before = vocabulary.PHASES[phase], vocabulary.PHASES[rules_state.phase]
            ctx.fault(citations.SEQUENCE, f"The {now} phase comes before the {before} phase, not after it.")
        rules_state.ordered = False
    if not rules_state.phase and phase:
        _loosen_routers(ctx)
    rules_state.phase = phase


def _hand_over(ctx: Context, side: str) -> None:
    rules_state = ctx.rules_state
    finish_turn(ctx)
    again = side in rules_state.played
    if again and ctx.state.detail == "every roll":
        ctx.fault(citations.SEQUENCE, f"{side} has already had its turn in this round.")
    queue = waiting(ctx)
    for skipped in queue[: queue.index(side)] if rules_state.order and not again else ():
        _pass_turn(ctx, skipped)
    _begin_turn(ctx, side)
    rules_state.ordered &= not again
    if not rules_state.order and not waiting(ctx):
        rules_state.order = rules_state.played


def _pass_turn(ctx: Context, side: str) -> None:
    _begin_turn(ctx, side)
    finish_turn(ctx)


def _begin_turn(ctx: Context, side: str) -> None:
    rules_state = ctx.rules_state
    rules_state.side, rules_state.phase, rules_state.turn, rules_state.done = (
        side,
        0,
        rules_state.turn + 1,
        {},
    )
    rules_state.played = tuple(dict.fromkeys((*rules_state.played, side)))
    rules_state.ordered = ctx.state.detail == "every roll"
    if not rules_state.ordered:
        lose_track(ctx)
    bands = every_band(ctx, side)
    own = {fighter.name for band in bands for fighter in band.members}
    rules_state.moved = {name: inches for name, inches in rules_state.moved.items() if name not in own}
    rules_state.unmeasured -= {band.name for band in bands if rules_state.ordered}
    for band in bands:
        if band.shows(vocabulary.CONFUSED) and not band.can(Can.UNFEELING):
            note(ctx, psychology.MUDDLED, band.name)
        band.lose(vocabulary.HIDING, citations.HIDING)
        psychology.calm_down(band)


def _loosen_routers(ctx: Context) -> None:
    """Routers whose move was not logged may or may not have shaken off their pursuers."""
    for band in every_band(ctx, ctx.rules_state.side):
        if band.shows(vocabulary.ROUTING) and not done(ctx, movement.FLEES, band.name):
            slower = [foe.name for foe in band.foes if foe.pace < band.pace or foe.shows(vocabulary.CONFUSED)]
            ctx.rules_state.loose |= {band.name, *slower} if slower else set()


def dues(band: Band) -> list[tuple[str, str, str]]:
    """The tests that it owes before the turn ends: the verb, who takes it, and what is overdue without it."""
    ctx = band.ctx
    owed = [
        (morale.TESTS_ROUT, band.name, f"{band.name} {why} and took no rout test.")
        for why in morale.tests_owed(band)[:1]
    ]
    if done(ctx, psychology.MUDDLED, band.name) and not done(ctx, psychology.TESTS_CONFUSION, band.name):
        owed.append((psychology.TESTS_CONFUSION, band.name, f"{band.name} is confused and did not test."))
    return owed + [
        due for fighter in band.alive if fighter.machine for due in special_damage.dues(ctx, fighter)
    ]


_RULES = {morale.TESTS_ROUT: citations.ROUT, psychology.TESTS_CONFUSION: citations.CONFUSION}


def finish_turn(ctx: Context) -> None:
    rules_state = ctx.rules_state
    if rules_state.side is None:
        return
    if not rules_state.phase:
        _loosen_routers(ctx)
    for band in every_band(ctx):
        for verb, _, message in dues(band) if rules_state.ordered else ():
            if band.shows(vocabulary.SPLIT) or any(fighter.unknown for fighter in band.alive):
                ctx.unchecked(_RULES.get(verb, citations.SPECIAL), "an unknown rule may excuse the test")
            else:
                ctx.overdue(_RULES.get(verb, citations.SPECIAL), message)
        if band.foes and morale.margin(band) > 0:
            keep(ctx, contacts.FOLLOWS, band.name, value=rules_state.turn + 1)
        contacts.end_round(band)
        if band.side == rules_state.side:
            _end_own_turn(band)
    if done(ctx, BLIND):
        keep(ctx, melee.UNSURE, value=rules_state.turn + 1)
    rules_state.side, rules_state.phase, rules_state.done = None, 0, {}


def _end_own_turn(band: Band) -> None:
    ctx = band.ctx
    if band.shows(vocabulary.RALLIED) and kept(ctx, "rallied in", band.name) != ctx.rules_state.turn:
        band.lose(vocabulary.RALLIED, citations.RALLY)
    if done(ctx, vocabulary.SPLIT, band.name):
        band.gain(vocabulary.SPLIT, citations.SPLITTING)
    for fighter in band.alive:
        end_effects(ctx, fighter)
        if fighter.machine:
            machines.end_turn(ctx, fighter)
