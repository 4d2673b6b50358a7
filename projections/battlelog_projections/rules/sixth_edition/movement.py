"""Move actions, assault moves and terrain."""

from battlelog_projections.kernel.target_numbers import TargetNumber
from battlelog_projections.rules.sixth_edition import (
    citations,
    damage,
    dice,
    locks,
    morale,
    notes,
    transports,
    vocabulary,
)
from battlelog_projections.rules.sixth_edition.actions import (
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
from battlelog_projections.rules.sixth_edition.effects import Can
from battlelog_projections.rules.sixth_edition.hits import critical
from battlelog_projections.rules.sixth_edition.squads import Squad, granted
from battlelog_projections.rules.sixth_edition.state import Context
from battlelog_schemas.events import Declared
from battlelog_schemas.vocabulary import Verb

declare = Declarations()


DANGER = declare.roll("danger")
MINEFIELD, SHORT = "Minefield", declare.fact("falling short")
IN_TERRAIN, ALSO = (declare.fact("defenders in terrain", "number"), declare.fact("also reaching", "models"))
_TERRAIN = (vocabulary.DIFFICULT, vocabulary.DANGEROUS, MINEFIELD)
_FREE_MOVE = Verb(distance="direct", facts=_TERRAIN)
_ASSAULT_MOVE = Verb(target="required", distance="at", facts=(*_TERRAIN, IN_TERRAIN, ALSO, SHORT))
_AFTER_DEEP_STRIKE = ("turns", "moves", "engages")


def begin_move(ctx: Context, declared: Declared) -> Squad:
    """A unit has one Move action a turn."""
    squad, rules_state = Squad(ctx, declared.actor), ctx.rules_state
    squad.admit_unknowns()
    if rules_state.fully_logged and squad.name in rules_state.moves:
        ctx.fault(citations.MOVE, f"{squad.name} has already taken its one Move action this turn.")
    if notes.ACTED.get(ctx, "deep strikes", squad.name) and declared.verb not in _AFTER_DEEP_STRIKE:
        ctx.fault(citations.DEEP_STRIKE, "A unit that has just landed may only turn, move or engage.")
    if declared.verb in ("goes flat out", "rams") and squad.has(vocabulary.BROKEN):
        ctx.fault(citations.CONDITIONS, f"{squad.name} is broken, which bars this move.")
    rules_state.moves = rules_state.moves | dict.fromkeys(squad.parts, declared.verb)
    rules_state.unseen = rules_state.unseen.difference(squad.parts)
    transports.disembark(squad)
    return squad


def _entangled(squad: Squad) -> bool:
    return notes.ENTANGLED.get(squad.ctx, squad.name, notes.own_turn(squad.ctx, squad.side))


def _is_hindered(squad: Squad, declared: Declared) -> bool:
    ctx = squad.ctx
    enemies = (side for side in ctx.state.sides if side != squad.side)
    trapped = ctx.rules_state.round == 1 and any(granted(ctx, side, Can.BOG_DOWN) for side in enemies)
    return bool(declared.fact(vocabulary.DIFFICULT)) or trapped or _entangled(squad)


def _ignores_terrain(squad: Squad, declared: Declared) -> bool:
    return squad.all_can(Can.FLY) and declared.verb not in ("charges", "goes flat out", "rams")


def go(squad: Squad, declared: Declared, times: int) -> None:
    """Move up to a multiple of the Move value."""
    ctx = squad.ctx
    if squad.any_can(Can.WANDER):
        value = dice.number(ctx, vocabulary.DISTANCE, citations.MOVE, squad.name, dice=2)
    else:
        value = morale.move_value(squad)
    rule = citations.ASSAULT_MOVE if declared.target else citations.MOVE
    what = f"{squad.name} {declared.verb} at {times} × Move {value}, so"
    check_distance(ctx, rule, declared.distance, times * value, what)
    _brave_dangers(squad, declared)


def _brave_dangers(squad: Squad, declared: Declared) -> None:
    ctx, ramming = squad.ctx, declared.verb == "rams"
    harsh = declared.fact(MINEFIELD) or (ramming and any(map(declared.fact, _TERRAIN)))
    if not (harsh or declared.fact(vocabulary.DANGEROUS) or _entangled(squad)):
        return
    if squad.can(Can.CROSS_TERRAIN) or _ignores_terrain(squad, declared):
        return
    told = ("safe", "a critical hit")
    if harsh or ctx.setting(vocabulary.DANGER_ON) == "1":
        need = dice.handful(3 if harsh else 2, "dangerous terrain", *told)
    else:
        need = TargetNumber(5, "dangerous terrain", under=True, words=told, batch=True)
    squad.admit_doubtful_losses()
    # A vehicle tests once for each piece of terrain that it enters.
    tests = max(len(squad.alive), ctx.dice_left(DANGER) or 0) if squad.is_vehicle else len(squad.alive)
    failed = sum(
        not dice.test(ctx, DANGER, citations.DANGEROUS, need, squad.name).passed for _ in range(tests)
    )
    damage.inflict(squad, critical(squad.name, failed, (("ramming", -1),) if ramming else ()))


@declare.action("turns", Verb(), citations.MOVE, vocabulary.MOVEMENT, types=(MOVE, DISEMBARKED))
def turns(ctx: Context, declared: Declared) -> None:
    begin_move(ctx, declared)


@declare.action("moves", _FREE_MOVE, citations.MOVE, vocabulary.MOVEMENT, types=(MOVE,))
def moves(ctx: Context, declared: Declared) -> None:
    go(begin_move(ctx, declared), declared, 1)


@declare.action("runs", _FREE_MOVE, citations.MOVE, vocabulary.MOVEMENT, types=(MOVE,), also=("cruises",))
def runs(ctx: Context, declared: Declared) -> None:
    squad = begin_move(ctx, declared)
    if squad.can(Can.LUMBER):
        ctx.fault(citations.MOVE, f"{squad.name} is lumbering, and cannot run or cruise.")
    if _is_hindered(squad, declared) and not (
        squad.can(Can.CROSS_TERRAIN) or _ignores_terrain(squad, declared)
    ):
        ctx.fault(citations.DIFFICULT, f"{squad.name} cannot run or cruise through difficult terrain.")
    go(squad, declared, 2)


@declare.action(
    "goes flat out", _FREE_MOVE, citations.MOVE, vocabulary.MOVEMENT, types=(MOVE,), needs=Can.FAST
)
def goes_flat_out(ctx: Context, declared: Declared) -> None:
    squad = begin_move(ctx, declared)
    if not squad.all_can(Can.FAST) or squad.can(Can.LUMBER):
        ctx.fault(citations.MOVE, f"Not every model of {squad.name} is fast.")
    if _is_hindered(squad, declared):
        ctx.fault(citations.DIFFICULT, f"{squad.name} cannot go flat out through difficult terrain.")
    go(squad, declared, 3)


@declare.action(
    "teleports",
    Verb(distance="direct"),
    citations.MOVE,
    vocabulary.MOVEMENT,
    types=(MOVE,),
    open_to=lambda _: False,
)
def teleports(ctx: Context, declared: Declared) -> None:
    begin_move(ctx, declared)
    ctx.unchecked(citations.MOVE, "who may teleport, and how far, is left to a Codex")


@declare.action(
    "goes supersonic",
    Verb(distance="direct"),
    citations.MOVE,
    vocabulary.MOVEMENT,
    types=(MOVE,),
    needs=Can.SUPERSONIC,
)
def goes_supersonic(ctx: Context, declared: Declared) -> None:
    begin_move(ctx, declared)
    if declared.distance is not None and declared.distance < 12:
        ctx.fault(citations.MOVE, 'A supersonic move is at least 12".')


def is_flying(squad: Squad) -> bool:
    return squad.ctx.rules_state.moves.get(squad.host) == "goes supersonic"


def enemy_target(ctx: Context, declared: Declared, name: str | None = None, *, apart: bool = False) -> Squad:
    target = Squad(ctx, name or declared.target, apart=apart)
    if target.side == ctx.state.side_of[declared.actor or ""]:
        ctx.fault(ctx.governing, f"{target.name} is not an enemy.")
    for condition in (vocabulary.EMBARKED, vocabulary.IN_RESERVE):
        if target.has(condition):
            ctx.fault(ctx.governing, f"{target.name} is {condition}, and cannot be attacked.")
    return target


@declare.action("engages", _ASSAULT_MOVE, citations.ASSAULT_MOVE, vocabulary.MOVEMENT, types=(MOVE, ASSAULT))
@declare.action(
    "charges", _ASSAULT_MOVE, citations.ASSAULT_MOVE, vocabulary.MOVEMENT, types=(MOVE, ASSAULT, COMBAT)
)
def assaults(ctx: Context, declared: Declared) -> None:
    """One that falls short is not made, and leaves the unit free to move otherwise."""
    if declared.fact(SHORT):
        return
    squad = begin_move(ctx, declared)
    targets = [enemy_target(ctx, declared, name) for name in (declared.target, *names_in(declared, ALSO))]
    for target in targets:
        if not target.alive:
            ctx.fault(citations.ASSAULT_MOVE, f"{target.name} is no longer on the table.")
        if is_flying(target) and not squad.all_can(Can.JUMP):
            ctx.fault(citations.ASSAULT_MOVE, "Only jumping or airborne units can assault a flyer.")
    _note_assault(squad, targets, declared)
    gallops = squad.all_can(Can.GALLOP) and (squad.all_can(Can.JUMP) or not _is_hindered(squad, declared))
    go(
        squad,
        declared,
        1 if declared.verb == "engages" else 3 if gallops and not squad.can(Can.LUMBER) else 2,
    )
    if not squad.alive:
        locks.release(ctx, lambda _: False)


def _note_assault(squad: Squad, targets: list[Squad], declared: Declared) -> None:
    ctx = squad.ctx
    busy = [bool(target.foes) and not notes.NEWLY_LOCKED.get(ctx, target.name) for target in targets]
    notes.ASSAULTED.mark(ctx, squad.name)
    if all(busy):
        notes.ALPHA_STRIKE.mark(ctx, squad.name)
    for target, was_busy in zip(targets, busy, strict=True):
        if not was_busy:
            notes.WAS_ASSAULTED.mark(ctx, target.name)
        locks.lock(squad, target)
    dug_in = 2 * (count_of(declared, IN_TERRAIN) or 0) >= len(targets[0].models)
    if dug_in and not busy[0]:
        notes.ALPHA_STRIKE.mark(ctx, targets[0].name)
    grenades = squad.can(Can.FRAG) or any(trooper.has_assault_grenades for trooper in squad.models)
    for target in targets if grenades or _ignores_terrain(squad, declared) else ():
        notes.ALPHA_STRIKE_DENIED.mark(ctx, target.name)


@declare.action(
    "charges by chance",
    Verb(target="required", distance="at"),
    citations.CHANCE,
    types=(SUPPORT, ASSAULT, COMBAT, DISENGAGED),
    own_turn=False,
    open_to=lambda squad: notes.RAMMED.get(squad.ctx, squad.name),
)
def charges_by_chance(ctx: Context, declared: Declared) -> None:
    squad, target = Squad(ctx, declared.actor), enemy_target(ctx, declared)
    provoked = notes.RAMMED.get(ctx, squad.name, target.name) or notes.LEFT_WRECK.get(ctx, target.name)
    if ctx.rules_state.fully_logged and not provoked:
        ctx.fault(
            citations.CHANCE, f"{target.name} neither rammed {squad.name} nor fled a wrecked transport."
        )
    check_distance(ctx, citations.CHANCE, declared.distance, 6, "A Charge by Chance reaches")
    locks.lock(squad, target)
    for side in (squad, target):
        notes.NEWLY_LOCKED.clear(ctx, side.name)


@declare.action(
    "draws back",
    Verb(distance="direct"),
    citations.MOVE,
    vocabulary.CONSOLIDATION,
    types=(SHOOTING, DISEMBARKED),
    once=True,
    needs=Can.DRAW_BACK,
)
def draws_back(ctx: Context, declared: Declared) -> None:
    squad = Squad(ctx, declared.actor)
    inches = dice.number(ctx, vocabulary.DISTANCE, citations.MOVE, squad.name, dice=2)
    check_distance(ctx, citations.MOVE, declared.distance, inches, f"{squad.name} may draw back")
