"""Checks a player's receipt against the stored logs, and keeps in the ledger what it proves.

Anyone can work out a code for a forged log, and sign it with a key of their own. So only a receipt signed
with this data folder's key changes anything by itself. Any other needs the organiser to trust it.
"""

from pathlib import Path

from msgspec import Struct

from battlelog.app import withdrawals
from battlelog.app.verification import log_of
from battlelog.app.withdrawals import Status
from battlelog_events.integrity import receipts
from battlelog_events.store.ledger import read_ledger
from battlelog_events.store.sqlite import Store
from battlelog_schemas.errors import BadInput, NotFound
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
        news = proven is not None and _proves_more(store, proven, code, signed_here)
        if proven and news and (trusted or (signed_here and _may_count_without_trust(store, proven))):
            _record(store, proven, Vouched(proven.id, code.short, signed_here))
            logs, news = _checked_logs(store, code), False
    return Proof(logs, code.key, signed_here, news)


def vouching(folder: Path, stream: str, bodies: list[bytes]) -> Vouching:
    """Checks a log again against the last receipt that vouched for it."""
    with Store(folder, create=False) as store:
        vouched = read_ledger(store).vouched.get(stream)
    if vouched is None:
        return Vouching()
    checked = receipts.check(bodies, vouched.receipt)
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
    earlier = read_ledger(store).vouched.get(proven.id)
    if earlier is None:
        return True
    return (signed_here, code.events) > (earlier.signed_here, receipts.read(earlier.receipt).events)


def _may_count_without_trust(store: Store, proven: Status) -> bool:
    """An old receipt must not undo the organiser's own choice of a copy, or outweigh another receipt."""
    ledger = read_ledger(store)
    return proven.counted or (proven.id not in ledger.withdrawn and proven.instead not in ledger.vouched)


def _record(store: Store, proven: Status, vouched: Vouched) -> None:
    with store.transaction():
        if (stream := store.stream(proven.id)) is None or withdrawals.status(store, stream) != proven:
            raise BadInput("another copy was chosen meanwhile. Check the receipt again.")
        withdrawals.record(store, [vouched])
        if proven.instead:
            withdrawals.record(store, [Restored(proven.id)])
            withdrawals.supersede(store, proven.instead, proven.id, "A receipt proved another copy.")
