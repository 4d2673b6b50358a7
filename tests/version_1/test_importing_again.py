"""The files in `imported` are known again in the store that version 1 made of them, which is beside them.

Today's rules read each of them differently.
"""

import shutil
from pathlib import Path

import pytest

import battlelog
from battlelog.app.overlaps import Overlap

IMPORTED = Path(__file__).with_name("imported")
FILES = sorted(path for path in IMPORTED.iterdir() if path.suffix != ".sqlite")


@pytest.fixture(autouse=True)
def store(data):
    data.mkdir()
    shutil.copy(IMPORTED / "events.sqlite", data)


@pytest.fixture
def edited(tmp_path):
    def edit(old, new):
        (file := tmp_path / "free-kit.battle").write_text(
            (IMPORTED / file.name).read_text().replace(old, new)
        )
        return file

    return edit


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.name)
def test_the_same_file_is_stored_already(file):
    before = battlelog.games()
    assert [battlelog.import_files(file)[0].outcome for _ in range(2)] == ["unchanged"] * 2
    assert battlelog.games() == before


@pytest.mark.parametrize(("name", "models"), [("free-kit", 2), ("beast", 3)])
def test_a_replacement_takes_todays_models(name, models):
    file, games = IMPORTED / f"{name}.battle", len(battlelog.games())
    assert "keeps the models" in battlelog.import_files(file)[0].notices[0]
    (new,) = battlelog.import_files(file, replace=True)
    assert (new.outcome, len(battlelog.replay(new.id).models)) == ("replaced", models)
    (again,) = battlelog.import_files(file)
    assert (again.id, again.outcome, again.notices, len(battlelog.games())) == (
        new.id,
        "unchanged",
        (),
        games,
    )


def test_a_longer_file_extends_the_game(edited):
    assert (
        battlelog.import_files(edited("firepower 1", "firepower 1\nresult: Ash wins"))[0].outcome
        == "extended"
    )
    assert battlelog.replay("free kit").winner == "Ash"


@pytest.mark.parametrize(
    ("old", "new"), [("mesh armour", "flak armour"), ("(Tek)", "(Prime)"), ("hit 1", "hit 2")]
)
def test_a_mended_file_is_asked_about(edited, old, new):
    with pytest.raises(Overlap):
        battlelog.import_files(edited(old, new))


def test_an_events_short_name_for_its_rules_is_the_editions():
    assert battlelog.tournament("N Cup").state().pack.rules == "necromunda-2023"
