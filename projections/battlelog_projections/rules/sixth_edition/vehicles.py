"""Armour penetration and the Vehicle Damage table."""

from collections.abc import Iterator

from battlelog_projections.kernel import Declarations, TargetNumber
from battlelog_projections.kernel.turn_sequence import current_phase
from battlelog_projections.replay import state_paths
from . import casualties, charts, citations, dice, notes, vocabulary
from .allocation import Group
from .capabilities import Can
from .hits import STRUCK, Hit
from .models import Model
from .state import Context
from .units import Unit, add
from .vocabulary import PENETRATION

declare = Declarations()

HAYWIRE = declare.roll("haywire", role="wound")
_GLANCING = ("glancing", -1)


def declared_facing(ctx: Context) -> str | None:
    return next(filter(None, (vocabulary.FACINGS.get(fact.name) for fact in ctx.facts)), None)


def armour_facing(target: Unit, source: str) -> int:
    """The Armour Value that an attack meets."""
    ctx, facing = target.ctx, declared_facing(target.ctx)
    if source != STRUCK:
        facing = facing or "Front"
    elif not target.any_can(Can.TANK):
        facing = "Rear"
    elif facing is None:
        why = "the facing of a tank in close combat is lost from the draft, and the log gives none"
        facing = ctx.unknown(citations.PENETRATION, why, ("Rear", "Side", "Front"), presume=True)
    values = [model.armour(facing) for model in target.alive]
    return ctx.choose("majority Armour Value", charts.majorities(values))


def penetrate(target: Unit, hit: Hit, armour: int) -> Hit | None:
    """Rolls to penetrate. Returns the hit that goes on to the damage table, if any."""
    ctx = target.ctx
    if hit.can(Can.STUN):
        target.gain(vocabulary.SHAKEN, citations.VEHICLE_DAMAGE)
    if hit.can(Can.HAYWIRE):
        to_pass = dice.batch_target(2, "Haywire", "glancing or better", "no effect")
        tested = dice.test(ctx, HAYWIRE, citations.PENETRATION, to_pass, hit.by, target.name)
        margin = int(tested.natural == 6) if tested.passed else -1
    else:
        margin = _penetration(target, hit, min(armour, 12) if hit.can(Can.LANCE) else armour)
    return None if margin < 0 else hit if margin else hit._replace(shifts=(*hit.shifts, _GLANCING))


def _penetration(target: Unit, hit: Hit, armour: int) -> int:
    """By how much the roll beats the armour."""
    ctx, rule = target.ctx, citations.PENETRATION
    hunts = target.any_can(Can.TANK) and bool(Unit(ctx, hit.by).can(Can.TANK_HUNTER))
    needed = armour - hit.strength - hunts
    melta = ctx.setting(vocabulary.MELTA_DICE) if hit.can(Can.MELTA) and hit.close else None
    added = 2 if hit.can(Can.CLEAVE) or melta == "added" else 1
    separate = 1 + (melta == "higher") + bool(hit.weapon and hit.weapon.actions > 1)
    six_matters = hit.can(Can.RENDING) or hit.can(Can.GAUSS)
    futile = needed > 6 * added and not six_matters
    if futile and not ctx.optional_roll(PENETRATION, target.name, advisable=False):
        return -1
    if separate == 1 and not six_matters:
        label, bonus = f"S {hit.strength} against AV {armour}", ("Tank Hunter", hunts)
        to_pass = TargetNumber(
            armour - hit.strength, label, (bonus,), dice=added, words=("a hit", "no effect")
        )
        tested = dice.test(ctx, PENETRATION, rule, to_pass, hit.by, target.name)
        margin = tested.natural - ctx.with_effects(PENETRATION, to_pass, hit.by).target
        return max(margin, 0) if tested.passed else -1
    roll = max(dice.number(ctx, PENETRATION, rule, hit.by, target.name, added) for _ in range(separate))
    margin = roll - needed + sum(by for _, by in ctx.effect_modifiers(PENETRATION, hit.by))
    if roll == 6 and hit.can(Can.RENDING):
        margin += dice.number(ctx, vocabulary.RENDING, rule, hit.by, target.name)
    return max(margin, 0) if roll == 6 and hit.can(Can.GAUSS) else margin


def multi_targeting(ctx: Context, model: Model) -> int:
    """A model's level of Multi-targeting after damage. Below 0, it cannot shoot at all."""
    lost = ctx.count(model.name, vocabulary.WEAPON_DAMAGE) if model.is_vehicle else 0
    return model.can(Can.MULTI_TARGETING) - lost


def _breaches(ctx: Context, vehicle: Model) -> list[int]:
    """The damage results that Hull Breach moves up, because the vehicle cannot suffer them again."""
    immobilised = ctx.has(vehicle.name, vocabulary.IMMOBILISED)
    breaches = [charts.WEAPONS] * (multi_targeting(ctx, vehicle) < 0)
    return breaches + [charts.IMMOBILISED] * immobilised


def suffer(target: Unit, group: Group, hits: list[Hit]) -> Iterator[tuple[Model, int]]:
    """Rolls for damage, and yields each vehicle that is destroyed with the result that did it."""
    ctx = target.ctx
    if not hits:
        return
    if current_phase(ctx) == vocabulary.ASSAULT:
        notes.HITS_ON_ARMOUR.add(ctx, target.name, by=len(hits))
    breach = ctx.setting(vocabulary.HULL_BREACH) == "on"
    breaches = {vehicle.name: _breaches(ctx, vehicle) if breach else [] for vehicle in group}
    worst: dict[str, int] = {}
    for hit in hits:
        whole = [vehicle for vehicle in group if worst.get(vehicle.name, 0) < charts.WRECKED]
        vehicle = _struck(ctx, whole, group)
        if vehicle.can(Can.CREW):
            result = _on_the_crew(ctx, vehicle)
        else:
            name = target.name if len(target.members) == 1 else vehicle.name
            result = _result(ctx, hit, vehicle, name, breaches[vehicle.name])
        worst[vehicle.name] = max(worst.get(vehicle.name, 0), result)
        _damage(target, vehicle, result)
    for vehicle in group:
        if (result := worst.get(vehicle.name, 0)) >= charts.WRECKED:
            status = vocabulary.EXPLODED if result == charts.EXPLODES else vocabulary.WRECKED
            casualties.remove(ctx, vehicle, citations.VEHICLE_DAMAGE, status)
            yield vehicle, result


def _struck(ctx: Context, whole: Group, group: Group) -> Model:
    """The vehicle that takes a hit. In a squadron the owner chooses, and a damage roll may name it."""
    for vehicle in group if len(group) > 1 else ():
        if ctx.dice_left(vocabulary.DAMAGE, vehicle.name):
            return vehicle
    options = (whole or group)[::-1]
    name = ctx.choose("vehicle", [vehicle.name for vehicle in options])
    return next(vehicle for vehicle in options if vehicle.name == name)


def _on_the_crew(ctx: Context, vehicle: Model) -> int:
    battery = ctx.rules_state.units[vehicle.unit]
    if sum(gun.stats.get("Crew", 0) - ctx.count(gun.name, vocabulary.CREW_LOST) for gun in battery) <= 0:
        return charts.WRECKED
    add(ctx, vehicle.name, vocabulary.CREW_LOST, 1, citations.VEHICLE_DAMAGE)
    return 0


def _result(ctx: Context, hit: Hit, vehicle: Model, name: str, breaches: list[int]) -> int:
    ctx.current_weapon = hit.use
    open_topped = vehicle.can(Can.OPEN_TOPPED)
    shifts = [*hit.shifts, *ctx.effect_modifiers(vocabulary.DAMAGE, hit.by)]
    shifts += [("tank", -1)] * bool(vehicle.can(Can.TANK) and not open_topped and hit.ap != 1)
    shifts += [("Gracing Hit", -1)] * bool(hit.can(Can.GRACING_HIT) and not open_topped)
    roll = dice.number(ctx, vocabulary.DAMAGE, citations.VEHICLE_DAMAGE, name)
    due = charts.within(roll + sum(by for _, by in shifts), charts.SHAKEN, charts.EXPLODES)
    if breaches and due == charts.STUNNED:
        # One example moves this result up, and no surviving rule does.
        due = charts.IMMOBILISED if ctx.choose("move Stunned up to Immobilised", (False, True)) else due
    while due in breaches:
        due += 1
        shifts.append(("Hull Breach", 1))
    terms = ", ".join([f"rolled {roll}", *(f"{why} {by:+}" for why, by in shifts if by)])

    def misread(result: int) -> str:
        names = charts.DAMAGE_NAMES
        return f"The damage to {vehicle.name} ({terms}) is {names[due]}, played as {names[result]}."

    return ctx.played_as(due, _written_results(ctx, vehicle), citations.VEHICLE_DAMAGE, misread)


def _written_results(ctx: Context, vehicle: Model) -> list[int]:
    unit, status = Unit(ctx, vehicle.name), ctx.written_value(state_paths.status(vehicle.name))
    written = {
        charts.SHAKEN: unit.stated(vocabulary.SHAKEN),
        charts.STUNNED: unit.stated(vocabulary.STUNNED),
        charts.WEAPONS: ctx.written_value(state_paths.counter(vehicle.name, vocabulary.WEAPON_DAMAGE)),
        charts.IMMOBILISED: ctx.written_value(state_paths.condition(vehicle.name, vocabulary.IMMOBILISED)),
        charts.WRECKED: status in (vocabulary.WRECKED, vocabulary.REMOVED),
        charts.EXPLODES: status == vocabulary.EXPLODED,
    }
    return [result for result, said in written.items() if said]


def _damage(target: Unit, vehicle: Model, result: int) -> None:
    ctx, rule = target.ctx, citations.VEHICLE_DAMAGE
    if result in (charts.SHAKEN, charts.STUNNED):
        target.gain(vocabulary.SHAKEN if result == charts.SHAKEN else vocabulary.STUNNED, rule)
    elif result == charts.WEAPONS:
        add(ctx, vehicle.name, vocabulary.WEAPON_DAMAGE, 1, rule)
    elif result == charts.IMMOBILISED:
        path = state_paths.condition(vehicle.name, vocabulary.IMMOBILISED)
        ctx.apply(state_paths.change(path, False, True), rule)
        if target.stated(vocabulary.IMMOBILE):
            target.gain(vocabulary.IMMOBILE, rule)
