"""The command that stores games played by bots."""

from typing import Annotated

from typer import Option

from battlelog.app import simulation
from battlelog.cli.common import BeamOptions, Data, Json, Scheduler, Workers, print_json, say
from battlelog.cli.progress import progress_bar
from battlelog_projections.rulesets import DEFAULT_RULES


def simulate(
    beam_options: BeamOptions = None,
    games: Annotated[int, Option(metavar="N", help="How many games to play.")] = 100,
    seed: Annotated[int, Option(metavar="S", help="The same seed gives the same games.")] = 0,
    rules: Annotated[str, Option(metavar="R", help="The game system.")] = DEFAULT_RULES,
    scenario: Annotated[str | None, Option(metavar="NAME", help="A scenario for bots to play.")] = None,
    workers: Workers = 1,
    scheduler: Scheduler = None,
    as_json: Json = False,
    data: Data = None,
) -> None:
    """Store games played by bots. They are marked as simulated and kept apart from real ones."""
    with progress_bar("Simulating") as progress:
        ids = simulation.simulate(
            games,
            seed,
            rules=rules,
            scenario=scenario,
            workers=workers,
            scheduler=scheduler,
            beam_options=beam_options or (),
            progress=progress,
            data=data,
        )
    if as_json:
        print_json({"games": len(ids), "ids": ids})
    else:
        say(f"Simulated games stored: {len(ids):,}.")
        say('To see their statistics, run "battlelog build" and "battlelog stats gangs --simulated".')
