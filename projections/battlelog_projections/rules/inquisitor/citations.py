"""The rules by name, with their sections in the summary sheets, and how far each is enforced."""

from battlelog_projections.kernel.citation import Rule
from battlelog_projections.kernel.coverage import Covered, status_of

COVERAGE: list[Covered] = []


def cite(name: str, section: str, *, given: str = "", recorded: str = "") -> Rule:
    where = f"Inquisitor summary, {section}"
    COVERAGE.append(Covered("rule", name, where, status_of(given, recorded), recorded or given))
    return Rule(name, where)


_CLUB = (
    "the book lacks the table: a club may supply it, and otherwise the gamesmaster's call is taken as given"
)

ORDER = cite("Order by Speed", "The Turn Sequence")
ACTION_ROLL = cite("Action roll", "Actions")
DECLARED_ACTIONS = cite("Declared actions", "Actions", given="plan")
MOVEMENT = cite("Movement rates", "Movement Rates")
JUMPING = cite("Jumping", "Movement Rates")
TERRAIN = cite("Terrain", "Terrain", given="difficult ground, uphill, high obstacle")
RISKY = cite("Risky actions", "Movement Rates", recorded="the book does not say when one fails")
COMBINED = cite("Combined actions", "Combined Actions with Movement", given="combined")
SIGHT = cite("Line of sight", "Line of Sight", recorded="only the table can see it")
TO_HIT = cite("Hitting the target", "To Hit Modifiers")
RANGE = cite("Range modifiers", "To Hit Modifiers", given=_CLUB)
AIMING = cite("Aiming", "To Hit Modifiers")
OVERWATCH = cite(
    "Overwatch", "To Hit Modifiers", given="overwatch; the width of the area is lost from the book"
)
PLACED_SHOT = cite("Placed shots", "Placed Shots", given="a club's hit location table")
PINNING = cite("Pinning", "Pinning")
CHARGE = cite("Charging", "Initiating Close Combat")
CHARGE_DISTANCE = cite("Charge distance", "Initiating Close Combat", recorded="the book gives no rate")
COMBAT_ACTIONS = cite("Actions in combat", "Actions that can be performed in combat")
BREAKING_OFF = cite("Breaking off", "Actions that can be performed in combat")
ATTACK = cite("Close combat attacks", "Making Close Combat Attacks")
CRITICAL = cite("Critical hits", "Critical hits")
PARRY = cite("Parrying", "Parrying")
DODGE = cite("Dodging", "Dodging")
COUNTER = cite("Counter-attacks", "Counter-attacks")
ENDING = cite("Ending a combat", "Ending a Combat")
LOCATION = cite("Hit location", "Hit Location", given=_CLUB)
DAMAGE = cite("Damage", "Damage Rolls")
LEVELS = cite("Location injuries", "Effects of Injury")
EFFECTS = cite("Effects of each injury level", "Effects of Injury", given=_CLUB)
STUNNED = cite("Stunned", "Effects of Injury")
SHOCK = cite("System shock", "Effects of Injury")
CONSCIOUSNESS = cite("Consciousness", "Effects of Injury")
DEATH = cite("Instant death", "Effects of Injury")
RECOVERY = cite("Recovery", "Recovery")
HELPING = cite("Helping a recovery", "Recovery", recorded="the book gives no bonus; declare it as an effect")
UPKEEP = cite("Recovering between turns", "Between Turns")
BLEEDING = cite("Bleeding", "Between Turns")
BURNING = cite("Burning", "Between Turns")
STIMMS = cite("Stimm glands", "Between Turns")
PERSISTENT = cite("Persistent psychic abilities", "Between Turns")
GAS = cite("Gas clouds", "Between Turns", recorded="the book does not say what a Resistance test needs")
