"""Players' ratings: a Bradley-Terry fit to their results, on the familiar Elo scale."""

from collections import Counter
from itertools import combinations
from math import log

import numpy as np
from msgspec import Struct
from scipy import sparse

from battlelog_pipelines.statistics.intervals import ENOUGH_GAMES, Z
from battlelog_pipelines.statistics.logistic import (
    Problem,
    leading_covariance,
    posterior_mode,
    preconditioner,
)
from battlelog_pipelines.statistics.strength import INITIAL_PLAYER_SPREAD
from battlelog_projections.tournament.state import Player, Tournament

AVERAGE = 1500
SCALE = 400 / log(10)


class Rating(Struct, frozen=True):
    """A rating with its 95% interval. A player with no games is average, with the widest interval."""

    player: str
    games: int
    rating: int
    low: int
    high: int

    @property
    def too_few(self) -> bool:
        return self.games < ENOUGH_GAMES


def ratings(tournament: Tournament) -> dict[str, Rating]:
    """Returns each player's rating by name, highest first."""
    players = list(tournament.players.values())
    if not players:
        return {}
    problem = _problem(tournament, {player: column for column, player in enumerate(players)})
    even = np.zeros(len(players))
    skills = posterior_mode(problem, even, preconditioner(problem.curvature(even), 0))
    margins = Z * np.sqrt(np.diag(leading_covariance(problem.curvature(skills), len(players))))
    games = Counter(player for table in tournament.tables() if table.finished for player in table.players)
    found = []
    for player, skill, margin in zip(players, skills, margins, strict=True):
        points = (round(AVERAGE + SCALE * (skill + by)) for by in (0, -margin, margin))
        found.append(Rating(player.name, games[player], *points))
    return {rating.player: rating for rating in sorted(found, key=lambda rating: -rating.rating)}


def _problem(tournament: Tournament, columns: dict[Player, int]) -> Problem:
    """A row for each pair at a table. Two losers, or two who share a win, say nothing of each other."""
    pairs, scores, weights = [], [], []
    for table in tournament.tables():
        for one, other in combinations(table.players, 2) if table.finished else ():
            outcomes = table.outcome(one), table.outcome(other)
            if outcomes[0] == "draw" or outcomes.count("loss") == 1:
                pairs += [columns[one], columns[other]]
                scores.append(0.5 if outcomes[0] == "draw" else float(outcomes[1] == "loss"))
                weights.append(1 / (len(table.players) - 1))
    signs, starts = np.tile([1.0, -1.0], len(scores)), np.arange(0, len(pairs) + 1, 2)
    indices = np.array(pairs, dtype=np.int64)
    design = sparse.csr_array((signs, indices, starts), shape=(len(scores), len(columns)))
    terms = sparse.eye_array(len(columns), format="csr")
    spreads = np.full(len(columns), INITIAL_PLAYER_SPREAD)
    return Problem(design, terms, np.ones(len(scores)), np.array(scores), np.array(weights), spreads)
