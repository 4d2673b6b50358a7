"""Running one function over many batches with Beam, in this process or on a Dask cluster."""

import logging
import tempfile
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from battlelog_schemas.errors import BadInput

T = TypeVar("T")

MOST_WORKERS = 256
CONNECT_SECONDS = 15
_LOOK_SECONDS = 0.5
_IN_PROCESS = "--runner=FnApiRunner"
# With larger partitions, Dask hands every batch to one worker.
_DASK = ("--runner=apache_beam.runners.dask.dask_runner.DaskRunner", "--dask_partition_size=1")


@dataclass(frozen=True)
class Runner:
    """Where the work runs. Beam's own flags in `options` come last, so they can name another runner."""

    workers: int = 1
    scheduler: str | None = None
    options: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not 1 <= self.workers <= MOST_WORKERS:
            raise BadInput(f"--workers must be from 1 to {MOST_WORKERS}, not {self.workers}")
        if self.scheduler and self.workers > 1:
            raise BadInput("give --workers to start a cluster or --scheduler to use one, not both")
        if self.options:
            with quietly():
                _check_options(self.options)

    def run(self, work: Callable[[T], None], batches: Sequence[T]) -> None:
        """`work` must write its results itself, and be safe to repeat: Dask reruns a lost worker's batches.

        The pipeline is one straight line because Beam's Dask runner silently drops side branches.
        """
        if not batches:
            return
        with quietly(), ExitStack() as stack:
            flags = [_IN_PROCESS]
            workers = min(self.workers, len(batches))
            if self.scheduler or workers > 1:
                address = self.scheduler or stack.enter_context(_loopback_cluster(workers))
                stack.enter_context(_watched(address))
                flags = [*_DASK, f"--dask_client_address={address}"]
                work = partial(_failing_plainly, work)
            _run_pipeline(work, batches, [*flags, *self.options])


@contextmanager
def meanwhile(look: Callable[[], None]) -> Iterator[None]:
    """Call `look` now and then from another thread. Dask's runner has no metrics to tell progress by."""
    over = threading.Event()

    def watch() -> None:
        while not over.wait(_LOOK_SECONDS):
            # A fault that lasts will stop the run itself.
            with suppress(BadInput):
                look()

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        over.set()
        watcher.join()


@contextmanager
def quietly() -> Iterator[None]:
    """Beam warns about cloud libraries that we do not use, and then makes Dask log every connection."""
    before = logging.root.manager.disable
    logging.disable(logging.WARNING)
    # It would print a traceback for an error that it then raises.
    logging.getLogger("apache_beam.runners.common").setLevel(logging.CRITICAL)
    try:
        yield
    finally:
        logging.disable(before)


def _failing_plainly(work: Callable[[T], None], batch: T) -> None:
    """Dask's client waits for ever for an error that it cannot unpickle, so only the message is sent."""
    try:
        work(batch)
    except BadInput as error:
        message = str(error)
    except Exception as error:  # noqa: BLE001
        message = f"a worker failed: {error!r}"
    else:
        return
    raise BadInput(message)


def _run_pipeline(work: Callable[[T], None], batches: Sequence[T], flags: list[str]) -> None:
    import apache_beam as beam
    from apache_beam.options.pipeline_options import PipelineOptions

    try:
        pipeline = beam.Pipeline(options=PipelineOptions(flags, save_main_session=False))
    except ValueError as error:
        raise BadInput(f"Beam cannot use these options: {error}") from error
    _ = pipeline | "Batches" >> beam.Create(batches, reshuffle=False) | "Work" >> beam.Map(work)
    result = pipeline.run()
    try:
        result.wait_until_finish()
    finally:
        if client := getattr(result, "client", None):
            client.close()


def _check_options(options: tuple[str, ...]) -> None:
    """Beam only warns of a flag that it does not know, which would turn `--ful` into a quiet mistake."""
    import argparse

    from apache_beam.options.pipeline_options import PipelineOptions, _BeamArgumentParser
    from apache_beam.runners.dask import dask_runner  # noqa: F401  (defines the --dask_ flags)

    parser = _BeamArgumentParser(add_help=False, allow_abbrev=False, exit_on_error=False)
    for kind in {str(kind): kind for kind in PipelineOptions.__subclasses__()}.values():
        kind._add_argparse_args(parser)
    try:
        _, unknown = parser.parse_known_args(options)
    except argparse.ArgumentError as error:
        raise BadInput(str(error)) from error
    if unknown:
        raise BadInput(f"{unknown[0].partition('=')[0]} is no option of this command or of Beam")


@contextmanager
def _loopback_cluster(workers: int) -> Iterator[str]:
    import dask
    from distributed import LocalCluster

    with (
        tempfile.TemporaryDirectory(prefix="battlelog-", ignore_cleanup_errors=True) as scratch,
        dask.config.set({"temporary-directory": scratch, "distributed.worker.profile.enabled": False}),
        LocalCluster(  # type: ignore[no-untyped-call]
            n_workers=workers,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            worker_dashboard_address=None,
            scheduler_kwargs={"dashboard": False},
            silence_logs=logging.CRITICAL,
            preload=["import logging\nlogging.disable()"],
        ) as cluster,
    ):
        yield cluster.scheduler_address


@contextmanager
def _watched(address: str) -> Iterator[None]:
    """Turn a cluster that is absent, empty or failing into one clear message instead of a hang."""
    from concurrent.futures import CancelledError

    from distributed import Client, KilledWorker

    try:
        with Client(address, timeout=CONNECT_SECONDS, set_as_default=False) as client:  # type: ignore[no-untyped-call]
            client.wait_for_workers(1, timeout=CONNECT_SECONDS)
            yield
    except (OSError, ValueError, RuntimeError, ImportError, KilledWorker, CancelledError) as error:
        raise BadInput(f"the Dask cluster cannot do the work: {error}", address) from error
