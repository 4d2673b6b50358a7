"""Each player's record."""

from msgspec import Struct
from msgspec.structs import asdict

from battlelog_pipelines.statistics.intervals import ENOUGH_GAMES, as_fields, wilson
from battlelog_pipelines.statistics.luck import Luck, luck_by_player
from battlelog_pipelines.statistics.selection import Selection, by_ruleset, rows, stored
from battlelog_pipelines.warehouse import Warehouse

_NO_DICE = Luck(luck=0, variance=0, rolls=0)


class PlayerStats(Struct, frozen=True, kw_only=True, gc=False):
    """One player's record. The win rate counts a draw as half and takes no account of opponents.

    `luck` is in models, over `luck_rolls` logged rolls. Fair dice do worse `luck_percentile` of the time.
    The garbage collector is told to ignore these, as it would otherwise slow the reading of thousands.
    """

    rules: str
    player: str
    games: int
    wins: int
    draws: int
    losses: int
    win_rate: float
    win_rate_low: float
    win_rate_high: float
    too_few: bool
    gangs: list[str]
    luck: float | None
    luck_rolls: int
    luck_percentile: float | None


class _Totals(Struct):
    rules: str
    player: str
    games: int
    wins: int
    losses: int
    points: float
    gangs: list[str]


@by_ruleset
@stored
def player_stats(warehouse: Warehouse, selection: Selection) -> list[PlayerStats]:
    """Each ruleset's players, best first, and then those with too few games in the order of their names."""
    lucks = {(luck.rules, luck.player): luck for luck in luck_by_player(warehouse, selection)}
    players = rows(warehouse, selection, _Totals, "players")
    return sorted(
        (_row(player, lucks.get((player.rules, player.player), _NO_DICE)) for player in players),
        key=lambda row: (row.rules, row.too_few, 0 if row.too_few else -row.win_rate, row.player.casefold()),
    )


def _row(totals: _Totals, luck: Luck) -> PlayerStats:
    fields = asdict(totals)
    rate = wilson(fields.pop("points"), totals.games)
    return PlayerStats(
        **fields,
        **as_fields(win_rate=rate),
        draws=totals.games - totals.wins - totals.losses,
        too_few=totals.games < ENOUGH_GAMES,
        luck=luck.luck if luck.rolls else None,
        luck_rolls=luck.rolls,
        luck_percentile=luck.percentile,
    )
