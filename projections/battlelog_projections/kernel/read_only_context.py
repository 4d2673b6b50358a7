"""A context for reading a game between steps, as bots and prompts do."""

from collections.abc import Collection

from battlelog_projections.kernel.citation import Rule
from battlelog_projections.kernel.context import CannotFollow, RollRequest, RulesContext
from battlelog_projections.kernel.ruleset import Ruleset, S
from battlelog_projections.kernel.target_numbers import Reroll, TargetNumber, TestResult
from battlelog_projections.replay.state import GameState
from battlelog_projections.replay.state_paths import StatePath
from battlelog_schemas.events import Face


class ReadOnlyContext(RulesContext[S]):
    """Rolls no dice: asking for one raises `CannotFollow`."""

    def __init__(self, ruleset: Ruleset[S], state: GameState, rules_state: S) -> None:
        super().__init__(ruleset, state, rules_state, state.opened)

    def _test(self, request: RollRequest, target_number: TargetNumber, reroll: Reroll) -> TestResult:
        raise CannotFollow

    def _roll(self, request: RollRequest, dice: int, reroll: Collection[Face]) -> tuple[Face, ...]:
        raise CannotFollow

    def fault(self, rule: Rule, message: str, *, doubt: StatePath | None = None) -> None:
        """Ignores the fault, since no step is being judged."""
