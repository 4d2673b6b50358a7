"""A table whose crews are still being picked. The opening event freezes them, so it waits outside the log."""

import datetime
import re
import uuid
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import msgspec
from filelock import BaseFileLock, FileLock
from msgspec import Struct
from msgspec.structs import replace

from battlelog_events.formats.files import read_club_file
from battlelog_events.formats.notation.reader import Battle
from battlelog_events.formats.notation.sides import with_distinct_names
from battlelog_events.formats.results.cells import clean_name
from battlelog_events.formats.text import fold, unique_names
from battlelog_events.integrity.tokens import ORGANISER
from battlelog_events.store.sqlite import Store
from battlelog_projections import limit_checks, notation_codec
from battlelog_projections.recorder.draft import written
from battlelog_projections.recorder.keeper import NoSuchGame, saving
from battlelog_projections.rulesets import ruleset_named
from battlelog_projections.tournament.streams import claim
from battlelog_schemas import limits
from battlelog_schemas.envelope import encode
from battlelog_schemas.errors import BadInput
from battlelog_schemas.events import Detail, GameOpened
from battlelog_schemas.forces import Side
from battlelog_schemas.roster import Roster

FOLDER = "lobbies"


class Seat(Struct, frozen=True):
    """`side` holds the whole roster, of which `resting` are in recovery. It is ready once it has a `crew`."""

    side: Side
    resting: tuple[str, ...] = ()
    crew: tuple[str, ...] | None = None


class Lobby(Struct, frozen=True):
    opened: GameOpened
    seats: dict[str, Seat]


def new_id() -> str:
    return uuid.uuid4().hex[:20]


def new_lobby(
    rules: str,
    players: Sequence[str],
    *,
    label: str = "",
    event: str | None = None,
    scenario: str | None = None,
    settings: Mapping[str, str] | None = None,
) -> Lobby:
    """Each side takes its player's name."""
    ruleset, names = ruleset_named(rules), [clean_name(player) for player in players]
    if not all(names) or len(set(map(fold, names))) != len(names):
        raise BadInput("each player needs a name of their own.")
    if not 2 <= len(names) <= limits.SIDES_IN_A_GAME:
        raise BadInput(f"a game has from 2 to {limits.SIDES_IN_A_GAME} players.")
    opened = GameOpened(
        new_id(),
        ruleset.name,
        ruleset.version,
        sides=(),
        label=clean_name(label) or " v ".join(names),
        date=datetime.date.today().isoformat(),
        event=event,
        scenario=scenario,
        settings=dict(settings or {}),
    )
    return Lobby(opened, {name: Seat(Side(name, player=name)) for name in names})


def with_roster(lobby: Lobby, side: str, roster: Roster, folder: Path) -> Lobby:
    ruleset = ruleset_named(lobby.opened.rules)
    gang = roster.gang and ruleset.with_club(read_club_file(folder)).gang_name(roster.gang)
    names = unique_names([entry.name for entry in roster.entries])
    entries = [replace(entry, name=name) for entry, name in zip(roster.entries, names, strict=True)]
    models = tuple(ruleset.with_club(read_club_file(folder)).muster(gang, entry) for entry in entries)
    mustered = replace(_seat(lobby, side).side, gang=gang, models=models, rating=roster.rating)
    return _seated(lobby, Seat(mustered, tuple(entry.name for entry in entries if entry.recovering)))


def with_typed_roster(lobby: Lobby, side: str, lines: str, folder: Path) -> Lobby:
    """`lines` are what the battle notation has under `side`."""
    try:
        battle = parse_header(f"rules: {lobby.opened.rules}\nside typed\n{lines}", folder)
    except BadInput as error:
        line = error.place - 2 if isinstance(error.place, int) else None
        raise BadInput(error.cause, place=line) from error
    typed = battle.opened.sides[0]
    if len(battle.opened.sides) > 1 or not typed.models:
        raise BadInput("list the fighters of one side, a line each.")
    return _seated(lobby, Seat(replace(typed, name=side, player=_seat(lobby, side).side.player)))


def parse_header(text: str, folder: Path) -> Battle:
    battle = notation_codec.parse("\n".join(text.splitlines()), "the battle", read_club_file(folder))
    if battle.lines:
        raise BadInput("play cannot begin before the game is open.", place=battle.lines[0].number)
    return battle


def with_crew(lobby: Lobby, side: str, crew: Sequence[str] | None) -> Lobby:
    """None is everyone who is fit."""
    seat = _seat(lobby, side)
    roster = [model.name for model in seat.side.models]
    chosen = [name for name in roster if name not in seat.resting] if crew is None else crew
    if strangers := set(chosen) - set(roster):
        raise BadInput(f'the roster has no "{min(strangers)}".')
    return _seated(lobby, replace(seat, crew=tuple(chosen)))


def _seat(lobby: Lobby, side: str) -> Seat:
    if side not in lobby.seats:
        raise BadInput(f'there is no side "{side}" at this table.')
    return lobby.seats[side]


def _seated(lobby: Lobby, seat: Seat) -> Lobby:
    seats = lobby.seats | {seat.side.name: seat}
    if sum(len(each.side.models) for each in seats.values()) > limits.MODELS_IN_A_GAME:
        raise BadInput(f"a game may have at most {limits.MODELS_IN_A_GAME:,} models.")
    return replace(lobby, seats=seats)


def load(folder: Path, game: str) -> Lobby:
    try:
        return msgspec.json.decode(_path(folder, game).read_bytes(), type=Lobby)
    except (OSError, msgspec.DecodeError) as error:
        raise NoSuchGame(game) from error


def waiting(folder: Path) -> Iterator[Lobby]:
    for path in sorted((folder / FOLDER).glob("*.json")):
        with suppress(NoSuchGame):
            yield load(folder, path.stem)


def _save(folder: Path, lobby: Lobby) -> None:
    """Once every side has a crew, this opens the game."""
    path = _path(folder, lobby.opened.id)
    if all(seat.crew is not None for seat in lobby.seats.values()):
        sides = with_distinct_names([_fielded(seat) for seat in lobby.seats.values()])
        detail: Detail = "every roll" if all(side.models for side in sides) else "result"
        open_game(folder, replace(lobby.opened, sides=sides, detail=detail))
        discard(folder, lobby.opened.id)
        return
    with saving():
        path.with_suffix(".new").write_bytes(encode(lobby))
        path.with_suffix(".new").replace(path)


def create(folder: Path, lobby: Lobby) -> None:
    """A lobby or a game that has this id already is left as it is."""
    with _turn(folder), Store(folder, create=False) as store:
        if not _path(folder, lobby.opened.id).exists() and store.stream(lobby.opened.id) is None:
            _save(folder, lobby)


def change(folder: Path, game: str, decide: Callable[[Lobby], Lobby]) -> None:
    with _turn(folder):
        _save(folder, decide(load(folder, game)))


def _turn(folder: Path) -> BaseFileLock:
    """Two phones may pick at once, so they take turns."""
    with saving():
        (folder / FOLDER).mkdir(parents=True, exist_ok=True)
    return FileLock(folder / FOLDER / "turn.lock")


def discard(folder: Path, game: str) -> None:
    _path(folder, game).unlink(missing_ok=True)


def open_game(folder: Path, opened: GameOpened) -> None:
    """Opening the same game again changes nothing."""
    limit_checks.check_opening(opened)
    with saving(), Store(folder) as store, store.transaction():
        if store.stream(opened.id) is None:
            store.append(opened.id, [encode(written(1, opened, ORGANISER))], expected=0, label=opened.label)
            claim(store, opened)


def _fielded(seat: Seat) -> Side:
    return replace(seat.side, models=tuple(m for m in seat.side.models if m.name in (seat.crew or ())))


def _path(folder: Path, game: str) -> Path:
    if not re.fullmatch("[0-9a-f]{20}", game):
        raise NoSuchGame(game)
    return folder / FOLDER / f"{game}.json"
