"""Which models of a unit take part in an attack, and with what.

Models may hold their fire or be out of reach, so unless a line says how many took part, any line-up that
accounts for its hit dice is legal.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import chain, combinations_with_replacement, islice, product
from typing import NamedTuple

from battlelog_projections.rules.sixth_edition import vocabulary
from battlelog_projections.rules.sixth_edition.arms import Arm
from battlelog_projections.rules.sixth_edition.state import Context
from battlelog_projections.rules.sixth_edition.troopers import Trooper

_MOST_TRIED, _MOST_KEPT = 3000, 12


class Part(NamedTuple):
    trooper: Trooper
    arms: tuple[Arm, ...]


class Call(NamedTuple):
    """`choices` are each model's possible parts, the likeliest first, and `spare` those of models that were
    only presumed to be casualties. `models` is how many took part, if the log says, and `dice` gives the
    numbers of hit dice that a line-up could roll."""

    choices: list[list[Part]]
    spare: list[list[Part]]
    weapons: Collection[str]
    models: int | None
    dice: Callable[[Sequence[Part]], range]


def line_up(ctx: Context, call: Call, room: int) -> list[Part]:
    """`room` is how many models the unit has."""
    usual = _usual(call)
    logged = ctx.dice_left(vocabulary.HIT)
    plain = not call.spare and all(len(parts) == 1 for parts in call.choices)
    if logged is None or (plain and call.models is None and call.dice(usual)[-1] == logged):
        return usual
    tried = list(islice(_line_ups(call), _MOST_TRIED))
    fitting = [
        parts
        for parts in ([usual, *tried])
        if 0 < len(parts) <= room
        and call.models in (None, len(parts))
        and not unused(call.weapons, parts)
        and logged in call.dice(parts)
    ]
    distinct = list({_signature(parts): parts for parts in reversed(fitting)}.values())[::-1]
    distinct.sort(key=lambda parts: (parts != usual, -len(parts)))
    if len(distinct) > _MOST_KEPT or len(tried) == _MOST_TRIED:
        ctx.unsupported("A unit whose models could have rolled these dice in too many ways")
    return distinct[ctx.choose("line-up", range(min(len(distinct), _MOST_KEPT)))] if distinct else usual


def unused(weapons: Collection[str], parts: Sequence[Part]) -> list[str]:
    used = {arm.use.weapon for part in parts for arm in part.arms}
    return [weapon for weapon in weapons if weapon not in used]


def _usual(call: Call) -> list[Part]:
    """Everyone's first choice, except that every weapon named finds a bearer if it can."""
    parts = [choices[0] for choices in call.choices]
    for weapon in unused(call.weapons, parts):
        for index, choices in enumerate(call.choices):
            swaps = ([*parts[:index], part, *parts[index + 1 :]] for part in choices)
            missing = set(unused(call.weapons, parts)) - {weapon}
            if better := next((swap for swap in swaps if missing >= set(unused(call.weapons, swap))), None):
                parts = better
                break
    for part in parts[::-1]:
        fewer = [other for other in parts if other is not part]
        surplus = call.models is not None and len(parts) > call.models
        if surplus and len(unused(call.weapons, fewer)) == len(unused(call.weapons, parts)):
            parts = fewer
    return parts


def _line_ups(call: Call) -> Iterator[list[Part]]:
    alike: dict[tuple[object, ...], list[list[Part]]] = {}
    for choices in (*call.choices, *call.spare):
        alike.setdefault((choices[0].trooper.likeness, len(choices)), []).append(choices)
    for picked in product(*(list(islice(_of_alike(group), _MOST_TRIED)) for group in alike.values())):
        yield list(chain(*picked))


def _of_alike(group: list[list[Part]]) -> Iterator[list[Part]]:
    absent = len(group[0])
    for picks in combinations_with_replacement(range(absent + 1), len(group)):
        yield [choices[pick] for choices, pick in zip(group, picks, strict=True) if pick != absent]


def _signature(parts: Sequence[Part]) -> tuple[object, ...]:
    """Line-ups that differ only in which of two equal shots took part are one."""
    return tuple(
        sorted(
            (repr([arm.use for arm in arms]), *(trooper.stats.get(key, 0) for key in ("WS", "BS", "S", "A")))
            for trooper, arms in parts
        )
    )
