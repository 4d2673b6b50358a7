"""Rounds, Priority, activations and what actions cost (pp. 12-13)."""

from msgspec.structs import replace

from battlelog_projections.kernel import CannotFollow, Flag, common_actions
from battlelog_projections.replay import state_paths
from battlelog_schemas.events import Declared
from battlelog_schemas.vocabulary import ARRIVES, DOES
from . import citations, fighters, vocabulary as words
from .abilities import Gear, Skill, Special, Trait
from .fighters import can
from .state import Action, Actions, Activation, Context

declare = Actions()

_BLINDED = Flag("game")
"""Noted against a fighter who is to gain one Ready marker fewer in the next round."""
_LED = Flag("round")
"""Noted against a fighter who has been part of a Group Activation."""
_LOOSE = "a card or an unknown action may have changed who acts"
_STATED_COSTS = {"simple": 1, "basic": 1, "double": 2}


def start_round(ctx: Context) -> None:
    rules_state = ctx.rules_state
    rules_state.forget("round")
    rules_state.stage, rules_state.ordered = "priority", ctx.state.detail == "every roll"
    rules_state.loose = any(not effect.modifiers for effect in ctx.state.effects)
    rules_state.last_side, rules_state.owed_turns, rules_state.group = None, frozenset(), ()
    rules_state.to_flee = {}
    statuses = {name: piece.status for name, piece in ctx.state.models.items()}
    rules_state.out_earlier = frozenset(name for name in statuses if statuses[name] == words.OUT_OF_ACTION)
    rules_state.ready = {
        name: 1 + can(ctx, name, Special.REFLEX_ENHANCERS) - _BLINDED.get(ctx, name) for name in statuses
    }
    _BLINDED.clear(ctx)


@declare.action(words.PRIORITY, citations.PRIORITY, None)
def roll_priority(ctx: Context, action: Declared) -> None:
    rules_state, rule = ctx.rules_state, citations.PRIORITY
    if rules_state.stage != "priority" and rules_state.ordered:
        ctx.fault(rule, "Priority had already been settled for this round.")
    best = list(ctx.state.sides)
    while True:
        scores = {side: ctx.number(words.PRIORITY, rule, side) for side in best}
        best = [side for side in best if scores[side] == max(scores.values())]
        best = [side for side in best if side != rules_state.priority] or best
        if len(best) < 2 or not ctx.optional_roll(words.PRIORITY, best[0]):
            break
    # After the first round, a tie may have been settled by a Priority that is not in the log.
    if len(best) == 1 or ctx.guessing or ctx.state.round > 1:
        rules_state.stage = "action"
        rules_state.priority = best[0] if len(best) == 1 and not ctx.guessing else None


def leave_priority_phase(ctx: Context) -> None:
    rules_state = ctx.rules_state
    if rules_state.stage == "priority":
        if rules_state.ordered:
            ctx.late_fault(citations.PRIORITY, "Priority was not rolled for, or a tie not settled.")
        rules_state.stage, rules_state.priority = "action", None


def waiting(ctx: Context, side: str) -> list[str]:
    """Those who are Ready, of a side or of a fighter's side."""
    return [name for name in fighters.crew(ctx, side) if ctx.rules_state.ready.get(name)]


def next_side(ctx: Context, statuses: tuple[str, ...] = words.IN_PLAY) -> str | None:
    """The side whose turn it is, counting only its fighters who have one of these statuses."""
    rules_state, sides = ctx.rules_state, list(ctx.state.sides)
    last, first = rules_state.last_side, rules_state.priority
    start = sides.index(last) + 1 if last else sides.index(first) if first else 0
    for side in sides[start:] + sides[:start]:
        names = (name for name in waiting(ctx, side) if not can(ctx, name, Special.PET))
        if any(ctx.state.models[name].status in statuses for name in names):
            return side
    return None


def use_ready_marker(ctx: Context, name: str) -> None:
    ready = ctx.rules_state.ready
    ctx.rules_state.ready = ready | {name: max(ready.get(name, 0) - 1, 0)}


def blind(ctx: Context, name: str) -> None:
    ctx.set_condition(name, words.BLIND, Trait.FLASH.rule)
    if not ctx.rules_state.ready.get(name):
        _BLINDED.mark(ctx, name)
    use_ready_marker(ctx, name)


def _check_turn(ctx: Context, name: str) -> None:
    rules_state, side, rule = ctx.rules_state, ctx.state.side_of[name], citations.ACTIVATION
    if rules_state.priority is None and rules_state.last_side is None:
        rules_state.priority = side
    free = name in rules_state.group or can(ctx, name, Special.PET)
    # A log may leave out the turn of one who is Seriously Injured. The skipped Recovery test is reported.
    due = next_side(ctx, words.STANDING) or side
    problem = None
    if rules_state.stage == "end":
        problem = f"{name} acted in the End phase."
    elif not rules_state.ready.get(name):
        why = "is Blind" if ctx.has(name, words.BLIND) else "had already activated in this round"
        problem = f"{name} was not Ready: {name} {why}."
    elif not free and side not in (due, next_side(ctx), *rules_state.owed_turns):
        problem = f"{name} activated out of turn: it was {due}'s turn."
        rules_state.owed_turns |= {due}
    elif not free and side != due:
        rules_state.owed_turns -= {side}
    if problem and rules_state.loose:
        ctx.unchecked(rule, _LOOSE)
    elif problem:
        ctx.fault(rule, problem)
    if not free:
        rules_state.last_side, rules_state.group = side, ()


def activate(ctx: Context, name: str) -> None:
    rules_state = ctx.rules_state
    close_activation(ctx)
    leave_priority_phase(ctx)
    if rules_state.ordered and ctx.status(name) in words.IN_PLAY:
        _check_turn(ctx, name)
    elif rules_state.stage == "opening" and ctx.state.detail == "every roll":
        ctx.unchecked(citations.ACTIVATION, "the log has no rounds")
    use_ready_marker(ctx, name)
    ctx.set_condition(name, words.BLIND, Trait.FLASH.rule, on=False)
    rolled = _roll_unstoppable(ctx, name)
    actions, status = 2 + sum(by for _, by in ctx.effect_modifiers("actions", name)), ctx.status(name)
    if status == words.SUPPRESSED:
        springs = _uses(ctx, name, Skill.SPRING_UP, words.AGILITY)
        actions -= not (springs and fighters.agility_test(ctx, name, Skill.SPRING_UP.rule))
    if status in words.UNENGAGED:
        fighters.set_status(ctx, name, words.ACTIVE, citations.SUPPRESSION)
    owes = words.RECOVERS if status == words.SERIOUSLY_INJURED else None
    concussed = words.CONCUSSED in ctx.state.models[name].conditions
    rules_state.activation = Activation(
        name, actions, owes=owes, concussed=concussed, rolled_unstoppable=rolled
    )


def _roll_unstoppable(ctx: Context, name: str) -> bool:
    """Makes the check for Unstoppable, and returns whether it was made."""
    rolled, rule = _uses(ctx, name, Skill.UNSTOPPABLE, words.UNSTOPPABLE), Skill.UNSTOPPABLE.rule
    if rolled and fighters.check(ctx, name, "Wil", words.UNSTOPPABLE, rule):
        fighters.regain_wound(ctx, name, rule)
    return rolled


def _uses(ctx: Context, name: str, skill: Skill, purpose: str) -> bool:
    return bool(can(ctx, name, skill)) and ctx.optional_roll(purpose, name)


def update(ctx: Context, **changes: object) -> None:
    """Changes the activation that is under way."""
    if ctx.rules_state.activation:
        ctx.rules_state.activation = replace(ctx.rules_state.activation, **changes)


def certainly(ctx: Context, name: str, status: str) -> bool:
    """Whether a fighter has this status beyond doubt."""
    return ctx.state.models[name].status == status and not ctx.in_doubt(state_paths.status(name))


def close_activation(ctx: Context) -> None:
    """Ends the activation that is under way, and reports what it left undone."""
    rules_state = ctx.rules_state
    ended, combat = rules_state.activation, rules_state.combat
    rules_state.activation = rules_state.combat = None
    if ended is None:
        return
    name = ended.fighter
    if ended.concussed:
        ctx.set_condition(name, words.CONCUSSED, Trait.CONCUSSIVE.rule, on=False)
    if not rules_state.judges_order or words.INSANE in ctx.state.models[name].conditions:
        return
    if ended.owes == words.RECOVERS and certainly(ctx, name, words.SERIOUSLY_INJURED):
        report_skipped_recovery(ctx, name)
    elif ended.owes == words.FALLS:
        ctx.late_fault(citations.LEAPING, f"{name} failed to leap the gap, and did not fall.")
    if combat and combat.certain and name not in combat.struck and certainly(ctx, name, words.ENGAGED):
        ctx.late_fault(citations.FIGHT, f"{name} had to fight, and made no attacks.", combat.seq)


def report_skipped_recovery(ctx: Context, name: str) -> None:
    ctx.late_fault(citations.RECOVERY, f"{name}'s Recovery test was due before this, and was skipped.")


def pay(ctx: Context, action: Declared) -> None:
    """Spends an action, first activating its fighter if need be."""
    definition: Action = ctx.ruleset.actions[action.verb]
    rules_state, name, verb = ctx.rules_state, action.actor or "", action.verb
    cost = definition.cost(ctx, action) if callable(definition.cost) else definition.cost
    current = fighters.own_activation(ctx, name)
    if cost is None:
        # A faster opponent's line may have begun the activation, so this is the fighter's own first line.
        if verb == words.FIGHTS and ctx.dice_left(words.UNSTOPPABLE) and not current.rolled_unstoppable:
            update(ctx, rolled_unstoppable=_roll_unstoppable(ctx, name))
        return
    allowed = 2 if verb == words.SHOOTS and can(ctx, name, Skill.FAST_SHOT) else 1
    # An action that a card grants may be one that the fighter takes anyway.
    granted = any(by > 0 for _, by in ctx.effect_modifiers("actions", name))
    counted = bool(cost) and verb != DOES and not granted
    repeated = counted and current.paid.count(verb) >= allowed
    may_go_again = verb != current.owes and (not rules_state.ordered or rules_state.ready.get(name))
    if current is not rules_state.activation or (
        may_go_again and (repeated or cost > current.left or current.over)
    ):
        activate(ctx, name)
        current, repeated = fighters.own_activation(ctx, name), False
    able = fighters.require(ctx, name, definition.statuses, definition.rule, f'so "{verb}" is not allowed')
    if definition.needs and not can(ctx, name, definition.needs):
        lacks = "is Injured, and so has no" if rules_state.abilities[name].can(definition.needs) else "has no"
        ctx.fault(definition.needs.rule, f"{name} {lacks} {definition.needs.rule.name}.")
    if able and repeated:
        ctx.fault(citations.ACTIONS, f'{name} may not repeat "{verb}" in one activation.')
    elif able and cost > current.left:
        short = not current.paid and not current.over
        why = f"was Suppressed, and so had {current.left}" if short else f"had {current.left} left"
        rule = citations.SUPPRESSION if short else citations.ACTIONS
        ctx.fault(rule, f'"{verb}" takes {cost} of the two actions here, and {name} {why}.')
    paid = (*current.paid, verb if counted else DOES) if cost else current.paid
    update(ctx, left=max(current.left - cost, 0), done=(*current.done, verb), paid=paid)


def _group_cost(ctx: Context, action: Declared) -> int:
    name = action.actor or ""
    return 0 if can(ctx, name, Skill.INSPIRING) or can(ctx, name, Special.WELL_DRILLED) else 1


@declare.action(words.GROUP_ACTIVATES, citations.GROUP_ACTIVATION, _group_cost)
def activate_group(ctx: Context, action: Declared) -> None:
    name, rule, group = action.actor or "", citations.GROUP_ACTIVATION, fighters.named(ctx, words.LEADING)
    if not _LED.use(ctx, name) and ctx.rules_state.ordered:
        ctx.fault(rule, f"{name} had already been part of a Group Activation in this round.")
    if not group:
        ctx.rules_state.loose = True
        ctx.unsupported("a Group Activation that names nobody")
    for other in group:
        _LED.mark(ctx, other)
        if other not in waiting(ctx, name) and ctx.rules_state.judges_order:
            ctx.fault(rule, f"{other} is not a friendly fighter who is Ready.")
    size = (f"{len(group)} fighters", -max(len(group) - 1, 0))
    icon = can(ctx, name, Gear.CULT_ICON)
    if fighters.check(ctx, name, "Ld", words.LEADERSHIP, rule, size, reroll="failed" if icon else None):
        ctx.rules_state.group = tuple(group)
    ctx.rules_state.loose |= ctx.guessing


@declare.action(words.INTERACTS, citations.ACTIONS, 1)
def interact(ctx: Context, action: Declared) -> None:
    if can(ctx, action.actor or "", Special.BEAST):
        ctx.fault(Special.BEAST.rule, f"{action.actor} is a Beast, and cannot interact.")


@declare.action(words.STRUGGLES, citations.WEBBED, 0, words.IN_PLAY)
@declare.action(words.STEADIES, citations.INSANITY, 0, words.IN_PLAY)
def shake_off(ctx: Context, action: Declared) -> None:
    name, rule, webbed = action.actor or "", ctx.default_rule, action.verb == words.STRUGGLES
    condition, label, roll = (
        (words.WEBBED, "S", words.STRENGTH) if webbed else (words.INSANE, "Wil", words.WILLPOWER)
    )
    if not ctx.has(name, condition):
        ctx.unchecked(rule, f"the fighter is not {condition}, so the check is for something else")
    elif fighters.own_activation(ctx, name).done.count(action.verb) > 1:
        ctx.fault(rule, f"{name} had already made this check in this activation.")
    if ctx.has(name, condition):
        update(ctx, left=0, over=True)
    if fighters.check(ctx, name, label, roll, rule):
        ctx.set_condition(name, condition, rule, on=False)


def _stated_cost(ctx: Context, action: Declared) -> int | None:
    return next((cost for fact, cost in _STATED_COSTS.items() if action.fact(fact)), None)


@declare.action(DOES, common_actions.OTHER_ACTIONS, _stated_cost, words.IN_PLAY)
def do_something_else(ctx: Context, action: Declared) -> None:
    rules_state, current = ctx.rules_state, ctx.rules_state.activation
    rules_state.loose |= not current or current.fighter != action.actor
    common_actions.play(ctx, action)
    raise CannotFollow


@declare.action(ARRIVES, citations.REINFORCEMENTS, None)
@declare.action(words.LEAVES, citations.REINFORCEMENTS, None)
def come_or_go(ctx: Context, action: Declared) -> None:
    name, rule, arriving = action.actor or "", citations.REINFORCEMENTS, action.verb == ARRIVES
    statuses = (words.IN_RESERVE, words.LEFT, words.ACTIVE) if arriving else words.IN_PLAY
    fighters.require(ctx, name, statuses, rule, f'so "{action.verb}" is not allowed')
    ctx.unchecked(rule, "the scenario says who comes and goes, when and where")
    ctx.rules_state.loose |= ctx.rules_state.stage == "action"
    fighters.set_status(ctx, name, words.ACTIVE if arriving else words.LEFT, rule)
    ctx.move(name, float("inf"), rule)
