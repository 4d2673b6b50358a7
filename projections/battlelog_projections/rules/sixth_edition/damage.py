"""From hits to casualties: wound, allocate, save, remove."""

from collections.abc import Sequence

from battlelog_projections.rules.sixth_edition import (
    allocation,
    book,
    casualties,
    charts,
    dice,
    vehicles,
    words,
)
from battlelog_projections.rules.sixth_edition.effects import Can, roll_of
from battlelog_projections.rules.sixth_edition.hits import (
    CRITICAL,
    Hit,
    checkpoint,
    critical,
    is_saved,
    toughness,
)
from battlelog_projections.rules.sixth_edition.memory import Battle
from battlelog_projections.rules.sixth_edition.squads import Squad, every_squad, note
from battlelog_projections.rules.sixth_edition.troopers import Trooper


def inflict(target: Squad, hits: Sequence[Hit], only: Trooper | None = None) -> list[Hit]:
    """Returns the unsaved wounds, or unsaved hits on a vehicle. They may be meant for `only` one model."""
    table = target.table
    if not hits or not target.alive:
        return []
    target.admit_unknowns()
    hits = [hit._replace(source=CRITICAL) if hit.can(Can.DESTROY) else hit for hit in hits]
    wounds = _wounds(target, hits)
    groups = allocation.unsaved(target, wounds, [only] if only else target.alive)
    failed = [hit for _, unsaved in groups for hit in unsaved]
    if failed:
        target.admit_doubtful_losses()
    for group, unsaved in groups:
        if not target.is_vehicle:
            casualties.suffer(table, group, unsaved)
            continue
        for wreck, result in vehicles.suffer(target, group, unsaved):
            _wreck(table, wreck, exploded=result == charts.EXPLODES)
    table.wielding = None
    return failed


def wound(squad: Squad, hit: Hit, victim: Trooper) -> None:
    """One model suffers a wound without a roll for it."""
    if victim in squad.alive and not is_saved(squad.table, hit, victim, victim.name):
        casualties.suffer(squad.table, [victim], [hit])


def _wounds(target: Squad, hits: list[Hit]) -> list[Hit]:
    table, wounds = target.table, list[Hit]()
    rolled = next((hit.source for hit in hits if hit.source != CRITICAL), None)
    against = 0
    if rolled and target.is_vehicle:
        against = vehicles.armour_facing(target, rolled)
    elif rolled:
        options = charts.majorities([toughness(table, trooper, rolled) for trooper in target.alive])
        against = table.choose("majority Toughness", options)
    for hit in hits:
        table.wielding = hit.use
        if hit.source == CRITICAL:
            telling: Hit | None = hit
        elif target.is_vehicle:
            telling = vehicles.penetrate(target, hit, against)
        else:
            telling = hit if _wounding(target, hit, against) else None
        if telling:
            wounds.append(telling)
            table.tally("wounds", target.name)
        checkpoint(table, hits, wounds, since="wound")
    return wounds


def _wounding(target: Squad, hit: Hit, against: int) -> bool:
    table = target.table
    needed, label = charts.to_wound(hit.strength, against), f"S {hit.strength} against T {against}"
    rends = table.setting(words.RENDS) if hit.can(Can.REND) else None
    if poison := roll_of(hit.can(Can.POISON)):
        needed, label = poison, f"a fixed {poison}+"
    elif needed == charts.NEVER and rends == "wounds on 6":
        needed, label = 6, f"{label}, Rending"
    twin_jets = (
        hit.can(Can.TEMPLATE) and hit.can(Can.REROLL_HITS) and table.setting(words.RENDS) == "wounds on 6"
    )
    reroll = hit.can(Can.REROLL_WOUNDS) or rends == "rerolls wounds" or twin_jets
    need = dice.handful(needed, label, "a wound", "no wound")
    return dice.off_chart(
        table, words.WOUND, book.TO_WOUND, need, hit.by, target.name, "failed" if reroll else None
    ).passed


def _wreck(table: Battle, vehicle: Trooper, *, exploded: bool) -> None:
    memory = table.memory
    passengers = [squad for squad in every_squad(table) if memory.aboard.get(squad.name) == vehicle.name]
    memory.aboard = {unit: ride for unit, ride in memory.aboard.items() if ride != vehicle.name}
    if exploded:
        _explode(table, vehicle, passengers)
    for squad in passengers:
        note(table, "exposed", squad.name)
        squad.lose(words.EMBARKED, book.TRANSPORTS)
        if memory.moves.get(vehicle.unit) == "goes supersonic" and not squad.all_can(Can.JUMP):
            casualties.remove_all(squad, book.TRANSPORTS)
        for condition in (words.SHAKEN, words.STUNNED) if squad.alive else ():
            squad.gain(condition, book.TRANSPORTS)


def _in_reach(squad: Squad) -> bool:
    """Whether one more of its models rolls for debris."""
    logged = squad.table.dice_left(words.DEBRIS, squad.name)
    return squad.table.offered(words.DEBRIS, squad.name, wise=False) if logged is None else logged > 0


def _explode(table: Battle, vehicle: Trooper, passengers: list[Squad]) -> None:
    """Every passenger rolls. Who else was in reach, only the log's own dice can say."""
    table.wielding = None
    dice.number(table, words.EXPLOSION, book.EXPLOSION, vehicle.unit)
    inside = [squad.name for squad in passengers]
    need = dice.handful(2, "struck on a 1", "unharmed", "a critical hit")
    for squad in every_squad(table):
        struck = [
            not dice.test(table, words.DEBRIS, book.EXPLOSION, need, squad.name).passed
            for _ in squad.alive
            if not squad.is_vehicle and (squad.name in inside or _in_reach(squad))
        ]
        if inflict(squad, critical(vehicle.name, sum(struck))):
            note(table, "result unknown", squad.name)
