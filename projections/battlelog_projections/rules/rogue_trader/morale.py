"""Rout tests, pursuit and rallying, and who has won a round of combat."""

from battlelog_projections.kernel import Rule, TargetNumber
from battlelog_projections.kernel.turn_sequence import current_phase
from battlelog_schemas.events import Declared
from battlelog_schemas.vocabulary import Verb
from . import citations, notes, vocabulary
from .actions import Declarations
from .models import Can
from .units import Unit, every_unit

declare = Declarations()

TESTS_ROUT, HOLDS, RALLIES, RETURNS = "tests rout", "holds", "rallies", "returns"

RALLY, RETURN = declare.roll("rally", dice=(2,)), declare.roll("return")
DEFENDING, STRAGGLERS, ALONE = declare.fact("defending"), declare.fact("stragglers"), declare.fact("alone")
_TEST, _HOLD, _RALLY = Verb(role="aftermath"), Verb(facts=(DEFENDING,)), Verb(facts=(STRAGGLERS, ALONE))
_AFTER_COMBAT, _AFTER_LOSSES, _AFTER_FEAR = "lost the round", "lost a third", "fears the weapon"


def margin(unit: Unit) -> int:
    """1 if it has won this round, -1 if lost. Beating one foe and losing to another is a draw."""
    ctx, dealt = unit.ctx, notes.WOUNDS_DEALT.get
    if notes.DICE_MISSING.get(ctx):
        return 0
    leads = [dealt(ctx, unit.name, other) - dealt(ctx, other, unit.name) for other in ctx.rules_state.units]
    return any(lead > 0 for lead in leads) - any(lead < 0 for lead in leads)


def _fights_hated(unit: Unit) -> bool:
    """Whether it is fighting a hated enemy. If its hatred names nobody in this game, any enemy counts."""
    hated = [other.name for other in every_unit(unit.ctx) if unit.feels_towards(other, Can.HATES)]
    return any(foe.name in hated or not hated for foe in unit.foes)


def unshakeable(unit: Unit) -> bool:
    mechanical = all(m.can(Can.ROBOT) or m.can(Can.BUILDING) for m in unit.alive)
    if mechanical or unit.has(vocabulary.FRENZIED):
        return True
    return unit.has(vocabulary.HATING) and _fights_hated(unit)


def tests_owed(unit: Unit) -> list[str]:
    """The reasons why it must take a rout test. An empty vehicle has no Leadership to test."""
    ctx = unit.ctx
    lost = notes.SHOT_DOWN.get(ctx, unit.name)
    size = notes.SIZE_WHEN_SHOT.get(ctx, unit.name)
    if ctx.setting(vocabulary.CURRENT_STRENGTH) == "survivors":
        size -= lost
    reasons = {
        _AFTER_LOSSES: lost and 3 * lost >= size,
        _AFTER_COMBAT: notes.ANY_WOUNDS_DEALT.get(ctx) and margin(unit) < 0,
        _AFTER_FEAR: notes.FAILED_FEAR_TEST.get(ctx, unit.name),
    }
    owed = [why for why, holds in reasons.items() if holds and not notes.ROUT_TESTED.get(ctx, why, unit.name)]
    if not owed or not unit.alive or unit.first.printed("Ld") is None:
        return []
    if unit.has(vocabulary.ROUTING) or unshakeable(unit):
        return []
    # Whose shots they were is not kept, and a hated enemy's cannot rout it.
    return [why for why in owed if why == _AFTER_COMBAT or not unit.has(vocabulary.HATING)]


def rout(unit: Unit, rule: Rule) -> None:
    """Routs a unit. Enemies with nobody else to fight pursue it, unless they are too slow."""
    ctx = unit.ctx
    if unshakeable(unit):
        return
    unit.gain(vocabulary.ROUTING, rule)
    notes.ROUTED_IN.set(ctx, unit.name, to=ctx.rules_state.turn)
    for what in (vocabulary.HIDING, vocabulary.PRONE, vocabulary.REGROUPING, vocabulary.PURSUING):
        unit.lose(what, rule)
    stopped_short = not ctx.rules_state.phase and notes.CHARGED.get(ctx, unit.name)
    for foe in unit.foes:
        busy = stopped_short or any(not other.shows(vocabulary.ROUTING) for other in foe.foes)
        if busy or foe.shows(vocabulary.ROUTING) or 2 * foe.pace < 4:
            unit.disengage(citations.PURSUIT, foe)
        else:
            foe.gain(vocabulary.PURSUING, citations.PURSUIT)


def take_test(unit: Unit) -> bool:
    """Takes a rout test. The gamesmaster may call for one at any time, so it is never a mistake."""
    for why in tests_owed(unit):
        notes.ROUT_TESTED.mark(unit.ctx, why, unit.name)
    passed = unit.passes(vocabulary.ROUT, citations.ROUT, "Ld")
    if not passed:
        rout(unit, citations.ROUT)
    return passed


def test_if_logged(unit: Unit) -> None:
    """Takes a rout test that is written on the line of the attack that caused it."""
    if unit.ctx.dice_left(vocabulary.ROUT):
        take_test(unit)


@declare.action(TESTS_ROUT, citations.ROUT, form=_TEST, offered=tests_owed, reaction=True, forced=True)
def _tests_rout(unit: Unit, _: Declared) -> None:
    take_test(Unit(unit.ctx, unit.name))


def _may_hold(unit: Unit) -> bool:
    won = current_phase(unit.ctx) == vocabulary.COMBAT and bool(unit.foes) and margin(unit) > 0
    return (won or unit.shows(vocabulary.PURSUING)) and not unit.has_done(HOLDS)


@declare.action(HOLDS, citations.RESULTS, form=_HOLD, offered=_may_hold, reaction=True, forced=True)
def _holds(unit: Unit, declared: Declared) -> None:
    """A unit tries not to follow up, not to pursue, or to stop pursuing."""
    ctx, pursuing = unit.ctx, unit.has(vocabulary.PURSUING)
    rule = citations.PURSUIT if pursuing else citations.RESULTS
    certain = ctx.rules_state.fully_logged and not notes.DICE_MISSING.get(ctx) and not unit.combat_in_doubt
    if unit.has_done(HOLDS):
        ctx.fault(rule, f"{unit.name} has already tried to hold this turn.")
    elif certain and not pursuing and margin(unit) <= 0 and not notes.LEFT_BEHIND.get(ctx, unit.name):
        ctx.fault(rule, f"{unit.name} has not won a round of combat, and is not pursuing.")
    elif unit.has(vocabulary.FRENZIED) and not pursuing:
        ctx.fault(citations.FRENZY, f"{unit.name} is frenzied, and must follow up.")
    notes.ACTED.mark(ctx, HOLDS, unit.name)
    free = declared.fact(DEFENDING) and not pursuing
    if free or unit.passes(vocabulary.LEADERSHIP, rule, "Ld"):
        if pursuing and ctx.rules_state.phase == 0 and ctx.rules_state.side != unit.side:
            notes.STATIONARY_IN.set(ctx, unit.name, to=ctx.rules_state.turn + len(ctx.state.sides) - 1)
        notes.HELD_POSITION.mark(ctx, unit.name)
        unit.disengage(rule)


def _may_rally(unit: Unit) -> bool:
    ctx = unit.ctx
    just_routed = notes.ROUTED_IN.get(ctx, unit.name) == ctx.rules_state.turn
    too_soon = just_routed and not notes.RALLIED_BY_POWER.get(ctx, unit.name)
    return unit.shows(vocabulary.ROUTING) and not (too_soon or unit.surely_engaged or unit.has_done(RALLIES))


@declare.action(RALLIES, citations.RALLY, vocabulary.RALLYING, form=_RALLY, offered=_may_rally, forced=True)
def _rallies(unit: Unit, declared: Declared) -> None:
    ctx = unit.ctx
    if not unit.has(vocabulary.ROUTING):
        ctx.fault(citations.RALLY, f"{unit.name} is not routing.")
    elif ctx.rules_state.fully_logged and not _may_rally(unit):
        why = "is in contact" if unit.surely_engaged else "has only just routed"
        why = "has already tried" if unit.has_done(RALLIES) else why
        ctx.fault(citations.RALLY, f"{unit.name} cannot rally this turn: it {why}.")
    notes.ACTED.mark(ctx, RALLIES, unit.name)
    lone = -2 * bool(declared.fact(ALONE) or len(unit.alive) == 1)
    applies = not lone or ctx.setting(vocabulary.RALLY_PENALTIES) == "both"
    astray = -bool(declared.fact(STRAGGLERS) and applies)
    penalties = ("single model", lone), ("stragglers", astray)
    if notes.RALLIED_BY_POWER.get(ctx, unit.name) or unit.passes(RALLY, citations.RALLY, "Ld", *penalties):
        regroup(unit)


def regroup(unit: Unit) -> None:
    unit.lose(vocabulary.ROUTING, citations.RALLY)
    unit.gain(vocabulary.REGROUPING, citations.RALLY)
    notes.RALLIED_IN.set(unit.ctx, unit.name, to=unit.ctx.rules_state.turn)
    unit.disengage(citations.RALLY)


def _may_return(unit: Unit) -> bool:
    return unit.shows(vocabulary.OFF_TABLE) and not unit.has_done(RETURNS)


@declare.action(RETURNS, citations.PURSUIT, vocabulary.MOVEMENT, offered=_may_return, forced=True)
def _returns(unit: Unit, _: Declared) -> None:
    ctx = unit.ctx
    if unit.has_done(RETURNS):
        ctx.fault(citations.PURSUIT, f"{unit.name} has already rolled to return this turn.")
    elif not unit.has(vocabulary.OFF_TABLE) and not unit.combat_in_doubt:
        ctx.fault(citations.PURSUIT, f"{unit.name} has not pursued anyone off the table.")
    notes.ACTED.mark(ctx, RETURNS, unit.name)
    to_return = TargetNumber(4, "to return")
    if ctx.test(RETURN, citations.PURSUIT, to_return, unit.first.name, unit.logged_name).passed:
        unit.lose(vocabulary.OFF_TABLE, citations.PURSUIT)
