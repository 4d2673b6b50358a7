"""Collects the words, abilities and actions that one module adds to a ruleset.

A module of rules starts with `declare = Declarations()`. What it declares stays there until a `Ruleset` is
built from it, so importing the module changes no ruleset.
"""

from collections.abc import Callable, Iterable, Iterator
from importlib import import_module
from pkgutil import walk_packages
from types import ModuleType
from typing import Any, Generic, TypeVar, cast

from battlelog_projections.kernel.abilities import Ability
from battlelog_projections.kernel.citation import Rule
from battlelog_projections.kernel.procedures import P, Procedure, R
from battlelog_schemas.catalogue.names import key
from battlelog_schemas.events import Scope
from battlelog_schemas.vocabulary import D6, Die, FactForm, Purpose, RollRole, Setting, Verb

K = TypeVar("K")
V = TypeVar("V")


class Section(Generic[K, V]):
    """One kind of entry in a ruleset. A system may add kinds of its own, such as psychic powers."""

    def __init__(self, name: str) -> None:
        self.name = name


VERBS = Section[str, Verb]("verb")
PURPOSES = Section[str, Purpose]("roll")
FACTS = Section[str, FactForm]("fact")
CONDITIONS = Section[str, Scope]("condition")
COUNTERS = Section[str, Scope]("counter")
SETTINGS = Section[str, Setting]("setting")
SYNONYMS = Section[str, str]("synonym")
ACTIONS = Section[str, Any]("action")
ABILITIES = Section[tuple[str, str], Ability]("ability")
ALIASES = Section[tuple[str, str], str]("alias")
PROCEDURES = Section[Procedure[..., Any], Callable[..., Any]]("procedure")


class DeclaredTwice(Exception):
    """Two entries have one name. Only `Ruleset.derive` may replace an entry."""


class Declarations:
    """Each method that declares a word of the notation returns the word, to be kept as a constant."""

    def __init__(self, parts: Iterable["Declarations"] = ()) -> None:
        self.sections: dict[Section[Any, Any], dict[Any, Any]] = {}
        for part in parts:
            for section, entries in part.sections.items():
                for name, value in entries.items():
                    self.add(section, name, value)

    def add(self, section: Section[K, V], name: K, value: V) -> V:
        entries = self.sections.setdefault(section, {})
        if name in entries:
            raise DeclaredTwice(f"the {section.name} {name!r} is declared twice")
        entries[name] = value
        return value

    def synonyms(self, word: str, *others: str) -> str:
        for other in others:
            self.add(SYNONYMS, other, word)
        return word

    def verb(self, name: str, form: Verb, *also: str) -> str:
        self.add(VERBS, name, form)
        return self.synonyms(name, *also)

    def fact(self, name: str, form: FactForm = "flag", *also: str) -> str:
        self.add(FACTS, name, form)
        return self.synonyms(name, *also)

    def roll(
        self,
        name: str,
        die: Die = D6,
        dice: tuple[int, ...] = (1,),
        *,
        role: RollRole | None = None,
        concerns_target: bool = False,
        also: tuple[str, ...] = (),
    ) -> str:
        self.add(PURPOSES, name, Purpose(die, dice, concerns_target, role))
        return self.synonyms(name, *also)

    def condition(self, name: str, *also: str, scope: Scope = "model", ended: tuple[str, ...] = ()) -> str:
        """`ended` are words for its removal, such as "rallied"."""
        self.add(CONDITIONS, name, scope)
        self.synonyms(f"no longer {name}", *ended, *(f"no longer {word}" for word in also))
        return self.synonyms(name, *also)

    def counter(self, name: str, scope: Scope = "model") -> str:
        self.add(COUNTERS, name, scope)
        return name

    def setting(self, name: str, about: str, *values: str) -> str:
        """The first value is the default. With none, the setting is off or on."""
        self.add(SETTINGS, name, Setting(values or ("off", "on"), about))
        return name

    def ability(self, kind: str, rule: Rule, *aliases: str) -> Ability:
        """`aliases` are other spellings that rosters use."""
        for alias in aliases:
            self.add(ALIASES, (kind, key(alias)), key(rule.name))
        return self.add(ABILITIES, (kind, key(rule.name)), Ability(kind, rule))

    def add_action(self, verb: str, form: Verb, action: object, *also: str) -> None:
        """Pairs a verb with the system's own description of the action."""
        self.add(ACTIONS, self.verb(verb, form, *also), action)

    def override(self, procedure: Procedure[P, R]) -> Callable[[Callable[P, R]], Callable[P, R]]:
        """Decorates an edition's replacement for a procedure."""

        def register(replacement: Callable[P, R]) -> Callable[P, R]:
            self.add(PROCEDURES, cast("Procedure[..., Any]", procedure), replacement)
            return replacement

        return register


def declared_in(*modules: ModuleType) -> Iterator[Declarations]:
    """The `declare` of each module in turn. A package stands for all the modules under it."""
    for module in modules:
        under = walk_packages(getattr(module, "__path__", []), f"{module.__name__}.")
        for each in (module, *(import_module(found.name) for found in under)):
            if isinstance(declare := getattr(each, "declare", None), Declarations):
                yield declare
