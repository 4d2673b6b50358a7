"""The profiles printed in each rulebook, and a club's own."""

from msgspec import Struct


class ClubFile(Struct, frozen=True):
    """The text of a club's `catalogue.toml`. `source` names the file in messages.

    `scenarios` are the files in the `scenarios` folder beside it.
    """

    text: str
    source: str
    scenarios: tuple["ClubFile", ...] = ()
