"""The table that rules are played on.

A rule is a plain function of a Table. It asks the table for dice and tells it what follows, and never knows
whether the dice come from a log, a random generator, a phone or an enumeration of every face.
"""

import copy
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Hashable, Sequence
from typing import Generic, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from battlelog_projections.kernel.citation import Rule
from battlelog_projections.kernel.ruleset import Ruleset, S
from battlelog_projections.kernel.target_numbers import Reroll, TargetNumber, TestResult, total
from battlelog_projections.replay import state_paths
from battlelog_projections.replay.fold import evolve
from battlelog_projections.replay.state import GameState, Point
from battlelog_projections.replay.state_paths import StatePath
from battlelog_schemas.events import Declared, Face, Fact, Marker, Outcome, Scope, WeaponUse

T = TypeVar("T")
Aim = Callable[[], Point]


class CannotFollow(Exception):
    """Raised by a rule that can take a step no further, once it has said why."""


class Request(Struct, frozen=True):
    """A roll that is due. `by` rolls it; `about` is whom it concerns, and the name it may be logged under."""

    purpose: str
    rule: Rule
    by: str
    about: str


class RulesContext(ABC, Generic[S]):
    """Works on its own copies of the state and the memory, so an attempt at a step can be thrown away."""

    doubts: frozenset[StatePath] = frozenset()
    """The values that unlogged play or an earlier mistake may have changed."""
    governing = Rule("Sequence of play")
    """The rule cited for a roll or an outcome that has no place in this step."""

    def __init__(
        self, ruleset: Ruleset[S], state: GameState, rules_state: S, marker: Marker, seq: int = 0
    ) -> None:
        self.ruleset = ruleset
        self.state = state.fork()
        self.rules_state = copy.copy(rules_state)
        self.marker = marker
        self.facts = marker.facts if isinstance(marker, Declared) else ()
        self.seq = seq
        self.wielding: WeaponUse | None = None
        """The weapon that the rolls and tallies from now on belong to."""
        self.missed = False
        """Set when an attack hits nothing."""
        evolve(self.state, marker)

    def play(self) -> bool:
        """Carry out the step. False if the rules could not follow it to its end."""
        try:
            self.ruleset.play(self, self.marker)
        except CannotFollow:
            return False
        return True

    def setting(self, name: str) -> str:
        return self.ruleset.setting(self.state, name)

    def usual_subject(self, purpose: str) -> str | None:
        """Whom a roll concerns if the log names nobody."""
        if not isinstance(action := self.marker, Declared):
            return None
        concerns_target = self.ruleset.vocabulary.purposes[purpose].concerns_target
        return action.target if concerns_target and action.target else action.actor

    def name_to_log(self, request: Request) -> str | None:
        """None where a roll needs no name: it concerns the usual subject, or is the actor's against the
        target."""
        action = self.marker
        at_target = (
            isinstance(action, Declared)
            and request.about == action.target
            and request.by in (action.actor, *self.state.members.get(action.actor or "", ()))
        )
        return None if at_target or request.about == self.usual_subject(request.purpose) else request.about

    # Reading the state. An audit tries every value that one in doubt could have.

    def read(self, path: StatePath) -> state_paths.Value:
        self.resolve_uncertain(path)
        return state_paths.read(self.state, path)

    def status(self, model: str) -> str:
        if self.doubts:
            self.resolve_uncertain(state_paths.status(model))
        return self.state.models[model].status

    def wounds(self, model: str) -> int:
        """The Wounds that a model has left."""
        if self.doubts:
            self.resolve_uncertain(state_paths.wounds(model))
        return self.state.models[model].wounds

    def has(self, subject: str, condition: str) -> bool:
        scope = self._scope(subject, self.ruleset.vocabulary.conditions.get(condition))
        if self.doubts:
            self.resolve_uncertain(state_paths.condition(subject, condition, scope))
        return condition in self.state.pieces(scope)[subject].conditions

    def count(self, subject: str, counter: str) -> int:
        scope = self._scope(subject, self.ruleset.vocabulary.counters.get(counter))
        if self.doubts:
            self.resolve_uncertain(state_paths.counter(subject, counter, scope))
        return self.state.pieces(scope)[subject].counters.get(counter, 0)

    def condition_path(self, subject: str, condition: str) -> StatePath:
        scope = self._scope(subject, self.ruleset.vocabulary.conditions.get(condition))
        return state_paths.condition(subject, condition, scope)

    def _scope(self, subject: str, declared: Scope | None) -> Scope:
        """A model outside any unit holds a unit's conditions and counters itself."""
        return "side" if declared == "side" else "unit" if subject in self.state.units else "model"

    def fact(self, name: str) -> Fact | None:
        """A fact that this step declares, such as `full cover`."""
        return self.marker.fact(name) if self.facts and isinstance(self.marker, Declared) else None

    # Dice

    def test(
        self,
        purpose: str,
        rule: Rule,
        need: TargetNumber,
        by: str,
        about: str | None = None,
        reroll: Reroll = None,
    ) -> TestResult:
        """Roll against a number, and return how it stands: as the table played it, right or wrong."""
        return self._test(Request(purpose, rule, by, about or by), self.modified(purpose, need, by), reroll)

    def modified(self, purpose: str, need: TargetNumber, by: str) -> TargetNumber:
        """A need with the declared effects that bear on it. `test` adds them itself."""
        declared = self.declared(purpose, by)
        return replace(need, modifiers=(*need.modifiers, *declared)) if declared else need

    def declared(self, key: str, subject: str) -> list[tuple[str, int]]:
        """What tactics cards and scenario rules add to a purpose or a characteristic."""
        if not self.state.effects:
            return []
        model = self.state.profiles.get(subject)
        names = {subject, self.state.side_of.get(subject), model.unit if model else None}
        return [
            (effect.name, effect.modifiers[key])
            for effect in self.state.effects
            if key in effect.modifiers and (not effect.subjects or names.intersection(effect.subjects))
        ]

    def face(
        self, purpose: str, rule: Rule, by: str, about: str | None = None, reroll: Collection[Face] = ()
    ) -> Face:
        """Roll one die for what it shows. The faces in `reroll` may be rolled again."""
        return self._roll(Request(purpose, rule, by, about or by), 1, reroll)[0]

    def number(self, purpose: str, rule: Rule, by: str, about: str | None = None, dice: int = 1) -> int:
        """Roll dice for their total."""
        return total(self._roll(Request(purpose, rule, by, about or by), dice, ()))

    @abstractmethod
    def _test(self, request: Request, need: TargetNumber, reroll: Reroll) -> TestResult: ...

    @abstractmethod
    def _roll(self, request: Request, dice: int, reroll: Collection[Face]) -> tuple[Face, ...]: ...

    def offered(self, purpose: str, about: str, *, wise: bool = True) -> bool:
        """Whether a roll that may be left out is made. `wise` is what a sensible player would do."""
        return wise

    def rolled_for(self, purpose: str) -> list[str]:
        """Who the log says made such a roll, where only positions could tell the rules who had to."""
        return []

    def dice_left(self, purpose: str, about: str | None = None) -> int | None:
        """How many such rolls a finished log has yet to use. None where dice are still being rolled."""
        return None

    def stated(self, path: StatePath) -> state_paths.Value:
        """The value that the step's written outcomes give a slot, if any. It shows what a player chose."""
        return None

    def played_as(self, due: T, written: Sequence[T], rule: Rule, why: Callable[[T], str]) -> T:
        """A result read off a chart. An audit may find it misread as one of those `written` in the log."""
        return due

    def named_in_log(self) -> list[str]:
        """The models that this step's rolls and written outcomes name."""
        return []

    def ask_who(self, purpose: str, candidates: Sequence[str]) -> list[str]:
        """Which of these made a roll that only positions could have demanded of them."""
        return [name for name in self.rolled_for(purpose) if name in candidates]

    def forbid_roll(self, purpose: str, rule: Rule, why: str, by: str, about: str | None = None) -> bool:
        """No such roll is allowed. True if the table made it all the same and played it as a success."""
        return False

    # What the dice do not decide

    def choose(self, topic: str, options: Sequence[T]) -> T:
        """A player's choice, the likeliest first. An audit accepts any that fits the log."""
        return options[0]

    def preferred(self, topic: str, options: Sequence[T]) -> T | None:
        """A choice that the dice cannot show, so an audit tries none: None if the log does not state it."""
        return self.choose(topic, options)

    def unknown(self, rule: Rule, why: str, options: Sequence[T], *, presume: bool = False) -> T:
        """Something that the log does not say. A step is wrong only if it is wrong under every option.

        With `presume`, outcomes are filled in from the first option that fits, not just where all agree.
        """
        return options[0]

    @property
    def guessing(self) -> bool:
        """Whether this step has so far relied on something unknown."""
        return False

    def doubted(self, path: StatePath) -> bool:
        return path in self.doubts

    def resolve_uncertain(self, *needed: StatePath) -> None:
        """Call before relying on values that may be in doubt: an audit then tries each that they could
        have."""

    def move(
        self, model: str, inches: float, rule: Rule, aim: Aim | None = None, *, may: bool = False
    ) -> None:
        """A model moves up to `inches`. `aim` says where to when the rules, not the player, decide that.

        Without positions nothing is kept. With `may`, a log that shows no move means the model stayed.
        """
        if self.state.models[model].position is not None and not may:
            self.set(state_paths.position(model), aim() if aim else None, rule)

    # What follows

    def apply(self, outcome: Outcome, rule: Rule) -> None:
        evolve(self.state, outcome)

    def set(self, path: StatePath, value: state_paths.Value, rule: Rule) -> None:
        before = state_paths.read(self.state, path)
        if before != value:
            self.apply(state_paths.change(path, before, value), rule)

    def set_condition(self, subject: str, condition: str, rule: Rule, *, on: bool = True) -> None:
        self.set(self.condition_path(subject, condition), on, rule)

    @abstractmethod
    def fault(self, rule: Rule, message: str, *, doubt: StatePath | None = None) -> None:
        """The step breaks a rule; carry on as the table did. `doubt` stops one slip being blamed again."""

    def overdue(self, rule: Rule, message: str, seq: int | None = None) -> None:
        """A mistake of its own that only shows now, such as a skipped test. `seq` is where, if not here."""
        self.fault(rule, message)

    def expect(self, purpose: str, rule: Rule, why: Callable[[], str]) -> None:
        """Say how many such rolls are due and why, for a finding that there were more or fewer."""

    def withdraw(self, message: str) -> None:
        """A finding made with this message since the round began turns out to have been no mistake."""

    def unchecked(self, rule: Rule, why: str) -> None:
        """A rule applies here that the log gives no means to check."""

    def unsupported(self, what: str) -> None:
        """Something unknown to the rules takes part, so whatever goes wrong from here on is no one's
        fault."""

    def tally(self, what: str, target: str, count: int = 1) -> None:
        """Count `hits`, `wounds` or `unsaved` wounds for the statistics."""

    def checkpoint(self, key: Callable[[], Hashable]) -> None:
        """Promise that the rest of the step depends only on the state and `key`, which lets odds merge
        paths."""
