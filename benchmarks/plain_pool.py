"""A build with a plain process pool in place of Beam and Dask: `python -m benchmarks.plain_pool DATA N`."""

import sys
from collections.abc import Callable, Sequence
from multiprocessing import Pool
from pathlib import Path

from battlelog_pipelines.build.run import build
from battlelog_pipelines.build.runners import Runner, T


class PoolRunner(Runner):
    def run(self, work: Callable[[T], None], batches: Sequence[T]) -> None:
        with Pool(self.workers) as pool:
            pool.map(work, batches, chunksize=1)


if __name__ == "__main__":
    build(Path(sys.argv[1]), PoolRunner(int(sys.argv[2])), full=True)
