"""Necromunda's traits, skills, gear, special rules and conditions, as the kernel's small named units."""

from functools import cache
from typing import Literal

from battlelog_projections.kernel.abilities import Abilities as Abilities
from battlelog_projections.kernel.abilities import Ability as Ability
from battlelog_projections.kernel.abilities import AbilityInstance as AbilityInstance
from battlelog_projections.kernel.abilities import C as C
from battlelog_projections.kernel.abilities import Registry
from battlelog_projections.kernel.abilities import Timing as Timing
from battlelog_projections.kernel.citation import Rule
from battlelog_projections.rules.necromunda.citations import cite

Kind = Literal[
    "trait", "skill", "gear", "rule", "condition", "article", "dose", "power", "setting", "terrain"
]
_REGISTRY = Registry(f"{__package__}.abilities")
all_units, ability, alias = _REGISTRY.all, _REGISTRY.held, _REGISTRY.alias


def unit(kind: Kind, name: str, page: int | None) -> Ability:
    return _REGISTRY.unit(kind, cite(name, page) if page else Rule(name, "outside reference"))


def trait(name: str, page: int | None) -> Ability:
    return unit("trait", name, page)


def skill(name: str, page: int | None) -> Ability:
    return unit("skill", name, page)


def gear(name: str, page: int | None) -> Ability:
    return unit("gear", name, page)


def special_rule(name: str, page: int | None) -> Ability:
    return unit("rule", name, page)


LEARNT: tuple[Kind, ...] = ("skill", "power", "rule")
"""What a roster may list among a fighter's skills."""


CONFERRED: tuple[Kind, ...] = ("condition", "article", "dose")
"""What a condition on a fighter may stand for. A dose is an item or rule at work on it, and is not listed."""


def is_known(name: str) -> bool:
    return ability(LEARNT, name) is not None


@cache
def effects_of(kinds: tuple[Kind, ...], names: tuple[str, ...]) -> Abilities:
    return _REGISTRY.effects(kinds, names)
