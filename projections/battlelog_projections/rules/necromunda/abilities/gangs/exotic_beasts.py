"""The special rules of Exotic Beasts, the pets that follow a fighter (p. 136)."""

from functools import partial

from battlelog_projections.kernel import Ability, AbilityInstance, Flag, TargetNumber, geometry
from battlelog_projections.replay import state_paths
from battlelog_schemas.vocabulary import Verb
from ... import board, casualties, close_combat, core, timings as when, turns, vocabulary
from ...capabilities import Can, WeaponCan
from ...declarations import Declarations
from ...fighters import Fighter
from ...state import Context
from ...timings import ActionContext, Attack, Check, Hit, HookContext, Observed, Save
from .. import common, conditions, hooks
from ..skills.ferocity import fearsome
from ..traits.damage import toxin
from ..traits.handling import at_anyone

declare = Declarations()

_OMEN_USED = Flag("round")
_BATING = Flag("round")
_RECALLED = Flag("activation")

GLITCHY, PRECOGNITION = declare.roll("glitchy"), declare.roll("precognition")
_OWNER = declare.special_rule("Owner", 136).written(
    "`skills: Owner (Vex)` on a beast. Without it, any friend may be the owner, and nothing is demanded"
)
_BEAST = declare.special_rule("Exotic Beast", 136).grants(Can.FOLLOW_OWNER).needs("Owner, and positions")
_BEAST.written(
    "It is no part of a Bottle test, and activates once a round outside the turn order. That this is"
    " beside its owner's activation is not checked. Too far away, it rolls `nerve 3+3` on its last line."
    " It has `fled` once its owner is Out of Action"
)
declare.special_rule("Independent", 171).grants(Can.ROAM, amount=6)
declare.special_rule("Long Leash", 322).grants(Can.ROAM, amount=9)
declare.special_rule("Watchdog", 208).recorded_only(hooks.SENTRIES)
declare.special_rule("Nimble", 285).grants(Can.AVOID_STRAYS).written("It rolls no `stray`")
declare.special_rule("Tenacious", 359).recorded_only(
    "it acts once more after it is Out of Action", may_change_anything=True
)
hooks.fixed_save(declare.special_rule("Preternatural Reflexes", 285), 4)
_PRECOGNITION = hooks.fixed_save(declare.special_rule("Precognition", 408), 3)
_PRECOGNITION.written("Under a marker or template, `precognition 2` avoids the hit on a 1-3")
_COUNTER = declare.special_rule("Counter-Charge", 136).needs(close_combat.INTERRUPTED)
_COUNTER.written(
    '`Vex charges Brak at 5", interrupted: charge 2`, then `Kroc charges Vex`, then `Vex fights Brak`'
)
_RAKE = declare.special_rule("Rake Away", 284).written(
    "`Tim recalls Bird: willpower 4+4`; a pass makes the bird's next `moves` or `retreats` free"
)
_BATE = declare.special_rule("Bate", 284).written(
    "`Tim calms Bird: willpower 4+4`; after a failure the bird must charge"
)
_VENOMOUS_BITE = declare.special_rule("Venomous Bite", 172)
_VENOMOUS_BITE.written("`toxin 5` in place of `wound` after a natural 6")
_FAITHFUL_PROTECTOR = declare.special_rule("Faithful Protector", 359).needs("Owner, and positions")
_FEAR_INDUCING = declare.special_rule("Fear Inducing", 245).written("The charger's `willpower 4+4`")
_BODYGUARD = declare.special_rule("Bodyguard", 285).written("`wound Cherub 4` for a hit on its owner")
_SENSOR_ARRAY = declare.special_rule("Sensor Array", 321)
_SENSOR_ARRAY.written("Write the two dice kept, or `intelligence 1+2>2+6`")
_OMEN_OF_FORTUNE = declare.special_rule("Omen of Fortune", 408).written("`willpower Vex 4+4` before `wound`")
_GLITCHY = declare.special_rule("Glitchy", 360).written("`glitchy 3` on each activation's first line")


def _owner(beast: Fighter) -> str | None:
    owners = (found.argument for found in beast.abilities.instances if found.definition.key == _OWNER.key)
    return next(owners, None)


def _may_own(ctx: Context, who: Fighter, beast: Fighter) -> bool:
    named = _owner(beast)
    human = who.side == beast.side and not core.can(ctx, who, Can.FOLLOW_OWNER)
    return named == who.name if named in ctx.state.models else human


def _is_near_owner(ctx: Context, beast: Fighter, who: Fighter, inches: float) -> bool | None:
    """Whether `who` is the beast's owner, and near. None if the log does not say."""
    near = _may_own(ctx, who, beast) and board.within(ctx.state, beast.name, who.name, inches)
    return None if near and _owner(beast) != who.name else near


@_BEAST.at(when.ROUND_STARTED)
def follow(trigger: HookContext, _: AbilityInstance) -> None:
    turns.grant_activation(trigger.ctx, trigger.fighter.name)
    trigger.ctx.rules_state.ready -= {trigger.fighter.name}


@_BEAST.at(when.ACTED, late=True)
def stay_close(act: ActionContext, ability: AbilityInstance) -> None:
    ctx, beast, owner = act.ctx, act.fighter, _owner(act.fighter) or ""
    if not common.is_last(act) or not core.in_play(ctx, beast.name):
        return
    leash = 3 + core.can(ctx, beast, Can.ROAM) + geometry.TOLERANCE
    near = board.within(ctx.state, beast.name, owner, leash) if owner in ctx.state.models else None
    broken = state_paths.condition(beast.name, vocabulary.BROKEN)
    if near or (near is None and ctx.written_value(broken) is False):
        ctx.set(broken, False, ability.rule)
    elif near is False or ctx.optional_roll(vocabulary.NERVE, beast.name, advisable=False):
        casualties.check_nerve(ctx, beast, None)


@_BEAST.at(when.witnessed(when.TAKEN_OUT))
def leave_with_owner(nearby: Observed[HookContext], ability: AbilityInstance) -> None:
    ctx, who, beast = nearby.of.ctx, nearby.of.fighter, nearby.bearer
    written = ctx.written_value(state_paths.status(beast.name))
    if _owner(beast) == who.name or (written in vocabulary.GONE and _may_own(ctx, who, beast)):
        status = str(written) if written in vocabulary.GONE else vocabulary.FLED
        casualties.set_status(ctx, beast.name, status, ability.rule)


@_COUNTER.at(when.INTERRUPTING)
def counter_charge(act: ActionContext, ability: AbilityInstance) -> None:
    ctx, target = act.ctx, act.action.target or ""
    provoked = act.action.verb == "charges" and close_combat.CHARGE_INTERRUPTED.get(ctx, target)
    if provoked and common.USED_THIS_ROUND.use(ctx, ability.name, act.fighter.name):
        common.make_free(act)


@declare.special_rule("Scaly Hide", 136).at(when.SAVING)
def scaly_hide(save: Save, ability: AbilityInstance) -> None:
    if save.base > 5 and not save.hit.attack.weapon.can(WeaponCan.IGNORES_ARMOUR):
        save.base, save.armour = 5, ability.name


@_VENOMOUS_BITE.at(when.HIT)
def venomous_bite(hit: Hit, ability: AbilityInstance) -> None:
    if hit.natural == 6:
        toxin(hit, ability)


@declare.special_rule("Untamed", 172).written("As for Reckless").at(when.DECLARING)
def untamed(act: ActionContext, ability: AbilityInstance) -> None:
    if common.is_attack(act):
        at_anyone(act, ability)


_LOYAL_PROTECTOR = declare.special_rule("Loyal Protector", 208).needs("Owner, and positions")


@_LOYAL_PROTECTOR.at(when.witnessed(when.ACTED_AGAINST))
@_FAITHFUL_PROTECTOR.at(when.witnessed(when.ACTED_AGAINST))
def protect(nearby: Observed[ActionContext], ability: AbilityInstance) -> None:
    act, beast, ctx = nearby.of, nearby.bearer, nearby.of.ctx
    if act.action.verb != "finishes" or ctx.status(beast.name) not in vocabulary.STANDING:
        return
    guarded = _is_near_owner(ctx, beast, core.fighter(ctx, act.action.target), 3)
    if guarded:
        ctx.fault(ability.rule, f"{beast.name} was guarding {act.action.target} against a coup de grace.")
    elif guarded is None:
        ctx.unchecked(ability.rule, "the log does not show whether the beast's owner was near")


@_FEAR_INDUCING.at(when.witnessed(when.TARGETED))
def fear_inducing(nearby: Observed[ActionContext], ability: AbilityInstance) -> None:
    act, ctx = nearby.of, nearby.of.ctx
    near = not act.stopped and _is_near_owner(ctx, nearby.bearer, core.fighter(ctx, act.action.target), 3)
    if near or (near is None and ctx.optional_roll(vocabulary.WILLPOWER, act.fighter.name)):
        fearsome(act, ability)


declare.special_rule("Small Target", 285).at(when.ATTACKED)(hooks.hinder_shot)


@_BODYGUARD.at(when.witnessed(when.AIMING))
def bodyguard(nearby: Observed[Attack], _: AbilityInstance) -> None:
    attack, beast, ctx = nearby.of, nearby.bearer, nearby.of.ctx
    reach = 2 + geometry.TOLERANCE
    near = attack.target and _is_near_owner(ctx, beast, core.fighter(ctx, attack.target), reach)
    if near is not False and attack.target and beast.name in ctx.named_in_log():
        attack.shield = beast.name


@_SENSOR_ARRAY.at(when.FRIEND_CHECKING)
def sensor_array(nearby: Observed[Check], _: AbilityInstance) -> None:
    check = nearby.of
    if check.key == "Int" and _is_near_owner(check.ctx, nearby.bearer, check.fighter, 3) is not False:
        check.reroll = "failed"


@_OMEN_OF_FORTUNE.at(when.witnessed(when.STRUCK))
def omen_of_fortune(nearby: Observed[Hit], ability: AbilityInstance) -> None:
    hit, beast, ctx = nearby.of, nearby.bearer, nearby.of.ctx
    able = not hit.negated and not hit.attack.hazard and not _OMEN_USED.get(ctx, beast.name)
    near = able and _is_near_owner(ctx, beast, hit.target, 3) is not False
    if near and ctx.optional_roll(vocabulary.WILLPOWER, hit.target.name):
        _OMEN_USED.mark(ctx, beast.name)
        if core.check(ctx, hit.target, "Wil", ability.rule).passed:
            hooks.shrug_off(hit)


@_PRECOGNITION.at(when.STRUCK)
def foresee(hit: Hit, ability: AbilityInstance) -> None:
    ctx, name = hit.ctx, hit.target.name
    tries = hit.attack.area and ctx.optional_roll(PRECOGNITION, name)
    if tries and ctx.test(PRECOGNITION, ability.rule, TargetNumber(3, ability.name, under=True), name).passed:
        hooks.shrug_off(hit)


@_GLITCHY.at(when.BEGINNING)
def glitchy(act: ActionContext, ability: AbilityInstance) -> None:
    ctx, who = act.ctx, act.fighter
    due = common.starts_activation(act) and (ctx.rules_state.ordered or ctx.optional_roll(GLITCHY, who.name))
    if due and ctx.number(GLITCHY, ability.rule, who.name) == 1:
        conditions.madden(ctx, who, ability.rule)


def _command(act: ActionContext, rule: Ability) -> bool:
    ctx, bird = act.ctx, core.fighter(act.ctx, act.action.target)
    if not bird.abilities.has(rule.name) or not _may_own(ctx, act.fighter, bird):
        ctx.fault(rule.rule, f"{bird.name} is not {act.fighter.name}'s Sheen Bird.")
    return core.check(ctx, act.fighter, "Wil", rule.rule).passed


_AT_A_BIRD = Verb(target="required")
_bird_command = partial(declare.action, cost="free", prepare=common.make_free, needs=Can.PRAY)


@_bird_command("calms", _AT_A_BIRD, _BATE.rule, statuses=vocabulary.IN_PLAY)
def calm(act: ActionContext) -> None:
    _BATING.set(act.ctx, act.action.target or "", to=not _command(act, _BATE))


@_BATE.at(when.DECLARING)
def require_charge(act: ActionContext, ability: AbilityInstance) -> None:
    bating = _BATING.get(act.ctx, act.fighter.name)
    if bating and not act.interrupts and common.is_active(act.ctx, act.fighter):
        _BATING.set(act.ctx, act.fighter.name, to=False)
        if act.action.verb != "charges":
            act.ctx.fault(ability.rule, f"{act.fighter.name} had not been calmed, and had to charge.")


@_bird_command("recalls", _AT_A_BIRD, _RAKE.rule, statuses=(vocabulary.ACTIVE, vocabulary.PINNED))
def recall(act: ActionContext) -> None:
    _RECALLED.set(act.ctx, act.action.target or "", to=_command(act, _RAKE))


@_RAKE.at(when.INTERRUPTING)
def fly_home(act: ActionContext, _: AbilityInstance) -> None:
    if _RECALLED.get(act.ctx, act.fighter.name) and act.action.verb in ("moves", "retreats"):
        _RECALLED.set(act.ctx, act.fighter.name, to=False)
        common.make_free(act)
