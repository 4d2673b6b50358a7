"""Turns a roster into a campaign's gang, and a gang as it stands into a game's side or a spreadsheet."""

from msgspec.structs import replace

from battlelog_events.formats import cells, csv_export
from battlelog_events.formats.results.cells import clean_name
from battlelog_events.formats.text import fold
from battlelog_projections.campaign.entries import Entries
from battlelog_projections.campaign.rules import CampaignRules
from battlelog_projections.campaign.state import FIT, RECOVERING, Campaign, Fighter, Gang, Item
from battlelog_schemas.campaign import Entry, GangJoined, Kind
from battlelog_schemas.errors import BadInput, did_you_mean
from battlelog_schemas.forces import Gear, Model, Side, Weapon
from battlelog_schemas.roster import Roster, RosterEntry

ON_JOINING = "on joining"


def join(
    campaign: Campaign, rules: CampaignRules, player: str, roster: Roster, credits: int | None = None
) -> GangJoined:
    """Enters a gang. It has the `credits` given, or its roster's, or else what is left of the budget."""
    if not (player := clean_name(player)):
        raise BadInput("a player needs a name.")
    if fold(player) in map(fold, campaign.gangs):
        raise BadInput(f"{player} has a gang in {campaign.label} already.")
    roster = rules.ruleset.accept_roster(roster)
    checked = rules.ruleset.check_roster(roster)
    gang = Gang(player, clean_name(roster.name or "") or f"{player}'s gang", checked.gang)
    entries, tables = Entries(campaign, str(campaign.events + 1)), rules.tables
    for entry, model in zip(roster.entries, checked.models, strict=True):
        recruit(entries, rules, gang, entry, model)
    cost, budget = sum(model.cost or 0 for model in checked.models), campaign.opened.budget
    if credits is None:
        credits = max(budget - cost, 0) if roster.credits is None else roster.credits
    entries.enter("credits", gang, credits)
    own_homes = (name for name, home in tables.homes.items() if home.house == gang.house)
    home = next(own_homes, next(iter(tables.homes)))
    # A roster's Reputation includes its home's already.
    reputation = (roster.reputation or 0) - tables.homes[home].reputation_for(gang)
    entries.enter("reputation", gang, max(reputation, tables.least_reputation))
    entries.enter("home", gang, name=home)
    for item in roster.stash:
        _enter_kit(entries, rules, gang, gang, item)
    advice = [f"The gang costs {cost:,}, and a new one may cost {budget:,}."] if cost > budget else []
    advice += [
        f'"{name}" is not known.' + (f' Did you mean "{near}"?' if near else "")
        for name, near in checked.unknown.items()
    ]
    advice += [*checked.advice, *roster.notes] if roster.entries else []
    return GangJoined(player, gang.name, gang.house, tuple(entries.made), tuple(advice))


def empty_roster(rules: CampaignRules, house: str, name: str | None) -> Roster:
    """The roster of a gang that is to be founded by hiring from its house's lists."""
    if (known := rules.ruleset.gang_name(house)) not in rules.houses():
        raise BadInput(f'there is no gang type "{house[:60]}".{did_you_mean(house, rules.houses())}')
    return Roster(known, name)


def recruit(entries: Entries, rules: CampaignRules, gang: Gang, entry: RosterEntry, model: Model) -> None:
    """Enters a fighter with all that it has. Its id is the event's number and its place in the event."""
    number = 1 + sum(made.kind == "fighter" for made in entries.made)
    fighter = Fighter(f"{entries.origin}.{number}", gang.player, model.name, model.type, model.profile)
    base = RosterEntry(
        model.name, model.type, model.profile, weapons=entry.weapons, gear=entry.gear, rules=entry.rules
    )
    entries.made.append(Entry("fighter", gang.player, fighter.id, recruit=base))
    entries.enter("value", fighter, model.cost or 0, why=ON_JOINING)
    entries.enter("xp", fighter, max(entry.xp, rules.starting_xp(gang.house, model.type)), why=ON_JOINING)
    printed: tuple[Weapon | Gear, ...] = (*entry.weapons, *entry.gear)
    for each in printed:
        price = rules.price(gang.house, model.type, each.name) if each.cost is None else each.cost
        entries.enter("kit", fighter, 1, each.name, price=price)
    for item in cells.repeated(map(cells.counted, entry.items)):
        if item not in model.skills:
            _enter_kit(entries, rules, gang, fighter, item)
    lists: dict[Kind, tuple[str, ...]] = {
        "skill": model.skills,
        "injury": entry.injuries,
        "advancement": entry.advancements,
    }
    for kind, names in lists.items():
        for name in names:
            entries.enter(kind, fighter, 1, name)
    if entry.recovering:
        entries.enter("status", fighter, name=RECOVERING)


def _enter_kit(entries: Entries, rules: CampaignRules, gang: Gang, owner: Gang | Fighter, item: str) -> None:
    name, price = cells.priced(item)
    usual = rules.price(gang.house, owner.type if isinstance(owner, Fighter) else "", name)
    entries.enter("kit", owner, 1, name, price=usual if price is None else price)


def model_of(campaign: Campaign, rules: CampaignRules, fighter: Fighter) -> Model:
    """A fighter as a game would freeze it today."""
    house, printed = campaign.gangs[fighter.player].house, campaign.printed
    names = rules.usable(house, [item.name for item in fighter.kit])
    kit = [printed.get((fighter.id, name)) or printed.get((fighter.player, name), name) for name in names]
    entry = RosterEntry(
        name=fighter.name,
        type=fighter.type,
        profile=fighter.profile,
        items=tuple(item for item in kit if isinstance(item, str)),
        weapons=tuple(item for item in kit if isinstance(item, Weapon)),
        gear=tuple(item for item in kit if isinstance(item, Gear)),
        skills=tuple(fighter.skills),
        rules=fighter.rules,
        cost=fighter.value,
        recovering=not fighter.profile,
    )
    model = rules.ruleset.build_model(house, entry)
    return rules.as_fielded(fighter, replace(model, profile=dict(fighter.profile)))


def side_of(campaign: Campaign, rules: CampaignRules, gang: Gang) -> Side:
    """Everyone who was ever in a gang, with its rating today. Those who are not fit are in `reserve`."""
    models = tuple(model_of(campaign, rules, fighter) for fighter in gang.fighters.values())
    unfit = tuple(fighter.name for fighter in gang.fighters.values() if fighter.status != FIT)
    return Side(gang.player, gang.player, gang.house, models, gang.rating, unfit)


def spreadsheet(gang: Gang) -> bytes:
    """A gang as a CSV file that `read_roster` reads back. What is the whole gang's is on the first row."""
    labels = list(dict.fromkeys(label for fighter in gang.fighters.values() for label in fighter.profile))
    listed = ("Equipment", "Skills", "Injuries", "Advancements")
    columns = ["Name", "Type", *labels, "Cost", "XP", "Status", *listed]
    of_the_gang = {
        "Gang": gang.house,
        "Gang name": gang.name,
        "Gang credits": gang.credits,
        "Gang reputation": gang.reputation,
        "Gang stash": "; ".join(map(_priced, gang.stash)),
    }
    rows = []
    for each in gang.fighters.values():
        lists = map("; ".join, (map(_priced, each.kit), each.skills, each.injuries, each.advancements))
        figures = (each.profile[label] or "-" if label in each.profile else None for label in labels)
        rows.append([each.name, each.type, *figures, each.value, each.xp, each.status, *lists])
    if rows:
        rows[0] += of_the_gang.values()
    return csv_export.write([*columns, *of_the_gang], rows)


def _priced(item: Item) -> str:
    return f"{item.name} ({item.price} credits)"
