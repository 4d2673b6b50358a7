"""House Orlock's Legendary Names (pp. 204-206) and the Arms Master's special rules (p. 196)."""

from battlelog_projections.kernel import AbilityInstance, Flag, Note, TargetNumber, TestResult, geometry
from ... import board, citations, core, end_phase, timings as when, vocabulary, weapons
from ...actions import refund
from ...capabilities import Can, WeaponCan
from ...declarations import Declarations
from ...fighters import unarmed
from ...timings import ActionContext, Attack, Check, Fight, Hit, HookContext, Injury, Observed, Save
from .. import common, hooks
from ..skills.ferocity import nerves_of_steel
from ..traits.inflicted_conditions import DISARMED, HINDERED

declare = Declarations()

_DODGED_ON_LINE = Note("game", 0)
_SHAKEN = Flag("game")
_BLADE_BROKEN = Flag("activation")
_HOLDING_THE_LINE = Flag("round")

BLADE_BREAKER = declare.roll("blade breaker")

declare.special_rule("Slippery Scummer", 205).recorded_only("it changes who is captured, after a battle")
declare.special_rule("Too Pretty for Primus", 205).recorded_only("it earns credits, after a battle")
declare.special_rule("Lucky", 205).recorded_only("write the die as the 6 that it became")
for name in ("Chancer", "Headshot"):
    declare.special_rule(name, 206).recorded_only("it only earns XP")
# Leading by Example reaches any distance with the scars, and for the Killer none, even with them.
declare.special_rule("Impressive Scars", 205).grants(Can.STEADY_FRIENDS, amount=999).grants(
    Can.GROUP_ACTIVATION, amount=-1
)
declare.special_rule("Promethium-Proof Killer", 205).grants(Can.NEVER_BURN, Can.IGNORE_LEADERS).grants(
    Can.STEADY_FRIENDS, amount=-9999
).written("No `blaze` roll is needed")
declare.special_rule("Big Man", 205).grants(Can.CALL_FURTHER, amount=3).at(when.ATTACKED)(hooks.worsen_cover)

_IRON_HARD = declare.special_rule("Iron Hard", 204).written(
    "Write the die as rolled. A certain `tests bottle` needs no die"
)
_DODGER = declare.special_rule("Bullet Dodger", 204).written("The attacker's `hit 5>2`")
_BADZONE = declare.special_rule("Badzone Legend", 205)
hooks.fixed_save(_BADZONE, 3, lambda hit: hit.attack.hazard and hit.attacker is hit.target)
_BADZONE.written("`save 3` against a fall, a fire or the like, which leaves the fighter `aloof` from groups")
_BREAKER = declare.special_rule("Blade Breaker", 205).written("`blade breaker 6` for a hit `-> Vex disarmed`")
_STARE = declare.special_rule("Iron Stare", 205).grants(Can.NEVER_CLOSEST).needs(vocabulary.FROM_BEHIND)
_STARE.written("The shooter's `cool 4+4`, unless `from behind`. A failure ends the line, and costs nothing")
_ROCK_STEADY = declare.special_rule("Rock Steady", 205).written(
    "`bottle 6>2`; a Cool check that passes is `cool 4+4 3+2`"
)
_ONE_PUNCH = declare.special_rule("One Punch", 206).needs("one punch")
_ONE_PUNCH.written("`Joe fights Holt, one punch: hit 4`")
_BULLET_LORD = declare.special_rule("Bullet Lord", 206).needs("bullet lord")
_BULLET_LORD.written("`bullet lord` on the shot: three hits, no `firepower`, and the weapon is `out of ammo`")
_TWO_GUNS = declare.special_rule("Two-Guns", 206).written(
    "`nerve Holt 2+3` for the target and enemies near it"
)
_ONE_SHOT = declare.special_rule("One Shot", 206).needs("one shot")
_ONE_SHOT.written(
    "`one shot` on the shot, with no `hit`. That the fighter must shoot when able is not checked"
)
ONE_PUNCH = common.claimed_by(declare, _ONE_PUNCH, "one punch")
BULLET_LORD = common.claimed_by(declare, _BULLET_LORD, "bullet lord")
ONE_SHOT = common.claimed_by(declare, _ONE_SHOT, "one shot")


@_IRON_HARD.at(when.FACING_INJURY)
def roll_all_injury_dice(injury: Injury, ability: AbilityInstance) -> None:
    injury.discards |= not common.USED_THIS_GAME.get(injury.ctx, ability.name, injury.fighter.name)


@_IRON_HARD.at(when.INJURY_TAKEN, late=True)
def shrug_it_off(injury: Injury, ability: AbilityInstance) -> None:
    grave = sorted({"serious", "out"} & set(injury.results), key=injury.results.index)
    if grave and common.USED_THIS_GAME.use(injury.ctx, ability.name, injury.fighter.name):
        injury.results[injury.results.index(injury.ctx.choose("the first grave result", grave))] = "flesh"


@_IRON_HARD.at(when.TAKEN_OUT)
def dismay_the_gang(trigger: HookContext, _: AbilityInstance) -> None:
    rules_state, side = trigger.ctx.rules_state, trigger.fighter.side
    end_phase.DREAD.set(trigger.ctx, side, to=len(rules_state.crews[side]) + 1, scope="game")


@_DODGER.at(when.ATTACKED)
def force_a_reroll(attack: Attack, _: AbilityInstance) -> None:
    used_on = _DODGED_ON_LINE.get(attack.ctx, attack.target or "")
    if not attack.melee and used_on in (0, attack.ctx.seq):
        attack.reroll = "either" if attack.reroll else "passed"


@_DODGER.at(when.witnessed(when.HIT_ROLLED))
def spend_the_dodge(nearby: Observed[Attack], _: AbilityInstance) -> None:
    attack, name = nearby.of, nearby.bearer.name
    if attack.target == name and not attack.melee and attack.result and attack.result.replaced:
        _DODGED_ON_LINE.set(attack.ctx, name, to=attack.ctx.seq or -1)
        _SHAKEN.mark(attack.ctx, name)


@_DODGER.at(when.DECLARING)
def only_move(act: ActionContext, ability: AbilityInstance) -> None:
    ctx, name = act.ctx, act.fighter.name
    shaken = ctx.rules_state.ordered and _SHAKEN.get(ctx, name)
    if shaken and act.cost != "free" and act.action.verb != "moves":
        ctx.fault(ability.rule, f"{name} had dodged a bullet, and could only move in the next activation.")


@_DODGER.at(when.ACTIVATION_ENDED)
def calm_down(trigger: HookContext, _: AbilityInstance) -> None:
    _SHAKEN.set(trigger.ctx, trigger.fighter.name, to=False)


@_BADZONE.at(when.SAVING, late=True)
def stand_apart(save: Save, ability: AbilityInstance) -> None:
    if save.armour == ability.name:
        hooks.set_marker(save.ctx, save.fighter.name, hooks.ALOOF)


@_BREAKER.at(when.STRUCK)
def blade_breaker(hit: Hit, ability: AbilityInstance) -> None:
    ctx, name, attacker = hit.ctx, hit.target.name, hit.attacker.name
    tries = hit.attack.melee and common.is_blade(hit.attack.weapon) and ctx.optional_roll(BLADE_BREAKER, name)
    if tries and ctx.test(BLADE_BREAKER, ability.rule, TargetNumber(6, ability.name), name).passed:
        hit.negated = True
        HINDERED.set(ctx, DISARMED, attacker, to=True, scope="round")
        _BLADE_BROKEN.mark(ctx, attacker)


@_BREAKER.at(when.witnessed(when.ACTED))
def leave_disarmed(nearby: Observed[ActionContext], ability: AbilityInstance) -> None:
    """Disarms the attacker after its action, because Disarmed is cleared when an action ends."""
    act = nearby.of
    if _BLADE_BROKEN.get(act.ctx, act.fighter.name):
        _BLADE_BROKEN.set(act.ctx, act.fighter.name, to=False)
        common.set_condition(act.ctx, act.fighter.name, DISARMED, ability.rule)


@_STARE.at(when.TARGETED)
def stare_down(act: ActionContext, ability: AbilityInstance) -> None:
    ctx = act.ctx
    if act.action.verb != "shoots" or act.action.fact(vocabulary.FROM_BEHIND):
        return
    watching = ctx.status(act.action.target or "") in vocabulary.STANDING
    if watching and not core.check(ctx, act.fighter, "Cl", ability.rule).passed:
        act.stopped = True
        refund(act)


@_ROCK_STEADY.at(when.BOTTLING)
def hold_the_line(nearby: Observed[when.Bottling], _: AbilityInstance) -> None:
    ctx, side = nearby.of.ctx, nearby.of.side
    if ctx.status(nearby.bearer.name) in vocabulary.STANDING:
        nearby.of.reroll = "either" if ctx.choose("both Bottle dice are written", (False, True)) else "failed"
        _HOLDING_THE_LINE.mark(ctx, side)


@_ROCK_STEADY.at(when.CHECKED)
def reroll_passed_cool(check: Check, ability: AbilityInstance) -> None:
    ctx, who = check.ctx, check.fighter
    held = check.rule == citations.FLEEING and check.result and check.result.passed
    if held and _HOLDING_THE_LINE.get(ctx, who.side):
        tested = core.fighter(ctx, check.stand_in or who.name)
        target_number = core.target_number(ctx, tested, check.key, check.modifiers)
        check.result = ctx.test(check.purpose, ability.rule, target_number, who.name)


@_ROCK_STEADY.at(when.FRIEND_CHECKED)
def reroll_friends_passed_cool(nearby: Observed[Check], ability: AbilityInstance) -> None:
    reroll_passed_cool(nearby.of, ability)


@_ONE_PUNCH.at(when.FIGHTING)
def make_one_attack(fight: Fight, _: AbilityInstance) -> None:
    if fight.ctx.fact(ONE_PUNCH):
        fight.only, fight.extras = 1, []
        fight.weapons = [unarmed(fight.ruleset.abilities).changed(strength=8, damage=2)]


@_ONE_PUNCH.at(when.HIT)
def punch_through(hit: Hit, ability: AbilityInstance) -> None:
    if hit.ctx.fact(ONE_PUNCH):
        hit.no_save = f"{ability.name} allows none"


@_BULLET_LORD.at(when.FIRING)
def empty_the_clip(attack: Attack, ability: AbilityInstance) -> None:
    ctx, who = attack.ctx, attack.fighter
    if not ctx.fact(BULLET_LORD):
        return
    if not common.USED_THIS_GAME.use(ctx, ability.name, who.name):
        ctx.fault(ability.rule, f"{ability.name} is for one shot in a battle.")
    attack.chosen_hits = 3 if attack.weapon.can(WeaponCan.EXTRA_HITS) else 1
    ctx.set(weapons.ammo_path(who, attack.weapon), True, ability.rule)


@_TWO_GUNS.at(when.ACTED)
def blaze_away(act: ActionContext, ability: AbilityInstance) -> None:
    ctx, who, target = act.ctx, act.fighter, act.action.target
    if act.action.verb == "shoots" and len(act.weapons) > 1 and target:
        hooks.set_marker(ctx, who.name, hooks.ALOOF)
        hooks.unnerve(ctx, who, hooks.around(ctx, target, 6, ability.rule, core.enemies(ctx, who)))


@_ONE_SHOT.at(when.TO_HIT)
def never_miss(attack: Attack, ability: AbilityInstance) -> None:
    ctx = attack.ctx
    if not ctx.fact(ONE_SHOT):
        return
    unfit = attack.melee or attack.area or attack.weapon.can(WeaponCan.EXTRA_HITS)
    if unfit or not common.USED_THIS_GAME.use(ctx, ability.name, attack.fighter.name):
        ctx.fault(ability.rule, f"{ability.name} is for one shot in a battle, without Rapid Fire or Blast.")
    attack.result = TestResult(True, 0)


_MAY_STEEL = Flag("round")

_RULE_OF_IRON = declare.special_rule("Rule of Iron", 196).written(
    "After the Arms Master activates, one friend rolls `cool Holt 4+4` when shot, as for Nerves of Steel"
)


@declare.special_rule("Feared and Respected", 196).at(when.BOTTLING)
def feared_and_respected(nearby: Observed[when.Bottling], ability: AbilityInstance) -> None:
    nearby.of.modifiers = [*common.without(nearby.of.modifiers, ability.name), (ability.name, 2)]


@_RULE_OF_IRON.at(when.ACTIVATED)
def note_friends_in_range(trigger: HookContext, _: AbilityInstance) -> None:
    ctx, master = trigger.ctx, trigger.fighter.name
    for name in core.friends(ctx, trigger.fighter):
        if board.within(ctx.state, master, name, 6 + geometry.TOLERANCE) is not False:
            _MAY_STEEL.mark(ctx, master, name)


@_RULE_OF_IRON.at(when.witnessed(when.PINNING))
def steel_a_friend(nearby: Observed[when.Pinning], ability: AbilityInstance) -> None:
    """Gives Nerves of Steel to the first friend who rolls for it, as logs omit who was chosen."""
    pinning, master, ctx = nearby.of, nearby.bearer, nearby.of.ctx
    name, watched = (pinning.fighter.name, _MAY_STEEL.get(ctx, master.name, pinning.fighter.name))
    if pinning.pinned and watched and ctx.optional_roll(vocabulary.COOL, name):
        for other in ctx.rules_state.crews[master.side]:
            _MAY_STEEL.set(ctx, master.name, other, to=other == name)
        nerves_of_steel(pinning, ability)
