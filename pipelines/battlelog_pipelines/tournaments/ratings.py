"""Players' ratings: a Bradley-Terry fit to their results, on the familiar Elo scale."""

from itertools import combinations
from math import log

import numpy as np
from msgspec import Struct
from scipy import sparse

from battlelog_pipelines.statistics.intervals import ENOUGH_GAMES, Z
from battlelog_pipelines.statistics.logistic import Problem, leading_covariance, posterior_mode
from battlelog_pipelines.statistics.strength import INITIAL_PLAYER_SPREAD
from battlelog_projections.tournament.state import Player, Tournament

AVERAGE = 1500
SCALE = 400 / log(10)


class Rating(Struct, frozen=True):
    """With its 95% interval. Someone with no games is average, with all the doubt of a stranger."""

    player: str
    games: int
    rating: int
    low: int
    high: int

    @property
    def too_few(self) -> bool:
        return self.games < ENOUGH_GAMES


def ratings(tournament: Tournament) -> dict[str, Rating]:
    """By name, highest first."""
    players = list(tournament.players.values())
    if not players:
        return {}
    problem = _problem(tournament, {player: column for column, player in enumerate(players)})
    skills = posterior_mode(problem, np.zeros(len(players)))
    reaches = Z * np.sqrt(np.diag(leading_covariance(problem.curvature(skills), len(players))))
    games = dict.fromkeys(players, 0)
    for table in tournament.tables():
        for player in table.players if table.finished else ():
            games[player] += 1
    found = [
        Rating(
            player.name, games[player], *(round(AVERAGE + SCALE * (skill + by)) for by in (0, -reach, reach))
        )
        for player, skill, reach in zip(players, skills, reaches, strict=True)
    ]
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
    design = sparse.csr_array(
        (signs, np.array(pairs, dtype=np.int64), starts), shape=(len(scores), len(columns))
    )
    return Problem(design, np.array(scores), np.array(weights), np.full(len(columns), INITIAL_PLAYER_SPREAD))
