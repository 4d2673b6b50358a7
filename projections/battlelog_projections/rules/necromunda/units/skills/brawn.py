"""Brawn (pp. 87-88)."""

from battlelog_projections.kernel.needs import Need, Rule
from battlelog_projections.rules.necromunda import (
    areas,
    battle,
    casualties,
    close_combat,
    hits,
    melee,
    shooting,
    words,
)
from battlelog_projections.rules.necromunda import timings as when
from battlelog_projections.rules.necromunda.actions import action
from battlelog_projections.rules.necromunda.capabilities import Arm, Can
from battlelog_projections.rules.necromunda.effects import Held, skill
from battlelog_projections.rules.necromunda.fighters import Arms, Fighter
from battlelog_projections.rules.necromunda.memory import Battle
from battlelog_projections.rules.necromunda.timings import Attack, Deed, Fight, Hit, Injury, Reading
from battlelog_projections.rules.necromunda.units import common
from battlelog_projections.rules.necromunda.units.traits.pushing import INTO_TERRAIN
from battlelog_schemas.vocabulary import D3, Verb

HEADBUTT_ROLL, HURL_ROLL = words.purpose("headbutt"), words.purpose("hurl", D3)
IRON_JAW_ROLL = words.purpose("iron jaw")
STRONGER_BICEPS = words.setting(
    "alternative bulging biceps",
    "Alternative wording, p. 87: also +1 Strength, and an Unwieldy gun fires as a Basic action at -1 to hit.",
)
OTHER_JAW = words.setting(
    "alternative iron jaw",
    "Alternative wording, p. 88: instead, D6 + Toughness of 7+ turns a Serious Injury in close combat to a"
    " Flesh Wound.",
)

BULGING_BICEPS = skill("Bulging Biceps", 87).grants(Can.DUAL_WIELD_ANYTHING)
CRUSHING_BLOW = skill("Crushing Blow", 87).written(
    "Any one die is accepted, unless the rolls include `choosing crushing blow = 2` for the second"
)
HEADBUTT = skill("Headbutt", 87).grants(Can.HEADBUTT).written("`Vex headbutts Holt: headbutt 4 2, wound 3`")
HURL = (
    skill("Hurl", 88)
    .grants(Can.HURL)
    .written(
        "`Vex hurls Holt: initiative Holt 2, hurl 3 -> Holt pinned`; `knocked into terrain`, or"
        " `catching Dace`"
    )
)
IRON_JAW = skill("Iron Jaw", 88).written("With the alternative wording, `iron jaw 4` after `injury serious`")


@skill("Bull Charge", 87).at(when.ARMING)
def bull_charge(attack: Attack, _: Held) -> None:
    if attack.charging and common.is_blade(attack.arms):
        attack.arms = attack.arms.changed(add=("Knockback",), remove=("Knockback",))
        attack.strength_bonus += 1


@BULGING_BICEPS.at(when.READING)
def stronger(reading: Reading, held: Held) -> None:
    if reading.key == "S" and reading.table.setting(STRONGER_BICEPS) == "on":
        reading.modifiers.append((held.name, 1))


def _hefts(table: Battle, arms: Arms) -> bool:
    return arms.shoots and bool(arms.can(Arm.TWO_HANDED)) and table.setting(STRONGER_BICEPS) == "on"


@BULGING_BICEPS.at(when.DECLARING)
def fire_one_handed(deed: Deed, _: Held) -> None:
    standing_shot = deed.action.verb == "shoots" and not deed.action.fact(shooting.BLIND_FIRE)
    if standing_shot and any(_hefts(deed.table, arms) for arms in deed.arms):
        deed.cost = "basic"


@BULGING_BICEPS.at(when.TO_HIT)
def waver(attack: Attack, held: Held) -> None:
    if _hefts(attack.table, attack.arms):
        attack.modifiers.append((held.name, -1))


@CRUSHING_BLOW.at(when.FIGHTING, late=True)
def nominate_a_die(fight: Fight, held: Held) -> None:
    dice = [] if fight.reaction else melee.attack_dice(fight)
    eligible = [number for number, arms in enumerate(dice, 1) if not arms.can(Arm.SIDEARM)]
    chosen = fight.table.choose("crushing blow", (*eligible, 0))
    fight.table.memory.note("activation", held.name, fight.fighter.name, value=chosen)


@CRUSHING_BLOW.at(when.HIT)
def crush(hit: Hit, held: Held) -> None:
    attack = hit.attack
    if (
        attack.melee
        and attack.result
        and attack.die + 1 == hit.table.memory.noted(held.name, hit.attacker.name)
    ):
        hit.strength = hit.strength and hit.strength + 1
        hit.add_damage(1)


def _opponent(deed: Deed, rule: Rule) -> Fighter:
    target = common.chosen_target(deed, rule, None, friendly=False)
    if not close_combat.in_contact(deed.table, deed.fighter.name, target.name):
        deed.table.fault(rule, f"{deed.fighter.name} is not Engaged with {target.name}.")
    return target


_AT_AN_OPPONENT = Verb(target="required", role="attack")


@action("headbutts", _AT_AN_OPPONENT, HEADBUTT.rule, "basic", (words.ENGAGED,), needs=Can.HEADBUTT)
def headbutt(deed: Deed) -> None:
    table, who, target = deed.table, deed.fighter, _opponent(deed, HEADBUTT.rule)
    toughness = battle.toughness(table, target)
    need = Need(toughness, f"Toughness {toughness}")
    passes = [table.test(HEADBUTT_ROLL, HEADBUTT.rule, need, who.name, target.name).passed for _ in range(2)]
    if any(passes):
        blow = Attack(table, who, common.improvised("headbutt", "S+2", 0, 2), target.name, melee=True)
        hits.resolve(table, hits.hits_on(blow, target.name))
    else:
        hits.suffer(table, who, "headbutt", battle.value(table, who, "S"), ap=0, damage=1)


_THROW = Verb(target="required", distance="at", facts=(INTO_TERRAIN, areas.CATCHING), role="attack")


@action("hurls", _THROW, HURL.rule, "basic", words.STANDING, needs=Can.HURL)
def hurl(deed: Deed) -> None:
    table, name, rule = deed.table, deed.fighter.name, HURL.rule
    helpless = battle.status(table, deed.action.target or "") == words.SERIOUSLY_INJURED
    target = common.chosen_target(deed, rule, 1, friendly=False) if helpless else _opponent(deed, rule)
    if battle.check(table, target, "I", rule).passed or battle.can(table, target, Can.STAND_FIRM):
        return
    if table.state.models[target.name].position or table.offered(HURL_ROLL, target.name):
        inches = table.number(HURL_ROLL, rule, name, target.name)
        common.push(table, target.name, table.state.models[name].position, inches, rule)
    into = deed.action.fact(areas.CATCHING)
    for victim in dict.fromkeys([target.name, *(into.names if into else ())]):
        if battle.status(table, victim) in words.STANDING:
            casualties.set_status(table, victim, words.PINNED, rule)
        if into or deed.action.fact(INTO_TERRAIN):
            hits.suffer(table, battle.fighter(table, victim), "hurl", strength=3, ap=0, damage=1)


@IRON_JAW.at(when.STRUCK)
def shrug_off_fists(hit: Hit, _: Held) -> None:
    if hit.attack.arms.name == "unarmed" and hit.table.setting(OTHER_JAW) != "on":
        hit.toughness_bonus += 2


@IRON_JAW.at(when.INJURY_TAKEN, late=True)
def stay_standing(injury: Injury, held: Held) -> None:
    table, who = injury.table, injury.fighter
    applies = injury.hit and injury.hit.attack.melee and table.setting(OTHER_JAW) == "on"
    for index, result in enumerate(injury.results if applies else ()):
        if result == "serious" and table.offered(IRON_JAW_ROLL, who.name):
            need = Need(7, held.name, (("Toughness", battle.toughness(table, who)),))
            if table.test(IRON_JAW_ROLL, held.rule, need, who.name).passed:
                injury.results[index] = "flesh"
