"""What a game system supplies to run a campaign."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal

from msgspec import Struct

from battlelog_projections.campaign.entries import Entries
from battlelog_projections.campaign.state import Campaign, Fighter, Gang
from battlelog_projections.kernel import Ruleset
from battlelog_schemas.forces import Stat

if TYPE_CHECKING:
    from battlelog_projections.campaign.battles import Aftermath
    from battlelog_projections.campaign.form import Form


class Row(Struct, frozen=True, forbid_unknown_fields=True):
    """The base of what is read from a campaign's tables."""


class Territory(Row, frozen=True):
    """`income` is dice. `house` gets `house_income` in its place. Any other `boon` is left to the players."""

    income: str | None = None
    house: str | None = None
    house_income: str | None = None
    boon: str = ""


class CampaignTables(Row, frozen=True, kw_only=True):
    """The figures that every campaign has. `cycles` names the phase of each cycle."""

    budget: int
    least_reputation: int
    cycles: tuple[str, ...]
    territories_per_gang: int
    territories: dict[str, Territory]
    homes: dict[str, Territory]
    """The territories that cannot be lost. A gang has its house's, or else the first."""
    triumphs: dict[str, Literal["territories", "takedowns", "wealth", "battles", "reputation"]]


class Step(Struct, frozen=True):
    """Something done between games. `fill` asks a form its questions, and makes the entries.

    It is open to any `gang`, to a gang that has it as a `task`, or to the `arbitrator` alone.
    """

    title: str
    fill: Callable[["Form"], None]
    taken_by: Literal["gang", "task", "arbitrator"] = "gang"


class CampaignRules(ABC):
    """One edition's campaign: its tables, its steps, and what a battle does to a gang."""

    tables: CampaignTables
    steps: Mapping[str, Step]

    def __init__(self, ruleset: Ruleset[Any]) -> None:
        self.ruleset = ruleset

    @abstractmethod
    def after_battle(self, aftermath: "Aftermath") -> None:
        """Enters the experience and the injuries that a finished game's log shows."""

    @abstractmethod
    def report_casualty(self, form: "Form") -> None:
        """Asks about one casualty of a game that has only a result."""

    @abstractmethod
    def change_phase(self, entries: Entries, old: str, new: str) -> None:
        """Enters what happens when one phase gives way to another."""

    @abstractmethod
    def changed(self, label: str, figure: Stat, steps: int) -> Stat:
        """A characteristic after it has got some steps better, or worse if they are negative."""

    @abstractmethod
    def price(self, house: str | None, fighter_type: str, item: str) -> int:
        """What an item on a roster is worth, or 0 if that is not known."""

    @abstractmethod
    def usable(self, house: str | None, kit: Sequence[str]) -> Sequence[str]:
        """The kit that counts in a game. Ammunition without its weapon does not."""

    @abstractmethod
    def earns_xp(self, campaign: Campaign, fighter: Fighter) -> bool: ...

    @abstractmethod
    def houses(self) -> Sequence[str]:
        """The kinds of gang that can be founded."""

    @abstractmethod
    def advice(self, campaign: Campaign, gang: Gang) -> Iterable[str]:
        """Remarks on a gang as it stands."""
