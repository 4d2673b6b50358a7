"""What a game system must provide. See docs/rules-engine.md."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Generic, TypeVar

from battlelog_projections.kernel.coverage import Covered
from battlelog_projections.replay.state import GameState
from battlelog_projections.replay.state_paths import StatePath, Value
from battlelog_schemas.catalogue import ClubFile
from battlelog_schemas.events import Declared, Marker, Outcome
from battlelog_schemas.forces import Model
from battlelog_schemas.roster import RosterEntry
from battlelog_schemas.vocabulary import Die, Vocabulary

if TYPE_CHECKING:
    from battlelog_projections.kernel.context import RulesContext

S = TypeVar("S")


class Ruleset(ABC, Generic[S]):
    """`M` is the system's memory: what its rules must know between steps and a replay need not, such as
    whose turn it is. It is copied shallowly for every attempt at a step, so its fields hold immutable values.

    Raise `version` whenever the rules change what they derive or find.
    """

    name: str
    title: str
    version: str
    vocabulary: Vocabulary

    @abstractmethod
    def begin(self, state: GameState) -> S:
        """The memory at the start of a game."""

    @abstractmethod
    def play(self, ctx: "RulesContext[S]", marker: Marker) -> None:
        """Carry out one step. This is the only place where the rules are written."""

    @abstractmethod
    def track_without_dice(self, ctx: "RulesContext[S]", action: Declared) -> None:
        """Keep track of an action whose dice were not logged. It must not roll."""

    @abstractmethod
    def offers(self, state: GameState, rules_state: S) -> list[Marker]:
        """The steps that the rules expect next. Actions name only their actor and verb."""

    @abstractmethod
    def doubts(self, state: GameState, action: Declared | None) -> Iterable[StatePath]:
        """What an action without dice, or with None any span of unlogged play, may have changed unseen."""

    @abstractmethod
    def possible(self, state: GameState, path: StatePath) -> Sequence[Value]:
        """The values that a slot in doubt could really have."""

    @abstractmethod
    def muster(self, gang: str | None, entry: RosterEntry, club: ClubFile | None) -> Model:
        """Freeze a roster's entry into a model. `club` may hold a club's own catalogue."""

    def settle(self, state: GameState) -> Iterable[Outcome]:
        """What follows without dice from outcomes that were taken as given."""
        return ()

    def coverage(self) -> Iterable[Covered]:
        """Every named rule, with how far it is enforced. `battlelog coverage` makes a page of them."""
        return ()

    def gang_name(self, gang: str, club: ClubFile | None) -> str:
        return gang

    def weapon_name(self, written: str, club: ClubFile | None) -> str | None:
        """The catalogue's name for a weapon, whether or not anyone carries it."""
        return None

    def known_names(self, club: ClubFile | None) -> Iterable[str]:
        """The gangs, skills and kit that a typed name may be a slip for."""
        return ()

    def die(self, state: GameState, purpose: str) -> Die:
        return self.vocabulary.purposes[purpose].die

    def setting(self, state: GameState, name: str) -> str:
        return state.opened.settings.get(name) or self.vocabulary.settings[name].values[0]
