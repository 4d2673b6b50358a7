"""Finished games as arrays with a row for each side, which is the form that counting and fitting take."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy import sparse

from battlelog_pipelines.statistics.logistic import Floats
from battlelog_pipelines.statistics.selection import Kind, Selection, table
from battlelog_pipelines.warehouse import Warehouse

Integers = NDArray[np.intp]


class Choice(NamedTuple):
    """Which of some named things each side had: a row for each side, and a column for each of `names`."""

    names: list[str | None]
    matrix: sparse.csr_array

    @classmethod
    def of(cls, names: pa.ChunkedArray, *, unnamed_apart: bool = False) -> Self:
        """One thing for each side. Unnamed sides share a column, unless they are to be kept apart."""
        distinct, columns = _encoded(names)
        unnamed = columns < 0
        columns[unnamed] = len(distinct) + np.arange(unnamed.sum()) * unnamed_apart
        width = int(columns.max(initial=-1)) + 1
        matrix = indicators(np.arange(len(names)), columns, (len(names), width))
        return cls([*distinct, *[None] * (width - len(distinct))], matrix)

    def only(self, kept: NDArray[np.bool_]) -> "Choice":
        columns = np.flatnonzero(kept)
        return Choice([self.names[column] for column in columns], self.matrix[:, columns])


class Tally(NamedTuple):
    """The games in which a side had one thing. A game counts once, with the average `points` of those sides.

    `shared` games are those in which several sides had it; `wins`, `draws` and `losses` are of the others.
    In `unmatched` games some side did not have it.
    """

    games: int = 0
    points: float = 0.0
    wins: int = 0
    draws: int = 0
    losses: int = 0
    shared: int = 0
    unmatched: int = 0


@dataclass(frozen=True)
class Contests:
    """One ruleset's games. `games` numbers each side's game, in order, and `ratings` are 0 where unknown.

    A score is 1 for a win, 0.5 for a draw and 0 for a loss. Bots are all alike, and have no `players`.
    """

    games: Integers
    scores: Floats
    ratings: Floats
    gangs: Choice
    players: Choice
    items: Choice

    @classmethod
    def of(cls, sides: pa.Table, brought: pa.Table | None = None, *, bots: bool = False) -> Self:
        """From the rows of contests.sql and brought.sql. Each unnamed player is a different stranger."""
        ids = pc.dictionary_encode(sides["game_id"].combine_chunks())
        games = ids.indices.to_numpy().astype(np.intp)
        nothing = Choice([], sparse.csr_array((len(sides), 0)))
        return cls(
            games,
            sides["points"].cast(pa.float64()).to_numpy(),
            sides["rating"].cast(pa.float64()).fill_null(0).to_numpy(),
            Choice.of(sides["gang"]),
            nothing if bots else Choice.of(sides["player"], unnamed_apart=True),
            nothing if brought is None else _items(brought, ids.dictionary, games, sides["seat"].to_numpy()),
        )

    def with_items(self, kept: Sequence[bool]) -> Self:
        return replace(self, items=self.items.only(np.array(kept, dtype=np.bool_)))

    @cached_property
    def sizes(self) -> Integers:
        """How many sides each game had."""
        return np.bincount(self.games)

    def tally(self, choice: Choice) -> dict[str | None, Tally]:
        in_game = indicators(self.games, np.arange(len(self.games)), (len(self.sizes), len(self.games)))
        # One product gives both the sides that had each thing and, as its imaginary part, their points.
        totals = (in_game @ sparse.diags_array(1 + 1j * self.scores) @ choice.matrix).tocoo()
        sides, points = totals.data.real, totals.data.imag / totals.data.real
        alone = sides == 1
        columns = (sides > 0, points, *(alone & (points == score) for score in (1, 0.5, 0)), ~alone)
        sums = [
            np.bincount(totals.col, column, len(choice.names)).tolist()
            for column in (*columns, sides < self.sizes[totals.row])
        ]
        return {
            name: Tally(int(games), scored, *map(int, counts))
            for name, games, scored, *counts in zip(choice.names, *sums, strict=True)
        }

    def pairs(self) -> tuple[Integers, Integers, Floats, Floats]:
        """Each pair of sides that met, the first one's score and a weight. It skips two losers or allies."""
        starts = np.cumsum(self.sizes) - self.sizes
        drawn = np.maximum.reduceat(self.scores, starts) == np.minimum.reduceat(self.scores, starts)
        gaps = range(1, max(int(self.sizes.max()), 2))
        firsts = [np.flatnonzero(self.games[:-gap] == self.games[gap:]) for gap in gaps]
        one = np.concatenate(firsts)
        two = one + np.repeat(gaps, list(map(len, firsts)))
        compared = drawn[self.games[one]] | (self.scores[one] != self.scores[two])
        one, two = one[compared], two[compared]
        scores = (1 + np.sign(self.scores[one] - self.scores[two])) / 2
        return one, two, scores, 1 / (self.sizes[self.games[one]] - 1)


def contests(warehouse: Warehouse, selection: Selection, kind: Kind | None = None) -> Contests:
    """The selected games. With a `kind`, only those in which every side's models are known."""
    sides = table(warehouse, selection, "contests", kind=kind)
    brought = table(warehouse, selection, "brought", kind=kind) if kind else None
    return Contests.of(sides, brought, bots=selection.simulated)


def indicators(rows: Integers, columns: Integers, shape: tuple[int, int]) -> sparse.csr_array:
    """A matrix with a 1 at each of these places."""
    return sparse.csr_array((np.ones(len(rows)), (rows.astype(np.int32), columns.astype(np.int32))), shape)


def _encoded(names: pa.ChunkedArray) -> tuple[list[str], Integers]:
    """The distinct names in order, and each row's place among them, which is -1 for a null."""
    distinct = names.cast(pa.string()).unique().drop_null().sort()
    return distinct.to_pylist(), _places(names, distinct)


def _places(values: pa.ChunkedArray, among: pa.Array) -> Integers:
    return np.array(pc.index_in(values.cast(pa.string()), among).fill_null(-1), dtype=np.intp)


def _items(brought: pa.Table, ids: pa.Array, games: Integers, seats: Integers) -> Choice:
    names, columns = _encoded(brought["key"])
    game_of_item, masks = _places(brought["game_id"], ids), np.array(brought["seats"], dtype=np.int64)
    matrix = sparse.csr_array((len(games), len(names)))
    for seat in np.unique(seats):
        # The spare last place is for items of games that do not count.
        side_of_game = np.full(len(ids) + 1, -1)
        side_of_game[games[seats == seat]] = np.flatnonzero(seats == seat)
        sides = side_of_game[game_of_item]
        had = (sides >= 0) & (masks >> seat & 1 == 1)
        matrix += indicators(sides[had], columns[had], matrix.shape)
    return Choice([*names], matrix)
