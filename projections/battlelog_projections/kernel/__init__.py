"""What every game system shares: rulesets, abilities, notes, and the context that rules are played in."""

from .abilities import Abilities, Ability, AbilityIndex, AbilityInstance, C, Capability, Timing
from .citation import Rule
from .context import CannotFollow, RulesContext
from .declarations import Declarations, Section, declared_in
from .notes import Flag, Note, RulesState
from .procedures import Procedure
from .ruleset import Ruleset
from .target_numbers import Modifier, Reroll, TargetNumber, TestResult

__all__ = [
    "Abilities",
    "Ability",
    "AbilityIndex",
    "AbilityInstance",
    "C",
    "CannotFollow",
    "Capability",
    "Declarations",
    "Flag",
    "Modifier",
    "Note",
    "Procedure",
    "Reroll",
    "Rule",
    "RulesContext",
    "RulesState",
    "Ruleset",
    "Section",
    "TargetNumber",
    "TestResult",
    "Timing",
    "declared_in",
]
