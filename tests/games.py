"""Small games for tests to build on."""

from pathlib import Path

from battlelog_projections.games import audit_game, game_from_bytes
from battlelog_projections.replay.fold import replay

EXAMPLES = Path(__file__).parent.parent / "examples"
CLEAN, DISPUTED = EXAMPLES / "sump-bridge.battle", EXAMPLES / "argument.battle"

HEADER = """\
rules: necromunda
side Ash
  gang: Escher
  Vex (Gang Queen): boltgun, fighting knife, mesh armour
  Lyra (Gang Sister): lasgun, flak armour
side Iron
  gang: Orlock
  Dace (Road Sergeant): autogun, mesh armour
  Holt (Gunner): shotgun, flak armour
"""


def game(text):
    return game_from_bytes(text.encode(), "test.battle")


def state(text):
    return replay(game(text).records)


def findings(found):
    return [(violation.seq, violation.rule, violation.message) for violation in audit_game(found).violations]
