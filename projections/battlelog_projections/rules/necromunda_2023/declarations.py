"""Declares what the 2023 edition changes, citing the sections of its fan transcription, Necro-Vox."""

from typing import Any

from msgspec.structs import replace

from battlelog_projections.kernel import Ability, Rule
from battlelog_projections.kernel.abilities import Hook
from battlelog_projections.kernel.declarations import ABILITIES, ACTIONS
from battlelog_schemas.catalogue.names import key
from ..necromunda import declarations
from ..necromunda.fighters import Kind
from ..necromunda.ruleset import RULESET

RULES_2022 = RULESET
_SECTIONS = {"trait": "Weapon Traits", "skill": "Skills", "condition": "Conditions", "gear": "Armoury"}


def _where(section: str) -> str:
    return f"2023 rules, {section}; outside reference"


class Declarations(declarations.Declarations):
    def core_rule(self, name: str, section: str) -> Ability:
        """Declares a difference in the core rules. Every fighter has it as an ability."""
        return self.ability("core rule", Rule(name, _where(section)))

    def amend(self, kind: Kind, name: str, *without: Hook[Any], section: str = "") -> Ability:
        """Takes over a 2022 ability, less some of its hooks."""
        earlier = RULES_2022.abilities.definitions[kind, key(name)]
        return self.add(ABILITIES, earlier.key, earlier.amended(_where(section or _SECTIONS[kind]), without))

    def amend_action(self, verb: str, **changes: object) -> None:
        """Takes over a 2022 action, with some of its fields replaced."""
        self.add(ACTIONS, verb, replace(RULES_2022.actions[verb], **changes))

    def offer(self, verb: str, *facts: str) -> None:
        """Adds to the facts that the recorder offers with a verb."""
        form = RULES_2022.vocabulary.verbs[verb]
        self.verb(verb, replace(form, facts=(*form.facts, *facts)))
