"""A campaign's table, its territories and a gang's sheet, as pages and `--json` show them."""

from msgspec import Struct

from battlelog_projections.campaign.rules import CampaignRules
from battlelog_projections.campaign.state import Campaign, Gang, Notice
from battlelog_schemas.forces import Stat


class Standing(Struct, frozen=True):
    """`territories` leaves out the gang's home. `triumphs` are those that it would win today."""

    player: str
    gang: str
    house: str | None
    territories: int
    battles: int
    wins: int
    takedowns: int
    rating: int
    wealth: int
    reputation: int
    to_do: int
    triumphs: list[str] = []


class Holding(Struct, frozen=True):
    name: str
    holder: str | None
    income: str | None
    boon: str
    home: bool = False


class FighterSheet(Struct, frozen=True):
    id: str
    name: str
    type: str
    profile: dict[str, Stat]
    xp: int
    injuries: list[str]
    status: str
    captor: str | None
    value: int
    kit: list[str]
    skills: list[str]
    advancements: list[str]
    battles: int


class GangSheet(Struct, frozen=True):
    player: str
    name: str
    house: str | None
    rating: int
    credits: int
    reputation: int
    wealth: int
    territories: list[str]
    stash: list[str]
    fighters: list[FighterSheet]
    to_do: list[str]
    advice: list[str]
    notices: list[Notice]


def table(campaign: Campaign, rules: CampaignRules) -> list[Standing]:
    """The gangs, by territories held, then Reputation, then wealth."""
    rows = [
        Standing(
            gang.player, gang.name, gang.house, len(campaign.held_by(gang)), gang.battles, gang.wins,
            gang.takedowns, gang.rating, gang.wealth, gang.reputation, len(gang.tasks),
        )
        for gang in campaign.gangs.values()
    ]  # fmt: skip
    for triumph, figure in rules.tables.triumphs.items():
        best = max((getattr(row, figure) for row in rows), default=0)
        leaders = [row for row in rows if getattr(row, figure) == best]
        if rules.tables.wealth_breaks_ties:
            leaders = [row for row in leaders if row.wealth == max(each.wealth for each in leaders)]
        if best > 0 and (len(leaders) == 1 or rules.tables.wealth_breaks_ties):
            for row in leaders:
                row.triumphs.append(triumph)
    return sorted(rows, key=lambda row: (-row.territories, -row.reputation, -row.wealth))


def territories(campaign: Campaign, rules: CampaignRules) -> list[Holding]:
    """The territories in play, and then each gang's home."""

    def holding(name: str, holder: str | None, *, home: bool) -> Holding:
        row = rules.tables.territory(name, home=home)
        return Holding(
            name, holder, row.income_for(campaign.gangs[holder]) if holder else row.income, row.boon, home
        )

    homes = [holding(gang.home, gang.player, home=True) for gang in campaign.gangs.values() if gang.home]
    return [holding(name, holder, home=False) for name, holder in campaign.territories.items()] + homes


def gang_sheet(campaign: Campaign, rules: CampaignRules, gang: Gang) -> GangSheet:
    fighters = [
        FighterSheet(
            each.id, each.name, each.type, each.profile, each.xp, each.injuries, each.status, each.captor,
            each.value, [item.name for item in each.kit], each.skills, each.advancements, each.battles,
        )
        for each in gang.fighters.values()
    ]  # fmt: skip
    debt = [f"The gang is {-gang.credits:,} credits in debt."] if gang.credits < 0 else []
    return GangSheet(
        player=gang.player,
        name=gang.name,
        house=gang.house,
        rating=gang.rating,
        credits=gang.credits,
        reputation=gang.reputation,
        wealth=gang.wealth,
        territories=[*filter(None, [gang.home]), *campaign.held_by(gang)],
        stash=[item.name for item in gang.stash],
        fighters=fighters,
        to_do=[task.title for task in gang.tasks.values()],
        advice=[*debt, *rules.advice(campaign, gang)],
        notices=[notice for notice in campaign.notices if notice.player in (None, gang.player)],
    )
