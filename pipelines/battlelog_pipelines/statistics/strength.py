"""A regularised Bradley-Terry model: what a gang or an item adds, with player and rating held equal.

A side's strength is the sum of terms for its gang, its items, its player and its rating. Strong players may
favour one gang, so each gang and item also has an *affinity*: the skill shared by those who tend to choose
it. Only players who vary their choices separate a choice from its affinity. If none do, intervals stay wide.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain, combinations
from math import log, sqrt
from typing import TypeVar

import numpy as np
from scipy import sparse
from scipy.special import expit

from battlelog_pipelines.statistics.intervals import ENOUGH_GAMES, Estimate, Z
from battlelog_pipelines.statistics.logistic import Floats, Problem, leading_covariance, posterior_mode

# The priors' standard deviations, in log-odds.
GANG_SPREAD = 0.7
GANG_AFFINITY_SPREAD = 0.55
ITEM_SPREAD = 0.6
ITEM_AFFINITY_SPREAD = 0.3
RATING_SPREAD = 5.0
INITIAL_PLAYER_SPREAD = 0.7

_PLAYER_SPREAD_WEIGHT = 3
_TUNING_ROUNDS = 6
_ENOUGH_VARIATION = 5  # as from one player's ten games with a thing and ten without
_Name = TypeVar("_Name")


@dataclass(frozen=True, slots=True)
class Entrant:
    """One side of one game. `score` is 1 for a win, 0.5 for a draw and 0 for a loss.

    A `player` of None is a bot, and all bots play equally well.
    """

    gang: str | None
    player: Hashable
    score: float
    rating: float | None = None
    items: frozenset[str] = frozenset()


Contest = Sequence[Entrant]


@dataclass(frozen=True)
class Strengths:
    """A fitted model. Its columns are the gangs, the items, the rating, the affinities, then the players."""

    gangs: dict[str | None, int]
    items: dict[str, int]
    reference_gangs: tuple[str | None, ...]
    problem: Problem
    coefficients: Floats
    covariance: Floats

    def gang(self, name: str) -> Estimate:
        """The chance of beating the average of the reference gangs."""
        if self.reference_gangs in ((), (name,)):
            return Estimate(0.5, 0.0, 1.0)
        contrast = np.zeros(len(self.covariance))
        contrast[[self.gangs[other] for other in self.reference_gangs]] = -1 / len(self.reference_gangs)
        contrast[self.gangs[name]] += 1
        return self._chance(contrast)

    def item(self, name: str) -> Estimate:
        """The change in the chance of winning an otherwise even game."""
        contrast = np.zeros(len(self.covariance))
        contrast[self.items[name]] = 1
        return Estimate(*(chance - 0.5 for chance in self._chance(contrast)))

    def _chance(self, contrast: Floats) -> Estimate:
        odds = contrast @ self.coefficients[: len(contrast)]
        margin = Z * sqrt(contrast @ self.covariance @ contrast)
        return Estimate(*(float(expit(odds + offset)) for offset in (0, -margin, margin)))


def fit(contests: Sequence[Contest]) -> Strengths:
    entrants = [entrant for contest in contests for entrant in contest]
    gangs = _numbered(sorted({entrant.gang for entrant in entrants}, key=repr))
    items = _numbered(sorted({item for entrant in entrants for item in entrant.items}), len(gangs))
    choices = _indicators(
        [[gangs[entrant.gang], *(items[item] for item in entrant.items)] for entrant in entrants],
        len(gangs) + len(items),
    )
    problem, coefficients = _tuned(_problem(contests, entrants, choices, len(gangs)), len(gangs), len(items))
    covariance = leading_covariance(problem.curvature(coefficients), 2 * choices.shape[1] + 1)
    return Strengths(gangs, items, _reference_gangs(entrants), problem, coefficients, covariance)


def inseparable(choices: Iterable[tuple[Hashable, Iterable[_Name]]]) -> set[_Name]:
    """The choices that vary too little within choosers to be told apart from them.

    Each of `choices` is a chooser (a player or a gang) and what it took to one game.
    """
    games: defaultdict[Hashable, list[Iterable[_Name]]] = defaultdict(list)
    for chooser, things in choices:
        games[chooser].append(things)
    evidence: defaultdict[_Name, float] = defaultdict(float)
    for taken in games.values():
        for thing, count in Counter(chain.from_iterable(taken)).items():
            evidence[thing] += count * (1 - count / len(taken))
    return {thing for thing, amount in evidence.items() if amount < _ENOUGH_VARIATION}


def _numbered(names: Iterable[_Name], start: int = 0) -> dict[_Name, int]:
    return {name: number for number, name in enumerate(names, start)}


def _indicators(rows: Sequence[Sequence[int]], width: int) -> sparse.csr_array:
    columns = np.array([column for row in rows for column in sorted(row)], dtype=np.int64)
    ends = np.cumsum([0, *map(len, rows)])
    return sparse.csr_array((np.ones(len(columns)), columns, ends), shape=(len(rows), width))


def _reference_gangs(entrants: Sequence[Entrant]) -> tuple[str | None, ...]:
    """The gangs that define the average. Rare ones are left out, as they would widen every interval."""
    games = Counter(entrant.gang for entrant in entrants if entrant.gang is not None)
    established = tuple(gang for gang, count in games.items() if count >= ENOUGH_GAMES)
    return established if len(established) > 1 else tuple(games)


def _pairs(contests: Sequence[Contest]) -> list[tuple[int, int, float, float]]:
    """Each pair of entrants, with the first one's score and a weight. Two losers or allies are skipped."""
    pairs = []
    start = 0
    for contest in contests:
        drawn = len({entrant.score for entrant in contest}) == 1
        for (one, first), (two, second) in combinations(enumerate(contest, start), 2):
            if drawn or first.score != second.score:
                score = 0.5 if drawn else float(first.score > second.score)
                pairs.append((one, two, score, 1 / (len(contest) - 1)))
        start += len(contest)
    return pairs


def _rating_gap(first: Entrant, second: Entrant) -> float:
    """The log of the ratings' ratio, which means the same in credits and in points."""
    ours, theirs = first.rating or 0, second.rating or 0
    return log(ours / theirs) if ours > 0 and theirs > 0 else 0.0


def _problem(
    contests: Sequence[Contest], entrants: Sequence[Entrant], choices: sparse.csr_array, gangs: int
) -> Problem:
    players = _numbered(dict.fromkeys(entrant.player for entrant in entrants if entrant.player is not None))
    who = _indicators([[] if e.player is None else [players[e.player]] for e in entrants], len(players))
    habits = sparse.csr_array((who.T @ choices).multiply(1 / who.sum(axis=0)[:, None]))
    pairs = _pairs(contests)
    versus = _indicators([[one] for one, _, _, _ in pairs], len(entrants))
    versus -= _indicators([[two] for _, two, _, _ in pairs], len(entrants))
    gaps = np.array([_rating_gap(entrants[one], entrants[two]) for one, two, _, _ in pairs])
    blocks = [versus @ choices, sparse.csr_array(gaps[:, None]), versus @ who @ habits, versus @ who]
    items = choices.shape[1] - gangs
    priors = [GANG_SPREAD, ITEM_SPREAD, RATING_SPREAD, GANG_AFFINITY_SPREAD, ITEM_AFFINITY_SPREAD]
    spreads = np.repeat([*priors, INITIAL_PLAYER_SPREAD], [gangs, items, 1, gangs, items, len(players)])
    scores, weights = (np.array([pair[column] for pair in pairs], dtype=np.float64) for column in (2, 3))
    return Problem(sparse.hstack(blocks, format="csr"), scores, weights, spreads)


def _tuned(plain: Problem, gangs: int, items: int) -> tuple[Problem, Floats]:
    """Fit repeatedly, re-estimating the spread of skill and widening the priors of outlying gangs."""
    affinities, players = gangs + items + 1, 2 * (gangs + items) + 1
    problem, coefficients = plain, posterior_mode(plain, np.zeros(len(plain.spreads)))
    for _ in range(_TUNING_ROUNDS):
        spreads = problem.spreads.copy()
        variances = 1 / problem.curvature(coefficients).diagonal()[players:]
        spreads[players:] = _player_spread(coefficients[players:], variances, spreads[players:])
        # However large a lead is, either the gang or its players could account for all of it.
        leads = coefficients[:gangs] + coefficients[affinities : affinities + gangs]
        stretch = np.maximum(1, np.abs(leads) / np.hypot(GANG_SPREAD, GANG_AFFINITY_SPREAD))
        spreads[:gangs] = GANG_SPREAD * stretch
        spreads[affinities : affinities + gangs] = GANG_AFFINITY_SPREAD * stretch
        problem = _marginalised(replace(plain, spreads=spreads), abs(plain.design[:, players:]) @ variances)
        coefficients = posterior_mode(problem, coefficients)
    return problem, coefficients


def _marginalised(problem: Problem, variances: Floats) -> Problem:
    """Average each game's chance over the uncertainty in its players' skill (probit approximation).

    Without this every effect comes out a little small, which shows once there are thousands of games.
    """
    shrinkage = 1 / np.sqrt(1 + np.pi * variances / 8)
    design = sparse.csr_array(problem.design.multiply(shrinkage[:, None]))
    return replace(problem, design=design, weights=problem.weights / shrinkage)


def _player_spread(skills: Floats, variances: Floats, spreads: Floats) -> float:
    """MacKay's evidence update, with a few pseudo-players to steady it when there are few real ones."""
    measured = np.sum(1 - variances / spreads**2)
    squares = skills @ skills + _PLAYER_SPREAD_WEIGHT * INITIAL_PLAYER_SPREAD**2
    return sqrt(squares / (measured + _PLAYER_SPREAD_WEIGHT))
