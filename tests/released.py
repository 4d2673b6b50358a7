"""Checks on the fixtures that each release wrote."""

from hashlib import sha256

import battlelog
from tests.version_1 import readings


def checksum(folder):
    digest = sha256()
    for name in sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*.*")):
        digest.update(name.encode() + (folder / name).read_bytes())
    return digest.hexdigest()


def assert_verifies_and_replays(game):
    """`game` is what the release recorded: the id, the head of the chain and the replays."""
    verified = battlelog.verify(game["id"])
    assert (verified.ok, verified.head) == (True, game["head"])
    assert readings.of_game(game["id"]) == game["replays"]
