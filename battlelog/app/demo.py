"""Fills a data folder with simulated play, to show what battlelog does."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path

from battlelog.app import campaigns, demo_campaign
from battlelog.app.campaign_repository import CampaignRepository
from battlelog.app.demo_tournaments import EVENTS, fill
from battlelog.app.disputes import store_dispute
from battlelog.app.games import games
from battlelog.app.simulation import simulate, store_played
from battlelog.app.tournament_repository import TournamentRepository
from battlelog.app.warehouse import build
from battlelog_events.store.reader import readable
from battlelog_events.store.sqlite import Store
from battlelog_pipelines.simulation.games import Played
from battlelog_projections.games import audit_game, game_from_bytes

GAMES = 200
SEED = 1
# Written out, because a bots' game is too long for a first look. Vex's shot needed a 4.
DISPUTED_GAME = """\
game: The toll gate
rules: necromunda
origin: simulated

side Ash
  player: Bot 01
  gang: Escher
  Vex (Gang Queen): boltgun, mesh armour
  Lyra (Gang Sister): lasgun, flak armour
side Iron
  player: Bot 02
  gang: Orlock
  Dace (Road Sergeant): autogun, mesh armour
  Holt (Gunner): shotgun, flak armour

round 1
priority: Ash 5, Iron 2
Vex aims
Vex shoots Holt with boltgun at 20", full cover: hit 3, firepower 1, wound 5, injury flesh out \
-> Holt out of action
Dace aims
Dace shoots Lyra with autogun at 15": hit 1, firepower 1 -> miss
Lyra moves 5"
Lyra shoots Dace with lasgun at 15": hit 3, firepower 1, wound 4, save 2 -> Dace loses 1 wound, Dace pinned
end phase
Iron tests bottle: bottle 1

result: Ash wins 1-0
"""

Progress = Callable[[str], AbstractContextManager[Callable[[int, int], None] | None]]
"""Given the title of a stage, it yields a function to be told how many games are done and due."""


def prepare(folder: Path, announce: Callable[[str], None], progress: Progress) -> None:
    """Simulates games and builds the warehouse, skipping what is done. It adds nothing to real play."""
    from battlelog_pipelines.warehouse import freshness

    if _holds_real_play(folder):
        announce(f"{folder} holds real play, so no simulated games are added. Give --data an empty folder.")
    else:
        _fill(folder, announce, progress)
    if freshness(folder).stale:
        announce("Building the warehouse.")
        with progress("Building") as report:
            build(progress=report, data=folder)


def _fill(folder: Path, announce: Callable[[str], None], progress: Progress) -> None:
    if len(games(data=folder)) < GAMES:
        announce(f"Simulating {GAMES} games in {folder}.")
        with progress("Simulating") as report:
            simulate(GAMES, SEED, progress=report, data=folder)
    with Store(folder) as store:
        if len(store.streams("tournament")) < len(EVENTS):
            announce("Simulating a finished tournament and one in progress.")
            with progress("Tournaments") as report:
                fill(store, SEED, report or (lambda done, due: None))
    if not campaigns.campaigns(folder):
        announce("Simulating a campaign in progress.")
        demo_campaign.fill(folder, SEED)
    with Store(folder) as store:
        _store_disputed_game(store)


def _store_disputed_game(store: Store) -> None:
    """Stores a finished game with a misplayed shot, and a dispute that waits for the visitor's ruling."""
    game = game_from_bytes(DISPUTED_GAME.encode(), "the demo")
    with store.transaction():
        if store.stream(game.id) is None:
            store_played(store, [Played(game.id, game.opened.label or "", game.bodies)])
            shot, reason = audit_game(game).violations[0].seq, "Holt was in full cover. Does a 3 hit him?"
            store_dispute(store, game.id, shot, reason=reason, author="Bot 02", by="demo")


def _holds_real_play(folder: Path) -> bool:
    with Store(folder, create=False) as store:
        stored = CampaignRepository(store)
        logs = readable(stored.load, (stream.id for stream in stored.streams()))
        origins = [log.opened.origin for log in logs]
        origins += [each.opened.origin for each in TournamentRepository(store).readable()]
    return any(origin != "simulated" for origin in (*origins, *(game.origin for game in games(data=folder))))
