"""Whatever Necromunda's coverage calls enforced has a legal and an illegal worked example.

A derived edition needs them only for what it changes.
"""

import pytest

import battlelog
from tests.rules.examples import FOLDER, all_examples


@pytest.mark.parametrize("rules", sorted(folder.name for folder in FOLDER.glob("necromunda*")))
def test_each_enforced_rule_has_a_legal_and_an_illegal_example(rules):
    due = {
        (f"{entry.kind} {entry.name}", verdict)
        for entry in battlelog.coverage(rules).differences().entries
        if entry.status.startswith("enforced")
        for verdict in ("legal", "illegal")
    }
    assert sorted(due - {(example.subject, example.kind) for example in all_examples(rules)}) == []
