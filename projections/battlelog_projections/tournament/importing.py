"""Makes the events by which a results file extends or replaces a tournament, and reads exported logs."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from battlelog_events.formats import jsonl
from battlelog_events.formats.results.rows import ResultRow
from battlelog_events.formats.text import fold
from battlelog_projections.games import json_text
from battlelog_projections.tournament import from_results, names
from battlelog_projections.tournament.file_comparison import Comparison
from battlelog_projections.tournament.fold import TOURNAMENT
from battlelog_projections.tournament.from_results import ParsedEvent
from battlelog_projections.tournament.state import Pairing, Player, Tournament
from battlelog_schemas.tournament import NO_ROUND, PackChanged, Result, ResultRecorded, TournamentEvent

_GAMES_SHOWN = 5


def similar_names(tournaments: Sequence[Tournament], known: Sequence[Tournament] = ()) -> list[str]:
    """Near-duplicate players and gangs, within these tournaments and against those already `known`."""

    def players(events: Sequence[Tournament]) -> list[str]:
        return [player.name for event in events for player in event.players.values()]

    def gangs(events: Sequence[Tournament]) -> list[str]:
        return [gang for event in events for gang in names.gangs(event)]

    met = {pair for event in (*tournaments, *known) for pair in names.who_met(event)}
    return [
        *names.near_duplicates("Players", players(tournaments), met, players(known)),
        *names.near_duplicates("Gangs", gangs(tournaments), (), gangs(known)),
    ]


def both_versions(event: ParsedEvent, found: Comparison) -> tuple[list[str], list[str]]:
    """Describes the stored event and the file's, each by the games in which it differs from the other."""

    def described(label: str, rules: str | None, count: int, games: list[ResultRow]) -> list[str]:
        more = [f"and {len(games) - _GAMES_SHOWN:,} more"] if games[_GAMES_SHOWN:] else []
        title = f'"{label}"{f" ({rules})" if rules else ""}, {count:,} game{"s" * (count != 1)}'
        return [title, *map(describe_row, games[:_GAMES_SHOWN]), *more]

    stored = found.stored
    old = [row for row, _ in found.changed] + found.absent
    new = [game for _, game in found.changed] + found.new
    if not old:
        old, new = found.agreed, new + found.agreed
    return (
        described(stored.label, stored.pack.rules, len(stored.tables()), old),
        described(event.opened.label, event.opened.pack.rules, len(event.games), new or found.agreed),
    )


def describe_row(game: ResultRow) -> str:
    when = (
        game.date,
        game.stage or (f"round {game.round}" if game.round != NO_ROUND else None),
        game.scenario,
    )
    players = tuple(Player(0, entrant.name) for entrant in game.entrants)
    versus = " v ".join(each.name + (f" ({each.gang})" if each.gang else "") for each in game.entrants)
    line = f"{', '.join(filter(None, (*when, versus)))}: {Pairing(0, 0, players).describe(game.result)}"
    kills = game.result.casualties if game.result else ()
    return f"{line}, casualties {'-'.join(map(str, kills))}" if kills else line


def replacement(event: ParsedEvent, found: Comparison) -> ParsedEvent:
    """The file's event, with the stored one's pack and its games of the rounds and dates not in the file."""
    pack = replace(found.stored.pack, rules=event.opened.pack.rules or found.stored.pack.rules)
    games = [*found.elsewhere, *found.games]
    date = min((game.date for game in games if game.date), default=found.stored.opened.date)
    return ParsedEvent(replace(event.opened, pack=pack, date=date), games)


def additions(event: ParsedEvent, found: Comparison) -> list[TournamentEvent]:
    """The events that give the stored event the file's rules, missing results and new games."""
    pack, rules = found.stored.pack, event.opened.pack.rules
    events: list[TournamentEvent] = []
    if rules and not pack.rules:
        events.append(PackChanged(replace(pack, rules=rules)))
    for table, game in found.decided:
        if game.result:
            events.append(ResultRecorded(table.round, table.number, _by_seat(game, game.result, table)))
    return events + from_results.events_for(found.stored, found.new)


def _by_seat(game: ResultRow, result: Result, table: Pairing) -> Result:
    """A row's result, reordered from the row's players to the table's seats."""
    written = [fold(entrant.name) for entrant in game.entrants]
    order = [written.index(fold(player.name)) for player in table.players]
    return Result(
        tuple(sorted(map(order.index, result.winners))),
        result.ending,
        tuple(result.scores[at] for at in order) if result.scores else (),
        tuple(result.casualties[at] for at in order) if result.casualties else (),
        None if result.first_priority is None else order.index(result.first_priority),
    )


class TournamentLog(Struct, frozen=True):
    """An exported log whose chain and events have been checked."""

    bodies: list[bytes]
    tournament: Tournament


def is_tournament_log(data: bytes) -> bool:
    return '"type":"tournament_opened"' in json_text(data[:1_000])


def log_from_bytes(data: bytes, source: str) -> TournamentLog:
    history, tournament = TOURNAMENT.read(jsonl.read(data, source), source)
    return TournamentLog(history.bodies, replace(tournament, id=tournament.opened.id))
