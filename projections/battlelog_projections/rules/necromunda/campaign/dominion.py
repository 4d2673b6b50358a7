"""Gathers Necromunda's campaign: its tables, its steps, Downtime, and advice on a gang."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from battlelog_projections.campaign.battles import Aftermath
from battlelog_projections.campaign.entries import DOWNTIME_GIFT, Entries
from battlelog_projections.campaign.form import Form
from battlelog_projections.campaign.rules import CampaignRules, Step
from battlelog_projections.campaign.state import CAPTURED, DOWNTIME, FIT, RECOVERING, Campaign, Fighter, Gang
from battlelog_projections.kernel import Ruleset
from battlelog_schemas.catalogue.necromunda import Catalogue
from battlelog_schemas.forces import Stat
from battlelog_schemas.roster import RosterEntry
from .. import gang_advice, model_builder, statlines
from ..kit import sort_kit
from . import advancements, injuries, market
from .edition import Edition, half
from .tables import tables_of


class Dominion(CampaignRules):
    def __init__(self, ruleset: Ruleset[Any], catalogue: Catalogue) -> None:
        super().__init__(ruleset)
        self.edition = edition = Edition(tables_of(ruleset), catalogue)
        self.tables = edition.tables
        steps = {
            "succumb": Step("Roll to succumb", partial(injuries.succumb, edition), "task"),
            "injury": Step("Roll a Lasting Injury", partial(injuries.injury, edition), "task"),
            "capture": Step("Roll for a captive", partial(injuries.capture, edition), "task"),
            "doc": Step("Go to the doc", partial(injuries.doc, edition), "task"),
            "treatment": Step("Pay the doc", partial(injuries.treatment, edition), "task"),
            "increase": Step("Choose a rolled Advancement", partial(advancements.increase, edition), "task"),
            "advance": Step("Spend XP", partial(advancements.advance, edition)),
            "hire": Step("Hire a fighter", partial(market.hire, edition)),
            "buy": Step("Buy kit", partial(market.buy, edition)),
            "seek": Step("Roll for rare items", partial(market.seek, edition)),
            "sell": Step("Sell kit", partial(market.sell, edition)),
            "captive": Step("Sell or release a captive", injuries.captive),
            "promote": Step("Promote a fighter", partial(advancements.promote, edition)),
        }
        if escape := edition.tables.escape:
            steps["escape"] = Step("Roll to escape", partial(injuries.escape, escape), "task")
        self.steps = steps

    def after_battle(self, aftermath: Aftermath) -> None:
        injuries.after_battle(self.edition, aftermath)

    def report_casualty(self, form: Form) -> None:
        injuries.report_casualty(self.edition, form)

    def pay(self, aftermath: Aftermath, taker: Gang | None) -> None:
        for gang in aftermath.gangs.values():
            aftermath.owe_income(gang, taker)

    def end_cycle(self, entries: Entries, old: str, new: str | None) -> None:
        if new == old:
            return
        for gang in entries.campaign.gangs.values():
            if new == DOWNTIME:
                _rest(entries, gang)
                entries.enter("credits", gang, self.tables.downtime_credits, why=DOWNTIME_GIFT)
            elif old == DOWNTIME:
                entries.forfeit_unspent_gift(gang)

    def changed(self, label: str, figure: Stat, steps: int) -> Stat:
        return statlines.changed(label, figure, steps) if isinstance(figure, int) else figure

    def price(self, house: str | None, fighter_type: str, item: str) -> int:
        catalogue = self.edition.catalogue
        kind = model_builder.fighter_type(house, fighter_type, catalogue)
        parts = sort_kit(RosterEntry("", items=(item,)), house, catalogue).prices
        if (listed := market.list_price(kind, item)) is not None:
            return listed
        return sum(market.list_price(kind, name) or usual or 0 for name, usual in parts)

    def usable(self, house: str | None, kit: Sequence[str]) -> list[str]:
        """Leaves out ammunition whose weapon is not carried."""
        catalogue = self.edition.catalogue
        named = ((item, catalogue.weapon(item.partition(market.AMMUNITION_FOR)[2], house)) for item in kit)
        needs = {item: weapon.name for item, weapon in named if weapon}
        rest = RosterEntry("", items=tuple(item for item in kit if item not in needs))
        carried = {each.name for each in sort_kit(rest, house, catalogue).carried}
        return [item for item in kit if item not in needs or needs[item] in carried]

    def earns_xp(self, campaign: Campaign, fighter: Fighter) -> bool:
        return self.edition.earns_xp(campaign, fighter)

    def houses(self) -> list[str]:
        return [gang.name for gang in self.edition.catalogue.gangs()]

    def advice(self, campaign: Campaign, gang: Gang) -> Iterator[str]:
        edition, tables = self.edition, self.edition.tables
        kinds = [edition.type_of(campaign, fighter) for fighter in gang.living]
        known = [kind for kind in kinds if kind]
        if len(known) == len(kinds):
            yield from gang_advice.ranks(known)
        categories = Counter(kind.category for kind in known)
        allowed = 1 + gang.reputation // tables.reputation_per_hanger_on
        if (kept := categories["Brute"] + categories["Hanger-on"]) > allowed:
            yield f"Its Reputation allows {allowed} Brutes and Hangers-on, and it has {kept} (page 137)."
        for fighter in gang.living:
            if fighter.profile:
                items = tuple(self.usable(gang.house, [item.name for item in fighter.kit]))
                entry = RosterEntry(fighter.name, fighter.type, fighter.profile, items)
                built = model_builder.recruit(gang.house, entry, edition.catalogue, self.ruleset.abilities)
                yield from (f"{fighter.name}: {remark}." for remark in gang_advice.slots(built))
            if campaign.phase == DOWNTIME and advancements.due_promotion(edition, campaign, fighter):
                yield f"{fighter.name} may be promoted."


def _rest(entries: Entries, gang: Gang) -> None:
    """Ends Recovery, unless the doc is still due, and returns the gang's captives."""
    for fighter in gang.living:
        rested = fighter.status == RECOVERING and fighter.id not in gang.awaiting_care
        if rested or fighter.status == CAPTURED:
            entries.enter("status", fighter, name=FIT, why=DOWNTIME)
        if captor := entries.campaign.gangs.get(fighter.captor or ""):
            entries.enter("credits", captor, half(fighter.value), why=f"{fighter.name} is returned")
