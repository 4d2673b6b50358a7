"""Weapons, fighter types and skills: what each does, what it is worth, and whether bringing it wins games."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import asdict, replace

from battlelog_pipelines.statistics.contests import Contests, Tally, contests
from battlelog_pipelines.statistics.intervals import ENOUGH_GAMES, as_fields, count_rate, wilson
from battlelog_pipelines.statistics.selection import Kind, Selection, by_ruleset, rows, stored
from battlelog_pipelines.statistics.strength import fit_from_last, inseparable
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

    `games` counts the finished games that it was brought to, and `unmatched_games` those in which some side
    did not bring it. `games_logged` are those, finished or not, that recorded casualties.

    `effect` is what bringing it adds to the chance of winning an even game, with gang, player and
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


class _Totals(Use, frozen=True, kw_only=True):
    key: str
    games_logged: int
    copies: int
    cost: float | None
    spent: int
    casualties_priced: int


@by_ruleset
def kit_records(warehouse: Warehouse, selection: Selection, kind: Kind) -> list[KitStats]:
    """As `kit_stats`, but with no `effect`. It fits no model, so it is quick."""
    return list(_records(warehouse, selection, kind, contests(warehouse, selection, kind)).values())


@by_ruleset
@stored
def kit_stats(warehouse: Warehouse, selection: Selection, kind: Kind) -> list[KitStats]:
    """Statistics for each weapon, fighter type or skill, the most used first."""
    games = contests(warehouse, selection, kind)
    records = _records(warehouse, selection, kind, games)
    tested = [key is not None and not records[key].too_few for key in games.items.names]
    if not any(tested):
        return list(records.values())
    model = fit_from_last(warehouse, selection, kind, games.with_items(tested))
    return [
        row if row.too_few else replace(row, **as_fields(effect=model.item(key)))
        for key, row in records.items()
    ]


@stored
def use_of(
    warehouse: Warehouse, selection: Selection, kind: Kind, name: str, by: Literal["range", "target"]
) -> list[Use]:
    """The attack totals of one weapon, fighter type or skill, split by range or by target."""
    return rows(warehouse, selection, Use, "use", kind=kind, name=name, by=by, band=RANGE_BAND)


def _records(warehouse: Warehouse, selection: Selection, kind: Kind, games: Contests) -> dict[str, KitStats]:
    """Each item's figures, by its name in lower case."""
    tallies, confounded = games.tally(games.items), inseparable(games.gangs, games.items)
    if not selection.simulated:
        confounded |= inseparable(games.players, games.items)
    records = {
        totals.key: _row(totals, tallies.get(totals.key, Tally()), confounded=totals.key in confounded)
        for totals in rows(warehouse, selection, _Totals, "items", kind=kind)
    }
    return dict(sorted(records.items(), key=lambda item: (-item[1].attacks, -item[1].games, item[1].name)))


def _row(totals: _Totals, tally: Tally, *, confounded: bool) -> KitStats:
    dice = totals.attacks_with_dice
    value = count_rate(totals.casualties_priced, totals.spent / COST_UNIT) if totals.spent else None
    return KitStats(
        **{name: figure for name, figure in asdict(totals).items() if name in KitStats.__struct_fields__},
        **as_fields(
            win_rate=wilson(tally.points, tally.games) if tally.games else None,
            effect=None,
            casualties_per_100=value,
            hit_rate=wilson(totals.hits, totals.hit_rolls) if totals.hit_rolls else None,
            dry_rate=wilson(totals.ran_dry, dice) if dice else None,
        ),
        games=tally.games,
        unmatched_games=tally.unmatched,
        too_few=tally.unmatched < ENOUGH_GAMES,
        confounded=confounded and tally.games > 0,
    )
