"""Movement, and the other actions that are no attack."""

import math

from msgspec.structs import replace

from battlelog_projections.kernel.needs import Modifier
from battlelog_projections.replay import slots
from battlelog_projections.rules.inquisitor import book, words
from battlelog_projections.rules.inquisitor import characters as who
from battlelog_projections.rules.inquisitor.characters import Scene, nearest
from battlelog_schemas.events import Declared

STEADY_GAITS = ("sneaks", "walks", "runs")
_RISKY = "whether it failed is the gamesmaster's call"


def rate(action: Declared) -> float:
    """Yards an action, over this ground."""
    yards: float = words.RATES[action.verb]
    if action.verb == "crawls":
        return yards
    if action.fact("difficult ground"):
        yards = max(yards - 1, 0.5)
    return yards / 2 if action.fact("uphill") else yards


def actions_needed(action: Declared) -> int:
    """One line may cover several actions' worth of ground."""
    if action.verb in words.RATES:
        return max(math.ceil((action.distance or 0) / rate(action)), 1)
    return 2 if action.verb == "vaults" and action.fact("high obstacle") else 1


def move(table: Scene, action: Declared) -> None:
    name, verb = action.actor or "", action.verb
    if action.distance is None:
        table.unchecked(book.MOVEMENT, "the log does not give the distance")
    rushed = (verb == "sprints" and action.fact("difficult ground")) or (
        action.fact("downhill") and words.RATES[verb] > 4
    )
    if rushed or verb in ("climbs", "swims"):
        table.unchecked(book.RISKY, _RISKY)
    # Changing stance is free.
    if verb != "swims":
        table.set(slots.condition(name, words.PRONE), verb == "crawls", book.MOVEMENT)
    note_move(table, action)


def note_move(table: Scene, action: Declared) -> None:
    if turn := table.memory.turn:
        yards = turn.yards + (action.distance or 0)
        unmeasured = turn.unmeasured
        if action.distance is None and action.verb in words.RATES:
            unmeasured += rate(action)
        table.memory.turn = replace(
            turn, yards=yards, unmeasured=unmeasured, gait=action.verb, may_combine=True
        )


def jump(table: Scene, action: Declared) -> None:
    name, turn = action.actor or "", table.memory.turn
    strength = who.stat(table, name, "S")
    run_up = bool(turn and turn.gait == "sprints") or not table.memory.ordered
    most = nearest(nearest(strength / 20) * (1.5 if run_up else 1))
    table.unchecked(book.RISKY, _RISKY)
    if action.distance is not None and action.distance > most:
        terms = f"S {strength} over 20{', and half as much again after a sprint' if run_up else ''}"
        table.fault(
            book.JUMPING, f"{name} jumped {action.distance:g} yards, and could jump {most} ({terms})."
        )
    note_move(table, action)


def vault(table: Scene, action: Declared) -> None:
    table.unchecked(book.RISKY, _RISKY)
    note_move(table, action)


def while_moving(table: Scene, action: Declared, chance: int, per_yard: int) -> list[Modifier]:
    """What a combined action loses from its chance."""
    turn = table.memory.turn
    if not action.fact("combined"):
        return []
    if turn is None or not turn.gait:
        table.unsupported("A combined action whose movement is not in the log")
        return []
    if turn.gait in STEADY_GAITS:
        possible = [turn.yards + more for more in range(math.ceil(turn.unmeasured) + 1)]
        yards = table.unknown(book.COMBINED, "the log does not give the distance moved", possible)
        return [(f"{yards:g} yards moved", -nearest(per_yard * yards))]
    return [("halved for the movement", nearest(chance / 2) - chance)]


def attempt(table: Scene, action: Declared) -> None:
    name, fact = action.actor or "", action.fact("characteristic")
    keys = {key.lower(): key for key in words.VOCABULARY.characteristics}
    if key := keys.get(fact.names[0].lower() if fact and fact.names else ""):
        who.check(
            table,
            name,
            key,
            "test",
            book.COMBINED,
            *while_moving(table, action, who.stat(table, name, key), 2),
        )
        leave_to_gamesmaster(table, "The result of a test")
    else:
        table.unsupported("An action that names no characteristic")


def leave_to_gamesmaster(table: Scene, what: str) -> None:
    """The book does not say what comes of it, so any outcome that is written stands."""
    if table.named_in_log():
        table.unsupported(what)


def stand(table: Scene, action: Declared) -> None:
    table.set(slots.condition(action.actor or "", words.PRONE), action.verb == "drops prone", book.MOVEMENT)


def steady(table: Scene, action: Declared) -> None:
    table.set(slots.condition(action.actor or "", words.PINNED), False, book.PINNING)
