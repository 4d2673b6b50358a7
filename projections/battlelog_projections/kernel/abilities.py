"""Traits, skills, gear and special rules as small named units. See docs/rules-engine.md.

Procedures name timing points and capabilities, never a unit.
"""

import re
from collections.abc import Callable, Iterable
from enum import Enum
from importlib import import_module
from pkgutil import walk_packages
from typing import Any, Generic, TypeVar

from msgspec import Struct

from battlelog_projections.kernel.coverage import Covered, status_of
from battlelog_projections.kernel.target_numbers import Rule
from battlelog_schemas.catalogue.names import key

C = TypeVar("C")
_PARAMETER = re.compile(r"(.*?)\s*\((.*)\)")


class Timing(Generic[C]):
    """A point in a procedure at which units may adjust a context of type C."""


class Capability(Enum):
    """Something that a unit can switch on without a hook of its own."""

    # Enum hashes a member's name in Python, and capabilities are looked up at every roll.
    __hash__ = object.__hash__


class AbilityInstance(Struct, frozen=True):
    """A unit as someone has it: `Rapid Fire (2)` has the `argument` "2"."""

    unit: "Ability"
    argument: str

    @property
    def x(self) -> int:
        digits = re.search(r"\d{1,3}", self.argument)
        return int(digits[0]) if digits else 1

    @property
    def rule(self) -> Rule:
        return self.unit.rule

    @property
    def name(self) -> str:
        return self.unit.name


Hook = Callable[[C, AbilityInstance], None]


class Ability:
    """`given` names the facts that a log must declare for it to be enforced. `recorded` says why it is not
    enforced at all, and `unsettles` that it could then change any step that its bearer takes part in."""

    def __init__(self, kind: str, rule: Rule) -> None:
        self.kind = kind
        self.name = rule.name
        self.rule = rule
        self.hooks: list[tuple[Timing[Any], Hook[Any], int]] = []
        self.capabilities: dict[Enum, int | None] = {}
        self.given = ""
        self.recorded = ""
        self.unsettles = False
        self.notation = ""
        self.brought: list[Ability] = []

    def at(self, timing: Timing[C], *, late: bool = False) -> Callable[[Hook[C]], Hook[C]]:
        """Hooks run in the order of their units' names, the `late` ones after the rest."""

        def register(hook: Hook[C]) -> Hook[C]:
            self.hooks.append((timing, hook, late))
            return hook

        return register

    def grants(self, *capabilities: Enum, amount: int | None = None) -> "Ability":
        """Without an `amount`, each is granted X times over, or once."""
        self.capabilities |= dict.fromkeys(capabilities, amount)
        return self

    def brings(self, *others: "Ability") -> "Ability":
        """Whoever has this unit has those too, once however many bring them."""
        self.brought += others
        return self

    def needs(self, facts: str) -> "Ability":
        self.given = facts
        return self

    def written(self, hint: str) -> "Ability":
        """How it appears in a log, for the coverage page. The notation's own words go in backticks."""
        self.notation = hint
        return self

    def covered(self) -> Covered:
        status, reason = status_of(self.given, self.recorded), self.recorded or self.given
        return Covered(self.kind, self.name, self.rule.where, status, reason, self.notation)

    def recorded_only(self, reason: str, *, unsettles: bool = False) -> "Ability":
        self.recorded, self.unsettles = reason, unsettles
        return self


class Abilities:
    """The units of one model or weapon, indexed so that a roll visits only those present."""

    def __init__(self, units: Iterable[AbilityInstance], unknown: Iterable[str] = ()) -> None:
        own = list(units)
        brought = dict.fromkeys(other for found in own for other in found.unit.brought)
        own += [
            AbilityInstance(other, "") for other in brought if all(found.unit is not other for found in own)
        ]
        self.units = sorted(own, key=lambda found: found.name)
        self.unknown = [*unknown, *(found.name for found in self.units if found.unit.unsettles)]
        self.hooks: dict[Timing[Any], list[tuple[Hook[Any], AbilityInstance]]] = {}
        self.capabilities: dict[Enum, int] = {}
        for late in (False, True):
            for found in self.units:
                for timing, hook, is_late in found.unit.hooks:
                    if is_late == late:
                        self.hooks.setdefault(timing, []).append((hook, found))
        for found in self.units:
            for capability, amount in found.unit.capabilities.items():
                self.capabilities[capability] = self.capabilities.get(capability, 0) + (amount or found.x)

    def fire(self, timing: Timing[C], context: C) -> None:
        if timing in self.hooks:
            for hook, found in self.hooks[timing]:
                hook(context, found)

    def can(self, capability: Enum) -> int:
        """How much of a capability it has: 1, or the X of `Rapid Fire (X)`, summed over its units."""
        return self.capabilities.get(capability, 0)

    def has(self, name: str) -> bool:
        """For a unit that speaks of another by name."""
        return any(found.name == name for found in self.units)


class Registry:
    """One system's units. Every module under `package` is loaded, so a new one needs no list updated."""

    def __init__(self, package: str) -> None:
        self._unloaded: str | None = package
        self._units: dict[tuple[str, str], Ability] = {}
        self._aliases: dict[tuple[str, str], Ability] = {}

    def unit(self, kind: str, rule: Rule) -> Ability:
        return self._units.setdefault((kind, key(rule.name)), Ability(kind, rule))

    def alias(self, unit: Ability, *names: str) -> None:
        """Other spellings that rosters use."""
        self._aliases |= {(unit.kind, key(name)): unit for name in names}

    def all(self) -> dict[tuple[str, str], Ability]:
        if name := self._unloaded:
            for module in walk_packages(import_module(name).__path__, f"{name}."):
                import_module(module.name)
            # Only now, so that another thread never sees half of the units.
            self._unloaded = None
        return self._units

    def held(self, kinds: Iterable[str], written: str) -> AbilityInstance | None:
        units = self.all()
        parts = _PARAMETER.fullmatch(written)
        for kind in kinds:
            if found := units.get((kind, key(written))) or self._aliases.get((kind, key(written))):
                return AbilityInstance(found, "")
            if parts and (found := units.get((kind, key(parts[1])))):
                return AbilityInstance(found, parts[2])
        return None

    def effects(self, kinds: tuple[str, ...], names: Iterable[str]) -> Abilities:
        found = {name: self.held(kinds, name) for name in names}
        return Abilities(filter(None, found.values()), (name for name, known in found.items() if not known))
