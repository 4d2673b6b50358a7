"""What the rules remember of a turn or a game. A comment gives a note's subjects, then what it means."""

from msgspec import Struct

from battlelog_projections.kernel import Flag, Note
from battlelog_projections.kernel.turn_sequence import GAME, TURN
from .state import Context


class Blows(Struct, frozen=True):
    """One line of close combat: its Initiative step, and the enemy models alive before it."""

    unit: str
    step: int
    standing: tuple[str, ...]


class Fire(Struct, frozen=True):
    """One unit's shooting so far: how many models its target had, and what the target has yet to do."""

    unit: str
    target: str
    before: int
    pinning_wounds: int = 0
    grounded: bool = False


# Any action
ACTED = Flag(TURN)  # verb, unit or side: kept for the actions that are allowed once
FELL_BACK = Flag(TURN)  # unit: it owes no further Fall Back move, though the draft can be read to allow one
TURNS_BEGUN = Note(GAME, 0)  # side
LOSSES_UNKNOWN = Flag(TURN)  # unit: it was in an attack whose dice were not followed
GUESSED_CASUALTY = Flag(GAME)  # model: the log did not name it, so another may have fallen in its place
ACTED_AS_CASUALTY = Flag(GAME)  # unit: this has been reported once

# Set-up
BIDS_FIRST = Flag(GAME)  # side
BID_OVER = Flag(GAME)
STAKE_UNKNOWN = Flag(GAME)
BOUGHT = Note(GAME, 0)  # side, stratagem
FATE_REROLLS = Note(GAME, 0)  # side: the Battle Fate re-rolls that it has left

# Reserves
OUTFLANKING = Flag(GAME)  # the first unit of a strike force
RESERVE_DICE = Note(TURN, 0)  # those left in the pool
RESERVES_ROLLED = Flag(TURN)  # the first unit of a strike force
ARRIVED = Flag(TURN)  # unit
LANDED_IN_THE_OPEN = Flag(TURN)  # unit: its deep strike allows Defensive Fire

# Movement
ENTANGLED = Flag(GAME)  # unit, `own_turn`
SMOKE = Flag(GAME)  # unit, `own_turn`; and the unit alone, for having used its launchers
RAMMED = Flag(TURN)  # target, rammer; and the target alone
LEFT_WRECK = Flag(TURN)  # unit: its transport was destroyed
LEFT_UNIT = Flag(TURN)  # character, unit

# Close combat
ASSAULTED = Flag(TURN)  # unit: it made an assault move
WAS_ASSAULTED = Flag(TURN)  # unit: and was not locked in combat before
NEWLY_LOCKED = Flag(TURN)  # unit
ALPHA_STRIKE = Flag(TURN)  # unit: it has earned one
ALPHA_STRIKE_DENIED = Flag(TURN)  # unit
COUNTER_ATTACK_TESTED = Flag(TURN)  # unit
COUNTER_ATTACKS = Flag(TURN)  # unit
STRUCK = Flag(TURN)  # model: it has fought
HELD_BACK = Flag(TURN)  # model, enemy unit: its unit struck at that enemy without it
STRUCK_TOO_EARLY = Flag(TURN)  # unit: this has been reported once
STRIKES_LAST = Flag(GAME)  # model, the game's turn
BLOWS = Note[tuple[Blows, ...]](TURN, ())
WOUNDS_BEFORE_COMBAT = Note[dict[str, int]](TURN, {})  # by model
LOST_BY = Note[dict[str, int]](TURN, {})  # by unit, for the combats that are decided
HITS_ON_ARMOUR = Note(TURN, 0)  # vehicle unit: they count towards the result
NO_RETREAT_HITS = Note(TURN, 0)  # unit
DID_NOT_FIGHT = Flag(GAME)  # the first unit of a combat: this has been reported once

# Shooting
SHOT = Flag(TURN)  # unit
DIVIDED_FIRE = Flag(TURN)  # unit
CONTINUED_FIRE = Note[Fire | None](TURN, None)  # the shooting that the next line goes on with
FIRED = Flag(TURN)  # model, weapon: kept only for fire that takes several lines
SHOOTING_ACTIONS = Note(TURN, 0)  # model: those spent, kept likewise
FIRED_DEFENSIVELY = Flag(TURN)  # unit, target
CASUALTIES_TESTED = Flag(TURN)  # unit: it has tested for heavy casualties

# Psykers
POWERS_USED = Note(TURN, 0)  # psyker
POWER_TRIED = Flag(TURN)  # psyker, power
WEAPON_EMPOWERED = Flag(TURN)  # model, weapon: its Psychic test was passed
REROLLS_INVULNERABLE = Flag(GAME)  # psyker, `own_turn`

# Victory
KILL_POINTS_ROLL = Note(GAME, 0)
LENGTH_ROLLED = Flag(GAME)  # game cycle
LAST_CYCLE = Note(GAME, 0)  # once the dice have ended the game
CLAIMED_OBJECTIVE = Flag(TURN)  # unit
CLAIMED_AT_END = Flag(GAME)  # unit
DESTROYED_BY = Flag(GAME)  # unit, side
SCORE_UNKNOWN = Flag(GAME)


def own_turn(ctx: Context, side: str, later: int = 0) -> str:
    """A subject for an effect that lasts from the start of a side's turn to the start of its next."""
    return str(TURNS_BEGUN.get(ctx, side) + later)
