"""The weapon traits that differ, and the conditions that they inflict."""

from battlelog_projections.kernel import AbilityInstance, Flag, Rule, TargetNumber
from ..necromunda import casualties, close_combat, core, timings as when, vocabulary
from ..necromunda.abilities import blaze, common
from ..necromunda.abilities.traits import (
    damage,
    handling,
    inflicted_conditions,
    knockback_drag_impale,
    markers,
)
from ..necromunda.capabilities import Can
from ..necromunda.state import Context
from ..necromunda.timings import ActionContext, Ammo, Fight, Hit, Injury
from .declarations import Declarations

declare = Declarations()

_UNSTABLE_ROLLED = Flag("activation")

UNSTABLE = declare.roll("unstable")
declare.setting(
    damage.BEATING_TOUGHNESS,
    "What Toxin, Gas and Pulverise need against Toughness.",
    "equal or higher",
    "higher",
)

for _name in ("Toxin", "Gas", "Pulverise", "Versatile"):
    declare.amend("trait", _name)
declare.amend("trait", "Knockback").written(
    "`knocked into terrain` adds the Damage. A Blast or template rolls `knockback 4` for each fighter."
    " In a fight, `-> Holt active` says that the attacker did not follow up"
)
declare.amend("trait", "Smoke")
_DEMOLITIONS = declare.amend("trait", "Demolitions").written(
    "`Vex plants demo charge: ammo 5`; `catching Holt`"
)
_BURNING = declare.amend("condition", "Blaze")
_BLAZE = declare.amend("trait", "Blaze", blaze.ignite).written("`blaze 4`. Further hits need not roll")
_RAD_PHAGE = declare.amend("trait", "Rad-Phage", inflicted_conditions.rad_phage)
_RAD_PHAGE.written("`rad-phage 4`. Further hits need not roll")
_DISARMED = declare.amend(
    "condition", "Disarmed", inflicted_conditions.fight_bare_handed, inflicted_conditions.end_condition
)
_UNSTABLE = declare.amend("trait", "Unstable", handling.unstable).written(
    "`firepower ammo, ammo 2, unstable 4`"
)


@_BURNING.at(when.DECLARING)
def too_busy_to_react(act: ActionContext, ability: AbilityInstance) -> None:
    if act.action.verb == common.REACTS:
        act.ctx.fault(ability.rule, f"{act.fighter.name} is on fire, and cannot make Reaction attacks.")


@declare.override(blaze.drops_to_extinguish)
def drops_to_extinguish(ctx: Context) -> bool:
    return ctx.choose("go Prone to put out the flames", (True, False))


@_BLAZE.at(when.AFTER_HIT)
def ignite(hit: Hit, ability: AbilityInstance) -> None:
    if hit.first or hit.ctx.optional_roll(blaze.BLAZE, hit.target.name, advisable=False):
        blaze.ignite(hit, ability)


@_RAD_PHAGE.at(when.AFTER_HIT)
def irradiate(hit: Hit, ability: AbilityInstance) -> None:
    if hit.first or hit.ctx.optional_roll(inflicted_conditions.RAD_PHAGE, hit.target.name, advisable=False):
        inflicted_conditions.rad_phage(hit, ability)


def plant(act: ActionContext) -> None:
    if act.action.distance:
        act.ctx.fault(_DEMOLITIONS.rule, f"Planting a charge gives {act.fighter.name} no move.")
    markers.set_off(act)


declare.amend_action("plants", rule=_DEMOLITIONS.rule, carry_out=plant)


@declare.amend("trait", "Digi").at(when.DECLARING)
def no_extra_shot(act: ActionContext, ability: AbilityInstance) -> None:
    if act.action.verb == "shoots" and len(act.weapons) > 1:
        act.ctx.fault(ability.rule, "A Digi weapon adds an attack in close combat, and no shot.")


@declare.amend("trait", "Disarm", inflicted_conditions.disarm).at(when.HIT)
def disarm(hit: Hit, ability: AbilityInstance) -> None:
    if hit.natural >= (ability.x if ability.argument else 6):
        common.set_condition(hit.ctx, hit.target.name, inflicted_conditions.DISARMED, ability.rule)


@_DISARMED.at(when.DECLARING)
def react_bare_handed(act: ActionContext, ability: AbilityInstance) -> None:
    if act.action.verb == common.REACTS and act.weapons:
        act.ctx.fault(
            ability.rule, f"{act.fighter.name} was disarmed for the round, and could only react unarmed."
        )


@(
    declare.amend("trait", "Graviton Pulse", markers.crush)
    .written("`graviton 5` in place of `wound`, with no `save`")
    .at(when.HIT)
)
def crush(hit: Hit, ability: AbilityInstance) -> None:
    full_damage = hit.damage
    markers.crush(hit, ability)
    hit.damage, hit.no_save = full_damage or 1, "a Graviton Pulse allows no armour save"


@declare.override(knockback_drag_impale.land)
def land(hit: Hit, rule: Rule) -> None:
    ctx, name = hit.ctx, hit.target.name
    engaged = ctx.status(name) == vocabulary.ENGAGED
    if engaged and (hit.attack.melee or ctx.choose("knocked out of contact", (False, True))):
        casualties.set_status(ctx, name, vocabulary.ACTIVE, rule)


@(
    declare.amend("trait", "Melta")
    .written("No `injury` roll at Short range, or if it has none")
    .at(when.INJURING)
)
def melt_at_any_range(injury: Injury, ability: AbilityInstance) -> None:
    hit = injury.hit
    if hit and hit.damage is not None and not hit.attack.weapon.number("range_short"):
        injury.fatal = ability.rule


@declare.amend("trait", "Paired", handling.paired).at(when.FIGHTING)
def paired(fight: Fight, ability: AbilityInstance) -> None:
    """The trait is not in the core book, so a charge may add its usual bonuses to the doubling, or not."""
    if core.can(fight.ctx, fight.fighter, Can.RIDE):
        return
    handling.paired(fight, ability)
    if fight.charging:
        fight.bonuses[ability.name] = fight.ctx.choose("attacks beyond the doubling", (2, 1, 0))


@declare.override(markers.roll_to_remove)
def roll_to_remove(ctx: Context, counter: str) -> TargetNumber:
    if counter == "smoke cloud":
        return TargetNumber(4, f"to remove the {counter}", under=True)
    return markers.roll_to_remove.original(ctx, counter)


@_UNSTABLE.at(when.AMMO_CHECKED)
def overheat(ammo: Ammo, ability: AbilityInstance) -> None:
    ctx, who = ammo.ctx, ammo.fighter
    if ammo.reloading:
        return
    first = _UNSTABLE_ROLLED.use(ctx, str(ctx.seq), ammo.weapon.use.weapon)
    if not first and not ctx.optional_roll(UNSTABLE, who.name, advisable=False):
        return
    safe = TargetNumber(4, "not to overheat", words=("safe", "overheating"))
    if ctx.test(UNSTABLE, ability.rule, safe, who.name).passed or not core.in_play(ctx, who.name):
        return
    if core.can(ctx, who, Can.DRIVE):
        ctx.unsupported("An Unstable weapon's Catastrophic Hit on its own vehicle")
    else:
        casualties.set_status(ctx, who.name, vocabulary.OUT_OF_ACTION, ability.rule)
        casualties.nerve_checks(ctx, who)


@declare.override(close_combat.sidearms_react_from_afar)
def sidearms_react_from_afar(ctx: Context) -> bool:
    return False
