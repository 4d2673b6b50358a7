"""Warns where a roster breaks the rules for founding a gang. A crew need not be a legal gang."""

from collections import Counter
from collections.abc import Iterator, Sequence

from battlelog_schemas.catalogue.names import key
from battlelog_schemas.catalogue.necromunda import ANY_GANG, FighterEntry, GangEntry
from .kit import Carried
from .list_advice import kit_advice, skill_advice
from .model_builder import Recruit

_WEAPON_SLOTS = 3
# A captain's type, and the type of which his new gang needs two (page 340).
_ESCORTS = {"Palanite Captain": "Patrolman", "Subjugator Captain": "Subjugator"}


def advice(recruits: Sequence[Recruit], gang: GangEntry | None) -> Iterator[str]:
    fighters = [recruit.fighter for recruit in recruits if recruit.fighter]
    if len(fighters) == len(recruits):
        yield from _composition(fighters, gang)
        yield from _house_limits(fighters)
    else:
        yield "The gang's composition was not checked, because not every fighter has a known type."
    for recruit in recruits:
        remarks = [*slots(recruit), *_type_limits(recruit, gang), *recruit.kit.notes]
        remarks += [*kit_advice(recruit), *skill_advice(recruit)]
        yield from (f"{recruit.model.name}: {remark}." for remark in dict.fromkeys(remarks))


def ranks(fighters: list[FighterEntry]) -> Iterator[str]:
    """Remarks on the Leader and Champions, which hold for an experienced gang too."""
    categories = Counter(fighter.category for fighter in fighters)
    leaders, champions = categories["Leader"], categories["Champion"]
    if leaders != 1:
        yield f"A gang has exactly one Leader, and this has {leaders or 'none'} (page 119)."
    followers = sum(any(rule.startswith("Gang Fighter") for rule in fighter.rules) for fighter in fighters)
    if leaders + champions > followers:
        yield (
            f"The Leader and Champions ({leaders + champions}) outnumber the Gangers, Juves, Prospects "
            f"and Crew ({followers}) (page 119)."
        )


def _composition(fighters: list[FighterEntry], gang: GangEntry | None) -> Iterator[str]:
    yield from ranks(fighters)
    categories = Counter(fighter.category for fighter in fighters)
    if gang and (champions := categories["Champion"]) > gang.champions:
        yield f"This gang starts with at most {gang.champions} Champions, and has {champions} (page 424)."
    if (hired := categories["Brute"] + categories["Hanger-on"]) > 1:
        yield f"A new gang's Reputation allows one Brute or Hanger-on, and this has {hired} (page 137)."


def _house_limits(fighters: list[FighterEntry]) -> Iterator[str]:
    types = Counter(fighter.type.removesuffix(" Specialist") for fighter in fighters)
    for captain, escort in _ESCORTS.items():
        if types[captain] and types[escort] < 2:
            yield f"A new gang under a {captain} needs two fighters of the type {escort} (page 340)."
    troops = [fighter for fighter in fighters if fighter.category in ("Champion", "Ganger", "Juve")]
    badzone = ["Badzone Fighter" in fighter.rules for fighter in troops]
    if types["Badzone Captain"] and not all(badzone):
        yield "A Badzone Captain leads only Badzone fighters (page 340)."
    if any(badzone) and not types["Badzone Captain"]:
        yield "Badzone fighters need a Badzone Captain (page 352)."
    if types["Witch"] > 1:
        yield f"A gang has at most one Witch, and this has {types['Witch']} (page 403)."


def slots(recruit: Recruit) -> Iterator[str]:
    fighter, model = recruit.fighter, recruit.model
    if fighter and fighter.category in ("Beast", "Brute", "Vehicle"):
        return
    gear = [entry for each in model.gear if (entry := recruit.kit.catalogue.gear(each.name))]
    allowed, pages = _WEAPON_SLOTS, "page 119"
    if any(entry.kind == "mount" for entry in gear):
        allowed, pages = allowed - 1, "pages 117 and 119"
    third_arm = "Third Arm" in model.rules or any(entry.name == "third arm" for entry in gear)
    if fighter and fighter.type.startswith("Neophyte") and third_arm:
        allowed, pages = allowed + 1, "page 451"
    used = sum(map(_slots_of, recruit.kit.carried))
    if used > allowed:
        cards = ", unless they are split between cards" if "Tools of the Trade" in model.rules else ""
        yield f"the weapons take {used} slots, and the limit is {allowed}{cards} ({pages})"


def _slots_of(weapon: Carried) -> int:
    if weapon.profiles and all({"Digi", "Grenade"} & set(each.traits) for each in weapon.profiles.values()):
        return 0
    if weapon.entry:
        return weapon.entry.slots
    return 2 if "*" in weapon.listed_as else 1


def _type_limits(recruit: Recruit, gang: GangEntry | None) -> Iterator[str]:
    fighter = recruit.fighter
    if fighter is None:
        return
    page = f" (page {fighter.page})" if fighter.page else ""
    if gang and fighter.gang not in (gang.name, ANY_GANG):
        yield f"{fighter.type} is a type of {fighter.gang}, not of {gang.name}"
    weapons = [each.entry for each in recruit.kit.carried if each.entry and each.name not in fighter.weapons]
    for weapon in weapons:
        if not fighter.may_carry(weapon):
            unless = " unless a Specialist" if weapon.weapon_class in (fighter.specialist or ()) else ""
            kind = f"{weapon.weapon_class} weapons ({weapon.name})"
            yield f"the type {fighter.type} cannot take {kind}{unless}{page}"
    model = recruit.model
    listed = {key(item.name) for item in model.weapons + model.listed_gear} | set(map(key, model.skills))
    missing = [name for name in (*fighter.weapons, *fighter.gear, *fighter.skills) if key(name) not in listed]
    if missing:
        counts = "but only what is listed counts in a battle, except that its armour may be worn"
        yield f"this type comes with {', '.join(missing)}{page}, {counts}"
