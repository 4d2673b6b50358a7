"""Serves a demo of simulated play."""

from collections.abc import Callable
from contextlib import nullcontext

from battlelog.app.data_folder import DataFolder, data_folder
from battlelog.app.demo import Progress, prepare
from battlelog.server import serve as server, sockets
from battlelog_dashboard.network import LOOPBACK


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
    folder = data_folder(data)
    if serve:
        # Better to hear now that the port is taken than after the wait.
        sockets.listen(LOOPBACK, port).close()
    prepare(folder, announce, progress)
    if serve:
        server.serve(port, announce=announce, data=folder)
    else:
        announce(f'Ready. To look: battlelog serve --data "{folder}"')
