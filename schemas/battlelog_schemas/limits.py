"""Bounds on input, each far above real use, so that a hostile or damaged file is refused quickly."""

FILE_BYTES = 32 * 2**20
UNPACKED_BYTES = 64 * 2**20
NESTING = 64
EVENTS_IN_A_GAME = 100_000
DICE_IN_AN_ACTION = 1_000
MODELS_IN_A_GAME = 2_000
SIDES_IN_A_GAME = 32
LINE_CHARACTERS = 20_000
PLAYOUTS = 20_000
SQL_ROWS = 10_000
SQL_SECONDS = 30.0
