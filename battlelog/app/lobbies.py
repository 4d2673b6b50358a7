"""Opens games for recording, and keeps each lobby in a file until its crews are picked."""

import re
import uuid
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from datetime import date
from hashlib import sha256
from pathlib import Path

import msgspec
from filelock import FileLock
from msgspec.structs import replace

from battlelog.app import clock
from battlelog.app.campaign_repository import CampaignRepository
from battlelog.app.game_repository import GameRepository
from battlelog.app.tournament_repository import TournamentRepository
from battlelog_events.formats.files import read_club_file
from battlelog_events.integrity.grants import ORGANISER
from battlelog_events.store.reader import readable
from battlelog_events.store.sqlite import Store
from battlelog_projections.recorder import lobby
from battlelog_projections.recorder.lobby import Lobby
from battlelog_projections.rulesets import DEFAULT_RULES
from battlelog_projections.tournament.state import Pairing, Tournament
from battlelog_schemas.envelope import FORMAT_VERSION, Record, encode
from battlelog_schemas.errors import NotFound, StorageError
from battlelog_schemas.events import GameOpened
from battlelog_schemas.roster import Roster
from battlelog_schemas.tournament import NAME_CHARACTERS

FOLDER = "lobbies"
_NO_SUCH_GAME = "There is no such game here."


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
    start_game(folder, replace(lobby.parse_header(header, read_club_file(folder)).opened, id=game))
    return game


def start_game(folder: Path, opened: GameOpened) -> None:
    """Stores a game's opening event, unless the game is stored already."""
    with Store(folder) as store, store.transaction():
        if store.stream(opened.id) is None:
            record = Record(FORMAT_VERSION, 1, opened, by=str(ORGANISER), at=clock.now())
            GameRepository(store).create(opened.id, [record], label=opened.label)
            TournamentRepository(store).link_new_game(opened)
            CampaignRepository(store).link_new_game(opened)


def load(folder: Path, game: str) -> Lobby:
    with _storage_errors(folder), suppress(FileNotFoundError, msgspec.DecodeError):
        return msgspec.json.decode(_path(folder, game).read_bytes(), type=Lobby)
    raise NotFound(_NO_SUCH_GAME)


def waiting(folder: Path) -> Iterator[Lobby]:
    games = sorted(path.stem for path in (folder / FOLDER).glob("*.json"))
    return readable(lambda game: load(folder, game), games)


def change(folder: Path, game: str, decide: Callable[[Lobby], Lobby]) -> None:
    with _locked(folder, game):
        _save(folder, decide(load(folder, game)))


def discard(folder: Path, game: str) -> None:
    with _storage_errors(folder):
        _path(folder, game).unlink(missing_ok=True)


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
    if opened := lobby.opening_event(changed):
        start_game(folder, lobby.with_scenario_frozen(opened, read_club_file(folder)))
        discard(folder, opened.id)
    else:
        path = _path(folder, changed.opened.id)
        path.with_suffix(".new").write_bytes(encode(changed))
        path.with_suffix(".new").replace(path)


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
