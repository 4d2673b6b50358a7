"""Rout, pursuit and rallying, and who has won a round of combat."""

from battlelog_projections.kernel.citation import Rule
from battlelog_projections.kernel.target_numbers import TargetNumber
from battlelog_projections.rules.rogue_trader import citations, notes, vocabulary
from battlelog_projections.rules.rogue_trader.actions import Declarations
from battlelog_projections.rules.rogue_trader.bands import Band, every_band
from battlelog_projections.rules.rogue_trader.fighters import Can
from battlelog_schemas.events import Declared
from battlelog_schemas.vocabulary import Verb

declare = Declarations()


TESTS_ROUT, HOLDS, RALLIES, RETURNS = "tests rout", "holds", "rallies", "returns"

RALLY, RETURN = declare.roll("rally", dice=(2,)), declare.roll("return")
DEFENDING, STRAGGLERS, ALONE = (declare.fact("defending"), declare.fact("stragglers"), declare.fact("alone"))
_AFTER_COMBAT, _AFTER_LOSSES, _AFTER_FEAR = "lost the round", "lost a third", "fears the weapon"


def margin(band: Band) -> int:
    """1 if it has won this round, -1 if lost. Beating one foe and losing to another is a draw."""
    ctx = band.ctx
    leads = [
        notes.WOUNDS_DEALT.get(ctx, band.name, other) - notes.WOUNDS_DEALT.get(ctx, other, band.name)
        for other in ctx.rules_state.units
    ]
    return (
        0
        if notes.DICE_MISSING.get(ctx)
        else any(lead > 0 for lead in leads) - any(lead < 0 for lead in leads)
    )


def _fights_hated(band: Band) -> bool:
    """Where its hatred names nobody in this game, any foe may be the one."""
    hated = [other.name for other in every_band(band.ctx) if band.singles_out(other, Can.HATE)]
    return any(foe.name in hated or not hated for foe in band.foes)


def unshakeable(band: Band) -> bool:
    mechanical = all(f.can(Can.ROBOT) or f.can(Can.BUILDING) for f in band.alive)
    return (
        mechanical or band.has(vocabulary.FRENZIED) or (band.has(vocabulary.HATING) and _fights_hated(band))
    )


def tests_owed(band: Band) -> list[str]:
    """Why it must take a rout test. An empty vehicle has no Leadership to test."""
    ctx = band.ctx
    lost = notes.SHOT_DOWN.get(ctx, band.name)
    size = notes.SIZE_WHEN_SHOT.get(ctx, band.name) - lost * (ctx.setting(vocabulary.STRENGTH) == "survivors")
    reasons = {
        _AFTER_LOSSES: lost and 3 * lost >= size,
        _AFTER_COMBAT: notes.ANY_WOUNDS_DEALT.get(ctx) and margin(band) < 0,
        _AFTER_FEAR: notes.FAILED_FEAR_TEST.get(ctx, band.name),
    }
    owed = [why for why, holds in reasons.items() if holds and not notes.ROUT_TESTED.get(ctx, why, band.name)]
    if not owed or not band.alive or band.first.printed("Ld") is None:
        return []
    if band.has(vocabulary.ROUTING) or unshakeable(band):
        return []
    # Whose shots they were is not kept, and a hated enemy's cannot rout it.
    return [why for why in owed if why == _AFTER_COMBAT or not band.has(vocabulary.HATING)]


def rout(band: Band, rule: Rule) -> None:
    """Foes with nobody else to fight pursue, unless they are too slow."""
    ctx = band.ctx
    if unshakeable(band):
        return
    band.gain(vocabulary.ROUTING, rule)
    notes.ROUTED_IN.set(ctx, band.name, to=ctx.rules_state.turn)
    for what in (vocabulary.HIDING, vocabulary.PRONE, vocabulary.RALLIED, vocabulary.PURSUING):
        band.lose(what, rule)
    stopped_short = not ctx.rules_state.phase and notes.CHARGED.get(ctx, band.name)
    for foe in band.foes:
        busy = stopped_short or any(not other.shows(vocabulary.ROUTING) for other in foe.foes)
        if busy or foe.shows(vocabulary.ROUTING) or 2 * foe.pace < 4:
            band.part(citations.PURSUIT, foe)
        else:
            foe.gain(vocabulary.PURSUING, citations.PURSUIT)


def take_test(band: Band) -> bool:
    """The gamesmaster may call for one at any time, so none is ever undue."""
    for why in tests_owed(band):
        notes.ROUT_TESTED.mark(band.ctx, why, band.name)
    passed = band.passes(vocabulary.ROUT, citations.ROUT, "Ld")
    if not passed:
        rout(band, citations.ROUT)
    return passed


def test_if_logged(band: Band) -> None:
    """The test may be written on the line of the attack that brought it."""
    if band.ctx.dice_left(vocabulary.ROUT):
        take_test(band)


@declare.action(
    TESTS_ROUT, Verb(role="aftermath"), citations.ROUT, offered=tests_owed, reaction=True, forced=True
)
def _tests_rout(band: Band, _: Declared) -> None:
    take_test(Band(band.ctx, band.name))


def _may_hold(band: Band) -> bool:
    won = (
        band.ctx.rules_state.phase == vocabulary.PHASES.index(vocabulary.COMBAT)
        and bool(band.foes)
        and margin(band) > 0
    )
    return (won or band.shows(vocabulary.PURSUING)) and not notes.ACTED.get(band.ctx, HOLDS, band.name)


@declare.action(
    HOLDS, Verb(facts=(DEFENDING,)), citations.RESULTS, offered=_may_hold, reaction=True, forced=True
)
def _holds(band: Band, declared: Declared) -> None:
    """Not following up, not pursuing, or stopping a pursuit."""
    ctx, pursuing = band.ctx, band.has(vocabulary.PURSUING)
    rule = citations.PURSUIT if pursuing else citations.RESULTS
    certain = (
        ctx.rules_state.fully_logged
        and not notes.DICE_MISSING.get(ctx)
        and band.name not in ctx.rules_state.loose
    )
    if notes.ACTED.get(ctx, HOLDS, band.name):
        ctx.fault(rule, f"{band.name} has already tried to hold this turn.")
    elif certain and not pursuing and margin(band) <= 0 and not notes.LEFT_BEHIND.get(ctx, band.name):
        ctx.fault(rule, f"{band.name} has not won a round of combat, and is not pursuing.")
    elif band.has(vocabulary.FRENZIED) and not pursuing:
        ctx.fault(citations.FRENZY, f"{band.name} is frenzied, and must follow up.")
    notes.ACTED.mark(ctx, HOLDS, band.name)
    free = declared.fact(DEFENDING) and not pursuing
    if free or band.passes(vocabulary.LEADERSHIP, rule, "Ld"):
        if pursuing and ctx.rules_state.phase == 0 and ctx.rules_state.side != band.side:
            notes.STATIONARY_IN.set(ctx, band.name, to=ctx.rules_state.turn + len(ctx.state.sides) - 1)
        notes.HELD_POSITION.mark(ctx, band.name)
        band.part(rule)


def _may_rally(band: Band) -> bool:
    ctx = band.ctx
    fresh = notes.ROUTED_IN.get(ctx, band.name) == ctx.rules_state.turn and not notes.RALLIED_BY_POWER.get(
        ctx, band.name
    )
    return band.shows(vocabulary.ROUTING) and not (
        fresh or band.surely_engaged or notes.ACTED.get(ctx, RALLIES, band.name)
    )


@declare.action(
    RALLIES,
    Verb(facts=(STRAGGLERS, ALONE)),
    citations.RALLY,
    vocabulary.RALLYING,
    offered=_may_rally,
    forced=True,
)
def _rallies(band: Band, declared: Declared) -> None:
    ctx = band.ctx
    if not band.has(vocabulary.ROUTING):
        ctx.fault(citations.RALLY, f"{band.name} is not routing.")
    elif ctx.rules_state.fully_logged and not _may_rally(band):
        again = notes.ACTED.get(ctx, RALLIES, band.name)
        why = (
            "has already tried"
            if again
            else "is in contact"
            if band.surely_engaged
            else "has only just routed"
        )
        ctx.fault(citations.RALLY, f"{band.name} cannot rally this turn: it {why}.")
    notes.ACTED.mark(ctx, RALLIES, band.name)
    lone = -2 * bool(declared.fact(ALONE) or len(band.alive) == 1)
    astray = -bool(declared.fact(STRAGGLERS) and (not lone or ctx.setting(vocabulary.PENALTIES) == "both"))
    penalties = ("single model", lone), ("stragglers", astray)
    if notes.RALLIED_BY_POWER.get(ctx, band.name) or band.passes(RALLY, citations.RALLY, "Ld", *penalties):
        regroup(band)


def regroup(band: Band) -> None:
    band.lose(vocabulary.ROUTING, citations.RALLY)
    band.gain(vocabulary.RALLIED, citations.RALLY)
    notes.RALLIED_IN.set(band.ctx, band.name, to=band.ctx.rules_state.turn)
    band.part(citations.RALLY)


def _may_return(band: Band) -> bool:
    return band.shows(vocabulary.AWAY) and not notes.ACTED.get(band.ctx, RETURNS, band.name)


@declare.action(RETURNS, Verb(), citations.PURSUIT, vocabulary.MOVEMENT, offered=_may_return, forced=True)
def _returns(band: Band, _: Declared) -> None:
    ctx = band.ctx
    if notes.ACTED.get(ctx, RETURNS, band.name):
        ctx.fault(citations.PURSUIT, f"{band.name} has already rolled to return this turn.")
    elif not band.has(vocabulary.AWAY) and band.name not in ctx.rules_state.loose:
        ctx.fault(citations.PURSUIT, f"{band.name} has not pursued anyone off the table.")
    notes.ACTED.mark(ctx, RETURNS, band.name)
    if ctx.test(RETURN, citations.PURSUIT, TargetNumber(4, "to return"), band.first.name, band.called).passed:
        band.lose(vocabulary.AWAY, citations.PURSUIT)
