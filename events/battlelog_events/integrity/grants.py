"""Roles, and the grant that says who is acting."""

from typing import Literal

from msgspec import Struct

Role = Literal["organiser", "side", "player", "spectator"]


class Grant(Struct, frozen=True):
    """What a token allows. A side's `stream` is its game's id, and a player's is their tournament's."""

    role: Role
    stream: str | None = None
    name: str | None = None

    def __str__(self) -> str:
        """Who this is, as written in the `by` of an event."""
        return f"{self.role} {self.name}" if self.name else self.role


ORGANISER = Grant("organiser")
SPECTATOR = Grant("spectator")
