"""What a tournament's logged games show: who did the damage, what was disputed, and how much was logged."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec import Struct

from battlelog_events.store.reader import Reader
from battlelog_events.store.sqlite import Store
from battlelog_pipelines.warehouse import Warehouse
from battlelog_projections.games import GAME
from battlelog_projections.tournament.state import Pairing, Tournament
from battlelog_schemas.events import Disputed, Ruled

MOST_LISTED = 10
NOT_LOGGED, NOT_BUILT = "no log", "logged, but not yet in the statistics"
_SQL = Path(__file__).with_name("sql")
_Row = TypeVar("_Row")


class Killer(Struct, frozen=True):
    """A fighter, who has a `player`, or a weapon."""

    name: str
    games: int
    attacks: int
    serious_injuries: int
    out_of_action: int
    player: str | None = None


class Case(Struct, frozen=True):
    """A dispute or a ruling in a game, or the organiser's correction of a result."""

    where: str
    what: str
    reason: str
    author: str
    game: str | None = None
    seq: int | None = None


class Logs(Struct, frozen=True):
    """`detail` counts the games played by how much of them was logged. Void games have no killers."""

    fighters: list[Killer]
    weapons: list[Killer]
    cases: list[Case]
    detail: Counter[str]
    first_sides: dict[str, str]


class _Built(Struct):
    game_id: str
    detail: str | None
    events: int
    first_side: str | None


def read_logs(tournament: Tournament, folder: Path) -> Logs:
    played = [table for table in tournament.tables() if table.result]
    linked = {table.link.game: table for table in played if table.link and table.link.game and table.logged}
    with Store(folder, create=False) as store:
        cases = [case for table in tournament.tables() for case in _cases(table, store)]
    detail = Counter({NOT_LOGGED: len(played) - len(linked)})
    if not linked:
        return Logs([], [], cases, +detail, {})
    with Warehouse(folder) as warehouse:
        built = _rows(warehouse, "logged", _Built, list(linked))
        standing = [game for game, table in linked.items() if table.outcome(table.players[0]) != "void"]
        fighters, weapons = (_rows(warehouse, name, Killer, standing) for name in ("fighters", "weapons"))
    current = [game for game in built if game.events == linked[game.game_id].logged]
    detail.update(game.detail or "result" for game in current)
    detail[NOT_BUILT] = len(linked) - len(current)
    first_sides = {game.game_id: game.first_side for game in built if game.first_side}
    return Logs(fighters, weapons, cases, +detail, first_sides)


def _rows(warehouse: Warehouse, query: str, row: type[_Row], games: list[str]) -> list[_Row]:
    found = warehouse.query(_SQL / f"{query}.sql", games=games, most=MOST_LISTED).to_pylist() if games else []
    return [msgspec.convert(values, row) for values in found]


def _cases(table: Pairing, store: Store) -> Iterator[Case]:
    game = table.link.game if table.link else None
    for record in Reader(store, GAME).load(game).records if game and table.logged else ():
        if isinstance(event := record.event, Disputed | Ruled):
            what = f"Ruling: {event.decision}" if isinstance(event, Ruled) else "Dispute"
            yield Case(table.title, what, event.reason, event.author, game, event.about)
    for correction in table.corrections:
        change = f"{table.describe(correction.before)} became {table.describe(correction.after)}"
        yield Case(table.title, f"Correction: {change}", correction.reason, correction.by or "organiser")
