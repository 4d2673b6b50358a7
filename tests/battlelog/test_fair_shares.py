"""No table holds up another, and no spectator holds up a table."""

import errno
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest
from starlette.applications import Starlette
from starlette.testclient import TestClient

import battlelog
from battlelog.app import lobbies, recorder, uploads
from battlelog.server.api import priority
from battlelog.server.routes import routes
from battlelog_dashboard.server_config import ServerConfig
from battlelog_events.integrity.grants import ORGANISER
from battlelog_events.store.sqlite import Store
from battlelog_projections.audit import effort
from battlelog_projections.recorder import lookahead, moves
from battlelog_schemas import limits
from battlelog_schemas.errors import BadInput, BrokenChain
from battlelog_schemas.events import Declared
from tests.recorded_table import HEADER, Table
from tests.tampering import edit_event, run_unguarded

FRENZY = 'effect "x" on Vex, for the game: A +{}'
FIGHT = "Vex fights Holt with fighting knife: hit ?"


@pytest.fixture
def client(data):
    app = Starlette(routes=routes(ServerConfig(data, "http://127.0.0.1:8501")))
    with TestClient(app) as client:
        yield client


def send(client, game, token, text="round 1"):
    append = {"expected": 1, "key": "k", "move": {"type": "line", "text": text}}
    return client.post(f"/api/games/{game}/events", json=append, headers={"Authorization": f"Bearer {token}"})


@pytest.mark.parametrize("stuck", ["record", "recording"])
def test_a_tap_goes_through_while_another_tables_requests_or_spectators_are_stuck(
    client, data, monkeypatch, stuck
):
    ours, other = (lobbies.open_from_header(data, HEADER, "") for _ in range(2))
    token, arrived, release, real = battlelog.token(), Event(), Event(), getattr(recorder.Recorder, stuck)

    def wait(self, game, *given, **named):
        if game == other or stuck == "recording":
            arrived.set()
            assert release.wait(60)
        return real(self, game, *given, **named)

    def crowd():
        return send(client, other, token) if stuck == "record" else client.get(f"/api/games/{ours}/state")

    monkeypatch.setattr(recorder.Recorder, stuck, wait)
    with ThreadPoolExecutor(50) as pool:
        waiting = [pool.submit(crowd) for _ in range(50)]
        assert arrived.wait(60)
        status, finished = send(client, ours, token).status_code, [each.done() for each in waiting]
        release.set()
    assert (status, any(finished)) == (200, False)


def test_a_prompt_is_worked_out_while_another_tables_is_stuck(monkeypatch):
    ours, other, arrived, release, real = Table(), Table(), Event(), Event(), lookahead.question_of

    def wait(*given):
        if not arrived.is_set():
            arrived.set()
            assert release.wait(30)
        return real(*given)

    monkeypatch.setattr(lookahead, "question_of", wait)
    with ThreadPoolExecutor(1) as pool:
        stuck = pool.submit(other.declare, "Lyra shoots Holt with lasgun at short range")
        assert arrived.wait(60)
        prompt, finished = ours.declare("Lyra shoots Holt with lasgun at short range").prompt, stuck.done()
        release.set()
    assert (prompt, finished) == (stuck.result().prompt, False)


def test_looking_ahead_does_not_tie_a_roll_off_again_and_again(monkeypatch):
    table, made_up = Table(), []
    table.lines("round 1")
    monkeypatch.setattr(effort, "pauses", [lambda: made_up.append(1)])
    prompt = table.send(moves.Play(Declared("priority"))).prompt
    assert (prompt.purpose, prompt.batch) == ("priority", 1)
    assert 0 < len(made_up) < 20


def test_long_work_waits_for_a_tap(monkeypatch):
    monkeypatch.setattr(priority._Turn, "ends", -1)
    monkeypatch.setattr(priority, "_LONGEST_WAIT", 60)
    order = priority.Priority()
    with ThreadPoolExecutor(1) as pool:
        with order.request(urgent=True):
            long_work = pool.submit(order.give_way)
            with pytest.raises(TimeoutError):
                long_work.result(0.1)
        long_work.result(30)


def test_an_absurd_effect_is_refused_in_a_move_and_in_an_upload(client, data):
    reply = send(client, lobbies.open_from_header(data, HEADER, ""), battlelog.token(), FRENZY.format(300))
    assert (reply.status_code, "±200" in reply.json()["error"]) == (400, True)
    with pytest.raises(BadInput, match=r"x\.battle, line 12: A \+300 is past the limit"):
        uploads.read_game(data, f"{HEADER}{FRENZY.format(300)}\n{FIGHT}".encode(), "x.battle")


def test_a_steps_search_and_an_upload_stop_at_their_limits(data, monkeypatch):
    monkeypatch.setattr(limits, "DICE_TRIED_IN_A_STEP", 1000)
    monkeypatch.setattr(limits, "DICE_TRIED_IN_AN_UPLOAD", 9000)
    opening = f"{HEADER}round 1\n{FRENZY.format(50)}\n"
    assert uploads.read_game(data, (opening + FIGHT).encode(), "one").records
    with pytest.raises(BadInput, match="9,000 dice tried"):
        uploads.read_game(data, (opening + f"{FIGHT}\n" * 16).encode(), "many")
    with pytest.raises(BadInput, match="20,000 lines"):
        uploads.read_game(data, (HEADER + "round 1\n" * 20_000).encode(), "long")
    effort.spend(10**9)  # No limit is left behind.


def test_running_out_of_files_tells_the_phone_to_keep_its_move(client, data, monkeypatch):
    def fail(*_, **__):
        raise OSError(errno.EMFILE, "Too many open files")

    game = lobbies.open_from_header(data, HEADER, "")
    monkeypatch.setattr(recorder.Recorder, "record", fail)
    assert send(client, game, battlelog.token()).status_code == 507


@pytest.mark.parametrize(
    "damage",
    [
        lambda data, game: edit_event(data, game, 3),
        lambda data, _: run_unguarded(data, "UPDATE events SET hash = zeroblob(32) WHERE seq = 3"),
        lambda data, _: run_unguarded(data, "UPDATE events SET seq = 99 WHERE seq = 41"),
        lambda data, _: run_unguarded(data, "DELETE FROM events WHERE seq = 41"),
        lambda data, _: run_unguarded(data, "UPDATE streams SET head = zeroblob(32)"),
        lambda data, _: run_unguarded(data, "UPDATE streams SET label = 'another'"),
    ],
)
def test_a_tap_does_not_read_the_log_again_and_yet_notices_damage(data, monkeypatch, damage):
    game, table = lobbies.open_from_header(data, HEADER, ""), recorder.Recorder(data)

    def tap(seq):
        table.record(game, ORGANISER, moves.Line(f'effect "card {seq}"'), expected=seq, key=str(seq))

    tap(1)
    with monkeypatch.context() as patch:
        patch.delattr(Store, "read")
        for seq in range(2, 41):
            tap(seq)
    damage(data, game)
    with pytest.raises(BrokenChain):
        tap(41)
