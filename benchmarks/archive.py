"""A large warehouse, generated without playing or auditing its games.

Each game sets one bot game's first side against another's second, with their kit, attacks and dice. It has
two named players of unequal skill, a date, ratings, a tournament, and a result drawn from those.
"""

from dataclasses import dataclass
from datetime import UTC, date, datetime
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.special import expit

from battlelog_events.store.sqlite import Store
from battlelog_pipelines.build.filesystem import LocalDirectory
from battlelog_pipelines.build.packing import GAMES_IN_A_SEGMENT
from battlelog_pipelines.build.partitions import write_tables
from battlelog_pipelines.build.publishing import publish
from battlelog_pipelines.simulation.games import SIDE_NAMES
from battlelog_pipelines.statistics.rollups import rollups
from battlelog_pipelines.warehouse import Warehouse, manifest
from battlelog_pipelines.warehouse.manifest import Manifest, Partition, digest
from battlelog_schemas.envelope import FORMAT_VERSION, Record, encode
from battlelog_schemas.events import GameOpened
from battlelog_schemas.forces import Side
from battlelog_schemas.tables import TABLES, TABLES_VERSION

GAMES_A_PLAYER = 40
GAMES_AN_EVENT, ROUNDS = 64, 4
FIRST_DAY, DAYS = date(2022, 1, 1), 1460
_CHUNK = 20 * GAMES_IN_A_SEGMENT
_SIDE_TABLES = ("sides", "models", "kit", "attacks", "rolls", "faces")


@dataclass
class _World:
    """The bots' tables, with each side's rows together, and the truth that results are drawn from."""

    size: int
    tables: dict[str, pa.Table]
    rows_of_side: dict[str, list[np.ndarray]]
    gangs: np.ndarray
    powers: np.ndarray
    skills: np.ndarray
    random: np.random.Generator


def generate(played: Path, folder: Path, size: int) -> None:
    """Fill `folder` from the bots' games built in `played`. The store gets only each game's opening."""
    world, directory = _world(played, size), LocalDirectory(folder / manifest.FOLDER)
    parts: list[Partition] = []
    with Store(folder) as store:
        for start in range(0, size, _CHUNK):
            tables = _games(world, np.arange(start, min(start + _CHUNK, size)))
            parts += _write(directory, tables | rollups(tables))
            with store.transaction():
                for game in tables["games"]["game_id"].to_pylist():
                    opened = GameOpened(game, "necromunda", "1", tuple(map(Side, SIDE_NAMES)))
                    store.append(game, [encode(Record(FORMAT_VERSION, 1, opened))], expected=0)
        marks = b"".join(map(manifest.head_prefix, store.streams()))
    publish(directory, directory, Manifest(TABLES_VERSION, datetime.now(UTC), tuple(parts), marks, size))


def _world(played: Path, size: int) -> _World:
    with Warehouse(played) as warehouse:
        tables = {
            name: warehouse.connection.sql(f"FROM {name} ORDER BY game_id")
            .to_arrow_table()
            .cast(TABLES[name])
            for name in ("games", *_SIDE_TABLES)
        }
    ids, rows_of_side = tables["games"]["game_id"].combine_chunks(), {}
    for name in _SIDE_TABLES:
        table = tables[name] = tables[name].filter(pc.field("side").isin(SIDE_NAMES)).combine_chunks()
        seats = pc.index_in(table["side"], pa.array(SIDE_NAMES)).to_numpy()
        sides = 2 * pc.index_in(table["game_id"], ids).to_numpy() + seats
        rows_of_side[name] = [np.flatnonzero(sides == side) for side in range(2 * len(ids))]
        if "model" in table.column_names:  # Two games may use one name.
            tables[name] = _with(table, model=pc.binary_join_element_wise(table["side"], table["model"], " "))
    named = tables["sides"]["gang"].take(np.concatenate(rows_of_side["sides"])).combine_chunks()
    gangs, random = named.dictionary_encode().indices.to_numpy(), np.random.default_rng(1)
    powers = random.normal(0, 0.4, gangs.max() + 1)
    skills = random.normal(0, 0.7, max(2 * size // GAMES_A_PLAYER, GAMES_AN_EVENT))
    return _World(size, tables, rows_of_side, gangs, powers, skills, random)


def _games(world: _World, numbers: np.ndarray) -> dict[str, pa.Table]:
    random, count, events = world.random, len(numbers), numbers // GAMES_AN_EVENT
    ids = pa.array([digest(int(number))[:20] for number in numbers])
    # An event draws on a few neighbouring clubs, so that players meet some opponents often and most never.
    first = (events * 7919)[:, None] + random.integers(GAMES_AN_EVENT // 2, size=(count, 2)) * 2 + (0, 1)
    players = first % len(world.skills)
    # Of three sides offered, a player takes one of their favourite gang if there is one.
    offered = 2 * random.integers(len(world.gangs) // 2, size=(3, count, 2)) + (0, 1)
    liked = (world.gangs[offered] == players % len(world.powers)).argmax(axis=0)
    sides = np.take_along_axis(offered, liked[None], axis=0)[0]
    ratings = np.round(1000 * np.exp(random.normal(0, 0.15, (count, 2)))).astype(int)
    strengths = world.skills[players] + world.powers[world.gangs[sides]] + 3 * np.log(ratings)
    won = random.random(count) < expit(strengths[:, 0] - strengths[:, 1])
    ours = np.where(random.random(count) < 0.05, 0.5, won)
    points = np.column_stack([ours, 1 - ours]).ravel()
    names = pa.array([f"Player {player}" for player in players.ravel()])

    tables = {}
    for name in _SIDE_TABLES:
        rows = [world.rows_of_side[name][side] for side in sides.ravel()]
        owners = np.repeat(np.arange(2 * count), list(map(len, rows)))
        table = world.tables[name].take(np.concatenate(rows))
        table = _with(table, game_id=ids.take(owners // 2), origin=pa.repeat("real", len(owners)))
        tables[name] = _with(table, player=names.take(owners)) if "player" in table.column_names else table
    outcomes = np.array(["loss", "draw", "win"])[(2 * points).astype(int)]
    tables["sides"] = _with(tables["sides"], rating=ratings.ravel(), points=points, outcome=outcomes)
    tables["games"] = _with(
        world.tables["games"].take(sides[:, 0] // 2),
        game_id=ids,
        origin=pa.repeat("real", count),
        label=[f"game-{number}" for number in numbers],
        event=[f"Event {event}" for event in events],
        event_round=numbers % GAMES_AN_EVENT * ROUNDS // GAMES_AN_EVENT + 1,
        date=np.datetime64(FIRST_DAY) + events * GAMES_AN_EVENT * DAYS // world.size,
        winner=[None if score == 0.5 else SIDE_NAMES[int(score == 0)] for score in ours],
    )
    return tables


def _with(table: pa.Table, **columns: object) -> pa.Table:
    for name, values in columns.items():
        field, place = table.field(name), table.column_names.index(name)
        column = values if isinstance(values, pa.Array | pa.ChunkedArray) else pa.array(values)
        table = table.set_column(place, field, column.cast(field.type))
    return table


def _write(directory: LocalDirectory, tables: dict[str, pa.Table]) -> list[Partition]:
    """Write the games in partitions of the size that a build makes."""
    ids = tables["games"]["game_id"].combine_chunks()
    homes = {
        name: pc.index_in(t["game_id"], ids).to_numpy() // GAMES_IN_A_SEGMENT for name, t in tables.items()
    }
    parts = []
    for home in range(homes["games"].max() + 1):
        its = {name: table.filter(homes[name] == home) for name, table in tables.items()}
        name = digest(its["games"]["game_id"][0].as_py())
        parts.append(write_tables(directory, Partition(name, len(its["games"]), {}), its))
    return parts
