"""The command that stores battle files, event logs and results files."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from battlelog.app import importing as use_cases
from battlelog.cli.common import Data, Json, print_json, say, warn
from battlelog_events.formats.results.cells import DateOrder


def import_files(
    files: Annotated[list[Path], Argument(help="Battle files, event logs or results files.")],
    rules: Annotated[str | None, Option(help="The ruleset of results that name none.")] = None,
    dates: Annotated[DateOrder | None, Option(help="How results mean a date like 01/02/2024.")] = None,
    as_json: Json = False,
    data: Data = None,
) -> None:
    """Store games and results. Importing a file twice changes nothing; a longer version extends it."""
    imported = use_cases.import_files(*files, rules=rules, dates=dates, data=data)
    if as_json:
        print_json(imported)
        return
    for one in imported:
        named = f'"{one.label}" ({one.id})' if one.label else one.id
        say(f"{one.file}: {one.kind} {named}: {one.outcome}")
        for notice in one.notices:
            say(f"  {notice}")
    if any(one.outcome != "unchanged" for one in imported):
        warn('Run "battlelog build" to bring the statistics up to date.')
