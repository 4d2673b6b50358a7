import os

import pytest
from starlette.applications import Starlette
from starlette.testclient import TestClient

import battlelog
from battlelog.app import lobbies, tokens
from battlelog.app.campaigns import CampaignService
from battlelog.server.api.routes import api_routes
from battlelog_dashboard.server_config import ServerConfig
from battlelog_events.integrity.grants import Grant
from battlelog_projections.rulesets import editions_of
from tests import campaign_gangs

GANGS = {
    "Ash": "gang: Escher\nVex (Gang Queen): boltgun\nLyra (Gang Sister): lasgun",
    "Iron": "gang: Orlock\nHolt (Gunner): autogun",
}


class Table:
    def __init__(self, data, game, sides=tuple(GANGS)):
        self.client = TestClient(Starlette(routes=api_routes(ServerConfig(data, "http://testserver"))))
        self.game = game
        self.tokens = {side: tokens.issue(data, Grant("side", game, side)) for side in sides}

    def ask(self, who, path, body=None, status=200):
        headers = {"Authorization": f"Bearer {self.tokens[who]}"}
        method = "GET" if body is None else "POST"
        reply = self.client.request(method, f"/api/games/{self.game}/{path}", json=body, headers=headers)
        assert reply.status_code == status, reply.text
        return reply.json()

    def begin(self):
        for side, lines in GANGS.items():
            self.ask(side, "roster", {"side": side, "lines": lines})
            self.ask(side, "crew", {"side": side})

    def play(self, who, text, status=200):
        self.send(who, {"type": "line", "text": text}, status)

    def send(self, who, move, status=200):
        seq = self.ask(who, "prompt")["seq"]
        self.ask(who, "events", {"expected": seq, "key": str(seq), "move": move}, status)


@pytest.fixture
def friendly(data):
    return lambda rules="necromunda": Table(data, lobbies.open_friendly(data, rules, list(GANGS)).opened.id)


def test_a_table_goes_back_to_its_lobby_until_the_first_action(friendly):
    table = friendly()
    table.ask("Ash", "lobby", {"detail": "casualties"})
    table.begin()
    table.play("Ash", "round 1")
    first, second = table.game, table.ask("Iron", "reopen", {})["moved_to"]
    assert table.ask("Ash", "lobby")["moved_to"] == second
    table.play("Ash", "Vex aims", 403)

    table.game = second
    waiting = table.ask("Ash", "lobby")
    assert (waiting["ready"], waiting["seats"]["Ash"]["picked"]) == (
        dict.fromkeys(GANGS, False),
        ["Vex", "Lyra"],
    )
    table.ask("Ash", "crew", {"side": "Ash", "crew": ["Lyra"]})
    table.ask("Iron", "crew", {"side": "Iron"})
    assert list(table.ask("Ash", "state")["models"]) == ["Lyra", "Holt"]
    assert table.ask("Ash", "prompt")["detail"] == "casualties"
    assert [game.id for game in battlelog.games()] == [second]
    assert battlelog.verify(first).ok
    table.play("Ash", "Lyra aims")
    assert "play has begun" in table.ask("Iron", "reopen", {}, 400)["error"]


def test_a_tournament_table_follows_its_game_back_to_the_lobby_whatever_the_event_is_renamed(data):
    event = battlelog.new_tournament("Sump Cup")
    for player in GANGS:
        event.register(player)
    event.pair()

    def paired():
        return event.state().table(1, 1)

    table = Table(data, lobbies.open_pairing(data, event.state(), paired())[0])
    battlelog.rename_event(event.id, "Spring Cup")
    table.begin()
    assert paired().link.game == table.game
    battlelog.rename_event(event.id, "Summer Cup")
    table.game = table.ask("Ash", "reopen", {})["moved_to"]
    assert lobbies.open_pairing(data, event.state(), paired())[0] == table.game
    table.begin()
    assert paired().link.game == table.game


def test_a_lobby_is_kept_for_a_month_after_its_game_opens(friendly, data):
    old, recent, new = friendly(), friendly(), friendly()
    old.begin()
    (file,) = (data / lobbies.FOLDER / "opened").iterdir()
    os.utime(file, (0, file.stat().st_mtime - 31 * 24 * 60 * 60))
    recent.begin()
    new.begin()
    assert [table.ask("Ash", "lobby")["may_reopen"] for table in (old, recent, new)] == [False, True, True]
    assert not file.exists()


def test_the_laptop_remembers_a_players_gang(friendly):
    table = friendly()
    assert table.ask("Ash", "lobby")["remembered"] == {}
    table.begin()
    table = friendly()
    assert table.ask("Ash", "lobby")["remembered"] == {"Ash": ["Vex", "Lyra"]}
    table.ask("Iron", "roster", {"side": "Ash", "remembered": True}, 403)
    assert (
        table.ask("Ash", "roster", {"side": "Ash", "remembered": True})["seats"]["Ash"]["lines"]
        == GANGS["Ash"]
    )
    assert table.ask("Ash", "lobby", {"rules": "N26"})["remembered"] == {}


def test_a_campaigns_table_keeps_its_gangs_and_counts_once(data):
    service, players = campaign_gangs.start(data), ("Ann", "Bob")
    stake = "Old Ruins"
    table = Table(data, service.open_game(players, stake=stake).opened.id, players)
    table.ask("Ann", "roster", {"side": "Ann", "lines": GANGS["Ash"]}, 400)
    for again in (True, False):
        for side in players:
            table.ask(side, "crew", {"side": side})
        if again:
            table.game = table.ask("Ann", "reopen", {})["moved_to"]
    table.play("Ann", "result: Ann wins")
    after = CampaignService(data, "Ash").campaign
    assert [(battle.status, battle.stake) for battle in after.battles.values()] == [("counted", stake)]


@pytest.mark.parametrize("rules", editions_of("necromunda"))
@pytest.mark.parametrize("detail", ["casualties", "every roll"])
def test_a_lasting_injury_is_rolled_after_the_result(friendly, rules, detail):
    table = friendly(rules)
    table.ask("Ash", "lobby", {"detail": detail})
    table.begin()
    for line in ("round 1", "Vex shoots Holt with boltgun -> Holt out of action", "result: Ash wins"):
        table.play("Ash", line)
    verbs = table.ask("Iron", "forms")["vocabulary"]["verbs"]
    (verb,) = (name for name, each in verbs.items() if each["after_the_game"] and each["actor"] == "model")
    assert table.ask("Iron", "report")["report"]["sheet"][-1]["to_roll"]
    table.send("Iron", {"type": "play", "event": {"type": "declared", "verb": verb, "actor": "Holt"}})
    table.send("Iron", {"type": "roll", "faces": [66]})
    holt = table.ask("Iron", "report")["report"]["sheet"][-1]
    assert (holt["lasting_injury"], holt["to_roll"]) == ("Memorable Death", None)
    assert table.ask("Ash", "prompt")["prompt"]["type"] == "over"
