"""The core rules by name, with their sections in the book, and how far each is enforced."""

from battlelog_projections.kernel import Declarations, Rule

declare = Declarations()


def cite(name: str, section: str) -> Rule:
    return Rule(name, f"Rogue Trader, {section}")


def _core(name: str, section: str = "", given: str = "", *, recorded: str = "") -> Rule:
    return declare.ability("core rule", cite(name, section or name)).needs(given).recorded_only(recorded).rule


_UNSEEN = "only the table can see it"
SEQUENCE = _core("Turn sequence")
PROFILES = _core("Profiles", "Troop Characteristics")
_core("Setting up the scenery", recorded="it is left to the gamesmaster")
_core("Unit size and coherency", "Organising Troops", recorded=_UNSEEN)
MOVEMENT = _core("Movement")
_core("Encumbrance")
_core("Difficult ground", given="difficult, very difficult")
_core("Obstacles and turning", "Obstacles; Turning; Doors", "obstacles, turns, door")
SPLITTING = _core(
    "Splitting units", recorded="the turn that it costs is enforced; the unit's later steps are unchecked"
)
RESERVES = _core("Reserve moves", "Reserves", "enemy, routers, in cover")
SHOOTING = _core("Shooting")
_core("Fire arcs and line of sight", "Fire Arcs; Line of Sight", recorded=_UNSEEN)
HIDING = _core("Hiding")
_core("Cover", given="soft cover, hard cover")
RANGE = _core("Range")
TO_HIT = _core("To hit", "To Score a Hit")
OVER_SIX = _core("Scores of 7 or more", "Maximum to Hit")
WOUNDING = _core("Damage")
SAVES = _core("Saving throws")
_core("Area weapons", "Area Effect Weapons", "covering, catching, enclosed, through opening")
DEVIATION = _core("Deviation", "Area Effect Deviation", "the weapon's deviates, as the chart is garbled")
RIDERS = _core("Crews and riders", "Open Topped Vehicles")
INTO_COMBAT = _core("Firing and hand-to-hand combat", "Firing into Hand-to-Hand Combat", "into combat")
PLATFORM = _core("Moving platforms", "Firing from a Moving Platform")
SLOW = _core("Slow weapons")
_core(
    "Following fire", "Following Fire Weapons", "following, for another unit; the 4 inches are not measured"
)
CHARGE = _core("Charging", "Entering Hand-to-Hand Combat")
CHARGED = _core("Being charged")
COMBAT = _core("Hand-to-hand combat")
WEAPONS = _core("Close combat weapons")
_core("Attack arcs", "Attack Arc", recorded=_UNSEEN)
ORDER = _core("Order of attack")
BLOWS = _core("Throw to hit", given="uphill, defended obstacle, wrong hand, helpless")
RESULTS = _core("Combat results and follow-ups", "Close Combat Results")
BREAKING_OFF = _core("Breaking off", "Breaking Off from Hand-to-Hand Combat")
ROUT = _core("Rout test", "The Rout Test")
ROUTING = _core("Routing", "Moving Routed Troops")
RALLY = _core("Rallying", given="stragglers, alone")
PURSUIT = _core("Pursuit", "Pursuers")
CONFUSION, FEAR = _core("Confusion", "Psychology"), _core("Fear", "Psychology")
FRENZY, HATRED = _core("Frenzy", "Psychology"), _core("Hatred", "Psychology")
_core("When frenzy and hatred test, and their forced advance", "Psychology", recorded=_UNSEEN)
BUILDINGS = _core("Buildings", "Buildings and Damage")
COLLAPSE = _core("Collapse of buildings")
HACKING = _core("Hacking through walls", given="toughness")
_core("Models through a door; vehicles in a collapse", "Doors; Collapse of Buildings", recorded=_UNSEEN)
VEHICLES = _core("Vehicle speed", "Vehicle Profiles")
_core("Turning circles", "Vehicle Profiles", recorded=_UNSEEN)
BOARDING = _core("Boarding and leaving", "Boarding and Leaving Vehicles")
CREW = _core("Crews of wrecks", "Hits on Vehicles")
SPECIAL = _core("Special damage", "Special Damage Effects")
_core(
    "Jams, lost turrets, arms and weapons", "Special Damage Effects", recorded="they are noted, not policed"
)
CONTROL = _core("Moving out of control", given="turning")
COLLISION = _core("Collision", given="speed")
MOUNTS = _core("Weapon mounts", "Vehicles", "its Mounts, and which weapons are Heavy or Very Heavy")
_core("Drivers and auto-systems", "Vehicles", recorded="a vehicle acts as one model")
_core("Robots' orders, arcs and malfunctions", "Robots", recorded="they are secret, or the gamesmaster's")
FLIGHT = _core("Flight", "Aerial Movement", recorded="speeds are enforced; the book's other pages are lost")
PSIONICS = _core("Using an ability")
MASTERY = _core("Psychic mastery", "Psyker Abilities")
PSYCHIC_SAVE = _core("Psychic save", "The Psychic Save", "enhanced, augmented")
RESTING = _core("Resting", "Resting and Regaining Psi-points")
_core("Psychic sense and awareness", "Innate Psychic Abilities", recorded="they only give knowledge")
_core("Points values", given="a cost for kit that has no price here")
FARM = _core("The Battle at the Farm", "Scenario", "scenario, and models named Cantor, Thrugg and Hruk")
