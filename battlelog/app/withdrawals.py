"""Withdraws and restores stored games, tournaments and campaigns. Each is an event in the ledger."""

from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from battlelog.app import clock
from battlelog.app.campaign_repository import CampaignRepository
from battlelog.app.data_folder import DataFolder, data_folder
from battlelog.app.game_repository import GameRepository
from battlelog.app.tournament_repository import TournamentRepository
from battlelog_events.formats.files import from_system
from battlelog_events.formats.text import fold
from battlelog_events.store.ledger import LEDGER, LEDGER_ID, read_ledger
from battlelog_events.store.repository import Repository
from battlelog_events.store.sqlite import Store
from battlelog_events.store.streams import Stream
from battlelog_schemas.envelope import FORMAT_VERSION, Record
from battlelog_schemas.errors import BadInput, NotFound, did_you_mean
from battlelog_schemas.ledger import LedgerEvent, Restored, Withdrawn

_KINDS = ("game", "tournament", "campaign")


class Status(Struct, frozen=True):
    """Whether a game or tournament counts. If not, `reason` says why, and `instead` which copy of it does."""

    id: str
    kind: str
    label: str | None
    counted: bool
    reason: str | None = None
    instead: str | None = None


def withdraw(name: str, *, reason: str = "", undo: bool = False, data: DataFolder = None) -> Status:
    """Take a game or an event out of every list and figure, or with `undo` count it again.

    Undoing a copy that was replaced, or was never counted, puts it in the place of the other copy.
    """
    if not undo and not reason.strip():
        raise BadInput("say why it is withdrawn: a withdrawal needs a reason.")
    with Store(data_folder(data), create=False) as store, store.transaction():
        stream = _find(store, from_system(name), counted=not undo)
        if undo:
            restore(store, stream)
        elif stream.id not in read_ledger(store).withdrawn:
            record(store, [Withdrawn(stream.id, from_system(reason).strip())])
        return status(store, stream)


def uncounted(folder: Path) -> list[Status]:
    """What was withdrawn or replaced, and the diverging copies."""
    with Store(folder, create=False) as store:
        ledger = read_ledger(store)
        return [status(store, stream) for stream in _streams(store) if not ledger.counts(stream)]


def status_of(folder: Path, game: str) -> Status:
    with Store(folder, create=False) as store:
        return status(store, GameRepository(store).stream(game))


def why_uncounted(store: Store, stream: Stream) -> str:
    found = status(store, stream)
    if found.instead:
        return f"It is not counted: {found.instead} is. To choose this copy, import it as a replacement."
    return f'It was withdrawn ("{found.reason}"), and is not counted until that is undone.'


def record(store: Store, events: Sequence[LedgerEvent]) -> None:
    ledger, stream = Repository(store, LEDGER), store.stream(LEDGER_ID)
    first = stream.events + 1 if stream else 1
    records = [Record(FORMAT_VERSION, seq, event, at=clock.now()) for seq, event in enumerate(events, first)]
    if stream:
        ledger.change(LEDGER_ID, lambda _: records)
    elif records:
        ledger.create(LEDGER_ID, records, label=None)


def restore(store: Store, stream: Stream) -> None:
    """Counts a stream, in the place of whichever other copy of it was counted.

    For a game that is counted already, it records that the game repeats no other."""
    ledger = read_ledger(store)
    if ledger.counts(stream) and (stream.kind != "game" or stream.id in ledger.restored):
        return
    if stream.kind == "campaign":
        CampaignRepository(store).refuse_namesake(stream.label or "")
    rival = _rival(store, stream)
    record(store, [Restored(stream.id)])
    if rival:
        supersede(store, rival, stream.id, "Another copy was chosen.")


def supersede(store: Store, old: str, new: str, reason: str) -> None:
    """Withdraws a stream in favour of another copy, which takes over a game's table or place."""
    record(store, [Withdrawn(old, reason, new)])
    if (stream := store.stream(new)) and stream.kind == "game":
        TournamentRepository(store).move_link(old, GameRepository(store).filed_opening(new))
        CampaignRepository(store).move_link(old, new)


def _rival(store: Store, stream: Stream) -> str | None:
    ledger = read_ledger(store)
    never_counted = stream.id not in ledger.restored and stream.diverges_from
    rival = ledger.successor(never_counted or stream.id)
    return None if rival == stream.id else rival


def status(store: Store, stream: Stream) -> Status:
    ledger = read_ledger(store)
    named = stream.id, stream.kind, ledger.current(stream).label
    if ledger.counts(stream):
        return Status(*named, counted=True)
    gone, rival = ledger.withdrawn.get(stream.id), _rival(store, stream)
    reason = gone.reason if gone else "It differs from a copy that was stored first."
    return Status(*named, False, reason, None if rival in ledger.withdrawn else rival)


def _streams(store: Store) -> list[Stream]:
    return [stream for kind in _KINDS for stream in store.streams(kind)]


def _find(store: Store, name: str, *, counted: bool) -> Stream:
    """Finds a stream by id or name. Among namesakes, those that are `counted`, or are not, come first."""
    if (stream := store.stream(name)) and stream.kind in _KINDS:
        return stream
    ledger = read_ledger(store)
    labels = {stream: ledger.current(stream).label or stream.id for stream in _streams(store)}
    named = [stream for stream, label in labels.items() if fold(label) == fold(name)]
    named = [stream for stream in named if ledger.counts(stream) == counted] or named
    named = [stream for stream in named if ledger.successor(stream.id) == stream.id] or named
    if not named:
        raise NotFound(f'no game or event is stored as "{name}".{did_you_mean(name, labels.values())}')
    if len(named) > 1:
        ids = ", ".join(f"{stream.id} ({stream.kind})" for stream in named[:10])
        raise BadInput(f'{len(named)} games or events are called "{name}". Use one of their ids: {ids}')
    return named[0]
