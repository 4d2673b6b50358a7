"""The Lasting Injury and vehicle damage tables, from the outside reference: the rulebook text lacks them."""

from functools import cache
from typing import Literal

import msgspec
from msgspec import Struct

from battlelog_schemas.catalogue.necromunda import data_files
from battlelog_schemas.errors import BadInput

Location = Literal["body", "engine", "crew", "drive"]
Severity = Literal["glancing", "penetrating", "catastrophic"]

_FILE = "outside-tables"


class _Result(Struct, frozen=True, forbid_unknown_fields=True):
    name: str


class LastingInjury(_Result, frozen=True):
    """A row of the Lasting Injury table, for the D66 results from `rolls[0]` to `rolls[1]`.
    Each characteristic in `worsens` gets one step worse. A `critical` fighter dies without a doc.

    One that counts only `once` is Out Cold the next time. A `note` is an effect that is left to the players.
    With `more_except`, D3 more results are rolled, and those named are rolled again.
    """

    rolls: tuple[int, int]
    recovery: bool = False
    worsens: tuple[str, ...] = ()
    gains_d3_xp: bool = False
    critical: bool = False
    dead: bool = False
    attacker_xp: int = 0
    convalescence: bool = False
    captured: bool = False
    once: bool = False
    improves: tuple[str, ...] = ()
    worsens_again: tuple[str, ...] = ()
    skill: str | None = None
    note: str | None = None
    more_except: tuple[str, ...] = ()

    @property
    def marks_the_card(self) -> bool:
        return bool(self.worsens or self.improves or self.skill or self.note)

    def effects(self) -> list[str]:
        ends = {
            "in Convalescence": self.convalescence,
            "in Recovery": self.recovery,
            "may be captured": self.captured,
            "dies unless treated": self.critical,
            "dead": self.dead,
        }
        return [
            *(f"{label} one worse" for label in self.worsens),
            *(f"{label} one better" for label in self.improves),
            *filter(None, (self.skill and f"gains {self.skill}", self.note)),
            *(end for end, applies in ends.items() if applies),
        ]


class LastingDamage(_Result, frozen=True):
    worsens: tuple[str, ...] = ()


class VehicleDamage(_Result, frozen=True):
    """A row of a damage table. Failing a `handling` test stalls the vehicle. `test_modifier` is for this
    test alone; `handling_modifier` and `limits_move` (at most M in an activation) last for the battle.
    With no weapon left to destroy, `destroys_weapon` costs one more Hull Point. An unconscious `driver` also
    loses control and stalls."""

    hull_points: int = 0
    test: Literal["handling", "loss of control"] | None = None
    test_modifier: int = 0
    handling_modifier: int = 0
    stalls: bool = False
    concussion: bool = False
    limits_move: bool = False
    destroys_weapon: bool = False
    driver: Literal["wounded", "unconscious"] | None = None


@cache
def lasting_injuries(crew: bool = False) -> tuple[LastingInjury, ...]:
    table = data_files.section(_FILE, "injuries")["crew" if crew else "fighter"]
    return msgspec.convert(table, tuple[LastingInjury, ...])


def lasting_injury(roll: int, crew: bool = False) -> LastingInjury:
    """The result of a D66 roll, such as 54, for a fighter or for a vehicle's crew."""
    if not all(1 <= die <= 6 for die in divmod(roll, 10)):
        raise BadInput(f"{roll} is not a D66 roll: both digits run from 1 to 6")
    return next(injury for injury in lasting_injuries(crew) if roll <= injury.rolls[1])


def lasting_damage(roll: int) -> LastingDamage:
    """The result of a wrecked vehicle's D6, after its modifiers."""
    if roll < 1:
        raise BadInput(f"{roll} is not a D6 roll")
    table = msgspec.convert(data_files.section(_FILE, "wrecks")["lasting_damage"], tuple[LastingDamage, ...])
    return table[min(roll, len(table)) - 1]


@cache
def vehicle_damage(location: Location, severity: Severity) -> VehicleDamage:
    return msgspec.convert(data_files.section(_FILE, location)[severity], VehicleDamage)
