"""A build with a plain process pool in place of Beam and Dask: `python -m benchmarks.plain_pool DATA N`."""

import sys
from collections.abc import Callable, Sequence
from functools import partial
from multiprocessing import Pool
from pathlib import Path

from battlelog_pipelines.build.run import build
from battlelog_pipelines.build.runners import Runner
from battlelog_pipelines.build.stages import Stage


def _through(steps: list[Callable[[object], object]], batch: object) -> None:
    for step in steps:
        batch = step(batch)


class PoolRunner(Runner):
    def run(self, batches: Sequence[object], stages: Sequence[Stage]) -> None:
        with Pool(self.workers) as pool:
            pool.map(partial(_through, [stage.apply for stage in stages]), batches, chunksize=1)


if __name__ == "__main__":
    build(Path(sys.argv[1]), PoolRunner(int(sys.argv[2])), full=True)
