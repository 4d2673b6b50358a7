"""The End phase (p. 50): Bottle tests, fleeing, Recovery and Rally, in that order."""

from collections.abc import Callable

from battlelog_projections.kernel import Flag, Procedure, TargetNumber
from battlelog_projections.kernel.geometry import TOLERANCE
from battlelog_projections.kernel.scenarios import journal
from battlelog_projections.replay import state_paths
from battlelog_projections.replay.state import GameState
from battlelog_schemas.events import Declared, Face
from battlelog_schemas.vocabulary import Verb
from . import board, casualties, citations, core, timings as when, turns, vocabulary
from .actions import require_present
from .capabilities import Can
from .declarations import Declarations
from .fighters import Fighter
from .scenarios import crews, special_rules
from .state import Context, NecromundaState, VariableScopeNote

declare = Declarations()

BOTTLE_ROLL = declare.roll("bottle")
BOTTLE = declare.verb("tests bottle", Verb(actor="side", role="flight"))
VOLUNTARILY = declare.fact("voluntarily", "flag", "voluntary", "by choice")
COOL = declare.verb("tests cool", Verb(role="flight"))
RECOVER = declare.verb(
    "recovers", Verb(facts=(vocabulary.ASSISTS,), role="aftermath", roll=vocabulary.INJURY), "tests recovery"
)
RALLY = declare.verb("rallies", Verb(facts=(vocabulary.ASSISTS,), roll=vocabulary.COOL), "tests rally")
TESTS = (BOTTLE, COOL, RECOVER, RALLY)

_RULES = {
    BOTTLE: citations.BOTTLE,
    COOL: citations.FLEEING,
    RECOVER: citations.RECOVERY,
    RALLY: citations.RALLY,
}
_CASUALTY = (vocabulary.SERIOUSLY_INJURED, vocabulary.OUT_OF_ACTION, vocabulary.FLED)
_PASSED_COOL, _NEVER_BOTTLES = "held its nerve", "never bottles"
"""Kept in `tested` beside the tests: for a leader who steadies others, and for a desperate gang."""
EXCUSED = Flag("round")
"""Noted with a test and a fighter: the test may be left out in this round."""
DREAD = VariableScopeNote()
"""Noted against a side: a penalty to its next Bottle test."""


def begin(ctx: Context) -> None:
    rules_state = ctx.rules_state
    if rules_state.stage == "end":
        return
    turns.close_activation(ctx)
    turns.leave_priority_phase(ctx)
    turns.close_streak(ctx)
    rules_state.stage = "end"
    rules_state.contested = len(turns.sides_in_play(ctx.state, rules_state)) > 1
    for side in rules_state.crews if ctx.scenario else ():
        if special_rules.surely_has(ctx, side, special_rules.DESPERATION):
            rules_state.tested |= {(_NEVER_BOTTLES, side)}
        elif special_rules.may_have(ctx, side, special_rules.DESPERATION):
            EXCUSED.mark(ctx, BOTTLE, side)
    turns.for_everyone(ctx, when.END_PHASE)


def finish(ctx: Context) -> None:
    """Ends the round, reporting the tests that were skipped. A Rally test is optional (p. 50)."""
    if ctx.rules_state.stage != "opening":
        begin(ctx)
    _advance_to(ctx, RALLY)


def due(state: GameState, rules_state: NecromundaState, test: str) -> list[str]:
    """Who has still to take one kind of test."""
    in_play = turns.sides_in_play(state, rules_state)
    bottled = [side for side in in_play if vocabulary.BOTTLED in state.sides[side].conditions]
    present = {name: piece for name, piece in state.models.items() if piece.status not in vocabulary.GONE}
    if test == BOTTLE:
        testing = [s for s in in_play if s not in bottled and (_NEVER_BOTTLES, s) not in rules_state.tested]
        owing = [side for side in testing if _casualties(state, rules_state, side)]
    elif test == COOL:
        fighters = rules_state.fighters
        leaders_first = sorted(present, key=lambda name: -fighters[name].abilities.can(Can.STEADY_FRIENDS))
        bottling = [name for name in leaders_first if state.side_of[name] in bottled]
        owing = [name for name in bottling if not is_steadied(state, rules_state, name)]
    elif test == RECOVER:
        owing = [name for name, piece in present.items() if piece.status == vocabulary.SERIOUSLY_INJURED]
    else:
        owing = [name for name, piece in present.items() if vocabulary.BROKEN in piece.conditions]
    return [name for name in owing if (test, name) not in rules_state.tested]


def _casualties(state: GameState, rules_state: NecromundaState, side: str) -> list[str]:
    counted = (name for name in counted_crew(rules_state, side) if name not in rules_state.exited)
    return [name for name in counted if _is_casualty(rules_state.fighters[name], state.models[name].status)]


def _is_casualty(who: Fighter, status: str) -> bool:
    return status in _CASUALTY and not (status == vocabulary.FLED and who.abilities.can(Can.FLEE_UNHARMED))


def starting_crew(ctx: Context, side: str) -> list[str]:
    """The fighters whose number a Bottle test is rolled against: those who began on the table (p. 50)."""
    reserve = next(each.reserve for each in ctx.state.opened.sides if each.name == side)
    return [name for name in counted_crew(ctx.rules_state, side) if name not in reserve]


@Procedure
def crew_size(ctx: Context, side: str) -> int:
    """The starting crew's size. If the gang Bottles, those never seen may have been unlisted reserves."""
    crew = starting_crew(ctx, side)
    bottles = ctx.written_value(state_paths.condition(side, vocabulary.BOTTLED, "side"))
    unseen = [
        n for n in crew if n in ctx.rules_state.unseen and ctx.state.models[n].status == vocabulary.ACTIVE
    ]
    unseen += [name for name in special_rules.captives(ctx, side) if name in crew]
    acted = any(name not in ctx.rules_state.ready for name in crew)
    sizes = range(len(crew), len(crew) - len(unseen) - 1, -1) if bottles and acted else [len(crew)]
    why = 'fighters who have not acted may be Reinforcements: list those after "reserve:"'
    return ctx.unknown(citations.BOTTLE, why, sizes, presume=True)


def counted_crew(rules_state: NecromundaState, side: str) -> list[str]:
    fighters = rules_state.fighters
    return [name for name in rules_state.crews[side] if not fighters[name].abilities.can(Can.FOLLOW_OWNER)]


def is_steadied(state: GameState, rules_state: NecromundaState, name: str) -> bool | None:
    """Whether a nearby leader's passed Cool check covers this fighter. None without positions."""
    if rules_state.fighters[name].abilities.can(Can.IGNORE_LEADERS):
        return False
    near = [
        board.within(state, leader, name, rules_state.fighters[leader].abilities.can(Can.STEADY_FRIENDS))
        for leader in rules_state.crews[state.side_of[name]]
        if leader != name and (_PASSED_COOL, leader) in rules_state.tested
    ]
    return True if True in near else None if None in near else False


def _advance_to(ctx: Context, test: str) -> None:
    """Moves on to one kind of test, reporting each earlier one that was skipped."""
    rules_state = ctx.rules_state
    for earlier in TESTS[rules_state.end_step : TESTS.index(test)] if rules_state.ordered else ():
        for name in due(ctx.state, rules_state, earlier):
            if earlier == COOL and is_steadied(ctx.state, rules_state, name) is None:
                ctx.unchecked(citations.FLEEING, citations.NEEDS_POSITIONS)
            elif not _may_not_be_due(ctx, earlier, name):
                ctx.late_fault(_RULES[earlier], _skipped(earlier, name))
    rules_state.end_step = max(rules_state.end_step, TESTS.index(test))


def _skipped(test: str, name: str) -> str:
    what = "Cool check for a Bottling gang" if test == COOL else _RULES[test].name
    return f"{name}'s {what} was due in the End phase, before this, and was skipped."


def _excuse_if_harmless(ctx: Context, test: str, name: str) -> None:
    """Withdraws a skipped-test fault if the gang kept its own tests in order."""
    side_of, later = ctx.state.side_of, TESTS[TESTS.index(test) + 1 :]
    side = name if test == BOTTLE else side_of[name]
    if not any(kind in later and side_of[who] == side for kind, who in ctx.rules_state.tested):
        ctx.withdraw(_skipped(test, name))


def _may_not_be_due(ctx: Context, test: str, name: str) -> bool:
    if EXCUSED.get(ctx, test, name):
        return True
    if test == RECOVER:
        return ctx.in_doubt(state_paths.status(name))
    side = name if test == BOTTLE else ctx.state.side_of[name]
    if ctx.in_doubt(state_paths.condition(side, vocabulary.BOTTLED, "side")):
        return True
    concerned = _casualties(ctx.state, ctx.rules_state, side) if test == BOTTLE else [name]
    return all(ctx.in_doubt(state_paths.status(n)) and core.in_play(ctx, n) for n in concerned)


def announce(ctx: Context, action: Declared) -> None:
    rules_state, name, rule = ctx.rules_state, action.actor or "", _RULES[action.verb]
    ctx.default_rule = rule
    if rules_state.stage == "end":
        if rules_state.end_step > TESTS.index(action.verb):
            _excuse_if_harmless(ctx, action.verb, name)
        _advance_to(ctx, action.verb)
    elif rules_state.ordered and not rules_state.tested:
        ctx.fault(citations.ROUND, f'A {rule.name} belongs in the End phase, which "end phase" opens.')
    if rules_state.ordered and (action.verb, name) in rules_state.tested:
        ctx.fault(rule, f"{name} had already taken this test in this round.")
    rules_state.tested |= {(action.verb, name)}


def take(ctx: Context, action: Declared) -> None:
    if action.verb == COOL and ctx.rules_state.stage == "action" and special_rules.surprise_round(ctx):
        # The check for a surprise attack, on a line of its own.
        turns.activate(ctx, core.fighter(ctx, action.actor))
    elif action.verb == BOTTLE and action.fact(VOLUNTARILY):
        bottle_by_choice(ctx, action)
    else:
        announce(ctx, action)
        _TAKE_TEST[action.verb](ctx, action.actor or "")


@Procedure
def bottle_by_choice(ctx: Context, action: Declared) -> None:
    """The book is silent on this, but its scenarios assume that a gang may."""
    ctx.unchecked(citations.BOTTLE, "the book does not say when a gang may Bottle by choice")
    ctx.set_condition(action.actor or "", vocabulary.BOTTLED, citations.BOTTLE)


def test_bottle(ctx: Context, side: str) -> None:
    state, rules_state, rule = ctx.state, ctx.rules_state, citations.BOTTLE
    crew, down = counted_crew(rules_state, side), _casualties(state, rules_state, side)
    unsure = [name for name in crew if ctx.in_doubt(state_paths.status(name)) and core.in_play(ctx, name)]
    least = len([name for name in down if name not in unsure])
    options = sorted(range(least, least + len(unsure) + 1), key=lambda count: count != len(down))
    count = ctx.unknown(rule, "unlogged play may have changed the casualties", options, presume=True)
    left = [n for n in crew if n in rules_state.exited or state.models[n].status == vocabulary.LEFT]
    counting = (len(left),) if left and crews.may_leave(ctx, side) else (0, len(left))
    why = "the scenario says whether those who left by an exit count"
    count += ctx.unknown(rule, why, counting if left else (0,), presume=True)
    size = crew_size(ctx, side)
    if not count and not rules_state.end_step:
        ctx.fault(rule, f"{side} had nobody Seriously Injured or Out of Action, so no test was due.")
    present = [name for name in crew if core.in_play(ctx, name)]
    for name in present:
        core.flag_unknown(ctx, rules_state.fighters[name])
    bottling = when.Bottling(ctx, side, [("casualties", -count), ("dread", -DREAD.get(ctx, side))])
    hopeless = DREAD.get(ctx, side) > size
    DREAD.set(ctx, side, to=0, scope="game")
    core.fire_friends(ctx, present, when.BOTTLING, bottling)
    needed = TargetNumber(size, f"a starting crew of {size}", tuple(bottling.modifiers), under=True)
    unrolled = bottling.given_up or (hopeless and not ctx.optional_roll(BOTTLE_ROLL, side))
    if unrolled or not _passes_bottle(bottling, needed):
        journal.FORCED_BACK.set(ctx, side, to=not unrolled)
        ctx.set_condition(side, vocabulary.BOTTLED, rule)


def _passes_bottle(bottling: when.Bottling, needed: TargetNumber) -> bool:
    """On Home Turf the lower of two dice counts, and a log may give just that one."""
    ctx, side, rule = bottling.ctx, bottling.side, citations.BOTTLE
    logged = ctx.dice_left(BOTTLE_ROLL)
    has = special_rules.surely_has if logged is None else special_rules.may_have
    if logged in (None, 2) and has(ctx, side, special_rules.HOME_TURF):
        lower = min(ctx.number(BOTTLE_ROLL, rule, side) for _ in range(2))
        passed = ctx.with_effects(BOTTLE_ROLL, needed, side).passes(lower)
    else:
        passed = ctx.test(BOTTLE_ROLL, rule, needed, side, reroll=bottling.reroll).passed
    if passed or not special_rules.may_have(ctx, side, special_rules.DESPERATION):
        return passed
    # A desperate gang passes whatever it rolls, but may choose to fail.
    return not ctx.written_value(state_paths.condition(side, vocabulary.BOTTLED, "side"))


def test_cool(ctx: Context, name: str) -> None:
    who = core.fighter(ctx, name)
    bottled = state_paths.condition(who.side, vocabulary.BOTTLED, "side")
    ctx.resolve_uncertain(bottled)
    require_present(ctx, name, citations.FLEEING)
    if not state_paths.read(ctx.state, bottled):
        message = f"{who.side} had not failed a Bottle test, so no check was due."
        ctx.fault(citations.FLEEING, message, doubt=bottled)
    if core.check(ctx, who, "Cl", citations.FLEEING).passed:
        if who.abilities.can(Can.STEADY_FRIENDS):
            ctx.rules_state.tested |= {(_PASSED_COOL, name)}
        return
    steadied = is_steadied(ctx.state, ctx.rules_state, name)
    if steadied is None:
        steadied = ctx.unknown(citations.FLEEING, citations.NEEDS_POSITIONS, (False, True), presume=True)
    if not steadied:
        casualties.set_status(ctx, name, vocabulary.FLED, citations.FLEEING)


@Procedure
def recovery_helpers(ctx: Context) -> int:
    """How many friends assist this Recovery test."""
    return core.declared_count(ctx, vocabulary.ASSISTS) or 0


@Procedure
def apply_recovery(injury: when.Injury, result: Face) -> None:
    ctx, who = injury.ctx, injury.fighter
    if result == "flesh":
        casualties.set_status(ctx, who.name, vocabulary.PINNED, citations.RECOVERY)
        casualties.flesh_wound(ctx, who, citations.RECOVERY)
    elif result == "out":
        casualties.set_status(ctx, who.name, vocabulary.OUT_OF_ACTION, citations.RECOVERY)


def test_recovery(ctx: Context, name: str) -> None:
    who = core.fighter(ctx, name)
    core.flag_unknown(ctx, who)
    require_present(ctx, name, citations.RECOVERY)
    if (status := ctx.status(name)) != vocabulary.SERIOUSLY_INJURED and core.in_play(ctx, name):
        ctx.fault(citations.RECOVERY, f"{name} is {status}, not Seriously Injured.")
    helpers = recovery_helpers(ctx)
    active = [each for each in core.friends(ctx, who) if ctx.state.models[each].status == vocabulary.ACTIVE]
    near = sum(bool(board.within(ctx.state, name, friend, 1 + TOLERANCE)) for friend in active)
    if helpers and board.places(ctx.state) and helpers > near:
        ctx.fault(citations.RECOVERY, f'{name} had {near} Active friends within 1", not {helpers}.')
    elif helpers and not board.places(ctx.state):
        ctx.unchecked(citations.RECOVERY, f"who assisted: {citations.NEEDS_POSITIONS}")
    injury = when.Injury(ctx, who, 1 + helpers)
    core.fire(ctx, who, when.RECOVERING, injury)
    core.fire_friends(ctx, core.friends(ctx, who), when.FRIEND_RECOVERING, injury)
    dice = range(injury.dice)
    again = [ctx.choose("the Recovery die to re-roll", dice)] if injury.single_reroll and dice else dice
    rolled = [
        ctx.face(vocabulary.INJURY, citations.RECOVERY, name, reroll=injury.reroll if die in again else ())
        for die in dice
    ]
    result = ctx.choose("the Recovery die to keep", sorted(set(rolled), key=casualties.SEVERITY.__getitem__))
    apply_recovery(injury, result)
    injury.results = [result]
    core.fire(ctx, who, when.RECOVERED, injury)
    for friend in ctx.who_rolls(vocabulary.NERVE, core.friends(ctx, who)) if result == "out" else ():
        casualties.check_nerve(ctx, core.fighter(ctx, friend), ctx.state.models[name].position)


@Procedure
def rally_helpers(ctx: Context, who: Fighter) -> list[str]:
    """The friends who add to a Rally test if they are within 3"."""
    return core.not_seriously_injured(ctx, core.friends(ctx, who))


def test_rally(ctx: Context, name: str) -> None:
    who = core.fighter(ctx, name)
    require_present(ctx, name, citations.RALLY)
    if not ctx.has(name, vocabulary.BROKEN):
        ctx.fault(citations.RALLY, f"{name} is not Broken.")
    support, able = core.declared_count(ctx, vocabulary.ASSISTS), rally_helpers(ctx, who)
    if support is None and not board.places(ctx.state):
        support = 0
    elif support is None:
        support = casualties.count_within(ctx, who, able, 3, citations.RALLY)
    if core.check(ctx, who, "Cl", citations.RALLY, ('friends within 3"', support)).passed:
        ctx.set_condition(name, vocabulary.BROKEN, citations.RALLY, on=False)


_TAKE_TEST: dict[str, Callable[[Context, str], None]] = {
    BOTTLE: test_bottle,
    COOL: test_cool,
    RECOVER: test_recovery,
    RALLY: test_rally,
}
