"""Every release opens what version 1 wrote. The fixtures are never written again."""

import json
import shutil
from pathlib import Path

import pytest

import battlelog
from battlelog.app import lobbies, tokens
from battlelog.app.recorder import Recorder
from battlelog_events.integrity import receipts
from battlelog_events.integrity.grants import Grant
from battlelog_events.store.sqlite import Store
from battlelog_projections.recorder import moves
from tests import released
from tests.stranger import verify_log
from tests.version_1 import readings

FIXTURES = Path(__file__).with_name("fixtures")
FILES = FIXTURES / "files"
GAMES = {path.stem: json.loads(path.read_bytes()) for path in sorted(FIXTURES.glob("replays/*.json"))}
TOURNAMENTS = json.loads((FIXTURES / "tournaments.json").read_bytes())
GAME_FILES = sorted(path.name for path in FILES.iterdir() if path.stem in GAMES and path.suffix != ".receipt")
COUNTED = "SELECT rules, origin, count(*) AS games FROM games GROUP BY ALL ORDER BY ALL"


@pytest.fixture
def club(data):
    return shutil.copytree(FIXTURES / "club", data)


def test_the_fixtures_are_as_they_were_released():
    assert released.checksum(FIXTURES) == "547a2ea35d9579fb2e8cbcc4172f8c8aa6e36c00998676b3b001a376e432e13b"


@pytest.mark.parametrize("name", GAMES)
def test_a_stored_game_verifies_and_replays(club, name):
    game = GAMES[name]
    released.assert_verifies_and_replays(game)
    assert battlelog.audit(game["id"]).coverage > 0


def test_the_store_exports_the_bytes_that_it_did(club):
    assert {game.id for game in battlelog.games()} == {game["id"] for game in GAMES.values()}
    for name in GAMES.keys() - {"diverging"}:
        assert battlelog.export(GAMES[name]["id"]) == (FILES / f"{name}.jsonl").read_bytes()
    assert battlelog.tournament("Sump Open").export("jsonl") == (FILES / "tournament.jsonl").read_bytes()
    assert battlelog.tournament("Sump Open").export("csv") == (FILES / "tournament.csv").read_bytes()


@pytest.mark.parametrize("file", GAME_FILES)
def test_a_file_imports_and_replays(file):
    path, game = FILES / file, GAMES[Path(file).stem]
    (imported,) = battlelog.import_files(path)
    assert imported.id == game["id"]
    found = readings.of_game(imported.id)
    if path.suffix == ".jsonl":
        assert found == game["replays"]
        assert verify_log.verdict(path.read_bytes(), None) == "ok"
    else:
        # The notation does not keep the numbers of events.
        assert found["end"].pop("game")[1:] == game["replays"]["end"]["game"][1:]
        assert found["end"] == {key: piece for key, piece in game["replays"]["end"].items() if key != "game"}


def test_importing_its_own_files_changes_nothing(club):
    files = [*FILES.glob("*.jsonl"), *FILES.glob("*-typed.battle")]
    assert {imported.outcome for imported in battlelog.import_files(*files)} == {"unchanged"}


def test_a_ruling_and_its_receipt_stand(club, tmp_path):
    assert (battlelog.replay("argument").winner, len(battlelog.disputes(settled=True))) == ("Rivets", 1)
    receipt = (FILES / "ruled.receipt").read_text()
    assert battlelog.verify(FILES / "ruled.jsonl", receipt=receipt, data=tmp_path / "elsewhere").ok
    (club / receipts.KEY_FILE).write_text("01" * 32)
    assert battlelog.receipt("argument").signed == receipt.strip()


def test_stored_tournaments_stand_as_they_did(club):
    names = [service.state().label for service in battlelog.tournaments()]
    assert {name: readings.of_tournament(name) for name in names} == TOURNAMENTS


def test_a_tournaments_files_give_its_standings(cli, tmp_path):
    together = (FILES / "tournament.jsonl", FILES / "necromunda-typed.jsonl")
    assert [one.notices for one in battlelog.import_files(*together, data=tmp_path / "other")] == [(), ()]
    linked = GAMES["necromunda-typed"]["id"]
    assert linked in battlelog.import_files(FILES / "tournament.jsonl")[0].notices[0]
    assert linked in cli("standings", "Sump Open").err
    battlelog.import_files(FILES / "necromunda-typed.jsonl")
    assert cli("standings", "Sump Open").err == ""
    assert readings.of_tournament("Sump Open") == TOURNAMENTS["Sump Open"]
    from_results = battlelog.standings(FILES / "tournament.csv", pack=FILES / "pack.toml")
    margins = {player: row[2] for player, row in TOURNAMENTS["Sump Open"]["standings"].items()}
    assert {row.player: row.margin for row in from_results} == margins


def test_a_game_in_play_goes_on_with_its_token(club):
    game = GAMES["recorded"]["id"]
    side = tokens.grant_for(club, "an-example-and-no-secret")
    assert side == Grant("side", game, "Ash")
    recorder = Recorder(club)
    version = recorder.version(game)
    for key, repeated in (("tap 3", True), ("new", False)):
        assert (
            recorder.record(game, side, moves.Line("round 2"), expected=version, key=key).repeated == repeated
        )
    assert (battlelog.verify(game).ok, battlelog.replay(game).round) == (True, 2)


def test_a_waiting_table_and_the_clubs_catalogue_are_kept(club):
    (waiting,) = lobbies.waiting(club)
    assert [bool(seat.side.models) for seat in waiting.seats.values()] == [True, False]
    assert "musket" in [weapon.name for weapon in battlelog.catalogue("musket").weapons]


def test_the_warehouse_opens_and_a_build_keeps_its_games(club):
    before = battlelog.sql(COUNTED)
    report = battlelog.build()
    assert (report.games, report.damaged, list(report.set_aside)) == (18, {}, [GAMES["diverging"]["id"]])
    assert battlelog.sql(COUNTED) == before


def test_the_segment_alone_holds_every_game(data):
    shutil.copytree(FIXTURES / "club/segments", data / "segments/another club")
    assert battlelog.build().set_aside == {}
    heads = {game["id"]: game["head"] for name, game in GAMES.items() if name != "diverging"}
    assert {row["game_id"]: row["head"] for row in battlelog.sql("SELECT game_id, head FROM games")} == heads
    with Store(data, create=False) as store:
        assert store.streams() == []
