"""The special rules of models, such as Vehicle and Causes Fear, and the traits of weapons."""

from battlelog_projections.kernel import Ability, Declarations
from ..citations import cite
from ..models import Can

declare = Declarations()


def _rule(name: str, section: str, *aliases: str, kind: str = "special rule") -> Ability:
    return declare.ability(kind, cite(name, section), *aliases)


_rule("Vehicle", "Vehicles").grants(Can.VEHICLE)
_rule("Open-topped", "Open Topped Vehicles").grants(Can.OPEN_TOPPED)
_rule("Turret", "Special Damage Effects")
_rule("Dreadnought", "Dreadnought Suits").grants(Can.DREADNOUGHT, Can.NATURAL_WEAPONS)
_rule("Robot", "Robots").grants(Can.ROBOT, Can.NATURAL_WEAPONS)
_rule("Building", "Buildings").grants(Can.BUILDING)
_rule("Large", "Basic Modifiers").grants(Can.LARGE)
_rule("Small", "Basic Modifiers").grants(Can.SMALL)
_rule("Leader", "Organising Troops").grants(Can.LEADER)
_rule("Leaderless", "Splitting Units").grants(Can.LEADERLESS)
_rule("Natural Weapons", "To Hit Modifiers").grants(Can.NATURAL_WEAPONS)
_rule("Flying", "Points Value Modifiers", "Burrowing").grants(Can.FLYING)
_rule("Causes Fear", "Psychology").grants(Can.CAUSES_FEAR)
_rule("Fears", "Psychology").grants(Can.FEARS).written("`Fears (Orks)`: a type, unit, side or army")
_rule("Hates", "Psychology", "Hatred").grants(Can.HATES).written("`Hates (Orks)`").needs("tests hatred")
_rule("Frenzy", "Psychology", "Subject to Frenzy").needs("tests frenzy")
_rule("Ejector Seat", "Hits on Vehicles").recorded_only(
    "its save is in a lost chapter", may_change_anything=True
)

_rule("Close", "Close Combat Weapons", "C", "Close Combat", kind="trait").grants(Can.CLOSE)
_rule("Slow", "Slow Weapons", "S", kind="trait").grants(Can.SLOW)
_rule("Following Fire", "Following Fire Weapons", "F", kind="trait").grants(Can.FOLLOWING_FIRE)
_rule("Heavy", "Encumbrance", "H", kind="trait").needs("the weapon's move").grants(Can.EXTRA_MOUNTS, amount=1)
_rule("Very Heavy", "Vehicles", kind="trait").grants(Can.EXTRA_MOUNTS, amount=5)
_rule("Natural", "Special Attack Arcs", kind="trait").grants(Can.NATURAL)
_rule("Improvised", "Basic Modifiers", kind="trait").grants(Can.IMPROVISED)
