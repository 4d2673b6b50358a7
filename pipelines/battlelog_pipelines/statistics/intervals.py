"""95% intervals, and how much evidence a figure needs before it is ranked."""

from math import sqrt
from statistics import NormalDist
from typing import Any, NamedTuple

Z = NormalDist().inv_cdf(0.975)
ENOUGH_GAMES = 20
ENOUGH_ROLLS = 20


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


def known(value: float | None, low: float | None, high: float | None) -> Estimate | None:
    """An Estimate, or None if any of its figures is missing."""
    return None if value is None or low is None or high is None else Estimate(value, low, high)


def as_fields(**estimates: Estimate | None) -> dict[str, Any]:
    """Flatten each estimate into the fields `NAME`, `NAME_low` and `NAME_high`."""
    return {
        name + suffix: value
        for name, estimate in estimates.items()
        for suffix, value in zip(("", "_low", "_high"), estimate or (None,) * 3, strict=True)
    }


def wilson(successes: float, trials: float) -> Estimate:
    """A proportion with Wilson's score interval. With no trials, the interval is 0 to 1."""
    if trials <= 0:
        return Estimate(0.5, 0.0, 1.0)
    rate, correction = successes / trials, Z * Z / trials
    centre = (rate + correction / 2) / (1 + correction)
    margin = Z * sqrt(rate * (1 - rate) / trials + correction / (4 * trials)) / (1 + correction)
    return Estimate(rate, min(rate, max(0.0, centre - margin)), max(rate, min(1.0, centre + margin)))


def difference(after: Estimate, before: Estimate) -> Estimate:
    """The shift between two independent proportions, by Newcombe's combination of their intervals."""
    shift = after.value - before.value
    down = sqrt((after.value - after.low) ** 2 + (before.high - before.value) ** 2)
    up = sqrt((after.high - after.value) ** 2 + (before.value - before.low) ** 2)
    return Estimate(shift, shift - down, shift + up)


def count_rate(count: float, exposure: float) -> Estimate:
    """Events for each unit of exposure, with the Poisson score interval."""
    centre, margin = count + Z * Z / 2, Z * sqrt(count + Z * Z / 4)
    return Estimate(count / exposure, max(0.0, centre - margin) / exposure, (centre + margin) / exposure)


def stands_out(estimate: Estimate, even: float, among: int) -> bool:
    """Whether an estimate is significantly above `even`, corrected for `among` comparisons (Bonferroni)."""
    stretch = NormalDist().inv_cdf(1 - 0.025 / among) / Z
    return estimate.value - even > stretch * (estimate.value - estimate.low)
