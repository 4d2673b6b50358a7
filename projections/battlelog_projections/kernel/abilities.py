"""Traits, skills, gear and special rules, each as a name with hooks. See docs/development/rules-engine.md.

A procedure fires timing points and asks about capabilities. It never names an ability.
"""

import copy
import re
from collections.abc import Callable, Collection, Iterable, Mapping
from contextvars import ContextVar
from enum import Enum
from functools import cache, lru_cache, partial
from itertools import product
from typing import Any, Generic, Self, TypeVar

from msgspec import Struct

from battlelog_projections.kernel.citation import Rule
from battlelog_projections.kernel.coverage import CoverageEntry, status_of
from battlelog_schemas.catalogue.names import key

C = TypeVar("C")

_WITH_ARGUMENT = re.compile(r"(.*?)\s*\((.*)\)")


class Timing(Generic[C]):
    """A point in a procedure at which abilities may adjust a context of type C."""


class Capability(Enum):
    """Something that an ability can switch on without a hook of its own."""

    # Enum hashes a member's name in Python, and capabilities are looked up at every roll.
    __hash__ = object.__hash__


class AbilityInstance(Struct, frozen=True):
    """An ability as a model or weapon has it: `Rapid Fire (2)` has the `argument` "2"."""

    definition: "Ability"
    argument: str = ""

    @property
    def x(self) -> int:
        """The number in its argument, or 1."""
        digits = re.search(r"\d{1,3}", self.argument)
        return int(digits[0]) if digits else 1

    @property
    def rule(self) -> Rule:
        return self.definition.rule

    @property
    def name(self) -> str:
        return self.definition.name


Hook = Callable[[C, AbilityInstance], None]


class Ability:
    """The definition of one ability. It cannot be changed once it is part of a ruleset."""

    def __init__(self, kind: str, rule: Rule) -> None:
        self.kind = kind
        self.name = rule.name
        self.key = kind, key(rule.name)
        self.rule = rule
        self.hooks: tuple[tuple[Timing[Any], Hook[Any], bool], ...] = ()
        self.capabilities: dict[Enum, int | None] = {}
        self.brought: tuple[tuple[str, str], ...] = ()
        self.facts_needed = ""
        self.why_not_enforced = ""
        self.may_change_anything = False
        self.notation = ""
        self.frozen = False

    def __setattr__(self, name: str, value: object) -> None:
        if self.__dict__.get("frozen") and name != "frozen":
            raise AttributeError(f"{self.name} is part of a ruleset. Declare it again in a derived one.")
        super().__setattr__(name, value)

    def amended(self, where: str, without: Collection[Hook[Any]] = ()) -> Self:
        """A copy for an edition to change. It cites `where`, and lacks the hooks in `without`."""
        amended = copy.copy(self)
        amended.frozen = False
        amended.rule = Rule(self.name, where)
        amended.hooks = tuple(each for each in self.hooks if each[1] not in without)
        return amended

    def at(self, timing: Timing[C], *, late: bool = False) -> Callable[[Hook[C]], Hook[C]]:
        """Decorates a hook. Hooks run in the order of their abilities' names, the `late` ones last."""

        def register(hook: Hook[C]) -> Hook[C]:
            self.hooks += ((timing, hook, late),)
            return hook

        return register

    def grants(self, *capabilities: Enum, amount: int | None = None) -> Self:
        """Gives capabilities: each `amount` times, or else as often as the instance's X."""
        self.capabilities = self.capabilities | dict.fromkeys(capabilities, amount)
        return self

    def brings(self, *others: "Ability") -> Self:
        """Gives its bearer these abilities too."""
        self.brought += tuple(other.key for other in others)
        return self

    def needs(self, facts: str) -> Self:
        """Names the facts that a log must declare for it to be enforced."""
        self.facts_needed = facts
        return self

    def written(self, hint: str) -> Self:
        """Says how it appears in a log, for the coverage page. The notation's own words go in backticks."""
        self.notation = hint
        return self

    def recorded_only(self, reason: str, *, may_change_anything: bool = False) -> Self:
        """Says why it is not enforced, and whether it could change any step that its bearer is part of."""
        self.why_not_enforced, self.may_change_anything = reason, may_change_anything
        return self

    def covered(self) -> CoverageEntry:
        status = status_of(self.facts_needed, self.why_not_enforced)
        reason = self.why_not_enforced or self.facts_needed
        return CoverageEntry(self.kind, self.name, self.rule.where, status, reason, self.notation)


Part = tuple[Ability, Hook[Any] | Enum]
"""One hook or capability of an ability."""


class AbilityTrace:
    """Inside a `with` block, records the parts of abilities that are used, and skips those `left_out`."""

    def __init__(self, left_out: Collection[Part] = ()) -> None:
        self.left_out = left_out
        self.used: dict[Ability, list[Part]] = {}

    def __enter__(self) -> Self:
        self._token = _TRACE.set(self)
        return self

    def __exit__(self, *_: object) -> None:
        _TRACE.reset(self._token)

    def allows(self, part: Part) -> bool:
        if part not in (parts := self.used.setdefault(part[0], [])):
            parts.append(part)
        return part not in self.left_out


_TRACE: ContextVar[AbilityTrace | None] = ContextVar("ability trace", default=None)


class Abilities:
    """The abilities of one model or weapon, indexed so that a roll visits only those present.

    `unknown` names those that the rules cannot follow.
    """

    def __init__(
        self, index: "AbilityIndex", instances: Iterable[AbilityInstance], unknown: Iterable[str] = ()
    ) -> None:
        own = list(instances)
        present = {instance.definition.key for instance in own}
        brought = dict.fromkeys(other for instance in own for other in instance.definition.brought)
        own += [AbilityInstance(index.definitions[other]) for other in brought if other not in present]
        self.index = index
        self.instances = sorted(own, key=lambda instance: instance.name)
        unbounded = [each.name for each in self.instances if each.definition.may_change_anything]
        self.unknown = [*unknown, *unbounded]
        self.hooks: dict[Timing[Any], list[tuple[Hook[Any], AbilityInstance]]] = {}
        self.capabilities: dict[Enum, int] = {}
        for late in (False, True):
            for instance in self.instances:
                for timing, hook, is_late in instance.definition.hooks:
                    if is_late == late:
                        self.hooks.setdefault(timing, []).append((hook, instance))
        for instance in self.instances:
            for capability, amount in instance.definition.capabilities.items():
                self.capabilities[capability] = self.capabilities.get(capability, 0) + (amount or instance.x)

    def fire(self, timing: Timing[C], context: C) -> None:
        """Runs the hooks at a timing point."""
        if timing in self.hooks:
            trace = _TRACE.get()
            for hook, instance in self.hooks[timing]:
                if trace is None or trace.allows((instance.definition, hook)):
                    hook(context, instance)

    def can(self, capability: Enum) -> int:
        """How much of a capability they give in all: usually 0 or 1, or the X of `Rapid Fire (X)`."""
        if capability not in self.capabilities:
            return 0
        if (trace := _TRACE.get()) is None:
            return self.capabilities[capability]
        allowed = (each for each in self.granting(capability) if trace.allows((each.definition, capability)))
        return sum(each.definition.capabilities[capability] or each.x for each in allowed)

    def granting(self, *capabilities: Enum) -> list[AbilityInstance]:
        """The abilities that give any of these capabilities."""
        return [each for each in self.instances if each.definition.capabilities.keys() & capabilities]

    def has(self, name: str) -> bool:
        return any(instance.name == name for instance in self.instances)


class AbilityIndex:
    """Finds a ruleset's abilities by the names that rosters write."""

    def __init__(
        self, definitions: Mapping[tuple[str, str], Ability], aliases: Mapping[tuple[str, str], str]
    ) -> None:
        for ability in definitions.values():
            ability.frozen = True
        self.definitions = definitions
        self._aliases = aliases
        self.named = lru_cache(maxsize=8192)(self._named)
        self.combined = lru_cache(maxsize=8192)(partial(Abilities, self))
        """Makes `Abilities` of instances and unknown names. Fighters that are alike share one."""
        self.of_kind = cache(self._of_kind)
        self.timings_of = cache(self._timings_of)
        self._find = lru_cache(maxsize=8192)(self._search)

    def find(self, kinds: Iterable[str], written: str) -> AbilityInstance | None:
        """The ability of the first of these kinds that has this name or alias, with any argument."""
        return self._find(tuple(kinds), written)

    def _search(self, kinds: tuple[str, ...], written: str) -> AbilityInstance | None:
        spellings = [(key(written), "")]
        if parts := _WITH_ARGUMENT.fullmatch(written):
            spellings.append((key(parts[1]), parts[2]))
        for kind, (name, argument) in product(kinds, spellings):
            if meant := name if (kind, name) in self.definitions else self._aliases.get((kind, name)):
                return AbilityInstance(self.definitions[kind, meant], argument)
        return None

    def _of_kind(self, kind: str) -> list[AbilityInstance]:
        return [AbilityInstance(ability) for ability in self.definitions.values() if ability.kind == kind]

    def _timings_of(self, kind: str) -> frozenset[Timing[Any]]:
        """The timing points at which any ability of this kind has a hook."""
        return frozenset(Abilities(self, self.of_kind(kind)).hooks)

    def _named(self, kinds: tuple[str, ...], names: tuple[str, ...]) -> Abilities:
        found = {name: self.find(kinds, name) for name in names}
        return Abilities(self, filter(None, found.values()), (name for name in found if not found[name]))
