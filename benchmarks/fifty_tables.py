"""Many tables write at once, against one table alone at the same pace.

Each table has a spectator, and two phones with the dashboard open. The server starts with macOS's limit on
open files. Beside the many, one more table sends the costliest move that the limits allow, without a pause.

python -m benchmarks.fifty_tables [TABLES] [SECONDS]
"""

import statistics
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from battlelog.server.application import allow_many_open_files
from battlelog_schemas import limits
from benchmarks import dashboards
from benchmarks.measuring import HEADING, Figure
from benchmarks.scribes import BATTLE, Client, Scribe, Server

SECONDS_A_MOVE = 1.0
TABLES_A_REFEREE = 10
OPEN_FILES = 256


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


def _overload(server: Server, done: threading.Event) -> int:
    """Sends fights whose search runs to its limit, and returns how many. Each is undone, to stay dear."""
    scribe, sent = Scribe(server, 0, f"{BATTLE}\nBrute (Gunner): fighting knife"), 0
    target = next(iter(scribe.screen["state"]["models"]))

    def send(**move: str) -> None:
        scribe.record(scribe.next_append() | {"move": move})

    send(type="line", text=f'effect "frenzy" on Brute, for the game: A +{limits.MODIFIER_IN_A_MOVE}')
    while not done.is_set():
        send(type="line", text=f"Brute fights {target} with fighting knife: hit ?")
        send(type="undo")
        sent += 1
    return sent


def run(
    server: Server, tables: int, seconds: float, pace: float = SECONDS_A_MOVE, *, overload: bool = False
) -> tuple[list[float], int]:
    """The seconds that each append took, and how many of the costliest moves were made meanwhile."""
    scribes, done = [Scribe(server, seed) for seed in range(tables)], threading.Event()
    with ThreadPoolExecutor(6 * tables + 1) as pool:
        try:
            readers = []
            for token in dashboards.player_tokens(server, 2 * tables):
                loaded = threading.Event()
                readers.append(pool.submit(dashboards.keep_open, server, token, loaded, done))
                while not loaded.wait(1):
                    if readers[-1].done():
                        readers[-1].result()
            readers += [pool.submit(_follow, server, scribe, done) for scribe in scribes]
            for first in range(0, tables, TABLES_A_REFEREE):
                readers.append(pool.submit(_browse, server, scribes[first : first + TABLES_A_REFEREE], done))
            costly = pool.submit(_overload, server, done) if overload else None
            writers = [pool.submit(_write, scribe, seconds, pace) for scribe in scribes]
            times = [took for writer in writers for took in writer.result()]
        finally:
            done.set()
        for reader in readers:
            reader.result()
    for scribe in scribes:
        scribe.check(server.folder, complete=True)
    return times, costly.result() if costly else 0


def main(tables: int = 50, seconds: int = 60) -> None:
    allow_many_open_files()  # For the phones, which all live in this process.
    with tempfile.TemporaryDirectory() as folder:
        server = Server(Path(folder), OPEN_FILES)
        try:
            run(server, 1, 1, pace=0.05)
            alone, _ = run(server, 1, seconds)
            together, costly = run(server, tables, seconds, overload=True)
        finally:
            server.kill()
    one, many = (1000 * statistics.quantiles(t, n=20, method="inclusive")[-1] for t in (alone, together))
    basis = f"{many:.1f} ms of {len(together):,} appends, against {one:.1f} ms of {len(alone):,}"
    figure = Figure(f"95th-percentile append, {tables} tables over one", many / one, "at most", 5, basis)
    print(f"Nothing was lost, duplicated or misordered. Costliest moves made meanwhile: {costly}.")
    print(f"\n{HEADING}\n{figure}")
    sys.exit(0 if figure.holds else 1)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
