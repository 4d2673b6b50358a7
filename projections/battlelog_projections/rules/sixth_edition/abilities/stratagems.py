"""Stratagems, with their prices in Strategy Points. What one grants, its buyer's whole army has."""

from battlelog_projections.kernel import Ability, Declarations, Section
from ..capabilities import STRATAGEM, Can, declare_rule

declare = Declarations()

PRICES = Section[str, int]("stratagem price")
FOR_CHOSEN_UNITS = ("Special Training", "Air defences", "Perfect timing", "Call to duty", "Propaganda")
UNITS_PER_THOUSAND = {"Air defences": 1, "Perfect timing": 2, "Call to duty": 1}
TRAININGS = ("Tank Hunter", "Shielded", "Stubborn")


def _stratagem(name: str, price: int, *includes: str) -> Ability:
    declare.add(PRICES, declare.fact(name), price)
    made = declare_rule(declare, STRATAGEM, "Stratagems", name, *includes)
    if name in UNITS_PER_THOUSAND:
        return made.needs("`for` the chosen units, and `army size` to count them")
    return made.needs("`for` the chosen units") if name in FOR_CHOSEN_UNITS else made


_stratagem("Battle Fate", 1).grants(Can.BATTLE_FATE)
_stratagem("Special Training", 1)
_stratagem("Comm link", 1).grants(Can.COMM_LINK)
_stratagem("Fire at will", 2, "Overwatch").written("taken as near an objective")
_stratagem("Battle address", 2).grants(Can.BATTLE_ADDRESS)
_stratagem("Warp calm", 2).grants(Can.WARP_CALM)
_stratagem("Air defences", 2, "Anti-Aircraft")
_stratagem("Perfect timing", 2).grants(Can.PERFECT_TIMING)
_stratagem("Call to duty", 3).grants(Can.CALL_TO_DUTY)
_stratagem("Counter offensive", 3).grants(Can.COUNTER_OFFENSIVE)
_stratagem("Frontal assault", 4).grants(Can.FRONTAL_ASSAULT)
_stratagem("Gravity Traps", 4).grants(Can.GRAVITY_TRAPS)
_stratagem("Propaganda", 4).grants(Can.PROPAGANDA)
_stratagem("Short range scanners", 4).grants(Can.SHORT_RANGE_SCANNERS)
_stratagem("Camouflage", 6).grants(Can.CAMOUFLAGE)
_stratagem("Harrying the rear", 6).grants(Can.HARRYING_THE_REAR)
_stratagem("Night raid", 12).grants(Can.NIGHT_RAID)
_stratagem("Rich supplies", 12).grants(Can.RICH_SUPPLIES)
_stratagem("Battlefield analysis", 12).grants(Can.BATTLEFIELD_ANALYSIS)

for _name, _price in {
    "Defensive line": 1,
    "Orbital Surveillance": 2,
    "Preliminary bombardment": 3,
    "Urban warfare": 3,
    "Skyshield landing pad": 4,
}.items():
    _stratagem(_name, _price).recorded_only("it changes terrain or deployment; only its price is checked")
_stratagem("Minefield", 2).needs("`minefield` on a move through it")
_stratagem("Weathered Bastion", 1).recorded_only("the bastion's prices are lost")
_stratagem("It's a trap!", 1).recorded_only("it needs Infiltration, which is lost")
_stratagem("Surprise attack", 6).recorded_only("its text is scrambled")


NAMES = tuple(declare.sections[PRICES])
