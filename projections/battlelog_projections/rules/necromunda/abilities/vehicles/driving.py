"""What a vehicle may do (pp. 107-108), and how it meets fighters (p. 113)."""

from collections.abc import Callable

from battlelog_projections.kernel.abilities import AbilityInstance
from battlelog_projections.replay import state_paths
from battlelog_projections.rules.necromunda import battle, casualties, citations, manoeuvres, vocabulary
from battlelog_projections.rules.necromunda import timings as when
from battlelog_projections.rules.necromunda.abilities import blaze, common, conditions_sight
from battlelog_projections.rules.necromunda.abilities.terrain import features, ground
from battlelog_projections.rules.necromunda.abilities.vehicles import damage
from battlelog_projections.rules.necromunda.abilities.vehicles.damage import STALLED, VEHICLE
from battlelog_projections.rules.necromunda.actions import action, end_activation, when_declared
from battlelog_projections.rules.necromunda.capabilities import Can
from battlelog_projections.rules.necromunda.declarations import special_rule
from battlelog_projections.rules.necromunda.state import Melee
from battlelog_projections.rules.necromunda.timings import ActionContext, Attack, Cost, Movement, Nearby
from battlelog_schemas.events import CounterChanged
from battlelog_schemas.vocabulary import D3, Verb

WHILE_DRIVING, TURNS = vocabulary.fact("while driving", "number"), vocabulary.fact("turns", "number")
RAM, SPUTTER = vocabulary.purpose("ram"), vocabulary.purpose("turn-over", D3)
FREE_WHEEL, BURN_OUT = vocabulary.purpose("free wheel"), vocabulary.purpose("burn out", D3)
BREAK_FOR_AIR, DRIVER = vocabulary.purpose("break for air", dice=(3,)), vocabulary.purpose("driver")
EXTRA_INCHES, _RESTART_BONUS, _DRIVEN = "extra inches", "restart bonus", "tenths of an inch driven"
_DRIVE = Verb(distance="direct", facts=(TURNS,))
_MOBILE = {"moves", "reloads", "aims"}
_STALLED: set[str] = set()
_EITHER = {"shoots", "passes", "burns", "restarts", "tests driver", "collides with", "crashes", "falls"}
_WHEN_BROKEN = ("breaks for air", "burns out")

MOVE = special_rule("Vehicle Move", 107).written('`Rig moves 9", turns 1`').rule
_GUNNERY = special_rule("Vehicle Move & Shoot", 107).needs(WHILE_DRIVING)
_GUNNERY.written(
    "`while driving 4` on the shot. Without it, the shot is Fire All, and each other weapon's line is free"
)
RESTART = special_rule("Restart", 50).written("End phase: `Rig restarts: handling 3+4 -> Rig restarted`").rule
_DRIVER = special_rule("Wounded Drivers", None).written("End phase: `Rig tests driver: driver 4`").rule
special_rule("Agile", 207).grants(Can.TURN).written("`turns 2` on a move")
special_rule("Dedicated Gunner", 207).grants(Can.SHOOT_AT_SPEED).written(
    "`while driving` up to its whole Movement"
)

Procedure = Callable[[ActionContext], None]


def vehicle_action(
    name: str, page: int, verb: str, cost: Cost, hint: str, form: Verb = _DRIVE, *, stalled: bool = False
) -> Callable[[Procedure], Procedure]:
    (_STALLED if stalled else _MOBILE).add(verb)
    rule = special_rule(name, page).written(hint).rule
    return action(
        verb, form, rule, cost, vocabulary.STANDING, needs=Can.DRIVE, when_broken=verb in _WHEN_BROKEN
    )


def _go(act: ActionContext, inches: float, why: str) -> None:
    ctx, who = act.ctx, act.fighter
    movement = manoeuvres.allowance(ctx, who, act.action.verb, inches)
    movement.notes.append(why)
    manoeuvres.travel(act, movement, ctx.governing)


def _speed(act: ActionContext) -> int:
    return battle.value(act.ctx, act.fighter, "M")


@VEHICLE.at(when.INTERRUPTING)
def fire_all(act: ActionContext, ability: AbilityInstance) -> None:
    """One action fires each weapon once, and each has a line of its own."""
    rules_state, name = act.ctx.rules_state, act.fighter.name
    if act.action.verb != "shoots" or act.action.fact(WHILE_DRIVING):
        return
    begun = (
        rules_state.activation
        and rules_state.activation.fighter == name
        and rules_state.noted("fire all", name)
    )
    if begun and not any(rules_state.noted("fired", name, arms.use.weapon) for arms in act.arms):
        common.make_free(act)


@VEHICLE.at(when.DECLARING, late=True)
def drive(act: ActionContext, ability: AbilityInstance) -> None:
    ctx, name, verb = act.ctx, act.fighter.name, act.action.verb
    stalled = battle.has(ctx, name, STALLED)
    if verb not in _EITHER | _MOBILE | _STALLED:
        ctx.fault(
            citations.cite("Vehicle actions", 107), f'{name} is a vehicle, which has no action "{verb}".'
        )
    elif verb not in _EITHER | (_STALLED if stalled else _MOBILE) and ctx.state.detail == "every roll":
        message = f'{name} is {"Stalled" if stalled else "Mobile"}, and cannot take "{verb}".'
        ctx.fault(citations.cite("Vehicle actions", 107), message, doubt=state_paths.condition(name, STALLED))
    act.statuses = vocabulary.STANDING
    if verb == "shoots":
        act.cost = "free" if act.interrupts else "basic"
        ctx.rules_state.note("activation", "fire all", name, value=not act.action.fact(WHILE_DRIVING))
        for arms in act.arms:
            ctx.rules_state.note("activation", "fired", name, arms.use.weapon)


@when_declared(WHILE_DRIVING)
def move_and_shoot(act: ActionContext) -> None:
    ctx, who, rule = act.ctx, act.fighter, _GUNNERY.rule
    gone = features.inches(ctx, WHILE_DRIVING)
    most = _speed(act) if battle.can(ctx, who, Can.SHOOT_AT_SPEED) else casualties.half(_speed(act))
    if not battle.can(ctx, who, Can.DRIVE) or battle.has(ctx, who.name, STALLED):
        ctx.fault(rule, f"{who.name} is not a Mobile vehicle.")
    elif gone > most:
        ctx.fault(rule, f'{who.name} moved {gone:g}" while shooting, and could move at most {most}".')
    ctx.move(who.name, most, rule)


@VEHICLE.at(when.MOVING, late=True)
def cover_the_ground(movement: Movement, ability: AbilityInstance) -> None:
    ctx, who = movement.ctx, movement.fighter
    movement.inches += ctx.rules_state.noted(EXTRA_INCHES, who.name, str(ctx.seq))
    if ability.argument.lower() not in ("tracked", "skimmer"):
        movement.inches -= sum(
            features.inches(ctx, bad.given) for bad in (ground.DIFFICULT, ground.DANGEROUS)
        )
    if battle.has(ctx, who.name, damage.LIMPING):
        left = battle.value(ctx, who, "M") - ctx.rules_state.noted(_DRIVEN, who.name) / 10
        movement.inches = min(movement.inches, left)
        movement.notes.append("its Movement at most in an activation, after engine damage")


def _count_turns(act: ActionContext) -> None:
    ctx, who, turned = act.ctx, act.fighter, features.inches(act.ctx, TURNS)
    most = 1 + battle.can(ctx, who, Can.TURN)
    spare = 0 if ctx.rules_state.noted("turned again", who.name) else battle.can(ctx, who, Can.TURN_ONCE)
    if turned > most + spare:
        ctx.fault(MOVE, f"{who.name} turned {turned:g} times in a move, and could turn {most + spare}.")
    elif turned > most:
        ctx.rules_state.note("round", "turned again", who.name)


@VEHICLE.at(when.ACTED)
def arrive(act: ActionContext, ability: AbilityInstance) -> None:
    ctx, who, verb = act.ctx, act.fighter, act.action.verb
    if vocabulary.VOCABULARY.verbs[verb].distance != "direct" and not act.action.fact(WHILE_DRIVING):
        return
    driven = ctx.rules_state.noted(_DRIVEN, who.name) + round((act.action.distance or 0) * 10)
    ctx.rules_state.note("activation", _DRIVEN, who.name, value=driven)
    if verb == "moves" and ability.argument.lower() != "walker":
        _count_turns(act)
    if act.action.fact(ground.DANGEROUS.given):
        ctx.unsupported("Dangerous terrain under a vehicle")
    opponents = ctx.state.models[who.name].contacts
    quick = [
        n
        for n in opponents
        if ctx.offered(vocabulary.INITIATIVE, n)
        and battle.check(ctx, battle.fighter(ctx, n), "I", ability.rule).passed
    ]
    if opponents:
        ctx.rules_state.melee = Melee(who.name, tuple(quick), may_finish=False, parting=True)
        casualties.set_status(ctx, who.name, vocabulary.ACTIVE, ability.rule)
    if conditions_sight.is_hidden(ctx, who):
        conditions_sight.reveal(ctx, who.name, ability.rule)


@vehicle_action("Vehicle Manoeuvre", 107, "manoeuvres", "simple", '`Rig manoeuvres 4"`')
def manoeuvre(act: ActionContext) -> None:
    _go(act, casualties.half(_speed(act)), "halved")


@vehicle_action("Drift", 107, "drifts", "basic", '`Rig drifts 4": handling 3+3`')
def drift(act: ActionContext) -> None:
    manoeuvre(act)
    damage.keep_control(act.ctx, act.fighter, 1)


@vehicle_action("Ram", 107, "rams", "double", '`Rig rams 12": ram 4`. Any collision is the next line')
def ram(act: ActionContext) -> None:
    extra = act.ctx.number(RAM, act.ctx.governing, act.fighter.name)
    _go(act, _speed(act) + extra, f'+{extra}" for ramming')


@vehicle_action("Spin", 108, "spins", "basic", '`Rig spins 9": handling 3+3`')
def spin(act: ActionContext) -> None:
    _go(act, _speed(act), "spinning")
    damage.keep_control(act.ctx, act.fighter)


@vehicle_action("Full Throttle", 108, "speeds", "double", '`Rig speeds 27"`. With `turns 1`, `handling 3+3`')
def full_throttle(act: ActionContext) -> None:
    _go(act, 3 * _speed(act), "trebled")
    if features.inches(act.ctx, TURNS):
        damage.keep_control(act.ctx, act.fighter, -1)


@vehicle_action(
    "Break for Air", 108, "breaks for air", "double", '`Rig breaks for air 9": break for air 2+3+4`'
)
def break_for_air(act: ActionContext) -> None:
    _require_broken(act)
    _go(act, act.ctx.number(BREAK_FOR_AIR, act.ctx.governing, act.fighter.name, dice=3), "on its dice")


def _require_broken(act: ActionContext) -> None:
    if not battle.has(act.ctx, act.fighter.name, vocabulary.BROKEN):
        act.ctx.fault(act.ctx.governing, f"{act.fighter.name} is not Broken.")


@vehicle_action(
    "Burn Out", 108, "burns out", "double", "`Rig burns out: burn out 2` (a D3)", Verb(), stalled=True
)
def burn_out(act: ActionContext) -> None:
    if not battle.has(act.ctx, act.fighter.name, blaze.BLAZE):
        _require_broken(act)
    markers = act.ctx.number(BURN_OUT, act.ctx.governing, act.fighter.name)
    act.ctx.rules_state.note("round", BURN_OUT, act.fighter.name, value=markers)


@vehicle_action(
    "Turn-Over", 108, "turns over", "basic", '`Rig turns over 2": turn-over 2` (a D3)', stalled=True
)
def turn_over(act: ActionContext) -> None:
    ctx, name = act.ctx, act.fighter.name
    _go(act, ctx.number(SPUTTER, ctx.governing, name), "on its D3")
    ctx.rules_state.note("game", _RESTART_BONUS, name, value=ctx.rules_state.noted(_RESTART_BONUS, name) + 1)


@vehicle_action(
    "Free Wheel",
    108,
    "free wheels",
    "basic",
    '`Rig free wheels 3": free wheel 3`, and perhaps a second die for its direction',
    stalled=True,
)
def free_wheel(act: ActionContext) -> None:
    ctx, name = act.ctx, act.fighter.name
    _go(act, ctx.number(FREE_WHEEL, ctx.governing, name), "on its D6")
    if ctx.offered(FREE_WHEEL, name):
        ctx.number(FREE_WHEEL, ctx.governing, name)


@vehicle_action(
    "Jump Start",
    108,
    "jump starts",
    "simple",
    "`Rig jump starts: handling 3+3 -> Rig restarted`",
    Verb(),
    stalled=True,
)
def restart(act: ActionContext) -> None:
    ctx, who, rules_state = act.ctx, act.fighter, act.ctx.rules_state
    ctx.resolve_uncertain(state_paths.wounds(who.name))
    modifiers = (
        ("2 or more Hull Points", ctx.state.models[who.name].wounds > 1),
        ("turning over", rules_state.noted(_RESTART_BONUS, who.name)),
        ("burning out", -rules_state.noted(BURN_OUT, who.name)),
    )
    rules_state.note("game", _RESTART_BONUS, who.name, value=0)
    if damage.check_handling(ctx, who, RESTART, *modifiers).passed:
        common.set_condition(ctx, who.name, STALLED, RESTART, on=False)


def _in_the_end_phase(act: ActionContext) -> None:
    common.make_free(act)
    rules_state, name, verb = act.ctx.rules_state, act.fighter.name, act.action.verb
    if rules_state.ordered and (rules_state.stage != "end" or rules_state.noted(verb, name)):
        act.ctx.fault(act.ctx.governing, f'"{verb}" belongs in the End phase, once a round.')
    rules_state.note("round", verb, name)


@action("restarts", Verb(), RESTART, "free", prepare=_in_the_end_phase, needs=Can.DRIVE, when_broken=True)
def restart_at_the_end(act: ActionContext) -> None:
    if act.ctx.state.detail == "every roll" and not battle.has(act.ctx, act.fighter.name, STALLED):
        act.ctx.fault(RESTART, f"{act.fighter.name} was not Stalled.")
    restart(act)


@action("tests driver", Verb(), _DRIVER, "free", prepare=_in_the_end_phase, needs=Can.DRIVE, when_broken=True)
def tend_the_driver(act: ActionContext) -> None:
    ctx, who = act.ctx, act.fighter
    rolled, piece = ctx.number(DRIVER, _DRIVER, who.name), ctx.state.models[who.name]
    if damage.UNCONSCIOUS in piece.conditions:
        common.set_condition(ctx, who.name, damage.UNCONSCIOUS, _DRIVER, on=rolled < 4)
        if rolled >= 4:
            ctx.apply(CounterChanged(who.name, damage.DRIVER_WOUNDED, 1), _DRIVER)
    elif not piece.counters.get(damage.DRIVER_WOUNDED):
        ctx.fault(_DRIVER, f"{who.name}'s driver was neither wounded nor unconscious.")
    elif rolled == 1:
        damage.black_out(ctx, who)
    elif rolled >= 4:
        ctx.apply(CounterChanged(who.name, damage.DRIVER_WOUNDED, -1), _DRIVER)


@VEHICLE.at(when.ACTED)
def drive_through_the_flames(act: ActionContext, _: AbilityInstance) -> None:
    ctx, who, rule = act.ctx, act.fighter, citations.cite("Blaze on a vehicle", 116)
    burnt = act.action.verb == blaze.BURNS and battle.on_table(ctx, who.name)
    if burnt and not battle.check(ctx, who, "Cl", rule).passed and not battle.has(ctx, who.name, STALLED):
        damage.lose_control(ctx, who)
        end_activation(ctx)


@VEHICLE.at(when.witnessed(when.DECLARING))
def let_fighters_come_and_go(nearby: Nearby[ActionContext], _: AbilityInstance) -> None:
    """A fighter within an inch may strike a vehicle, and is not held by it."""
    act, ctx, vehicle = nearby.of, nearby.of.ctx, nearby.bearer
    if act.action.verb == "fights" and act.action.target == vehicle.name:
        act.statuses = vocabulary.STANDING
        act.touching = common.may_be_near(ctx, act.fighter, vehicle, 1, VEHICLE.rule)
    elif act.action.verb == "moves" and ctx.state.models[act.fighter.name].contacts == (vehicle.name,):
        casualties.part(ctx, act.fighter.name, vehicle.name, VEHICLE.rule)


@VEHICLE.at(when.ATTACKED)
def allow_no_assists(attack: Attack, _: AbilityInstance) -> None:
    attack.modifiers = common.without(attack.modifiers, vocabulary.ASSISTS)
