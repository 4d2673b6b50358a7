"""Spending XP, and promotions."""

from battlelog_projections.campaign.form import Form
from battlelog_projections.campaign.state import DOWNTIME, Campaign, Fighter
from battlelog_schemas.catalogue.names import key
from battlelog_schemas.catalogue.necromunda import FighterEntry, lists
from .. import statlines
from .edition import Edition
from .tables import SkillPrice

_SPECIALIST_RULES = {"Specialist", "Start as Specialist", "Gang Fighter (Specialist)"}


def _advances_at_random(edition: Edition, entry: FighterEntry | None, fighter: Fighter) -> bool:
    """Gangers and beasts roll until they become Specialists (page 135)."""
    if entry is None or not edition.tables.advancement.ganger_rolls:
        return False
    is_specialist = _SPECIALIST_RULES.intersection(entry.rules) or "Specialist" in fighter.advancements
    return entry.category in ("Ganger", "Beast") and not is_specialist


def _at_its_best(edition: Edition, entry: FighterEntry | None, fighter: Fighter, label: str) -> bool:
    table, figure = edition.tables.advancement, fighter.profile.get(label)
    if not isinstance(figure, int):
        return True
    if label not in table.most_gained:
        return figure <= table.best[label]
    usual = entry.profile.get(label) if entry else None
    return figure >= table.best[label] or (
        isinstance(usual, int) and figure >= usual + table.most_gained[label]
    )


def _characteristic_xp(edition: Edition, entry: FighterEntry | None, fighter: Fighter, label: str) -> int:
    table = edition.tables.advancement
    before = sum(
        max((statlines.steps(name, bare=True) or {}).get(label, 0), 0) for name in fighter.advancements
    )
    quick = entry is not None and "Fast Learner" in entry.rules
    return table.characteristics[label].xp + (0 if quick else table.repeat_xp * before)


def _improve(edition: Edition, form: Form, fighter: Fighter, label: str) -> None:
    form.title = f"{fighter.name} advances: +1 {label}"
    if _at_its_best(edition, edition.type_of(form.campaign, fighter), fighter, label):
        form.advice.append(f"{fighter.name}'s {label} is already the best that it may be.")
    form.enter("profile", fighter, 1, label, why="Advancement")
    form.enter("advancement", fighter, 1, f"+1 {label}")
    form.enter("value", fighter, edition.tables.advancement.characteristics[label].value, why=f"+1 {label}")


def advance(edition: Edition, form: Form) -> None:
    campaign, table = form.campaign, edition.tables.advancement
    learners = [each for each in form.gang.living if edition.earns_xp(campaign, each)]
    fighter = form.fighter("Who advances?", sorted(learners, key=lambda each: -each.xp))
    entry = edition.type_of(campaign, fighter)
    if _advances_at_random(edition, entry, fighter):
        _roll_advancement(edition, form, fighter, entry)
        return
    costs = {
        label: _characteristic_xp(edition, entry, fighter, label)
        for label in table.characteristics
        if label in fighter.profile
    }
    promotable = entry is not None and entry.category == "Ganger"
    costs |= {name: price.xp for name, price in table.skills.items() if promotable or not price.promotes}
    notes = {name: f"{xp} XP" for name, xp in costs.items()}
    chosen = form.choose(
        "advancement", f"Which Advancement? {fighter.name} has {fighter.xp} XP.", costs, notes
    )
    form.enter("xp", fighter, -costs[chosen], why=chosen)
    if chosen in table.skills:
        _learn(edition, form, fighter, entry, table.skills[chosen])
    else:
        _improve(edition, form, fighter, chosen)


def _roll_advancement(edition: Edition, form: Form, fighter: Fighter, entry: FighterEntry | None) -> None:
    table = edition.tables.advancement
    form.title = f"{fighter.name} rolls for an Advancement"
    form.enter("xp", fighter, -table.ganger_xp, why="Advancement")
    roll = form.roll("roll", f"An Advancement, for {table.ganger_xp} XP", "2D6")
    row = next(row for row in table.ganger_rolls if roll <= row.up_to)
    if open_to := [label for label in row.improves if not _at_its_best(edition, entry, fighter, label)]:
        form.owe("increase", fighter, f"Choose {fighter.name}'s Advancement", options=" ".join(open_to))
        return
    form.enter("advancement", fighter, 1, "Specialist")
    if entry and (promoted := edition.catalogue.fighter(entry.gang, f"{entry.type} Specialist")):
        form.enter("type", fighter, name=promoted.type)


def increase(edition: Edition, form: Form) -> None:
    label = form.choose("advancement", "Which improves?", form.facts["options"].split())
    _improve(edition, form, form.subject, label)


def _learn(
    edition: Edition, form: Form, fighter: Fighter, entry: FighterEntry | None, price: SkillPrice
) -> None:
    if price.promotes:
        entry = _new_type(edition, form, fighter, "Champion")
    access, known = lists.skill_access(entry) if entry else None, set(map(key, fighter.skills))
    unlearnt = {
        name: [skill for skill in skills if key(skill) not in known]
        for name, skills in lists.skill_sets().items()
    }
    sets = getattr(access, price.sets, None) or unlearnt
    chosen = form.choose("set", "From which skill set?", [name for name in sets if unlearnt.get(name)])
    skill = form.skill(lists.skill_sets()[chosen], unlearnt[chosen], chosen=price.chosen)
    form.title = f"{fighter.name} advances: {skill}"
    form.enter("skill", fighter, 1, skill)
    form.enter("advancement", fighter, 1, skill)
    form.enter("value", fighter, price.value, why=skill)


def _new_type(edition: Edition, form: Form, fighter: Fighter, *categories: str) -> FighterEntry:
    own = edition.catalogue.fighters(form.gang.house or "")
    specialists = (
        edition.catalogue.fighter(each.gang, f"{each.type} Specialist") for each in own if each.specialist
    )
    types = {each.type: each for each in (*own, *filter(None, specialists)) if each.category in categories}
    entry = form.pick("type", "To which type?", types, {name: each.category for name, each in types.items()})
    form.enter("type", fighter, name=entry.type)
    return entry


def promote(edition: Edition, form: Form) -> None:
    """Changes the type of a Juve or Prospect who has earned it, or of a lost Leader's successor."""
    fighter = form.fighter("Who is promoted?", form.gang.living)
    entry = _new_type(edition, form, fighter, "Leader", "Champion", "Ganger")
    form.title = f"{fighter.name} is promoted to {entry.type}"
    if entry.category == "Leader":
        if any(edition.category(form.campaign, each) == "Leader" for each in form.gang.living):
            form.advice.append("The gang has a Leader already.")
    elif not due_promotion(edition, form.campaign, fighter) or form.campaign.phase != DOWNTIME:
        needed = edition.tables.advancements_for_promotion
        form.advice.append(
            f"Juves and Prospects are promoted in Downtime, once they have {needed} Advancements."
        )


def due_promotion(edition: Edition, campaign: Campaign, fighter: Fighter) -> bool:
    young = edition.category(campaign, fighter) in ("Juve", "Prospect")
    return young and len(fighter.advancements) >= edition.tables.advancements_for_promotion
