"""Rout, pursuit and rallying, and who has won a round of combat."""

from battlelog_projections.kernel.citation import Rule
from battlelog_projections.kernel.target_numbers import TargetNumber
from battlelog_projections.rules.rogue_trader import citations, harm, vocabulary
from battlelog_projections.rules.rogue_trader.actions import action
from battlelog_projections.rules.rogue_trader.bands import Band, every_band
from battlelog_projections.rules.rogue_trader.fighters import Can
from battlelog_projections.rules.rogue_trader.state import BLIND, done, keep, kept, note
from battlelog_schemas.events import Declared
from battlelog_schemas.vocabulary import Verb

TESTS_ROUT, HOLDS, RALLIES, RETURNS = "tests rout", "holds", "rallies", "returns"
DEALT, SCARED, STEADIED, STILL, STAYS = "dealt", "scared", "steadied", "must stay still", "stays until"
RALLY, RETURN = vocabulary.roll("rally", vocabulary.TWO_DICE), vocabulary.roll("return")
DEFENDING, STRAGGLERS, ALONE = (
    vocabulary.fact("defending"),
    vocabulary.fact("stragglers"),
    vocabulary.fact("alone"),
)
_AFTER_COMBAT, _AFTER_LOSSES, _AFTER_FEAR = "lost the round", "lost a third", "fears the weapon"


def margin(band: Band) -> int:
    """1 if it has won this round, -1 if lost. Beating one foe and losing to another is a draw."""
    ctx = band.ctx
    leads = [
        done(ctx, DEALT, band.name, other) - done(ctx, DEALT, other, band.name)
        for other in ctx.rules_state.units
    ]
    return 0 if done(ctx, BLIND) else any(lead > 0 for lead in leads) - any(lead < 0 for lead in leads)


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
    lost = done(ctx, harm.SHOT_DOWN, band.name)
    size = done(ctx, harm.STOOD, band.name) - lost * (ctx.setting(vocabulary.STRENGTH) == "survivors")
    reasons = {
        _AFTER_LOSSES: lost and 3 * lost >= size,
        _AFTER_COMBAT: done(ctx, DEALT) and margin(band) < 0,
        _AFTER_FEAR: done(ctx, SCARED, band.name),
    }
    owed = [why for why, holds in reasons.items() if holds and not done(ctx, why, band.name)]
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
    keep(ctx, "routed in", band.name, value=ctx.rules_state.turn)
    for what in (vocabulary.HIDING, vocabulary.PRONE, vocabulary.RALLIED, vocabulary.PURSUING):
        band.lose(what, rule)
    stopped_short = not ctx.rules_state.phase and done(ctx, vocabulary.CHARGED, band.name)
    for foe in band.foes:
        busy = stopped_short or any(not other.shows(vocabulary.ROUTING) for other in foe.foes)
        if busy or foe.shows(vocabulary.ROUTING) or 2 * foe.pace < 4:
            band.part(citations.PURSUIT, foe)
        else:
            foe.gain(vocabulary.PURSUING, citations.PURSUIT)


def take_test(band: Band) -> bool:
    """The gamesmaster may call for one at any time, so none is ever undue."""
    for why in tests_owed(band):
        note(band.ctx, why, band.name)
    passed = band.passes(vocabulary.ROUT, citations.ROUT, "Ld")
    if not passed:
        rout(band, citations.ROUT)
    return passed


def test_if_logged(band: Band) -> None:
    """The test may be written on the line of the attack that brought it."""
    if band.ctx.dice_left(vocabulary.ROUT):
        take_test(band)


@action(TESTS_ROUT, Verb(role="aftermath"), citations.ROUT, offered=tests_owed, reaction=True, forced=True)
def _tests_rout(band: Band, _: Declared) -> None:
    take_test(Band(band.ctx, band.name))


def _may_hold(band: Band) -> bool:
    won = (
        band.ctx.rules_state.phase == vocabulary.PHASES.index(vocabulary.COMBAT)
        and bool(band.foes)
        and margin(band) > 0
    )
    return (won or band.shows(vocabulary.PURSUING)) and not done(band.ctx, HOLDS, band.name)


@action(HOLDS, Verb(facts=(DEFENDING,)), citations.RESULTS, offered=_may_hold, reaction=True, forced=True)
def _holds(band: Band, declared: Declared) -> None:
    """Not following up, not pursuing, or stopping a pursuit."""
    ctx, pursuing = band.ctx, band.has(vocabulary.PURSUING)
    rule = citations.PURSUIT if pursuing else citations.RESULTS
    certain = ctx.rules_state.ordered and not done(ctx, BLIND) and band.name not in ctx.rules_state.loose
    if done(ctx, HOLDS, band.name):
        ctx.fault(rule, f"{band.name} has already tried to hold this turn.")
    elif certain and not pursuing and margin(band) <= 0 and not done(ctx, "left behind", band.name):
        ctx.fault(rule, f"{band.name} has not won a round of combat, and is not pursuing.")
    elif band.has(vocabulary.FRENZIED) and not pursuing:
        ctx.fault(citations.FRENZY, f"{band.name} is frenzied, and must follow up.")
    note(ctx, HOLDS, band.name)
    free = declared.fact(DEFENDING) and not pursuing
    if free or band.passes(vocabulary.LEADERSHIP, rule, "Ld"):
        if pursuing and ctx.rules_state.phase == 0 and ctx.rules_state.side != band.side:
            keep(ctx, STAYS, band.name, value=ctx.rules_state.turn + len(ctx.state.sides) - 1)
        note(ctx, STILL, band.name)
        band.part(rule)


def _may_rally(band: Band) -> bool:
    ctx = band.ctx
    fresh = kept(ctx, "routed in", band.name) == ctx.rules_state.turn and not done(ctx, STEADIED, band.name)
    return band.shows(vocabulary.ROUTING) and not (
        fresh or band.surely_engaged or done(ctx, RALLIES, band.name)
    )


@action(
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
    elif ctx.rules_state.ordered and not _may_rally(band):
        again = done(ctx, RALLIES, band.name)
        why = (
            "has already tried"
            if again
            else "is in contact"
            if band.surely_engaged
            else "has only just routed"
        )
        ctx.fault(citations.RALLY, f"{band.name} cannot rally this turn: it {why}.")
    note(ctx, RALLIES, band.name)
    lone = -2 * bool(declared.fact(ALONE) or len(band.alive) == 1)
    astray = -bool(declared.fact(STRAGGLERS) and (not lone or ctx.setting(vocabulary.PENALTIES) == "both"))
    penalties = ("single model", lone), ("stragglers", astray)
    if done(ctx, STEADIED, band.name) or band.passes(RALLY, citations.RALLY, "Ld", *penalties):
        regroup(band)


def regroup(band: Band) -> None:
    band.lose(vocabulary.ROUTING, citations.RALLY)
    band.gain(vocabulary.RALLIED, citations.RALLY)
    keep(band.ctx, "rallied in", band.name, value=band.ctx.rules_state.turn)
    band.part(citations.RALLY)


def _may_return(band: Band) -> bool:
    return band.shows(vocabulary.AWAY) and not done(band.ctx, RETURNS, band.name)


@action(RETURNS, Verb(), citations.PURSUIT, vocabulary.MOVEMENT, offered=_may_return, forced=True)
def _returns(band: Band, _: Declared) -> None:
    ctx = band.ctx
    if done(ctx, RETURNS, band.name):
        ctx.fault(citations.PURSUIT, f"{band.name} has already rolled to return this turn.")
    elif not band.has(vocabulary.AWAY) and band.name not in ctx.rules_state.loose:
        ctx.fault(citations.PURSUIT, f"{band.name} has not pursued anyone off the table.")
    note(ctx, RETURNS, band.name)
    if ctx.test(RETURN, citations.PURSUIT, TargetNumber(4, "to return"), band.first.name, band.called).passed:
        band.lose(vocabulary.AWAY, citations.PURSUIT)
