"""What the rules remember between steps. None of it is in a replay."""

from msgspec import Struct

from battlelog_projections.kernel.context import RulesContext
from battlelog_projections.rules.sixth_edition.troopers import Trooper


class Notes(Struct, frozen=True):
    """Numbers under keys such as ("shot", unit). An absent one is 0."""

    values: dict[tuple[str, ...], int] = {}

    def __call__(self, *key: str) -> int:
        return self.values.get(key, 0)

    def plus(self, *key: str, by: int = 1) -> "Notes":
        return Notes(self.values | {key: self(*key) + by})


class Blows(Struct, frozen=True):
    """One line of close combat: its Initiative step, and the enemies that stood before it."""

    unit: str
    step: int
    standing: tuple[str, ...]


class Turn(Struct, frozen=True):
    """One side's turn. It is `ordered` if every step of it was logged.

    `wounds` are what each model had when its combat began, and `margins` what each unit lost that combat by.
    """

    side: str | None = None
    phase: int = 0
    ordered: bool = False
    notes: Notes = Notes()
    blows: tuple[Blows, ...] = ()
    wounds: dict[str, int] = {}
    margins: dict[str, int] = {}


class DraftState(Struct):
    """`order` holds the sides by turn, as far as known, and `played` those that have begun theirs this cycle.

    `moves` are the last Move actions, which for `unseen` units were not logged. `presumed` are the models
    that the audit picked as casualties because the log named none. `granted` are rules from stratagems.
    """

    troopers: dict[str, Trooper]
    units: dict[str, tuple[Trooper, ...]]
    cycle: int = 0
    order: tuple[str, ...] = ()
    played: tuple[str, ...] = ()
    turn: Turn = Turn()
    game: Notes = Notes()
    moves: dict[str, str] = {}
    unseen: frozenset[str] = frozenset()
    locks: tuple[tuple[str, str], ...] = ()
    loose: frozenset[str] = frozenset()
    """The units of which the log leaves it open whether they are still locked."""
    joined: dict[str, str] = {}
    aboard: dict[str, str] = {}
    strike_forces: dict[str, str] = {}
    presumed: frozenset[str] = frozenset()
    granted: dict[str, tuple[str, ...]] = {}
    bids: tuple[tuple[str, int], ...] = ()
    had_gap: bool = False
    in_gap: bool = False
    uncounted: bool = False
    """Whether even casualties went unlogged for a time."""
    dry: bool = False
    """Whether this step is being followed only up to its first die."""


Context = RulesContext[DraftState]
