"""Reads and writes the log file: an event and its hash a line, then a trailer.

See docs/reference/log-format.md.
"""

import json
import re

from battlelog_events.formats.decoding import check_lines
from battlelog_events.store import chain
from battlelog_events.store.chain import Break, Log
from battlelog_schemas import limits
from battlelog_schemas.envelope import FORMAT_VERSION, format_of
from battlelog_schemas.errors import BadInput, refuse_newer

_EVENT = re.compile(rb'(\{.*),"hash":"([0-9a-f]{64})"\}', re.DOTALL)
_TRAILER = re.compile(rb'\{"count":(0|[1-9]\d{0,8}),"head":"([0-9a-f]{64})"\}')


def write(bodies: list[bytes]) -> bytes:
    digests = chain.hashes(bodies)
    lines = [
        b'%s,"hash":"%s"}\n' % (body[:-1], digest.hex().encode())
        for body, digest in zip(bodies, digests, strict=True)
    ]
    head = digests[-1] if digests else chain.GENESIS
    return b"".join(lines) + b'{"count":%d,"head":"%s"}\n' % (len(bodies), head.hex().encode())


def read(data: bytes, source: str) -> Log:
    """Reads a log and finds the first break in its chain. Ignores line ends, blank lines and a BOM."""
    try:
        # Not `decoding.decode`, which tidies text: the hashes are over the exact bytes, even damaged.
        data = data.decode(json.detect_encoding(data), "surrogateescape").encode(errors="surrogateescape")
    except UnicodeError as error:
        raise BadInput("is not a text file", source) from error
    check_lines(max(data.count(b"\n"), data.count(b"\r")), source)
    lines = [line for raw in data.splitlines() if (line := raw.strip())]
    if len(lines) > limits.EVENTS_IN_A_GAME + 1:
        raise BadInput(f"has more than the limit of {limits.EVENTS_IN_A_GAME:,} events", source)
    # Only a log whose every event claims a newer format is newer. A single such line is tampering.
    if lines and format_of(lines[0]) > FORMAT_VERSION:
        refuse_newer("log", min(map(format_of, lines[:-1] or lines)), FORMAT_VERSION, source, 1)
    if not any(b'"hash"' in line or b'"head"' in line for line in lines):
        raise BadInput("is not a battlelog event log: no line has a hash", source, 1)

    bodies: list[bytes] = []
    claimed: list[bytes] = []
    for line in lines:
        if not (event := _EVENT.fullmatch(line)):
            break
        bodies.append(event[1] + b"}")
        claimed.append(bytes.fromhex(event[2].decode()))

    rest = lines[len(bodies) :]
    if len(rest) == 1 and (trailer := _TRAILER.fullmatch(rest[0])):
        return Log(bodies, chain.check(bodies, claimed, int(trailer[1]), bytes.fromhex(trailer[2].decode())))
    earlier = chain.check(bodies, claimed, len(bodies), claimed[-1] if claimed else chain.GENESIS)
    reason = (
        "this line is neither an event as battlelog writes it nor the closing trailer"
        if rest
        else "the closing trailer is missing, so the log may have been cut short here"
    )
    return Log(bodies, earlier or Break(len(bodies) + 1, reason))
