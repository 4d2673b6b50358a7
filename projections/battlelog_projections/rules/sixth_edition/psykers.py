"""Psychic tests, Perils of the Warp, and stopping a power."""

from battlelog_projections.kernel.needs import Need
from battlelog_projections.replay import slots
from battlelog_projections.rules.sixth_edition import book, damage, dice, morale, turns, words
from battlelog_projections.rules.sixth_edition.actions import PSYCHIC, action, bars, names_in
from battlelog_projections.rules.sixth_edition.effects import Can
from battlelog_projections.rules.sixth_edition.hits import critical
from battlelog_projections.rules.sixth_edition.memory import Battle
from battlelog_projections.rules.sixth_edition.squads import Squad, add, keep, note, noted, stat
from battlelog_projections.rules.sixth_edition.troopers import Trooper
from battlelog_schemas.events import Declared
from battlelog_schemas.vocabulary import Verb

POWER = words.fact("power", "word")
COUNTERED, HOODED = words.fact("countered by", "models"), words.fact("hooded by", "models")
TEST, COUNTER, HOOD = words.purpose("psychic", (2,)), words.purpose("counter"), words.purpose("hood")


def _psyker(table: Battle, name: str | None) -> Trooper:
    """The model named, or the best psyker of the unit named."""
    named = table.memory.troopers.get(name or "")
    return named or max(Squad(table, name).models, key=lambda trooper: trooper.can(Can.MASTERY))


@action(
    "casts",
    Verb(weapon="with", distance="at", facts=(POWER, COUNTERED, HOODED)),
    book.PSYCHIC,
    types=(PSYCHIC,),
    own_turn=False,
    needs=Can.MASTERY,
)
def casts(table: Battle, declared: Declared) -> None:
    psyker, squad = _psyker(table, declared.actor), Squad(table, declared.actor)
    if table.state.phase is None and squad.side not in table.memory.played and not squad.foes:
        turns.enter(table, squad.side, 0)
    weapon = next((use.weapon for use in declared.weapons), None)
    _spend(table, psyker, weapon or " ".join(names_in(declared, POWER)).casefold())
    if table.memory.dry or _succeeds(squad, psyker, declared):
        add(table, slots.counter(psyker.name, words.POWER_CAST), not table.memory.dry, book.PSYCHIC)
        for trooper in Squad(table, psyker.name, apart=True).models if weapon else ():
            note(table, "power", trooper.name, weapon or "", "cast")
        if any(arm.can(Can.DEFLECT) for use in declared.weapons for arm in psyker.arms_named(use)):
            keep(table, "deflecting", psyker.name, str(table.memory.game("turns", psyker.side)))
    else:
        table.missed = True
    if not weapon:
        table.unchecked(book.POWERS, book.CORE[book.POWERS][1])


def _spend(table: Battle, psyker: Trooper, power: str) -> None:
    level = psyker.can(Can.MASTERY)
    if table.memory.turn.ordered and noted(table, "powers", psyker.name) >= level:
        table.fault(book.PSYCHIC, f"{psyker.name} has Mastery Level {level}, and so that many powers a turn.")
    elif power and noted(table, "power", psyker.name, power):
        table.fault(book.PSYCHIC, f"{psyker.name} has already used that power this turn.")
    note(table, "powers", psyker.name)
    note(table, "power", psyker.name, power)


def _succeeds(squad: Squad, psyker: Trooper, declared: Declared) -> bool:
    table = squad.table
    if psyker.can(Can.FEARLESS) < 3:
        need = morale.leadership_need(10 if psyker.is_vehicle else stat(table, psyker, "Ld"))
        tested = dice.test(table, TEST, book.PSYCHIC, need, psyker.name, declared.actor)
        if tested.natural in (2, 12):
            damage.inflict(squad, critical(psyker.name), only=psyker)
        if not tested.passed:
            return False
    hooded = names_in(declared, HOODED)
    rivals = [*hooded, *names_in(declared, COUNTERED)]
    if len(rivals) > 1:
        table.fault(book.COUNTER, "Only one attempt may be made to stop a power.")
    return not rivals or not _stops(table, _psyker(table, rivals[0]), psyker, declared, hooded=bool(hooded))


def _stops(table: Battle, rival: Trooper, psyker: Trooper, declared: Declared, *, hooded: bool) -> bool:
    theirs, rule = Squad(table, rival.name), book.COUNTER
    theirs.admit_unknowns()
    able = (
        rival in theirs.alive and rival.side != psyker.side and rival.can(Can.HOOD if hooded else Can.MASTERY)
    )
    if not able or theirs.has(words.EMBARKED) or next(bars(theirs, frozenset({PSYCHIC})), None):
        table.fault(rule, f"{rival.name} is no enemy psyker{' with a hood' * hooded} that is free to act.")
    if (declared.distance or 0) > 24:
        table.fault(rule, f'A power can be stopped from 24" at most, not from {declared.distance:g}".')
    if not hooded:
        need = Need(
            4 if theirs.can(Can.CALM_THE_WARP) else 5, "Psychic Counter", words=("nullified", "failed")
        )
        return dice.test(table, COUNTER, rule, need, rival.name).passed
    scores = [dice.number(table, HOOD, rule, t.name) + t.can(Can.MASTERY) for t in (rival, psyker)]
    return scores[0] > scores[1]
