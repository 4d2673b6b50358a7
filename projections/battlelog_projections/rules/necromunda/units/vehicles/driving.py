"""What a vehicle may do (pp. 107-108), and how it meets fighters (p. 113)."""

from collections.abc import Callable

from battlelog_projections.replay import slots
from battlelog_projections.rules.necromunda import (
    battle,
    book,
    casualties,
    manoeuvres,
    words,
)
from battlelog_projections.rules.necromunda import timings as when
from battlelog_projections.rules.necromunda.actions import action, end_activation, when_declared
from battlelog_projections.rules.necromunda.capabilities import Can
from battlelog_projections.rules.necromunda.effects import (
    Held,
    special_rule,
)
from battlelog_projections.rules.necromunda.memory import Melee
from battlelog_projections.rules.necromunda.timings import (
    Attack,
    Cost,
    Deed,
    Movement,
    Nearby,
)
from battlelog_projections.rules.necromunda.units import blaze, common, conditions_sight
from battlelog_projections.rules.necromunda.units.terrain import features, ground
from battlelog_projections.rules.necromunda.units.vehicles import damage
from battlelog_projections.rules.necromunda.units.vehicles.damage import STALLED, VEHICLE
from battlelog_schemas.events import CounterChanged
from battlelog_schemas.vocabulary import D3, Verb

WHILE_DRIVING, TURNS = words.fact("while driving", "number"), words.fact("turns", "number")
RAM, SPUTTER = words.purpose("ram"), words.purpose("turn-over", D3)
FREE_WHEEL, BURN_OUT = words.purpose("free wheel"), words.purpose("burn out", D3)
BREAK_FOR_AIR, DRIVER = words.purpose("break for air", dice=(3,)), words.purpose("driver")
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

Procedure = Callable[[Deed], None]


def vehicle_action(
    name: str, page: int, verb: str, cost: Cost, hint: str, form: Verb = _DRIVE, *, stalled: bool = False
) -> Callable[[Procedure], Procedure]:
    (_STALLED if stalled else _MOBILE).add(verb)
    rule = special_rule(name, page).written(hint).rule
    return action(verb, form, rule, cost, words.STANDING, needs=Can.DRIVE, when_broken=verb in _WHEN_BROKEN)


def _go(deed: Deed, inches: float, why: str) -> None:
    table, who = deed.table, deed.fighter
    movement = manoeuvres.allowance(table, who, deed.action.verb, inches)
    movement.notes.append(why)
    manoeuvres.travel(deed, movement, table.governing)


def _speed(deed: Deed) -> int:
    return battle.value(deed.table, deed.fighter, "M")


@VEHICLE.at(when.INTERRUPTING)
def fire_all(deed: Deed, held: Held) -> None:
    """One action fires each weapon once, and each has a line of its own."""
    memory, name = deed.table.memory, deed.fighter.name
    if deed.action.verb != "shoots" or deed.action.fact(WHILE_DRIVING):
        return
    begun = memory.activation and memory.activation.fighter == name and memory.noted("fire all", name)
    if begun and not any(memory.noted("fired", name, arms.use.weapon) for arms in deed.arms):
        common.make_free(deed)


@VEHICLE.at(when.DECLARING, late=True)
def drive(deed: Deed, held: Held) -> None:
    table, name, verb = deed.table, deed.fighter.name, deed.action.verb
    stalled = battle.has(table, name, STALLED)
    if verb not in _EITHER | _MOBILE | _STALLED:
        table.fault(book.cite("Vehicle actions", 107), f'{name} is a vehicle, which has no action "{verb}".')
    elif verb not in _EITHER | (_STALLED if stalled else _MOBILE) and table.state.detail == "every roll":
        message = f'{name} is {"Stalled" if stalled else "Mobile"}, and cannot take "{verb}".'
        table.fault(book.cite("Vehicle actions", 107), message, doubt=slots.condition(name, STALLED))
    deed.statuses = words.STANDING
    if verb == "shoots":
        deed.cost = "free" if deed.interrupts else "basic"
        table.memory.note("activation", "fire all", name, value=not deed.action.fact(WHILE_DRIVING))
        for arms in deed.arms:
            table.memory.note("activation", "fired", name, arms.use.weapon)


@when_declared(WHILE_DRIVING)
def move_and_shoot(deed: Deed) -> None:
    table, who, rule = deed.table, deed.fighter, _GUNNERY.rule
    gone = features.inches(table, WHILE_DRIVING)
    most = _speed(deed) if battle.can(table, who, Can.SHOOT_AT_SPEED) else casualties.half(_speed(deed))
    if not battle.can(table, who, Can.DRIVE) or battle.has(table, who.name, STALLED):
        table.fault(rule, f"{who.name} is not a Mobile vehicle.")
    elif gone > most:
        table.fault(rule, f'{who.name} moved {gone:g}" while shooting, and could move at most {most}".')
    table.move(who.name, most, rule)


@VEHICLE.at(when.MOVING, late=True)
def cover_the_ground(movement: Movement, held: Held) -> None:
    table, who = movement.table, movement.fighter
    movement.inches += table.memory.noted(EXTRA_INCHES, who.name, str(table.seq))
    if held.argument.lower() not in ("tracked", "skimmer"):
        movement.inches -= sum(
            features.inches(table, bad.given) for bad in (ground.DIFFICULT, ground.DANGEROUS)
        )
    if battle.has(table, who.name, damage.LIMPING):
        left = battle.value(table, who, "M") - table.memory.noted(_DRIVEN, who.name) / 10
        movement.inches = min(movement.inches, left)
        movement.notes.append("its Movement at most in an activation, after engine damage")


def _count_turns(deed: Deed) -> None:
    table, who, turned = deed.table, deed.fighter, features.inches(deed.table, TURNS)
    most = 1 + battle.can(table, who, Can.TURN)
    spare = 0 if table.memory.noted("turned again", who.name) else battle.can(table, who, Can.TURN_ONCE)
    if turned > most + spare:
        table.fault(MOVE, f"{who.name} turned {turned:g} times in a move, and could turn {most + spare}.")
    elif turned > most:
        table.memory.note("round", "turned again", who.name)


@VEHICLE.at(when.ACTED)
def arrive(deed: Deed, held: Held) -> None:
    table, who, verb = deed.table, deed.fighter, deed.action.verb
    if words.VOCABULARY.verbs[verb].distance != "direct" and not deed.action.fact(WHILE_DRIVING):
        return
    driven = table.memory.noted(_DRIVEN, who.name) + round((deed.action.distance or 0) * 10)
    table.memory.note("activation", _DRIVEN, who.name, value=driven)
    if verb == "moves" and held.argument.lower() != "walker":
        _count_turns(deed)
    if deed.action.fact(ground.DANGEROUS.given):
        table.unsupported("Dangerous terrain under a vehicle")
    opponents = table.state.models[who.name].contacts
    quick = [
        n
        for n in opponents
        if table.offered(words.INITIATIVE, n)
        and battle.check(table, battle.fighter(table, n), "I", held.rule).passed
    ]
    if opponents:
        table.memory.melee = Melee(who.name, tuple(quick), may_finish=False, parting=True)
        casualties.set_status(table, who.name, words.ACTIVE, held.rule)
    if conditions_sight.is_hidden(table, who):
        conditions_sight.reveal(table, who.name, held.rule)


@vehicle_action("Vehicle Manoeuvre", 107, "manoeuvres", "simple", '`Rig manoeuvres 4"`')
def manoeuvre(deed: Deed) -> None:
    _go(deed, casualties.half(_speed(deed)), "halved")


@vehicle_action("Drift", 107, "drifts", "basic", '`Rig drifts 4": handling 3+3`')
def drift(deed: Deed) -> None:
    manoeuvre(deed)
    damage.keep_control(deed.table, deed.fighter, 1)


@vehicle_action("Ram", 107, "rams", "double", '`Rig rams 12": ram 4`. Any collision is the next line')
def ram(deed: Deed) -> None:
    extra = deed.table.number(RAM, deed.table.governing, deed.fighter.name)
    _go(deed, _speed(deed) + extra, f'+{extra}" for ramming')


@vehicle_action("Spin", 108, "spins", "basic", '`Rig spins 9": handling 3+3`')
def spin(deed: Deed) -> None:
    _go(deed, _speed(deed), "spinning")
    damage.keep_control(deed.table, deed.fighter)


@vehicle_action("Full Throttle", 108, "speeds", "double", '`Rig speeds 27"`. With `turns 1`, `handling 3+3`')
def full_throttle(deed: Deed) -> None:
    _go(deed, 3 * _speed(deed), "trebled")
    if features.inches(deed.table, TURNS):
        damage.keep_control(deed.table, deed.fighter, -1)


@vehicle_action(
    "Break for Air", 108, "breaks for air", "double", '`Rig breaks for air 9": break for air 2+3+4`'
)
def break_for_air(deed: Deed) -> None:
    _require_broken(deed)
    _go(
        deed, deed.table.number(BREAK_FOR_AIR, deed.table.governing, deed.fighter.name, dice=3), "on its dice"
    )


def _require_broken(deed: Deed) -> None:
    if not battle.has(deed.table, deed.fighter.name, words.BROKEN):
        deed.table.fault(deed.table.governing, f"{deed.fighter.name} is not Broken.")


@vehicle_action(
    "Burn Out", 108, "burns out", "double", "`Rig burns out: burn out 2` (a D3)", Verb(), stalled=True
)
def burn_out(deed: Deed) -> None:
    if not battle.has(deed.table, deed.fighter.name, blaze.BLAZE):
        _require_broken(deed)
    markers = deed.table.number(BURN_OUT, deed.table.governing, deed.fighter.name)
    deed.table.memory.note("round", BURN_OUT, deed.fighter.name, value=markers)


@vehicle_action(
    "Turn-Over", 108, "turns over", "basic", '`Rig turns over 2": turn-over 2` (a D3)', stalled=True
)
def turn_over(deed: Deed) -> None:
    table, name = deed.table, deed.fighter.name
    _go(deed, table.number(SPUTTER, table.governing, name), "on its D3")
    table.memory.note("game", _RESTART_BONUS, name, value=table.memory.noted(_RESTART_BONUS, name) + 1)


@vehicle_action(
    "Free Wheel",
    108,
    "free wheels",
    "basic",
    '`Rig free wheels 3": free wheel 3`, and perhaps a second die for its direction',
    stalled=True,
)
def free_wheel(deed: Deed) -> None:
    table, name = deed.table, deed.fighter.name
    _go(deed, table.number(FREE_WHEEL, table.governing, name), "on its D6")
    if table.offered(FREE_WHEEL, name):
        table.number(FREE_WHEEL, table.governing, name)


@vehicle_action(
    "Jump Start",
    108,
    "jump starts",
    "simple",
    "`Rig jump starts: handling 3+3 -> Rig restarted`",
    Verb(),
    stalled=True,
)
def restart(deed: Deed) -> None:
    table, who, memory = deed.table, deed.fighter, deed.table.memory
    table.consult(slots.wounds(who.name))
    modifiers = (
        ("2 or more Hull Points", table.state.models[who.name].wounds > 1),
        ("turning over", memory.noted(_RESTART_BONUS, who.name)),
        ("burning out", -memory.noted(BURN_OUT, who.name)),
    )
    memory.note("game", _RESTART_BONUS, who.name, value=0)
    if damage.check_handling(table, who, RESTART, *modifiers).passed:
        common.set_condition(table, who.name, STALLED, RESTART, on=False)


def _in_the_end_phase(deed: Deed) -> None:
    common.make_free(deed)
    memory, name, verb = deed.table.memory, deed.fighter.name, deed.action.verb
    if memory.ordered and (memory.stage != "end" or memory.noted(verb, name)):
        deed.table.fault(deed.table.governing, f'"{verb}" belongs in the End phase, once a round.')
    memory.note("round", verb, name)


@action("restarts", Verb(), RESTART, "free", prepare=_in_the_end_phase, needs=Can.DRIVE, when_broken=True)
def restart_at_the_end(deed: Deed) -> None:
    if deed.table.state.detail == "every roll" and not battle.has(deed.table, deed.fighter.name, STALLED):
        deed.table.fault(RESTART, f"{deed.fighter.name} was not Stalled.")
    restart(deed)


@action("tests driver", Verb(), _DRIVER, "free", prepare=_in_the_end_phase, needs=Can.DRIVE, when_broken=True)
def tend_the_driver(deed: Deed) -> None:
    table, who = deed.table, deed.fighter
    rolled, piece = table.number(DRIVER, _DRIVER, who.name), table.state.models[who.name]
    if damage.UNCONSCIOUS in piece.conditions:
        common.set_condition(table, who.name, damage.UNCONSCIOUS, _DRIVER, on=rolled < 4)
        if rolled >= 4:
            table.apply(CounterChanged(who.name, damage.DRIVER_WOUNDED, 1), _DRIVER)
    elif not piece.counters.get(damage.DRIVER_WOUNDED):
        table.fault(_DRIVER, f"{who.name}'s driver was neither wounded nor unconscious.")
    elif rolled == 1:
        damage.black_out(table, who)
    elif rolled >= 4:
        table.apply(CounterChanged(who.name, damage.DRIVER_WOUNDED, -1), _DRIVER)


@VEHICLE.at(when.ACTED)
def drive_through_the_flames(deed: Deed, _: Held) -> None:
    table, who, rule = deed.table, deed.fighter, book.cite("Blaze on a vehicle", 116)
    burnt = deed.action.verb == blaze.BURNS and battle.on_table(table, who.name)
    if burnt and not battle.check(table, who, "Cl", rule).passed and not battle.has(table, who.name, STALLED):
        damage.lose_control(table, who)
        end_activation(table)


@VEHICLE.at(when.witnessed(when.DECLARING))
def let_fighters_come_and_go(nearby: Nearby[Deed], _: Held) -> None:
    """A fighter within an inch may strike a vehicle, and is not held by it."""
    deed, table, vehicle = nearby.of, nearby.of.table, nearby.bearer
    if deed.action.verb == "fights" and deed.action.target == vehicle.name:
        deed.statuses = words.STANDING
        deed.touching = common.may_be_near(table, deed.fighter, vehicle, 1, VEHICLE.rule)
    elif deed.action.verb == "moves" and table.state.models[deed.fighter.name].contacts == (vehicle.name,):
        casualties.part(table, deed.fighter.name, vehicle.name, VEHICLE.rule)


@VEHICLE.at(when.ATTACKED)
def allow_no_assists(attack: Attack, _: Held) -> None:
    attack.modifiers = common.without(attack.modifiers, words.ASSISTS)
