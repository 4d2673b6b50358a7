"""A unit's shooting, from its declaration to its target's Morale checks."""

from collections.abc import Sequence

from msgspec.structs import replace

from battlelog_projections.kernel import CannotFollow
from battlelog_projections.kernel.turn_sequence import current_phase
from battlelog_projections.replay import state_paths
from battlelog_schemas.events import Declared
from battlelog_schemas.vocabulary import Verb
from . import citations, damage, dice, locks, morale, notes, targeting, transports, vocabulary
from .actions import SHOOTING, SUPPORT, Declarations, count_of
from .capabilities import Can
from .hits import Hit
from .models import Model
from .movement import enemy_target, is_flying
from .participants import Candidates, Participant, line_up, unused
from .shooting_actions import ShootingActions
from .state import Context
from .units import Unit, every_unit, unit_of
from .volleys import FIRERS, NEAREST, OFF_CENTRE, Volley

declare = Declarations()

DIVIDING, GLORY = declare.fact("dividing fire"), declare.fact("death or glory")
SCREENED, CATCHING = declare.fact("screened by", "models"), declare.fact("catching", "models")
FIRE_POINT = declare.fact("over a fire point")
_AIMING = (targeting.COVER, targeting.GROUND, FIRERS, NEAREST, *vocabulary.FACINGS, targeting.PREFERRED)
_BOMBING_RUN = Verb(target="required", weapon="with", role="attack")
_AREAS = (vocabulary.COVERING, OFF_CENTRE, CATCHING, FIRE_POINT)


def _form(*facts: str) -> Verb:
    return Verb(target="required", weapon="with", distance="at", facts=(*_AIMING, *facts), role="attack")


def has_guns(unit: Unit) -> bool:
    ctx, allowance = unit.ctx, ShootingActions(unit)
    done = notes.SHOT.get(ctx, unit.name) and not notes.DIVIDED_FIRE.get(ctx, unit.name)
    return not done and any(allowance.choices(model, ()) for model in unit.alive)


@declare.action(
    "shoots",
    replace(
        _form(*_AREAS, DIVIDING, SCREENED, vocabulary.EDGE),
        continued_by=("tests morale", vocabulary.CONTINUED),
    ),
    citations.SHOOTING,
    vocabulary.SHOOTING,
    types=(SHOOTING,),
    offered=has_guns,
    also=("shoots at", "fires at"),
)
def shoots(ctx: Context, declared: Declared) -> None:
    unit, target, rule = Unit(ctx, declared.actor), enemy_target(ctx, declared), citations.SHOOTING
    divided = notes.DIVIDED_FIRE.get(ctx, unit.name)
    allowance = ShootingActions(unit, dividing=bool(declared.fact(DIVIDING)) and not divided)
    fire = morale.take_continued_fire(ctx)
    if fire is None or (fire.unit, fire.target) != (unit.name, target.name):
        fire = notes.Fire(unit.name, target.name, len(target.alive))
        if notes.SHOT.get(ctx, unit.name) and not divided:
            ctx.fault(rule, f"{unit.name} has already shot this turn. It fires all at once, at one target.")
    elif not target.alive:
        ctx.unsupported("Shots at a unit that the same volley destroyed")
    if allowance.dividing and not allowance.is_steady:
        ctx.fault(rule, f"{unit.name} has moved, and cannot divide its fire.")
    notes.SHOT.mark(ctx, unit.name)
    if allowance.dividing:
        notes.DIVIDED_FIRE.mark(ctx, unit.name)
    locks.end_if_in_doubt(target)
    if target.foes:
        ctx.fault(citations.LOCKED, f"{target.name} is locked in combat, and cannot be shot at.")
    if ctx.rules_state.without_dice:
        notes.LOSSES_UNKNOWN.mark(ctx, target.name)
    fire = replace(fire, grounded=targeting.goes_to_ground(target, declared) or fire.grounded)
    continued = bool(declared.fact(vocabulary.CONTINUED))
    if continued:
        # Noted first, in case this line's dice cannot be followed.
        notes.CONTINUED_FIRE.set(ctx, to=fire)
    pinning = sum(bool(hit.can(Can.PINNING)) for hit in _open_fire(allowance, target, declared))
    morale.after_shooting(
        ctx, replace(fire, pinning_wounds=fire.pinning_wounds + pinning), continued=continued
    )


@declare.action(
    "fires defensively at",
    _form(GLORY),
    citations.DEFENSIVE_FIRE,
    types=(SUPPORT,),
    own_turn=False,
    offered=lambda unit: unit.ctx.rules_state.side != unit.side and unit.can(Can.OVERWATCH),
)
def fires_defensively(ctx: Context, declared: Declared) -> None:
    unit, target, rule = Unit(ctx, declared.actor), enemy_target(ctx, declared), citations.DEFENSIVE_FIRE
    unit.report_unknowns()
    if ctx.rules_state.fully_logged:
        _check_provocation(unit, target, declared)
    if unit.foes and not notes.NEWLY_LOCKED.get(ctx, unit.name):
        ctx.fault(rule, f"{unit.name} was already locked in combat.")
    if notes.FIRED_DEFENSIVELY.get(ctx, unit.name, target.name):
        ctx.fault(rule, f"{unit.name} has already fired at {target.name} for that move.")
    notes.FIRED_DEFENSIVELY.mark(ctx, unit.name, target.name)
    _open_fire(ShootingActions(unit, defensive=True), target, declared)


def _check_provocation(unit: Unit, target: Unit, declared: Declared) -> None:
    ctx, inches = unit.ctx, declared.distance or 0
    scanned = 18 if unit.can(Can.SHORT_RANGE_SCANNERS) else 12
    landed = notes.LANDED_IN_THE_OPEN.get(ctx, target.name) and inches <= scanned
    watched = unit.can(Can.OVERWATCH) and target.name in ctx.rules_state.moves and inches <= 12
    rammed = declared.fact(GLORY) and target.any_can(Can.RAM)
    moving = ctx.rules_state.side == target.side and current_phase(ctx) == vocabulary.MOVEMENT
    if not (notes.LEFT_WRECK.get(ctx, target.name) or (moving and (landed or watched or rammed))):
        causes = 'Overwatch on a move, or a deep strike, within 12"; a ram; or a wrecked transport'
        ctx.fault(citations.DEFENSIVE_FIRE, f"Nothing allowed {unit.name} Defensive Fire. It takes {causes}.")


def _open_fire(allowance: ShootingActions, target: Unit, declared: Declared) -> list[Hit]:
    """Returns the unsaved wounds."""
    ctx, unit = allowance.ctx, allowance.unit
    unit.report_unknowns()
    target.report_unknowns()
    for rule, applies in (
        (citations.SCREENING, declared.fact(SCREENED)),
        (citations.STRAYS, declared.fact(CATCHING)),
        (citations.FLIGHT, is_flying(unit)),
    ):
        if applies:
            ctx.unsupported(rule.name)
    if not target.alive:
        ctx.fault(ctx.default_rule, f"{target.name} is no longer on the table.")
        raise CannotFollow
    if unit_of(ctx, declared.target) != target.name:
        ctx.fault(citations.JOINING, f"{declared.target} has joined {target.name}, and cannot be picked out.")
    models = taking_part(unit, declared)
    volley = Volley(allowance, target, declared, _distance(ctx, declared, models))
    parts = _firers(volley, models)
    _spend(volley, parts)
    if not targeting.is_spotted(unit, target, volley.nearest):
        ctx.missed = True
        return []
    hits = volley.fire(parts)
    if declared.fact(FIRE_POINT):
        _burn_passengers(target, hits)
    return damage.inflict(target, hits)


def taking_part(unit: Unit, declared: Declared) -> list[Model]:
    """A line that names one model of a unit is about that model alone."""
    return [model for model in unit.members if model.name == declared.actor] or unit.models


def _distance(ctx: Context, declared: Declared, models: Sequence[Model]) -> float:
    if declared.distance is not None:
        return declared.distance
    named = [use.weapon for use in declared.weapons]
    weapons = [w for m in models for w in m.weapons if w.ranged and (not named or w.name in named)]
    bounds = {6.0, 12.0, 18.0, *(weapon.reach for weapon in weapons)}
    bounds |= {weapon.reach / 2 for weapon in weapons if weapon.can(Can.MELTA)}
    furthest = min(max((weapon.reach for weapon in weapons), default=6), 1000)
    options = [*sorted((inches for inches in bounds if inches <= furthest), reverse=True), furthest + 1]
    return ctx.unknown(citations.RANGE, "the distance was not logged", options, presume=True)


def _firers(volley: Volley, models: Sequence[Model]) -> list[Participant]:
    ctx, allowance, unit, named = volley.ctx, volley.allowance, volley.unit, volley.declared.weapons
    absent = [model for model in unit.members if model not in models] if models[1:] else []
    presumed = [model for model in absent if model.name in ctx.rules_state.presumed_casualties]
    candidates = Candidates(
        [parts for model in models if (parts := allowance.choices(model, named))],
        [parts for model in presumed if (parts := allowance.choices(model, named))],
        [use.weapon for use in named],
        count_of(volley.declared, FIRERS),
        volley.hit_dice,
    )
    parts = line_up(ctx, candidates, len(models))
    idle = [use for use in named if use.weapon in unused(candidates.weapon_names, parts)]
    for use in idle:
        rule, why = allowance.why_not(models, use)
        ctx.fault(rule, f"{why}.")
        bearers = [(model, weapon) for model in models for weapon in model.weapons_named(use)[:1]]
        parts += [Participant(model, (weapon,)) for model, weapon in bearers if weapon.ranged]
    if not parts or (candidates.models or 0) > len(parts):
        ctx.fault(citations.SHOOTING, f"Only {len(parts)} of the models in {unit.name} could fire.")
    if not parts:
        raise CannotFollow
    return parts


def _spend(volley: Volley, parts: Sequence[Participant]) -> None:
    ctx, allowance = volley.ctx, volley.allowance
    more = notes.DIVIDED_FIRE.get(ctx, allowance.unit.name) or volley.declared.fact(vocabulary.CONTINUED)
    for model, weapons in parts:
        for weapon in weapons:
            name = weapon.name
            for what in weapon.unknown:
                ctx.unsupported(what)
            if _names_no_profile(volley.declared, model, name):
                ctx.unsupported(f"The {name}, whose profile the log does not name")
            if volley.inches < weapon.least_range:
                ctx.fault(citations.RANGE, f'The {name} cannot fire within {weapon.least_range:g}".')
            if weapon.can(Can.ONE_SHOT):
                ctx.set(state_paths.weapon(model.name, name, vocabulary.SPENT), True, citations.SHOOTING)
            if more:
                notes.FIRED.mark(ctx, model.name, name)
        if more:
            spent = sum(weapon.actions for weapon in weapons) + allowance.dividing
            notes.SHOOTING_ACTIONS.add(ctx, model.name, by=spent)
    if allowance.transport:
        actions = sum(weapon.actions for part in parts for weapon in part.weapons)
        transports.check_passengers(allowance.unit, allowance.transport, actions, volley.declared.distance)


def _names_no_profile(declared: Declared, model: Model, name: str) -> bool:
    modes = [weapon for weapon in model.weapons if weapon.name == name and weapon.ranged]
    return len(modes) > 1 and not any(use.weapon == name and use.profile for use in declared.weapons)


def _burn_passengers(transport: Unit, hits: Sequence[Hit]) -> None:
    ctx = transport.ctx
    for unit in every_unit(ctx, transport.side):
        if transports.transport_of(unit) in transport.members:
            burns = []
            for hit in (hit for hit in hits if hit.can(Can.TEMPLATE)):
                count = dice.number(ctx, vocabulary.PASSENGER_HITS, citations.AREA, hit.by, transport.name)
                burns += [hit] * count
            damage.inflict(unit, burns)
            return


@declare.action("bombs", _BOMBING_RUN, citations.FLIGHT, vocabulary.MOVEMENT, offered=is_flying)
def bombs(ctx: Context, _: Declared) -> None:
    ctx.unsupported(citations.FLIGHT.name)
    raise CannotFollow
