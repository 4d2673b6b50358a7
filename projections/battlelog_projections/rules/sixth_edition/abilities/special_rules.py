"""The special rules of models and units, their wargear, and their roles in an army."""

from functools import partial

from battlelog_projections.kernel import Declarations
from ..capabilities import SPECIAL_RULE, Can, declare_rule

declare = Declarations()

_in = partial(declare_rule, declare, SPECIAL_RULE)


_DAMAGE, _MORALE, _MOVING, _MELEE = "Damage", "Morale and Conditions", "Movement Phase", "Assault Phase"
_FIRE, _TYPES, _ARMY = "Shooting Phase", "Unit Types", "Organizing a Battle"

_in(_DAMAGE, "Eternal Warrior").grants(Can.ETERNAL_WARRIOR)
_in(_DAMAGE, "Feel No Pain", also=("Rigid save",)).grants(Can.FEEL_NO_PAIN).written("`rigid`")
_in(_DAMAGE, "Preferred Enemy").grants(Can.PREFERRED_ENEMY).needs(
    "`preferred enemy`; losing the rule is not checked"
)
_in(_DAMAGE, "Vulnerable to Blasts/Templates").grants(Can.VULNERABLE_TO_BLASTS)
_in(_DAMAGE, "Vehicle", "Fearless (2)").grants(Can.VEHICLE)

_in(_MORALE, "Cold-Blooded").grants(Can.COLD_BLOODED)
_in(_MORALE, "Fearless").grants(Can.FEARLESS)
_in(_MORALE, "Stubborn").grants(Can.STUBBORN)

_in("Terrain", "Airborne", "Jump").grants(Can.AIRBORNE)
_in("Terrain", "Jump").grants(Can.JUMP)
_in("Terrain", "Move Through Cover").grants(Can.MOVE_THROUGH_COVER)

_in(_MOVING, "Draw Back").grants(Can.DRAW_BACK).written("`draws back`")
_in(_MOVING, "Fast").grants(Can.FAST)
_in(_MOVING, "Fleet", also=("Fleet of Foot", "Fleet of Hoof", "Fleet of Claw")).grants(Can.FLEET)
_in(_MOVING, "Immobile").grants(Can.IMMOBILE)
_in(_MOVING, "Lumbering").grants(Can.LUMBERING)
_in(_MOVING, "Ram").grants(Can.RAM).written("`rams`")
_in(_MOVING, "Random Movement").grants(Can.RANDOM_MOVEMENT).written("`distance 3+4`")
_in(_TYPES, "Gallop", also=("Bounding Leap", "Bounding Leap/Gallop")).grants(Can.GALLOP)
_in("Flyers", "Supersonic").grants(Can.SUPERSONIC).written("`goes supersonic`")

_in(_MELEE, "Counter Attack").grants(Can.COUNTER_ATTACK).written("`leadership 3+4` when it first fights")
_in(_MELEE, "Furious Charge").grants(Can.FURIOUS_CHARGE)
_in(_MELEE, "Hit & Run").grants(Can.HIT_AND_RUN).written("`breaks off`")
_in(_MELEE, "Intractable").grants(Can.INTRACTABLE)
_in(_TYPES, "Cleansing Smash").grants(Can.CLEANSING_SMASH).written("`smashes`")

_in(_FIRE, "Flesh & Steel").grants(Can.FLESH_AND_STEEL)
_in(_FIRE, "Jink").grants(Can.JINK)
_in(_FIRE, "Massive").grants(Can.MASSIVE)
_in(_FIRE, "Multi-targeting").grants(Can.MULTI_TARGETING)
_in(_FIRE, "Night Vision", also=("Acute Senses", "Night Vision/Acute Senses")).grants(Can.NIGHT_VISION)
_in(_FIRE, "Overwatch").grants(Can.OVERWATCH).written("`fires defensively at`")
_in(_FIRE, "Relentless").grants(Can.RELENTLESS)
_in(_FIRE, "Slow & Purposeful", "Relentless", "Lumbering")
_in(_FIRE, "Stealth").grants(Can.STEALTH)
_in(_FIRE, "Swarm", "Eternal Warrior", "Vulnerable to Blasts/Templates").grants(Can.SWARM)
_in(_FIRE, "Tank Hunter").grants(Can.TANK_HUNTER)
_in(_FIRE, "Veiled").grants(Can.VEILED).written("`spotting 3+4`")

_in("Characters", "Character").grants(Can.CHARACTER)
_in("Characters", "Independent Character", "Character").grants(Can.INDEPENDENT_CHARACTER)
_in("Characters", "Squad Leader").grants(Can.SQUAD_LEADER)
_in("Psykers and Psychic Powers", "Psyker", also=("Mastery Level",)).grants(Can.MASTERY)
_in("Wargear", "Psychic hood").grants(Can.PSYCHIC_HOOD).needs("`hooded by`")
_in("Wargear", "Storm shield").grants(Can.STORM_SHIELD, amount=3)
_in("Wargear", "Titan Holo-fields", "Veiled").grants(Can.INVULNERABLE_SAVE, amount=4)

_in("Vehicles", "Behemoth", "Multi-targeting (3)")
_in("Vehicles", "Crew").grants(Can.CREW).written("`Crew 2` in the profile")
_in("Vehicles", "Repair").grants(Can.REPAIR).written("`repairs`")
_in("Vehicles", "Smoke Launchers").grants(Can.SMOKE_LAUNCHERS).written("`launches smoke`")
_in("Vehicles", "Tank", "Massive", "Ram").grants(Can.TANK)
_in("Transports", "Transport").grants(Can.TRANSPORT).written("`Capacity 10, Fire points 2` in the profile")
_in("Transports", "Open-Topped", also=("Battlements",)).grants(Can.OPEN_TOPPED)
_in("Transports", "Comm Station").grants(Can.COMM_STATION)

_in("Reserves", "Deep Strike").grants(Can.DEEP_STRIKE).written("`deep strikes`; (Heroic) and (Ambush) too")
_in("Reserves", "Outflanking", also=("Outflank",)).grants(Can.OUTFLANKING)
_in(_ARMY, "Troops", also=("Scoring",)).grants(Can.SCORING, Can.ROLE)
for _name in ("HQ", "Elites", "Fast Attack", "Heavy Support"):
    _in(_ARMY, _name).grants(Can.ROLE)

_POSITIONS = "it needs positions, which the log does not have"
_in(_DAMAGE, "Shielded").recorded_only("it only stops directed hits")
_in(_MOVING, "Rage").recorded_only(_POSITIONS)
_in(_MOVING, "Agile").recorded_only("it only changes consolidation moves")
_in("Reserves", "Scouts").recorded_only(_POSITIONS)
_in("Reserves", "Beacon").recorded_only("its bearer's position is not logged; write `by a beacon`")
_in("Reserves", "Infiltration", also=("Infiltrate",)).recorded_only("its text is lost")
_in("Characters", "Standard Bearer", "Character").recorded_only("its text is lost; taken as a character")
for _name in ("Monstrous", "Hulk"):
    _in(_MELEE, _name).recorded_only("its text is lost")
for _name in ("Assault Transport", "Dedicated Transport", "Rapid Insertion", "Segmented", "Orbital Defenses"):
    _in("Transports", _name).recorded_only(_POSITIONS)

_LOST = "its text is lost, so its bearer's steps go unchecked"
_SKILLED = ("Skilled Rider", "Skilled Ranger", "Skilled Driver", "Skilled Pilot")
_in("Terrain", "Skilled", also=_SKILLED).recorded_only(_LOST, may_change_anything=True)
_NOT_ENFORCED = "it is not enforced, so its bearer's steps go unchecked"
for _section, _names in {
    _MORALE: ["And They Shall Know No Fear"],
    _TYPES: ["Gargantuan"],
    "Vehicles": ["Super Heavy", "Titan"],
    "Wargear": ["Power fields", "Void shields"],
    "Flyers": ["Flyer", "Fighter Aircraft", "Aerial Assault", "Gunship"],
}.items():
    for _name in _names:
        _in(_section, _name).recorded_only(_NOT_ENFORCED, may_change_anything=True)
