from pathlib import Path

import pytest

import battlelog
from battlelog_projections.rules.necromunda.abilities.recorded_only import GROUPS
from battlelog_projections.rulesets import RULESETS

DOCS = Path(__file__).parents[2] / "docs" / "reference"


@pytest.mark.parametrize("rules", RULESETS)
def test_the_coverage_page_is_current(rules):
    page = DOCS / f"{rules}-coverage.md"
    assert page.read_text(encoding="utf-8") == battlelog.coverage(rules).markdown() + "\n", (
        f"run: battlelog coverage --rules {rules} > docs/reference/{page.name}"
    )


@pytest.mark.parametrize("rules", RULESETS)
def test_whatever_is_not_simply_enforced_says_why(rules):
    entries = battlelog.coverage(rules).entries
    assert entries
    assert [entry.name for entry in entries if entry.status != "enforced" and not entry.reason] == []


def test_unknown_rules_are_refused():
    with pytest.raises(battlelog.BadInput, match="necromunda"):
        battlelog.coverage("necromnda")


def test_necromunda_enforces_every_trait_and_nine_in_ten_battle_skills():
    entries = battlelog.coverage("necromunda").entries
    not_in_the_book = ["Haemophagic", "Lance-Bomb", "Unconfirmed"]
    assert [e.name for e in entries if e.kind == "trait" and e.status == "recorded only"] == not_in_the_book
    outside = {name for group in GROUPS["skill"] for name in group.pages}
    skills = [e for e in entries if e.kind == "skill" and e.name not in outside]
    assert sum(e.status != "recorded only" for e in skills) >= 0.9 * len(skills) > 0
