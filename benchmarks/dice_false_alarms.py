"""How often a 64-player event with fair dice flags anyone.

python benchmarks/dice_false_alarms.py [EVENTS]
"""

import sys
from collections import Counter

import numpy as np

from battlelog_pipelines.statistics.fairness import Sample, assess

PLAYERS = 64
FIREPOWER = ["ammo", "1", "1", "2", "2", "3"]
INJURY = ["flesh", "flesh", "serious", "serious", "serious", "out"]
# Each die, and how often it is rolled for every D6.
DICE = (("D6", list("123456"), 1.0), ("Firepower", FIREPOWER, 0.25), ("Injury", INJURY, 0.1))


def false_alarms(rolls: int, events: int) -> float:
    """`rolls` is how many D6 the average player rolls."""
    random = np.random.default_rng(rolls)

    def sample(die: str, sides: list[str], share: float) -> Sample:
        faces = Counter(sides)
        counts = random.multinomial(random.poisson(rolls * share), [n / len(sides) for n in faces.values()])
        return Sample(die, sides, dict(zip(faces, counts.tolist(), strict=True)))

    def flags_anyone() -> bool:
        return any(one.unusual for one in assess([sample(*die) for _ in range(PLAYERS) for die in DICE]))

    return sum(flags_anyone() for _ in range(events)) / events


if __name__ == "__main__":
    for rolls in (40, 150, 400, 1000):
        share = false_alarms(rolls, int(sys.argv[1]) if len(sys.argv) > 1 else 2000)
        print(f"{rolls:5} D6 a player: {share:.1%} of events flag anyone", flush=True)
