"""The description of an action, the decorator that declares one, and what bars each type of action."""

from collections.abc import Callable, Iterator

from msgspec import Struct

from battlelog_projections.kernel import Rule, declarations
from battlelog_schemas.catalogue.names import key
from battlelog_schemas.events import Declared
from battlelog_schemas.vocabulary import Verb
from . import citations, notes, vocabulary
from .capabilities import Can
from .state import Context
from .units import Unit

MOVE, ASSAULT, COMBAT, SHOOTING = "Move", "Assault", "Combat", "Shooting"
PSYCHIC, SUPPORT, DISEMBARKED, DISENGAGED = "Psychic", "Support", "Disembarked", "Disengaged"
SET_UP = "set-up"
"""The time before the first game cycle, as if it were a phase."""

Play = Callable[[Context, Declared], None]
BARRED_BY_LOCK = frozenset({MOVE, SHOOTING, DISENGAGED})
_BARRED_BY_CONDITION = {
    vocabulary.SHAKEN: {SUPPORT},
    vocabulary.BROKEN: {ASSAULT},
    vocabulary.STUNNED: {COMBAT, SHOOTING, PSYCHIC, SUPPORT},
    vocabulary.EMBARKED: {SUPPORT, COMBAT, DISEMBARKED},
}
_BARRED_BY_MOVE = {
    "runs": {SHOOTING},
    "charges": {SHOOTING},
    "goes flat out": {PSYCHIC, SHOOTING, SUPPORT},
    "rams": {PSYCHIC, SHOOTING, SUPPORT},
}


class Action(Struct, frozen=True):
    """An action is taken in its actor's `own_turn`, or else in anyone's. With `once`, only once a turn.

    `needs` is the special rule that it requires. `offered` says whether to suggest it for a unit.
    """

    run: Play
    rule: Rule
    phases: tuple[str, ...]
    types: frozenset[str]
    own_turn: bool
    once: bool
    needs: Can | None
    offered: Callable[[Unit], object] | None


class Declarations(declarations.Declarations):
    def action(
        self,
        verb: str,
        form: Verb,
        rule: Rule,
        *phases: str,
        types: tuple[str, ...] = (),
        own_turn: bool = True,
        once: bool = False,
        needs: Can | None = None,
        offered: Callable[[Unit], object] | None = None,
        also: tuple[str, ...] = (),
    ) -> Callable[[Play], Play]:
        """Decorates the function that carries out an action. `also` are other words for its verb."""

        def register(run: Play) -> Play:
            action = Action(run, rule, phases, frozenset(types), own_turn, once, needs, offered)
            self.add_action(verb, form, action, *also)
            return run

        return register


def bars(unit: Unit, types: frozenset[str]) -> Iterator[tuple[Rule, str]]:
    """Why a unit cannot take an action of these types."""
    ctx = unit.ctx
    for condition, barred in _BARRED_BY_CONDITION.items():
        halted = condition == vocabulary.STUNNED and ctx.setting(vocabulary.STUNNED_MOVES) == "cannot move"
        found = types & (barred | {MOVE} if halted else barred)
        # A Move action takes a unit out of its transport first.
        leaving = condition == vocabulary.EMBARKED and MOVE in types and DISEMBARKED not in types
        if found and not leaving and unit.has(condition):
            yield citations.CONDITIONS, f"is {condition}, which bars {min(found)} actions"
    if (found := types & {MOVE, SUPPORT}) and unit.is_immobile:
        yield citations.CONDITIONS, f"is immobile, which bars {min(found)} actions"
    if types & {COMBAT, ASSAULT} and unit.any_can(Can.INTRACTABLE):
        yield citations.ATTACKS, "is intractable, and can neither assault nor attack"
    if types & BARRED_BY_LOCK and unit.foes:
        yield citations.LOCKED, f"is locked in combat with {unit.foes[0].name}"
    if SHOOTING in types and notes.ACTED.get(ctx, "launches smoke", unit.name):
        yield citations.SHOOTING, "has launched smoke, which bars Shooting actions"
    if MOVE not in types and ctx.rules_state.side == unit.side:
        yield from _bars_of_move(unit, types)


def why_barred(unit: Unit, *types: str) -> str | None:
    return next((why for _, why in bars(unit, frozenset(types))), None)


def _bars_of_move(unit: Unit, types: frozenset[str]) -> Iterator[tuple[Rule, str]]:
    move = unit.ctx.rules_state.moves.get(unit.host, "")
    found = types.intersection(_BARRED_BY_MOVE.get(move, ()))
    if found and not (move in ("runs", "charges") and unit.all_can(Can.FAST)):
        yield citations.MOVE, f'took the Move action "{move}" this turn, which bars {min(found)} actions'


def check_distance(ctx: Context, rule: Rule, inches: float | None, most: float, what: str) -> None:
    """Reports a distance over the limit. `what` begins the finding."""
    if inches is None:
        ctx.unchecked(rule, "the distance was not logged")
    elif inches > most:
        ctx.fault(rule, f'{what} {most:g}" at most, and the log has {inches:g}".')


def count_of(declared: Declared, fact: str) -> int | None:
    """A declared number as a count from 0 to 1,000."""
    number = declared.number(fact)
    return None if number is None else max(min(int(number), 1000), 0)


def names_in(declared: Declared, fact: str) -> list[str]:
    return [name for given in declared.facts if given.name == fact for name in given.names]


def leave_unchecked(ctx: Context, rule: Rule) -> None:
    """Reports that a core rule that is only recorded applies here, with the reason why it is."""
    ability = ctx.ruleset.abilities.definitions[citations.CORE_RULE, key(rule.name)]
    ctx.unchecked(rule, ability.why_not_enforced)
