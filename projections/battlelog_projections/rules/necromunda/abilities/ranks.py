"""Special rules that come with a fighter's rank or type. Each cites the page where it is first printed."""

from battlelog_projections.kernel import AbilityInstance
from .. import timings as when
from ..capabilities import Can
from ..declarations import Declarations
from ..timings import Casualty
from . import hooks

declare = Declarations()

declare.special_rule("Group Activation", 29).grants(Can.GROUP_ACTIVATION)
declare.special_rule("Gang Hierarchy (Leader)", 123).grants(Can.STEADY_FRIENDS, amount=12)
declare.special_rule("Gang Hierarchy (Champion)", 125).grants(Can.STEADY_FRIENDS, amount=6)
_HOT_HEADED = declare.special_rule("Hot-Headed", 129)
_HOT_HEADED.written("Only Prospects roll `nerve` when this fighter falls")


@_HOT_HEADED.at(when.CAUSING_NERVE_CHECKS)
def hot_headed(casualty: Casualty, _: AbilityInstance) -> None:
    fighters = casualty.ctx.rules_state.fighters
    casualty.onlookers = [name for name in casualty.onlookers if hooks.is_rank(fighters[name], "Prospect")]
