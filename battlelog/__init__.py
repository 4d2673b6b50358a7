"""A tamper-evident record of tabletop battles. Each function here does the job of the command of its name."""

from battlelog.analysis import dice, playout, stats
from battlelog.campaign import sheet
from battlelog.chances import odds
from battlelog.checking import audit, replay, verify
from battlelog.covering import coverage
from battlelog.demonstration import demo
from battlelog.organising import new_tournament, standings, tournament, tournament_stats, tournaments
from battlelog.refereeing import case, case_html, compare, dispute, disputes, rule
from battlelog.reference import catalogue
from battlelog.rosters import roster
from battlelog.safekeeping import backup, receipt, revoke, schema, token
from battlelog.serving import serve
from battlelog.simulating import simulate
from battlelog.storing import export, games, import_files
from battlelog.warehouse import build, sql
from battlelog_schemas.errors import BadInput

__all__ = [
    "BadInput",
    "audit",
    "backup",
    "build",
    "case",
    "case_html",
    "catalogue",
    "compare",
    "coverage",
    "demo",
    "dice",
    "dispute",
    "disputes",
    "export",
    "games",
    "import_files",
    "new_tournament",
    "odds",
    "playout",
    "receipt",
    "replay",
    "revoke",
    "roster",
    "rule",
    "schema",
    "serve",
    "sheet",
    "simulate",
    "sql",
    "standings",
    "stats",
    "token",
    "tournament",
    "tournament_stats",
    "tournaments",
    "verify",
]
