"""Every game under `games/` is legal play as a player wrote it, so the audit must accuse nobody."""

from pathlib import Path

import pytest

from battlelog_projections import notation_codec
from battlelog_projections.games import audit_game
from tests.games import game

GAMES = sorted(Path(__file__).parent.glob("games/*/*.battle"))


@pytest.mark.parametrize("path", GAMES, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_legal_game_has_no_violation_and_survives_an_export(path):
    played = game(path.read_text(encoding="utf-8"))
    assert audit_game(played).violations == []
    assert game(notation_codec.to_text(played.records)).records == played.records
