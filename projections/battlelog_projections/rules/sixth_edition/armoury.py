"""The weapon profiles that survive in the draft. A game's own `weapon:` line wins over these."""

from battlelog_schemas.catalogue.names import key
from battlelog_schemas.forces import Stat, Weapon, WeaponProfile


def _weapon(name: str, reach: Stat, strength: Stat, ap: int | None, traits: str) -> Weapon:
    stats = {"range": reach, "strength": strength, "ap": ap}
    return Weapon(name, (WeaponProfile("", stats, tuple(traits.split(", "))),))


BASIC_ATTACK = _weapon("basic attack", None, "S", None, "Combat, Two-handed")
ASSAULT_GRENADES = _weapon("assault grenades", None, 3, 6, "Combat, Grenade")
DEFENSIVE_GRENADES = _weapon("defensive grenades", None, 4, 6, "Combat, Grenade")
MONSTROUS_WEAPON = _weapon("monstrous close combat weapon", None, "2S", 2, "Combat, Coarse, Cleave")

WEAPONS = (
    _weapon("battle cannon", 72, 8, 3, "Ordnance, Large Blast"),
    _weapon("big shoota", 36, 5, 5, "Assault 3"),
    _weapon("boltgun", 24, 4, 5, "Rapid Fire 1"),
    _weapon("burst cannon", 18, 5, 5, "Assault 4"),
    _weapon("dark lance", 36, 8, 2, "Heavy 1, Lance"),
    _weapon("daemonic gaze", 24, 5, 3, "Assault 3"),
    _weapon("deathspitter", 18, 5, 5, "Assault 3"),
    _weapon("flamer", "Template", 4, 5, "Assault 1"),
    _weapon("grenade launcher", 24, 4, 6, "Assault 1, Blast, Grenade Launcher"),
    _weapon("harvester", 24, 4, 5, "Assault 6"),
    _weapon("launched frag", 24, 3, 6, "Assault 1, Blast"),
    _weapon("launched krak", 24, 6, 4, "Assault 1"),
    _weapon("rokkit launcha", 24, 8, 3, "Assault 1"),
    _weapon("bolt pistol", 12, 4, 5, "Pistol"),
    _weapon("plasma pistol", 12, 7, 2, "Pistol, Gets Hot!"),
    _weapon("close combat weapon", None, "S", 6, "Combat"),
    _weapon("power weapon", None, "S", 2, "Combat, Parry"),
    _weapon("power fist", None, "2S", 2, "Combat, Coarse, Always Strike Last"),
    _weapon("lightning claw", None, "S", 2, "Combat, Coarse, Deep Cuts"),
    _weapon("force weapon", None, "S", 2, "Combat, Coarse, Channel"),
    _weapon("witchblade", None, 7, None, "Combat, Witchblade"),
    _weapon("dreadnought close combat weapon", None, "2S", 2, "Combat, Coarse, Mounted"),
    _weapon("thunder hammer", None, "2S", 2, "Combat, Stun"),
    _weapon("krak grenades", None, 6, 4, "Combat, Grenade"),
    _weapon("haywire grenades", None, None, None, "Combat, Grenade, Haywire, Mine"),
    _weapon("melta bombs", None, 8, 1, "Combat, Melta, Mine"),
    _weapon("tankbusta bombs", None, 6, 1, "Combat, Grenade, Mine"),
    BASIC_ATTACK,
    ASSAULT_GRENADES,
    DEFENSIVE_GRENADES,
    MONSTROUS_WEAPON,
)
_OTHER_NAMES = {
    "bolter": "boltgun",
    "chainsword": "close combat weapon",
    "power sword": "power weapon",
    "power claw": "power fist",
    "frag grenades": "assault grenades",
    "plasma grenades": "assault grenades",
    "photon grenades": "defensive grenades",
}
_BY_KEY = {key(weapon.name): weapon for weapon in WEAPONS}
_BY_KEY |= {key(other): _BY_KEY[key(name)] for other, name in _OTHER_NAMES.items()}


def weapon_named(written: str) -> Weapon | None:
    return _BY_KEY.get(key(written))
