"""Matching tournament results to logged games that nobody linked to them, so that each counts once."""

from collections import Counter
from collections.abc import Iterable
from hashlib import sha256

import msgspec
import pyarrow as pa

from battlelog_events.formats.text import fold
from battlelog_projections.tournament.results import PlayedGame

ResultKey = tuple[str, str]
"""Two digests: one of the event and the players, and one of the winners."""


def _digest(*parts: object) -> str:
    return sha256(msgspec.json.encode(parts)).hexdigest()[:16]


def _result_key(origin: str, event: str, players: list[tuple[str, bool]]) -> ResultKey:
    names = sorted(fold(name) for name, _ in players)
    return _digest(origin, fold(event), names), _digest(sorted(fold(name) for name, won in players if won))


def logged_result_keys(games: pa.Table, sides: pa.Table, linked: Iterable[str]) -> tuple[ResultKey, ...]:
    """The keys of the logged games that count and name an event, but are not `linked` to a result."""
    named = {
        game["game_id"]: game
        for game in games.select(["game_id", "origin", "event", "logged", "counted"]).to_pylist()
        if game["logged"] and game["counted"] and game["event"]
    }
    players: dict[str, list[tuple[str, bool]]] = {game: [] for game in sorted(named.keys() - linked)}
    for side in sides.select(["game_id", "side", "player", "outcome"]).to_pylist():
        if side["game_id"] in players:
            players[side["game_id"]].append((side["player"] or side["side"], side["outcome"] == "win"))
    return tuple(
        _result_key(named[game]["origin"], named[game]["event"], met) for game, met in players.items()
    )


def without_logged(played: list[PlayedGame], logged: list[ResultKey]) -> list[PlayedGame]:
    """Drop one result for each logged game. If its players met twice, prefer the one with the same winner."""
    if not logged:
        return played
    waiting = {
        game.id: _result_key(
            game.origin, game.event, [(s.player, s.outcome.endswith("win")) for s in game.sides]
        )
        for game in played
        if game.finished and game.game is None
    }
    found: set[str] = set()
    spare = Counter(logged)
    for game, result_key in waiting.items():
        if spare[result_key]:
            spare[result_key] -= 1
            found.add(game)
    spare_players = Counter(players for players, _ in spare.elements())
    for game, (players, _) in waiting.items():
        if game not in found and spare_players[players]:
            spare_players[players] -= 1
            found.add(game)
    return [game for game in played if game.id not in found]
