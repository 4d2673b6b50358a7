"""What becomes of casualties: Lasting Injuries, the doc, death and capture."""

from msgspec.structs import replace

from battlelog_projections.campaign.battles import Aftermath
from battlelog_projections.campaign.entries import Entries
from battlelog_projections.campaign.form import Form
from battlelog_projections.campaign.state import CAPTURED, DEAD, FIT, RECOVERING, RETIRED, Fighter
from battlelog_schemas.catalogue.necromunda.tables import LastingInjury
from .. import post_battle, vocabulary
from .edition import Edition, half
from .tables import Escape

_CAPTURE = "Roll for a captive, if you alone held the battlefield"


def after_battle(edition: Edition, aftermath: Aftermath) -> None:
    state, fighters = aftermath.played.state, aftermath.fighters
    fates = post_battle.fates(aftermath.played.steps, state, edition.tables, edition.catalogue)
    present = aftermath.sides_left
    holder = aftermath.gangs.get(min(present)) if len(present) == 1 and not edition.tables.escape else None
    paid = {reward.model for reward in aftermath.scenario_rewards if reward.for_taking_part}
    for name, fighter in fighters.items():
        for xp, why in fates[name].awards:
            if why != post_battle.TAKING_PART or name not in paid:
                aftermath.enter("xp", fighter, xp, why=why)
    for name, fighter in fighters.items():
        fate, attacker = fates[name], fighters.get(fates[name].attacker or "")
        # What the steps that follow will need to know of the game.
        facts = {
            "attacker": attacker.id if attacker else "",
            "kit": "kept" if state.side_of[name] in present else "lost",
            "captor": holder.player if holder and holder.player != fighter.player else "",
        }
        if edition.tables.webbed_rolls and post_battle.WEBBED in state.models[name].conditions:
            facts["webbed"] = "yes"
        if fate.injuries or state.models[name].status == vocabulary.OUT_OF_ACTION:
            _enter_casualty(aftermath, fighter, attacker, facts)
        if fate.injuries:
            _suffer_all(edition, aftermath, fighter, fate.injuries, facts, lesson_rolled=fate.lesson_rolled)
        elif fate.to_roll in (post_battle.LASTING, post_battle.WEBBED):
            facts |= {"dice": str(fate.out_dice)} if fate.out_dice > 1 else {}
            aftermath.owe("injury", fighter, f"Roll {fighter.name}'s Lasting Injury", **facts)
        elif fate.to_roll == post_battle.SUCCUMB:
            aftermath.owe("succumb", fighter, f"Roll to see if {fighter.name} succumbs", **facts)


def _enter_casualty(
    entries: Entries, fighter: Fighter, attacker: Fighter | None, facts: dict[str, str]
) -> None:
    """Counts a casualty, and makes the captor's roll due unless it has been made for this game."""
    entries.enter("casualty", fighter, other=attacker.player if attacker else None)
    captor = entries.campaign.gangs.get(facts["captor"])
    rolled = captor and any(
        chapter.game == entries.game
        and chapter.step in ("capture", "skip capture")
        and chapter.standing == "stands"
        for chapter in entries.campaign.story
    )
    if captor and not rolled:
        entries.owe("capture", captor, _CAPTURE)


def report_casualty(edition: Edition, form: Form) -> None:
    campaign, awards = form.campaign, edition.tables.xp
    battle = campaign.battles[form.game or ""]
    victim, attacker = form.casualty()
    if attacker and edition.earns_xp(campaign, attacker):
        form.enter("xp", attacker, awards.takedown, why=f"taking out {victim.name}")
        if edition.category(campaign, victim) in ("Leader", "Champion"):
            form.enter("xp", attacker, awards.rank, why=f"{victim.name}'s rank")
    beaten = len(battle.winners) == 1 and form.player not in battle.winners
    facts = {
        "attacker": attacker.id if attacker else "",
        "kit": "kept",
        "captor": battle.winners[0] if beaten and not edition.tables.escape else "",
    }
    _enter_casualty(form, victim, attacker, facts)
    if edition.category(campaign, victim) != "Hired Gun":
        form.owe("injury", victim, f"Roll {victim.name}'s Lasting Injury", **facts)


def succumb(edition: Edition, form: Form) -> None:
    fighter = form.subject
    if form.succumbs(edition.tables.survives_on):
        _enter_casualty(form, fighter, None, dict(form.facts))
        form.owe("injury", fighter, f"Roll {fighter.name}'s Lasting Injury", **form.facts)


def injury(edition: Edition, form: Form) -> None:
    fighter, tables = form.subject, edition.tables
    if "webbed" in form.facts:
        roll = tables.webbed_rolls[form.roll("roll", "The web's sedative", "D6") - 1]
        rolled = [(roll, tables.injury(roll))]
    else:
        rolled = []
        for _ in range(int(form.facts.get("dice", 1))):
            rolled += _roll_injury(edition, form, "roll", "Lasting Injury")
    form.title = f"{fighter.name}'s Lasting Injury: {' and '.join(result.name for _, result in rolled)}"
    attacker = form.campaign.fighters.get(form.facts["attacker"])
    if attacker and edition.earns_xp(form.campaign, attacker):
        form.enter(
            "xp", attacker, max(result.attacker_xp for _, result in rolled), why=f"killing {fighter.name}"
        )
    _suffer_all(edition, form, fighter, rolled, dict(form.facts))


def _roll_injury(
    edition: Edition, form: Form, key: str, text: str, dice: str = "D66", rerolled: tuple[str, ...] = ()
) -> list[tuple[int, LastingInjury]]:
    """Rolls until a result stands, and then for any that it brings. A repeated key is numbered."""

    def ask(text: str, dice: str) -> int:
        used = sum(question.key.startswith(key) for question in form.questions)
        return form.roll(f"{key}{used + 1}" if used else key, text, dice)

    crew = edition.category(form.campaign, form.subject) == "Crew"
    result = edition.tables.injury(roll := ask(text, dice), crew=crew)
    while result.name in rerolled:
        result = edition.tables.injury(roll := ask(f"{text}, again: not {result.name}", dice), crew=crew)
    rolled = [(roll, result)]
    for _ in range(ask(f"{result.name}: how many more", "D3") if result.more_except else 0):
        rolled += _roll_injury(edition, form, key, "A further injury", rerolled=result.more_except)
    return rolled


def _suffer_all(
    edition: Edition,
    entries: Entries,
    fighter: Fighter,
    rolled: list[tuple[int, LastingInjury]],
    facts: dict[str, str],
    *,
    lesson_rolled: bool = False,
) -> None:
    """Applies several results. Death leaves nothing else to apply, and one visit to the doc is enough."""
    had = list(fighter.injuries)
    deaths = [(roll, result) for roll, result in rolled if result.dead]
    for roll, result in deaths[:1] or rolled:
        again = result.name in had or result.skill in fighter.skills
        had.append(result.name)
        if again and (result.once or result.critical or result.captured):
            continue
        repeated = replace(result, worsens=result.worsens + result.worsens_again) if again else result
        _suffer(edition, entries, fighter, repeated, roll, facts, lesson_rolled=lesson_rolled)


def _suffer(
    edition: Edition,
    entries: Entries,
    fighter: Fighter,
    result: LastingInjury,
    roll: int,
    facts: dict[str, str],
    *,
    lesson_rolled: bool = False,
) -> None:
    category = edition.category(entries.campaign, fighter)
    if category == "Hired Gun":
        return
    if result.marks_the_card or result.dead:
        entries.enter("injury", fighter, 1, result.name)
    for label in result.worsens:
        entries.enter("profile", fighter, -1, label, why=result.name)
    for label in result.improves:
        entries.enter("profile", fighter, 1, label, why=result.name)
    if result.skill:
        entries.enter("skill", fighter, 1, result.skill, why=result.name)
    if result.captured:
        entries.owe("escape", fighter, f"Roll to see if {fighter.name} escapes", **facts)
    lasting = result.marks_the_card or result.critical
    if result.dead:
        _die(edition, entries, fighter, result.name, kit_kept=facts["kit"] == "kept")
    elif category == "Hanger-on" and lasting and roll >= edition.tables.hanger_on_leaves_on:
        entries.enter("status", fighter, name=RETIRED, why=result.name)
    elif (result.recovery or result.critical) and fighter.status != CAPTURED:
        entries.enter("status", fighter, name=RECOVERING, why=result.name)
    if result.critical:
        entries.enter("injury", fighter, 1, result.name)
        entries.owe(
            "doc", fighter, f"Take {fighter.name} to the doc, or they die", injury=result.name, **facts
        )
    if result.gains_d3_xp and not lesson_rolled and edition.earns_xp(entries.campaign, fighter):
        entries.owe(
            "reward", fighter, f"{result.name}: D3 XP for {fighter.name}", result.name, dice="D3", figure="XP"
        )


def _die(edition: Edition, entries: Entries, fighter: Fighter, why: str, *, kit_kept: bool) -> None:
    """The gang keeps all but the armour, if anyone was there to bring it home."""
    for item in fighter.kit if kit_kept else ():
        gear = edition.catalogue.gear(item.name)
        if not (gear and gear.kind == "armour"):
            entries.move_kit(item, fighter, entries.campaign.gangs[fighter.player])
    entries.enter("status", fighter, name=DEAD, why=why)


def doc(edition: Edition, form: Form) -> None:
    fighter, facts = form.subject, dict(form.facts)
    if not form.agrees("visit", "Does a Leader or Champion take them?"):
        form.title = f"{fighter.name} is left untreated"
        _die(edition, form, fighter, "untreated", kit_kept=facts["kit"] == "kept")
        return
    price = form.roll("price", "The doc's price", edition.tables.doc.price)
    form.title = f"The doc asks {price} credits for {fighter.name}"
    form.owe("treatment", fighter, form.title, price=str(price), **facts | {"kit": "kept"})


def treatment(edition: Edition, form: Form) -> None:
    fighter, table = form.subject, edition.tables.doc
    if not form.agrees("pay", f"Pay {form.facts['price']} of your {form.gang.credits} credits?"):
        form.title = f"The doc is not paid for {fighter.name}"
        _die(edition, form, fighter, "untreated", kit_kept=True)
        return
    form.title = f"The doc treats {fighter.name}"
    form.enter("credits", form.gang, -int(form.facts["price"]))
    outcome = form.roll("roll", "The treatment", "D6")
    if outcome <= table.dies_up_to:
        _die(edition, form, fighter, "complications", kit_kept=True)
        return
    form.enter("injury", fighter, -1, form.facts["injury"])
    if outcome < table.recovers_from:
        rolled = _roll_injury(
            edition, form, "injury", "The injury that remains", table.injury, table.rerolled
        )
        _suffer_all(edition, form, fighter, rolled, dict(form.facts))


def escape(table: Escape, form: Form) -> None:
    fighter, battle = form.subject, form.campaign.battles[form.game or ""]
    result = 0 if fighter.player in battle.winners else table.lost if battle.winners else table.drew
    needed = min(table.needed - result - table.webbed * ("webbed" in form.facts), 6)
    escapes = form.roll("roll", f"{needed}+ to escape", "D6") >= needed
    form.title = f"{fighter.name} {'escapes' if escapes else 'is captured'}"
    if not escapes:
        captor = form.campaign.captor_of(fighter, form.game, form.facts["attacker"])
        form.enter("status", fighter, name=CAPTURED, other=captor)


def capture(edition: Edition, form: Form) -> None:
    campaign = form.campaign
    fallen = [each for each in campaign.casualties(form.game) if each.player != form.player]
    tasks = (task for gang in campaign.gangs.values() for task in gang.tasks.values())
    unrolled = {task.fighter for task in tasks if task.step == "injury"}
    if waiting := [each.name for each in fallen if each.id in unrolled]:
        form.advice.append(f"Lasting Injuries come first. Still to roll: {', '.join(waiting)}.")
    bonus = form.number(
        "bonus", "Any bonus, such as for Webbed enemies or a Bounty Hunter? If not, 0.", -20, 20
    )
    needed = edition.tables.capture_on - len(fallen) - bonus
    critical = {row.name for row in (edition.tables.injury(roll) for roll in range(11, 67)) if row.critical}
    near_death = {
        line.entry.fighter
        for gang in campaign.gangs.values()
        for line in gang.behind("injury")
        if line.game == form.game and line.entry.name in critical
    }
    takeable = [
        each for each in fallen if not each.gone and each.status != CAPTURED and each.id not in near_death
    ]
    if form.roll("roll", f"{needed}+ to take a captive", "2D6") >= needed and takeable:
        listed = ", ".join(f"{number} {each.name}" for number, each in enumerate(takeable, 1))
        captive = form.draw("captive", f"Who is taken: {listed}", takeable)
        form.title = f"{form.player} takes a captive"
        form.needs[captive.id] = "casualty"
        form.enter("status", captive, name=CAPTURED, other=form.player)
    else:
        form.title = f"{form.player} takes no captive"


def captive(form: Form) -> None:
    fighter = form.fighter("Which captive?", form.campaign.captives(form.gang.player))
    form.needs[fighter.id] = "captured"
    price = half(fighter.value)
    if (
        form.choose("fate", "What becomes of them?", ["release", "sell"], {"sell": f"{price} credits"})
        == "sell"
    ):
        form.title = f"{fighter.name} is sold to the Guilders"
        form.advice.append(f"{fighter.player} must first have had the chance of a rescue.")
        form.enter("credits", form.gang, price)
        form.enter("status", fighter, name=RETIRED, why="sold")
    else:
        form.title = f"{fighter.name} is released"
        form.enter("status", fighter, name=FIT, why="released")
