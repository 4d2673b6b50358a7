"""Using a psionic power, and saving against one. The powers themselves are in `abilities/powers.py`."""

from collections.abc import Callable
from functools import partial
from typing import Literal

from msgspec import Struct

from battlelog_projections.kernel import Ability, Rule, Section, TargetNumber
from battlelog_projections.replay import state_paths
from battlelog_schemas.events import Declared, WeaponUse
from battlelog_schemas.vocabulary import Verb
from . import citations, movement, notes, vocabulary
from .actions import Declarations
from .models import Can, Model
from .state import Context, stat, wounds_lost
from .units import Unit
from .wounding import SAVE_WORDS

declare = Declarations()

PSI = declare.roll("psi", dice=(2,))
WILL = declare.roll("will", dice=(2,), concerns_target=True)
ENHANCED, AUGMENTED = declare.fact("enhanced", "number"), declare.fact("augmented", "number")
WOUNDS = declare.fact("wounds", "number")
SURE = 12
LEVELS = Section[str, int]("power level")


class Casting(Struct, frozen=True):
    """One use of a power. `target` is the psyker itself if the power has none."""

    ctx: Context
    psyker: Model
    target: Unit
    declared: Declared
    rule: Rule

    @property
    def named_subject(self) -> Model | None:
        """The model that the line's dice or outcomes name, where a power for one is cast on a unit."""
        models = self.target.acting
        named = self.ctx.named_in_log() if len(models) > 1 else []
        return next((model for model in models if model.name in named and model is not self.psyker), None)

    @property
    def subject(self) -> Model:
        """The one model that the power affects."""
        return self.named_subject or self.target.first

    def resisted(self, victim: Model | None = None) -> bool:
        """Rolls the psychic save. A unit saves as one, on its leader's Will Power."""
        ctx = self.ctx
        victim = victim or self.target.named_model or self.target.leader or self.target.first
        boost, drain = (max(int(self.declared.number(name) or 0), 0) for name in (AUGMENTED, ENHANCED))
        if boost and victim.printed("Psi"):
            _pay(ctx, victim, boost, citations.PSYCHIC_SAVE)
        elif boost:
            ctx.fault(citations.PSYCHIC_SAVE, f"{victim.name} is no psyker, and cannot augment a save.")
        will = stat(ctx, victim, "WP")
        terms = (AUGMENTED, boost), (ENHANCED, -drain)
        to_save = TargetNumber(will, f"WP {will}", terms, under=True, dice=2, words=SAVE_WORDS, coarse=True)
        about = self.target.logged_name if victim.unit == self.target.name else victim.name
        return ctx.test(WILL, citations.PSYCHIC_SAVE, to_save, victim.name, about).passed


Effect = Callable[[Casting], None]


class Power(Struct, frozen=True):
    """`cost` is paid for each wound where the line counts `wounds`. `backfire` follows a failure."""

    rule: Rule
    level: int
    cost: int
    inches: int | None
    effect: Effect | None
    backfire: Effect | None


def points_left(ctx: Context, psyker: Model) -> int:
    return stat(ctx, psyker, "Psi") - ctx.count(psyker.name, vocabulary.PSI_USED)


def _pay(ctx: Context, psyker: Model, cost: int, rule: Rule) -> None:
    left = points_left(ctx, psyker)
    if cost > left and not ctx.in_doubt(state_paths.counter(psyker.name, vocabulary.PSI_USED)):
        ctx.fault(rule, f"{psyker.name} has {left} psi-points left, and that takes {cost}.")
    drain(ctx, psyker, cost, rule)


def drain(ctx: Context, psyker: Model, points: int, rule: Rule) -> None:
    used = ctx.count(psyker.name, vocabulary.PSI_USED) + min(points, max(points_left(ctx, psyker), 0))
    ctx.set(state_paths.counter(psyker.name, vocabulary.PSI_USED), max(used, 0), rule)


def _psyker_with(unit: Unit, power: str) -> Model | None:
    return next((model for model in unit.acting if model.abilities.has(power)), None)


def _check(unit: Unit, psyker: Model, power: Power, declared: Declared) -> None:
    ctx, name = unit.ctx, psyker.name
    powers = sum(ability.definition.kind == "power" for ability in psyker.abilities.instances)
    if not psyker.abilities.has(power.rule.name):
        ctx.fault(citations.PSIONICS, f"{name} does not have {power.rule.name}.")
    elif power.level > stat(ctx, psyker, "Mastery"):
        ctx.fault(citations.MASTERY, f"{power.rule.name} is of level {power.level}, above {name}'s mastery.")
    elif powers > stat(ctx, psyker, "Int") and not notes.MASTERY_REPORTED.get(ctx, name):
        notes.MASTERY_REPORTED.mark(ctx, name)
        ctx.fault(citations.MASTERY, f"{name} has {powers} abilities, more than its Intelligence.")
    elif unit.has(vocabulary.CONFUSED):
        ctx.fault(citations.CONFUSION, f"{name} is confused, and can use no powers.")
    elif notes.USED_POWER.get(ctx, name) and ctx.setting(vocabulary.POWERS_A_TURN) == "one":
        ctx.fault(citations.PSIONICS, f"{name} has already used a power this turn.")
    elif power.inches and declared.distance is None and declared.target not in (None, name):
        ctx.unchecked(power.rule, "no range was given")
    elif power.inches and (declared.distance or 0) > power.inches:
        ctx.fault(power.rule, f'{power.rule.name} reaches {power.inches}", not {declared.distance:g}".')


def _cast(power: Power, unit: Unit, declared: Declared) -> None:
    """Uses a power. The test is against the points held before paying, and a failure is paid for too."""
    ctx, psyker = unit.ctx, _psyker_with(unit, power.rule.name) or unit.first
    _check(unit, psyker, power, declared)
    notes.USED_POWER.mark(ctx, psyker.name)
    ctx.current_weapon, points = WeaponUse(power.rule.name), points_left(ctx, psyker)
    cost = power.cost * max(int(declared.number(WOUNDS) or 1), 1)
    cost += max(int(declared.number(ENHANCED) or 0), 0)
    _pay(ctx, psyker, cost, citations.PSIONICS)
    to_cast = TargetNumber(points, f"{points} psi-points", under=True, dice=2, coarse=True)
    sure = points >= SURE and not ctx.dice_left(PSI)
    works = sure or ctx.test(PSI, citations.PSIONICS, to_cast, psyker.name, unit.logged_name).passed
    if effect := power.effect if works else power.backfire:
        effect(Casting(ctx, psyker, Unit(ctx, declared.target or psyker.name), declared, power.rule))
    elif works:
        ctx.unchecked(power.rule, "what it does is for the table to see")


def declare_power(
    declare: Declarations,
    name: str,
    level: int,
    cost: int,
    effect: Effect | None = None,
    *,
    inches: int | None = None,
    on: Literal["target", "victim"] | None = None,
    facts: tuple[str, ...] = (),
    backfire: Effect | None = None,
    early: bool = False,
    also_untargeted: bool = False,
) -> Ability:
    """Declares a power and its verb.

    One used `on` a victim is an attack. An `early` one may be used before shooting. One that is
    `also_untargeted` has a second verb, with no target and no effect that the rules follow.
    """
    rule = citations.cite(name, f"Level {level} Abilities")
    phases = () if early else (vocabulary.PSIONICS,)
    declare.add(LEVELS, name, level)

    def offered(unit: Unit) -> bool:
        psyker = _psyker_with(unit, name)
        return bool(psyker and not unit.shows(vocabulary.CONFUSED) and points_left(unit.ctx, psyker) >= cost)

    for target, result in [(None, None), (on, effect)] if also_untargeted else [(on, effect)]:
        verb = f"casts {name.lower()}{' on' * bool(target)}"
        form = Verb(
            target="required" if target else "none",
            distance="at" if inches or target else "none",
            facts=(*facts, *((ENHANCED, AUGMENTED) if target == "victim" else ())),
            role="attack" if target == "victim" and inches else None,
        )
        register = declare.action(verb, rule, *phases, form=form, offered=offered)
        register(partial(_cast, Power(rule, level, cost, inches, result, backfire)))
    reach = f', {inches}"' if inches else ""
    return declare.ability("power", rule).written(f"`{verb}`: level {level}, {cost} psi-points{reach}")


def _may_rest(unit: Unit) -> bool:
    ctx, psyker = unit.ctx, unit.first
    return bool(ctx.count(psyker.name, vocabulary.PSI_USED)) and not _has_acted(unit, psyker)


def _has_acted(unit: Unit, psyker: Model) -> bool:
    acted = any(note.get(unit.ctx, psyker.name) for note in (notes.MOVED, notes.FINISHED, notes.USED_POWER))
    return unit.surely_engaged or acted or notes.has_shot(unit.ctx, psyker.name)


@declare.action("rests", citations.RESTING, offered=_may_rest)
def _rests(unit: Unit, _: Declared) -> None:
    ctx, psyker = unit.ctx, unit.first
    if _has_acted(unit, psyker):
        ctx.fault(citations.RESTING, f"{psyker.name} has not been idle all this turn.")
    movement.stop(unit, [psyker])
    drain(ctx, psyker, -1, citations.RESTING)


def end_effects(ctx: Context, model: Model) -> None:
    """Counts down Steal Mind and applies regeneration, as a model's own turn ends."""
    if left := notes.MINDLESS_TURNS.get(ctx, model.name):
        notes.MINDLESS_TURNS.set(ctx, model.name, to=left - 1)
        ctx.set_condition(model.name, vocabulary.MINDLESS, citations.PSIONICS, on=left > 1)
    if model.can(Can.REGENERATION) and wounds_lost(ctx, model):
        heal(ctx, model, 1, citations.cite("Rapid Regeneration", "Mutants"))


def heal(ctx: Context, model: Model, wounds: int, rule: Rule) -> None:
    restored = min(wounds, wounds_lost(ctx, model))
    ctx.set(state_paths.wounds(model.name), ctx.state.models[model.name].wounds + restored, rule)
