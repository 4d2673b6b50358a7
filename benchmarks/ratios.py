"""Every speed target as a ratio within one run: `make bench`. See docs/development/performance.md."""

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

PARTS = ("replay", "append", "tap", "startup", "input", "growth", "workers", "update", "pages")
_DISTINCT_GAMES = 500


def figures(kept: Path, scratch: Path, chosen: argparse.Namespace) -> Iterator[Figure]:
    played, size, repeats = kept / "played", chosen.games, chosen.repeats
    if not played.exists():
        battlelog.simulate(games=min(size // 10, _DISTINCT_GAMES), seed=1, data=played)
    battlelog.build(data=played)
    with Store(played) as store:
        games = {game.id: decode_all(store.read(game.id).bodies, GAME_DECODER) for game in store.streams()}
    gc.freeze()  # Or every rival would pay for the collector going through these.

    builds = build_speed.Builds(games, scratch, size)
    measurements = {
        "replay": log_speed.replay_figures(games, played, scratch, repeats),
        "append": log_speed.append_figures(games, scratch, repeats),
        "tap": tap_speed.tap_figures(scratch),
        "startup": log_speed.startup_figures(games, scratch, repeats),
        "input": input_growth.growth_figures(repeats),
        "growth": builds.growth_figures(),
        "workers": builds.worker_figures(),
        "update": builds.update_figures(),
        "pages": page_speed.page_figures(played, kept, chosen.page_games, repeats),
    }
    for part, measured in measurements.items():
        if part in chosen.only:
            yield from measured


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=20_000, help="games in the large build")
    parser.add_argument("--page-games", type=int, default=page_speed.LARGE, help="games behind the pages")
    parser.add_argument("--only", choices=PARTS, nargs="+", default=list(PARTS))
    parser.add_argument("--repeats", type=int, default=5, help="turns that each quick rival takes")
    parser.add_argument("--scratch", type=Path, help="a folder on the disk to measure")
    parser.add_argument("--keep", type=Path, help="a folder in which to keep and reuse what is generated")
    chosen = parser.parse_args()
    if min(chosen.games, chosen.page_games) < 100 or chosen.repeats < 1:
        parser.error("--games and --page-games must be at least 100, and --repeats at least 1")

    print(
        f"{os.cpu_count()} {platform.machine()} cores, {platform.system()}, "
        f"Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}\n\n{HEADING}",
        flush=True,
    )
    with tempfile.TemporaryDirectory(prefix="battlelog-bench-", dir=chosen.scratch) as scratch:
        for figure in figures(chosen.keep or Path(scratch), Path(scratch), chosen):
            print(figure, flush=True)


if __name__ == "__main__":
    main()
