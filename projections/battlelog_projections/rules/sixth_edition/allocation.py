"""Dealing wounds to armour groups, and each group's saves."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice, permutations, product

from battlelog_projections.rules.sixth_edition import vocabulary
from battlelog_projections.rules.sixth_edition.hits import STRUCK, Hit, checkpoint, is_saved
from battlelog_projections.rules.sixth_edition.squads import Squad
from battlelog_projections.rules.sixth_edition.state import Context
from battlelog_projections.rules.sixth_edition.troopers import Trooper

Group = list[Trooper]
_MOST_DEALS = 40


def armour_groups(models: Sequence[Trooper], *, melee: bool) -> list[Group]:
    """The largest first."""
    groups: dict[tuple[int, int, int], Group] = {}
    for trooper in models:
        groups.setdefault(trooper.saves(melee=melee), []).append(trooper)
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


def _deals(wounds: list[Hit], counts: Sequence[int]) -> Iterator[list[list[Hit]]]:
    """Every way to give each group its count, telling wounds apart only by their sort."""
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
            yield from ([split[0], *others] for others in _deals(split[1], counts[1:]))


def _dealt(ctx: Context, wounds: list[Hit], groups: list[Group]) -> list[list[Hit]]:
    if len(groups) == 1:
        return [wounds]
    every = (
        deal for counts in shares(len(wounds), list(map(len, groups))) for deal in _deals(wounds, counts)
    )
    deals = list(islice(every, _MOST_DEALS + 1))
    if len(deals) > _MOST_DEALS:
        ctx.unsupported("Wounds that could be dealt to armour groups in too many ways")
    told = {_told(deal, groups): deal for deal in deals}
    return told[ctx.choose("how the wounds are dealt", list(told))]


def _told(deal: list[list[Hit]], groups: list[Group]) -> str:
    def of(hits: list[Hit]) -> str:
        counts = Counter(f"S{hit.strength} {hit.use.weapon}" if hit.use else hit.source for hit in hits)
        return " + ".join(f"{count} x {name}" for name, count in counts.items())

    return " / ".join(
        f"{of(hits)} on {group[0].name}" for hits, group in zip(deal, groups, strict=True) if hits
    )


def unsaved(target: Squad, wounds: list[Hit], models: Sequence[Trooper]) -> list[tuple[Group, list[Hit]]]:
    """What each armour group fails to save. A save is logged under the unit, or any model of its group."""
    ctx = target.ctx
    if not wounds or not models:
        return []
    groups = armour_groups(models, melee=wounds[0].source == STRUCK)
    named = [
        name for p in (vocabulary.SAVE, vocabulary.RIGID) if ctx.dice_left(p) for name in ctx.rolled_for(p)
    ]
    failed: list[tuple[Group, list[Hit]]] = []
    for group, dealt in zip(groups, _dealt(ctx, wounds, groups), strict=True):
        usual = target.name if group is groups[0] and len(models) == len(target.alive) else group[0].name
        own = [trooper.name for trooper in group if trooper.name in named]
        failed.append((group, []))
        for hit in dealt:
            left = (
                name
                for name in own
                if any(ctx.dice_left(p, name) for p in (vocabulary.SAVE, vocabulary.RIGID))
            )
            if not is_saved(ctx, hit, group[0], next(left, usual)):
                failed[-1][1].append(hit)
                ctx.tally("unsaved", target.name)
            checkpoint(ctx, wounds, *(hits for _, hits in failed), since="save")
    return failed
