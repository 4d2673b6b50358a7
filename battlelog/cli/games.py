"""`import`, `games` and `export`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from battlelog.app import games as use_cases
from battlelog.cli.common import Data, Game, Json, print_bytes, print_json, print_table, say, warn
from battlelog_events.formats.results.cells import DateOrder


class Format(StrEnum):
    JSONL = "jsonl"
    BATTLE = "battle"


def import_files(
    files: Annotated[list[Path], typer.Argument(help="Battle files, event logs or results files.")],
    rules: Annotated[str | None, typer.Option(help="The ruleset of results that name none.")] = None,
    dates: Annotated[DateOrder | None, typer.Option(help="How results mean a date like 01/02/2024.")] = None,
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


def games(as_json: Json = False, data: Data = None) -> None:
    """List the stored games."""
    listed = use_cases.games(data=data)
    if as_json:
        print_json(listed)
    elif not listed:
        say('No games are stored yet. Add one with "battlelog import FILE".')
    else:
        print_table(
            ["Id", "Label", "Rules", "Date", "Sides", "Events", "Origin", "Note"],
            (
                [g.id, g.label, g.rules, g.date, " v ".join(g.sides), g.events, g.origin, _note(g)]
                for g in listed
            ),
        )


def _note(game: use_cases.Listed) -> str | None:
    return game.problem or (game.diverges_from and f"diverges from {game.diverges_from}; not counted")


def export(
    game: Game,
    format: Annotated[Format, typer.Option(help="The canonical log, or the battle notation.")] = Format.JSONL,
    as_json: Json = False,
    data: Data = None,
) -> None:
    """Write a game to standard output."""
    content = use_cases.export(game, format.value, data=data)
    if as_json:
        print_json({"format": format.value, "content": content.decode()})
    else:
        print_bytes(content)
