"""Hits on vehicles, losing control and wrecks (pp. 112-116). A wreck is `out of action`."""

from battlelog_projections.kernel.needs import Modifier, Rule, Tested
from battlelog_projections.replay import slots
from battlelog_projections.rules.necromunda import battle, book, casualties, hits, weapons, words
from battlelog_projections.rules.necromunda import timings as when
from battlelog_projections.rules.necromunda.capabilities import Can
from battlelog_projections.rules.necromunda.effects import Held, special_rule
from battlelog_projections.rules.necromunda.fighters import Fighter
from battlelog_projections.rules.necromunda.memory import Battle
from battlelog_projections.rules.necromunda.timings import Check, Hit, Moment, Reading, Save
from battlelog_projections.rules.necromunda.units import common, conditions, patterns
from battlelog_projections.rules.necromunda.units.terrain import features
from battlelog_schemas.catalogue.necromunda import tables
from battlelog_schemas.events import CounterChanged, Face, WoundsLost
from battlelog_schemas.vocabulary import Die

LOCATION = words.purpose("location", Die("Location", ("body",) * 3 + ("engine", "drive", "crew")))
DAMAGE = words.purpose("damage", Die("Damage", ("glancing",) * 3 + ("penetrating",) * 2 + ("catastrophic",)))
CONTROL = words.purpose("control", Die("Control", ("swerve",) * 3 + ("jackknife",) * 2 + ("roll",)))
HANDLING, SWERVE = words.purpose("handling", dice=(2,)), words.purpose("swerve")
FACINGS = {words.fact(f"{side.lower()} arc"): side for side in ("Front", "Side", "Rear")}
STALLED, UNCONSCIOUS = words.condition("stalled", ended=("restarted",)), words.condition("unconscious")
LIMPING, DRIVER_WOUNDED = words.condition("underpowered"), "driver wound"
words.VOCABULARY.counters[DRIVER_WOUNDED] = "model"
words.VOCABULARY.synonyms["wrecked"] = words.OUT_OF_ACTION
_HANDLING_LOST = "handling lost"
LOCATIONS: tuple[tables.Location, ...] = ("engine", "drive", "crew", "body")
_SEVERITIES: tuple[tables.Severity, ...] = ("catastrophic", "penetrating", "glancing")

VEHICLE = special_rule("Locomotion", 109).grants(
    Can.DRIVE, Can.PASS_CLOSE, Can.ACT_WHILE_BURNING, Can.KEEP_SANE
)
VEHICLE.written(
    "It makes a model a vehicle: `Rig (Outrider Quad, BS 5+, Ld 7+, Cl 8+, Wil 8+, Int 8+): heavy bolter`."
    " See [necromunda-vehicles.md](necromunda-vehicles.md)"
)
HITS = special_rule("Hits on Vehicles", 112).needs("the facing")
HITS.written("`front arc`, `side arc` or `rear arc`; after the `save`, `location body, damage glancing`")
TABLES = special_rule("Vehicle Damage Tables", None).written(
    "The result's `handling 3+4`, if it asks for one"
)
LOSS_OF_CONTROL = special_rule("Loss of Control", 115)
LOSS_OF_CONTROL.written(
    "A failed `handling`, then `control swerve` (`jackknife`, `roll`) and perhaps `swerve 4`"
)


def check_handling(table: Battle, who: Fighter, rule: Rule, *modifiers: Modifier) -> Tested:
    return battle.check(table, who, "Hnd", rule, *modifiers, purpose=HANDLING)


def keep_control(table: Battle, who: Fighter, modifier: int = 0) -> None:
    if (
        battle.on_table(table, who.name)
        and not check_handling(table, who, LOSS_OF_CONTROL.rule, ("this test", modifier)).passed
    ):
        lose_control(table, who)


def lose_control(table: Battle, who: Fighter) -> None:
    rule = LOSS_OF_CONTROL.rule
    result = table.face(CONTROL, rule, who.name)
    if table.offered(SWERVE, who.name):
        table.number(SWERVE, rule, who.name)
    if not battle.has(table, who.name, STALLED):
        table.move(who.name, max(casualties.half(battle.value(table, who, "M")), 6), rule, may=True)
    if result == "roll":
        casualties.set_status(table, who.name, words.OUT_OF_ACTION, rule)


def facing(table: Battle, who: Fighter) -> int:
    """The Toughness of the side that the line declares."""
    declared = [side for fact, side in FACINGS.items() if battle.declared_fact(table, fact)]
    if declared or battle.declared_fact(table, words.FROM_BEHIND):
        return who.base(declared[0] if declared else "Rear")
    options = list(dict.fromkeys(map(who.base, FACINGS.values())))
    asked = ("facing", who.name, str(table.seq))
    if not table.memory.noted(*asked):
        found = table.unknown(HITS.rule, "the log does not give the facing", options, presume=True)
        table.memory.note("activation", *asked, value=found)
    return table.memory.noted(*asked)


def suffer(
    table: Battle,
    who: Fighter,
    cause: str,
    profile: tuple[int, int, int],
    toughness: int,
    at: tables.Location | None = None,
) -> None:
    """An automatic hit against a given Toughness, and perhaps a given location."""
    table.memory.note("activation", cause, who.name, value=toughness)
    table.memory.note("activation", cause, who.name, "at", value=LOCATIONS.index(at) + 1 if at else 0)
    features.strike(table, who, cause, profile)


@VEHICLE.at(when.READING)
def as_damaged(reading: Reading, held: Held) -> None:
    table, name = reading.table, reading.fighter.name
    if reading.key in ("BS", "Ld", "Cl", "Wil", "Int") and not reading.base:
        table.unsupported(f"The {reading.key} of {name}'s crew")
    if reading.key in ("BS", "Hnd"):
        reading.modifiers.append((DRIVER_WOUNDED, -table.state.models[name].counters.get(DRIVER_WOUNDED, 0)))
    if reading.key == "Hnd":
        if table.state.detail != "every roll":
            table.unsupported("Earlier damage to a vehicle")
        reading.modifiers.append(("damage", -table.memory.noted(_HANDLING_LOST, name)))
        reading.modifiers.append((conditions.CONCUSSION, -2 * battle.has(table, name, conditions.CONCUSSION)))


@VEHICLE.at(when.CHECKING)
def have_no_body(check: Check, _: Held) -> None:
    if check.key in ("I", "S", "T"):
        check.table.unsupported(f"A vehicle's {check.purpose} check")
        if not check.table.offered(check.purpose, check.fighter.name, wise=False):
            check.result = Tested(False, 0)


@VEHICLE.at(when.STRUCK)
def take_on_the_hull(hit: Hit, _: Held) -> None:
    table, who = hit.table, hit.target
    if hit.damage is None or patterns.has_trait(
        hit, "Gas", "Toxin", "Web", "Graviton Pulse", "Rad-Phage", "Flash"
    ):
        table.unsupported(f"A {hit.attack.arms.name} against a vehicle")
    if hit.attack.hazard:
        toughness = table.memory.noted(hit.attack.arms.name, who.name) or who.base("Rear")
    else:
        toughness = facing(table, who)
    hit.toughness_bonus += toughness - battle.toughness(table, who)


@VEHICLE.at(when.SAVING)
def armour_plate(save: Save, _: Held) -> None:
    save.base, save.armour = save.fighter.base("Sv") or hits.NO_ARMOUR, "the vehicle's save"


@VEHICLE.at(when.SAVE_FAILED, late=True)
def harm_the_machine(hit: Hit, _: Held) -> None:
    hit.harm = _roll_damage


def _roll_damage(hit: Hit) -> None:
    table, who, by = hit.table, hit.target, hit.attacker.name
    if not battle.on_table(table, who.name) and not table.offered(DAMAGE, who.name, wise=False):
        return
    fixed = table.memory.noted(hit.attack.arms.name, who.name, "at") if hit.attack.hazard else 0
    places: list[Face] = [LOCATIONS[fixed - 1]] if fixed else []
    # A location that cannot be hit from this facing is rolled again.
    places += [
        table.face(LOCATION, HITS.rule, by, who.name, _reroll(table))
        for _ in range(0 if fixed else 1 + hit.attack.melee)
    ]
    faces = [table.face(DAMAGE, HITS.rule, by, who.name) for _ in range(max(hit.damage or 1, 1))]
    location = table.choose("the location kept", [each for each in LOCATIONS if each in places])
    severity = table.choose("the Damage die kept", [each for each in _SEVERITIES if each in faces])
    inflict(table, who, location, severity)


def _reroll(table: Battle) -> tuple[Face, ...]:
    return LOCATIONS if table.choose("a location was out of reach", (False, True)) else ()


def inflict(table: Battle, who: Fighter, location: tables.Location, severity: tables.Severity) -> None:
    name, rule = who.name, TABLES.rule
    spare = location == "drive" and severity != "glancing" and battle.can(table, who, Can.SPARE_DRIVE)
    if spare and not table.memory.noted("spare drive", name):
        table.memory.note("game", "spare drive", name)
        severity = "glancing"
    result = tables.vehicle_damage(location, severity)
    _lose_hull(table, who, result.hull_points + (result.destroys_weapon and not _destroy_weapon(table, who)))
    if not battle.on_table(table, name):
        return
    lost = table.memory.noted(_HANDLING_LOST, name) - result.handling_modifier
    table.memory.note("game", _HANDLING_LOST, name, value=lost)
    for condition, suffered in ((conditions.CONCUSSION, result.concussion), (LIMPING, result.limits_move)):
        if suffered:
            common.set_condition(table, name, condition, rule)
    if result.driver == "wounded":
        table.apply(CounterChanged(name, DRIVER_WOUNDED, 1), rule)
    if result.driver == "unconscious":
        black_out(table, who)
    elif result.test == "loss of control":
        keep_control(table, who, result.test_modifier)
    elif result.stalls or (result.test and not check_handling(table, who, rule).passed):
        common.set_condition(table, name, STALLED, rule)


def black_out(table: Battle, who: Fighter) -> None:
    lose_control(table, who)
    for condition in (STALLED, UNCONSCIOUS):
        common.set_condition(table, who.name, condition, TABLES.rule)
    table.memory.ready -= {who.name}


def _destroy_weapon(table: Battle, who: Fighter) -> bool:
    whole = [
        k
        for k, profiles in who.arms.items()
        if profiles and not slots.read(table.state, weapons.spent_slot(who, profiles[0], whole=True))
    ]
    if whole:
        arms = who.arms[table.choose("the weapon destroyed", whole)][0]
        table.set(weapons.spent_slot(who, arms, whole=True), True, TABLES.rule)
    return bool(whole)


def _lose_hull(table: Battle, who: Fighter, points: int) -> None:
    table.consult(slots.wounds(who.name))
    left = table.state.models[who.name].wounds
    if points and left:
        table.apply(WoundsLost(who.name, min(points, left)), TABLES.rule)
    if points and points >= left:
        casualties.set_status(table, who.name, words.OUT_OF_ACTION, book.cite("Wrecked", 115))


@VEHICLE.at(when.ROUND_STARTED)
def stay_unready(moment: Moment, _: Held) -> None:
    if UNCONSCIOUS in moment.table.state.models[moment.fighter.name].conditions:
        moment.table.memory.ready -= {moment.fighter.name}
