"""Keeps the statistics up to date from a running server, without holding up the games on it."""

import subprocess
import sys
import threading
import time
from contextlib import suppress
from functools import cache
from pathlib import Path

import psutil

# A live game changes with every tap, so builds rest in proportion to how long they take.
REST_FOR_EACH_SECOND_OF_WORK = 2
REST_AFTER_FAILURE_SECONDS = 60
_LOW_PRIORITY = psutil.BELOW_NORMAL_PRIORITY_CLASS if sys.platform == "win32" else 5


class Refresher:
    """Runs one build at a time, in a process of low priority. `failure` says why the last one failed."""

    def __init__(self, folder: Path) -> None:
        self.failure: str | None = None
        self._folder = folder
        self._building = threading.Lock()
        self._rest_until = 0.0

    @property
    def building(self) -> bool:
        return self._building.locked()

    def start(self) -> None:
        """Starts a build and returns at once. It does nothing during a build, or in the rest after one."""
        if time.monotonic() >= self._rest_until and self._building.acquire(blocking=False):
            threading.Thread(target=self._build, daemon=True).start()

    def _build(self) -> None:
        began = time.monotonic()
        try:
            self.failure = _run_build(self._folder)
        except OSError as error:
            self.failure = error.strerror
        finally:
            now = time.monotonic()
            rest = (
                REST_AFTER_FAILURE_SECONDS if self.failure else REST_FOR_EACH_SECOND_OF_WORK * (now - began)
            )
            self._rest_until = now + rest
            self._building.release()


@cache
def refresher(folder: Path) -> Refresher:
    return Refresher(folder)


def _run_build(folder: Path) -> str | None:
    """Returns the build's error, if any. Status 1 means only that it set a broken game aside."""
    command = [sys.executable, "-P", "-m", "battlelog", "build", "--data", str(folder)]
    with subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, errors="replace"
    ) as build:
        with suppress(psutil.Error):
            psutil.Process(build.pid).nice(_LOW_PRIORITY)
        errors = build.communicate()[1]
    if build.returncode in (0, 1) and "Traceback" not in errors:
        return None
    return errors.strip().rpartition("\n")[2] or "The build was stopped."
