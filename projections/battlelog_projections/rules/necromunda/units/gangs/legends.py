"""Orlock's Legendary Names (pp. 204-206), each with its drawback."""

from battlelog_projections.kernel.needs import Need, Tested
from battlelog_projections.rules.necromunda import battle, book, end_phase, weapons, words
from battlelog_projections.rules.necromunda import timings as when
from battlelog_projections.rules.necromunda.actions import refund
from battlelog_projections.rules.necromunda.capabilities import Arm, Can
from battlelog_projections.rules.necromunda.effects import Held, special_rule
from battlelog_projections.rules.necromunda.fighters import unarmed
from battlelog_projections.rules.necromunda.timings import (
    Attack,
    Bottling,
    Check,
    Deed,
    Fight,
    Hit,
    Injury,
    Moment,
    Nearby,
    Save,
)
from battlelog_projections.rules.necromunda.units import common, patterns
from battlelog_projections.rules.necromunda.units.traits.afflicting import DISARMED

BLADE_BREAKER = words.purpose("blade breaker")

special_rule("Slippery Scummer", 205).recorded_only("it changes who is captured, after a battle")
special_rule("Too Pretty for Primus", 205).recorded_only("it earns credits, after a battle")
special_rule("Lucky", 205).recorded_only("write the die as the 6 that it became")
for name in ("Chancer", "Headshot"):
    special_rule(name, 206).recorded_only("it only earns XP")
special_rule("Impressive Scars", 205).grants(Can.STEADY_FRIENDS, amount=999).grants(
    Can.GROUP_ACTIVATION, amount=-1
)
special_rule("Promethium-Proof Killer", 205).grants(Can.NEVER_BURN, Can.IGNORE_LEADERS).grants(
    Can.STEADY_FRIENDS, amount=-9999
).written("No `blaze` roll is needed")
special_rule("Big Man", 205).grants(Can.CALL_FURTHER, amount=3).at(when.ATTACKED)(patterns.worsen_cover)

_IRON_HARD = special_rule("Iron Hard", 204).written(
    "Write the die as rolled. A certain `tests bottle` needs no die"
)
_DODGER = special_rule("Bullet Dodger", 204).written("The attacker's `hit 5>2`")
_BADZONE = patterns.fixed_save(special_rule("Badzone Legend", 205), 3, lambda hit: hit.attack.hazard)
_BADZONE.written("`save 3` against a fall, a fire or the like, which leaves the fighter `aloof` from groups")
_BREAKER = special_rule("Blade Breaker", 205).written("`blade breaker 6` for a hit `-> Vex disarmed`")
_STARE = special_rule("Iron Stare", 205).grants(Can.NEVER_CLOSEST).needs(words.FROM_BEHIND)
_STARE.written("The shooter's `cool 4+4`, unless `from behind`. A failure ends the line, and costs nothing")
_ROCK_STEADY = special_rule("Rock Steady", 205).written(
    "`bottle 6>2`; a Cool check that passes is `cool 4+4 3+2`"
)
_ONE_PUNCH = special_rule("One Punch", 206).needs("one punch").written("`Joe fights Holt, one punch: hit 4`")
_BULLET_LORD = special_rule("Bullet Lord", 206).needs("bullet lord")
_BULLET_LORD.written("`bullet lord` on the shot: three hits, no `firepower`, and the weapon is `out of ammo`")
_TWO_GUNS = special_rule("Two-Guns", 206).written("`nerve Holt 2+3` for the target and enemies near it")
_ONE_SHOT = special_rule("One Shot", 206).needs("one shot")
_ONE_SHOT.written(
    "`one shot` on the shot, with no `hit`. That the fighter must shoot when able is not checked"
)
ONE_PUNCH = common.claimed_by(_ONE_PUNCH, "one punch")
BULLET_LORD = common.claimed_by(_BULLET_LORD, "bullet lord")
ONE_SHOT = common.claimed_by(_ONE_SHOT, "one shot")


@_IRON_HARD.at(when.FACING_INJURY)
def roll_on(injury: Injury, held: Held) -> None:
    injury.discards |= not patterns.noted(injury, held)


@_IRON_HARD.at(when.INJURY_TAKEN, late=True)
def shrug_it_off(injury: Injury, held: Held) -> None:
    grave = sorted({"serious", "out"} & set(injury.results), key=injury.results.index)
    if grave and common.use_up(injury.table, "game", held, injury.fighter.name):
        injury.results[injury.results.index(injury.table.choose("the first grave result", grave))] = "flesh"


@_IRON_HARD.at(when.TAKEN_OUT)
def dismay_the_gang(moment: Moment, _: Held) -> None:
    memory, side = moment.table.memory, moment.fighter.side
    memory.note("game", end_phase.DREAD, side, value=len(memory.crews[side]) + 1)


@_DODGER.at(when.ATTACKED)
def force_a_reroll(attack: Attack, held: Held) -> None:
    used_on = attack.table.memory.noted(held.name, attack.target or "")
    if not attack.melee and used_on in (0, attack.table.seq):
        attack.reroll = "either" if attack.reroll else "passed"


@_DODGER.at(when.witnessed(when.HIT_ROLLED))
def spend_the_dodge(nearby: Nearby[Attack], held: Held) -> None:
    attack, name = nearby.of, nearby.bearer.name
    if attack.target == name and not attack.melee and attack.result and attack.result.replaced:
        attack.table.memory.note("game", held.name, name, value=attack.table.seq or -1)
        attack.table.memory.note("game", held.name, name, "shaken")


@_DODGER.at(when.DECLARING)
def only_move(deed: Deed, held: Held) -> None:
    table, name = deed.table, deed.fighter.name
    shaken = table.memory.ordered and table.memory.noted(held.name, name, "shaken")
    if shaken and deed.cost != "free" and deed.action.verb != "moves":
        table.fault(held.rule, f"{name} had dodged a bullet, and could only move in the next activation.")


@_DODGER.at(when.ACTIVATION_ENDED)
def calm_down(moment: Moment, held: Held) -> None:
    moment.table.memory.note("game", held.name, moment.fighter.name, "shaken", value=0)


@_BADZONE.at(when.SAVING, late=True)
def stand_apart(save: Save, held: Held) -> None:
    if save.armour == held.name:
        patterns.confer(save.table, save.fighter.name, patterns.ALOOF)


@_BREAKER.at(when.STRUCK)
def blade_breaker(hit: Hit, held: Held) -> None:
    table, name, attacker = hit.table, hit.target.name, hit.attacker.name
    tries = hit.attack.melee and common.is_blade(hit.attack.arms) and table.offered(BLADE_BREAKER, name)
    if tries and table.test(BLADE_BREAKER, held.rule, Need(6, held.name), name).passed:
        hit.negated = True
        table.memory.note("round", DISARMED, attacker)
        table.memory.note("activation", held.name, attacker)


@_BREAKER.at(when.witnessed(when.ACTED))
def leave_disarmed(nearby: Nearby[Deed], held: Held) -> None:
    """Only now, since the condition ends with its bearer's action."""
    deed = nearby.of
    if patterns.noted(deed, held):
        deed.table.memory.note("activation", held.name, deed.fighter.name, value=0)
        common.set_condition(deed.table, deed.fighter.name, DISARMED, held.rule)


@_STARE.at(when.TARGETED)
def stare_down(deed: Deed, held: Held) -> None:
    table = deed.table
    if deed.action.verb != "shoots" or deed.action.fact(words.FROM_BEHIND):
        return
    watching = battle.status(table, deed.action.target or "") in words.STANDING
    if watching and not battle.check(table, deed.fighter, "Cl", held.rule).passed:
        deed.stopped = True
        refund(deed)


@_ROCK_STEADY.at(when.BOTTLING)
def hold_the_line(nearby: Nearby[Bottling], held: Held) -> None:
    table, side = nearby.of.table, nearby.of.side
    if battle.status(table, nearby.bearer.name) in words.STANDING:
        nearby.of.reroll = (
            "either" if table.choose("both Bottle dice are written", (False, True)) else "failed"
        )
        table.memory.note("round", held.name, side)


@_ROCK_STEADY.at(when.CHECKED)
def think_again(check: Check, held: Held) -> None:
    table, who = check.table, check.fighter
    if (
        check.rule == book.FLEEING
        and check.result
        and check.result.passed
        and table.memory.noted(held.name, who.side)
    ):
        need = battle.need_for(
            table, battle.fighter(table, check.stand_in or who.name), check.key, check.modifiers
        )
        check.result = table.test(check.purpose, held.rule, need, who.name)


@_ROCK_STEADY.at(when.FRIEND_CHECKED)
def make_friends_think_again(nearby: Nearby[Check], held: Held) -> None:
    think_again(nearby.of, held)


@_ONE_PUNCH.at(when.FIGHTING)
def wind_up(fight: Fight, _: Held) -> None:
    if battle.declared_fact(fight.table, ONE_PUNCH):
        fight.only, fight.arms, fight.extras = 1, [unarmed().changed(strength=8, damage=2)], []


@_ONE_PUNCH.at(when.HIT)
def punch_through(hit: Hit, held: Held) -> None:
    if battle.declared_fact(hit.table, ONE_PUNCH):
        hit.no_save = f"{held.name} allows none"


@_BULLET_LORD.at(when.FIRING)
def empty_the_clip(attack: Attack, held: Held) -> None:
    table, who = attack.table, attack.fighter
    if not battle.declared_fact(table, BULLET_LORD):
        return
    if not common.use_up(table, "game", held, who.name):
        table.fault(held.rule, f"{held.name} is for one shot in a battle.")
    attack.chosen_hits = 3 if attack.arms.can(Arm.EXTRA_HITS) else 1
    table.set(weapons.empty_slot(who, attack.arms), True, held.rule)


@_TWO_GUNS.at(when.ACTED)
def blaze_away(deed: Deed, held: Held) -> None:
    table, who, target = deed.table, deed.fighter, deed.action.target
    if deed.action.verb == "shoots" and len(deed.arms) > 1 and target:
        patterns.confer(table, who.name, patterns.ALOOF)
        patterns.unnerve(table, who, patterns.around(table, target, 6, held.rule, battle.enemies(table, who)))


@_ONE_SHOT.at(when.TO_HIT)
def never_miss(attack: Attack, held: Held) -> None:
    table = attack.table
    if not battle.declared_fact(table, ONE_SHOT):
        return
    unfit = attack.melee or attack.area or attack.arms.can(Arm.EXTRA_HITS)
    if unfit or not common.use_up(table, "game", held, attack.fighter.name):
        table.fault(held.rule, f"{held.name} is for one shot in a battle, without Rapid Fire or Blast.")
    attack.result = Tested(True, 0)
