"""A tamper-evident record of tabletop battles. Each function here does the job of the command of its name."""

from battlelog.app.audit import audit, replay, verify
from battlelog.app.backup import backup, receipt, revoke, schema, token
from battlelog.app.catalogue import catalogue
from battlelog.app.coverage import coverage
from battlelog.app.demo import demo
from battlelog.app.disputes import case, case_html, compare, dispute, disputes, rule
from battlelog.app.games import export, games, import_files
from battlelog.app.odds import odds
from battlelog.app.post_battle import sheet
from battlelog.app.rosters import roster
from battlelog.app.simulation import simulate
from battlelog.app.statistics import dice, playout, stats
from battlelog.app.tournaments import new_tournament, standings, tournament, tournament_stats, tournaments
from battlelog.app.warehouse import build, sql
from battlelog.server.serve import serve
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
