"""The wyrd powers of Biomancy and Chronomancy (p. 100)."""

from msgspec.structs import replace

from battlelog_projections.kernel import AbilityInstance, Flag, Procedure, TargetNumber, TestResult, geometry
from battlelog_schemas.catalogue.names import key
from ... import citations, core, targeting, timings as when, vocabulary
from ...capabilities import Can, WeaponCan
from ...declarations import Declarations
from ...fighters import Fighter
from ...timings import ActionContext, Attack, Check, Hit, HookContext, Injury, Observed
from .. import common, hooks
from ..terrain import doors_and_loot
from . import casting, effects
from .casting import listed_power

declare = Declarations()

_LUCK_SPENT = Flag("round")

IRON_ARM = declare.roll("iron arm")
SUPPRESSING, FLICKER = declare.fact("suppressing", "word"), "flicker"

_FAST_HEALING = effects.discipline(declare, "Fast Healing", 100, "One more `injury` die in `recovers`")
_ARACHNOSIS = listed_power(declare, "Arachnosis", _FAST_HEALING)
_ARACHNOSIS.grants(Can.CLAMBER, Can.CATFALL).grants(Can.LEAP, amount=2)
_CHAMELEON = listed_power(declare, "Chameleon", _FAST_HEALING)
_CAUSE_PAIN = listed_power(declare, "Cause Pain", _FAST_HEALING)
_STOP_BLEEDING = listed_power(declare, "Stop Bleeding", _FAST_HEALING)
effects.adjusts(listed_power(declare, "Quickening", _FAST_HEALING), M=3, WS=1, BS=1, I=1)
_IRON_ARM = listed_power(declare, "Iron Arm", _FAST_HEALING)

_FLICKER = effects.discipline(
    declare, "Flicker", 100, "`flicker` on any line of the activation that has three actions"
).needs(FLICKER)
_FREEZE_TIME = listed_power(declare, "Freeze Time", _FLICKER)
_SUPPRESS = listed_power(declare, "Suppress Power", _FLICKER)
_ZEN = listed_power(declare, "Zen Shootist", _FLICKER)
_WALK = listed_power(declare, "Walk Through Walls", _FLICKER)
_MIRROR = listed_power(declare, "Mirror Image", _FLICKER)
_LUCKY = listed_power(declare, "Lucky Aura", _FLICKER)
common.claimed_by(declare, _FLICKER, FLICKER)


@_CHAMELEON.during(when.ATTACKED)
def blend_in(attack: Attack, ability: AbilityInstance) -> None:
    if not attack.melee:
        attack.modifiers.append((ability.name, -2))


@_CHAMELEON.during(when.ACTED)
def break_cover(act: ActionContext, _: AbilityInstance) -> None:
    if common.is_move(act):
        _CHAMELEON.end(act.ctx, act.fighter)


def _require_hurt(act: ActionContext, target: Fighter) -> None:
    ctx, name = act.ctx, target.name
    hurt = ctx.wounds(name) < target.base("W") or ctx.count(name, vocabulary.FLESH_WOUND)
    if not hurt and name == act.action.target:
        ctx.fault(ctx.default_rule, f"{name} had lost no Wound and had no Flesh Wound.")


_CAUSE_PAIN.checks = _STOP_BLEEDING.checks = _require_hurt


@_CAUSE_PAIN.does
def cause_pain(act: ActionContext, target: Fighter) -> None:
    hooks.roll_injury(act.ctx, target)


@_STOP_BLEEDING.does
def stop_bleeding(act: ActionContext, target: Fighter) -> None:
    for _ in range(act.ctx.count(target.name, vocabulary.FLESH_WOUND)):
        common.shed_flesh_wound(act.ctx, target, _STOP_BLEEDING.rule)


@Procedure
def ap_against_iron_arm(hit: Hit) -> int:
    return hit.ap


@_IRON_ARM.during(when.SAVE_FAILED)
def turn_the_blow(hit: Hit, ability: AbilityInstance) -> None:
    ctx, name = hit.ctx, hit.target.name
    target_number = TargetNumber(
        5, f"{ability.name} 5+", (("AP", ap_against_iron_arm(hit)),), words=("saved", "not saved")
    )
    allowed = hit.attack.melee and not hit.no_save and not hooks.has_trait(hit, "Hexagrammatic", "Phase")
    if allowed and target_number.target <= 6 and ctx.optional_roll(IRON_ARM, name):
        hit.negated = ctx.test(IRON_ARM, ability.rule, target_number, name).passed


@_FAST_HEALING.at(when.RECOVERING)
def heal_fast(injury: Injury, ability: AbilityInstance) -> None:
    injury.dice += effects.is_adept(injury.ctx, injury.fighter, ability) and hooks.has_spare_die(injury)


@_FREEZE_TIME.during(when.witnessed(when.ACTIVATED))
def freeze(nearby: Observed[HookContext], _: AbilityInstance) -> None:
    ctx = nearby.of.ctx
    if ctx.rules_state.activation and _FREEZE_TIME.reaches(ctx, nearby.bearer, nearby.of.fighter):
        ctx.rules_state.activation = replace(ctx.rules_state.activation, left=1)


@_SUPPRESS.does
def suppress(act: ActionContext, target: Fighter) -> None:
    if fact := act.action.fact(SUPPRESSING):
        casting.SUPPRESSED.mark(act.ctx, target.name, key(fact.names[0]))


def _require_psyker(act: ActionContext, target: Fighter) -> None:
    if not target.abilities.has(casting.PSYKER.name):
        core.flag_unknown(act.ctx, target)
        act.ctx.fault(_SUPPRESS.rule, f"{target.name} is not a psyker.")


_SUPPRESS.checks = _require_psyker
_SUPPRESS.ability.needs(SUPPRESSING)


@_ZEN.during(when.TO_HIT)
def shoot_calmly(attack: Attack, ability: AbilityInstance) -> None:
    single_shot = not attack.weapon.can(WeaponCan.EXTRA_HITS) and not attack.weapon.can(WeaponCan.BLAST)
    if not attack.melee and single_shot:
        cover = attack.cover - attack.cover_ignored if targeting.aims_at_a_model(attack) else 0
        attack.cover_ignored += cover
        attack.modifiers.append((ability.name, (attack.fighter.base("BS") or 7) - 2 + cover))


@_WALK.does
def walk_through_walls(act: ActionContext, _: Fighter) -> None:
    ctx, name = act.ctx, act.fighter.name
    start = ctx.state.models[name].position
    doors_and_loot.reappear(ctx, name, _WALK.rule)
    end = ctx.state.models[name].position
    if not start or not end:
        ctx.unchecked(_WALK.rule, citations.NEEDS_POSITIONS)
    elif geometry.distance(start, end) > _WALK.inches + geometry.TOLERANCE:
        ctx.fault(_WALK.rule, f'{name} ended more than {_WALK.inches}" away.')


@_MIRROR.during(when.ATTACKED)
def confuse(attack: Attack, ability: AbilityInstance) -> None:
    attack.modifiers.append((ability.name, -1))


@_MIRROR.during(when.witnessed(when.CHECKING))
def slip_off(nearby: Observed[Check], _: AbilityInstance) -> None:
    if nearby.of.rule == citations.RETREAT and common.is_actor(nearby.of.ctx, nearby.bearer):
        nearby.of.result = TestResult(False, 0)


@_LUCKY.during(when.ATTACKED)
def be_lucky(attack: Attack, _: AbilityInstance) -> None:
    if not _LUCK_SPENT.get(attack.ctx, attack.target or ""):
        attack.reroll = "either" if attack.reroll else "passed"


@_LUCKY.during(when.witnessed(when.HIT_ROLLED))
def spend_luck(nearby: Observed[Attack], _: AbilityInstance) -> None:
    attack, name = nearby.of, nearby.bearer.name
    parried = attack.melee and nearby.bearer.carries(WeaponCan.PARRIES)
    if attack.target == name and attack.result and attack.result.replaced and not parried:
        _LUCK_SPENT.mark(attack.ctx, name)


@_FLICKER.at(when.DECLARING)
def flicker(act: ActionContext, ability: AbilityInstance) -> None:
    ctx, who, activation = act.ctx, act.fighter, act.ctx.rules_state.activation
    if act.action.fact(FLICKER) and activation and common.USED_THIS_ACTIVATION.use(ctx, ability.name):
        adept = effects.is_adept(ctx, who, ability)
        if not adept or not common.USED_THIS_GAME.use(ctx, ability.name, who.name):
            ctx.fault(ability.rule, f"{ability.name} is for a Chronomancer, once in a battle.")
        common.add_actions(ctx, 1)
