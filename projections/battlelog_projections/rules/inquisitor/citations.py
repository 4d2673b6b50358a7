"""Inquisitor's rules by name, each with its section of the summary sheets and how far it is enforced."""

from .declarations import Declarations

declare = Declarations()

_CLUB = (
    "the book lacks the table: a club may supply it, and otherwise the gamesmaster's call is taken as given"
)

ORDER = declare.rule("Order by Speed", "The Turn Sequence")
ACTION_ROLL = declare.rule("Action roll", "Actions")
DECLARED_ACTIONS = declare.rule("Declared actions", "Actions", given="plan")
MOVEMENT = declare.rule("Movement rates", "Movement Rates")
JUMPING = declare.rule("Jumping", "Movement Rates")
TERRAIN = declare.rule("Terrain", "Terrain", given="difficult ground, uphill, high obstacle")
RISKY = declare.rule("Risky actions", "Movement Rates", recorded="the book does not say when one fails")
COMBINED = declare.rule("Combined actions", "Combined Actions with Movement", given="combined")
SIGHT = declare.rule("Line of sight", "Line of Sight", recorded="only the table can see it")
TO_HIT = declare.rule("Hitting the target", "To Hit Modifiers")
RANGE = declare.rule("Range modifiers", "To Hit Modifiers", given=_CLUB)
AIMING = declare.rule("Aiming", "To Hit Modifiers")
OVERWATCH = declare.rule(
    "Overwatch", "To Hit Modifiers", given="overwatch; the width of the area is lost from the book"
)
PLACED_SHOT = declare.rule("Placed shots", "Placed Shots", given="a club's hit location table")
PINNING = declare.rule("Pinning", "Pinning")
CHARGE = declare.rule("Charging", "Initiating Close Combat")
CHARGE_DISTANCE = declare.rule(
    "Charge distance", "Initiating Close Combat", recorded="the book gives no rate"
)
COMBAT_ACTIONS = declare.rule("Actions in combat", "Actions that can be performed in combat")
BREAKING_OFF = declare.rule("Breaking off", "Actions that can be performed in combat")
ATTACK = declare.rule("Close combat attacks", "Making Close Combat Attacks")
CRITICAL = declare.rule("Critical hits", "Critical hits")
PARRY = declare.rule("Parrying", "Parrying")
DODGE = declare.rule("Dodging", "Dodging")
COUNTER = declare.rule("Counter-attacks", "Counter-attacks")
ENDING = declare.rule("Ending a combat", "Ending a Combat")
LOCATION = declare.rule("Hit location", "Hit Location", given=_CLUB)
DAMAGE = declare.rule("Damage", "Damage Rolls")
LEVELS = declare.rule("Location injuries", "Effects of Injury")
EFFECTS = declare.rule("Effects of each injury level", "Effects of Injury", given=_CLUB)
STUNNED = declare.rule("Stunned", "Effects of Injury")
SHOCK = declare.rule("System shock", "Effects of Injury")
CONSCIOUSNESS = declare.rule("Consciousness", "Effects of Injury")
DEATH = declare.rule("Instant death", "Effects of Injury")
RECOVERY = declare.rule("Recovery", "Recovery")
HELPING = declare.rule(
    "Helping a recovery", "Recovery", recorded="the book gives no bonus; declare it as an effect"
)
UPKEEP = declare.rule("Recovering between turns", "Between Turns")
BLEEDING = declare.rule("Bleeding", "Between Turns")
BURNING = declare.rule("Burning", "Between Turns")
STIMMS = declare.rule("Stimm glands", "Between Turns")
PERSISTENT = declare.rule("Persistent psychic abilities", "Between Turns")
GAS = declare.rule(
    "Gas clouds", "Between Turns", recorded="the book does not say what a Resistance test needs"
)
