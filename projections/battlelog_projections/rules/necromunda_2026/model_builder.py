"""Builds a 2026 fighter from a roster entry, or from a fighter's line in a battle file."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from msgspec.structs import replace

from battlelog_events.formats import cells
from battlelog_schemas.catalogue import necromunda_2026 as catalogue
from battlelog_schemas.catalogue.names import key
from battlelog_schemas.catalogue.necromunda_2026 import FIGHTER_KEYS, GANGS, GEAR, WEAPONS, FighterType
from battlelog_schemas.errors import BadInput, did_you_mean
from battlelog_schemas.forces import FITTED_TO, Gear, Model, Stat, Weapon
from battlelog_schemas.roster import RosterEntry

_BETWEEN_PARTS = re.compile(r"\b(?:with|and|w/)|[()\[\]+&,]| - ", re.IGNORECASE)
RANKS = ("Prospect", "Ganger", "Champion", "Leader")


def types_named(gang: str | None, written: str) -> list[tuple[str, str]]:
    """The gangs and types that a name may mean: `Gang Sister`, `Escher Gang Sister (Gunner)`, `Champion`."""
    name = re.sub(r"(\(| - ).*| Specialist$", "", written, flags=re.IGNORECASE)
    if gang and gang in GANGS:
        rank = name.strip().title()
        of_rank = (kind for kind, row in GANGS[gang].types.items() if rank in RANKS and rank in row.rules)
        if own := next(_types_of(gang, name), None) or next(of_rank, None):
            return [(gang, own)]
    return [(other, kind) for other in GANGS for kind in _types_of(other, name)]


def _types_of(gang: str, name: str) -> Iterator[str]:
    """The gang's types of this name, which may begin with words of the gang's own."""
    own_words = {key(word) for title in (gang, *GANGS[gang].aliases) for word in title.split()}
    words = name.split()
    for skipped in range(len(words)):
        if own_words.issuperset(map(key, words[:skipped])):
            yield from (kind for kind in GANGS[gang].types if key(kind) == key("".join(words[skipped:])))


@dataclass
class _Kit:
    gang: str | None
    fighter_type: str
    weapons: list[tuple[str, set[str]]] = field(default_factory=list)
    """Each weapon, with the profiles that were bought apart."""
    gear: list[Gear] = field(default_factory=list)
    unknown: list[str] = field(default_factory=list)

    def add(self, item: str) -> None:
        """Adds an item, such as `lasgun`, `shotgun with acid ammo` or `lasgun (mono-sight)`."""
        if name := catalogue.item_name(item):
            self._add_known(name)
            return
        if self._add_ammunition(item) or self._add_pet(item):
            return
        first, *parts = [part.strip() for part in _BETWEEN_PARTS.split(item) if key(part)] or [item]
        if (name := catalogue.item_name(first)) not in WEAPONS or name is None:
            self.unknown.append(item)
            return
        self._add_known(name)
        copies = sum(each == name for each, _ in self.weapons)
        for part in parts:
            if self._add_ammunition(part, last_only=True):
                continue
            if (accessory := catalogue.item_name(part)) in GEAR and accessory:
                host = f"{name} {copies}" if copies > 1 else name
                self.gear.append(Gear(accessory, traits=(FITTED_TO + host,), cost=GEAR[accessory].cost))
            else:
                self.add(part)

    def _add_known(self, name: str) -> None:
        if name in WEAPONS:
            self.weapons.append((name, set()))
        else:
            cost = catalogue.gear_cost(name, self.gang, self.fighter_type)
            self.gear.append(Gear(name, dict(GEAR[name].stats), GEAR[name].rules, cost))

    def _add_ammunition(self, written: str, *, last_only: bool = False) -> bool:
        for name, bought in reversed(self.weapons[-1:] if last_only else self.weapons):
            for profile in filter(None, catalogue.weapon_rows(name, self.gang)):
                if key(written) in (key(profile), key(profile.split()[0])):
                    bought.add(profile)
                    return True
        return False

    def _add_pet(self, written: str) -> bool:
        """A Pet is bought as wargear. It plays only if it also has a line of its own."""
        for gang, kind in types_named(self.gang, written):
            if "Pet" in GANGS[gang].types[kind].rules:
                self.gear.append(Gear(kind, cost=GANGS[gang].types[kind].cost))
                return True
        return False

    def built_weapons(self) -> Iterator[Weapon]:
        for name, bought in self.weapons:
            rows = catalogue.weapon_rows(name, self.gang)
            had = {n: row for n, row in rows.items() if n == next(iter(rows)) or not row.cost or n in bought}
            profiles = tuple(row.profile(profile if len(had) > 1 else "") for profile, row in had.items())
            yield Weapon(name, profiles, sum(row.cost for row in had.values()))


def build(gang: str | None, entry: RosterEntry) -> Model:
    """Builds a fighter from its type, any stated figures, and its kit."""
    gang = catalogue.gang_name(gang or "")
    found = types_named(gang, entry.type)
    home, kind = found[0] if len(found) == 1 else (gang, entry.type)
    row = GANGS[home].types[kind] if len(found) == 1 and home else None
    kit, printed = _Kit(gang or home, kind), _printed_weapons(entry)
    for item in (*(each.name for each in entry.weapons if each not in printed), *entry.items):
        kit.add(cells.priced(item)[0])
    free = _add_built_in(kit, row, armed=bool(printed or kit.weapons))
    weapons, profile = (*printed, *kit.built_weapons()), _profile(gang, entry, row)
    gear = [_less_stated(item, entry) if entry.includes_gear else item for item in kit.gear]
    bought: list[Weapon | Gear] = [*weapons, *gear]
    price = row.cost + sum(item.cost or 0 for item in bought if item.name not in free) if row else None
    rules = (*row.rules, *GANGS[gang or home or ""].rules) if row else GANGS[gang].rules if gang else ()
    return Model(
        entry.name,
        kind,
        profile,
        weapons,
        (*entry.gear, *gear),
        entry.skills,
        tuple(dict.fromkeys((*rules, *(entry.rules if entry.typed or not row else ())))),
        (*([entry.type] if entry.type and not row else []), *kit.unknown),
        entry.unit,
        price if entry.cost is None else entry.cost,
    )


def _printed_weapons(entry: RosterEntry) -> list[Weapon]:
    """The weapons whose own profiles stand: all but a roster's known ones that print no Lethality."""
    return [
        weapon
        for weapon in entry.weapons
        if entry.typed
        or catalogue.item_name(weapon.name) not in WEAPONS
        or any("lethality" in profile.stats for profile in weapon.profiles)
    ]


def _add_built_in(kit: _Kit, row: FighterType | None, *, armed: bool) -> set[str]:
    """Adds the kit that comes with a type or a mount, and returns its names.

    A type's own weapons are left out if others are listed in their place.
    """
    built_in = row.kit if row else ()
    keeps_them = row is not None and "Spyrer" in row.rules
    for name in built_in:
        listed = name in [item.name for item in kit.gear] + [each for each, _ in kit.weapons]
        if not listed and (name in GEAR or not armed or keeps_them):
            kit.add(name)
    for weapon in [GEAR[item.name].weapon for item in kit.gear if item.name in GEAR]:
        # A mount's other weapons begin with the same word.
        if weapon and not any(name.split()[0] == weapon.split()[0] for name, _ in kit.weapons):
            kit.add(weapon)
    return set(built_in)


def _less_stated(item: Gear, entry: RosterEntry) -> Gear:
    """An item without its changes to the figures that the roster states, since those include them."""
    return replace(item, stats={label: by for label, by in item.stats.items() if label not in entry.profile})


def _profile(gang: str | None, entry: RosterEntry, row: FighterType | None) -> dict[str, Stat]:
    figures: dict[str, Stat] = row.profile if row else dict.fromkeys(FIGHTER_KEYS, catalogue.TO_BE_STATED)
    injuries = {key(name): injury for name, injury in catalogue.LASTING_INJURIES.items()}
    for injury in filter(None, (injuries.get(key(name)) for name in entry.injuries)):
        for label, better in injury.steps.items():
            if isinstance(before := figures[label], int):
                figures[label] = catalogue.changed(label, before, better)
    figures |= {
        label: value for label, value in entry.profile.items() if label in figures and value is not None
    }
    missing = ", ".join(label for label, value in figures.items() if value == catalogue.TO_BE_STATED)
    if not missing or (entry.recovering and not entry.profile):
        return figures
    if row:
        problem = f"a {entry.type} has no single profile, so give {entry.name}'s {missing}."
    elif types_named(gang, entry.type):
        problem = f'several gangs have the type "{entry.type}". Name the gang of {entry.name}.'
    else:
        known = [kind for name in ([gang] if gang else GANGS) for kind in GANGS[name].types]
        hint = did_you_mean(entry.type, known)
        problem = f'"{entry.type}" is not a known 2026 fighter type.{hint} If not, give its {missing}.'
    raise BadInput(problem).at(None, entry.place)
