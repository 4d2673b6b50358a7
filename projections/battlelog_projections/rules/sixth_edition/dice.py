"""The draft's rolls. All go through here, so that an action without dice can be followed up to its first."""

from battlelog_projections.kernel.citation import Rule
from battlelog_projections.kernel.context import CannotFollow
from battlelog_projections.kernel.target_numbers import Reroll, TargetNumber, TestResult, may_reroll
from battlelog_projections.rules.sixth_edition import charts, notes, vocabulary
from battlelog_projections.rules.sixth_edition.squads import unit_of
from battlelog_projections.rules.sixth_edition.state import Context
from battlelog_schemas.events import Declared, Face

FATE = "Battle Fate"
_FATEFUL = (
    *(
        vocabulary.HIT,
        vocabulary.WOUND,
        vocabulary.SAVE,
        vocabulary.RIGID,
        vocabulary.PENETRATION,
        vocabulary.ESCAPE,
        vocabulary.MORALE,
    ),
    *(vocabulary.PINNING, vocabulary.LEADERSHIP, "danger", "initiative", "psychic"),
)


def _may_tempt_fate(ctx: Context, purpose: str, by: str) -> bool:
    """Only a log says when a player spends a Battle Fate re-roll."""
    left = notes.FATE_REROLLS.get(ctx, ctx.state.side_of.get(by, by))
    return left > 0 and purpose in _FATEFUL and ctx.dice_left(purpose) is not None


def _subject(ctx: Context, by: str, about: str | None) -> str | None:
    """The dice of a character who has joined a unit go unnamed among that unit's."""
    action = ctx.marker
    if isinstance(action, Declared) and about == action.target and unit_of(ctx, by) in ctx.rules_state.joined:
        return action.actor
    return about


def test(
    ctx: Context,
    purpose: str,
    rule: Rule,
    need: TargetNumber,
    by: str,
    about: str | None = None,
    reroll: Reroll = None,
) -> TestResult:
    if ctx.rules_state.dry:
        raise CannotFollow
    about = about and _subject(ctx, by, about)
    if not _may_tempt_fate(ctx, purpose, by):
        return ctx.test(purpose, rule, need, by, about, reroll)
    tested = ctx.test(purpose, rule, need, by, about, "either")
    if tested.replaced is not None and not may_reroll(reroll, tested.replaced):
        notes.FATE_REROLLS.add(ctx, ctx.state.side_of.get(by, by), by=-1)
    return tested


def number(ctx: Context, purpose: str, rule: Rule, by: str, about: str | None = None, dice: int = 1) -> int:
    if ctx.rules_state.dry:
        raise CannotFollow
    if _may_tempt_fate(ctx, purpose, by):
        return test(ctx, purpose, rule, TargetNumber(dice, "any total", dice=dice), by, about).natural
    return ctx.number(purpose, rule, by, about and _subject(ctx, by, about), dice)


def face(ctx: Context, purpose: str, rule: Rule, by: str) -> Face:
    if ctx.rules_state.dry:
        raise CannotFollow
    return ctx.face(purpose, rule, by)


def handful(base: int, label: str, passed: str, failed: str, *, coarse: bool = True) -> TargetNumber:
    """One die of many, read off a chart."""
    return TargetNumber(base, label, words=(passed, failed), batch=True, coarse=coarse)


def off_chart(
    ctx: Context, purpose: str, rule: Rule, need: TargetNumber, by: str, about: str, reroll: Reroll = None
) -> TestResult:
    """Where the chart says that it always or never works, no die is rolled."""
    if need.base == charts.ALWAYS:
        return TestResult(True, 0)
    if need.base == charts.NEVER:
        return TestResult(ctx.forbid_roll(purpose, rule, f"{need.label} has no effect", by, about), 0)
    return test(ctx, purpose, rule, need, by, about, reroll)
