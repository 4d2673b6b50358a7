"""Game cycles, turns and phases. A phase or a turn with nothing in it may be left out of a log."""

from msgspec.structs import replace

from battlelog_projections.rules.sixth_edition import citations, morale, reserves, results, vocabulary
from battlelog_projections.rules.sixth_edition.squads import Squad, every_squad, keep, noted
from battlelog_projections.rules.sixth_edition.state import Context, Turn

_LAPSING = (vocabulary.SHAKEN, vocabulary.STUNNED, vocabulary.IMMOBILE)
_LAST_PHASE = len(vocabulary.PHASES) - 1


def last_cycle(ctx: Context) -> int | None:
    """None while nothing sets one."""
    length = ctx.setting(vocabulary.LENGTH)
    return 6 if length == "six" else ctx.rules_state.game("last cycle") or 7 if length == "random" else None


def start_cycle(ctx: Context, number: int) -> None:
    rules_state = ctx.rules_state
    finish_cycle(ctx)
    if rules_state.cycle and number != rules_state.cycle + 1 and not rules_state.had_gap:
        ctx.fault(citations.SEQUENCE, f"Game cycle {number} follows cycle {rules_state.cycle}.")
    elif (last := last_cycle(ctx)) and number == last + 1:
        ctx.fault(citations.GAME_LENGTH, f"The game ends after {last} game cycles.")
    if number != rules_state.cycle + 1:
        lose_track(ctx)
    rules_state.cycle, rules_state.played = number, ()


def finish_cycle(ctx: Context) -> None:
    rules_state = ctx.rules_state
    _finish_turn(ctx)
    for side in ctx.state.sides if rules_state.cycle else ():
        if side not in rules_state.played:
            _begin_turn(ctx, side)
            _finish_turn(ctx)


def lose_track(ctx: Context) -> None:
    """Some play was not logged."""
    rules_state = ctx.rules_state
    rules_state.had_gap, rules_state.unseen, rules_state.moves = True, frozenset(rules_state.units), {}
    rules_state.turn, rules_state.locks = replace(rules_state.turn, ordered=False), ()


def start_phase(ctx: Context, phase: str, side: str | None) -> None:
    """Without a side, it is the next such phase to come."""
    rules_state, index = ctx.rules_state, vocabulary.PHASES.index(phase)
    if side is None and rules_state.turn.side and index >= rules_state.turn.phase:
        side = rules_state.turn.side
    enter(ctx, side or next_side(ctx) or rules_state.turn.side or next(iter(ctx.state.sides), ""), index)


def next_side(ctx: Context) -> str | None:
    rules_state = ctx.rules_state
    return next(
        (side for side in (*rules_state.order, *ctx.state.sides) if side not in rules_state.played), None
    )


def enter(ctx: Context, side: str, phase: int) -> None:
    rules_state = ctx.rules_state
    rules_state.cycle = rules_state.cycle or 1
    if side != rules_state.turn.side:
        _change_sides(ctx, side)
    elif phase < rules_state.turn.phase:
        if rules_state.turn.ordered:
            now, before = vocabulary.PHASES[phase].title(), vocabulary.PHASES[rules_state.turn.phase].title()
            ctx.fault(citations.SEQUENCE, f"The {now} phase comes before the {before} phase, not after it.")
        rules_state.turn = replace(rules_state.turn, phase=phase, ordered=False)
    _advance(ctx, phase)
    if phase == _LAST_PHASE:
        _lapse_as_written(ctx, side)


def _change_sides(ctx: Context, side: str) -> None:
    rules_state = ctx.rules_state
    _finish_turn(ctx)
    again = side in rules_state.played
    if again and ctx.state.detail == "every roll":
        ctx.fault(citations.SEQUENCE, f"{side}'s turn in this game cycle is already over.")
    for earlier in rules_state.order[: rules_state.order.index(side)] if side in rules_state.order else ():
        if earlier not in rules_state.played:
            _begin_turn(ctx, earlier)
            _finish_turn(ctx)
    _begin_turn(ctx, side)
    if again:
        rules_state.turn = replace(rules_state.turn, ordered=False)
    elif len(rules_state.played) == len(ctx.state.sides) > len(rules_state.order):
        rules_state.order = rules_state.played


def _begin_turn(ctx: Context, side: str) -> None:
    rules_state, ordered = ctx.rules_state, ctx.state.detail == "every roll"
    rules_state.turn = Turn(side, ordered=ordered)
    rules_state.played += (side,) * (side not in rules_state.played)
    own = frozenset(name for name, unit in rules_state.units.items() if unit[0].side == side)
    rules_state.moves = {name: move for name, move in rules_state.moves.items() if name not in own}
    rules_state.unseen = rules_state.unseen - own if ordered else rules_state.unseen | own
    keep(ctx, "turns")
    keep(ctx, "turns", side)
    reserves.arrive_unbidden(ctx, side)


def _advance(ctx: Context, phase: int) -> None:
    rules_state = ctx.rules_state
    for ending in vocabulary.PHASES[rules_state.turn.phase : phase]:
        if ending == vocabulary.ASSAULT:
            results.finish_assault(ctx)
    rules_state.turn = replace(rules_state.turn, phase=phase)


def _finish_turn(ctx: Context) -> None:
    turn = ctx.rules_state.turn
    if turn.side is None:
        return
    _advance(ctx, _LAST_PHASE)
    for squad in every_squad(ctx, turn.side):
        if turn.ordered and morale.must_fall_back(squad) and not squad.doubted(vocabulary.BROKEN):
            ctx.overdue(citations.FALL_BACK, f"{squad.name} is broken, and did not fall back in its turn.")
        if len(morale.injured(squad)) > 1 and not noted(ctx, "patches up", squad.name):
            ctx.unchecked(citations.PATCH_UP, "a unit with several wounded models logged no Patch Up")
        _lapse(squad, _LAPSING)
    ctx.rules_state.turn = Turn()


def _lapse(squad: Squad, conditions: tuple[str, ...]) -> None:
    for condition in conditions:
        squad.lose(condition, citations.READINESS)


def _lapse_as_written(ctx: Context, side: str) -> None:
    """Conditions end with the Consolidation phase, but people write that on its first line."""
    for squad in every_squad(ctx, side):
        _lapse(squad, tuple(condition for condition in _LAPSING if squad.stated(condition) is False))
