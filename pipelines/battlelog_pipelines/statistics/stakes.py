"""How many models each kind of roll is worth, as measured by `benchmarks/roll_stakes.py`."""

import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from statistics import fmean, linear_regression, median, pvariance
from typing import TypedDict

from battlelog_projections.rulesets import RULESETS, ruleset_named
from battlelog_schemas.vocabulary import Die

FILE = Path(__file__).with_name("stakes.toml")


class Stake(TypedDict):
    """The `gain` from passing a roll, or from one `face` over the average. `variance` is the whole die's."""

    rules: str
    purpose: str
    face: str | None
    gain: float
    variance: float


def stakes(*rulesets: str) -> list[Stake]:
    """The stake of every roll of these rulesets. A name that battlelog has no rules for has none."""
    return [stake for rules in rulesets if rules in RULESETS for stake in _stakes(rules)]


@cache
def _measured() -> tuple[dict[tuple[str, str], float], dict[tuple[str, str], float]]:
    """By ruleset and purpose: what passing is worth, and what each step up a die's faces is worth.

    Faces are declared in order, such as flesh, serious, out. A line is fitted through their measured worths,
    because each alone is too noisy to keep that order.
    """
    passes, steps = {}, {}
    for rules, measured in tomllib.loads(FILE.read_text(encoding="utf-8")).items():
        purposes = ruleset_named(rules).vocabulary.purposes
        for name in filter(purposes.__contains__, measured):
            if isinstance(worth := measured[name], dict):
                worths = [worth.get(str(face), 0.0) for face in purposes[name].die.faces]
                steps[rules, name] = linear_regression(_ranks(purposes[name].die), worths).slope
            else:
                passes[rules, name] = worth
    return passes, steps


def _ranks(die: Die) -> list[int]:
    """For each side of a die, the place of its face among the different faces."""
    order = list(dict.fromkeys(die.faces))
    return [order.index(face) for face in die.faces]


def _stakes(rules: str) -> Iterator[Stake]:
    """A roll that was not measured takes the median of its name in other editions, or else of its role."""
    passes, steps = _measured()
    roles = {(other, name): ruleset_named(other).vocabulary.purposes[name].role for other, name in passes}
    system = rules.partition("-")[0]

    def alike(measured: dict[tuple[str, str], float], name: str) -> list[float]:
        if (rules, name) in measured:
            return [measured[rules, name]]
        return [
            worth for key, worth in measured.items() if (key[0].partition("-")[0], key[1]) == (system, name)
        ]

    for name, purpose in ruleset_named(rules).vocabulary.purposes.items():
        if step := alike(steps, name):
            sides = [median(step) * rank for rank in _ranks(purpose.die)]
            for face, worth in dict(zip(purpose.die.faces, sides, strict=True)).items():
                gain, variance = worth - fmean(sides), pvariance(sides)
                yield Stake(rules=rules, purpose=name, face=str(face), gain=gain, variance=variance)
        else:
            same_role = [worth for key, worth in passes.items() if roles[key] == purpose.role]
            gain = median(alike(passes, name) or same_role or passes.values())
            yield Stake(rules=rules, purpose=name, face=None, gain=gain, variance=0.0)
