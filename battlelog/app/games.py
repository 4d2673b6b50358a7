"""Lists and exports stored games."""

import os
from pathlib import Path
from typing import Literal

from msgspec import Struct

from battlelog.app.campaign_repository import CampaignRepository
from battlelog.app.data_folder import DataFolder, data_folder
from battlelog.app.game_repository import GameRepository, open_game
from battlelog_events.formats import jsonl
from battlelog_events.formats.files import read_club_file
from battlelog_events.store.sqlite import Store
from battlelog_events.store.streams import intact
from battlelog_projections.exporting import as_battle_file
from battlelog_schemas.errors import BadInput, NotFound, StorageError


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


def games(*, data: DataFolder = None) -> list[Listed]:
    """Every stored game that is not withdrawn, in the order they were stored."""
    listed = []
    with Store(data_folder(data), create=False) as store:
        for stream in GameRepository(store).streams():
            try:
                opened = GameRepository(store).opening(stream.id)
            except StorageError:
                raise
            except BadInput as error:
                listed.append(Listed(stream.id, stream.label, stream.events, problem=str(error)))
                continue
            sides = tuple(side.name for side in opened.sides)
            about = (opened.rules, opened.origin, opened.date, sides, stream.diverges_from)
            listed.append(Listed(stream.id, stream.label, stream.events, *about))
    return listed


def check_store(folder: Path) -> None:
    """Refuses a store that is damaged or from a newer release."""
    Store(folder, create=False).close()


def export(
    game: str | os.PathLike[str], format: Literal["jsonl", "battle"] = "jsonl", *, data: DataFolder = None
) -> bytes:
    """A game as its canonical log, or in the battle notation. A campaign has only its log."""
    if format not in ("jsonl", "battle"):
        raise BadInput(f'there is no format "{format}": use jsonl or battle.')
    folder = data_folder(data)
    try:
        found = open_game(os.fspath(game), folder)
    except NotFound:
        with Store(folder, create=False) as store:
            campaigns = CampaignRepository(store)
            if format == "jsonl" and (stream := campaigns.named(os.fspath(game))):
                return jsonl.write(intact(campaigns.log(stream.id), stream.id))
        raise
    return jsonl.write(found.bodies) if format == "jsonl" else as_battle_file(found, read_club_file(folder))
