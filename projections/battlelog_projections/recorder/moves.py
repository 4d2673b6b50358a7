"""The moves that a phone or the organiser can send. Each becomes the events of one append."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from battlelog_schemas import events as ev

Hex = Annotated[str, Meta(pattern="^[0-9a-f]{64}$", max_length=64)]
Text = Annotated[str, Meta(min_length=1, max_length=2000)]
Playable = (
    ev.Declared | ev.RoundStarted | ev.PhaseStarted | ev.DetailChanged | ev.EffectDeclared | ev.GameEnded
)


class _Move(Struct, frozen=True, forbid_unknown_fields=True, tag_field="type"):
    pass


class Play(_Move, frozen=True, tag="play"):
    """Begin a step. Where dice are logged, an action without outcomes goes on to ask for them."""

    event: Playable
    outcomes: tuple[ev.Outcome, ...] = ()


class Line(_Move, frozen=True, tag="line"):
    """A whole step, as one line of the battle notation."""

    text: Text


class Roll(_Move, frozen=True, tag="roll"):
    """Answer a roll prompt, with a face for each die or, for several dice, their `total`."""

    faces: ev.Faces = ()
    total: int | None = None


class Batch(_Move, frozen=True, tag="batch"):
    """Answer a roll prompt with a face for each roll of its `batch`, or for the first few."""

    faces: ev.Faces


class Skip(_Move, frozen=True, tag="skip"):
    """Leave the pending roll or choice unnoted."""


class Choose(_Move, frozen=True, tag="choose"):
    """Answer a choice prompt, decline an optional roll, or take one of the extras."""

    topic: str
    option: str


class Override(_Move, frozen=True, tag="override"):
    """Play it differently: end the latest step, with these changes to the state as it is shown."""

    outcomes: tuple[ev.Outcome, ...] = ()


class Undo(_Move, frozen=True, tag="undo"):
    """Take back the latest entry, or ask to where that needs consent."""


class Consent(_Move, frozen=True, tag="consent"):
    """Answer a request to undo."""

    agree: bool


class Dispute(_Move, frozen=True, tag="dispute"):
    """Flag an event for the referee."""

    about: int
    reason: Text


class Hide(_Move, frozen=True, tag="hide"):
    """Commit to a secret card."""

    hash: Hex


class Reveal(_Move, frozen=True, tag="reveal"):
    """Open a secret card."""

    salt: Hex
    text: Text


class UseDice(_Move, frozen=True, tag="use_dice"):
    """Say where the dice come from."""

    source: Literal["physical", "phones", "laptop"]


class Commit(_Move, frozen=True, tag="commit"):
    """Commit to this side's value for the next app roll."""

    hash: Hex


class CallDice(_Move, frozen=True, tag="call_dice"):
    """Have the app make the pending roll."""


class Release(_Move, frozen=True, tag="release"):
    """Release this side's value for the roll that was called, and commit to the `next`."""

    value: Hex
    next: Hex


class Several(_Move, frozen=True, tag="several"):
    """Make these moves in order. Either all are stored, or none."""

    moves: Annotated[tuple[Play | Roll | Batch | Skip | Choose, ...], Meta(min_length=1, max_length=20)]


Move = (Play | Line | Roll | Batch | Skip | Choose | Several | Override | Undo | Consent | Dispute) | (
    Hide | Reveal | UseDice | Commit | CallDice | Release
)
