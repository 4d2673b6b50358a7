"""The game systems, each loaded only when a game needs it."""

from functools import cache
from importlib import import_module
from typing import Any

from battlelog_projections.kernel.system import System
from battlelog_schemas.errors import BadInput, did_you_mean
from battlelog_schemas.vocabulary import Vocabulary

SYSTEMS = {
    "necromunda": "battlelog_projections.rules.necromunda.system",
    "sixth-edition": "battlelog_projections.rules.sixth_edition.system",
    "rogue-trader": "battlelog_projections.rules.rogue_trader.system",
    "inquisitor": "battlelog_projections.rules.inquisitor.system",
}


def title_of(rules: str) -> str:
    """What to call a ruleset in print. Results files may name one that battlelog has no rules for."""
    return system_named(rules).title if rules in SYSTEMS else rules


def vocabulary_of(rules: str) -> Vocabulary:
    """The words to describe a ruleset in. One that battlelog has no rules for borrows the first system's."""
    return system_named(rules if rules in SYSTEMS else next(iter(SYSTEMS))).vocabulary


@cache
def system_named(name: str) -> System[Any]:
    module = SYSTEMS.get("-".join(name.casefold().replace("_", " ").split()))
    if module is None:
        raise BadInput(f'there are no rules called "{name}".{did_you_mean(name, SYSTEMS)}')
    system: System[Any] = import_module(module).SYSTEM
    return system
