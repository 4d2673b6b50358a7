"""Whether dice are fair: Pearson's test on each kind of die, with Holm's correction over everyone tested."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from math import ceil, log
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace
from scipy.optimize import brentq
from scipy.special import chdtrc, chdtri, chndtrinc, rel_entr

FALSE_ALARMS = 0.05
POWER = 0.8
_FEWEST_EXPECTED = 5


class Sample(NamedTuple):
    """The rolls of one die. `sides` lists the face on each side, so a face may be repeated."""

    die: str
    sides: Sequence[str]
    counts: Mapping[str, int]
    player: str | None = None
    rules: str | None = None


class Fairness(Struct, frozen=True, kw_only=True):
    """The test of one player's rolls of one kind of die.

    `p_value` is how often a fair die deviates this far, and `p_adjusted` corrects it for the number of
    `tests`. `detectable` is how often the rarest face would have to come up, instead of its `fair_share`,
    for the test to notice four times in five. `titles` are the lines of a file that were skipped.
    """

    rules: str | None
    player: str | None
    die: str
    rolls: int
    counts: dict[str, int]
    expected: dict[str, float]
    chi_square: float
    p_value: float
    fair_share: float
    too_few: bool
    p_adjusted: float | None = None
    tests: int = 0
    unusual: bool = False
    detectable: float | None = None
    titles: list[str] = []

    @property
    def rolls_needed(self) -> int:
        """The fewest rolls of this die that can be tested."""
        return ceil(round(_FEWEST_EXPECTED / self.fair_share, 6))


def assess(samples: Sequence[Sample]) -> list[Fairness]:
    """Test the samples as one family. A sample that is too small is left out, and is never unusual."""
    results = [_pearson(sample) for sample in samples]
    tested = sorted((_conservative_p(result), at) for at, result in enumerate(results) if not result.too_few)
    adjusted = 0.0
    for rank, (p_value, at) in enumerate(tested):
        adjusted = max(adjusted, min(1.0, (len(tested) - rank) * p_value))
        result = results[at]
        results[at] = replace(
            result,
            p_adjusted=adjusted,
            tests=len(tested),
            unusual=adjusted < FALSE_ALARMS,
            detectable=_detectable(result.rolls, len(result.counts), result.fair_share, len(tested)),
        )
    return results


def _pearson(sample: Sample) -> Fairness:
    sides, rolls = Counter(sample.sides), sum(sample.counts.get(face, 0) for face in set(sample.sides))
    counts = {face: sample.counts.get(face, 0) for face in sides}
    expected = {face: rolls * number / len(sample.sides) for face, number in sides.items()}
    statistic = sum((counts[face] - due) ** 2 / due for face, due in expected.items() if due)
    return Fairness(
        rules=sample.rules,
        player=sample.player,
        die=sample.die,
        rolls=rolls,
        counts=counts,
        expected=expected,
        chi_square=statistic,
        p_value=float(chdtrc(len(sides) - 1, statistic)),
        fair_share=min(sides.values()) / len(sample.sides),
        too_few=min(expected.values()) < _FEWEST_EXPECTED,
    )


def _conservative_p(result: Fairness) -> float:
    """The larger of Pearson's p and the G-test's, because Pearson's is too small far out in the tail."""
    statistic = 2 * sum(
        count * log(count / result.expected[face]) for face, count in result.counts.items() if count
    )
    return max(result.p_value, float(chdtrc(len(result.counts) - 1, max(statistic, 0))))


@cache
def _detectable(rolls: int, faces: int, fair: float, tests: int) -> float:
    needed = chndtrinc(chdtri(faces - 1, FALSE_ALARMS / tests), faces - 1, 1 - POWER)

    def surplus(share: float) -> float:
        return float(2 * rolls * (rel_entr(share, fair) + rel_entr(1 - share, 1 - fair)) - needed)

    return float(brentq(surplus, fair, 1)) if surplus(1) > 0 else 1.0
