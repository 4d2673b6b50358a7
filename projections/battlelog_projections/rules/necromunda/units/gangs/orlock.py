"""The Arms Master (p. 196). Legendary Names are in legends.py."""

from battlelog_projections.kernel import geometry
from battlelog_projections.rules.necromunda import battle, board, words
from battlelog_projections.rules.necromunda import timings as when
from battlelog_projections.rules.necromunda.effects import Held, special_rule
from battlelog_projections.rules.necromunda.timings import Bottling, Moment, Nearby, Pinning
from battlelog_projections.rules.necromunda.units import common
from battlelog_projections.rules.necromunda.units.skills.ferocity import nerves_of_steel

_RULE_OF_IRON = special_rule("Rule of Iron", 196).written(
    "After the Arms Master activates, one friend rolls `cool Holt 4+4` when shot, as for Nerves of Steel"
)


@special_rule("Feared and Respected", 196).at(when.BOTTLING)
def feared_and_respected(nearby: Nearby[Bottling], held: Held) -> None:
    nearby.of.modifiers = [*common.without(nearby.of.modifiers, held.name), (held.name, 2)]


@_RULE_OF_IRON.at(when.ACTIVATED)
def look_around(moment: Moment, held: Held) -> None:
    table, master = moment.table, moment.fighter.name
    for name in battle.friends(table, moment.fighter):
        if board.within(table.state, master, name, 6 + geometry.TOLERANCE) is not False:
            table.memory.note("round", held.name, master, name)


@_RULE_OF_IRON.at(when.witnessed(when.PINNING))
def steel_a_friend(nearby: Nearby[Pinning], held: Held) -> None:
    """The log does not say who was chosen, so it is the first to claim the benefit."""
    pinning, master, table = nearby.of, nearby.bearer, nearby.of.table
    name, watched = pinning.fighter.name, table.memory.noted(held.name, master.name, pinning.fighter.name)
    if pinning.pinned and watched and table.offered(words.COOL, name):
        for other in table.memory.crews[master.side]:
            table.memory.note("round", held.name, master.name, other, value=other == name)
        nerves_of_steel(pinning, held)
