"""Options and output shared by every command."""

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import msgspec
from typer import Argument, Option

from battlelog_schemas.errors import BadInput

Data = Annotated[
    Path | None,
    Option("--data", help="The data folder. Default: $BATTLELOG_DATA, else your user data folder."),
]
Json = Annotated[bool, Option("--json", help="Print one JSON value and nothing else.")]
Game = Annotated[str, Argument(help="A stored game's id or label, or a .battle or .jsonl file.")]
StoredGame = Annotated[str, Argument(help="A stored game's id or label.")]
Output = Annotated[Path | None, Option("--output", "-o", help="Write to this file, not standard output.")]

# For the commands that can spread their work.
Workers = Annotated[int, Option(help="How many processes share the work, as a Dask cluster on loopback.")]
Scheduler = Annotated[
    str | None, Option(metavar="ADDRESS", help="Run on this Dask cluster, such as tcp://10.0.0.5:8786.")
]
BeamOptions = Annotated[
    list[str] | None,
    Argument(metavar="[BEAM OPTIONS]", help="Other options are passed to Beam.", show_default=False),
]

FOUND_SOMETHING = 1
BAD_INPUT = 2

_CONTROL_CHARACTERS = dict.fromkeys([*range(9), *range(11, 32), *range(127, 160)], "\ufffd")


def printable(text: str) -> str:
    """Replaces control characters, so that users' text cannot drive the terminal."""
    return text.translate(_CONTROL_CHARACTERS)


@contextmanager
def _writing() -> Iterator[None]:
    """Reports a failed write, but ignores a reader that stops early, such as `head`."""
    try:
        yield
        sys.stdout.flush()
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):
            raise BadInput(f"the output cannot be written: {error.strerror}") from error


def say(text: str = "") -> None:
    with _writing():
        print(printable(text))


def warn(text: str) -> None:
    print(printable(text), file=sys.stderr)


def print_bytes(data: bytes) -> None:
    with _writing():
        sys.stdout.flush()
        sys.stdout.buffer.write(data)


def save(path: Path, content: bytes) -> None:
    try:
        path.write_bytes(content)
    except OSError as error:
        raise BadInput(f"cannot be written: {error.strerror}", str(path)) from error


def write(content: bytes, output: Path | None) -> None:
    """Saves to the file given with --output, or else prints."""
    if output is None:
        print_bytes(content)
    else:
        save(output, content)
        say(f"Wrote {output}.")


def print_json(value: object) -> None:
    print_bytes(msgspec.json.Encoder(enc_hook=str, decimal_format="number").encode(value) + b"\n")


def print_result(value: object, text: str, as_json: bool) -> None:
    """Prints the value as JSON, or else the text."""
    if as_json:
        print_json(value)
    else:
        say(text)


def print_table(columns: Sequence[str], rows: Iterable[Sequence[object]], title: str | None = None) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    def cell(value: object) -> Text:
        return Text("" if value is None else printable(str(value)))

    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for column in columns:
        table.add_column(cell(column), overflow="fold")
    for row in rows:
        table.add_row(*map(cell, row))
    if title:
        say(title)
    console = Console(width=None if sys.stdout.isatty() else 240)
    with console.capture() as drawn:
        console.print(table)
    with _writing():
        sys.stdout.write(drawn.get())


def print_rows(rows: Sequence[dict[str, object]], title: str | None = None) -> None:
    """Prints a table whose columns are the rows' keys, or nothing if there are no rows."""
    if rows:
        print_table(list(rows[0]), [list(row.values()) for row in rows], title)
