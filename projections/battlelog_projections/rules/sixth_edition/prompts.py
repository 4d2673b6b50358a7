"""What the rules expect next, for a recorder to offer and a bot to choose from."""

from battlelog_projections.rules.sixth_edition import gambit, reserves, scoring, turns, words
from battlelog_projections.rules.sixth_edition.actions import ACTIONS, MOVE, SET_UP, Action, bars
from battlelog_projections.rules.sixth_edition.memory import Battle
from battlelog_projections.rules.sixth_edition.squads import Squad, every_squad, noted
from battlelog_schemas.events import Declared, Marker, PhaseStarted, RoundStarted


def offers(table: Battle) -> list[Marker]:
    memory = table.memory
    if not memory.cycle:
        return [*_set_up(table), *_unit_actions(table, SET_UP), RoundStarted(1)]
    if memory.turn.side is None:
        return _next_turn(table)
    phase = memory.turn.phase
    onwards = [PhaseStarted(name, memory.turn.side) for name in words.PHASES[phase + 1 : phase + 2]]
    return [*_unit_actions(table, words.PHASES[phase]), *(onwards or _next_turn(table))]


def _next_turn(table: Battle) -> list[Marker]:
    memory = table.memory
    if side := turns.next_side(table):
        undecided = not memory.order and not memory.played
        return [PhaseStarted(words.MOVEMENT, each) for each in (table.state.sides if undecided else [side])]
    if scoring.is_over(table):
        return []
    due = table.setting(words.LENGTH) == "random" and memory.cycle > 4
    if due and not memory.game(scoring.LENGTH, str(memory.cycle)):
        return [Declared(scoring.LENGTH)]
    return [RoundStarted(memory.cycle + 1)]


def _set_up(table: Battle) -> list[Marker]:
    memory, sides = table.memory, table.state.sides
    found: list[Marker] = (
        [] if memory.bids or noted(table, gambit.DEPLOYMENT, "") else [Declared(gambit.DEPLOYMENT)]
    )
    if not memory.game("bid over"):
        openers = [side for side in sides if memory.game("bids first", side)] or list(sides)
        bidders = [side for side in sides if side != memory.bids[-1][0]] if memory.bids else openers
        found += [
            Declared(verb, side) for side in bidders for verb in ("bids", "bails out")[: 1 + len(memory.bids)]
        ]
    found += [
        Declared("buys", side) for side, piece in sides.items() if piece.counters.get(words.STRATEGY_POINT)
    ]
    found += [] if memory.order else [Declared("goes first", side) for side in sides]
    return found if memory.game(scoring.KILL_POINTS) else [*found, Declared(scoring.KILL_POINTS)]


def _unit_actions(table: Battle, phase: str) -> list[Marker]:
    fitting = {
        verb: action
        for verb, action in ACTIONS.items()
        if words.VOCABULARY.verbs[verb].actor == "model" and phase in (action.phases or words.PHASES)
    }
    found: list[Marker] = []
    for squad in every_squad(table) if phase != words.ASSAULT else _fighting(table):
        for verb in (verb for verb, action in fitting.items() if is_open(squad, verb, action)):
            actors = (
                squad.parts if verb == "fights" else squad.parts[1:] if verb == "leaves" else [squad.name]
            )
            found += [Declared(verb, actor) for actor in actors]
    return found


def _fighting(table: Battle) -> list[Squad]:
    """A unit that was just wiped out may still have blows to strike."""
    locked = {name for pair in table.memory.locks for name in pair}
    squads = (Squad(table, name) for name in table.memory.units if name not in table.memory.joined)
    return [squad for squad in squads if squad.alive or squad.name in locked]


def is_open(squad: Squad, verb: str, action: Action) -> bool:
    table = squad.table
    return not (
        (action.own_turn and table.memory.cycle and table.memory.turn.side != squad.side)
        or (not squad.alive and verb != "fights")
        or (table.memory.cycle and squad.shows(words.IN_RESERVE) and verb != reserves.ROLLS)
        or (action.once and noted(table, verb, squad.name))
        or (MOVE in action.types and squad.name in table.memory.moves)
        or (action.needs and not squad.can(action.needs))
        or (action.open_to and not action.open_to(squad))
        or next(bars(squad, action.types), None)
    )
