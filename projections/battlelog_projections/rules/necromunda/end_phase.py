"""The End phase (p. 50): Bottle tests, fleeing, Recovery and Rally, in that order."""

from collections.abc import Callable

from battlelog_projections.kernel.geometry import TOLERANCE
from battlelog_projections.kernel.needs import Need, Rule
from battlelog_projections.replay import slots
from battlelog_projections.replay.state import GameState
from battlelog_projections.rules.necromunda import battle, board, book, casualties, turns, words
from battlelog_projections.rules.necromunda import timings as when
from battlelog_projections.rules.necromunda.capabilities import Can
from battlelog_projections.rules.necromunda.memory import Battle, Memory
from battlelog_schemas.events import Declared
from battlelog_schemas.vocabulary import Verb

BOTTLE_ROLL = words.purpose("bottle")
BOTTLE = words.verb("tests bottle", Verb(actor="side", role="flight"))
COOL = words.verb("tests cool", Verb(role="flight"))
RECOVER = words.verb("recovers", Verb(facts=(words.ASSISTS,), role="aftermath"))
RALLY = words.verb("rallies", Verb(facts=(words.ASSISTS,)))
TESTS = (BOTTLE, COOL, RECOVER, RALLY)

_RULES = {BOTTLE: book.BOTTLE, COOL: book.FLEEING, RECOVER: book.RECOVERY, RALLY: book.RALLY}
_CASUALTY = (words.SERIOUSLY_INJURED, *words.GONE)
_HELD = "held its nerve"
EXCUSED = "excused"
"""Noted with a test and a fighter: the test may be left out in this round."""
DREAD = "dread"
"""Noted against a side: a penalty to its next Bottle test."""


def begin(table: Battle) -> None:
    memory = table.memory
    if memory.stage == "end":
        return
    turns.close_activation(table)
    turns.leave_priority_phase(table)
    turns.close_run(table)
    memory.stage = "end"
    memory.contested = len(turns.sides_in_play(table.state, memory)) > 1
    turns.for_everyone(table, when.END_PHASE)


def finish(table: Battle) -> None:
    if table.memory.stage != "opening":
        begin(table)
    _reach(table, RALLY)


def due(state: GameState, memory: Memory, test: str) -> list[str]:
    """Who has still to take one kind of test."""
    in_play = turns.sides_in_play(state, memory)
    bottled = [side for side in in_play if words.BOTTLED in state.sides[side].conditions]
    present = {name: piece for name, piece in state.models.items() if piece.status not in words.GONE}
    if test == BOTTLE:
        owing = [side for side in in_play if side not in bottled and _casualties(state, memory, side)]
    elif test == COOL:
        leaders_first = sorted(
            present, key=lambda name: -memory.fighters[name].effects.can(Can.STEADY_FRIENDS)
        )
        owing = [n for n in leaders_first if state.side_of[n] in bottled and not _steadied(state, memory, n)]
    elif test == RECOVER:
        owing = [name for name, piece in present.items() if piece.status == words.SERIOUSLY_INJURED]
    else:
        owing = [name for name, piece in present.items() if words.BROKEN in piece.conditions]
    return [name for name in owing if (test, name) not in memory.tested]


def _casualties(state: GameState, memory: Memory, side: str) -> list[str]:
    return [name for name in _counted(memory, side) if state.models[name].status in _CASUALTY]


def _counted(memory: Memory, side: str) -> list[str]:
    return [name for name in memory.crews[side] if not memory.fighters[name].effects.can(Can.FOLLOW_OWNER)]


def _steadied(state: GameState, memory: Memory, name: str) -> bool | None:
    """Whether a leader nearby has passed for this fighter. None if only positions could tell."""
    if memory.fighters[name].effects.can(Can.IGNORE_LEADERS):
        return False
    near = [
        board.within(state, leader, name, memory.fighters[leader].effects.can(Can.STEADY_FRIENDS))
        for leader in memory.crews[state.side_of[name]]
        if leader != name and (_HELD, leader) in memory.tested
    ]
    return True if True in near else None if None in near else False


def _reach(table: Battle, test: str) -> None:
    """Move on to one kind of test, reporting each earlier one that was skipped."""
    memory = table.memory
    for earlier in TESTS[memory.end_step : TESTS.index(test)] if memory.ordered else ():
        for name in due(table.state, memory, earlier):
            if earlier == COOL and _steadied(table.state, memory, name) is None:
                table.unchecked(book.FLEEING, book.NEEDS_POSITIONS)
            elif not _may_not_be_due(table, earlier, name):
                table.overdue(_RULES[earlier], _skipped(earlier, name))
    memory.end_step = max(memory.end_step, TESTS.index(test))


def _skipped(test: str, name: str) -> str:
    what = "Cool check for a Bottling gang" if test == COOL else _RULES[test].name
    return f"{name}'s {what} was due in the End phase, before this, and was skipped."


def _excuse_if_harmless(table: Battle, test: str, name: str) -> None:
    """Each gang may make all its tests in turn, since one gang's cannot affect another's."""
    side_of, later = table.state.side_of, TESTS[TESTS.index(test) + 1 :]
    side = name if test == BOTTLE else side_of[name]
    if not any(kind in later and side_of[who] == side for kind, who in table.memory.tested):
        table.withdraw(_skipped(test, name))


def _may_not_be_due(table: Battle, test: str, name: str) -> bool:
    if table.memory.noted(EXCUSED, test, name):
        return True
    if test == RECOVER:
        return table.doubted(slots.status(name))
    side = name if test == BOTTLE else table.state.side_of[name]
    if table.doubted(slots.condition(side, words.BOTTLED, "side")):
        return True
    concerned = _casualties(table.state, table.memory, side) if test == BOTTLE else [name]
    return all(table.doubted(slots.status(n)) and battle.on_table(table, n) for n in concerned)


def declare(table: Battle, action: Declared) -> None:
    memory, name, rule = table.memory, action.actor or "", _RULES[action.verb]
    table.governing = rule
    if memory.stage == "end":
        if memory.end_step > TESTS.index(action.verb):
            _excuse_if_harmless(table, action.verb, name)
        _reach(table, action.verb)
    elif memory.ordered and not memory.tested:
        table.fault(book.ROUND, f'A {rule.name} belongs in the End phase, which "end phase" opens.')
    if memory.ordered and (action.verb, name) in memory.tested:
        table.fault(rule, f"{name} had already taken this test in this round.")
    memory.tested |= {(action.verb, name)}


def take(table: Battle, action: Declared) -> None:
    declare(table, action)
    _PROCEDURES[action.verb](table, action.actor or "")


def _bottle(table: Battle, side: str) -> None:
    state, memory = table.state, table.memory
    crew, down = _counted(memory, side), _casualties(state, memory, side)
    unsure = [name for name in crew if table.doubted(slots.status(name)) and battle.on_table(table, name)]
    least = len([name for name in down if name not in unsure])
    options = sorted(range(least, least + len(unsure) + 1), key=lambda count: count != len(down))
    count = table.unknown(book.BOTTLE, "unlogged play may have changed the casualties", options, presume=True)
    if not count and not memory.end_step:
        table.fault(book.BOTTLE, f"{side} had nobody Seriously Injured or Out of Action, so no test was due.")
    present = [name for name in crew if battle.on_table(table, name)]
    for name in present:
        battle.take_part(table, memory.fighters[name])
    bottling = when.Bottling(table, side, [("casualties", -count), (DREAD, -memory.noted(DREAD, side))])
    hopeless = memory.noted(DREAD, side) > len(crew)
    memory.note("game", DREAD, side, value=0)
    battle.fire_friends(table, present, when.BOTTLING, bottling)
    need = Need(len(crew), f"a starting crew of {len(crew)}", tuple(bottling.modifiers), under=True)
    unrolled = hopeless and not table.offered(BOTTLE_ROLL, side)
    if unrolled or not table.test(BOTTLE_ROLL, book.BOTTLE, need, side, reroll=bottling.reroll).passed:
        table.set(slots.condition(side, words.BOTTLED, "side"), True, book.BOTTLE)


def _require_present(table: Battle, name: str, rule: Rule) -> None:
    if not battle.on_table(table, name):
        table.fault(rule, f"{name} is {table.state.models[name].status} and no longer on the battlefield.")


def _cool(table: Battle, name: str) -> None:
    who = battle.fighter(table, name)
    bottled = slots.condition(who.side, words.BOTTLED, "side")
    table.consult(bottled)
    _require_present(table, name, book.FLEEING)
    if not slots.read(table.state, bottled):
        table.fault(
            book.FLEEING, f"{who.side} had not failed a Bottle test, so no check was due.", doubt=bottled
        )
    if battle.check(table, who, "Cl", book.FLEEING).passed:
        if who.effects.can(Can.STEADY_FRIENDS):
            table.memory.tested |= {(_HELD, name)}
        return
    steadied = _steadied(table.state, table.memory, name)
    if steadied is None:
        steadied = table.unknown(book.FLEEING, book.NEEDS_POSITIONS, (False, True), presume=True)
    if not steadied:
        casualties.set_status(table, name, words.FLED, book.FLEEING)


def _recover(table: Battle, name: str) -> None:
    who = battle.fighter(table, name)
    battle.take_part(table, who)
    if (status := battle.status(table, name)) != words.SERIOUSLY_INJURED:
        table.fault(book.RECOVERY, f"{name} is {status}, not Seriously Injured.")
    helpers = battle.declared_count(table, words.ASSISTS) or 0
    able = [
        friend for friend in battle.friends(table, who) if table.state.models[friend].status == words.ACTIVE
    ]
    near = [board.within(table.state, name, friend, 1 + TOLERANCE) for friend in able]
    if helpers and board.places(table.state) and helpers > near.count(True):
        table.fault(book.RECOVERY, f'{name} had {near.count(True)} Active friends within 1", not {helpers}.')
    elif helpers and not board.places(table.state):
        table.unchecked(book.RECOVERY, f"who assisted: {book.NEEDS_POSITIONS}")
    injury = when.Injury(table, who, 1 + helpers)
    battle.fire(table, who, when.RECOVERING, injury)
    battle.fire_friends(table, battle.friends(table, who), when.FRIEND_RECOVERING, injury)
    dice = range(injury.dice)
    again = [table.choose("the Recovery die to re-roll", dice)] if injury.single_reroll and dice else dice
    rolled = [
        table.face(words.INJURY, book.RECOVERY, name, reroll=injury.reroll if die in again else ())
        for die in dice
    ]
    result = table.choose(
        "the Recovery die to keep", sorted(set(rolled), key=casualties.SEVERITY.__getitem__)
    )
    if result == "flesh":
        casualties.set_status(table, name, words.PINNED, book.RECOVERY)
        casualties.flesh_wound(table, who, book.RECOVERY)
    elif result == "out":
        casualties.set_status(table, name, words.OUT_OF_ACTION, book.RECOVERY)
    injury.results = [result]
    battle.fire(table, who, when.RECOVERED, injury)
    for friend in table.ask_who(words.NERVE, battle.friends(table, who)) if result == "out" else ():
        casualties.check_nerve(table, battle.fighter(table, friend), table.state.models[name].position)


def _rally(table: Battle, name: str) -> None:
    who = battle.fighter(table, name)
    _require_present(table, name, book.RALLY)
    if not battle.has(table, name, words.BROKEN):
        table.fault(book.RALLY, f"{name} is not Broken.")
    support = battle.declared_count(table, words.ASSISTS)
    if support is None:
        able = [
            n for n in battle.friends(table, who) if table.state.models[n].status != words.SERIOUSLY_INJURED
        ]
        support = casualties.count_within(table, who, able, 3, book.RALLY)
    if battle.check(table, who, "Cl", book.RALLY, ('friends within 3"', support)).passed:
        table.set(slots.condition(name, words.BROKEN), False, book.RALLY)


_PROCEDURES: dict[str, Callable[[Battle, str], None]] = {
    BOTTLE: _bottle,
    COOL: _cool,
    RECOVER: _recover,
    RALLY: _rally,
}
