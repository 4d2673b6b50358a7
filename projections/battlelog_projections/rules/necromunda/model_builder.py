"""Builds a game's model from a roster entry, or from a fighter's line in a battle file."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from battlelog_events.formats import text
from battlelog_projections.kernel import AbilityIndex
from battlelog_schemas.catalogue.names import key
from battlelog_schemas.catalogue.necromunda import ANY_GANG, FIGHTER_KEYS, Catalogue, FighterEntry
from battlelog_schemas.catalogue.necromunda.entries import CREW_KEYS, VEHICLE_KEYS
from battlelog_schemas.errors import BadInput, did_you_mean, nearest
from battlelog_schemas.forces import UNLISTED, Gear, Model, Stat
from battlelog_schemas.roster import Roster, RosterEntry
from . import statlines
from .fighters import LEARNT
from .item_names import fighter_named
from .kit import Kit, known_names, sort_kit


@dataclass(frozen=True)
class Recruit:
    """A model, with what it was made from."""

    model: Model
    entry: RosterEntry
    fighter: FighterEntry | None
    kit: Kit


def recruits(roster: Roster, gang: str | None, catalogue: Catalogue, index: AbilityIndex) -> list[Recruit]:
    """Builds every fighter of a roster, each with a unique name."""
    names = text.unique_names([entry.name for entry in roster.entries])
    named = (replace(entry, name=name) for entry, name in zip(roster.entries, names, strict=True))
    return [recruit(gang, entry, catalogue, index) for entry in named]


def with_unknown_skills(model: Model, index: AbilityIndex) -> Model:
    skills = (skill for skill in model.skills if not index.find(LEARNT, skill))
    return replace(model, unknown=(*model.unknown, *skills))


def suggestions(
    models: Sequence[Model], gang: str | None, catalogue: Catalogue, index: AbilityIndex
) -> dict[str, str | None]:
    """Each unknown name's nearest match among things of its own kind."""
    unknown = {name: model for model in models for name in model.unknown}
    if not unknown:
        return {}
    types = [fighter.type for fighter in catalogue.fighters(gang) or catalogue.fighters()]
    skills = [ability.name for ability in index.definitions.values() if ability.kind in LEARNT]
    items = list(known_names(catalogue))
    return {
        name: nearest(name, types if name == model.type else skills if name in model.skills else items)
        for name, model in unknown.items()
    }


def gang_of_types(roster: Roster, catalogue: Catalogue) -> str | None:
    """For a roster that names no gang: the one gang that its fighter types belong to."""
    fighters = (catalogue.fighter(None, kind) for kind in {entry.type for entry in roster.entries} if kind)
    gangs = {fighter.gang for fighter in fighters if fighter} - {ANY_GANG}
    return gangs.pop() if len(gangs) == 1 else None


def recruit(gang: str | None, entry: RosterEntry, catalogue: Catalogue, index: AbilityIndex) -> Recruit:
    """Builds a fighter from its type's profile and rules, any stated values, and its listed kit."""
    fighter = fighter_type(gang, entry.type, catalogue)
    try:
        kit = sort_kit(entry, gang or (fighter.gang if fighter else None), catalogue)
        # Roster builders sell upgrades such as gene-smithing as equipment.
        learnt = [item for item in (*kit.unknown, *entry.advancements) if index.find(LEARNT, item)]
        changes = [name for name in (*kit.unknown, *entry.skills) if _is_change(name, index)]
        rest = replace(entry, advancements=tuple(each for each in entry.advancements if each not in learnt))
        if fighter:
            profile = statlines.profile(rest, fighter, changes, kit)
            included = [item.name for item in kit.gear if entry.includes_gear]
            profile = statlines.without_gear(profile, fighter, included)
        else:
            profile = _untyped_profile(gang, entry, catalogue)
    except BadInput as error:
        raise error.at(None, entry.place) from None
    unknown_type = (entry.type,) if entry.type and not fighter else ()
    skills = [skill for skill in (*entry.skills, *learnt) if skill not in changes]
    model = Model(
        name=entry.name,
        type=fighter.type if fighter and key(fighter.type) == key(entry.type) else entry.type,
        profile=profile,
        weapons=tuple(carried.freeze() for carried in kit.carried),
        gear=(*kit.gear, *_unlisted_armour(fighter, kit)),
        skills=tuple({text.fold(skill): skill for skill in skills}.values()),
        rules=_rules(entry, fighter),
        unknown=(*unknown_type, *(item for item in kit.unknown if item not in skills + changes)),
        unit=entry.unit,
        cost=_list_price(fighter, kit) if entry.cost is None else entry.cost,
    )
    return Recruit(model, entry, fighter, kit)


def _is_change(name: str, index: AbilityIndex) -> bool:
    """Whether a name among the kit or skills is an injury or an advancement."""
    return not index.find(LEARNT, name) and statlines.steps(name) is not None


def _unlisted_armour(fighter: FighterEntry | None, kit: Kit) -> list[Gear]:
    """The armour that the type comes with and the list leaves out. It may be worn or not."""
    listed = {item.name for item in kit.gear}
    usual = filter(None, map(kit.catalogue.gear, fighter.gear if fighter else ()))
    armour = (
        item for item in usual if item.name not in listed and item.stats.keys() & {"save", "save_bonus"}
    )
    return [Gear(item.name, dict(item.stats), (UNLISTED,)) for item in armour]


def _rules(entry: RosterEntry, fighter: FighterEntry | None) -> tuple[str, ...]:
    """The type's special rules, plus any typed in a battle file. A roster's mix in the kit's rules."""
    if fighter is None:
        return entry.rules
    rules = (*fighter.rules, *entry.rules) if entry.typed else fighter.rules
    return tuple({text.fold(rule.partition("(")[0].strip()): rule for rule in rules}.values())


def fighter_type(gang: str | None, kind: str, catalogue: Catalogue) -> FighterEntry | None:
    """Finds a fighter type. A bare category, such as Champion, means the gang's first such type."""
    if not kind:
        return None
    found = fighter_named(kind, gang, catalogue)
    if gang and not (found and catalogue.gang(found.gang) == catalogue.gang(gang)):
        category = key(kind).removeprefix("gang") or key(kind)
        own = (each for each in catalogue.fighters(gang) if key(each.category) in (key(kind), category))
        found = next(own, found)
    # Roster builders put a category or a speciality after the type: "Road Sergeant (Champion)".
    shorter = re.fullmatch(r"(.+)(?:\(| - ).*", kind)
    if gang and not found:
        # One word of a gang's own type will do, if it fits no other: "Tyrant".
        ending = [each for each in catalogue.fighters(gang) if key(each.type.split()[-1]) == key(kind)]
        found = ending[0] if len(ending) == 1 else None
    return found or (fighter_type(gang, shorter[1].strip(), catalogue) if shorter else None)


def _untyped_profile(gang: str | None, entry: RosterEntry, catalogue: Catalogue) -> dict[str, Stat]:
    """The statline of a fighter, vehicle or crew whose type is not known, which has to be complete."""
    missing = [label for label in FIGHTER_KEYS if label not in entry.profile]
    # Some pages hide the figures of a fighter in recovery, who will not play.
    if not missing or (entry.recovering and not entry.profile):
        return {label: entry.profile.get(label) for label in FIGHTER_KEYS}
    if entry.profile.keys() in ({*CREW_KEYS}, {*VEHICLE_KEYS}):
        return dict(entry.profile)
    lacking = f"its {', '.join(missing)}" if entry.profile else "a full statline"
    if not entry.type:
        raise BadInput(f"{entry.name} needs a fighter type, or {lacking}")
    types = [each.type for each in (gang and catalogue.fighters(gang)) or catalogue.fighters()]
    owners = [each.name for each in catalogue.gangs() if fighter_type(each.name, entry.type, catalogue)]
    if owners:
        raise BadInput(f'several gangs have the type "{entry.type}". Name the gang of {entry.name}.')
    hint = did_you_mean(entry.type, types)
    raise BadInput(f'"{entry.type}" is not a known fighter type.{hint} If not, give {entry.name} {lacking}.')


def _list_price(fighter: FighterEntry | None, kit: Kit) -> int | None:
    """The type's price, and that of the kit which does not come with it. What has no price adds nothing."""
    if fighter is None or fighter.cost is None:
        return None
    free = Counter(map(key, fighter.weapons + fighter.gear))
    total = fighter.cost
    for name, price in kit.prices:
        free[key(name)] -= 1
        total += (price or 0) if free[key(name)] < 0 else 0
    return total
