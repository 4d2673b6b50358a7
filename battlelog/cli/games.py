"""Commands that list the stored games and export one."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from battlelog.app import games as use_cases
from battlelog.cli.common import Data, Game, Json, Output, print_bytes, print_json, print_table, save, say
from battlelog_schemas.errors import BadInput


def games(as_json: Json = False, data: Data = None) -> None:
    """List the stored games."""
    listed = use_cases.games(data=data)
    if as_json:
        print_json(listed)
    elif not listed:
        say('No games are stored yet. Add one with "battlelog import FILE".')
    else:
        rows = (
            [g.id, g.label, g.rules, g.date, " v ".join(g.sides), g.events, g.origin, _note(g)]
            for g in listed
        )
        print_table(["Id", "Label", "Rules", "Date", "Sides", "Events", "Origin", "Note"], rows)


def _note(game: use_cases.Listed) -> str | None:
    return game.problem or (game.diverges_from and f"diverges from {game.diverges_from}; not counted")


def export(
    game: Game,
    format: Annotated[
        Literal["jsonl", "battle"], Option(help="The canonical log, or the notation.")
    ] = "jsonl",
    output: Output = None,
    as_json: Json = False,
    data: Data = None,
) -> None:
    """Write a game to a file, or to standard output."""
    if output and output.suffix.lower() == ".battle" and format != "battle":
        raise BadInput('a log is no battle file. Add "--format battle", or name it .jsonl.', str(output))
    if output and output.exists() and Path(game).exists() and output.samefile(game):
        raise BadInput("is the file being exported. Give the output another name.", str(output))
    content = use_cases.export(game, format, data=data)
    if output:
        save(output, content)
    if as_json:
        print_json({"format": format, "content": content.decode()})
    elif not output:
        print_bytes(content)
