"""A regularised Bradley-Terry model: what a gang or an item adds, with player and rating held equal.

A side's strength is the sum of terms for its gang, its items, its player and its rating. Strong players may
favour one gang, so each gang and item also has an *affinity*: the skill shared by those who tend to choose
it. Only players who vary their choices separate a choice from its affinity. If none do, intervals stay wide.
"""

from dataclasses import dataclass, replace
from math import sqrt

import numpy as np
from msgspec import Struct
from scipy import sparse
from scipy.special import expit

from battlelog_pipelines.statistics.contests import Choice, Contests, indicators
from battlelog_pipelines.statistics.intervals import ENOUGH_GAMES, Estimate, Z
from battlelog_pipelines.statistics.logistic import (
    Floats,
    Problem,
    leading_covariance,
    posterior_mode,
    preconditioner,
)
from battlelog_pipelines.statistics.selection import Kind, Selection
from battlelog_pipelines.warehouse import Warehouse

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


class Start(Struct, frozen=True):
    """Where each round of a fit ended, for the next fit to start from. It changes the time, not the result.

    `values` holds a row of doubles for each of `labels`.
    """

    labels: list[str]
    values: bytes

    def rounds(self, labels: list[str]) -> Floats:
        """A row of coefficients for each round, with 0 for those that are new."""
        places = {label: place for place, label in enumerate(self.labels) if label}
        known = np.frombuffer(self.values).reshape(-1, _TUNING_ROUNDS + 1)
        padded = np.vstack([known, np.zeros(_TUNING_ROUNDS + 1)])
        return padded[[places.get(label, -1) for label in labels]].T


COLD = Start([], b"")


@dataclass(frozen=True)
class Strengths:
    """A fitted model. Its columns are the gangs, the items, the rating, the affinities, then the players."""

    gangs: dict[str | None, int]
    items: dict[str | None, int]
    reference_gangs: tuple[str | None, ...]
    problem: Problem
    coefficients: Floats
    covariance: Floats
    start: Start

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


def fit(contests: Contests, start: Start = COLD) -> Strengths:
    """Fit repeatedly, re-estimating the spread of skill and widening the priors of outlying gangs."""
    gangs = {name: column for column, name in enumerate(contests.gangs.names)}
    items = {name: column for column, name in enumerate(contests.items.names, len(gangs))}
    leading, labels = 2 * (len(gangs) + len(items)) + 1, _labels(contests)
    problem, earlier = _problem(contests), start.rounds(labels)
    rough_inverse = preconditioner(problem.curvature(np.zeros(len(labels))), leading)
    players_in = abs(problem.design[:, len(gangs) + len(items) + 1 :])
    rounds = [posterior_mode(problem, earlier[0], rough_inverse)]
    for change in np.diff(earlier, axis=0):
        problem = _retuned(problem, rounds[-1], players_in, len(gangs), len(items))
        rounds.append(posterior_mode(problem, rounds[-1] + change, rough_inverse))
    covariance = leading_covariance(problem.curvature(rounds[-1]), leading)
    ended = Start(labels, np.column_stack(rounds).tobytes())
    return Strengths(gangs, items, _reference_gangs(contests), problem, rounds[-1], covariance, ended)


def fit_from_last(
    warehouse: Warehouse, selection: Selection, kind: Kind | None, games: Contests
) -> Strengths:
    """Fit, starting from the last build's fit of all this ruleset's games."""
    key = start_key(selection, kind)
    model = fit(games, warehouse.answers.get(key, Start) or COLD)
    warehouse.answers.put(key, model.start)
    return model


def start_key(selection: Selection, kind: Kind | None) -> object:
    return "start", _TUNING_ROUNDS, selection.rules, selection.simulated, kind


def inseparable(choosers: Choice, things: Choice) -> set[str | None]:
    """The things that vary too little within choosers (players or gangs) to be told apart from them."""
    taken = (choosers.matrix.T @ things.matrix).tocoo()
    variation = taken.data * (1 - taken.data / choosers.matrix.sum(axis=0)[taken.row])
    evidence = np.bincount(taken.col, variation, len(things.names))
    return {name for name, amount in zip(things.names, evidence, strict=True) if amount < _ENOUGH_VARIATION}


def _labels(contests: Contests) -> list[str]:
    """A name for each coefficient that is the same from fit to fit. Strangers have none."""
    choices = [f"gang {name}" for name in contests.gangs.names]
    choices += [f"item {name}" for name in contests.items.names]
    players = [f"player {name}" if name else "" for name in contests.players.names]
    return [*choices, "rating", *(f"affinity {choice}" for choice in choices), *players]


def _reference_gangs(contests: Contests) -> tuple[str | None, ...]:
    """The gangs that define the average. Rare ones are left out, as they would widen every interval."""
    named = {gang: tally for gang, tally in contests.tally(contests.gangs).items() if gang is not None}
    established = tuple(gang for gang, tally in named.items() if tally.games >= ENOUGH_GAMES)
    return established if len(established) > 1 else tuple(named)


def _problem(contests: Contests) -> Problem:
    """A row for each pair of sides: the differences in their choices, their ratings and their players."""
    choices = sparse.hstack([contests.gangs.matrix, contests.items.matrix], "csr")
    who = contests.players.matrix
    gangs, items, players = len(contests.gangs.names), len(contests.items.names), who.shape[1]
    one, two, scores, weights = contests.pairs()
    rows, shape = np.arange(len(one)), (len(one), len(contests.scores))
    versus = indicators(rows, one, shape) - indicators(rows, two, shape)
    # The log of the ratings' ratio means the same in credits and in points.
    rated = contests.ratings > 0
    gaps = versus @ np.log(np.where(rated, contests.ratings, 1)) * (rated[one] & rated[two])
    design = sparse.hstack([versus @ choices, sparse.csr_array(gaps[:, None]), versus @ who], "csr")

    # A player's strength is their own skill, plus each choice's affinity by how often they make it.
    habits = (who.T @ choices).multiply(1 / who.sum(axis=0)[:, None])
    skills = sparse.hstack([habits, sparse.eye_array(players)])
    terms = sparse.block_diag([sparse.eye_array(gangs + items + 1), skills], "csr")
    priors = [GANG_SPREAD, ITEM_SPREAD, RATING_SPREAD, GANG_AFFINITY_SPREAD, ITEM_AFFINITY_SPREAD]
    spreads = np.repeat([*priors, INITIAL_PLAYER_SPREAD], [gangs, items, 1, gangs, items, players])
    return Problem(design, terms, np.ones(len(one)), scores, weights, spreads)


def _retuned(
    problem: Problem, coefficients: Floats, players_in: sparse.csr_array, gangs: int, items: int
) -> Problem:
    """The problem with the priors that a fit suggests. `players_in` marks the players of each row."""
    affinities, players = gangs + items + 1, 2 * (gangs + items) + 1
    spreads = problem.spreads.copy()
    variances = 1 / (players_in.T @ problem.information(problem.odds(coefficients)) + spreads[players:] ** -2)
    spreads[players:] = _player_spread(coefficients[players:], variances, spreads[players:])
    # However large a lead is, either the gang or its players could account for all of it.
    leads = coefficients[:gangs] + coefficients[affinities : affinities + gangs]
    stretch = np.maximum(1, np.abs(leads) / np.hypot(GANG_SPREAD, GANG_AFFINITY_SPREAD))
    spreads[:gangs] = GANG_SPREAD * stretch
    spreads[affinities : affinities + gangs] = GANG_AFFINITY_SPREAD * stretch
    # Each game's chance is averaged over the doubt about its players' skill (the probit approximation).
    # Without this every effect comes out a little small, which shows once there are thousands of games.
    scales = 1 / np.sqrt(1 + np.pi * (players_in @ variances) / 8)
    return replace(problem, spreads=spreads, scales=scales, weights=problem.weights * problem.scales / scales)


def _player_spread(skills: Floats, variances: Floats, spreads: Floats) -> float:
    """MacKay's evidence update, with a few pseudo-players to steady it when there are few real ones."""
    measured = np.sum(1 - variances / spreads**2)
    squares = skills @ skills + _PLAYER_SPREAD_WEIGHT * INITIAL_PLAYER_SPREAD**2
    return sqrt(squares / (measured + _PLAYER_SPREAD_WEIGHT))
