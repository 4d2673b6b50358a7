"""Checks a scenario's crew sizes, Reinforcements, exits and end."""

from battlelog_projections.kernel import Flag, Note
from battlelog_projections.kernel.scenarios import results
from battlelog_projections.kernel.scenarios.formulas import MANY
from battlelog_projections.kernel.scenarios.readings import Reading, readings
from .. import vocabulary
from ..state import Context
from .system import EXTRAS, rank_of

_ACTED, _REPORTED = Flag("game"), Flag("game")
_ARRIVED = Note("game", 0)
"""Noted against a side and a round."""


def most_fighters(reading: Reading, side: str) -> int:
    size = reading.crew(side).size
    return int(reading.value(side, size).high) if size else MANY


def most_arrivals(reading: Reading, side: str) -> int:
    rate = reading.crew(side).reinforcements
    return int(reading.value(side, rate).high) if rate else 0


def starters(ctx: Context, side: str) -> list[str]:
    """Those listed as starting on the table, less the hired guns and pets that come on top of a crew."""
    listed = next(each for each in ctx.state.opened.sides if each.name == side)
    fighters = (ctx.rules_state.fighters[m.name] for m in listed.models if m.name not in listed.reserve)
    return [who.name for who in fighters if rank_of(ctx, who) not in EXTRAS]


def lists_too_many(ctx: Context, side: str) -> bool:
    """Whether some of a side's fighters must have stayed off the table, though the log does not say who."""
    return len(starters(ctx, side)) > max(most_fighters(reading, side) for reading in readings(ctx))


def _too_many(ctx: Context, counts: dict[str, int]) -> str | None:
    """Says which crew is too large, unless some reading of the roles lets both be."""
    excess = [
        [(side, most) for side in counts if counts[side] > (most := most_fighters(reading, side))]
        for reading in readings(ctx)
    ]
    if not excess or not all(excess):
        return None
    side, most = max((sides[0] for sides in excess), key=lambda found: found[1])
    return f"{side} began with {counts[side]} fighters, and its crew may have at most {most}."


def _counts(ctx: Context, *, acted: bool) -> dict[str, int]:
    """The sizes of the crews. A Captive is in none, and may be one whom the log does not name."""
    counts = {}
    for side in ctx.state.sides:
        names = [name for name in starters(ctx, side) if not acted or _ACTED.get(ctx, name)]
        held = (r.measure(side, "captive") for r in readings(ctx) if "captive" in r.scenario.actions)
        counts[side] = len(names) - int(max((each.low or min(each.high, 1) for each in held), default=0))
    return counts


def start_round(ctx: Context) -> None:
    """Queries a crew that lists too many, and reports a round begun after the battle's end."""
    if ctx.scenario is None:
        return
    if ctx.rules_state.stage == "opening":
        if message := _too_many(ctx, _counts(ctx, acted=False)):
            ctx.query(ctx.scenario.rule, message, 'a missing "crew:" or "reserve:" line')
    elif ctx.state.detail == "every roll" and all(ctx.rules_state.crews.values()):
        ctx.rules_state.overrun = results.has_ended(readings(ctx, ())).surely


def note_activation(ctx: Context, name: str) -> None:
    """Reports, once each, too many fighters acting for a crew, and play after the end."""
    scenario, side = ctx.scenario, ctx.state.side_of[name]
    if scenario is None:
        return
    # Reinforcements are often written down after the next round's line.
    if ctx.rules_state.overrun and results.has_ended(readings(ctx, ())).surely and _REPORTED.use(ctx, "end"):
        ctx.fault(scenario.rule, f"The battle had ended with round {ctx.state.round - 1}, and play went on.")
    ctx.rules_state.overrun = False
    if _ACTED.get(ctx, name):
        return
    late = ctx.state.round != 1 and any(most_arrivals(reading, side) for reading in readings(ctx))
    if not late and _ACTED.use(ctx, name):
        message = _too_many(ctx, _counts(ctx, acted=True))
        if message and _REPORTED.use(ctx, "crew"):
            ctx.fault(scenario.rule, message)


def check_arrival(ctx: Context, name: str) -> None:
    """Reports a Reinforcement that the scenario does not give, or that comes at the wrong time."""
    scenario, rules_state, side = ctx.scenario, ctx.rules_state, ctx.state.side_of[name]
    who = rules_state.fighters[name]
    if scenario is None or rules_state.stage == "opening" or rank_of(ctx, who) in EXTRAS:
        return
    if any(ability.name == "Infiltrate" for ability in who.abilities.instances):
        return
    # One written before Priority is rolled belongs to the last round's End phase.
    wave = ctx.state.round - (rules_state.stage == "priority" and ctx.state.round > 1)
    _ARRIVED.add(ctx, side, str(wave))
    count, most = _ARRIVED.get(ctx, side, str(wave)), max(most_arrivals(r, side) for r in readings(ctx))
    if not most:
        ctx.fault(scenario.rule, f"{name} arrived, and {side} has no Reinforcements in this scenario.")
    elif count == most + 1 and ctx.state.detail == "every roll":
        ctx.fault(scenario.rule, f"{side} brought on {count} Reinforcements in a round, and may have {most}.")
    elif rules_state.stage == "action" and rules_state.ordered and _others_ready(ctx):
        message = f"{name} arrived in the Action phase, and Reinforcements come in the End phase."
        ctx.query(scenario.rule, message, 'a card or a missing "end phase" line')


def _others_ready(ctx: Context) -> bool:
    waiting = ctx.rules_state.ready - ctx.rules_state.perhaps_ready
    return any(ctx.state.models[name].status not in vocabulary.GONE for name in waiting)


def may_leave(ctx: Context, side: str) -> bool:
    return any(reading.may_leave(side) for reading in readings(ctx))


def check_exit(ctx: Context, name: str) -> None:
    side = ctx.state.side_of[name]
    if ctx.scenario is None or may_leave(ctx, side):
        return
    if any(reading.crew(side).may_leave for reading in readings(ctx)):
        ctx.fault(ctx.scenario.rule, f"{name} left before the scenario let {side} leave.")
    elif any(crew.may_leave for crew in ctx.scenario.crews.values()):
        ctx.fault(ctx.scenario.rule, f"{name} left, and the scenario lets only the other gang leave.")
    else:
        ctx.query(ctx.scenario.rule, f"{name} left, and the scenario has no exits.", "a card or a house rule")
