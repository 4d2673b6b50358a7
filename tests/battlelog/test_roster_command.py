import re
from pathlib import Path

import pytest
from hypothesis import given, settings, strategies as st

import battlelog
from battlelog_events.formats.rosters import read_roster
from battlelog_projections.rosters import check_roster
from battlelog_schemas.catalogue.necromunda import FIGHTER_KEYS
from battlelog_schemas.errors import BadInput

EXAMPLES = Path(__file__).parents[2] / "examples/rosters"
SAMPLES = sorted(EXAMPLES.iterdir())


@pytest.mark.parametrize("file", SAMPLES, ids=lambda file: file.name)
def test_every_example_loads_whole(cli, file):
    printed, report = cli("roster", file), cli("roster", file, "--json").json
    assert (printed.status, report["unknown"]) == (0, [])
    assert all(weapon["name"] in printed.out for model in report["models"] for weapon in model["weapons"])
    assert [model.name for model in battlelog.roster(file).models] == [m["name"] for m in report["models"]]


def test_the_json_has_the_agreed_shape(cli):
    report = cli("roster", EXAMPLES / "iron-haulers.json", "--json").json
    holt = report["models"][-1]
    assert (report["gang"], holt["name"], holt["type"], holt["recovering"]) == (
        "Orlock",
        "Holt 2",
        "Ganger",
        True,
    )
    assert tuple(holt["profile"]) == FIGHTER_KEYS
    assert [weapon["name"] for weapon in holt["weapons"]] == ["stub gun", "stub gun"]
    assert holt["weapons"][0]["profiles"][1].items() >= {"name": "dum-dum", "strength": 4, "ap": None}.items()


def test_unknowns_and_advice_are_not_failures(cli, tmp_path):
    file = tmp_path / "gang.csv"
    file.write_text(f"name,type,weapons\nHolt\x1b[2J{' the Bold' * 9},Gunner,autogunn\n")
    run = cli("roster", file, "--budget", 10)
    assert run.status == 0
    assert "autogunn (nearest: autogun)" in run.out
    assert "35 over the budget" in run.out
    assert "\x1b" not in run.out
    assert cli("roster", file, "--json").json.items() >= {"gang": "Orlock", "unknown": ["autogunn"]}.items()


def test_an_unknown_type_names_the_file_and_line(cli, tmp_path):
    file = tmp_path / "gang.csv"
    file.write_text("name,type\nHolt,Gunner\nTim,Grenhorn\n")
    run = cli("roster", file, "--json")
    assert (run.status, run.out) == (2, "")
    assert re.search(r'gang.csv, line 3: .*Did you mean "Greenhorn"', run.err)


@pytest.mark.parametrize(
    ("name", "gang", "size"), [("orlock-2019", "Orlock", 9), ("cawdor-2022", "Cawdor", 10)]
)
def test_the_real_gangs_have_nothing_unknown(cli, shared, name, gang, size):
    report = cli("roster", shared / f"data/rosters/yaktribe-{name}.json", "--json").json
    assert (report["gang"], len(report["models"]), report["unknown"]) == (gang, size, [])


WORDS = st.text(max_size=6) | st.sampled_from(
    [
        "",
        "null",
        "[]",
        "{}",
        "0",
        "-1",
        "1e999",
        "nan",
        "9" * 5000,
        "\\ud800",
        "&#0;",
        "(",
        "*",
        "model",
        "unit",
        "x0",
    ]
)


@settings(max_examples=300)
@given(st.sampled_from(SAMPLES), st.lists(st.tuples(st.integers(0, 10_000), WORDS), min_size=1, max_size=3))
def test_a_roster_with_values_changed_is_checked_or_refused(file, changes):
    pieces = re.split(r'("[^"]*"|(?<=>)[^<\n]+|(?<=[ ,])\d+|(?<=,)[\w +-]*(?=,))', file.read_text())
    for at, word in changes:
        at = at % (len(pieces) // 2) * 2 + 1
        pieces[at] = f'"{word}"' if pieces[at].startswith('"') else word
    try:
        assert check_roster(read_roster("".join(pieces).encode(), "roster"), None, 100).models
    except BadInput as error:
        assert error.cause
