"""Filling a data folder with simulated play, to show what battlelog does."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from battlelog.app.data_folder import DataFolder, data_folder
from battlelog.app.games import games
from battlelog.app.simulation import simulate
from battlelog.app.warehouse import build
from battlelog.server import serve as server

GAMES = 200
SEED = 1

Progress = Callable[[str], AbstractContextManager[Callable[[int, int], None] | None]]
"""Given the title of a stage, it yields a function to be told how many games are done and due."""


def demo(
    port: int = server.DEFAULT_PORT,
    *,
    serve: bool = True,
    announce: Callable[[str], None] = print,
    progress: Progress = lambda _: nullcontext(),
    data: DataFolder = None,
) -> None:
    """Fill a folder with simulated games, build the warehouse and serve. Stages already done are skipped.

    Nothing is added to a folder that holds a real game or tournament.
    """
    from battlelog.server import listening
    from battlelog_pipelines.warehouse import freshness

    folder = data_folder(data)
    if serve:
        # Better to hear now that the port is taken than after the wait.
        listening.listen(listening.LOOPBACK, port).close()
    if _holds_real_play(folder):
        announce(f"{folder} holds real play, so no simulated games are added. Give --data an empty folder.")
    else:
        _fill(folder, announce, progress)
    if freshness(folder).stale:
        announce("Building the warehouse.")
        with progress("Building") as report:
            build(progress=report, data=folder)
    if serve:
        server.serve(port, announce=announce, data=folder)
    else:
        announce(f'Ready. To look: battlelog serve --data "{folder}"')


def _fill(folder: Path, announce: Callable[[str], None], progress: Progress) -> None:
    from battlelog_events.store.sqlite import Store
    from battlelog_pipelines.tournaments.demo import EVENTS, fill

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
    from battlelog_events.store.sqlite import Store
    from battlelog_projections.tournament.streams import readable

    with Store(folder, create=False) as store:
        origins: set[str | None] = {tournament.opened.origin for tournament in readable(store)}
    return bool((origins | {game.origin for game in games(data=folder)}) - {"simulated"})
