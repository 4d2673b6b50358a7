"""The 1" rule, and the house rule that drops it (p. 33)."""

from battlelog_projections.rules.necromunda import battle, book, casualties, words
from battlelog_projections.rules.necromunda import timings as when
from battlelog_projections.rules.necromunda.actions import when_declared
from battlelog_projections.rules.necromunda.effects import Held, unit
from battlelog_projections.rules.necromunda.manoeuvres import NO_ONE_INCH_RULE
from battlelog_projections.rules.necromunda.timings import Deed

TOUCHING = words.fact("touching", "models")
_FREE_CONTACT = unit("setting", "No One Inch Rule", 33).needs(TOUCHING)
_FREE_CONTACT.written('`setting: no one inch rule = on`, then `Vex moves 4", touching Holt -> Vex engaged`')


def _touched(deed: Deed) -> list[str]:
    """The enemies that a move other than a charge has reached. The Seriously Injured may be ignored."""
    table, fact = deed.table, deed.action.fact(TOUCHING)
    named = fact.names if fact and deed.action.verb != "charges" else ()
    enemies = [name for name in battle.enemies(table, deed.fighter) if name in named]
    return [name for name in enemies if battle.status(table, name) != words.SERIOUSLY_INJURED]


@when_declared(TOUCHING)
def keep_an_inch_away(deed: Deed) -> None:
    if deed.table.setting(NO_ONE_INCH_RULE) != "on" and (touched := _touched(deed)):
        message = f'Only a charge may bring {deed.fighter.name} within 1" of {touched[0]}.'
        deed.table.fault(book.ONE_INCH, message)


@_FREE_CONTACT.at(when.ACTED)
def engage_by_moving(deed: Deed, held: Held) -> None:
    for name in _touched(deed):
        casualties.engage(deed.table, deed.fighter.name, name, held.rule)
