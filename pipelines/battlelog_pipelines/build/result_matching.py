"""Recognising a tournament's result in a logged game that nobody has linked to its table."""

from collections import Counter
from collections.abc import Iterable
from hashlib import sha256

import msgspec
import pyarrow as pa

from battlelog_events.formats.text import fold
from battlelog_projections.tournament.results import PlayedGame

Meeting = tuple[str, str]
"""Digests of who met at which event, and of who won."""


def _digest(*parts: object) -> str:
    return sha256(msgspec.json.encode(parts)).hexdigest()[:16]


def _meeting(origin: str, event: str, players: list[tuple[str, bool]]) -> Meeting:
    names = sorted(fold(name) for name, _ in players)
    return _digest(origin, fold(event), names), _digest(sorted(fold(name) for name, won in players if won))


def logged_meetings(games: pa.Table, sides: pa.Table, linked: Iterable[str]) -> tuple[Meeting, ...]:
    """Of the logged games that count and name an event, but are not `linked` to one."""
    named = {
        game["game_id"]: game
        for game in games.select(["game_id", "origin", "event", "logged", "counted"]).to_pylist()
        if game["logged"] and game["counted"] and game["event"]
    }
    players: dict[str, list[tuple[str, bool]]] = {game: [] for game in sorted(named.keys() - linked)}
    for side in sides.select(["game_id", "side", "player", "outcome"]).to_pylist():
        if side["game_id"] in players:
            players[side["game_id"]].append((side["player"] or side["side"], side["outcome"] == "win"))
    return tuple(_meeting(named[game]["origin"], named[game]["event"], met) for game, met in players.items())


def without_logged(played: list[PlayedGame], logged: list[Meeting]) -> list[PlayedGame]:
    """Each log stands in for one result. If its players met twice, it is the one that ended the same way."""
    if not logged:
        return played
    waiting = {
        game.id: _meeting(
            game.origin, game.event, [(s.player, s.outcome.endswith("win")) for s in game.sides]
        )
        for game in played
        if game.finished and game.game is None
    }
    found: set[str] = set()
    spare = Counter(logged)
    for game, meeting in waiting.items():
        if spare[meeting]:
            spare[meeting] -= 1
            found.add(game)
    spare_players = Counter(players for players, _ in spare.elements())
    for game, (players, _) in waiting.items():
        if game not in found and spare_players[players]:
            spare_players[players] -= 1
            found.add(game)
    return [game for game in played if game.id not in found]
