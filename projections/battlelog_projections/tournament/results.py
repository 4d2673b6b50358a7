"""A tournament's games, flattened for the warehouse and for results files."""

from msgspec import Struct

from battlelog_events.formats.results.rows import Entrant, ResultRow
from battlelog_projections.tournament.state import Outcome, Pairing, Player, Tournament
from battlelog_schemas.events import Origin
from battlelog_schemas.tournament import NO_ROUND


class PlayedSide(Struct, frozen=True):
    """`side` is its name in the linked game. `casualties` are those that it inflicted."""

    player: str
    gang: str | None
    rating: int | None
    score: float | None
    outcome: Outcome
    side: str | None
    casualties: int | None
    first_priority: bool | None


class PlayedGame(Struct, frozen=True):
    """One table's standing result. `game` is the id of its logged game, which is the same game: count one.

    A bye, a void game and one that is not `finished` belong in no win rate. A game that is not `dated`
    has its event's date.
    """

    id: str
    tournament: str
    event: str
    date: str | None
    round: int | None
    rules: str | None
    scenario: str | None
    origin: Origin
    game: str | None
    sides: tuple[PlayedSide, ...]
    bye: bool
    void: bool
    finished: bool
    dated: bool = False


def played_games(tournament: Tournament) -> list[PlayedGame]:
    return [_played(tournament, table) for table in tournament.tables()]


def _played(tournament: Tournament, table: Pairing) -> PlayedGame:
    return PlayedGame(
        id=f"{tournament.id}-{table.round}-{table.number}",
        tournament=tournament.id,
        event=tournament.label,
        date=table.date or tournament.opened.date,
        round=None if table.round == NO_ROUND else table.round,
        rules=tournament.pack.rules,
        scenario=table.scenario,
        origin=tournament.opened.origin,
        game=table.link.game if table.link else None,
        sides=tuple(_side(table, seat, player) for seat, player in enumerate(table.players)),
        bye=table.bye,
        void=table.outcome(table.players[0]) == "void",
        finished=table.finished is not None,
        dated=table.date is not None,
    )


def _side(table: Pairing, seat: int, player: Player) -> PlayedSide:
    result = table.result
    first = result.first_priority if result else None
    return PlayedSide(
        player.name,
        table.gang(player),
        table.rating(player),
        table.score(player),
        table.outcome(player),
        side=table.link.sides[seat] if table.link else None,
        casualties=result.casualties[seat] if result and result.casualties else None,
        first_priority=None if first is None else first == seat,
    )


def result_row(tournament: Tournament, table: Pairing) -> ResultRow:
    entrants = (Entrant(p.name, table.gang(p), p.club, table.rating(p)) for p in table.players)
    return ResultRow(
        tuple(entrants),
        table.result,
        table.round,
        table.cut,
        event=None if tournament.opened.unnamed else tournament.label,
        date=table.date or tournament.opened.date,
        rules=tournament.pack.rules,
        scenario=table.scenario,
        simulated=tournament.simulated,
        stage=table.stage,
    )
