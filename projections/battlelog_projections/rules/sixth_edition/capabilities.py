"""The capabilities that named rules can grant, and how a model's or a weapon's rules are looked up."""

from enum import auto
from functools import lru_cache
from typing import Any

from battlelog_projections.kernel import Abilities, Ability, Capability, Declarations, Ruleset, Section
from battlelog_projections.kernel.abilities import AbilityInstance
from .citations import cite


class Can(Capability):
    AIRBORNE = auto()
    ALWAYS_STRIKE_FIRST = auto()
    ALWAYS_STRIKE_LAST = auto()
    ANTI_AIRCRAFT = auto()
    BARRAGE = auto()
    BATTLEFIELD_ANALYSIS = auto()
    BATTLE_ADDRESS = auto()
    BATTLE_FATE = auto()
    BLAST = auto()
    CALL_TO_DUTY = auto()
    CAMOUFLAGE = auto()
    CHANNEL = auto()
    CHARACTER = auto()
    CLEANSING_SMASH = auto()
    CLEAVE = auto()
    COARSE = auto()
    COLD_BLOODED = auto()
    COMM_LINK = auto()
    COMM_STATION = auto()
    COUNTER_ATTACK = auto()
    COUNTER_OFFENSIVE = auto()
    CO_AXIAL = auto()
    CREW = auto()
    DEEP_CUTS = auto()
    DEEP_STRIKE = auto()
    DESTROYER = auto()
    DRAW_BACK = auto()
    ENTANGLING = auto()
    ETERNAL_WARRIOR = auto()
    FAST = auto()
    FEARLESS = auto()
    FEEL_NO_PAIN = auto()
    FLEET = auto()
    FLESH_AND_STEEL = auto()
    FRONTAL_ASSAULT = auto()
    FURIOUS_CHARGE = auto()
    GALLOP = auto()
    GAUSS = auto()
    GETS_HOT = auto()
    GRACING_HIT = auto()
    GRAVITY_TRAPS = auto()
    GRENADE = auto()
    HARRYING_THE_REAR = auto()
    HAYWIRE = auto()
    HIT_AND_RUN = auto()
    IMMOBILE = auto()
    INDEPENDENT_CHARACTER = auto()
    INSTANT_DEATH = auto()
    INTRACTABLE = auto()
    INVULNERABLE_SAVE = auto()
    JINK = auto()
    JUMP = auto()
    LANCE = auto()
    LUMBERING = auto()
    MASSIVE = auto()
    MASTERY = auto()
    MASTER_CRAFTED = auto()
    MELTA = auto()
    MINE = auto()
    MOUNTED = auto()
    MOVE_THROUGH_COVER = auto()
    MULTI_TARGETING = auto()
    NIGHT_RAID = auto()
    NIGHT_VISION = auto()
    ONE_SHOT = auto()
    OPEN_TOPPED = auto()
    OUTFLANKING = auto()
    OVERWATCH = auto()
    PARRY = auto()
    PERFECT_TIMING = auto()
    PINNING = auto()
    POISON = auto()
    PREFERRED_ENEMY = auto()
    PROPAGANDA = auto()
    PSYCHIC = auto()
    PSYCHIC_HOOD = auto()
    RAM = auto()
    RANDOM_MOVEMENT = auto()
    RELENTLESS = auto()
    RENDING = auto()
    REPAIR = auto()
    RICH_SUPPLIES = auto()
    ROLE = auto()
    SCORING = auto()
    SHORT_RANGE_SCANNERS = auto()
    SMOKE_LAUNCHERS = auto()
    SNIPER = auto()
    SQUAD_LEADER = auto()
    STEALTH = auto()
    STORM_SHIELD = auto()
    STUBBORN = auto()
    STUN = auto()
    SUPERSONIC = auto()
    SWARM = auto()
    TANK = auto()
    TANK_HUNTER = auto()
    TARGETER = auto()
    TEMPLATE = auto()
    TESLA = auto()
    TRANSPORT = auto()
    TWIN_LINKED = auto()
    TWO_HANDED = auto()
    VEHICLE = auto()
    VEILED = auto()
    VULNERABLE_TO_BLASTS = auto()
    WARP_CALM = auto()
    WITCHBLADE = auto()


WEAPON_RULE, SPECIAL_RULE, STRATAGEM = _KINDS = "weapon rule", "special rule", "stratagem"
INCLUDES = Section[str, tuple[str, ...]]("list of included rules")
"""The rules that each rule brings with it, as a roster would write them: `Fearless (2)`.

`Ability.brings` would not do: these have levels, and bring further rules in turn.
"""


def declare_rule(
    declare: Declarations, kind: str, section: str, name: str, *includes: str, also: tuple[str, ...] = ()
) -> Ability:
    """Declares a named rule, the rules that it `includes`, and the other names that it `also` goes by."""
    declare.add(INCLUDES, name, includes)
    return declare.ability(kind, cite(name, section), *also)


@lru_cache(maxsize=4096)
def abilities_of(ruleset: Ruleset[Any], names: tuple[str, ...]) -> Abilities:
    """The named rules and those that they include. Of a rule given twice, the highest level counts."""
    best: dict[str, AbilityInstance] = {}
    unknown: list[str] = []
    waiting = list(names)
    while waiting:
        name = waiting.pop(0)
        if (found := ruleset.abilities.find(_KINDS, name)) is None:
            unknown.append(name)
        elif found.name not in best or found.x > best[found.name].x:
            best[found.name] = found
            waiting += ruleset[INCLUDES].get(found.name, ())
    return Abilities(ruleset.abilities, best.values(), unknown)


def roll_of(level: int) -> int:
    """Poison and Feel No Pain work on a 4+ unless they name another number."""
    return 4 if level == 1 else level
