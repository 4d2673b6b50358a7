"""Plays many games and stores them."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from battlelog_events.store.sqlite import Store
from battlelog_pipelines.simulation.games import play_game
from battlelog_projections.replay.steps import opening
from battlelog_schemas.envelope import encode

_GAMES_A_COMMIT = 20


class Played(NamedTuple):
    id: str
    label: str
    bodies: list[bytes]


def numbered_game(rules: str, seed: int, number: int) -> Played:
    """Game N of a seed is the same however many games are asked for."""
    label = f"sim-{rules}-{seed}-{number}"
    records = play_game(rules, f"{seed} {number}", label=label)
    return Played(opening(records).id, label, list(map(encode, records)))


def store_played(store: Store, games: Iterable[Played]) -> list[str]:
    """A game that is stored already is left as it is."""
    ids = []
    with store.transaction():
        for game in games:
            if store.stream(game.id) is None:
                store.append(game.id, game.bodies, expected=0, label=game.label)
            ids.append(game.id)
    return ids


def simulate(
    store: Store, rules: str, games: int, seed: int, progress: Callable[[int, int], None]
) -> list[str]:
    ids: list[str] = []
    for first in range(1, games + 1, _GAMES_A_COMMIT):
        batch = []
        for number in range(first, min(first + _GAMES_A_COMMIT, games + 1)):
            batch.append(numbered_game(rules, seed, number))
            progress(number, games)
        ids += store_played(store, batch)
    return ids
