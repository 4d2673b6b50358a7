"""Taking an action: whose turn and which phase it is, and whether the unit can act at all."""

from battlelog_projections.kernel.citation import Rule
from battlelog_projections.kernel.context import CannotFollow
from battlelog_projections.kernel.turn_sequence import current_phase, waiting_sides
from battlelog_projections.replay import state_paths
from battlelog_projections.rules.rogue_trader import (
    charges,
    citations,
    contacts,
    machines,
    melee,
    morale,
    movement,
    notes,
    psychology,
    special_damage,
    turns,
    vocabulary,
)
from battlelog_projections.rules.rogue_trader.actions import Action
from battlelog_projections.rules.rogue_trader.bands import Band, every_band
from battlelog_projections.rules.rogue_trader.fighters import Can, Fighter
from battlelog_projections.rules.rogue_trader.state import Context
from battlelog_schemas.events import Declared, Marker, PhaseStarted, RoundStarted

_BLOWS = (melee.FIGHTS, melee.STRIKES)
_OPENERS = (psychology.TESTS_CONFUSION, special_damage.SMOULDERS)
"""Tests that come as a unit's own turn begins."""
_TRAVELS = (
    *(movement.MOVES, movement.DASHES, charges.CHARGES, movement.FLEES, melee.BREAKS_OFF),
    *(machines.DRIVES, machines.FLIES, machines.CAREERS),
)
_INERT = (
    (vocabulary.IN_STASIS, citations.PSIONICS),
    (vocabulary.HALTED, citations.SPECIAL),
    (vocabulary.MINDLESS, citations.PSIONICS),
)


def take(ctx: Context, declared: Declared) -> None:
    action, band = ctx.ruleset.actions[declared.verb], Band(ctx, declared.actor)
    ctx.governing = action.rule
    _keep_time(band, declared, action)
    if notes.TEMPORAL_DISTORT.get(ctx):
        ctx.unsupported("Temporal Distort")
    band.admit_unknowns()
    if declared.target:
        target = Band(ctx, declared.target)
        target.admit_unknowns()
        _check_present(target, fallen_count=declared.verb == melee.FIGHTS)
    if declared.verb != melee.FIGHTS:
        _check_present(band)
    if declared.verb == movement.MOVES and band.shows(vocabulary.ROUTING):
        # The log does not show which way it went, so this is taken for its flight.
        action = ctx.ruleset.actions[movement.FLEES]
    if not action.forced and (bar := unable(band, declared.verb)):
        overlooked = (
            ctx.condition_path(band.name, vocabulary.ROUTING) if bar[0] == citations.ROUTING else None
        )
        ctx.fault(bar[0], f"{band.called} {bar[1]}.", doubt=overlooked)
    if declared.distance is None and declared.verb in _TRAVELS:
        ctx.rules_state.unmeasured |= {band.name}
    if declared.weapons:
        _check_mounts(ctx, band.first)
    action.run(band, declared)


def _check_mounts(ctx: Context, machine: Fighter) -> None:
    """A basic weapon takes one of a machine's weapon points, a heavy one two and a very heavy one six."""
    mounts, reported = machine.printed("Mounts"), state_paths.counter(machine.name, "mounts")
    needed = sum({arm.name: 1 + arm.can(Can.EXTRA_MOUNTS) for arm in machine.arms if arm.ranged}.values())
    if mounts is not None and needed > mounts and not ctx.doubted(reported):
        message = f"{machine.name}'s weapons take {needed} weapon points, and it has {mounts:g}."
        ctx.fault(citations.MOUNTS, message, doubt=reported)


def track_without_dice(ctx: Context, declared: Declared) -> None:
    """Without dice, what an action led to is unknown beyond its written outcomes."""
    band = Band(ctx, declared.actor)
    _keep_time(band, declared, ctx.ruleset.actions[declared.verb])
    for name in dict.fromkeys((band.name, band.called, band.first.name)):
        notes.ACTED.mark(ctx, declared.verb, name)
    notes.DICE_MISSING.mark(ctx)
    ctx.rules_state.unmeasured |= {band.name} if declared.verb in _TRAVELS else set()
    for why in morale.tests_owed(band) if declared.verb == morale.TESTS_ROUT else ():
        notes.ROUT_TESTED.mark(ctx, why, band.name)
    ctx.rules_state.loose |= {band.name, *(foe.name for foe in band.foes)}
    if declared.target and declared.verb in (charges.CHARGES, melee.FIGHTS):
        target = Band(ctx, declared.target)
        ctx.rules_state.loose |= {target.name}
        if declared.verb == charges.CHARGES:
            notes.ACTED.mark(ctx, charges.CHARGES, band.name, target.name)
            contacts.note_charge(band)


def _check_present(band: Band, *, fallen_count: bool = False) -> None:
    ctx = band.ctx
    if band.one in band.alive or (band.alive and not band.one):
        return
    if band.called in ctx.rules_state.presumed and band.alive:
        ctx.unsupported("A casualty that the log did not name")
    elif not (fallen_count and any(notes.SLAIN_AT_RANK.get(ctx, f.name) for f in band.members)):
        ctx.fault(citations.WOUNDING, f"{band.called} is no longer on the table.")
        raise CannotFollow


def unable(band: Band, verb: str) -> tuple[Rule, str] | None:
    ctx, acting = band.ctx, band.acting
    if band.has(vocabulary.ROUTING):
        return citations.ROUTING, "is routing, and can only flee"
    if band.has(vocabulary.AWAY):
        return citations.PURSUIT, "is off the table"
    for what, rule in _INERT:
        shambles = what == vocabulary.MINDLESS and verb in (movement.MOVES, movement.DASHES)
        if acting and not shambles and all(ctx.has(fighter.name, what) for fighter in acting):
            if what != vocabulary.MINDLESS or notes.MINDLESS_TURNS.get(ctx, acting[0].name):
                return rule, f"is {what}, and can do nothing"
            ctx.unchecked(rule, "how long its mind was stolen for was not logged")
    again = verb == charges.CHARGES and notes.OUTRUN.get(ctx, band.name)
    if acting and not again and verb not in _BLOWS and all(notes.FINISHED.get(ctx, f.name) for f in acting):
        return citations.SEQUENCE, "may do nothing more this turn"
    return None


def _keep_time(band: Band, declared: Declared, action: Action) -> None:
    ctx, rules_state = band.ctx, band.ctx.rules_state
    if ctx.state.phase is None and (action.phases or rules_state.round):
        _imply_phase(band, declared, action)
    turns.SEQUENCE.check_action(ctx, declared.verb, action.phases, None if action.reaction else band.side)


def _imply_phase(band: Band, declared: Declared, action: Action) -> None:
    """With no phase lines in this round, each action implies its own."""
    ctx, rules_state = band.ctx, band.ctx.rules_state
    upcoming, side = waiting_sides(ctx), rules_state.side
    opening = declared.verb == movement.FLEES and notes.ROUTED_IN.get(ctx, band.name) != rules_state.turn
    if declared.verb in _OPENERS and band.side in upcoming:
        retest = declared.verb == psychology.TESTS_CONFUSION and band.shows(vocabulary.CONFUSED)
        opening = retest or declared.verb == special_damage.SMOULDERS
    if not action.reaction or opening:
        side = band.side
    elif side is None:
        side = upcoming[0] if rules_state.order and upcoming else band.side
    elif declared.verb == melee.FIGHTS and upcoming:
        struck = notes.STRUCK_AT_RANK.get(ctx, band.name, Band(ctx, declared.target).name)
        if rules_state.phase > vocabulary.PHASES.index(vocabulary.COMBAT) or (
            struck and not melee.may_fight(band)
        ):
            side = upcoming[0]
    phases = [vocabulary.PHASES.index(phase) for phase in action.phases]
    reached = rules_state.phase if side == rules_state.side else 0
    turns.SEQUENCE.enter(
        ctx, side or band.side, next((p for p in phases if p >= reached), phases[0] if phases else reached)
    )


def offers(ctx: Context) -> list[Marker]:
    """A test that is due comes before the next turn."""
    rules_state = ctx.rules_state
    if not rules_state.round:
        return [RoundStarted(1)]
    upcoming = waiting_sides(ctx)
    first = upcoming[: None if not rules_state.order and not rules_state.played else 1]
    onwards: list[Marker] = [PhaseStarted(vocabulary.MOVEMENT, side) for side in first]
    onwards = onwards or [RoundStarted(rules_state.round + 1)]
    if rules_state.side is None:
        return onwards
    bands = [Band(ctx, name) for name in rules_state.units]
    found: list[Marker] = [Declared(verb, band.name) for band in bands for verb in open_to(band)]
    if rules_state.phase + 1 < len(vocabulary.PHASES):
        return [*found, PhaseStarted(vocabulary.PHASES[rules_state.phase + 1], rules_state.side)]
    return found if any(map(turns.dues, every_band(ctx))) else [*found, *onwards]


def open_to(band: Band) -> list[str]:
    rules_state = band.ctx.rules_state
    phase, own = current_phase(band.ctx), rules_state.side == band.side
    return [
        verb
        for verb, action in band.ctx.ruleset.actions.items()
        if phase in (action.phases or vocabulary.PHASES)
        and (own or action.reaction)
        and (band.alive or verb == melee.FIGHTS)
        and action.offered(band)
        and (action.forced or not unable(band, verb))
    ]
