"""The command that gives a signed receipt for a game's log."""

import io
import sys
from pathlib import Path
from typing import Annotated

from typer import Option

from battlelog.app import receipts as use_cases
from battlelog.cli.common import Data, Json, StoredGame, print_json, save, say
from battlelog_schemas.errors import BadInput


def receipt(
    game: StoredGame,
    qr: Annotated[Path | None, Option(metavar="FILE.svg", help="Save the QR code as a picture.")] = None,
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
