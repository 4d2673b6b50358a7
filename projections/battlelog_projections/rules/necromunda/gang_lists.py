"""The lists from which a player picks a gang's fighters, kit and skills."""

from collections import defaultdict
from collections.abc import Iterator

from battlelog_projections.kernel import AbilityIndex
from battlelog_projections.kernel.rosters import GangLists, TypeList
from battlelog_schemas.catalogue.necromunda import ANY_GANG, Catalogue, FighterEntry, lists
from .fighters import LEARNT


def gang_lists(gang: str, catalogue: Catalogue, index: AbilityIndex) -> GangLists:
    gangs = [each.name for each in catalogue.gangs()]
    if not gang:
        return GangLists(gangs)
    own = catalogue.fighters(gang)
    specialists = [catalogue.fighter(gang, f"{each.type} Specialist") for each in own if each.specialist]
    fighters = [*own, *filter(None, specialists), *catalogue.fighters(ANY_GANG)]
    weapons = catalogue.weapons()
    ammunition = (each.bought_as[0] for weapon in weapons for each in weapon.profiles if each.bought_as)
    kit = {*(each.name for each in weapons), *(each.name for each in catalogue.all_gear()), *ammunition}
    return GangLists(gangs, [_type(each, catalogue, index) for each in fighters], sorted(kit))


def _type(fighter: FighterEntry, catalogue: Catalogue, index: AbilityIndex) -> TypeList:
    kit: dict[str, list[str]] = defaultdict(list)
    for heading, item in dict.fromkeys(_offers(fighter, catalogue)):
        kit[heading].append(item)
    access = lists.skill_access(fighter)
    skills = {
        name: [skill for skill in lists.skill_sets().get(name, ()) if index.find(LEARNT, skill)]
        for name in (access.primary if access else ())
    }
    category = "Hired help" if fighter.gang == ANY_GANG else fighter.category
    comes_with = (*fighter.weapons, *fighter.gear, *fighter.skills)
    return TypeList(fighter.type, category, fighter.profile, comes_with, dict(kit), skills)


def _offers(fighter: FighterEntry, catalogue: Catalogue) -> Iterator[tuple[str, str]]:
    """Each item on the type's equipment list that this edition's catalogue has, after its heading."""
    listed = lists.equipment_list(fighter)
    for offer in listed.offers if listed else ():
        weapon = catalogue.weapon(offer.weapon or offer.item, fighter.gang)
        if offer.kind == "weapon" and weapon:
            yield weapon.weapon_class, weapon.name
        elif offer.kind == "ammunition" and weapon and (profile := weapon.ammunition(offer.item)):
            yield "ammunition", profile.bought_as[0]
        elif offer.kind == "gear" and (gear := catalogue.gear(offer.item)):
            yield gear.kind, gear.name
