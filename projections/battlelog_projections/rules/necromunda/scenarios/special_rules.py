"""The special rules that a scenario may give a gang, such as Home Turf. All follow the outside reference.

Where the log does not say which gang has which role, either may have the rule.
"""

from msgspec.structs import replace

from battlelog_projections.kernel import Declarations, Modifier, Rule
from battlelog_projections.kernel.scenarios import journal
from battlelog_projections.kernel.scenarios.readings import readings
from .. import vocabulary
from ..state import Context

declare = Declarations()

HOME_TURF, DESPERATION, RELIC = "home turf", "desperation", "relic"
SENTRIES, SURPRISE, HEAD_START = "sentries", "surprise attack", "head start"
CAPTIVES, OUTNUMBERED, QUICK_ALARM = "captives", "outnumbered", "quick alarm"
NAMES = (HOME_TURF, DESPERATION, RELIC, SENTRIES, QUICK_ALARM, SURPRISE, HEAD_START, CAPTIVES, OUTNUMBERED)

SPOT = declare.roll("spot", also=("spotting",))
_LAST_ROUND_OF_SENTRIES = 3


def cited(name: str) -> Rule:
    return Rule(name.title(), "outside reference")


def _guesses(ctx: Context, side: str, rule: str) -> list[bool]:
    scenario = ctx.scenario
    if scenario is None or not any(rule in crew.rules for crew in scenario.crews.values()):
        return [False]
    return sorted({rule in reading.crew(side).rules for reading in readings(ctx)})


def may_have(ctx: Context, side: str, rule: str) -> bool:
    return any(_guesses(ctx, side, rule))


def surely_has(ctx: Context, side: str, rule: str) -> bool:
    return all(_guesses(ctx, side, rule))


def in_force(ctx: Context, rule: str) -> bool:
    return any(may_have(ctx, side, rule) for side in ctx.state.sides)


def surprise_round(ctx: Context) -> bool:
    return ctx.state.round == 1 and in_force(ctx, SURPRISE)


def sentry_round(ctx: Context) -> bool:
    """Whether the alarm may not have been raised before this round.

    In the 2018 text it depends on dice and sight, so only a line that says so ends the sentries' rounds.
    """
    rules_state, last = ctx.rules_state, [ctx.rules_state.alarm]
    if in_force(ctx, QUICK_ALARM):
        last += [rules_state.first_shot, _LAST_ROUND_OF_SENTRIES]
    return all(ctx.state.round <= each for each in last if each) and in_force(ctx, SENTRIES)


def check_modifiers(ctx: Context, side: str, key: str, *, rallying: bool) -> list[Modifier]:
    """What the scenario adds to a characteristic check."""
    found = []
    if rallying and may_have(ctx, side, HOME_TURF):
        bonus = [int(has) for has in _guesses(ctx, side, HOME_TURF)]
        why = "the log does not say who is the defender"
        found.append((HOME_TURF, ctx.unknown(cited(HOME_TURF), why, bonus, presume=True)))
    if key in ("Cl", "Ld") and may_have(ctx, side, RELIC) and not _relic_is_defiled(ctx, side):
        why = "a fighter within 6\" of the gang's relic adds 2 to Cool and Leadership"
        found.append((RELIC, ctx.unknown(cited(RELIC), why, (0, 2), presume=True)))
    return [(name, by) for name, by in found if by]


def _relic_is_defiled(ctx: Context, side: str) -> bool:
    logged = journal.ACTIONS.get(ctx)
    return any(line.action == "defiles" and ctx.state.side_of[line.model] != side for line in logged)


def captives(ctx: Context, side: str) -> list[str]:
    """The fighters whom the log names as Captives."""
    named = (line.model for line in journal.ACTIONS.get(ctx) if line.action == "captive")
    return [name for name in named if ctx.state.side_of[name] == side]


def anyone_freed(ctx: Context) -> bool:
    return any(line.action in ("frees", "breaks_free") for line in journal.ACTIONS.get(ctx))


def lose_actions(ctx: Context, count: int) -> None:
    if activation := ctx.rules_state.activation:
        ctx.rules_state.activation = replace(activation, left=max(activation.left - count, 0))


def allow_sentry_rolls(ctx: Context, name: str) -> None:
    """Takes the dice for a sentry's control and spotting as written: they depend on what it can see."""
    for purpose, dice in ((vocabulary.LEADERSHIP, 2), (SPOT, 1), (vocabulary.INITIATIVE, 1)):
        while ctx.dice_left(purpose) and ctx.optional_roll(purpose, name, advisable=False):
            ctx.number(purpose, cited(SENTRIES), name, dice=dice)
