"""The lists from which a player picks a 2026 gang. The catalogue has no equipment list for each type."""

from battlelog_projections.kernel.rosters import GangLists, TypeList
from battlelog_schemas.catalogue.necromunda_2026 import GANGS, GEAR, WEAPONS


def gang_lists(gang: str) -> GangLists:
    if gang not in GANGS:
        return GangLists(list(GANGS))
    rows = {name: next(iter(profiles.values())) for name, profiles in WEAPONS.items()}
    on_sale = {
        "weapons": [name for name, row in rows.items() if row.trade_points == 0],
        "wargear": [name for name, row in GEAR.items() if row.trade_points == 0],
    }
    types = [
        TypeList(name, row.rules[0] if row.rules else "Others", row.profile, row.kit, on_sale)
        for name, row in GANGS[gang].types.items()
    ]
    bought_apart = (
        f"{name} with {each}"
        for name in WEAPONS
        for each, row in WEAPONS[name].items()
        if row.cost and row is not rows[name]
    )
    return GangLists(list(GANGS), types, sorted({*WEAPONS, *GEAR, *bought_apart}))
