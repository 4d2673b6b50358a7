"""What a ruleset makes of a roster."""

from collections.abc import Sequence

from msgspec import Struct

from battlelog_schemas.forces import Model, Stat
from battlelog_schemas.roster import RosterEntry


class CheckedRoster(Struct, frozen=True):
    """There is one model for each entry. `unknown` maps each unknown name to its nearest match."""

    gang: str | None
    models: Sequence[Model]
    unknown: dict[str, str | None]
    advice: Sequence[str]


class TypeList(Struct, frozen=True):
    """A type to pick for a typed roster. It `comes_with` some kit and skills, and usually picks more from
    its own `kit` and `skills`, which are grouped under headings."""

    name: str
    category: str
    profile: dict[str, Stat]
    comes_with: tuple[str, ...] = ()
    kit: dict[str, list[str]] = {}
    skills: dict[str, list[str]] = {}


class GangLists(Struct, frozen=True):
    """The kinds of gang, one gang's `types`, and all the `kit` that there is."""

    gangs: Sequence[str] = ()
    types: Sequence[TypeList] = ()
    kit: Sequence[str] = ()


def printed_model(entry: RosterEntry, name: str) -> Model:
    """A model straight from its roster's own profiles, for a system with no catalogue to consult."""
    return Model(
        name, entry.type, entry.profile, entry.weapons, entry.gear, entry.skills, entry.rules,
        unknown=entry.items, unit=entry.unit, cost=entry.cost,
    )  # fmt: skip
