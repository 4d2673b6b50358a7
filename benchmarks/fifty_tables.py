"""Many tables write at once while spectators read, against one table alone at the same pace.

python -m benchmarks.fifty_tables [TABLES] [SECONDS]
"""

import statistics
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.measuring import HEADING, Figure
from benchmarks.scribes import Client, Scribe, Server

SECONDS_A_MOVE = 1.0
TABLES_A_REFEREE = 10


def _write(scribe: Scribe, seconds: float, pace: float) -> list[float]:
    times, deadline = [], time.monotonic() + seconds
    time.sleep(scribe.random.uniform(0, pace))
    while time.monotonic() < deadline:
        times.append(scribe.record())
        time.sleep(scribe.random.uniform(0.5, 1.5) * pace)
    return times


def _follow(server: Server, scribe: Scribe, done: threading.Event) -> None:
    """A spectator must be shown every event once, in order."""
    client, seen = Client(server, f"spectator of {scribe.game}"), 0
    while not done.is_set() or seen < scribe.screen["seq"]:
        for record in client.ask(f"{scribe.path}/events?after={seen}&wait=3")["events"]:
            seen += 1
            if record["seq"] != seen:
                raise SystemExit(f"A spectator was shown event {record['seq']} in place of {seen}.")


def _browse(server: Server, scribes: list[Scribe], done: threading.Event) -> None:
    client = Client(server, f"referee of {scribes[0].game}")
    while not done.wait(1):
        scribes = [*scribes[1:], scribes[0]]
        for part in ("state", "audit"):
            client.ask(f"{scribes[0].path}/{part}")


def run(server: Server, tables: int, seconds: float, pace: float = SECONDS_A_MOVE) -> list[float]:
    """The seconds that each append took."""
    scribes, done = [Scribe(server, seed) for seed in range(tables)], threading.Event()
    with ThreadPoolExecutor(3 * tables) as pool:
        readers = [pool.submit(_follow, server, scribe, done) for scribe in scribes]
        for first in range(0, tables, TABLES_A_REFEREE):
            readers.append(pool.submit(_browse, server, scribes[first : first + TABLES_A_REFEREE], done))
        try:
            writers = [pool.submit(_write, scribe, seconds, pace) for scribe in scribes]
            times = [took for writer in writers for took in writer.result()]
        finally:
            done.set()
        for reader in readers:
            reader.result()
    for scribe in scribes:
        scribe.check(server.folder, complete=True)
    return times


def main(tables: int = 50, seconds: int = 60) -> None:
    with tempfile.TemporaryDirectory() as folder:
        server = Server(Path(folder))
        try:
            run(server, 1, 1, pace=0.05)
            alone, together = run(server, 1, seconds), run(server, tables, seconds)
        finally:
            server.kill()
    one, many = (1000 * statistics.quantiles(times, n=20)[-1] for times in (alone, together))
    basis = f"{many:.1f} ms of {len(together):,} appends, against {one:.1f} ms of {len(alone):,}"
    figure = Figure(f"95th-percentile append, {tables} tables over one", many / one, "at most", 5, basis)
    print(f"Nothing was lost, duplicated or misordered.\n\n{HEADING}\n{figure}")
    sys.exit(0 if figure.holds else 1)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
