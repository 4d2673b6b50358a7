import pytest

from battlelog_projections.games import is_log, looks_like_a_game
from battlelog_projections.tournament.importing import is_tournament_log


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_a_file_is_recognised_by_its_text_in_any_unicode_encoding(encoding):
    log = '\r\n{"event":{"type":"tournament_opened"}}'.encode(encoding)
    battle = "# Friday's game\rRules: necromunda\rside Ash\r".encode(encoding)
    results = "player,opponent,winner\nAnn,Bob,Ann\n".encode(encoding)
    assert is_log(log, "a.txt") and is_tournament_log(log)
    assert looks_like_a_game(battle, "a.txt") and not is_log(battle, "a.txt")
    assert not looks_like_a_game(results, "a.txt")


def test_a_damaged_log_is_still_a_log_and_a_binary_file_is_no_game():
    assert is_log(b'{"seq":1,\xff\x00', "a.txt")
    assert not looks_like_a_game(b"PK\x03\x04" + bytes(range(256)), "results")
