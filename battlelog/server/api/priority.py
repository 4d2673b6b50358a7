"""Lets ordinary requests from tables go first, since all of a process's threads share one interpreter."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

# Seconds of a thread's own processor time.
_ORDINARY_WORK = 0.02
_WORK_BETWEEN_WAITS = 0.001
# Seconds on the clock. Long work may hold a lock that a table is waiting for, so it never waits for good.
_LONGEST_WAIT = 0.03
_IN_TRANSIT = 0.003


class _Turn(threading.local):
    ends = _ORDINARY_WORK


class Priority:
    def __init__(self) -> None:
        self._urgent_threads: set[int] = set()
        self._quiet_at = 0.0
        self._turn = _Turn()

    def in_transit(self) -> None:
        """Notes that a table's request is on its way to a worker, or its reply on the way back."""
        self._quiet_at = time.monotonic() + _IN_TRANSIT

    @contextmanager
    def request(self, *, urgent: bool) -> Iterator[None]:
        """Long audits wait for an `urgent` request, until it turns out to be long itself."""
        self._turn.ends = time.thread_time() + _ORDINARY_WORK
        if urgent:
            self._urgent_threads.add(threading.get_ident())
        try:
            yield
        finally:
            if urgent:
                self.in_transit()
                self._urgent_threads.discard(threading.get_ident())

    def give_way(self) -> None:
        """Waits for urgent requests, if this thread has had its turn. The audit calls it as it works."""
        if time.thread_time() > self._turn.ends:
            self._urgent_threads.discard(threading.get_ident())
            deadline = time.monotonic() + _LONGEST_WAIT
            while (now := time.monotonic()) < deadline and (self._urgent_threads or now < self._quiet_at):
                time.sleep(_IN_TRANSIT)
            if now >= deadline:
                self._turn.ends = time.thread_time() + _WORK_BETWEEN_WAITS


PRIORITY = Priority()
