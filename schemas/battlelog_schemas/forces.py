"""Sides, models and kit as they are frozen into a game, in a shape that fits every game system."""

from msgspec import Struct

Stat = int | float | str | None
"""A cell of a profile: 4+ is 4, a dash is None, and `S+1` or `T` keep the book's spelling."""

FITTED_TO = "fitted to "
"""Begins the trait of an accessory that names its weapon."""
UNLISTED = "unlisted"
"""The trait of armour that a model's type comes with and its roster leaves out. It may be worn or not."""


class Value(Struct, frozen=True, omit_defaults=True, gc=False):
    """The base of all stored structs. They form no cycles, so the garbage collector need not track them."""


class WeaponProfile(Value, frozen=True):
    """One fire mode or kind of ammunition. A weapon with only one leaves its name empty."""

    name: str = ""
    stats: dict[str, Stat] = {}
    traits: tuple[str, ...] = ()


class Weapon(Value, frozen=True):
    name: str
    profiles: tuple[WeaponProfile, ...] = ()
    cost: int | None = None


class Gear(Value, frozen=True):
    """Armour or wargear. Plain armour needs no rule: its `save` is in `stats`."""

    name: str
    stats: dict[str, Stat] = {}
    traits: tuple[str, ...] = ()
    cost: int | None = None

    @property
    def weapon(self) -> str | None:
        """The key of the weapon that this is fitted to, if the roster said."""
        fittings = (trait for trait in self.traits if trait.startswith(FITTED_TO))
        return next((trait.removeprefix(FITTED_TO) for trait in fittings), None)


class Model(Value, frozen=True):
    """One miniature, with a name unique in its game. `unknown` lists the names that the catalogue lacked."""

    name: str
    type: str = ""
    profile: dict[str, Stat] = {}
    weapons: tuple[Weapon, ...] = ()
    gear: tuple[Gear, ...] = ()
    skills: tuple[str, ...] = ()
    rules: tuple[str, ...] = ()
    unknown: tuple[str, ...] = ()
    unit: str | None = None
    cost: int | None = None

    @property
    def listed_gear(self) -> tuple[Gear, ...]:
        return tuple(item for item in self.gear if UNLISTED not in item.traits)

    def weapons_by_key(self) -> dict[str, Weapon]:
        """Weapons under the names that events use: a second stub gun is `stub gun 2`."""
        keyed: dict[str, Weapon] = {}
        for weapon in self.weapons:
            key, copy = weapon.name, 1
            while key in keyed:
                copy += 1
                key = f"{weapon.name} {copy}"
            keyed[key] = weapon
        return keyed


IN_RESERVE = "in reserve"
"""The status, at the start of a game, of the models that their side names in `reserve`."""


class Side(Value, frozen=True):
    name: str
    player: str | None = None
    gang: str | None = None
    models: tuple[Model, ...] = ()
    rating: int | None = None
    reserve: tuple[str, ...] = ()


class Terrain(Value, frozen=True):
    """A straight piece of scenery. A `wall` blocks sight and movement; an `obstacle` gives cover."""

    kind: str
    x1: float
    y1: float
    x2: float
    y2: float


class Board(Value, frozen=True):
    width: float
    height: float
    terrain: tuple[Terrain, ...] = ()
