"""The question that an import asks when it cannot tell whether it holds a stored game, and its answer."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from battlelog.app.game_repository import GameRepository
from battlelog.app.tournament_repository import TournamentRepository
from battlelog_events.store.reader import readable
from battlelog_events.store.sqlite import Store
from battlelog_projections import identity
from battlelog_projections.games import Game
from battlelog_projections.replay.describe import plural
from battlelog_projections.tournament import game_links, result_commands
from battlelog_projections.tournament.importing import describe_row
from battlelog_projections.tournament.results import PlayedGame, played_games, result_row
from battlelog_projections.tournament.state import Pairing, Tournament
from battlelog_schemas.errors import BadInput
from battlelog_schemas.tournament import GameLinked

Choice = Literal["replace", "separate"]
Outcome = Literal["stored", "unchanged", "extended", "replaced", "diverging"]


class Stored(Struct, frozen=True):
    """What became of one game or event. A `diverging` one is kept beside another copy, and not counted."""

    id: str
    label: str | None
    outcome: Outcome
    notices: tuple[str, ...] = ()


class Overlap(BadInput):
    """A file may repeat what is stored. `stored` and `incoming` describe the two, a title first."""

    stored: Sequence[str] = ()
    incoming: Sequence[str] = ()

    def __str__(self) -> str:
        def shown(heading: str, lines: Sequence[str]) -> str:
            return f"  {heading}: " + "\n      ".join(lines)

        return "\n".join([super().__str__(), shown("Stored", self.stored), shown("This file", self.incoming)])


class Answer(Struct, frozen=True):
    """What the user said to do about an overlap.

    If the file was imported `alone`, the choice applies even where nothing is in doubt. With several
    files it applies only to those in doubt, so that files which are stored already stay as they are.
    """

    choice: Choice | None = None
    alone: bool = True

    @property
    def forced(self) -> Choice | None:
        """The choice, if it applies even where nothing is in doubt."""
        return self.choice if self.alone else None

    def settle(self, doubt: str, stored: Sequence[str], incoming: Sequence[str]) -> Choice:
        if self.choice:
            return self.choice
        question = Overlap(f"{doubt} Nothing was imported. Does this file replace it, or is it separate?")
        question.stored, question.incoming = stored, incoming
        raise question


def describe_game(game: Game) -> list[str]:
    opened, winners = game.opened, identity.winners_of(game.records)
    about = (opened.date or "no date", opened.event, opened.scenario, plural(len(game.records), "event"))
    sides = (side.name + (f" ({side.player})" if side.player else "") for side in opened.sides)
    result = "no result" if winners is None else f"won by {' and '.join(winners)}" if winners else "a draw"
    title = f'"{opened.label}"' if opened.label else "A game with no label"
    return [title, ", ".join(filter(None, about)), f"{' v '.join(sides)}: {result}"]


def settle_results(
    store: Store, answer: Answer, *, game: Game | None = None, results: Sequence[PlayedGame] = ()
) -> None:
    """Asks if a new `game`, or new `results`, leave a log and a result of one day with different winners."""
    days = {game.opened.date} if game else {result.date for result in results}
    if not (days := days - {None}):
        return
    games, tournaments = GameRepository(store), TournamentRepository(store)
    tables = {
        played.id: (played, event, table)
        for event in tournaments.counted()
        for played, table in zip(played_games(event), event.tables(), strict=True)
        if played.game or played.date in days
    }
    linked = {played.game for played, _, _ in tables.values()}
    unlinked = [played for played, _, _ in tables.values() if not played.game]
    if not unlinked:
        return
    ids = [opened.id for opened in games.openings() if opened.date in days and opened.id not in linked]
    logs = [log for log in readable(games.load, ids) if identity.winners_of(log.records) is not None]
    new = {result.id for result in results}
    for at, played, verdict in identity.pair_off(list(map(_key, logs)), unlinked):
        log, (_, event, table) = logs[at], tables[played.id]
        if verdict == "unsure" and (log.id == game.id if game else played.id in new):
            row = [f'"{event.label}"', describe_row(result_row(event, table))]
            both = (row, describe_game(log)) if game else (describe_game(log), row)
            doubt = "a game between the same players on the same day is stored, with another result."
            if answer.settle(doubt, *both) == "replace":
                _join(tournaments, event, table, log, log_wins=game is not None)


def _key(log: Game) -> identity.GameKey:
    opened, winners = log.opened, identity.winners_of(log.records) or ()
    sides = ((side.player or side.name, side.name in winners) for side in opened.sides)
    return identity.game_key(sides, opened.origin, opened.rules, opened.event or opened.campaign, opened.date)


def _join(
    tournaments: TournamentRepository, event: Tournament, table: Pairing, log: Game, *, log_wins: bool
) -> None:
    """Links a table to its log. A table's result outranks the log's, so it is corrected if `log_wins`."""
    (link,) = game_links.link(event, table, replace(log.opened, id=log.id))
    assert isinstance(link, GameLinked)
    result = game_links.ending_of(log.records, link.sides).verdict if log_wins else None
    corrections = result_commands.correct(table, result, "Replaced by the game's log") if result else []
    tournaments.decide(event.id, lambda _: [link, *corrections])
