import sys

import pytest

from battlelog_pipelines.warehouse import Warehouse, select
from battlelog_pipelines.warehouse.sql_sandbox import Request
from battlelog_pipelines.warehouse.sql_worker import answer
from battlelog_schemas.errors import BadInput
from battlelog_schemas.tables import TABLES


def ask(folder, query):
    """The gate's checks without its process, which is slow to start."""
    return answer(Request(str(folder), query, rows=100, megabytes=256)).to_pylist()


def test_an_unbuilt_warehouse_has_every_table_empty_and_typed(data):
    with Warehouse(data) as warehouse:
        for name, schema in TABLES.items():
            table = warehouse.connection.table(name).to_arrow_table()
            assert (table.num_rows, table.column_names) == (0, schema.names)
            assert table.schema.types == schema.types
    assert not data.exists()


def test_named_queries_bind_their_parameters(data, tmp_path):
    (tmp_path / "with.sql").write_text("WITH t AS (SELECT $text AS text, 2 AS n)")
    (tmp_path / "select.sql").write_text("SELECT text, sum(n) AS n FROM t GROUP BY text")
    with Warehouse(data) as warehouse:
        table = warehouse.query(tmp_path / "with.sql", tmp_path / "select.sql", text="'; --", unused=1)
    assert table.to_pylist() == [{"text": "'; --", "n": 2}]
    assert type(table.to_pylist()[0]["n"]) is int


@pytest.mark.parametrize(
    ("query", "rows"),
    [
        ("select count(*) AS n from games; -- all of them", [{"n": 0}]),
        (
            "WITH RECURSIVE t(n) AS (SELECT 1 UNION SELECT 3 FROM t) SELECT max(n) AS n FROM t",
            [{"n": 3}],
        ),
        ("SELECT 'COPY; DROP' AS n", [{"n": "COPY; DROP"}]),
        ("FROM unnest([1.5]) t(n)", [{"n": 1.5}]),
        ("SELECT column_name AS n FROM (DESCRIBE set_aside) LIMIT 1", [{"n": "game_id"}]),
        ("SELECT 1 AS n, 2 AS n", [{"n": 1, "n 2": 2}]),
    ],
)
def test_a_select_is_answered(data, query, rows):
    assert ask(data, query) == rows


@pytest.mark.parametrize(
    "query",
    [
        "",
        "SELECT 1; SELECT 2",
        "DROP TABLE games",
        "CREATE TABLE t AS SELECT 1",
        "SET enable_external_access = true",
        "EXPLAIN ANALYZE COPY (SELECT 1) TO '{inside}'",
        "ATTACH '{inside}'",
        "COPY (SELECT 1) TO '{inside}'",
        "WITH x AS (COPY (SELECT 1) TO '{inside}') SELECT * FROM x",
        "SELECT (WITH x AS (COPY (SELECT 1) TO '{inside}') SELECT count(*) FROM x)",
        "SELECT * FROM query('WITH x AS (COPY (SELECT 1) TO ''{inside}'') SELECT * FROM x')",
        "WITH x AS (INSERT INTO set_aside VALUES ('a', 'b') RETURNING *) SELECT * FROM x",
        "SELECT * FROM read_text('{outside}')",
        "SELECT * FROM '{outside}'",
        "SELECT * FROM '{data}/warehouse/../secret.csv'",
        "SELECT * FROM query_table('{outside}')",
        "SELECT * FROM histogram('{outside}', secret)",
        "SELECT * FROM glob('{data}/*')",
        "SELECT nonsense FROM games",
        "SELECT $1",
        "SELECT " + "(" * 5000 + "1" + ")" * 5000,
    ],
    ids=lambda query: query[:40],
)
def test_anything_else_is_refused_and_changes_nothing(data, query):
    inside, outside = data / "warehouse" / "games.csv", data / "secret.csv"
    inside.parent.mkdir(parents=True)
    inside.write_text("kept")
    outside.write_text("secret\nhunter2\n")
    with pytest.raises(BadInput) as refusal:
        ask(data, query.format(inside=inside, outside=outside, data=data))
    assert "hunter2" not in str(refusal.value)
    assert [file.read_text() for file in inside.parent.iterdir()] == ["kept"]


def test_rows_past_the_limit_are_never_made(cli):
    run = cli("sql", "SELECT range AS n FROM range(1_000_000_000_000)", "--limit", 2, "--json")
    assert (run.status, run.json) == (0, [{"n": 0}, {"n": 1}])
    assert "first 2 rows" in run.err


def test_a_refusal_is_one_message(cli):
    run = cli("sql", "DELETE FROM games")
    assert (run.status, run.out) == (2, "")
    assert run.err == "battlelog: the warehouse is read-only: give exactly one SELECT\n"


def test_a_slow_query_is_stopped(data):
    with pytest.raises(BadInput, match="time limit"):
        select(data, "SELECT sleep_ms(600_000)", seconds=1)


def test_a_greedy_query_is_stopped(data):
    with pytest.raises(BadInput, match="memory limit"):
        select(data, "SELECT length(repeat('x', 900_000_000))", megabytes=300)


def test_the_memory_limit_holds_behind_a_launcher(data, tmp_path, monkeypatch):
    """As in a virtual environment on Windows. The stand-in for the worker takes 200 MB and waits."""
    launcher = tmp_path / "python"
    greedy = "import time; held = b'x' * 200 * 2**20; time.sleep(600)"
    launcher.write_text(f'#!/bin/sh\n"{sys.executable}" -c "{greedy}"\nexit $?\n')
    launcher.chmod(0o700)
    monkeypatch.setattr(sys, "executable", str(launcher))
    with pytest.raises(BadInput, match="memory limit of 100 MB"):
        select(data, "SELECT 1", megabytes=100)


def test_a_query_longer_than_a_pipe_holds_is_answered(data):
    assert select(data, f"SELECT length('{'x' * 70_000}') AS n").rows() == [{"n": 70_000}]
