"""Objectives, kill points and who won."""

from battlelog_projections.kernel.needs import Need
from battlelog_projections.replay import slots
from battlelog_projections.rules.sixth_edition import book, charts, dice, turns, words
from battlelog_projections.rules.sixth_edition.actions import SET_UP, action, check_distance, count_of
from battlelog_projections.rules.sixth_edition.effects import Can
from battlelog_projections.rules.sixth_edition.memory import Battle
from battlelog_projections.rules.sixth_edition.squads import Squad, add, keep, note, noted
from battlelog_schemas.events import Declared, GameEnded
from battlelog_schemas.vocabulary import Verb

KILL_POINTS, LENGTH = words.purpose("kill points"), words.purpose("game length")
SCORING, AT_THE_END = words.fact("scoring", "number"), words.fact("after the last turn")
FINISHED = "finished off by"
HOLDS = "holds objective"


@action(KILL_POINTS, Verb(actor="nobody"), book.VICTORY, SET_UP, once=True)
def sets_kill_points(table: Battle, _: Declared) -> None:
    keep(table, KILL_POINTS, by=dice.number(table, KILL_POINTS, book.VICTORY, _roller(table, KILL_POINTS)))


def _roller(table: Battle, purpose: str) -> str:
    sides = (*table.memory.order, *table.state.sides, "")
    return next((side for side in sides if table.dice_left(purpose, side)), sides[0])


@action(LENGTH, Verb(actor="nobody"), book.GAME_LENGTH)
def rolls_for_length(table: Battle, _: Declared) -> None:
    cycle, rule = table.memory.cycle, book.GAME_LENGTH
    if (
        table.setting(words.LENGTH) != "random"
        or cycle not in (5, 6)
        or table.memory.game(LENGTH, str(cycle))
    ):
        table.fault(rule, "The roll is made once after cycles 5 and 6, and only with Random Game Length.")
    keep(table, LENGTH, str(cycle))
    need = Need(3 if cycle <= 5 else 4, f"after game cycle {cycle}", words=("play on", "the end"))
    if not dice.test(table, LENGTH, rule, need, _roller(table, LENGTH)).passed:
        keep(table, "last cycle", by=cycle - table.memory.game("last cycle"))


def why_it_cannot_hold(squad: Squad) -> str | None:
    if squad.is_vehicle and not squad.can(Can.HOLD_GROUND):
        return "a vehicle"
    return next((state for state in (words.BROKEN, words.STUNNED, words.EMBARKED) if squad.has(state)), None)


def _may_hold(squad: Squad) -> bool:
    table = squad.table
    moving = table.memory.turn.side == squad.side and table.state.phase == words.MOVEMENT
    fresh = moving and table.memory.cycle > 1 and not noted(table, HOLDS, squad.name, "claimed")
    ending = (
        table.state.phase == words.CONSOLIDATION
        and is_over(table)
        and not table.memory.game(HOLDS, squad.name)
    )
    return (fresh or ending) and why_it_cannot_hold(squad) is None


def is_over(table: Battle) -> bool:
    """Whether the last turn of the game has at least begun."""
    memory = table.memory
    return memory.cycle == turns.last_cycle(table) and len(memory.played) == len(table.state.sides)


@action(
    HOLDS,
    Verb(distance="at", facts=(SCORING, AT_THE_END)),
    book.OBJECTIVES,
    own_turn=False,
    open_to=_may_hold,
    also=("holds an objective",),
)
def holds_objective(table: Battle, declared: Declared) -> None:
    """`scoring` is what the table gave for it."""
    rule, final = book.OBJECTIVES, bool(declared.fact(AT_THE_END))
    if final:
        turns.finish_cycle(table)
    squad, claimed = Squad(table, declared.actor), count_of(declared, SCORING)
    (_check_final_claim if final else _check_claim)(squad)
    if why := why_it_cannot_hold(squad):
        table.fault(rule, f"{squad.name} is {why}, and cannot hold an objective.")
    check_distance(table, rule, declared.distance, 3, "An objective is held from")
    worth: tuple[int, ...] = (3,) if squad.any_can(Can.SCORE) else (1,) if squad.any_can(Can.ROLE) else (1, 3)
    if len(worth) > 1 and claimed is None:
        keep(table, "score unknown")
    why = "the unit's role, such as Troops, is not given"
    points = table.unknown(rule, why, worth, presume=True) * (1 + final)
    if claimed not in (None, points):
        table.fault(rule, f"The objective is worth {points} to {squad.name}, not {claimed}.")
    add(
        table,
        slots.counter(squad.side, words.VICTORY_POINT, "side"),
        points if claimed is None else claimed,
        rule,
    )


def _check_claim(squad: Squad) -> None:
    table, rule = squad.table, book.OBJECTIVES
    if table.state.phase is None:
        turns.enter(table, squad.side, 0)
    turn = table.memory.turn
    if table.memory.cycle < 2:
        table.fault(rule, "Objectives score from the second game cycle.")
    elif turn.ordered and (turn.side != squad.side or turn.phase or squad.name in table.memory.moves):
        table.fault(rule, "An objective is scored at the start of the unit's own Movement phase.")
    elif noted(table, HOLDS, squad.name, "claimed") or noted(table, "arrived", squad.name):
        table.fault(
            rule, f"{squad.name} has already claimed an objective this turn, or has only just arrived."
        )
    note(table, HOLDS, squad.name, "claimed")


def _check_final_claim(squad: Squad) -> None:
    table = squad.table
    if table.memory.game(HOLDS, squad.name):
        table.fault(book.OBJECTIVES, f"{squad.name} can hold only one objective.")
    keep(table, HOLDS, squad.name)


def note_finisher(table: Battle, declared: Declared) -> None:
    """Among three or more sides, a unit's kill points go to whoever's attack left it destroyed."""
    attack = words.VOCABULARY.verbs[declared.verb].role == "attack"
    if len(table.state.sides) > 2 and attack and declared.actor and declared.target:
        target = Squad(table, declared.target, apart=True)
        if not target.alive:
            keep(table, FINISHED, target.name, table.state.side_of[declared.actor])


def kill_points(table: Battle) -> dict[str, int] | None:
    """None if the log lacks what they need. A broken unit counts as destroyed, a withdrawn one not."""
    roll, earned = table.memory.game(KILL_POINTS), dict.fromkeys(table.state.sides, 0)
    if not 1 <= roll <= 6 or len(earned) < 2:
        return None
    for name in table.memory.units:
        squad = Squad(table, name, apart=True)
        statuses = [table.state.models[trooper.name].status for trooper in squad.troopers]
        if squad.has_doubtful_losses or squad.doubted(words.BROKEN):
            return None
        if squad.shows(words.BROKEN) if squad.alive else words.WITHDRAWN not in statuses:
            if all(trooper.cost is None for trooper in squad.troopers):
                return None
            enemies = [side for side in earned if side != squad.side]
            scorers = [
                side for side in enemies if len(enemies) == 1 or table.memory.game(FINISHED, name, side)
            ]
            if not scorers:
                return None
            for side in scorers:
                earned[side] += charts.kill_points(sum(trooper.cost or 0 for trooper in squad.troopers), roll)
    return earned


def totals(table: Battle) -> dict[str, int]:
    kills = kill_points(table) or {}
    return {
        s: piece.counters.get(words.VICTORY_POINT, 0) + kills.get(s, 0)
        for s, piece in table.state.sides.items()
    }


def end_game(table: Battle, result: GameEnded) -> None:
    """A game may be conceded at any point, so only one that ran its course must go by the score."""
    kills, rule = kill_points(table), book.VICTORY
    for side, points in (kills or {}).items():
        table.set(slots.counter(side, words.KILL_POINT, "side"), points, rule)
    if not is_over(table) or table.memory.game("results"):
        return
    keep(table, "results")
    scores = totals(table)
    if kills is None or table.memory.had_gap or table.memory.game("score unknown"):
        table.unchecked(rule, "it needs the kill points roll, each unit's cost and role, and every objective")
    elif result.scores and result.scores != scores:
        due = ", ".join(f"{side} {points}" for side, points in scores.items())
        table.fault(rule, f"Objectives and kill points come to {due}.")
    if len(result.scores) == len(table.state.sides) and result.winners != winners(result.scores):
        table.fault(rule, "The side with the most victory points wins, and a tie is a draw.")


def winners(scores: dict[str, int]) -> tuple[str, ...]:
    best = tuple(side for side, points in scores.items() if points == max(scores.values()))
    return best if len(best) == 1 else ()
