from pathlib import Path

import pytest

import battlelog
from battlelog_events.store.sqlite import Store
from battlelog_pipelines.build import packing
from battlelog_pipelines.warehouse import Warehouse
from battlelog_schemas.envelope import FORMAT_VERSION, Record, encode
from battlelog_schemas.tables import TABLES
from tests.tampering import edit_event


@pytest.fixture(scope="session")
def logs(tmp_path_factory):
    """Simulated games' stored bytes, by id."""
    folder = tmp_path_factory.mktemp("simulated")
    battlelog.simulate(games=8, seed=3, data=folder)
    with Store(folder) as store:
        return {game.id: store.read(game.id).bodies for game in store.streams()}


class Club:
    """A data folder, and what tests do to one."""

    def __init__(self, folder: Path, logs):
        self.folder = folder
        self.logs = logs
        self.ids = list(logs)

    def another(self, name):
        return Club(self.folder.with_name(name), self.logs)

    def store(self, *numbers, events=None):
        """Store these of the simulated games, or the rest of them if they were stored in part."""
        for number in numbers:
            game = self.ids[number]
            with Store(self.folder) as store:
                held = stream.events if (stream := store.stream(game)) else 0
                store.append(game, self.logs[game][held:events], expected=held)
        return self

    def append(self, game, marker, *outcomes):
        with Store(self.folder) as store:
            seq = store.stream(game).events + 1
            records = [Record(FORMAT_VERSION, seq, marker)]
            records += [Record(FORMAT_VERSION, seq + n, event, seq) for n, event in enumerate(outcomes, 1)]
            store.append(game, list(map(encode, records)), expected=seq - 1)

    def tamper(self, stream, seq):
        edit_event(self.folder, stream, seq)

    def build(self, **options):
        return battlelog.build(data=self.folder, **options)

    def segments(self):
        return sorted((self.folder / "segments").glob("*.segment"))

    def rows(self, query):
        with Warehouse(self.folder) as warehouse:
            return warehouse.connection.sql(query).fetchall()

    def tables(self):
        with Warehouse(self.folder) as warehouse:
            return {name: warehouse.connection.sql(f"FROM {name} ORDER BY ALL").fetchall() for name in TABLES}


@pytest.fixture
def club(data, logs, monkeypatch):
    monkeypatch.setattr(packing, "GAMES_IN_A_SEGMENT", 3)
    return Club(data, logs)


@pytest.fixture(scope="session")
def all_tables(tmp_path_factory, logs):
    """What one plain build makes of all the simulated games."""
    plain = Club(tmp_path_factory.mktemp("plain"), logs).store(*range(len(logs)))
    plain.build()
    return plain.tables()


@pytest.fixture
def typed(data):
    """A club with no simulated games."""
    return Club(data, {})
