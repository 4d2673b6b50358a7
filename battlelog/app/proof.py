"""Checks a player's receipt against the stored logs, and keeps in the ledger what it proves.

Anyone can work out a code for a forged log, and sign it with a key of their own. So only a receipt signed
with this data folder's key changes anything by itself. Any other needs the organiser to trust it.
"""

from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from battlelog.app import withdrawals
from battlelog.app.verification import log_of
from battlelog.app.withdrawals import Status
from battlelog_events.integrity import receipts
from battlelog_events.store.ledger import read_ledger
from battlelog_events.store.sqlite import Store
from battlelog_schemas.errors import BadInput, NotFound, StorageError
from battlelog_schemas.ledger import Restored, Vouched


class CheckedLog(Struct, frozen=True):
    status: Status
    matches: bool
    message: str


class Proof(Struct, frozen=True):
    """A receipt, and every stored copy of the log that it was given for, the one that counts first.

    `needs_trust` means that the organiser's word would vouch for a log, or put another copy in its place.
    """

    logs: list[CheckedLog]
    key: str | None
    signed_here: bool
    needs_trust: bool


class Vouching(Struct, frozen=True):
    """What receipts have shown of a log: that its first `events` are unchanged, or, if `failed`, are not."""

    events: int = 0
    signed_here: bool = False
    failed: bool = False


def check_receipt(folder: Path, typed: str, *, trusted: bool = False) -> Proof:
    """Checks a receipt against every stored copy of the log that it names.

    `trusted` is the organiser's word that it is the receipt that the player left with.
    """
    code = receipts.read(typed)
    signed_here = code.key is not None and code.key == receipts.own_fingerprint(folder)
    with Store(folder, create=False) as store:
        logs = _checked_logs(store, code)
        proven = next((log.status for log in logs if log.matches), None)
        needs_trust = proven is not None and _proves_more(store, proven, code, signed_here)
        if proven and needs_trust and (trusted or (signed_here and _may_count_without_trust(store, proven))):
            _record(store, proven, Vouched(proven.id, code.short, signed_here))
            logs, needs_trust = _checked_logs(store, code), False
        elif signed_here and not proven:
            _record_failure(store, [log.status for log in logs if log.status.counted], code)
    return Proof(logs, code.key, signed_here, needs_trust)


def vouching(folder: Path, stream: str, bodies: list[bytes]) -> Vouching:
    """Checks a log again against the receipt that the ledger keeps for it."""
    with Store(folder, create=False) as store:
        return _vouching(store, stream, bodies)


def _vouching(store: Store, stream: str, bodies: list[bytes] | None = None) -> Vouching:
    if (vouched := read_ledger(store).vouched.get(stream)) is None:
        return Vouching()
    checked = receipts.check(store.read(stream).bodies if bodies is None else bodies, vouched.receipt)
    return Vouching(checked.events, vouched.signed_here, not checked.matches)


def _checked_logs(store: Store, code: receipts.Code) -> list[CheckedLog]:
    streams = {each.id: each for each in store.all_streams() if each.kind in ("game", "tournament")}
    named = [each for each in streams.values() if code.is_for(each.diverges_from or each.id)]
    named = named or [each for each in streams.values() if each.diverges_from and code.is_for(each.id)]
    if not named:
        raise NotFound(
            "this receipt is for no game or event stored here. If its log should be here, it has been "
            "removed or given another id."
        )
    statuses = [withdrawals.status(store, stream) for stream in named]
    rivals = {each.instead for each in statuses if each.instead} - {each.id for each in statuses}
    statuses += [withdrawals.status(store, streams[rival]) for rival in sorted(rivals)]
    logs = []
    for status in sorted(statuses, key=lambda status: not status.counted):
        log = log_of(store, streams[status.id])
        if log.broken:
            logs.append(CheckedLog(status, False, f"Its hash chain is broken at {log.broken}."))
        else:
            checked = receipts.check(log.bodies, code.short)
            logs.append(CheckedLog(status, checked.matches, checked.message))
    return logs


def _proves_more(store: Store, proven: Status, code: receipts.Code, signed_here: bool) -> bool:
    """Whether the receipt proves a copy that does not count, or more of the one that does."""
    if not proven.counted:
        return proven.instead is not None
    earlier = _vouching(store, proven.id)
    return earlier.failed or (signed_here, code.events) > (earlier.signed_here, earlier.events)


def _may_count_without_trust(store: Store, proven: Status) -> bool:
    """A receipt must not undo the organiser's own choice of a copy, or outweigh another receipt."""
    if proven.counted:
        return not _vouching(store, proven.id).failed
    rival = _vouching(store, proven.instead or "")
    return proven.id not in read_ledger(store).withdrawn and (rival.failed or not rival.events)


def _record_failure(store: Store, counted: list[Status], code: receipts.Code) -> None:
    """Keeps a receipt that was signed here and matches no copy, so that the log goes on failing it."""
    if len(counted) == 1 and not _vouching(store, counted[0].id).failed:
        with suppress(StorageError), store.transaction():  # The answer is shown even if the disk is full.
            withdrawals.record(store, [Vouched(counted[0].id, code.short, signed_here=True)])


def _record(store: Store, proven: Status, vouched: Vouched) -> None:
    with store.transaction():
        if (stream := store.stream(proven.id)) is None or withdrawals.status(store, stream) != proven:
            raise BadInput("another copy was chosen meanwhile. Check the receipt again.")
        withdrawals.record(store, [vouched])
        if proven.instead:
            withdrawals.record(store, [Restored(proven.id)])
            withdrawals.supersede(store, proven.instead, proven.id, "A receipt proved another copy.")
