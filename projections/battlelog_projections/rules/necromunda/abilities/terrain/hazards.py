"""Terrain features with rules of their own, such as toxic sludge and fuel drums (pp. 26, 51-64 and 83-84)."""

from collections.abc import Callable

from battlelog_projections.kernel import AbilityInstance, Rule, TargetNumber
from battlelog_schemas.events import Declared
from battlelog_schemas.vocabulary import D3, Verb
from ... import blasts, casualties, core, end_phase, hits, timings as when, vocabulary, weapons
from ...declarations import Declarations
from ...fighters import Fighter, WieldedWeapon, unarmed
from ...timings import ActionContext, Attack, Check, Cost, Hit
from .. import common, conditions, hooks
from . import crossing, features
from .features import feature

declare = Declarations()

HITS, EXPLOSION = declare.roll("hits"), declare.roll("explosion")
FEW_HITS, FOOTING = declare.roll("few hits", D3), declare.roll("footing")
SLUDGE, SPORES, HATCHLINGS = (declare.roll("sludge"), declare.roll("spores"), declare.roll("hatchlings"))
Harm = Callable[[ActionContext, Fighter, Rule], None]
TARGET_IN_SLUDGE = "target in toxic sludge"

_SLUDGE = feature(
    declare, "Toxic Sludge", 26,
    f"`{TARGET_IN_SLUDGE}` on an attack. End phase: `Holt tests sludge: sludge 1`", TARGET_IN_SLUDGE,
)  # fmt: skip
_FURNACE = feature(
    declare, "Furnace Floor", 53, "`across furnace` on a shot; a fall is into a `pitfall`", "across furnace"
)
_IMPERIALIS = feature(
    declare, "Holy Imperialis", 53, "`holy imperialis` on a line with the actor's `willpower`"
)
_GENERATORS = feature(
    declare, "Malfunctioning Generatoria", 54,
    "`between generators`: `few hits 2` (a D3), `wound 4 4`", "between generators",
)  # fmt: skip
_SEWER = feature(declare, "Open Sewer", 54, "`open sewer` on a move or a first line: `footing 3`")
_FUEL = feature(declare, "Free Fuel", 55, "`free fuel` on a shot or a reload near promethium or a Gunk Tank")
_SLICK = feature(declare, "Fuel Slick", 55, "`fuel slick` on a move: `initiative 2`")
_BURNING = feature(
    declare, "Still Burning", 53, "`still burning` on a move into the fire: `wound 4, blaze 2`"
)
_SMOKESTACK = feature(
    declare, "Smokestacks", 57, "`smokestack` on the actor's line makes a move Basic", "smokestack"
)
_FUMES = feature(
    declare, "Flammable Fumes", 57, "`flammable fumes` on an attack at someone near an active smokestack"
)
_TURBINE = feature(
    declare,
    "Ventilation Turbine",
    58,
    "`ventilation turbine` on the last line: `footing 3`, and perhaps `push 2`",
)
_VENOMGORSE = feature(
    declare,
    "Barbed Venomgorse",
    60,
    "`barbed venomgorse` on a move: `initiative 2, wound 4`. Its Wasting Toxin is not followed",
)
_SPINES = feature(
    declare,
    "Shardwrack Spines",
    61,
    "`shardwrack spines` on a move: `initiative 2, wound 5`. Its shots are an effect",
)
_FUNGUS = feature(declare, "Fungus Sprawl", 61, "`fungus sprawl` on the last line: `spores 4, injury flesh`")
_RITUAL = feature(
    declare, "Cult Ritual Chamber", 62, "`ritual circle` on the last line: `willpower 3+3`", "ritual circle"
)
_FLOOD = feature(
    declare,
    "Flooded Passage",
    62,
    "`flooded passage` on a move: `footing 4`. End phase, if Prone: `Holt tests sludge`",
)
_NEST = feature(
    declare, "Xenos Nesting Chamber", 64,
    "`egg sac` on the last line: `hatchlings 2, hits 3, wound 6 1 2`", "egg sac",
)  # fmt: skip


def _declare_device(name: str, page: int, verb: str, cost: Cost, modifier: int = 0) -> None:
    """Declares a device that is operated by an Intelligence check. Its effect is not checked."""
    found = declare.cited("terrain", name, page).needs("that it is within reach")
    found.written(f"`Vex {verb}: intelligence 4+4`. What follows is written as an effect")

    @declare.action(verb, Verb(), found.rule, cost, prompted=False)
    def work(act: ActionContext) -> None:
        core.check(act.ctx, act.fighter, "Int", found.rule, (name, modifier))


_declare_device("Ancient Terminal", 52, "accesses ancient terminal", "double", -2)
_declare_device("Archaeotech Device", 52, "activates device", "basic")
_declare_device("Cranes and Servohaulers", 52, "jury-rigs", "double")


def _declare_explosive(name: str, page: int, word: str, total: int, harm: Harm, hint: str) -> None:
    """Declares terrain that may explode when hit. The explosion is logged as the attacker's next line."""
    found = declare.cited("terrain", name, page).needs("who is caught")
    verb, form = f"ruptures {word}", Verb(weapon="with", facts=(blasts.CATCHING,))
    found.written(f"After the attack, `Vex {verb} with boltgun, catching Holt: explosion 5`, then {hint}")

    @features.free_action(declare, verb, form, found.rule, vocabulary.STATUSES)
    def burst(act: ActionContext) -> None:
        ctx, who = act.ctx, act.fighter
        own = core.value(ctx, who, "S")
        strength = ("Strength", _weapon(act).scaled("strength", own) or 0)
        target_number = TargetNumber(total, f"a total of {total}", (strength,), words=("bursting", "holding"))
        if ctx.test(EXPLOSION, found.rule, target_number, who.name).passed:
            for victim in common.named_by(ctx, blasts.CATCHING):
                harm(act, core.fighter(ctx, victim), found.rule)


def _weapon(act: ActionContext) -> WieldedWeapon:
    ctx, who, rule = act.ctx, act.fighter, act.ctx.default_rule
    if named := weapons.named(ctx, who, act.action.weapons[:1], lambda _: True, rule):
        return named[0]
    return weapons.one_of(ctx, who, [*who.all_weapons(), unarmed(ctx.ruleset.abilities)], rule)


def _fireball(act: ActionContext, victim: Fighter, rule: Rule) -> None:
    common.pin(act.ctx, victim.name, rule)
    features.strike(act.ctx, victim, "explosion", (5, 0, 2), "Blaze")


def _plasma(act: ActionContext, victim: Fighter, rule: Rule) -> None:
    if not core.check(act.ctx, victim, "I", rule).passed:
        features.strike(act.ctx, victim, "plasma", (5, -1, 2))


def _jet(act: ActionContext, victim: Fighter, rule: Rule) -> None:
    if core.check(act.ctx, victim, "I", rule).passed:
        return
    if _weapon(act).abilities.has("Blaze"):
        features.strike(act.ctx, victim, "burning fuel", (4, -1, 1), "Blaze")
    else:
        conditions.blind(act.ctx, victim.name, rule)


def _fumes(act: ActionContext, victim: Fighter, rule: Rule) -> None:
    ctx, toughness = act.ctx, core.toughness(act.ctx, victim)
    target_number = TargetNumber(toughness, f"Toughness {toughness}", always_passes=(6,))
    if ctx.test(SPORES, rule, target_number, victim.name).passed:
        hooks.roll_injury(ctx, victim)


_declare_explosive("Stills", 26, "still", 8, _fumes, "`spores Holt 4, injury Holt flesh`")
_declare_explosive("Fuel Drums & Ammo Crates", 52, "drums", 7, _fireball, "`wound Holt 4, blaze Holt 2`")
_declare_explosive("Promethium Caches", 55, "cache", 7, _fireball, "`wound Holt 4, blaze Holt 2`")
_declare_explosive(
    "Plasma Generators & Pipes", 55, "plasma pipe", 9, _plasma, "`initiative Holt 2, wound Holt 4`"
)
_declare_explosive("Promethium Pipes & Reservoirs", 56, "fuel pipe", 9, _jet, "`initiative Holt 2`")
_declare_explosive("Gunk Tank", 84, "gunk tank", 9, _jet, "`initiative Holt 2`")

_CLAW = declare.cited("terrain", "Industrial Claws & Hooks", 53).needs("that it is within reach")
_CLAW.written("`Vex triggers claw on Holt: initiative Holt 2, wound 4`")
_MEDICAE = declare.cited("terrain", "Medicae Station", 54).needs("that it is within reach")
_MEDICAE.written("`Holt uses medicae station: intelligence 4+4`, in place of `recovers`")


@declare.action(
    "triggers claw on", Verb(target="required", role="attack"), _CLAW.rule, "basic", prompted=False
)
def trigger_claw(act: ActionContext) -> None:
    victim = common.chosen_target(act, _CLAW.rule, None, friendly=False)
    if not core.check(act.ctx, victim, "I", _CLAW.rule).passed:
        features.strike(act.ctx, victim, "claw", (5, 0, 1))


@crossing.mishap(declare, "uses medicae station", Verb(), _MEDICAE.rule)
def use_medicae_station(act: ActionContext) -> None:
    ctx, who, rule = act.ctx, act.fighter, _MEDICAE.rule
    end_phase.announce(ctx, Declared(end_phase.RECOVER, who.name))
    if (status := ctx.status(who.name)) != vocabulary.SERIOUSLY_INJURED:
        ctx.fault(rule, f"{who.name} is {status}, not Seriously Injured.")
    passed = core.check(ctx, who, "Int", rule).passed
    casualties.set_status(ctx, who.name, vocabulary.PINNED if passed else vocabulary.OUT_OF_ACTION, rule)
    if passed:
        casualties.flesh_wound(ctx, who, rule)


@crossing.mishap(declare, "tests sludge", Verb(), _SLUDGE.rule)
def sink(act: ActionContext) -> None:
    if not act.ctx.test(SLUDGE, _SLUDGE.rule, TargetNumber(2, "to survive it"), act.fighter.name).passed:
        casualties.set_status(act.ctx, act.fighter.name, vocabulary.OUT_OF_ACTION, _SLUDGE.rule)


@_SLUDGE.at(when.STRUCK)
def corrode(hit: Hit, _: AbilityInstance) -> None:
    hit.toughness_bonus -= not common.is_actor(hit.ctx, hit.target)


_FURNACE.at(when.TO_HIT)(hooks.hinder_shot)


@_IMPERIALIS.at(when.CHECKING)
def inspire(check: Check, ability: AbilityInstance) -> None:
    if check.key == "Wil" and common.is_actor(check.ctx, check.fighter):
        check.modifiers.append((ability.name, -2 if features.is_cultist(check.ctx, check.fighter) else 2))


@_GENERATORS.at(when.ACTED)
def arc_across(act: ActionContext, ability: AbilityInstance) -> None:
    ctx, who = act.ctx, act.fighter
    common.pin(ctx, who.name, ability.rule)
    count = ctx.number(FEW_HITS, ability.rule, who.name)
    features.strike(ctx, who, "generators", (4, 0, 1), "Rending", count=count)


@_SEWER.at(when.BEGINNING)
def sweep_away(act: ActionContext, ability: AbilityInstance) -> None:
    ctx, who = act.ctx, act.fighter
    if ctx.status(who.name) == vocabulary.PINNED and common.starts_activation(act):
        act.stopped = True
        features.take_out(ctx, who, ability.rule)
    elif not features.roll_plus_strength(act, FOOTING, ability.rule, 7):
        act.stopped = True
        ctx.move(who.name, core.value(ctx, who, "M") + 3, ability.rule, may=True)
        common.pin(ctx, who.name, ability.rule)


@_FLOOD.at(when.BEGINNING)
def wade(act: ActionContext, ability: AbilityInstance) -> None:
    if act.action.verb == "moves":
        act.stopped |= not features.roll_plus_strength(act, FOOTING, ability.rule, 7)
    elif act.cost != "free":
        act.ctx.fault(ability.rule, f"{act.fighter.name} is in the water, and can only move.")


@_FUEL.at(when.ARMING)
def tap_the_supply(attack: Attack, _: AbilityInstance) -> None:
    weapon = attack.weapon
    if weapon.abilities.has("Blaze"):
        scarce = weapon.abilities.has("Scarce")
        attack.weapon = weapon.changed(remove=("Scarce",)) if scarce else weapon.changed(add=("Plentiful",))


def _stumbles(act: ActionContext, ability: AbilityInstance) -> bool:
    ctx, who = act.ctx, act.fighter
    return core.in_play(ctx, who.name) and not core.check(ctx, who, "I", ability.rule).passed


@_SLICK.at(when.BEGINNING)
def slip_short(act: ActionContext, ability: AbilityInstance) -> None:
    ctx, who = act.ctx, act.fighter
    if act.action.verb == "charges" and _stumbles(act, ability):
        act.stopped = True
        ctx.move(who.name, core.value(ctx, who, "M") + 6, ability.rule)
        common.pin(ctx, who.name, ability.rule)


@_SLICK.at(when.ACTED)
def slip(act: ActionContext, ability: AbilityInstance) -> None:
    if act.action.verb != "charges" and _stumbles(act, ability):
        common.pin(act.ctx, act.fighter.name, ability.rule)


@_BURNING.at(when.ACTED)
def walk_into_fire(act: ActionContext, _: AbilityInstance) -> None:
    features.strike(act.ctx, act.fighter, "fire", (5, 0, 2), "Blaze")


_SMOKESTACK.at(when.DECLARING)(features.short_of_breath)


@_FUMES.at(when.HIT)
def ignite_the_fumes(hit: Hit, _: AbilityInstance) -> None:
    if hit.strength is not None and hooks.has_trait(hit, "Blaze"):
        hit.strength += 1


@features.on_the_last_line(_TURBINE)
def brace(act: ActionContext, ability: AbilityInstance) -> None:
    ctx, name = act.ctx, act.fighter.name
    if not features.roll_plus_strength(act, FOOTING, ability.rule, 7):
        rolled = ctx.optional_roll(features.PUSH, name)
        ctx.move(name, ctx.number(features.PUSH, ability.rule, name) if rolled else 3, ability.rule)
        if ctx.choose("drawn into the turbine", (False, True)):
            features.take_out(ctx, act.fighter, ability.rule)


@_VENOMGORSE.at(when.ACTED)
def snare(act: ActionContext, ability: AbilityInstance) -> None:
    if _stumbles(act, ability):
        ctx, who = act.ctx, act.fighter
        attack = Attack(ctx, who, common.improvised(ctx, ability.name, 3, 0, 1), who.name, hazard=True)
        snared = Hit(attack, who, 3, 0, 1)
        snared.harm = lambda _: conditions.web(ctx, who.name, ability.rule)
        hits.resolve(ctx, [snared])


@_SPINES.at(when.ACTED)
def impale(act: ActionContext, ability: AbilityInstance) -> None:
    if _stumbles(act, ability):
        features.strike(act.ctx, act.fighter, "spines", (2, -3, 1))


@features.on_the_last_line(_FUNGUS)
def choke(act: ActionContext, ability: AbilityInstance) -> None:
    names = [found.name for found in act.fighter.abilities.instances]
    if not any("respirator" in name or name == "filter plugs" for name in names):
        _fumes(act, act.fighter, ability.rule)


@features.on_the_last_line(_RITUAL)
def hear_the_chanting(act: ActionContext, ability: AbilityInstance) -> None:
    if not core.check(act.ctx, act.fighter, "Wil", ability.rule).passed:
        conditions.madden(act.ctx, act.fighter, ability.rule)


@features.on_the_last_line(_NEST)
def hatch(act: ActionContext, ability: AbilityInstance) -> None:
    ctx, who = act.ctx, act.fighter
    if not ctx.test(HATCHLINGS, ability.rule, TargetNumber(4, "to go unnoticed"), who.name).passed:
        common.pin(ctx, who.name, ability.rule)
        count = ctx.number(HITS, ability.rule, who.name)
        features.strike(ctx, who, "hatchlings", (1, 0, 1), "Rending", count=count)
