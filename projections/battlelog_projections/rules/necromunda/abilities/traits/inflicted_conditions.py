"""Weapon traits that inflict a condition or a check on the target, such as Concussion, Fear and Web."""

from battlelog_projections.kernel import AbilityInstance, TargetNumber
from ... import casualties, core, hits, timings as when, vocabulary
from ...capabilities import Can, WeaponCan
from ...declarations import Declarations
from ...state import VariableScopeNote
from ...timings import ActionContext, Fight, Hit, HookContext, Injury
from .. import common, conditions

declare = Declarations()

HINDERED = VariableScopeNote()

RAD_PHAGE = declare.roll("rad-phage", also=("rad phage", "radphage", "rad"))
DISARMED, ENTANGLED = declare.condition("disarmed"), declare.condition("entangled")
_DISARMED = declare.cited("condition", "Disarmed", 44)
_DISARMED.written("`-> Holt disarmed`: Holt `reacts against` with no weapon")
_ENTANGLED = declare.cited("condition", "Entangled", 44)
_ENTANGLED.written("`-> Holt entangled`: Holt's reaction is at -2")
common.ends_with_the_round(_DISARMED, DISARMED)
common.ends_with_the_round(_ENTANGLED, ENTANGLED)


@declare.trait("Concussion", 44).written("`-> Holt concussed`").at(when.AFTER_HIT)
def concussion(hit: Hit, ability: AbilityInstance) -> None:
    common.set_condition(hit.ctx, hit.target.name, conditions.CONCUSSION, ability.rule)


@declare.trait("Cursed", 44).written("`willpower Holt 2+3 -> Holt insane`").at(when.AFTER_HIT)
def cursed(hit: Hit, ability: AbilityInstance) -> None:
    ctx, who = hit.ctx, hit.target
    sane = conditions.INSANITY not in ctx.state.models[who.name].conditions
    matters = sane and core.in_play(ctx, who.name) and not core.can(ctx, who, Can.KEEP_SANE)
    rolled = matters or ctx.optional_roll(vocabulary.WILLPOWER, who.name, advisable=False)
    if rolled and not core.check(ctx, who, "Wil", ability.rule).passed:
        conditions.madden(ctx, who, ability.rule)


def _hinder_reaction(hit: Hit, condition: str, ability: AbilityInstance) -> None:
    if hit.attack.melee and not hit.attack.reaction:
        common.set_condition(hit.ctx, hit.target.name, condition, ability.rule)
        HINDERED.set(hit.ctx, condition, hit.target.name, to=True, scope="activation")


def _hinders_this_reaction(trigger: HookContext, condition: str) -> bool:
    """Whether the condition came from the attacks that the fighter is now reacting to."""
    return bool(HINDERED.get(trigger.ctx, condition, trigger.fighter.name))


@declare.trait("Disarm", 44).written("`-> Holt disarmed`").at(when.HIT)
def disarm(hit: Hit, ability: AbilityInstance) -> None:
    if hit.natural >= (ability.x if ability.argument else 6):
        _hinder_reaction(hit, DISARMED, ability)


@_DISARMED.at(when.DECLARING)
def fight_bare_handed(act: ActionContext, ability: AbilityInstance) -> None:
    if act.action.verb == common.REACTS and act.weapons and _hinders_this_reaction(act, DISARMED):
        act.ctx.fault(ability.rule, f"{act.fighter.name} was disarmed and could only react unarmed.")


@declare.trait("Entangle", 44).grants(WeaponCan.NEVER_PARRIED).written("`-> Holt entangled`").at(when.HIT)
def entangle(hit: Hit, ability: AbilityInstance) -> None:
    if hit.natural == 6:
        _hinder_reaction(hit, ENTANGLED, ability)


@_ENTANGLED.at(when.FIGHTING)
def struggle(fight: Fight, ability: AbilityInstance) -> None:
    if fight.reaction and _hinders_this_reaction(fight, ENTANGLED):
        fight.modifiers.append((ability.name, -2))


@_DISARMED.at(when.ACTED)
@_ENTANGLED.at(when.ACTED)
def end_condition(act: ActionContext, ability: AbilityInstance) -> None:
    common.set_condition(act.ctx, act.fighter.name, ability.name.lower(), ability.rule, on=False)


@declare.trait("Fear", 44).written("`nerve Holt 2+3 -> Holt broken` in place of `injury`").at(when.INJURING)
def fear(injury: Injury, ability: AbilityInstance) -> None:
    ctx, who, hit = injury.ctx, injury.fighter, injury.hit
    injury.dice = 0
    if hit and core.in_play(ctx, who.name):
        danger = ctx.state.models[hit.attacker.name].position
        casualties.check_nerve(ctx, who, danger, (ability.name, -2), even_prone=True)


@declare.trait("Flash", 45).written("`initiative Holt 2 -> Holt blind` in place of `wound`").at(when.HIT)
def flash(hit: Hit, ability: AbilityInstance) -> None:
    def dazzle(hit: Hit) -> bool:
        reflexes = "Hnd" if hit.target.base("Hnd") else "I"
        if not core.check(hit.ctx, hit.target, reflexes, ability.rule).passed:
            conditions.blind(hit.ctx, hit.target.name, ability.rule)
        return False

    hit.wounding = dazzle


@declare.trait("Gunk", 45).written("`-> Holt gunked`").at(when.AFTER_HIT)
def gunk(hit: Hit, ability: AbilityInstance) -> None:
    common.set_condition(hit.ctx, hit.target.name, conditions.GUNKED, ability.rule)


@declare.trait("Rad-Phage", 47).written("`rad-phage 4` for each hit").at(when.AFTER_HIT)
def rad_phage(hit: Hit, ability: AbilityInstance) -> None:
    ctx, who = hit.ctx, hit.target
    present = core.in_play(ctx, who.name) and not core.can(ctx, who, Can.RESIST_RADIATION)
    if not present and not ctx.optional_roll(RAD_PHAGE, who.name, advisable=False):
        return
    result = ctx.test(RAD_PHAGE, ability.rule, TargetNumber(4, ability.name), hit.attacker.name, who.name)
    if result.passed and present:
        effect = common.shed_flesh_wound if who.abilities.has("Rad-Phaged") else casualties.flesh_wound
        effect(ctx, who, ability.rule)


@declare.trait("Web", 49).written("`wound 4 -> Holt webbed`, with no `save` or `injury`").at(when.HIT)
def web(hit: Hit, ability: AbilityInstance) -> None:
    hit.wounding = hit.wounding or hits.roll_to_wound
    hit.no_save = "a Web weapon allows none"
    hit.harm = lambda hit: conditions.web(hit.ctx, hit.target.name, ability.rule)
