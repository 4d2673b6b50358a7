"""Lets ordinary requests from tables go first, since all of a process's threads share one interpreter."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

# Seconds of a thread's own processor time.
_ORDINARY_WORK = 0.02
_WORK_BETWEEN_WAITS = 0.002
# Long work may hold a lock that a table is waiting for, so it never waits for good.
_LONGEST_WAIT = 0.05


class _Turn(threading.local):
    urgent = False
    ends = _ORDINARY_WORK


class Priority:
    def __init__(self) -> None:
        self._urgent = 0
        self._quiet = threading.Condition()
        self._turn = _Turn()

    @contextmanager
    def request(self, *, urgent: bool) -> Iterator[None]:
        """Long audits wait for an `urgent` request, until it turns out to be long itself."""
        self._turn.ends = time.thread_time() + _ORDINARY_WORK
        self._set_urgent(urgent)
        try:
            yield
        finally:
            self._set_urgent(False)

    def give_way(self) -> None:
        """Waits for urgent requests, if this thread has had its turn. The audit calls it between trials."""
        if time.thread_time() > self._turn.ends:
            self._set_urgent(False)
            with self._quiet:
                self._quiet.wait_for(lambda: not self._urgent, _LONGEST_WAIT)
            self._turn.ends = time.thread_time() + _WORK_BETWEEN_WAITS

    def _set_urgent(self, urgent: bool) -> None:
        with self._quiet:
            self._urgent += urgent - self._turn.urgent
            self._turn.urgent = urgent
            if not self._urgent:
                self._quiet.notify_all()


PRIORITY = Priority()
