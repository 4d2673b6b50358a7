"""Games played by bots."""

from collections.abc import Callable, Sequence

from battlelog.folders import DataFolder, data_folder
from battlelog_schemas.errors import BadInput


def simulate(
    games: int,
    seed: int = 0,
    *,
    rules: str = "necromunda",
    workers: int = 1,
    scheduler: str | None = None,
    beam_options: Sequence[str] = (),
    progress: Callable[[int, int], None] | None = None,
    data: DataFolder = None,
) -> list[str]:
    """Store games played by bots, marked as simulated, and return their ids. A seed always gives the same
    games.

    `progress` is told how many are done and how many are due. `workers`, `scheduler` and `beam_options` are
    as for `build`.
    """
    from battlelog_events.store import Store
    from battlelog_pipelines.simulation import storing
    from battlelog_projections.systems import system_named

    if games < 1:
        raise BadInput("the number of games must be at least 1.")
    system = system_named(rules)
    if workers != 1 or scheduler or beam_options:
        from battlelog_pipelines.build.runners import Runner
        from battlelog_pipelines.simulation import spreading

        runner = Runner(workers, scheduler, tuple(beam_options))
        return spreading.simulate(
            data_folder(data), runner, system.name, games, seed, progress or (lambda *_: None)
        )
    with Store(data_folder(data)) as store:
        return storing.simulate(store, system.name, games, seed, progress or (lambda *_: None))
