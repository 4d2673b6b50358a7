"""The Combat (p. 88) and Savagery (p. 95) skills."""

from battlelog_projections.kernel import AbilityInstance, Flag, Note, TestResult
from battlelog_schemas.vocabulary import D3
from ... import core, melee, timings as when, vocabulary
from ...capabilities import Can, WeaponCan
from ...declarations import Declarations
from ...timings import ActionContext, Attack, Check, Fight, Hit, Observed, StatLookup
from .. import common

declare = Declarations()

_STEPPED_ASIDE = Flag("round")
_JUST_KILLED = Flag("activation")
_FIRST_WILD_DIE = Note("activation", 0)
_UNSAVED_WOUNDS = Note("game", 0)
_UNSEEN_FIGHTS = Note("game", 0)

FRENZY_ROLL = declare.roll("frenzy", D3)
FRENZY_PENALTY = declare.setting(
    "frenzy penalty",
    "Page 95 puts Frenzy's -1 on the extra attacks, which are the last dice; it can be read as all of them.",
    "extra attacks",
    "all attacks",
)

declare.skill("Parry", 88).grants(Can.PARRY).written("The attacker's die is re-rolled: `hit 5>2`")
COMBAT_MASTER = declare.skill("Combat Master", 88).written("`interference 1` costs this fighter nothing")
BLOODLUST = declare.skill("Bloodlust", 95)
BLOODLUST.written('`Vex consolidates 2"` on the line after `Vex finishes Holt`')
CRIMSON_HAZE = declare.skill("Crimson Haze", 95).written("No `nerve` roll is needed while Engaged")
FRENZY = declare.skill("Frenzy", 95).written("`frenzy 2` (a D3) in a charge that makes contact")
KILLING_BLOW = declare.skill("Killing Blow", 95).needs("killing blow")
KILLING_BLOW.written("`Vex fights Holt with axe, killing blow: hit 4`, with one die")
SLAUGHTERBORN = declare.skill("Slaughterborn", 95)
_KILLING_BLOW = common.claimed_by(declare, KILLING_BLOW, "killing blow")


@COMBAT_MASTER.at(when.FIGHTING)
def ignore_interference(fight: Fight, _: AbilityInstance) -> None:
    fight.modifiers = common.without(fight.modifiers, melee.INTERFERENCE)


@COMBAT_MASTER.at(when.FRIEND_TO_HIT)
def assist_regardless(nearby: Observed[Attack], ability: AbilityInstance) -> None:
    """Adds this fighter's assist where neither the declared assists nor the contacts count it."""
    attack = nearby.of
    contacts = attack.ctx.state.models[nearby.bearer.name].contacts
    uncounted = len(contacts) > 1 and not attack.ctx.fact(vocabulary.ASSISTS)
    if attack.melee and attack.target in contacts and uncounted:
        attack.modifiers.append((f"{nearby.bearer.name}'s {ability.name}", 1))


@declare.skill("Counter-Attack", 88).at(when.FIGHTING)
def counter_attack(fight: Fight, ability: AbilityInstance) -> None:
    last = fight.ctx.rules_state.melee
    if fight.reaction and last and (last.misses or last.parting):
        fight.bonuses[ability.name] = last.misses.get(fight.fighter.name, 0)
    elif fight.reaction:
        why = "the enemy's dice were not logged"
        fight.bonuses[ability.name] = fight.ctx.unknown(ability.rule, why, range(8))


@declare.skill("Disarm", 88).written("`-> Holt disarmed`").at(when.ARMING)
def disarm(attack: Attack, ability: AbilityInstance) -> None:
    if common.is_blade(attack.weapon):
        better = "Disarm (5)" if attack.weapon.abilities.has(ability.name) else "Disarm"
        attack.weapon = attack.weapon.changed(add=(better,), remove=(ability.name,))


@declare.skill("Rain of Blows", 88).at(when.DECLARING)
def rain_of_blows(act: ActionContext, _: AbilityInstance) -> None:
    if act.action.verb == "fights" and act.cost == "basic":
        act.cost = "simple"


@declare.skill("Step Aside", 88).written("`initiative Holt 4` in the attacker's line").at(when.STRUCK)
def step_aside(hit: Hit, ability: AbilityInstance) -> None:
    ctx, who = hit.ctx, hit.target
    able = hit.attack.melee and not _STEPPED_ASIDE.get(ctx, who.name, hit.attacker.name)
    if able and ctx.optional_roll(vocabulary.INITIATIVE, who.name):
        _STEPPED_ASIDE.mark(ctx, who.name, hit.attacker.name)
        hit.negated |= core.check(ctx, who, "I", ability.rule).passed


@declare.skill("Avatar of Blood", 95).written("`-> Vex flesh wound -1`").at(when.UNSAVED)
def avatar_of_blood(hit: Hit, ability: AbilityInstance) -> None:
    if common.is_blade(hit.attack.weapon):
        common.shed_flesh_wound(hit.ctx, hit.attacker, ability.rule)


@BLOODLUST.at(when.INTERRUPTING)
def move_on(act: ActionContext, _: AbilityInstance) -> None:
    if act.action.verb == "consolidates" and _JUST_KILLED.get(act.ctx, act.fighter.name):
        common.make_free(act)


@BLOODLUST.at(when.DECLARING)
def forget_the_kill(act: ActionContext, _: AbilityInstance) -> None:
    _JUST_KILLED.set(act.ctx, act.fighter.name, to=False)


@BLOODLUST.at(when.GAVE_COUP_DE_GRACE)
def note_the_kill(event: when.HookContext, _: AbilityInstance) -> None:
    _JUST_KILLED.mark(event.ctx, event.fighter.name)


def _in_a_haze(check: Check) -> bool:
    return check.purpose == vocabulary.NERVE and check.ctx.status(check.fighter.name) == vocabulary.ENGAGED


@CRIMSON_HAZE.at(when.CHECKING)
def need_not_roll(check: Check, _: AbilityInstance) -> None:
    ctx, name = check.ctx, check.fighter.name
    if _in_a_haze(check) and not ctx.optional_roll(vocabulary.NERVE, name, advisable=False):
        check.result = TestResult(True, 12)


@CRIMSON_HAZE.at(when.CHECKED)
def pass_whatever_was_rolled(check: Check, _: AbilityInstance) -> None:
    if _in_a_haze(check):
        check.result = TestResult(True, 12)


@FRENZY.at(when.FIGHTING, late=True)
def frenzy(fight: Fight, ability: AbilityInstance) -> None:
    ctx, name = fight.ctx, fight.fighter.name
    if fight.charging and not fight.only:
        extra = ctx.number(FRENZY_ROLL, ability.rule, name)
        fight.bonuses[ability.name] = extra - 1
        steady = len(melee.attack_dice(fight)) - len(fight.extras) - extra
        wild_from = 1 if ctx.setting(FRENZY_PENALTY) == "all attacks" else steady + 1
        _FIRST_WILD_DIE.set(ctx, name, to=wild_from)


@FRENZY.at(when.TO_HIT)
def swing_wildly(attack: Attack, ability: AbilityInstance) -> None:
    if attack.charging and 0 < _FIRST_WILD_DIE.get(attack.ctx, attack.fighter.name) <= attack.die + 1:
        attack.modifiers.append((ability.name, -1))


@KILLING_BLOW.at(when.FIGHTING)
def strike_once(fight: Fight, ability: AbilityInstance) -> None:
    if fight.ctx.fact(_KILLING_BLOW):
        able = [weapon for weapon in fight.weapons if not weapon.can(WeaponCan.SIDEARM)]
        if fight.weapons and not able:
            fight.ctx.fault(ability.rule, "A Sidearm cannot deliver a Killing Blow.")
        fight.only, fight.weapons, fight.extras = 1, able or fight.weapons, []


@KILLING_BLOW.at(when.HIT)
def kill(hit: Hit, _: AbilityInstance) -> None:
    if hit.attack.melee and hit.ctx.fact(_KILLING_BLOW):
        hit.strength = hit.strength and 2 * hit.strength
        hit.add_damage(hit.damage or 0)
        hit.no_save = "a Killing Blow allows none"


@SLAUGHTERBORN.at(when.UNSAVED)
def quicken(hit: Hit, _: AbilityInstance) -> None:
    if common.is_blade(hit.attack.weapon):
        _UNSAVED_WOUNDS.add(hit.ctx, hit.attacker.name)


@SLAUGHTERBORN.at(when.DECLARING)
def open_a_fight(act: ActionContext, _: AbilityInstance) -> None:
    """Counts a declared fight as logged without dice, until its dice are resolved."""
    if any(map(common.is_blade, act.weapons)):
        _UNSEEN_FIGHTS.add(act.ctx, act.fighter.name)


@SLAUGHTERBORN.at(when.BEGINNING)
def close_a_fight(act: ActionContext, _: AbilityInstance) -> None:
    if any(map(common.is_blade, act.weapons)):
        _UNSEEN_FIGHTS.add(act.ctx, act.fighter.name, by=-1)


@SLAUGHTERBORN.at(when.STAT_LOOKUP)
def run_faster(reading: StatLookup, ability: AbilityInstance) -> None:
    ctx, name = reading.ctx, reading.fighter.name
    if reading.key == "M":
        seen = _UNSAVED_WOUNDS.get(ctx, name)
        unseen = _UNSEEN_FIGHTS.get(ctx, name) or ctx.state.detail != "every roll"
        options = range(seen, seen + (8 if unseen else 1))
        inches = ctx.unknown(ability.rule, "not every fight's dice were logged", options)
        reading.modifiers.append((ability.name, inches))
