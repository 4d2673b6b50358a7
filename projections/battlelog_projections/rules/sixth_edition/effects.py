"""What special rules can grant. Procedures ask for these capabilities and never name a rule."""

from enum import auto
from functools import lru_cache

from battlelog_projections.kernel.abilities import Abilities, Ability, AbilityInstance, Capability, Registry
from battlelog_projections.rules.sixth_edition.citations import cite
from battlelog_schemas.catalogue.names import key


class Can(Capability):
    ARC = auto()
    ARMOURED_RIDE = auto()
    ARRIVE_ON_TIME = auto()
    BARRAGE = auto()
    BE_HATED = auto()
    BLAST = auto()
    BOG_DOWN = auto()
    BREAK_OFF = auto()
    CALL_RESERVES = auto()
    CALM_THE_WARP = auto()
    CARRY = auto()
    CHANNEL = auto()
    CHARACTER = auto()
    CLEAVE = auto()
    COARSE = auto()
    COLD_BLOODED = auto()
    COUNTER_ATTACK = auto()
    CREWED = auto()
    CROSS_TERRAIN = auto()
    DAWN = auto()
    DEEP_STRIKE = auto()
    DEFLECT = auto()
    DESTROY = auto()
    DRAW_BACK = auto()
    ENTANGLE = auto()
    ETERNAL = auto()
    EXPOSE = auto()
    FAST = auto()
    FEARLESS = auto()
    FLEET = auto()
    FLY = auto()
    FRAG = auto()
    FURY = auto()
    GALLOP = auto()
    GLANCE_ON_SIX = auto()
    GRAZE = auto()
    GRENADE = auto()
    GUIDE = auto()
    HARRY = auto()
    HATE = auto()
    HAYWIRE = auto()
    HIDE = auto()
    HIT_FLYERS = auto()
    HOLD_GROUND = auto()
    HOOD = auto()
    HUNT_TANKS = auto()
    INSTANT_DEATH = auto()
    INTRACTABLE = auto()
    JINK = auto()
    JOIN = auto()
    JUMP = auto()
    LANCE = auto()
    LEAD = auto()
    LUMBER = auto()
    MASSIVE = auto()
    MASTERY = auto()
    MELTA = auto()
    MINE = auto()
    MOUNTED = auto()
    MULTI_TARGET = auto()
    NEVER_MOVE = auto()
    NIGHT = auto()
    ONE_SHOT = auto()
    OPEN_TOPPED = auto()
    OUTFLANK = auto()
    OVERHEAT = auto()
    OVERWATCH = auto()
    PARRY = auto()
    PIN = auto()
    POISON = auto()
    PSYCHIC_SHOT = auto()
    RAM = auto()
    RELAY = auto()
    RELENTLESS = auto()
    REND = auto()
    REPAIR = auto()
    REROLL_HITS = auto()
    REROLL_ONE_HIT = auto()
    REROLL_WOUNDS = auto()
    RIGID_SAVE = auto()
    ROLE = auto()
    SCAN = auto()
    SCORE = auto()
    SEE_IN_THE_DARK = auto()
    SHIELD = auto()
    SMASH = auto()
    SMOKE = auto()
    SNIPE = auto()
    SPARE_AMMO = auto()
    STEADY = auto()
    STEALTH = auto()
    STRIKE_FIRST = auto()
    STRIKE_LAST = auto()
    STUBBORN = auto()
    STUN = auto()
    SUPERSONIC = auto()
    SWARM = auto()
    TANK = auto()
    TEMPLATE = auto()
    TEMPT_FATE = auto()
    TRACK = auto()
    TWO_HANDED = auto()
    VEHICLE = auto()
    VEILED = auto()
    VULNERABLE = auto()
    WANDER = auto()
    WARD = auto()


REGISTRY = Registry(f"{__package__}.abilities")
WEAPON_RULE, SPECIAL_RULE, STRATAGEM = "weapon rule", "special rule", "stratagem"
_INCLUDES: dict[str, tuple[str, ...]] = {}
_ALIASES: dict[str, str] = {}


def unit(
    kind: str, name: str, section: str, includes: tuple[str, ...] = (), also: tuple[str, ...] = ()
) -> Ability:
    """`includes` are the rules that it brings with it, and `also` its other names."""
    _INCLUDES[name] = includes
    _ALIASES.update({key(other): name for other in also})
    return REGISTRY.unit(kind, cite(name, section))


def _held(written: str) -> AbilityInstance | None:
    REGISTRY.all()
    name, bracket, rest = written.partition("(")
    spelt = _ALIASES.get(key(name), name) + bracket + rest
    return REGISTRY.held((WEAPON_RULE, SPECIAL_RULE, STRATAGEM), spelt)


@lru_cache(maxsize=4096)
def effects_of(names: tuple[str, ...]) -> Abilities:
    """A model cannot have a rule twice, so only its highest level counts."""
    best: dict[str, AbilityInstance] = {}
    unknown: list[str] = []
    waiting = list(names)
    while waiting:
        name = waiting.pop(0)
        if (found := _held(name)) is None:
            unknown.append(name)
        elif found.name not in best or found.x > best[found.name].x:
            best[found.name] = found
            waiting += _INCLUDES[found.name]
    return Abilities(best.values(), unknown)


def roll_of(level: int) -> int:
    """Poison and Feel No Pain work on a 4+ unless they name another number."""
    return 4 if level == 1 else level
