"""battlelog"""

from battlelog.analysis import dice, stats
from battlelog.organising import new_tournament, standings, tournament, tournament_stats, tournaments
from battlelog.refereeing import case, case_html, compare, dispute, disputes, rule
from battlelog.reference import catalogue
from battlelog.rosters import roster
from battlelog.safekeeping import backup, receipt, revoke, schema, token
from battlelog.serving import serve
from battlelog.warehouse import build, sql

__all__ = [
    "backup",
    "build",
    "case",
    "case_html",
    "catalogue",
    "compare",
    "dice",
    "dispute",
    "disputes",
    "new_tournament",
    "receipt",
    "revoke",
    "roster",
    "rule",
    "schema",
    "serve",
    "sql",
    "standings",
    "stats",
    "token",
    "tournament",
    "tournament_stats",
    "tournaments",
]
