"""What the 2026 rules remember between steps, and the shape of an action."""

from collections.abc import Callable
from typing import Literal

from msgspec import Struct

from battlelog_projections.kernel import Abilities, Declarations, Rule, RulesContext, RulesState
from battlelog_projections.kernel.declarations import ACTIONS
from battlelog_schemas.events import Declared, WeaponUse
from .abilities import Named
from .vocabulary import UNENGAGED


class Activation(Struct, frozen=True):
    """`done` lists its verbs, and `paid` those that were not free. `owes` is a verb that must still come."""

    fighter: str
    left: int = 0
    done: tuple[str, ...] = ()
    paid: tuple[str, ...] = ()
    owes: str | None = None
    over: bool = False
    concussed: bool = False
    moved: float = 0
    braced: bool = False
    """Whether a Braced Shot has been made, and the move of Bulging Biceps not yet."""
    pistol: str | None = None
    """The Light weapon just fired, beside which a Gunfighter may fire another."""
    fights: int = 0
    rolled_unstoppable: bool = False


class Combat(Struct, frozen=True):
    """One Fight action. `initiative` is each combatant's as it began.

    `struck` gives the Initiative at which each has struck, and `stopped` that of the blow which stopped it.
    """

    attacker: str
    initiative: dict[str, int]
    opening: Declared
    seq: int
    weapons: dict[str, tuple[WeaponUse, ...]] = {}
    struck: dict[str, int] = {}
    stopped: dict[str, int] = {}
    dice_used: int | None = None
    """How many attacks have been made, while the attacker is splitting them between targets."""
    certain: bool = True
    """False if the log does not say that the charge reached."""


class State(RulesState):
    abilities: dict[str, Abilities]
    stage: Literal["opening", "priority", "action", "end"] = "opening"
    ordered: bool = False
    """Whether this round is logged in full, so that its sequence can be judged."""
    loose: bool = False
    """Whether a card or an unknown action may have changed who acts in this round."""
    priority: str | None = None
    last_side: str | None = None
    owed_turns: frozenset[str] = frozenset()
    """The sides that another has gone ahead of. They may catch up without a second finding."""
    ready: dict[str, int] = {}
    group: tuple[str, ...] = ()
    """Those who may follow a Group Activation at once."""
    activation: Activation | None = None
    combat: Combat | None = None
    out_earlier: frozenset[str] = frozenset()
    """Those who were Out of Action before this round."""
    to_flee: dict[str, int] = {}
    """For each gang that has made its Bottle check in this round, how many have still to flee."""

    @property
    def judges_order(self) -> bool:
        """Whether the log shows for certain who has acted in this round."""
        return self.ordered and not self.loose


Context = RulesContext[State]
Play = Callable[[Context, Declared], None]
Cost = int | Callable[[Context, Declared], int | None] | None
"""A number of actions. None is for what happens outside the fighter's own activation."""


class Action(Struct, frozen=True):
    """What a verb does. `statuses` and `needs` say who may take it in an activation."""

    play: Play
    rule: Rule
    cost: Cost
    statuses: tuple[str, ...]
    needs: Named | None


class Actions(Declarations):
    def action(
        self,
        verb: str,
        rule: Rule,
        cost: Cost,
        statuses: tuple[str, ...] = UNENGAGED,
        needs: Named | None = None,
    ) -> Callable[[Play], Play]:
        """Decorates the function that plays a verb."""

        def register(play: Play) -> Play:
            self.add(ACTIONS, verb, Action(play, rule, cost, statuses, needs))
            return play

        return register
