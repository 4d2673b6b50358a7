"""What many units need."""

from collections.abc import Callable

from battlelog_projections.kernel import geometry
from battlelog_projections.kernel.needs import Modifier, Rule
from battlelog_projections.replay import slots
from battlelog_projections.replay.state import Point
from battlelog_projections.rules.necromunda import (
    battle,
    board,
    book,
    close_combat,
    targeting,
    words,
)
from battlelog_projections.rules.necromunda import timings as when
from battlelog_projections.rules.necromunda.actions import (
    when_declared,
)
from battlelog_projections.rules.necromunda.capabilities import Arm, Can
from battlelog_projections.rules.necromunda.effects import CONFERRED, Held, Unit, effects_of
from battlelog_projections.rules.necromunda.fighters import Arms, Fighter, arms_of
from battlelog_projections.rules.necromunda.memory import Battle, Span
from battlelog_projections.rules.necromunda.timings import (
    Deed,
    Moment,
)
from battlelog_schemas.events import CounterChanged
from battlelog_schemas.forces import Stat, WeaponProfile
from battlelog_schemas.vocabulary import FactForm

MOVING_VERBS = ("moves", "crawls", "charges", "takes cover", "runs for cover", "retreats", "consolidates")
REACTS = "reacts against"
_OF_THE_FLESH = ("gunked", "insanity", "intoxicated", "webbed")
"""The conditions of p. 22 that a vehicle never gains (p. 116)."""


def set_condition(table: Battle, name: str, condition: str, rule: Rule, *, on: bool = True) -> None:
    immune = on and condition in _OF_THE_FLESH and battle.fighter(table, name).effects.can(Can.DRIVE)
    if battle.on_table(table, name) and not immune:
        table.set(slots.condition(name, condition), on, rule)


def ends_with_the_round(condition: Unit, word: str) -> None:
    @condition.at(when.END_PHASE)
    def lapse(moment: Moment, held: Held) -> None:
        set_condition(moment.table, moment.fighter.name, word, held.rule, on=False)


def once_an_activation_ends(owner: Unit, hook: Callable[[Moment, Held], None]) -> None:
    """The hook runs on the line of the last action, with its Deed. If actions were left unused, it runs as
    the next line begins, where no dice can be asked for."""

    @owner.at(when.ACTIVATION_ENDED)
    def once(moment: Moment, held: Held) -> None:
        if use_up(moment.table, "activation", held, "ended"):
            hook(moment, held)

    @owner.at(when.ACTED, late=True)
    def after_the_last_action(deed: Deed, held: Held) -> None:
        if is_last(deed):
            once(deed, held)


def taken(deed: Deed) -> tuple[str, ...]:
    """The verbs of the fighter's own activation so far. From DECLARING's end on, they include this one."""
    activation = deed.table.memory.activation
    return activation.taken if activation and not deed.interrupts else ()


def is_last(deed: Deed) -> bool:
    activation = deed.table.memory.activation
    spent = activation is not None and not activation.left and not deed.interrupts
    return spent and not deed.action.fact(close_combat.INTERRUPTED)


def is_attack(deed: Deed) -> bool:
    return words.VOCABULARY.verbs[deed.action.verb].role == "attack"


def is_active(table: Battle, who: Fighter) -> bool:
    return battle.status(table, who.name) == words.ACTIVE


def is_mounted(table: Battle, who: Fighter) -> bool:
    return bool(battle.can(table, who, Can.RIDE))


def is_blade(arms: Arms) -> bool:
    """A Melee weapon, which bare hands are not."""
    return bool(arms.can(Arm.MELEE)) and arms.name != "unarmed"


def make_free(deed: Deed) -> None:
    """The action costs nothing and starts no activation."""
    deed.cost, deed.interrupts = "free", True


def may_be_near(table: Battle, one: Fighter, other: Fighter, inches: float, rule: Rule) -> bool:
    """For a benefit that the log claims: only positions can refuse it."""
    near = board.within(table.state, one.name, other.name, inches + geometry.TOLERANCE)
    if near is None:
        table.unchecked(rule, book.NEEDS_POSITIONS)
    return near is not False


def is_near(table: Battle, one: Fighter, other: Fighter, inches: float, rule: Rule) -> bool:
    """For a benefit that needs no claim: without positions, either may be true."""
    near = board.within(table.state, one.name, other.name, inches)
    return table.unknown(rule, book.NEEDS_POSITIONS, (False, True), presume=True) if near is None else near


def in_sight(table: Battle, one: str, other: str) -> bool:
    """False only if positions put a wall between them."""
    start, end = table.state.models[one].position, table.state.models[other].position
    return not start or not end or board.sees(table.state, start, end)


def chosen_target(deed: Deed, rule: Rule, inches: float | None, *, friendly: bool) -> Fighter:
    """The target of a skill's action, checked for its side and its distance."""
    table, who, target = deed.table, deed.fighter, battle.fighter(deed.table, deed.action.target)
    if target is who or (target.side == who.side) != friendly:
        table.fault(rule, f"{target.name} is not {'a friend' if friendly else 'an enemy'} of {who.name}.")
    if inches is not None:
        gap = targeting.distance_to_target(deed, rule)
        if gap is None:
            table.unchecked(rule, book.NEEDS_POSITIONS)
        elif gap > inches + geometry.TOLERANCE:
            table.fault(rule, f'{target.name} was {gap:.3g}" away, not within {inches:g}".')
    return target


def claimed_by(owner: Unit, fact: str, form: FactForm = "flag") -> str:
    """A fact that announces the use of a skill, and so is a mistake from anyone without it."""

    @when_declared(words.fact(fact, form))
    def require(deed: Deed) -> None:
        conferred = effects_of(CONFERRED, deed.table.state.models[deed.fighter.name].conditions)
        if not deed.fighter.effects.has(owner.name) and not conferred.has(owner.name):
            deed.table.fault(owner.rule, f"{deed.fighter.name} does not have {owner.name}.")

    return fact


def use_up(table: Battle, span: Span, held: Held, *whose: str) -> bool:
    """Whether something allowed once in a span was still available. Afterwards it is not."""
    available = not table.memory.noted(held.name, *whose)
    table.memory.note(span, held.name, *whose)
    return available


def without(modifiers: list[Modifier], *names: str) -> list[Modifier]:
    return [modifier for modifier in modifiers if modifier[0] not in names]


def shed_flesh_wound(table: Battle, who: Fighter, rule: Rule) -> bool:
    had_one = battle.flesh_wounds(table, who.name) > 0
    if had_one:
        table.apply(CounterChanged(who.name, words.FLESH_WOUND, -1), rule)
    return had_one


def push(table: Battle, name: str, source: Point | None, inches: float, rule: Rule) -> None:
    """Straight away from a point, or towards it for negative inches."""
    table.move(name, abs(inches), rule, lambda: _pushed(table, name, source, inches))


def _pushed(table: Battle, name: str, source: Point | None, inches: float) -> Point:
    start = table.state.models[name].position
    if inches >= 0 or not start or not source:
        return board.away(table.state, name, source, abs(inches))
    room = max(geometry.distance(start, source) - board.BASE - 1, 0)
    return geometry.travel(
        start, geometry.bearing(start, source), min(-inches, room), table.state.opened.board
    )


def improvised(name: str, strength: Stat, ap: int, damage: int) -> Arms:
    """A blow that comes from a skill instead of a weapon."""
    return arms_of(name, name, WeaponProfile("", {"strength": strength, "ap": ap, "damage": damage}))
