"""Finds and loads games, whether stored or in files."""

import os
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from battlelog_events.formats.files import from_system, read_bytes, read_club_file
from battlelog_events.formats.notation.sides import GangLookup
from battlelog_events.store.ledger import read_ledger
from battlelog_events.store.reader import readable
from battlelog_events.store.repository import Repository
from battlelog_events.store.sqlite import Store
from battlelog_events.store.streams import Stream
from battlelog_projections.games import GAME, Game, game_from_bytes, names_a_campaign
from battlelog_projections.replay.steps import opening
from battlelog_schemas.envelope import GAME_DECODER, decode_all
from battlelog_schemas.errors import BadInput, NotFound, did_you_mean
from battlelog_schemas.events import GameEvent, GameOpened


class GameRepository(Repository[GameEvent, Game]):
    def __init__(self, store: Store) -> None:
        super().__init__(store, GAME)

    def streams(self) -> list[Stream]:
        """The games that are not withdrawn."""
        return read_ledger(self.store).listed(super().streams())

    def find(self, reference: str) -> Stream:
        """The game with this id or label. A label means the copy that is counted, if there is one."""
        reference = from_system(reference)
        if (stream := self.store.stream(reference)) and stream.kind == GAME.kind:
            return stream
        labelled = self.store.labelled(reference)
        if len(labelled) > 1:
            labelled = list(filter(read_ledger(self.store).counts, labelled)) or labelled
        if len(labelled) > 1:
            ids = ", ".join(stream.id for stream in labelled[:10])
            raise BadInput(f'{len(labelled)} games are labelled "{reference}". Use one of their ids: {ids}')
        if not labelled:
            hint = did_you_mean(reference, [stream.label or stream.id for stream in self.streams()])
            raise NotFound(f'"{reference}" is neither a file nor a stored game.{hint}')
        return labelled[0]

    def stored_id(self, reference: str) -> str:
        """As `find`, for a command that cannot work on a file and must say so."""
        if is_file(reference) and not self.store.stream(reference) and not self.store.labelled(reference):
            raise BadInput(
                "this needs a stored game. Import the file first, and give its id or label.", reference
            )
        return self.find(reference).id

    def load_named(self, reference: str) -> Game:
        return self.load(self.stored_id(reference))

    def opening(self, game: str) -> GameOpened:
        """Only the opening event, unverified, for listings."""
        try:
            return opening(decode_all([self.store.first(game)], GAME_DECODER))
        except BadInput as error:
            raise error.at(game) from error

    def filed_opening(self, game: str) -> GameOpened:
        """The opening event, with the id that the game is stored under, which for a copy is not its own."""
        return replace(self.opening(game), id=game)

    def openings(self, *, real_only: bool = False) -> list[GameOpened]:
        """The opening event of every game that is counted and can be read."""
        skipped = set(self.store.game_ids(simulated=True) if real_only else ())
        counted = (each.id for each in self.streams() if not each.diverges_from and each.id not in skipped)
        return list(readable(self.filed_opening, counted))


def open_game(reference: str, folder: Path) -> Game:
    """The game in a file, or the stored game with this id or label."""
    if is_file(reference):
        content = read_bytes(Path(reference))
        if not names_a_campaign(content, reference):
            return game_from_file(content, reference, folder)
        from battlelog.app import campaign_files  # Other audits start sooner without it.

        with Store(folder, create=False) as store:
            read = partial(game_from_file, content, reference, folder, None)
            return campaign_files.read_game(store, folder, read)
    with Store(folder, create=False) as store:
        return GameRepository(store).load_named(reference)


def game_from_file(
    content: bytes, path: str, folder: Path, name: str | None = None, gangs: GangLookup | None = None
) -> Game:
    """Reads a file's content with the club's catalogue, and with the rosters that lie beside it."""

    def read_beside(roster: str) -> tuple[bytes, str]:
        file = Path(path).parent / roster.replace("\\", "/")
        return read_bytes(file), str(file)

    return game_from_bytes(content, name or path, read_club_file(folder), read_beside, gangs)


def is_file(reference: str) -> bool:
    """Whether a reference names a file. A file's ending is enough, so a typo reads as a missing file."""
    return reference.lower().endswith((".battle", ".jsonl")) or os.path.isfile(reference)  # noqa: PTH113
