"""Counts a tournament result and its unlinked log once, by the rule in `projections/identity.py`."""

from collections.abc import Iterable

import pyarrow as pa
from msgspec.structs import astuple

from battlelog_projections.identity import GameKey, game_key, pair_off
from battlelog_projections.tournament.results import PlayedGame

ResultKey = tuple[str, ...]
"""The fields of a `GameKey`."""


def logged_result_keys(games: pa.Table, sides: pa.Table, linked: Iterable[str]) -> tuple[ResultKey, ...]:
    """The keys of the counted logs that have an event or a date, but are not `linked` to a result."""
    columns = ["game_id", "origin", "rules", "event", "date", "logged", "counted"]
    tied = {
        game["game_id"]: game
        for game in games.select(columns).to_pylist()
        if game["logged"] and game["counted"] and (game["event"] or game["date"])
    }
    players: dict[str, list[tuple[str, bool]]] = {game: [] for game in sorted(tied.keys() - linked)}
    for side in sides.select(["game_id", "side", "player", "outcome"]).to_pylist():
        if side["game_id"] in players:
            players[side["game_id"]].append((side["player"] or side["side"], side["outcome"] == "win"))
    return tuple(
        astuple(
            game_key(met, *(str(tied[game][name] or "") for name in ("origin", "rules", "event", "date")))
        )
        for game, met in players.items()
    )


def without_logged(played: list[PlayedGame], logged: Iterable[ResultKey]) -> list[PlayedGame]:
    """Drops the one result that is the same game as each logged one."""
    paired = pair_off([GameKey(*key) for key in logged], [game for game in played if game.game is None])
    found = {game.id for _, game, verdict in paired if verdict == "same"}
    return [game for game in played if game.id not in found]
