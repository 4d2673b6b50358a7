"""battlelog"""

from battlelog.reference import catalogue

__all__ = [
    "catalogue",
]
