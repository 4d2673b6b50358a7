"""The rules context of a live game: it replays the answers so far, and stops at the next question."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import Any, NoReturn

from battlelog_projections.audit.auditor import Auditor
from battlelog_projections.kernel import Rule, target_numbers
from battlelog_projections.kernel.context import RollRequest, RulesContext, T
from battlelog_projections.kernel.target_numbers import Reroll, TargetNumber, TestResult, total
from battlelog_projections.recorder.questions import ChoiceWanted, Extra, Question, RollWanted
from battlelog_projections.replay.state_paths import StatePath
from battlelog_projections.replay.steps import Step
from battlelog_schemas.events import UNNOTED, Chose, Declared, Face

REROLL, ALSO_ROLLED, NOT_ROLLED, ALSO_AFFECTED = "re-roll", "add", "not rolled", "also affected"


class _Stop(Exception):
    """The rules can go no further without an answer."""


class Prompter(RulesContext[Any]):
    """Plays one step. `stated` means that the players said something the dice do not show, and `unsure`
    that they skipped something on which the rest depends."""

    def __init__(self, auditor: Auditor[Any], step: Step) -> None:
        super().__init__(auditor.ruleset, auditor.state, auditor.rules_state, step.marker, step.seq)
        self.step = step
        self.doubts = auditor.doubts
        self.question: Question | None = None
        self.advice: list[str] = []
        self.stated = self.unsure = False
        self._extras: dict[tuple[str, bool], dict[str, None]] = {}
        self._unused = list(range(len(step.rolls)))
        self._choices = list(step.choices)
        self._offers: Counter[str] = Counter()
        self._decline: Chose | None = None
        try:
            self.play()
        except _Stop:
            pass
        except Exception:  # noqa: BLE001 - our own bug must not hold up a game, and the audit reports it
            self.advice.append("battlelog could not follow this action. Enter its outcome yourself.")
            self.unsure = True

    @property
    def extras(self) -> list[Extra]:
        return [Extra(topic, tuple(options), legal) for (topic, legal), options in self._extras.items()]

    def _ask(self, question: Question) -> NoReturn:
        self.question = question
        raise _Stop

    def _extra(self, topic: str, option: str, *, legal: bool = True) -> bool:
        """Whether the table has chosen this extra. Until it does, the extra is on offer."""
        if Chose(topic, option) in self.step.choices:
            return True
        self._extras.setdefault((topic, legal), {})[option] = None
        return False

    # Dice

    def _take_roll(self, request: RollRequest, dice: int, target: TargetNumber | None = None) -> int:
        rolls, names = self.step.rolls, (self.name_to_log(request), request.about)
        fitting = [i for i in self._unused if rolls[i].purpose == request.purpose and rolls[i].about in names]
        if not fitting:
            self._ask_roll(request, dice, target)
        self._unused.remove(fitting[0])
        self._decline = None
        return fitting[0]

    def _ask_roll(
        self, request: RollRequest, dice: int, target: TargetNumber | None, first: tuple[Face, ...] = ()
    ) -> NoReturn:
        die = self.ruleset.die(self.state, request.purpose)
        faces = tuple(dict.fromkeys(die.faces))
        wanted = RollWanted(
            request.purpose,
            request.by,
            request.about,
            self.name_to_log(request),
            die.name,
            faces,
            dice,
            str(request.rule),
            number=self._count(request.purpose, len(self.step.rolls)) + (not first),
            need=str(target) if target else None,
            passing=tuple(f for f in faces if target and dice == 1 and target.passes(total((f,)))),
            first=first,
            decline=self._decline,
        )
        self._ask(wanted)

    def _roll_name(self, index: int) -> str:
        """Names one of the step's rolls: "the hit die", then "hit die no. 2"."""
        purpose = self.step.rolls[index].purpose
        number = self._count(purpose, index + 1)
        return f"the {purpose} die" if number == 1 else f"{purpose} die no. {number}"

    def _count(self, purpose: str, among_first: int) -> int:
        return sum(roll.purpose == purpose for roll in self.step.rolls[:among_first])

    def _offer_reroll(
        self, request: RollRequest, index: int, target: TargetNumber | None, legal: bool
    ) -> None:
        """Offers to re-roll the latest roll only, since a re-roll is logged in its place."""
        roll = self.step.rolls[index]
        latest = index == len(self.step.rolls) - 1
        if latest and not roll.first and self._extra(REROLL, self._roll_name(index), legal=legal):
            self._ask_roll(request, len(roll.faces), target, roll.faces)

    def _test(self, request: RollRequest, target: TargetNumber, reroll: Reroll) -> TestResult:
        index = self._take_roll(request, target.dice, target)
        roll, topic = self.step.rolls[index], f"play {self._roll_name(index)} as"
        if UNNOTED in roll.faces:
            return self._unnoted(request, target, topic)
        natural = total(roll.faces)
        passed = target.passes(natural)
        legal = target_numbers.may_reroll(reroll, passed, ones=natural == target.dice)
        self._offer_reroll(request, index, target, legal=legal)
        if self._extra(topic, target.words[passed], legal=False):
            passed, self.stated = not passed, True
        first_passed = target.passes(total(roll.first)) if roll.first else None
        return TestResult(passed, natural, roll.faces, first_passed)

    def _unnoted(self, request: RollRequest, target: TargetNumber, topic: str) -> TestResult:
        passed = self._stated_answer(topic, target.words) == target.words[0]
        possible = target_numbers.totals(self.ruleset.die(self.state, request.purpose), target.dice)
        fitting = [natural for natural in possible if target.passes(natural) == passed] or [target.target]
        return TestResult(passed, min(fitting, key=lambda natural: abs(natural - target.target)))

    def _roll(self, request: RollRequest, dice: int, reroll: Collection[Face]) -> tuple[Face, ...]:
        index = self._take_roll(request, dice)
        faces = self.step.rolls[index].faces
        if UNNOTED not in faces:
            self._offer_reroll(request, index, None, legal=faces[0] in reroll)
            return faces
        self.unsure = True
        return (Counter(self.ruleset.die(self.state, request.purpose).faces).most_common(1)[0][0],) * dice

    def optional_roll(self, purpose: str, about: str, *, advisable: bool = True) -> bool:
        roll = f"{purpose} roll for {about}"
        self._offers[roll] += 1
        roll += f", no. {self._offers[roll]}" if self._offers[roll] > 1 else ""
        if not advisable or self.unsure:
            return self._extra(ALSO_ROLLED, roll)
        decline = Chose(NOT_ROLLED, roll)
        self._decline = None if decline in self.step.choices else decline
        return self._decline is not None

    def who_rolls(self, purpose: str, candidates: Sequence[str]) -> list[str]:
        return [name for name in candidates if self._extra(f"{purpose} roll for", name)]

    def rolled_for(self, purpose: str) -> list[str]:
        topic = f"share the {purpose} rolls with"
        if any(roll.purpose == purpose for roll in self.step.rolls):
            return [choice.option for choice in self.step.choices if choice.topic == topic]
        return [name for name in self._bystanders() if self._extra(topic, name)]

    def named_in_log(self) -> list[str]:
        return [name for name in self._bystanders() if self._extra(ALSO_AFFECTED, name)]

    def _bystanders(self) -> list[str]:
        action, gone = self.marker, self.ruleset.vocabulary.gone
        named = (action.actor, action.target) if isinstance(action, Declared) else ()
        return [n for n, piece in self.state.models.items() if n not in named and piece.status not in gone]

    # What the dice do not decide

    def _answer(self, topic: str, options: Sequence[T]) -> T:
        choice = next((choice for choice in self._choices if choice.topic == topic), None)
        if choice is None:
            self._ask(ChoiceWanted(topic, tuple(map(str, options))))
        self._choices.remove(choice)
        chosen = [option for option in options if str(option) == choice.option]
        self.unsure |= not chosen
        return (chosen or options)[0]

    def _stated_answer(self, topic: str, options: Sequence[T]) -> T:
        self.stated = True
        return self._answer(topic, options)

    def choose(self, topic: str, options: Sequence[T]) -> T:
        return self._answer(topic, options) if len(options) > 1 else options[0]

    def unknown(self, rule: Rule, why: str, options: Sequence[T], *, presume: bool = False) -> T:
        """What the audit would presume is presumed here too, so that it costs no tap."""
        return options[0] if presume or len(options) < 2 else self._stated_answer(rule.name, options)

    @property
    def guessing(self) -> bool:
        return self.unsure

    def fault(self, rule: Rule, message: str, *, doubt: StatePath | None = None) -> None:
        if not self.unsure and doubt not in self.doubts:
            self.advice.append(f"{message} {rule}")
