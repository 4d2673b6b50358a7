"""The steps between games that every campaign has, whatever its rules."""

from collections.abc import Callable
from typing import cast

from battlelog_projections.campaign.dice import is_constant
from battlelog_projections.campaign.entries import FIGURES, Entries
from battlelog_projections.campaign.fold import ADJUST
from battlelog_projections.campaign.form import Form
from battlelog_projections.campaign.rules import Step
from battlelog_projections.campaign.state import CAPTURED, FIT, RETIRED, STATUSES, Fighter, Gang, Item
from battlelog_schemas.campaign import Entry, Kind
from battlelog_schemas.errors import BadInput

NO_TERRITORY = "none"
_FIGURE_NAMED = {word: kind for kind, word in FIGURES.items()}


def reward(form: Form) -> None:
    """Asks whatever the log could not show: whether it was earned, by whom, and how much."""
    kind, amount = _FIGURE_NAMED[form.facts["figure"]], form.facts["dice"]
    if form.facts.get("doubt") and not form.agrees("earned", "Was it earned?"):
        return
    owner: Gang | Fighter = form.gang
    if kind == "xp":
        owner = form.subject if form.task and form.task.fighter else _earner(form)
    form.enter(kind, owner, int(amount) if is_constant(amount) else form.roll("roll", form.title, amount))


def _earner(form: Form) -> Fighter:
    return form.fighter(
        "Who earned it?", [each for each in form.gang.living if form.rules.earns_xp(form.campaign, each)]
    )


def report(form: Form) -> None:
    """Takes one thing that a game's log does not show, and stays open for the next."""
    casualty = ["a casualty"] if form.facts.get("casualties") else []
    what = form.choose(
        "what", "What is there to enter?", [*casualty, "XP", "credits", "Reputation", "nothing more"]
    )
    form.keeps_task = what != "nothing more"
    if what == "a casualty":
        form.rules.report_casualty(form)
    elif what == "XP":
        form.enter("xp", _earner(form), form.number("amount", "How much XP?", 1))
    elif form.keeps_task:
        form.enter(_FIGURE_NAMED[what], form.gang, form.number("amount", "How much? A loss is negative."))


def stake(form: Form) -> None:
    stake_on(form, form.game or "")
    # A game owes this task only while it has no stake, so the answer must not depend on the task.
    form.task = None


def stake_on(form: Form, game: str) -> None:
    held = form.campaign.territories
    names = [*held, *(name for name in form.rules.tables.territories if name not in held), NO_TERRITORY]
    notes = {name: f"held by {holder}" if holder else "unclaimed" for name, holder in held.items()}
    name = form.choose("territory", "Which territory?", names, notes)
    if held and name not in (*held, NO_TERRITORY):
        form.advice.append(f"{name} was not drawn for this campaign.")
    form.game = game
    form.made.append(Entry("stake", name="" if name == NO_TERRITORY else name))


def move(form: Form) -> None:
    source = form.holder("from", "From whom?", with_kit=True)
    item, target = form.item("What?", source), form.holder("to", "To whom?")
    if source is target:
        raise BadInput(f"{item.name} is there already.")
    form.title = f"Move {item.name}"
    form.move_kit(item, source, target)


def rename(form: Form) -> None:
    fighter, name = form.fighter("Who?", form.gang.living), form.new_name("The new name")
    form.title = f"Rename {fighter.name}"
    form.enter("name", fighter, name=name)


def _stash_kit(entries: Entries, fighter: Fighter) -> None:
    for item in fighter.kit:
        entries.move_kit(item, fighter, entries.campaign.gangs[fighter.player])


def retire(form: Form, leave_kit: Callable[[Entries, Fighter], None] = _stash_kit) -> None:
    fighter = form.fighter("Who retires?", [each for each in form.gang.living if each.status != CAPTURED])
    form.title = f"{fighter.name} retires"
    leave_kit(form, fighter)
    form.enter("status", fighter, name=RETIRED)


def give(form: Form) -> None:
    """Pays a ransom or a debt, in credits or with a territory."""
    others = {player: gang for player, gang in form.campaign.gangs.items() if gang is not form.gang}
    other = form.pick("to", "To whom?", others)
    what = form.choose("what", "What?", ["credits", *form.campaign.held_by(form.gang)])
    form.title = f"{form.gang.player} gives {what} to {other.player}"
    if what == "credits":
        amount = form.number("amount", "How many?", 1)
        form.enter("credits", form.gang, -amount)
        form.enter("credits", other, amount)
    else:
        form.enter("territory", other, name=what, other=form.player)


def rescue(form: Form) -> None:
    fighter = form.fighter("Who was rescued?", [each for each in form.gang.living if each.status == CAPTURED])
    form.needs[fighter.id] = "captured"
    form.enter("status", fighter, name=FIT, why="rescued")


def draw_territories(form: Form) -> None:
    """Fills the pool: one territory for each house in the campaign, and the rest from all that are left."""
    tables, campaign = form.rules.tables, form.campaign
    pool = list(campaign.territories)
    wanted = min(tables.territories_per_gang * len(campaign.gangs), len(tables.territories))
    if len(pool) >= wanted:
        raise BadInput(f"there are {len(pool)} territories, which is enough for {len(campaign.gangs)} gangs.")
    served = {row.house for name, row in tables.territories.items() if name in pool}
    houses = dict.fromkeys(gang.house for gang in campaign.gangs.values())
    owed = [house for house in houses if house not in served]
    while len(pool) < wanted:
        left = [name for name in tables.territories if name not in pool]
        house = owed.pop(0) if owed else None
        own = [name for name in left if house and tables.territories[name].house == house]
        pool.append(form.draw(f"draw{len(pool) + 1}", f"Territory {len(pool) + 1}", own or left))
        form.made.append(Entry("territory", name=pool[-1]))


def assign_territory(form: Form) -> None:
    known = dict.fromkeys([*form.campaign.territories, *form.rules.tables.territories, "another"])
    name = form.choose("territory", "Which territory?", known)
    name = form.text("name", "Its name") if name == "another" else name
    holder = form.pick(
        "holder", "Who holds it?", {"nobody": ""} | {player: player for player in form.campaign.gangs}
    )
    form.made.append(Entry("territory", holder, name=name))
    form.title = f"Territory assigned: {form.text('reason', 'Why?')}"


def change_stake(form: Form) -> None:
    battles = {f"{each.title}, event {each.seq}": each.game for each in form.campaign.battles.values()}
    stake_on(form, form.pick("game", "Which game?", battles))
    form.title = f"Stake changed: {form.text('reason', 'Why?')}"


def adjust(form: Form) -> None:
    of_fighters = ["XP", "value", "status", "characteristic", "type", "kit", "skill", "injury", "advancement"]
    gang = form.gang
    what = form.choose("what", "What is adjusted?", ["credits", "Reputation", "stash", *of_fighters])
    owner = form.fighter("Whose?", gang.fighters.values()) if what in of_fighters else gang
    if what in _FIGURE_NAMED:
        form.enter(_FIGURE_NAMED[what], owner, form.number("amount", "By how much? A loss is negative."))
    elif what in ("kit", "stash"):
        if form.choose("change", "Add or remove?", ["add", "remove"]) == "add":
            form.gain_kit(
                owner, Item(form.text("item", "What?"), form.number("price", "What is it worth?", 0))
            )
        else:
            form.gain_kit(owner, form.item("What?", owner), -1)
    elif isinstance(owner, Fighter):
        _adjust_fighter(form, owner, what)
    form.title = f"Adjustment: {form.text('reason', 'Why?')}"


def _adjust_fighter(form: Form, fighter: Fighter, what: str) -> None:
    if what == "status":
        status = form.choose("status", "The new status", STATUSES)
        others = [player for player in form.campaign.gangs if player != fighter.player]
        captor = form.choose("captor", "By whom?", others) if status == CAPTURED else None
        form.enter("status", fighter, name=status, other=captor)
    elif what == "characteristic":
        label = form.choose("characteristic", "Which?", fighter.profile)
        steps = form.number("amount", "How many steps better? Worse is negative.", -12, 12)
        form.enter("profile", fighter, steps, label)
    elif what == "type":
        form.enter("type", fighter, name=form.text("type", "The new type"))
    else:
        kind = cast(Kind, what)
        if form.choose("change", "Add or remove?", ["add", "remove"]) == "add":
            form.enter(kind, fighter, 1, form.text("name", "Its name"))
        else:
            form.enter(kind, fighter, -1, form.choose("name", "Which?", fighter.listed(kind)))


STEPS = {
    "reward": Step("Roll for a reward or income", reward, "task"),
    "report": Step("Enter what the log does not show", report, "task"),
    "stake": Step("Name the stake", stake, "task"),
    "move": Step("Move kit", move),
    "rename": Step("Rename a fighter", rename),
    "retire": Step("Retire a fighter", retire),
    "give": Step("Give credits or a territory", give),
    "rescue": Step("Record a rescue", rescue),
    ADJUST: Step("Adjust a gang", adjust, "arbitrator"),
    "draw": Step("Draw the territories", draw_territories, "arbitrator"),
    "territory": Step("Assign a territory", assign_territory, "arbitrator"),
    "restake": Step("Change a game's stake", change_stake, "arbitrator"),
}
