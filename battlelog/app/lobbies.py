"""Opens games for recording. Each lobby is a file, which is set aside when its crews are picked."""

import re
import time
import uuid
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from datetime import date
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import TypeVar

import msgspec
from filelock import FileLock
from msgspec.structs import replace

from battlelog.app import campaign_files, clock, tokens, withdrawals
from battlelog.app.campaign_repository import CampaignRepository
from battlelog.app.game_repository import GameRepository
from battlelog.app.tournament_repository import TournamentRepository
from battlelog_events.formats.files import read_club_file
from battlelog_events.formats.text import fold
from battlelog_events.integrity.grants import ORGANISER
from battlelog_events.store.ledger import read_ledger
from battlelog_events.store.reader import readable
from battlelog_events.store.sqlite import Store
from battlelog_projections.recorder import lobby
from battlelog_projections.recorder.lobby import Lobby
from battlelog_projections.recorder.seats import Seat
from battlelog_projections.rulesets import DEFAULT_RULES
from battlelog_projections.tournament import game_links
from battlelog_projections.tournament.state import Pairing, Tournament
from battlelog_schemas.envelope import GameRecord
from battlelog_schemas.errors import BadInput, NotFound, StorageError
from battlelog_schemas.events import GameOpened
from battlelog_schemas.ledger import Withdrawn
from battlelog_schemas.log_formats import new_record
from battlelog_schemas.roster import Roster
from battlelog_schemas.tournament import NAME_CHARACTERS, TournamentEvent

T = TypeVar("T")
FOLDER = "lobbies"
_NO_SUCH_GAME = "There is no such game here."
_DAYS_TO_REOPEN = 30


def new_id() -> str:
    return uuid.uuid4().hex[:20]


def open_friendly(
    folder: Path,
    rules: str,
    players: Sequence[str],
    rosters: Sequence[Roster | None] = (),
    *,
    label: str = "",
    settings: Mapping[str, str] | None = None,
) -> Lobby:
    made = lobby.new_lobby(new_id(), date.today().isoformat(), rules, players, label=label, settings=settings)
    return create(folder, made, rosters)


def open_pairing(folder: Path, tournament: Tournament, table: Pairing) -> tuple[str, tuple[str, ...]]:
    """The id of the game at a tournament's table, which is opened if need be, and the side in each seat."""
    if table.link and table.link.game:
        return table.link.game, table.link.sides
    # The same for whoever asks, so that two players who open their table at once meet in one game.
    game = _id_from(f"{tournament.id} Round {table.round}, table {table.number} {table.versus}")
    with Store(folder, create=False) as store:
        while game in read_ledger(store).withdrawn:
            game = _next_id(game)
    made = lobby.new_lobby(
        game,
        date.today().isoformat(),
        tournament.pack.rules or DEFAULT_RULES,
        [player.name for player in table.players],
        label=f"{table.title}: {table.versus}"[:NAME_CHARACTERS],
        event=tournament.label,
        scenario=table.scenario,
        settings=tournament.pack.settings,
    )
    return game, tuple(create(folder, made, [player.roster for player in table.players]).seats)


def open_from_header(folder: Path, header: str, key: str) -> str:
    """Opens a game with no lobby, and returns its id. The same `key` gives the same game."""
    game = _id_from(key) if key else new_id()
    with Store(folder, create=False) as store:
        gangs = campaign_files.gang_lookup(CampaignRepository(store), folder)
        battle = lobby.parse_header(header, read_club_file(folder), gangs)
    start_game(folder, replace(battle.opened, id=game))
    return game


def start_game(folder: Path, opened: GameOpened, replaces: str | None = None) -> None:
    """Stores a game's opening event, unless the game is stored already.

    In a campaign, it takes the place and the stake of the game that it `replaces`."""
    with Store(folder) as store, store.transaction():
        if store.stream(opened.id) is None:
            record = new_record(1, opened, by=str(ORGANISER), at=clock.now())
            GameRepository(store).create(opened.id, [record], label=opened.label)
            TournamentRepository(store).link_new_game(opened)
            if replaces:
                CampaignRepository(store).move_link(replaces, opened.id)
            CampaignRepository(store).link_new_game(opened)


def load(folder: Path, game: str) -> Lobby:
    if found := _read(folder, _path(folder, game), Lobby):
        return found
    raise NotFound(_NO_SUCH_GAME)


def waiting(folder: Path) -> Iterator[Lobby]:
    games = sorted(path.stem for path in (folder / FOLDER).glob("*.json"))
    return readable(lambda game: load(folder, game), games)


def change(folder: Path, game: str, decide: Callable[[Lobby], Lobby]) -> None:
    with _locked(folder, game):
        _save(folder, decide(load(folder, game)))


def rename_event(folder: Path, old: str, new: str) -> None:
    """Renames the event in each of its lobbies, since a game finds its table by that name."""
    for game in [each.opened.id for each in waiting(folder) if each.opened.event == old]:
        with suppress(NotFound):  # It has opened meanwhile.
            change(folder, game, partial(_in_event, name=new))


def _in_event(table: Lobby, name: str) -> Lobby:
    return replace(table, opened=replace(table.opened, event=name))


def discard(folder: Path, game: str) -> None:
    with _storage_errors(folder):
        _path(folder, game).unlink(missing_ok=True)


def last_seat(folder: Path, rules: str, player: str) -> Seat | None:
    """The roster with which a player last began a game under these rules."""
    return _read(folder, _remembered(folder, rules, player), Seat)


def may_reopen(folder: Path, game: str, records: Sequence[GameRecord]) -> bool:
    return _set_aside(folder, game).exists() and lobby.is_unplayed(records)


def reopen(folder: Path, game: str, by: str) -> None:
    """Takes an unplayed game back to its lobby.

    A log is never edited, so the game is withdrawn, and its sides' tokens move to a lobby with a new id."""
    with _locked(folder, game), Store(folder) as store, store.transaction():
        before = _read(folder, _set_aside(folder, game), Lobby)
        if before is None:
            raise BadInput("this game has no lobby to go back to.")
        if not lobby.is_unplayed(GameRepository(store).load(game).records):
            raise BadInput("play has begun, so the crews are fixed. Undo it first.")
        again = lobby.reopened(before, _next_id(game), by)
        withdrawals.record(store, [Withdrawn(game, f"{by} went back to the lobby before play began")])
        tournaments = TournamentRepository(store)
        for event in tournaments.counted() if before.opened.event else ():
            if _unlinked(event, game):
                tournaments.decide(event.id, lambda now: _unlinked(now, game))
                again = _in_event(again, event.label)  # It may have been renamed since.
        _save(folder, again)
        tokens.move_sides(folder, game, again.opened.id)
        _set_aside(folder, game).unlink()


def _unlinked(tournament: Tournament, game: str) -> list[TournamentEvent]:
    tables = (table for table in tournament.tables() if table.link and table.link.game == game)
    return [event for table in tables for event in game_links.unlink(table)]


def current_id(folder: Path, game: str) -> str:
    """The id that a table has now, which is a new one each time that it goes back to its lobby."""
    with Store(folder, create=False) as store:
        while _path(folder, _next_id(game)).exists() or store.stream(_next_id(game)):
            game = _next_id(game)
    return game


def create(folder: Path, made: Lobby, rosters: Sequence[Roster | None] = ()) -> Lobby:
    """Stores a new lobby. A lobby or a game that has this id already is left as it is."""
    for side, roster in zip(made.seats, rosters, strict=False):
        if roster:
            made = lobby.with_roster(made, side, roster, read_club_file(folder))
    with _locked(folder, made.opened.id), Store(folder, create=False) as store:
        if not _path(folder, made.opened.id).exists() and store.stream(made.opened.id) is None:
            _save(folder, made)
    return made


def _save(folder: Path, changed: Lobby) -> None:
    """Writes the lobby's file or, once every side has a crew, opens the game."""
    game, rules = changed.opened.id, changed.opened.rules
    if opened := lobby.opening_event(changed):
        for player, seat in changed.seats.items():
            if seat.side.models and (seat.file or seat.lines):
                _write(_remembered(folder, rules, player), seat)
        _write(_set_aside(folder, game), changed)
        _delete_old_lobbies(folder)
        start_game(folder, lobby.with_scenario_frozen(opened, read_club_file(folder)), changed.replaces)
        discard(folder, game)
    else:
        _write(_path(folder, game), changed)


def _delete_old_lobbies(folder: Path) -> None:
    """Deletes the lobbies of games that opened long ago, which were kept only to go back to."""
    oldest = time.time() - _DAYS_TO_REOPEN * 24 * 60 * 60
    for file in (folder / FOLDER / "opened").glob("*.json"):
        with suppress(OSError):  # Another table may be deleting it too.
            if file.stat().st_mtime < oldest:
                file.unlink()


def _read(folder: Path, path: Path, kind: type[T]) -> T | None:
    with _storage_errors(folder), suppress(FileNotFoundError, msgspec.DecodeError):
        return msgspec.json.decode(path.read_bytes(), type=kind)
    return None


def _write(path: Path, value: object) -> None:
    path.parent.mkdir(exist_ok=True)
    draft = path.with_suffix(f".{new_id()}.new")
    draft.write_bytes(msgspec.json.encode(value))
    draft.replace(path)


@contextmanager
def _locked(folder: Path, game: str) -> Iterator[None]:
    """Locks a lobby, since two phones may pick at once."""
    with _storage_errors(folder):
        (folder / FOLDER).mkdir(parents=True, exist_ok=True)
        with FileLock(_path(folder, game).with_suffix(".lock")):
            yield


@contextmanager
def _storage_errors(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StorageError(f"the lobby cannot be used: {error.strerror}.", str(folder / FOLDER)) from error


def _id_from(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:20]


def _path(folder: Path, game: str) -> Path:
    if not re.fullmatch("[0-9a-f]{20}", game):
        raise NotFound(_NO_SUCH_GAME)
    return folder / FOLDER / f"{game}.json"


def _set_aside(folder: Path, game: str) -> Path:
    return folder / FOLDER / "opened" / f"{_id_from(game)}.json"


def _remembered(folder: Path, rules: str, player: str) -> Path:
    return folder / FOLDER / "gangs" / f"{_id_from(rules + fold(player))}.json"


def _next_id(game: str) -> str:
    return _id_from(f"after {game}")
