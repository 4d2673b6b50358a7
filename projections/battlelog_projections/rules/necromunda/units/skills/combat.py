"""Combat (p. 88) and Savagery (p. 95)."""

from battlelog_projections.kernel.needs import Tested
from battlelog_projections.rules.necromunda import battle, melee, words
from battlelog_projections.rules.necromunda import timings as when
from battlelog_projections.rules.necromunda.capabilities import Arm, Can
from battlelog_projections.rules.necromunda.effects import Held, skill
from battlelog_projections.rules.necromunda.memory import Battle
from battlelog_projections.rules.necromunda.timings import Attack, Check, Deed, Fight, Hit, Nearby, Reading
from battlelog_projections.rules.necromunda.units import common
from battlelog_schemas.vocabulary import D3

FRENZY_ROLL = words.purpose("frenzy", D3)
FRENZY_PENALTY = words.setting(
    "frenzy penalty",
    "Page 95 puts Frenzy's -1 on the extra attacks, which are the last dice; it can be read as all of them.",
    ("extra attacks", "all attacks"),
)

skill("Parry", 88).grants(Can.PARRY).written("The attacker's die is re-rolled: `hit 5>2`")
COMBAT_MASTER = skill("Combat Master", 88).written("`interference 1` costs this fighter nothing")
BLOODLUST = skill("Bloodlust", 95).written('`Vex consolidates 2"` on the line after `Vex finishes Holt`')
CRIMSON_HAZE = skill("Crimson Haze", 95).written("No `nerve` roll is needed while Engaged")
FRENZY = skill("Frenzy", 95).written("`frenzy 2` (a D3) in a charge that makes contact")
KILLING_BLOW = skill("Killing Blow", 95).needs("killing blow")
KILLING_BLOW.written("`Vex fights Holt with axe, killing blow: hit 4`, with one die")
SLAUGHTERBORN = skill("Slaughterborn", 95)
_KILLING_BLOW = common.claimed_by(KILLING_BLOW, "killing blow")


@COMBAT_MASTER.at(when.FIGHTING)
def ignore_interference(fight: Fight, _: Held) -> None:
    fight.modifiers = common.without(fight.modifiers, melee.INTERFERENCE)


@COMBAT_MASTER.at(when.FRIEND_TO_HIT)
def assist_regardless(nearby: Nearby[Attack], held: Held) -> None:
    """Declared assists already count this fighter, and so do contacts if it has only the one opponent."""
    attack = nearby.of
    contacts = attack.table.state.models[nearby.bearer.name].contacts
    uncounted = len(contacts) > 1 and not battle.declared_fact(attack.table, words.ASSISTS)
    if attack.melee and attack.target in contacts and uncounted:
        attack.modifiers.append((f"{nearby.bearer.name}'s {held.name}", 1))


@skill("Counter-Attack", 88).at(when.FIGHTING)
def counter_attack(fight: Fight, held: Held) -> None:
    last = fight.table.memory.melee
    if fight.reaction and last and (last.misses or last.parting):
        fight.bonuses[held.name] = last.misses.get(fight.fighter.name, 0)
    elif fight.reaction:
        fight.bonuses[held.name] = fight.table.unknown(
            held.rule, "the enemy's dice were not logged", range(8)
        )


@skill("Disarm", 88).written("`-> Holt disarmed`").at(when.ARMING)
def disarm(attack: Attack, held: Held) -> None:
    if common.is_blade(attack.arms):
        better = "Disarm (5)" if attack.arms.effects.has(held.name) else "Disarm"
        attack.arms = attack.arms.changed(add=(better,), remove=(held.name,))


@skill("Rain of Blows", 88).at(when.DECLARING)
def rain_of_blows(deed: Deed, _: Held) -> None:
    if deed.action.verb == "fights" and deed.cost == "basic":
        deed.cost = "simple"


@skill("Step Aside", 88).written("`initiative Holt 4` in the attacker's line").at(when.STRUCK)
def step_aside(hit: Hit, held: Held) -> None:
    table, who = hit.table, hit.target
    use = (held.name, who.name, hit.attacker.name)
    if hit.attack.melee and not table.memory.noted(*use) and table.offered(words.INITIATIVE, who.name):
        table.memory.note("round", *use)
        hit.negated |= battle.check(table, who, "I", held.rule).passed


@skill("Avatar of Blood", 95).written("`-> Vex flesh wound -1`").at(when.UNSAVED)
def avatar_of_blood(hit: Hit, held: Held) -> None:
    if common.is_blade(hit.attack.arms):
        common.shed_flesh_wound(hit.table, hit.attacker, held.rule)


@BLOODLUST.at(when.INTERRUPTING)
def move_on(deed: Deed, held: Held) -> None:
    if deed.action.verb == "consolidates" and deed.table.memory.noted(held.name, deed.fighter.name):
        common.make_free(deed)


@BLOODLUST.at(when.DECLARING)
def note_the_kill(deed: Deed, held: Held) -> None:
    deed.table.memory.note("activation", held.name, deed.fighter.name, value=deed.action.verb == "finishes")


def _in_a_haze(check: Check) -> bool:
    return check.purpose == words.NERVE and battle.status(check.table, check.fighter.name) == words.ENGAGED


@CRIMSON_HAZE.at(when.CHECKING)
def need_not_roll(check: Check, _: Held) -> None:
    if _in_a_haze(check) and not check.table.offered(words.NERVE, check.fighter.name, wise=False):
        check.result = Tested(True, 12)


@CRIMSON_HAZE.at(when.CHECKED)
def pass_whatever_was_rolled(check: Check, _: Held) -> None:
    if _in_a_haze(check):
        check.result = Tested(True, 12)


@FRENZY.at(when.FIGHTING, late=True)
def frenzy(fight: Fight, held: Held) -> None:
    table, name = fight.table, fight.fighter.name
    if fight.charging and not fight.only:
        extra = table.number(FRENZY_ROLL, held.rule, name)
        fight.bonuses[held.name] = extra - 1
        steady = len(melee.attack_dice(fight)) - len(fight.extras) - extra
        wild_from = 1 if table.setting(FRENZY_PENALTY) == "all attacks" else steady + 1
        table.memory.note("activation", held.name, name, value=wild_from)


@FRENZY.at(when.TO_HIT)
def swing_wildly(attack: Attack, held: Held) -> None:
    if attack.charging and 0 < attack.table.memory.noted(held.name, attack.fighter.name) <= attack.die + 1:
        attack.modifiers.append((held.name, -1))


@KILLING_BLOW.at(when.FIGHTING)
def strike_once(fight: Fight, held: Held) -> None:
    if battle.declared_fact(fight.table, _KILLING_BLOW):
        able = [arms for arms in fight.arms if not arms.can(Arm.SIDEARM)]
        if fight.arms and not able:
            fight.table.fault(held.rule, "A Sidearm cannot deliver a Killing Blow.")
        fight.only, fight.arms, fight.extras = 1, able or fight.arms, []


@KILLING_BLOW.at(when.HIT)
def kill(hit: Hit, _: Held) -> None:
    if hit.attack.melee and battle.declared_fact(hit.table, _KILLING_BLOW):
        hit.strength = hit.strength and 2 * hit.strength
        hit.add_damage(hit.damage or 0)
        hit.no_save = "a Killing Blow allows none"


def _count(table: Battle, by: int, *what: str) -> None:
    table.memory.note("game", *what, value=table.memory.noted(*what) + by)


@SLAUGHTERBORN.at(when.UNSAVED)
def quicken(hit: Hit, held: Held) -> None:
    if common.is_blade(hit.attack.arms):
        _count(hit.table, 1, held.name, hit.attacker.name)


@SLAUGHTERBORN.at(when.DECLARING)
def open_a_fight(deed: Deed, held: Held) -> None:
    """A fight that is declared and never closed was logged without its dice."""
    if any(map(common.is_blade, deed.arms)):
        _count(deed.table, 1, held.name, deed.fighter.name, "unseen")


@SLAUGHTERBORN.at(when.BEGINNING)
def close_a_fight(deed: Deed, held: Held) -> None:
    if any(map(common.is_blade, deed.arms)):
        _count(deed.table, -1, held.name, deed.fighter.name, "unseen")


@SLAUGHTERBORN.at(when.READING)
def run_faster(reading: Reading, held: Held) -> None:
    table, name = reading.table, reading.fighter.name
    if reading.key == "M":
        seen = table.memory.noted(held.name, name)
        unseen = table.memory.noted(held.name, name, "unseen") or table.state.detail != "every roll"
        options = range(seen, seen + (8 if unseen else 1))
        reading.modifiers.append(
            (held.name, table.unknown(held.rule, "not every fight's dice were logged", options))
        )
