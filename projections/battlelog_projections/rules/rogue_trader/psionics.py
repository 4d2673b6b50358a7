"""Using a psionic power, and saving against one. The powers themselves are in `units/powers.py`."""

from collections.abc import Callable
from typing import Literal

from msgspec import Struct

from battlelog_projections.kernel.effects import Unit
from battlelog_projections.kernel.needs import Need, Rule
from battlelog_projections.replay import slots
from battlelog_projections.rules.rogue_trader import book, movement, words
from battlelog_projections.rules.rogue_trader.actions import action
from battlelog_projections.rules.rogue_trader.bands import Band
from battlelog_projections.rules.rogue_trader.fighters import Can, Fighter
from battlelog_projections.rules.rogue_trader.memory import (
    Battle,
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

PSI = words.roll("psi", words.TWO_DICE)
WILL = words.roll("will", Purpose(dice=(2,), concerns_target=True))
ENHANCED, AUGMENTED = words.fact("enhanced", "number"), words.fact("augmented", "number")
WOUNDS = words.fact("wounds", "number")
CAST, DISTORTED, STOLEN = "cast", "time distorted", "mind stolen for"
SURE = 12
LEVELS: dict[str, int] = {}


class Casting(Struct, frozen=True):
    """`target` is the psyker's own band where the power has none."""

    table: Battle
    psyker: Fighter
    target: Band
    declared: Declared
    rule: Rule

    def resisted(self, victim: Fighter | None = None) -> bool:
        """A unit saves as one, on its leader's Will Power."""
        table = self.table
        victim = victim or self.target.one or self.target.leader or self.target.first
        boost, drain = (max(int(self.declared.number(name) or 0), 0) for name in (AUGMENTED, ENHANCED))
        if boost and victim.printed("Psi"):
            _pay(table, victim, boost, book.PSYCHIC_SAVE)
        elif boost:
            table.fault(book.PSYCHIC_SAVE, f"{victim.name} is no psyker, and cannot augment a save.")
        will = stat(table, victim, "WP")
        terms = (AUGMENTED, boost), (ENHANCED, -drain)
        need = Need(will, f"WP {will}", terms, under=True, dice=2, words=("saved", "failed"), coarse=True)
        about = self.target.called if victim.unit == self.target.name else victim.name
        return table.test(WILL, book.PSYCHIC_SAVE, need, victim.name, about).passed


Effect = Callable[[Casting], None]


class Power(Struct, frozen=True):
    """`cost` is paid for each wound where the line counts `wounds`. `backfire` follows a failure."""

    unit: Unit
    level: int
    cost: int
    inches: int | None
    effect: Effect | None
    backfire: Effect | None


def points_left(table: Battle, psyker: Fighter) -> int:
    return stat(table, psyker, "Psi") - count(table, psyker.name, words.PSI_USED)


def _pay(table: Battle, psyker: Fighter, cost: int, rule: Rule) -> None:
    left = points_left(table, psyker)
    if cost > left and not table.doubted(slots.counter(psyker.name, words.PSI_USED)):
        table.fault(rule, f"{psyker.name} has {left} psi-points left, and that takes {cost}.")
    drain(table, psyker, cost, rule)


def drain(table: Battle, psyker: Fighter, points: int, rule: Rule) -> None:
    used = count(table, psyker.name, words.PSI_USED) + min(points, max(points_left(table, psyker), 0))
    table.set(slots.counter(psyker.name, words.PSI_USED), max(used, 0), rule)


def _knower(band: Band, unit: Unit) -> Fighter | None:
    return next((fighter for fighter in band.acting if fighter.effects.has(unit.name)), None)


def _check(band: Band, psyker: Fighter, power: Power, declared: Declared) -> None:
    table, name = band.table, psyker.name
    powers = sum(held.unit.kind == "power" for held in psyker.effects.units)
    if not psyker.effects.has(power.unit.name):
        table.fault(book.PSIONICS, f"{name} does not have {power.unit.name}.")
    elif power.level > stat(table, psyker, "Mastery"):
        table.fault(book.MASTERY, f"{power.unit.name} is of level {power.level}, above {name}'s mastery.")
    elif powers > stat(table, psyker, "Int") and not kept(table, book.MASTERY.name, name):
        keep(table, book.MASTERY.name, name, value=1)
        table.fault(book.MASTERY, f"{name} has {powers} abilities, more than its Intelligence.")
    elif band.has(words.CONFUSED):
        table.fault(book.CONFUSION, f"{name} is confused, and can use no powers.")
    elif done(table, CAST, name) and table.setting(words.POWERS) == "one":
        table.fault(book.PSIONICS, f"{name} has already used a power this turn.")
    elif power.inches and declared.distance is None and declared.target not in (None, name):
        table.unchecked(power.unit.rule, "no range was given")
    elif power.inches and (declared.distance or 0) > power.inches:
        table.fault(
            power.unit.rule, f'{power.unit.name} reaches {power.inches}", not {declared.distance:g}".'
        )


def _cast(power: Power, band: Band, declared: Declared) -> None:
    """The test is against the points held before paying, and a failure is paid for too."""
    table, psyker = band.table, _knower(band, power.unit) or band.first
    _check(band, psyker, power, declared)
    note(table, CAST, psyker.name)
    table.wielding, held = WeaponUse(power.unit.name), points_left(table, psyker)
    cost = power.cost * max(int(declared.number(WOUNDS) or 1), 1) + max(
        int(declared.number(ENHANCED) or 0), 0
    )
    _pay(table, psyker, cost, book.PSIONICS)
    need = Need(held, f"{held} psi-points", under=True, dice=2, coarse=True)
    sure = held >= SURE and not table.dice_left(PSI)
    works = sure or table.test(PSI, book.PSIONICS, need, psyker.name, band.called).passed
    if effect := power.effect if works else power.backfire:
        effect(Casting(table, psyker, Band(table, declared.target or psyker.name), declared, power.unit.rule))
    elif works:
        table.unchecked(power.unit.rule, "what it does is for the table to see")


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
) -> Unit:
    """One used `on` a victim is an attack, and an `early` one may be used before shooting."""
    unit = book.REGISTRY.unit("power", book.cite(name, f"Level {level} Abilities"))
    made, verb = Power(unit, level, cost, inches, effect, backfire), f"casts {name.lower()}{' on' * bool(on)}"
    LEVELS[name] = level

    def offered(band: Band) -> bool:
        psyker = _knower(band, unit)
        return bool(psyker and not band.shows(words.CONFUSED) and points_left(band.table, psyker) >= cost)

    form = Verb(
        target="required" if on else "none",
        distance="at" if inches or on else "none",
        facts=(*facts, *((ENHANCED, AUGMENTED) if on == "victim" else ())),
        role="attack" if on == "victim" and inches else None,
    )
    register = action(verb, form, unit.rule, *(() if early else (words.PSIONICS,)), offered=offered)
    register(lambda band, declared: _cast(made, band, declared))
    reach = f', {inches}"' if inches else ""
    return unit.written(f"`{verb}`: level {level}, {cost} psi-points{reach}")


def _may_rest(band: Band) -> bool:
    table, psyker = band.table, band.first
    return bool(count(table, psyker.name, words.PSI_USED)) and not _stirred(band, psyker)


def _stirred(band: Band, psyker: Fighter) -> bool:
    doings = (movement.STIRRED, movement.SHOT, movement.IDLE, CAST)
    return band.surely_engaged or any(done(band.table, what, psyker.name) for what in doings)


@action("rests", Verb(), book.RESTING, offered=_may_rest)
def _rests(band: Band, _: Declared) -> None:
    table, psyker = band.table, band.first
    if _stirred(band, psyker):
        table.fault(book.RESTING, f"{psyker.name} has not been idle all this turn.")
    movement.stop(band, [psyker])
    drain(table, psyker, -1, book.RESTING)


def end_effects(table: Battle, fighter: Fighter) -> None:
    """What happens to a model as its own turn ends."""
    if left := kept(table, STOLEN, fighter.name):
        keep(table, STOLEN, fighter.name, value=left - 1)
        table.set(slots.condition(fighter.name, words.MINDLESS), left > 1, book.PSIONICS)
    if fighter.can(Can.MEND) and wounds_lost(table, fighter):
        heal(table, fighter, 1, book.cite("Rapid Regeneration", "Mutants"))


def heal(table: Battle, fighter: Fighter, wounds: int, rule: Rule) -> None:
    restored = min(wounds, wounds_lost(table, fighter))
    table.set(slots.wounds(fighter.name), table.state.models[fighter.name].wounds + restored, rule)
