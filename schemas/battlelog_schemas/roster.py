"""A roster as its file states it, before any catalogue has been consulted."""

from battlelog_schemas.forces import Gear, Stat, Value, Weapon


class RosterEntry(Value, frozen=True):
    """One model. `items` are names to look up, repeated for a quantity. `weapons` and `gear` already have
    their profiles. `profile` holds only the values that the file states, which override the catalogue's."""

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
    """True if it was typed into a battle file, and False if it came from a roster file."""
    advancements: tuple[str, ...] = ()
    with_plus: tuple[str, ...] = ()
    """The characteristics that the file prints with a plus, as in `7+`. Editions differ in this."""
    includes_gear: bool = False
    """True if `profile` already has the changes that wargear makes, as on a roster builder's page."""
    xp: int = 0


class Roster(Value, frozen=True):
    """A force's living models. `gang` is its kind, such as Orlock; `name` is what its player calls it."""

    gang: str | None = None
    name: str | None = None
    entries: tuple[RosterEntry, ...] = ()
    rating: int | None = None
    rules: str | None = None
    notes: tuple[str, ...] = ()
    """Messages for the user about what the reader had to guess or leave out."""
    system: str | None = None
    """The game's name as the file gives it. `rules` is the game that its format belongs to, if any."""
    gone: tuple[str, ...] = ()
    """The types of the dead and retired, who have no entries."""
    credits: int | None = None
    reputation: int | None = None
    stash: tuple[str, ...] = ()
