"""What the rules remember of a round or a game. A comment gives a note's subjects, then what it means."""

from battlelog_projections.kernel import Flag, Note

ROUND, GAME = "round", "game"

AIMS = Note(GAME, 0)  # character: its actions spent aiming
AIM_IN_DOUBT = Flag(GAME)  # character: the log does not show that it passed a Nerve test to aim
ON_OVERWATCH = Flag(GAME)  # character
CHARGED = Flag(ROUND)  # character: it charged or was charged
PARRIES = Note(ROUND, 0)  # character, weapon
PARRIES_IN_DOUBT = Flag(ROUND)  # character: an attack on it was logged without dice
WORST_LEVEL = Note(GAME, 0)  # character, location: the highest injury level that it has had
MAY_BE_AWAY = Flag(GAME)  # character: its latest action is unknown, so nobody need wait for its turn
