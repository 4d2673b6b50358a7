"""Who may be shot at, and at what range (p. 36)."""

from typing import Literal

from battlelog_projections.kernel import geometry
from battlelog_projections.kernel.needs import Rule
from battlelog_projections.replay import slots
from battlelog_projections.replay.state import GameState, Point
from battlelog_projections.rules.necromunda import battle, board, book, words
from battlelog_projections.rules.necromunda.capabilities import Can
from battlelog_projections.rules.necromunda.fighters import Fighter
from battlelog_projections.rules.necromunda.memory import Battle
from battlelog_projections.rules.necromunda.timings import Attack, Deed

Band = Literal["short", "long"]
_SLACK = 2 * geometry.TOLERANCE


def declared_cover(table: Battle) -> int:
    if battle.declared_fact(table, words.FULL_COVER):
        return 2
    return 1 if battle.declared_fact(table, words.PARTIAL_COVER) else 0


def distance_to_target(deed: Deed, rule: Rule) -> float | None:
    """The distance that the log gives, or else the map's. A path may be longer than the map's, never
    shorter."""
    action = deed.action
    measured = board.gap(deed.table.state, deed.fighter.name, action.target) if action.target else None
    if action.distance is None:
        return measured
    if measured is not None and action.distance < measured - _SLACK:
        deed.table.fault(
            rule, f'Played at {action.distance:g}", but the logged positions are {measured:.1f}" apart.'
        )
    return action.distance


def longest_range(attack: Attack) -> int | None:
    strength = battle.value(attack.table, attack.fighter, "S")
    return attack.arms.scaled("range_long", strength) or attack.arms.number("range_short")


def band(attack: Attack, inches: float | None) -> Band | None:
    """None is out of range. A distance equal to the Short range is Short."""
    short, longest = attack.arms.number("range_short"), longest_range(attack)
    if inches is None:
        options: list[Band | None] = ["short", "long", None] if short else ["long", None]
        return attack.table.unknown(book.RANGE, "the log does not give it", options)
    if short and inches <= short:
        return "short"
    return "long" if longest and inches <= longest else None


def check_target(deed: Deed, target: Fighter) -> None:
    """For a shot at a fighter; Blast markers and templates target a point instead."""
    table, who = deed.table, deed.fighter
    if target.side == who.side and not deed.any_side and not battle.can(table, who, Can.ATTACK_FRIENDS):
        table.fault(book.SHOOTING, f"{target.name} is not an enemy of {who.name}.")
    if declared_cover(table) and battle.status(table, target.name) in words.PRONE:
        message = f"{target.name} was Prone and in cover, and so could not be targeted."
        table.fault(book.HIDING, message, doubt=slots.status(target.name))
    everyone = board.places(table.state)
    start, end = table.state.models[who.name].position, table.state.models[target.name].position
    if start and end and not deed.through_walls and not board.sees(table.state, start, end):
        table.fault(
            book.SIGHT, f"By the logged positions, a wall stands between {who.name} and {target.name}."
        )
    if not deed.any_target and not battle.can(table, who, Can.IGNORE_TARGET_PRIORITY):
        _check_priority(table, who, target, everyone)


def _check_priority(table: Battle, who: Fighter, target: Fighter, everyone: dict[str, Point] | None) -> None:
    others = [name for name in battle.enemies(table, who) if name != target.name]
    others = [n for n in others if not battle.can(table, battle.fighter(table, n), Can.NEVER_CLOSEST)]
    closer = None
    if everyone and target.name in everyone and who.name in everyone:
        closer = closer_target(table.state, everyone, who.name, target.name, others)
    elif any(table.state.models[name].status != words.SERIOUSLY_INJURED for name in others):
        table.unchecked(book.TARGET_PRIORITY, book.NEEDS_POSITIONS)
    if closer:
        if not battle.check(table, who, "Cl", book.TARGET_PRIORITY).passed:
            table.fault(
                book.TARGET_PRIORITY, f"{closer} was closer than {target.name}, and the Cool check failed."
            )
    elif table.offered(words.COOL, who.name, wise=False):
        battle.check(table, who, "Cl", book.TARGET_PRIORITY)


def is_hiding(state: GameState, start: Point, name: str, place: Point) -> bool:
    return state.models[name].status in words.PRONE and board.cover(state, start, place) > 0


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
        and state.models[name].status != words.SERIOUSLY_INJURED
        and board.sees(state, start, everyone[name])
        and not is_hiding(state, start, name, everyone[name])
    ]
    return (
        None
        if board.can_face_away(start, everyone[target], [everyone[name] for name in closer])
        else closer[0]
    )
