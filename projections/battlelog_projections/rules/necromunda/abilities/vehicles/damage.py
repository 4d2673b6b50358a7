"""Hits on vehicles, losing control and wrecks (pp. 112-116). A wreck is `out of action`."""

from battlelog_projections.kernel.abilities import AbilityInstance
from battlelog_projections.kernel.citation import Rule
from battlelog_projections.kernel.target_numbers import Modifier, TestResult
from battlelog_projections.replay import state_paths
from battlelog_projections.rules.necromunda import battle, casualties, citations, hits, vocabulary, weapons
from battlelog_projections.rules.necromunda import timings as when
from battlelog_projections.rules.necromunda.abilities import common, conditions, patterns
from battlelog_projections.rules.necromunda.abilities.terrain import features
from battlelog_projections.rules.necromunda.capabilities import Can
from battlelog_projections.rules.necromunda.declarations import special_rule
from battlelog_projections.rules.necromunda.fighters import Fighter
from battlelog_projections.rules.necromunda.state import Context
from battlelog_projections.rules.necromunda.timings import Check, Hit, HookContext, Reading, Save
from battlelog_schemas.catalogue.necromunda import tables
from battlelog_schemas.events import CounterChanged, Face, WoundsLost
from battlelog_schemas.vocabulary import Die

LOCATION = vocabulary.purpose("location", Die("Location", ("body",) * 3 + ("engine", "drive", "crew")))
DAMAGE = vocabulary.purpose(
    "damage", Die("Damage", ("glancing",) * 3 + ("penetrating",) * 2 + ("catastrophic",))
)
CONTROL = vocabulary.purpose("control", Die("Control", ("swerve",) * 3 + ("jackknife",) * 2 + ("roll",)))
HANDLING, SWERVE = vocabulary.purpose("handling", dice=(2,)), vocabulary.purpose("swerve")
FACINGS = {vocabulary.fact(f"{side.lower()} arc"): side for side in ("Front", "Side", "Rear")}
STALLED, UNCONSCIOUS = (
    vocabulary.condition("stalled", ended=("restarted",)),
    vocabulary.condition("unconscious"),
)
LIMPING, DRIVER_WOUNDED = vocabulary.condition("underpowered"), "driver wound"
vocabulary.VOCABULARY.counters[DRIVER_WOUNDED] = "model"
vocabulary.VOCABULARY.synonyms["wrecked"] = vocabulary.OUT_OF_ACTION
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


def check_handling(ctx: Context, who: Fighter, rule: Rule, *modifiers: Modifier) -> TestResult:
    return battle.check(ctx, who, "Hnd", rule, *modifiers, purpose=HANDLING)


def keep_control(ctx: Context, who: Fighter, modifier: int = 0) -> None:
    if (
        battle.on_table(ctx, who.name)
        and not check_handling(ctx, who, LOSS_OF_CONTROL.rule, ("this test", modifier)).passed
    ):
        lose_control(ctx, who)


def lose_control(ctx: Context, who: Fighter) -> None:
    rule = LOSS_OF_CONTROL.rule
    result = ctx.face(CONTROL, rule, who.name)
    if ctx.offered(SWERVE, who.name):
        ctx.number(SWERVE, rule, who.name)
    if not battle.has(ctx, who.name, STALLED):
        ctx.move(who.name, max(casualties.half(battle.value(ctx, who, "M")), 6), rule, may=True)
    if result == "roll":
        casualties.set_status(ctx, who.name, vocabulary.OUT_OF_ACTION, rule)


def facing(ctx: Context, who: Fighter) -> int:
    """The Toughness of the side that the line declares."""
    declared = [side for fact, side in FACINGS.items() if battle.declared_fact(ctx, fact)]
    if declared or battle.declared_fact(ctx, vocabulary.FROM_BEHIND):
        return who.base(declared[0] if declared else "Rear")
    options = list(dict.fromkeys(map(who.base, FACINGS.values())))
    asked = ("facing", who.name, str(ctx.seq))
    if not ctx.rules_state.noted(*asked):
        found = ctx.unknown(HITS.rule, "the log does not give the facing", options, presume=True)
        ctx.rules_state.note("activation", *asked, value=found)
    return ctx.rules_state.noted(*asked)


def suffer(
    ctx: Context,
    who: Fighter,
    cause: str,
    profile: tuple[int, int, int],
    toughness: int,
    at: tables.Location | None = None,
) -> None:
    """An automatic hit against a given Toughness, and perhaps a given location."""
    ctx.rules_state.note("activation", cause, who.name, value=toughness)
    ctx.rules_state.note("activation", cause, who.name, "at", value=LOCATIONS.index(at) + 1 if at else 0)
    features.strike(ctx, who, cause, profile)


@VEHICLE.at(when.READING)
def as_damaged(reading: Reading, ability: AbilityInstance) -> None:
    ctx, name = reading.ctx, reading.fighter.name
    if reading.key in ("BS", "Ld", "Cl", "Wil", "Int") and not reading.base:
        ctx.unsupported(f"The {reading.key} of {name}'s crew")
    if reading.key in ("BS", "Hnd"):
        reading.modifiers.append((DRIVER_WOUNDED, -ctx.state.models[name].counters.get(DRIVER_WOUNDED, 0)))
    if reading.key == "Hnd":
        if ctx.state.detail != "every roll":
            ctx.unsupported("Earlier damage to a vehicle")
        reading.modifiers.append(("damage", -ctx.rules_state.noted(_HANDLING_LOST, name)))
        reading.modifiers.append((conditions.CONCUSSION, -2 * battle.has(ctx, name, conditions.CONCUSSION)))


@VEHICLE.at(when.CHECKING)
def have_no_body(check: Check, _: AbilityInstance) -> None:
    if check.key in ("I", "S", "T"):
        check.ctx.unsupported(f"A vehicle's {check.purpose} check")
        if not check.ctx.offered(check.purpose, check.fighter.name, wise=False):
            check.result = TestResult(False, 0)


@VEHICLE.at(when.STRUCK)
def take_on_the_hull(hit: Hit, _: AbilityInstance) -> None:
    ctx, who = hit.ctx, hit.target
    if hit.damage is None or patterns.has_trait(
        hit, "Gas", "Toxin", "Web", "Graviton Pulse", "Rad-Phage", "Flash"
    ):
        ctx.unsupported(f"A {hit.attack.arms.name} against a vehicle")
    if hit.attack.hazard:
        toughness = ctx.rules_state.noted(hit.attack.arms.name, who.name) or who.base("Rear")
    else:
        toughness = facing(ctx, who)
    hit.toughness_bonus += toughness - battle.toughness(ctx, who)


@VEHICLE.at(when.SAVING)
def armour_plate(save: Save, _: AbilityInstance) -> None:
    save.base, save.armour = save.fighter.base("Sv") or hits.NO_ARMOUR, "the vehicle's save"


@VEHICLE.at(when.SAVE_FAILED, late=True)
def harm_the_machine(hit: Hit, _: AbilityInstance) -> None:
    hit.harm = _roll_damage


def _roll_damage(hit: Hit) -> None:
    ctx, who, by = hit.ctx, hit.target, hit.attacker.name
    if not battle.on_table(ctx, who.name) and not ctx.offered(DAMAGE, who.name, wise=False):
        return
    fixed = ctx.rules_state.noted(hit.attack.arms.name, who.name, "at") if hit.attack.hazard else 0
    places: list[Face] = [LOCATIONS[fixed - 1]] if fixed else []
    # A location that cannot be hit from this facing is rolled again.
    places += [
        ctx.face(LOCATION, HITS.rule, by, who.name, _reroll(ctx))
        for _ in range(0 if fixed else 1 + hit.attack.melee)
    ]
    faces = [ctx.face(DAMAGE, HITS.rule, by, who.name) for _ in range(max(hit.damage or 1, 1))]
    location = ctx.choose("the location kept", [each for each in LOCATIONS if each in places])
    severity = ctx.choose("the Damage die kept", [each for each in _SEVERITIES if each in faces])
    inflict(ctx, who, location, severity)


def _reroll(ctx: Context) -> tuple[Face, ...]:
    return LOCATIONS if ctx.choose("a location was out of reach", (False, True)) else ()


def inflict(ctx: Context, who: Fighter, location: tables.Location, severity: tables.Severity) -> None:
    name, rule = who.name, TABLES.rule
    spare = location == "drive" and severity != "glancing" and battle.can(ctx, who, Can.SPARE_DRIVE)
    if spare and not ctx.rules_state.noted("spare drive", name):
        ctx.rules_state.note("game", "spare drive", name)
        severity = "glancing"
    result = tables.vehicle_damage(location, severity)
    _lose_hull(ctx, who, result.hull_points + (result.destroys_weapon and not _destroy_weapon(ctx, who)))
    if not battle.on_table(ctx, name):
        return
    lost = ctx.rules_state.noted(_HANDLING_LOST, name) - result.handling_modifier
    ctx.rules_state.note("game", _HANDLING_LOST, name, value=lost)
    for condition, suffered in ((conditions.CONCUSSION, result.concussion), (LIMPING, result.limits_move)):
        if suffered:
            common.set_condition(ctx, name, condition, rule)
    if result.driver == "wounded":
        ctx.apply(CounterChanged(name, DRIVER_WOUNDED, 1), rule)
    if result.driver == "unconscious":
        black_out(ctx, who)
    elif result.test == "loss of control":
        keep_control(ctx, who, result.test_modifier)
    elif result.stalls or (result.test and not check_handling(ctx, who, rule).passed):
        common.set_condition(ctx, name, STALLED, rule)


def black_out(ctx: Context, who: Fighter) -> None:
    lose_control(ctx, who)
    for condition in (STALLED, UNCONSCIOUS):
        common.set_condition(ctx, who.name, condition, TABLES.rule)
    ctx.rules_state.ready -= {who.name}


def _destroy_weapon(ctx: Context, who: Fighter) -> bool:
    whole = [
        k
        for k, profiles in who.arms.items()
        if profiles and not state_paths.read(ctx.state, weapons.spent_slot(who, profiles[0], whole=True))
    ]
    if whole:
        arms = who.arms[ctx.choose("the weapon destroyed", whole)][0]
        ctx.set(weapons.spent_slot(who, arms, whole=True), True, TABLES.rule)
    return bool(whole)


def _lose_hull(ctx: Context, who: Fighter, points: int) -> None:
    ctx.resolve_uncertain(state_paths.wounds(who.name))
    left = ctx.state.models[who.name].wounds
    if points and left:
        ctx.apply(WoundsLost(who.name, min(points, left)), TABLES.rule)
    if points and points >= left:
        casualties.set_status(ctx, who.name, vocabulary.OUT_OF_ACTION, citations.cite("Wrecked", 115))


@VEHICLE.at(when.ROUND_STARTED)
def stay_unready(moment: HookContext, _: AbilityInstance) -> None:
    if UNCONSCIOUS in moment.ctx.state.models[moment.fighter.name].conditions:
        moment.ctx.rules_state.ready -= {moment.fighter.name}
