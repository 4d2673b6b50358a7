"""Hiring fighters, and buying and selling kit."""

from battlelog_projections.campaign import gangs
from battlelog_projections.campaign.form import Form
from battlelog_projections.campaign.state import FIT, Fighter
from battlelog_schemas.catalogue.necromunda import ANY_GANG, FighterEntry, lists
from battlelog_schemas.roster import RosterEntry
from .edition import Edition

AMMUNITION_FOR = " for "
_MOST_TRADERS = 20


def hire(edition: Edition, form: Form) -> None:
    gang, catalogue = form.gang, edition.catalogue
    own = {each.type: each for each in catalogue.fighters(gang.house or "")}
    types = own | {each.type: each for each in catalogue.fighters(ANY_GANG) if each.type not in own}
    notes = {
        name: each.category + (f", {each.cost} credits" if each.cost else "") for name, each in types.items()
    }
    kind = form.pick("type", f"Which type? You have {gang.credits} credits.", types, notes)
    name = form.new_name("The fighter's name")
    cost = form.number("price", "What does it cost?", 0) if kind.cost is None else kind.cost
    skills = (*kind.skills, *_first_skill(form, kind))
    entry = RosterEntry(name, kind.type, items=kind.weapons + kind.gear, skills=skills, cost=cost)
    form.title = f"{name} is hired as a {kind.type}"
    form.enter("credits", gang, -cost, why=name)
    gangs.recruit(form, form.rules, gang, entry, form.rules.ruleset.build_model(gang.house, entry))


def _first_skill(form: Form, kind: FighterEntry) -> list[str]:
    access = lists.skill_access(kind)
    if access is None or not access.free:
        return []
    sets = {skill: name for name in access.primary for skill in lists.skill_sets().get(name, ())}
    return [form.choose("skill", "Which Primary skill?", sets, notes=sets)] if sets else []


def _kit(offers: tuple[lists.Offer, ...]) -> dict[str, lists.Offer]:
    """Offers by the names that a roster gives them. Ammunition is named with its weapon."""
    sold = (offer for offer in offers if offer.kind in ("weapon", "ammunition", "gear"))
    return {
        f"{offer.item}{AMMUNITION_FOR}{offer.weapon}" if offer.weapon else offer.item: offer for offer in sold
    }


def _own_list(kind: FighterEntry | None) -> dict[str, lists.Offer]:
    own = lists.equipment_list(kind) if kind else None
    return _kit(own.offers) if own else {}


def list_price(kind: FighterEntry | None, item: str) -> int | None:
    """An item's price on a type's own list, or else at the Trading Post."""
    offer = _own_list(kind).get(item) or _kit(lists.trading_post()).get(item)
    return offer.cost if offer else None


def buy(edition: Edition, form: Form) -> None:
    gang, buyer = form.gang, form.holder("for", "For whom?")
    kinds = [
        edition.type_of(form.campaign, each)
        for each in ([buyer] if isinstance(buyer, Fighter) else gang.living)
    ]
    own = {name: offer for kind in kinds for name, offer in _own_list(kind).items()}
    offers = own | {name: offer for name, offer in _kit(lists.trading_post()).items() if name not in own}
    notes = {
        name: f"{offer.cost} credits" + ("" if name in own else f", {_availability(offer)}")
        for name, offer in offers.items()
    }
    prices = {name: offer.cost for name, offer in offers.items()}
    name = form.purchase(f"What? You have {gang.credits} credits.", buyer, prices, notes).name
    if (offer := offers.get(name)) is None:
        return
    if name not in own and offer.illegal:
        form.advice.append(f"{name} is sold on the Black Market, which a Dominion campaign does not use.")
    elif name not in own and (offer.rarity or 0) > _rarity_found(form):
        form.advice.append(
            f"{name} is Rare ({offer.rarity}), and no roll since the last battle has found it."
        )
    if isinstance(buyer, Fighter) and kinds[0] and not lists.may_use(kinds[0], offer):
        form.advice.append(f"A {buyer.type} may not use {name}.")


def _availability(offer: lists.Offer) -> str:
    where = "Black Market" if offer.illegal else "Trading Post"
    return f"{where}, rarity {offer.rarity}" if offer.rarity else where


def _rarity_found(form: Form) -> int:
    """The gang's roll for rare items since its last battle."""
    battles = form.campaign.battles.values()
    since = max(
        (each.seq for each in battles if each.status == "counted" and form.player in each.ratings), default=0
    )
    own = (each for each in form.campaign.story if each.seq > since and each.player == form.player)
    rolls = (roll for each in own if each.standing == "stands" and each.step == "seek" for roll in each.rolls)
    return max((roll.result for roll in rolls), default=0)


def seek(edition: Edition, form: Form) -> None:
    table, gang = edition.tables.trade, form.gang
    if _rarity_found(form):
        form.advice.append("The gang has rolled for rare items since its last battle already.")
    bonus = gang.reputation // table.reputation_per_bonus
    for category, each in table.bonus.items():
        free = sum(
            one.status == FIT and edition.category(form.campaign, one) == category for one in gang.living
        )
        going = form.number(
            category.lower(), f"How many {category}s go? Fit to go: {free}.", 0, _MOST_TRADERS
        )
        if going > free:
            form.advice.append(f"More {category}s go than the {free} who are fit.")
        bonus += each * going
    found = form.roll("roll", "Rare items", f"{table.seek}+{bonus}")
    form.title = f"Rare items are found up to rarity {found}"


def sell(edition: Edition, form: Form) -> None:
    table, item = edition.tables.trade, form.sale()
    loss = form.roll("roll", f"Taken off its worth of {item.price}", table.sale_loss)
    form.enter("credits", form.gang, max(item.price - loss, table.least_sale), why=item.name)
