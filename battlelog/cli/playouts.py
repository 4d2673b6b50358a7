"""The command that has bots play a game on, to see whether a mistake mattered."""

from typing import Annotated

from typer import Argument, Option

from battlelog.app import statistics
from battlelog.cli.common import Data, Json, print_json, print_rows, say
from battlelog.cli.progress import progress_bar


def playout(
    first: Annotated[str, Argument(metavar="GAME|ROSTER", help="A game, or the first of two rosters.")],
    second: Annotated[str | None, Argument(metavar="[ROSTER]", help="The second roster.")] = None,
    event: Annotated[
        int | None,
        Option(metavar="SEQ", help="Play on from here. Default: the first dispute or violation."),
    ] = None,
    instead: Annotated[str | None, Option(metavar="LINE", help="Your own correction of it.")] = None,
    rules: Annotated[str | None, Option(help="The rules for two rosters that name none.")] = None,
    runs: Annotated[int, Option(help="How many games to play from each state.")] = 200,
    seed: Annotated[int, Option(help="The same seed gives the same games.")] = 0,
    data: Data = None,
    as_json: Json = False,
) -> None:
    """Did the mistake matter? Bots play a game on as played and as corrected, or play two rosters."""
    from battlelog.reports import display_tables, summaries

    with progress_bar("Playing out") as progress:
        result = statistics.playout(
            first,
            second,
            event=event,
            instead=instead,
            rules=rules,
            runs=runs,
            seed=seed,
            progress=progress,
            data=data,
        )
    if as_json:
        print_json(result)
        return
    say(summaries.about_playouts(result))
    if result.played:
        say(f"Event {result.event}: {result.played}")
        nothing_wrong = "Nothing in it was disputed or broke a rule, so it is played on as it stands."
        say(result.correction or nothing_wrong)
    print_rows(display_tables.chances(result))
    say("This is a simulation. It assumes:")
    for assumption in result.assumptions:
        say(f"- {assumption}")
