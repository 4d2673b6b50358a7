"""One rule for results however they arrive, questions before a slip, and damage that every reader names."""

import pytest
from msgspec.structs import replace

import battlelog
from battlelog.app import lobbies, tokens, tournaments
from battlelog.app.recorder import Recorder
from battlelog_events.integrity.grants import ORGANISER, SPECTATOR, Grant
from battlelog_projections.recorder import lobby, moves
from battlelog_projections.tournament import game_links, result_commands
from battlelog_schemas.errors import BadInput
from battlelog_schemas.events import GameEnded
from battlelog_schemas.tournament import Result, TablePaired
from tests.tampering import edit_event


@pytest.fixture
def service():
    """Ann plays Bob at table 1, and Cy plays Di at table 2."""
    opened = battlelog.new_tournament("Open")
    opened.register("Ann", "Bob", "Cy", "Di")
    opened.decide(lambda _: [TablePaired(1, 1, (1, 2)), TablePaired(1, 2, (3, 4))])
    return opened


def open_table(service, data):
    return lobbies.open_pairing(data, service.state(), service.state().table(1, 1))[0]


@pytest.fixture
def game(service, data):
    game = open_table(service, data)
    for side in ("Ann", "Bob"):

        def pick(now, side=side):
            typed = lobby.with_typed_roster(now, side, f"gang: Escher\n{side}a (Gang Sister): lasgun", None)
            return lobby.with_crew(typed, side, None)

        lobbies.change(data, game, pick)
    return game


def end(data, game, side, winner):
    recorder, writer = Recorder(data), Grant("side", game, side) if side else ORGANISER
    version = recorder.version(game)
    recorder.record(game, writer, moves.Play(GameEnded((winner,))), expected=version, key=str(version))


def report(service, name, result):
    service.decide(
        lambda now: result_commands.report(now.table(1, 1), now.player(name), result),
        Grant("player", service.id, name),
    )


def points():
    return {row.player: row.points for row in battlelog.standings("Open") if row.points}


def test_a_result_from_the_recorder_waits_for_the_opponent_there(service, game, data, cli):
    end(data, game, "Ann", "Ann")
    with pytest.raises(BadInput, match="game is over"):
        end(data, game, "Ann", "Ann")
    assert points() == {}
    end(data, game, "Bob", "Bob")
    assert service.state().table(1, 1).disputed
    assert "Disputed" in cli("tournament", "tables", "Open").out
    end(data, game, "Bob", "Ann")
    assert points() == {"Ann": 3}
    with pytest.raises(BadInput, match="game is over"):
        end(data, game, "Bob", "Bob")


@pytest.mark.parametrize("order", [1, -1])
def test_the_recorder_and_my_table_confirm_each_other(service, game, data, order):
    first, second = [lambda: end(data, game, "Ann", "Ann"), lambda: report(service, "Bob", Result((0,)))][
        ::order
    ]
    first()
    assert points() == {}
    second()
    assert points() == {"Ann": 3}


def test_a_watching_phone_sees_each_change_to_its_own_table_and_leaves_no_trace(service, game, data):
    assert service.watched_by("Ann").table(1, 1).claims == {}
    end(data, game, "Ann", "Ann")
    assert list(service.watched_by("Ann").table(1, 1).claims) == [0]
    assert service.watched_by("Somebody else").table(1, 1).claims == {}
    report(service, "Bob", Result((0,)))
    assert service.watched_by("Ann").table(1, 1).result.winners == (0,)


def test_a_player_cannot_confirm_their_own_word_and_their_later_word_stands(service, game, data):
    end(data, game, "Ann", "Ann")
    report(service, "Ann", Result((0,)))
    assert points() == {}
    report(service, "Ann", Result((1,)))
    assert service.state().table(1, 1).claims == {0: Result((1,))}


def test_the_organisers_word_in_the_recorder_counts_at_once(service, game, data):
    end(data, game, None, "Bob")
    assert points() == {"Bob": 3}


def test_a_game_that_version_1_linked_keeps_its_result(service, game, data):
    service.decide(lambda now: [replace(now.table(1, 1).link, needs_agreement=False)])
    end(data, game, "Ann", "Ann")
    assert points() == {"Ann": 3}


@pytest.mark.parametrize("begun", [False, True])
@pytest.mark.parametrize(
    "ending",
    [
        lambda service: service.revoke("ann"),
        lambda service: service.code("Ann", "http://127.0.0.1:1"),
        lambda service: service.amend("Ann", name="Anne"),
    ],
)
def test_a_players_recorder_token_ends_with_their_code(service, data, request, begun, ending):
    game = request.getfixturevalue("game") if begun else open_table(service, data)
    ann, bob = (tokens.issue(data, Grant("side", game, side)) for side in ("Ann", "Bob"))
    ending(service)
    assert (tokens.grant_for(data, ann), tokens.grant_for(data, bob).name) == (SPECTATOR, "Bob")


def test_every_reader_names_a_break_in_a_linked_game_at_once(service, game, data, cli, tmp_path):
    service.record(1, ["Ann"])
    battlelog.rule(game, "result", result="Bob wins", reason="Illegal crew", author="Referee")
    assert points() == {"Bob": 3}
    (log := tmp_path / "open.jsonl").write_bytes(service.export("jsonl"))
    edit_event(data, game, 2)
    exports = [
        ("tournament", "export", "Open", "--format", form) for form in ("csv", "xlsx", "html", "jsonl")
    ]
    steps = [("tournament", command, "Open") for command in ("stats", "pair", "finish")]
    others = [("standings", "Open"), ("standings", log), ("tournament", "list"), ("receipt", "Open")]
    for command in (*exports, *steps, *others, ("export", game)):
        done = cli(*command)
        assert done.status != 0, command
        assert f"{game}, event 2: the hash chain is broken" in " ".join(done.err.split()), command

    # The other tables play on, and the organiser can cut the damaged game loose.
    entered = cli("tournament", "result", "Open", 2, "--winner", "Cy")
    assert (entered.status, "chain is broken" in entered.err) == (0, True)
    service.decide(lambda now: game_links.unlink(now.table(1, 1)))
    assert points() == {"Ann": 3, "Cy": 3}


def test_a_build_names_a_break_in_a_game_that_it_has_already_built(service, game, data, cli):
    end(data, game, None, "Bob")
    battlelog.build()
    edit_event(data, game, 2)
    done = cli("build")
    assert "the hash chain is broken" in " ".join((done.out + done.err).split())
    assert done.status == 1


def test_a_tournament_has_a_receipt(service, cli, tmp_path):
    (before := tmp_path / "before.jsonl").write_bytes(service.export("jsonl"))
    service.record(1, ["Ann"])
    signed = cli("receipt", "Open", "--json").json["signed"]
    service.record(2, ["Cy"])
    assert battlelog.verify("Open", receipt=signed).ok
    assert not battlelog.verify(before, receipt=signed).ok


def test_a_doubtful_step_on_the_command_line_needs_a_yes(service, cli):
    def asked(*command):
        before, refused = service.state().events, cli("tournament", *command)
        assert (refused.status, service.state().events) == (2, before)
        assert cli("tournament", *command, "--yes").status == 0
        return " ".join(refused.err.split())

    assert "lower score: Ann wins 2-6" in asked("result", "Open", 1, "--winner", "Ann", "--score", "2-6")
    assert "Cy wins by forfeit" in cli("tournament", "result", "Open", 2, "--winner", "Cy", "--forfeit").out
    assert "Semi-finals" in cli("tournament", "cut", "Open", 4).out
    for table in service.state().tables(2):
        service.record(table.number, [table.players[0].name])
    assert "no winner yet" in asked("finish", "Open")
    assert "reopens it" in asked("pair", "Open")
    assert "Final, table 1: Double loss" in cli("tournament", "result", "Open", 1, "--double-loss").out


def test_mending_a_name_says_that_the_code_has_ended(service, cli):
    assert "code made for Ann has ended" in cli("tournament", "amend", "Open", "Ann", "--name", "Anne").err
    assert cli("tournament", "amend", "Open", "Bob", "--club", "Sump").err == ""


def test_an_import_does_not_displace_the_running_event(service, data, tmp_path):
    (old := tmp_path / "2019.csv").write_text("round,player,opponent,result\n1,Eve,Fay,win\n2,Eve,Fay,\n")
    battlelog.import_files(old)
    battlelog.new_tournament("Next month")
    assert tournaments.current(data) == service.id
