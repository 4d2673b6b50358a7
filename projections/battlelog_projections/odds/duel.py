"""An attack between two fighters who are in no game, and the choices for setting one up."""

from msgspec import Struct

from battlelog_schemas.errors import BadInput

LONE_ATTACK = "one attack"
"""The id of a game that is set up to hold one attack. What came before that attack is not known."""


class NoDuels(BadInput):
    """A ruleset has no catalogue from which to set up a duel."""


class Duel(Struct, frozen=True):
    """An attack with no game around it. A fighter is written as in a battle file, without a name:
    `Gang Sister, BS 3+: flak armour; skills: Evade`. The attacker is given the `weapons`."""

    attacker: str
    target: str
    weapons: tuple[str, ...] = ()
    inches: float | None = None
    facts: tuple[str, ...] = ()
    aimed: bool = False
    charging: bool = False


class Choices(Struct, frozen=True):
    """What the catalogue offers a duel. A weapon is listed once for each of its profiles."""

    fighters: list[str]
    weapons: list[str]
    gear: list[str]
    skills: list[str]
