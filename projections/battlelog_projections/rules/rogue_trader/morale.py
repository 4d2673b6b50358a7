"""Rout, pursuit and rallying, and who has won a round of combat."""

from battlelog_projections.kernel.needs import Need, Rule
from battlelog_projections.rules.rogue_trader import book, harm, words
from battlelog_projections.rules.rogue_trader.actions import action
from battlelog_projections.rules.rogue_trader.bands import Band, every_band
from battlelog_projections.rules.rogue_trader.fighters import Can
from battlelog_projections.rules.rogue_trader.memory import BLIND, done, keep, kept, note
from battlelog_schemas.events import Declared
from battlelog_schemas.vocabulary import Verb

TESTS_ROUT, HOLDS, RALLIES, RETURNS = "tests rout", "holds", "rallies", "returns"
DEALT, SCARED, STEADIED, STILL, STAYS = "dealt", "scared", "steadied", "must stay still", "stays until"
RALLY, RETURN = words.roll("rally", words.TWO_DICE), words.roll("return")
DEFENDING, STRAGGLERS, ALONE = words.fact("defending"), words.fact("stragglers"), words.fact("alone")
_AFTER_COMBAT, _AFTER_LOSSES, _AFTER_FEAR = "lost the round", "lost a third", "fears the weapon"


def margin(band: Band) -> int:
    """1 if it has won this round, -1 if lost. Beating one foe and losing to another is a draw."""
    table = band.table
    leads = [
        done(table, DEALT, band.name, other) - done(table, DEALT, other, band.name)
        for other in table.memory.units
    ]
    return 0 if done(table, BLIND) else any(lead > 0 for lead in leads) - any(lead < 0 for lead in leads)


def _fights_hated(band: Band) -> bool:
    """Where its hatred names nobody in this game, any foe may be the one."""
    hated = [other.name for other in every_band(band.table) if band.singles_out(other, Can.HATE)]
    return any(foe.name in hated or not hated for foe in band.foes)


def unshakeable(band: Band) -> bool:
    mechanical = all(f.can(Can.ROBOT) or f.can(Can.BUILDING) for f in band.alive)
    return mechanical or band.has(words.FRENZIED) or (band.has(words.HATING) and _fights_hated(band))


def tests_owed(band: Band) -> list[str]:
    """Why it must take a rout test. An empty vehicle has no Leadership to test."""
    table = band.table
    lost = done(table, harm.SHOT_DOWN, band.name)
    size = done(table, harm.STOOD, band.name) - lost * (table.setting(words.STRENGTH) == "survivors")
    reasons = {
        _AFTER_LOSSES: lost and 3 * lost >= size,
        _AFTER_COMBAT: done(table, DEALT) and margin(band) < 0,
        _AFTER_FEAR: done(table, SCARED, band.name),
    }
    owed = [why for why, holds in reasons.items() if holds and not done(table, why, band.name)]
    if not owed or not band.alive or band.first.printed("Ld") is None:
        return []
    if band.has(words.ROUTING) or unshakeable(band):
        return []
    # Whose shots they were is not kept, and a hated enemy's cannot rout it.
    return [why for why in owed if why == _AFTER_COMBAT or not band.has(words.HATING)]


def rout(band: Band, rule: Rule) -> None:
    """Foes with nobody else to fight pursue, unless they are too slow."""
    table = band.table
    if unshakeable(band):
        return
    band.gain(words.ROUTING, rule)
    keep(table, "routed in", band.name, value=table.memory.turn)
    for what in (words.HIDING, words.PRONE, words.RALLIED, words.PURSUING):
        band.lose(what, rule)
    stopped_short = not table.memory.phase and done(table, words.CHARGED, band.name)
    for foe in band.foes:
        busy = stopped_short or any(not other.shows(words.ROUTING) for other in foe.foes)
        if busy or foe.shows(words.ROUTING) or 2 * foe.pace < 4:
            band.part(book.PURSUIT, foe)
        else:
            foe.gain(words.PURSUING, book.PURSUIT)


def take_test(band: Band) -> bool:
    """The gamesmaster may call for one at any time, so none is ever undue."""
    for why in tests_owed(band):
        note(band.table, why, band.name)
    passed = band.passes(words.ROUT, book.ROUT, "Ld")
    if not passed:
        rout(band, book.ROUT)
    return passed


def test_if_logged(band: Band) -> None:
    """The test may be written on the line of the attack that brought it."""
    if band.table.dice_left(words.ROUT):
        take_test(band)


@action(TESTS_ROUT, Verb(role="aftermath"), book.ROUT, offered=tests_owed, reaction=True, forced=True)
def _tests_rout(band: Band, _: Declared) -> None:
    take_test(Band(band.table, band.name))


def _may_hold(band: Band) -> bool:
    won = band.table.memory.phase == words.PHASES.index(words.COMBAT) and bool(band.foes) and margin(band) > 0
    return (won or band.shows(words.PURSUING)) and not done(band.table, HOLDS, band.name)


@action(HOLDS, Verb(facts=(DEFENDING,)), book.RESULTS, offered=_may_hold, reaction=True, forced=True)
def _holds(band: Band, declared: Declared) -> None:
    """Not following up, not pursuing, or stopping a pursuit."""
    table, pursuing = band.table, band.has(words.PURSUING)
    rule = book.PURSUIT if pursuing else book.RESULTS
    certain = table.memory.ordered and not done(table, BLIND) and band.name not in table.memory.loose
    if done(table, HOLDS, band.name):
        table.fault(rule, f"{band.name} has already tried to hold this turn.")
    elif certain and not pursuing and margin(band) <= 0 and not done(table, "left behind", band.name):
        table.fault(rule, f"{band.name} has not won a round of combat, and is not pursuing.")
    elif band.has(words.FRENZIED) and not pursuing:
        table.fault(book.FRENZY, f"{band.name} is frenzied, and must follow up.")
    note(table, HOLDS, band.name)
    free = declared.fact(DEFENDING) and not pursuing
    if free or band.passes(words.LEADERSHIP, rule, "Ld"):
        if pursuing and table.memory.phase == 0 and table.memory.side != band.side:
            keep(table, STAYS, band.name, value=table.memory.turn + len(table.state.sides) - 1)
        note(table, STILL, band.name)
        band.part(rule)


def _may_rally(band: Band) -> bool:
    table = band.table
    fresh = kept(table, "routed in", band.name) == table.memory.turn and not done(table, STEADIED, band.name)
    return band.shows(words.ROUTING) and not (fresh or band.surely_engaged or done(table, RALLIES, band.name))


@action(RALLIES, Verb(facts=(STRAGGLERS, ALONE)), book.RALLY, words.RALLYING, offered=_may_rally, forced=True)
def _rallies(band: Band, declared: Declared) -> None:
    table = band.table
    if not band.has(words.ROUTING):
        table.fault(book.RALLY, f"{band.name} is not routing.")
    elif table.memory.ordered and not _may_rally(band):
        again = done(table, RALLIES, band.name)
        why = (
            "has already tried"
            if again
            else "is in contact"
            if band.surely_engaged
            else "has only just routed"
        )
        table.fault(book.RALLY, f"{band.name} cannot rally this turn: it {why}.")
    note(table, RALLIES, band.name)
    lone = -2 * bool(declared.fact(ALONE) or len(band.alive) == 1)
    astray = -bool(declared.fact(STRAGGLERS) and (not lone or table.setting(words.PENALTIES) == "both"))
    penalties = ("single model", lone), ("stragglers", astray)
    if done(table, STEADIED, band.name) or band.passes(RALLY, book.RALLY, "Ld", *penalties):
        regroup(band)


def regroup(band: Band) -> None:
    band.lose(words.ROUTING, book.RALLY)
    band.gain(words.RALLIED, book.RALLY)
    keep(band.table, "rallied in", band.name, value=band.table.memory.turn)
    band.part(book.RALLY)


def _may_return(band: Band) -> bool:
    return band.shows(words.AWAY) and not done(band.table, RETURNS, band.name)


@action(RETURNS, Verb(), book.PURSUIT, words.MOVEMENT, offered=_may_return, forced=True)
def _returns(band: Band, _: Declared) -> None:
    table = band.table
    if done(table, RETURNS, band.name):
        table.fault(book.PURSUIT, f"{band.name} has already rolled to return this turn.")
    elif not band.has(words.AWAY) and band.name not in table.memory.loose:
        table.fault(book.PURSUIT, f"{band.name} has not pursued anyone off the table.")
    note(table, RETURNS, band.name)
    if table.test(RETURN, book.PURSUIT, Need(4, "to return"), band.first.name, band.called).passed:
        band.lose(words.AWAY, book.PURSUIT)
