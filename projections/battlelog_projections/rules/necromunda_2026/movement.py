"""Moves, leaps and falls (pp. 13-16)."""

from battlelog_projections.kernel import TargetNumber
from battlelog_projections.kernel.geometry import TOLERANCE
from battlelog_schemas.events import Declared
from . import casualties, citations, fighters, turns, vocabulary as words
from .abilities import Gear, Skill, Special
from .fighters import can, stat
from .state import Actions, Context

declare = Actions()

_FIXED_INCHES = {words.DESCENDS: 15, words.GRAPNELS: 12, words.DUCTWAY: 99}


def _allowance(ctx: Context, name: str, verb: str) -> tuple[int, str]:
    """How far an action moves a fighter, and why."""
    if verb in _FIXED_INCHES:
        return _FIXED_INCHES[verb], "the action's limit"
    move, initiative = stat(ctx, name, "M"), stat(ctx, name, "I")
    dash = max(fighters.gear_figures(ctx, name, "dash"), default=initiative)
    if verb == words.CONSOLIDATES and fighters.has_charged(ctx, name):
        initiative += 2 * can(ctx, name, Skill.UNSTOPPABLE_FORCE)
    return {
        words.MOVES: (move, "Movement"),
        words.DASHES: (move + dash, f"Movement {move} and {dash} more"),
        words.SPRINTS: (move + 2 * dash, f"Movement {move} and twice {dash}"),
        words.CRAWLS: (stat(ctx, name, "S"), "Strength"),
    }.get(verb, (initiative, "Initiative"))


def require_free(ctx: Context, name: str) -> None:
    if ctx.has(name, words.WEBBED):
        ctx.fault(citations.WEBBED, f"{name} is Webbed, and cannot move.")


def _move_cost(ctx: Context, action: Declared) -> int:
    """Bulging Biceps allows a short move with a Braced Shot."""
    name = action.actor or ""
    braced = fighters.own_activation(ctx, name).braced and can(ctx, name, Skill.BULGING_BICEPS)
    return 0 if braced and (action.distance or 0) <= stat(ctx, name, "I") else 1


def _retreat_cost(ctx: Context, action: Declared) -> int:
    return 0 if can(ctx, action.actor or "", Skill.LIGHTNING_REFLEXES) else 2


@declare.action(words.MOVES, citations.MOVEMENT, _move_cost)
@declare.action(words.DASHES, citations.MOVEMENT, 2)
@declare.action(words.SPRINTS, citations.MOVEMENT, 2, needs=Skill.SPRINT)
@declare.action(words.RETREATS, citations.MOVEMENT, _retreat_cost, (words.ENGAGED,))
@declare.action(words.CRAWLS, citations.MOVEMENT, 2, (words.SERIOUSLY_INJURED,))
@declare.action(words.DUCTWAY, citations.MOVEMENT, 2)
@declare.action(words.DESCENDS, citations.MOVEMENT, 1, needs=Gear.DROP_RIG)
@declare.action(words.GRAPNELS, citations.MOVEMENT, 2, needs=Gear.GRAPNEL_LAUNCHER)
def move(ctx: Context, action: Declared) -> None:
    name, rule = action.actor or "", ctx.default_rule
    require_free(ctx, name)
    limit, why = _allowance(ctx, name, action.verb)
    flies, ghost = can(ctx, name, Special.FLYING), fighters.has_recorded(ctx, name, "Ghosts of the Wastes")
    if action.fact(words.CLIMBING) and not flies and can(ctx, name, Special.MOUNTED):
        ctx.fault(Special.MOUNTED.rule, f"{name} is Mounted, and cannot climb.")
    slowed = 0 if ghost else action.number(words.DIFFICULT) or 0
    if action.fact(words.CLIMBING) and not flies and not can(ctx, name, Skill.CLAMBER):
        slowed += action.number(words.CLIMBING) or 0
    if action.distance is not None and action.distance + slowed > limit + TOLERANCE:
        counted = f', which counts as {action.distance + slowed:g}"' if slowed else ""
        message = f'{name} could move {limit}" ({why}), and moved {action.distance:g}"{counted}.'
        ctx.fault(citations.TERRAIN if action.distance <= limit else rule, message)
    elif action.distance is None and action.verb != words.DUCTWAY:
        ctx.unchecked(rule, "the log does not give the distance")
    ctx.move(name, limit, rule)
    turns.update(ctx, moved=action.distance or 0, braced=False)
    if action.verb in (words.RETREATS, words.CONSOLIDATES) and ctx.status(name) == words.ENGAGED:
        fighters.set_status(ctx, name, words.ACTIVE, rule)
    if action.fact(words.DANGEROUS) and not ghost:
        safe = TargetNumber(2, "dangerous terrain", words=("safe", "a hit"), coarse=True)
        if not ctx.test(words.DANGER, citations.TERRAIN, safe, name).passed:
            casualties.damage(ctx, name, 1, 1, name)
    casualties.recover_if_logged(ctx, action)


@declare.action(words.LEAPS, citations.LEAPING, 0)
def leap(ctx: Context, action: Declared) -> None:
    name = action.actor or ""
    require_free(ctx, name)
    easy = 2 + 2 * can(ctx, name, Skill.MIGHTY_LEAP)
    if action.distance is None or can(ctx, name, Special.FLYING):
        tested = ctx.optional_roll(words.AGILITY, name)
    else:
        tested = action.distance > easy
    if tested and not fighters.agility_test(ctx, name, citations.LEAPING):
        turns.update(ctx, owes=words.FALLS)


@declare.action(words.JUMPS_DOWN, citations.FALLING, 0)
def jump_down(ctx: Context, action: Declared) -> None:
    name = action.actor or ""
    require_free(ctx, name)
    tested = not _floats(ctx, name) or ctx.optional_roll(words.AGILITY, name, advisable=False)
    _land(ctx, action, tested and fighters.agility_test(ctx, name, citations.FALLING))


@declare.action(words.FALLS, citations.FALLING, None)
def fall(ctx: Context, action: Declared) -> None:
    """An Agility test on this line is Catfall's if the fighter has it, and otherwise to stay on the ledge."""
    name, railing = action.actor or "", ("railing", int(bool(action.fact(words.RAILING))))
    fighters.require(ctx, name, words.IN_PLAY, citations.FALLING, "and cannot fall")
    if fighters.own_activation(ctx, name).owes == words.FALLS:
        turns.update(ctx, owes=None)
    tested = not can(ctx, name, Skill.CATFALL) and ctx.optional_roll(words.AGILITY, name, advisable=False)
    if not (tested and fighters.agility_test(ctx, name, citations.FALLING, railing)):
        _land(ctx, action, softly=False)


def _floats(ctx: Context, name: str) -> bool:
    return bool(can(ctx, name, Special.FLYING) or can(ctx, name, Gear.GRAV_CHUTE))


def _land(ctx: Context, action: Declared, softly: bool) -> None:
    name, rule, catlike = action.actor or "", citations.FALLING, can(ctx, action.actor or "", Skill.CATFALL)
    ctx.move(name, float("inf"), rule)
    inches = action.distance
    if inches is None:
        inches = ctx.unknown(rule, "the log does not give the height", (2, 4, 7))
    level = (inches >= 3) + (inches > 6) - softly - catlike
    if level < 0 or _floats(ctx, name):
        return
    if fighters.own_activation(ctx, name) is ctx.rules_state.activation:
        turns.update(ctx, left=0, over=True)
    if level == 2:
        casualties.take_out(ctx, name, rule)
    elif level == 1:
        casualties.damage(ctx, name, 1, 1, name)
    if ctx.status(name) in words.STANDING:
        tested = catlike and ctx.optional_roll(words.AGILITY, name)
        on_feet = tested and fighters.agility_test(ctx, name, Skill.CATFALL.rule)
        fighters.set_status(ctx, name, words.ACTIVE if on_feet else words.SUPPRESSED, rule)
