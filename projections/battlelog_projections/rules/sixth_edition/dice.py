"""The draft's rolls. All go through here, so that an action without dice can be followed up to its first."""

from battlelog_projections.kernel.needs import Need, Reroll, Rule, Tested, may_reroll
from battlelog_projections.kernel.table import CannotFollow
from battlelog_projections.rules.sixth_edition import charts, words
from battlelog_projections.rules.sixth_edition.memory import Battle
from battlelog_projections.rules.sixth_edition.squads import keep, unit_of
from battlelog_schemas.events import Declared, Face

FATE = "Battle Fate"
_FATEFUL = (
    *(words.HIT, words.WOUND, words.SAVE, words.RIGID, words.PENETRATION, words.ESCAPE, words.MORALE),
    *(words.PINNING, words.LEADERSHIP, "danger", "initiative", "psychic"),
)


def _may_tempt_fate(table: Battle, purpose: str, by: str) -> bool:
    """Only a log says when a player spends a Battle Fate re-roll."""
    left = table.memory.game(FATE, table.state.side_of.get(by, by))
    return left > 0 and purpose in _FATEFUL and table.dice_left(purpose) is not None


def _subject(table: Battle, by: str, about: str | None) -> str | None:
    """The dice of a character who has joined a unit go unnamed among that unit's."""
    action = table.marker
    if isinstance(action, Declared) and about == action.target and unit_of(table, by) in table.memory.joined:
        return action.actor
    return about


def test(
    table: Battle,
    purpose: str,
    rule: Rule,
    need: Need,
    by: str,
    about: str | None = None,
    reroll: Reroll = None,
) -> Tested:
    if table.memory.dry:
        raise CannotFollow
    about = about and _subject(table, by, about)
    if not _may_tempt_fate(table, purpose, by):
        return table.test(purpose, rule, need, by, about, reroll)
    tested = table.test(purpose, rule, need, by, about, "either")
    if tested.replaced is not None and not may_reroll(reroll, tested.replaced):
        keep(table, FATE, table.state.side_of.get(by, by), by=-1)
    return tested


def number(table: Battle, purpose: str, rule: Rule, by: str, about: str | None = None, dice: int = 1) -> int:
    if table.memory.dry:
        raise CannotFollow
    if _may_tempt_fate(table, purpose, by):
        return test(table, purpose, rule, Need(dice, "any total", dice=dice), by, about).natural
    return table.number(purpose, rule, by, about and _subject(table, by, about), dice)


def face(table: Battle, purpose: str, rule: Rule, by: str) -> Face:
    if table.memory.dry:
        raise CannotFollow
    return table.face(purpose, rule, by)


def handful(base: int, label: str, passed: str, failed: str, *, coarse: bool = True) -> Need:
    """One die of many, read off a chart."""
    return Need(base, label, words=(passed, failed), batch=True, coarse=coarse)


def off_chart(
    table: Battle, purpose: str, rule: Rule, need: Need, by: str, about: str, reroll: Reroll = None
) -> Tested:
    """Where the chart says that it always or never works, no die is rolled."""
    if need.base == charts.ALWAYS:
        return Tested(True, 0)
    if need.base == charts.NEVER:
        return Tested(table.undue(purpose, rule, f"{need.label} has no effect", by, about), 0)
    return test(table, purpose, rule, need, by, about, reroll)
