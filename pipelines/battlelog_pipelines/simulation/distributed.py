"""Simulating on a cluster. Workers cannot reach the store, so they hand their games over as files."""

import secrets
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec
import zstandard

from battlelog_pipelines.build.filesystem import Directory, not_shared_error
from battlelog_pipelines.build.partitions import check_software_versions, software_versions
from battlelog_pipelines.build.runners import Runner, polling
from battlelog_pipelines.build.stages import Stage, count
from battlelog_pipelines.build.storage_config import read_storage_config
from battlelog_pipelines.simulation.games import Played, numbered_game

_GAMES_IN_A_BATCH = 100
_BATCHES_WANTED = 16
_INCOMING = "incoming"


@dataclass(frozen=True)
class Batch:
    software_versions: str
    rules: str
    seed: int
    numbers: range
    directory: Directory
    file: str
    scenario: str | None = None


class PlayGames(Stage):
    """Has bots play a batch's games, and packs their logs."""

    @staticmethod
    def apply(batch: Batch) -> tuple[Batch, bytes]:
        check_software_versions(batch.software_versions)
        games = [numbered_game(batch.rules, batch.seed, number, batch.scenario) for number in batch.numbers]
        count("games played", len(games))
        return batch, zstandard.ZstdCompressor(write_checksum=True).compress(msgspec.msgpack.encode(games))


class WriteGames(Stage):
    """Leaves the packed logs where the process that has the store will find them."""

    @staticmethod
    def apply(played: tuple[Batch, bytes]) -> str:
        batch, packed = played
        batch.directory.write(batch.file, packed)
        return batch.file


def simulate(
    folder: Path,
    runner: Runner,
    rules: str,
    games: int,
    seed: int,
    receive: Callable[[list[Played]], None],
    scenario: str | None = None,
) -> None:
    """Plays games on the cluster, and gives each batch to `receive` in the order of their numbers."""
    storage = read_storage_config(folder, runner.options)
    directory, inbox, ours = storage.segments, f"{_INCOMING}/{secrets.token_hex(8)}", software_versions()
    size = min(max(games // _BATCHES_WANTED, 1), _GAMES_IN_A_BATCH)
    ranges = (range(first, min(first + size, games + 1)) for first in range(1, games + 1, size))
    batches = [
        Batch(ours, rules, seed, part, directory, f"{inbox}-{part.start}.games", scenario) for part in ranges
    ]
    waiting = deque(batches)

    def receive_arrivals() -> None:
        arrived = directory.listing(_INCOMING)
        while waiting and waiting[0].file in arrived:
            packed = directory.read(waiting[0].file)
            receive(msgspec.msgpack.decode(zstandard.decompress(packed), type=list[Played]))
            directory.delete([waiting.popleft().file])

    try:
        with polling(receive_arrivals):
            replace(runner, options=storage.beam_options).run(batches, [PlayGames(), WriteGames()])
        receive_arrivals()
    finally:
        directory.delete(file for file in directory.listing(_INCOMING) if file.startswith(inbox))
    if waiting:
        raise not_shared_error(directory)
