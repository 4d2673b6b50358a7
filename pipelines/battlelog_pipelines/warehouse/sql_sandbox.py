"""Running a user's SQL in a child process, with limits on time, memory and rows.

DuckDB's own memory limit and interrupt miss work inside a single function call, and the caller may be
serving a tournament. So the child is watched from outside, and killed if it passes a limit.
"""

import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec
import psutil
import pyarrow as pa

from battlelog_pipelines.warehouse.connection import DamagedFile
from battlelog_schemas import limits
from battlelog_schemas.errors import BadInput

MOST_ROWS = 10_000_000
MEGABYTES = 1024
QUERY_CHARACTERS = 100_000
QUERIES_AT_ONCE = 2
REFUSED, DAMAGED = 2, 3
_WATCH_SECONDS = 0.05
_RUNNING = threading.BoundedSemaphore(QUERIES_AT_ONCE)


class Request(msgspec.Struct, frozen=True):
    folder: str
    query: str
    rows: int
    megabytes: int


@dataclass(frozen=True)
class Answer:
    """A query's result. `truncated` says that rows past the limit were dropped."""

    table: pa.Table
    truncated: bool

    def rows(self) -> list[dict[str, object]]:
        try:
            return list(self.table.to_pylist())
        except (pa.ArrowException, OverflowError, ValueError) as error:
            raise BadInput(
                f"the answer holds a value that cannot be shown ({error}). Cast it to text."
            ) from error


def select(
    folder: Path,
    query: str,
    *,
    rows: int = limits.SQL_ROWS,
    seconds: float = limits.SQL_SECONDS,
    megabytes: int = MEGABYTES,
) -> Answer:
    """Run exactly one SELECT on the warehouse of a data folder. Anything else is BadInput."""
    if not (0 < rows <= MOST_ROWS and seconds > 0):
        raise BadInput(f"the row limit must be from 1 to {MOST_ROWS:,}, and the time limit above 0")
    if len(query) > QUERY_CHARACTERS:
        raise BadInput(f"the query is longer than the limit of {QUERY_CHARACTERS:,} characters")
    text = query.encode(errors="replace").decode()
    request = Request(str(folder.resolve()), text, rows + 1, megabytes)
    command = [sys.executable, "-P", "-m", "battlelog_pipelines.warehouse.sql_worker"]
    pipe = subprocess.PIPE
    if not _RUNNING.acquire(blocking=False):
        raise BadInput(f"{QUERIES_AT_ONCE} other queries are running. Try again in a moment.")
    try:
        with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe) as process:
            output, errors = _watch(process, request, seconds)
    finally:
        _RUNNING.release()
    if process.returncode == DAMAGED:
        raise DamagedFile(output.decode())
    if process.returncode == REFUSED:
        raise BadInput(output.decode())
    if process.returncode:
        last_line = errors.decode(errors="replace").strip().rpartition("\n")[2]
        raise BadInput(f"the query could not be finished. {last_line}".strip())
    table = pa.ipc.open_stream(output).read_all()
    return Answer(table.slice(0, rows), table.num_rows > rows)


def _watch(process: "subprocess.Popen[bytes]", request: Request, seconds: float) -> tuple[bytes, bytes]:
    deadline, child = time.monotonic() + seconds, psutil.Process(process.pid)
    # `communicate` sends no more of its input after a timeout, so it is given a thread and no timeout.
    with ThreadPoolExecutor(1) as thread:
        reply = thread.submit(process.communicate, msgspec.json.encode(request))
        try:
            while time.monotonic() < deadline:
                with suppress(TimeoutError):
                    return reply.result(_WATCH_SECONDS)
                with suppress(psutil.Error):
                    if sum(each.memory_info().rss for each in _family(child)) > request.megabytes * 2**20:
                        raise BadInput(too_much_memory(request))
            raise BadInput(f"the query was stopped at the time limit of {seconds:g} seconds")
        finally:
            for each in _family(child):
                with suppress(psutil.Error):
                    each.kill()


def _family(child: psutil.Process) -> list[psutil.Process]:
    """In a virtual environment on Windows, the child is only a launcher, and its own child does the work."""
    with suppress(psutil.NoSuchProcess):
        return [*child.children(recursive=True), child]
    return []


def too_much_memory(request: Request) -> str:
    return f"the query was stopped at the memory limit of {request.megabytes:,} MB"
