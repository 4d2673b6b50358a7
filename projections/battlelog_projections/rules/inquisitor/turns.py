"""Inquisitor's turn: the order of characters, their actions, and the rolls between turns."""

from collections.abc import Sequence
from itertools import dropwhile

from msgspec.structs import replace

from battlelog_events.formats.notation.names import verbs_of
from battlelog_events.formats.notation.scanner import Cursor
from battlelog_projections.kernel import CannotFollow, TargetNumber, common_actions
from battlelog_projections.kernel.declarations import ACTIONS
from battlelog_projections.replay import state_paths
from battlelog_projections.replay.describe import plural
from battlelog_projections.replay.state import GameState
from battlelog_schemas.events import Declared
from battlelog_schemas.vocabulary import DOES, Verb
from . import characters, citations, injuries, movement, notes, shooting, vocabulary
from .actions import Action, Declarations
from .characters import Context, InquisitorState, Turn, is_gone
from .charts import LOCATIONS

declare = Declarations()

COMBAT_ONLY = ("attacks", "advances on", "fires at", "circles", "steps back", "breaks off")
IN_COMBAT = (*COMBAT_ONLY, "stands")
_RISING = ("stands", "crouches")
_NO_ACTION = ("drops prone", "maintains", "resists")
_KEEP_AIM = ("aims", "shoots", "pauses", "watches")
_ANY_SPEED = 0
"""The Speed of a delay that names none: the character may then act at any point."""
_ONE_IN_FOUR = TargetNumber(25, "a 25% chance", under=True, words=("it happens", "it does not"))


def start_round(ctx: Context) -> None:
    """Ends the round before, reports any rolls between turns that it skipped, and starts afresh."""
    if ctx.state.round > 1:
        end_round(ctx)
    for name in ctx.state.models if ctx.rules_state.fully_logged else ():
        sure = _is_known(ctx, name, vocabulary.TOTAL)
        if sure and needs_upkeep(ctx.state, name) and name not in ctx.rules_state.endured:
            message = f'{name}\'s rolls between turns ("{name} endures") were skipped.'
            ctx.late_fault(citations.UPKEEP, message)
    ctx.rules_state.forget(notes.ROUND)
    fully_logged = ctx.state.detail == "every roll"
    ctx.rules_state = InquisitorState(fully_logged=fully_logged, notes=ctx.rules_state.notes)


def end_round(ctx: Context) -> None:
    """A stunned character who did not act has one turn fewer to miss."""
    rules_state = ctx.rules_state
    if not rules_state.ended:
        for name, piece in ctx.state.models.items():
            if vocabulary.STUNNED in piece.counters and name not in rules_state.acted:
                turns_left = piece.counters[vocabulary.STUNNED] - 1
                ctx.set(state_paths.counter(name, vocabulary.STUNNED), turns_left, citations.STUNNED)
    rules_state.ended, rules_state.turn = True, None


def rank(state: GameState, rules_state: InquisitorState, name: str) -> tuple[int, int]:
    model = state.profiles[name]
    return rules_state.delayed.get(name, characters.speed(model)), characters.printed(model, "I")


def waiting(state: GameState, rules_state: InquisitorState) -> list[str]:
    """The characters still to act, in order."""
    due = (name for name in state.models if not is_gone(state, name) and name not in rules_state.acted)
    able = (name for name in due if vocabulary.STUNNED not in state.models[name].counters)
    return sorted(able, key=lambda name: rank(state, rules_state, name), reverse=True)


def _rank_now(ctx: Context, name: str) -> tuple[int, int]:
    """A character's Speed and Initiative, including declared effects."""
    speed, initiative = rank(ctx.state, ctx.rules_state, name)
    faster, quicker = (sum(by for _, by in ctx.effect_modifiers(key, name)) for key in ("Speed", "I"))
    return speed + faster * (name not in ctx.rules_state.delayed), initiative + quicker


def _is_known(ctx: Context, name: str, counter: str) -> bool:
    """Whether the log leaves no doubt about a character's status and one of its counters."""
    return not ctx.in_doubt(state_paths.counter(name, counter)) and not ctx.in_doubt(state_paths.status(name))


def _check_order(ctx: Context, name: str) -> None:
    rules_state, own = ctx.rules_state, _rank_now(ctx, name)
    if rules_state.ended or name in rules_state.acted:
        when = "between turns" if rules_state.ended else "a second time this turn"
        ctx.fault(citations.ORDER, f"{name} acted {when}.")
        return
    able = (other for other in waiting(ctx.state, rules_state) if _is_known(ctx, other, vocabulary.STUNNED))
    ahead = [other for other in able if _rank_now(ctx, other) > own and not notes.MAY_BE_AWAY.get(ctx, other)]
    if ahead and rules_state.delayed.get(name) != _ANY_SPEED:
        late, early = (
            "{} (Speed {}, Initiative {})".format(one, *_rank_now(ctx, one)) for one in (ahead[0], name)
        )
        ctx.fault(citations.ORDER, f"{early} acted before {late}, who had not delayed.")
        # Carry on as the players did, as if the others had delayed.
        rules_state.delayed = rules_state.delayed | dict.fromkeys(ahead, _ANY_SPEED)


def take_turn(ctx: Context, name: str) -> None:
    rules_state = ctx.rules_state
    if rules_state.fully_logged:
        _check_order(ctx, name)
    if ctx.count(name, vocabulary.STUNNED):
        doubt = state_paths.counter(name, vocabulary.STUNNED)
        ctx.fault(citations.STUNNED, f"{name} is stunned and misses the turn.", doubt=doubt)
    rules_state.acted |= {name}
    notes.ON_OVERWATCH.clear(ctx, name)
    notes.MAY_BE_AWAY.clear(ctx, name)
    rules_state.free_actions = frozenset()
    rules_state.turn = Turn(name, None)


@declare.action("declares", form=Verb(facts=("plan",), roll="action", lists_actions="plan"), bookkeeping=True)
def roll_actions(ctx: Context, action: Declared) -> None:
    name = action.actor or ""
    take_turn(ctx, name)
    faster = sum(by for _, by in ctx.effect_modifiers("Speed", name))
    dice = characters.speed(ctx.state.profiles[name]) + faster
    action_die = TargetNumber(4, "an Action die", words=("an action", "no action"), coarse=True)
    ctx.explain_roll_count("action", citations.ACTION_ROLL, lambda: f"Speed {dice} rolls {dice} Action dice.")
    rolls = [ctx.test("action", citations.ACTION_ROLL, action_die, name) for _ in range(min(dice, 20))]
    # A die that was not noted, or one too many, may have been played as an action.
    most = sum(roll.passed or not roll.faces for roll in rolls) + (ctx.dice_left("action") or 0)
    fact = action.fact("plan")
    verbs = fact.names[0].lower().split(" then ") if fact and fact.names else ()
    ctx.rules_state.turn = Turn(name, most, _plan(ctx, verbs))


def _plan(ctx: Context, steps: Sequence[str]) -> tuple[str, ...] | None:
    """The verbs that a plan's steps begin with, however they are worded, less those that need no plan."""
    known = verbs_of(ctx.ruleset.vocabulary)
    verbs = [Cursor(step.strip()).find(known) or "" for step in steps]
    if not all(verb in ctx.ruleset.actions for verb in verbs):
        ctx.unchecked(citations.DECLARED_ACTIONS, "the plan has an action that the rules here do not know")
        return None
    # A plan binds only outside close combat, where "fires at" is an ordinary shot.
    verbs = ["shoots" if verb == "fires at" else verb for verb in verbs]
    return tuple(verb for verb in verbs if verb not in (*_RISING, *_NO_ACTION, "steadies")) or None


@declare.action("delays", form=Verb(facts=("speed",)), bookkeeping=True)
def delay(ctx: Context, action: Declared) -> None:
    name, rules_state = action.actor or "", ctx.rules_state
    now, until = _rank_now(ctx, name)[0], int(action.number("speed") or _ANY_SPEED)
    if until >= now > _ANY_SPEED:
        ctx.fault(citations.ORDER, f"{name} acts at Speed {now}, and can only delay to a lower one.")
    rules_state.delayed = rules_state.delayed | {name: until}


def _do_something_else(ctx: Context, action: Declared) -> None:
    """An action that the rules do not know. It may have been a move, or a way off the table."""
    name, turn = action.actor or "", ctx.rules_state.turn
    notes.MAY_BE_AWAY.mark(ctx, name)
    if turn and turn.character == name:
        furthest = turn.unmeasured + (action.distance or max(vocabulary.RATES.values()))
        ctx.rules_state.turn = replace(turn, plan=None, may_combine=True, unmeasured=furthest)
    common_actions.play(ctx, action)
    raise CannotFollow


declare.add(ACTIONS, DOES, Action(_do_something_else, bookkeeping=True))


def pay(ctx: Context, action: Declared) -> None:
    """Checks that a character may take an action now, and spends it."""
    name, verb, rules_state = action.actor or "", action.verb, ctx.rules_state
    fighting = bool(ctx.state.models[name].contacts)
    if _out_of_turn(ctx, action) or verb in _NO_ACTION or (verb in _RISING and not fighting):
        return
    if rules_state.turn is None or rules_state.turn.character != name:
        if rules_state.fully_logged:
            message = f'{name} acted without an Action roll: "{name} declares" comes first.'
            ctx.fault(citations.ACTION_ROLL, message)
        take_turn(ctx, name)
    turn = rules_state.turn or Turn(name, None)
    _check_allowed(ctx, action, turn, fighting=fighting)
    combined = bool(action.fact("combined"))
    if combined and rules_state.fully_logged and not turn.may_combine:
        ctx.fault(citations.COMBINED, f"{name} had no movement action to combine this with.")
    cost, left = 0 if combined else movement.actions_needed(action), turn.actions_left
    if left is not None and cost > left and rules_state.fully_logged:
        pace = f" at {movement.rate(action):g} yards each" if verb in vocabulary.RATES else ""
        rule = citations.MOVEMENT if pace else citations.ACTION_ROLL
        ctx.fault(rule, f"This takes {plural(cost, 'action')}{pace}, and {name} had {left} left.")
        left = None
    plan = turn.plan if combined else _follow_plan(ctx, action, turn, fighting=fighting)
    rules_state.turn = replace(
        turn,
        actions_left=left and max(left - cost, 0),
        plan=plan,
        gait=turn.gait if combined or verb == "jumps" else "",
        combined=verb if combined else "",
        may_combine=False,
        must_pause=False,
    )
    rules_state.free_actions = frozenset()
    if verb not in _KEEP_AIM:
        shooting.lose_aim(ctx, name)


def _out_of_turn(ctx: Context, action: Declared) -> bool:
    """Whether the action is overwatch fire or a free action, which it then uses up."""
    name, rules_state = action.actor or "", ctx.rules_state
    if action.fact("overwatch"):
        if not notes.ON_OVERWATCH.get(ctx, name) and rules_state.fully_logged:
            ctx.fault(citations.OVERWATCH, f"{name} was not on overwatch.")
        notes.ON_OVERWATCH.clear(ctx, name)
        return True
    granted = rules_state.free_actions & {(name, action.verb), (name, "")}
    rules_state.free_actions -= granted
    if action.verb == "counters" and not granted and ctx.state.detail == "every roll":
        ctx.fault(citations.COUNTER, f"{name} had not just parried well enough to counter-attack.")
    return bool(granted) or action.verb == "counters"


def _check_allowed(ctx: Context, action: Declared, turn: Turn, *, fighting: bool) -> None:
    name, verb = action.actor or "", action.verb
    if ctx.state.detail != "every roll":
        return
    if verb != "steadies" and ctx.has(name, vocabulary.PINNED):
        message = f'{name} is pinned, and must spend the next action recovering: "{name} steadies".'
        ctx.fault(citations.PINNING, message, doubt=state_paths.condition(name, vocabulary.PINNED))
    elif characters.combat_in_doubt(ctx, name):
        return
    elif turn.must_pause and verb != "pauses":
        message = f"{name}'s close combat has just ended, so the next action is a pause for breath."
        ctx.fault(citations.ENDING, message)
    elif fighting and verb not in (*IN_COMBAT, "steadies"):
        message = f'{name} is in close combat, where "{verb}" is not one of the actions.'
        ctx.fault(citations.COMBAT_ACTIONS, message)


def _follow_plan(ctx: Context, action: Declared, turn: Turn, *, fighting: bool) -> tuple[str, ...] | None:
    """Checks an action against the plan, and returns the rest. A pause or close combat ends the plan."""
    plan, verb = turn.plan, action.verb
    if verb == "steadies":
        # A pinned character's "recover" is from the pinning.
        return plan[1:] if plan and plan[0] == "recovers" else plan
    if plan is None or fighting:
        return None
    if verb in vocabulary.RATES and verb in (turn.gait, *plan[:1]):
        # A move is declared by where it ends, so it may take any number of actions and lines.
        return tuple(dropwhile(verb.__eq__, plan))
    if plan[:1] == (turn.combined,) and verb != turn.combined:
        # The step that was planned next has been done on the move.
        return _follow_plan(ctx, action, replace(turn, plan=plan[1:], combined=""), fighting=False)
    if plan[:1] != (verb,):
        planned = f'"{plan[0]}"' if plan else "nothing more"
        ctx.fault(citations.DECLARED_ACTIONS, f'{turn.character} had declared {planned} next, not "{verb}".')
        return None
    return None if verb == "pauses" else plan[1:]


def needs_upkeep(state: GameState, name: str) -> bool:
    counters = state.models[name].counters
    ailing = any(key in counters for key in (vocabulary.TOTAL, vocabulary.BLEEDING, vocabulary.BURNING))
    return (ailing or _has_stimm_gland(state, name)) and not is_gone(state, name)


def _has_stimm_gland(state: GameState, name: str) -> bool:
    return "stimm gland" in map(str.lower, state.profiles[name].rules)


@declare.action("endures", form=Verb(role="aftermath"), bookkeeping=True)
def endure(ctx: Context, action: Declared) -> None:
    name, rules_state = action.actor or "", ctx.rules_state
    if rules_state.fully_logged and (not rules_state.ended or name in rules_state.endured):
        ctx.fault(citations.UPKEEP, f'{name} rolls for these once a turn, after "end phase".')
    rules_state.endured |= {name}
    fires = min(ctx.count(name, vocabulary.BURNING), len(LOCATIONS))
    _burn(ctx, name, fires)
    if ctx.count(name, vocabulary.TOTAL):
        injuries.heal(ctx, name, citations.UPKEEP)
    for _ in range(min(ctx.count(name, vocabulary.BLEEDING), 20)):
        bled = ctx.number("bleeding", citations.BLEEDING, name)
        characters.add(ctx, name, vocabulary.TOTAL, bled, citations.BLEEDING)
    if fires:
        injuries.accept_written(ctx, citations.BURNING, state_paths.counter(name, vocabulary.TOTAL))
    if (
        _has_stimm_gland(ctx.state, name)
        and not characters.check(ctx, name, "T", "stimm", citations.STIMMS).passed
    ):
        injuries.accept_written(ctx, citations.STIMMS, state_paths.counter(name, vocabulary.TOTAL))
        injuries.accept_written_effects(ctx, name, citations.STIMMS)
    injuries.check_injury_total(ctx, name)


def _burn(ctx: Context, name: str, fires: int) -> None:
    """Rolls for fires. The book does not say if one that goes out may spread, so that roll is optional."""
    out = sum(ctx.test("flames", citations.BURNING, _ONE_IN_FOUR, name).passed for _ in range(fires))
    spread = sum(
        ctx.test("spread", citations.BURNING, _ONE_IN_FOUR, name).passed
        for fire in range(fires)
        if fire < fires - out or ctx.optional_roll("spread", name)
    )
    characters.add(ctx, name, vocabulary.BURNING, spread - out, citations.BURNING)


@declare.action("maintains")
def maintain(ctx: Context, action: Declared) -> None:
    characters.check(ctx, action.actor or "", "Wp", "willpower", citations.PERSISTENT)
    movement.leave_to_gamesmaster(ctx, "The effect of a psychic ability")


@declare.action("resists")
def resist(ctx: Context, action: Declared) -> None:
    ctx.number("resistance", citations.GAS, action.actor or "")
    ctx.unchecked(citations.GAS, "the book does not say what the test needs")
    movement.leave_to_gamesmaster(ctx, "The effect of a gas")
