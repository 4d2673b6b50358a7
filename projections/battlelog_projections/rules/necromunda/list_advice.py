"""Warns where a fighter's kit or skills go beyond its type's lists. A campaign may explain either."""

from collections.abc import Iterable, Iterator

from battlelog_schemas.catalogue.names import key
from battlelog_schemas.catalogue.necromunda import FighterEntry, lists
from .model_builder import Recruit

# Gene-smithing that opens another skill set (pages 122 and 133).
_MORE_SKILL_SETS = {key("Unborn"), key("Alpha's Lineage")}


def kit_advice(recruit: Recruit) -> Iterator[str]:
    """Remarks on what is not on the type's equipment list, and says if the Trading Post has it."""
    fighter = recruit.fighter
    own = lists.equipment_list(fighter) if fighter else None
    # A type that shops at the Trading Post may also have a House Legacy, which a roster does not show.
    if fighter is None or own is None or own.rarity:
        return
    allowed = {(offer.item, offer.weapon) for offer in own.offers}
    allowed |= {(name, None) for name in (*fighter.weapons, *fighter.gear)}
    others = [item for item in _purchases(recruit, fighter) if item not in allowed]
    if not others:
        return
    on_sale = {(offer.item, offer.weapon) for offer in lists.trading_post()}
    where = f"the equipment list of the type {fighter.type}" + (f" (page {own.page})" if own.page else "")
    if sold := [item for item in others if item in on_sale]:
        yield f"{where} does not have {_named(sold)}, which must come from the Trading Post or Black Market"
    if unsold := [item for item in others if item not in on_sale]:
        yield f"neither {where} nor the Trading Post has {_named(unsold)}"


def _purchases(recruit: Recruit, fighter: FighterEntry) -> Iterator[tuple[str, str | None]]:
    """Yields each item as (its name, the weapon that it is ammunition for). A club's own are left out."""
    for carried in recruit.kit.carried:
        weapon = carried.entry
        # A weapon of the wrong class has its own remark.
        if weapon is None or weapon.source == "club" or not fighter.may_carry(weapon):
            continue
        yield weapon.name, None
        loaded = (each for each in weapon.profiles if not each.standard and each.name in carried.profiles)
        yield from ((each.name, weapon.name) for each in loaded if each.source != "club")
    gear = (recruit.kit.catalogue.gear(each.name) for each in recruit.model.listed_gear)
    yield from ((each.name, None) for each in gear if each and each.source != "club")


def _named(items: Iterable[tuple[str, str | None]]) -> str:
    return ", ".join(f"{name} ammunition ({gun})" if gun else name for name, gun in dict.fromkeys(items))


def skill_advice(recruit: Recruit) -> Iterator[str]:
    """Remarks on skills that a new fighter cannot have. Powers and other gifts are in no set."""
    fighter, model = recruit.fighter, recruit.model
    access = lists.skill_access(fighter) if fighter else None
    if fighter is None or access is None:
        return
    given = set(map(key, fighter.skills))
    learnt = {skill: of for skill in model.skills if key(skill) not in given and (of := lists.set_of(skill))}
    any_set = bool(_MORE_SKILL_SETS & set(map(key, (*model.rules, *model.skills))))
    primary = any_set or all(of in access.primary for of in learnt.values())
    if len(learnt) > access.free or not primary:
        start = "one Primary skill" if access.free else "no skill of its own choice"
        yield (
            f"a new {fighter.type} has {start}, so this list of skills needs Advancements "
            f"from a campaign: {', '.join(learnt)}"
        )
    sets = (*access.primary, *access.secondary)
    if not any_set and (outside := [f"{skill} ({of})" for skill, of in learnt.items() if of not in sets]):
        yield f"the skill sets of the type {fighter.type} do not include {', '.join(outside)}"
