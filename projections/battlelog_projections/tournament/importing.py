"""Matches results files and exported logs with stored tournaments, so that no game is ever counted twice.

A file is matched with what is stored by its games, not by its name: people rename and re-save files.
"""

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from battlelog_events.formats import jsonl
from battlelog_events.formats.results.rows import ResultRow
from battlelog_events.formats.text import fold
from battlelog_projections.games import json_text
from battlelog_projections.tournament import from_results, names
from battlelog_projections.tournament.fold import TOURNAMENT
from battlelog_projections.tournament.from_results import ParsedEvent, player_set, respelt, result_key
from battlelog_projections.tournament.results import result_row
from battlelog_projections.tournament.state import Pairing, Tournament
from battlelog_schemas.tournament import NO_ROUND, PackChanged, Result, ResultRecorded, TournamentEvent

Status = Literal["new", "unchanged", "extended", "diverged"]
_SAME_EVENT = 2 / 3
"""The share of games that two lists must have in common to be versions of one event."""


class Overlap(Struct):
    """A file's games against one stored tournament's."""

    stored: Tournament
    agreed: int = 0
    disputed: int = 0
    decided: list[tuple[Pairing, ResultRow]] = []
    new: list[ResultRow] = []
    left_out: list[ResultRow] = []

    @property
    def status(self) -> Status:
        if self.disputed or (self.new and self.left_out):
            return "diverged"
        return "extended" if self.new or self.decided else "unchanged"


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


def best_overlap(event: ParsedEvent, known: Sequence[Tournament]) -> Overlap | None:
    """The stored version of this event that agrees with it best, if there is any."""
    versions = [found for stored in known if (found := _overlap_with(event, stored))]
    order: list[Status] = ["unchanged", "extended", "diverged"]
    return min(versions, key=lambda version: (order.index(version.status), -version.agreed), default=None)


def _overlap_with(event: ParsedEvent, stored: Tournament) -> Overlap | None:
    """Compares a file's event with a stored one. None unless they are versions of one event."""
    opened = event.opened
    same_name = fold(opened.label) == fold(stored.label)
    both_named = not opened.unnamed and not stored.opened.unnamed
    rulesets = {opened.pack.rules, stored.pack.rules} - {None}
    if (both_named and not same_name) or len(rulesets) > 1 or opened.origin != stored.opened.origin:
        return None
    games = [respelt(game, stored.renamed, stored.renamed_gangs) for game in event.games]
    found = _match_games(games, stored)
    shared = found.agreed + len(found.decided) + (found.disputed if same_name else 0)
    if shared and shared >= _SAME_EVENT * min(len(event.games), len(stored.tables())):
        return found
    # Later rounds of a named event may come in a file of their own.
    return found if both_named and not found.left_out else None


def _match_games(games: list[ResultRow], stored: Tournament) -> Overlap:
    tables = stored.tables()
    rows = [result_row(stored, table) for table in tables]
    dated = any(game.date for game in games) and any(row.date for row in rows)
    theirs = dict(zip(_keys(rows, dated), zip(tables, rows, strict=True), strict=True))
    found = Overlap(stored)
    for key, game in zip(_keys(games, dated), games, strict=True):
        if key not in theirs:
            found.new.append(game)
            continue
        table, row = theirs.pop(key)
        if table.open and game.result:
            found.decided.append((table, game))
        elif _agree(game, table, row):
            found.agreed += 1
        else:
            found.disputed += 1
    periods = {_period(game, dated) for game in games}
    found.left_out = [row for _, row in theirs.values() if _period(row, dated) in periods]
    return found


def _period(game: ResultRow, dated: bool) -> Hashable:
    return game.round if game.round != NO_ROUND else game.date if dated else None


def _keys(games: list[ResultRow], dated: bool) -> list[Hashable]:
    """What makes a game the same game: its players, its round and its date, or else its place in the list."""
    seen: Counter[Hashable] = Counter()
    keys: list[Hashable] = []
    for at, game in enumerate(games):
        when = (game.round, dated and game.date) if _period(game, dated) else at
        seen[when, player_set(game)] += 1
        keys.append((when, player_set(game), seen[when, player_set(game)]))
    return keys


def _agree(game: ResultRow, table: Pairing, row: ResultRow) -> bool:
    """Whether a row has the table's gangs, and a result that the table has or had before a correction."""
    results = [None, table.result, table.recorded, *(correction.before for correction in table.corrections)]
    gangs = {fold(entrant.name): fold(entrant.gang) for entrant in row.entrants if entrant.gang}
    return result_key(game, game.result) in [result_key(row, result) for result in results] and all(
        gangs.get(fold(entrant.name), fold(entrant.gang)) == fold(entrant.gang)
        for entrant in game.entrants
        if entrant.gang
    )


def additions(event: ParsedEvent, found: Overlap) -> list[TournamentEvent]:
    pack, rules = found.stored.pack, event.opened.pack.rules
    events: list[TournamentEvent] = []
    if rules and not pack.rules:
        events.append(PackChanged(replace(pack, rules=rules)))
    for table, game in found.decided:
        if game.result:
            events.append(ResultRecorded(table.round, table.number, _by_seat(game, game.result, table)))
    return events + from_results.events_for(found.stored, found.new)


def _by_seat(game: ResultRow, result: Result, table: Pairing) -> Result:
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
