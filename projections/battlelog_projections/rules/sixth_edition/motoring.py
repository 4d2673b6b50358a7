"""What only vehicles and their crews do: ramming, smoke, repairs and squadron discipline."""

from battlelog_projections.kernel.needs import Need
from battlelog_projections.replay import slots
from battlelog_projections.rules.sixth_edition import book, damage, dice, morale, movement, vehicles, words
from battlelog_projections.rules.sixth_edition.actions import MOVE, SHOOTING, SUPPORT, action, count_of
from battlelog_projections.rules.sixth_edition.effects import Can
from battlelog_projections.rules.sixth_edition.hits import Modifiers, critical
from battlelog_projections.rules.sixth_edition.memory import Battle
from battlelog_projections.rules.sixth_edition.squads import Squad, add, keep, note, noted
from battlelog_schemas.events import Declared
from battlelog_schemas.vocabulary import Verb

DODGING = words.fact("dodging")
DODGE, REPAIR, DISCIPLINE = (
    words.purpose("dodge", of_target=True),
    words.purpose("repair"),
    words.purpose("discipline"),
)
_RAM_FACTS = (DODGING, words.COVERING, *words.FACINGS, words.DIFFICULT, words.DANGEROUS)


@action(
    "rams",
    Verb(target="required", distance="at", facts=_RAM_FACTS, role="attack"),
    book.RAMMING,
    words.MOVEMENT,
    types=(MOVE, SHOOTING, SUPPORT),
    needs=Can.RAM,
)
def rams(table: Battle, declared: Declared) -> None:
    squad, target = movement.begin_move(table, declared), movement.enemy_target(table, declared)
    if target.foes or not target.alive:
        table.fault(book.RAMMING, f"{target.name} is locked in combat or gone, and cannot be rammed.")
    note(table, "rammed", target.name)
    note(table, "rammed", target.name, squad.name)
    movement.go(squad, declared, 2)
    if not squad.alive or squad.has(words.STUNNED) or squad.is_immobile:
        return
    if not morale.holds(target, words.PINNING, book.RAMMING):
        morale.shake(target, book.RAMMING)
    if not (declared.fact(DODGING) and _dodges(squad, target)):
        _collide(squad, target, declared)


def _dodges(squad: Squad, target: Squad) -> bool:
    table, massive = target.table, target.any_can(Can.MASSIVE)
    grounded = massive and not target.all_can(Can.JUMP)
    if (
        grounded
        or target.has(words.STUNNED)
        or target.is_immobile
        or noted(table, "answered", target.name, squad.name)
    ):
        table.fault(
            book.RAMMING, f"{target.name} cannot dodge: it is massive, stunned or immobile, or has fired."
        )
        return True
    return not massive or dice.test(table, DODGE, book.RAMMING, Need(3, "Dodge test"), target.name).passed


def _shifts(own: int, other: int) -> Modifiers:
    return ("ramming", -1), ("better armour", -max(own - other, 0) if other else 0)


def _collide(squad: Squad, target: Squad, declared: Declared) -> None:
    table = squad.table
    size, its_size = (unit.is_vehicle or unit.any_can(Can.MASSIVE) for unit in (squad, target))
    own, its = (
        squad.models[0].armour("Front"),
        target.models[0].armour(vehicles.declared_facing(table) or "Front"),
    )
    count, most = count_of(declared, words.COVERING), len(target.alive)
    if size == its_size or not size:
        count = int(size == its_size)
    elif count is None:
        why = "the log does not say how many models were run over"
        count = table.unknown(book.RAMMING, why, [*range(1, most + 1), 0], presume=True)
    elif count > most:
        table.fault(book.RAMMING, f"{target.name} has {most} models to run over, not {count}.")
    if count:
        table.tally("hits", target.name, count)
    damage.inflict(target, critical(squad.name, count, _shifts(its, own)))
    if its_size >= size:
        damage.inflict(squad, critical(target.name, 1, _shifts(own, its)))


@action(
    "launches smoke",
    Verb(),
    book.COVER,
    words.MOVEMENT,
    needs=Can.SMOKE,
    open_to=lambda squad: not squad.table.memory.game("smoke", squad.name),
)
def launches_smoke(table: Battle, declared: Declared) -> None:
    squad = Squad(table, declared.actor)
    if table.memory.game("smoke", squad.name):
        table.fault(book.COVER, f"{squad.name} has already used its smoke launchers in this game.")
    keep(table, "smoke", squad.name)
    keep(table, "smoke", squad.name, str(table.memory.game("turns", squad.side)))


def _troubles(squad: Squad) -> list[str]:
    pieces = [squad.table.state.models[trooper.name] for trooper in squad.alive]
    found = [words.IMMOBILISED] * any(words.IMMOBILISED in piece.conditions for piece in pieces)
    return found + [condition for condition in (words.STUNNED, words.SHAKEN) if squad.has(condition)]


def _mend(squad: Squad, trouble: str) -> None:
    table, rule = squad.table, book.VEHICLE_DAMAGE
    if trouble == words.WEAPON_DAMAGE:
        add(table, slots.counter(squad.models[0].name, words.WEAPON_DAMAGE), -1, rule)
    elif trouble == words.IMMOBILISED:
        for trooper in squad.alive:
            table.set(slots.condition(trooper.name, words.IMMOBILISED), False, rule)
    else:
        squad.lose(trouble, rule)


@action(
    "repairs",
    Verb(target="required"),
    book.VEHICLE_DAMAGE,
    words.SHOOTING,
    types=(SHOOTING, SUPPORT),
    once=True,
    needs=Can.REPAIR,
)
def repairs(table: Battle, declared: Declared) -> None:
    """With nothing to mend, it bolsters the weapons: their damage goes below zero."""
    target = Squad(table, declared.target)
    if not target.is_vehicle or not target.alive:
        table.fault(book.VEHICLE_DAMAGE, f"{target.name} is not a vehicle in play.")
    elif len(target.alive) > 1:
        table.unsupported("Repairing a squadron, whose rule is scrambled")
    if dice.test(table, REPAIR, book.VEHICLE_DAMAGE, Need(5, "Repair test"), declared.actor or "").passed:
        _mend(target, table.choose("repair", [*_troubles(target), words.WEAPON_DAMAGE]))


@action(
    "tests discipline",
    Verb(),
    book.DISCIPLINE,
    own_turn=False,
    open_to=lambda squad: squad.is_vehicle and squad.alive[1:] and _troubles(squad),
)
def tests_discipline(table: Battle, declared: Declared) -> None:
    squad = Squad(table, declared.actor)
    if not squad.is_vehicle or len(squad.alive) < 2:
        table.fault(book.DISCIPLINE, f"{squad.name} is not a squadron of two or more vehicles.")
    need = Need(5, "Squadron Discipline", (("other vehicles", len(squad.alive) - 1),), always_fails=(1,))
    if dice.test(table, DISCIPLINE, book.DISCIPLINE, need, squad.name).passed:
        for trouble in _troubles(squad):
            _mend(squad, trouble)
