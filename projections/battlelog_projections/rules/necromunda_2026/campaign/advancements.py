"""Ranks, Advancements and promotions (pp. 6-7, 26-27 and 29)."""

from itertools import accumulate

from battlelog_projections.campaign.entries import Entries
from battlelog_projections.campaign.form import Form
from battlelog_projections.campaign.state import Fighter
from battlelog_schemas.catalogue.names import key
from battlelog_schemas.catalogue.necromunda_2026 import INJURIES
from battlelog_schemas.errors import BadInput
from .tables import TABLES, can_change, skill_sets, subtypes, types_of


def owe_for_ranks(entries: Entries, fighter: Fighter, gained: int) -> None:
    """Makes an Advancement due for each rank that some more XP reaches for the first time."""
    lines = entries.campaign.gangs[fighter.player].behind("xp", fighter.id)
    peak = max(accumulate(line.entry.amount for line in lines), default=0)
    for xp in (xp for xp in TABLES.ranks if peak < xp <= fighter.xp + gained):
        entries.owe("advance", fighter, f"{fighter.name} advances at {xp} XP", str(xp), xp=str(xp))


def advance(form: Form) -> None:
    fighter, xp, campaign = form.subject, int(form.facts["xp"]), form.campaign
    if any(
        each.seq > campaign.last_cycle_end and form.player in each.ratings
        for each in campaign.battles.values()
    ):
        form.advice.append("Advancements are taken once the cycle has ended.")
    if "Prospect" in subtypes(campaign, fighter) and xp >= TABLES.ganger_at:
        skills = _unlearnt(form, fighter, TABLES.specialisms) or TABLES.specialisms
        skill = form.choose("skill", "Which Specialist's skill?", skills)
        form.title = f"{fighter.name} is promoted to Ganger"
        form.enter("advancement", fighter, 1, "Ganger")
        form.enter("skill", fighter, 1, skill)
        form.enter("value", fighter, TABLES.ganger_value, why="promoted")
        return
    roll = form.roll("roll", "The Advancement table", "2D6")
    form.owe(
        "increase", fighter, f"Choose {fighter.name}'s Advancement, for a roll of {roll}", roll=str(roll)
    )
    if "Ganger" in subtypes(campaign, fighter) and xp >= TABLES.champion_at:
        form.enter("advancement", fighter, 1, "Champion")


def _unlearnt(form: Form, fighter: Fighter, skills: tuple[str, ...]) -> list[str]:
    known = {key(name) for name in (*fighter.skills, *subtypes(form.campaign, fighter))}
    return [skill for skill in skills if key(skill) not in known]


def _open_sets(form: Form, fighter: Fighter, advancement: str) -> list[str]:
    house, role = form.gang.house, fighter.type
    if "Leader" in fighter.advancements:
        role = next((name for name, row in types_of(house).items() if "Leader" in row.rules), role)
    access = advancement.split()[1][0]  # The P of "chosen Primary skill".
    sets = skill_sets(house, role, access)
    return [name for name in sets if _unlearnt(form, fighter, TABLES.skills[name])]


def increase(form: Form) -> None:
    """Any result up to the roll may be chosen. If none of them can be taken, any other may."""
    fighter = form.subject
    possible = {
        name: row
        for name, row in TABLES.advancements.items()
        if (can_change(fighter, name, 1) if name in INJURIES.limits else _open_sets(form, fighter, name))
    }
    allowed = [name for name, (least, _) in possible.items() if least <= int(form.facts["roll"])] or possible
    notes = {name: f"+{possible[name][1]} credits" for name in allowed}
    chosen = form.choose("advancement", "Which Advancement?", allowed, notes)
    if chosen in INJURIES.limits:
        name = f"+1 {chosen}"
        form.enter("profile", fighter, 1, chosen, why="Advancement")
    else:
        skills = TABLES.skills[form.choose("set", "From which skill set?", _open_sets(form, fighter, chosen))]
        name = form.skill(skills, _unlearnt(form, fighter, skills), chosen=chosen.startswith("chosen"))
        form.enter("skill", fighter, 1, name)
    form.title = f"{fighter.name} advances: {name}"
    form.enter("advancement", fighter, 1, name)
    form.enter("value", fighter, possible[chosen][1], why=name)


def promote(form: Form) -> None:
    """Offers the fighters who are first in line for a lost Leader's place."""
    kinds = {each.id: subtypes(form.campaign, each) for each in form.gang.living}
    if any("Leader" in each for each in kinds.values()):
        raise BadInput("the gang has a Leader already.")
    barred = {"Beast", "Brute", "Pet", "Support", "Vehicle", "Hanger-on"}

    def claim(fighter: Fighter) -> tuple[bool, bool, int, int]:
        champion, ld = "Champion" in kinds[fighter.id], fighter.profile.get("Ld")
        sociable = champion and "Loner" not in kinds[fighter.id]
        return champion, sociable, ld if isinstance(ld, int) else 0, fighter.xp

    heirs = [each for each in form.gang.living if not barred & kinds[each.id]]
    heir = form.fighter("Who leads?", [each for each in heirs if claim(each) == max(map(claim, heirs))])
    form.title = f"{heir.name} is promoted to Leader"
    form.enter("advancement", heir, 1, "Leader")
