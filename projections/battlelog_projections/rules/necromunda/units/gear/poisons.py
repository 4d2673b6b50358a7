"""Escher's Gas and Toxic Ammo (pp. 168-170). Like an accessory, each may be on any weapon that it fits."""

from battlelog_projections.kernel.geometry import TOLERANCE
from battlelog_projections.rules.necromunda import (
    areas,
    battle,
    board,
    casualties,
    words,
)
from battlelog_projections.rules.necromunda import timings as when
from battlelog_projections.rules.necromunda.actions import when_declared
from battlelog_projections.rules.necromunda.capabilities import Arm, Can
from battlelog_projections.rules.necromunda.effects import Held, Unit, gear
from battlelog_projections.rules.necromunda.memory import Battle
from battlelog_projections.rules.necromunda.timings import Attack, Check, Deed, Hit, Injury, Moment, Save
from battlelog_projections.rules.necromunda.units import common, conditions, patterns
from battlelog_projections.rules.necromunda.units.gear import accessories
from battlelog_projections.rules.necromunda.units.traits.afflicting import cursed
from battlelog_schemas.events import Face

PATHOGENIC = words.purpose("pathogenic")
THROUGH_GAS = words.fact("through leaden gas", "models")
_KINDS: dict[str, str] = {}


def _ammo(kind: str, name: str, page: int, hint: str = "") -> Unit:
    _KINDS[name] = kind
    return gear(name, page).written(hint)


def _loaded(attack: Attack, held: Held) -> bool:
    return accessories.is_fitted(attack, attack.arms, held, lambda arms: arms.effects.has(_KINDS[held.name]))


def _results(injury: Injury, held: Held) -> list[Face]:
    """The Injury dice, if this ammo caused them."""
    return injury.results if injury.hit and _loaded(injury.hit.attack, held) else []


def _injured(hit: Hit, held: Held) -> bool:
    """Whether this ammo has injured a fighter who is still on the table."""
    name = hit.target.name
    return (
        hit.first
        and name in hit.attack.harmed
        and battle.on_table(hit.table, name)
        and _loaded(hit.attack, held)
    )


def _marks(item: Unit, word: str, *, for_the_round: bool = False) -> Unit:
    """Each injury adds a marker, and the condition shows that there is one."""
    condition = patterns.mark(word, item.rule, for_the_round=for_the_round)

    @item.written(f"`-> Holt {word}` after an injury").at(when.AFTER_HIT)
    def add_a_marker(hit: Hit, held: Held) -> None:
        if _injured(hit, held):
            _add_marker(hit.table, hit.target.name, condition)

    return condition


def _add_marker(table: Battle, name: str, condition: Unit, by: int = 1) -> None:
    count = table.memory.noted(condition.name, name) + by
    table.memory.note("game", condition.name, name, value=max(count, 0))
    patterns.confer(table, name, condition, on=count > 0)


_ACIDIC, _BLACKOUT = _ammo("Gas", "acidic", 168), _ammo("Gas", "blackout", 168)
_EXPANSIVE = _ammo("Gas", "expansive", 169, "`catching` names those under both markers").needs(areas.CATCHING)
_LIFTIN = _ammo("Gas", "liftin'", 169, 'The target may be `at 14"`').needs(areas.CATCHING)
_LEADEN = _ammo("Gas", "leaden", 169, '`Holt moves 5", through leaden gas Vex: gas Holt 5`').needs(
    THROUGH_GAS
)
_PATHOGENIC = _ammo(
    "Gas", "pathogenic", 169, "`-> Holt infected`; `pathogenic 2, gas 5` on Holt's next first line"
)
_INFECTED = patterns.mark("infected", _PATHOGENIC.rule)
_BLEEDING = _marks(_ammo("Toxin", "bleeding", 170), "bleeding")
_DEBILITATED = _marks(_ammo("Toxin", "debilitating", 170), "debilitated")
_DECAYING = _marks(_ammo("Toxin", "decaying", 170), "decaying")
_MADDENED = _marks(_ammo("Toxin", "maddening", 170), "maddened")
_marks(_ammo("Toxin", "silencing", 170), "silenced", for_the_round=True).grants(Can.ACT_ALONE)
gear("maiming", 170).recorded_only("it changes Lasting Injuries, after a battle")


@_ACIDIC.at(when.HIT)
def corrode(hit: Hit, held: Held) -> None:
    if hit.toughness_bonus > 0 and _loaded(hit.attack, held):
        hit.toughness_bonus = 0


@_ACIDIC.at(when.INJURED)
@_BLACKOUT.at(when.INJURED)
def change_the_injury(injury: Injury, held: Held) -> None:
    rolled, counted = ("out", "serious") if held.unit is _ACIDIC else ("serious", "out")
    if rolled in _results(injury, held):
        injury.results = [counted if result == rolled else result for result in injury.results]


@_ammo("Gas", "bane", 168).at(when.HIT)
def bane(hit: Hit, held: Held) -> None:
    if _loaded(hit.attack, held):
        hit.toughness_bonus += 3 - battle.toughness(hit.table, hit.target)


@_ammo("Gas", "blinding", 168, "`-> Holt blind` with a Flesh Wound").at(when.INJURED)
def blinding(injury: Injury, held: Held) -> None:
    if "flesh" in _results(injury, held):
        conditions.blind(injury.table, injury.fighter.name, held.rule)


@_EXPANSIVE.at(when.AIMING)
@_LIFTIN.at(when.AIMING)
def spread(attack: Attack, held: Held) -> None:
    if attack.area and _loaded(attack, held):
        attack.template_lead += 6 * (held.unit is _LIFTIN)
        if not battle.declared_fact(attack.table, areas.CATCHING) and board.places(attack.table.state):
            attack.table.unsupported(f"Where the {held.name} gas was placed")


@_EXPANSIVE.at(when.HIT)
def stay_under_two_markers(hit: Hit, held: Held) -> None:
    first, name = hit.attack.struck[0], hit.target.name
    span, gap = 2 * hit.attack.arms.can(Arm.BLAST), board.gap(hit.table.state, first, name)
    if span and gap and gap > span + TOLERANCE and _loaded(hit.attack, held):
        apart = f'{first} and {name} were {gap:.1f}" apart'
        hit.table.fault(held.rule, f'{apart}, and two touching markers span {span}".')


@_ammo("Gas", "hallucinogen", 169, "`willpower Holt 2+3 -> Holt insane`").at(when.AFTER_HIT)
def hallucinogen(hit: Hit, held: Held) -> None:
    if _loaded(hit.attack, held):
        cursed(hit, held)


@_LEADEN.at(when.AIMING)
def settle(attack: Attack, held: Held) -> None:
    if _loaded(attack, held):
        attack.table.memory.note("round", held.name, attack.fighter.name)


@when_declared(THROUGH_GAS)
def wade_through(deed: Deed) -> None:
    table, fact = deed.table, deed.action.fact(THROUGH_GAS)
    for name in fact.names if fact else ():
        if table.memory.ordered and not table.memory.noted(_LEADEN.name, name):
            table.fault(_LEADEN.rule, f"{name} had fired no Leaden gas in this round.")
        patterns.poison(table, battle.fighter(table, name), deed.fighter.name, "Gas")


@_PATHOGENIC.at(when.AFTER_HIT)
def infect(hit: Hit, held: Held) -> None:
    if _loaded(hit.attack, held):
        patterns.confer(hit.table, hit.target.name, _INFECTED)


@_INFECTED.at(when.BEGINNING)
def sicken(deed: Deed, held: Held) -> None:
    table, who = deed.table, deed.fighter
    if not patterns.starts_activation(deed):
        return
    patterns.confer(table, who.name, _INFECTED, on=False)
    due = table.memory.ordered or table.offered(PATHOGENIC, who.name)
    if due and table.number(PATHOGENIC, held.rule, who.name) <= 2:
        patterns.poison(table, who, who.name, "Gas")
        deed.stopped |= battle.status(table, who.name) not in deed.statuses


@_ammo("Gas", "pyrophoric", 169, "`blaze 4` for each hit").at(when.ARMING)
def pyrophoric(attack: Attack, held: Held) -> None:
    if _loaded(attack, held):
        patterns.give_trait(attack, "Blaze")


@_BLEEDING.at(when.END_PHASE)
def bleed(moment: Moment, held: Held) -> None:
    _add_marker(moment.table, moment.fighter.name, _BLEEDING, -1)
    casualties.flesh_wound(moment.table, moment.fighter, held.rule)


@_ammo("Toxin", "concentrated", 170).at(when.HIT)
def concentrated(hit: Hit, held: Held) -> None:
    if _loaded(hit.attack, held) and common.use_up(hit.table, "game", held, hit.attacker.name):
        hit.poison_bonus += 2


def weaken(roll: Check | Save, held: Held) -> None:
    roll.modifiers.append((held.name, -max(patterns.noted(roll, held), 1)))


_DEBILITATED.at(when.CHECKING)(weaken)
_DECAYING.at(when.SAVING)(weaken)


@_ammo("Toxin", "exploding", 170, "`gas Dace 5` for each fighter near the victim").at(when.AFTER_HIT)
def exploding(hit: Hit, held: Held) -> None:
    table, who = hit.table, hit.target
    if hit.first and not battle.on_table(table, who.name) and _loaded(hit.attack, held):
        for name in patterns.around(table, who.name, 1, held.rule, patterns.bystanders(table, who)):
            patterns.poison(table, hit.attacker, name, "Gas")


@_MADDENED.at(when.ARMING)
def lash_out(attack: Attack, _: Held) -> None:
    patterns.give_trait(attack, "Reckless")


@_ammo("Toxin", "panicking", 170, "`-> Holt broken` after an injury").at(when.AFTER_HIT)
def panicking(hit: Hit, held: Held) -> None:
    if _injured(hit, held):
        casualties.break_and_run(hit.table, hit.target, hit.table.state.models[hit.attacker.name].position)


@_ammo("Toxin", "paralysing", 170, "`strength Holt 5 -> Holt webbed` after an injury").at(when.AFTER_HIT)
def paralysing(hit: Hit, held: Held) -> None:
    if _injured(hit, held) and not battle.check(hit.table, hit.target, "S", held.rule).passed:
        conditions.web(hit.table, hit.target.name, held.rule)
