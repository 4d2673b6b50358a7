"""Rounds, Priority and whose turn it is (pp. 27-29)."""

from collections.abc import Iterable
from itertools import groupby

from msgspec.structs import replace

from battlelog_projections.kernel import Flag, Procedure, Timing, deployment
from battlelog_projections.kernel.geometry import TOLERANCE
from battlelog_projections.replay.state import GameState
from battlelog_schemas.events import EffectDeclared
from battlelog_schemas.vocabulary import Verb
from . import board, casualties, citations, core, timings as when, vocabulary
from .capabilities import Can
from .declarations import Declarations
from .fighters import Fighter
from .scenarios import crews, special_rules
from .state import Activation, Context, NecromundaState, Streak

declare = Declarations()

_FREE_ACTIVATION = Flag("round")
_NEAR_A_CARD = "a card or a scenario rule may have changed who acts"

PRIORITY = declare.verb(declare.roll("priority", dice=(1, 2), role="priority"), Verb(actor="nobody"))
FIT_TO_LEAD = declare.setting(
    "fit to lead",
    "House rule, p. 29: no Group Activation by one who is Seriously Injured, or under a Chem or a Falsehood.",
)


def start_round(ctx: Context) -> None:
    rules_state = ctx.rules_state
    deployment.end(ctx)
    crews.start_round(ctx)
    rules_state.forget("activation")
    rules_state.activation = rules_state.suspended = rules_state.melee = rules_state.streak = None
    rules_state.stage = "priority"
    rules_state.ordered = ctx.state.detail == "every roll"
    rules_state.after_gap = not rules_state.ordered
    rules_state.ranking = (tuple(sides_in_play(ctx.state, rules_state)),)
    rules_state.ready = frozenset(rules_state.fighters)
    rules_state.owed, rules_state.tested = frozenset(), frozenset()
    rules_state.end_step, rules_state.unsure_who_is_ready = 0, False
    lasting = (effect for effect in ctx.state.effects if effect.subjects and not effect.modifiers)
    rules_state.perhaps_ready = frozenset(n for effect in lasting for n in subjects_of(rules_state, effect))
    rules_state.made_unready = frozenset()
    rules_state.forget("round")
    for name in rules_state.fighters:
        ctx.set_condition(name, vocabulary.READY, citations.ROUND, on=False)
    if ctx.scenario:
        _apply_scenario(ctx)
    for_everyone(ctx, when.ROUND_STARTED)


def _apply_scenario(ctx: Context) -> None:
    """Changes who has Priority and who is Ready, as the scenario says."""
    rules_state = ctx.rules_state
    surprise, sentries = special_rules.surprise_round(ctx), special_rules.sentry_round(ctx)
    if surprise or sentries:
        rules_state.skip_priority()
    if sentries or (surprise and special_rules.in_force(ctx, special_rules.HEAD_START)):
        ctx.unchecked(citations.ACTIVATION, "the scenario changes who acts in this round")
        rules_state.ordered = False
    for side, crew in rules_state.crews.items():
        held = special_rules.captives(ctx, side)
        unnamed = not held and special_rules.may_have(ctx, side, special_rules.CAPTIVES)
        unseen = rules_state.unseen.intersection(crew) if unnamed or crews.lists_too_many(ctx, side) else ()
        rules_state.perhaps_ready = rules_state.perhaps_ready.union(held, unseen)
        if not special_rules.anyone_freed(ctx):
            rules_state.ready = rules_state.ready.difference(held)


def subjects_of(rules_state: NecromundaState, effect: EffectDeclared) -> list[str]:
    """The fighters that an effect names, by themselves or by their side."""
    return [name for subject in effect.subjects for name in rules_state.crews.get(subject, (subject,))]


def doubt_readiness(rules_state: NecromundaState, names: Iterable[str]) -> None:
    """Stops checking whose turn is next and, for this round, when these fighters act."""
    rules_state.perhaps_ready = rules_state.perhaps_ready.union(names)
    rules_state.streak = replace(rules_state.streak or Streak("", (), {}), loose=True, awaiting_leader=None)


def for_everyone(ctx: Context, timing: Timing[when.HookContext]) -> None:
    for name, who in ctx.rules_state.fighters.items():
        if core.in_play(ctx, name):
            core.fire(ctx, who, timing, when.HookContext(ctx, who))


def sides_in_play(state: GameState, rules_state: NecromundaState) -> list[str]:
    crews = rules_state.crews.items()
    return [
        side for side, crew in crews if any(state.models[name].status not in vocabulary.GONE for name in crew)
    ]


@Procedure
def priority_dice(ctx: Context) -> int:
    return 1 if len(ctx.rules_state.crews) <= 2 else 2


def roll_priority(ctx: Context) -> None:
    """Ranks the sides. A tie is rolled again, unless it goes to the gang that last lacked Priority."""
    rules_state = ctx.rules_state
    ctx.default_rule = citations.PRIORITY
    if special_rules.surprise_round(ctx):
        # The scenario settles it, on a die of the defender's or none.
        for side in rules_state.crews:
            while ctx.optional_roll(PRIORITY, side, advisable=False):
                ctx.number(PRIORITY, citations.PRIORITY, side)
        ctx.unchecked(citations.PRIORITY, "in a surprise attack it depends on the deployment")
        return
    if rules_state.stage != "priority":
        if rules_state.ordered:
            ctx.fault(citations.PRIORITY, "Priority had already been settled for this round.")
        rules_state.ranking = (tuple(rules_state.crews),)
    elif len(rules_state.ranking) == 1:
        # A gang with nobody left need not roll, but may.
        absent = [side for side in rules_state.crews if side not in rules_state.ranking[0]]
        rolling = [side for side in absent if ctx.optional_roll(PRIORITY, side, advisable=False)]
        rules_state.ranking = ((*rules_state.ranking[0], *rolling),)
    previous, dice, two_gangs = rules_state.had_priority, priority_dice(ctx), len(rules_state.crews) <= 2
    while True:
        ranked = [group for tied in rules_state.ranking for group in _roll_off(ctx, tied, dice)]
        rules_state.ranking = tuple(ranked)
        tied = next((group for group in rules_state.ranking if len(group) > 1), None)
        if tied and two_gangs and previous:
            rules_state.ranking = tuple((side,) for side in sorted(tied, key=lambda side: side == previous))
        elif tied and ctx.optional_roll(PRIORITY, tied[0]):
            continue
        break
    settled = all(len(group) == 1 for group in rules_state.ranking)
    # With no record of last round's Priority, a tie may have been settled by it.
    if ctx.guessing or (not settled and two_gangs and ctx.state.round > 1):
        rules_state.ranking = ()
    if settled or not rules_state.ranking:
        rules_state.stage = "action"
        rules_state.had_priority = rules_state.ranking[0][0] if rules_state.ranking else None


def _roll_off(ctx: Context, sides: tuple[str, ...], dice: int) -> list[tuple[str, ...]]:
    if len(sides) < 2 and len(ctx.rules_state.ranking) > 1:
        return [sides]
    scores = {side: ctx.number(PRIORITY, citations.PRIORITY, side, dice=dice) for side in sides}
    ranked = sorted(sides, key=lambda side: -scores[side])
    return [tuple(group) for _, group in groupby(ranked, key=scores.get)]


def leave_priority_phase(ctx: Context) -> None:
    rules_state = ctx.rules_state
    if rules_state.stage == "priority":
        if rules_state.ordered and sum(map(len, rules_state.ranking)) > 1:
            ctx.late_fault(citations.PRIORITY, "Priority was not rolled for, or a tie not settled.")
        rules_state.skip_priority()


def activate(ctx: Context, who: Fighter) -> None:
    """Starts a fighter's activation, unless it is under way."""
    rules_state = ctx.rules_state
    current = rules_state.activation
    # A fighter who has spent a granted activation is still Ready, and may go straight on to their own.
    going_on = current and current.fighter == who.name and (current.left or who.name not in rules_state.ready)
    # A sentry may be activated again and again.
    if going_on and not (ctx.scenario and may_be_a_sentry(ctx, who.side)):
        return
    suspended, rules_state.suspended = rules_state.suspended, None
    interrupting = who.name in rules_state.perhaps_ready
    close_activation(ctx)
    if suspended and suspended.fighter == who.name:
        rules_state.activation = suspended
        return
    if interrupting:
        rules_state.suspended = suspended or (current if current and current.left else None)
    else:
        leave_priority_phase(ctx)
    ctx.set_condition(who.name, vocabulary.READY, citations.ACTIVATION, on=False)
    if _FREE_ACTIVATION.get(ctx, who.name):
        _FREE_ACTIVATION.set(ctx, who.name, to=False)
    else:
        if rules_state.ordered and core.in_play(ctx, who.name):
            _check_turn(ctx, who)
        elif rules_state.ordered:
            # A removed fighter is reported for playing on, and the table may have given it the gang's turn.
            doubt_readiness(rules_state, [])
        elif rules_state.stage == "opening" and ctx.state.detail == "every roll":
            ctx.unchecked(citations.ACTIVATION, "the log has no rounds")
        rules_state.ready -= {who.name}
    extra = sum(by for _, by in ctx.effect_modifiers("actions", who.name))
    rules_state.activation = Activation(who.name, 2 + extra)
    if ctx.scenario:
        _activate_in_scenario(ctx, who)
    core.fire(ctx, who, when.ACTIVATED, when.HookContext(ctx, who))


def _activate_in_scenario(ctx: Context, who: Fighter) -> None:
    crews.note_activation(ctx, who.name)
    if not ctx.rules_state.ordered:
        # Bots and the recorder still take turns.
        ctx.rules_state.streak = Streak(who.side, (who.name,), {}, loose=True)
    if special_rules.surprise_round(ctx):
        _check_surprise(ctx, who)
    if may_be_a_sentry(ctx, who.side):
        special_rules.allow_sentry_rolls(ctx, who.name)


def may_be_a_sentry(ctx: Context, side: str) -> bool:
    return special_rules.sentry_round(ctx) and special_rules.may_have(ctx, side, special_rules.SENTRIES)


def _check_surprise(ctx: Context, who: Fighter) -> None:
    """A fighter who fails a Cool check on activating has one action fewer."""
    rule = special_rules.cited(special_rules.SURPRISE)
    if not ctx.optional_roll(vocabulary.COOL, who.name):
        ctx.unchecked(rule, "a Cool check on activating is not in the log")
    elif not core.check(ctx, who, "Cl", rule).passed:
        special_rules.lose_actions(ctx, 1)


def grant_activation(ctx: Context, name: str) -> None:
    """Gives a fighter an activation outside the turn order, which does not use its Ready marker."""
    _FREE_ACTIVATION.mark(ctx, name)


def close_activation(ctx: Context) -> None:
    rules_state = ctx.rules_state
    if rules_state.activation:
        who = core.fighter(ctx, rules_state.activation.fighter)
        core.fire(ctx, who, when.ACTIVATION_ENDED, when.HookContext(ctx, who))
    if casualties.RUN_OWED.is_set_for_anyone(ctx):
        ctx.unchecked(citations.RUNNING_FOR_COVER, "the log does not show a newly Broken fighter running")
    rules_state.activation = rules_state.melee = None
    rules_state.forget("activation")


def close_streak(ctx: Context) -> None:
    """Ends a side's run of activations, and reports one that no leader made a Group Activation."""
    streak = ctx.rules_state.streak
    if streak and streak.awaiting_leader and ctx.rules_state.ordered:
        names = " and ".join(streak.fighters)
        message = f"{names} activated one after another, and no leader made it a Group Activation."
        ctx.late_fault(citations.ACTIVATION, message, streak.awaiting_leader)
        ctx.rules_state.owed |= set(ctx.rules_state.crews) - {streak.side}
    ctx.rules_state.streak = None


def next_side(state: GameState, rules_state: NecromundaState, *, able_only: bool = False) -> str | None:
    """The side whose turn it is. `able_only` ignores the Seriously Injured, and any perhaps not Ready."""
    order = [side for group in rules_state.ranking for side in group] or list(rules_state.crews)
    if rules_state.streak and rules_state.streak.side in order:
        after = order.index(rules_state.streak.side) + 1
        order = order[after:] + order[:after]
    idle = (*vocabulary.GONE, vocabulary.SERIOUSLY_INJURED) if able_only else vocabulary.GONE
    ready = rules_state.ready - rules_state.perhaps_ready if able_only else rules_state.ready
    for side in order:
        for name in rules_state.crews[side]:
            if name in ready and state.models[name].status not in idle:
                return side
    return None


def _check_turn(ctx: Context, who: Fighter) -> None:
    """Reports a fighter who activates when not Ready or out of turn, and keeps the streak up to date."""
    rules_state, streak = ctx.rules_state, ctx.rules_state.streak
    places = {name: ctx.state.models[name].position for name in rules_state.crews[who.side]}
    if who.name in rules_state.perhaps_ready:
        ctx.unchecked(citations.ACTIVATION, _NEAR_A_CARD)
        rules_state.streak = Streak(who.side, (who.name,), places, loose=True)
        return
    if rules_state.stage == "end":
        ctx.fault(citations.ROUND, f"{who.name} acted in the End phase.")
        return
    if who.name in rules_state.made_unready:
        # Whatever else the card did, the log says this much, so it excuses nothing here.
        ctx.late_fault(citations.ACTIVATION, f"{who.name} was not Ready: a card had taken the marker.")
        rules_state.made_unready -= {who.name}
    elif who.name not in rules_state.ready and not _may_have_broken(ctx, who.name):
        ctx.fault(
            citations.ACTIVATION, f"{who.name} was not Ready: {casualties.why_not_ready(ctx, who.name)}."
        )
    order_known = bool(rules_state.ranking) or (streak is not None and len(rules_state.crews) == 2)
    if streak is None and not rules_state.ranking:
        rules_state.had_priority = who.side
    in_turn = (
        not order_known
        or next_side(ctx.state, rules_state) == who.side
        or next_side(ctx.state, rules_state, able_only=True) in (who.side, None)
        or _may_have_no_one_ready(ctx, who)
    )
    if streak and streak.loose and not in_turn:
        ctx.unchecked(citations.ACTIVATION, _NEAR_A_CARD)
        in_turn = True
    if streak and streak.side == who.side:
        rules_state.streak = replace(streak, fighters=(*streak.fighters, who.name))
        grouped = (streak.awaiting_leader or not in_turn) and _in_a_group(ctx, rules_state.streak)
        if not in_turn and not grouped:
            _out_of_turn(ctx, who)
        return
    if not in_turn:
        _out_of_turn(ctx, who)
    close_streak(ctx)
    rules_state.streak = Streak(who.side, (who.name,), places)


def _may_have_no_one_ready(ctx: Context, who: Fighter) -> bool:
    """Whether every Ready enemy may have become Broken in unlogged play."""
    waiting = [name for name in core.enemies(ctx, who) if name in ctx.rules_state.ready]
    return all(_may_have_broken(ctx, name) for name in waiting)


def _may_have_broken(ctx: Context, name: str) -> bool:
    return ctx.rules_state.unsure_who_is_ready and ctx.in_doubt(ctx.condition_path(name, vocabulary.BROKEN))


def _out_of_turn(ctx: Context, who: Fighter) -> None:
    rules_state = ctx.rules_state
    if who.side in rules_state.owed:
        rules_state.owed -= {who.side}
        return
    skipped = next_side(ctx.state, rules_state, able_only=True) or ""
    why = "the gangs take turns" if rules_state.streak else "it has Priority"
    ctx.fault(citations.ACTIVATION, f"{who.name} activated out of turn: it was {skipped}'s turn, as {why}.")
    rules_state.owed |= {skipped}


def group_size(ctx: Context, name: str) -> int:
    """How many others a fighter may activate with it."""
    who = core.fighter(ctx, name)
    injured = ctx.state.models[name].status == vocabulary.SERIOUSLY_INJURED
    unfit = injured or core.can(ctx, who, Can.GIVE_NO_ORDERS)
    return 0 if unfit and ctx.setting(FIT_TO_LEAD) == "on" else core.can(ctx, who, Can.GROUP_ACTIVATION)


def _in_a_group(ctx: Context, streak: Streak) -> bool:
    """Whether consecutive activations can be a Group Activation, whose leader may be still to come."""
    rules_state = ctx.rules_state

    def leads(leader: str) -> bool:
        others = [name for name in streak.fighters if name != leader]
        if any(core.can(ctx, core.fighter(ctx, n), Can.ACT_ALONE) for n in (leader, *others)):
            return False
        reach = 3 + core.can(ctx, core.fighter(ctx, leader), Can.CALL_FURTHER) + TOLERANCE
        near = [board.near(ctx.state, streak.places[leader], streak.places[name], reach) for name in others]
        if len(others) > group_size(ctx, leader) or False in near:
            return False
        if None in near:
            ctx.unchecked(citations.GROUP_ACTIVATION, citations.NEEDS_POSITIONS)
        return True

    ready = [name for name in rules_state.crews[streak.side] if name in rules_state.ready]
    to_come = [name for name in ready if name not in streak.fighters and core.in_play(ctx, name)]
    led = any(map(leads, streak.fighters))
    awaited = not led and any(map(leads, to_come))
    since = (streak.awaiting_leader or ctx.seq) if awaited else None
    rules_state.streak = replace(streak, awaiting_leader=since)
    return led or awaited
