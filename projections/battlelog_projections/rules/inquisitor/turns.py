"""Whose turn it is, how many actions they have, and what happens between turns."""

from msgspec.structs import replace

from battlelog_projections.kernel.needs import Need
from battlelog_projections.replay import slots
from battlelog_projections.replay.account import plural
from battlelog_projections.replay.state import GameState
from battlelog_projections.rules.inquisitor import book, injuries, movement, words
from battlelog_projections.rules.inquisitor import characters as who
from battlelog_projections.rules.inquisitor.characters import Memory, Scene, Turn
from battlelog_projections.rules.inquisitor.tables import LOCATIONS
from battlelog_schemas.events import Declared

IN_COMBAT = ("attacks", "advances on", "fires at", "circles", "steps back", "breaks off", "stands")
_NO_ACTION = ("drops prone", "maintains", "resists")
_QUARTER = Need(25, "a 25% chance", under=True, words=("it happens", "it does not"))


def start(table: Scene) -> None:
    finish(table)
    old = table.memory
    ordered = table.state.detail == "every roll"
    table.memory = Memory(ordered, aims=old.aims, watching=old.watching, worst=old.worst)


def rank(state: GameState, memory: Memory, name: str) -> tuple[int, int]:
    model = state.profiles[name]
    return memory.delayed.get(name, who.speed(model)), who.printed(model, "I")


def waiting(state: GameState, memory: Memory) -> list[str]:
    """Those still to act, the first in order first."""
    able = (
        name
        for name, piece in state.models.items()
        if not who.is_gone(state, name) and words.STUNNED not in piece.counters
    )
    return sorted(
        (name for name in able if name not in memory.acted),
        key=lambda name: rank(state, memory, name),
        reverse=True,
    )


def take_turn(table: Scene, name: str) -> None:
    state, memory = table.state, table.memory
    if memory.ordered:
        sure = (
            other
            for other in waiting(state, memory)
            if not table.doubted(slots.counter(other, words.STUNNED))
        )
        first = next(sure, name)
        if memory.ended or name in memory.acted:
            table.fault(
                book.ORDER, f"{name} acted {'between turns' if memory.ended else 'a second time this turn'}."
            )
        elif rank(state, memory, first) > rank(state, memory, name):
            theirs, own = (
                "Speed {}, Initiative {}".format(*rank(state, memory, one)) for one in (first, name)
            )
            table.fault(book.ORDER, f"{name} ({own}) acted before {first} ({theirs}), who had not delayed.")
            # The table is playing it as a delay.
            ahead = (
                other
                for other in waiting(state, memory)
                if rank(state, memory, other) > rank(state, memory, name)
            )
            memory.delayed = memory.delayed | dict.fromkeys(ahead, 0)
    if who.count(table, name, words.STUNNED):
        table.fault(
            book.STUNNED, f"{name} is stunned and misses the turn.", doubt=slots.counter(name, words.STUNNED)
        )
    memory.acted |= {name}
    memory.watching -= {name}
    memory.free = frozenset()
    memory.turn = Turn(name, None)


def declare(table: Scene, action: Declared) -> None:
    name = action.actor or ""
    take_turn(table, name)
    dice = who.speed(table.state.profiles[name]) + sum(by for _, by in table.declared("Speed", name))
    need = Need(4, "an Action die", words=("an action", "no action"), coarse=True)
    passed = sum(table.test("action", book.ACTION_ROLL, need, name).passed for _ in range(min(dice, 20)))
    fact = action.fact("plan")
    plan = (
        tuple(verb.strip() for verb in fact.names[0].lower().split(" then ")) if fact and fact.names else None
    )
    table.memory.turn = Turn(name, None if table.guessing else passed, plan)


def delay(table: Scene, action: Declared) -> None:
    name, memory = action.actor or "", table.memory
    now, until = rank(table.state, memory, name)[0], int(action.number("speed") or 0)
    if until >= now:
        table.fault(book.ORDER, f"{name} acts at Speed {now}, and can only delay to a lower one.")
    memory.delayed = memory.delayed | {name: until}


def pay(table: Scene, action: Declared) -> None:
    """Check that a character may take an action now, and spend it."""
    name, verb, memory = action.actor or "", action.verb, table.memory
    fighting = bool(table.state.models[name].contacts)
    if _out_of_turn(table, action) or verb in _NO_ACTION or (verb == "stands" and not fighting):
        return
    if memory.turn is None or memory.turn.character != name:
        if memory.ordered:
            table.fault(
                book.ACTION_ROLL, f'{name} acted without an Action roll: "{name} declares" comes first.'
            )
        take_turn(table, name)
    turn = memory.turn or Turn(name, None)
    _check_allowed(table, action, turn, fighting=fighting)
    combined = bool(action.fact("combined"))
    if combined and memory.ordered and not turn.may_combine:
        table.fault(book.COMBINED, f"{name} had no movement action to combine this with.")
    cost, left = 0 if combined else movement.actions_needed(action), turn.left
    if left is not None and cost > left and memory.ordered:
        pace = f" at {movement.rate(action):g} yards each" if verb in words.RATES else ""
        table.fault(
            book.MOVEMENT if pace else book.ACTION_ROLL,
            f"This takes {plural(cost, 'action')}{pace}, and {name} had {left} left.",
        )
        left = None
    plan = (
        turn.plan if combined or verb == "steadies" else _follow_plan(table, action, turn, fighting=fighting)
    )
    gait = turn.gait if combined or verb == "jumps" else ""
    memory.turn = replace(
        turn, left=left and max(left - cost, 0), plan=plan, gait=gait, may_combine=False, must_pause=False
    )
    memory.free = frozenset()
    if verb not in ("aims", "shoots"):
        memory.aims = memory.aims | {name: 0}


def _out_of_turn(table: Scene, action: Declared) -> bool:
    name, memory = action.actor or "", table.memory
    if action.fact("overwatch"):
        if name not in memory.watching and memory.ordered:
            table.fault(book.OVERWATCH, f"{name} was not on overwatch.")
        memory.watching -= {name}
        return True
    granted = memory.free & {(name, action.verb), (name, "")}
    memory.free -= granted
    if action.verb == "counters" and not granted and table.state.detail == "every roll":
        table.fault(book.COUNTER, f"{name} had not just parried well enough to counter-attack.")
    return bool(granted) or action.verb == "counters"


def _check_allowed(table: Scene, action: Declared, turn: Turn, *, fighting: bool) -> None:
    name, verb = action.actor or "", action.verb
    if table.state.detail != "every roll":
        return
    if verb != "steadies" and who.has(table, name, words.PINNED):
        message = f'{name} is pinned, and must spend the next action recovering: "{name} steadies".'
        table.fault(book.PINNING, message, doubt=slots.condition(name, words.PINNED))
    elif turn.must_pause and verb != "pauses":
        table.fault(
            book.ENDING, f"{name}'s close combat has just ended, so the next action is a pause for breath."
        )
    elif (
        fighting
        and verb not in (*IN_COMBAT, "steadies")
        and not table.doubted(slots.condition(name, words.ARMS_LENGTH))
    ):
        table.fault(
            book.COMBAT_ACTIONS, f'{name} is in close combat, where "{verb}" is not one of the actions.'
        )


def _follow_plan(table: Scene, action: Declared, turn: Turn, *, fighting: bool) -> tuple[str, ...] | None:
    """A pause for breath, or close combat, frees a character from what was declared."""
    if turn.plan is None or fighting:
        return None
    if turn.plan[:1] != (action.verb,):
        planned = f'"{turn.plan[0]}"' if turn.plan else "nothing more"
        table.fault(
            book.DECLARED_ACTIONS, f'{turn.character} had declared {planned} next, not "{action.verb}".'
        )
        return None
    return None if action.verb == "pauses" else turn.plan[1:]


def needs_upkeep(state: GameState, name: str) -> bool:
    counters, rules = state.models[name].counters, [rule.lower() for rule in state.profiles[name].rules]
    ailing = (
        any(key in counters for key in (words.TOTAL, words.BLEEDING, words.BURNING)) or "stimm gland" in rules
    )
    return ailing and not who.is_gone(state, name)


def end(table: Scene) -> None:
    """The stunned have now missed a turn, unless they had acted before they were stunned."""
    memory = table.memory
    if not memory.ended:
        for name, piece in table.state.models.items():
            if words.STUNNED in piece.counters and name not in memory.acted:
                table.set(slots.counter(name, words.STUNNED), piece.counters[words.STUNNED] - 1, book.STUNNED)
    memory.ended, memory.turn = True, None


def finish(table: Scene) -> None:
    if table.state.round > 1:
        end(table)
    for name in table.state.models if table.memory.ordered else ():
        sure = not table.doubted(slots.counter(name, words.TOTAL))
        if sure and needs_upkeep(table.state, name) and name not in table.memory.endured:
            table.overdue(book.UPKEEP, f'{name}\'s rolls between turns ("{name} endures") were skipped.')


def endure(table: Scene, action: Declared) -> None:
    name, memory = action.actor or "", table.memory
    if memory.ordered and (not memory.ended or name in memory.endured):
        table.fault(book.UPKEEP, f'{name} rolls for these once a turn, after "end phase".')
    memory.endured |= {name}
    for _ in range(min(who.count(table, name, words.BURNING), len(LOCATIONS))):
        out, spreads = (
            table.test(roll, book.BURNING, _QUARTER, name).passed for roll in ("flames", "spread")
        )
        who.add(table, name, words.BURNING, spreads - out, book.BURNING)
    if who.count(table, name, words.TOTAL):
        injuries.heal(table, name, book.UPKEEP)
    for _ in range(min(who.count(table, name, words.BLEEDING), 20)):
        who.add(table, name, words.TOTAL, table.number("bleeding", book.BLEEDING, name), book.BLEEDING)
    injuries.weigh_total(table, name)
    if "stimm gland" in map(str.lower, table.state.profiles[name].rules):
        who.check(table, name, "T", "stimm", book.STIMMS)
