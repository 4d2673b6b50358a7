"""What becomes of casualties: Lasting Injuries, capture, the doc and bionics (pp. 21 and 25-26)."""

from collections import Counter
from collections.abc import Mapping

from battlelog_projections.campaign.battles import Aftermath
from battlelog_projections.campaign.entries import Entries
from battlelog_projections.campaign.form import Form
from battlelog_projections.campaign.state import CAPTURED, DEAD, FIT, RECOVERING, Fighter
from battlelog_schemas.catalogue.necromunda_2026 import (
    INJURIES,
    LASTING_INJURIES,
    LastingInjury,
    lasting_injury,
)
from .. import post_battle, vocabulary as words
from .tables import TABLES, can_change, subtypes, type_of

CRITICAL = {"Critical Injury", "Critical Damage"}
_NO_LOSS = "which changes nothing"


def after_battle(aftermath: Aftermath) -> None:
    fighters, present = aftermath.fighters, aftermath.sides_left
    fates = post_battle.fates(aftermath.played.report())
    for name, fighter in fighters.items():
        aftermath.enter("xp", fighter, fates[name].line.xp, why=", ".join(fates[name].line.earned))
    for name, fighter in fighters.items():
        line, rolls, attacker = fates[name].line, fates[name].rolls, fighters.get(fates[name].attacker or "")
        facts = {"attacker": attacker.id if attacker else "", "kit": "kept" if line.side in present else ""}
        if line.lasting_injury or line.to_roll == words.LASTING:
            aftermath.enter("casualty", fighter, other=attacker.player if attacker else None)
        if line.lasting_injury and (roll := post_battle.lasting_roll(rolls)):
            _suffer(aftermath, fighter, roll, facts, rolls)
        elif line.to_roll == words.LASTING:
            aftermath.owe("injury", fighter, f"Roll {fighter.name}'s Lasting Injury", **facts)
        elif line.to_roll == words.SUCCUMB:
            aftermath.owe("succumb", fighter, f"Roll to see if {fighter.name} succumbs", **facts)


def report_casualty(form: Form) -> None:
    victim, attacker = form.casualty()
    if attacker:
        form.enter("xp", attacker, post_battle.TAKEDOWN_XP, why=f"taking out {victim.name}")
        if post_battle.HIGH_RANKS & subtypes(form.campaign, victim):
            form.enter("xp", attacker, post_battle.RANK_XP, why=f"{victim.name}'s rank")
    form.enter("casualty", victim, other=attacker.player if attacker else None)
    title = f"Roll {victim.name}'s Lasting Injury"
    form.owe("injury", victim, title, attacker=attacker.id if attacker else "", kit="kept")


def succumb(form: Form) -> None:
    if form.succumbs(INJURIES.survives_on):
        form.enter("casualty", form.subject)
        form.owe("injury", form.subject, f"Roll {form.subject.name}'s Lasting Injury", **form.facts)


def injury(form: Form) -> None:
    result = _suffer(form, form.subject, form.roll("roll", "Lasting Injury", "D66"), form.facts, {})
    form.title = f"{form.subject.name}'s Lasting Injury: {result.name}"
    if attacker := form.campaign.fighters.get(form.facts["attacker"]):
        form.enter("xp", attacker, result.attacker_xp, why=f"killing {form.subject.name}")


def _suffer(
    entries: Entries, fighter: Fighter, roll: int, facts: Mapping[str, str], logged: Mapping[str, int]
) -> LastingInjury:
    """Applies a D66 roll. `logged` are the further rolls that the game's log has."""
    result = lasting_injury(roll, subtypes(entries.campaign, fighter))
    steps = {label: by for label, by in result.steps.items() if can_change(fighter, label, by)}
    if result.steps or result.name in CRITICAL or result.fate in ("dead", "for the arbitrator"):
        entries.enter("injury", fighter, 1, result.name, why="" if steps == result.steps else _NO_LOSS)
    for label, by in steps.items():
        entries.enter("profile", fighter, by, label, why=result.name)
    if result.gains and (gained := _fill_in_hatred(entries, result.gains, facts)) not in fighter.skills:
        entries.enter("skill", fighter, 1, gained, why=result.name)
    if result.gains_d3_xp and words.LESSON not in logged:
        entries.owe("reward", fighter, f"{result.name}: D3 XP for {fighter.name}", dice="D3", figure="XP")
    if result.fate == "dead":
        _die(entries, fighter, result.name, kit_kept=bool(facts["kit"]))
    elif result.fate == "captured" and words.ESCAPE in logged:
        _try_escape(entries, fighter, logged[words.ESCAPE], facts)
    elif result.fate == "captured":
        _capture(entries, fighter, facts)
        entries.owe("escape", fighter, f"Roll to see if {fighter.name} escapes", **facts)
    elif result.name in CRITICAL:
        entries.enter("status", fighter, name=RECOVERING, why=result.name)
        if "Vehicle" not in subtypes(entries.campaign, fighter):
            entries.owe("doc", fighter, f"Once the cycle has ended, take {fighter.name} to the doc")
    elif result.fate == "in Recovery" and not _cycle_is_over(entries):
        _recover(entries, fighter, result.name)
    return result


def _fill_in_hatred(entries: Entries, gains: str, facts: Mapping[str, str]) -> str:
    """A condition that an injury gives, with the name of whoever is hated."""
    if (attacker := entries.campaign.fighters.get(facts["attacker"])) is None:
        return gains.replace("that fighter", "that gang")
    gang = entries.campaign.gangs[attacker.player]
    hated = {"(that type of gang)": gang.house, "(that gang)": gang.name, "(that fighter)": attacker.name}
    name, _, whom = gains.partition(" ")
    return f"{name} ({hated[whom] or gang.name})" if whom in hated else gains


def _cycle_is_over(entries: Entries) -> bool:
    """Whether the cycle of the game that a step follows from has ended."""
    battle = entries.campaign.battles.get(entries.game or "")
    return battle is None or battle.seq < entries.campaign.last_cycle_end


def _recover(entries: Entries, fighter: Fighter, why: str) -> None:
    """Recovery is for the rest of the game's cycle, however late the dice are rolled."""
    entries.enter("status", fighter, name=FIT if _cycle_is_over(entries) else RECOVERING, why=why)


def leave_kit(entries: Entries, fighter: Fighter) -> None:
    """Puts in the stash what was bought for a fighter. A Brute's or Hanger-on's is lost (p. 6)."""
    if {"Brute", "Hanger-on"} & subtypes(entries.campaign, fighter):
        return
    gang = entries.campaign.gangs[fighter.player]
    kind = type_of(gang.house, fighter.type)
    for item in fighter.kit:
        if not (kind and "Spyrer" in kind.rules and item.name in kind.kit):
            entries.move_kit(item, fighter, gang)


def _die(entries: Entries, fighter: Fighter, why: str, *, kit_kept: bool = True) -> None:
    if kit_kept:
        leave_kit(entries, fighter)
    entries.enter("status", fighter, name=DEAD, why=why)


def _capture(entries: Entries, fighter: Fighter, facts: Mapping[str, str]) -> None:
    captor = entries.campaign.captor_of(fighter, entries.game, facts["attacker"])
    entries.enter("status", fighter, name=CAPTURED, other=captor)


def escape(form: Form) -> None:
    _try_escape(form, form.subject, form.roll("roll", "The Escape table", "D6"), form.facts)


def _try_escape(entries: Entries, fighter: Fighter, roll: int, facts: Mapping[str, str]) -> None:
    if roll <= INJURIES.escape.dies_up_to:
        _die(entries, fighter, "executed", kit_kept=bool(facts["kit"]))
    elif roll >= INJURIES.escape.free_from:
        _recover(entries, fighter, "a daring escape")
    else:
        if fighter.status != CAPTURED:
            _capture(entries, fighter, facts)
        entries.owe("ransom", fighter, f"Roll {fighter.name}'s ransom")


def ransom(form: Form) -> None:
    price = form.roll("roll", "The ransom", INJURIES.escape.ransom)
    form.owe(
        "pay", form.subject, f"Pay {price} credits for {form.subject.name}, or they die", price=str(price)
    )


def pay(form: Form) -> None:
    fighter, price = form.subject, int(form.facts["price"])
    paid = form.agrees("pay", f"Pay {price} of your {form.gang.credits} credits?")
    form.title = f"{fighter.name} is {'' if paid else 'not '}ransomed"
    if not paid:
        _die(form, fighter, "no ransom")
        return
    form.enter("credits", form.gang, -price, why="a ransom")
    if captor := form.campaign.gangs.get(fighter.captor or ""):
        form.enter("credits", captor, price, why="a ransom")
    _recover(form, fighter, "ransomed")


def use_action(form: Form, fighter: Fighter) -> None:
    """Spends a fighter's Post-cycle Action."""
    actions = [
        task for task in form.gang.tasks.values() if (task.step, task.fighter) == ("action", fighter.id)
    ]
    if actions:
        form.close(actions[-1])


def doc(form: Form) -> None:
    fighter, gang, table = form.subject, form.gang, TABLES.doc
    free = {task.fighter for task in gang.tasks.values() if task.step == "action"}
    escorts = {
        each.name: each
        for each in gang.living
        if each is not fighter and {"Leader", "Champion"} & subtypes(form.campaign, each)
    }
    notes = {name: "free" if each.id in free else "has no action" for name, each in escorts.items()}
    escort = form.pick("escort", "Who takes them?", {**escorts, "nobody": None}, notes)
    if escort is None:
        form.title = f"{fighter.name} is left untreated"
        _die(form, fighter, "untreated")
        return
    if escort.id not in free:
        form.advice.append(f"{escort.name} has no Post-cycle Action to spend.")
    use_action(form, escort)
    bonus = form.number(
        "bonus", f"It costs {table.price}. Add how much to the roll, at {table.price_per_bonus} each?", 0, 5
    )
    form.title = f"The doc treats {fighter.name}"
    form.enter("credits", gang, -table.price - bonus * table.price_per_bonus, why="the doc")
    outcome = form.roll("roll", "The treatment", "D6") + bonus
    if outcome <= table.dies_up_to:
        _die(form, fighter, "complications")
        return
    for name in CRITICAL.intersection(fighter.injuries):
        form.enter("injury", fighter, -1, name)
    if outcome < table.recovers_from:
        _suffer(form, fighter, form.roll("injury", "The injury that remains", "D6+50"), form.facts, {})
    _recover(form, fighter, "treated")


def mend(form: Form, fighter: Fighter) -> None:
    """Removes as many injuries as the gang pays for: bionics, or a vehicle's repairs."""
    is_vehicle = "Vehicle" in subtypes(form.campaign, fighter)
    left = [name for name in fighter.injuries if is_vehicle or name not in CRITICAL]
    # An injury that took nothing from a characteristic gives nothing back.
    harmless = Counter[str]()
    for line in form.gang.behind("injury", fighter.id):
        if line.entry.why == _NO_LOSS:
            harmless[line.entry.name] += line.entry.amount
    for number in range(1, len(left) + 1):
        key, options = ("injury", left) if number == 1 else (f"injury{number}", [*left, "no more"])
        if (name := form.choose(key, f"Remove which, for {TABLES.bionics} credits?", options)) == "no more":
            break
        left.remove(name)
        form.enter("injury", fighter, -1, name, why=_NO_LOSS if harmless[name] > 0 else "")
        form.enter("credits", form.gang, -TABLES.bionics, why=name)
        if harmless[name] > 0:
            harmless[name] -= 1
        elif name in LASTING_INJURIES:
            for label, by in LASTING_INJURIES[name].steps.items():
                form.enter("profile", fighter, -by, label, why="mended")
        if name in CRITICAL:
            form.enter("status", fighter, name=FIT, why="repaired")
