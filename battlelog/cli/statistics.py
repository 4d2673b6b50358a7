"""Commands that print what wins, and test whether dice are fair."""

from collections.abc import Callable, Sequence
from itertools import groupby
from typing import TYPE_CHECKING, Annotated, Literal, TypeVar

from typer import Argument, Option

from battlelog.app import statistics
from battlelog.app.data_folder import data_folder
from battlelog.cli.common import Data, Json, print_json, print_rows, print_table, say, warn
from battlelog_projections.rulesets import title_of

if TYPE_CHECKING:
    from battlelog.app.statistics import Filters
    from battlelog.reports.summaries import DiceReport
    from battlelog_pipelines.statistics.gangs import GangStats
    from battlelog_pipelines.statistics.kit import KitStats
    from battlelog_pipelines.statistics.players import PlayerStats

_Row = TypeVar("_Row", "GangStats", "KitStats", "PlayerStats")

Simulated = Annotated[bool, Option("--simulated", help="Use the bots' games instead of real ones.")]
Rules = Annotated[str | None, Option(help="Only this ruleset. Rulesets are never pooled.")]
Event = Annotated[str | None, Option(help="Only this tournament or campaign.")]
Scenario = Annotated[str | None, Option(help="Only this scenario.")]
Since = Annotated[str | None, Option(metavar="DATE", help="From this day, as 2026-03-14.")]
Until = Annotated[str | None, Option(metavar="DATE", help="Up to and including this day.")]
MinRating = Annotated[int | None, Option(help="Only games in which every side had at least this rating.")]
MaxRating = Annotated[int | None, Option(help="Only games in which no side had more than this rating.")]


def stats(
    table: Annotated[Literal["gangs", "weapons", "fighters", "skills", "players"], Argument()],
    simulated: Simulated = False,
    rules: Rules = None,
    event: Event = None,
    scenario: Scenario = None,
    since: Since = None,
    until: Until = None,
    min_rating: MinRating = None,
    max_rating: MaxRating = None,
    data: Data = None,
    as_json: Json = False,
) -> None:
    """Which gangs, weapons, fighters, skills and players win, with 95% intervals."""
    filters: Filters = {"simulated": simulated, "rules": rules, "event": event, "scenario": scenario}
    filters |= {"since": since, "until": until, "min_rating": min_rating, "max_rating": max_rating}

    def show(rows: Sequence[_Row], printer: Callable[[Sequence[_Row]], None]) -> None:
        _explain_gaps(data, simulated, found=bool(rows))
        if as_json:
            print_json(rows)
            return
        for ruleset, its_rows in groupby(rows, lambda row: row.rules):
            say(f"Rules: {title_of(ruleset)}" + (" (simulated: played by bots)" if simulated else ""))
            printer(list(its_rows))
            say()

    if table == "gangs":
        show(statistics.stats("gangs", data=data, **filters), _print_gangs)
    elif table == "players":
        show(statistics.stats("players", data=data, **filters), _print_players)
    else:
        noun = table.removesuffix("s")
        show(statistics.stats(table, data=data, **filters), lambda rows: _print_kit(rows, noun))


def dice(
    source: Annotated[
        str | None,
        Argument(metavar="[GAME|FILE]", help="A game, or a file with a face a line. Default: all games."),
    ] = None,
    die: Annotated[str | None, Option(help="A file's kind of die, such as d10 or firepower.")] = None,
    simulated: Simulated = False,
    rules: Rules = None,
    event: Event = None,
    since: Since = None,
    until: Until = None,
    data: Data = None,
    as_json: Json = False,
) -> None:
    """Test whether dice are fair, and say how large a bias the sample could have shown."""
    results = statistics.dice(
        source, die=die, data=data, simulated=simulated, rules=rules, event=event, since=since, until=until
    )
    if source is None:
        _explain_gaps(data, simulated, found=bool(results))
    of_a_file = source is not None and statistics.is_dice_file(source)
    if as_json:
        print_json(results[0] if of_a_file else {"rolls": sum(r.rolls for r in results), "tests": results})
    elif of_a_file:
        _print_die(results[0])
    else:
        _print_dice(results)


def _explain_gaps(data: Data, simulated: bool, *, found: bool) -> None:
    from battlelog.reports import summaries
    from battlelog_pipelines.statistics.selection import choices
    from battlelog_pipelines.warehouse import Warehouse, freshness

    folder = data_folder(data)
    if missing := summaries.about_freshness(freshness(folder)):
        warn(f"{missing} Run `battlelog build`.")
    elif not found:
        with Warehouse(folder) as warehouse:
            origins = {choice.simulated for choice in choices(warehouse)}
        if not origins:
            warn("There are no games yet. Run `battlelog import FILE`, then `battlelog build`.")
        elif simulated not in origins:
            advice = "Leave out --simulated" if simulated else "Add --simulated"
            warn(f"There are only {'real' if simulated else 'simulated'} games. {advice} to see them.")
        else:
            warn("No game that passes the filters recorded what this needs.")


def _print_gangs(gangs: "Sequence[GangStats]") -> None:
    from battlelog.reports import display_tables, summaries

    say(summaries.about_gangs(gangs))
    print_rows(display_tables.gangs(gangs))
    if caution := summaries.confounding(gangs):
        say(caution)


def _print_players(players: "Sequence[PlayerStats]") -> None:
    from battlelog.reports import display_tables, summaries

    say(summaries.about_players(players))
    print_rows(display_tables.players(players))


def _print_kit(kit: "Sequence[KitStats]", noun: str) -> None:
    from battlelog.reports import display_tables, summaries

    say(summaries.about_kit(kit, noun))
    label = noun.capitalize()
    print_rows(display_tables.use(kit, label), "\nWhat it does when used (expected figures in brackets)")
    print_rows(display_tables.worth(kit, label), "\nWhat it is worth")
    print_rows(display_tables.winning(kit, label), "\nWhether bringing it wins games")


def _print_die(result: "DiceReport") -> None:
    say(f"{result.die}, {result.rolls:,} rolls: chi-square {result.chi_square:.2f}, p = {result.p_value:.3g}")
    rows = [(face, count, f"{result.expected[face]:.1f}") for face, count in result.counts.items()]
    print_table(("Face", "Rolled", "Expected"), rows)
    say(result.verdict)


def _print_dice(results: "Sequence[DiceReport]") -> None:
    from battlelog.reports import display_tables, summaries

    say(summaries.about_dice(results))
    print_rows(display_tables.dice(results))
    for result in results:
        if result.unusual:
            say(f"{result.player or display_tables.UNNAMED}, {result.die}. {result.verdict}")
