"""Whatever Necromunda's coverage calls enforced has a legal and an illegal worked example.

Each shipped scenario has a right result and a wrong one. A derived edition needs them only for what it
changes.
"""

import pytest

import battlelog
from battlelog_projections.rulesets import ruleset_named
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


@pytest.mark.parametrize(("rules", "base"), [("necromunda", None), ("necromunda-2023", "necromunda")])
def test_each_shipped_scenario_has_a_right_and_a_wrong_result(rules, base):
    inherited = ruleset_named(base).scenarios.shipped if base else []
    due = {
        (f"scenario {scenario.name}", verdict)
        for scenario in ruleset_named(rules).scenarios.shipped
        if scenario not in inherited
        for verdict in ("legal", "illegal")
    }
    shown = {(example.subject, example.kind) for example in all_examples(rules) if judges_the_result(example)}
    assert due
    assert sorted(due - shown) == []


def judges_the_result(example):
    """Whether an example has a result, and marks no other line as wrong."""
    results = {number for number, line in enumerate(example.lines, 1) if line.startswith("result:")}
    return bool(results) and results.issuperset(example.wrong_lines)
