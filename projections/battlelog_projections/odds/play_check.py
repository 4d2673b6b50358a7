"""Checks one attack that nobody logged. The prompter asks for its dice, and the audit judges it."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from battlelog_projections.audit.report import NOT_FOLLOWED, RollReport, StepReport, wrong_unless
from battlelog_projections.kernel.target_numbers import totals
from battlelog_projections.odds import situation
from battlelog_projections.odds.attack import ENGAGED, FLESH_WOUND, Attack, statuses_for
from battlelog_projections.recorder.lookahead import Lookahead
from battlelog_projections.recorder.prompter import REROLL, Prompter
from battlelog_projections.recorder.questions import ChoiceWanted, RollWanted
from battlelog_projections.replay import state_paths
from battlelog_projections.replay.describe import describe_outcomes, rolled
from battlelog_projections.replay.steps import Step, step_from
from battlelog_schemas import events as ev

Answer = ev.Rolled | ev.Chose
Claim = bool | ev.Outcome
"""What the table did: it played a die as a pass or a failure, or gave the attack an outcome."""
_SEQ = 4  # After the steps of `Attack.set_up`.


class Verdict(Struct, frozen=True):
    kind: Literal["right", "wrong", "query", "unchecked"]
    text: str

    @property
    def heading(self) -> str:
        return {
            "right": "Played correctly",
            "wrong": "Played wrongly",
            "query": "Wrong, unless a rule that battlelog does not know changes it",
            "unchecked": "This could not be checked",
        }[self.kind]


class PlayCheck:
    """An attack as far as it has been answered. `answers` keeps those given that still fit it, in order."""

    def __init__(self, attack: Attack, answers: Sequence[Answer] = ()) -> None:
        self.attack = attack
        self._auditor = attack.set_up()
        self._action = situation.with_none_stated(attack).action
        self.answers: list[Answer] = []
        self._prompt()
        for answer in answers:
            if answer not in (*self.replies.values(), *self.extras.values()):
                break
            self.answers.append(answer)
            self._prompt()
        # The audit judges whole actions, so the dice still to come are made up. They are never shown.
        self._report = self._audit(Lookahead(self._auditor, self._step, lucky=False).step)

    def _prompt(self) -> None:
        rolls: list[ev.Rolled] = []
        for roll in (answer for answer in self.answers if isinstance(answer, ev.Rolled)):
            rolls = [*(rolls[:-1] if roll.first else rolls), roll]
        choices = [answer for answer in self.answers if isinstance(answer, ev.Chose)]
        self._step = Step(_SEQ, self._action, rolls, choices)
        self._prompter = Prompter(self._auditor, self._step)
        self.question = self._prompter.question

    def _audit(self, step: Step) -> StepReport:
        events = (*step.rolls, *step.choices, *step.written)
        return self._auditor.judge(step_from(_SEQ, events, self._action)).report

    @property
    def replies(self) -> dict[str, Answer]:
        """The answers to the `question`, by their labels."""
        asked = self.question
        if isinstance(asked, ChoiceWanted):
            choices = (ev.Chose(asked.topic, option) for option in asked.options)
            return dict(zip(asked.labels, choices, strict=True))
        return self._faces(asked) if asked else {}

    def _faces(self, asked: RollWanted) -> dict[str, Answer]:
        first_total = self._step.rolls[-1].total if asked.first else None
        unnoted = ev.Rolled(asked.purpose, (ev.UNNOTED,), asked.logged_as, asked.first, None, first_total)
        die = self._auditor.ruleset.die(self._auditor.state, asked.purpose)
        if asked.dice == 1:
            rolls = [replace(unnoted, faces=(face,)) for face in asked.faces]
        else:
            rolls = [replace(unnoted, total=total) for total in totals(die, asked.dice)]
        offered: dict[str, Answer] = {rolled(roll): roll for roll in rolls}
        offered["Forgotten"] = replace(unnoted, faces=(ev.UNNOTED,) * asked.dice)
        return offered | ({"Not rolled": asked.decline} if asked.decline else {})

    @property
    def extras(self) -> dict[str, Answer]:
        """What else the table may have done here. A re-roll is on offer even where no rule allows it."""
        return {
            f"{extra.text} {label}" if extra.pressing and extra.text else label: ev.Chose(extra.topic, option)
            for extra in self._prompter.extras
            if extra.pressing or extra.topic == REROLL
            for option, label in zip(extra.options, extra.labels, strict=True)
        }

    @property
    def dice(self) -> list[RollReport]:
        """The audit's reading of each die so far."""
        given = (each for each in self._report.roll_reports if each.seq <= _SEQ + len(self._step.rolls))
        return sorted(given, key=lambda each: each.seq)

    @property
    def outcome(self) -> str | None:
        """What the dice come to, once they are all in and known."""
        if self.question or self._prompter.unsure or self._prompter.gave_up:
            return None
        told = describe_outcomes(state_paths.difference(self._auditor.state, self._prompter.state))
        failure = ["the charge falls short"] if self._fell_short else ["a miss"] * self._prompter.missed
        return ", ".join(failure + told) or "no effect"

    @property
    def _fell_short(self) -> bool:
        """Whether it is a charge that ended on a failed roll for its length."""
        die = self.tested
        return bool(die and die.target_number and not die.passed and "short" in die.target_number.words[1])

    @property
    def tested(self) -> RollReport | None:
        """The latest known die that had a number to reach, unless it is about to be rolled again."""
        rerolling = isinstance(self.question, RollWanted) and self.question.first
        known = (die for die in reversed(self.dice) if die.target_number and die.passed is not None)
        return None if rerolling else next(known, None)

    @property
    def readings(self) -> dict[str, Claim]:
        """The two ways in which the table could have played the `tested` die."""
        die = self.tested
        if not die or not die.target_number:
            return {}
        labels = (f"{die.roll.purpose} roll played as {word}" for word in die.target_number.words)
        return dict(zip(labels, (True, False), strict=True))

    @property
    def endings(self) -> dict[str, Claim]:
        """The ways in which the table could have ended the attack, once its dice are all in."""
        if self.question:
            return {}
        words, target = self._auditor.ruleset.vocabulary, self.attack.target.model.name
        now = self._prompter.state.models[target].status
        usual = [each for each in statuses_for(self.attack) if each != ENGAGED or not self.attack.ranged]
        statuses = (status for status in words.statuses if status in (*usual, now, *words.down, *words.lost))
        found: dict[str, Claim] = {
            "the charge fell short" if self._fell_short else "it all missed": ev.Missed(),
            "target lost 1 wound": ev.WoundsLost(target, 1),
        }
        if FLESH_WOUND in words.counters:
            found[f"target took a {FLESH_WOUND}"] = ev.CounterChanged(target, FLESH_WOUND, 1)
        return found | {f"target left {status}": ev.StatusChanged(target, status) for status in statuses}

    def verdict(self, claim: Claim | None) -> Verdict | None:
        """Judges what the table did. With no claim there is a verdict only if the play is already illegal."""
        if (found := _finding(self._report)) or claim is None:
            return found
        if not self._report.checked:
            return _unchecked(self._report)
        return self._of_reading(claim) if isinstance(claim, bool) else self._of_ending(claim)

    def _of_reading(self, passed: bool) -> Verdict:
        die = self.tested
        assert die and die.target_number
        words, before = die.target_number.words, self._step.rolls[: die.seq - _SEQ - 1]
        asked = Prompter(self._auditor, replace(self._step, rolls=before)).question
        cited = f" {asked.rule}" if isinstance(asked, RollWanted) else ""
        told = f"{die.by}'s {die.roll.purpose} roll {die.target_number}, rolled {rolled(die.roll)}"
        if passed == die.passed:
            return Verdict("right", f"{told}: {words[not passed]}.{cited}")
        told += f", played as {words[not passed]}. The die says: {words[passed]}."
        if unknown := self._report.unknown:
            return Verdict("query", f"{told} {wrong_unless(unknown)}{cited}")
        return Verdict("wrong", told + cited)

    def _of_ending(self, outcome: ev.Outcome) -> Verdict:
        report = self._audit(replace(self._step, written=[outcome]))
        if found := _finding(report):
            return found
        if not report.checked or self.outcome is None:
            return _unchecked(report)
        status = self._prompter.state.models[self.attack.target.model.name].status
        if isinstance(outcome, ev.StatusChanged) and outcome.status != status:
            unseen = "But something that this page cannot see, such as where they stood, could allow that."
            return Verdict("unchecked", f"The dice give: {self.outcome}. {unseen}")
        return Verdict("right", f"The dice give: {self.outcome}.")


def _finding(report: StepReport) -> Verdict | None:
    for violation in report.violations:
        return Verdict("wrong", f"{violation.message} {violation.rule}")
    return next((Verdict("query", f"{query.message} {query.rule}") for query in report.queries), None)


def _unchecked(report: StepReport) -> Verdict:
    unknown = [gap for gap in report.gaps if gap.why == NOT_FOLLOWED]
    return Verdict(
        "unchecked", " ".join(dict.fromkeys(f"{g.rule}: {g.why}." for g in unknown or report.gaps[-1:]))
    )
