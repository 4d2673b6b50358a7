"""`backup`, `token`, `receipt` and `schema`."""

import io
import sys
from datetime import datetime
from pathlib import Path
from typing import Annotated

import msgspec
import typer

from battlelog.app import backup as use_cases
from battlelog.cli.common import (
    FOUND_SOMETHING,
    Data,
    Json,
    StoredGame,
    print_bytes,
    print_json,
    save,
    say,
    warn,
)
from battlelog_schemas.errors import BadInput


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
    made = use_cases.backup(target, with_key=with_key, data=data)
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
    document = msgspec.json.encode(use_cases.schema("tournament" if tournament else "game"))
    print_bytes((document if as_json else msgspec.json.format(document)) + b"\n")


def receipt(
    game: StoredGame,
    qr: Annotated[
        Path | None, typer.Option(metavar="FILE.svg", help="Save the QR code as a picture.")
    ] = None,
    as_json: Json = False,
    data: Data = None,
) -> None:
    """Give a signed receipt for a game's log so far. `verify --receipt` checks a log against it."""
    import segno

    if qr and qr.suffix.lower() not in (".svg", ".png", ".pdf"):
        raise BadInput("the picture's name must end in .svg, .png or .pdf", str(qr))
    given = use_cases.receipt(game, data=data)
    code = segno.make_qr(given.signed)
    if qr:
        picture = io.BytesIO()
        code.save(picture, kind=qr.suffix[1:].lower(), scale=6, light="white")
        save(qr, picture.getvalue())
    if as_json:
        print_json(given)
        return
    if sys.stdout.isatty():
        code.terminal(compact=True)
    say(f"Receipt for events 1 to {given.events} of {given.game}: {given.code}")
    say(f"Signed by key {given.key}: {given.signed}")


def token(
    game: Annotated[
        str | None, typer.Argument(help="A stored game. Without one, the token is the organiser's.")
    ] = None,
    side: Annotated[str | None, typer.Argument(help="One of its sides.")] = None,
    revoke: Annotated[bool, typer.Option("--revoke", help="End all their tokens instead.")] = False,
    as_json: Json = False,
    data: Data = None,
) -> None:
    """Make a token for the organiser or for one side of a game. It is shown only once."""
    if revoke:
        count = use_cases.revoke(game, side, data=data)
        print_json({"revoked": count}) if as_json else say(f"Tokens revoked: {count}")
    else:
        made = use_cases.token(game, side, data=data)
        print_json({"token": made}) if as_json else say(made)
