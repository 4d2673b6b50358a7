"""Gathers the 2026 campaign: its tables, its steps, and advice on a gang."""

from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from battlelog_projections.campaign import common_steps
from battlelog_projections.campaign.battles import Aftermath
from battlelog_projections.campaign.entries import Entries
from battlelog_projections.campaign.form import Form
from battlelog_projections.campaign.gangs import ON_JOINING
from battlelog_projections.campaign.rules import CampaignRules, Step
from battlelog_projections.campaign.state import Campaign, Fighter, Gang
from battlelog_schemas.campaign import Entry
from battlelog_schemas.catalogue.necromunda_2026 import GANGS, changed
from battlelog_schemas.forces import Model, Stat
from . import advancements, cycles, injuries, market, tables
from .tables import TABLES

_STEPS = {
    "settle": Step("Roll a starting territory", cycles.settle, "task"),
    "succumb": Step("Roll to succumb", injuries.succumb, "task"),
    "injury": Step("Roll a Lasting Injury", injuries.injury, "task"),
    "escape": Step("Roll to escape", injuries.escape, "task"),
    "ransom": Step("Roll a ransom", injuries.ransom, "task"),
    "pay": Step("Pay a ransom", injuries.pay, "task"),
    "doc": Step("Go to the doc", injuries.doc, "task"),
    "action": Step("Take a Post-cycle Action", cycles.action, "task"),
    "advance": Step("Roll an Advancement", advancements.advance, "task"),
    "increase": Step("Choose a rolled Advancement", advancements.increase, "task"),
    "hire": Step("Hire a fighter", market.hire),
    "buy": Step("Buy kit", market.buy),
    "sell": Step("Sell kit", market.sell),
    "boon": Step("Take a boon in place of income", market.boon),
    "promote": Step("Name a new Leader", advancements.promote),
    "retire": Step("Retire a fighter", partial(common_steps.retire, leave_kit=injuries.leave_kit)),
    "draw": Step("Draw the territories", cycles.draw, "arbitrator"),
    # This edition has no rescues, and nothing makes one due.
    "rescue": replace(common_steps.STEPS["rescue"], taken_by="task"),
}


class Campaign2026(CampaignRules):
    tables, steps = TABLES, _STEPS

    def after_battle(self, aftermath: Aftermath) -> None:
        injuries.after_battle(aftermath)

    def report_casualty(self, form: Form) -> None:
        injuries.report_casualty(form)

    def pay(self, aftermath: Aftermath, taker: Gang | None) -> None:
        cycles.pay(aftermath, taker)

    def end_cycle(self, entries: Entries, old: str, new: str | None) -> None:
        for gang in entries.campaign.gangs.values():
            cycles.end_cycle(entries, gang, old)

    def enter_consequences(self, entries: Entries, entry: Entry) -> None:
        if entry.kind == "home":
            entries.owe("settle", entries.campaign.gangs[entry.player], "Roll your starting territory")
        elif entry.kind == "xp" and entry.fighter and entry.why != ON_JOINING:
            advancements.owe_for_ranks(entries, entries.campaign.fighters[entry.fighter], entry.amount)

    def starting_xp(self, house: str | None, fighter_type: str) -> int:
        return kind.xp if (kind := tables.type_of(house, fighter_type)) else 0

    def as_fielded(self, fighter: Fighter, model: Model) -> Model:
        return replace(model, rules=tables.promoted(model.rules, fighter))

    def changed(self, label: str, figure: Stat, steps: int) -> Stat:
        return changed(label, figure, steps) if isinstance(figure, int) else figure

    def price(self, house: str | None, fighter_type: str, item: str) -> int:
        if (kind := tables.type_of(house, fighter_type)) and item in kind.kit:
            return 0
        return market.price(house, fighter_type, item)

    def houses(self) -> list[str]:
        return list(GANGS)

    def advice(self, campaign: Campaign, gang: Gang) -> Iterator[str]:
        if gang.trade_points > 0:
            yield f"Trade Points to spend: {gang.trade_points}."
        if left := tables.list_of(gang.house).not_applied:
            yield f"The arbitrator applies {left}."
        if not any("Leader" in row.rules for row in tables.types_of(gang.house).values()):
            return
        kinds = [tables.subtypes(campaign, fighter) for fighter in gang.living]
        kinds = [each for each in kinds if "Pet" not in each]
        if (leaders := sum("Leader" in each for each in kinds)) != 1:
            yield f"A gang has one Leader, and this has {leaders} (p. 28)."
        elite = sum(bool({"Champion", "Brute", "Hanger-on"} & each) for each in kinds)
        if elite > len(kinds) - elite and not any("Spyrer" in each for each in kinds):
            yield f"Its {elite} Champions, Brutes and Hangers-on outnumber the rest (p. 28)."
