"""Which gangs win: raw and adjusted rates, matchups and trends."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from msgspec import Struct

from battlelog_pipelines.statistics.contests import contests
from battlelog_pipelines.statistics.intervals import ENOUGH_GAMES, Estimate, as_fields, wilson
from battlelog_pipelines.statistics.selection import Selection, rows
from battlelog_pipelines.statistics.strength import Contest, fit, inseparable
from battlelog_pipelines.warehouse import Warehouse


class GangStats(Struct, frozen=True, kw_only=True):
    """One gang's record. Rates are fractions, with 95% intervals. A mirror match counts as two `games`.

    `adjusted` is the chance of beating an average gang, with equal players and equal ratings.
    `too_few` gangs have no `rank`. `confounded` means that too few of its players have also played another
    gang to separate the gang's strength from theirs.
    """

    rules: str
    gang: str
    rank: int | None
    games: int
    wins: int
    draws: int
    losses: int
    win_rate: float
    win_rate_low: float
    win_rate_high: float
    adjusted: float
    adjusted_low: float
    adjusted_high: float
    too_few: bool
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


def gang_stats(warehouse: Warehouse, selection: Selection) -> list[GangStats]:
    """Each ruleset's gangs, best first, and then those with too few games in the order of their names."""
    return [row for rules, games in contests(warehouse, selection).items() for row in _table(rules, games)]


def matchups(warehouse: Warehouse, selection: Selection) -> list[Record]:
    return rows(warehouse, selection, Record, "matchups")


def trends(warehouse: Warehouse, selection: Selection) -> list[Record]:
    return rows(warehouse, selection, Record, "trends")


def _table(rules: str, games: Sequence[Contest]) -> Iterator[GangStats]:
    scores: defaultdict[str, list[float]] = defaultdict(list)
    against_others: Counter[str] = Counter()
    for game in games:
        for side in game:
            if side.gang is not None:
                scores[side.gang].append(side.score)
                against_others[side.gang] += any(other.gang != side.gang for other in game)
    model = fit(games)
    adjusted = {gang: model.gang(gang) for gang in sorted(scores, key=str.casefold)}
    enough = [gang for gang in adjusted if against_others[gang] >= ENOUGH_GAMES]
    ranks = {gang: rank for rank, gang in enumerate(sorted(enough, key=lambda g: -adjusted[g].value), 1)}
    confounded = inseparable(
        (side.player, [side.gang]) for game in games for side in game if side.player is not None
    )
    for gang in [*ranks, *(gang for gang in adjusted if gang not in ranks)]:
        played = scores[gang]
        raw, wins, losses = wilson(sum(played), len(played)), played.count(1), played.count(0)
        yield GangStats(
            rules=rules,
            gang=gang,
            rank=ranks.get(gang),
            games=len(played),
            wins=wins,
            draws=len(played) - wins - losses,
            losses=losses,
            **as_fields(win_rate=raw, adjusted=adjusted[gang]),
            too_few=gang not in ranks,
            confounded=gang in confounded,
        )
