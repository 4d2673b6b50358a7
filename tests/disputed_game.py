"""An invented game with one mistake: a 3 played as a hit when it needed a 5."""

import json

from battlelog.app.demo import DISPUTED_GAME
from battlelog.app.game_import import store_game
from battlelog_events.store.sqlite import Store
from battlelog_projections.games import audit_game, game_from_bytes

HEADER = """\
game: sump-bridge
rules: necromunda
side Ember
  player: Player 01
  gang: Escher
  Kess (Gang Queen): lasgun, mesh armour
  Nim (Gang Sister): lasgun, flak armour
side Slag
  player: Player 02
  gang: Orlock
  Borr (Road Sergeant): autogun, mesh armour
  Tull (Gunner): autogun, flak armour
round 1
priority: Ember 6, Slag 1
Kess moves 4"
"""
SHOT = 'Kess shoots Borr with lasgun at 20", full cover'
MISTAKE = f"{SHOT}: hit 3, firepower 1, wound 5, save 2 -> Borr loses 1 wound, Borr pinned\n"
AS_A_MISS = f"{SHOT}: hit 3, firepower 1"
BATTLE = HEADER + MISTAKE + "Tull passes\n"
LATER = "Nim passes\nBorr stands up\n"

AWKWARD = [
    "<script>alert(1)</script>",
    "**x**",
    "'; DROP",
    "=1+1",
    '<img src=x onerror="alert(1)">',
    "[a](b) :smile:",
]


def awkward_battle():
    """The same game, with names that Markdown, HTML, SQL or a spreadsheet might take for their own."""
    text = BATTLE
    for name, awkward in zip(
        ["Kess", "Borr", "Ember", "Player 01", "sump-bridge", "Slag"], AWKWARD, strict=True
    ):
        text = text.replace(name, json.dumps(awkward))
    return text


def store_battle(folder, text=BATTLE):
    """Store a battle, and return its id and the event number of its first violation, if any."""
    game = game_from_bytes(text.encode(), "test.battle")
    with Store(folder) as store:
        return store_game(store, game).id, next((found.seq for found in audit_game(game).violations), None)


# The demo's game as a real one: a 3 played as a hit when it needed a 4, at event 7.
TOLL_GATE = (
    DISPUTED_GAME.replace("The toll gate", "toll-gate")
    .replace("origin: simulated", "date: 2026-06-06\nevent: Club night")
    .replace("Bot 01", "Anna")
    .replace("Bot 02", "Bob")
)


def true_and_forged_logs():
    """The toll gate's events, and the same with the 3 changed to a hit."""
    true = game_from_bytes(TOLL_GATE.encode(), "toll-gate.battle").bodies
    return true, [*true[:7], true[7].replace(b"[3]", b"[4]"), *true[8:]]
