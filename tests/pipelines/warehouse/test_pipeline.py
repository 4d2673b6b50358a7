"""Each stage of the build, on Beam's test pipeline and with no files."""

from collections import Counter
from dataclasses import dataclass, field, replace

import apache_beam as beam
import msgspec
import pytest
from apache_beam.testing import test_pipeline
from apache_beam.testing.util import assert_that, equal_to

from battlelog_events.store import chain, segments
from battlelog_pipelines.build import pipeline
from battlelog_pipelines.build.filesystem import Directory
from battlelog_pipelines.build.partitions import Task, software_versions
from battlelog_pipelines.build.pipeline import Games, LogBatch, RowBatch
from battlelog_pipelines.warehouse.manifest import Partition

WRITTEN = {}


@dataclass(frozen=True)
class MemoryDirectory(Directory):
    files: dict = field(default_factory=dict)

    def read(self, name):
        return self.files[name]

    def write(self, name, data):
        WRITTEN[name] = data


def log(game, bodies):
    joined = b"\n".join(bodies)
    return segments.Entry(game, len(bodies), chain.head(bodies), len(joined)), joined


@pytest.fixture
def games(logs):
    """A sound log, and one with a changed byte."""
    sound, (entry, joined) = (log(game, bodies[:150]) for game, bodies in list(logs.items())[:2])
    return {sound[0].id: sound, entry.id: (entry, joined.replace(b'"seq":5', b'"seq":6'))}


@pytest.fixture
def task(games):
    directory = MemoryDirectory("memory", files={"segment": segments.write(list(games.values()))})
    return Task("task", software_versions(), directory, "segment", tuple(games), {}, directory)


def check(batch, stages, view, expected):
    """Assert what a view of the stages' output is, and return the pipeline's counters."""
    tested = test_pipeline.TestPipeline("FnApiRunner")
    output = tested | beam.Create([batch])
    for stage in stages:
        output |= stage
    assert_that(output | "View" >> beam.Map(view), equal_to([expected]))
    counters = tested.run().metrics().query()["counters"]
    return sum((Counter({found.key.metric.name: found.result}) for found in counters), Counter())


def found_and_set_aside(batch):
    return {rules: (list(games.found), list(games.set_aside)) for rules, games in batch.by_rules.items()}


def test_reading_takes_the_tasks_games_but_not_those_of_kept_partitions(task):
    first, read = task.games[0], pipeline.ReadSegments
    check(replace(task, games=(first,)), [read()], found_and_set_aside, {"necromunda": ([first], [])})
    kept = Partition("kept", 2, {}, rules="necromunda")
    check(replace(task, kept=(kept,)), [read()], found_and_set_aside, {})


def test_verifying_sets_aside_a_changed_game(task, games):
    sound, changed = games
    batch, expected = LogBatch(task, {"necromunda": Games(games, {})}), {"necromunda": ([sound], [changed])}
    assert check(batch, [pipeline.VerifyChains()], found_and_set_aside, expected) == {"games set aside": 1}


def test_auditing_gives_rows_and_carries_on_what_was_set_aside(task, games):
    sound = task.games[0]
    batch = LogBatch(
        task, {"": Games({sound: games[sound], "junk": log("junk", [b"{}"])}, {"earlier": "why"})}
    )

    def view(rows):
        return rows.by_rules[""].found[sound]["games"][0]["events"], list(rows.by_rules[""].set_aside)

    check(batch, [pipeline.AuditIntoRows()], view, (150, ["earlier", "junk"]))


def test_arrow_sets_aside_a_game_that_does_not_fit_and_the_rest_are_rolled_up(task):
    def rows(game, hits):
        key = {"game_id": game, "rules": "necromunda", "origin": "real"}
        return {"games": [key], "attacks": [key | {"weapon": name, "hits": hits} for name in ("Axe", "axe")]}

    def view(batch):
        ((partition, tables),) = batch.partitions
        return list(partition.set_aside), tables["item_totals"].select(
            ["name", "attacks", "hits"]
        ).to_pylist()

    batch = RowBatch(task, {"necromunda": Games({"fits": rows("fits", 2), "huge": rows("huge", 2**40)}, {})})
    expected = (["huge"], [{"name": "Axe", "attacks": 2, "hits": 4}])
    check(batch, [pipeline.ToArrow(), pipeline.RollUp()], view, expected)


def test_the_whole_pipeline_counts_its_games_and_writes_its_marker_last(task):
    WRITTEN.clear()
    counters = check(task, pipeline.stages(), str, "receipts/task.json")
    assert counters == {"games read": 2, "games set aside": 1, "games written": 1}
    *files, marker = WRITTEN
    (partition,) = msgspec.json.decode(WRITTEN[marker], type=list[Partition])
    assert files == list(map(partition.file, partition.files))
    assert {"games", "rolls", "set_aside", "item_totals", "side_luck"} <= partition.files.keys()


def test_stages_in_the_wrong_order_are_refused_before_anything_runs(task):
    with pytest.raises(beam.typehints.TypeCheckError):
        check(task, [pipeline.ReadSegments(), pipeline.ToArrow()], str, "")
