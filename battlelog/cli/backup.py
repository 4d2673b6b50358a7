"""The command that copies a data folder."""

from datetime import datetime
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from battlelog.app import backup as use_cases
from battlelog.cli.common import FOUND_SOMETHING, Data, Json, print_json, say, warn


def backup(
    target: Annotated[
        Path | None, Argument(help="A new or empty folder. Default: battlelog-backup-DATE-TIME, here.")
    ] = None,
    with_key: Annotated[
        bool, Option("--with-key", help="Copy the secret key that signs receipts too.")
    ] = False,
    with_tokens: Annotated[
        bool, Option("--with-tokens", help="Keep today's codes working in the copy, even if revoked later.")
    ] = False,
    as_json: Json = False,
    data: Data = None,
) -> None:
    """Copy everything stored, even while the server is running. To restore, use the copy as --data."""
    target = target or Path(f"battlelog-backup-{datetime.now():%Y%m%d-%H%M%S}")
    made = use_cases.backup(target, with_key=with_key, with_tokens=with_tokens, data=data)
    if as_json:
        print_json(made)
    else:
        counts = f"Games: {made.games:,}. Tournaments: {made.tournaments:,}. Campaigns: {made.campaigns:,}."
        say(f"Backed up to {made.folder}. {counts}")
        for reason in made.left_out:
            say(f"Left out {reason}")
        say(f'To restore, use it as the data folder: battlelog serve --data "{made.folder}"')
    for log in made.broken:
        warn(f"Copied, but damaged: {log}")
    if made.broken:
        raise Exit(FOUND_SOMETHING)
