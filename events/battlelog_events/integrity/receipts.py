"""Issues and checks receipts: codes that let a player detect a rewritten log.

See docs/reference/log-format.md.
"""

import base64
import os
import re
from hashlib import sha256
from pathlib import Path

import msgspec
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from battlelog_events.formats import text
from battlelog_events.store import chain
from battlelog_schemas.errors import BadInput, StorageError

KEY_FILE = "signing.key"

_PAGE = "/receipt?code="
_SIGNED_PREFIX = "battlelog receipt 1\n"
# Base 32 has no 0, 1 or 8, so whoever typed one meant a letter.
_LOOK_ALIKES = str.maketrans("018", "OIB", "-")
_CODE = re.compile(r"([1-9]\d{0,8})-([A-Z0-9-]+)(?:\.([A-Z2-7]{154}))?")


class Receipt(msgspec.Struct, frozen=True):
    """A receipt. `code` is short enough to write down; `signed` adds the public key and the signature."""

    game: str
    events: int
    code: str
    signed: str
    key: str

    def qr_data_uri(self, address: str) -> str:
        """A QR code that opens the page which checks this receipt, on the server at `address`."""
        import segno

        link = f"{address}{_PAGE}{self.signed}"
        return str(segno.make_qr(link).svg_data_uri(scale=5, light="white"))


class Code(msgspec.Struct, frozen=True):
    """A receipt as it was typed. `key` is the signer's fingerprint, or None for a short code."""

    events: int
    letters: str
    key: str | None

    @property
    def short(self) -> str:
        return _short_code(self.events, self.letters)

    def is_for(self, stream_id: str) -> bool:
        return _game_letters(stream_id) == self.letters[:4]


class ReceiptCheck(msgspec.Struct, frozen=True):
    """The result of checking a receipt. `key` is the signer's fingerprint, or None for a short code."""

    matches: bool
    events: int
    key: str | None
    message: str


def issue(folder: Path, bodies: list[bytes]) -> Receipt:
    """Signs a log as it stands, with the data folder's key. The first receipt creates the key."""
    key, game = _signing_key(folder), _stream_id(bodies)
    code = _short_code(len(bodies), _game_letters(game) + _head_letters(bodies))
    public = key.public_key().public_bytes_raw()
    signature = key.sign((_SIGNED_PREFIX + code).encode())
    return Receipt(game, len(bodies), code, f"{code}.{_base32(public + signature)}", _fingerprint(public))


def check(bodies: list[bytes], typed: str) -> ReceiptCheck:
    """Compares a log with a receipt. A mistyped receipt raises `BadInput`, and so accuses nobody."""
    events, letters, key = msgspec.structs.astuple(read(typed))
    if len(bodies) >= events and _head_letters(bodies[:events]) == letters[4:]:
        later = f" It does not cover the {len(bodies) - events} added since." if len(bodies) > events else ""
        message = f"The receipt matches: events 1 to {events} are unchanged.{later}"
        return ReceiptCheck(True, events, key, message)
    if bodies and _game_letters(_stream_id(bodies)) != letters[:4]:
        problem = "it was given for another game, or this game's id has been changed"
    elif len(bodies) < events:
        problem = (
            f"it covers {events} events and this log has {len(bodies)}, so the log was cut short or is older"
        )
    else:
        problem = f"something in events 1 to {events} was rewritten after it was given"
    return ReceiptCheck(False, events, key, f"The receipt does not match: {problem}.")


def own_fingerprint(folder: Path) -> str | None:
    if not (folder / KEY_FILE).exists():
        return None
    return _fingerprint(_signing_key(folder).public_key().public_bytes_raw())


def read(typed: str) -> Code:
    """Reads a short code, a signed one, or the link in a QR code."""
    match = _CODE.fullmatch(text.plain(typed.rpartition(_PAGE)[2]).upper().replace(" ", "-"))
    if match is None:
        raise BadInput("this is not a receipt. One looks like 57-ABCD-EFGH-IJKL-MNOP-QRST-UVWX-YZ23")
    events, letters = int(match[1]), match[2].translate(_LOOK_ALIKES)
    code = _short_code(events, letters[:24])
    if len(letters) != 28 or not code.endswith(letters[24:]):
        raise BadInput("this receipt was mistyped: its last four characters do not fit the rest")
    return Code(events, letters[:24], _signer(code, match[3]) if match[3] else None)


def _signer(code: str, proof: str) -> str:
    decoded = base64.b32decode(proof + "=" * 6)
    # Decoding ignores the last character's two spare bits, so a typo there would pass the signature check.
    if _base32(decoded) != proof:
        raise BadInput("this receipt was mistyped: its last character is wrong")
    public, signature = decoded[:32], decoded[32:]
    try:
        Ed25519PublicKey.from_public_bytes(public).verify(signature, (_SIGNED_PREFIX + code).encode())
    except (InvalidSignature, ValueError):
        raise BadInput("this receipt's signature is wrong: it was mistyped or forged") from None
    return _fingerprint(public)


def _short_code(events: int, letters: str) -> str:
    check_letters = _base32(sha256(f"{events}-{letters}".encode()).digest())[:4]
    return f"{events}-{_in_fours(letters + check_letters)}"


def _game_letters(game: str) -> str:
    return _base32(sha256(game.encode()).digest())[:4]


def _head_letters(bodies: list[bytes]) -> str:
    return _base32(chain.head(bodies))[:20]


def _fingerprint(public: bytes) -> str:
    return _in_fours(_base32(sha256(public).digest())[:20])


def _base32(data: bytes) -> str:
    return base64.b32encode(data).decode().rstrip("=")


def _in_fours(letters: str) -> str:
    return "-".join(re.findall(".{1,4}", letters))


class _Opening(msgspec.Struct):
    id: str


class _FirstRecord(msgspec.Struct):
    event: _Opening


def _stream_id(bodies: list[bytes]) -> str:
    try:
        return msgspec.json.decode(bodies[0], type=_FirstRecord).event.id
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        return ""


def _signing_key(folder: Path) -> Ed25519PrivateKey:
    path = folder / KEY_FILE
    try:
        if not path.exists():
            _create_key(path)
        return Ed25519PrivateKey.from_private_bytes(bytes.fromhex(path.read_text()))
    except OSError as error:
        raise StorageError(f"the signing key cannot be used: {error.strerror}", str(path)) from error
    except ValueError:
        cause = "the signing key is damaged. Restore it, or delete it to make a new one."
        raise BadInput(cause, str(path)) from None


def _create_key(path: Path) -> None:
    """Creates the key atomically, readable by its owner only. A lock keeps two callers to one key."""
    from filelock import FileLock

    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_suffix(".lock")):
        if path.exists():
            return
        draft = path.with_suffix(".new")
        with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "w") as file:
            file.write(Ed25519PrivateKey.generate().private_bytes_raw().hex())
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
