"""Opens, finds, renames and lists stored tournaments."""

import uuid
from pathlib import Path

from msgspec.structs import replace

from battlelog.app import lobbies, withdrawals
from battlelog.app.data_folder import DataFolder, data_folder
from battlelog.app.standings import pack_in
from battlelog.app.tournament_repository import TournamentRepository
from battlelog.app.tournament_service import TournamentService
from battlelog_events.formats.files import from_system
from battlelog_events.formats.results.cells import clean_name
from battlelog_events.formats.text import unique_names
from battlelog_events.integrity.grants import ORGANISER
from battlelog_events.store.reader import readable
from battlelog_events.store.sqlite import Store
from battlelog_projections.rulesets import DEFAULT_RULES
from battlelog_projections.tournament import player_commands
from battlelog_projections.tournament.state import Tournament
from battlelog_schemas.errors import BadInput
from battlelog_schemas.ledger import Renamed
from battlelog_schemas.tournament_pack import Pack


def new_tournament(
    name: str,
    *,
    pack: str | Path | None = None,
    date: str | None = None,
    rules: str | None = None,
    data: DataFolder = None,
) -> TournamentService:
    """Open a tournament. Without a pack file it scores 3/1/0."""
    folder, scoring = data_folder(data), pack_in(pack) if pack else Pack()
    scoring = replace(scoring, rules=rules or scoring.rules or DEFAULT_RULES)
    opened = player_commands.opening(uuid.uuid4().hex, name, scoring, date)
    with Store(folder) as store, store.transaction():
        stored = TournamentRepository(store)
        _refuse_namesake(stored, opened.label, opened.id)
        return TournamentService(folder, stored.open(opened, by=str(ORGANISER)).id)


def rename_event(event: str, name: str, *, data: DataFolder = None) -> withdrawals.Status:
    """Give a stored event another name. Its log keeps the one that it was opened with."""
    if not (name := clean_name(from_system(name))):
        raise BadInput("an event needs a name.")
    with Store(data_folder(data), create=False) as store, store.transaction():
        stored = TournamentRepository(store)
        stream = stored.find(event)
        _refuse_namesake(stored, name, stream.id)
        withdrawals.record(store, [Renamed(stream.id, name)])
        status = withdrawals.status(store, stream)
    lobbies.rename_event(store.folder, stream.label or "", name)
    return status


def _refuse_namesake(stored: TournamentRepository, name: str, own_id: str) -> None:
    if any(other.id != own_id for other in stored.named(name)):
        raise BadInput(f'there is already a tournament called "{name}". Add the year to the name.')


def tournament(event: str, *, data: DataFolder = None) -> TournamentService:
    """A stored tournament, by its name or id."""
    with Store(data_folder(data), create=False) as store:
        return TournamentService(store.folder, TournamentRepository(store).find(event).id)


def tournaments(*, data: DataFolder = None) -> list[TournamentService]:
    """Every stored tournament, oldest first."""
    with Store(data_folder(data), create=False) as store:
        streams = TournamentRepository(store).streams()
        return [TournamentService(store.folder, stream.id) for stream in streams]


def names(folder: Path) -> dict[str, str]:
    """A distinct name for each stored tournament, by id, the newest first."""
    with Store(folder, create=False) as store:
        stored = TournamentRepository(store).streams()
    labels = [f"{stream.label}{' (diverging copy)' if stream.diverges_from else ''}" for stream in stored]
    return dict(reversed(list(zip((stream.id for stream in stored), unique_names(labels), strict=True))))


def current(folder: Path) -> str | None:
    """The id of the event that pages show when none is chosen. An import never displaces a running event."""
    with Store(folder, create=False) as store:
        return TournamentRepository(store).current()


def intact_and_damaged(folder: Path) -> tuple[list[Tournament], list[str]]:
    """Every tournament that can be read, and for each of the others a sentence that says why not."""
    intact, damage = [], []
    with Store(folder, create=False) as store:
        stored = TournamentRepository(store)
        for stream in stored.streams():
            try:
                intact.append(stored.load(stream.id))
            except BadInput as error:
                damage.append(f'"{stream.label}" is left out. {error}')
    return intact, damage


def comparable(folder: Path, event: Tournament) -> list[Tournament]:
    """The counted events that can share a season with this one. A diverging copy stands alone."""
    with Store(folder, create=False) as store:
        stored = TournamentRepository(store)
        if event.id not in (counted := stored.counted_ids()):
            return [event]
        kind = event.pack.rules, event.simulated
        return [each for each in readable(stored.load, counted) if (each.pack.rules, each.simulated) == kind]
