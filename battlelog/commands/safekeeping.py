"""`backup`, `token`, `receipt` and `schema`."""

from datetime import datetime
from pathlib import Path
from typing import Annotated

import msgspec
import typer

from battlelog import safekeeping
from battlelog.commands.common import FOUND_SOMETHING, Data, Json, print_bytes, print_json, say, warn


def backup(
    target: Annotated[
        Path | None, typer.Argument(help="A new or empty folder. Default: battlelog-backup-DATE-TIME, here.")
    ] = None,
    with_key: Annotated[
        bool, typer.Option("--with-key", help="Copy the secret key that signs receipts too.")
    ] = False,
    as_json: Json = False,
    data: Data = None,
) -> None:
    """Copy everything stored, even while the server is running. To restore, use the copy as --data."""
    target = target or Path(f"battlelog-backup-{datetime.now():%Y%m%d-%H%M%S}")
    made = safekeeping.backup(target, with_key=with_key, data=data)
    if as_json:
        print_json(made)
    else:
        say(f"Backed up to {made.folder}. Games: {made.games:,}. Tournaments: {made.tournaments:,}.")
        say(f'To restore, use it as the data folder: battlelog serve --data "{made.folder}"')
    for log in made.broken:
        warn(f"Copied with a broken hash chain: {log}")
    if made.broken:
        raise typer.Exit(FOUND_SOMETHING)


def schema(
    tournament: Annotated[
        bool, typer.Option("--tournament", help="A tournament's events, not a game's.")
    ] = False,
    as_json: Json = False,
    data: Data = None,
) -> None:
    """Print the JSON Schema of one event in a log."""
    document = msgspec.json.encode(safekeeping.schema("tournament" if tournament else "game"))
    print_bytes((document if as_json else msgspec.json.format(document)) + b"\n")
