"""Territories, a battle's rewards, and the Post-cycle Sequence (pp. 26-27 and 31-36)."""

from itertools import count

from battlelog_projections.campaign.battles import Aftermath
from battlelog_projections.campaign.entries import DOWNTIME_GIFT, Entries
from battlelog_projections.campaign.form import Form
from battlelog_projections.campaign.state import DOWNTIME, FIT, RECOVERING, Gang
from battlelog_schemas.campaign import Entry
from battlelog_schemas.errors import BadInput
from ..model_builder import RANKS
from . import injuries
from .tables import TABLES, subtypes

NEW_CYCLE = "a new cycle"
_WORK = "working a territory"


def _roll_territory(form: Form, key: str, player: str = "") -> None:
    tens, units = divmod(form.roll(key, "The territory table", "D66"), 10)
    kind = list(TABLES.territories)[(tens - 1) * 3 + (units - 1) // 2]
    taken = {*form.campaign.territories, *(entry.name for entry in form.made)}
    names = (f"{kind} {number}" if number > 1 else kind for number in count(1))
    form.made.append(Entry("territory", player, name=next(name for name in names if name not in taken)))


def settle(form: Form) -> None:
    _roll_territory(form, "roll", form.gang.player)


def draw(form: Form) -> None:
    """Fills the pool, in which the gangs' starting territories do not count."""
    campaign = form.campaign
    starting = sum(each.step == "settle" and each.standing == "stands" for each in campaign.story)
    pool, wanted = len(campaign.territories) - starting, TABLES.territories_per_gang * len(campaign.gangs)
    if pool >= wanted:
        raise BadInput(f"there are {pool} territories, which is enough for {len(campaign.gangs)} gangs.")
    for number in range(pool, wanted):
        _roll_territory(form, f"draw{number + 1}")


def pay(aftermath: Aftermath, taker: Gang | None) -> None:
    campaign, battle = aftermath.campaign, aftermath.battle
    if (rewards := TABLES.battle_rewards.get(campaign.phase)) is None:
        return
    for gang in aftermath.gangs.values():
        won = gang.player in battle.winners
        dice = rewards.winner if won else rewards.others
        aftermath.owe("reward", gang, f"The battle's reward: {dice} credits", dice=dice, figure="credits")
        title = f"Perhaps: the side job, {rewards.side_job} credits"
        aftermath.owe("reward", gang, title, "side job", dice=rewards.side_job, figure="credits", doubt="yes")
        aftermath.enter("reputation", gang, rewards.reputation * won, why="winning")
        if taker not in (None, gang) and campaign.territories.get(battle.stake or "") == gang.player:
            aftermath.enter("reputation", gang, rewards.lost_territory, why=f"losing {battle.stake}")


def end_cycle(entries: Entries, gang: Gang, phase: str) -> None:
    """Closes the last Post-cycle Sequence, and opens this one with its income and actions."""
    campaign = entries.campaign
    for task in (task for task in gang.tasks.values() if task.step == "action"):
        entries.close(task)
    entries.enter("trade_points", gang, -gang.trade_points, why=NEW_CYCLE)
    if campaign.cycle > 1 and TABLES.cycles[campaign.cycle - 2] == DOWNTIME:
        entries.forfeit_unspent_gift(gang)
    if phase == DOWNTIME:
        entries.enter("credits", gang, TABLES.downtime_credits, why=DOWNTIME_GIFT)
    for name, row in TABLES.holdings(gang, campaign.held_by(gang)):
        entries.enter("credits", gang, int(row.income or 0), why=name)
        entries.enter("trade_points", gang, row.trade_points, why=name)
    entries.enter("credits", gang, TABLES.credits_per_reputation * gang.reputation, why="Reputation")
    for fighter in gang.living:
        critical = injuries.CRITICAL.intersection(fighter.injuries)
        if fighter.status == FIT or (critical and "Vehicle" in subtypes(campaign, fighter)):
            entries.owe("action", fighter, f"{fighter.name}'s Post-cycle Action")
        elif fighter.status == RECOVERING and not critical:
            entries.enter("status", fighter, name=FIT, why="the cycle has ended")
        if fighter.status == FIT and "Connected" in fighter.skills:
            entries.enter("trade_points", gang, 1, why=f"{fighter.name} is Connected")


def action(form: Form) -> None:
    fighter, gang, campaign = form.subject, form.gang, form.campaign
    kinds, fit = subtypes(campaign, fighter), fighter.status == FIT
    points = max((TABLES.trade_points.get(kind, 0) for kind in kinds), default=0)
    workers = sum(
        line.seq > campaign.last_cycle_end and line.entry.why == _WORK for line in gang.behind("credits")
    )
    most = TABLES.most_workers.get(gang.house or "", TABLES.most_workers["usual"])
    patients = [
        each
        for each in gang.living
        if each is not fighter and each.injuries and not injuries.CRITICAL.intersection(each.injuries)
        if "Vehicle" not in subtypes(campaign, each)
    ]
    # Each action's note, and whether it is open to this fighter.
    options = {
        "train": (f"{TABLES.training_xp} XP", fit or "Vehicle" not in kinds),
        "work": (f"{TABLES.wages} credits", kinds.intersection(RANKS) and workers < most),
        "trade": (f"{points} Trade Points", points),
        "bionics": ("for another fighter", points and patients),
        "repair": ("at the Chop Shop", "Vehicle" in kinds and fighter.injuries),
        "nothing": ("or to develop tactics", True),
    }
    notes = {name: note for name, (note, is_open) in options.items() if is_open}
    chosen = form.choose("action", "Which action?", notes, notes)
    form.title = f"{form.title}: {chosen}"
    match chosen:
        case "train":
            form.enter("xp", fighter, TABLES.training_xp, why="training")
        case "work":
            form.enter("credits", gang, TABLES.wages, why=_WORK)
        case "trade":
            form.enter("trade_points", gang, points)
        case "bionics":
            injuries.mend(form, patient := form.fighter("For whom?", patients))
            injuries.use_action(form, patient)
        case "repair":
            injuries.mend(form, fighter)
