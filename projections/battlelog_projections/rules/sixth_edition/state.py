"""The rules' own state between steps. None of it is in a replay."""

from collections.abc import Collection, Iterable

from battlelog_projections.kernel import RulesContext
from battlelog_projections.kernel.turn_sequence import TurnState
from .models import Model


class DraftState(TurnState):
    """The draft calls a round a game cycle."""

    models: dict[str, Model]
    units: dict[str, tuple[Model, ...]]
    moves: dict[str, str] = {}
    """Each unit's last Move action."""
    move_unknown: frozenset[str] = frozenset()
    """Units whose last Move action was not logged."""
    locks: tuple[tuple[str, str], ...] = ()
    """The pairs of units that are locked in combat."""
    combat_in_doubt: frozenset[str] = frozenset()
    """Units that may or may not still be locked in combat."""
    joined: dict[str, str] = {}
    """The unit that each character has joined."""
    aboard: dict[str, str] = {}
    """The transport that each unit is in."""
    strike_forces: dict[str, str] = {}
    """For each unit in reserve, the first unit of its strike force."""
    presumed_casualties: frozenset[str] = frozenset()
    """Models that the audit took as casualties because the log named none."""
    granted: dict[str, tuple[str, ...]] = {}
    """The rules that stratagems have given each side or unit."""
    bids: tuple[tuple[str, int], ...] = ()
    had_gap: bool = False
    """Whether any play went unlogged."""
    in_gap: bool = False
    casualties_unknown: bool = False
    """Whether even casualties went unlogged for a time."""
    without_dice: bool = False
    """Whether this step has no dice, and so is followed only up to its first roll."""

    def presumes_any(self, models: Iterable[Model]) -> bool:
        """Whether any of these models is only a presumed casualty."""
        return any(model.name in self.presumed_casualties for model in models)


def without(by_unit: dict[str, str], names: Collection[str]) -> dict[str, str]:
    return {name: value for name, value in by_unit.items() if name not in names}


Context = RulesContext[DraftState]
