"""Commands on rounds and tables. Each returns the events to append, or refuses."""

from collections.abc import Sequence
from itertools import combinations
from typing import Literal

from battlelog_projections.tournament import pairing
from battlelog_projections.tournament.standings import Scoresheet
from battlelog_projections.tournament.state import Pairing, Player, Tournament
from battlelog_schemas.errors import BadInput
from battlelog_schemas.tournament import (
    SEATS_AT_A_TABLE,
    THIRD_PLACE,
    Result,
    ResultRecorded,
    TablePaired,
    TournamentEvent,
    TournamentFinished,
)


def pair(tournament: Tournament, *, early: bool = False) -> list[TournamentEvent]:
    """The next round. `early` pairs it while results are still missing, on the points so far."""
    tournament.require_intact()
    if len(tournament.active) < 2:
        raise BadInput("it takes two players to pair a round", tournament.label)
    if not early or tournament.in_cut:
        _require_results(tournament, tournament.tables(tournament.round))
    if tournament.in_cut:
        pairings, nothing_left = pairing.next_in_cut(tournament), "the cut has its winner"
    elif tournament.pack.format == "round robin":
        pairings, nothing_left = pairing.round_robin(tournament), "everyone has played everyone"
    else:
        return _round_of(tournament, pairing.swiss(tournament), cut=False)
    if not pairings:
        raise BadInput(f"there is nothing left to pair: {nothing_left}", tournament.label)
    return _forfeits(tournament) + _round_of(tournament, pairings, cut=tournament.in_cut)


def cut(tournament: Tournament, size: int | None = None) -> list[TournamentEvent]:
    """Starts single elimination among the best players who have not dropped."""
    tournament.require_intact()
    size = tournament.pack.top_cut if size is None else size
    if tournament.in_cut:
        raise BadInput("the cut has already been made", tournament.label)
    if size is None or not 2 <= size <= len(tournament.active):
        cause = f"give the size of the cut, from 2 to {len(tournament.active)} players"
        raise BadInput(cause, tournament.label)
    _require_results(tournament, tournament.tables())
    seeded = pairing.seeds(tournament, Scoresheet(tournament))[:size]
    return _round_of(tournament, pairing.bracket(seeded), cut=True)


def _round_of(tournament: Tournament, pairings: pairing.Seating, *, cut: bool) -> list[TournamentEvent]:
    scenarios = tournament.pack.scenarios
    scenario = scenarios[tournament.round % len(scenarios)] if scenarios else None
    return [
        TablePaired(tournament.round + 1, number, _numbers(players), cut, scenario)
        for number, players in pairings.items()
    ]


def _numbers(players: Sequence[Player]) -> tuple[int, ...]:
    return tuple(player.number for player in players)


def is_awaited(table: Pairing) -> bool:
    """Whether the event must wait for this table. In the cut, a player who drops forfeits their game."""
    return table.open and not (table.cut and len(pairing.survivors(table)) < 2 and not table.claims)


def _forfeits(tournament: Tournament) -> list[TournamentEvent]:
    """The results of the games in the cut that a player gave up by dropping."""
    events: list[TournamentEvent] = []
    for table in tournament.tables():
        if table.open and not is_awaited(table):
            winners = tuple(map(table.players.index, pairing.survivors(table)))
            result = Result(winners, "forfeit" if winners else "double loss")
            events.append(ResultRecorded(table.round, table.number, result))
    return events


def _require_results(tournament: Tournament, tables: list[Pairing]) -> None:
    if waiting := [table.title for table in tables if is_awaited(table)]:
        more = f", and at {len(waiting) - 1} more" if len(waiting) > 1 else ""
        raise BadInput(f"there is no result yet at {waiting[0].lower()}{more}", tournament.label)


def unpair(tournament: Tournament) -> list[TournamentEvent]:
    """Takes back the latest round, if nothing has been played in it."""
    if not tournament.rounds:
        raise BadInput("no round has been paired", tournament.label)
    return [_reseated(tournament, table, ()) for table in tournament.tables(tournament.round)]


def swap(tournament: Tournament, first: str, second: str) -> list[TournamentEvent]:
    """Two players change places in the latest round. One of them may have had no seat."""
    one, other = tournament.player(first), tournament.player(second)
    tables = [tournament.table_of(player, tournament.round) for player in (one, other)]
    if tables[0] is tables[1]:
        cause = "they are at the same table" if tables[0] else "neither has a table in this round"
        raise BadInput(f"there is nothing to swap: {cause}", tournament.label)
    exchange = {one: other, other: one}
    return [
        _reseated(tournament, table, [exchange.get(player, player) for player in table.players])
        for table in tables
        if table
    ]


def move(tournament: Tournament, name: str, number: int | None) -> list[TournamentEvent]:
    """Seats a player at a table of the latest round: opposite a bye, as a third gang, or alone for a bye."""
    player, tables = tournament.player(name), tournament.tables(tournament.round)
    if not tables or tournament.in_cut:
        raise BadInput("players can be moved only in a round that is paired and no cut", tournament.label)
    old = tournament.table_of(player, tournament.round)
    if number is None:
        new = Pairing(tournament.round, tables[-1].number + 1, (), scenario=tables[-1].scenario)
    else:
        new = tournament.table(tournament.round, number)
    if new is old:
        return []
    if len(new.players) == SEATS_AT_A_TABLE:
        raise BadInput(f"a table seats at most {SEATS_AT_A_TABLE}", tournament.label)
    events: list[TournamentEvent] = [_reseated(tournament, new, (*new.players, player))]
    if old:
        left = [other for other in old.opponents(player) if not other.dropped]
        events.append(_reseated(tournament, old, left))
    return events


def _reseated(tournament: Tournament, table: Pairing, players: Sequence[Player]) -> TablePaired:
    """The event that seats these players at a table. It refuses a table at which a game was played."""
    voided_in_cut = table.cut and table.result is not None and table.result.ending == "void"
    if (table.result or table.link) and not table.bye and not voided_in_cut:
        played = "a result" if table.result else "a logged game"
        raise BadInput(f"{table.title.lower()} already has {played}, so its pairing stays", tournament.label)
    return TablePaired(table.round, table.number, _numbers(players), table.cut, table.scenario, table.date)


def finish(tournament: Tournament) -> list[TournamentEvent]:
    if not tournament.rounds:
        raise BadInput("no round has been played", tournament.label)
    tournament.require_intact()
    _require_results(tournament, tournament.tables())
    return [] if tournament.finished else [*_forfeits(tournament), TournamentFinished()]


def next_step(tournament: Tournament) -> Literal["pair", "cut", "finish"] | None:
    """What the pack suggests once a round's results are in. The organiser may do otherwise."""
    pack = tournament.pack
    if tournament.finished:
        return None
    if tournament.in_cut:
        return "finish" if len(pairing.still_in(tournament)) < 2 else "pair"
    round_robin = pack.format == "round robin" and len(tournament.active) > 1
    all_met = round_robin and not pairing.round_robin(tournament)
    if all_met or (pack.rounds and tournament.round >= pack.rounds):
        return "cut" if pack.top_cut else "finish"
    return "pair"


def paired_tables(tournament: Tournament, round_number: int | None = None) -> list[Pairing]:
    """Returns the tables of a round, by default the latest, and refuses one that is not paired."""
    tables = tournament.tables(tournament.round if round_number is None else round_number)
    if not tables:
        which = "no round has" if round_number is None else f"round {round_number} has not"
        raise BadInput(f"{which} been paired", tournament.label)
    return tables


def wrongly_seated(tournament: Tournament) -> list[str]:
    """Names those seated in the cut who, as results now stand, did not win their way there."""
    notices = []
    last: dict[Player, Pairing] = {}
    for table in tournament.tables():
        if not table.cut or table.stage == THIRD_PLACE:
            continue
        for player in table.players:
            earlier, last[player] = last.get(player), table
            if earlier and earlier.outcome(player) not in ("win", "bye"):
                notices.append(
                    f"{table.title} seats the wrong player: {player.name} did not win at "
                    f"{earlier.title.lower()} ({earlier.describe(earlier.result)}). Swap them with the winner"
                    + (", after voiding the later game." if table.decided else ".")
                )
    return notices


def warnings(tournament: Tournament) -> list[str]:
    """Rematches, second byes, and players who are unseated or wrongly seated, in the latest round."""
    if tournament.in_cut:
        return wrongly_seated(tournament) + [
            f"{player.name} has dropped, and forfeits {table.title.lower()} unless a result is entered."
            for table in tournament.tables(tournament.round)
            for player in table.players
            if player.dropped and table.open
        ]
    if tournament.finished or not tournament.round:
        return []
    met = pairing.meetings(tournament)
    tables = tournament.tables(tournament.round)
    seated = {player for table in tables for player in table.players}
    byes = [(table.round, table.players[0]) for table in tournament.tables() if table.bye]
    earlier_byes = {player for number, player in byes if number < tournament.round}
    rematches = [
        f"Table {table.number} is a rematch: {one.name} and {other.name} have met before."
        for table in tables
        for one, other in combinations(table.players, 2)
        if met[frozenset((one, other))] > 1
    ]
    idle = [f"{each.name} has no table in this round." for each in tournament.active if each not in seated]
    gone = [
        f"{player.name} has dropped, but is still seated at table {table.number}."
        for table in tables
        for player in table.players
        if player.dropped and table.open
    ]
    again = [table.players[0] for table in tables if table.bye and table.players[0] in earlier_byes]
    return rematches + idle + gone + [f"{player.name} has had a bye before." for player in again]
