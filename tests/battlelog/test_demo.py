import socket

import pytest

import battlelog
from battlelog.app import campaigns, demo
from battlelog_pipelines.simulation.games import play_game
from tests.disputed_game import store_battle


def test_an_interrupted_demo_resumes_and_a_finished_one_only_serves(cli, data, monkeypatch):
    served = []
    monkeypatch.setattr(demo, "GAMES", 3)
    monkeypatch.setattr(demo, "EVENTS", ())
    monkeypatch.setattr(
        "battlelog.server.serve.serve", lambda port, **options: served.append(options["data"])
    )
    first = battlelog.simulate(1, demo.SEED)

    run = cli("demo", "--no-serve")
    games = battlelog.games()
    assert (run.status, served) == (0, [])
    assert "Simulating" in run.out
    assert [game.id for game in games].count(first[0]) == 1
    assert len(games) >= 3
    assert {game.origin for game in games} == {"simulated"}
    assert battlelog.stats("gangs", simulated=True)
    running = campaigns.CampaignService(data, "Simulated Dominion")
    assert (running.campaign.cycle, len(running.campaign.battles)) == (3, 6)
    assert running.campaign.notices == []
    assert not any(chapter.advice for chapter in running.campaign.story)
    assert all(row.battles == 3 and row.to_do for row in running.table())

    assert cli("demo", "--port", 0).out == ""
    assert (battlelog.games(), served) == (games, [data])


@pytest.mark.parametrize(
    "real",
    [
        store_battle,
        lambda data: battlelog.new_tournament("Spring", data=data),
        lambda data: campaigns.new(data, "Ash"),
    ],
)
def test_nothing_is_added_to_a_folder_that_holds_real_play(cli, data, monkeypatch, real):
    monkeypatch.setattr(demo, "build", lambda **_: None)
    real(data)
    before = battlelog.games(), len(battlelog.tournaments())
    assert "no simulated games are added" in cli("demo", "--no-serve").out
    assert (battlelog.games(), len(battlelog.tournaments())) == before


def test_a_taken_port_is_reported_before_the_wait(cli, data):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert cli("demo", "--port", taken.getsockname()[1]).status == 2
    assert not data.exists()


def test_the_latest_game_is_finished_with_a_misplay_in_dispute_that_stays_settled(cli, monkeypatch):
    monkeypatch.setattr(demo, "GAMES", 0)
    monkeypatch.setattr(demo, "EVENTS", ())
    monkeypatch.setattr(demo, "build", lambda **_: None)
    cli("demo", "--no-serve")
    game, (dispute,) = battlelog.games()[-1], battlelog.disputes()
    (violation,) = battlelog.audit(game.id).violations
    assert (dispute.game, dispute.about) == (game.id, violation.seq)
    assert "needed 4" in violation.message
    assert battlelog.replay(game.id).winner == "Ash"

    battlelog.rule(game.id, "uphold", dispute.about, reason="Play on", author="Referee 01")
    cli("demo", "--no-serve")
    assert battlelog.disputes() == []


@pytest.mark.parametrize("rules", ["necromunda", "inquisitor"])
def test_the_winner_of_a_simulated_game_has_the_higher_score(rules):
    for number in range(1, 13):
        result = play_game(rules, f"{demo.SEED} {number}")[-1].event
        highest = [side for side, score in result.scores.items() if score == max(result.scores.values())]
        assert list(result.winners) == (highest if len(highest) == 1 else [])
