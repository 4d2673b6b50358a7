"""The lists from which a player picks a 2026 gang."""

from battlelog_projections.kernel.rosters import GangLists, TypeList
from battlelog_schemas.catalogue.necromunda_2026 import GANGS, GEAR
from .campaign.market import goods
from .campaign.tables import list_of


def gang_lists(gang: str) -> GangLists:
    if gang not in GANGS:
        return GangLists(list(GANGS))

    def on_sale(kind: str) -> dict[str, list[str]]:
        """The type's own list. A gang that has none is offered the Trading Post's commonest goods."""
        kit = list_of(gang, kind).kit or [name for name, (_, points) in goods(gang).items() if points == 0]
        return {
            "weapons": [each for each in kit if each not in GEAR],
            "wargear": [each for each in kit if each in GEAR],
        }

    types = [
        TypeList(name, row.rules[0] if row.rules else "Others", row.profile, row.kit, on_sale(name))
        for name, row in GANGS[gang].types.items()
    ]
    return GangLists(list(GANGS), types, sorted(goods(gang)))
