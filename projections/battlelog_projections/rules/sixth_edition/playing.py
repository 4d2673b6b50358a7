"""Taking an action: whose turn and which phase it is, and whether the unit may act at all."""

from importlib import import_module

from battlelog_projections.kernel.table import CannotFollow
from battlelog_projections.rules.sixth_edition import book, locks, reserves, turns, words
from battlelog_projections.rules.sixth_edition.actions import ACTIONS, BARRED_BY_LOCK, SET_UP, Action, bars
from battlelog_projections.rules.sixth_edition.memory import Battle
from battlelog_projections.rules.sixth_edition.squads import Squad, keep, note, noted
from battlelog_schemas.events import Declared

# Each adds its actions to the vocabulary as it loads.
for _module in ("movement", "melee", "shooting", "motoring", "psykers", "gambit", "scoring"):
    import_module(f"{__package__}.{_module}")

_FIXED = set(words.VOCABULARY.characteristics) - {"WS", "BS", "S", "T", "I", "A", "Ld", "M"}
"""The characteristics that the rules cannot follow a declared effect on."""
_UNRULY_MISSIONS = ("massive attack", "eye of the storm")


def admit_mission(table: Battle) -> None:
    scenario = table.state.opened.scenario or ""
    if scenario.casefold() in _UNRULY_MISSIONS:
        table.unsupported(f"The {scenario} mission")
        turns.lose_track(table)


def _admit_effects(table: Battle) -> None:
    for effect in table.state.effects:
        if _FIXED.intersection(effect.modifiers):
            table.unsupported(effect.name)


def take(table: Battle, declared: Declared) -> None:
    action = ACTIONS[declared.verb]
    table.governing = action.rule
    _admit_effects(table)
    by_a_unit = words.VOCABULARY.verbs[declared.verb].actor == "model"
    side = table.state.side_of.get(declared.actor or "") if by_a_unit else None
    _check_timing(table, declared, action, side)
    name = Squad(table, declared.actor).name if by_a_unit else declared.actor or ""
    if action.once and noted(table, declared.verb, name):
        table.fault(action.rule, f'"{declared.verb}" was already done{name and f" by {name}"}.')
    if by_a_unit:
        _check_actor(Squad(table, declared.actor), declared, action)
    if action.once or declared.verb == "launches smoke":
        note(table, declared.verb, name)
    try:
        action.run(table, declared)
    finally:
        # What was only guessed of a unit's last move must not outlive the step.
        memory = table.memory
        if memory.unseen:
            memory.moves = {unit: move for unit, move in memory.moves.items() if unit not in memory.unseen}


def _check_timing(table: Battle, declared: Declared, action: Action, side: str | None) -> None:
    memory = table.memory
    phases = [phase for phase in action.phases if phase != SET_UP]
    if not action.phases or (SET_UP in action.phases and not memory.cycle):
        return
    if not phases or side is None:
        # People write the set-up under "round 1" as often as above it.
        if memory.cycle > 1 or memory.played:
            table.fault(action.rule, f'"{declared.verb}" belongs before the first turn.')
        return
    if SET_UP in action.phases and memory.cycle == 1 and not memory.played:
        return
    if table.state.phase is None:
        # With no phase lines in this game cycle, each action implies its own.
        turns.enter(
            table, side if action.own_turn else memory.turn.side or side, words.PHASES.index(phases[0])
        )
    turn = memory.turn
    if turn.ordered and words.PHASES[turn.phase] not in phases:
        now = words.PHASES[turn.phase].title()
        table.fault(
            book.SEQUENCE, f'"{declared.verb}" belongs in the {phases[0].title()} phase, not the {now} phase.'
        )
    elif turn.ordered and action.own_turn and turn.side != side:
        table.fault(book.SEQUENCE, f"It is {turn.side}'s turn, not {side}'s.")


def _check_actor(squad: Squad, declared: Declared, action: Action) -> None:
    table = squad.table
    named = table.state.models.get(declared.actor or "")
    gone = not squad.alive or (
        named and named.status != words.ACTIVE and declared.actor not in table.memory.presumed
    )
    # Whether the fallen may still strike is for the order of blows to say.
    if gone and declared.verb != "fights":
        if table.memory.game("played on", squad.name):
            table.unsupported("A casualty that the table has kept in play")
        keep(table, "played on", squad.name)
        table.fault(book.CASUALTIES, f"{declared.actor} is no longer on the table.")
        raise CannotFollow
    if action.needs or action.types:
        squad.admit_unknowns()
    if table.memory.played and declared.verb != reserves.ROLLS and squad.has(words.IN_RESERVE):
        table.fault(book.RESERVES, f"{squad.name} is still in reserve.")
        squad.lose(words.IN_RESERVE, book.RESERVES)
    if action.needs and not squad.can(action.needs):
        table.fault(action.rule, f'{squad.name} lacks the special rule that "{declared.verb}" takes.')
    if action.types & BARRED_BY_LOCK:
        locks.part_if_loose(squad)
    for rule, why in bars(squad, action.types):
        table.fault(rule, f"{squad.name} {why}.")
        if rule == book.LOCKED:
            locks.loosen(table, squad.host)
        return
