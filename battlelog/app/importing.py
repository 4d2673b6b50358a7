"""Imports battle files, event logs and results files."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Literal

from msgspec import Struct

from battlelog.app import campaign_files, campaign_import, tournament_import
from battlelog.app.data_folder import DataFolder, data_folder
from battlelog.app.game_import import store_game
from battlelog.app.game_repository import game_from_file
from battlelog.app.overlaps import Answer, Choice, Outcome, Stored
from battlelog_events.formats.dates import DateOrder
from battlelog_events.formats.decoding import encoding_notices
from battlelog_events.formats.files import from_system, read_bytes, read_club_file
from battlelog_events.formats.notation.sides import GangLookup
from battlelog_events.formats.rosters import read_roster
from battlelog_events.store.sqlite import Store
from battlelog_projections.games import Game, game_from_bytes, looks_like_a_game, names_a_campaign
from battlelog_projections.notation_codec import no_files
from battlelog_projections.rulesets import ruleset_named
from battlelog_projections.tournament.from_results import is_campaign_export, results_from_bytes
from battlelog_projections.tournament.importing import is_tournament_log, log_from_bytes
from battlelog_schemas.errors import BadInput

Kind = Literal["game", "tournament", "campaign"]
_RESULTS_FILES = (".csv", ".tsv", ".xlsx", ".xls", ".ods")


class Imported(Struct, frozen=True):
    """What became of one game or tournament. A `diverging` one is kept beside its twin and not counted."""

    file: str
    kind: Kind
    id: str
    label: str | None
    outcome: Outcome
    notices: tuple[str, ...] = ()


class _ReadFile(Struct, frozen=True):
    """A file that is read and checked. A tournament's log goes `last`, after its games."""

    name: str
    kind: Kind
    store: Callable[[Store, Answer], list[Stored]]
    notices: Sequence[str] = ()
    last: bool = False


def import_files(
    *files: str | os.PathLike[str],
    rules: str | None = None,
    dates: DateOrder | None = None,
    replace: bool = False,
    separate: bool = False,
    data: DataFolder = None,
) -> list[Imported]:
    """Store battle files, event logs and results files: all of them, or none if any is bad.

    `rules` is for results that name no ruleset, and `dates` for those with a date like 01/02/2024. A file
    that may repeat stored games is refused, unless it is to `replace` them or is `separate` from them.
    """
    if replace and separate:
        raise BadInput("a file either replaces what is stored or is separate from it, not both.")
    folder = data_folder(data)

    def read(path: Path) -> _ReadFile:
        content, name = read_bytes(path), from_system(str(path))
        return _read(
            content, name, rules, dates, folder, partial(game_from_file, content, str(path), folder, name)
        )

    choice: Choice | None = "replace" if replace else "separate" if separate else None
    return _store([read(Path(file)) for file in files], folder, choice)


def import_upload(
    folder: Path,
    content: bytes,
    name: str,
    rules: str | None = None,
    dates: DateOrder | None = None,
    choice: Choice | None = None,
) -> list[Imported]:
    """Stores an uploaded file. It cannot name other files, as a battle file on this computer can."""
    try:
        file = _read(
            content,
            name,
            rules,
            dates,
            folder,
            partial(game_from_bytes, content, name, read_club_file(folder), no_files),
        )
    except BadInput as error:
        if _is_roster(content, name):
            advice = "Give it when you pick a crew, or register a player for an event."
            raise BadInput(f"this is a gang's roster, and holds no game. {advice}", name) from error
        raise
    return _store([file], folder, choice)


def _is_roster(content: bytes, name: str) -> bool:
    try:
        return any(entry.cost for entry in read_roster(content, name).entries)
    except BadInput:
        return False


def _read(
    content: bytes,
    name: str,
    rules: str | None,
    dates: DateOrder | None,
    folder: Path,
    read_game: Callable[[GangLookup | None], Game],
) -> _ReadFile:
    if exported := campaign_import.read(content, name):
        return _ReadFile(name, "campaign", partial(campaign_import.store, exported))
    if is_tournament_log(content):
        log = log_from_bytes(content, name)
        return _ReadFile(
            name,
            "tournament",
            lambda store, answer: [tournament_import.store_log(store, log, answer)],
            last=True,
        )
    if (
        name.lower().endswith(_RESULTS_FILES)
        or is_campaign_export(content)
        or not looks_like_a_game(content, name)
    ):
        results = results_from_bytes(content, name, rules, dates)
        return _ReadFile(
            name, "tournament", lambda store, answer: tournament_import.store_results(store, results, answer)
        )
    if names_a_campaign(content, name):
        # It is read when its turn comes, so that its gangs stand as the files before it left them.
        def store_in_turn(store: Store, answer: Answer) -> list[Stored]:
            return [
                store_game(store, campaign_files.read_game(store, folder, read_game, answer.choice), answer)
            ]

        return _ReadFile(name, "game", store_in_turn, encoding_notices(content, name))
    game = read_game(None)
    try:
        ruleset_named(game.opened.rules)
    except BadInput as error:
        raise error.at(name) from error
    return _ReadFile(name, "game", lambda store, answer: [store_game(store, game, answer)], game.notices)


def _store(files: list[_ReadFile], folder: Path, choice: Choice | None) -> list[Imported]:
    imported, answer = [], Answer(choice, alone=len(files) == 1)
    with Store(folder) as store, store.transaction():
        for file in sorted(files, key=lambda file: (file.kind != "campaign", file.last)):
            try:
                stored = file.store(store, answer)
            except BadInput as error:
                raise error.at(file.name) from error
            imported += [
                Imported(file.name, file.kind, one.id, one.label, one.outcome, (*file.notices, *one.notices))
                for one in stored
            ]
    return imported
