"""`Stage`, the kind of Beam transform that the build and the simulation are made of."""

import pickle
from collections.abc import Sequence
from typing import Any, TypeVar

from battlelog_pipelines.build.runners import quiet_libraries
from battlelog_schemas.errors import BadInput

quiet_libraries()  # Beam warns as it is imported.

import apache_beam as beam  # noqa: E402
from apache_beam.metrics import Metrics  # noqa: E402

T = TypeVar("T")
_TYPICAL_BATCH_BYTES = 10_000_000


class Stage(beam.PTransform):  # type: ignore[misc]
    """Turns each batch of games into another. Beam checks the annotations of `apply` between stages.

    An element is a whole batch of bytes, rows or Arrow, because Beam's cost is by the element.
    """

    def apply(self, batch: Any, /) -> Any:
        raise NotImplementedError

    def expand(self, batches: beam.PCollection) -> beam.PCollection:
        return batches | beam.Map(self.apply)


class Fused(Stage):
    """Runs stages as one, for Dask, whose runner would keep every stage's output until the job ends."""

    def __init__(self, stages: Sequence[Stage]) -> None:
        super().__init__("+".join(stage.label for stage in stages))
        self._steps = [stage.apply for stage in stages]

    def apply(self, batch: Any, /) -> Any:
        try:
            for step in self._steps:
                batch = step(batch)
        except BadInput as error:
            message = str(error)
        except Exception as error:  # noqa: BLE001
            message = f"a worker failed: {error!r}"
        else:
            return batch
        # Only the message is raised, because Dask's client hangs on an error that it cannot unpickle.
        raise BadInput(message)


class BatchCoder(beam.coders.Coder):  # type: ignore[misc]
    """Pickles a batch only to move it. Beam's default also pickles to measure, which doubles its memory."""

    def encode(self, batch: object) -> bytes:
        return pickle.dumps(batch)

    def decode(self, encoded: bytes) -> object:
        return pickle.loads(encoded)

    def estimate_size(self, batch: object) -> int:
        return _TYPICAL_BATCH_BYTES


def batch_type(kind: type[T]) -> type[T]:
    """Declare a class of elements that pass between stages."""
    beam.coders.registry.register_coder(kind, BatchCoder)
    return kind


def count(what: str, number: int) -> None:
    """Add to one of the job's counters. Dask's runner has none, and ignores this."""
    Metrics.counter("battlelog", what).inc(number)
