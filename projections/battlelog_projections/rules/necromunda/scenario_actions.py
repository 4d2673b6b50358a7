"""Reinforcements, exits, and the actions that a scenario or a card adds."""

from battlelog_projections.kernel import CannotFollow, Rule, common_actions
from battlelog_projections.kernel.declarations import ACTIONS
from battlelog_projections.kernel.scenarios import definition, journal
from battlelog_projections.kernel.scenarios.readings import readings
from battlelog_projections.replay import state_paths
from battlelog_projections.replay.state import starting_wounds
from battlelog_schemas.events import Declared
from battlelog_schemas.vocabulary import ARRIVES, DOES, Verb
from . import casualties, core, end_phase, turns, vocabulary
from .declarations import Action, Declarations
from .scenarios import bloodshed, crews, special_rules
from .scenarios.system import LEAVES
from .state import Context
from .timings import ActionContext, Cost

declare = Declarations([common_actions.declare])

REINFORCEMENTS = Rule("Reinforcements", "outside reference")
EXITS = Rule("Leaving the battlefield", "outside reference")
_PLACES = "the log does not show the dice for it, or where on the table it happened"
_OPENS_CASKET = "opens casket"
_COSTS: tuple[Cost, ...] = ("simple", "basic", "double", "free")


def _outside_any_activation(act: ActionContext) -> None:
    act.interrupts = True


def _may_rejoin(act: ActionContext) -> None:
    """In Last Stand, an attacker who is Out of Action may arrive again."""
    act.interrupts = True
    if special_rules.may_have(act.ctx, act.fighter.side, special_rules.OUTNUMBERED):
        act.statuses += (vocabulary.OUT_OF_ACTION,)


def _rejoin(ctx: Context, name: str) -> None:
    """Brings back a fighter who was Out of Action, free of wounds and conditions."""
    ctx.set(state_paths.wounds(name), starting_wounds(ctx.state.profiles[name]), REINFORCEMENTS)
    ctx.set(state_paths.counter(name, vocabulary.FLESH_WOUND), 0, REINFORCEMENTS)
    for condition in ctx.state.models[name].conditions:
        ctx.set_condition(name, condition, REINFORCEMENTS, on=False)


@declare.action(
    ARRIVES, Verb(), REINFORCEMENTS, "free", (vocabulary.IN_RESERVE, vocabulary.LEFT, vocabulary.ACTIVE),
    also=("arrives from reserve", "arrives as a reinforcement", "comes on", "enters play", "reinforces"),
    prepare=_may_rejoin, when_broken=True, prompted=False,
)  # fmt: skip
def arrive(act: ActionContext) -> None:
    ctx, name = act.ctx, act.fighter.name
    crews.check_arrival(ctx, name)
    if ctx.state.models[name].status == vocabulary.OUT_OF_ACTION and vocabulary.OUT_OF_ACTION in act.statuses:
        _rejoin(ctx, name)
    if not core.in_play(ctx, name):
        ctx.set(state_paths.status(name), vocabulary.ACTIVE, REINFORCEMENTS)
    ctx.move(name, float("inf"), REINFORCEMENTS)
    ctx.unchecked(
        REINFORCEMENTS, _PLACES if ctx.scenario else "the scenario says who may arrive, when and where"
    )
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
    crews.check_exit(ctx, name)
    ctx.unchecked(EXITS, _PLACES if ctx.scenario else "the scenario says who may leave, when and where")
    casualties.set_status(ctx, name, vocabulary.LEFT, EXITS)
    if name in ctx.rules_state.ready:
        # Leaving may have been the gang's turn.
        turns.doubt_readiness(ctx.rules_state, [])


def _scenario_action(ctx: Context, text: str) -> definition.Action | None:
    """The scenario's own action that a line's words stand for."""
    scenario = ctx.scenario
    return scenario.actions.get(journal.action_meant(scenario, text) or "") if scenario else None


def _stated_cost(act: ActionContext) -> None:
    """An action that may be free may also come outside the fighter's own activation."""
    rules_state, name = act.ctx.rules_state, act.fighter.name
    known = _scenario_action(act.ctx, act.action.object or "")
    act.cost = known.cost if known else next((cost for cost in _COSTS if act.action.fact(cost)), "free")
    if known and known.cost == "free":
        # It only records something, which may have been a fighter's last act.
        act.interrupts, act.statuses = True, vocabulary.STATUSES
        return
    if known:
        act.statuses, act.when_broken = (vocabulary.ACTIVE,), False
    if act.cost != "free" or (rules_state.activation and rules_state.activation.fighter == name):
        return
    act.interrupts = True
    if rules_state.stage == "action" and name in rules_state.ready:
        turns.doubt_readiness(rules_state, [name])


def _do(act: ActionContext) -> None:
    """Notes a `does` line. The rules can follow only a scenario's own action, written with no dice."""
    ctx, text = act.ctx, act.action.object or ""
    common_actions.play(ctx, act.action)
    _check_role(ctx, act.fighter.name, text)
    if not _scenario_action(ctx, text) or any(map(ctx.dice_left, ctx.ruleset.vocabulary.purposes)):
        raise CannotFollow


def _check_role(ctx: Context, name: str, text: str) -> None:
    scenario, side, action = ctx.scenario, ctx.state.side_of[name], _scenario_action(ctx, text)
    if scenario and action and not any(reading.may(side, action.by) for reading in readings(ctx)):
        ctx.fault(scenario.rule, f'"{action.says}" is for the {action.by}, which {side} is not.')


def note_casket(ctx: Context, name: str, *, sure: bool) -> None:
    """Notes that a casket was opened, in a scenario that counts them."""
    if _scenario_action(ctx, _OPENS_CASKET):
        journal.note_action(ctx, name, _OPENS_CASKET, sure=sure)
        _check_role(ctx, name, _OPENS_CASKET)


def follow(ctx: Context, action: Declared, *, dice: bool) -> None:
    """Notes what an action means for the scenario, beyond what its own rule does."""
    name, role = action.actor or "", ctx.ruleset.vocabulary.verbs[action.verb].role
    bloodshed.follow(ctx, action)
    if role == "attack" and action.object and not action.target:
        journal.note_action(ctx, name, "", sure=False)
    elif not dice and action.verb == DOES:
        journal.note_action(ctx, name, action.object or "")
    elif not dice and action.verb in ("bypasses lock", "smashes casket") and not action.fact("stays shut"):
        note_casket(ctx, name, sure=bool(action.fact("opened")))
    done = action.verb == DOES and ctx.scenario and journal.action_meant(ctx.scenario, action.object or "")
    if done == "alarm":
        ctx.rules_state.alarm = ctx.rules_state.alarm or ctx.state.round
    if action.verb == "shoots" and ctx.rules_state.first_shot is None and ctx.state.round:
        fired = (ctx.rules_state.fighters[name].weapons_called(use.weapon) for use in action.weapons)
        if any(profiles and all("Silent" not in each.traits for each in profiles) for profiles in fired):
            ctx.rules_state.first_shot = ctx.state.round


declare.add(
    ACTIONS,
    DOES,
    Action(
        common_actions.OTHER_ACTIONS, "free", vocabulary.IN_PLAY, _do, _stated_cost,
        when_broken=True, prompted=False,
    ),
)  # fmt: skip
