"""Applies one entry to a campaign."""

from msgspec.structs import replace

from battlelog_projections.campaign.entries import FIGURES, Entries
from battlelog_projections.campaign.rules import CampaignRules
from battlelog_projections.campaign.state import CAPTURED, STATUSES, Campaign, Fighter, Gang, Item, kit_of
from battlelog_schemas.campaign import Entry
from battlelog_schemas.errors import BadInput
from battlelog_schemas.forces import Gear, Weapon


def shortfall(campaign: Campaign, entry: Entry) -> str | None:
    """Says what an entry takes that is not there to take."""
    if entry.kind == "territory" and entry.other not in (None, campaign.territories.get(entry.name)):
        return f"{entry.other} does not hold {entry.name}."
    gang = campaign.gangs.get(entry.player)
    owner = campaign.fighters.get(entry.fighter) if entry.fighter else gang
    if owner is None or entry.amount >= 0:
        return None
    has = getattr(owner, entry.kind, 0)
    if entry.kind in ("credits", "trade_points", "xp") and has < -entry.amount:
        return f"{owner.name} spends {-entry.amount:,} {FIGURES[entry.kind]}, and has only {has:,}."
    if entry.kind == "kit" and all(item.name != entry.name for item in kit_of(owner)):
        return f"{owner.name} has no {entry.name} to part with."
    return None


def consequences(campaign: Campaign, rules: CampaignRules, entry: Entry) -> list[Entry]:
    """What follows from an entry that is about to be applied. It is worked out afresh each time."""
    entries = Entries(campaign, "rules")
    if entry.kind in ("territory", "home"):
        row = rules.tables.territory(entry.name, home=entry.kind == "home")
        loser = campaign.territories.get(entry.name) if entry.kind == "territory" else None
        for player, sign in ((entry.player, 1), (loser, -1)):
            if loser != entry.player and (gang := campaign.gangs.get(player or "")):
                entries.enter("reputation", gang, sign * row.reputation_for(gang), why=entry.name)
    rules.enter_consequences(entries, entry)
    return entries.made


def post(campaign: Campaign, rules: CampaignRules, entry: Entry) -> Entry:
    """Applies an entry, and returns it with the amount that took effect."""
    if entry.kind == "territory":
        campaign.territories[entry.name] = entry.player or None
    elif entry.kind == "task" and entry.task:
        campaign.gangs[entry.player].tasks[entry.task.key] = entry.task
    elif entry.kind == "task":
        campaign.gangs[entry.player].tasks.pop(entry.name, None)
    elif entry.kind == "fighter":
        _recruit(campaign, entry)
    elif entry.fighter:
        _to_fighter(campaign, rules, campaign.fighters[entry.fighter], entry)
    elif entry.kind != "stake":
        return _to_gang(rules, campaign.gangs[entry.player], entry)
    return entry


def _recruit(campaign: Campaign, entry: Entry) -> None:
    recruit = entry.recruit
    if recruit is None or entry.fighter is None or entry.fighter in campaign.fighters:
        raise BadInput("a recruit needs a profile and an id of its own")
    fighter = Fighter(
        entry.fighter, entry.player, recruit.name, recruit.type, dict(recruit.profile), recruit.rules
    )
    campaign.fighters[fighter.id] = campaign.gangs[entry.player].fighters[fighter.id] = fighter
    printed: tuple[Weapon | Gear, ...] = (*recruit.weapons, *recruit.gear)
    campaign.printed |= {(fighter.id, item.name): item for item in printed}
    campaign.printed |= {(entry.player, item.name): item for item in printed}


def _to_gang(rules: CampaignRules, gang: Gang, entry: Entry) -> Entry:
    match entry.kind:
        case "credits" | "trade_points":
            setattr(gang, entry.kind, getattr(gang, entry.kind) + entry.amount)
        case "reputation":
            entry = replace(entry, amount=max(entry.amount, rules.tables.least_reputation - gang.reputation))
            gang.reputation += entry.amount
        case "home":
            gang.home = entry.name
        case "kit":
            _change_kit(gang.stash, entry)
        case _:
            raise BadInput(f'an entry of the kind "{entry.kind}" needs a fighter')
    return entry


def _to_fighter(campaign: Campaign, rules: CampaignRules, fighter: Fighter, entry: Entry) -> None:
    match entry.kind:
        case "xp" | "value":
            setattr(fighter, entry.kind, getattr(fighter, entry.kind) + entry.amount)
        case "name" | "type":
            setattr(fighter, entry.kind, entry.name)
        case "status" if entry.name in STATUSES:
            fighter.status, fighter.captor = entry.name, entry.other if entry.name == CAPTURED else None
        case "profile":
            if entry.name in fighter.profile:
                fighter.profile[entry.name] = rules.changed(
                    entry.name, fighter.profile[entry.name], entry.amount
                )
        case "kit":
            _change_kit(fighter.kit, entry)
        case "skill" | "injury" | "advancement":
            names = fighter.listed(entry.kind)
            if entry.amount > 0:
                names.append(entry.name)
            elif entry.name in names:
                names.remove(entry.name)
        case "casualty":
            if entry.other in campaign.gangs:
                campaign.gangs[entry.other].takedowns += 1
        case _:
            raise BadInput(f'a fighter cannot have the {entry.kind} "{entry.name}"')


def _change_kit(kit: list[Item], entry: Entry) -> None:
    item = Item(entry.name, entry.price)
    if entry.amount > 0:
        kit.append(item)
    elif same := [each for each in kit if each.name == item.name]:
        kit.remove(item if item in same else same[0])
