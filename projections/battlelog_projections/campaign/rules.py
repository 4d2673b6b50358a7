"""What a game system supplies to run a campaign."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal

from msgspec import Struct

from battlelog_projections.campaign.entries import Entries
from battlelog_projections.campaign.state import Campaign, Fighter, Gang
from battlelog_projections.kernel import Ruleset
from battlelog_schemas.campaign import Entry
from battlelog_schemas.forces import Model, Stat

if TYPE_CHECKING:
    from battlelog_projections.campaign.battles import Aftermath
    from battlelog_projections.campaign.form import Form


class Row(Struct, frozen=True, forbid_unknown_fields=True):
    """The base of what is read from a campaign's tables."""


class Territory(Row, frozen=True):
    """`income` is dice or a figure. `house` gets any `house_` figure instead. `boon` is only shown."""

    income: str | None = None
    house: str | None = None
    house_income: str | None = None
    reputation: int = 0
    house_reputation: int = 0
    trade_points: int = 0
    boon: str = ""

    def income_for(self, gang: Gang) -> str | None:
        return (self.house == gang.house and self.house_income) or self.income

    def reputation_for(self, gang: Gang) -> int:
        return (self.house == gang.house and self.house_reputation) or self.reputation


class CampaignTables(Row, frozen=True, kw_only=True):
    """The figures that every campaign has. `cycles` names the phase of each cycle."""

    budget: int
    least_reputation: int
    cycles: tuple[str, ...]
    downtime_credits: int
    territories_per_gang: int
    territories: dict[str, Territory]
    homes: dict[str, Territory]
    """The territories that cannot be lost. A gang has its house's, or else the first."""
    triumphs: dict[str, Literal["territories", "takedowns", "wealth", "battles", "reputation"]]
    wealth_breaks_ties: bool = False
    """Without this, a tie for a Triumph awards none."""
    recovery_lasts: Literal["a battle", "the cycle"] = "a battle"

    @staticmethod
    def kind_of(territory: str) -> str:
        """A second territory of one kind is named with a number, as in "Tunnels 2"."""
        return re.sub(r" \d+$", "", territory)

    def territory(self, name: str, *, home: bool = False) -> Territory:
        return (self.homes if home else self.territories).get(self.kind_of(name), Territory())

    def holdings(self, gang: Gang, held: Iterable[str]) -> list[tuple[str, Territory]]:
        """A gang's home and then these territories, each with its name."""
        home = [(gang.home, self.territory(gang.home, home=True))] if gang.home else []
        return [*home, *((name, self.territory(name)) for name in held)]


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
    def pay(self, aftermath: "Aftermath", taker: Gang | None) -> None:
        """Enters what the campaign pays for any game, logged or not. `taker` has won the stake."""

    @abstractmethod
    def end_cycle(self, entries: Entries, old: str, new: str | None) -> None:
        """Enters what a cycle's end brings, given its phase and the next one's. The last has no next."""

    def enter_consequences(self, entries: Entries, entry: Entry) -> None:  # noqa: B027
        """Enters what follows from an entry that is about to be applied, whatever its source."""

    def starting_xp(self, house: str | None, fighter_type: str) -> int:
        return 0

    def earns_xp(self, campaign: Campaign, fighter: Fighter) -> bool:
        return True

    def usable(self, house: str | None, kit: Sequence[str]) -> Sequence[str]:
        """The part of a fighter's kit that counts in a game."""
        return kit

    def as_fielded(self, fighter: Fighter, model: Model) -> Model:
        """A fighter's model, with anything that the campaign has changed and its type does not say."""
        return model

    @abstractmethod
    def changed(self, label: str, figure: Stat, steps: int) -> Stat:
        """A characteristic after it has got some steps better, or worse if they are negative."""

    @abstractmethod
    def price(self, house: str | None, fighter_type: str, item: str) -> int:
        """What an item on a roster is worth, or 0 if that is not known."""

    @abstractmethod
    def houses(self) -> Sequence[str]:
        """The kinds of gang that can be founded."""

    @abstractmethod
    def advice(self, campaign: Campaign, gang: Gang) -> Iterable[str]:
        """Remarks on a gang as it stands."""
