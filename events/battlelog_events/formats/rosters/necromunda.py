"""Reads a Necromunda gang from a BattleScribe or New Recruit roster."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from battlelog_events.formats import cells, text
from battlelog_events.formats.rosters import weapon_profiles
from battlelog_events.formats.rosters.selections import Document, Profile, Selection
from battlelog_schemas.errors import BadInput
from battlelog_schemas.forces import Weapon, WeaponProfile
from battlelog_schemas.roster import Roster, RosterEntry

_WEAPON_CELLS = {
    "range_short": ("rng s", "short range", "sr"),
    "range_long": ("rng l", "long range", "lr"),
    "acc_short": ("acc s", "accuracy short", "short accuracy"),
    "acc_long": ("acc l", "accuracy long", "long accuracy"),
    "strength": ("str", "s"),
    "ap": (),
    "damage": ("d", "dmg"),
    "ammo": ("am",),
    "lethality": (),
    "traits": ("special",),
}
# Selections that only group others.
_FOLDER = re.compile(
    r"character|skills|wargear|weapons?|armour|equipment|trading post|black market|lasting injur(y|ies)"
    r"|advance(ment)?s|loadout.*|[\w ]+ (weapons|skills|equipment)|pistols|grenades"
)
# Campaign bookkeeping, whose effect is already in the printed statline.
_BOOKKEEPING = re.compile(r"experience|xp|kills?|credits|specialist|-\d \w{1,3}|\[\d+ xp\].*")
_ADVANCEMENT = re.compile(r"\+\d \w{1,3}")
_DICE_RANGE = re.compile(r"^\[[\d-]+\] ")


@dataclass
class _Kit:
    items: list[tuple[str, int]] = field(default_factory=list)
    weapons: list[Weapon] = field(default_factory=list)
    skills: list[str] = field(default_factory=list)
    injuries: list[str] = field(default_factory=list)
    advancements: list[str] = field(default_factory=list)
    statuses: list[str] = field(default_factory=list)


def read(document: Document) -> Roster:
    entries: list[RosterEntry] = []
    gone = []
    for fighter in _fighters(document.selections):
        cells.check_models(len(entries) + fighter.number)
        try:
            living = _entries(fighter)
        except BadInput as error:
            raise error.at(None, f'fighter "{fighter.custom_name or fighter.name}"') from None
        entries += living
        gone += [] if living else [fighter.name]
    return Roster(
        document.faction, document.name, tuple(entries), document.cost, "necromunda",
        system=document.system, gone=tuple(gone),
    )  # fmt: skip


def _is_statline(profile: Profile) -> bool:
    return cells.is_statline(profile.cells)


def _is_weapon(profile: Profile) -> bool:
    return {"strength", "ap"} <= cells.labelled(profile.cells, _WEAPON_CELLS).keys()


def _is_fighter(selection: Selection) -> bool:
    return selection.kind == "model" or any(map(_is_statline, selection.profiles))


def _fighters(selections: Iterable[Selection]) -> Iterator[Selection]:
    """Finds fighters at any depth, since a beast is listed under its owner."""
    return (each for top in selections for each in top.walk() if _is_fighter(each) and each.number)


def _entries(fighter: Selection) -> list[RosterEntry]:
    kit = _Kit()
    _add_built_in_kit(fighter, kit)
    for child in fighter.children:
        _add_kit(child, fighter.number, "", kit)
    if any(map(cells.is_gone, kit.statuses + kit.injuries)):
        return []
    statline = next(filter(_is_statline, fighter.profiles), None)
    promoted = "specialist" not in text.fold(fighter.name) and any(
        text.fold(each.name) == "specialist" for each in fighter.walk()
    )
    entry = RosterEntry(
        name=fighter.custom_name or fighter.name or "Fighter",
        type=f"{fighter.name} Specialist" if promoted else fighter.name,
        profile=cells.fighter_profile(statline.cells) if statline else {},
        with_plus=cells.with_plus(statline.cells) if statline else (),
        advancements=tuple(kit.advancements),
        items=cells.repeated(kit.items),
        weapons=tuple(kit.weapons),
        skills=tuple(dict.fromkeys(kit.skills)),
        rules=fighter.rules,
        injuries=tuple(kit.injuries),
        cost=round(_own_cost(fighter) / fighter.number) or None,
        recovering=any(map(cells.is_recovering, kit.statuses)),
    )
    return [entry] * fighter.number


def _own_cost(selection: Selection) -> float:
    return selection.cost + sum(_own_cost(child) for child in selection.children if not _is_fighter(child))


def _add_built_in_kit(holder: Selection, kit: _Kit) -> None:
    """Adds built-in kit, which is printed on the fighter and has no selection of its own."""
    chosen = {text.fold(each.name) for child in holder.children for each in child.walk()}
    profiles = [profile for profile in holder.profiles if text.fold(profile.name) not in chosen]
    weapons = weapon_profiles.weapons(None, list(filter(_is_weapon, profiles)), _weapon_profile)
    kit.weapons += [weapon for weapon in weapons if text.fold(weapon.name) not in chosen]
    kit.skills += [profile.name for profile in profiles if "skill" in profile.kind]
    kit.items += [(profile.name, 1) for profile in profiles if "wargear" in profile.kind]


def _add_kit(selection: Selection, bearers: int, folder: str, kit: _Kit) -> None:
    if _is_fighter(selection) or not selection.number:
        return
    name = text.fold(selection.name)
    if _FOLDER.fullmatch(name) and not any(text.fold(each.name) == name for each in selection.profiles):
        folder = name
        _add_built_in_kit(selection, kit)
    elif _ADVANCEMENT.fullmatch(name):
        kit.advancements += cells.repeated([(selection.name, max(1, selection.number // bearers))])
    elif any(map(_is_weapon, selection.profiles)) and name:
        _add_weapon(selection, max(1, selection.number // bearers), kit)
        return
    elif not _BOOKKEEPING.fullmatch(name) and name:
        _add_item(selection, max(1, selection.number // bearers), folder, kit)
    for child in selection.children:
        _add_kit(child, bearers, folder, kit)


def _add_weapon(selection: Selection, count: int, kit: _Kit) -> None:
    """Adds a weapon with the ammunition, accessories and master-crafting that are listed under it."""
    name, profiles, fitted = selection.name, list(filter(_is_weapon, selection.profiles)), []
    for child in (each for top in selection.children for each in top.walk() if each.number):
        if re.fullmatch(r"master.?crafted", text.fold(child.name)):
            name = f"{name} (master-crafted)"
        elif any(map(_is_weapon, child.profiles)):
            profiles += filter(_is_weapon, child.profiles)
        elif child.profiles or not child.children:
            fitted.append(child.name)
    for each in cells.repeated([(name, count)]):
        first, *others = weapon_profiles.weapons(each, profiles, _weapon_profile)
        kit.weapons += [weapon_profiles.with_accessories(first, fitted), *others]


def _add_item(selection: Selection, count: int, folder: str, kit: _Kit) -> None:
    filed_as = " ".join([folder, text.fold(selection.group), *(each.kind for each in selection.profiles)])
    if cells.is_recovering(selection.name) or text.fold(selection.name) in ("dead", "retired"):
        kit.statuses.append(selection.name)
    elif "injur" in filed_as:
        kit.injuries.append(_DICE_RANGE.sub("", selection.name))
    elif "skill" in filed_as or any("power" in each.kind.split() for each in selection.profiles):
        if selection.profiles or not selection.children:
            kit.skills.append(selection.name)
    else:
        kit.items.append((selection.name, count))


def _weapon_profile(profile: Profile) -> WeaponProfile:
    found = cells.labelled(profile.cells, _WEAPON_CELLS)
    traits = weapon_profiles.traits(found.pop("traits", ""))
    stats = {label: weapon_profiles.figure(label, written) for label, written in found.items()}
    return WeaponProfile(stats=stats, traits=traits)
