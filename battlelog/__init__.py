"""battlelog"""

from battlelog.analysis import dice, stats
from battlelog.organising import new_tournament, standings, tournament, tournament_stats, tournaments
from battlelog.reference import catalogue
from battlelog.rosters import roster

__all__ = [
    "catalogue",
    "dice",
    "new_tournament",
    "roster",
    "standings",
    "stats",
    "tournament",
    "tournament_stats",
    "tournaments",
]
