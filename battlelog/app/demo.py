"""Fills a data folder with simulated play, to show what battlelog does."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path

from battlelog.app.demo_tournaments import EVENTS, fill
from battlelog.app.games import games
from battlelog.app.simulation import simulate
from battlelog.app.tournament_repository import TournamentRepository
from battlelog.app.warehouse import build
from battlelog_events.store.sqlite import Store

GAMES = 200
SEED = 1

Progress = Callable[[str], AbstractContextManager[Callable[[int, int], None] | None]]
"""Given the title of a stage, it yields a function to be told how many games are done and due."""


def prepare(folder: Path, announce: Callable[[str], None], progress: Progress) -> None:
    """Simulates games and builds the warehouse, skipping what is done. It adds nothing to real play."""
    from battlelog_pipelines.warehouse import freshness

    if _holds_real_play(folder):
        announce(f"{folder} holds real play, so no simulated games are added. Give --data an empty folder.")
    else:
        _fill(folder, announce, progress)
    if freshness(folder).stale:
        announce("Building the warehouse.")
        with progress("Building") as report:
            build(progress=report, data=folder)


def _fill(folder: Path, announce: Callable[[str], None], progress: Progress) -> None:
    if len(games(data=folder)) < GAMES:
        announce(f"Simulating {GAMES} games in {folder}.")
        with progress("Simulating") as report:
            simulate(GAMES, SEED, progress=report, data=folder)
    with Store(folder) as store:
        if len(store.streams("tournament")) < len(EVENTS):
            announce("Simulating a finished tournament and one in progress.")
            with progress("Tournaments") as report:
                fill(store, SEED, report or (lambda done, due: None))


def _holds_real_play(folder: Path) -> bool:
    with Store(folder, create=False) as store:
        tournaments = TournamentRepository(store).readable()
    origins = [*(each.opened.origin for each in tournaments), *(game.origin for game in games(data=folder))]
    return any(origin != "simulated" for origin in origins)
