"""Whatever Necromunda's coverage calls enforced has a legal and an illegal worked example."""

from functools import cache

import pytest

import battlelog
from tests.rules.examples import all_examples

# Each is a strict expected failure, so a kind must leave this list once its examples are complete.
KINDS_STILL_OWED = ("gear", "power", "rule", "terrain")

KINDS = sorted({entry.kind for entry in battlelog.coverage("necromunda").entries})


def case(kind):
    owed = pytest.mark.xfail(strict=True, reason="its examples are still owed")
    return pytest.param(kind, marks=[owed] if kind in KINDS_STILL_OWED else [])


@cache
def written():
    return {(example.subject, example.kind) for example in all_examples("necromunda")}


@pytest.mark.parametrize("kind", [case(kind) for kind in KINDS])
def test_each_enforced_rule_has_a_legal_and_an_illegal_example(kind):
    due = {
        (f"{kind} {entry.name}", verdict)
        for entry in battlelog.coverage("necromunda").entries
        if entry.kind == kind and entry.status.startswith("enforced")
        for verdict in ("legal", "illegal")
    }
    assert sorted(due - written()) == []
