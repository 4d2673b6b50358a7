"""Builds a game's model from a roster entry, with the few profiles and weapons that the book gives."""

from math import ceil

from msgspec.structs import replace

from battlelog_projections.kernel import Ruleset
from battlelog_schemas import forces
from battlelog_schemas.catalogue.names import key
from battlelog_schemas.catalogue.rogue_trader import CATALOGUE, ModelType
from battlelog_schemas.forces import Weapon, WeaponProfile
from battlelog_schemas.roster import RosterEntry
from . import points
from .abilities.mutations import MUTATING, Body
from .models import Model
from .state import RogueTraderState

_HAND_WEAPONS = [Weapon(name, (WeaponProfile(traits=("Close",)),)) for name in CATALOGUE.hand_weapons]
WEAPONS = {key(weapon.name): weapon for weapon in (*CATALOGUE.weapons, *_HAND_WEAPONS)}
ARMOUR = {key(name): gear for gear in CATALOGUE.armour for name in (gear.name, gear.name.split()[0])}
_TYPES = {key(name): found for name, found in CATALOGUE.types.items()}


def completed(ruleset: Ruleset[RogueTraderState], entry: RosterEntry, printed: forces.Model) -> forces.Model:
    """Adds to a model as `printed` the book's profile and kit, its mutations, and its points value."""
    base = _TYPES.get(key(entry.type), ModelType())
    stated = dict(entry.profile)
    if "D" in stated:
        # A vehicle's W is its weapon points, and its D what creatures call Wounds.
        stated |= {"Mounts": stated["W"]} if "W" in stated else {}
        stated["W"] = stated.pop("D")
    items = [key(name) for name in entry.items]
    stored = replace(
        printed,
        profile=base.profile | stated,
        weapons=(*entry.weapons, *(WEAPONS[name] for name in items if name in WEAPONS)),
        gear=(*entry.gear, *(ARMOUR[name] for name in items if name in ARMOUR)),
        rules=tuple(dict.fromkeys((*base.rules, *entry.rules))),
        unknown=tuple(name for name in entry.items if key(name) not in WEAPONS and key(name) not in ARMOUR),
    )
    body = Body(dict(stored.profile), list(stored.weapons))
    Model(ruleset.abilities, stored, "").abilities.fire(MUTATING, body)
    stored = replace(stored, profile=body.profile, weapons=tuple(body.weapons))
    worth = points.value(ruleset, Model(ruleset.abilities, stored, "")) if stored.cost is None else None
    return stored if worth is None else replace(stored, cost=ceil(worth))
