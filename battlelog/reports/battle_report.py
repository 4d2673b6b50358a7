"""A battle report to keep and post: the story by round, the casualties, the standouts and the dice."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from math import sqrt

from msgspec import Struct

from battlelog.reports import markup
from battlelog_pipelines.build.attacks import Attack, AttackTracker, Rolls
from battlelog_projections.audit.report import Report
from battlelog_projections.disputes.as_ruled import as_ruled
from battlelog_projections.disputes.cases import concerned
from battlelog_projections.disputes.review import Review
from battlelog_projections.post_battle import SheetLine
from battlelog_projections.replay.describe import (
    describe_event,
    describe_result,
    describe_ruling,
    plural,
    title_of,
)
from battlelog_projections.replay.state import GameState
from battlelog_projections.replay.steps import Step
from battlelog_projections.scenario_rewards import add_to_sheet, rewards
from battlelog_schemas import events as ev
from battlelog_schemas.errors import BadInput
from battlelog_schemas.vocabulary import Vocabulary

STANDOUTS = 3
FEWEST_ROLLS = 20
"""Below this, a side's dice are counted and not judged."""


class Section(Struct, frozen=True):
    title: str
    lines: list[str]


class BattleReport(Struct, frozen=True):
    title: str
    about: str
    result: str
    sections: list[Section]
    sheet: list[SheetLine]

    def text(self) -> str:
        """The report as plain text, to paste into a chat or a forum."""
        parts = ["\n".join([each.title, *(f"- {line}" for line in each.lines)]) for each in self.sections]
        return "\n\n".join([f"{self.title}\n{self.about}\n{self.result}", *parts]) + "\n"

    def html(self) -> str:
        return markup.document("battle_report.html", report=self)


def battle_report(review: Review) -> BattleReport:
    """Tells a game as the referee ruled it."""
    report, ruleset = as_ruled(review), review.ruleset
    state, words = report.state, ruleset.vocabulary
    opened, tracker = state.opened, AttackTracker(words, report)
    sheet: list[SheetLine] = []
    with suppress(BadInput):  # Not every game system has a sheet.
        sheet = ruleset.post_battle_sheet(report)
    still_due = add_to_sheet(sheet, rewards(review))
    sections = [
        Section("The sides", list(_sides(state, words))),
        *_rounds(report, words, _rulings(review)),
        Section("Casualties", list(_casualties(state, words, tracker, sheet))),
        Section("Standouts", _standouts(state, words, tracker)),
        Section("XP", list(_experience(state, sheet))),
        Section("The dice", list(_dice(report))),
        Section("Scenario rewards", still_due),
    ]
    simulated = "Simulated" if opened.origin == "simulated" else None
    about = filter(None, (simulated, ruleset.title, opened.scenario, opened.event, opened.date))
    told = [each for each in sections if each.lines]
    return BattleReport(title_of(opened), " · ".join(about), _result(state), told, sheet)


def _result(state: GameState) -> str:
    if state.void or state.result is None:
        return "The game is void." if state.void else "The game is still being played."
    return f"Result: {describe_result(state.result)}{f', in round {state.round}' if state.round else ''}."


def _sides(state: GameState, words: Vocabulary) -> Iterator[str]:
    for side in state.opened.sides:
        if side.models:
            lost = sum(state.models[model.name].status in words.lost for model in side.models)
            losses = "" if state.detail == "result" and not lost else f", {lost or 'none'} lost"
            gang = f" ({side.gang})" if side.gang else ""
            yield f"{side.name}{gang}: {plural(len(side.models), words.model)}{losses}."


def _rulings(review: Review) -> dict[int, str]:
    """The rulings in words, by their events. Of those on one step, only the last stands."""
    standing: dict[int | None, tuple[int, str]] = {}
    for step in review.steps:
        if isinstance(step.marker, ev.Ruled):
            index = concerned(review, step)
            subject = "" if index is None else f'"{_briefly(review.steps[index].marker)}"'
            standing[index] = step.seq, describe_ruling(step.marker, subject)
    return dict(standing.values())


def _briefly(marker: ev.Marker) -> str:
    if isinstance(marker, ev.Declared) and marker.target:
        marker = ev.Declared(marker.verb, marker.actor, marker.target, marker.weapons)
    return describe_event(marker)


def _rounds(report: Report, words: Vocabulary, rulings: dict[int, str]) -> list[Section]:
    told: dict[int, list[str]] = {number: [] for number in sorted({step.round for step in report.steps})}
    statuses: dict[str, str] = {}
    for step in report.steps:
        if sentence := _sentence(step.step, words, statuses, rulings.get(step.step.seq)):
            told[step.round].append(sentence)
    return [
        Section(f"Round {number}", lines or ["No casualty was recorded."])
        if number
        else Section("Before round 1" if len(told) > 1 else "The battle", lines)
        for number, lines in told.items()
    ]


def _sentence(step: Step, words: Vocabulary, statuses: dict[str, str], ruling: str | None) -> str | None:
    """Tells a step if it turned the game: a casualty or its recovery, a side's fortunes, or a ruling."""
    marker, grave = step.marker, (*words.down, *words.gone)
    turns: dict[str, str] = {}
    for outcome in step.outcomes:
        if isinstance(outcome, ev.StatusChanged):
            before, statuses[outcome.model] = statuses.get(outcome.model), outcome.status
            if outcome.status in grave and outcome.status != before:
                turns[outcome.model] = describe_event(outcome)
            elif before in grave and outcome.status not in grave:
                turns[outcome.model] = f"{outcome.model} back in the fight"
        elif isinstance(outcome, ev.ConditionChanged | ev.CounterChanged) and outcome.scope == "side":
            turns[describe_event(outcome)] = describe_event(outcome)
    what = ", ".join(turns.values())
    if ruling:
        return f"{ruling}{what and f': {what}'}."
    if isinstance(marker, ev.EffectDeclared):
        return f"{marker.name} comes into play{what and f': {what}'}."
    if isinstance(marker, ev.Declared) and what and marker.actor and marker.target:
        return f"{_briefly(marker)}: {what}."
    return f"{what}." if what else None


def _casualties(
    state: GameState, words: Vocabulary, tracker: AttackTracker, sheet: Sequence[SheetLine]
) -> Iterator[str]:
    injuries = {line.name: line for line in sheet if line.lasting_injury}
    for name, piece in state.models.items():
        if name in injuries or piece.status in {*words.down, *words.gone} - {*words.absent}:
            text = f"{name} ({state.side_of[name]}): {piece.status}"
            if attack := tracker.felled_by.get(name):
                text += f", by {attack.action.actor}" + (f" with {attack.use.weapon}" if attack.use else "")
            if line := injuries.get(name):
                effects = ", ".join(line.effects)
                text += f". {line.lasting_injury}{effects and f' ({effects})'}"
            yield f"{text}."


def _standouts(state: GameState, words: Vocabulary, tracker: AttackTracker) -> list[str]:
    """Those whose attacks removed the most enemies, and then put down or wounded the most."""
    by_actor: dict[str, list[Attack]] = defaultdict(list)
    for attack in tracker.attacks:
        by_actor[attack.action.actor or ""].append(attack)
    harm = {
        actor: (
            sum(each.out_of_action for each in attacks),
            sum(each.serious_injuries for each in attacks),
            sum(each.wounds_lost for each in attacks),
        )
        for actor, attacks in by_actor.items()
    }

    def told(actor: str) -> str:
        removed, downed, wounds = harm[actor]
        victims = [name for name, attack in tracker.felled_by.items() if attack.action.actor == actor]
        named = " and ".join(victims) if removed < 3 else plural(removed, words.model)
        deeds = (
            removed and f"took out {named}",
            downed and not removed and f"put {plural(downed, words.model)} down",
            wounds and f"inflicted {plural(wounds, 'wound')}",
        )
        return f"{actor} ({state.side_of[actor]}) {', and '.join(deed for deed in deeds if deed)}."

    best = sorted((actor for actor in harm if any(harm[actor])), key=harm.__getitem__, reverse=True)
    return [told(actor) for actor in best[:STANDOUTS]]


def _experience(state: GameState, sheet: Sequence[SheetLine]) -> Iterator[str]:
    for side in state.sides:
        if gains := [f"{line.name} {line.xp:+}" for line in sheet if line.side == side and line.xp]:
            yield f"{side}: {', '.join(gains)}."


def _dice(report: Report) -> Iterator[str]:
    """Compares the rolls that each side passed with the number that fair dice would pass."""
    state = report.state
    rolls: dict[str, Rolls] = defaultdict(Rolls)
    for roll in (roll for step in report.steps for roll in step.roll_reports):
        noted = ev.UNNOTED not in roll.roll.faces or roll.roll.total is not None
        if roll.by and roll.passed is not None and noted:
            rolls[state.side_of.get(roll.by, roll.by)].add(roll)
    for side in state.sides:
        if (own := rolls[side]).made:
            counts = f"{side} passed {own.passed} of {plural(own.made, 'roll')}"
            yield f"{counts}, where fair dice pass about {own.expected:.0f}: {_luck(own)}."


def _luck(rolls: Rolls) -> str:
    """Calls dice hot or cold only beyond two standard deviations, which fair dice reach one game in 20."""
    if rolls.made < FEWEST_ROLLS:
        return "too few to judge"
    spread = sqrt(max(rolls.expected * (1 - rolls.expected / rolls.made), 0))
    if abs(rolls.passed - rolls.expected) <= 2 * spread:
        return "ordinary luck"
    return "the dice ran hot" if rolls.passed > rolls.expected else "the dice ran cold"
