from pathlib import Path

from tests.version_1 import surface


def test_nothing_that_version_1_promised_is_gone():
    """Programs depend on these. Put the thing back, or break it on purpose and say so in CHANGELOG.md."""
    lines = Path(__file__).with_name("surface.txt").read_text(encoding="utf-8").splitlines()
    owners = (line.split(": ", 1) for line in lines)
    promised = {(owner, promise) for owner, promises in owners for promise in promises.split(" | ")}
    assert sorted(promised - surface.offered()) == []
