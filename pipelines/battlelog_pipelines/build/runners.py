"""Running a linear pipeline over many batches with Beam, in this process or on a Dask cluster."""

import argparse
import logging
import tempfile
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from battlelog_schemas.errors import BadInput

if TYPE_CHECKING:
    from battlelog_pipelines.build.stages import Stage

MOST_WORKERS = 256
CONNECT_SECONDS = 15
_POLL_SECONDS = 0.5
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
            _check_options(self.options)

    def run(self, batches: Sequence[object], stages: Sequence["Stage"]) -> None:
        """Pass each batch through the stages.

        The last must write its results and be safe to repeat, because Dask reruns a lost worker's batches.
        The pipeline is linear because Beam's Dask runner silently drops side branches.
        """
        from battlelog_pipelines.build.stages import Fused

        if not batches:
            return
        quiet_libraries()
        with ExitStack() as stack:
            flags = [_IN_PROCESS]
            workers = min(self.workers, len(batches))
            if self.scheduler or workers > 1:
                address = self.scheduler or stack.enter_context(_loopback_cluster(workers))
                stack.enter_context(_checked_cluster(address))
                flags = [*_DASK, f"--dask_client_address={address}"]
                stages = [Fused(stages)]
            _run_pipeline(batches, stages, [*flags, *self.options])


@contextmanager
def polling(poll: Callable[[], None]) -> Iterator[None]:
    """Call `poll` from another thread while the block runs. Dask's runner has no progress metrics."""
    over = threading.Event()

    def watch() -> None:
        while not over.wait(_POLL_SECONDS):
            # A lasting error will also stop the run, which reports it.
            with suppress(BadInput):
                poll()

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        over.set()
        watcher.join()


def s3_settings(options: tuple[str, ...]) -> dict[str, str]:
    """Translate Beam's `--s3_*` flags into arguments for pyarrow's S3FileSystem."""
    quiet_libraries()
    from apache_beam.options.pipeline_options import S3Options

    flags = S3Options(list(options))
    settings = {
        "access_key": flags.s3_access_key_id,
        "secret_key": flags.s3_secret_access_key,
        "session_token": flags.s3_session_token,
        "endpoint_override": flags.s3_endpoint_url,
        "region": flags.s3_region_name,
        "tls_ca_file_path": flags.s3_verify,
        "scheme": flags.s3_disable_ssl and "http",
    }
    return {name: value for name, value in settings.items() if value}


def quiet_libraries() -> None:
    """Hide Beam's and Dask's routine messages, and their tracebacks for errors that we report ourselves."""
    logging.getLogger("apache_beam").setLevel(logging.ERROR)
    logging.getLogger("apache_beam.runners.common").setLevel(logging.CRITICAL)
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    logging.root.addFilter(_is_not_beam_warning)


def _is_not_beam_warning(record: logging.LogRecord) -> bool:
    """On import, Beam warns on the root logger about cloud libraries that we do not use."""
    return record.levelno >= logging.ERROR or "apache_beam" not in record.pathname


def _run_pipeline(batches: Sequence[object], stages: Sequence["Stage"], flags: list[str]) -> None:
    import apache_beam as beam
    from apache_beam.options.pipeline_options import PipelineOptions

    try:
        pipeline = beam.Pipeline(options=PipelineOptions(flags, save_main_session=False))
    except ValueError as error:
        raise BadInput(f"Beam cannot use these options: {error}") from error
    collection = pipeline | "Batches" >> beam.Create(batches, reshuffle=False)
    for stage in stages:
        collection |= stage
    result = pipeline.run()
    try:
        result.wait_until_finish()
    finally:
        if client := getattr(result, "client", None):
            client.close()


def _check_options(options: tuple[str, ...]) -> None:
    """Refuse unknown flags. Beam only warns of them, so a typo such as `--ful` would go unnoticed."""
    quiet_libraries()
    from apache_beam.options.pipeline_options import PipelineOptions
    from apache_beam.runners.dask import dask_runner  # noqa: F401  (defines the --dask_ flags)

    parsers: list[argparse.ArgumentParser] = []
    PipelineOptions([]).get_all_options(add_extra_args_fn=parsers.append)
    parsers[0].exit_on_error = False
    try:
        _, unknown = parsers[0].parse_known_args(options)
    except argparse.ArgumentError as error:
        raise BadInput(str(error)) from error
    if unknown:
        raise BadInput(f"{unknown[0].partition('=')[0]} is no option of this command or of Beam")


@contextmanager
def _loopback_cluster(workers: int) -> Iterator[str]:
    import dask
    from distributed import LocalCluster

    quiet_libraries()  # Importing Dask resets its log level.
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
            preload=[f"from {__name__} import quiet_libraries\nquiet_libraries()"],
        ) as cluster,
    ):
        yield cluster.scheduler_address


@contextmanager
def _checked_cluster(address: str) -> Iterator[None]:
    """Turn a cluster that is absent, empty or failing into one clear message instead of a hang."""
    from concurrent.futures import CancelledError

    from distributed import Client, KilledWorker

    quiet_libraries()
    try:
        with Client(address, timeout=CONNECT_SECONDS, set_as_default=False) as client:  # type: ignore[no-untyped-call]
            client.wait_for_workers(1, timeout=CONNECT_SECONDS)
            yield
    except (OSError, ValueError, RuntimeError, ImportError, KilledWorker, CancelledError) as error:
        raise BadInput(f"the Dask cluster cannot do the work: {error}", address) from error
