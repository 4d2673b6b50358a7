"""The wyrd powers of Technomancy and Telekinesis (p. 102), with the cults' versions (pp. 407 and 454)."""

import dataclasses

from battlelog_projections.kernel import AbilityInstance, Procedure, Rule
from ... import blasts, core, timings as when, weapons
from ...capabilities import Can
from ...declarations import Declarations
from ...fighters import Fighter
from ...timings import ActionContext, Ammo, Attack
from .. import common, hooks, visibility
from ..terrain import features
from ..traits.knockback_drag_impale import INTO_TERRAIN
from . import effects
from .casting import listed_power

declare = Declarations()

WIDE_FORCE_BLAST = declare.setting(
    "wide force blast", "House rule, p. 454: a Genestealer Cult's Force Blast pushes everyone within 6\"."
)
declare.cited("setting", "Wide Force Blast", 454).written("`setting: wide force blast = on`")

_AFFINITY = effects.discipline(declare, "Techno-Affinity", 102, "`ammo 1>5`")
_JINX = listed_power(declare, "Weapon Jinx", _AFFINITY)
_OVERCHARGE = listed_power(declare, "Overcharge", _AFFINITY)
_HARDENING = effects.adjusts(listed_power(declare, "Hardening", _AFFINITY), M=-1)
listed_power(declare, "Manipulate Door", _AFFINITY)
_LUMENS = listed_power(declare, "Manipulate Lumens", _AFFINITY)
listed_power(declare, "Crack Lock", _AFFINITY)
_OVERCHARGED = {"strength": 2, "damage": 1}
effects.chooses_weapon(_OVERCHARGE, lambda weapon: weapon.shoots, "a ranged weapon")
_HARDENING.during(when.SAVING)(lambda save, ability: effects.improve_save(save, ability, 2))

_FISTS = effects.discipline(declare, "Fists of Fury", 102, "")
_ASSAIL = listed_power(declare, "Assail", _FISTS)
_CRUSH = listed_power(declare, "Crush", _FISTS)
_FORCE_FIELD = listed_power(declare, "Force Field", _FISTS)
_HAILSTORM = listed_power(declare, "Hailstorm", _FISTS)
_FORCE_BLAST = listed_power(declare, "Force Blast", _FISTS)
_LEVITATION = effects.adjusts(listed_power(declare, "Levitation", _FISTS), M=3)
_LEVITATION.grants(Can.FLY).during(when.PINNING)(hooks.stay_up)
effects.shields_friends(_FORCE_FIELD)


@_JINX.does
def jinx(act: ActionContext, target: Fighter) -> None:
    """Forces an Ammo check on any one of the target's guns, as the book does not say who picks it."""
    ctx = act.ctx
    guns = [a for a in target.all_weapons() if a.number("ammo") and weapons.is_loaded(ctx.state, target, a)]
    if guns:
        names = [str(weapon.use.weapon if not weapon.use.profile else weapon.use) for weapon in guns]
        weapon = guns[names.index(ctx.choose("the jinxed weapon", names))]
        if not weapons.check_ammo(ctx, target, weapon):
            ctx.set(weapons.ammo_path(target, weapon), True, _JINX.rule)


@_OVERCHARGE.during(when.ARMING)
def overcharge(attack: Attack, ability: AbilityInstance) -> None:
    if attack.weapon.shoots and effects.is_chosen(attack, ability):
        hooks.give_trait(attack, "Unstable")
        raised = {stat: now + by for stat, by in _OVERCHARGED.items() if (now := attack.weapon.number(stat))}
        attack.weapon = attack.weapon.changed((), (), **raised)


@_LUMENS.does
def flick_the_lights(act: ActionContext, _: Fighter) -> None:
    visibility.LIGHTS_SWITCHED.set(act.ctx, to=not visibility.LIGHTS_SWITCHED.get(act.ctx))


@_LUMENS.ability.at(when.BEGINNING)
def keep_dark(act: ActionContext, _: AbilityInstance) -> None:
    """Enforces Pitch Black when this power, and not the setting, put the lights out."""
    ctx, darkness = act.ctx, AbilityInstance(visibility.DARKNESS)
    if visibility.is_dark(ctx) and not visibility.starts_dark(ctx):
        if act.action.target:
            visibility.too_far_to_see(act, darkness)
        visibility.give_oneself_away(act, darkness)


_LUMENS.ability.at(when.witnessed(when.BEGINNING))(lambda nearby, ability: keep_dark(nearby.of, ability))


@_AFFINITY.at(when.CHECKING_AMMO)
def reroll_ammo(ammo: Ammo, ability: AbilityInstance) -> None:
    if effects.is_adept(ammo.ctx, ammo.fighter, ability):
        ammo.reroll = "failed"


@_FISTS.at(when.ARMING)
def punch_harder(attack: Attack, ability: AbilityInstance) -> None:
    if attack.weapon.name == "unarmed" and effects.is_adept(attack.ctx, attack.fighter, ability):
        attack.strength_bonus += 1
        attack.weapon = attack.weapon.changed(damage=(attack.weapon.number("damage") or 1) + 1)


def _shove(act: ActionContext, name: str, rule: Rule, extra: int = 0) -> int:
    """Pushes a fighter and returns the inches. The roll may be left out if nothing depends on it."""
    ctx, by = act.ctx, act.fighter.name
    matters = ctx.state.models[name].position or act.action.fact(INTO_TERRAIN)
    if not matters and not ctx.optional_roll(features.PUSH, name):
        return 0
    inches = ctx.number(features.PUSH, rule, by, name) + extra
    common.push(ctx, name, ctx.state.models[by].position, inches, rule)
    return inches


@Procedure
def assail_pins(act: ActionContext) -> bool:
    """Whether Assail pins a target that runs into nothing."""
    return features.is_cultist(act.ctx, act.fighter)


@_ASSAIL.does
def assail(act: ActionContext, target: Fighter) -> None:
    ctx, struck = act.ctx, common.named_by(act.ctx, blasts.CATCHING)
    if not effects.hits_with_bs(act, target, _ASSAIL.rule):
        return
    _shove(act, target.name, _ASSAIL.rule)
    if assail_pins(act):
        common.pin(ctx, target.name, _ASSAIL.rule)
    for name in (target.name, *struck) if struck or act.action.fact(INTO_TERRAIN) else ():
        common.pin(ctx, name, _ASSAIL.rule)
        effects.smite(act, core.fighter(ctx, name), common.improvised(ctx, _ASSAIL.word, 3, 0, 1))


@_CRUSH.does
def crush(act: ActionContext, target: Fighter) -> None:
    if effects.hits_with_bs(act, target, _CRUSH.rule):
        effects.smite(act, target, common.improvised(act.ctx, _CRUSH.word, 0, 0, 0).changed(damage=None))


@_HAILSTORM.does
def hail(act: ActionContext, _: Fighter) -> None:
    ctx = act.ctx
    for name in effects.nearby(act, _HAILSTORM, hooks.bystanders(ctx, act.fighter)):
        target = core.fighter(ctx, name)
        if core.in_play(ctx, name) and effects.hits_with_bs(act, target, _HAILSTORM.rule):
            effects.smite(act, target, common.improvised(ctx, _HAILSTORM.word, 1, 0, 1))


@_FORCE_BLAST.does
def force_blast(act: ActionContext, _: Fighter) -> None:
    ctx, who, rule = act.ctx, act.fighter, _FORCE_BLAST.rule
    cultist = features.is_cultist(ctx, who, "genestealer")
    if cultist and ctx.setting(WIDE_FORCE_BLAST) == "on":
        caught = effects.nearby(act, dataclasses.replace(_FORCE_BLAST, inches=6), hooks.bystanders(ctx, who))
    else:
        caught = effects.nearby(act, _FORCE_BLAST, core.enemies(ctx, who))
    for name in caught:
        inches = _shove(act, name, rule, cultist)
        blocked = act.action.fact(INTO_TERRAIN)
        if blocked and (len(caught) == 1 or ctx.choose(f"{name} hits it", (True, False))):
            common.pin(ctx, name, rule)
            strength = ctx.choose("how far it was pushed", range(inches, 0, -1))
            weapon = common.improvised(ctx, _FORCE_BLAST.word, strength, 0, 1)
            effects.smite(act, core.fighter(ctx, name), weapon)
