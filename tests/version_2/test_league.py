"""A second data folder of version 2, with the rarer events and fields. It too is never written again."""

import json
import shutil
from pathlib import Path

import pytest

import battlelog
from battlelog.app import lobbies, proof, repeats, withdrawals
from battlelog.app.recorder import Recorder
from battlelog_events.integrity.grants import Grant
from battlelog_events.store.sqlite import Store
from battlelog_projections.recorder import lobby, moves
from tests import released
from tests.version_2 import readings

FIXTURES = Path(__file__).with_name("fixtures")
READINGS = json.loads((FIXTURES / "league.json").read_bytes())
GAMES = READINGS["games"]


@pytest.fixture(autouse=True)
def league(data):
    return shutil.copytree(FIXTURES / "league", data)


def test_games_tournaments_and_campaigns_stand_as_they_did(league):
    for game in GAMES.values():
        released.assert_verifies_and_replays(game)
    for name, reading in READINGS["tournaments"].items():
        assert readings.of_tournament(name) == reading
    for name, reading in READINGS["campaigns"].items():
        assert readings.of_campaign(league, name) == reading


def test_the_ledger_keeps_answers_and_receipts(league):
    assert repeats.repeats(league) == []
    withdrawn = {each.label: each.kind for each in withdrawals.uncounted(league) if each.kind != "game"}
    assert withdrawn == {"Patrol": "tournament", "Dust": "campaign"}
    with Store(league) as store:
        trusted, failed = (
            proof.vouching(league, game, store.read(game).bodies)
            for game in (GAMES["typed"]["id"], GAMES["failed"]["id"])
        )
    assert (trusted, failed.failed) == (proof.Vouching(2, signed_here=False), True)


def test_a_move_that_is_sent_again_is_known(league):
    game, recorder = GAMES["recorded"]["id"], Recorder(league)
    again = recorder.record(game, Grant("side", game, "Ash"), moves.CallDice(), expected=1, key="tap 3")
    assert again.repeated


def test_a_table_that_went_back_to_its_lobby_opens(league):
    (table,) = (each for each in lobbies.waiting(league) if each.replaces)
    for side in table.seats:
        lobbies.change(league, table.opened.id, lambda now, side=side: lobby.with_crew(now, side, None))
    assert list(battlelog.replay(table.opened.id).models) == ["Rook", "Una"]


def test_the_clubs_catalogue_is_read():
    assert [each.category for each in battlelog.catalogue("Sump Guide").fighters] == ["Hired Gun"]
