"""Inquisitor's movement, changes of stance and characteristic tests."""

import math

from msgspec.structs import replace

from battlelog_projections.kernel import Modifier
from battlelog_schemas.events import Declared
from battlelog_schemas.vocabulary import Verb
from . import characters, citations, vocabulary
from .actions import Declarations
from .characters import Context, nearest, stat

declare = Declarations()

STEADY_GAITS = ("sneaks", "walks", "runs")
_RISKY = "whether it failed is the gamesmaster's call"


def rate(action: Declared) -> float:
    """The yards that one action covers over the declared ground."""
    yards: float = vocabulary.RATES[action.verb]
    if action.verb == "crawls":
        return yards
    if action.fact("difficult ground"):
        yards = max(yards - 1, 0.5)
    return yards / 2 if action.fact("uphill") else yards


def actions_needed(action: Declared) -> int:
    """The number of actions that a line costs. One line may cover several actions' worth of ground."""
    if action.verb in vocabulary.RATES:
        return max(math.ceil((action.distance or 0) / rate(action)), 1)
    return 2 if action.verb == "vaults" and action.fact("high obstacle") else 1


@declare.action(*vocabulary.RATES, form=Verb(distance="direct", facts=vocabulary.GROUND_FACTS))
def move(ctx: Context, action: Declared) -> None:
    name, verb = action.actor or "", action.verb
    if action.distance is None:
        ctx.unchecked(citations.MOVEMENT, "the log does not give the distance")
    fast_downhill = action.fact("downhill") and vocabulary.RATES[verb] > 4
    rushed = fast_downhill or (verb == "sprints" and action.fact("difficult ground"))
    if rushed or verb in ("climbs", "swims"):
        ctx.unchecked(citations.RISKY, _RISKY)
    # Changing stance is free.
    if verb != "swims":
        ctx.set_condition(name, vocabulary.PRONE, citations.MOVEMENT, on=verb == "crawls")
    note_move(ctx, action)


def note_move(ctx: Context, action: Declared) -> None:
    if turn := ctx.rules_state.turn:
        yards = turn.yards + (action.distance or 0)
        unmeasured = turn.unmeasured
        if action.distance is None and action.verb in vocabulary.RATES:
            unmeasured += rate(action)
        ctx.rules_state.turn = replace(
            turn, yards=yards, unmeasured=unmeasured, gait=action.verb, may_combine=True
        )


@declare.action("jumps", form=Verb(distance="direct"))
def jump(ctx: Context, action: Declared) -> None:
    name, turn = action.actor or "", ctx.rules_state.turn
    strength = stat(ctx, name, "S")
    run_up = bool(turn and turn.gait == "sprints") or not ctx.rules_state.fully_logged
    most = nearest(nearest(strength / 20) * (1.5 if run_up else 1))
    ctx.unchecked(citations.RISKY, _RISKY)
    if action.distance is not None and action.distance > most:
        terms = f"S {strength} over 20{', and half as much again after a sprint' if run_up else ''}"
        message = f"{name} jumped {action.distance:g} yards, and could jump {most} ({terms})."
        ctx.fault(citations.JUMPING, message)
    note_move(ctx, action)


@declare.action("vaults", form=Verb(facts=("high obstacle",)))
def vault(ctx: Context, action: Declared) -> None:
    ctx.unchecked(citations.RISKY, _RISKY)
    note_move(ctx, action)


def while_moving(ctx: Context, action: Declared, chance: int, per_yard: int) -> list[Modifier]:
    """The penalty for combining an action with movement."""
    turn = ctx.rules_state.turn
    if not action.fact("combined"):
        return []
    if turn is None or not turn.gait:
        ctx.unsupported("A combined action whose movement is not in the log")
        return []
    if turn.gait in STEADY_GAITS:
        possible = [turn.yards + more for more in range(math.ceil(turn.unmeasured) + 1)]
        yards = ctx.unknown(citations.COMBINED, "the log does not give the distance moved", possible)
        return [(f"{yards:g} yards moved", -nearest(per_yard * yards))]
    return [("halved for the movement", nearest(chance / 2) - chance)]


@declare.action("stands", "crouches", "drops prone")
def stand(ctx: Context, action: Declared) -> None:
    prone = action.verb == "drops prone"
    ctx.set_condition(action.actor or "", vocabulary.PRONE, citations.MOVEMENT, on=prone)


@declare.action("steadies")
def steady(ctx: Context, action: Declared) -> None:
    ctx.set_condition(action.actor or "", vocabulary.PINNED, citations.PINNING, on=False)


@declare.action("pauses")
def pause(ctx: Context, action: Declared) -> None:
    """A pause for breath spends an action and changes nothing else."""


@declare.action("attempts", form=Verb(facts=("characteristic", "combined")))
def attempt(ctx: Context, action: Declared) -> None:
    name, fact = action.actor or "", action.fact("characteristic")
    keys = {key.lower(): key for key in ctx.ruleset.vocabulary.characteristics}
    if key := keys.get(fact.names[0].lower() if fact and fact.names else ""):
        modifiers = while_moving(ctx, action, stat(ctx, name, key), 2)
        characters.check(ctx, name, key, "test", citations.COMBINED, *modifiers)
        leave_to_gamesmaster(ctx, "The result of a test")
    else:
        ctx.unsupported("An action that names no characteristic")


def leave_to_gamesmaster(ctx: Context, what: str) -> None:
    """Accepts any written outcome, where the book does not say what the result is."""
    if ctx.named_in_log():
        ctx.unsupported(what)
