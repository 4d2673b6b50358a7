"""The End phase: Bottle checks, and who flees (p. 22)."""

from battlelog_projections.kernel.common_actions import CONCEDED
from battlelog_projections.replay import state_paths
from battlelog_schemas.events import Declared
from . import citations, fighters, turns, vocabulary as words
from .abilities import Skill, Special
from .fighters import can
from .state import Actions, Context

declare = Actions()


def begin(ctx: Context) -> None:
    """Ends the Action phase. Whoever is still Ready is taken to have passed."""
    rules_state = ctx.rules_state
    turns.close_activation(ctx)
    if rules_state.stage in ("opening", "end"):
        return
    turns.leave_priority_phase(ctx)
    rules_state.stage = "end"
    for name in (name for side in ctx.state.sides for name in turns.waiting(ctx, side)):
        if ctx.state.models[name].status == words.SUPPRESSED:
            fighters.set_status(ctx, name, words.ACTIVE, citations.SUPPRESSION)
        elif rules_state.judges_order and turns.certainly(ctx, name, words.SERIOUSLY_INJURED):
            turns.report_skipped_recovery(ctx, name)
        for condition in (words.CONCUSSED, words.BLIND):
            ctx.set_condition(name, condition, citations.ACTIVATION, on=False)


def finish(ctx: Context) -> None:
    begin(ctx)
    rules_state = ctx.rules_state
    if not rules_state.judges_order:
        return
    for side in due(ctx):
        ctx.late_fault(citations.BOTTLE, f"{side}'s Bottle check was due in the End phase, and was skipped.")
    for side in fleeing(ctx):
        ctx.late_fault(citations.BOTTLE, f"{side} failed a Bottle check, and too few of its fighters fled.")


def due(ctx: Context) -> list[str]:
    """The gangs that have still to make a Bottle check."""
    untested = (side for side in ctx.state.sides if side not in ctx.rules_state.to_flee)
    return [side for side in untested if _has_lost_one(ctx, side) and fighters.crew(ctx, side)]


def fleeing(ctx: Context) -> list[str]:
    return [side for side, count in ctx.rules_state.to_flee.items() if count > 0 and fighters.crew(ctx, side)]


def _has_lost_one(ctx: Context, side: str) -> bool:
    state, earlier = ctx.state, ctx.rules_state.out_earlier
    out = (name for name, piece in state.models.items() if piece.status == words.OUT_OF_ACTION)
    return any(state.side_of[n] == side and n not in earlier and not can(ctx, n, Special.PET) for n in out)


def _leadership(ctx: Context, crew: list[str]) -> str:
    """The fighter whose Leadership a Bottle check uses. Loners and Beasts count only when alone (p. 6)."""
    people = [name for name in crew if not can(ctx, name, Special.BEAST)]
    eligible = [name for name in people if not can(ctx, name, Special.LONER)] or people or crew
    return max(eligible, key=lambda name: fighters.stat(ctx, name, "Ld"))


@declare.action(words.TESTS_BOTTLE, citations.BOTTLE, None)
def test_bottle(ctx: Context, action: Declared) -> None:
    rules_state, side, rule = ctx.rules_state, action.actor or "", citations.BOTTLE
    begin(ctx)
    crew = fighters.crew(ctx, side)
    for name in crew:
        ctx.unknown_abilities(ctx.state.profiles[name].unknown)
    if rules_state.ordered and side in rules_state.to_flee:
        ctx.fault(rule, f"{side} had already made its Bottle check in this round.")
    elif rules_state.ordered and not _has_lost_one(ctx, side):
        ctx.fault(rule, f"{side} had nobody but Pets taken Out of Action in this round, so no check was due.")
    rules_state.to_flee = rules_state.to_flee | {side: 0}
    if not crew:
        ctx.unsupported("a Bottle check with nobody on the battlefield")
        return
    iron_will = ("Iron Will", sum(can(ctx, name, Skill.IRON_WILL) for name in crew))
    again = any(can(ctx, n, Special.ARMS_MASTER) or fighters.has_recorded(ctx, n, "Fanatical") for n in crew)
    needed = fighters.needed(ctx, _leadership(ctx, crew), "Ld", iron_will)
    purpose = words.LEADERSHIP if ctx.dice_left(words.LEADERSHIP) else words.BOTTLE
    roll = ctx.test(purpose, rule, needed, side, reroll="failed" if again else None)
    count = 0 if roll.passed else 2 if roll.natural == 12 else 1
    rules_state.to_flee = rules_state.to_flee | {side: count}
    rules_state.loose |= ctx.guessing
    for name in [n for n in crew if ctx.written_value(state_paths.status(n)) == words.FLED][:count]:
        flee(ctx, Declared(words.FLEES, name))


@declare.action(words.FLEES, citations.BOTTLE, None)
def flee(ctx: Context, action: Declared) -> None:
    rules_state, name, rule = ctx.rules_state, action.actor or "", citations.BOTTLE
    side = ctx.state.side_of[name]
    fighters.require(ctx, name, words.IN_PLAY, rule, "and cannot flee")
    owed = rules_state.to_flee.get(side, 0)
    if owed < 1 and rules_state.judges_order and not ctx.has(side, CONCEDED):
        ctx.fault(rule, f"No failed Bottle check called for {name} to flee.")
    crew = fighters.crew(ctx, side)
    if owed and ctx.status(name) == words.ENGAGED and any(ctx.status(n) != words.ENGAGED for n in crew):
        ctx.fault(rule, f"{name} is Engaged, and may be chosen only if every friend is.")
    if owed:
        rules_state.to_flee = rules_state.to_flee | {side: owed - 1}
    fighters.set_status(ctx, name, words.FLED, rule)
