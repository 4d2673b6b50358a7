"""The SHA-256 chain. It covers stored bytes, never a re-encoding of them."""

from collections.abc import Iterable
from hashlib import sha256

from msgspec import Struct

GENESIS = bytes(32)


def hashes(bodies: Iterable[bytes], previous: bytes = GENESIS) -> list[bytes]:
    return [previous := sha256(previous + body).digest() for body in bodies]


def split(digests: bytes, count: int) -> list[bytes]:
    """The first `count` of some hashes that were written end to end. Any that are lacking are empty."""
    size = len(GENESIS)
    return [digests[start : start + size] for start in range(0, count * size, size)]


def head(bodies: Iterable[bytes]) -> bytes:
    digest = GENESIS
    for body in bodies:
        digest = sha256(digest + body).digest()
    return digest


class Break(Struct, frozen=True):
    """The first event at which a log is not what was written."""

    seq: int
    reason: str

    def __str__(self) -> str:
        return f"event {self.seq}: {self.reason}"


class Log(Struct, frozen=True):
    """A stream's bytes as found in a store or a file, and the first break in its chain, if any."""

    bodies: list[bytes]
    broken: Break | None = None


def check(bodies: list[bytes], claimed: list[bytes], count: int, claimed_head: bytes) -> Break | None:
    """Compare a log with the hash written beside each event, and with its recorded length and head."""
    digests = hashes(bodies)
    for seq, (digest, written) in enumerate(zip(digests, claimed, strict=True), 1):
        if digest != written:
            return Break(seq, "it does not match its hash, so it was changed, moved or removed")
    if len(bodies) != count:
        return Break(min(len(bodies), count) + 1, f"the log should have {count} events and has {len(bodies)}")
    if (digests[-1] if digests else GENESIS) != claimed_head:
        return Break(max(count, 1), "the head hash is not the hash of the last event")
    return None
