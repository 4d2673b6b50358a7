"""The rules context of a live game: it replays the answers so far, and stops at the next question."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import Any, NoReturn

from msgspec.structs import replace

from battlelog_projections.audit.auditor import Auditor
from battlelog_projections.audit.report import wrong_unless
from battlelog_projections.kernel import Rule, target_numbers
from battlelog_projections.kernel.context import RollRequest, RulesContext, T
from battlelog_projections.kernel.prompts import USUAL_FACES, WORDING
from battlelog_projections.kernel.target_numbers import Reroll, TargetNumber, TestResult, total, ways_to_roll
from battlelog_projections.recorder.questions import ChoiceWanted, Extra, Question, RollWanted
from battlelog_projections.replay import state_paths
from battlelog_projections.replay.fold import evolve
from battlelog_projections.replay.state_paths import StatePath
from battlelog_projections.replay.steps import Step
from battlelog_schemas.events import UNNOTED, Chose, Declared, Face, Fact, StatusChanged

REROLL, ALSO_ROLLED, NOT_ROLLED, ALSO_AFFECTED = "re-roll", "add", "not rolled", "also affected"
_PLAIN = {"True": "Yes", "False": "No", "None": "Neither"}


class Stop(Exception):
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
        """What the rules object to."""
        self.gave_up: list[str] = []
        """Why the rules ask for no more dice, where that is a gap in them."""
        self.explanations: list[str] = []
        self.unsure_of_the_table = False
        """Whether the step turns on something that only the players can see, such as a charge's length."""
        self.unknown_names: list[str] = []
        self.stated = self.unsure = False
        self._extras: dict[str, Extra] = {}
        self._wording = self.ruleset[WORDING]
        self._last_fact = ""
        self._presumed: set[StatePath] = set()
        self._unused = list(range(len(step.rolls)))
        self._choices = list(step.choices)
        self._times_offered: Counter[str] = Counter()
        self._decline: Chose | None = None
        try:
            self.play()
        except Stop:
            pass
        except Exception:  # noqa: BLE001 - our own bug must not hold up a game, and the audit reports it
            self.gave_up.append("battlelog could not follow this action. Enter its outcome yourself.")
            self.unsure = True

    @property
    def extras(self) -> list[Extra]:
        return list(self._extras.values())

    def _ask(self, question: Question) -> NoReturn:
        self.question = question
        raise Stop

    def _offer(
        self, topic: str, option: str, *, legal: bool = True, asking: str | None = None, label: str = ""
    ) -> bool:
        """Whether the table has chosen this extra. Until it does, the extra is on offer.

        It is pressed on the players if the ruleset words it, or if `asking` gives its question.
        """
        if Chose(topic, option) in self.step.choices:
            return True
        asking = self._wording.get(topic) if asking is None else asking
        empty = Extra(topic, (), legal, pressing=asking is not None, text=topic if asking is None else asking)
        extra = self._extras.get(key := f"{topic} {legal}", empty)
        if option not in extra.options:
            labels = (*extra.labels, label or option)
            self._extras[key] = replace(extra, options=(*extra.options, option), labels=labels)
        return False

    def _numbered(self, topic: str) -> str:
        """Tells apart the times that one thing comes up in a step: "Aim", then "Aim, no. 2"."""
        self._times_offered[topic] += 1
        times = self._times_offered[topic]
        return topic if times == 1 else f"{topic}, no. {times}"

    def fact(self, name: str) -> Fact | None:
        self._last_fact = name
        return super().fact(name)

    # Dice

    def _take_roll(
        self, request: RollRequest, dice: int, target: TargetNumber | None, may_reroll: bool
    ) -> int:
        rolls, names = self.step.rolls, (self.name_to_log(request), request.about)
        fitting = [i for i in self._unused if rolls[i].purpose == request.purpose and rolls[i].about in names]
        if not fitting:
            self._on_missing_roll(
                replace(self._describe_roll(request, dice, target), may_reroll=may_reroll), target
            )
            fitting = [len(self.step.rolls) - 1]
            self._unused += fitting
        self._unused.remove(fitting[0])
        # What was presumed for an earlier roll can still be changed, but is no longer pressed.
        self._extras = {k: e if e.text else replace(e, pressing=False) for k, e in self._extras.items()}
        self._decline = None
        return fitting[0]

    def _on_missing_roll(self, wanted: RollWanted, target: TargetNumber | None) -> None:
        """Stops for a roll that the step lacks. A subclass may add the roll to the step instead."""
        self._ask(wanted)

    def _faces(
        self, purpose: str, faces: tuple[Face, ...], summed: int | None, dice: int
    ) -> tuple[Face, ...]:
        """A roll's faces or, if only their sum was noted, some that make it."""
        ways = ways_to_roll(self.ruleset.die(self.state, purpose), dice, summed) if summed else []
        return ways[0] if ways else faces

    def _describe_roll(
        self, request: RollRequest, dice: int, target: TargetNumber | None, first: tuple[Face, ...] = ()
    ) -> RollWanted:
        die = self.ruleset.die(self.state, request.purpose)
        faces = tuple(dict.fromkeys(die.faces))
        summed = target_numbers.totals(die, dice) if dice > 1 else ()
        return RollWanted(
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
            passing_totals=tuple(each for each in summed if target and target.passes(each)),
            first=first,
            decline=self._decline,
            weapon=self._weapon_rolled_for(request.purpose),
        )

    def _weapon_rolled_for(self, purpose: str) -> str | None:
        several = isinstance(self.marker, Declared) and len(self.marker.weapons) > 1
        to_hit = several and self.ruleset.vocabulary.purposes[purpose].role == "hit"
        return self.current_weapon.weapon if to_hit and self.current_weapon else None

    def _roll_name(self, index: int) -> str:
        """Names one of the step's rolls: "the hit die", then "hit die no. 2"."""
        purpose = self.step.rolls[index].purpose
        number = self._count(purpose, index + 1)
        return f"the {purpose} die" if number == 1 else f"{purpose} die no. {number}"

    def _count(self, purpose: str, among_first: int) -> int:
        return sum(roll.purpose == purpose for roll in self.step.rolls[:among_first])

    def _offer_reroll(
        self, request: RollRequest, index: int, dice: int, target: TargetNumber | None, legal: bool
    ) -> None:
        """Offers to re-roll the latest roll only, since a re-roll is logged in its place."""
        roll = self.step.rolls[index]
        latest = index == len(self.step.rolls) - 1
        name, asking = self._roll_name(index), "" if legal else None
        offered = latest and not roll.first
        if offered and self._offer(REROLL, name, legal=legal, asking=asking, label=f"Re-roll {name}"):
            self._ask(self._describe_roll(request, dice, target, roll.faces))

    def _test(self, request: RollRequest, target: TargetNumber, reroll: Reroll) -> TestResult:
        index = self._take_roll(request, target.dice, target, reroll is not None)
        roll, topic = self.step.rolls[index], f"play {self._roll_name(index)} as"
        faces = self._faces(roll.purpose, roll.faces, roll.total, target.dice)
        if UNNOTED in faces:
            return self._unnoted(request, target, topic)
        natural = total(faces)
        passed = target.passes(natural)
        legal = target_numbers.may_reroll(reroll, passed, ones=natural == target.dice)
        self._offer_reroll(request, index, target.dice, target, legal=legal)
        if self._offer(topic, target.words[passed], legal=False):
            passed, self.stated = not passed, True
        first_passed = target.passes(roll.first_total or total(roll.first)) if roll.first else None
        return TestResult(passed, natural, faces, first_passed)

    def _unnoted(self, request: RollRequest, target: TargetNumber, topic: str) -> TestResult:
        passed = self._stated_answer(topic, target.words) == target.words[0]
        possible = target_numbers.totals(self.ruleset.die(self.state, request.purpose), target.dice)
        fitting = [natural for natural in possible if target.passes(natural) == passed] or [target.target]
        return TestResult(passed, min(fitting, key=lambda natural: abs(natural - target.target)))

    def _roll(self, request: RollRequest, dice: int, reroll: Collection[Face]) -> tuple[Face, ...]:
        index = self._take_roll(request, dice, None, bool(reroll))
        roll = self.step.rolls[index]
        faces = self._faces(roll.purpose, roll.faces, roll.total, dice)
        if UNNOTED not in faces:
            self._offer_reroll(request, index, dice, None, legal=faces[0] in reroll)
            return faces
        self.unsure |= request.purpose not in self.ruleset[USUAL_FACES]
        return (Counter(self.ruleset.die(self.state, request.purpose).faces).most_common(1)[0][0],) * dice

    def optional_roll(self, purpose: str, about: str, *, advisable: bool = True) -> bool:
        roll = self._numbered(f"{purpose} roll for {about}")
        if not advisable or self.unsure:
            return self._offer(ALSO_ROLLED, roll)
        decline = Chose(NOT_ROLLED, roll)
        self._decline = None if decline in self.step.choices else decline
        return self._decline is not None

    def who_rolls(self, purpose: str, candidates: Sequence[str]) -> list[str]:
        return [name for name in candidates if self._offer(f"{purpose} roll for", name)]

    def rolled_for(self, purpose: str) -> list[str]:
        topic = f"share the {purpose} rolls with"
        if any(roll.purpose == purpose for roll in self.step.rolls):
            return [choice.option for choice in self.step.choices if choice.topic == topic]
        return [name for name in self._bystanders() if self._offer(topic, name)]

    def named_in_log(self) -> list[str]:
        # Rules look here just after finding that the fact which would name these models is absent.
        asking = self._wording.get(self._last_fact)
        return [name for name in self._bystanders() if self._offer(ALSO_AFFECTED, name, asking=asking)]

    def _bystanders(self) -> list[str]:
        action, gone = self.marker, self.ruleset.vocabulary.gone
        named = (action.actor, action.target) if isinstance(action, Declared) else ()
        return [n for n, piece in self.state.models.items() if n not in named and piece.status not in gone]

    # What the dice do not decide

    def _label(self, topic: str, option: object) -> str:
        return self._wording.get(f"{topic}: {option}") or _PLAIN.get(str(option), str(option))

    def _answer(self, topic: str, options: Sequence[T], why: str = "") -> T:
        choice = next((choice for choice in self._choices if choice.topic == topic), None)
        if choice is None:
            text = self._wording.get(topic) or (f"{topic}: {why}" if why else f"{topic}?")
            labels = tuple(self._label(topic, option) for option in options)
            self._ask(ChoiceWanted(topic, tuple(map(str, options)), text, labels))
        self._choices.remove(choice)
        chosen = [option for option in options if str(option) == choice.option]
        self.unsure |= not chosen
        return (chosen or options)[0]

    def _stated_answer(self, topic: str, options: Sequence[T], why: str = "") -> T:
        self.stated = True
        return self._answer(topic, options, why)

    def choose(self, topic: str, options: Sequence[T]) -> T:
        named = (choice.option for choice in self.step.choices if choice.topic == ALSO_AFFECTED)
        if True in options and False in options and any(topic.startswith(f"{name} is ") for name in named):
            return options[options.index(True)]  # Naming the model has answered this already.
        return self._answer(topic, options) if len(options) > 1 else options[0]

    def unknown(self, rule: Rule, why: str, options: Sequence[T], *, presume: bool = False) -> T:
        """What the audit would presume is presumed here too, so that it costs no tap."""
        if len(options) < 2:
            return options[0]
        if not presume and options[0] is True and (label := self._wording.get(f"{rule.name}: False")):
            self.stated = self.unsure_of_the_table = True
            return self._presume(rule.name, options[0], {options[1]: label})
        if not presume:
            self.unsure_of_the_table = True
            return self._stated_answer(rule.name, options, why)
        if options[0] != 0:
            return options[0]
        if_so = f"{rule.name}: {self._wording.get(why, why)}"
        labels = {
            n: self._wording.get(f"{rule.name}: {n}") or (if_so if n is True else f"{rule.name} +{n}")
            for n in options[1:4]
        }
        return self._presume(self._numbered(rule.name), options[0], labels)

    def _presume(self, topic: str, usual: T, others: dict[T, str]) -> T:
        """Returns `usual`, unless the table has picked one of the others by its label."""
        for option in others:
            if Chose(topic, str(option)) in self.step.choices:
                self.stated = True
                return option
        for option, label in others.items():
            self._offer(topic, str(option), asking="", label=label)
        return usual

    def resolve_uncertain(self, *paths: StatePath) -> None:
        """With moves unlogged, lets the table say that a target has stood up since."""
        target = self.marker.target if isinstance(self.marker, Declared) else None
        for path in paths:
            if path.subject == target and path not in self._presumed and self._may_have_stood(path):
                self._presumed.add(path)
                label = f"{target} is no longer {state_paths.read(self.state, path)}"
                if self._presume(f"{target} has stood up", False, {True: label}):
                    self._stand_up(path)

    def _may_have_stood(self, path: StatePath) -> bool:
        if self.state.detail != "attacks" or path.aspect != "status" or path not in self.doubts:
            return False
        recorded, words = state_paths.read(self.state, path), self.ruleset.vocabulary
        possible = self.ruleset.possible_values(self.state, path)
        return recorded not in (words.statuses[0], *words.down) and words.statuses[0] in possible

    def _stand_up(self, path: StatePath) -> None:
        self.stated = True
        self._extras.pop(f"{path.subject} has stood up True", None)
        evolve(self.state, StatusChanged(path.subject, self.ruleset.vocabulary.statuses[0]))

    def unsupported(self, what: str) -> None:
        self.gave_up.append(f'The rules here do not know "{what}". Set the outcome yourself.')

    def explain(self, rule: Rule, message: str) -> None:
        self.explanations.append(f"{message} {rule}")

    def unknown_abilities(self, names: Iterable[str]) -> None:
        self.unknown_names += [name for name in names if name not in self.unknown_names]

    @property
    def guessing(self) -> bool:
        return self.unsure

    def fault(self, rule: Rule, message: str, *, doubt: StatePath | None = None) -> None:
        if doubt and self._may_have_stood(doubt):
            self._stand_up(doubt)  # The action shows that it has.
        if not self.unsure and doubt not in self.doubts:
            unless = f" {wrong_unless(self.unknown_names)}" if self.unknown_names else ""
            self.advice.append(f"{message}{unless} {rule}")
