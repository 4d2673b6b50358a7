"""What the rules can ask in the middle of an action."""

from msgspec import Struct

from battlelog_schemas.events import Chose, Face

NO_MORE_DICE = Chose("the rest", "played differently")


class RollWanted(Struct, frozen=True, tag="roll"):
    """A roll of `dice` dice, added up, each showing one of `faces`.

    `passing` are the faces of a single die that pass, and `passing_totals` the totals of several that do.
    It is this step's `number`th roll for its purpose. `first` is what a re-roll replaces. Where the roll may
    be left out, `decline` is the choice that does so. `batch` is how many such rolls are due, whatever they
    show. `weapon` is the one that a hit roll is for, if the action uses several.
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
    passing_totals: tuple[int, ...] = ()
    first: tuple[Face, ...] = ()
    decline: Chose | None = None
    may_reroll: bool = False
    batch: int = 1
    weapon: str | None = None


class ChoiceWanted(Struct, frozen=True, tag="choice"):
    """The likeliest option is first. `text` is the question in words, and `labels` are the options."""

    topic: str
    options: tuple[str, ...]
    text: str = ""
    labels: tuple[str, ...] = ()


class Extra(Struct, frozen=True):
    """A choice that nobody is asked for, but that the table may make. The rules allow it if it is `legal`.

    It is `pressing` if the players should be asked now. `text` and `labels` are as in a choice.
    """

    topic: str
    options: tuple[str, ...]
    legal: bool = True
    pressing: bool = False
    text: str = ""
    labels: tuple[str, ...] = ()


Question = RollWanted | ChoiceWanted
