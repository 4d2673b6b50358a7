"""Commands that build the statistics warehouse and query it in SQL."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from battlelog.app import warehouse
from battlelog.app.data_folder import data_folder
from battlelog.cli.common import (
    FOUND_SOMETHING,
    BeamOptions,
    Data,
    Json,
    Scheduler,
    Workers,
    print_json,
    print_table,
    say,
    warn,
)
from battlelog.cli.progress import progress_bar
from battlelog_projections.replay.describe import plural
from battlelog_schemas import limits

if TYPE_CHECKING:
    from battlelog_pipelines.build.run import BuildReport

_MOST_LISTED = 20


def build(
    beam_options: BeamOptions = None,
    full: Annotated[bool, Option("--full", help="Do every game again, changed or not.")] = False,
    workers: Workers = 1,
    scheduler: Scheduler = None,
    data: Data = None,
    as_json: Json = False,
) -> None:
    """Verify, replay and audit the stored games into the Parquet tables behind the statistics."""
    from battlelog.app.repeats import repeats  # `sql` starts sooner without it.

    with progress_bar("Building") as progress:
        report = warehouse.build(
            full=full,
            workers=workers,
            scheduler=scheduler,
            beam_options=beam_options or (),
            progress=progress,
            data=data,
        )
    if as_json:
        print_json(report)
    else:
        _print_report(report)
    for pair in repeats(data_folder(data)):
        warn(
            f"The games {pair.imported} and {pair.recorded} may be one game, and both are counted. Withdraw "
            f"either, or if they are two games, run: battlelog withdraw {pair.recorded} --undo"
        )
    if report.broken:
        raise Exit(FOUND_SOMETHING)


def _print_report(report: "BuildReport") -> None:
    for segment, cause in report.damaged.items():
        say(
            f"Damaged segment {segment}: {cause}. Those of its games that are in the store were packed again."
        )
    for game in list(dict.fromkeys([*report.broken, *report.set_aside]))[:_MOST_LISTED]:
        say(f"Set aside {game}: {report.set_aside[game].removesuffix('.')}.")
    summary = f"The warehouse has {plural(report.games, 'game')}; this build replayed {report.replayed:,}."
    if report.set_aside:
        summary += f" The table set_aside lists the {len(report.set_aside):,} left out."
    say(summary)


def sql(
    query: Annotated[str, Argument(help='One SELECT. Try "SHOW TABLES" or "DESCRIBE attacks".')],
    limit: Annotated[int, Option(help="The most rows to return.")] = limits.SQL_ROWS,
    seconds: Annotated[float, Option(help="How long the query may take.")] = limits.SQL_SECONDS,
    data: Data = None,
    as_json: Json = False,
) -> None:
    """Run one read-only SELECT on the warehouse."""
    from battlelog_pipelines.warehouse import freshness, select

    warehouse.upgrade(folder := data_folder(data))
    answer = select(folder, query, rows=limit, seconds=seconds)
    if as_json:
        print_json(answer.rows())
    else:
        print_table(answer.table.column_names, (list(row.values()) for row in answer.rows()))
    if answer.truncated:
        warn(f"Only the first {limit:,} rows are shown. --limit raises that.")

    if (fresh := freshness(folder)).stale:
        changed = {"game": fresh.newer_games, "tournament": fresh.newer_tournaments}
        what = " and ".join(plural(count, kind) for kind, count in changed.items() if count)
        warn(f"The warehouse is behind by {what}. Run `battlelog build`.")
