"""Has bots play games, and stores them."""

from collections.abc import Callable, Iterable, Sequence

from battlelog.app.data_folder import DataFolder, data_folder
from battlelog.app.game_repository import GameRepository
from battlelog_events.store.sqlite import Store
from battlelog_pipelines.simulation.games import Played, numbered_game
from battlelog_projections.rulesets import DEFAULT_RULES, ruleset_named
from battlelog_schemas.errors import BadInput, did_you_mean

_GAMES_IN_A_COMMIT = 20


def simulate(
    games: int,
    seed: int = 0,
    *,
    rules: str = DEFAULT_RULES,
    scenario: str | None = None,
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
    if games < 1:
        raise BadInput("the number of games must be at least 1.")
    folder, rules, ids = data_folder(data), ruleset_named(rules).name, list[str]()
    if scenario:
        library = ruleset_named(rules).scenarios
        if (known := library.find(scenario, None, None)) is None:
            raise BadInput(
                f'bots know no scenario "{scenario}".{did_you_mean(scenario, library.names(None))}'
            )
        scenario = known.name

    def receive(batch: list[Played]) -> None:
        with Store(folder) as store:
            store_played(store, batch)
        ids.extend(game.id for game in batch)
        if progress:
            progress(len(ids), games)

    if workers != 1 or scheduler or beam_options:
        from battlelog_pipelines.build.runners import Runner
        from battlelog_pipelines.simulation import distributed

        runner = Runner(workers, scheduler, tuple(beam_options))
        distributed.simulate(folder, runner, rules, games, seed, receive, scenario)
    else:
        for start in range(1, games + 1, _GAMES_IN_A_COMMIT):
            numbers = range(start, min(start + _GAMES_IN_A_COMMIT, games + 1))
            receive([numbered_game(rules, seed, number, scenario) for number in numbers])
    return ids


def store_played(store: Store, games: Iterable[Played]) -> None:
    """Stores games in one transaction. A game that is stored already is left as it is."""
    with store.transaction():
        for game in games:
            if store.stream(game.id) is None:
                GameRepository(store).append_encoded(game.id, game.bodies, label=game.label)
