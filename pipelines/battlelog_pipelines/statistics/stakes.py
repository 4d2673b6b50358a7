"""How many models each kind of roll is worth, as measured by `benchmarks/roll_stakes.py`."""

import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from statistics import fmean, median, pvariance
from typing import TypedDict

from battlelog_projections.rulesets import RULESETS, ruleset_named
from battlelog_schemas.vocabulary import Purpose

FILE = Path(__file__).with_name("stakes.toml")
Measured = dict[str, float | dict[str, float]]


class Stake(TypedDict):
    """The `gain` from passing a roll, or from one `face` over the average. `variance` is the whole die's."""

    rules: str
    purpose: str
    face: str | None
    gain: float
    variance: float


@cache
def stakes() -> list[Stake]:
    """Every roll's stake. An unmeasured roll takes the median of those with its role, or else of all."""
    measured: dict[str, Measured] = tomllib.loads(FILE.read_text(encoding="utf-8"))
    purposes = {rules: ruleset_named(rules).vocabulary.purposes for rules in RULESETS}
    known = [
        (purpose.role, gain)
        for rules, named in purposes.items()
        for name, purpose in named.items()
        if isinstance(gain := measured.get(rules, {}).get(name), float)
    ]
    found: list[Stake] = []
    for rules, named in purposes.items():
        for name, purpose in named.items():
            alike = [gain for role, gain in known if role == purpose.role] or [gain for _, gain in known]
            found += _stakes(rules, name, purpose, measured.get(rules, {}).get(name, median(alike)))
    return found


def _stakes(rules: str, name: str, purpose: Purpose, measured: float | dict[str, float]) -> Iterator[Stake]:
    if not isinstance(measured, dict):
        yield Stake(rules=rules, purpose=name, face=None, gain=measured, variance=0.0)
        return
    sides = [measured.get(str(face), 0.0) for face in purpose.die.faces]
    for face, worth in dict(zip(purpose.die.faces, sides, strict=True)).items():
        yield Stake(
            rules=rules, purpose=name, face=str(face), gain=worth - fmean(sides), variance=pvariance(sides)
        )
