"""What is taken as evidence that two logs are one game."""

from battlelog_projections import identity
from tests.games import HEADER, game


def test_dice_that_nobody_noted_do_not_make_two_games_one():
    unnoted = game(HEADER + "Vex shoots Holt: hit ?, firepower ?\n" * 6).records
    noted = game(HEADER + "Vex shoots Holt: hit 1, firepower 1\n" * 6).records
    assert identity.fingerprint(unnoted) is None
    assert identity.fingerprint(noted) is not None


def test_totals_tell_two_games_apart():
    low, high = (game(HEADER + f"Vex rallies: cool {total}\n" * 10).records for total in (7, 8))
    assert identity.fingerprint(low) != identity.fingerprint(high)


def test_a_result_that_was_taken_back_is_no_result():
    assert identity.winners_of(game(HEADER + "result: Ash wins").records) == ("Ash",)
    assert identity.winners_of(game(HEADER + "result: Ash wins\nretract").records) is None
