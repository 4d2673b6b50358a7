"""Rolls every die of the draft, so that Battle Fate applies and a step without dice stops at its first."""

from battlelog_projections.kernel import CannotFollow, Rule
from battlelog_projections.kernel.target_numbers import Reroll, TargetNumber, TestResult, may_reroll
from battlelog_schemas.events import Declared, Face
from . import charts, notes
from .state import Context
from .units import unit_of

FATE = "Battle Fate"
_FATE_APPLIES = {
    "hit", "wound", "save", "rigid", "penetration", "escape", "morale", "pinning",
    "leadership", "danger", "initiative", "psychic",
}  # fmt: skip


def _may_reroll_by_fate(ctx: Context, purpose: str, by: str) -> bool:
    """Whether a Battle Fate re-roll may apply. Only a log can say that a player spent one."""
    left = notes.FATE_REROLLS.get(ctx, ctx.state.side_of.get(by, by))
    return left > 0 and purpose in _FATE_APPLIES and ctx.dice_left(purpose) is not None


def _subject(ctx: Context, by: str, about: str | None) -> str | None:
    """The name to log a roll under. A joined character's dice go unnamed among its unit's."""
    action = ctx.marker
    if isinstance(action, Declared) and about == action.target and unit_of(ctx, by) in ctx.rules_state.joined:
        return action.actor
    return about


def test(
    ctx: Context,
    purpose: str,
    rule: Rule,
    to_pass: TargetNumber,
    by: str,
    about: str | None = None,
    reroll: Reroll = None,
) -> TestResult:
    if ctx.rules_state.without_dice:
        raise CannotFollow
    about = about and _subject(ctx, by, about)
    if not _may_reroll_by_fate(ctx, purpose, by):
        return ctx.test(purpose, rule, to_pass, by, about, reroll)
    tested = ctx.test(purpose, rule, to_pass, by, about, "either")
    if tested.replaced is not None and not may_reroll(reroll, tested.replaced):
        notes.FATE_REROLLS.add(ctx, ctx.state.side_of.get(by, by), by=-1)
    return tested


def number(ctx: Context, purpose: str, rule: Rule, by: str, about: str | None = None, dice: int = 1) -> int:
    if ctx.rules_state.without_dice:
        raise CannotFollow
    if _may_reroll_by_fate(ctx, purpose, by):
        return test(ctx, purpose, rule, TargetNumber(dice, "any total", dice=dice), by, about).natural
    return ctx.number(purpose, rule, by, about and _subject(ctx, by, about), dice)


def face(ctx: Context, purpose: str, rule: Rule, by: str) -> Face:
    if ctx.rules_state.without_dice:
        raise CannotFollow
    return ctx.face(purpose, rule, by)


def batch_target(base: int, label: str, passed: str, failed: str, *, coarse: bool = True) -> TargetNumber:
    """The target number for one of several dice that are rolled together."""
    return TargetNumber(base, label, words=(passed, failed), batch=True, coarse=coarse)


def test_on_chart(
    ctx: Context, purpose: str, rule: Rule, to_pass: TargetNumber, by: str, about: str, reroll: Reroll = None
) -> TestResult:
    """Rolls against a chart's number. No die is rolled where it always or never succeeds."""
    if to_pass.base == charts.ALWAYS:
        return TestResult(True, 0)
    if to_pass.base == charts.NEVER:
        return TestResult(ctx.forbid_roll(purpose, rule, f"{to_pass.label} has no effect", by, about), 0)
    return test(ctx, purpose, rule, to_pass, by, about, reroll)
