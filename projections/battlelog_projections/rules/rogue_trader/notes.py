"""What the rules remember of a turn or a game. A comment gives a note's subjects, then what it means."""

from typing import Any

from battlelog_projections.kernel import Flag, Note, RulesContext
from battlelog_projections.kernel.turn_sequence import GAME, TURN

TurnNumber = Note[int | None]
SHOT = "shot"

# Any action
ACTED = Flag(TURN)  # verb, unit or model, and for some verbs the enemy unit
DICE_MISSING = Flag(TURN)  # some shots or blows could not be followed
FINISHED = Flag(TURN)  # model: it may do nothing more

# Movement
MOVED = Flag(TURN)  # model: it moved in any way
HALF_MOVES = Note(TURN, 0)  # model: how many halves of its move it has given up
HELD_POSITION = Flag(TURN)  # unit: it chose not to follow up or pursue
STATIONARY_IN = TurnNumber(GAME, None)  # unit: it must stay where it is
SPLITTING = Flag(TURN)  # unit

# Charges
CHARGED = Flag(TURN)  # unit: its charge made contact
JOINED_COMBAT = Flag(TURN)  # unit, and the name that charged: others of it were fighting already
WAS_ENGAGED = Flag(TURN)  # unit: it was in combat before it was charged
SPARE_CHARGE = Note[float | None](TURN, None)  # charger, target: the inches left over, plus 1
OUTRUN = Note(TURN, 0)  # charger: how many of its targets got away

# Shooting
ATTACKS_USED = Note(TURN, 0)  # SHOT or a hand or weapon, model
PRESUMED_WEAPON = Note(TURN, "")  # as above: what it used, if the log gave the attacks only to its unit
FOLLOWING_FIRE = Flag(TURN)  # unit, weapon: it has earned another shot
SHOT_DOWN = Note(TURN, 0)  # unit: its casualties from shooting
SIZE_WHEN_SHOT = Note(TURN, 0)  # unit: its size before the first of them

# Hand-to-hand combat
STRUCK = Flag(TURN)  # model: it has fought
STRUCK_AT_RANK = Note[float](TURN, 0)  # unit, enemy: the highest `melee.rank` of its blows
SLAIN_AT_RANK = Note[float](TURN, 0)  # model: the `melee.rank` of the blow that slew it
WAS_IN_CONTACT = Flag(TURN)  # unit, enemy: before the casualties of this round
WOUNDS_DEALT = Note(TURN, 0)  # unit, enemy
ANY_WOUNDS_DEALT = Flag(TURN)
LEFT_BEHIND = Flag(TURN)  # unit: an enemy broke off from it
MAY_HAVE_LOST_CONTACT = Flag(GAME)  # unit: casualties may have ended its combat
FOLLOWS_UP_IN = TurnNumber(GAME, None)  # unit
RESULTS_UNKNOWN_IN = TurnNumber(GAME, None)  # the turn after one whose combats lacked dice

# Morale and psychology
ROUT_TESTED = Flag(TURN)  # reason, unit
ROUTED_IN = TurnNumber(GAME, None)  # unit
RALLIED_IN = TurnNumber(GAME, None)  # unit
FAILED_FEAR_TEST = Flag(TURN)  # unit
BEGAN_CONFUSED = Flag(TURN)  # unit
ROUSED_IN = TurnNumber(GAME, None)  # frenzy or hatred, unit: it began in an enemy's turn

# Machines
DAMAGE_TAKEN = Note(TURN, 0)  # machine
SPEED = Note[float | None](GAME, None)  # vehicle: in its latest turn, if logged
SKID_TURNS = Note(GAME, 0)  # vehicle: how many of its turns end before it regains control
CAREERED_LAST_TURN = Flag(GAME)  # vehicle

# Psionics
USED_POWER = Flag(TURN)  # psyker
MASTERY_REPORTED = Flag(GAME)  # psyker: it was reported for having too many abilities
TEMPORAL_DISTORT = Flag(TURN)
SENSE_PRESENCE = Flag(TURN)  # psyker
RALLIED_BY_POWER = Flag(TURN)  # unit
BLOWN_DOWN = Flag(GAME)  # unit: Wind Blast laid it prone
MINDLESS_TURNS = Note[int | None](GAME, None)  # model: None if the roll was secret
STRENGTH_OF_MIND = Flag(GAME)  # psyker, the characteristic raised

# The Battle at the Farm
TURNS_LOOTING = Note(GAME, 0)
RELIEF_ROUND = Note(GAME, 0)  # the last round before the relief force comes, once it is called


def has_shot(ctx: RulesContext[Any], model: str) -> bool:
    return ATTACKS_USED.get(ctx, SHOT, model) > 0
