"""Checks the target of a ranged attack: range, line of sight and target priority (p. 36)."""

from typing import Literal

from msgspec.structs import replace

from battlelog_projections.kernel import Procedure, Rule, geometry
from battlelog_projections.replay import state_paths
from battlelog_projections.replay.state import GameState, Point
from . import board, citations, core, timings as when, vocabulary
from .capabilities import Can
from .fighters import Fighter
from .state import Context
from .timings import ActionContext, Attack

Band = Literal["short", "long"]
_SLACK = 2 * geometry.TOLERANCE


def is_prevented(act: ActionContext, verb: str) -> bool:
    """Lets the target's abilities answer a Shoot, Fight or Coup de Grace, and says whether one stops it.

    `verb` differs from the line's for the free action that ends a charge.
    """
    if act.action.target is None:
        return False
    if verb != act.action.verb:
        act = replace(act, action=replace(act.action, verb=verb), cost="free")
    return core.fire(act.ctx, core.fighter(act.ctx, act.action.target), when.ACTED_AGAINST, act).stopped


def declared_cover(ctx: Context) -> int:
    if ctx.fact(vocabulary.FULL_COVER):
        return 2
    if ctx.fact(vocabulary.PARTIAL_COVER):
        return 1
    why = "the log does not say whether the cover was partial or full"
    return ctx.unknown(citations.TO_HIT, why, (1, 2)) if _in_cover(ctx) else 0


def _in_cover(ctx: Context) -> bool:
    return any(fact.name in (vocabulary.COVERED, *vocabulary.COVER.values()) for fact in ctx.facts)


def distance_to_target(act: ActionContext, rule: Rule) -> float | None:
    """The logged distance, or else the measured one. Faults a logged one that is too short."""
    action = act.action
    measured = board.gap(act.ctx.state, act.fighter.name, action.target) if action.target else None
    if action.distance is None:
        return measured
    if measured is not None and action.distance < measured - _SLACK:
        message = f'Played at {action.distance:g}", but the logged positions are {measured:.1f}" apart.'
        act.ctx.fault(rule, message)
    return action.distance


def longest_range(attack: Attack) -> int | None:
    return core.weapon_stat(attack, "range_long") or attack.weapon.number("range_short")


def band(attack: Attack, inches: float | None) -> Band | None:
    """The range band, or None if out of range. A distance equal to the Short range is Short."""
    short, longest = attack.weapon.number("range_short"), longest_range(attack)
    if inches is None and attack.ctx.fact(vocabulary.SHORT_RANGE):
        return "short" if short else "long"
    if inches is None and attack.ctx.fact(vocabulary.LONG_RANGE):
        return "long" if attack.weapon.scaled("range_long", 1) else "short"
    if inches is None or not longest:
        why = "the log does not give it" if longest else f"the {attack.weapon.name}'s profile has none"
        options: list[Band | None] = ["short", "long", None] if short else ["long", None]
        return attack.ctx.unknown(citations.RANGE, why, options)
    if short and inches <= short:
        return "short"
    return "long" if inches <= longest else None


@Procedure
def aims_at_a_model(attack: Attack) -> bool:
    """Whether the target's cover and status count. Blast markers and templates are aimed at a point."""
    return attack.target is not None and not attack.area


def check_target(act: ActionContext, target: Fighter) -> None:
    """Checks that a fighter may be shot at."""
    ctx, who = act.ctx, act.fighter
    if target.side == who.side and not act.any_side and not core.can(ctx, who, Can.ATTACK_FRIENDS):
        ctx.fault(citations.SHOOTING, f"{target.name} is not an enemy of {who.name}.")
    if _in_cover(ctx) and ctx.status(target.name) in vocabulary.PRONE:
        message = f"{target.name} was Prone and in cover, and so could not be targeted."
        ctx.fault(citations.HIDING, message, doubt=state_paths.status(target.name))
    everyone = board.places(ctx.state)
    start, end = ctx.state.models[who.name].position, ctx.state.models[target.name].position
    if start and end and not act.through_walls and not board.sees(ctx.state, start, end):
        message = f"By the logged positions, a wall stands between {who.name} and {target.name}."
        ctx.fault(citations.SIGHT, message)
    if not act.any_target and not core.can(ctx, who, Can.IGNORE_TARGET_PRIORITY):
        _check_priority(act, target, everyone)


@Procedure
def rival_targets(act: ActionContext, target: Fighter) -> list[str]:
    """The other enemies who must be shot first if they are closer and in sight."""
    ctx = act.ctx
    others = [name for name in core.enemies(ctx, act.fighter) if name != target.name]
    return [name for name in others if not core.can(ctx, core.fighter(ctx, name), Can.NEVER_CLOSEST)]


def _check_priority(act: ActionContext, target: Fighter, everyone: dict[str, Point] | None) -> None:
    ctx, who, others = act.ctx, act.fighter, rival_targets(act, target)
    closer = None
    if everyone and target.name in everyone and who.name in everyone:
        closer = closer_target(ctx.state, everyone, who.name, target.name, others)
    elif core.not_seriously_injured(ctx, others):
        ctx.unchecked(citations.TARGET_PRIORITY, citations.NEEDS_POSITIONS)
    if closer:
        if not core.check(ctx, who, "Cl", citations.TARGET_PRIORITY).passed:
            message = f"{closer} was closer than {target.name}, and the Cool check failed."
            ctx.fault(citations.TARGET_PRIORITY, message)
    elif ctx.optional_roll(vocabulary.COOL, who.name, advisable=False) and not _is_targets_check(act, target):
        core.check(ctx, who, "Cl", citations.TARGET_PRIORITY)


def _is_targets_check(act: ActionContext, target: Fighter) -> bool:
    """Whether a Cool check that names nobody is the target's, to stay on its feet."""
    ctx = act.ctx
    named = any(ctx.dice_left(vocabulary.COOL, each.name) for each in (act.fighter, target))
    if named or not ctx.dice_left(vocabulary.COOL) or when.PINNING not in target.abilities.hooks:
        return False
    return ctx.unknown(
        citations.TARGET_PRIORITY, "the log does not say whose Cool check it was", (True, False)
    )


def is_hiding(state: GameState, start: Point, name: str, place: Point) -> bool:
    return state.models[name].status in vocabulary.PRONE and board.cover(state, start, place) > 0


def closer_target(
    state: GameState, everyone: dict[str, Point], attacker: str, target: str, others: list[str]
) -> str | None:
    """An enemy who must be shot first, however the attacker turns."""
    start = everyone[attacker]
    reach = geometry.distance(start, everyone[target]) - _SLACK
    closer = [
        name
        for name in others
        if geometry.distance(start, everyone[name]) < reach
        and state.models[name].status != vocabulary.SERIOUSLY_INJURED
        and board.sees(state, start, everyone[name])
        and not is_hiding(state, start, name, everyone[name])
    ]
    places = [everyone[name] for name in closer]
    return None if board.can_face_away(start, everyone[target], places) else closer[0]
