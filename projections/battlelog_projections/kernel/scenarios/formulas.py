"""The arithmetic of a scenario's formulas, done on ranges, since a log may leave a figure open.

A condition is a range too: 1 to 1 if it holds, 0 to 0 if it does not, and 0 to 1 if the log cannot say.
"""

import ast
import operator
from collections.abc import Callable
from functools import lru_cache, reduce
from typing import NamedTuple

from battlelog_schemas.errors import BadInput

LONGEST = 200


class Range(NamedTuple):
    low: float
    high: float

    @property
    def surely(self) -> bool:
        return self.low > 0 or self.high < 0

    @property
    def maybe(self) -> bool:
        return self != NO

    def __str__(self) -> str:
        if self.high >= MANY:
            return f"{self.low:g} or more"
        return f"{self.low:g}" if self.low == self.high else f"{self.low:g} to {self.high:g}"


def exactly(number: float) -> Range:
    return Range(number, number)


def spanning(*ranges: Range) -> Range:
    return Range(min(each.low for each in ranges), max(each.high for each in ranges))


def greatest(*ranges: Range) -> Range:
    return Range(max(each.low for each in ranges), max(each.high for each in ranges))


def _least(*ranges: Range) -> Range:
    return Range(min(each.low for each in ranges), min(each.high for each in ranges))


NO, YES, MANY = exactly(0), exactly(1), 100_000
_DICE = {"D3": Range(1, 3), "D6": Range(1, 6)}
_FUNCTIONS: dict[str, Callable[..., Range]] = {"min": _least, "max": greatest, "between": spanning}
_ARITHMETIC = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul}
_COMPARISONS: dict[type, Callable[[Range, Range], tuple[bool, bool]]] = {
    ast.Gt: lambda a, b: (a.low > b.high, a.high > b.low),
    ast.GtE: lambda a, b: (a.low >= b.high, a.high >= b.low),
    ast.Lt: lambda a, b: (a.high < b.low, a.low < b.high),
    ast.LtE: lambda a, b: (a.high <= b.low, a.low <= b.high),
    ast.Eq: lambda a, b: (a == b and a.low == a.high, a.low <= b.high and b.low <= a.high),
}
"""Whether each comparison holds for all values in the two ranges, and whether it holds for any."""

LookUp = Callable[[str | None, str], Range]
"""Gives the value of `whose.name`, or of a plain `name`."""


def evaluate(formula: str, look_up: LookUp) -> Range:
    return _value(_parsed(formula), look_up)


@lru_cache(1024)
def _parsed(formula: str) -> ast.expr:
    if len(formula) > LONGEST:
        raise BadInput(f"a formula may have at most {LONGEST} characters.")
    try:
        return ast.parse(formula.strip(), mode="eval").body
    except (SyntaxError, ValueError) as error:
        raise BadInput(f'"{formula}" is not a formula, such as "points > enemy.points".') from error


def _value(node: ast.expr, look_up: LookUp) -> Range:
    match node:
        case ast.Constant(int(number) | float(number)) if abs(number) <= MANY:
            return exactly(number)
        case ast.Name(name):
            return _DICE.get(name.upper()) or look_up(None, name)
        case ast.Attribute(ast.Name(whose), name):
            return look_up(whose, name)
        case ast.UnaryOp(ast.USub(), operand):
            return combine(operator.sub, NO, _value(operand, look_up))
        case ast.UnaryOp(ast.Not(), operand):
            return combine(operator.sub, YES, _truth(_value(operand, look_up)))
        case ast.BinOp(left, sign, right) if type(sign) in _ARITHMETIC:
            return combine(_ARITHMETIC[type(sign)], _value(left, look_up), _value(right, look_up))
        case ast.BoolOp(joint, parts):
            truths = (_truth(_value(part, look_up)) for part in parts)
            return _least(*truths) if isinstance(joint, ast.And) else greatest(*truths)
        case ast.Compare(left, [test], [right]) if type(test) in _COMPARISONS:
            return Range(*_COMPARISONS[type(test)](_value(left, look_up), _value(right, look_up)))
        case ast.Call(ast.Name("logged"), [argument], []):
            return exactly(_value(argument, look_up).low)
        case ast.Call(ast.Name(name), [_, _, *_] as arguments, []) if name in _FUNCTIONS:
            return _FUNCTIONS[name](*(_value(argument, look_up) for argument in arguments))
    raise BadInput(
        f'"{ast.unparse(node)}" is not understood. A formula has names, numbers, D3, D6, + - *, '
        "one of > >= < <= == at a time, and, or, not, min(a, b), max(a, b), between(a, b) and logged(a)."
    )


def _truth(value: Range) -> Range:
    return Range(value.surely, value.maybe)


def combine(operation: Callable[[float, float], float], *ranges: Range) -> Range:
    """Adds, subtracts or multiplies ranges. The result stays within `MANY`."""

    def pair(first: Range, second: Range) -> Range:
        corners = [operation(a, b) for a in first for b in second]
        return Range(*(max(-MANY, min(MANY, end)) for end in (min(corners), max(corners))))

    return reduce(pair, ranges)
