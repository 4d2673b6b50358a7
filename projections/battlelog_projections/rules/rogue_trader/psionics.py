"""Using a psionic power, and saving against one. The powers themselves are in `units/powers.py`."""

from collections.abc import Callable
from typing import Literal

from msgspec import Struct

from battlelog_projections.kernel.abilities import Ability
from battlelog_projections.kernel.citation import Rule
from battlelog_projections.kernel.target_numbers import TargetNumber
from battlelog_projections.replay import state_paths
from battlelog_projections.rules.rogue_trader import citations, movement, vocabulary
from battlelog_projections.rules.rogue_trader.actions import action
from battlelog_projections.rules.rogue_trader.bands import Band
from battlelog_projections.rules.rogue_trader.fighters import Can, Fighter
from battlelog_projections.rules.rogue_trader.state import (
    Context,
    count,
    done,
    keep,
    kept,
    note,
    stat,
    wounds_lost,
)
from battlelog_schemas.events import Declared, WeaponUse
from battlelog_schemas.vocabulary import Purpose, Verb

PSI = vocabulary.roll("psi", vocabulary.TWO_DICE)
WILL = vocabulary.roll("will", Purpose(dice=(2,), concerns_target=True))
ENHANCED, AUGMENTED = vocabulary.fact("enhanced", "number"), vocabulary.fact("augmented", "number")
WOUNDS = vocabulary.fact("wounds", "number")
CAST, DISTORTED, STOLEN = "cast", "time distorted", "mind stolen for"
SURE = 12
LEVELS: dict[str, int] = {}


class Casting(Struct, frozen=True):
    """`target` is the psyker's own band where the power has none."""

    ctx: Context
    psyker: Fighter
    target: Band
    declared: Declared
    rule: Rule

    def resisted(self, victim: Fighter | None = None) -> bool:
        """A unit saves as one, on its leader's Will Power."""
        ctx = self.ctx
        victim = victim or self.target.one or self.target.leader or self.target.first
        boost, drain = (max(int(self.declared.number(name) or 0), 0) for name in (AUGMENTED, ENHANCED))
        if boost and victim.printed("Psi"):
            _pay(ctx, victim, boost, citations.PSYCHIC_SAVE)
        elif boost:
            ctx.fault(citations.PSYCHIC_SAVE, f"{victim.name} is no psyker, and cannot augment a save.")
        will = stat(ctx, victim, "WP")
        terms = (AUGMENTED, boost), (ENHANCED, -drain)
        need = TargetNumber(
            will, f"WP {will}", terms, under=True, dice=2, words=("saved", "failed"), coarse=True
        )
        about = self.target.called if victim.unit == self.target.name else victim.name
        return ctx.test(WILL, citations.PSYCHIC_SAVE, need, victim.name, about).passed


Effect = Callable[[Casting], None]


class Power(Struct, frozen=True):
    """`cost` is paid for each wound where the line counts `wounds`. `backfire` follows a failure."""

    unit: Ability
    level: int
    cost: int
    inches: int | None
    effect: Effect | None
    backfire: Effect | None


def points_left(ctx: Context, psyker: Fighter) -> int:
    return stat(ctx, psyker, "Psi") - count(ctx, psyker.name, vocabulary.PSI_USED)


def _pay(ctx: Context, psyker: Fighter, cost: int, rule: Rule) -> None:
    left = points_left(ctx, psyker)
    if cost > left and not ctx.doubted(state_paths.counter(psyker.name, vocabulary.PSI_USED)):
        ctx.fault(rule, f"{psyker.name} has {left} psi-points left, and that takes {cost}.")
    drain(ctx, psyker, cost, rule)


def drain(ctx: Context, psyker: Fighter, points: int, rule: Rule) -> None:
    used = count(ctx, psyker.name, vocabulary.PSI_USED) + min(points, max(points_left(ctx, psyker), 0))
    ctx.set(state_paths.counter(psyker.name, vocabulary.PSI_USED), max(used, 0), rule)


def _knower(band: Band, unit: Ability) -> Fighter | None:
    return next((fighter for fighter in band.acting if fighter.abilities.has(unit.name)), None)


def _check(band: Band, psyker: Fighter, power: Power, declared: Declared) -> None:
    ctx, name = band.ctx, psyker.name
    powers = sum(ability.unit.kind == "power" for ability in psyker.abilities.instances)
    if not psyker.abilities.has(power.unit.name):
        ctx.fault(citations.PSIONICS, f"{name} does not have {power.unit.name}.")
    elif power.level > stat(ctx, psyker, "Mastery"):
        ctx.fault(citations.MASTERY, f"{power.unit.name} is of level {power.level}, above {name}'s mastery.")
    elif powers > stat(ctx, psyker, "Int") and not kept(ctx, citations.MASTERY.name, name):
        keep(ctx, citations.MASTERY.name, name, value=1)
        ctx.fault(citations.MASTERY, f"{name} has {powers} abilities, more than its Intelligence.")
    elif band.has(vocabulary.CONFUSED):
        ctx.fault(citations.CONFUSION, f"{name} is confused, and can use no powers.")
    elif done(ctx, CAST, name) and ctx.setting(vocabulary.POWERS) == "one":
        ctx.fault(citations.PSIONICS, f"{name} has already used a power this turn.")
    elif power.inches and declared.distance is None and declared.target not in (None, name):
        ctx.unchecked(power.unit.rule, "no range was given")
    elif power.inches and (declared.distance or 0) > power.inches:
        ctx.fault(power.unit.rule, f'{power.unit.name} reaches {power.inches}", not {declared.distance:g}".')


def _cast(power: Power, band: Band, declared: Declared) -> None:
    """The test is against the points held before paying, and a failure is paid for too."""
    ctx, psyker = band.ctx, _knower(band, power.unit) or band.first
    _check(band, psyker, power, declared)
    note(ctx, CAST, psyker.name)
    ctx.wielding, ability = WeaponUse(power.unit.name), points_left(ctx, psyker)
    cost = power.cost * max(int(declared.number(WOUNDS) or 1), 1) + max(
        int(declared.number(ENHANCED) or 0), 0
    )
    _pay(ctx, psyker, cost, citations.PSIONICS)
    need = TargetNumber(ability, f"{ability} psi-points", under=True, dice=2, coarse=True)
    sure = ability >= SURE and not ctx.dice_left(PSI)
    works = sure or ctx.test(PSI, citations.PSIONICS, need, psyker.name, band.called).passed
    if effect := power.effect if works else power.backfire:
        effect(Casting(ctx, psyker, Band(ctx, declared.target or psyker.name), declared, power.unit.rule))
    elif works:
        ctx.unchecked(power.unit.rule, "what it does is for the table to see")


def power(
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
) -> Ability:
    """One used `on` a victim is an attack, and an `early` one may be used before shooting."""
    unit = citations.REGISTRY.unit("power", citations.cite(name, f"Level {level} Abilities"))
    made, verb = Power(unit, level, cost, inches, effect, backfire), f"casts {name.lower()}{' on' * bool(on)}"
    LEVELS[name] = level

    def offered(band: Band) -> bool:
        psyker = _knower(band, unit)
        return bool(psyker and not band.shows(vocabulary.CONFUSED) and points_left(band.ctx, psyker) >= cost)

    form = Verb(
        target="required" if on else "none",
        distance="at" if inches or on else "none",
        facts=(*facts, *((ENHANCED, AUGMENTED) if on == "victim" else ())),
        role="attack" if on == "victim" and inches else None,
    )
    register = action(verb, form, unit.rule, *(() if early else (vocabulary.PSIONICS,)), offered=offered)
    register(lambda band, declared: _cast(made, band, declared))
    reach = f', {inches}"' if inches else ""
    return unit.written(f"`{verb}`: level {level}, {cost} psi-points{reach}")


def _may_rest(band: Band) -> bool:
    ctx, psyker = band.ctx, band.first
    return bool(count(ctx, psyker.name, vocabulary.PSI_USED)) and not _stirred(band, psyker)


def _stirred(band: Band, psyker: Fighter) -> bool:
    doings = (movement.STIRRED, movement.SHOT, movement.IDLE, CAST)
    return band.surely_engaged or any(done(band.ctx, what, psyker.name) for what in doings)


@action("rests", Verb(), citations.RESTING, offered=_may_rest)
def _rests(band: Band, _: Declared) -> None:
    ctx, psyker = band.ctx, band.first
    if _stirred(band, psyker):
        ctx.fault(citations.RESTING, f"{psyker.name} has not been idle all this turn.")
    movement.stop(band, [psyker])
    drain(ctx, psyker, -1, citations.RESTING)


def end_effects(ctx: Context, fighter: Fighter) -> None:
    """What happens to a model as its own turn ends."""
    if left := kept(ctx, STOLEN, fighter.name):
        keep(ctx, STOLEN, fighter.name, value=left - 1)
        ctx.set(state_paths.condition(fighter.name, vocabulary.MINDLESS), left > 1, citations.PSIONICS)
    if fighter.can(Can.MEND) and wounds_lost(ctx, fighter):
        heal(ctx, fighter, 1, citations.cite("Rapid Regeneration", "Mutants"))


def heal(ctx: Context, fighter: Fighter, wounds: int, rule: Rule) -> None:
    restored = min(wounds, wounds_lost(ctx, fighter))
    ctx.set(state_paths.wounds(fighter.name), ctx.state.models[fighter.name].wounds + restored, rule)
