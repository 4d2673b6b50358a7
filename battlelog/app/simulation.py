"""Games played by bots."""

from collections.abc import Callable, Sequence

from battlelog.app.data_folder import DataFolder, data_folder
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
    from battlelog_events.store.sqlite import Store
    from battlelog_pipelines.simulation import storing
    from battlelog_projections.rulesets import ruleset_named

    if games < 1:
        raise BadInput("the number of games must be at least 1.")
    ruleset = ruleset_named(rules)
    if workers != 1 or scheduler or beam_options:
        from battlelog_pipelines.build.runners import Runner
        from battlelog_pipelines.simulation import distributed

        runner = Runner(workers, scheduler, tuple(beam_options))
        return distributed.simulate(
            data_folder(data), runner, ruleset.name, games, seed, progress or (lambda *_: None)
        )
    with Store(data_folder(data)) as store:
        return storing.simulate(store, ruleset.name, games, seed, progress or (lambda *_: None))
