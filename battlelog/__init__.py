"""A tamper-evident record of tabletop battles. Each function here does the job of the command of its name."""

from importlib import import_module
from typing import TYPE_CHECKING

from battlelog_schemas.errors import (
    BadInput as BadInput,
    BrokenChain as BrokenChain,
    Conflict as Conflict,
    NotFound as NotFound,
    StorageError as StorageError,
)

if TYPE_CHECKING:
    from battlelog.app.audit import audit as audit, replay as replay
    from battlelog.app.backup import backup as backup
    from battlelog.app.catalogue import catalogue as catalogue
    from battlelog.app.coverage import coverage as coverage
    from battlelog.app.disputes import (
        case as case,
        case_html as case_html,
        compare as compare,
        dispute as dispute,
        disputes as disputes,
        rule as rule,
    )
    from battlelog.app.games import export as export, games as games
    from battlelog.app.importing import import_files as import_files
    from battlelog.app.odds import odds as odds
    from battlelog.app.post_battle import sheet as sheet
    from battlelog.app.receipts import receipt as receipt
    from battlelog.app.rosters import roster as roster
    from battlelog.app.schema import schema as schema
    from battlelog.app.simulation import simulate as simulate
    from battlelog.app.standings import standings as standings, tournament_stats as tournament_stats
    from battlelog.app.statistics import dice as dice, playout as playout, stats as stats
    from battlelog.app.tokens import revoke as revoke, token as token
    from battlelog.app.tournaments import (
        new_tournament as new_tournament,
        rename_event as rename_event,
        tournament as tournament,
        tournaments as tournaments,
    )
    from battlelog.app.verification import verify as verify
    from battlelog.app.warehouse import build as build, sql as sql
    from battlelog.app.withdrawals import withdraw as withdraw
    from battlelog.server.demo import demo as demo
    from battlelog.server.serve import serve as serve

# A function's module is imported when it is first used, so that each command starts at once.
_FUNCTIONS = {
    "app.audit": ["audit", "replay"],
    "app.backup": ["backup"],
    "app.catalogue": ["catalogue"],
    "app.coverage": ["coverage"],
    "app.disputes": ["case", "case_html", "compare", "dispute", "disputes", "rule"],
    "app.games": ["export", "games"],
    "app.importing": ["import_files"],
    "app.odds": ["odds"],
    "app.post_battle": ["sheet"],
    "app.receipts": ["receipt"],
    "app.rosters": ["roster"],
    "app.schema": ["schema"],
    "app.simulation": ["simulate"],
    "app.standings": ["standings", "tournament_stats"],
    "app.statistics": ["dice", "playout", "stats"],
    "app.tokens": ["revoke", "token"],
    "app.tournaments": ["new_tournament", "rename_event", "tournament", "tournaments"],
    "app.verification": ["verify"],
    "app.warehouse": ["build", "sql"],
    "app.withdrawals": ["withdraw"],
    "server.demo": ["demo"],
    "server.serve": ["serve"],
}
_MODULE_OF = {name: module for module, names in _FUNCTIONS.items() for name in names}

if not TYPE_CHECKING:
    __all__ = ["BadInput", "BrokenChain", "Conflict", "NotFound", "StorageError", *_MODULE_OF]

    def __getattr__(name: str) -> object:
        if name not in _MODULE_OF:
            raise AttributeError(f"module 'battlelog' has no attribute {name!r}")
        return getattr(import_module(f"battlelog.{_MODULE_OF[name]}"), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *_MODULE_OF})
