"""Hits on vehicles, losing control and wrecks (pp. 112-116). A wreck is `out of action`."""

from battlelog_projections.kernel import AbilityInstance, Flag, Modifier, Note, Rule, TestResult
from battlelog_projections.replay import state_paths
from battlelog_schemas.catalogue.necromunda import tables
from battlelog_schemas.events import CounterChanged, Face, WoundsLost
from battlelog_schemas.vocabulary import Die
from ... import casualties, citations, core, hits, vocabulary, weapons
from ...capabilities import Can
from ...declarations import Declarations
from ...fighters import Fighter
from ...state import Context
from ...timings import Check, Hit, HookContext, Save, StatLookup
from .. import common, conditions, hooks
from ..terrain import features

declare = Declarations()

_FACING_TOUGHNESS = Note("activation", 0)
_HIT_TOUGHNESS = Note("activation", 0)
_HIT_LOCATION = Note[tables.Location | None]("activation", None)
_HANDLING_LOST = Note("game", 0)
_SPARE_DRIVE_USED = Flag("game")

LOCATION = declare.roll("location", Die("Location", ("body",) * 3 + ("engine", "drive", "crew")))
DAMAGE = declare.roll("damage", Die("Damage", ("glancing",) * 3 + ("penetrating",) * 2 + ("catastrophic",)))
CONTROL = declare.roll("control", Die("Control", ("swerve",) * 3 + ("jackknife",) * 2 + ("roll",)))
HANDLING, SWERVE = declare.roll("handling", dice=(2,)), declare.roll("swerve")
FACINGS = {declare.fact(f"{side.lower()} arc"): side for side in ("Front", "Side", "Rear")}
STALLED, UNCONSCIOUS = (declare.condition("stalled", ended=("restarted",)), declare.condition("unconscious"))
LIMPING, DRIVER_WOUNDED = declare.condition("underpowered"), declare.counter("driver wound")
declare.synonyms(vocabulary.OUT_OF_ACTION, "wrecked")
LOCATIONS: tuple[tables.Location, ...] = ("engine", "drive", "crew", "body")
_SEVERITIES: tuple[tables.Severity, ...] = ("catastrophic", "penetrating", "glancing")
_UNSUPPORTED_TRAITS = ("Gas", "Toxin", "Web", "Graviton Pulse", "Rad-Phage", "Flash")

HITS = declare.special_rule("Hits on Vehicles", 112).needs("the facing")
HITS.written("`front arc`, `side arc` or `rear arc`; after the `save`, `location body, damage glancing`")
TABLES = declare.special_rule("Vehicle Damage Tables", None).written(
    "The result's `handling 3+4`, if it asks for one"
)
LOSS_OF_CONTROL = declare.special_rule("Loss of Control", 115)
LOSS_OF_CONTROL.written(
    "A failed `handling`, then `control swerve` (`jackknife`, `roll`) and perhaps `swerve 4`"
)


def check_handling(ctx: Context, who: Fighter, rule: Rule, *modifiers: Modifier) -> TestResult:
    return core.check(ctx, who, "Hnd", rule, *modifiers, purpose=HANDLING)


def keep_control(ctx: Context, who: Fighter, modifier: int = 0) -> None:
    rule = LOSS_OF_CONTROL.rule
    if core.in_play(ctx, who.name) and not check_handling(ctx, who, rule, ("this test", modifier)).passed:
        lose_control(ctx, who)


def lose_control(ctx: Context, who: Fighter) -> None:
    rule = LOSS_OF_CONTROL.rule
    result = ctx.face(CONTROL, rule, who.name)
    if ctx.optional_roll(SWERVE, who.name):
        ctx.number(SWERVE, rule, who.name)
    if not ctx.has(who.name, STALLED):
        ctx.move(who.name, max(casualties.half(core.value(ctx, who, "M")), 6), rule, may=True)
    if result == "roll":
        casualties.set_status(ctx, who.name, vocabulary.OUT_OF_ACTION, rule)


def facing(ctx: Context, who: Fighter) -> int:
    """The Toughness of the side that the line declares."""
    declared = [side for fact, side in FACINGS.items() if ctx.fact(fact)]
    if declared or ctx.fact(vocabulary.FROM_BEHIND):
        return who.base(declared[0] if declared else "Rear")
    options = list(dict.fromkeys(map(who.base, FACINGS.values())))
    asked = who.name, str(ctx.seq)
    if not _FACING_TOUGHNESS.get(ctx, *asked):
        found = ctx.unknown(HITS.rule, "the log does not give the facing", options, presume=True)
        _FACING_TOUGHNESS.set(ctx, *asked, to=found)
    return _FACING_TOUGHNESS.get(ctx, *asked)


def suffer(
    ctx: Context,
    who: Fighter,
    cause: str,
    profile: tuple[int, int, int],
    toughness: int,
    at: tables.Location | None = None,
) -> None:
    """Inflicts an automatic hit on a vehicle, against the given Toughness and at location `at` if given."""
    _HIT_TOUGHNESS.set(ctx, cause, who.name, to=toughness)
    _HIT_LOCATION.set(ctx, cause, who.name, to=at)
    features.strike(ctx, who, cause, profile)


def apply_damage_modifiers(reading: StatLookup, _: AbilityInstance) -> None:
    ctx, name = reading.ctx, reading.fighter.name
    if reading.key in ("BS", "Ld", "Cl", "Wil", "Int") and not reading.base:
        ctx.unsupported(f"The {reading.key} of {name}'s crew")
    if reading.key in ("BS", "Hnd"):
        reading.modifiers.append((DRIVER_WOUNDED, -ctx.state.models[name].counters.get(DRIVER_WOUNDED, 0)))
    if reading.key == "Hnd":
        if ctx.state.detail != "every roll":
            ctx.unsupported("Earlier damage to a vehicle")
        reading.modifiers.append(("damage", -_HANDLING_LOST.get(ctx, name)))
        reading.modifiers.append((conditions.CONCUSSION, -2 * ctx.has(name, conditions.CONCUSSION)))


def skip_physical_checks(check: Check, _: AbilityInstance) -> None:
    if check.key in ("I", "S", "T"):
        check.ctx.unsupported(f"A vehicle's {check.purpose} check")
        if not check.ctx.optional_roll(check.purpose, check.fighter.name, advisable=False):
            check.result = TestResult(False, 0)


def use_facing_toughness(hit: Hit, _: AbilityInstance) -> None:
    ctx, who = hit.ctx, hit.target
    if hit.damage is None or hooks.has_trait(hit, *_UNSUPPORTED_TRAITS):
        ctx.unsupported(f"A {hit.attack.weapon.name} against a vehicle")
    if hit.attack.hazard:
        toughness = _HIT_TOUGHNESS.get(ctx, hit.attack.weapon.name, who.name) or who.base("Rear")
    else:
        toughness = facing(ctx, who)
    hit.toughness_bonus += toughness - core.toughness(ctx, who)


def use_vehicle_save(save: Save, _: AbilityInstance) -> None:
    save.base, save.armour = save.fighter.base("Sv") or hits.NO_ARMOUR, "the vehicle's save"


def use_damage_dice(hit: Hit, _: AbilityInstance) -> None:
    hit.harm = _roll_damage


def _roll_damage(hit: Hit) -> None:
    ctx, who, by = hit.ctx, hit.target, hit.attacker.name
    if not core.in_play(ctx, who.name) and not ctx.optional_roll(DAMAGE, who.name, advisable=False):
        return
    fixed = _HIT_LOCATION.get(ctx, hit.attack.weapon.name, who.name) if hit.attack.hazard else None
    dice = range(1 + hit.attack.melee)
    # A location that cannot be hit from this facing is rolled again.
    places = [fixed] if fixed else [ctx.face(LOCATION, HITS.rule, by, who.name, _reroll(ctx)) for _ in dice]
    faces = [ctx.face(DAMAGE, HITS.rule, by, who.name) for _ in range(max(hit.damage or 1, 1))]
    location = ctx.choose("the location kept", [each for each in LOCATIONS if each in places])
    severity = ctx.choose("the Damage die kept", [each for each in _SEVERITIES if each in faces])
    inflict(ctx, who, location, severity)


def _reroll(ctx: Context) -> tuple[Face, ...]:
    return LOCATIONS if ctx.choose("a location was out of reach", (False, True)) else ()


def inflict(ctx: Context, who: Fighter, location: tables.Location, severity: tables.Severity) -> None:
    name, rule = who.name, TABLES.rule
    spare = location == "drive" and severity != "glancing" and core.can(ctx, who, Can.SPARE_DRIVE)
    if spare and _SPARE_DRIVE_USED.use(ctx, name):
        severity = "glancing"
    result = tables.vehicle_damage(location, severity)
    _lose_hull(ctx, who, result.hull_points + (result.destroys_weapon and not _destroy_weapon(ctx, who)))
    if not core.in_play(ctx, name):
        return
    lost = _HANDLING_LOST.get(ctx, name) - result.handling_modifier
    _HANDLING_LOST.set(ctx, name, to=lost)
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
    casualties.lose_ready(ctx, who.name, TABLES.rule)


def _destroy_weapon(ctx: Context, who: Fighter) -> bool:
    whole = [
        k
        for k, profiles in who.weapons.items()
        if profiles and not state_paths.read(ctx.state, weapons.spent_path(who, profiles[0], whole=True))
    ]
    if whole:
        weapon = who.weapons[ctx.choose("the weapon destroyed", whole)][0]
        ctx.set(weapons.spent_path(who, weapon, whole=True), True, TABLES.rule)
    return bool(whole)


def _lose_hull(ctx: Context, who: Fighter, points: int) -> None:
    left = ctx.wounds(who.name)
    if points and left:
        ctx.apply(WoundsLost(who.name, min(points, left)), TABLES.rule)
    if points and points >= left:
        casualties.set_status(ctx, who.name, vocabulary.OUT_OF_ACTION, citations.cite("Wrecked", 115))


def stay_unready(trigger: HookContext, _: AbilityInstance) -> None:
    if UNCONSCIOUS in trigger.ctx.state.models[trigger.fighter.name].conditions:
        casualties.lose_ready(trigger.ctx, trigger.fighter.name, TABLES.rule)
