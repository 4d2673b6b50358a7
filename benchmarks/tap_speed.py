"""The server's time for a tap late in a game, against one at its start."""

import statistics
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measuring import Figure
from benchmarks.scribes import Scribe, Server

_LATE_ROUND = 6


def tap_figures(scratch: Path) -> Iterator[Figure]:
    """Two games take turns, so that a busy moment falls on both. Each is timed through one whole round."""
    server = Server(scratch / "taps")
    try:
        early, late = Scribe(server, 0), Scribe(server, 0)
        while _round(late) < _LATE_ROUND:
            late.record()
            time.sleep(0.02)  # Stay under the rate limit, whose refusals would be timed.
        first, sixth = [], []
        while _round(early) <= 1 and _round(late) == _LATE_ROUND:
            first.append(early.record())
            sixth.append(late.record())
            time.sleep(0.02)
    finally:
        server.kill()
    one, six = (1000 * statistics.median(times) for times in (first, sixth))
    basis = f"{six:.1f} ms against {one:.1f} ms, over {len(first)} taps, at {late.screen['seq']:,} events"
    yield Figure(f"A tap in round {_LATE_ROUND} over one in round 1", six / one, "at most", 1.5, basis)


def _round(scribe: Scribe) -> int:
    return int(scribe.screen["state"]["round"])
