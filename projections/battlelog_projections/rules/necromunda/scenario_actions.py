"""Reinforcements, exits, and the actions that a scenario or a card adds."""

from battlelog_projections.kernel import CannotFollow, Rule, common_actions
from battlelog_projections.kernel.declarations import ACTIONS
from battlelog_projections.replay import state_paths
from battlelog_schemas.vocabulary import ARRIVES, DOES, Verb
from . import casualties, core, end_phase, turns, vocabulary
from .declarations import Action, Declarations
from .timings import ActionContext, Cost

declare = Declarations([common_actions.declare])

REINFORCEMENTS = Rule("Reinforcements", "outside reference")
EXITS = Rule("Leaving the battlefield", "outside reference")
LEAVES = "leaves the battlefield"
_COSTS: tuple[Cost, ...] = ("simple", "basic", "double", "free")


def _outside_any_activation(act: ActionContext) -> None:
    act.interrupts = True


@declare.action(
    ARRIVES, Verb(), REINFORCEMENTS, "free", (vocabulary.IN_RESERVE, vocabulary.LEFT, vocabulary.ACTIVE),
    also=("arrives from reserve", "arrives as a reinforcement", "comes on", "enters play", "reinforces"),
    prepare=_outside_any_activation, when_broken=True, prompted=False,
)  # fmt: skip
def arrive(act: ActionContext) -> None:
    ctx, name = act.ctx, act.fighter.name
    if not core.in_play(ctx, name):
        ctx.set(state_paths.status(name), vocabulary.ACTIVE, REINFORCEMENTS)
    ctx.move(name, float("inf"), REINFORCEMENTS)
    ctx.unchecked(REINFORCEMENTS, "the scenario says who may arrive, when and where")
    if ctx.rules_state.stage == "end":
        end_phase.EXCUSED.mark(ctx, end_phase.COOL, name)
    elif ctx.rules_state.stage == "action":
        turns.doubt_readiness(ctx.rules_state, [name])


@declare.action(
    LEAVES, Verb(), EXITS, "free", vocabulary.IN_PLAY,
    also=(
        "leaves", "leaves the table", "leaves the board", "exits", "exits the battlefield", "exits the table",
        "exits the board", "escapes", "moves off the table", "moves off the board",
    ),
    prepare=_outside_any_activation, when_broken=True, prompted=False,
)  # fmt: skip
def leave(act: ActionContext) -> None:
    ctx, name = act.ctx, act.fighter.name
    ctx.unchecked(EXITS, "the scenario says who may leave, when and where")
    casualties.set_status(ctx, name, vocabulary.LEFT, EXITS)
    if name in ctx.rules_state.ready:
        # Leaving may have been the gang's turn.
        turns.doubt_readiness(ctx.rules_state, [])


def _stated_cost(act: ActionContext) -> None:
    """An action that may be free may also come outside the fighter's own activation."""
    rules_state, name = act.ctx.rules_state, act.fighter.name
    act.cost = next((cost for cost in _COSTS if act.action.fact(cost)), "free")
    if act.cost != "free" or (rules_state.activation and rules_state.activation.fighter == name):
        return
    act.interrupts = True
    if rules_state.stage == "action" and name in rules_state.ready:
        turns.doubt_readiness(rules_state, [name])


def _do(act: ActionContext) -> None:
    common_actions.play(act.ctx, act.action)
    raise CannotFollow


declare.add(
    ACTIONS,
    DOES,
    Action(
        common_actions.OTHER_ACTIONS, "free", vocabulary.IN_PLAY, _do, _stated_cost,
        when_broken=True, prompted=False,
    ),
)  # fmt: skip
