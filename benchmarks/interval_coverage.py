"""How often the 95% intervals hold the truth, on generated results whose effects are known.

    python benchmarks/interval_coverage.py [RUNS]

Exits 1 if a study that has a target covers less than 92% or more than 98%.
"""

import sys
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
from scipy.special import expit

from battlelog_pipelines.statistics.contests import Contests
from battlelog_pipelines.statistics.intervals import Estimate, wilson
from battlelog_pipelines.statistics.strength import fit

GANGS = 6
RATING_EFFECT = 3.0
DRAWS = 0.05
WEAPON = "plasma gun"
OTHER_WEAPONS = ("lasgun", "autogun", "shotgun", "boltgun")


@dataclass(frozen=True)
class Entrant:
    """One side of one game. A `player` of None is a bot."""

    gang: str
    player: object
    score: float
    rating: float | None = None
    items: frozenset[str] = frozenset()


def contests_of(games: list[list[Entrant]]) -> Contests:
    seated = [(str(game), seat, side) for game, sides in enumerate(games) for seat, side in enumerate(sides)]
    sides = [
        {"game_id": game, "seat": seat, "gang": side.gang, "player": str(side.player)}
        | {"points": side.score, "rating": side.rating}
        for game, seat, side in seated
    ]
    brought = [
        {"game_id": game, "key": item, "seats": 1 << seat}
        for game, seat, side in seated
        for item in side.items
    ]
    bots = all(side.player is None for _, _, side in seated)
    return Contests.of(
        pa.Table.from_pylist(sides), pa.Table.from_pylist(brought) if brought else None, bots=bots
    )


@dataclass(frozen=True)
class World:
    """Effects are in log-odds. `flocking` is how far apart the average skill of each gang's regulars is."""

    players: int = 40
    rounds: int = 20
    gang_spread: float = 0.5
    flocking: float = 0.0
    loyalty: float = 0.5
    weapon_effect: float | None = None
    weapon_follows_gang: bool = False


EVENT = World(players=64, rounds=5, loyalty=1.0, flocking=0.6, gang_spread=0.7)
FLOCKS = World(gang_spread=0.0, flocking=0.8, loyalty=0.6)
STUDIES: dict[str, tuple[World, ...]] = {
    "Unequal gangs, picked at random": (World(loyalty=0.0),),
    "A club's sixty games": (World(players=12, rounds=10, flocking=0.5, gang_spread=0.6),),
    "Equal gangs, unequal players": (FLOCKS,),
    "The same, and in one run of four nobody changes gang": (*[FLOCKS] * 3, replace(FLOCKS, loyalty=1.0)),
    "One event: unequal gangs and players, nobody changes gang": (EVENT,),
    "A planted weapon effect": (World(weapon_effect=0.5, flocking=0.5),),
    "A weapon that only rides along with a strong gang": (
        World(weapon_effect=0.0, weapon_follows_gang=True),
    ),
    "5,000 games among 1,000 players": (World(players=1000, rounds=10, flocking=0.5),),
}
# With nothing to tell gang from player, the interval is built never to rule out an even gang.
WIDE_ON_PURPOSE = {"Equal gangs, unequal players, nobody changes gang": (replace(EVENT, gang_spread=0.0),)}


def generate(world: World, seed: int) -> tuple[list[list[Entrant]], dict[str, float]]:
    """Games, and each gang's true chance against an average gang."""
    random = np.random.default_rng(seed)
    power = random.normal(0, world.gang_spread, GANGS)
    if world.weapon_follows_gang:
        power[0] = 1.0
    favourite = np.arange(world.players) % GANGS
    skill = random.normal(0, world.flocking, GANGS)[favourite] + random.normal(0, 0.7, world.players)

    def field(player: int) -> tuple[Entrant, float]:
        gang = favourite[player] if random.random() < world.loyalty else random.integers(GANGS)
        rating = 1000 * np.exp(random.normal(0.03 * gang, 0.08))
        items = _kit(world, gang, random)
        strength = power[gang] + skill[player] + RATING_EFFECT * np.log(rating)
        strength += (world.weapon_effect or 0) * (WEAPON in items)
        return Entrant(f"Gang {gang}", player, 0, rating, items), strength

    games = []
    for _ in range(world.rounds):
        for one, two in random.permutation(world.players).reshape(-1, 2).tolist():
            (first, ours), (second, theirs) = field(one), field(two)
            score = _score(expit(ours - theirs), random)
            games.append([replace(first, score=score), replace(second, score=1 - score)])
    return games, {f"Gang {gang}": float(expit(power[gang] - power.mean())) for gang in range(GANGS)}


def _kit(world: World, gang: int, random: np.random.Generator) -> frozenset[str]:
    if world.weapon_effect is None:
        return frozenset()
    popularity = (0.85 if gang == 0 else 0.1) if world.weapon_follows_gang else 0.4
    chances = {WEAPON: popularity} | dict.fromkeys(OTHER_WEAPONS, 0.5)
    return frozenset(weapon for weapon, chance in chances.items() if random.random() < chance)


def _score(expected: float, random: np.random.Generator) -> float:
    """A win, draw or loss whose mean is `expected`."""
    draw, roll = DRAWS * 4 * expected * (1 - expected), random.random()
    return 0.5 if roll < draw else float(roll < expected + draw / 2)


def _raw(scores: list[float]) -> Estimate:
    return wilson(sum(scores), len(scores))


def trial(world: World, seed: int) -> list[tuple[float, Estimate, Estimate]]:
    """The truth, the adjusted estimate and the raw one, for each thing that the world tests."""
    games, truths = generate(world, seed)
    model, sides = fit(contests_of(games)), [side for game in games for side in game]
    if world.weapon_effect is not None:
        raw = _raw([side.score for side in sides if WEAPON in side.items])
        truth = float(expit(world.weapon_effect)) - 0.5
        return [(truth, model.item(WEAPON), Estimate(*(rate - 0.5 for rate in raw)))]
    return [
        (truth, model.gang(gang), _raw([side.score for side in sides if side.gang == gang]))
        for gang, truth in truths.items()
        if gang in model.gangs
    ]


def coverage(worlds: tuple[World, ...], runs: int) -> tuple[float, float, float]:
    """The share of adjusted intervals that hold the truth, the share of raw ones, and the mean width."""
    cases = [case for seed in range(runs) for case in trial(worlds[seed % len(worlds)], seed)]
    return (
        float(np.mean([adjusted.low <= truth <= adjusted.high for truth, adjusted, _ in cases])),
        float(np.mean([raw.low <= truth <= raw.high for truth, _, raw in cases])),
        float(np.mean([adjusted.high - adjusted.low for _, adjusted, _ in cases])),
    )


def main(runs: int) -> int:
    print(f"{'Study':60}{'Adjusted':>9}{'Raw':>8}{'Width':>8}")
    missed = 0
    for name, worlds in (STUDIES | WIDE_ON_PURPOSE).items():
        adjusted, raw, width = coverage(worlds, runs)
        print(f"{name:60}{adjusted:9.1%}{raw:8.1%}{width:8.1%}", flush=True)
        missed += adjusted < 0.92 or (adjusted > 0.98 and name in STUDIES)
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if len(sys.argv) > 1 else 200))
