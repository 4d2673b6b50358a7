"""Weapons, fighter types and skills: what each does, what it is worth, and whether bringing it wins games."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import asdict

from battlelog_pipelines.statistics.contests import contests
from battlelog_pipelines.statistics.intervals import ENOUGH_GAMES, Estimate, as_fields, count_rate, wilson
from battlelog_pipelines.statistics.selection import Kind, Selection, rows
from battlelog_pipelines.statistics.strength import Contest, Entrant, fit, inseparable
from battlelog_pipelines.warehouse import Warehouse

RANGE_BAND = 6
COST_UNIT = 100


class Use(Struct, frozen=True, kw_only=True):
    """Totals over attacks. `hit_rolls` to `expected_unsaved`, and `ran_dry`, count only logged dice."""

    rules: str
    name: str
    part: str | None = None
    attacks: int = 0
    attacks_with_dice: int = 0
    hit_rolls: int = 0
    hits: int = 0
    expected_hits: float = 0.0
    wound_rolls: int = 0
    wounds: int = 0
    expected_wounds: float = 0.0
    unsaved_wounds: int = 0
    expected_unsaved: float = 0.0
    serious_injuries: int = 0
    out_of_action: int = 0
    ran_dry: int = 0


class KitStats(Use, frozen=True, kw_only=True):
    """A weapon, a fighter type or a skill. Each `_low` and `_high` is a 95% interval.

    `games` counts the sides that brought it to a finished game, and `unmatched_games` those whose opponent
    did not. `effect` is what bringing it adds to the chance of winning an even game, with gang, player and
    rating held equal. It is None when there are `too_few` games, and `confounded` when it goes with one gang
    or player too closely to tell them apart. `casualties_per_100` is for each 100 of cost, in one game.
    """

    games: int
    unmatched_games: int
    win_rate: float | None
    win_rate_low: float | None
    win_rate_high: float | None
    effect: float | None
    effect_low: float | None
    effect_high: float | None
    too_few: bool
    confounded: bool
    games_logged: int
    copies: int
    cost: float | None
    casualties_per_100: float | None
    casualties_per_100_low: float | None
    casualties_per_100_high: float | None
    hit_rate: float | None
    hit_rate_low: float | None
    hit_rate_high: float | None
    dry_rate: float | None
    dry_rate_low: float | None
    dry_rate_high: float | None


class _CostTotals(Struct):
    rules: str
    name: str
    games_logged: int
    copies: int
    cost: float | None
    spent: int
    casualties_priced: int


class _ItemResults(NamedTuple):
    scores: Sequence[float] = ()
    unmatched: int = 0
    effect: Estimate | None = None
    confounded: bool = False


def kit_stats(warehouse: Warehouse, selection: Selection, kind: Kind) -> list[KitStats]:
    """Statistics for each weapon, fighter type or skill, the most used first."""
    uses = {(use.rules, use.name): use for use in use_of(warehouse, selection, kind)}
    results = {rules: _item_results(games) for rules, games in contests(warehouse, selection, kind).items()}
    table = [
        _row(
            uses.get((costs.rules, costs.name), Use(rules=costs.rules, name=costs.name)),
            costs,
            results.get(costs.rules, {}).get(costs.name, _ItemResults()),
        )
        for costs in rows(warehouse, selection, _CostTotals, "brought", "worth", kind=kind)
    ]
    return sorted(table, key=lambda row: (row.rules, -row.attacks, -row.games, row.name))


def use_of(
    warehouse: Warehouse,
    selection: Selection,
    kind: Kind,
    name: str | None = None,
    by: Literal["range", "target"] | None = None,
) -> list[Use]:
    """Attack totals for each item of a kind, or for one `name`, optionally split by range or target."""
    return rows(
        warehouse, selection, Use, "brought", "use", kind=kind, name=name, by=by or "", band=RANGE_BAND
    )


def _item_results(games: Sequence[Contest]) -> dict[str, _ItemResults]:
    scores: defaultdict[str, list[float]] = defaultdict(list)
    unmatched: Counter[str] = Counter()
    for game in games:
        shared = frozenset.intersection(*(side.items for side in game))
        for side in game:
            unmatched.update(side.items - shared)
            for item in side.items:
                scores[item].append(side.score)
    tested = {item for item, count in unmatched.items() if count >= ENOUGH_GAMES}
    model = fit([[_with_only(tested, side) for side in game] for game in games])
    sides = [side for game in games for side in game]
    confounded = inseparable((side.gang, side.items) for side in sides)
    confounded |= inseparable((side.player, side.items) for side in sides)
    return {
        item: _ItemResults(
            played, unmatched[item], model.item(item) if item in tested else None, item in confounded
        )
        for item, played in scores.items()
    }


def _with_only(items: set[str], side: Entrant) -> Entrant:
    return side if side.items <= items else replace(side, items=side.items & items)


def _row(use: Use, costs: _CostTotals, results: _ItemResults) -> KitStats:
    scores, dice = results.scores, use.attacks_with_dice
    value = count_rate(costs.casualties_priced, costs.spent / COST_UNIT) if costs.spent else None
    return KitStats(
        **asdict(use),
        **as_fields(
            win_rate=wilson(sum(scores), len(scores)) if scores else None,
            effect=results.effect,
            casualties_per_100=value,
            hit_rate=wilson(use.hits, use.hit_rolls) if use.hit_rolls else None,
            dry_rate=wilson(use.ran_dry, dice) if dice else None,
        ),
        games=len(scores),
        unmatched_games=results.unmatched,
        too_few=results.effect is None,
        confounded=results.confounded,
        games_logged=costs.games_logged,
        copies=costs.copies,
        cost=costs.cost,
    )
