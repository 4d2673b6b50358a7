"""Wargear that is used on others."""

from msgspec.structs import replace

from battlelog_projections.kernel import geometry
from battlelog_projections.kernel.needs import Need
from battlelog_projections.kernel.table import CannotFollow
from battlelog_projections.rules.necromunda import areas, battle, close_combat, hits, weapons, words
from battlelog_projections.rules.necromunda import timings as when
from battlelog_projections.rules.necromunda.capabilities import Arm, Can
from battlelog_projections.rules.necromunda.effects import Held, gear
from battlelog_projections.rules.necromunda.fighters import Arms
from battlelog_projections.rules.necromunda.timings import (
    Ammo,
    Attack,
    Deed,
    Fight,
    Hit,
    Moment,
    Movement,
    Nearby,
)
from battlelog_projections.rules.necromunda.units import common, conditions_sight, patterns
from battlelog_projections.rules.necromunda.units.gear import accessories
from battlelog_schemas.vocabulary import D3, Verb

ENRAGE, BOMB_RAT = words.purpose("enrage", D3), words.purpose("bomb rat")
BONDS = words.purpose("bonds", dice=(2,))

_SYNTH = gear("chem-synth", 179).written("`intelligence 4+4` on the activation's first line")
_ICON = gear("cult icon", 295).grants(Can.GROUP_ACTIVATION, amount=1)
_ICON.written("The Corpse Grinders' (p. 435) is `Gore enrages: enrage 2` (a D3) `-> Tim enraged`")
_ENRAGED = patterns.mark("enraged", _ICON.rule, for_the_round=True)
patterns.adjusts_once_noted(_ENRAGED, "M")
_BOOK = gear("book of the redemption", 294).written(
    "`Tim preaches`; then a friend's `charge 1>3` or `hit 1>4`"
)
_RATS = gear("bomb delivery rats", 294).needs(areas.CATCHING)
_RATS.written(
    "`Tim primes frag grenade: ammo 4, intelligence 4+4`; `Tim steers rat: intelligence 4+4`;"
    " `Tim sets off frag grenade, catching Holt: bomb rat 3, wound Holt 4`. The rat's place is not followed"
)
_MAGNACLES = gear("magnacles", None).written(
    "`Vex shackles Holt: initiative Holt 2 -> Holt shackled`; `Holt breaks bonds, assists 1: bonds 1+2`"
)
_SHACKLED = patterns.mark("shackled", _MAGNACLES.rule)
_GOLD = gear("gold-plated gun", None).written("`ammo 1>5`, once a battle. Its Leadership is in the statline")
_SKY_MANTLE = gear("sky mantle", None).written("`Vex lies low -> Vex hidden`")
gear("sensor skull", None).at(when.TO_HIT)(accessories.aim_better)


@_SYNTH.at(when.BEGINNING)
def synthesise(deed: Deed, held: Held) -> None:
    table, who = deed.table, deed.fighter
    armed = any(arms.effects.has(kind) for arms in deed.arms for kind in patterns.POISONS)
    if patterns.starts_activation(deed) and table.offered(words.INTELLIGENCE, who.name, wise=armed):
        table.memory.note(
            "round", held.name, who.name, value=battle.check(table, who, "Int", held.rule).passed
        )


@_SYNTH.at(when.HIT)
def poison_better(hit: Hit, held: Held) -> None:
    if patterns.has_trait(hit, *patterns.POISONS):
        hit.toughness_bonus -= patterns.noted(hit.attack, held)


@gear("pyromantic mantle", 295).written("`blaze 4` for each of the wearer's hits").at(when.ARMING)
def pyromantic_mantle(attack: Attack, _: Held) -> None:
    if attack.melee and not attack.reaction and common.is_blade(attack.arms):
        patterns.give_trait(attack, "Blaze")


@patterns.unit_action(_ICON, "enrages", "simple")
def enrage(deed: Deed) -> None:
    table, who = deed.table, deed.fighter
    inches = table.number(ENRAGE, _ICON.rule, who.name)
    able = [
        n
        for n in battle.friends(table, who)
        if n in table.memory.ready and battle.status(table, n) == words.ACTIVE
    ]
    for name in (who.name, *patterns.around(table, who.name, 6, _ICON.rule, able)):
        patterns.confer(table, name, _ENRAGED)
        table.memory.note("round", _ENRAGED.name, name, value=inches)


@patterns.unit_action(_BOOK, "preaches", "basic")
def preach(deed: Deed) -> None:
    deed.table.memory.note("round", _BOOK.name, deed.fighter.name, "read")


@_BOOK.at(when.witnessed(when.ACTIVATED))
def hear_the_words(nearby: Nearby[Moment], held: Held) -> None:
    table, who, reader = nearby.of.table, nearby.of.fighter, nearby.bearer
    read = table.memory.noted(held.name, reader.name, "read") and who.side == reader.side
    if read and common.may_be_near(table, reader, who, 6, held.rule):
        table.memory.note("activation", held.name, who.name)


@_BOOK.at(when.witnessed(when.MOVING))
def charge_in_wrath(nearby: Nearby[Movement], held: Held) -> None:
    if patterns.noted(nearby.of, held):
        nearby.of.reroll = "either"


@_BOOK.at(when.FRIEND_TO_HIT)
def strike_in_wrath(nearby: Nearby[Attack], held: Held) -> None:
    if patterns.noted(nearby.of, held):
        nearby.of.reroll = nearby.of.reroll or "ones"


@_BOOK.at(when.witnessed(when.HIT_ROLLED))
def spend_the_wrath(nearby: Nearby[Attack], held: Held) -> None:
    attack = nearby.of
    if attack.reroll == "ones" and attack.result and attack.result.replaced is False:
        attack.table.memory.note("activation", held.name, attack.fighter.name, value=0)


def _grenade(deed: Deed) -> Arms:
    table, who = deed.table, deed.fighter
    named = weapons.named(
        table, who, deed.action.weapons, lambda arms: bool(arms.can(Arm.THROWN)), _RATS.rule
    )
    if not named or not named[0].can(Arm.THROWN):
        table.fault(_RATS.rule, "A bomb rat carries one of its owner's grenades, which the line must name.")
        raise CannotFollow
    return named[0]


@patterns.unit_action(_RATS, "primes", "basic", Verb(weapon="direct"))
def prime(deed: Deed) -> None:
    table, who, grenade = deed.table, deed.fighter, _grenade(deed)
    weapons.require_loaded(table, who, grenade)
    weapons.expend(Attack(table, who, grenade))
    table.memory.note("game", _RATS.name, who.name, value=table.memory.noted(_RATS.name, who.name) + 1)
    battle.check(table, who, "Int", _RATS.rule)


def _require_a_rat(deed: Deed) -> int:
    rats = deed.table.memory.noted(_RATS.name, deed.fighter.name)
    if not rats and deed.table.memory.ordered:
        deed.table.fault(_RATS.rule, f"{deed.fighter.name} had no bomb rat on the table.")
    return rats


@patterns.free_action(_RATS, "steers rat", Verb(), (words.ACTIVE,))
def steer(deed: Deed) -> None:
    _require_a_rat(deed)
    battle.check(deed.table, deed.fighter, "Int", _RATS.rule)


@patterns.free_action(_RATS, "sets off", Verb(weapon="direct", facts=(areas.CATCHING,), role="aftermath"))
def set_off(deed: Deed) -> None:
    table, who, caught = deed.table, deed.fighter, deed.action.fact(areas.CATCHING)
    table.memory.note("game", _RATS.name, who.name, value=max(_require_a_rat(deed) - 1, 0))
    attack = Attack(table, who, _grenade(deed))
    if table.test(BOMB_RAT, _RATS.rule, Need(2, "to go off"), who.name).passed and caught:
        hits.resolve(
            table, [hit for name in dict.fromkeys(caught.names) for hit in hits.hits_on(attack, name)]
        )


@patterns.unit_action(_MAGNACLES, "shackles", "basic", Verb(target="required"), (words.ENGAGED,))
def shackle(deed: Deed) -> None:
    table, enemy = deed.table, common.chosen_target(deed, _MAGNACLES.rule, None, friendly=False)
    if not close_combat.in_contact(table, deed.fighter.name, enemy.name):
        table.fault(_MAGNACLES.rule, f"{deed.fighter.name} is not Engaged with {enemy.name}.")
    if not battle.check(table, enemy, "I", _MAGNACLES.rule).passed:
        patterns.confer(table, enemy.name, _SHACKLED)


@_SHACKLED.at(when.DECLARING)
def stay_put(deed: Deed, held: Held) -> None:
    if deed.action.verb in (*common.MOVING_VERBS, "shoots"):
        deed.table.fault(held.rule, f"{deed.fighter.name} is shackled, and can neither move nor shoot.")


@_SHACKLED.at(when.FIGHTING)
def fight_in_chains(fight: Fight, held: Held) -> None:
    fight.modifiers.append((held.name, -2))


@patterns.unit_action(_SHACKLED, "breaks bonds", "double", Verb(facts=(words.ASSISTS,)), words.ON_THE_TABLE)
def break_bonds(deed: Deed) -> None:
    table, who = deed.table, deed.fighter
    helped = [("friends in contact", 2 * (battle.declared_count(table, words.ASSISTS) or 0))]
    if table.test(
        BONDS, _MAGNACLES.rule, replace(battle.need_for(table, who, "S", helped), dice=2), who.name
    ).passed:
        patterns.confer(table, who.name, _SHACKLED, on=False)


@_GOLD.at(when.CHECKING_AMMO, late=True)
def gleam(ammo: Ammo, held: Held) -> None:
    if not ammo.reroll and not patterns.noted(ammo, held):
        ammo.reroll = "failed"


@_GOLD.at(when.AMMO_CHECKED)
def tarnish(ammo: Ammo, held: Held) -> None:
    if ammo.result and ammo.result.replaced is False:
        ammo.table.memory.note("game", held.name, ammo.fighter.name)


@patterns.unit_action(_SKY_MANTLE, "lies low", "double")
def lie_low(deed: Deed) -> None:
    table, who = deed.table, deed.fighter
    if patterns.around(
        table, who.name, 12 - geometry.TOLERANCE, _SKY_MANTLE.rule, battle.enemies(table, who)
    ):
        table.fault(_SKY_MANTLE.rule, f'{who.name} was within 12" of an enemy.')
    common.set_condition(table, who.name, conditions_sight.HIDDEN, _SKY_MANTLE.rule)


@_SKY_MANTLE.at(when.ACTED)
def break_cover(deed: Deed, held: Held) -> None:
    if deed.action.verb in common.MOVING_VERBS:
        common.set_condition(deed.table, deed.fighter.name, conditions_sight.HIDDEN, held.rule, on=False)
