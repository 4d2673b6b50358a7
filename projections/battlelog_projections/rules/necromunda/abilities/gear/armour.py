"""Field armour, and the special rules of worn armour. The saves themselves are in the catalogue."""

from battlelog_projections.kernel import Ability, AbilityInstance, Flag, Note, Procedure, Rule, TargetNumber
from ... import casualties, core, hits, timings as when, vocabulary
from ...capabilities import Can, WeaponCan
from ...declarations import Declarations
from ...state import Context
from ...timings import ActionContext, Attack, Hit, Injury, Movement, Save
from .. import common, conditions, hooks

declare = Declarations()

_OVERLAY_SAVES = Note("game", 0)
_DRAINED = Flag("game")
_BURNT_OUT = Flag("game")

BURNOUT, HAUBERK = declare.roll("burnout"), declare.roll("incombustible hauberk", also=("hauberk",))
HOLOCHROMATIC = declare.roll("holochromatic field")

for name in ("flak armour", "mesh armour", "light carapace armour", "armoured undersuit"):
    declare.gear(name, 179)
declare.gear("layered flak armour", 363)
_HEAVY = hooks.adjusts(declare.gear("heavy carapace armour", 215), I=-1)
for plates in (declare.gear("furnace plates", 215), declare.gear("plate mail", 435), _HEAVY):
    plates.needs(vocabulary.FROM_BEHIND).written("The better save is lost when Prone or hit `from behind`")
declare.gear("armoured bodyglove", 251).grants(Can.RESIST_RADIATION).written("No `rad-phage` roll is needed")
declare.gear("hazard suit", 215).grants(Can.RESIST_RADIATION, Can.NEVER_BURN).written(
    "No `blaze` or `rad-phage` roll is needed"
)

_HAUBERK = declare.gear("incombustible hauberk", 293).grants(Can.SMOTHER_FLAMES)
_HAUBERK.written("`hauberk 5` spares that hit its `blaze` roll")
_MANTLE = declare.gear("mantle malifica", None).written("End phase: `Vex tests mantle: willpower 4+4`")
_MANTLE.at(when.END_PHASE)(hooks.owe_roll)
_CERAMITE = declare.gear("ceramite shield", None).needs(vocabulary.FROM_BEHIND)
_HOLOCHROMATIC = declare.gear("holochromatic field", None).grants(Can.GLOW)
_HOLOCHROMATIC.written("`holochromatic field Holt 3` in each attack on its wearer. A 1 drains it at once")


@_HEAVY.at(when.MOVING)
def shorten_charge(movement: Movement, ability: AbilityInstance) -> None:
    if movement.verb == "charges":
        movement.inches -= 1
        movement.notes.append(f'less 1" for {ability.name}')


@declare.gear("armourweave", 179).at(when.SAVING, late=True)
def armourweave(save: Save, ability: AbilityInstance) -> None:
    if save.armour == ability.name:
        save.modifiers.append(("never worse than 6+", max(hooks.save_needed(save) - 6, 0)))


@declare.gear("hardened flak armour", 363).at(when.SAVING)
@declare.gear("hardened layered flak armour", 363).at(when.SAVING)
def hardened(save: Save, _: AbilityInstance) -> None:
    attack = save.hit.attack
    if save.hit.ap < -1 and not attack.melee and not attack.hazard:
        save.modifiers.append(("hardened", 1))


@declare.gear("gutterforged cloak", 293).written("5+ against any harm that no fighter dealt").at(when.SAVING)
def gutterforged_cloak(save: Save, ability: AbilityInstance) -> None:
    if save.hit.attack.hazard and save.base > 5 and save.ctx.choose("an environmental effect", (True, False)):
        save.base, save.armour = 5, ability.name


@declare.gear("scrap shield", 293).at(when.SAVING)
def scrap_shield(save: Save, ability: AbilityInstance) -> None:
    save.modifiers.append((ability.name, save.hit.attack.reaction))


@_HAUBERK.at(when.STRUCK)
def quench(hit: Hit, ability: AbilityInstance) -> None:
    ctx, name = hit.ctx, hit.target.name
    if hooks.has_trait(hit, "Blaze") and ctx.optional_roll(HAUBERK, name):
        hit.quenched = ctx.test(HAUBERK, ability.rule, TargetNumber(5, ability.name), name).passed


@declare.gear("ablative overlay", None).written("+2 to the first save, +1 to the second").at(when.SAVING)
def ablative_overlay(save: Save, ability: AbilityInstance) -> None:
    used = _OVERLAY_SAVES.get(save.ctx, save.fighter.name)
    _OVERLAY_SAVES.set(save.ctx, save.fighter.name, to=used + 1)
    save.modifiers.append((ability.name, max(2 - used, 0)))


@declare.gear("reflec shroud", None).written("The weapon is known by its name").at(when.SAVING)
def reflec_shroud(save: Save, ability: AbilityInstance) -> None:
    if common.is_energy_weapon(save.hit.attack.weapon):
        save.modifiers.append((ability.name, -save.hit.ap))


@hooks.end_phase_roll(declare, _MANTLE, "tests mantle")
def test_mantle(act: ActionContext) -> None:
    if not core.check(act.ctx, act.fighter, "Wil", _MANTLE.rule).passed:
        conditions.madden(act.ctx, act.fighter, _MANTLE.rule)


@_CERAMITE.at(when.SAVING)
def improve_front_save(save: Save, ability: AbilityInstance) -> None:
    save.modifiers.append((ability.name, 2 * hits.faces_attack(save.hit)))


@_CERAMITE.at(when.FACING_INJURY)
def withstand_melta(injury: Injury, _: AbilityInstance) -> None:
    if injury.hit and injury.fatal and injury.fatal.name == "Melta" and hits.faces_attack(injury.hit):
        injury.fatal = None


_CERAMITE.at(when.DECLARING)(hooks.move_is_basic)


@_HOLOCHROMATIC.at(when.TARGETED)
def drain(act: ActionContext, ability: AbilityInstance) -> None:
    ctx, name = act.ctx, act.action.target or ""
    working = common.is_attack(act) and not _DRAINED.get(ctx, name)
    if working and ctx.number(HOLOCHROMATIC, ability.rule, name) == 1:
        _DRAINED.mark(ctx, name)


@_HOLOCHROMATIC.at(when.ATTACKED)
def dazzle(attack: Attack, ability: AbilityInstance) -> None:
    if not _DRAINED.get(attack.ctx, attack.target or ""):
        attack.modifiers.append((ability.name, -1 if attack.melee else -2))


def _field(name: str, hint: str) -> Ability:
    item = declare.gear(declare.roll(name, also=(name.removesuffix(" field"),)), 216)
    return item.written(f"`{name} 5` for each hit, before its `wound`. {hint}")


def _deflects(hit: Hit, ability: AbilityInstance, needed: int) -> bool:
    ctx, name, weapon = hit.ctx, hit.target.name, hit.attack.weapon
    useless = hit.negated or hit.attack.hazard or weapon.can(WeaponCan.IGNORES_ARMOUR)
    if useless or not ctx.optional_roll(ability.name, name):
        return False
    target_number = TargetNumber(needed, ability.name, words=("saved", "not saved"))
    dice = 1 + weapon.can(WeaponCan.BREAKS_SHIELDS)
    rolls = [ctx.test(ability.name, ability.rule, target_number, name).passed for _ in range(dice)]
    if all(rolls):
        hooks.shrug_off(hit)
    return all(rolls)


@Procedure
def flash(ctx: Context, name: str, rule: Rule) -> None:
    """Dazzles someone near a conversion field."""
    conditions.blind(ctx, name, rule)


@_field("conversion field", "Those near are then `blind`").at(when.STRUCK)
def conversion_field(hit: Hit, ability: AbilityInstance) -> None:
    ctx, who = hit.ctx, hit.target
    if not _deflects(hit, ability, 5):
        return
    for name in hooks.around(ctx, who.name, 3, ability.rule, hooks.bystanders(ctx, who)):
        flash(ctx, name, ability.rule)


@_field("displacer field", "With positions, `direction Holt 3` follows").at(when.STRUCK)
def displacer_field(hit: Hit, ability: AbilityInstance) -> None:
    ctx, name, inches = hit.ctx, hit.target.name, hit.strength
    if not inches or not _deflects(hit, ability, 4):
        return
    for other in ctx.state.models[name].contacts:
        casualties.disengage(ctx, name, other, ability.rule)
    common.move_at_random(ctx, name, inches, ability.rule)


@_field("refractor field", "A save is followed by `burnout 3`").at(when.STRUCK)
def refractor_field(hit: Hit, ability: AbilityInstance) -> None:
    ctx, name = hit.ctx, hit.target.name
    working = not _BURNT_OUT.get(ctx, name)
    if working and _deflects(hit, ability, 5) and ctx.number(BURNOUT, ability.rule, name) == 1:
        _BURNT_OUT.mark(ctx, name)
