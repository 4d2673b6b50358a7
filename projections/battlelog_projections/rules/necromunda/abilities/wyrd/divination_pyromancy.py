"""The wyrd powers of Divination and Pyromancy (p. 101)."""

from battlelog_projections.kernel import AbilityInstance, TargetNumber
from battlelog_schemas.events import Declared
from battlelog_schemas.vocabulary import Verb
from ... import blasts, core, hits, targeting, timings as when, vocabulary
from ...capabilities import WeaponCan
from ...declarations import Declarations
from ...fighters import Fighter
from ...timings import ActionContext, Attack, Hit, Observed
from .. import blaze, common, hooks
from ..skills import cunning
from ..terrain import features
from . import effects
from .casting import PSYKER, listed_power

declare = Declarations()

FOREWARNING = declare.roll("forewarning")

_BEFORE_BATTLE = "it acts while the scenario and the crews are chosen"
_FUTURE_SIGHT = effects.discipline(
    declare, "Future Sight", 101, "`future sight` on the line with the re-rolls"
).needs("future sight")
for _name in ("Precognition", "Warp Whispers"):
    declare.cited("power", _name, 101).brings(PSYKER, _FUTURE_SIGHT).recorded_only(_BEFORE_BATTLE)
_FOREBODING = listed_power(declare, "Foreboding", _FUTURE_SIGHT)
_FOREBODING.trace = hooks.declare_marker(declare, "watching", _FOREBODING.rule).brings(cunning.OVERWATCH)
_MISFORTUNE = listed_power(declare, "Misfortune", _FUTURE_SIGHT)
_FOREWARNING = listed_power(declare, "Forewarning", _FUTURE_SIGHT)
_VISIONS = listed_power(declare, "Visions", _FUTURE_SIGHT)
_FORESEEN = features.feature(declare, "Future Sight", 101, "The re-rolls of the special rule")
_ILL_FATED = features.feature(declare, "Ill-Fated", 101, "The re-roll that Misfortune forces")
effects.allows_rerolls(_FORESEEN)
effects.allows_rerolls(_ILL_FATED, once=True)
_MISFORTUNE.ability.needs(_ILL_FATED.facts_needed)

_FIRE_SHIELD = effects.discipline(declare, "Fire Shield", 101, "No `blaze` roll")
_BODY = listed_power(declare, "Body of Flame", _FIRE_SHIELD)
_STOKE = listed_power(declare, "Stoke Flames", _FIRE_SHIELD)
_WALL = listed_power(declare, "Wall of Flame", _FIRE_SHIELD)
_FLAME_BLAST = listed_power(declare, "Flame Blast", _FIRE_SHIELD)
_BOLT = listed_power(declare, "Molten Bolt", _FIRE_SHIELD)
_SCOURING = listed_power(declare, "Scouring", _FIRE_SHIELD)
_WALL.ability.needs(declare.fact("through wall of flame"))
effects.chooses_weapon(
    _FLAME_BLAST, lambda weapon: bool(weapon.can(WeaponCan.MELEE) or weapon.can(WeaponCan.REACH)), "for melee"
)


@_FORESEEN.at(when.BEGINNING)
def foresee(act: ActionContext, ability: AbilityInstance) -> None:
    ctx, activation = act.ctx, act.ctx.rules_state.activation
    seer = core.fighter(ctx, activation.fighter) if activation else act.fighter
    bonus = AbilityInstance(_FUTURE_SIGHT)
    adept = seer.abilities.has(bonus.name) and effects.is_adept(ctx, seer, bonus)
    if not adept or not common.USED_THIS_GAME.use(ctx, ability.name, seer.name):
        ctx.fault(ability.rule, f"{ability.name} is for a Diviner's own activation, once in a battle.")


@_ILL_FATED.at(when.BEGINNING)
def tempt_fate(act: ActionContext, _: AbilityInstance) -> None:
    if psyker := _MISFORTUNE.caster(act.ctx):
        _MISFORTUNE.end(act.ctx, psyker)
    else:
        act.ctx.fault(_MISFORTUNE.rule, "Nobody had Misfortune in play and unused.")


@_FOREWARNING.during(when.STRUCK)
def see_it_coming(hit: Hit, ability: AbilityInstance) -> None:
    ctx, name = hit.ctx, hit.target.name
    if not hit.attack.hazard and ctx.optional_roll(FOREWARNING, name):
        if ctx.test(FOREWARNING, ability.rule, TargetNumber(2, ability.name), name).passed:
            hooks.shrug_off(hit)
        _FOREWARNING.end(ctx, hit.target)


@_VISIONS.during(when.TO_HIT)
def see_past_cover(attack: Attack, ability: AbilityInstance) -> None:
    marker = attack.ctx.marker
    if not attack.cover or not attack.target or not isinstance(marker, Declared):
        return
    if marker.distance is None:
        near = _VISIONS.reaches(attack.ctx, attack.fighter, core.fighter(attack.ctx, attack.target))
    else:
        near = marker.distance <= _VISIONS.inches
    if near:
        hooks.worsen_cover(attack, ability)


@_FIRE_SHIELD.at(when.STRUCK)
def never_catch(hit: Hit, ability: AbilityInstance) -> None:
    hit.quenched |= effects.is_adept(hit.ctx, hit.target, ability)


@_BODY.during(when.STRUCK)
def feed_on_fire(hit: Hit, _: AbilityInstance) -> None:
    if hooks.has_trait(hit, "Blaze", "Melta"):
        hooks.shrug_off(hit)


@_BODY.during(when.witnessed(when.ACTED))
def scorch(nearby: Observed[ActionContext], ability: AbilityInstance) -> None:
    act = nearby.of
    touching = act.fighter.name in act.ctx.state.models[nearby.bearer.name].contacts
    if features.ends_activation(act) and (touching or _BODY.reaches(act.ctx, nearby.bearer, act.fighter)):
        effects.set_alight(act.ctx, nearby.bearer, act.fighter.name, ability)


def _require_burning(act: ActionContext, target: Fighter) -> None:
    if not act.ctx.has(target.name, blaze.BLAZE):
        act.ctx.fault(_STOKE.rule, f"{target.name} was not on fire.")


_STOKE.checks = _require_burning


@_STOKE.does
def stoke(act: ActionContext, target: Fighter) -> None:
    ctx = act.ctx
    for name in hooks.around(ctx, target.name, 2, _STOKE.rule, hooks.bystanders(ctx, target)):
        effects.set_alight(ctx, act.fighter, name, AbilityInstance(_STOKE.ability))


@declare.when_declared(_WALL.ability.facts_needed)
def cross_the_wall(act: ActionContext) -> None:
    ctx = act.ctx
    if not _WALL.caster(ctx):
        ctx.fault(_WALL.rule, "Nobody was maintaining a Wall of Flame.")
    features.strike(ctx, act.fighter, _WALL.word, (3, -1, 1), "Blaze")
    act.stopped |= ctx.status(act.fighter.name) in (vocabulary.SERIOUSLY_INJURED, *vocabulary.GONE)


@_FLAME_BLAST.during(when.ARMING)
def flame_the_blade(attack: Attack, ability: AbilityInstance) -> None:
    if common.is_blade(attack.weapon) and effects.is_chosen(attack, ability):
        hooks.give_trait(attack, "Blaze")


@_BOLT.does
def molten_bolt(act: ActionContext, target: Fighter) -> None:
    if effects.hits_with_bs(act, target, _BOLT.rule):
        effects.smite(act, target, common.improvised(act.ctx, _BOLT.word, 8, -3, 3).changed(add=("Melta",)))


_FLAMES = Verb(target="required", distance="at", facts=(blasts.CATCHING,), role="attack")


@hooks.ability_action(declare, _SCOURING.ability, "scours", "basic", _FLAMES)
def scour(act: ActionContext) -> None:
    ctx, who = act.ctx, act.fighter
    if not _SCOURING.is_up(ctx, who):
        ctx.fault(_SCOURING.rule, f"{who.name} was not maintaining Scouring.")
    ap = -2 if features.is_cultist(ctx, who, "helot") else 0
    weapon = common.improvised(ctx, _SCOURING.word, 2, ap, 1).changed(add=("Blaze", "Template"))
    attack = Attack(ctx, who, weapon, act.action.target, cover=targeting.declared_cover(ctx))
    hits.resolve(ctx, blasts.template(attack, targeting.distance_to_target(act, _SCOURING.rule), 1))
