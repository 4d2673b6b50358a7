"""Inquisitor's rules by name, each with its section of the summary sheets and how far it is enforced."""

from battlelog_projections.kernel import Declarations, Rule

declare = Declarations()


def _rule(name: str, section: str, *, given: str = "", recorded: str = "") -> Rule:
    """`given` names the facts that the rule depends on, and `recorded` says why it is not enforced."""
    rule = Rule(name, f"Inquisitor summary, {section}")
    return declare.ability("rule", rule).needs(given).recorded_only(recorded).rule


_CLUB = (
    "the book lacks the table: a club may supply it, and otherwise the gamesmaster's call is taken as given"
)

ORDER = _rule("Order by Speed", "The Turn Sequence")
ACTION_ROLL = _rule("Action roll", "Actions")
DECLARED_ACTIONS = _rule("Declared actions", "Actions", given="plan")
MOVEMENT = _rule("Movement rates", "Movement Rates")
JUMPING = _rule("Jumping", "Movement Rates")
_rule("Terrain", "Terrain", given="difficult ground, uphill, high obstacle")
RISKY = _rule("Risky actions", "Movement Rates", recorded="the book does not say when one fails")
COMBINED = _rule("Combined actions", "Combined Actions with Movement", given="combined")
_rule("Line of sight", "Line of Sight", recorded="only the table can see it")
TO_HIT = _rule("Hitting the target", "To Hit Modifiers")
RANGE = _rule("Range modifiers", "To Hit Modifiers", given=_CLUB)
AIMING = _rule("Aiming", "To Hit Modifiers")
OVERWATCH = _rule(
    "Overwatch", "To Hit Modifiers", given="overwatch; the width of the area is lost from the book"
)
_rule("Placed shots", "Placed Shots", given="a club's hit location table")
PINNING = _rule("Pinning", "Pinning")
CHARGE = _rule("Charging", "Initiating Close Combat")
CHARGE_DISTANCE = _rule("Charge distance", "Initiating Close Combat", recorded="the book gives no rate")
COMBAT_ACTIONS = _rule("Actions in combat", "Actions that can be performed in combat")
BREAKING_OFF = _rule("Breaking off", "Actions that can be performed in combat")
ATTACK = _rule("Close combat attacks", "Making Close Combat Attacks")
_rule("Critical hits", "Critical hits")
PARRY = _rule("Parrying", "Parrying")
DODGE = _rule("Dodging", "Dodging")
COUNTER = _rule("Counter-attacks", "Counter-attacks")
ENDING = _rule("Ending a combat", "Ending a Combat")
LOCATION = _rule("Hit location", "Hit Location", given=_CLUB)
DAMAGE = _rule("Damage", "Damage Rolls")
LEVELS = _rule("Location injuries", "Effects of Injury")
EFFECTS = _rule("Effects of each injury level", "Effects of Injury", given=_CLUB)
STUNNED = _rule("Stunned", "Effects of Injury")
SHOCK = _rule("System shock", "Effects of Injury")
CONSCIOUSNESS = _rule("Consciousness", "Effects of Injury")
DEATH = _rule("Instant death", "Effects of Injury")
RECOVERY = _rule("Recovery", "Recovery")
HELPING = _rule("Helping a recovery", "Recovery", recorded="the book gives no bonus; declare it as an effect")
UPKEEP = _rule("Recovering between turns", "Between Turns")
BLEEDING = _rule("Bleeding", "Between Turns")
BURNING = _rule("Burning", "Between Turns")
STIMMS = _rule("Stimm glands", "Between Turns")
PERSISTENT = _rule("Persistent psychic abilities", "Between Turns")
GAS = _rule("Gas clouds", "Between Turns", recorded="the book does not say what a Resistance test needs")
