"""`RulesContext`, through which a rule reads the state, rolls dice and reports what follows.

A rule is a plain function of a context. It never knows whether the dice come from a log, a random generator,
a phone or an enumeration of every face: each of those is a subclass. See docs/development/rules-engine.md.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from typing import Generic, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from battlelog_projections.kernel import common_actions
from battlelog_projections.kernel.citation import Rule
from battlelog_projections.kernel.ruleset import Ruleset, S
from battlelog_projections.kernel.scenarios import journal
from battlelog_projections.kernel.target_numbers import Reroll, TargetNumber, TestResult, total
from battlelog_projections.replay import state_paths
from battlelog_projections.replay.fold import evolve
from battlelog_projections.replay.state import GameState, Point
from battlelog_projections.replay.state_paths import StatePath
from battlelog_schemas.events import (
    ConditionChanged,
    Declared,
    Face,
    Fact,
    GameEnded,
    Marker,
    Outcome,
    Scope,
    WeaponUse,
)

T = TypeVar("T")
Aim = Callable[[], Point]


class CannotFollow(Exception):
    """Stops a step that the rules cannot take further. The rule reports why before raising it."""


class RollRequest(Struct, frozen=True, gc=False):
    """A roll that is due. `by` makes it, and `about` is the model or side that it affects."""

    purpose: str
    rule: Rule
    by: str
    about: str


class RulesContext(ABC, Generic[S]):
    """One run of one step. It works on copies of the state and `rules_state`, so it can be discarded."""

    # Rules read these all the time, and CPython is slower to find attributes in an object that has over 30.
    __slots__ = (
        "__dict__", "current_weapon", "evaded", "facts", "marker", "missed", "rules_state", "ruleset",
        "scenario", "seq", "state",
    )  # fmt: skip

    doubts: frozenset[StatePath] = frozenset()
    """The paths whose values are in doubt: unlogged play or an earlier mistake may have changed them."""
    merges_runs = False
    """Whether checkpoints matter. They do only to the odds."""
    default_rule = Rule("Sequence of play")
    """The rule to cite for a surplus roll or outcome in this step."""

    def __init__(
        self, ruleset: Ruleset[S], state: GameState, rules_state: S, marker: Marker, seq: int = 0
    ) -> None:
        self.ruleset = ruleset
        self.state = state.fork()
        self.rules_state = replace(rules_state)
        self.marker = marker
        self.scenario = ruleset.scenario(state.opened)
        self.facts = marker.facts if isinstance(marker, Declared) else ()
        self.seq = seq
        self.current_weapon: WeaponUse | None = None
        """The weapon to which later rolls and tallies are credited."""
        self.missed = False
        """Set when an attack hits nothing."""
        self.evaded = False
        """Set when an attack fails in another way that players may call a miss, as by a dodge."""
        evolve(self.state, marker)

    def play(self) -> bool:
        """Plays the step. Returns False if the rules could not follow it to its end."""
        if self.scenario:
            journal.follow(self, self.scenario)
        if isinstance(self.marker, Declared) and common_actions.handles(self.ruleset, self.marker):
            return common_actions.play(self, self.marker)
        try:
            self.ruleset.play(self, self.marker)
            if type(self.marker) is GameEnded:
                self.ruleset.judge_result(self, self.marker)
        except CannotFollow:
            return False
        return True

    def setting(self, name: str) -> str:
        return self.ruleset.setting(self.state, name)

    def usual_subject(self, purpose: str) -> str | None:
        """The model that a roll affects when the log names nobody."""
        if not isinstance(action := self.marker, Declared):
            return None
        concerns_target = self.ruleset.vocabulary.purposes[purpose].concerns_target
        return action.target if concerns_target and action.target else action.actor

    def name_to_log(self, request: RollRequest) -> str | None:
        """The name to log a roll under. None if it is the usual subject's, or the actor's at its target."""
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
        """Where a condition or counter is kept. A model outside any unit keeps a unit's itself."""
        return "side" if declared == "side" else "unit" if subject in self.state.units else "model"

    def fact(self, name: str) -> Fact | None:
        """A fact that this step declares, such as `full cover`."""
        return self.marker.fact(name) if self.facts and isinstance(self.marker, Declared) else None

    # Dice

    def test(
        self,
        purpose: str,
        rule: Rule,
        target_number: TargetNumber,
        by: str,
        about: str | None = None,
        reroll: Reroll = None,
    ) -> TestResult:
        """Rolls against a target number. An audit gets the result as it was played, right or wrong."""
        request = RollRequest(purpose, rule, by, about or by)
        return self._test(request, self.with_effects(purpose, target_number, by), reroll)

    def with_effects(self, purpose: str, target_number: TargetNumber, by: str) -> TargetNumber:
        """Adds the modifiers of declared effects to a target number. `test` does this itself."""
        if self.state.effects and (added := self.effect_modifiers(purpose, by)):
            return replace(target_number, modifiers=(*target_number.modifiers, *added))
        return target_number

    def effect_modifiers(self, key: str, subject: str) -> list[tuple[str, int]]:
        """The modifiers that declared effects, such as tactics cards, give a roll or a characteristic."""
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
        """Rolls one die and returns its face. The faces in `reroll` may be rolled again."""
        return self._roll(RollRequest(purpose, rule, by, about or by), 1, reroll)[0]

    def number(self, purpose: str, rule: Rule, by: str, about: str | None = None, dice: int = 1) -> int:
        """Rolls dice and returns their total."""
        return total(self._roll(RollRequest(purpose, rule, by, about or by), dice, ()))

    @abstractmethod
    def _test(self, request: RollRequest, target_number: TargetNumber, reroll: Reroll) -> TestResult: ...

    @abstractmethod
    def _roll(self, request: RollRequest, dice: int, reroll: Collection[Face]) -> tuple[Face, ...]: ...

    def optional_roll(self, purpose: str, about: str, *, advisable: bool = True) -> bool:
        """Whether the player makes an optional roll. Bots and the odds make it if it is `advisable`."""
        return advisable

    def rolled_for(self, purpose: str) -> list[str]:
        """The models that the log shows making this roll, for when only positions decide who must."""
        return []

    def dice_left(self, purpose: str, about: str | None = None) -> int | None:
        """The number of such rolls in the log that are still unused. None while dice are being rolled."""
        return None

    def written_value(self, path: StatePath) -> state_paths.Value:
        """The value that the step's written outcomes give a path, if any. It shows what a player chose."""
        return None

    def played_as(self, due: T, written: Sequence[T], rule: Rule, why: Callable[[T], str]) -> T:
        """Returns the chart result that is `due`, or one of those `written` if an audit finds it misread."""
        return due

    def named_in_log(self) -> list[str]:
        """The models that this step's rolls and written outcomes name."""
        return []

    def who_rolls(self, purpose: str, candidates: Sequence[str]) -> list[str]:
        """Which of the candidates make this roll, when only their positions decide who must."""
        return [name for name in self.rolled_for(purpose) if name in candidates]

    def forbid_roll(self, purpose: str, rule: Rule, why: str, by: str, about: str | None = None) -> bool:
        """Reports a roll that is not allowed. True if the players made it and played it as a success."""
        return False

    # Choices, and what the log does not say

    def choose(self, topic: str, options: Sequence[T]) -> T:
        """A player's choice among options, listed likeliest first. An audit accepts any that fits the log."""
        return options[0]

    def logged_choice(self, topic: str, options: Sequence[T]) -> T | None:
        """Like `choose`, but an audit does not search: it returns None unless the log states the choice."""
        return self.choose(topic, options)

    def unknown(self, rule: Rule, why: str, options: Sequence[T], *, presume: bool = False) -> T:
        """Picks a value that the log omits. A step is a violation only if it is wrong under every option.

        Outcomes are filled in where all options agree or, with `presume`, from the first option that fits.
        """
        return options[0]

    def unlogged_bonus(self, rule: Rule, why: str) -> int:
        """A +1 that unlogged play may have earned. It counts as unchecked only if the step needs it."""
        return self.unknown(rule, why, (0, 1), presume=True)

    @property
    def guessing(self) -> bool:
        """Whether this step has so far relied on something unknown."""
        return False

    def in_doubt(self, path: StatePath) -> bool:
        return path in self.doubts

    def resolve_uncertain(self, *paths: StatePath) -> None:
        """Call before relying on values that may be in doubt. An audit then tries each possible value."""

    def move(
        self, model: str, inches: float, rule: Rule, aim: Aim | None = None, *, may: bool = False
    ) -> None:
        """Moves a model up to `inches`. `aim` gives the destination when the rules decide it.

        It does nothing in a game without positions. With `may`, a model with no logged move stays put.
        """
        if self.state.models[model].position is not None and not may:
            self.set(state_paths.position(model), aim() if aim else None, rule)

    # Changing the state

    def apply(self, outcome: Outcome, rule: Rule) -> None:
        evolve(self.state, outcome)

    def set(self, path: StatePath, value: state_paths.Value, rule: Rule) -> None:
        before = state_paths.read(self.state, path)
        if before != value:
            self.apply(state_paths.change(path, before, value), rule)

    def set_condition(self, subject: str, condition: str, rule: Rule, *, on: bool = True) -> None:
        scope = self._scope(subject, self.ruleset.vocabulary.conditions.get(condition))
        piece = self.state.pieces(scope).get(subject)
        if on != (piece is not None and condition in piece.conditions):
            self.apply(ConditionChanged(subject, condition, on, scope), rule)

    # Reporting

    @abstractmethod
    def fault(self, rule: Rule, message: str, *, doubt: StatePath | None = None) -> None:
        """Reports a broken rule; play goes on. `doubt` puts a path in doubt, so a slip is blamed once."""

    def late_fault(self, rule: Rule, message: str, seq: int | None = None) -> None:
        """Reports an earlier mistake that shows only now, such as a skipped test, at `seq` or this step."""
        self.fault(rule, message)

    def explain_roll_count(self, purpose: str, rule: Rule, why: Callable[[], str]) -> None:
        """Explains how many such rolls are due, for use in a finding that there were more or fewer."""

    def withdraw(self, message: str) -> None:
        """Withdraws this round's findings with this message, which later play has shown to be legal."""

    def unchecked(self, rule: Rule, why: str) -> None:
        """Reports a rule that applies here, but that the log gives no means to check."""

    def unsupported(self, what: str) -> None:
        """Reports something without which the step cannot be judged. The rest of it is left unchecked."""

    def unknown_abilities(self, names: Iterable[str]) -> None:
        """Reports kit, skills or traits that the rules do not follow. A later fault is only a query."""

    def query(self, rule: Rule, message: str, unless: str) -> None:
        """Reports what is wrong unless the thing named changes it, such as "the scenario"."""

    def explain(self, rule: Rule, message: str) -> None:
        """Tells the players why a legal action takes no dice. It is not a finding."""

    def tally(self, what: str, target: str, count: int = 1) -> None:
        """Counts `hits`, `wounds` or `unsaved` wounds for the statistics."""

    def set_aside(self, stage: str, record: object, *fields: str) -> None:
        """Lets the odds leave these fields out of a checkpoint's key, unless a rule goes on to use them."""

    def checkpoint(self, key: Callable[[], Hashable]) -> None:
        """Lets the odds merge runs, by promising that what follows depends only on the state and `key`."""
