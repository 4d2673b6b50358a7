"""Move actions, assault moves and terrain."""

from battlelog_projections.kernel.needs import Need
from battlelog_projections.rules.sixth_edition import book, damage, dice, locks, morale, transports, words
from battlelog_projections.rules.sixth_edition.actions import (
    ASSAULT,
    COMBAT,
    DISEMBARKED,
    DISENGAGED,
    MOVE,
    SHOOTING,
    SUPPORT,
    action,
    check_distance,
    count_of,
    names_in,
)
from battlelog_projections.rules.sixth_edition.effects import Can
from battlelog_projections.rules.sixth_edition.hits import critical
from battlelog_projections.rules.sixth_edition.memory import Battle
from battlelog_projections.rules.sixth_edition.squads import Squad, granted, note, noted
from battlelog_schemas.events import Declared
from battlelog_schemas.vocabulary import Verb

DANGER = words.purpose("danger")
MINEFIELD, SHORT = words.fact("Minefield"), words.fact("falling short")
IN_TERRAIN, ALSO = words.fact("defenders in terrain", "number"), words.fact("also reaching", "models")
_TERRAIN = (words.DIFFICULT, words.DANGEROUS, MINEFIELD)
_FREE_MOVE = Verb(distance="direct", facts=_TERRAIN)
_ASSAULT_MOVE = Verb(target="required", distance="at", facts=(*_TERRAIN, IN_TERRAIN, ALSO, SHORT))
_AFTER_DEEP_STRIKE = ("turns", "moves", "engages")


def begin_move(table: Battle, declared: Declared) -> Squad:
    """A unit has one Move action a turn."""
    squad, memory = Squad(table, declared.actor), table.memory
    squad.admit_unknowns()
    if memory.turn.ordered and squad.name in memory.moves:
        table.fault(book.MOVE, f"{squad.name} has already taken its one Move action this turn.")
    if noted(table, "deep strikes", squad.name) and declared.verb not in _AFTER_DEEP_STRIKE:
        table.fault(book.DEEP_STRIKE, "A unit that has just landed may only turn, move or engage.")
    if declared.verb in ("goes flat out", "rams") and squad.has(words.BROKEN):
        table.fault(book.CONDITIONS, f"{squad.name} is broken, which bars this move.")
    memory.moves = memory.moves | dict.fromkeys(squad.parts, declared.verb)
    memory.unseen = memory.unseen.difference(squad.parts)
    transports.disembark(squad)
    return squad


def _entangled(squad: Squad) -> bool:
    game = squad.table.memory.game
    return bool(game("entangled", squad.name, str(game("turns", squad.side))))


def _is_hindered(squad: Squad, declared: Declared) -> bool:
    table = squad.table
    enemies = (side for side in table.state.sides if side != squad.side)
    trapped = table.memory.cycle == 1 and any(granted(table, side, Can.BOG_DOWN) for side in enemies)
    return bool(declared.fact(words.DIFFICULT)) or trapped or _entangled(squad)


def _ignores_terrain(squad: Squad, declared: Declared) -> bool:
    return squad.all_can(Can.FLY) and declared.verb not in ("charges", "goes flat out", "rams")


def go(squad: Squad, declared: Declared, times: int) -> None:
    """Move up to a multiple of the Move value."""
    table = squad.table
    if squad.any_can(Can.WANDER):
        value = dice.number(table, words.DISTANCE, book.MOVE, squad.name, dice=2)
    else:
        value = morale.move_value(squad)
    rule = book.ASSAULT_MOVE if declared.target else book.MOVE
    what = f"{squad.name} {declared.verb} at {times} × Move {value}, so"
    check_distance(table, rule, declared.distance, times * value, what)
    _brave_dangers(squad, declared)


def _brave_dangers(squad: Squad, declared: Declared) -> None:
    table, ramming = squad.table, declared.verb == "rams"
    harsh = declared.fact(MINEFIELD) or (ramming and any(map(declared.fact, _TERRAIN)))
    if not (harsh or declared.fact(words.DANGEROUS) or _entangled(squad)):
        return
    if squad.can(Can.CROSS_TERRAIN) or _ignores_terrain(squad, declared):
        return
    told = ("safe", "a critical hit")
    if harsh or table.setting(words.DANGER_ON) == "1":
        need = dice.handful(3 if harsh else 2, "dangerous terrain", *told)
    else:
        need = Need(5, "dangerous terrain", under=True, words=told, batch=True)
    squad.admit_doubtful_losses()
    # A vehicle tests once for each piece of terrain that it enters.
    tests = max(len(squad.alive), table.dice_left(DANGER) or 0) if squad.is_vehicle else len(squad.alive)
    failed = sum(not dice.test(table, DANGER, book.DANGEROUS, need, squad.name).passed for _ in range(tests))
    damage.inflict(squad, critical(squad.name, failed, (("ramming", -1),) if ramming else ()))


@action("turns", Verb(), book.MOVE, words.MOVEMENT, types=(MOVE, DISEMBARKED))
def turns(table: Battle, declared: Declared) -> None:
    begin_move(table, declared)


@action("moves", _FREE_MOVE, book.MOVE, words.MOVEMENT, types=(MOVE,))
def moves(table: Battle, declared: Declared) -> None:
    go(begin_move(table, declared), declared, 1)


@action("runs", _FREE_MOVE, book.MOVE, words.MOVEMENT, types=(MOVE,), also=("cruises",))
def runs(table: Battle, declared: Declared) -> None:
    squad = begin_move(table, declared)
    if squad.can(Can.LUMBER):
        table.fault(book.MOVE, f"{squad.name} is lumbering, and cannot run or cruise.")
    if _is_hindered(squad, declared) and not (
        squad.can(Can.CROSS_TERRAIN) or _ignores_terrain(squad, declared)
    ):
        table.fault(book.DIFFICULT, f"{squad.name} cannot run or cruise through difficult terrain.")
    go(squad, declared, 2)


@action("goes flat out", _FREE_MOVE, book.MOVE, words.MOVEMENT, types=(MOVE,), needs=Can.FAST)
def goes_flat_out(table: Battle, declared: Declared) -> None:
    squad = begin_move(table, declared)
    if not squad.all_can(Can.FAST) or squad.can(Can.LUMBER):
        table.fault(book.MOVE, f"Not every model of {squad.name} is fast.")
    if _is_hindered(squad, declared):
        table.fault(book.DIFFICULT, f"{squad.name} cannot go flat out through difficult terrain.")
    go(squad, declared, 3)


@action(
    "teleports", Verb(distance="direct"), book.MOVE, words.MOVEMENT, types=(MOVE,), open_to=lambda _: False
)
def teleports(table: Battle, declared: Declared) -> None:
    begin_move(table, declared)
    table.unchecked(book.MOVE, "who may teleport, and how far, is left to a Codex")


@action(
    "goes supersonic", Verb(distance="direct"), book.MOVE, words.MOVEMENT, types=(MOVE,), needs=Can.SUPERSONIC
)
def goes_supersonic(table: Battle, declared: Declared) -> None:
    begin_move(table, declared)
    if declared.distance is not None and declared.distance < 12:
        table.fault(book.MOVE, 'A supersonic move is at least 12".')


def is_flying(squad: Squad) -> bool:
    return squad.table.memory.moves.get(squad.host) == "goes supersonic"


def enemy_target(table: Battle, declared: Declared, name: str | None = None, *, apart: bool = False) -> Squad:
    target = Squad(table, name or declared.target, apart=apart)
    if target.side == table.state.side_of[declared.actor or ""]:
        table.fault(table.governing, f"{target.name} is not an enemy.")
    for condition in (words.EMBARKED, words.IN_RESERVE):
        if target.has(condition):
            table.fault(table.governing, f"{target.name} is {condition}, and cannot be attacked.")
    return target


@action("engages", _ASSAULT_MOVE, book.ASSAULT_MOVE, words.MOVEMENT, types=(MOVE, ASSAULT))
@action("charges", _ASSAULT_MOVE, book.ASSAULT_MOVE, words.MOVEMENT, types=(MOVE, ASSAULT, COMBAT))
def assaults(table: Battle, declared: Declared) -> None:
    """One that falls short is not made, and leaves the unit free to move otherwise."""
    if declared.fact(SHORT):
        return
    squad = begin_move(table, declared)
    targets = [enemy_target(table, declared, name) for name in (declared.target, *names_in(declared, ALSO))]
    for target in targets:
        if not target.alive:
            table.fault(book.ASSAULT_MOVE, f"{target.name} is no longer on the table.")
        if is_flying(target) and not squad.all_can(Can.JUMP):
            table.fault(book.ASSAULT_MOVE, "Only jumping or airborne units can assault a flyer.")
    _note_assault(squad, targets, declared)
    gallops = squad.all_can(Can.GALLOP) and (squad.all_can(Can.JUMP) or not _is_hindered(squad, declared))
    go(
        squad,
        declared,
        1 if declared.verb == "engages" else 3 if gallops and not squad.can(Can.LUMBER) else 2,
    )
    if not squad.alive:
        locks.release(table, lambda _: False)


def _note_assault(squad: Squad, targets: list[Squad], declared: Declared) -> None:
    table = squad.table
    busy = [bool(target.foes) and not noted(table, "newly locked", target.name) for target in targets]
    note(table, "assaulted", squad.name)
    if all(busy):
        note(table, "alpha strike", squad.name)
    for target, was_busy in zip(targets, busy, strict=True):
        if not was_busy:
            note(table, "was assaulted", target.name)
        locks.lock(squad, target)
    dug_in = 2 * (count_of(declared, IN_TERRAIN) or 0) >= len(targets[0].models)
    if dug_in and not busy[0]:
        note(table, "alpha strike", targets[0].name)
    grenades = squad.can(Can.FRAG) or any(trooper.has_assault_grenades for trooper in squad.models)
    for target in targets if grenades or _ignores_terrain(squad, declared) else ():
        note(table, "no alpha strike", target.name)


@action(
    "charges by chance",
    Verb(target="required", distance="at"),
    book.CHANCE,
    types=(SUPPORT, ASSAULT, COMBAT, DISENGAGED),
    own_turn=False,
    open_to=lambda squad: noted(squad.table, "rammed", squad.name),
)
def charges_by_chance(table: Battle, declared: Declared) -> None:
    squad, target = Squad(table, declared.actor), enemy_target(table, declared)
    provoked = noted(table, "rammed", squad.name, target.name) or noted(table, "exposed", target.name)
    if table.memory.turn.ordered and not provoked:
        table.fault(book.CHANCE, f"{target.name} neither rammed {squad.name} nor fled a wrecked transport.")
    check_distance(table, book.CHANCE, declared.distance, 6, "A Charge by Chance reaches")
    locks.lock(squad, target)
    for side in (squad, target):
        note(table, "newly locked", side.name, by=-noted(table, "newly locked", side.name))


@action(
    "draws back",
    Verb(distance="direct"),
    book.MOVE,
    words.CONSOLIDATION,
    types=(SHOOTING, DISEMBARKED),
    once=True,
    needs=Can.DRAW_BACK,
)
def draws_back(table: Battle, declared: Declared) -> None:
    squad = Squad(table, declared.actor)
    inches = dice.number(table, words.DISTANCE, book.MOVE, squad.name, dice=2)
    check_distance(table, book.MOVE, declared.distance, inches, f"{squad.name} may draw back")
