"""Finds a ruleset by name, importing it only when a game needs it."""

from functools import cache
from importlib import import_module
from typing import Any

from battlelog_projections.kernel import Ruleset
from battlelog_schemas.errors import BadInput, did_you_mean
from battlelog_schemas.vocabulary import Vocabulary

DEFAULT_RULES = "necromunda"
RULESETS = {
    "necromunda": "battlelog_projections.rules.necromunda",
    "necromunda-2026": "battlelog_projections.rules.necromunda_2026",
    "sixth-edition": "battlelog_projections.rules.sixth_edition",
    "rogue-trader": "battlelog_projections.rules.rogue_trader",
    "inquisitor": "battlelog_projections.rules.inquisitor",
}
SHORT_NAMES = {"n26": "necromunda-2026"}


def title_of(rules: str) -> str:
    """A ruleset's title. A name that battlelog has no rules for, as in a results file, is its own title."""
    return ruleset_named(rules).title if rules in RULESETS else rules


def vocabulary_of(rules: str) -> Vocabulary:
    """A ruleset's vocabulary. A name that battlelog has no rules for gets the default one."""
    return ruleset_named(rules if rules in RULESETS else DEFAULT_RULES).vocabulary


@cache
def ruleset_named(name: str) -> Ruleset[Any]:
    spelling = "-".join(name.casefold().replace("_", " ").split())
    module = RULESETS.get(SHORT_NAMES.get(spelling, spelling))
    if module is None:
        raise BadInput(f'there are no rules called "{name}".{did_you_mean(name, RULESETS)}')
    ruleset: Ruleset[Any] = import_module(f"{module}.ruleset").RULESET
    return ruleset
