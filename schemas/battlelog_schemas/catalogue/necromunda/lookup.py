"""Looks up entries by name: in a club's file first, then the rulebook, then the outside reference."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache

from msgspec.structs import replace

from battlelog_schemas.catalogue import ClubFile
from battlelog_schemas.catalogue.names import Entry, index, key
from battlelog_schemas.catalogue.necromunda import data_files, rows
from battlelog_schemas.catalogue.necromunda.club import Club, parse_club
from battlelog_schemas.catalogue.necromunda.entries import (
    ANY_GANG,
    FighterEntry,
    GangEntry,
    GearEntry,
    WeaponEntry,
)
from battlelog_schemas.errors import BadInput, did_you_mean

# Roster builders add the source book to a gang's name, as in "Cawdor (HoF)".
_AROUND_A_GANG = re.compile(r"^\s*house\b|\([^()]*\)\s*$|\bgang\s*$", re.IGNORECASE)
_ANY = GangEntry(name=ANY_GANG)
_SPECIALIST = re.compile(r"\bspecialists?\b", re.IGNORECASE)


class Catalogue:
    """Finds gangs, fighters, weapons and gear. An unknown name gives None, never a near match."""

    def __init__(self, club: Club) -> None:
        self._club = club
        built_in = (rows.gang(*item) for item in data_files.section("gangs", "gangs").items())
        self._gangs = index(_overlaid(built_in, club.gangs))
        self._weapons = index(club.weapons)
        self._gear = index(club.gear)
        self._fighters: dict[str, dict[str, FighterEntry]] = {}

    def gang(self, name: str) -> GangEntry | None:
        return self._gangs.get(key(name)) or self._gangs.get(key(_AROUND_A_GANG.sub("", name)))

    def fighter(self, gang: str | None, type: str) -> FighterEntry | None:
        """Finds a type: this gang's, or one that any gang may take, or that of the only gang that has it."""
        own = self.gang(gang) if gang else None
        for first in filter(None, (own, _ANY)):
            if found := self._fighter_of(first, type):
                return found
        matches = [found for other in self.gangs() if (found := self._fighter_of(other, type))]
        return matches[0] if len(matches) == 1 else None

    def weapon(self, name: str, gang: str | None = None) -> WeaponEntry | None:
        wanted = key(name)
        own = self.gang(gang) if gang else None
        found = self._weapons.get(wanted) or (_own_weapons(own.name).get(wanted) if own else None)
        return found or _first(wanted, map(_weapons, data_files.WEAPON_FILES))

    def gear(self, name: str) -> GearEntry | None:
        return self._gear.get(key(name)) or _first(key(name), map(_gear, data_files.GEAR_FILES))

    def gangs(self) -> list[GangEntry]:
        return _listed(self._gangs)

    def fighters(self, gang: str | None = None) -> list[FighterEntry]:
        """Lists the types of one gang, of `ANY_GANG`, or all. `fighter` derives Specialists from Gangers."""
        named = _ANY if gang == ANY_GANG else self.gang(gang or "")
        gangs = [*self.gangs(), _ANY] if gang is None else filter(None, [named])
        return [fighter for entry in gangs for fighter in _listed(self._fighters_of(entry.name))]

    def weapons(self) -> list[WeaponEntry]:
        """Lists every weapon, followed by the gangs' own versions of weapons."""
        usual = (weapon for file in data_files.WEAPON_FILES for weapon in _listed(_weapons(file)))
        own = (weapon for gang in self.gangs() for weapon in _listed(_own_weapons(gang.name)))
        not_overridden = [weapon for weapon in own if key(weapon.name) not in self._weapons]
        return _overlaid(usual, self._club.weapons) + not_overridden

    def all_gear(self) -> list[GearEntry]:
        built_in = (gear for file in data_files.GEAR_FILES for gear in _listed(_gear(file)))
        return _overlaid(built_in, self._club.gear)

    def _fighters_of(self, gang: str) -> dict[str, FighterEntry]:
        if gang not in self._fighters:
            listed = data_files.gang_section(gang, "fighters")
            built_in = (rows.fighter(gang, *item) for item in listed.items())
            added = (fighter for fighter in self._club.fighters if fighter.gang == gang)
            self._fighters[gang] = index(_overlaid(built_in, added))
        return self._fighters[gang]

    def _fighter_of(self, gang: GangEntry, type: str) -> FighterEntry | None:
        fighters = self._fighters_of(gang.name)
        if found := _fighter_named(fighters, gang, type) or _upgraded(fighters, gang, type):
            return found
        if not _SPECIALIST.search(type):
            return None
        rest = _SPECIALIST.sub("", type)
        ganger = _fighter_named(fighters, gang, rest if key(rest) else "Ganger")
        return _promoted(ganger) if ganger and ganger.specialist is not None else None


@lru_cache(maxsize=8)
def load(file: ClubFile | None = None, *revisions: str) -> Catalogue:
    """Returns the built-in catalogue, under an edition's `revisions` and then a club's entries."""
    if file is None:
        return _built_in(revisions)
    club = parse_club(file)
    catalogue = Catalogue(replace(club, weapons=tuple(_overlaid(_revised(revisions), club.weapons))))
    for fighter in club.fighters:
        unknown = [name for name in fighter.weapons if not catalogue.weapon(name)]
        unknown += [name for name in fighter.gear if not catalogue.gear(name)]
        if unknown:
            known = [each.name for each in catalogue.weapons()] + [each.name for each in catalogue.all_gear()]
            hint = did_you_mean(unknown[0], known)
            place = f"fighters.{fighter.gang}.{fighter.type}"
            raise BadInput(f'comes with "{unknown[0]}", which is not listed.{hint}', file.source, place)
    return catalogue


@cache
def _built_in(revisions: tuple[str, ...]) -> Catalogue:
    return Catalogue(Club(weapons=tuple(_revised(revisions))))


def _revised(files: Iterable[str]) -> Iterator[WeaponEntry]:
    """Reads files that give only the changed keys of the rulebook's weapons."""
    for file in files:
        earlier = data_files.section("weapons", "weapons")
        for name, row in data_files.section(file, "weapons").items():
            yield rows.weapon(name, {**earlier[name], **row, "page": None})


@cache
def _weapons(file: str) -> dict[str, WeaponEntry]:
    return index(rows.weapon(*item) for item in data_files.section(file, "weapons").items())


@cache
def _own_weapons(gang: str) -> dict[str, WeaponEntry]:
    return index(rows.weapon(*item, gang) for item in data_files.gang_section(gang, "weapons").items())


@cache
def _gear(file: str) -> dict[str, GearEntry]:
    return index(rows.gear(*item) for item in data_files.section(file, "gear").items())


def _first(wanted: str, indexes: Iterable[dict[str, Entry]]) -> Entry | None:
    return next((entries[wanted] for entries in indexes if wanted in entries), None)


def _listed(entries: dict[str, Entry]) -> list[Entry]:
    return [entry for name, entry in entries.items() if name == key(entry.name)]


def _overlaid(built_in: Iterable[Entry], added: Iterable[Entry]) -> list[Entry]:
    return list({key(entry.name): entry for entry in (*built_in, *added)}.values())


def _fighter_named(fighters: dict[str, FighterEntry], gang: GangEntry, type: str) -> FighterEntry | None:
    """Finds a fighter type, which may have the gang's name in front: "Escher Gang Queen"."""
    spellings = (key(type).removeprefix(key(prefix)) for prefix in ("", gang.name, *gang.aliases))
    return next((fighters[name] for name in spellings if name in fighters), None)


def _upgraded(fighters: dict[str, FighterEntry], gang: GangEntry, type: str) -> FighterEntry | None:
    """Finds a type that is followed by one of its upgrades, and adds the upgrade's rules and cost."""
    for fighter in fighters.values():
        for name, upgrade in fighter.upgrades.items():
            rests = {key(type).removesuffix(key(spelling)) for spelling in (name, *upgrade.aliases)}
            if any(_fighter_named(fighters, gang, rest) is fighter for rest in rests):
                cost = None if fighter.cost is None else fighter.cost + upgrade.cost
                return replace(fighter, cost=cost, rules=(*fighter.rules, *upgrade.rules))
    return None


def _promoted(ganger: FighterEntry) -> FighterEntry:
    kept = (rule for rule in ganger.rules if not rule.startswith("Promotion"))
    return replace(
        ganger,
        type=f"{ganger.type} Specialist",
        rules=tuple(dict.fromkeys((*kept, "Tools of the Trade", "Specialist"))),
        classes=ganger.specialist,
        specialist=None,
        aliases=(),
    )
