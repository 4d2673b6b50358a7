"""Hiring fighters, and buying and selling kit (p. 27)."""

from functools import cache
from math import ceil

from battlelog_projections.campaign import gangs
from battlelog_projections.campaign.form import Form
from battlelog_projections.campaign.state import Fighter, Item
from battlelog_schemas.catalogue.necromunda_2026 import (
    GEAR,
    TO_BE_STATED,
    WEAPONS,
    gear_cost,
    item_name,
    weapon_rows,
)
from battlelog_schemas.roster import RosterEntry
from .. import model_builder
from .cycles import NEW_CYCLE
from .tables import TABLES, list_of, skill_sets, types_of


@cache
def goods(house: str | None) -> dict[str, tuple[int, int | None]]:
    """Every item's credits and Trade Points. Extra ammunition is sold with its weapon."""
    found = {name: (row.cost, row.trade_points) for name, row in GEAR.items()}
    for weapon in WEAPONS:
        (_, first), *others = weapon_rows(weapon, house).items()
        found[weapon] = first.cost, first.trade_points
        for name, row in (each for each in others if each[1].cost):
            points = None if row.trade_points is None else row.trade_points + (first.trade_points or 0)
            found[f"{weapon} with {name}"] = first.cost + row.cost, points
    return found


def price(house: str | None, fighter_type: str, item: str) -> int:
    """An item's price on a type's list, or else the sum of its parts'."""
    name = item_name(item) or item
    if name in GEAR:
        return gear_cost(name, house, fighter_type)
    if listed := goods(house).get(name, (0, None))[0]:
        return listed
    bearer = model_builder.build(house, RosterEntry("", items=(item,), recovering=True))
    return sum(each.cost or 0 for each in bearer.weapons) + sum(each.cost or 0 for each in bearer.gear)


def hire(form: Form, discount: int = 0) -> None:
    """A `discount` is for Gangers only."""
    gang = form.gang
    types = {
        name: row
        for name, row in types_of(gang.house).items()
        if TO_BE_STATED not in row.figures and (not discount or "Ganger" in row.rules)
    }
    notes = {name: f"{row.rules[0]}, {max(row.cost - discount, 0)} credits" for name, row in types.items()}
    kind = form.choose("type", f"Which type? You have {gang.credits} credits.", types, notes)
    row, name = types[kind], form.new_name("The fighter's name")
    skills = list(TABLES.specialisms) if "Specialist" in row.rules else []
    if {"Leader", "Champion"}.intersection(row.rules):
        skills = [skill for each in skill_sets(gang.house, kind, "P") for skill in TABLES.skills[each]]
    unlearnt = [skill for skill in skills if skill not in row.rules]
    first = (form.choose("skill", "Which first skill?", unlearnt),) if unlearnt else ()
    entry = RosterEntry(name, kind, items=row.kit, skills=first, cost=row.cost)
    form.title = f"{name} is hired as a {kind}"
    form.enter("credits", gang, -max(row.cost - discount, 0), why=name)
    gangs.recruit(form, form.rules, gang, entry, form.rules.ruleset.build_model(gang.house, entry))


def buy(form: Form) -> None:
    gang, buyer = form.gang, form.holder("for", "For whom?")
    types = [buyer.type] if isinstance(buyer, Fighter) else ["", *(each.type for each in gang.living)]
    own = {
        name: price(gang.house, kind, name)
        for kind in reversed(types)
        for name in list_of(gang.house, kind).kit
    }
    traded = {name: row for name, row in goods(gang.house).items() if row[1] is not None and name not in own}
    notes = {name: f"{cost} credits" for name, cost in own.items()}
    notes |= {name: f"{cost} credits, Trading Post, {points} TP" for name, (cost, points) in traded.items()}
    text = f"What? You have {gang.credits} credits and {gang.trade_points} Trade Points."
    item = form.purchase(text, buyer, own | {name: cost for name, (cost, _) in traded.items()}, notes)
    if item.name in traded:
        recent = (
            line.entry for line in gang.behind("trade_points") if line.seq >= form.campaign.last_cycle_end
        )
        if not any(entry.amount > 0 and entry.why != NEW_CYCLE for entry in recent):
            form.advice.append(f"{item.name} is sold at the Trading Post, which nobody has visited.")
        form.enter("trade_points", gang, -(traded[item.name][1] or 0), why=item.name)


def sell(form: Form) -> None:
    item = form.sale()
    form.enter("credits", form.gang, max(ceil(item.price / 2), TABLES.least_sale), why=item.name)


def boon(form: Form) -> None:
    """Gives back a territory's last income, for its other boon."""
    gang, since = form.gang, form.campaign.last_cycle_end
    lines = [line for line in gang.behind("credits") if line.seq >= since]
    used = {line.entry.why for line in lines if line.seq > since}
    paid = {
        line.entry.why: line.entry
        for line in lines
        if line.seq == since and TABLES.kind_of(line.entry.why) in TABLES.boons
        if f"{line.entry.why}'s boon" not in used
    }
    income = form.pick("territory", "In place of which income?", paid)
    row = TABLES.boons[TABLES.kind_of(income.why)]
    form.enter("credits", gang, -income.amount, why=f"{income.why}'s boon")
    for name in row.kit:
        form.gain_kit(gang, Item(name, GEAR[name].cost))
    if row.ganger_discount:
        hire(form, row.ganger_discount)
