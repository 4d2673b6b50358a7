"""Plays the rest of an action with made-up dice, to see which rolls and facts lie ahead."""

from collections.abc import Callable, Sequence
from typing import Any

from msgspec.structs import astuple, replace

from battlelog_projections.audit import effort
from battlelog_projections.audit.auditor import Auditor
from battlelog_projections.kernel.context import T
from battlelog_projections.kernel.prompts import USUAL_FACES
from battlelog_projections.kernel.target_numbers import TargetNumber
from battlelog_projections.recorder.prompter import Prompter, Stop
from battlelog_projections.recorder.questions import Question, RollWanted
from battlelog_projections.replay.steps import Step
from battlelog_schemas.events import Declared, Face, Fact, Rolled

_MOST_ROLLS = 300


class _Watched(Declared, frozen=True):
    """An action that reports each fact that the rules look for in it."""

    report: Callable[[str], None] | None = None

    def fact(self, name: str) -> Fact | None:
        if self.report:
            self.report(name)
        return super().fact(name)


class Lookahead(Prompter):
    """Each missing die goes well for the actor if `lucky`, and else badly. A choice takes its first option.

    `rolls` and `facts_sought` are those that the rules then asked for.
    """

    def __init__(self, auditor: Auditor[Any], step: Step, *, lucky: bool) -> None:
        self.lucky = lucky
        self.rolls: list[RollWanted] = []
        self.facts_sought: dict[str, None] = {}
        super().__init__(auditor, replace(step, rolls=list(step.rolls)))

    def play(self) -> bool:
        if isinstance(self.marker, Declared):
            self.marker = replace(_Watched(*astuple(self.marker)), report=self._seek)
        return super().play()

    def _seek(self, name: str) -> None:
        self.facts_sought[name] = None

    def fact(self, name: str) -> Fact | None:
        self._seek(name)
        return super().fact(name)

    def _on_missing_roll(self, wanted: RollWanted, target: TargetNumber | None) -> None:
        if len(self.rolls) >= _MOST_ROLLS:
            raise Stop
        effort.pause()
        self.rolls.append(wanted)
        actor = self.marker.actor if isinstance(self.marker, Declared) else None
        own = self.state.side_of.get(wanted.by) == self.state.side_of.get(actor or "")
        high = (self.lucky == own) != bool(target and target.under)
        faces: tuple[Face, ...] = (wanted.faces[-1 if high else 0],) * wanted.dice
        self.step.rolls.append(Rolled(wanted.purpose, faces, wanted.logged_as))

    def _answer(self, topic: str, options: Sequence[T], why: str = "") -> T:
        if any(choice.topic == topic for choice in self._choices):
            return super()._answer(topic, options, why)
        return options[0]


def question_of(auditor: Auditor[Any], prompter: Prompter) -> Question | None:
    """A prompter's question. A roll is given the size of its batch."""
    roll = prompter.question
    if not isinstance(roll, RollWanted) or roll.first or roll.decline:
        return roll
    # A re-roll is logged in place of the latest roll, so dice that may be rolled again come one by one.
    if roll.dice > 1 or roll.may_reroll:
        return roll
    batch = _Batch(auditor, prompter.step, roll, lucky=True).size
    if batch > 1:
        batch = min(batch, _Batch(auditor, prompter.step, roll, lucky=False).size)
    return replace(roll, batch=max(batch, 1))


class _Batch(Lookahead):
    """Counts the next rolls for a purpose that are like `roll`. Others may come between them.

    It stops at the first that is not, since made-up dice would tie a roll-off for ever."""

    def __init__(self, auditor: Auditor[Any], step: Step, roll: RollWanted, *, lucky: bool) -> None:
        self._first = roll
        self.size = 0
        super().__init__(auditor, step, lucky=lucky)

    def _on_missing_roll(self, wanted: RollWanted, target: TargetNumber | None) -> None:
        super()._on_missing_roll(wanted, target)
        roll = self._first
        if wanted.purpose == roll.purpose:
            same = (wanted.logged_as, wanted.need, wanted.dice) == (roll.logged_as, roll.need, roll.dice)
            if not same or wanted.weapon != roll.weapon or wanted.decline or wanted.may_reroll:
                raise Stop
            self.size += 1


def roll_after(auditor: Auditor[Any], prompter: Prompter) -> RollWanted | None:
    """The roll after the pending one, if that may go unnoted because its usual faces change nothing."""
    roll, step = prompter.question, prompter.step
    if not isinstance(roll, RollWanted) or roll.first or roll.decline:
        return None
    faces = auditor.ruleset[USUAL_FACES].get(roll.purpose, ())
    after = [replace(step, rolls=[*step.rolls, Rolled(roll.purpose, (f,), roll.logged_as)]) for f in faces]
    futures = [Lookahead(auditor, each, lucky=True).rolls for each in after]
    if not futures or any(other != futures[0] for other in futures):
        return None
    question = question_of(auditor, Prompter(auditor, after[0]))
    if isinstance(question, RollWanted) and question.purpose != roll.purpose:
        return question
    return None
