"""battlelog"""

from battlelog.reference import catalogue
from battlelog.rosters import roster

__all__ = [
    "catalogue",
    "roster",
]
