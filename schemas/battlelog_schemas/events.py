"""The events of a game. They record what the players did, legal or not, in words common to every system.

A *marker* opens a step: an action, a round, a ruling. The rolls, choices and outcomes that follow name
the marker as their cause.
"""

from typing import Annotated, Literal

from msgspec import Meta

from battlelog_schemas.forces import Board, Side, Value

Detail = Literal["every roll", "attacks", "casualties", "result"]
Origin = Literal["real", "simulated"]
Scope = Literal["model", "unit", "side"]
Span = Literal["action", "round", "game"]
Decision = Literal["uphold", "correct", "void", "result"]
Face = int | str
UNNOTED = "?"
"""The face of a die that was rolled but not written down."""

Count = Annotated[int, Meta(ge=-100_000, le=100_000)]
Length = Annotated[float, Meta(ge=-100_000, le=100_000)]
Faces = Annotated[tuple[Count | str, ...], Meta(max_length=100)]


class Event(Value, frozen=True, tag_field="type"):
    """The base of all events. Each states its tag, so that renaming a class never changes what is stored."""


class GameOpened(Event, frozen=True, tag="game_opened"):
    """Freezes the ruleset, its settings and every profile in play."""

    id: str
    rules: str
    rules_version: str
    sides: tuple[Side, ...]
    label: str | None = None
    date: str | None = None
    event: str | None = None
    scenario: str | None = None
    settings: dict[str, str] = {}
    detail: Detail = "every roll"
    origin: Origin = "real"
    board: Board | None = None
    campaign: str | None = None
    scoring: str | None = None
    """The TOML of a club's own scenario, so that the game is judged the same on every machine."""


class DetailChanged(Event, frozen=True, tag="detail_changed"):
    detail: Detail


class RoundStarted(Event, frozen=True, tag="round_started"):
    number: Count


class PhaseStarted(Event, frozen=True, tag="phase_started"):
    """The start of a phase. `side` is whose phase it is, in systems where sides take whole turns."""

    phase: str
    side: str | None = None


class WeaponUse(Value, frozen=True):
    weapon: str
    profile: str | None = None


class Fact(Value, frozen=True):
    """Something only the players can see: `full cover`, `assists 2`, `catching Holt and Dace`."""

    name: str
    numbers: tuple[Length, ...] = ()
    names: tuple[str, ...] = ()


class Declared(Event, frozen=True, tag="declared"):
    """An action by a model, a unit or a side; a roll-off has no actor.

    `live` means that its dice were logged one by one, so at the end of a log some may be still to come.
    `object` is what it concerns that is not a model, in the players' words: a door, or what one `does`.
    """

    verb: str
    actor: str | None = None
    target: str | None = None
    weapons: tuple[WeaponUse, ...] = ()
    distance: Length | None = None
    facts: tuple[Fact, ...] = ()
    live: bool = False
    object: str | None = None

    def fact(self, name: str) -> Fact | None:
        for fact in self.facts:
            if fact.name == name:
                return fact
        return None

    def number(self, name: str) -> float | None:
        fact = self.fact(name)
        return fact.numbers[0] if fact and fact.numbers else None


class Rolled(Event, frozen=True, tag="rolled"):
    """One roll: a die, or dice that are added up. After a re-roll, `first` holds the faces replaced.

    Where only the sum was written down, the faces are unnoted and `total` (or `first_total`) holds it.
    """

    purpose: str
    faces: Faces
    about: str | None = None
    first: Faces = ()
    total: Count | None = None
    first_total: Count | None = None


class Chose(Event, frozen=True, tag="chose"):
    """A player's answer to a question that the rules put in the middle of an action."""

    topic: str
    option: str


class Missed(Event, frozen=True, tag="missed"):
    """The attack hit nothing."""


class WoundsLost(Event, frozen=True, tag="wounds_lost"):
    """A model loses Wounds, or regains them if `count` is negative."""

    model: str
    count: Count


class StatusChanged(Event, frozen=True, tag="status_changed"):
    model: str
    status: str


class ConditionChanged(Event, frozen=True, tag="condition_changed"):
    subject: str
    condition: str
    on: bool = True
    scope: Scope = "model"


class CounterChanged(Event, frozen=True, tag="counter_changed"):
    """A running total: flesh wounds, the damage to one location, victory points."""

    subject: str
    counter: str
    by: Count
    scope: Scope = "model"


class WeaponChanged(Event, frozen=True, tag="weapon_changed"):
    """A condition of one weapon, or of just one of its profiles."""

    model: str
    weapon: str
    condition: str
    on: bool = True
    profile: str | None = None


class ContactChanged(Event, frozen=True, tag="contact_changed"):
    """Two models come into close combat with each other, or part."""

    model: str
    other: str
    on: bool = True


class Moved(Event, frozen=True, tag="moved"):
    """Where the centre of a base ends up. None means somewhere that was not noted."""

    model: str
    to: tuple[Length, Length] | None = None


Outcome = (
    Missed | WoundsLost | StatusChanged | ConditionChanged | CounterChanged | WeaponChanged | ContactChanged
) | Moved


class EffectDeclared(Event, frozen=True, tag="effect_declared"):
    """A tactics card, a scenario rule or a gamesmaster's call, which the audit takes as given.

    `modifiers` are keyed by a roll's purpose or a characteristic. No `subjects` means everyone.
    """

    name: str
    subjects: tuple[str, ...] = ()
    modifiers: dict[str, Count] = {}
    lasts: Span = "round"


class GameEnded(Event, frozen=True, tag="game_ended"):
    """The result. No winners means a draw, and several share the win. It replaces any earlier result."""

    winners: tuple[str, ...] = ()
    scores: dict[str, Count] = {}


class Retracted(Event, frozen=True, tag="retracted"):
    """Takes back all the play from event `since` onwards."""

    since: int
    reason: str = ""


class Disputed(Event, frozen=True, tag="disputed"):
    about: int
    reason: str = ""
    author: str = ""


class Ruled(Event, frozen=True, tag="ruled"):
    """A referee's decision. The outcomes that it causes change the state from here on.

    `instead` is the corrected step. `void` with no `about` voids the whole game, and `result` is followed
    by the new GameEnded.
    """

    decision: Decision
    reason: str
    author: str
    about: int | None = None
    instead: tuple[Declared | Rolled | Chose | Outcome, ...] = ()


class Noted(Event, frozen=True, tag="noted"):
    """Evidence that changes no state, such as a salted commitment to a secret or its later opening."""

    topic: str
    fields: dict[str, str] = {}


Marker = (
    GameOpened | DetailChanged | RoundStarted | PhaseStarted | Declared | EffectDeclared | GameEnded
) | (Retracted | Disputed | Ruled)
GameEvent = Marker | Rolled | Chose | Outcome | Noted
