"""HTML of games, gangs and tournaments, for pages and saved files. The templates escape everything."""

from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from battlelog.reports.markup import drawing
from battlelog_projections.disputes import as_ruled, cases
from battlelog_projections.replay import describe
from battlelog_projections.tournament.export import shown

_HERE = Path(__file__).parent


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=FileSystemLoader(_HERE),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=lambda value: "" if value is None else value,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals |= {"describe": describe, "drawing": drawing, "cases": cases, "ruled": as_ruled}
    templates.filters |= {"tell": describe.describe_event, "shown": shown}
    return templates


def part(name: str, *arguments: object) -> str:
    """One of the macros in macros.html."""
    return str(getattr(_templates().get_template("macros.html").module, name)(*arguments))


def document(name: str, **values: object) -> str:
    return _templates().get_template(name).render(values)


@cache
def asset(name: str) -> str:
    return (_HERE / name).read_text(encoding="utf-8")
