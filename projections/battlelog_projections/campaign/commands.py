"""Decides a campaign's next events. Only nonsense is refused: breaking a rule gets advice."""

from collections.abc import Iterator, Mapping
from contextlib import suppress

from msgspec import Struct

from battlelog_events.formats.results.cells import clean_name
from battlelog_events.integrity.grants import Grant
from battlelog_projections.campaign import common_steps, posting
from battlelog_projections.campaign.dice import Roller
from battlelog_projections.campaign.entries import describe
from battlelog_projections.campaign.fold import ADJUST
from battlelog_projections.campaign.form import Form, Question, Unanswered
from battlelog_projections.campaign.log import CampaignLog
from battlelog_projections.campaign.rules import CampaignRules, Step
from battlelog_projections.campaign.state import Campaign, Gang
from battlelog_schemas import campaign as ev
from battlelog_schemas.errors import BadInput, NotFound, NotPermitted, did_you_mean

_TASK_ORDER = {"stake": -2, "report": -1, "reward": 1}
"""What happened in a game is entered first, and income comes after the casualties are dealt with."""


class Offer(Struct, frozen=True):
    """Something that can be done now. `step` is what to pass back: a step's name, or a task's key."""

    step: str
    title: str
    due: bool = False
    game: str | None = None


class Draft(Struct, frozen=True):
    """A step as far as it has been answered. `next` is the open question, and None once it can be taken.

    `problem` says what is wrong with the answer to `next`. `effects` are what taking it would do.
    """

    title: str
    answered: list[Question]
    next: Question | None
    effects: list[str]
    advice: list[str]
    problem: str | None = None

    @property
    def answers(self) -> dict[str, str]:
        return {question.key: question.answer or "" for question in self.answered}


def permit(campaign: Campaign, grant: Grant, player: str | None = None) -> None:
    """The arbitrator may do anything. A player may act for their own gang."""
    if grant.role == "organiser":
        return
    if player is None:
        raise NotPermitted("only the arbitrator can do this.")
    if (grant.role, grant.stream, grant.name) != ("player", campaign.id, player):
        raise NotPermitted(f"only {player} or the arbitrator can do this.")


def all_steps(rules: CampaignRules) -> dict[str, Step]:
    """The edition's steps, and then the common ones that it does not replace."""
    common = {name: step for name, step in common_steps.STEPS.items() if name not in rules.steps}
    return {**rules.steps, **common}


def offers(campaign: Campaign, rules: CampaignRules, gang: Gang | None, grant: Grant) -> Iterator[Offer]:
    """A gang's tasks, then the steps that have anything to choose from. No gang gives the campaign's own."""
    for task in sorted(gang.tasks.values() if gang else (), key=lambda task: _TASK_ORDER.get(task.step, 0)):
        battle = campaign.battles.get(task.game or "")
        yield Offer(task.key, task.title, due=True, game=battle.title if battle else None)
    for name, step in all_steps(rules).items():
        allowed = step.taken_by == "gang" or (step.taken_by == "arbitrator" and grant.role == "organiser")
        of_a_gang = step.taken_by == "gang" or name == ADJUST
        if allowed and of_a_gang == (gang is not None):
            with suppress(BadInput):
                with suppress(Unanswered):
                    step.fill(Form(campaign, rules, gang, None, {}))
                yield Offer(name, step.title)


def _find(rules: CampaignRules, gang: Gang | None, name: str) -> tuple[str, Step, ev.Task | None]:
    """Finds a step by a task's key or by its own name. The name of a task's step means the first such."""
    steps, tasks = all_steps(rules), gang.tasks if gang else {}
    task = tasks.get(name) or next((task for task in tasks.values() if task.step == name), None)
    name = task.step if task else name
    if name not in steps and "/" not in name:
        raise NotFound(f'there is no step "{name[:60]}".{did_you_mean(name, steps)}')
    if name not in steps or (task is None and steps[name].taken_by == "task"):
        raise NotFound(f"{gang.player if gang else 'the arbitrator'} has no such task to do.")
    return name, steps[name], task


def draft(
    campaign: Campaign, rules: CampaignRules, gang: Gang | None, name: str, answers: Mapping[str, str]
) -> Draft:
    _, step, task = _find(rules, gang, name)
    form = Form(campaign, rules, gang, task, answers)
    try:
        step.fill(form)
    except (Unanswered, BadInput) as stop:
        if not form.questions:
            raise
        problem = stop.cause if isinstance(stop, BadInput) else None
        return Draft(
            form.title or step.title, form.questions[:-1], form.questions[-1], [], form.advice, problem
        )
    names = {each.fighter: each.recruit.name for each in form.made if each.recruit}
    names |= {fighter.id: fighter.name for fighter in campaign.fighters.values()}
    effects = [describe(entry, names.get(entry.fighter)) for entry in form.made]
    return Draft(form.title or step.title, form.questions, None, effects, form.advice + _shortfalls(form))


def take(
    campaign: Campaign,
    rules: CampaignRules,
    grant: Grant,
    gang: Gang | None,
    name: str,
    answers: Mapping[str, str],
    roller: Roller | None = None,
) -> ev.StepTaken:
    name, step, task = _find(rules, gang, name)
    permit(campaign, grant, gang.player if gang and step.taken_by != "arbitrator" else None)
    form = Form(campaign, rules, gang, task, answers, roller)
    try:
        step.fill(form)
    except Unanswered:
        raise BadInput(_unanswered_message(form.questions[-1])) from None
    asked = [question.key for question in form.questions]
    if unused := [key for key, answer in answers.items() if key not in asked and answer.strip()]:
        raise BadInput(f'this step does not ask for "{unused[0][:60]}".{did_you_mean(unused[0], asked)}')
    return taken(form, name, step.title)


def taken(form: Form, name: str, title: str) -> ev.StepTaken:
    """The event of a form that has been filled in."""
    short = _shortfalls(form)
    return ev.StepTaken(
        step=name,
        title=form.title or title,
        player=form.player,
        entries=tuple(form.made),
        rolls=tuple(form.rolls),
        advice=(*form.advice, *short),
        task=form.task.key if form.task else None,
        game=form.game,
        keeps_task=form.keeps_task,
        overdrawn=bool(short),
        needs=form.needs,
    )


def _shortfalls(form: Form) -> list[str]:
    return [lacking for entry in form.made if (lacking := posting.shortfall(form.campaign, entry))]


def _unanswered_message(question: Question) -> str:
    options = list(question.options)
    listed = f" One of: {', '.join(options[:30])}{', ...' * (len(options) > 30)}." if options else ""
    dice = f" ({question.dice}). {question.hint} Or let the app roll." if question.dice else ""
    return f'an answer is needed for "{question.key}": {question.text}{dice}{listed}'


def skip(
    campaign: Campaign, rules: CampaignRules, grant: Grant, gang: Gang, name: str, reason: str
) -> ev.StepTaken:
    """Closes a task with nothing done."""
    permit(campaign, grant, gang.player)
    _, _, task = _find(rules, gang, name)
    if task is None:
        raise NotFound(f"{gang.player} has no such task to do.")
    return ev.StepTaken(
        f"skip {task.step}",
        f"{task.title} is passed over: {_reason(reason)}",
        gang.player,
        task=task.key,
        game=task.game,
    )


def end_cycle(campaign: Campaign, grant: Grant) -> ev.CycleEnded:
    permit(campaign, grant)
    if campaign.ended:
        raise BadInput(f"{campaign.label} has ended already.")
    return ev.CycleEnded()


def undo(campaign: Campaign, log: CampaignLog, grant: Grant, seq: int, reason: str) -> ev.Undone:
    """A player may take back their own steps, unless dice were rolled in them."""
    event = log.records[seq - 1].event if 1 <= seq <= len(log.records) else None
    if not isinstance(event, ev.StepTaken | ev.CycleEnded | ev.GangJoined):
        raise BadInput(
            f"event {seq} is not a step, a joining or a cycle's end. A game is voided or withdrawn."
        )
    if campaign.story[seq - 2].standing == "undone":
        raise BadInput(f"event {seq} has been taken back already.")
    own = isinstance(event, ev.StepTaken) and not event.rolls and log.records[seq - 1].by == str(grant)
    permit(campaign, grant, event.player if own and isinstance(event, ev.StepTaken) else None)
    return ev.Undone(seq, _reason(reason))


def let_stand(campaign: Campaign, grant: Grant, seq: int, reason: str) -> ev.LetStand:
    permit(campaign, grant)
    if all(notice.seq != seq for notice in campaign.notices):
        raise BadInput(f"nothing is pointed out about event {seq}.")
    return ev.LetStand(seq, _reason(reason))


def _reason(reason: str) -> str:
    if not (cleaned := clean_name(reason)):
        raise BadInput("give a reason.")
    return cleaned
