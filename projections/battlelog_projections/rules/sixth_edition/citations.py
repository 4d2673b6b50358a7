"""The core rules by name. The draft has no page numbers, so each is cited by its section."""

from battlelog_projections.kernel import Declarations, Rule

declare = Declarations()
CORE_RULE = "core rule"


def cite(name: str, section: str) -> Rule:
    return Rule(name, f"January 2012 draft, {section}")


def _core(name: str, section: str, needs: str = "", recorded: str = "") -> Rule:
    return declare.ability(CORE_RULE, cite(name, section)).needs(needs).recorded_only(recorded).rule


_POSITIONS = "it needs positions, which the log does not have"
_SCRAMBLED = "the draft's text is scrambled here"

SEQUENCE = _core("Turn sequence", "Turn Sequence")
GAME_LENGTH = _core("Game length", "Organizing a Battle")
CONDITIONS = _core("Unit conditions", "Morale and Conditions")
MOVE = _core("Move actions", "Movement Phase", "the distance")
ASSAULT_MOVE = _core("Assault moves", "Movement Phase", "the distance")
DIFFICULT = _core("Difficult terrain", "Terrain", "`difficult terrain`")
DANGEROUS = _core("Dangerous terrain", "Terrain", "`dangerous terrain`")
LOCKED = _core("Locked in combat", "Assault Phase")
ALPHA_STRIKE = _core("Alpha Strike", "Assault Phase", "`defenders in terrain`")
STRIKE_ORDER = _core("Who strikes first", "Assault Phase")
ATTACKS = _core("Number of attacks", "Assault Phase")
MELEE_HIT = _core("Close combat hit roll", "Damage")
COMBAT_RESULT = _core("Assault results", "Assault Phase")
NO_RETREAT = _core("No Retreat", "Assault Phase")
SWEEPING = _core("Sweeping advance", "Assault Phase")
SHOOTING = _core("Shooting actions", "Shooting Phase")
RANGE = _core("Range", "Shooting Phase", "the distance")
EVASION = _core("Evasion and the shooting hit roll", "Shooting Phase")
COVER = _core("Cover", "Shooting Phase", "`cover`")
GROUND = _core("Going to Ground", "Shooting Phase", "`going to ground`")
DEFENSIVE_FIRE = _core("Defensive Fire", "Actions in the Enemy Turn")
CHANCE = _core("Charge by Chance", "Actions in the Enemy Turn")
AREA = _core("Area weapons", "Wargear", "`covering`")
TO_WOUND = _core("Wound roll", "Damage")
SAVE = _core("Saving throws and armour groups", "Damage")
RIGID = _core("Rigid saves", "Damage")
CASUALTIES = _core("Casualties and Instant Death", "Damage")
HEAVY_CASUALTIES = _core("Heavy casualties", "Shooting Phase")
PINNING = _core("Pinning test", "Wargear")
FALL_BACK = _core("Fall Back", "Morale and Conditions")
SURROUNDED = _core("Surrounded", "Morale and Conditions", "`is surrounded by`")
REGROUP = _core("Regroup", "Consolidation Phase", "the distance to the nearest enemy")
READINESS = _core("Regaining combat-readiness", "Consolidation Phase")
PATCH_UP = _core("Patch Up", "Consolidation Phase", "`patches up`")
JOINING = _core("Joining and leaving", "Characters")
LEADER = _core("Squad leaders", "Characters")
PSYCHIC = _core("Psychic test and Perils of the Warp", "Psykers and Psychic Powers")
COUNTER = _core("Psychic Counter", "Psykers and Psychic Powers", "`countered by`")
PENETRATION = _core("Armour penetration", "Vehicles")
VEHICLE_DAMAGE = _core("Vehicle damage and Hull Breach", "Vehicles")
EXPLOSION = _core("Explosions", "Vehicles")
DISCIPLINE = _core("Squadron Discipline", "Vehicles", "`tests discipline`")
RAMMING = _core("Ramming", "Ramming", "`covering`")
TRANSPORTS = _core("Embarking, passengers and fire points", "Transports")
BID = _core("Tactical Gambit", "Organizing a Battle")
STRATAGEMS = _core("Buying stratagems", "Stratagems")
RESERVES = _core("Reserves", "Reserves")
DEEP_STRIKE = _core("Deep strike landing", "Reserves", "the distance to the nearest enemy")
OBJECTIVES = _core("Seize Ground", "Organizing a Battle", "`holds objective`")
VICTORY = _core("Kill points and victory", "Organizing a Battle", "the `kill points` roll and each cost")

_core("Line of sight and coherency", "Shooting Phase", recorded=_POSITIONS)
DISEMBARKING = _core("Disembarking from a moving transport", "Transports", recorded=_SCRAMBLED)
POWERS = _core("What a psychic power does", "Psykers and Psychic Powers", recorded="it is left to a Codex")
SEIZING = _core("Seize the Initiative", "Organizing a Battle", recorded="its effect is lost")
FLIGHT = _core("Flyers' markers and bombing runs", "Flyers", recorded=_SCRAMBLED)
SCREENING = _core("Look Out, Sergeant!", "Shooting Phase", recorded=_SCRAMBLED)
STRAYS = _core("Area weapons catching other units", "Wargear", recorded=_POSITIONS)
SPLITTING = _core("Splitting attacks between units", "Assault Phase", recorded=_POSITIONS)
GRENADES = _core("Weapon Skill with grenades", "Wargear", recorded=_SCRAMBLED)
PISTOLS = _core("A pistol as the primary weapon", "Wargear", recorded="its table of profiles is corrupt")
_core("Pile-in and consolidation moves, climbing and deployment", "Assault Phase", recorded=_POSITIONS)
_core("Covering Fire", "Characters", recorded="it only makes a hit directed")
_core("Terror tests, Bombardment and Shock Waves", "Shooting Phase", recorded="they are left to a Codex")
_core("Structure Points and Damage Control", "Vehicles", recorded=_SCRAMBLED)
_core("Force Organisation", "Organizing a Battle", recorded="the chart is lost")
_core("Massive Attack and Eye of the Storm", "Standard Missions", recorded="their sectors need positions")
