"""Which gangs win: raw and adjusted rates, matchups and trends."""

from msgspec import Struct
from msgspec.structs import asdict

from battlelog_pipelines.statistics.contests import Contests, contests
from battlelog_pipelines.statistics.intervals import ENOUGH_GAMES, Estimate, as_fields, wilson
from battlelog_pipelines.statistics.selection import Selection, by_ruleset, rows, stored
from battlelog_pipelines.statistics.strength import fit_from_last, inseparable
from battlelog_pipelines.warehouse import Warehouse


class GangRecord(Struct, frozen=True, kw_only=True):
    """One gang's results. Rates are fractions, with 95% intervals.

    A game with the gang on several sides is one of its `mirrors`: one game, with the average of their points,
    and no win, draw or loss. It has `too_few` games if too few of them are `against_others`.
    """

    rules: str
    gang: str
    games: int
    wins: int
    draws: int
    losses: int
    mirrors: int
    against_others: int
    win_rate: float
    win_rate_low: float
    win_rate_high: float
    too_few: bool


class GangStats(GangRecord, frozen=True, kw_only=True):
    """A gang's results, and its `adjusted` chance of beating an average gang with equal players and ratings.

    `too_few` gangs have no `rank`. `confounded` means that too few of its players have also played another
    gang to separate the gang's strength from theirs.
    """

    rank: int | None
    adjusted: float
    adjusted_low: float
    adjusted_high: float
    confounded: bool


class Record(Struct, frozen=True, kw_only=True):
    """A gang's results against one `opponent`, or in one `period`."""

    rules: str
    gang: str
    opponent: str | None = None
    period: str | None = None
    games: int
    points: float

    @property
    def rate(self) -> Estimate:
        return wilson(self.points, self.games)

    @property
    def too_few(self) -> bool:
        return self.games < ENOUGH_GAMES


@by_ruleset
def gang_records(warehouse: Warehouse, selection: Selection) -> list[GangRecord]:
    """Each ruleset's gangs in the order of their names. It fits no model, so it is quick."""
    return _records(selection, contests(warehouse, selection))


@by_ruleset
@stored
def gang_stats(warehouse: Warehouse, selection: Selection) -> list[GangStats]:
    """Each ruleset's gangs, best first, and then those with too few games in the order of their names."""
    games = contests(warehouse, selection)
    if not (records := _records(selection, games)):
        return []
    model = fit_from_last(warehouse, selection, None, games)
    records.sort(key=lambda row: (row.too_few, 0 if row.too_few else -model.gang(row.gang).value))
    confounded = set() if selection.simulated else inseparable(games.players, games.gangs)
    return [
        GangStats(
            **asdict(record),
            **as_fields(adjusted=model.gang(record.gang)),
            rank=None if record.too_few else rank,
            confounded=record.gang in confounded,
        )
        for rank, record in enumerate(records, 1)
    ]


@stored
def matchups(warehouse: Warehouse, selection: Selection) -> list[Record]:
    return rows(warehouse, selection, Record, "matchups")


@by_ruleset
@stored
def trends(warehouse: Warehouse, selection: Selection) -> list[Record]:
    return rows(warehouse, selection, Record, "trends")


def _records(selection: Selection, games: Contests) -> list[GangRecord]:
    records = [
        GangRecord(
            rules=selection.rules or "",
            gang=gang,
            games=tally.games,
            wins=tally.wins,
            draws=tally.draws,
            losses=tally.losses,
            mirrors=tally.shared,
            against_others=tally.unmatched,
            **as_fields(win_rate=wilson(tally.points, tally.games)),
            too_few=tally.unmatched < ENOUGH_GAMES,
        )
        for gang, tally in games.tally(games.gangs).items()
        if gang is not None
    ]
    return sorted(records, key=lambda record: record.gang.casefold())
