"""A table for looking at a game between steps, as `System.offers` and bots do."""

from collections.abc import Collection

from battlelog_projections.kernel.needs import Need, Reroll, Rule, Tested
from battlelog_projections.kernel.system import M, System
from battlelog_projections.kernel.table import CannotFollow, Request, Table
from battlelog_projections.replay.slots import Slot
from battlelog_projections.replay.state import GameState
from battlelog_schemas.events import Face


class Glance(Table[M]):
    """It has no dice."""

    def __init__(self, system: System[M], state: GameState, memory: M) -> None:
        super().__init__(system, state, memory, state.opened)

    def _test(self, request: Request, need: Need, reroll: Reroll) -> Tested:
        raise CannotFollow

    def _roll(self, request: Request, dice: int, reroll: Collection[Face]) -> tuple[Face, ...]:
        raise CannotFollow

    def fault(self, rule: Rule, message: str, *, doubt: Slot | None = None) -> None:
        """Nothing is being judged."""
