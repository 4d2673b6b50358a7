"""A unit's shooting, from its declaration to its target's Morale checks."""

from collections.abc import Sequence

from battlelog_projections.kernel.context import CannotFollow
from battlelog_projections.kernel.turn_sequence import current_phase
from battlelog_projections.replay import state_paths
from battlelog_projections.rules.sixth_edition import (
    citations,
    damage,
    dice,
    locks,
    morale,
    notes,
    targeting,
    transports,
    vocabulary,
)
from battlelog_projections.rules.sixth_edition.actions import SHOOTING, SUPPORT, Declarations, count_of
from battlelog_projections.rules.sixth_edition.arms import Kind
from battlelog_projections.rules.sixth_edition.effects import Can
from battlelog_projections.rules.sixth_edition.firers import Stance
from battlelog_projections.rules.sixth_edition.hits import Hit
from battlelog_projections.rules.sixth_edition.line_ups import Call, Part, line_up, unused
from battlelog_projections.rules.sixth_edition.movement import enemy_target, is_flying
from battlelog_projections.rules.sixth_edition.squads import Squad, every_squad, unit_of
from battlelog_projections.rules.sixth_edition.state import Context
from battlelog_projections.rules.sixth_edition.troopers import Trooper
from battlelog_projections.rules.sixth_edition.volleys import FIRERS, NEAREST, OFF_CENTRE, Volley
from battlelog_schemas.events import Declared
from battlelog_schemas.vocabulary import Verb

declare = Declarations()


DIVIDING, GLORY = declare.fact("dividing fire"), declare.fact("death or glory")
SCREENED, CATCHING = declare.fact("screened by", "models"), declare.fact("catching", "models")
FIRE_POINT = declare.fact("over a fire point")
_AIMING = (targeting.COVER, targeting.GROUND, FIRERS, NEAREST, *vocabulary.FACINGS, targeting.PREFERRED)
_AREAS = (vocabulary.COVERING, OFF_CENTRE, CATCHING, FIRE_POINT)


def _form(*facts: str) -> Verb:
    return Verb(target="required", weapon="with", distance="at", facts=(*_AIMING, *facts), role="attack")


def has_guns(squad: Squad) -> bool:
    ctx, stance = squad.ctx, Stance(squad)
    done = notes.SHOT.get(ctx, squad.name) and not notes.DIVIDED_FIRE.get(ctx, squad.name)
    return not done and any(stance.choices(trooper, ()) for trooper in squad.alive)


@declare.action(
    "shoots",
    _form(*_AREAS, DIVIDING, SCREENED, vocabulary.EDGE),
    citations.SHOOTING,
    vocabulary.SHOOTING,
    types=(SHOOTING,),
    open_to=has_guns,
    also=("shoots at", "fires at"),
)
def shoots(ctx: Context, declared: Declared) -> None:
    squad, target = Squad(ctx, declared.actor), enemy_target(ctx, declared)
    divided = notes.DIVIDED_FIRE.get(ctx, squad.name)
    stance = Stance(squad, dividing=bool(declared.fact(DIVIDING)) and not divided)
    if notes.SHOT.get(ctx, squad.name) and not divided:
        ctx.fault(
            citations.SHOOTING, f"{squad.name} has already shot this turn. All its fire goes on one line."
        )
    if stance.dividing and not stance.is_steady:
        ctx.fault(citations.SHOOTING, f"{squad.name} has moved, and cannot divide its fire.")
    notes.SHOT.mark(ctx, squad.name)
    if stance.dividing:
        notes.DIVIDED_FIRE.mark(ctx, squad.name)
    locks.part_if_loose(target)
    if target.foes:
        ctx.fault(citations.LOCKED, f"{target.name} is locked in combat, and cannot be shot at.")
    if ctx.rules_state.dry:
        notes.LOSSES_UNKNOWN.mark(ctx, target.name)
    grounded, before = targeting.goes_to_ground(target, declared), len(target.alive)
    unsaved = _open_fire(stance, target, declared)
    if unsaved:
        morale.after_shooting(target, before, sum(bool(hit.can(Can.PIN)) for hit in unsaved))
    if grounded and target.alive:
        morale.shake(target, citations.GROUND)


@declare.action(
    "fires defensively at",
    _form(GLORY),
    citations.DEFENSIVE_FIRE,
    types=(SUPPORT,),
    own_turn=False,
    open_to=lambda squad: squad.ctx.rules_state.side != squad.side and squad.can(Can.OVERWATCH),
)
def fires_defensively(ctx: Context, declared: Declared) -> None:
    squad, target, rule = (Squad(ctx, declared.actor), enemy_target(ctx, declared), citations.DEFENSIVE_FIRE)
    squad.admit_unknowns()
    if ctx.rules_state.fully_logged:
        _check_provocation(squad, target, declared)
    if squad.foes and not notes.NEWLY_LOCKED.get(ctx, squad.name):
        ctx.fault(rule, f"{squad.name} was already locked in combat.")
    if notes.FIRED_DEFENSIVELY.get(ctx, squad.name, target.name):
        ctx.fault(rule, f"{squad.name} has already fired at {target.name} for that move.")
    notes.FIRED_DEFENSIVELY.mark(ctx, squad.name, target.name)
    _open_fire(Stance(squad, defensive=True), target, declared)


def _check_provocation(squad: Squad, target: Squad, declared: Declared) -> None:
    ctx, inches = squad.ctx, declared.distance or 0
    landed = notes.LANDED_IN_THE_OPEN.get(ctx, target.name) and inches <= (18 if squad.can(Can.SCAN) else 12)
    watched = squad.can(Can.OVERWATCH) and target.name in ctx.rules_state.moves and inches <= 12
    rammed = declared.fact(GLORY) and target.any_can(Can.RAM)
    moving = ctx.rules_state.side == target.side and current_phase(ctx) == vocabulary.MOVEMENT
    if not (notes.LEFT_WRECK.get(ctx, target.name) or (moving and (landed or watched or rammed))):
        causes = 'Overwatch on a move, or a deep strike, within 12"; a ram; or a wrecked transport'
        ctx.fault(
            citations.DEFENSIVE_FIRE, f"Nothing allowed {squad.name} Defensive Fire. It takes {causes}."
        )


def _open_fire(stance: Stance, target: Squad, declared: Declared) -> list[Hit]:
    """Returns the unsaved wounds."""
    ctx, squad = stance.ctx, stance.squad
    squad.admit_unknowns()
    target.admit_unknowns()
    for rule, applies in (
        (citations.SCREENING, declared.fact(SCREENED)),
        (citations.STRAYS, declared.fact(CATCHING)),
        (citations.FLIGHT, is_flying(squad)),
    ):
        if applies:
            ctx.unsupported(rule.name)
    if not target.alive:
        ctx.fault(ctx.governing, f"{target.name} is no longer on the table.")
        raise CannotFollow
    if unit_of(ctx, declared.target) != target.name:
        ctx.fault(citations.JOINING, f"{declared.target} has joined {target.name}, and cannot be picked out.")
    models = taking_part(squad, declared)
    volley = Volley(stance, target, declared, _distance(ctx, declared, models))
    parts = _firers(volley, models)
    _spend(volley, parts)
    if not targeting.is_spotted(squad, target, volley.nearest):
        ctx.missed = True
        return []
    hits = volley.fire(parts)
    if declared.fact(FIRE_POINT):
        _burn_passengers(target, hits)
    return damage.inflict(target, hits)


def taking_part(squad: Squad, declared: Declared) -> list[Trooper]:
    """A line that names one model of a unit is about that model alone."""
    return [trooper for trooper in squad.troopers if trooper.name == declared.actor] or squad.models


def _distance(ctx: Context, declared: Declared, models: Sequence[Trooper]) -> float:
    if declared.distance is not None:
        return declared.distance
    named = [use.weapon for use in declared.weapons]
    arms = [
        a
        for t in models
        for a in t.arms
        if a.kind is not Kind.COMBAT and (not named or a.use.weapon in named)
    ]
    bounds = {6.0, 12.0, 18.0, *(arm.reach for arm in arms), *(a.reach / 2 for a in arms if a.can(Can.MELTA))}
    furthest = min(max((arm.reach for arm in arms), default=6), 1000)
    options = [*sorted((inches for inches in bounds if inches <= furthest), reverse=True), furthest + 1]
    return ctx.unknown(citations.RANGE, "the distance was not logged", options, presume=True)


def _firers(volley: Volley, models: Sequence[Trooper]) -> list[Part]:
    ctx, stance, squad, named = volley.ctx, volley.stance, volley.squad, volley.declared.weapons
    presumed = [
        t for t in squad.troopers if t.name in ctx.rules_state.presumed and t not in models and models[1:]
    ]
    call = Call(
        [parts for trooper in models if (parts := stance.choices(trooper, named))],
        [parts for trooper in presumed if (parts := stance.choices(trooper, named))],
        [use.weapon for use in named],
        count_of(volley.declared, FIRERS),
        volley.hit_dice,
    )
    parts = line_up(ctx, call, len(models))
    idle = [use for use in named if use.weapon in unused(call.weapons, parts)]
    for use in idle:
        rule, why = stance.why_not(models, use)
        ctx.fault(rule, f"{why}.")
        bearers = [(trooper, arm) for trooper in models for arm in trooper.arms_named(use)[:1]]
        parts += [Part(trooper, (arm,)) for trooper, arm in bearers if arm.kind is not Kind.COMBAT]
    if not parts or (call.models or 0) > len(parts):
        ctx.fault(citations.SHOOTING, f"Only {len(parts)} of the models in {squad.name} could fire.")
    if not parts:
        raise CannotFollow
    return parts


def _spend(volley: Volley, parts: Sequence[Part]) -> None:
    ctx, stance = volley.ctx, volley.stance
    for trooper, arms in parts:
        for arm in arms:
            weapon = arm.use.weapon
            for what in arm.unknown:
                ctx.unsupported(what)
            if _names_no_profile(volley.declared, trooper, weapon):
                ctx.unsupported(f"The {weapon}, whose profile the log does not name")
            if volley.inches < arm.least_range:
                ctx.fault(citations.RANGE, f'The {weapon} cannot fire within {arm.least_range:g}".')
            if arm.can(Can.ONE_SHOT):
                ctx.set(state_paths.weapon(trooper.name, weapon, vocabulary.SPENT), True, citations.SHOOTING)
            if notes.DIVIDED_FIRE.get(ctx, stance.squad.name):
                notes.FIRED.mark(ctx, trooper.name, weapon)
        if notes.DIVIDED_FIRE.get(ctx, stance.squad.name):
            notes.SHOOTING_ACTIONS.add(
                ctx, trooper.name, by=sum(arm.actions for arm in arms) + stance.dividing
            )
    if stance.ride:
        actions = sum(arm.actions for part in parts for arm in part.arms)
        transports.check_passengers(stance.squad, stance.ride, actions, volley.declared.distance)


def _names_no_profile(declared: Declared, trooper: Trooper, weapon: str) -> bool:
    modes = [arm for arm in trooper.arms if arm.use.weapon == weapon and arm.kind is not Kind.COMBAT]
    return len(modes) > 1 and not any(use.weapon == weapon and use.profile for use in declared.weapons)


def _burn_passengers(transport: Squad, hits: Sequence[Hit]) -> None:
    ctx = transport.ctx
    for squad in every_squad(ctx, transport.side):
        if transports.ride_of(squad) in transport.troopers:
            burns = [
                hit
                for hit in hits
                if hit.can(Can.TEMPLATE)
                for _ in range(
                    dice.number(ctx, vocabulary.PASSENGER_HITS, citations.AREA, hit.by, transport.name)
                )
            ]
            damage.inflict(squad, burns)
            return


@declare.action(
    "bombs",
    Verb(target="required", weapon="with", role="attack"),
    citations.FLIGHT,
    vocabulary.MOVEMENT,
    open_to=is_flying,
)
def bombs(ctx: Context, _: Declared) -> None:
    ctx.unsupported(citations.FLIGHT.name)
    raise CannotFollow
