"""Ruling with controls, the game as ruled, the referee's list, and Compare."""

import battlelog
from battlelog.app.docket import docket
from battlelog.app.importing import import_upload
from battlelog.app.tournament_repository import TournamentRepository
from battlelog_events.formats import jsonl
from battlelog_events.integrity import receipts
from battlelog_events.store.sqlite import Store
from battlelog_projections.recorder import moves
from battlelog_schemas.envelope import encode
from battlelog_schemas.events import Retracted
from battlelog_schemas.tournament import Result, ResultReported
from tests.dashboard.headless import labelled, links, press, shown, text
from tests.disputed_game import BATTLE, HEADER, LATER, SHOT, TOLL_GATE, store_battle, true_and_forged_logs
from tests.recorded_table import Table


def write(app):
    labelled(app.text_input, "Reason").set_value("Seen at the table")
    app = labelled(app.button, "Write the ruling").click().run()
    assert "Written as event" in app.success[0].value
    return app


def correcting(open_view, game, shot):
    return open_view("referee", game=game, event=shot).pills[0].set_value("Correct it").run()


def test_as_ruled_shows_the_miss_in_its_place_and_marks_what_depended_on_the_hit(open_view, data):
    game, shot = store_battle(data, BATTLE + LATER)
    app = labelled(open_view("replay", game=game).button, "Rule as the dice fell").click().run()
    ruled = shown(app)
    assert all(words in ruled for words in ("Corrected by a ruling", ">miss<", "shot at Borr missed"))
    assert "W 1/2" not in ruled
    assert labelled(app.button, "Rule as the dice fell") is None
    played = shown(app.segmented_control[0].set_value("As played").run())
    assert all(words in played for words in ("played as a hit", "W 1/2"))
    later = shown(open_view("replay", game=game, event=shot + 9))
    assert "Borr stands up" in later
    assert "Depended on a mistake" in later


def test_the_sheet_and_the_figures_follow_a_ruling(open_view, data):
    store_battle(data, TOLL_GATE)
    press(open_view("replay", game="toll-gate"), "Rule as the dice fell")
    sheet = {line.name: line for line in battlelog.sheet("toll-gate")}
    assert (sheet["Holt"].status, sheet["Holt"].to_roll, sheet["Vex"].xp) == ("active", None, 0)
    battlelog.build()
    shot = battlelog.sql("SELECT hits, wounds, out_of_action FROM attacks WHERE seq = 7")
    assert shot == [{"hits": 0, "wounds": 0, "out_of_action": 0}]


def test_a_forged_log_fails_its_receipt_and_the_true_one_takes_its_place(open_view, data, tmp_path):
    true, forged = true_and_forged_logs()
    receipt = receipts.issue(tmp_path / "the other club", true)
    (stored,) = import_upload(data, jsonl.write(forged), "forged.jsonl")
    app = open_view("replay", game="toll-gate")
    assert "Not vouched for" in shown(app)
    assert links(app)["Check a player's receipt"].query_string == f"game={stored.id}"
    app = open_view("receipt", game=stored.id)
    app.text_input[0].set_value(receipt.code)
    assert "No: the log of" in text(press(app, "Check it").error)

    assert import_upload(data, jsonl.write(true), "true.jsonl")[0].outcome == "diverging"
    assert "Yes: the log of" in text(press(open_view("receipt", code=receipt.signed), "Trust this").success)
    replayed = shown(open_view("replay", game="toll-gate"))
    assert "Unedited: a receipt" in replayed and "played as a hit" in replayed


def test_changing_a_fact_judges_the_same_dice_again(open_view, data):
    game, shot = store_battle(data, f"{HEADER}{SHOT}: hit 4, firepower 1 -> miss\n")
    app = correcting(open_view, game, 7)
    app = labelled(app.multiselect, "What applied").set_value([]).run()
    for roll, face in (("Wound", 6), ("Save", 1)):
        app = next(box for box in app.selectbox if box.label.startswith(roll)).set_value(face).run()
    write(app)
    assert (shot, battlelog.replay(game).models["Borr"].wounds) == (None, 1)


def test_changing_a_die_drops_the_dice_that_followed_it(open_view, data):
    game, shot = store_battle(
        data, TOLL_GATE.replace("hit 3, firepower 1, wound 5", "hit 6, firepower 1, wound 5")
    )
    write(labelled(correcting(open_view, game, 7).selectbox, "Wound").set_value(1).run())
    assert (shot, battlelog.replay(game).models["Holt"].status) == (None, "pinned")


def test_an_outcome_can_be_set_by_hand(open_view, data):
    game, shot = store_battle(data, TOLL_GATE)
    app = correcting(open_view, game, shot).toggle[1].set_value(True).run()
    write(labelled(app.selectbox, "Holt ends").set_value("seriously injured").run())
    assert {line.name: line.to_roll for line in battlelog.sheet(game)}["Holt"] == "succumb"


def test_the_winner_is_picked_and_as_played_keeps_the_old_one(open_view, data):
    game, shot = store_battle(data, TOLL_GATE)
    app = open_view("referee", game=game, event=shot).pills[0].set_value("Set the result").run()
    assert app.radio[0].options[:2] == [r"Ash \(Anna\)", r"Iron \(Bob\)"]
    assert "The referee set the result" in shown(write(app.radio[0].set_value(("Iron",)).run()))
    app = open_view("replay", game=game, event=2)
    assert "Iron wins" in shown(app)
    assert "Iron wins" not in shown(app.segmented_control[0].set_value("As played").run())
    typed = battlelog.rule(game, "result", result="anna wins 2-1", dry_run=True)
    assert typed.changes == ["Result: Ash wins (Ash 2, Iron 1)"]


def test_a_finding_is_listed_until_it_is_ruled_on(open_view, data):
    game, shot = store_battle(data, TOLL_GATE)
    assert "needed 4" in open_view("referee").text[0].value
    battlelog.dispute(game, shot, author="Bob", reason="A miss")
    assert [entry.kind for entry in docket(data).entries] == ["dispute"]
    battlelog.rule(game, "correct", shot)
    assert [entry.kind for entry in docket(data).entries] == ["settled"]
    assert "Nothing is waiting" in open_view("referee").info[0].value


def test_old_games_are_audited_only_on_request_but_their_disputes_are_always_listed(data):
    games = [
        store_battle(data, BATTLE.replace("sump-bridge", f"game {n}").replace("Nim", f"Nim{n}x"))
        for n in range(3)
    ]
    battlelog.dispute(games[0][0], 5, author="Slag", reason="Too far")
    found = docket(data, latest=1)
    assert [(entry.kind, entry.stream) for entry in found.entries] == [
        ("dispute", games[0][0]),
        ("violation", games[2][0]),
    ]
    assert (found.unread, len(docket(data).entries)) == (2, 4)


def test_the_running_event_comes_first_with_its_disagreeing_reports(cli, data):
    for command in (("new",), ("register", "Player 01"), ("register", "Player 02"), ("pair",)):
        assert cli("tournament", command[0], "Spring Open", *command[1:]).status == 0
    store_battle(data, "event: Spring Open\n" + BATTLE)
    friendly, shot = store_battle(data, TOLL_GATE)
    battlelog.dispute(friendly, shot, author="Bob", reason="A miss")
    with Store(data) as store:
        events = TournamentRepository(store)
        reports = [ResultReported(1, 1, seat + 1, Result(winners=(seat,))) for seat in (0, 1)]
        events.decide(events.current(), lambda _: reports)
    found = docket(data)
    assert found.running == "Spring Open"
    assert [(entry.kind, entry.running) for entry in found.entries] == [
        ("reports", True),
        ("violation", True),
        ("dispute", False),
    ]


def test_compare_offers_the_stored_games(open_view, data):
    games = [store_battle(data)[0], store_battle(data, TOLL_GATE)[0]]
    app = open_view("compare")
    for at, game in enumerate(games):
        app = app.selectbox[at].set_value(game).run()
    assert "first differ at event 1" in app.warning[0].value
    assert "Ember is only in the first log." in text(app.text)


def test_a_game_with_no_label_is_titled_by_its_players(open_view, data):
    game, _ = store_battle(data, TOLL_GATE.replace("game: toll-gate\n", ""))
    assert open_view("replay", game=game).title[0].value == "Anna v Bob"


def test_each_receipt_that_is_typed_gets_its_own_verdict(open_view, data, tmp_path):
    true, forged = true_and_forged_logs()
    import_upload(data, jsonl.write(true), "true.jsonl")
    app = open_view("receipt")
    for log, verdict in [(true, "Yes"), (forged, "No"), (true, "Yes")]:
        app.text_input[0].set_value(receipts.issue(tmp_path / "club", log).code)
        app = press(app, "Check it")
        assert f"{verdict}: the log of" in text([*app.success, *app.error])


def test_replay_passes_over_the_recorders_own_take_backs(open_view, data):
    table = Table()
    table.lines("round 1", "priority: Ash 5, Iron 2")
    table.declare('Vex shoots Holt with boltgun at 20"')
    table.roll(6, 1, 6, "out")
    table.send(moves.Choose("nerve roll for", "Dace"), moves.Roll((6, 6)))
    table.lines("Dace passes")
    assert any(record.derived and isinstance(record.event, Retracted) for record in table.now.records)
    (stored,) = import_upload(data, jsonl.write(list(map(encode, table.now.records))), "sump.jsonl")
    app = open_view("replay", game=stored.id)
    assert "Taken back" not in shown(app)
    assert "Taken back" not in shown(labelled(app.button, "Next").click().run())
