"""Verifies a log's hash chain, its app dice and a receipt."""

import os
from pathlib import Path
from typing import Any

from msgspec import Struct

from battlelog.app.audit import GameReference
from battlelog.app.data_folder import DataFolder, data_folder
from battlelog.app.game_repository import GameRepository, is_file, open_game
from battlelog_events.formats import jsonl
from battlelog_events.formats.files import from_system, read_bytes
from battlelog_events.formats.text import fold
from battlelog_events.integrity import receipts
from battlelog_events.store import chain
from battlelog_events.store.chain import Log
from battlelog_events.store.ledger import LEDGER, read_ledger
from battlelog_events.store.reader import Reader
from battlelog_events.store.sqlite import Store
from battlelog_events.store.streams import Stream, StreamType
from battlelog_projections.campaign.log import CAMPAIGN
from battlelog_projections.games import GAME, is_log
from battlelog_projections.recorder.evidence import examine_bodies
from battlelog_projections.tournament.fold import TOURNAMENT
from battlelog_schemas.envelope import FORMAT_VERSION, format_of
from battlelog_schemas.errors import BadInput, refuse_newer

_STREAM_TYPES: dict[str, StreamType[Any, Any]] = {
    each.kind: each for each in (GAME, TOURNAMENT, CAMPAIGN, LEDGER)
}
_WITHOUT_RECEIPT = (
    "A consistent log could still have been rewritten by whoever holds it: check it against a receipt "
    "with --receipt."
)


class Verification(Struct, frozen=True):
    """`first_bad_event` is where the chain breaks. `head` is None for a battle file, which has no chain."""

    ok: bool
    events: int
    head: str | None
    message: str
    first_bad_event: int | None = None


def verify(game: GameReference, *, receipt: str | None = None, data: DataFolder = None) -> Verification:
    """Check a game's hash chain and app dice and, given a receipt, that it has not been rewritten since."""
    reference, folder = os.fspath(game), data_folder(data)
    log = _find_log(reference, folder)
    if log is None:
        events = len(open_game(reference, folder).records)
        if receipt is not None:
            raise BadInput("a battle file has no hash chain for a receipt to vouch for.", reference)
        message = "A battle file has no hash chain, so there is nothing to verify."
        return Verification(True, events, None, message)
    events, head = len(log.bodies), chain.head(log.bodies).hex()
    if log.broken:
        return Verification(False, events, head, f"The chain is broken at {log.broken}.", log.broken.seq)
    newest = max(map(format_of, log.bodies), default=0)
    refuse_newer("log", newest, FORMAT_VERSION, reference)
    ok, proof = (True, _WITHOUT_RECEIPT) if receipt is None else _against_receipt(log, receipt, folder)
    dice = examine_bodies(log.bodies)
    told = " ".join([f"The chain is consistent: {events:,} events, head {head}.", proof, *dice.findings])
    return Verification(ok and not dice.broken, events, head, told, dice.broken.seq if dice.broken else None)


def _against_receipt(log: Log, receipt: str, folder: Path) -> tuple[bool, str]:
    checked = receipts.check(log.bodies, receipt)
    if not checked.key:
        return checked.matches, checked.message
    try:
        own = " (this data folder's key)" if checked.key == receipts.own_fingerprint(folder) else ""
    except BadInput:
        own = " (this data folder's own key cannot be read, to compare with it)"
    return checked.matches, f"{checked.message} It was signed by {checked.key}{own}."


def _find_log(reference: str, folder: Path) -> Log | None:
    """A stream's bytes, broken or not. None for a battle file, which has no chain."""
    if is_file(reference):
        data = read_bytes(Path(reference))
        return jsonl.read(data, reference) if is_log(data, reference) else None
    with Store(folder, create=False) as store:
        reference = from_system(reference)
        others = _named(store, reference, TOURNAMENT.kind) or _named(store, reference, CAMPAIGN.kind)
        events = [] if store.labelled(reference) else others
        named = events[0] if len(events) == 1 else None
        return log_of(store, store.stream(reference) or named or GameRepository(store).find(reference))


def _named(store: Store, name: str, kind: str) -> list[Stream]:
    """The counted streams that have this name today, or else any that were opened with it."""
    ledger = read_ledger(store)
    counted = [ledger.current(stream) for stream in store.streams(kind) if ledger.counts(stream)]
    return [each for each in counted if fold(each.label or "") == fold(name)] or store.labelled(name, kind)


def log_of(store: Store, stream: Stream) -> Log:
    """The bytes of a stream of any type, with the first break in its chain."""
    return Reader(store, _STREAM_TYPES[stream.kind]).log(stream.id)
