"""Who won a close combat, and what becomes of the losers."""

from msgspec.structs import replace

from battlelog_projections.kernel.needs import Need
from battlelog_projections.kernel.table import CannotFollow
from battlelog_projections.rules.sixth_edition import book, casualties, damage, dice, locks, morale, words
from battlelog_projections.rules.sixth_edition.actions import COMBAT, action, bars
from battlelog_projections.rules.sixth_edition.effects import Can
from battlelog_projections.rules.sixth_edition.hits import critical
from battlelog_projections.rules.sixth_edition.memory import Battle
from battlelog_projections.rules.sixth_edition.squads import Squad, note, noted, stat
from battlelog_schemas.events import Declared
from battlelog_schemas.vocabulary import Verb

INITIATIVE = words.purpose("initiative")
TESTS_MORALE = "tests morale"


def _lost(squad: Squad) -> int:
    """The Wounds that it has lost in this combat. Each unsaved hit on a vehicle counts as one."""
    table = squad.table
    if squad.is_vehicle:
        return noted(table, "hits on armour", squad.name)
    before, alive = table.memory.turn.wounds, squad.alive
    left = {trooper.name: table.state.models[trooper.name].wounds for trooper in alive}
    return sum(before[t.name] - left.get(t.name, 0) for t in squad.troopers if t.name in before)


def margins(table: Battle, unit: str) -> dict[str, int]:
    """By how much each unit in a combat has lost it. A side with no foe left has won."""
    if unit in table.memory.turn.margins:
        return table.memory.turn.margins
    squads = [Squad(table, name) for name in locks.combat_of(table, unit)]
    losses = {
        squad.side: sum(_lost(other) for other in squads if other.side == squad.side) for squad in squads
    }
    standing = {squad.side for squad in squads if squad.alive}
    worst, least = max(losses.values()), min(losses.values())
    return {s.name: worst - least if losses[s.side] == worst and len(standing) > 1 else 0 for s in squads}


def must_test(squad: Squad) -> bool:
    table = squad.table
    return (
        bool(squad.alive and (squad.foes or squad.name in table.memory.turn.margins))
        and not noted(table, TESTS_MORALE, squad.name)
        and not squad.any_can(Can.INTRACTABLE)
        and margins(table, squad.name)[squad.name] > 0
    )


def _decide(table: Battle, unit: str) -> None:
    turn = table.memory.turn
    table.memory.turn = replace(turn, margins=margins(table, unit) | turn.margins)


def _is_hazy(table: Battle, combat: list[str]) -> bool:
    """Whether the log leaves the result in doubt."""
    squads = [Squad(table, name) for name in combat]
    return not table.memory.turn.ordered or any(
        noted(table, "result unknown", squad.name) or squad.has_doubtful_losses or squad.unknowns
        for squad in squads
    )


@action(
    TESTS_MORALE,
    Verb(facts=(words.EDGE,), role="aftermath"),
    book.COMBAT_RESULT,
    words.ASSAULT,
    own_turn=False,
    once=True,
    open_to=must_test,
    also=("loses the combat",),
)
def tests_morale(table: Battle, declared: Declared) -> None:
    squad, rule = Squad(table, declared.actor), book.COMBAT_RESULT
    combat = locks.combat_of(table, squad.name)
    if _is_hazy(table, combat):
        table.unsupported("A combat result that the log leaves in doubt")
    _decide(table, squad.name)
    margin, foes = table.memory.turn.margins[squad.name], squad.foes
    if table.memory.dry and squad.stated(words.BROKEN):
        note(table, "falls back", squad.name)
        locks.release(table, lambda other: other.name == squad.name)
    if not margin or squad.any_can(Can.INTRACTABLE):
        table.fault(
            rule, f"{squad.name} did not lose a close combat, or is intractable, and has no test to take."
        )
    if morale.is_immune(squad, words.MORALE):
        _no_retreat(squad, margin, [Squad(table, name) for name in combat])
    elif not morale.holds(squad, words.MORALE, rule, ("lost by", -margin)):
        locks.release(table, lambda other: other.name == squad.name)
        if _is_caught(squad, foes):
            casualties.remove_all(squad, book.SWEEPING)
        else:
            morale.rout(squad, rule)
            morale.flee(squad)


def _no_retreat(squad: Squad, margin: int, combat: list[Squad]) -> None:
    """The hits are shared among the side's units that cannot break, one a model at most."""
    table = squad.table
    if table.memory.dry:
        raise CannotFollow
    others = [
        o for o in combat if o.side == squad.side and must_test(o) and morale.is_immune(o, words.MORALE)
    ]
    left = margin - sum(
        noted(table, "no retreat", other.name) for other in combat if other.side == squad.side
    )
    most = max(min(left, len(squad.alive)), 0)
    least = min(max(left - sum(len(other.alive) for other in others), 0), most)
    count = table.choose("no retreat", range(most, least - 1, -1))
    note(table, "no retreat", squad.name, by=count)
    table.governing = book.NO_RETREAT
    damage.inflict(squad, critical(squad.name, count))


def _is_caught(squad: Squad, foes: list[Squad]) -> bool:
    """The winners need not pursue, and a log with no escape roll says that they did not."""
    table = squad.table
    fought = [blows.unit for blows in table.memory.turn.blows]
    pursuers = [
        foe
        for foe in foes
        if foe.name in fought and not foe.foes and not next(bars(foe, frozenset({COMBAT})), None)
    ]
    if not pursuers or not table.offered(words.ESCAPE, squad.name):
        return False
    quicker = squad.of_leader("I") > max(foe.of_leader("I") for foe in pursuers)
    label = "higher Initiative than every pursuer" if quicker else "no higher Initiative"
    if table.setting(words.ESCAPES_ON) == "high escapes":
        need = Need(4 if quicker else 5, label, words=("escaped", "caught"))
    else:
        need = Need(5 if quicker else 4, label, under=True, words=("escaped", "caught"))
    return not dice.test(table, words.ESCAPE, book.SWEEPING, need, squad.name).passed


@action(
    "breaks off",
    Verb(),
    book.LOCKED,
    words.ASSAULT,
    once=True,
    needs=Can.BREAK_OFF,
    open_to=lambda squad: squad.foes,
)
def breaks_off(table: Battle, declared: Declared) -> None:
    squad = Squad(table, declared.actor)
    if table.memory.turn.ordered and (not squad.foes or must_test(squad)):
        table.fault(book.LOCKED, f"{squad.name} can break off only from a combat, after any Morale check.")
    _decide(table, squad.name)
    value = squad.of_leader("I")
    need = Need(value, f"I {value}", under=True, always_fails=(6,), always_passes=(1,) * bool(value))
    rolled = None if table.memory.dry else dice.test(table, INITIATIVE, book.LOCKED, need, squad.name)
    if not rolled or not rolled.faces:
        locks.loosen(table, squad.host)
    if not rolled or rolled.passed:
        locks.release(table, lambda other: other.name == squad.name)


def _can_strike(squad: Squad) -> bool:
    able = any(stat(squad.table, trooper, "A") for trooper in squad.alive)
    return (
        able
        and not squad.any_can(Can.INTRACTABLE)
        and not (squad.shows(words.STUNNED) or squad.doubted(words.STUNNED))
    )


def _had_to_fight(combat: list[Squad]) -> bool:
    """Blows at a vehicle may be too futile to write down."""
    return any(map(_can_strike, combat)) and not any(squad.is_vehicle for squad in combat)


def finish_assault(table: Battle) -> None:
    """Every combat had to be fought, and its losers had to test."""
    fought = [blows.unit for blows in table.memory.turn.blows]
    for combat in locks.combats(table):
        squads = [Squad(table, name) for name in combat]
        if _is_hazy(table, combat) or (table.memory.had_gap and not set(combat) & set(fought)):
            table.unchecked(book.COMBAT_RESULT, "the log leaves a combat's result in doubt")
            if not any(noted(table, TESTS_MORALE, name) for name in combat):
                locks.loosen(table, combat[0])
        elif not set(combat) & (set(fought) | table.memory.loose) and _had_to_fight(squads):
            if not table.memory.game("unfought", combat[0]):
                table.overdue(
                    book.ATTACKS, f"{' and '.join(combat)} are locked in combat, and did not fight."
                )
            table.memory.game = table.memory.game.plus("unfought", combat[0])
        elif loser := next(filter(_owes_a_test, squads), None):
            margin = margins(table, loser.name)[loser.name]
            table.overdue(
                book.COMBAT_RESULT,
                f'{loser.name} lost a combat by {margin}, and has no "{TESTS_MORALE}" line.',
            )
    if table.memory.locks or table.memory.had_gap:
        locks.release(table, lambda squad: squad.any_can(Can.INTRACTABLE))


def _owes_a_test(squad: Squad) -> bool:
    return must_test(squad) and not squad.can(Can.COLD_BLOODED)
