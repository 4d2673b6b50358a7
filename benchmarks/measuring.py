"""Timing rivals side by side, and saying how a ratio stands against its target."""

import os
import statistics
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal, NamedTuple

import psutil


@dataclass(frozen=True)
class Figure:
    what: str
    value: float
    bound: Literal["at least", "at most"]
    target: float
    basis: str

    @property
    def holds(self) -> bool:
        return self.value >= self.target if self.bound == "at least" else self.value <= self.target

    def __str__(self) -> str:
        verdict = "holds" if self.holds else "MISSED"
        return f"| {self.what} | {self.value:.2f} | {self.bound} {self.target:g} | {verdict} | {self.basis} |"


HEADING = "| Work | Figure | Target | Verdict | Basis |\n|---|---|---|---|---|"


def side_by_side(repeats: int, *rivals: Callable[[], object]) -> list[float]:
    """The median seconds of each. They take turns, so that a busy moment falls on all alike."""
    times: list[list[float]] = [[] for _ in rivals]
    for _ in range(repeats):
        for rival, its_times in zip(rivals, times, strict=True):
            began = time.perf_counter()
            rival()
            its_times.append(time.perf_counter() - began)
    return [statistics.median(its_times) for its_times in times]


def check_equal(what: str, first: object, *others: object) -> None:
    if any(other != first for other in others):
        raise SystemExit(f"The rivals disagree on {what}, so their times cannot be compared.")


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def whole_process(*arguments: object) -> Cost:
    """Run Python with these arguments. Memory is the peak of the process and its children together."""
    command = [sys.executable, *map(str, arguments)]
    # Bytecode is written as it would be for a user, whatever this shell says.
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    ended, sizes = threading.Event(), [0]

    def sample(pid: int) -> None:
        while not ended.wait(0.2):
            with suppress(psutil.Error):
                parent = psutil.Process(pid)
                sizes.append(sum(p.memory_info().rss for p in (parent, *parent.children(recursive=True))))

    began = time.perf_counter()
    with subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, env=environment
    ) as process:
        threading.Thread(target=sample, args=[process.pid], daemon=True).start()
        _, errors = process.communicate()
    ended.set()
    if process.returncode:
        raise SystemExit(f"{' '.join(command)} failed:\n{errors.decode()}")
    return Cost(time.perf_counter() - began, max(sizes) / 2**20)
