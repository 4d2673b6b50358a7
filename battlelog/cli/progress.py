"""Progress on standard error: a bar in a terminal, and elsewhere a line now and then."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from battlelog.cli.common import warn

_SECONDS_BETWEEN_LINES = 5


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[int, int], None]]:
    """Yields a function to be told how many games are done and how many are due."""
    if not sys.stderr.isatty():
        yield _lines(title)
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(title, total=None)
        yield lambda done, due: bar.update(task, completed=done, total=due)


def _lines(title: str) -> Callable[[int, int], None]:
    last = time.monotonic()

    def report(done: int, due: int) -> None:
        nonlocal last
        if time.monotonic() - last >= _SECONDS_BETWEEN_LINES:
            last = time.monotonic()
            warn(f"{title}: {done:,} of {due:,} games")

    return report
