"""The entry point of the command line: the table of commands, and the reporting of errors."""

import atexit
import gc
import io
import os
import sys
from importlib import import_module

import typer

from battlelog.cli.common import BAD_INPUT, Data, warn
from battlelog_schemas.errors import BadInput

# Only the module of the command being run is imported, so that `audit` starts at once.
COMMANDS = {
    "demo": "serve:demo",
    "serve": "serve:serve",
    "import": "importing:import_files",
    "withdraw": "importing:withdraw",
    "games": "games:games",
    "export": "games:export",
    "verify": "verification:verify",
    "replay": "audit:replay",
    "audit": "audit:audit",
    "sheet": "post_battle:sheet",
    "odds": "odds:odds",
    "roster": "rosters:roster",
    "catalogue": "catalogue:catalogue",
    "coverage": "coverage:coverage",
    "simulate": "simulation:simulate",
    "build": "warehouse:build",
    "sql": "warehouse:sql",
    "stats": "statistics:stats",
    "dice": "statistics:dice",
    "playout": "playouts:playout",
    "standings": "standings:standings",
    "tournament": "tournaments:tournament",
    "campaign": "campaigns:campaign",
    "dispute": "disputes:dispute",
    "disputes": "disputes:disputes",
    "case": "disputes:case",
    "rule": "disputes:rule",
    "compare": "disputes:compare",
    "receipt": "receipts:receipt",
    "token": "tokens:token",
    "backup": "backup:backup",
    "schema": "schema:schema",
}
# These hand the options that they do not know to Beam.
_USE_BEAM = ("build", "simulate")
# Their arguments are text and not files, so on Windows * and %WORD% must not be expanded.
_TAKE_TEXT = ("sql", "odds", "dispute", "rule", "withdraw", "campaign")
_OBJECTS_BETWEEN_COLLECTIONS = 100_000
_WHAT_NEXT = """\
battlelog records tabletop battles, checks them against the rules, and shows what wins.

  battlelog demo            Look around, with simulated games
  battlelog serve           Open your own games, events and campaigns in a browser
  battlelog serve --share   The same, and let phones on this network join
  battlelog audit FILE      Check a typed game against the rules
  battlelog --help          List every command"""


def _before_any_command(data: Data = None) -> None:
    """Record tabletop battles, audit them against the rules, and see what wins."""
    if data is not None:
        os.environ["BATTLELOG_DATA"] = str(data)


def application(names: list[str]) -> typer.Typer:
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
    app.callback()(_before_any_command)
    for name in names:
        module, attribute = COMMANDS[name].split(":")
        command = getattr(import_module(f"battlelog.cli.{module}"), attribute)
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name, context_settings={"ignore_unknown_options": name in _USE_BEAM})(command)
    return app


def _command_named(arguments: list[str]) -> str | None:
    words = arguments[2:] if arguments[:1] == ["--data"] else arguments
    return words[0] if words and words[0] in COMMANDS else None


def _collect_seldom() -> None:
    """Runs the garbage collector less often, and not at exit: most objects are modules, which never die."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)


def main(arguments: list[str] | None = None) -> None:
    if arguments is None:
        _collect_seldom()
    sys.stdout = sys.stdout or io.TextIOWrapper(io.BytesIO())  # There is none if it was closed.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    words = sys.argv[1:] if arguments is None else arguments
    if not words:
        print(_WHAT_NEXT)
        sys.exit()
    name = _command_named(words)
    try:
        # Windows' shells leave wildcards to the program, and Typer expands them only if it reads sys.argv.
        app = application([name] if name else list(COMMANDS))
        app(arguments, prog_name="battlelog", windows_expand_args=name not in _TAKE_TEXT)
    except BadInput as error:
        warn(f"battlelog: {error}")
        sys.exit(BAD_INPUT)
    except UnicodeEncodeError as error:
        warn(f"battlelog: {error.object[:200]!a} cannot be used in this locale. Use a UTF-8 one.")
        sys.exit(BAD_INPUT)
