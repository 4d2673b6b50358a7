"""Putting games into the store and getting them out."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from battlelog.app.data_folder import DataFolder, data_folder
from battlelog_events.formats.files import read_club_file
from battlelog_schemas.errors import BadInput

if TYPE_CHECKING:
    from collections.abc import Callable

    from battlelog_events.formats.results.cells import DateOrder
    from battlelog_events.store.sqlite import Store
    from battlelog_projections.tournament.importing import StoredResults

Outcome = Literal["stored", "unchanged", "extended", "diverging"]
_OUTCOMES: dict[str, Outcome] = {
    "new": "stored",
    "unchanged": "unchanged",
    "extended": "extended",
    "diverged": "diverging",
}
_RESULTS_FILES = (".csv", ".tsv", ".xlsx", ".xls", ".ods")


class Imported(Struct, frozen=True):
    """What became of one game or tournament. A `diverging` one is kept beside its twin and not counted."""

    file: str
    kind: Literal["game", "tournament"]
    id: str
    label: str | None
    outcome: Outcome
    notices: tuple[str, ...] = ()


class Listed(Struct, frozen=True):
    """A stored game. `problem` says why one cannot be read, in which case little else is known."""

    id: str
    label: str | None
    events: int
    rules: str | None = None
    origin: str | None = None
    date: str | None = None
    sides: tuple[str, ...] = ()
    diverges_from: str | None = None
    problem: str | None = None


def import_files(
    *files: str | os.PathLike[str],
    rules: str | None = None,
    dates: "DateOrder | None" = None,
    data: DataFolder = None,
) -> list[Imported]:
    """Store battle files, event logs and results files: all of them, or none if any is bad.

    `rules` is for results that name no ruleset, and `dates` for those with a date like 01/02/2024.
    """
    from battlelog_events.formats.text import read_bytes
    from battlelog_events.store.sqlite import Store
    from battlelog_projections.tournament.importing import is_tournament_log

    folder = data_folder(data)
    pending: list[Callable[[Store], list[Imported]]] = []
    last: list[Callable[[Store], list[Imported]]] = []
    for path in map(Path, files):
        content = read_bytes(path)
        # A tournament's log is stored after the games that it links.
        (last if is_tournament_log(content) else pending).append(_read(path, content, rules, dates, folder))
    with Store(folder) as store, store.transaction():
        return [imported for put in pending + last for imported in put(store)]


def _read(
    path: Path, content: bytes, rules: str | None, dates: "DateOrder | None", folder: Path
) -> "Callable[[Store], list[Imported]]":
    from battlelog_events.formats.text import from_system
    from battlelog_projections.games import game_from_bytes, looks_like_a_game
    from battlelog_projections.importing import store_game
    from battlelog_projections.rulesets import ruleset_named
    from battlelog_projections.tournament import from_results, importing

    name = from_system(str(path))
    if importing.is_tournament_log(content):
        log = importing.log_from_bytes(content, name)
        return lambda store: _tournaments(name, importing.store_log(store, log))
    if name.lower().endswith(_RESULTS_FILES) or not looks_like_a_game(content, name):
        results = from_results.results_from_bytes(content, name, rules, dates)
        return lambda store: _tournaments(name, importing.store_results(store, results))
    game = game_from_bytes(content, name, read_club_file(folder), beside=path.parent)
    try:
        ruleset_named(game.opened.rules)
    except BadInput as error:
        raise error.at(name) from error

    def put(store: "Store") -> list[Imported]:
        stored = store_game(store, game)
        return [Imported(name, "game", stored.id, stored.label, stored.outcome, stored.notices)]

    return put


def _tournaments(file: str, results: "StoredResults") -> list[Imported]:
    return [
        Imported(
            file, "tournament", one.id, one.label, _OUTCOMES[one.status], tuple(() if n else results.notices)
        )
        for n, one in enumerate(results.tournaments)
    ]


def games(*, data: DataFolder = None) -> list[Listed]:
    """Every stored game, in the order they were stored."""
    from battlelog_events.store.sqlite import Store
    from battlelog_projections.games import opening_of

    listed = []
    with Store(data_folder(data), create=False) as store:
        for stream in store.streams():
            try:
                opened = opening_of(store, stream.id)
            except BadInput as error:
                listed.append(Listed(stream.id, stream.label, stream.events, problem=str(error)))
                continue
            sides = tuple(side.name for side in opened.sides)
            about = (opened.rules, opened.origin, opened.date, sides, stream.diverges_from)
            listed.append(Listed(stream.id, stream.label, stream.events, *about))
    return listed


def export(
    game: str | os.PathLike[str], format: Literal["jsonl", "battle"] = "jsonl", *, data: DataFolder = None
) -> bytes:
    """A game as its canonical log, or in the battle notation."""
    from battlelog_events.formats import jsonl
    from battlelog_projections.exporting import as_battle_file
    from battlelog_projections.games import open_game

    if format not in ("jsonl", "battle"):
        raise BadInput(f'there is no format "{format}": use jsonl or battle.')
    folder = data_folder(data)
    found = open_game(os.fspath(game), folder)
    return jsonl.write(found.bodies) if format == "jsonl" else as_battle_file(found, folder)
