"""Finds a ruleset by name, importing it only when a game needs it."""

import re
from functools import cache
from importlib import import_module
from typing import Any

from battlelog_projections.kernel import Ruleset
from battlelog_schemas.errors import BadInput, did_you_mean
from battlelog_schemas.events import GameOpened
from battlelog_schemas.vocabulary import Vocabulary

DEFAULT_RULES = "necromunda"
RULESETS = {
    "necromunda": "battlelog_projections.rules.necromunda",
    "necromunda-2023": "battlelog_projections.rules.necromunda_2023",
    "necromunda-2026": "battlelog_projections.rules.necromunda_2026",
    "sixth-edition": "battlelog_projections.rules.sixth_edition",
    "rogue-trader": "battlelog_projections.rules.rogue_trader",
    "inquisitor": "battlelog_projections.rules.inquisitor",
}
SHORT_NAMES = {
    "necromunda-2022": "necromunda",
    "n22": "necromunda",
    "n23": "necromunda-2023",
    "n26": "necromunda-2026",
}


def title_of(rules: str) -> str:
    """A ruleset's title. A name that battlelog has no rules for, as in a results file, is its own title."""
    return ruleset_named(rules).title if rules in RULESETS else rules


def dated_title(rules: str) -> str:
    """Adds the year to a title that lacks one, where the game has other editions."""
    dated = (name for name, meant in SHORT_NAMES.items() if meant == rules and name.startswith(f"{rules}-"))
    return title_of(rules) + next(dated, rules).removeprefix(rules).replace("-", " ")


def editions_of(rules: str) -> list[str]:
    """The names of every edition of the same game."""
    game = re.sub(r"-\d{4}$", "", rules)
    return [name for name in RULESETS if name.startswith(game)]


def vocabulary_of(rules: str) -> Vocabulary:
    """A ruleset's vocabulary. A name that battlelog has no rules for gets the default one."""
    return ruleset_named(rules if rules in RULESETS else DEFAULT_RULES).vocabulary


def distances_in(opened: GameOpened) -> str:
    """What a game's distances are measured in, such as "inches"."""
    return vocabulary_of(opened.rules).distances


def canonical_name(rules: str) -> str:
    """The key in `RULESETS` for any spelling, such as "N23". Other names are returned as they are."""
    spelling = "-".join(re.findall(r"[^\s_()-]+", rules.casefold()))
    return SHORT_NAMES.get(spelling, spelling if spelling in RULESETS else rules)


@cache
def ruleset_named(name: str) -> Ruleset[Any]:
    module = RULESETS.get(canonical_name(name))
    if module is None:
        raise BadInput(f'there are no rules called "{name}".{did_you_mean(name, RULESETS)}')
    ruleset: Ruleset[Any] = import_module(f"{module}.ruleset").RULESET
    return ruleset
