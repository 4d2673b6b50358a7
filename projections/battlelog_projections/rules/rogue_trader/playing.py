"""Taking an action: whose turn and which phase it is, and whether the unit can act at all."""

from battlelog_projections.kernel.needs import Rule
from battlelog_projections.kernel.table import CannotFollow
from battlelog_projections.replay import slots
from battlelog_projections.rules.rogue_trader import (
    book,
    charges,
    contacts,
    machines,
    melee,
    morale,
    movement,
    psionics,
    psychology,
    special_damage,
    turns,
    words,
)
from battlelog_projections.rules.rogue_trader.actions import ACTIONS, Action
from battlelog_projections.rules.rogue_trader.bands import Band, every_band
from battlelog_projections.rules.rogue_trader.fighters import Can, Fighter
from battlelog_projections.rules.rogue_trader.memory import BLIND, Battle, condition, done, has, kept, note
from battlelog_schemas.events import Declared, Marker, PhaseStarted, RoundStarted

_BLOWS = (melee.FIGHTS, melee.STRIKES)
_OPENERS = (psychology.TESTS_CONFUSION, special_damage.SMOULDERS)
"""Tests that come as a unit's own turn begins."""
_TRAVELS = (
    *(movement.MOVES, movement.DASHES, charges.CHARGES, movement.FLEES, melee.BREAKS_OFF),
    *(machines.DRIVES, machines.FLIES, machines.CAREERS),
)
_INERT = ((words.IN_STASIS, book.PSIONICS), (words.HALTED, book.SPECIAL), (words.MINDLESS, book.PSIONICS))


def take(table: Battle, declared: Declared) -> None:
    action, band = ACTIONS[declared.verb], Band(table, declared.actor)
    table.governing = action.rule
    _keep_time(band, declared, action)
    if done(table, psionics.DISTORTED):
        table.unsupported("Temporal Distort")
    band.admit_unknowns()
    if declared.target:
        target = Band(table, declared.target)
        target.admit_unknowns()
        _check_present(target, fallen_count=declared.verb == melee.FIGHTS)
    if declared.verb != melee.FIGHTS:
        _check_present(band)
    if declared.verb == movement.MOVES and band.shows(words.ROUTING):
        # The log does not show which way it went, so this is taken for its flight.
        action = ACTIONS[movement.FLEES]
    if not action.forced and (bar := unable(band, declared.verb)):
        overlooked = condition(table, band.name, words.ROUTING) if bar[0] == book.ROUTING else None
        table.fault(bar[0], f"{band.called} {bar[1]}.", doubt=overlooked)
    if declared.distance is None and declared.verb in _TRAVELS:
        table.memory.unmeasured |= {band.name}
    if declared.weapons:
        _check_mounts(table, band.first)
    action.run(band, declared)


def _check_mounts(table: Battle, machine: Fighter) -> None:
    """A basic weapon takes one of a machine's weapon points, a heavy one two and a very heavy one six."""
    mounts, reported = machine.printed("Mounts"), slots.counter(machine.name, "mounts")
    needed = sum({arm.name: 1 + arm.can(Can.EXTRA_MOUNTS) for arm in machine.arms if arm.ranged}.values())
    if mounts is not None and needed > mounts and not table.doubted(reported):
        message = f"{machine.name}'s weapons take {needed} weapon points, and it has {mounts:g}."
        table.fault(book.MOUNTS, message, doubt=reported)


def skim(table: Battle, declared: Declared) -> None:
    """Without dice, what an action led to is unknown beyond its written outcomes."""
    band = Band(table, declared.actor)
    _keep_time(band, declared, ACTIONS[declared.verb])
    for name in dict.fromkeys((band.name, band.called, band.first.name)):
        note(table, declared.verb, name)
    note(table, BLIND)
    table.memory.unmeasured |= {band.name} if declared.verb in _TRAVELS else set()
    for why in morale.tests_owed(band) if declared.verb == morale.TESTS_ROUT else ():
        note(table, why, band.name)
    table.memory.loose |= {band.name, *(foe.name for foe in band.foes)}
    if declared.target and declared.verb in (charges.CHARGES, melee.FIGHTS):
        target = Band(table, declared.target)
        table.memory.loose |= {target.name}
        if declared.verb == charges.CHARGES:
            note(table, charges.CHARGES, band.name, target.name)
            contacts.note_charge(band)


def _check_present(band: Band, *, fallen_count: bool = False) -> None:
    table = band.table
    if band.one in band.alive or (band.alive and not band.one):
        return
    if band.called in table.memory.presumed and band.alive:
        table.unsupported("A casualty that the log did not name")
    elif not (fallen_count and any(done(table, contacts.FELLED, f.name) for f in band.members)):
        table.fault(book.WOUNDING, f"{band.called} is no longer on the table.")
        raise CannotFollow


def unable(band: Band, verb: str) -> tuple[Rule, str] | None:
    table, acting = band.table, band.acting
    if band.has(words.ROUTING):
        return book.ROUTING, "is routing, and can only flee"
    if band.has(words.AWAY):
        return book.PURSUIT, "is off the table"
    for what, rule in _INERT:
        shambles = what == words.MINDLESS and verb in (movement.MOVES, movement.DASHES)
        if acting and not shambles and all(has(table, fighter.name, what) for fighter in acting):
            if what != words.MINDLESS or kept(table, psionics.STOLEN, acting[0].name):
                return rule, f"is {what}, and can do nothing"
            table.unchecked(rule, "how long its mind was stolen for was not logged")
    again = verb == charges.CHARGES and done(table, "outrun", band.name)
    if (
        acting
        and not again
        and verb not in _BLOWS
        and all(done(table, movement.IDLE, f.name) for f in acting)
    ):
        return book.SEQUENCE, "may do nothing more this turn"
    return None


def _keep_time(band: Band, declared: Declared, action: Action) -> None:
    table, memory = band.table, band.table.memory
    if table.state.phase is None and (action.phases or memory.round):
        _imply_phase(band, declared, action)
    if not memory.ordered or memory.side is None or done(table, psionics.DISTORTED):
        return
    now = words.PHASES[memory.phase]
    if action.phases and now not in action.phases:
        table.fault(
            book.SEQUENCE, f'"{declared.verb}" belongs in the {action.phases[0]} phase, not the {now} phase.'
        )
    elif not action.reaction and memory.side != band.side:
        table.fault(book.SEQUENCE, f"It is {memory.side}'s turn, not {band.side}'s.")


def _imply_phase(band: Band, declared: Declared, action: Action) -> None:
    """With no phase lines in this round, each action implies its own."""
    table, memory = band.table, band.table.memory
    upcoming, side = turns.waiting(table), memory.side
    opening = declared.verb == movement.FLEES and kept(table, "routed in", band.name) != memory.turn
    if declared.verb in _OPENERS and band.side in upcoming:
        retest = declared.verb == psychology.TESTS_CONFUSION and band.shows(words.CONFUSED)
        opening = retest or declared.verb == special_damage.SMOULDERS
    if not action.reaction or opening:
        side = band.side
    elif side is None:
        side = upcoming[0] if memory.order and upcoming else band.side
    elif declared.verb == melee.FIGHTS and upcoming:
        struck = done(table, "struck at", band.name, Band(table, declared.target).name)
        if memory.phase > words.PHASES.index(words.COMBAT) or (struck and not melee.may_fight(band)):
            side = upcoming[0]
    phases = [words.PHASES.index(phase) for phase in action.phases]
    reached = memory.phase if side == memory.side else 0
    turns.enter(
        table, side or band.side, next((p for p in phases if p >= reached), phases[0] if phases else reached)
    )


def offers(table: Battle) -> list[Marker]:
    """A test that is due comes before the next turn."""
    memory = table.memory
    if not memory.round:
        return [RoundStarted(1)]
    upcoming = turns.waiting(table)
    first = upcoming[: None if not memory.order and not memory.played else 1]
    onwards: list[Marker] = [PhaseStarted(words.MOVEMENT, side) for side in first]
    onwards = onwards or [RoundStarted(memory.round + 1)]
    if memory.side is None:
        return onwards
    bands = [Band(table, name) for name in memory.units]
    found: list[Marker] = [Declared(verb, band.name) for band in bands for verb in open_to(band)]
    if memory.phase + 1 < len(words.PHASES):
        return [*found, PhaseStarted(words.PHASES[memory.phase + 1], memory.side)]
    return found if any(map(turns.dues, every_band(table))) else [*found, *onwards]


def open_to(band: Band) -> list[str]:
    memory = band.table.memory
    phase, own = words.PHASES[memory.phase], memory.side == band.side
    return [
        verb
        for verb, action in ACTIONS.items()
        if phase in (action.phases or words.PHASES)
        and (own or action.reaction)
        and (band.alive or verb == melee.FIGHTS)
        and action.offered(band)
        and (action.forced or not unable(band, verb))
    ]
