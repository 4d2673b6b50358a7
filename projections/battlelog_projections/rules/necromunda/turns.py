"""Rounds, Priority and whose turn it is (pp. 27-29)."""

from itertools import groupby

from msgspec.structs import replace

from battlelog_projections.kernel.geometry import TOLERANCE
from battlelog_projections.replay import slots
from battlelog_projections.replay.state import GameState
from battlelog_projections.rules.necromunda import battle, board, book, words
from battlelog_projections.rules.necromunda import timings as when
from battlelog_projections.rules.necromunda.capabilities import Can
from battlelog_projections.rules.necromunda.effects import Timing
from battlelog_projections.rules.necromunda.fighters import Fighter
from battlelog_projections.rules.necromunda.memory import Activation, Battle, Memory, Run
from battlelog_schemas.vocabulary import Verb

PRIORITY = words.verb(words.purpose("priority", dice=(1, 2), role="priority"), Verb(actor="nobody"))
FIT_TO_LEAD = words.setting(
    "fit to lead",
    "House rule, p. 29: no Group Activation by one who is Seriously Injured, or under a Chem or a Falsehood.",
)


def start_round(table: Battle) -> None:
    memory = table.memory
    memory.stage = "priority"
    memory.ordered = table.state.detail == "every roll"
    memory.after_gap = not memory.ordered
    memory.ranking = (tuple(sides_in_play(table.state, memory)),)
    memory.ready = frozenset(memory.fighters)
    memory.owed, memory.tested = frozenset(), frozenset()
    memory.end_step, memory.unsure_who_is_ready = 0, False
    memory.forget("round")
    for_everyone(table, when.ROUND_STARTED)


def for_everyone(table: Battle, timing: Timing[when.Moment]) -> None:
    for name, who in table.memory.fighters.items():
        if battle.on_table(table, name):
            battle.fire(table, who, timing, when.Moment(table, who))


def sides_in_play(state: GameState, memory: Memory) -> list[str]:
    crews = memory.crews.items()
    return [side for side, crew in crews if any(state.models[name].status not in words.GONE for name in crew)]


def roll_priority(table: Battle) -> None:
    memory = table.memory
    table.governing = book.PRIORITY
    if memory.stage != "priority":
        if memory.ordered:
            table.fault(book.PRIORITY, "Priority had already been settled for this round.")
        memory.ranking = (tuple(memory.crews),)
    elif len(memory.ranking) == 1:
        # A gang with nobody left need not roll, but may.
        absent = [side for side in memory.crews if side not in memory.ranking[0]]
        memory.ranking = (
            (*memory.ranking[0], *(s for s in absent if table.offered(PRIORITY, s, wise=False))),
        )
    previous, dice = memory.had_priority, 1 if len(memory.crews) <= 2 else 2
    while True:
        memory.ranking = tuple(group for tied in memory.ranking for group in _roll_off(table, tied, dice))
        tied = next((group for group in memory.ranking if len(group) > 1), None)
        if tied and dice == 1 and previous:
            memory.ranking = tuple((side,) for side in sorted(tied, key=lambda side: side == previous))
        elif tied and table.offered(PRIORITY, tied[0]):
            continue
        break
    settled = all(len(group) == 1 for group in memory.ranking)
    # With no record of last round's Priority, a tie may have been settled by it.
    if table.guessing or (not settled and dice == 1 and table.state.round > 1):
        memory.ranking = ()
    if settled or not memory.ranking:
        memory.stage = "action"
        memory.had_priority = memory.ranking[0][0] if memory.ranking else None


def _roll_off(table: Battle, sides: tuple[str, ...], dice: int) -> list[tuple[str, ...]]:
    if len(sides) < 2 and len(table.memory.ranking) > 1:
        return [sides]
    scores = {side: table.number(PRIORITY, book.PRIORITY, side, dice=dice) for side in sides}
    ranked = sorted(sides, key=lambda side: -scores[side])
    return [tuple(group) for _, group in groupby(ranked, key=scores.get)]


def leave_priority_phase(table: Battle) -> None:
    memory = table.memory
    if memory.stage == "priority":
        if memory.ordered and sum(map(len, memory.ranking)) > 1:
            table.overdue(book.PRIORITY, "Priority was not rolled for, or a tie not settled.")
        memory.stage, memory.ranking, memory.had_priority = "action", (), None


def activate(table: Battle, who: Fighter) -> None:
    """Start a fighter's activation, unless it is under way."""
    memory = table.memory
    current = memory.activation
    # A fighter who has spent a granted activation is still Ready, and may go straight on to their own.
    if current and current.fighter == who.name and (current.left or who.name not in memory.ready):
        return
    close_activation(table)
    leave_priority_phase(table)
    if memory.noted("free activation", who.name):
        memory.note("round", "free activation", who.name, value=0)
    else:
        if memory.ordered and battle.on_table(table, who.name):
            _check_turn(table, who)
        elif memory.stage == "opening" and table.state.detail == "every roll":
            table.unchecked(book.ACTIVATION, "the log has no rounds")
        memory.ready -= {who.name}
    memory.activation = Activation(who.name, 2 + sum(by for _, by in table.declared("actions", who.name)))
    battle.fire(table, who, when.ACTIVATED, when.Moment(table, who))


def grant_activation(table: Battle, name: str) -> None:
    """The fighter's next activation this round is outside the turn order and does not use its Ready
    marker."""
    table.memory.note("round", "free activation", name)


def close_activation(table: Battle) -> None:
    memory = table.memory
    if memory.activation:
        who = battle.fighter(table, memory.activation.fighter)
        battle.fire(table, who, when.ACTIVATION_ENDED, when.Moment(table, who))
    memory.activation = memory.melee = None
    memory.forget("activation")


def close_run(table: Battle) -> None:
    run = table.memory.run
    if run and run.awaiting_leader and table.memory.ordered:
        names = " and ".join(run.fighters)
        message = f"{names} activated one after another, and no leader made it a Group Activation."
        table.overdue(book.ACTIVATION, message, run.awaiting_leader)
        table.memory.owed |= set(table.memory.crews) - {run.side}
    table.memory.run = None


def next_side(state: GameState, memory: Memory, *, able_only: bool = False) -> str | None:
    """Whose turn it is. With `able_only`, fighters who could do no more than crawl hold nobody up."""
    order = [side for group in memory.ranking for side in group] or list(memory.crews)
    if memory.run and memory.run.side in order:
        after = order.index(memory.run.side) + 1
        order = order[after:] + order[:after]
    idle = (*words.GONE, words.SERIOUSLY_INJURED) if able_only else words.GONE
    for side in order:
        if any(name in memory.ready and state.models[name].status not in idle for name in memory.crews[side]):
            return side
    return None


def _check_turn(table: Battle, who: Fighter) -> None:
    memory, run = table.memory, table.memory.run
    if memory.stage == "end":
        table.fault(book.ROUND, f"{who.name} acted in the End phase.")
        return
    if who.name not in memory.ready and not _may_have_broken(table, who.name):
        table.fault(book.ACTIVATION, f"{who.name} was not Ready: a fighter activates once a round.")
    order_known = bool(memory.ranking) or (run is not None and len(memory.crews) == 2)
    if run is None and not memory.ranking:
        memory.had_priority = who.side
    turns = {next_side(table.state, memory), next_side(table.state, memory, able_only=True) or who.side}
    in_turn = not order_known or who.side in turns or _may_have_no_one_ready(table, who)
    if run and run.side == who.side:
        memory.run = replace(run, fighters=(*run.fighters, who.name))
        if (run.awaiting_leader or not in_turn) and not _in_a_group(table, memory.run) and not in_turn:
            _out_of_turn(table, who)
        return
    if not in_turn:
        _out_of_turn(table, who)
    close_run(table)
    places = {name: table.state.models[name].position for name in memory.crews[who.side]}
    memory.run = Run(who.side, (who.name,), places)


def _may_have_no_one_ready(table: Battle, who: Fighter) -> bool:
    """Fighters who may have broken unseen may have lost their turn."""
    waiting = [name for name in battle.enemies(table, who) if name in table.memory.ready]
    return all(_may_have_broken(table, name) for name in waiting)


def _may_have_broken(table: Battle, name: str) -> bool:
    return table.memory.unsure_who_is_ready and table.doubted(slots.condition(name, words.BROKEN))


def _out_of_turn(table: Battle, who: Fighter) -> None:
    memory = table.memory
    if who.side in memory.owed:
        memory.owed -= {who.side}
        return
    skipped = next_side(table.state, memory, able_only=True) or ""
    why = "the gangs take turns" if memory.run else "it has Priority"
    table.fault(book.ACTIVATION, f"{who.name} activated out of turn: it was {skipped}'s turn, as {why}.")
    memory.owed |= {skipped}


def group_size(table: Battle, name: str) -> int:
    """How many others a fighter may activate with it."""
    who = battle.fighter(table, name)
    unfit = table.state.models[name].status == words.SERIOUSLY_INJURED or battle.can(
        table, who, Can.GIVE_NO_ORDERS
    )
    return 0 if unfit and table.setting(FIT_TO_LEAD) == "on" else battle.can(table, who, Can.GROUP_ACTIVATION)


def _in_a_group(table: Battle, run: Run) -> bool:
    """The members of a Group Activation may go in any order, so its leader may be still to come."""
    memory = table.memory

    def leads(leader: str) -> bool:
        others = [name for name in run.fighters if name != leader]
        if any(battle.can(table, battle.fighter(table, n), Can.ACT_ALONE) for n in (leader, *others)):
            return False
        reach = 3 + battle.can(table, battle.fighter(table, leader), Can.CALL_FURTHER) + TOLERANCE
        near = [board.near(table.state, run.places[leader], run.places[name], reach) for name in others]
        if len(others) > group_size(table, leader) or False in near:
            return False
        if None in near:
            table.unchecked(book.GROUP_ACTIVATION, book.NEEDS_POSITIONS)
        return True

    if any(map(leads, run.fighters)):
        memory.run = replace(run, awaiting_leader=None)
        return True
    to_come = [
        n
        for n in memory.crews[run.side]
        if n in memory.ready and n not in run.fighters and battle.on_table(table, n)
    ]
    if any(map(leads, to_come)):
        memory.run = replace(run, awaiting_leader=run.awaiting_leader or table.seq)
        return True
    memory.run = replace(run, awaiting_leader=None)
    return False
