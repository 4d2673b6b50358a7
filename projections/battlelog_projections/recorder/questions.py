"""What the rules can ask in the middle of an action."""

from msgspec import Struct

from battlelog_schemas.events import Chose, Face

NO_MORE_DICE = Chose("the rest", "played differently")


class RollWanted(Struct, frozen=True, tag="roll"):
    """`dice` dice, added up, each showing one of `faces`. `passing` are the faces of a single die that pass.

    It is this step's `number`th for its purpose. `first` is what a re-roll replaces. Where the roll
    may be left out, `decline` is the choice that does so.
    """

    purpose: str
    by: str
    about: str
    logged_as: str | None
    die: str
    faces: tuple[Face, ...]
    dice: int
    rule: str
    number: int
    need: str | None = None
    passing: tuple[Face, ...] = ()
    first: tuple[Face, ...] = ()
    decline: Chose | None = None


class ChoiceWanted(Struct, frozen=True, tag="choice"):
    """The likeliest option is first."""

    topic: str
    options: tuple[str, ...]


class Extra(Struct, frozen=True):
    """A choice that nobody is asked for, but that the table may make. The rules allow it if it is `legal`."""

    topic: str
    options: tuple[str, ...]
    legal: bool = True


Question = RollWanted | ChoiceWanted
