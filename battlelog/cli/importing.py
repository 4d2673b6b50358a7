"""The commands that store battle files, event logs and results files, and that withdraw what is stored."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from battlelog.app import importing as use_cases, withdrawals
from battlelog.app.overlaps import Overlap
from battlelog.cli.common import Data, Json, print_json, print_result, say, warn
from battlelog_events.formats.dates import AmbiguousDate, DateOrder
from battlelog_schemas.errors import BadInput

_BUILD = 'Run "battlelog build" to bring the statistics up to date.'


def import_files(
    files: Annotated[list[Path], Argument(help="Battle files, event logs or results files.")],
    rules: Annotated[str | None, Option(help="The ruleset of results that name none.")] = None,
    dates: Annotated[DateOrder | None, Option(help="How results mean a date like 01/02/2024.")] = None,
    replace: Annotated[bool, Option("--replace", help="The file supersedes what it overlaps.")] = False,
    separate: Annotated[bool, Option("--separate", help="The file is other games than it overlaps.")] = False,
    as_json: Json = False,
    data: Data = None,
) -> None:
    """Store games and results. Importing a file twice changes nothing; a longer version extends it."""
    try:
        imported = use_cases.import_files(
            *files, rules=rules, dates=dates, replace=replace, separate=separate, data=data
        )
    except Overlap as error:
        advice = (
            "Import it again with --replace to supersede what is stored, or with --separate to count both."
        )
        raise BadInput(f"{error}\n{advice}") from error
    except AmbiguousDate as error:
        raise BadInput(f"{error} Use --dates day-first or --dates month-first.") from error
    if as_json:
        print_json(imported)
        return
    for one in imported:
        named = f'"{one.label}" ({one.id})' if one.label else one.id
        say(f"{one.file}: {one.kind} {named}: {one.outcome}")
        for notice in one.notices:
            say(f"  {notice}")
    if any(one.outcome != "unchanged" for one in imported):
        warn(_BUILD)


def withdraw(
    name: Annotated[str, Argument(metavar="GAME|EVENT", help="A stored game's or event's name or id.")],
    reason: Annotated[str, Option(help="Why it is withdrawn.")] = "",
    undo: Annotated[bool, Option("--undo", help="Count it again, in place of any other copy.")] = False,
    as_json: Json = False,
    data: Data = None,
) -> None:
    """Take a game or an event out of every list and figure. Nothing is deleted."""
    status = withdrawals.withdraw(name, reason=reason, undo=undo, data=data)
    named = f'The {status.kind} "{status.label or status.id}"'
    undoing = f"To count it again: battlelog withdraw {status.id} --undo"
    print_result(
        status, f"{named} is counted." if status.counted else f"{named} is withdrawn. {undoing}", as_json
    )
    if not as_json:
        warn(_BUILD)
