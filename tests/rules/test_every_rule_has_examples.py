"""Whatever Necromunda's coverage calls enforced has a legal and an illegal worked example."""

from functools import cache

import pytest

import battlelog
from tests.rules.examples import all_examples

KINDS = sorted({entry.kind for entry in battlelog.coverage("necromunda").entries})


@cache
def written():
    return {(example.subject, example.kind) for example in all_examples("necromunda")}


@pytest.mark.parametrize("kind", KINDS)
def test_each_enforced_rule_has_a_legal_and_an_illegal_example(kind):
    due = {
        (f"{kind} {entry.name}", verdict)
        for entry in battlelog.coverage("necromunda").entries
        if entry.kind == kind and entry.status.startswith("enforced")
        for verdict in ("legal", "illegal")
    }
    assert sorted(due - written()) == []
