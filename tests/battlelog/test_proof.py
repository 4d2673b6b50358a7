"""Which receipts vouch for a log, and which may put one copy in another's place."""

import shutil

import pytest

import battlelog
from battlelog.app import proof, withdrawals
from battlelog.app.game_repository import open_game
from battlelog.app.importing import import_upload
from battlelog.app.proof import Vouching, check_receipt
from battlelog_events.formats import jsonl
from battlelog_events.integrity import receipts
from battlelog_schemas.errors import BadInput, NotFound
from tests.disputed_game import BATTLE, HEADER, LATER, store_battle, true_and_forged_logs

TRUE, FORGED = true_and_forged_logs()


def store(data, *logs):
    return [import_upload(data, jsonl.write(bodies), "game.jsonl")[0].id for bodies in logs]


def counted(data, games):
    return [withdrawals.status_of(data, game).counted for game in games]


def vouching(data, game):
    return proof.vouching(data, game, open_game(game, data).bodies)


def test_a_receipt_signed_here_vouches_for_the_events_that_it_covers(data):
    game, _ = store_battle(data)
    given = battlelog.receipt(game)
    assert vouching(data, game) == Vouching()
    store_battle(data, BATTLE + LATER)
    found = check_receipt(data, f"http://127.0.0.1:8501/receipt?code={given.signed}")
    assert (found.logs[0].matches, found.needs_trust) == (True, False)
    assert vouching(data, game) == Vouching(given.events, signed_here=True)
    assert proof.vouching(data, game, FORGED).failed


def test_the_copy_that_a_receipt_signed_here_proves_wins(data):
    games = store(data, FORGED, TRUE)
    found = check_receipt(data, receipts.issue(data, TRUE).signed)
    assert [(log.status.id, log.matches) for log in found.logs] == [(games[1], True), (games[0], False)]
    assert counted(data, games) == [False, True]
    assert battlelog.export("toll-gate") == jsonl.write(TRUE)


@pytest.mark.parametrize("form", ["code", "signed"])
def test_a_self_made_receipt_changes_nothing_unless_the_organiser_trusts_it(data, tmp_path, form):
    games = store(data, TRUE, FORGED)
    made = getattr(receipts.issue(tmp_path / "elsewhere", FORGED), form)
    assert check_receipt(data, made).needs_trust
    assert (counted(data, games), vouching(data, games[1])) == ([True, False], Vouching())
    assert not check_receipt(data, made, trusted=True).needs_trust
    assert counted(data, games) == [False, True]


def test_no_receipt_is_signed_for_a_copy_that_does_not_count(data):
    with pytest.raises(BadInput, match="no receipt is given"):
        battlelog.receipt(store(data, TRUE, FORGED)[1])


def test_an_old_receipt_does_not_undo_the_organisers_choice(data):
    games = store(data, FORGED, TRUE)
    old = battlelog.receipt(games[0]).signed
    battlelog.withdraw(games[1], undo=True)
    assert [log.matches for log in check_receipt(data, old).logs] == [False, True]
    assert counted(data, games) == [False, True]


def test_a_receipt_from_before_the_copies_part_chooses_neither(data):
    games = store(data, FORGED, TRUE)
    assert [log.matches for log in check_receipt(data, receipts.issue(data, TRUE[:3]).signed).logs] == [
        True
    ] * 2
    assert counted(data, games) == [True, False]


def test_another_games_receipt_and_a_mistyped_one_accuse_nobody(data, tmp_path):
    game, _ = store_battle(data, HEADER)
    other = receipts.issue(tmp_path, TRUE).code
    with pytest.raises(NotFound, match="no game or event"):
        check_receipt(data, other)
    with pytest.raises(BadInput, match="mistyped"):
        check_receipt(data, battlelog.receipt(game).code[:-1])


def test_a_tournaments_receipt_fails_against_an_older_store(cli, data, tmp_path):
    assert cli("tournament", "new", "Spring Open").status == 0
    shutil.copytree(data, older := tmp_path / "older")
    assert cli("tournament", "register", "Spring Open", "Player 01").status == 0
    given = battlelog.receipt("Spring Open").signed
    assert [(log.status.kind, log.matches) for log in check_receipt(data, given).logs] == [
        ("tournament", True)
    ]
    assert "cut short" in check_receipt(older, given).logs[0].message


def test_a_failed_receipt_is_remembered_only_if_it_was_signed_here(data, tmp_path):
    (game,) = store(data, FORGED)
    check_receipt(data, receipts.issue(tmp_path / "elsewhere", TRUE).signed)
    assert vouching(data, game) == Vouching()
    check_receipt(data, receipts.issue(data, TRUE).signed)
    assert vouching(data, game).failed

    # A new receipt for the changed log clears that only on the organiser's word.
    later = battlelog.receipt(game).signed
    assert (check_receipt(data, later).needs_trust, vouching(data, game).failed) == (True, True)
    check_receipt(data, later, trusted=True)
    assert vouching(data, game) == Vouching(len(FORGED), signed_here=True)


def test_the_true_copy_still_wins_after_its_receipt_has_failed(data):
    given, games = receipts.issue(data, TRUE).signed, store(data, FORGED)
    check_receipt(data, given)
    games += store(data, TRUE)
    check_receipt(data, given)
    assert counted(data, games) == [False, True]
