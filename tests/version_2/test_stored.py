"""Every release opens what version 2 wrote. The fixtures are never written again."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import msgspec
import pytest

import battlelog
from battlelog.app import lobbies, proof, tokens, withdrawals
from battlelog.app.campaigns import CampaignService
from battlelog_events.formats import jsonl
from battlelog_events.integrity.grants import Grant
from battlelog_schemas.envelope import GAME_DECODER, Record
from battlelog_schemas.log_formats import new_record
from battlelog_schemas.tournament import TournamentEvent
from tests import released
from tests.stranger import verify_log
from tests.version_2 import readings

FIXTURES = Path(__file__).with_name("fixtures")
VERSION_1 = Path(__file__).parent.parent / "version_1/fixtures"
FILES = FIXTURES / "files"
READINGS = json.loads((FIXTURES / "readings.json").read_bytes())
GAMES = READINGS["games"]
GAME_FILES = sorted(path.name for path in FILES.iterdir() if path.stem in GAMES)


@pytest.fixture
def club(data):
    return shutil.copytree(FIXTURES / "club", data)


def bodies_of(path):
    return jsonl.read(path.read_bytes(), path.name).bodies


def decoder_for(path):
    return msgspec.json.Decoder(Record[TournamentEvent]) if path.stem == "tournament" else GAME_DECODER


def test_the_fixtures_are_as_they_were_released():
    assert released.checksum(FIXTURES) == "93df9eabded9960e944e2571bc3d98ce136d7de05243acdf23ce0ec0b64ec4dd"


@pytest.mark.parametrize("name", GAMES)
def test_a_stored_game_verifies_replays_and_exports(club, name):
    game = GAMES[name]
    released.assert_verifies_and_replays(game)
    assert battlelog.export(game["id"]) == (FILES / f"{name}.jsonl").read_bytes()


@pytest.mark.parametrize("file", GAME_FILES)
def test_a_file_imports_and_replays(file):
    path, game = FILES / file, GAMES[Path(file).stem]
    (imported,) = battlelog.import_files(path)
    assert readings.of_game(imported.id)["end"] == game["replays"]["end"]
    if path.suffix == ".jsonl":
        assert verify_log.verdict(path.read_bytes(), None) == "ok"


@pytest.mark.parametrize("path", sorted(FILES.glob("*.jsonl")), ids=lambda path: path.name)
def test_no_field_of_a_log_is_skipped(path):
    for body in bodies_of(path):
        assert json.loads(msgspec.json.encode(decoder_for(path).decode(body))) == json.loads(body)


def test_a_clubs_scenario_is_kept_in_its_folder_and_in_its_game(club, tmp_path):
    typed = tmp_path / "typed.battle"
    typed.write_text(
        "rules: necromunda\nscenario: Toll Gate\nside Ash\ngang: Escher\nVex (Gang Queen): boltgun\n"
        "side Iron\ngang: Orlock\nHolt (Gunner): autogun\nround 1\nVex raises gate\nresult: Ash wins\n"
    )
    for game, folder in ((typed, club), (FILES / "club-scenario.jsonl", tmp_path / "elsewhere")):
        assert "Toll Gate" in {each.rule for each in battlelog.audit(game, data=folder).unchecked}


def test_the_tournament_stands_as_it_did(club):
    assert readings.of_tournament("Sump Cup 2026") == READINGS["tournament"]
    tournament = battlelog.tournament("Sump Cup 2026")
    assert tournament.export("jsonl") == (FILES / "tournament.jsonl").read_bytes()
    assert [case.verdict for _, case in tournament.state().cases] == ["It needed a 4."]


def test_a_tournaments_files_give_its_standings():
    battlelog.import_files(FILES / "tournament.jsonl", FILES / "linked.jsonl")
    assert readings.of_tournament("Sump Cup") == READINGS["tournament"]
    rows = battlelog.standings(FILES / "tournament.csv", pack=FILES / "pack.toml")
    found = {row.player: [row.rank, row.points, row.margin, row.sos] for row in rows}
    assert found == READINGS["tournament"]["standings"]


def test_the_campaigns_stand_as_they_did(club):
    assert {name: readings.of_campaign(club, name) for name in ("Ash", "Slag")} == READINGS["campaigns"]


def test_a_campaigns_archive_imports(data):
    battlelog.import_files(FILES / "campaign.zip")
    assert readings.of_campaign(data, "Ash") == READINGS["campaigns"]["Ash"]


def test_the_ledger_is_kept(club):
    assert {game.id for game in battlelog.games()} == {game["id"] for game in GAMES.values()}
    replaced = {status.label: bool(status.instead) for status in withdrawals.uncounted(club)}
    assert replaced == {"mended": True, "campaign-game": True, "mistake": False}
    bodies = bodies_of(FILES / "new-fields.jsonl")
    assert proof.vouching(club, GAMES["new-fields"]["id"], bodies) == proof.Vouching(len(bodies), True)


def test_tokens_tables_and_remembered_gangs_are_kept(club):
    unplayed = GAMES["unplayed"]["id"]
    assert tokens.grant_for(club, "a-side-and-no-secret") == Grant("side", unplayed, "Hal")
    assert tokens.grant_for(club, "a-player-and-no-secret") == CampaignService(club, "Ash").grant_of("Ann")
    assert [model.name for model in lobbies.last_seat(club, "necromunda", "Hal").side.models] == ["Una"]
    lobbies.reopen(club, unplayed, "Hal")
    assert sorted(list(lobby.seats) for lobby in lobbies.waiting(club)) == [["Ann", "Cat"], ["Hal", "Ida"]]


def test_the_warehouse_opens_and_a_build_keeps_its_games(club):
    assert battlelog.sql(readings.COUNTED) == READINGS["warehouse"]
    report = battlelog.build(full=True)
    assert (report.damaged, report.set_aside) == ({}, {})
    assert battlelog.sql(readings.COUNTED) == READINGS["warehouse"]


# Version 1 skips fields that it does not know, so it must be told to refuse them.


@pytest.mark.parametrize("path", sorted(FILES.glob("*.jsonl")), ids=lambda path: path.name)
def test_an_event_is_in_format_2_only_if_version_1_would_misread_it(path):
    signs = b'"campaign": "scoring": "reserve": "object": "total": "attacks" "bye_score": "roster": "stage":'
    signs += b' "verb":"does" "verb":"scores" "verb":"concedes" "verb":"leaves'
    signs += b' "needs_agreement": "game_events": "case_kept" "forfeit" "double "scores":[4]'
    for body in bodies_of(path):
        stored = decoder_for(path).decode(body)
        expected = 2 if any(sign in body for sign in signs.split()) else 1
        assert new_record(stored.seq, stored.event).v == stored.v == expected, body


def test_an_exported_battle_file_says_so_too(cli):
    assert cli("export", FILES / "new-fields.jsonl", "--format", "battle").out.startswith("format: 2\n")
    assert "format:" not in cli("export", FILES / "mended.jsonl", "--format", "battle").out


def test_a_store_of_version_1_becomes_format_2_at_its_first_write(data):
    def store_format():
        with closing(sqlite3.connect(data / "events.sqlite")) as db:
            return db.execute("PRAGMA user_version").fetchone()[0]

    shutil.copytree(VERSION_1 / "club", data)
    battlelog.audit("argument")
    assert store_format() == 1
    battlelog.withdraw("argument", reason="It was never played.")
    assert store_format() == 2
