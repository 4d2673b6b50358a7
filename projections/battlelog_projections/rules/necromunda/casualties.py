"""Changes of status, Injury dice, and the Nerve checks that a casualty causes."""

from collections.abc import Iterator

from battlelog_projections.kernel import AbilityIndex, Flag, Note, Procedure, Rule
from battlelog_projections.replay import state_paths
from battlelog_projections.replay.state import GameState, Point
from battlelog_schemas.events import ContactChanged, CounterChanged, Face, Outcome, StatusChanged
from . import board, citations, core, timings as when, vocabulary
from .capabilities import Can
from .declarations import Declarations
from .fighters import Fighter
from .state import Context

declare = Declarations()

RUN = declare.roll("run", dice=(2,))
RUN_OWED = Flag("activation")
"""A free run for cover, which may be logged on a line of its own."""
_READY_LOST_TO: Note[Rule | None] = Note("round", None)
TAKEN_OUT_BY: Note[Rule | None] = Note("game", None)
"""In a scenario, the rule that took a fighter Out of Action, unless the log gives only the outcome."""
SEVERITY: dict[Face, int] = {"flesh": 0, "serious": 1, "out": 2}


def set_status(ctx: Context, name: str, status: str, rule: Rule) -> None:
    """Only Standing fighters are Engaged, so going Prone or leaving frees any opponents."""
    if not core.in_play(ctx, name):
        return
    if status in vocabulary.PRONE and core.fighter(ctx, name).abilities.can(Can.DRIVE):
        return
    ctx.set(state_paths.status(name), status, rule)
    if status != vocabulary.ENGAGED:
        for other in ctx.state.models[name].contacts:
            disengage(ctx, name, other, rule)
    if status == vocabulary.OUT_OF_ACTION:
        if ctx.scenario:
            TAKEN_OUT_BY.set(ctx, name, to=None if ctx.guessing else rule)
        who = core.fighter(ctx, name)
        core.fire(ctx, who, when.TAKEN_OUT, when.HookContext(ctx, who))


def engage(ctx: Context, one: str, other: str, rule: Rule) -> None:
    ctx.set(state_paths.contact(one, other), True, rule)
    for name in (one, other):
        set_status(ctx, name, vocabulary.ENGAGED, rule)


def disengage(ctx: Context, one: str, other: str, rule: Rule) -> None:
    ctx.set(state_paths.contact(one, other), False, rule)
    for name in (one, other):
        piece = ctx.state.models[name]
        if piece.status == vocabulary.ENGAGED and not piece.contacts:
            ctx.set(state_paths.status(name), vocabulary.ACTIVE, rule)


def implied_outcomes(index: AbilityIndex, state: GameState) -> Iterator[Outcome]:
    """Yields what follows from written outcomes: Out of Action by Flesh Wounds, and ended combats."""
    statuses = {name: piece.status for name, piece in state.models.items()}
    for name, piece in state.models.items():
        if piece.status not in vocabulary.GONE and _worn_out(index, state, name):
            statuses[name] = vocabulary.OUT_OF_ACTION
            yield StatusChanged(name, vocabulary.OUT_OF_ACTION)
    for name, piece in state.models.items():
        ended = [o for o in piece.contacts if {statuses[name], statuses[o]} != {vocabulary.ENGAGED}]
        yield from (ContactChanged(name, other, on=False) for other in ended if name < other)
        if statuses[name] == vocabulary.ENGAGED and piece.contacts and len(ended) == len(piece.contacts):
            yield StatusChanged(name, vocabulary.ACTIVE)


def _worn_out(index: AbilityIndex, state: GameState, name: str) -> bool:
    if not (flesh_wounds := state.models[name].counters.get(vocabulary.FLESH_WOUND, 0)):
        return False
    who = Fighter(index, state.profiles[name], state.side_of[name])
    return flesh_wounds >= who.base("T") + who.abilities.can(Can.BEAR_FLESH_WOUNDS) > 0


def flesh_wound(ctx: Context, who: Fighter, rule: Rule) -> None:
    if who.abilities.can(Can.DRIVE):
        return
    so_far = ctx.count(who.name, vocabulary.FLESH_WOUND)
    ctx.apply(CounterChanged(who.name, vocabulary.FLESH_WOUND, 1), rule)
    if so_far + 1 >= core.value(ctx, who, "T") + core.can(ctx, who, Can.BEAR_FLESH_WOUNDS):
        set_status(ctx, who.name, vocabulary.OUT_OF_ACTION, rule)


def injure(injury: when.Injury, by: str) -> None:
    ctx, who, hit = injury.ctx, injury.fighter, injury.hit
    if hit:
        core.fire_attacker(hit.attack, when.INJURING, injury)
    core.fire(ctx, who, when.FACING_INJURY, injury)
    if injury.fatal:
        set_status(ctx, who.name, vocabulary.OUT_OF_ACTION, injury.fatal)
        return
    for _ in range(injury.dice):
        # The book stops rolling once the fighter is out; most tables roll all the dice at once.
        if _already_out(injury) and not ctx.optional_roll(vocabulary.INJURY, who.name, advisable=False):
            break
        injury.results.append(ctx.face(vocabulary.INJURY, citations.INJURY, by, who.name, injury.reroll))
    if hit:
        core.fire_attacker(hit.attack, when.INJURED, injury)
    core.fire(ctx, who, when.INJURY_TAKEN, injury)
    for result in injury.results:
        apply_injury(injury, result)


@Procedure
def apply_injury(injury: when.Injury, result: Face) -> None:
    if result == "flesh":
        flesh_wound(injury.ctx, injury.fighter, citations.INJURY)
    else:
        status = vocabulary.OUT_OF_ACTION if result == "out" else vocabulary.SERIOUSLY_INJURED
        set_status(injury.ctx, injury.fighter.name, status, citations.INJURY)


def _already_out(injury: when.Injury) -> bool:
    ctx, who = injury.ctx, injury.fighter
    if not core.in_play(ctx, who.name):
        return True
    if injury.discards or not injury.results:
        return False
    spare = core.can(ctx, who, Can.BEAR_FLESH_WOUNDS)
    worn_out = injury.results.count("flesh") >= core.toughness(ctx, who) + spare
    return "out" in injury.results or worn_out


@Procedure
def statuses_that_break(ctx: Context) -> tuple[str, ...]:
    """Only a Standing fighter can become Broken (p. 21)."""
    return vocabulary.STANDING


def nerve_checks(ctx: Context, victim: Fighter) -> None:
    """Makes the friends within 3" of a new casualty check Nerve."""
    breakable, steady = statuses_that_break(ctx), core.friends(ctx, victim)
    if vocabulary.SERIOUSLY_INJURED not in breakable:
        # The book exempts nobody (p. 38), but these cannot break, so they check only if the log says so.
        able = core.not_seriously_injured(ctx, steady)
        purposes = (vocabulary.NERVE, vocabulary.COOL)
        steady = [name for name in steady if name in able or any(ctx.dice_left(p, name) for p in purposes)]
    steady = core.fire(ctx, victim, when.CAUSING_NERVE_CHECKS, when.Casualty(ctx, victim, steady)).onlookers
    if not steady:
        return
    located = board.places(ctx.state) is not None and ctx.state.models[victim.name].position is not None
    if located:
        shaken = [name for name in steady if board.within(ctx.state, name, victim.name, 3)]
    else:
        ctx.unchecked(citations.NERVE, citations.NEEDS_POSITIONS)
        shaken = ctx.who_rolls(vocabulary.NERVE, steady)
        shaken += [name for name in steady if name not in shaken and ctx.dice_left(vocabulary.COOL, name)]
    for name in shaken:
        piece = ctx.state.models[name]
        # A check that can change nothing may be left out.
        idle = vocabulary.BROKEN in piece.conditions or piece.status not in breakable
        if not (idle and located) or ctx.optional_roll(vocabulary.NERVE, name, advisable=False):
            check_nerve(ctx, core.fighter(ctx, name), ctx.state.models[victim.name].position)


def check_nerve(
    ctx: Context, who: Fighter, danger: Point | None, *modifiers: tuple[str, int], even_prone: bool = False
) -> None:
    able = core.not_seriously_injured(ctx, core.friends(ctx, who))
    comrades = [name for name in able if vocabulary.BROKEN not in ctx.state.models[name].conditions]
    support = ('comrades within 3"', count_within(ctx, who, comrades, 3, citations.NERVE))
    as_cool = ctx.dice_left(vocabulary.COOL, who.name) and not ctx.dice_left(vocabulary.NERVE, who.name)
    purpose = vocabulary.COOL if as_cool else vocabulary.NERVE
    passed = core.check(ctx, who, "Cl", citations.NERVE, support, *modifiers, purpose=purpose).passed
    ctx.rules_state.unsure_who_is_ready |= ctx.guessing
    if passed:
        return
    # Page 32 has Prone fighters running for cover, so a table may read it that way.
    breakable = ctx.status(who.name) in statuses_that_break(ctx)
    if breakable or even_prone or ctx.choose("a Prone fighter breaks", (False, True)):
        break_and_run(ctx, who, danger)


def count_within(ctx: Context, who: Fighter, others: list[str], inches: float, rule: Rule) -> int:
    near = [board.within(ctx.state, who.name, name, inches) for name in others]
    counts = range(near.count(True), len(near) - near.count(False) + 1)
    return ctx.unknown(rule, citations.NEEDS_POSITIONS, counts, presume=True)


def break_and_run(ctx: Context, who: Fighter, danger: Point | None) -> None:
    if core.can(ctx, who, Can.NEVER_BREAK):
        return
    ctx.set_condition(who.name, vocabulary.BROKEN, citations.NERVE)
    lose_ready(ctx, who.name, citations.NERVE)
    if run_for_cover(ctx, who, danger) is None:
        RUN_OWED.mark(ctx, who.name)


def lose_ready(ctx: Context, name: str, rule: Rule) -> None:
    """Takes away a fighter's Ready marker, and remembers which rule did."""
    if name in ctx.rules_state.ready:
        ctx.rules_state.ready -= {name}
        _READY_LOST_TO.set(ctx, name, to=rule)


def why_not_ready(ctx: Context, name: str) -> str:
    rule = _READY_LOST_TO.get(ctx, name)
    return f"the Ready marker was lost to {rule}" if rule else "a fighter activates once a round"


def run_for_cover(ctx: Context, who: Fighter, danger: Point | None = None) -> float | None:
    """Moves a Broken fighter, and returns how far it may go. The dice are optional without positions."""
    located = ctx.state.models[who.name].position is not None
    status, rule = ctx.status(who.name), citations.RUNNING_FOR_COVER
    if status == vocabulary.ENGAGED:
        if not located and not ctx.optional_roll(vocabulary.INITIATIVE, who.name):
            return None
        if not core.check(ctx, who, "I", rule).passed:
            return 0
        set_status(ctx, who.name, vocabulary.ACTIVE, rule)
    if status in vocabulary.PRONE:
        inches = half(core.value(ctx, who, "M"))
    elif located or ctx.optional_roll(RUN, who.name):
        inches = ctx.number(RUN, rule, who.name, dice=2)
    else:
        return None
    ctx.move(who.name, inches, rule, lambda: board.away(ctx.state, who.name, danger, inches))
    return inches


def half(inches: int) -> int:
    """Halves round up (p. 15)."""
    return (inches + 1) // 2
