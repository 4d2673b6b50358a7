"""Works out which models of a unit took part in an attack, and with which weapons.

Models may hold their fire or be out of reach. Unless a line says how many took part, any line-up that
accounts for its hit dice is legal.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import chain, combinations_with_replacement, islice, product
from typing import NamedTuple

from . import vocabulary
from .models import Model
from .state import Context
from .weapons import Weapon

_MOST_TRIED, _MOST_KEPT = 3000, 12


class Participant(NamedTuple):
    """One model in an attack, with the weapons that it uses."""

    model: Model
    weapons: tuple[Weapon, ...]


class Candidates(NamedTuple):
    """Who could take part in an attack.

    `choices` are each model's options, the likeliest first, and `spare` those of presumed casualties.
    `models` is how many took part, if the log says. `dice` gives the hit dice that a line-up could roll.
    """

    choices: list[list[Participant]]
    spare: list[list[Participant]]
    weapon_names: Collection[str]
    models: int | None
    dice: Callable[[Sequence[Participant]], range]


def line_up(ctx: Context, candidates: Candidates, room: int) -> list[Participant]:
    """The participants that fit the log's hit dice. `room` is how many models the unit has."""
    usual = _usual(candidates)
    logged = ctx.dice_left(vocabulary.HIT)
    plain = not candidates.spare and all(len(parts) == 1 for parts in candidates.choices)
    if logged is None or (plain and candidates.models is None and candidates.dice(usual)[-1] == logged):
        return usual
    tried = list(islice(_line_ups(candidates), _MOST_TRIED))
    fitting = [
        parts
        for parts in [usual, *tried]
        if 0 < len(parts) <= room
        and candidates.models in (None, len(parts))
        and not unused(candidates.weapon_names, parts)
        and logged in candidates.dice(parts)
    ]
    distinct = list({_signature(parts): parts for parts in reversed(fitting)}.values())[::-1]
    distinct.sort(key=lambda parts: (parts != usual, -len(parts)))
    if len(distinct) > _MOST_KEPT or len(tried) == _MOST_TRIED:
        ctx.unsupported("A unit whose models could have rolled these dice in too many ways")
    return distinct[ctx.choose("line-up", range(min(len(distinct), _MOST_KEPT)))] if distinct else usual


def unused(weapon_names: Collection[str], parts: Sequence[Participant]) -> list[str]:
    used = {weapon.name for part in parts for weapon in part.weapons}
    return [name for name in weapon_names if name not in used]


def _usual(candidates: Candidates) -> list[Participant]:
    """Everyone's first choice, except that every weapon named finds a bearer if it can."""
    parts, names = [choices[0] for choices in candidates.choices], candidates.weapon_names
    for name in unused(names, parts):
        for index, choices in enumerate(candidates.choices):
            swaps = ([*parts[:index], part, *parts[index + 1 :]] for part in choices)
            missing = set(unused(names, parts)) - {name}
            if better := next((swap for swap in swaps if missing >= set(unused(names, swap))), None):
                parts = better
                break
    for part in parts[::-1]:
        fewer = [other for other in parts if other is not part]
        surplus = candidates.models is not None and len(parts) > candidates.models
        if surplus and len(unused(names, fewer)) == len(unused(names, parts)):
            parts = fewer
    return parts


def _line_ups(candidates: Candidates) -> Iterator[list[Participant]]:
    alike: dict[tuple[object, ...], list[list[Participant]]] = {}
    for choices in (*candidates.choices, *candidates.spare):
        alike.setdefault((choices[0].model.profile_key, len(choices)), []).append(choices)
    for picked in product(*(list(islice(_of_alike(group), _MOST_TRIED)) for group in alike.values())):
        yield list(chain(*picked))


def _of_alike(group: list[list[Participant]]) -> Iterator[list[Participant]]:
    absent = len(group[0])
    for picks in combinations_with_replacement(range(absent + 1), len(group)):
        yield [choices[pick] for choices, pick in zip(group, picks, strict=True) if pick != absent]


def _signature(parts: Sequence[Participant]) -> tuple[object, ...]:
    """A key that is equal for line-ups that differ only in which of two identical models took part."""
    weapons = [repr([weapon.use for weapon in part.weapons]) for part in parts]
    stats = [tuple(part.model.stats.get(key, 0) for key in ("WS", "BS", "S", "A")) for part in parts]
    return tuple(sorted(zip(weapons, stats, strict=True)))
