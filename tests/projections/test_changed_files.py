"""Seeded fuzzing: a file with a few values changed is read or refused by name, and never crashes."""

import json
import random
from pathlib import Path

import pytest

import battlelog
from battlelog_events.formats import jsonl

FILES = Path(__file__).parents[1] / "version_1/fixtures/files"
ROUNDS = 60
CELLS = ["", "0", "-1", "1e308", "nan", "bye", "win", "5-2", "Player 01", '"', "cut", "31/02/2026", "9" * 30]
VALUES = [None, True, "", "?", "nobody", 0, 1, 2, 7, -1, 9_999, 0.5, [], [0], [1, 1], ["?"], {}]


def read_or_refused(path, contents, read):
    read_whole = 0
    for content in contents:
        path.write_bytes(content)
        try:
            read(path)
            read_whole += 1
        except battlelog.BadInput as error:
            assert path.name in str(error)
    assert 0 < read_whole < ROUNDS


def places(value):
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


def changed_log(name, chance):
    """Its chain is worked out again, as another program's would be."""
    log = [json.loads(body) for body in jsonl.read((FILES / name).read_bytes(), name).bodies]
    for record in chance.sample(log, 2):
        holder, key = chance.choice(
            [place for place in places(record["event"]) if place[1] != "type"] or [({}, 0)]
        )
        alike = [value for value in VALUES if type(value) is type(holder[key])] if holder else []
        holder[key] = chance.choice(alike if alike and chance.random() < 0.9 else VALUES)
    return jsonl.write([json.dumps(record, separators=(",", ":")).encode() for record in log])


def changed_results(chance):
    rows = [line.split(",") for line in (FILES / "tournament.csv").read_text("utf-8-sig").splitlines()]
    for row in chance.sample(rows, 2):
        row[chance.randrange(len(row))] = chance.choice(CELLS)
    return "\n".join(map(",".join, rows)).encode()


@pytest.mark.parametrize(
    "game", ["recorded", "ruled", "rogue-trader-typed", "sixth-edition-typed", "inquisitor-typed"]
)
def test_a_games_log(tmp_path, game):
    chance = random.Random(game)
    logs = (changed_log(f"{game}.jsonl", chance) for _ in range(ROUNDS))
    read_or_refused(
        tmp_path / "odd.jsonl", logs, lambda path: (battlelog.audit(path), battlelog.replay(path))
    )


def test_a_tournaments_log(tmp_path):
    chance = random.Random(1)
    logs = (changed_log("tournament.jsonl", chance) for _ in range(ROUNDS))
    read_or_refused(tmp_path / "odd.jsonl", logs, battlelog.standings)


def test_a_results_file(tmp_path):
    chance = random.Random(1)
    read_or_refused(
        tmp_path / "odd.csv", (changed_results(chance) for _ in range(ROUNDS)), battlelog.standings
    )


def test_a_model_with_an_empty_name(tmp_path):
    bodies = jsonl.read((FILES / "ruled.jsonl").read_bytes(), "").bodies
    (tmp_path / "odd.jsonl").write_bytes(jsonl.write([body.replace(b'"Brack"', b'""') for body in bodies]))
    assert battlelog.replay(tmp_path / "odd.jsonl").models[""].side == "Rivets"
