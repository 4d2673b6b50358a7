"""Plays the rest of an action with made-up dice, to see which rolls and facts lie ahead."""

from collections.abc import Callable, Sequence
from itertools import takewhile
from typing import Any

from msgspec.structs import astuple, replace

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

    def _lack(self, wanted: RollWanted, target: TargetNumber | None) -> None:
        if len(self.rolls) >= _MOST_ROLLS:
            raise Stop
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
    futures = (Lookahead(auditor, prompter.step, lucky=lucky).rolls for lucky in (True, False))
    return replace(roll, batch=max(min(_batch(roll, ahead) for ahead in futures), 1))


def _batch(roll: RollWanted, ahead: list[RollWanted]) -> int:
    """How many of the next rolls for this purpose are like this one. Others may come between them."""

    def alike(other: RollWanted) -> bool:
        same = (other.logged_as, other.need, other.dice) == (roll.logged_as, roll.need, roll.dice)
        return same and not other.decline and not other.may_reroll

    return len(list(takewhile(alike, (other for other in ahead if other.purpose == roll.purpose))))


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
