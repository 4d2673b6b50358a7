"""Shapes that recur among the powers."""

from collections.abc import Callable

from msgspec.structs import replace

from battlelog_projections.kernel.needs import Rule
from battlelog_projections.rules.necromunda import (
    areas,
    battle,
    book,
    casualties,
    hits,
    weapons,
    words,
)
from battlelog_projections.rules.necromunda import timings as when
from battlelog_projections.rules.necromunda.effects import (
    Held,
    Unit,
    special_rule,
)
from battlelog_projections.rules.necromunda.fighters import Arms, Fighter
from battlelog_projections.rules.necromunda.memory import Battle
from battlelog_projections.rules.necromunda.timings import (
    Ammo,
    Attack,
    Check,
    Deed,
    Hit,
    Injury,
    Moment,
    Movement,
    Nearby,
    Reading,
    Save,
)
from battlelog_projections.rules.necromunda.units import blaze, common, patterns
from battlelog_projections.rules.necromunda.units.terrain import features
from battlelog_projections.rules.necromunda.units.wyrd.powers import Power

_SCHOOLS: dict[str, list[Unit]] = {}


def discipline(ability: str, page: int, hint: str, *members: Power | Unit) -> Unit:
    """The ability of a psyker whose powers are all among `members`. Its hooks ask `is_adept`."""
    found = special_rule(ability, page).written(
        f"For a psyker with powers of this discipline alone. {hint}".strip()
    )
    _SCHOOLS[found.name] = [member.unit if isinstance(member, Power) else member for member in members]
    for member in _SCHOOLS[found.name]:
        member.brings(found)
    return found


def is_adept(table: Battle, who: Fighter, held: Held) -> bool:
    known = [found.unit for found in who.effects.units if found.unit.kind == "power"]
    return all(each in _SCHOOLS[held.name] for each in known) and not features.is_cultist(table, who)


def adjusts(power: Power, **by: int) -> Power:
    """A characteristic that is rolled against gets no better than 2+."""

    @power.during(when.READING)
    def adjust(reading: Reading, held: Held) -> None:
        if reading.key in by:
            room = reading.base - 2 if reading.key in ("WS", "BS", "I") else by[reading.key]
            reading.modifiers.append((held.name, min(by[reading.key], max(room, 0))))

    return power


def improve_save(save: Save, held: Held, by: int) -> None:
    save.modifiers.append((held.name, min(by, max(save.base - 2, 0))))


def shields_friends(power: Power) -> None:
    power.during(when.SAVING)(lambda save, held: improve_save(save, held, 1))

    @power.during(when.witnessed(when.SAVING))
    def shield(nearby: Nearby[Save], held: Held) -> None:
        save, psyker = nearby.of, nearby.bearer
        if save.fighter.side == psyker.side and power.reaches(save.table, psyker, save.fighter):
            improve_save(save, held, 1)


def affects_enemy(power: Power, psyker: Fighter, moment: Moment) -> bool:
    return moment.fighter.side != psyker.side and power.reaches(moment.table, psyker, moment.fighter)


def hits_with_bs(deed: Deed, target: Fighter, rule: Rule) -> bool:
    table, who = deed.table, deed.fighter
    need = replace(battle.need_for(table, who, "BS", []), always_fails=(1,), words=("a hit", "a miss"))
    return table.test(words.HIT, rule, need, who.name, target.name).passed


def smite(deed: Deed, target: Fighter, arms: Arms) -> None:
    """The book does not say whether a power's hit pins as a shot does, so either is accepted."""
    table = deed.table
    if battle.status(table, target.name) == words.ACTIVE and table.choose("Pinned by a power", (False, True)):
        features.pin(table, target.name, book.PINNING)
    hits.resolve(
        table, hits.hits_on(Attack(table, deed.fighter, arms, target.name, hazard=True), target.name)
    )


def set_alight(table: Battle, by: Fighter, name: str, held: Held) -> None:
    """The test of a hit with the Blaze trait, without the hit."""
    attack = Attack(table, by, common.improvised(held.name, 0, 0, 0), name, hazard=True)
    hit = battle.fire(table, battle.fighter(table, name), when.STRUCK, hits.hits_on(attack, name)[0])
    hit.quenched |= hit.negated
    blaze.ignite(hit, held)


def nearby(deed: Deed, power: Power, among: list[str]) -> list[str]:
    """Who is within the inches of a power that works at once. Without positions they may be `catching`."""
    table, name = deed.table, deed.fighter.name
    if fact := deed.action.fact(areas.CATCHING):
        return [other for other in fact.names if other in among]
    return patterns.around(table, name, power.inches + table.memory.noted("choir", name), power.rule, among)


def is_chosen(attack: Attack, held: Held) -> bool:
    """Whether this is the weapon named when the power was cast. If none was, it may be any."""
    table, name = attack.table, attack.fighter.name
    if chosen := table.memory.noted(held.name, name):
        return list(attack.fighter.arms)[chosen - 1] == attack.arms.use.weapon
    return patterns.decided(table, f"{held.name} is on the {attack.arms.use.weapon}", likely=True)


def chooses_weapon(power: Power, suits: Callable[[Arms], bool], what: str) -> None:
    @power.does
    def choose(deed: Deed, _: Fighter) -> None:
        table, who = deed.table, deed.fighter
        named = weapons.named(table, who, deed.action.weapons[:1], suits, power.rule)
        if named and not suits(named[0]):
            table.fault(power.rule, f"The {named[0].name} is not {what}.")
        chosen = list(who.arms).index(named[0].use.weapon) + 1 if named else 0
        table.memory.note("game", power.unit.name, who.name, value=chosen)


def _rerolls_attacks(owner: Unit, once: bool) -> None:
    @owner.at(when.FIRING)
    def of_firepower(attack: Attack, _: Held) -> None:
        attack.firepower_reroll = words.VOCABULARY.purposes[words.FIREPOWER].die.faces

    @owner.at(when.TO_HIT, late=True)
    def of_an_attack(attack: Attack, _: Held) -> None:
        # A parry, or another rule's re-roll, could explain the second die instead.
        if once and not attack.reroll and not attack.melee:
            attack.table.memory.note("round", owner.name, "sole", str(attack.table.seq))
        attack.reroll, attack.free_reroll = "either", True

    @owner.at(when.HIT_ROLLED)
    def spend(attack: Attack, _: Held) -> None:
        memory, line = attack.table.memory, str(attack.table.seq)
        if attack.result and attack.result.replaced is not None and memory.noted(owner.name, "sole", line):
            memory.note("round", owner.name, "spent", line)


def allows_rerolls(owner: Unit, *, once: bool = False) -> None:
    """Any roll of the line may be made again. With `once`, none after a hit roll that used this up."""
    _rerolls_attacks(owner, once)

    def unspent(table: Battle) -> bool:
        return not table.memory.noted(owner.name, "spent", str(table.seq))

    @owner.at(when.HIT)
    def of_a_wound(hit: Hit, _: Held) -> None:
        if unspent(hit.table):
            hit.wound_reroll = "either"

    @owner.at(when.FACING_INJURY)
    def of_an_injury(injury: Injury, _: Held) -> None:
        if unspent(injury.table):
            injury.reroll = tuple(casualties.SEVERITY)

    def of_a_test(test: Check | Save | Ammo | Movement, _: Held) -> None:
        if unspent(test.table):
            test.reroll = "either"

    owner.at(when.CHECKING, late=True)(of_a_test)
    owner.at(when.SAVING, late=True)(of_a_test)
    owner.at(when.CHECKING_AMMO, late=True)(of_a_test)
    owner.at(when.MOVING, late=True)(of_a_test)
