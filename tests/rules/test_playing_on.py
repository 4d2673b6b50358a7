"""Whatever the rules, a removed model or unit that plays on is one mistake."""

import pytest

from battlelog_projections.games import audit_game
from tests.games import game

GANGS = """side Ash
gang: Escher
Ivy (Gang Sister): lasgun
side Iron
gang: Orlock
Holt (Gunner): autogun
Dace (Gunner): autogun
Ivy shoots Holt -> Holt out of action
Holt moves 3"
Ivy shoots Holt with lasgun at 10": hit 1{firepower}
Holt moves 2"
"""
SQUADS = """weapon: rifle (short 12, long 24, strength 3)
side Red
Ann (Human): rifle
side Blue
Cy (Human): rifle
unit: Mob
Bob (Human): rifle
Dee (Human): rifle
Ann shoots Mob -> Bob dead, Dee dead
Mob moves 3"
Ann shoots Mob with rifle at 10": hit 1
Mob moves 2"
"""


@pytest.mark.parametrize(
    ("rules", "text"),
    [
        ("necromunda-2023", GANGS.format(firepower=", firepower 1")),
        ("necromunda-2026", GANGS.format(firepower="")),
        ("rogue-trader", SQUADS),
    ],
    ids=["2023", "2026", "a unit"],
)
def test_only_the_first_line_is_reported(rules, text):
    (found,) = audit_game(game(f"rules: {rules}\n{text}")).violations
    assert "Any further playing on is not reported" in found.message
