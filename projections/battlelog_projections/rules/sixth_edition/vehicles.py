"""Armour penetration and the Vehicle Damage table."""

from collections.abc import Iterator

from battlelog_projections.kernel.needs import Need
from battlelog_projections.replay import slots
from battlelog_projections.rules.sixth_edition import book, casualties, charts, dice, words
from battlelog_projections.rules.sixth_edition.allocation import Group
from battlelog_projections.rules.sixth_edition.effects import Can
from battlelog_projections.rules.sixth_edition.hits import STRUCK, Hit
from battlelog_projections.rules.sixth_edition.memory import Battle
from battlelog_projections.rules.sixth_edition.squads import Squad, add, note
from battlelog_projections.rules.sixth_edition.troopers import Trooper
from battlelog_schemas.events import Declared

HAYWIRE = words.purpose("haywire", role="wound")
_GLANCING = ("glancing", -1)


def declared_facing(table: Battle) -> str | None:
    facts = table.marker.facts if isinstance(table.marker, Declared) else ()
    return next((words.FACINGS[fact.name] for fact in facts if fact.name in words.FACINGS), None)


def armour_facing(target: Squad, source: str) -> int:
    """The Armour Value that an attack meets."""
    table, facing = target.table, declared_facing(target.table)
    if source != STRUCK:
        facing = facing or "Front"
    elif not target.any_can(Can.TANK):
        facing = "Rear"
    elif facing is None:
        why = "the facing of a tank in close combat is lost from the draft, and the log gives none"
        facing = table.unknown(book.PENETRATION, why, ("Rear", "Side", "Front"), presume=True)
    return table.choose(
        "majority Armour Value", charts.majorities([trooper.armour(facing) for trooper in target.alive])
    )


def penetrate(target: Squad, hit: Hit, armour: int) -> Hit | None:
    """The hit as it goes on to the damage table, if it does."""
    table = target.table
    if hit.can(Can.STUN):
        target.gain(words.SHAKEN, book.VEHICLE_DAMAGE)
    if hit.can(Can.HAYWIRE):
        need = dice.handful(2, "Haywire", "glancing or better", "no effect")
        tested = dice.test(table, HAYWIRE, book.PENETRATION, need, hit.by, target.name)
        margin = int(tested.natural == 6) if tested.passed else -1
    else:
        margin = _penetration(target, hit, min(armour, 12) if hit.can(Can.LANCE) else armour)
    return None if margin < 0 else hit if margin else hit._replace(shifts=(*hit.shifts, _GLANCING))


def _penetration(target: Squad, hit: Hit, armour: int) -> int:
    """By how much the roll beats the armour."""
    table, rule = target.table, book.PENETRATION
    hunts = target.any_can(Can.TANK) and bool(Squad(table, hit.by).can(Can.HUNT_TANKS))
    needed = armour - hit.strength - hunts
    melta = table.setting(words.MELTA_DICE) if hit.can(Can.MELTA) and hit.close else None
    added = 2 if hit.can(Can.CLEAVE) or melta == "added" else 1
    separate = 1 + (melta == "higher") + bool(hit.arm and hit.arm.actions > 1)
    six_matters = hit.can(Can.REND) or hit.can(Can.GLANCE_ON_SIX)
    if (
        needed > 6 * added
        and not six_matters
        and not table.offered(words.PENETRATION, target.name, wise=False)
    ):
        return -1
    if separate == 1 and not six_matters:
        label = f"S {hit.strength} against AV {armour}"
        need = Need(
            armour - hit.strength, label, (("Tank Hunter", hunts),), dice=added, words=("a hit", "no effect")
        )
        tested = dice.test(table, words.PENETRATION, rule, need, hit.by, target.name)
        margin = tested.natural - table.modified(words.PENETRATION, need, hit.by).target
        return max(margin, 0) if tested.passed else -1
    roll = max(
        dice.number(table, words.PENETRATION, rule, hit.by, target.name, added) for _ in range(separate)
    )
    margin = roll - needed + sum(by for _, by in table.declared(words.PENETRATION, hit.by))
    if roll == 6 and hit.can(Can.REND):
        margin += dice.number(table, words.RENDING, rule, hit.by, target.name)
    return max(margin, 0) if roll == 6 and hit.can(Can.GLANCE_ON_SIX) else margin


def counted(table: Battle, vehicle: Trooper, counter: str) -> int:
    table.consult(slots.counter(vehicle.name, counter))
    return table.state.models[vehicle.name].counters.get(counter, 0)


def multi_targeting(table: Battle, trooper: Trooper) -> int:
    """Below 0, it can no longer shoot at all."""
    lost = counted(table, trooper, words.WEAPON_DAMAGE) if trooper.is_vehicle else 0
    return trooper.can(Can.MULTI_TARGET) - lost


def _breaches(table: Battle, vehicle: Trooper) -> list[int]:
    """The results that it has no more room for."""
    table.consult(crippled := slots.condition(vehicle.name, words.IMMOBILISED))
    breaches = [charts.WEAPONS] * (multi_targeting(table, vehicle) < 0)
    return breaches + [charts.IMMOBILISED] * bool(slots.read(table.state, crippled))


def suffer(target: Squad, group: Group, hits: list[Hit]) -> Iterator[tuple[Trooper, int]]:
    """Roll for damage, and yield each vehicle that is destroyed with the result that did it."""
    table = target.table
    if not hits:
        return
    note(
        table,
        "hits on armour",
        target.name,
        by=len(hits) * (words.PHASES[table.memory.turn.phase] == words.ASSAULT),
    )
    breach = table.setting(words.HULL_BREACH) == "on"
    breaches = {vehicle.name: _breaches(table, vehicle) if breach else [] for vehicle in group}
    worst: dict[str, int] = {}
    for hit in hits:
        whole = [vehicle for vehicle in group if worst.get(vehicle.name, 0) < charts.WRECKED]
        vehicle = _struck(table, whole, group)
        if vehicle.can(Can.CREWED):
            result = _on_the_crew(table, vehicle)
        else:
            name = target.name if len(target.troopers) == 1 else vehicle.name
            result = _result(table, hit, vehicle, name, breaches[vehicle.name])
        worst[vehicle.name] = max(worst.get(vehicle.name, 0), result)
        _damage(target, vehicle, result)
    for vehicle in group:
        if (result := worst.get(vehicle.name, 0)) >= charts.WRECKED:
            status = words.EXPLODED if result == charts.EXPLODES else words.WRECKED
            casualties.remove(table, vehicle, book.VEHICLE_DAMAGE, status)
            yield vehicle, result


def _struck(table: Battle, whole: Group, group: Group) -> Trooper:
    """In a squadron the owner chooses, and a damage roll may name the vehicle."""
    for vehicle in group if len(group) > 1 else ():
        if table.dice_left(words.DAMAGE, vehicle.name):
            return vehicle
    options = (whole or group)[::-1]
    name = table.choose("vehicle", [vehicle.name for vehicle in options])
    return next(vehicle for vehicle in options if vehicle.name == name)


def _on_the_crew(table: Battle, vehicle: Trooper) -> int:
    battery = table.memory.units[vehicle.unit]
    if sum(gun.stats.get("Crew", 0) - counted(table, gun, words.CREW_LOST) for gun in battery) <= 0:
        return charts.WRECKED
    add(table, slots.counter(vehicle.name, words.CREW_LOST), 1, book.VEHICLE_DAMAGE)
    return 0


def _result(table: Battle, hit: Hit, vehicle: Trooper, name: str, breaches: list[int]) -> int:
    table.wielding = hit.use
    open_topped = vehicle.can(Can.OPEN_TOPPED)
    shifts = [*hit.shifts, *table.declared(words.DAMAGE, hit.by)]
    shifts += [("tank", -1)] * bool(vehicle.can(Can.TANK) and not open_topped and hit.ap != 1)
    shifts += [("Gracing Hit", -1)] * bool(hit.can(Can.GRAZE) and not open_topped)
    roll = dice.number(table, words.DAMAGE, book.VEHICLE_DAMAGE, name)
    due = charts.within(roll + sum(by for _, by in shifts), charts.SHAKEN, charts.EXPLODES)
    if breaches and due == charts.STUNNED:
        # One example moves this result up, and no surviving rule does.
        due = charts.IMMOBILISED if table.choose("move Stunned up to Immobilised", (False, True)) else due
    while due in breaches:
        due += 1
        shifts.append(("Hull Breach", 1))
    terms = ", ".join([f"rolled {roll}", *(f"{why} {by:+}" for why, by in shifts if by)])
    told = f"The damage to {vehicle.name} ({terms}) is {charts.DAMAGE_NAMES[due]}"
    return table.played_as(
        due,
        _written_results(table, vehicle),
        book.VEHICLE_DAMAGE,
        lambda result: f"{told}, played as {charts.DAMAGE_NAMES[result]}.",
    )


def _written_results(table: Battle, vehicle: Trooper) -> list[int]:
    squad, status = Squad(table, vehicle.name), table.stated(slots.status(vehicle.name))
    written = {
        charts.SHAKEN: squad.stated(words.SHAKEN),
        charts.STUNNED: squad.stated(words.STUNNED),
        charts.WEAPONS: table.stated(slots.counter(vehicle.name, words.WEAPON_DAMAGE)),
        charts.IMMOBILISED: table.stated(slots.condition(vehicle.name, words.IMMOBILISED)),
        charts.WRECKED: status in (words.WRECKED, words.REMOVED),
        charts.EXPLODES: status == words.EXPLODED,
    }
    return [result for result, said in written.items() if said]


def _damage(target: Squad, vehicle: Trooper, result: int) -> None:
    table, rule = target.table, book.VEHICLE_DAMAGE
    if result in (charts.SHAKEN, charts.STUNNED):
        target.gain(words.SHAKEN if result == charts.SHAKEN else words.STUNNED, rule)
    elif result == charts.WEAPONS:
        add(table, slots.counter(vehicle.name, words.WEAPON_DAMAGE), 1, rule)
    elif result == charts.IMMOBILISED:
        table.apply(slots.change(slots.condition(vehicle.name, words.IMMOBILISED), False, True), rule)
        if target.stated(words.IMMOBILE):
            target.gain(words.IMMOBILE, rule)
