"""A line of the post-battle sheet: what a battle leaves behind for one fighter."""

from msgspec import Struct


class SheetLine(Struct):
    """`earned` gives the reason for each XP. `to_roll` is what the log still lacks for this fighter."""

    side: str
    name: str
    status: str
    xp: int = 0
    earned: list[str] = []
    lasting_injury: str | None = None
    effects: list[str] = []
    to_roll: str | None = None
    earns_xp: bool = True
