"""Folds a tournament's events. It refuses only a log that contradicts itself, as an edited file might."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from battlelog_events.formats.text import fold
from battlelog_events.store.streams import History, StreamType
from battlelog_projections.rulesets import canonical_name
from battlelog_projections.tournament.state import Correction, Pairing, Player, Tournament, stage_name
from battlelog_schemas import tournament as ev
from battlelog_schemas.errors import BadInput

Decision = Callable[[Tournament], Sequence[ev.TournamentEvent]]
"""Makes the events to append from a tournament's current state, or refuses."""


def fold_tournament(records: Sequence[ev.TournamentRecord]) -> Tournament:
    opened = records[0].event if records else None
    if not isinstance(opened, ev.TournamentOpened):
        raise BadInput("a tournament's log starts by opening it", place="event 1")
    tournament = Tournament(opened.id, opened, opened.pack, worked_on=records[0].at or "")
    for record in records[1:]:
        evolve(tournament, record)
    _name_stages(tournament)
    if rules := tournament.pack.rules:  # Version 1 stored short names, such as n23, as they were written.
        tournament.pack = replace(tournament.pack, rules=canonical_name(rules))
    return tournament


def _name_stages(tournament: Tournament) -> None:
    """Names the rounds of the cut that have no name yet, by the size of their bracket."""
    for tables in tournament.rounds.values():
        unnamed = [table for table in tables.values() if table.cut and not table.stage]
        for table in unnamed:
            table.stage = stage_name(len(unnamed))


def _from_history(history: History[ev.TournamentEvent], _earlier: Tournament | None) -> Tournament:
    """Folds a stored log under its stream's id, which for a diverging copy is not its opening's id."""
    return replace(fold_tournament(history.records), id=history.source)


TOURNAMENT = StreamType("tournament", ev.TOURNAMENT_DECODER, _from_history, copies_keep_id=False)


def evolve(tournament: Tournament, record: ev.TournamentRecord) -> None:
    try:
        _apply(tournament, record)
    except BadInput as error:
        raise BadInput(error.cause, place=f"event {record.seq}") from error
    tournament.events, tournament.worked_on = record.seq, record.at or tournament.worked_on


def _apply(tournament: Tournament, record: ev.TournamentRecord) -> None:
    match event := record.event:
        case ev.TournamentOpened():
            raise BadInput("the tournament is opened a second time")
        case ev.PackChanged():
            tournament.pack = event.pack
        case ev.TournamentFinished():
            tournament.finished = True
        case ev.PlayerRegistered():
            _register(tournament, event)
        case ev.PlayerDropped() | ev.PlayerReturned():
            _player(tournament, event.player).dropped = isinstance(event, ev.PlayerDropped)
        case ev.BonusAwarded():
            _player(tournament, event.player)
            tournament.bonuses.append(event)
        case ev.PlayersMerged():
            _merge(tournament, _player(tournament, event.player), _player(tournament, event.into))
        case ev.CaseKept():
            tournament.cases.append((tournament.table(event.round, event.table), event))
        case ev.GangRenamed():
            _rename_gang(tournament, event)
        case _:
            _apply_at_table(tournament, event, record)


def _apply_at_table(
    tournament: Tournament,
    event: ev.TablePaired | ev.ResultReported | ev.ResultRecorded | ev.GameLinked,
    record: ev.TournamentRecord,
) -> None:
    match event:
        case ev.TablePaired():
            _seat(tournament, event)
        case ev.ResultReported():
            _report(tournament, event)
        case ev.ResultRecorded():
            _record(tournament.table(event.round, event.table), event, record)
        case ev.GameLinked():
            _link(tournament.table(event.round, event.table), event)


def _player(tournament: Tournament, number: int) -> Player:
    if number not in tournament.players:
        raise BadInput(f"player {number} is not registered")
    return tournament.players[number]


def _register(tournament: Tournament, event: ev.PlayerRegistered) -> None:
    player = tournament.players.setdefault(event.player, Player(event.player, event.name))
    _note_renaming(tournament.renamed, player.name, event.name)
    player.name, player.gang, player.club = event.name, event.gang, event.club
    player.rating, player.roster = event.rating, event.roster


def _note_renaming(renamed: dict[str, str], old: str, new: str) -> None:
    if old != new:
        renamed.update({key: new for key, name in renamed.items() if name == old} | {fold(old): new})
    renamed.pop(fold(new), None)


def _merge(tournament: Tournament, player: Player, into: Player) -> None:
    tables = [table for table in tournament.tables() if player in table.players]
    if player is into or any(into in table.players for table in tables):
        raise BadInput(f'"{player.name}" and "{into.name}" sat at one table, so they are two people')
    for table in tables:
        table.players = tuple(into if seated is player else seated for seated in table.players)
    tournament.bonuses = [
        replace(award, player=into.number) if award.player == player.number else award
        for award in tournament.bonuses
    ]
    _note_renaming(tournament.renamed, player.name, into.name)
    del tournament.players[player.number]


def _rename_gang(tournament: Tournament, event: ev.GangRenamed) -> None:
    def renamed(gang: str | None) -> str | None:
        return event.to if gang and fold(gang) == fold(event.gang) else gang

    for player in tournament.players.values():
        player.gang = renamed(player.gang)
    for table in tournament.tables():
        table.gangs = tuple(map(renamed, table.gangs))
    _note_renaming(tournament.renamed_gangs, event.gang, event.to)


def _seat(tournament: Tournament, event: ev.TablePaired) -> None:
    if len(set(event.players)) != len(event.players):
        raise BadInput("a player has two seats at one table")
    _check_one_each(len(event.players), gangs=event.gangs, ratings=event.ratings)
    tables = tournament.rounds.setdefault(event.round, {})
    tables.pop(event.table, None)
    if event.players:
        players = tuple(_player(tournament, number) for number in event.players)
        details = event.cut, event.scenario, event.date, event.gangs, event.ratings, event.stage
        tables[event.table] = Pairing(event.round, event.table, players, *details)
    if not tables:
        del tournament.rounds[event.round]
    tournament.finished = False


def _report(tournament: Tournament, event: ev.ResultReported) -> None:
    table = tournament.table(event.round, event.table)
    if _player(tournament, event.player) not in table.players:
        raise BadInput("only a player at the table can report its result")
    _check_fits(table, event.result)
    seat = table.seats.index(event.player)
    table.reports[seat], table.claims[seat] = event, event.result


def _record(table: Pairing, event: ev.ResultRecorded, record: ev.TournamentRecord) -> None:
    _check_fits(table, event.result)
    if event.replaces:
        _check_fits(table, event.replaces)
        table.corrections += (Correction(event.replaces, event.result, event.reason or "", record.by),)
    table.result = table.recorded = event.result
    table.reports, table.claims, table.note, table.game_events = {}, {}, None, event.game_events


def _link(table: Pairing, event: ev.GameLinked) -> None:
    if event.game and len(event.sides) != len(table.players):
        raise BadInput("a linked game needs a side for each seat")
    table.link = event if event.game else None
    table.game_events = 0
    table.reports = {seat: replace(report, game_events=0) for seat, report in table.reports.items()}


def _check_fits(table: Pairing, result: ev.Result) -> None:
    seats = len(table.players)
    if table.bye and result != ev.Result(scores=result.scores):
        raise BadInput("a bye has no result, only a score")
    if result.ending == "forfeit" and not 0 < len(result.winners) < seats:
        raise BadInput("a forfeit needs a winner, and a player who gave the game up")
    if result.ending == "double loss" and result.winners:
        raise BadInput("a double loss has no winner")
    _check_one_each(seats, scores=result.scores, casualties=result.casualties)
    if len(set(result.winners)) != len(result.winners):
        raise BadInput("a winner is named twice")
    if any(seat >= seats for seat in (*result.winners, result.first_priority or 0)):
        raise BadInput(f"the table has only {seats} seats")


def _check_one_each(seats: int, **values: Sequence[object]) -> None:
    for name, given in values.items():
        if given and len(given) != seats:
            raise BadInput(f"give {name} for all {seats} players, or for none")
