"""Whose turn it is, how many actions they have, and what happens between turns."""

from msgspec.structs import replace

from battlelog_projections.kernel.needs import Need
from battlelog_projections.replay import slots
from battlelog_projections.replay.account import plural
from battlelog_projections.replay.state import GameState
from battlelog_projections.rules.inquisitor import book, injuries, movement, shooting, words
from battlelog_projections.rules.inquisitor import characters as who
from battlelog_projections.rules.inquisitor.characters import Memory, Scene, Turn
from battlelog_projections.rules.inquisitor.tables import LOCATIONS
from battlelog_schemas.events import Declared

IN_COMBAT = ("attacks", "advances on", "fires at", "circles", "steps back", "breaks off", "stands")
_NO_ACTION = ("drops prone", "maintains", "resists")
_KEEP_AIM = ("aims", "shoots", "pauses", "watches")
_SOME_TIME = 0
"""The Speed of a delay that names none: the character may then act at any point."""
_QUARTER = Need(25, "a 25% chance", under=True, words=("it happens", "it does not"))


def start(table: Scene) -> None:
    finish(table)
    old = table.memory
    ordered = table.state.detail == "every roll"
    table.memory = Memory(
        ordered, aims=old.aims, unsure_aims=old.unsure_aims, watching=old.watching, worst=old.worst
    )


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


def _rank_now(table: Scene, name: str) -> tuple[int, int]:
    """With the gamesmaster's declared effects."""
    speed, initiative = rank(table.state, table.memory, name)
    faster, quicker = (sum(by for _, by in table.declared(key, name)) for key in ("Speed", "I"))
    return speed + faster * (name not in table.memory.delayed), initiative + quicker


def _surely_able(table: Scene, name: str) -> bool:
    return not any(map(table.doubted, (slots.counter(name, words.STUNNED), slots.status(name))))


def _check_order(table: Scene, name: str) -> None:
    memory, own = table.memory, _rank_now(table, name)
    if memory.ended or name in memory.acted:
        when = "between turns" if memory.ended else "a second time this turn"
        table.fault(book.ORDER, f"{name} acted {when}.")
        return
    ahead = [
        other
        for other in waiting(table.state, memory)
        if _surely_able(table, other) and _rank_now(table, other) > own
    ]
    if ahead and memory.delayed.get(name) != _SOME_TIME:
        late, early = (
            "{} (Speed {}, Initiative {})".format(one, *_rank_now(table, one)) for one in (ahead[0], name)
        )
        table.fault(book.ORDER, f"{early} acted before {late}, who had not delayed.")
        # The table is playing it as a delay.
        memory.delayed = memory.delayed | dict.fromkeys(ahead, _SOME_TIME)


def take_turn(table: Scene, name: str) -> None:
    memory = table.memory
    if memory.ordered:
        _check_order(table, name)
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
    table.expect("action", book.ACTION_ROLL, lambda: f"Speed {dice} rolls {dice} Action dice.")
    rolls = [table.test("action", book.ACTION_ROLL, need, name) for _ in range(min(dice, 20))]
    # A die that was not noted, or one too many, may have been played as an action.
    most = sum(roll.passed or not roll.faces for roll in rolls) + (table.dice_left("action") or 0)
    fact = action.fact("plan")
    plan = (
        tuple(verb.strip() for verb in fact.names[0].lower().split(" then ")) if fact and fact.names else None
    )
    table.memory.turn = Turn(name, most, plan)


def delay(table: Scene, action: Declared) -> None:
    name, memory = action.actor or "", table.memory
    now, until = _rank_now(table, name)[0], int(action.number("speed") or _SOME_TIME)
    if until >= now > _SOME_TIME:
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
    if verb not in _KEEP_AIM:
        shooting.lose_aim(table, name)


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
    elif who.combat_in_doubt(table, name):
        return
    elif turn.must_pause and verb != "pauses":
        table.fault(
            book.ENDING, f"{name}'s close combat has just ended, so the next action is a pause for breath."
        )
    elif fighting and verb not in (*IN_COMBAT, "steadies"):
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
        sure = not any(map(table.doubted, (slots.counter(name, words.TOTAL), slots.status(name))))
        if sure and needs_upkeep(table.state, name) and name not in table.memory.endured:
            table.overdue(book.UPKEEP, f'{name}\'s rolls between turns ("{name} endures") were skipped.')


def endure(table: Scene, action: Declared) -> None:
    name, memory = action.actor or "", table.memory
    if memory.ordered and (not memory.ended or name in memory.endured):
        table.fault(book.UPKEEP, f'{name} rolls for these once a turn, after "end phase".')
    memory.endured |= {name}
    fires = min(who.count(table, name, words.BURNING), len(LOCATIONS))
    _burn(table, name, fires)
    if who.count(table, name, words.TOTAL):
        injuries.heal(table, name, book.UPKEEP)
    for _ in range(min(who.count(table, name, words.BLEEDING), 20)):
        who.add(table, name, words.TOTAL, table.number("bleeding", book.BLEEDING, name), book.BLEEDING)
    if fires:
        injuries.take_calls(table, book.BURNING, slots.counter(name, words.TOTAL))
    has_gland = "stimm gland" in map(str.lower, table.state.profiles[name].rules)
    if has_gland and not who.check(table, name, "T", "stimm", book.STIMMS).passed:
        injuries.take_calls(table, book.STIMMS, slots.counter(name, words.TOTAL))
        injuries.take_called_effects(table, name, book.STIMMS)
    injuries.weigh_total(table, name)


def _burn(table: Scene, name: str, fires: int) -> None:
    """The book does not say whether a fire that goes out may still spread, so that roll may be left out."""
    out = sum(table.test("flames", book.BURNING, _QUARTER, name).passed for _ in range(fires))
    spread = sum(
        table.test("spread", book.BURNING, _QUARTER, name).passed
        for fire in range(fires)
        if fire < fires - out or table.offered("spread", name)
    )
    who.add(table, name, words.BURNING, spread - out, book.BURNING)
