"""Commands that report, confirm and correct results. Each returns the events to append, or refuses."""

from collections.abc import Sequence
from copy import deepcopy
from typing import TypeVar

from msgspec import Struct

from battlelog_events.formats.results.rows import winning_seats
from battlelog_events.formats.text import fold, plain
from battlelog_projections.tournament.fold import evolve
from battlelog_projections.tournament.standings import Standing, standings
from battlelog_projections.tournament.state import Pairing, Player, Tournament, agreed, winners_first
from battlelog_schemas.errors import BadInput, Conflict
from battlelog_schemas.log_formats import new_records
from battlelog_schemas.tournament import Ending, Result, ResultRecorded, ResultReported, TournamentEvent

_Figure = TypeVar("_Figure", int, float)
_NO_WINNER = ("void", "double loss")


class ResultInput(Struct, frozen=True):
    """A result as people say it: by name, with the winners' figures first.

    An empty `winners` is a draw. With None, the scores decide.
    """

    winners: Sequence[str] | None = None
    ending: Ending = "finished"
    scores: Sequence[float] = ()
    casualties: Sequence[int] = ()
    first_priority: str | None = None

    def at(self, table: Pairing) -> Result:
        if table.bye:
            if len(self.scores) != 1 or self.ending != "finished":
                raise BadInput("a bye has no result, only one score", table.title)
            return Result(scores=tuple(self.scores))
        if self.ending == "forfeit" and not self.winners:
            raise BadInput("say who wins by the forfeit", table.title)
        if self.ending not in ("finished", "forfeit") and self.winners:
            ending = "a double loss" if self.ending == "double loss" else self.ending
            raise BadInput(f"a game that is {ending} has no winner", table.title)
        names = [self.winners] if isinstance(self.winners, str) else self.winners or ()
        winners = tuple(sorted({_seat(table, name) for name in names}))
        order = winners_first(winners, len(table.players))
        scores, casualties = _by_seat(self.scores, order, table), _by_seat(self.casualties, order, table)
        if self.winners is None and self.ending == "finished":
            if not scores:
                raise BadInput("say who won, or that it was a draw, or give the scores", table.title)
            winners = winning_seats(scores)
        first = _seat(table, self.first_priority) if self.first_priority else None
        return Result(winners, self.ending, scores, casualties, first)


def _by_seat(figures: Sequence[_Figure], order: list[int], table: Pairing) -> tuple[_Figure, ...]:
    if figures and len(figures) != len(order):
        raise BadInput(f"give a figure for each of its {len(order)} players, or none", table.title)
    return tuple(figures[order.index(seat)] for seat in range(len(figures)))


def _seat(table: Pairing, name: str) -> int:
    for seat, player in enumerate(table.players):
        if fold(player.name) == fold(name):
            return seat
    seated = " and ".join(player.name for player in table.players)
    raise BadInput(f'"{name}" is not at this table, which seats {seated}', table.title)


def report(table: Pairing, player: Player, result: Result) -> list[TournamentEvent]:
    """Gives a player's word, replacing their earlier one. It counts once an opponent says the same."""
    _check_seated(table, player)
    _check_open(table, result)
    if agreed(table.claims | {table.players.index(player): result}):
        return [ResultRecorded(table.round, table.number, result, confirmed_by=player.number)]
    return [ResultReported(table.round, table.number, player.number, result, table.logged)]


def confirm(table: Pairing, player: Player, seen: Result) -> list[TournamentEvent]:
    """Confirms an opponent's report, unless it has changed from the one that was `seen`."""
    _check_seated(table, player)
    _check_open(table, seen)
    claimants = [table.players[seat] for seat, claim in table.claims.items() if claim == seen]
    if not claimants:
        raise Conflict("the reported result has changed. Look at it again.", table.title)
    if claimants == [player]:
        raise BadInput("an opponent confirms a result, not the player who reported it", table.title)
    return report(table, player, seen)


def record(table: Pairing, result: Result) -> list[TournamentEvent]:
    """Records the organiser's result, which needs no confirmation. A bye's score replaces its old one."""
    if table.result == result:
        return []
    if not table.bye:
        _check_open(table, result)
    return [ResultRecorded(table.round, table.number, result)]


def correct(table: Pairing, result: Result, reason: str) -> list[TournamentEvent]:
    if table.result is None:
        raise BadInput("there is no result to correct yet", table.title)
    if not plain(reason):
        raise BadInput("a correction needs a reason", table.title)
    if table.result == result:
        raise BadInput("that is the result which already stands", table.title)
    _check_decides_a_cut(table, result)
    return [
        ResultRecorded(
            table.round,
            table.number,
            result,
            reason=plain(reason),
            replaces=table.result,
            game_events=table.logged,
        )
    ]


def _check_seated(table: Pairing, player: Player) -> None:
    if player not in table.players:
        raise BadInput(f'"{player.name}" is not at this table', table.title)


def _check_open(table: Pairing, result: Result) -> None:
    if table.result is not None:
        standing = table.describe(table.result)
        raise BadInput(f"it already has a result ({standing}). The organiser can correct it.", table.title)
    _check_decides_a_cut(table, result)


def _check_decides_a_cut(table: Pairing, result: Result) -> None:
    if table.cut and len(result.winners) != 1 and result.ending not in _NO_WINNER:
        raise BadInput("a game in the cut needs one winner, unless it is void or a double loss", table.title)


class StandingChange(Struct, frozen=True):
    """What a change does to one player's line in the standings."""

    before: Standing
    after: Standing


def after(tournament: Tournament, events: Sequence[TournamentEvent]) -> Tournament:
    """A copy of the tournament as these events would leave it."""
    changed = deepcopy(tournament)
    for next_record in new_records(events, tournament.events):
        evolve(changed, next_record)
    return changed


def effect(tournament: Tournament, events: Sequence[TournamentEvent]) -> list[StandingChange]:
    """Everyone whose rank, points or tie-breaks these events would change. Nothing is stored."""
    changed = after(tournament, events)
    before = {row.player: row for row in standings(tournament)}
    pairs = [(before[row.player], row) for row in standings(changed)]
    pack = changed.pack
    return [StandingChange(old, new) for old, new in pairs if old.figures(pack) != new.figures(pack)]
