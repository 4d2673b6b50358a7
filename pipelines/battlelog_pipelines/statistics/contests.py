"""The warehouse's finished games, in the form that the strength model takes."""

from collections import defaultdict
from itertools import groupby

from msgspec import Struct

from battlelog_pipelines.statistics.selection import Kind, Selection, rows
from battlelog_pipelines.statistics.strength import Contest, Entrant
from battlelog_pipelines.warehouse import Warehouse


class _Side(Struct):
    rules: str
    game_id: str
    gang: str | None
    player: str | None
    points: float
    rating: int | None
    listed: bool | None
    items: frozenset[str]


def contests(
    warehouse: Warehouse, selection: Selection, kind: Kind | None = None
) -> dict[str, list[Contest]]:
    """The games of each ruleset. With a `kind`, only those in which every side's models are known."""
    found = rows(warehouse, selection, _Side, "brought", "contests", kind=kind or "")
    by_rules: defaultdict[str, list[Contest]] = defaultdict(list)
    for (rules, _), group in groupby(found, lambda side: (side.rules, side.game_id)):
        sides = list(group)
        if kind is None or all(side.listed for side in sides):
            by_rules[rules].append([_entrant(side, seat, selection) for seat, side in enumerate(sides)])
    return dict(by_rules)


def _entrant(side: _Side, seat: int, selection: Selection) -> Entrant:
    # An unnamed player counts as a stranger who plays once.
    player = None if selection.simulated else side.player or (side.game_id, seat)
    return Entrant(side.gang, player, side.points, side.rating, side.items)
