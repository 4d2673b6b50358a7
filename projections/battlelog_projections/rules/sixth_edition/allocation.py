"""Allocating wounds to a unit's armour groups, and rolling each group's saves."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice, permutations, product

from . import vocabulary
from .hits import STRUCK, Hit, checkpoint, is_saved
from .models import Model
from .state import Context
from .units import Unit

Group = list[Model]
_MAX_ALLOCATIONS = 40
_SAVES = (vocabulary.SAVE, vocabulary.RIGID)


def armour_groups(models: Sequence[Model], *, melee: bool) -> list[Group]:
    """Groups the models that have the same saves, the largest group first."""
    groups: dict[tuple[int, int, int], Group] = {}
    for model in models:
        groups.setdefault(model.saves(melee=melee), []).append(model)
    return sorted(groups.values(), key=lambda group: -len(group))


def shares(wounds: int, sizes: Sequence[int]) -> list[tuple[int, ...]]:
    """How many wounds each group may get. They go round one a model, a whole group at a time."""
    rounds, rest = divmod(wounds, sum(sizes))
    found: dict[tuple[int, ...], None] = {}
    for order in islice(permutations(range(len(sizes))), 720):
        dealt, left = [rounds * size for size in sizes], rest
        for index in order:
            dealt[index] += min(left, sizes[index])
            left -= min(left, sizes[index])
        found[tuple(dealt)] = None
    return list(found)


def _allocations(wounds: list[Hit], counts: Sequence[int]) -> Iterator[list[list[Hit]]]:
    """Every way to give each group its count of wounds. Wounds of one `sort` are interchangeable."""
    if len(counts) == 1:
        yield [wounds]
        return
    sorts = Counter(hit.sort for hit in wounds)
    for taken in product(*(range(min(count, counts[0]), -1, -1) for count in sorts.values())):
        if sum(taken) == counts[0]:
            quota = dict(zip(sorts, taken, strict=True))
            split: tuple[list[Hit], list[Hit]] = ([], [])
            for hit in wounds:
                quota[hit.sort] -= 1
                split[quota[hit.sort] < 0].append(hit)
            yield from ([split[0], *others] for others in _allocations(split[1], counts[1:]))


def _allocate(ctx: Context, wounds: list[Hit], groups: list[Group]) -> list[list[Hit]]:
    if len(groups) == 1:
        return [wounds]
    splits = shares(len(wounds), list(map(len, groups)))
    every = (deal for counts in splits for deal in _allocations(wounds, counts))
    deals = list(islice(every, _MAX_ALLOCATIONS + 1))
    if len(deals) > _MAX_ALLOCATIONS:
        ctx.unsupported("Wounds that could be dealt to armour groups in too many ways")
    told = {_describe(deal, groups): deal for deal in deals}
    return told[ctx.choose("how the wounds are dealt", list(told))]


def _describe(deal: list[list[Hit]], groups: list[Group]) -> str:
    """Describes an allocation, as an option for a player to choose."""

    def of(hits: list[Hit]) -> str:
        counts = Counter(f"S{hit.strength} {hit.use.weapon}" if hit.use else hit.source for hit in hits)
        return " + ".join(f"{count} x {name}" for name, count in counts.items())

    dealt = zip(deal, groups, strict=True)
    return " / ".join(f"{of(hits)} on {group[0].name}" for hits, group in dealt if hits)


def unsaved(target: Unit, wounds: list[Hit], models: Sequence[Model]) -> list[tuple[Group, list[Hit]]]:
    """What each armour group fails to save. A save is logged under the unit, or any model of its group."""
    ctx = target.ctx
    if not wounds or not models:
        return []
    groups = armour_groups(models, melee=wounds[0].source == STRUCK)
    named = [name for save in _SAVES if ctx.dice_left(save) for name in ctx.rolled_for(save)]
    failed: list[tuple[Group, list[Hit]]] = []
    for group, dealt in zip(groups, _allocate(ctx, wounds, groups), strict=True):
        usual = target.name if group is groups[0] and len(models) == len(target.alive) else group[0].name
        own = [model.name for model in group if model.name in named]
        failed.append((group, []))
        for hit in dealt:
            left = (name for name in own if any(ctx.dice_left(save, name) for save in _SAVES))
            if not is_saved(ctx, hit, group[0], next(left, usual)):
                failed[-1][1].append(hit)
                ctx.tally("unsaved", target.name)
            checkpoint(ctx, wounds, *(hits for _, hits in failed), since="save")
    return failed
