"""What special rules can grant. Procedures ask for these capabilities and never name a rule."""

from enum import auto
from functools import lru_cache
from typing import Any

from battlelog_projections.kernel.abilities import (
    Abilities,
    Ability,
    AbilityIndex,
    AbilityInstance,
    Capability,
)
from battlelog_projections.kernel.declarations import Declarations, Section
from battlelog_projections.kernel.ruleset import Ruleset
from battlelog_projections.rules.sixth_edition.citations import cite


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


WEAPON_RULE, SPECIAL_RULE, STRATAGEM = _KINDS = "weapon rule", "special rule", "stratagem"
INCLUDES = Section[str, tuple[str, ...]]("list of included rules")
"""The rules that each rule brings with it, as a roster would write them: `Fearless (2)`."""


def declare_rule(
    declare: Declarations, kind: str, section: str, name: str, *includes: str, also: tuple[str, ...] = ()
) -> Ability:
    """Declares a named rule, the rules that it `includes`, and the other names that it `also` goes by."""
    declare.add(INCLUDES, name, includes)
    return declare.ability(kind, cite(name, section), *also)


def _find(index: AbilityIndex, written: str) -> AbilityInstance | None:
    """Like `index.find`, but an alias too may have a level: `Mastery Level (2)`."""
    name, bracket, rest = written.partition("(")
    found = index.find(_KINDS, name)
    return index.find(_KINDS, found.name + bracket + rest if found else written)


@lru_cache(maxsize=4096)
def abilities_of(ruleset: Ruleset[Any], names: tuple[str, ...]) -> Abilities:
    """The named rules and those that they include. Of a rule given twice, the highest level counts."""
    best: dict[str, AbilityInstance] = {}
    unknown: list[str] = []
    waiting = list(names)
    while waiting:
        name = waiting.pop(0)
        if (found := _find(ruleset.abilities, name)) is None:
            unknown.append(name)
        elif found.name not in best or found.x > best[found.name].x:
            best[found.name] = found
            waiting += ruleset[INCLUDES].get(found.name, ())
    return Abilities(ruleset.abilities, best.values(), unknown)


def roll_of(level: int) -> int:
    """Poison and Feel No Pain work on a 4+ unless they name another number."""
    return 4 if level == 1 else level
