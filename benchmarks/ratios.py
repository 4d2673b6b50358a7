"""Every speed target as a ratio within one run: `make bench`. See docs/performance.md."""

import argparse
import gc
import os
import platform
import sqlite3
import tempfile
from collections.abc import Iterator
from pathlib import Path

import battlelog
from battlelog_events.store.sqlite import Store
from battlelog_schemas.envelope import GAME_DECODER, decode_all
from benchmarks import build_speed, input_growth, log_speed, page_speed, tap_speed
from benchmarks.measuring import HEADING, Figure

PARTS = ("replay", "append", "tap", "startup", "input", "build", "pages")
_DISTINCT_GAMES = 500
_PAGE_GAMES_PER_GAME_BUILT = 5


def figures(scratch: Path, size: int, parts: list[str], repeats: int) -> Iterator[Figure]:
    played = scratch / "played"
    battlelog.simulate(games=min(size // 10, _DISTINCT_GAMES), seed=1, data=played)
    battlelog.build(data=played)
    with Store(played) as store:
        games = {game.id: decode_all(store.read(game.id).bodies, GAME_DECODER) for game in store.streams()}
    gc.freeze()  # Or every rival would pay for the collector going through these.

    measurements = {
        "replay": log_speed.replay_figures(games, played, repeats),
        "append": log_speed.append_figures(games, scratch, repeats),
        "tap": tap_speed.tap_figures(scratch),
        "startup": log_speed.startup_figures(games, scratch, repeats),
        "input": input_growth.growth_figures(repeats),
        "build": build_speed.build_figures(games, scratch, size),
        "pages": page_speed.page_figures(games, played, scratch, size * _PAGE_GAMES_PER_GAME_BUILT, repeats),
    }
    for part in parts:
        yield from measurements[part]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=20_000, help="games in the large build (at least 100)")
    parser.add_argument("--only", choices=PARTS, nargs="+", default=list(PARTS))
    parser.add_argument("--repeats", type=int, default=5, help="turns that each quick rival takes")
    parser.add_argument("--scratch", type=Path, help="a folder on the disk to measure")
    chosen = parser.parse_args()
    if chosen.games < 100 or chosen.repeats < 1:
        parser.error("--games must be at least 100, and --repeats at least 1")

    print(
        f"{os.cpu_count()} {platform.machine()} cores, {platform.system()}, "
        f"Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}\n\n{HEADING}",
        flush=True,
    )
    with tempfile.TemporaryDirectory(prefix="battlelog-bench-", dir=chosen.scratch) as scratch:
        for figure in figures(Path(scratch), chosen.games, chosen.only, chosen.repeats):
            print(figure, flush=True)


if __name__ == "__main__":
    main()
