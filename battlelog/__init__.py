"""battlelog"""

from battlelog.analysis import dice, stats
from battlelog.reference import catalogue
from battlelog.rosters import roster

__all__ = [
    "catalogue",
    "dice",
    "roster",
    "stats",
]
