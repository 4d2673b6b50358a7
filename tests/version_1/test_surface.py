from pathlib import Path

from tests.version_1 import surface

OFFERED = set(Path(__file__).with_name("surface.txt").read_text(encoding="utf-8").splitlines())


def test_nothing_that_was_offered_is_gone():
    """Programs depend on these lines. Put the thing back: never take its line out."""
    assert sorted(OFFERED - set(surface.lines())) == []


def test_nothing_is_offered_by_accident():
    """If it is meant, add its lines to surface.txt, and keep it for good."""
    assert sorted(set(surface.lines()) - OFFERED) == []
