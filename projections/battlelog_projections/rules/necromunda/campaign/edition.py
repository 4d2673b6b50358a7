"""What every Necromunda step needs: the edition's tables, and each fighter's type from its catalogue."""

from dataclasses import dataclass

from battlelog_projections.campaign.state import Campaign, Fighter
from battlelog_schemas.catalogue.necromunda import Catalogue, FighterEntry
from ..model_builder import fighter_type
from .tables import Tables

_NO_XP = ("Hanger-on", "Hired Gun")


@dataclass(frozen=True)
class Edition:
    tables: Tables
    catalogue: Catalogue

    def type_of(self, campaign: Campaign, fighter: Fighter) -> FighterEntry | None:
        return fighter_type(campaign.gangs[fighter.player].house, fighter.type, self.catalogue)

    def category(self, campaign: Campaign, fighter: Fighter) -> str | None:
        entry = self.type_of(campaign, fighter)
        return entry.category if entry else None

    def earns_xp(self, campaign: Campaign, fighter: Fighter) -> bool:
        return self.category(campaign, fighter) not in _NO_XP


def half(value: int) -> int:
    """Half a fighter's value, rounded up to the nearest 5 credits."""
    return -(-value // 10) * 5
