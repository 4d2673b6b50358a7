"""Vehicle actions (pp. 107-108), and close combat between fighters and vehicles (p. 113)."""

from collections.abc import Callable
from functools import partial

from battlelog_projections.kernel import AbilityInstance, Flag, Note, Section
from battlelog_projections.replay import state_paths
from battlelog_schemas.events import CounterChanged
from battlelog_schemas.vocabulary import ARRIVES, D3, DOES, Verb
from ... import casualties, citations, core, general_actions, vocabulary
from ...actions import end_activation
from ...capabilities import Can
from ...declarations import Declarations, Handler
from ...scenarios.system import LEAVES
from ...state import Melee
from ...timings import ActionContext, Attack, Cost, Movement, Observed
from .. import blaze, common, hooks, visibility
from ..terrain import crossing, features
from . import damage
from .damage import STALLED

declare = Declarations()

_FIRING_ALL = Flag("activation")
_WEAPON_FIRED = Flag("activation")
EXTRA_INCHES = Note("activation", 0)
_TENTHS_DRIVEN = Note("activation", 0)
_TURNED_AGAIN = Flag("round")
_BURN_OUT_MARKERS = Note("round", 0)
_RESTART_BONUS = Note("game", 0)

WHILE_DRIVING, TURNS = declare.fact("while driving", "number"), declare.fact("turns", "number")
RAM, SPUTTER = declare.roll("ram"), declare.roll("turn-over", D3)
FREE_WHEEL, BURN_OUT = declare.roll("free wheel"), declare.roll("burn out", D3)
BREAK_FOR_AIR, DRIVER = declare.roll("break for air", dice=(3,)), declare.roll("driver")
_DRIVE = Verb(distance="direct", facts=(TURNS,))
WHEN_STALLED = Section[str, bool]("vehicle action")
"""Whether each action is for a Stalled vehicle or a Mobile one."""
for _verb in ("moves", "reloads", "aims"):
    declare.add(WHEN_STALLED, _verb, False)
_STALLED_OR_NOT = ("shoots", "collides with", DOES)
_WHEN_BROKEN = ("breaks for air", "burns out")

MOVE = declare.special_rule("Vehicle Move", 107).written('`Rig moves 9", turns 1`').rule
_GUNNERY = declare.special_rule("Vehicle Move & Shoot", 107).needs(WHILE_DRIVING)
_GUNNERY.written(
    "`while driving 4` on the shot. Without it, the shot is Fire All, and each other weapon's line is free"
)
_RESTARTING = declare.special_rule("Restart", 50)
RESTART = _RESTARTING.written("End phase: `Rig restarts: handling 3+4 -> Rig restarted`").rule
_WOUNDED_DRIVERS = declare.special_rule("Wounded Drivers", None)
_DRIVER = _WOUNDED_DRIVERS.written("End phase: `Rig tests driver: driver 4`").rule
declare.special_rule("Agile", 207).grants(Can.TURN).written("`turns 2` on a move")
declare.special_rule("Dedicated Gunner", 207).grants(Can.SHOOT_AT_SPEED).written(
    "`while driving` up to its whole Movement"
)


def vehicle_action(
    declare: Declarations,
    name: str,
    page: int,
    verb: str,
    cost: Cost,
    hint: str,
    form: Verb = _DRIVE,
    *,
    stalled: bool = False,
) -> Callable[[Handler], Handler]:
    declare.add(WHEN_STALLED, verb, stalled)
    rule = declare.special_rule(name, page).written(hint).rule
    return declare.action(
        verb, form, rule, cost, vocabulary.STANDING, needs=Can.DRIVE, when_broken=verb in _WHEN_BROKEN
    )


def _go(act: ActionContext, inches: float, why: str) -> None:
    ctx, who = act.ctx, act.fighter
    movement = general_actions.allowance(ctx, who, act.action.verb, inches)
    movement.notes.append(why)
    general_actions.travel(act, movement, ctx.default_rule)


def _speed(act: ActionContext) -> int:
    return core.value(act.ctx, act.fighter, "M")


def fire_all(act: ActionContext, _: AbilityInstance) -> None:
    """Makes each further weapon's shot free, because Fire All is one action logged over several lines."""
    activation, name = act.ctx.rules_state.activation, act.fighter.name
    if act.action.verb != "shoots" or act.action.fact(WHILE_DRIVING):
        return
    begun = activation and activation.fighter == name and _FIRING_ALL.get(act.ctx, name)
    if begun and not any(_WEAPON_FIRED.get(act.ctx, name, weapon.use.weapon) for weapon in act.weapons):
        common.make_free(act)


def check_vehicle_action(act: ActionContext, _: AbilityInstance) -> None:
    ctx, name, verb = act.ctx, act.fighter.name, act.action.verb
    stalled = ctx.has(name, STALLED)
    when_stalled, rule = ctx.ruleset[WHEN_STALLED], citations.cite("Vehicle actions", 107)
    if verb in (ARRIVES, LEAVES):
        return
    restricted = verb not in _STALLED_OR_NOT and not common.is_incidental(act)
    if restricted and verb not in when_stalled:
        ctx.fault(rule, f'{name} is a vehicle, which has no action "{verb}".')
    elif restricted and when_stalled[verb] != stalled and ctx.state.detail == "every roll":
        message = f'{name} is {"Stalled" if stalled else "Mobile"}, and cannot take "{verb}".'
        ctx.fault(rule, message, doubt=state_paths.condition(name, STALLED))
    act.statuses = vocabulary.STANDING
    if verb == "shoots":
        act.cost = "free" if act.interrupts else "basic"
        _FIRING_ALL.set(ctx, name, to=not act.action.fact(WHILE_DRIVING))
        for weapon in act.weapons:
            _WEAPON_FIRED.mark(ctx, name, weapon.use.weapon)


@declare.when_declared(WHILE_DRIVING)
def move_and_shoot(act: ActionContext) -> None:
    ctx, who, rule = act.ctx, act.fighter, _GUNNERY.rule
    gone = features.inches(ctx, WHILE_DRIVING)
    most = _speed(act) if core.can(ctx, who, Can.SHOOT_AT_SPEED) else casualties.half(_speed(act))
    if not core.can(ctx, who, Can.DRIVE) or ctx.has(who.name, STALLED):
        ctx.fault(rule, f"{who.name} is not a Mobile vehicle.")
    elif gone > most:
        ctx.fault(rule, f'{who.name} moved {gone:g}" while shooting, and could move at most {most}".')
    ctx.move(who.name, most, rule)


def adjust_move_distance(movement: Movement, ability: AbilityInstance) -> None:
    ctx, who = movement.ctx, movement.fighter
    movement.inches += EXTRA_INCHES.get(ctx, who.name, str(ctx.seq))
    if ability.argument.lower() not in ("tracked", "skimmer"):
        slowing = (crossing.DIFFICULT, crossing.DANGEROUS)
        movement.inches -= sum(features.inches(ctx, ground.facts_needed) for ground in slowing)
    if ctx.has(who.name, damage.LIMPING):
        left = core.value(ctx, who, "M") - _TENTHS_DRIVEN.get(ctx, who.name) / 10
        movement.inches = min(movement.inches, left)
        movement.notes.append("its Movement at most in an activation, after engine damage")


def _count_turns(act: ActionContext) -> None:
    ctx, who, turned = act.ctx, act.fighter, features.inches(act.ctx, TURNS)
    most = 1 + core.can(ctx, who, Can.TURN)
    spare = 0 if _TURNED_AGAIN.get(ctx, who.name) else core.can(ctx, who, Can.TURN_ONCE)
    if turned > most + spare:
        ctx.fault(MOVE, f"{who.name} turned {turned:g} times in a move, and could turn {most + spare}.")
    elif turned > most:
        _TURNED_AGAIN.mark(ctx, who.name)


def finish_move(act: ActionContext, ability: AbilityInstance) -> None:
    ctx, who, verb = act.ctx, act.fighter, act.action.verb
    if ctx.ruleset.vocabulary.verbs[verb].distance != "direct" and not act.action.fact(WHILE_DRIVING):
        return
    driven = _TENTHS_DRIVEN.get(ctx, who.name) + round((act.action.distance or 0) * 10)
    _TENTHS_DRIVEN.set(ctx, who.name, to=driven)
    if verb == "moves" and ability.argument.lower() != "walker":
        _count_turns(act)
    if act.action.fact(crossing.DANGEROUS.facts_needed):
        ctx.unsupported("Dangerous terrain under a vehicle")
    opponents = ctx.state.models[who.name].contacts
    quick = [
        n
        for n in opponents
        if ctx.optional_roll(vocabulary.INITIATIVE, n)
        and core.check(ctx, core.fighter(ctx, n), "I", ability.rule).passed
    ]
    if opponents:
        ctx.rules_state.melee = Melee(who.name, tuple(quick), may_finish=False, parting=True)
        casualties.set_status(ctx, who.name, vocabulary.ACTIVE, ability.rule)
    if visibility.is_hidden(ctx, who):
        visibility.reveal(ctx, who.name, ability.rule)


@vehicle_action(declare, "Vehicle Manoeuvre", 107, "manoeuvres", "simple", '`Rig manoeuvres 4"`')
def manoeuvre(act: ActionContext) -> None:
    _go(act, casualties.half(_speed(act)), "halved")


@vehicle_action(declare, "Drift", 107, "drifts", "basic", '`Rig drifts 4": handling 3+3`')
def drift(act: ActionContext) -> None:
    manoeuvre(act)
    damage.keep_control(act.ctx, act.fighter, 1)


@vehicle_action(
    declare, "Ram", 107, "rams", "double", '`Rig rams 12": ram 4`. Any collision is the next line'
)
def ram(act: ActionContext) -> None:
    extra = act.ctx.number(RAM, act.ctx.default_rule, act.fighter.name)
    _go(act, _speed(act) + extra, f'+{extra}" for ramming')


@vehicle_action(declare, "Spin", 108, "spins", "basic", '`Rig spins 9": handling 3+3`')
def spin(act: ActionContext) -> None:
    _go(act, _speed(act), "spinning")
    damage.keep_control(act.ctx, act.fighter)


@vehicle_action(
    declare, "Full Throttle", 108, "speeds", "double", '`Rig speeds 27"`. With `turns 1`, `handling 3+3`'
)
def full_throttle(act: ActionContext) -> None:
    _go(act, 3 * _speed(act), "trebled")
    if features.inches(act.ctx, TURNS):
        damage.keep_control(act.ctx, act.fighter, -1)


@vehicle_action(
    declare, "Break for Air", 108, "breaks for air", "double", '`Rig breaks for air 9": break for air 2+3+4`'
)
def break_for_air(act: ActionContext) -> None:
    _require_broken(act)
    _go(act, act.ctx.number(BREAK_FOR_AIR, act.ctx.default_rule, act.fighter.name, dice=3), "on its dice")


def _require_broken(act: ActionContext) -> None:
    if not act.ctx.has(act.fighter.name, vocabulary.BROKEN):
        act.ctx.fault(act.ctx.default_rule, f"{act.fighter.name} is not Broken.")


@vehicle_action(
    declare, "Burn Out", 108, "burns out", "double",
    "`Rig burns out: burn out 2` (a D3)", Verb(), stalled=True,
)  # fmt: skip
def burn_out(act: ActionContext) -> None:
    if not act.ctx.has(act.fighter.name, blaze.BLAZE):
        _require_broken(act)
    markers = act.ctx.number(BURN_OUT, act.ctx.default_rule, act.fighter.name)
    _BURN_OUT_MARKERS.set(act.ctx, act.fighter.name, to=markers)


@vehicle_action(
    declare, "Turn-Over", 108, "turns over", "basic", '`Rig turns over 2": turn-over 2` (a D3)', stalled=True
)
def turn_over(act: ActionContext) -> None:
    ctx, name = act.ctx, act.fighter.name
    _go(act, ctx.number(SPUTTER, ctx.default_rule, name), "on its D3")
    _RESTART_BONUS.add(ctx, name)


@vehicle_action(
    declare, "Free Wheel", 108, "free wheels", "basic",
    '`Rig free wheels 3": free wheel 3`, and perhaps a second die for its direction', stalled=True,
)  # fmt: skip
def free_wheel(act: ActionContext) -> None:
    ctx, name = act.ctx, act.fighter.name
    _go(act, ctx.number(FREE_WHEEL, ctx.default_rule, name), "on its D6")
    if ctx.optional_roll(FREE_WHEEL, name):
        ctx.number(FREE_WHEEL, ctx.default_rule, name)


@vehicle_action(
    declare, "Jump Start", 108, "jump starts", "simple",
    "`Rig jump starts: handling 3+3 -> Rig restarted`", Verb(), stalled=True,
)  # fmt: skip
def restart(act: ActionContext) -> None:
    ctx, who = act.ctx, act.fighter
    modifiers = (
        ("2 or more Hull Points", ctx.wounds(who.name) > 1),
        ("turning over", _RESTART_BONUS.get(act.ctx, who.name)),
        ("burning out", -_BURN_OUT_MARKERS.get(act.ctx, who.name)),
    )
    _RESTART_BONUS.set(act.ctx, who.name, to=0)
    if damage.check_handling(ctx, who, RESTART, *modifiers).passed:
        common.set_condition(ctx, who.name, STALLED, RESTART, on=False)


_end_phase_action = partial(
    declare.action, prepare=hooks.once_in_the_end_phase, needs=Can.DRIVE, when_broken=True
)


@_end_phase_action("restarts", Verb(), RESTART, "free")
def restart_at_the_end(act: ActionContext) -> None:
    if act.ctx.state.detail == "every roll" and not act.ctx.has(act.fighter.name, STALLED):
        act.ctx.fault(RESTART, f"{act.fighter.name} was not Stalled.")
    restart(act)


@_end_phase_action("tests driver", Verb(), _DRIVER, "free")
def tend_the_driver(act: ActionContext) -> None:
    ctx, who = act.ctx, act.fighter
    rolled, model = ctx.number(DRIVER, _DRIVER, who.name), ctx.state.models[who.name]
    if damage.UNCONSCIOUS in model.conditions:
        common.set_condition(ctx, who.name, damage.UNCONSCIOUS, _DRIVER, on=rolled < 4)
        if rolled >= 4:
            ctx.apply(CounterChanged(who.name, damage.DRIVER_WOUNDED, 1), _DRIVER)
    elif not model.counters.get(damage.DRIVER_WOUNDED):
        ctx.fault(_DRIVER, f"{who.name}'s driver was neither wounded nor unconscious.")
    elif rolled == 1:
        damage.black_out(ctx, who)
    elif rolled >= 4:
        ctx.apply(CounterChanged(who.name, damage.DRIVER_WOUNDED, -1), _DRIVER)


def drive_through_the_flames(act: ActionContext, _: AbilityInstance) -> None:
    ctx, who, rule = act.ctx, act.fighter, citations.cite("Blaze on a vehicle", 116)
    burnt = act.action.verb == blaze.BURNS and core.in_play(ctx, who.name)
    if burnt and not core.check(ctx, who, "Cl", rule).passed and not ctx.has(who.name, STALLED):
        damage.lose_control(ctx, who)
        end_activation(ctx)


def let_fighters_come_and_go(nearby: Observed[ActionContext], ability: AbilityInstance) -> None:
    """Lets a fighter within an inch attack a vehicle, or move away from it without retreating."""
    act, ctx, vehicle = nearby.of, nearby.of.ctx, nearby.bearer
    if act.action.verb == "fights" and act.action.target == vehicle.name:
        act.statuses = vocabulary.STANDING
        act.touching = common.may_be_near(ctx, act.fighter, vehicle, 1, ability.rule)
    elif act.action.verb == "moves" and ctx.state.models[act.fighter.name].contacts == (vehicle.name,):
        casualties.disengage(ctx, act.fighter.name, vehicle.name, ability.rule)


def allow_no_assists(attack: Attack, _: AbilityInstance) -> None:
    attack.modifiers = common.without(attack.modifiers, vocabulary.ASSISTS)
