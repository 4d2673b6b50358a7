"""Checks that an action is in turn and that its unit can act, runs it, and lists the steps open next."""

from battlelog_projections.kernel import CannotFollow, Rule
from battlelog_projections.kernel.turn_sequence import current_phase, waiting_sides
from battlelog_projections.replay import state_paths
from battlelog_schemas.events import Declared, Marker, PhaseStarted, RoundStarted
from . import charges, citations, contacts, melee, morale, movement, notes, turns, vehicles, vocabulary
from .actions import Action
from .models import Can, Model
from .psychology import TESTS_CONFUSION
from .shooting import STANDS
from .special_damage import SMOULDERS
from .state import Context, disembark
from .units import Unit, every_unit

_BLOWS = (melee.FIGHTS, melee.STRIKES)
_OPENERS = (TESTS_CONFUSION, SMOULDERS)
"""Tests that come as a unit's own turn begins."""
_TRAVELS = (
    *(movement.MOVES, movement.RESERVE_MOVES, charges.CHARGES, movement.FLEES, melee.BREAKS_OFF),
    *(vehicles.DRIVES, vehicles.FLIES, vehicles.CAREERS),
)
_INERT = (
    (vocabulary.IN_STASIS, citations.PSIONICS),
    (vocabulary.HALTED, citations.SPECIAL),
    (vocabulary.MINDLESS, citations.PSIONICS),
)


def take(ctx: Context, declared: Declared) -> None:
    action, unit = ctx.ruleset.actions[declared.verb], Unit(ctx, declared.actor)
    if (
        declared.verb == movement.MOVES
        and unit.shows(vocabulary.PURSUING)
        and ctx.rules_state.side != unit.side
    ):
        action = ctx.ruleset.actions[movement.PURSUES]
    ctx.default_rule = action.rule
    _check_timing(unit, declared, action)
    if ctx.state.detail != "every roll":
        _doubt_occupants(ctx, declared)
    if notes.TEMPORAL_DISTORT.get(ctx):
        ctx.unsupported("Temporal Distort")
    unit.report_unknowns()
    if declared.target:
        target = Unit(ctx, declared.target)
        target.report_unknowns()
        _check_present(target, fallen_count=declared.verb == melee.FIGHTS)
    if declared.verb != melee.FIGHTS:
        _check_present(unit)
    if declared.verb == movement.MOVES and unit.shows(vocabulary.ROUTING):
        # The log does not show which way it went, so this is taken for its flight.
        action = ctx.ruleset.actions[movement.FLEES]
    if not action.forced and (bar := why_cannot_act(unit, declared.verb)):
        rule, why = bar
        overlooked = ctx.condition_path(unit.name, vocabulary.ROUTING) if rule == citations.ROUTING else None
        ctx.fault(rule, f"{unit.logged_name} {why}.", doubt=overlooked)
    if declared.distance is None and declared.verb in _TRAVELS:
        ctx.rules_state.distance_unknown |= {unit.name}
    if declared.weapons:
        _check_mounts(ctx, unit.first)
    action.run(unit, declared)


def _doubt_occupants(ctx: Context, declared: Declared) -> None:
    """Where moves are not logged, the occupants that an action concerns may have got out."""
    named = {Unit(ctx, name).name for name in (declared.actor, declared.target) if name}
    for unit in every_unit(ctx) if ctx.rules_state.aboard else ():
        if (carrier := unit.carrier) and named & {unit.name, carrier.unit}:
            why = "the log may leave out that a unit got out"
            if ctx.unknown(ctx.default_rule, why, (False, True), presume=True):
                disembark(ctx, unit.members)


def _check_mounts(ctx: Context, machine: Model) -> None:
    """A basic weapon takes one of a machine's weapon points, a heavy one two and a very heavy one six."""
    mounts, reported = machine.printed("Mounts"), state_paths.counter(machine.name, "mounts")
    guns = {weapon.name: weapon for weapon in machine.weapons if weapon.ranged}
    needed = sum(1 + gun.can(Can.EXTRA_MOUNTS) for gun in guns.values())
    if mounts is not None and needed > mounts and not ctx.in_doubt(reported):
        message = f"{machine.name}'s weapons take {needed} weapon points, and it has {mounts:g}."
        ctx.fault(citations.MOUNTS, message, doubt=reported)


def track_without_dice(ctx: Context, declared: Declared) -> None:
    """Notes that an action was taken, and that anything beyond its written outcomes is now unknown."""
    unit = Unit(ctx, declared.actor)
    _check_timing(unit, declared, ctx.ruleset.actions[declared.verb])
    for name in dict.fromkeys((unit.name, unit.logged_name, unit.first.name)):
        notes.ACTED.mark(ctx, declared.verb, name)
    notes.DICE_MISSING.mark(ctx)
    ctx.rules_state.distance_unknown |= {unit.name} if declared.verb in _TRAVELS else set()
    for why in morale.tests_owed(unit) if declared.verb == morale.TESTS_ROUT else ():
        notes.ROUT_TESTED.mark(ctx, why, unit.name)
    ctx.rules_state.combat_in_doubt |= {unit.name, *(foe.name for foe in unit.foes)}
    if declared.target and declared.verb in (charges.CHARGES, melee.FIGHTS):
        target = Unit(ctx, declared.target)
        ctx.rules_state.combat_in_doubt |= {target.name}
        if declared.verb == charges.CHARGES:
            notes.ACTED.mark(ctx, charges.CHARGES, unit.name, target.name)
            contacts.note_charge(unit)


def _check_present(unit: Unit, *, fallen_count: bool = False) -> None:
    ctx = unit.ctx
    if unit.named_model in unit.alive or (unit.alive and not unit.named_model):
        return
    if unit.logged_name in ctx.rules_state.presumed_casualties and unit.alive:
        ctx.unsupported("A casualty that the log did not name")
    elif not (fallen_count and any(notes.SLAIN_AT_RANK.get(ctx, m.name) for m in unit.members)):
        removed = state_paths.status((unit.named_model or unit.members[0]).name)
        ctx.fault(citations.WOUNDING, f"{unit.logged_name} is no longer on the table.", doubt=removed)
        raise CannotFollow


def why_cannot_act(unit: Unit, verb: str) -> tuple[Rule, str] | None:
    """The rule that stops a unit from acting, if any, with the reason."""
    ctx, acting = unit.ctx, unit.acting
    if unit.has(vocabulary.ROUTING):
        return citations.ROUTING, "is routing, and can only flee"
    if unit.has(vocabulary.OFF_TABLE):
        return citations.PURSUIT, "is off the table"
    for what, rule in _INERT:
        shambles = what == vocabulary.MINDLESS and verb in (movement.MOVES, movement.RESERVE_MOVES)
        if acting and not shambles and all(ctx.has(model.name, what) for model in acting):
            if what != vocabulary.MINDLESS or notes.MINDLESS_TURNS.get(ctx, acting[0].name):
                return rule, f"is {what}, and can do nothing"
            ctx.unchecked(rule, "how long its mind was stolen for was not logged")
    again = verb == charges.CHARGES and notes.OUTRUN.get(ctx, unit.name)
    if acting and not again and verb not in _BLOWS and all(notes.FINISHED.get(ctx, m.name) for m in acting):
        return citations.SEQUENCE, "may do nothing more this turn"
    return None


def _check_timing(unit: Unit, declared: Declared, action: Action) -> None:
    ctx, rules_state = unit.ctx, unit.ctx.rules_state
    if ctx.state.phase is None and (action.phases or rules_state.round):
        _imply_phase(unit, declared, action)
    turns.SEQUENCE.check_action(ctx, declared.verb, action.phases, None if action.reaction else unit.side)


def _imply_phase(unit: Unit, declared: Declared, action: Action) -> None:
    """With no phase lines in this round, each action implies its own."""
    ctx, rules_state = unit.ctx, unit.ctx.rules_state
    upcoming, side = waiting_sides(ctx), rules_state.side
    opening = declared.verb == movement.FLEES and notes.ROUTED_IN.get(ctx, unit.name) != rules_state.turn
    if declared.verb in _OPENERS and unit.side in upcoming:
        retest = declared.verb == TESTS_CONFUSION and unit.shows(vocabulary.CONFUSED)
        opening = retest or declared.verb == SMOULDERS
    if not action.reaction or opening:
        side = unit.side
    elif declared.verb == STANDS and ctx.state.detail != "every roll":
        side = Unit(ctx, declared.target).side
    elif side is None:
        side = upcoming[0] if rules_state.order and upcoming else unit.side
    elif declared.verb == melee.FIGHTS and upcoming:
        struck = notes.STRUCK_AT_RANK.get(ctx, unit.name, Unit(ctx, declared.target).name)
        past_combat = rules_state.phase > vocabulary.PHASES.index(vocabulary.COMBAT)
        if past_combat or (struck and not melee.may_fight(unit)):
            side = upcoming[0]
    phases = [vocabulary.PHASES.index(phase) for phase in action.phases]
    reached = rules_state.phase if side == rules_state.side else 0
    phase = next((p for p in phases if p >= reached), phases[0] if phases else reached)
    turns.SEQUENCE.enter(ctx, side or unit.side, phase)


def offers(ctx: Context) -> list[Marker]:
    """The steps open next. The next turn is not offered while a test is due."""
    rules_state = ctx.rules_state
    if not rules_state.round:
        return [RoundStarted(1)]
    upcoming = waiting_sides(ctx)
    first = upcoming[: None if not rules_state.order and not rules_state.played else 1]
    onwards: list[Marker] = [PhaseStarted(vocabulary.MOVEMENT, side) for side in first]
    onwards = onwards or [RoundStarted(rules_state.round + 1)]
    if rules_state.side is None:
        return onwards
    units = [Unit(ctx, name) for name in rules_state.units]
    found: list[Marker] = [Declared(verb, unit.name) for unit in units for verb in open_to(unit)]
    if rules_state.phase + 1 < len(vocabulary.PHASES):
        return [*found, PhaseStarted(vocabulary.PHASES[rules_state.phase + 1], rules_state.side)]
    return found if any(map(turns.tests_due, every_unit(ctx))) else [*found, *onwards]


def open_to(unit: Unit) -> list[str]:
    rules_state = unit.ctx.rules_state
    phase, own = current_phase(unit.ctx), rules_state.side == unit.side
    return [
        verb
        for verb, action in unit.ctx.ruleset.actions.items()
        if phase in (action.phases or vocabulary.PHASES)
        and (own or action.reaction)
        and (unit.alive or verb == melee.FIGHTS)
        and action.offered(unit)
        and (action.forced or not why_cannot_act(unit, verb))
    ]
