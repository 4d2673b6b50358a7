"""Kills the server with SIGKILL while tables write, and checks the store before each restart.

python -m benchmarks.kill_nine [KILLS]
"""

import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

from benchmarks.scribes import Scribe, Server

TABLES = 4


def _write(scribe: Scribe, done: threading.Event) -> None:
    while not done.is_set():
        scribe.record()


def run(server: Server, kills: int) -> list[Scribe]:
    scribes, done, random = [Scribe(server, seed) for seed in range(TABLES)], threading.Event(), Random(0)
    with ThreadPoolExecutor(TABLES) as pool:
        writers = [pool.submit(_write, scribe, done) for scribe in scribes]
        try:
            for _ in range(kills):
                before = [len(scribe.acknowledged) for scribe in scribes]
                for scribe, count, writer in zip(scribes, before, writers, strict=True):
                    while len(scribe.acknowledged) == count and not writer.done():
                        time.sleep(0.01)
                time.sleep(random.uniform(0, 0.2))
                server.kill()
                try:
                    for scribe in scribes:
                        scribe.check(server.folder, complete=False)
                finally:
                    server.start()
        finally:
            done.set()
        for writer in writers:
            writer.result()
    for scribe in scribes:
        scribe.check(server.folder, complete=True)
    return scribes


def main(kills: int = 50) -> None:
    with tempfile.TemporaryDirectory() as folder:
        server = Server(Path(folder))
        try:
            scribes = run(server, kills)
        finally:
            server.kill()
    moves, repeats = sum(len(s.acknowledged) for s in scribes), sum(s.repeats for s in scribes)
    print(f"{kills} kills lost none of {moves:,} acknowledged moves, and every chain verified after each.")
    print(f"{repeats} moves had been stored but not acknowledged. Each was resent, and stored once.")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
