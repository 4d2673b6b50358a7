"""Move actions, assault moves and terrain."""

from battlelog_projections.kernel import TargetNumber
from battlelog_schemas.events import Declared
from battlelog_schemas.vocabulary import Verb
from . import citations, damage, dice, locks, morale, notes, transports, vocabulary
from .actions import (
    ASSAULT,
    COMBAT,
    DISEMBARKED,
    DISENGAGED,
    MOVE,
    SHOOTING,
    SUPPORT,
    Declarations,
    check_distance,
    count_of,
    names_in,
)
from .capabilities import Can
from .hits import critical
from .state import Context
from .units import Unit, granted
from .vocabulary import CONSOLIDATION, MOVEMENT

declare = Declarations()

DANGER = declare.roll("danger")
MINEFIELD, SHORT = "Minefield", declare.fact("falling short")
IN_TERRAIN, ALSO = (declare.fact("defenders in terrain", "number"), declare.fact("also reaching", "models"))
_TERRAIN = (vocabulary.DIFFICULT, vocabulary.DANGEROUS, MINEFIELD)
_FREE_MOVE = Verb(distance="direct", facts=_TERRAIN)
_DIRECT_MOVE = Verb(distance="direct")
_ASSAULT_MOVE = Verb(target="required", distance="at", facts=(*_TERRAIN, IN_TERRAIN, ALSO, SHORT))
_AFTER_DEEP_STRIKE = ("turns", "moves", "engages")


def begin_move(ctx: Context, declared: Declared) -> Unit:
    """Uses up a unit's one Move action of the turn."""
    unit, rules_state = Unit(ctx, declared.actor), ctx.rules_state
    unit.report_unknowns()
    if rules_state.fully_logged and unit.name in rules_state.moves:
        ctx.fault(citations.MOVE, f"{unit.name} has already taken its one Move action this turn.")
    if notes.ACTED.get(ctx, "deep strikes", unit.name) and declared.verb not in _AFTER_DEEP_STRIKE:
        ctx.fault(citations.DEEP_STRIKE, "A unit that has just landed may only turn, move or engage.")
    if declared.verb in ("goes flat out", "rams") and unit.has(vocabulary.BROKEN):
        ctx.fault(citations.CONDITIONS, f"{unit.name} is broken, which bars this move.")
    rules_state.moves = rules_state.moves | dict.fromkeys(unit.parts, declared.verb)
    rules_state.move_unknown = rules_state.move_unknown.difference(unit.parts)
    transports.disembark(unit)
    return unit


def _entangled(unit: Unit) -> bool:
    return notes.ENTANGLED.get(unit.ctx, unit.name, notes.own_turn(unit.ctx, unit.side))


def _is_hindered(unit: Unit, declared: Declared) -> bool:
    ctx = unit.ctx
    enemies = (side for side in ctx.state.sides if side != unit.side)
    trapped = ctx.rules_state.round == 1 and any(granted(ctx, side, Can.GRAVITY_TRAPS) for side in enemies)
    return bool(declared.fact(vocabulary.DIFFICULT)) or trapped or _entangled(unit)


def _ignores_terrain(unit: Unit, declared: Declared) -> bool:
    return unit.all_can(Can.AIRBORNE) and declared.verb not in ("charges", "goes flat out", "rams")


def go(unit: Unit, declared: Declared, times: int) -> None:
    """Moves up to a multiple of the Move value."""
    ctx = unit.ctx
    if unit.any_can(Can.RANDOM_MOVEMENT):
        value = dice.number(ctx, vocabulary.DISTANCE, citations.MOVE, unit.name, dice=2)
    else:
        value = morale.move_value(unit)
    rule = citations.ASSAULT_MOVE if declared.target else citations.MOVE
    what = f"{unit.name} {declared.verb} at {times} × Move {value}, so"
    check_distance(ctx, rule, declared.distance, times * value, what)
    _test_dangerous_terrain(unit, declared)


def _test_dangerous_terrain(unit: Unit, declared: Declared) -> None:
    ctx, ramming = unit.ctx, declared.verb == "rams"
    harsh = declared.fact(MINEFIELD) or (ramming and any(map(declared.fact, _TERRAIN)))
    if not (harsh or declared.fact(vocabulary.DANGEROUS) or _entangled(unit)):
        return
    if unit.can(Can.MOVE_THROUGH_COVER) or _ignores_terrain(unit, declared):
        return
    told = ("safe", "a critical hit")
    if harsh or ctx.setting(vocabulary.DANGER_ON) == "1":
        to_pass = dice.batch_target(3 if harsh else 2, "dangerous terrain", *told)
    else:
        to_pass = TargetNumber(5, "dangerous terrain", under=True, words=told, batch=True)
    unit.report_doubtful_losses()
    # A vehicle tests once for each piece of terrain that it enters.
    tests = max(len(unit.alive), ctx.dice_left(DANGER) or 0) if unit.is_vehicle else len(unit.alive)
    passed = [dice.test(ctx, DANGER, citations.DANGEROUS, to_pass, unit.name).passed for _ in range(tests)]
    damage.inflict(unit, critical(unit.name, passed.count(False), (("ramming", -1),) if ramming else ()))


@declare.action("turns", Verb(), citations.MOVE, MOVEMENT, types=(MOVE, DISEMBARKED))
def turns(ctx: Context, declared: Declared) -> None:
    begin_move(ctx, declared)


@declare.action("moves", _FREE_MOVE, citations.MOVE, MOVEMENT, types=(MOVE,))
def moves(ctx: Context, declared: Declared) -> None:
    go(begin_move(ctx, declared), declared, 1)


@declare.action(
    "disembarks",
    Verb(target="optional", distance="direct", facts=_TERRAIN),
    citations.MOVE,
    MOVEMENT,
    types=(MOVE,),
    offered=lambda _: False,
    also=("disembarks from", "gets out"),
)
def disembarks(ctx: Context, declared: Declared) -> None:
    """With a distance this is the unit's move. Without one, the move may follow on a line of its own."""
    if declared.distance is None:
        transports.disembark(Unit(ctx, declared.actor))
    else:
        moves(ctx, declared)


@declare.action(
    "consolidates", _DIRECT_MOVE, citations.MOVE, types=(DISENGAGED,), own_turn=False, offered=lambda _: False
)
def consolidates(ctx: Context, declared: Declared) -> None:
    check_distance(ctx, citations.MOVE, declared.distance, 3, "A Consolidation is")
    ctx.unchecked(citations.MOVE, "a Consolidation is taken to follow a combat that the unit won")


@declare.action("runs", _FREE_MOVE, citations.MOVE, MOVEMENT, types=(MOVE,), also=("cruises",))
def runs(ctx: Context, declared: Declared) -> None:
    unit = begin_move(ctx, declared)
    if unit.can(Can.LUMBERING):
        ctx.fault(citations.MOVE, f"{unit.name} is lumbering, and cannot run or cruise.")
    unhindered = unit.can(Can.MOVE_THROUGH_COVER) or _ignores_terrain(unit, declared)
    if _is_hindered(unit, declared) and not unhindered:
        ctx.fault(citations.DIFFICULT, f"{unit.name} cannot run or cruise through difficult terrain.")
    go(unit, declared, 2)


@declare.action("goes flat out", _FREE_MOVE, citations.MOVE, MOVEMENT, types=(MOVE,), needs=Can.FAST)
def goes_flat_out(ctx: Context, declared: Declared) -> None:
    unit = begin_move(ctx, declared)
    if not unit.all_can(Can.FAST) or unit.can(Can.LUMBERING):
        ctx.fault(citations.MOVE, f"Not every model of {unit.name} is fast.")
    if _is_hindered(unit, declared):
        ctx.fault(citations.DIFFICULT, f"{unit.name} cannot go flat out through difficult terrain.")
    go(unit, declared, 3)


@declare.action("teleports", _DIRECT_MOVE, citations.MOVE, MOVEMENT, types=(MOVE,), offered=lambda _: False)
def teleports(ctx: Context, declared: Declared) -> None:
    begin_move(ctx, declared)
    ctx.unchecked(citations.MOVE, "who may teleport, and how far, is left to a Codex")


@declare.action(
    "goes supersonic", _DIRECT_MOVE, citations.MOVE, MOVEMENT, types=(MOVE,), needs=Can.SUPERSONIC
)
def goes_supersonic(ctx: Context, declared: Declared) -> None:
    begin_move(ctx, declared)
    if declared.distance is not None and declared.distance < 12:
        ctx.fault(citations.MOVE, 'A supersonic move is at least 12".')


def is_flying(unit: Unit) -> bool:
    return unit.ctx.rules_state.moves.get(unit.host) == "goes supersonic"


def enemy_target(ctx: Context, declared: Declared, name: str | None = None, *, apart: bool = False) -> Unit:
    target = Unit(ctx, name or declared.target, apart=apart)
    if target.side == ctx.state.side_of[declared.actor or ""]:
        ctx.fault(ctx.default_rule, f"{target.name} is not an enemy.")
    for condition in (vocabulary.EMBARKED, vocabulary.IN_RESERVE):
        if target.has(condition):
            ctx.fault(ctx.default_rule, f"{target.name} is {condition}, and cannot be attacked.")
    return target


@declare.action("engages", _ASSAULT_MOVE, citations.ASSAULT_MOVE, MOVEMENT, types=(MOVE, ASSAULT))
@declare.action("charges", _ASSAULT_MOVE, citations.ASSAULT_MOVE, MOVEMENT, types=(MOVE, ASSAULT, COMBAT))
def assaults(ctx: Context, declared: Declared) -> None:
    """An assault move that falls short is not made, and leaves the unit free to move otherwise."""
    if declared.fact(SHORT):
        return
    unit = begin_move(ctx, declared)
    targets = [enemy_target(ctx, declared, name) for name in (declared.target, *names_in(declared, ALSO))]
    for target in targets:
        if not target.alive:
            ctx.fault(citations.ASSAULT_MOVE, f"{target.name} is no longer on the table.")
        if is_flying(target) and not unit.all_can(Can.JUMP):
            ctx.fault(citations.ASSAULT_MOVE, "Only jumping or airborne units can assault a flyer.")
    _note_assault(unit, targets, declared)
    gallops = unit.all_can(Can.GALLOP) and (unit.all_can(Can.JUMP) or not _is_hindered(unit, declared))
    charge = 3 if gallops and not unit.can(Can.LUMBERING) else 2
    go(unit, declared, 1 if declared.verb == "engages" else charge)
    if not unit.alive:
        locks.release(ctx, lambda _: False)


def _note_assault(unit: Unit, targets: list[Unit], declared: Declared) -> None:
    ctx = unit.ctx
    busy = [bool(target.foes) and not notes.NEWLY_LOCKED.get(ctx, target.name) for target in targets]
    notes.ASSAULTED.mark(ctx, unit.name)
    if all(busy):
        notes.ALPHA_STRIKE.mark(ctx, unit.name)
    for target, was_busy in zip(targets, busy, strict=True):
        if not was_busy:
            notes.WAS_ASSAULTED.mark(ctx, target.name)
        locks.lock(unit, target)
    dug_in = 2 * (count_of(declared, IN_TERRAIN) or 0) >= len(targets[0].models)
    if dug_in and not busy[0]:
        notes.ALPHA_STRIKE.mark(ctx, targets[0].name)
    grenades = unit.can(Can.FRONTAL_ASSAULT) or any(model.has_assault_grenades for model in unit.models)
    for target in targets if grenades or _ignores_terrain(unit, declared) else ():
        notes.ALPHA_STRIKE_DENIED.mark(ctx, target.name)


@declare.action(
    "charges by chance",
    Verb(target="required", distance="at"),
    citations.CHANCE,
    types=(SUPPORT, ASSAULT, COMBAT, DISENGAGED),
    own_turn=False,
    offered=lambda unit: notes.RAMMED.get(unit.ctx, unit.name),
)
def charges_by_chance(ctx: Context, declared: Declared) -> None:
    unit, target = Unit(ctx, declared.actor), enemy_target(ctx, declared)
    provoked = notes.RAMMED.get(ctx, unit.name, target.name) or notes.LEFT_WRECK.get(ctx, target.name)
    if ctx.rules_state.fully_logged and not provoked:
        ctx.fault(citations.CHANCE, f"{target.name} neither rammed {unit.name} nor fled a wrecked transport.")
    check_distance(ctx, citations.CHANCE, declared.distance, 6, "A Charge by Chance reaches")
    locks.lock(unit, target)
    for side in (unit, target):
        notes.NEWLY_LOCKED.clear(ctx, side.name)


@declare.action(
    "draws back",
    _DIRECT_MOVE,
    citations.MOVE,
    CONSOLIDATION,
    types=(SHOOTING, DISEMBARKED),
    once=True,
    needs=Can.DRAW_BACK,
)
def draws_back(ctx: Context, declared: Declared) -> None:
    unit = Unit(ctx, declared.actor)
    inches = dice.number(ctx, vocabulary.DISTANCE, citations.MOVE, unit.name, dice=2)
    check_distance(ctx, citations.MOVE, declared.distance, inches, f"{unit.name} may draw back")
