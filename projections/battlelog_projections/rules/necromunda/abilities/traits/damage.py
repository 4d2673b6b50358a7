"""Weapon traits that change the wound roll, the save or the Damage, such as Toxin, Power and Rending."""

from battlelog_projections.kernel import AbilityInstance, TargetNumber
from battlelog_schemas.catalogue.names import key
from battlelog_schemas.vocabulary import D3
from ... import casualties, core, hits, timings as when, vocabulary
from ...capabilities import WeaponCan
from ...declarations import Declarations
from ...timings import ActionContext, Attack, Hit, Injury, Save
from .. import common, hooks

declare = Declarations()

BEATING_TOUGHNESS = declare.setting(
    "toxin roll",
    "Toxin, Gas and Pulverise need a die higher than Toughness in this book, and equal or higher in others.",
    "higher",
    "equal or higher",
)
HEX_DAEMONS = declare.setting(
    "hexagrammatic daemons", "House rule, p. 45: Hexagrammatic also doubles Damage against the possessed."
)
TOXIN, GAS = declare.roll("toxin", role="wound"), declare.roll("gas", role="wound")
PULVERISE, SCATTERSHOT = declare.roll("pulverise", also=("pulverize",)), declare.roll("scattershot")
DEFOLIATE = declare.roll("defoliate", D3)
PLANTS, POSSESSED = declare.fact("carnivorous plants", "number"), declare.fact("target possessed")

DEFOLIATING = declare.trait("Defoliate", 44).needs(PLANTS)
DEFOLIATING.written("`carnivorous plants 2` were hit, so `defoliate 3 1` (a D3 of Damage tokens each)")
_PSYKER = "A psyker has `rules: Unsanctioned Psyker` or `Sanctioned Psyker`"
HEXAGRAMMATIC = declare.trait("Hexagrammatic", 45)
HEXAGRAMMATIC.written(f"{_PSYKER}. The house rule needs `target possessed`")
SHIELD = declare.trait("Shield", 48).written("It counts while carried, unless the attack is `from behind`")


def beats_toughness(hit: Hit, purpose: str, ability: AbilityInstance) -> bool:
    toughness = hits.toughness_against(hit)
    higher = hit.ctx.setting(BEATING_TOUGHNESS) == "higher"
    label = f"{'higher than' if higher else 'at least'} Toughness {toughness}, or a natural 6"
    needed = min(toughness + higher, 6)
    target_number = TargetNumber(needed, label, (("poison", hit.poison_bonus),), always_passes=(6,))
    if purpose == PULVERISE:
        return hit.ctx.test(purpose, ability.rule, target_number, hit.attacker.name, hit.target.name).passed
    return hits.test_against_target(hit, purpose, ability.rule, target_number).passed


def _poisons(hit: Hit, purpose: str, ability: AbilityInstance) -> bool:
    """Rolls Gas or Toxin against Toughness. Against a Rad-Phaged fighter the lower of two dice counts."""
    first = beats_toughness(hit, purpose, ability)
    twice = hit.target.abilities.has("Rad-Phaged") and hit.ctx.optional_roll(purpose, hit.target.name)
    return (not twice or beats_toughness(hit, purpose, ability)) and first


@declare.trait("Backstab", 43).needs(vocabulary.FROM_BEHIND).written("`from behind`").at(when.HIT)
def backstab(hit: Hit, ability: AbilityInstance) -> None:
    if hit.strength is not None and hits.from_behind(hit):
        hit.strength += ability.x


@DEFOLIATING.at(when.ACTED)
def wither_plants(act: ActionContext, ability: AbilityInstance) -> None:
    for _ in range(core.declared_count(act.ctx, PLANTS) or 0):
        act.ctx.number(DEFOLIATE, ability.rule, act.fighter.name)


@DEFOLIATING.at(when.INJURED)
def destroy_zombies(injury: Injury, ability: AbilityInstance) -> None:
    if "out" in injury.results and "brainleaf" in key(injury.fighter.model.type):
        casualties.set_status(injury.ctx, injury.fighter.name, vocabulary.OUT_OF_ACTION, ability.rule)


@declare.trait("Force", 45).written(_PSYKER).at(when.ARMING)
def force(attack: Attack, _: AbilityInstance) -> None:
    if attack.fighter.abilities.has("Psyker"):
        hooks.give_trait(attack, "Power", "Sever")


@declare.trait("Gas", 45).grants(WeaponCan.NO_PINNING).written("`gas 5` in place of `wound`").at(when.HIT)
def gas(hit: Hit, ability: AbilityInstance) -> None:
    hit.wounding = lambda hit: _poisons(hit, GAS, ability)
    hit.damage, hit.no_save = None, "Gas allows none"


@HEXAGRAMMATIC.at(when.HIT, late=True)
def hex_psykers(hit: Hit, _: AbilityInstance) -> None:
    possessed = hit.ctx.fact(POSSESSED) and hit.ctx.setting(HEX_DAEMONS) == "on"
    if possessed or hit.target.abilities.has("Psyker"):
        hit.add_damage(hit.damage or 0)


@HEXAGRAMMATIC.at(when.TARGET_SAVING)
def ignore_wyrd_saves(save: Save, _: AbilityInstance) -> None:
    find = save.ruleset.abilities.find
    save.modifiers = [(name, by) for name, by in save.modifiers if not find(("power",), name)]
    if find(("power",), save.armour):
        worn = hits.armour(save.hit)
        save.base, save.armour = worn.base, worn.armour


@declare.trait("Melta", 46).written("No `injury` roll at Short range").at(when.INJURING)
def melta(injury: Injury, ability: AbilityInstance) -> None:
    if injury.hit and injury.hit.attack.band == "short" and injury.hit.damage is not None:
        injury.fatal = ability.rule


@declare.trait("Phase", 46).grants(WeaponCan.IGNORES_ARMOUR).at(when.TARGET_SAVING)
def phase(save: Save, _: AbilityInstance) -> None:
    if save.base == hits.NO_ARMOUR:
        save.hit.no_save = "a Phase weapon ignores armour"


@declare.trait("Power", 47).grants(WeaponCan.BEATS_PARRY).at(when.HIT)
def power(hit: Hit, _: AbilityInstance) -> None:
    if hit.natural == 6:
        hit.add_damage(1)
        hit.no_save = "a Power weapon hit on a natural 6"


@declare.trait("Pulverise", 47).written("`pulverise 5`, due if an Injury die shows `flesh`").at(when.INJURED)
def pulverise(injury: Injury, ability: AbilityInstance) -> None:
    # With no Flesh Wound to change the die decides nothing, so it may be left unrolled.
    hit, results = injury.hit, injury.results
    matters = "flesh" in results and "out" not in results
    rolled = matters or injury.ctx.optional_roll(PULVERISE, injury.fighter.name, advisable=False)
    if rolled and hit and beats_toughness(hit, PULVERISE, ability) and "flesh" in results:
        results[results.index("flesh")] = "serious"


@declare.trait("Rending", 48).at(when.WOUNDED)
def rending(hit: Hit, _: AbilityInstance) -> None:
    if hit.wound_roll == 6:
        hit.add_damage(1)


@declare.trait("Scattershot", 48).written("`scattershot 3`, then that many `wound` dice").at(when.HIT)
def scattershot(hit: Hit, ability: AbilityInstance) -> None:
    hit.wound_rolls = hit.ctx.number(SCATTERSHOT, ability.rule, hit.attacker.name, hit.target.name)


@declare.trait("Seismic", 48).grants(WeaponCan.ALWAYS_PINS).at(when.WOUNDED)
def seismic(hit: Hit, _: AbilityInstance) -> None:
    if hit.wound_roll == 6:
        hit.no_save = "a Seismic weapon wounded on a natural 6"


@declare.trait("Sever", 48).written("No `injury` roll").at(when.INJURING)
def sever(injury: Injury, ability: AbilityInstance) -> None:
    if injury.hit and injury.hit.damage is not None:
        injury.fatal = ability.rule


@SHIELD.at(when.WEAPON_SAVING)
def shield(save: Save, ability: AbilityInstance) -> None:
    if hits.faces_attack(save.hit):
        bonus = (ability.name, 1 + save.hit.attack.melee)
        save.modifiers = [*common.without(save.modifiers, ability.name), bonus]


@declare.trait("Shield Breaker", 48).grants(WeaponCan.BREAKS_SHIELDS).at(when.TARGET_SAVING)
def shield_breaker(save: Save, _: AbilityInstance) -> None:
    save.modifiers = common.without(save.modifiers, SHIELD.name)


@declare.trait("Shock", 48).written("No `wound` roll for a natural 6 to hit").at(when.HIT)
def shock(hit: Hit, _: AbilityInstance) -> None:
    if hit.natural == 6:
        hit.wounding = lambda _: True


@declare.trait("Shred", 48).at(when.WOUNDED)
def shred(hit: Hit, _: AbilityInstance) -> None:
    if hit.wound_roll == 6:
        hit.ap *= 2


@declare.trait("Toxin", 49).written("`toxin 5` in place of `wound`").at(when.HIT)
def toxin(hit: Hit, ability: AbilityInstance) -> None:
    hit.wounding = lambda hit: _poisons(hit, TOXIN, ability)
    hit.damage = None
