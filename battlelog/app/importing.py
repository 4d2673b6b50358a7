"""Imports battle files, event logs and results files."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Literal

from msgspec import Struct

from battlelog.app import tournament_import
from battlelog.app.data_folder import DataFolder, data_folder
from battlelog.app.game_import import store_game
from battlelog.app.game_repository import game_from_file
from battlelog.app.tournament_import import StoredResults
from battlelog_events.formats.files import from_system, read_bytes
from battlelog_events.formats.results.cells import DateOrder
from battlelog_events.store.sqlite import Store
from battlelog_projections.games import looks_like_a_game
from battlelog_projections.rulesets import ruleset_named
from battlelog_projections.tournament.from_results import results_from_bytes
from battlelog_projections.tournament.importing import is_tournament_log, log_from_bytes
from battlelog_schemas.errors import BadInput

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


def import_files(
    *files: str | os.PathLike[str],
    rules: str | None = None,
    dates: DateOrder | None = None,
    data: DataFolder = None,
) -> list[Imported]:
    """Store battle files, event logs and results files: all of them, or none if any is bad.

    `rules` is for results that name no ruleset, and `dates` for those with a date like 01/02/2024.
    """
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
    path: Path, content: bytes, rules: str | None, dates: DateOrder | None, folder: Path
) -> Callable[[Store], list[Imported]]:
    name = from_system(str(path))
    if is_tournament_log(content):
        log = log_from_bytes(content, name)
        return lambda store: _tournaments(name, tournament_import.store_log(store, log))
    if name.lower().endswith(_RESULTS_FILES) or not looks_like_a_game(content, name):
        results = results_from_bytes(content, name, rules, dates)
        return lambda store: _tournaments(name, tournament_import.store_results(store, results))
    game = game_from_file(content, str(path), folder, name)
    try:
        ruleset_named(game.opened.rules)
    except BadInput as error:
        raise error.at(name) from error

    def put(store: Store) -> list[Imported]:
        stored = store_game(store, game)
        return [Imported(name, "game", stored.id, stored.label, stored.outcome, stored.notices)]

    return put


def _tournaments(file: str, results: StoredResults) -> list[Imported]:
    notices = tuple(results.notices)
    return [
        Imported(file, "tournament", one.id, one.label, _OUTCOMES[one.status], () if n else notices)
        for n, one in enumerate(results.tournaments)
    ]
