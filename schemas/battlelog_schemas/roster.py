"""A roster as its file states it, before any catalogue has been consulted."""

from battlelog_schemas.forces import Gear, Stat, Value, Weapon


class RosterEntry(Value, frozen=True):
    """One model. `items` are names to look up, repeated for a quantity; `weapons` and `gear` came with
    their own profiles. `profile` holds only the values stated, which win over the catalogue's."""

    name: str
    type: str = ""
    profile: dict[str, Stat] = {}
    items: tuple[str, ...] = ()
    weapons: tuple[Weapon, ...] = ()
    gear: tuple[Gear, ...] = ()
    skills: tuple[str, ...] = ()
    rules: tuple[str, ...] = ()
    unit: str | None = None
    cost: int | None = None
    recovering: bool = False
    injuries: tuple[str, ...] = ()
    place: str | None = None
    """Where the file states this model, for messages."""
    typed: bool = False
    """A line of a battle, and not an entry in a roster file."""


class Roster(Value, frozen=True):
    """`gang` is the kind of force, such as Orlock; `name` is what its player calls it. The dead are left
    out."""

    gang: str | None = None
    name: str | None = None
    entries: tuple[RosterEntry, ...] = ()
    rating: int | None = None
    rules: str | None = None
    notes: tuple[str, ...] = ()
    """What the reader had to decide or pass over."""
