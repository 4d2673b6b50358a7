"""A warehouse written row by row, so that a test knows every figure that should come out of it."""

from collections import defaultdict
from datetime import UTC, datetime
from uuid import uuid4

from battlelog_pipelines.build.filesystem import LocalDirectory
from battlelog_pipelines.build.partitions import to_arrow, write_tables
from battlelog_pipelines.build.publishing import publish
from battlelog_pipelines.statistics.rollups import rollups
from battlelog_pipelines.warehouse import manifest
from battlelog_schemas.tables import TABLES_VERSION

OUTCOMES = {1: "win", 0.5: "draw", 0: "loss", None: None}


class Handmade:
    def __init__(self, folder):
        self.folder = folder
        self.rows = defaultdict(list)

    def game(
        self, gangs=("Escher", "Orlock"), points=1, players=("Ann", "Bob"), ratings=(None, None), **game
    ):
        """Sides A and B, of which A scores `points`. Rows added next belong to this game."""
        game = {"void": False, "bye": False, "logged": False, "detail": "result", "sides": len(gangs)} | game
        self.key = {"game_id": f"g{len(self.rows['games'])}", "rules": "necromunda", "origin": "real"}
        self.key |= {column: game[column] for column in ("rules", "origin") if column in game}
        counted = points is not None and not game["void"] and not game["bye"]
        self.add("games", counted=counted, **game)
        scores = (points, 1 - points) if counted else (None, None)
        for seat, (gang, player, rating, score) in enumerate(
            zip(gangs, players, ratings, scores, strict=False)
        ):
            known = {"gang": gang, "player": player, "rating": rating, "models": int(game["logged"])}
            self.add(
                "sides",
                side="AB"[seat],
                seat=seat,
                counted=counted,
                points=score,
                outcome=OUTCOMES[score],
                **known,
            )

    def add(self, table, **row):
        self.rows[table].append(self.key | row)

    def fighter(self, side, *weapons, type="Ganger", skills=()):
        self.add("models", side=side, model=side, type=type, cost=200)
        for kind, names in (("weapon", weapons), ("skill", skills)):
            for name in names:
                self.add(
                    "kit", side=side, model=side, kind=kind, name=name, cost=25 if kind == "weapon" else None
                )

    def publish(self):
        directory = LocalDirectory(self.folder / manifest.FOLDER)
        tables = to_arrow([self.rows])
        empty = manifest.Partition(uuid4().hex, len(self.rows["games"]), {})
        part = write_tables(directory, empty, tables | rollups(tables))
        publish(directory, directory, manifest.Manifest(TABLES_VERSION, datetime.now(UTC), (part,), b""))
