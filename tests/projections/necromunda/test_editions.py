"""An edition derived from Necromunda changes its own verdicts and leaves the original's alone."""

import pytest
from msgspec.structs import replace

from battlelog_projections.audit.auditor import audit
from battlelog_projections.games import game_from_bytes
from battlelog_projections.kernel.citation import Rule
from battlelog_projections.kernel.declarations import DeclaredTwice, declared_in
from battlelog_projections.rules import necromunda
from battlelog_projections.rules.necromunda import hits, timings as when, vocabulary
from battlelog_projections.rules.necromunda.abilities.wyrd import casting
from battlelog_projections.rules.necromunda.declarations import Declarations
from battlelog_projections.rules.necromunda.ruleset import RULESET, Necromunda

OPENING = """rules: necromunda
side Ash
gang: Escher
Vex (Gang Sister, BS 4+): lasgun, boltgun
side Iron
gang: Orlock
Holt (Gunner, T 3): autogun
round 1
priority: Ash 5, Iron 2
"""


def violations(ruleset, *lines):
    game = game_from_bytes((OPENING + "\n".join(lines)).encode(), "battle")
    return [violation.message for violation in audit(ruleset, game.records).violations]


def edition(declare):
    return RULESET.derive("necromunda", "An edition", "1", [declare])


def test_an_edition_replaces_a_trait():
    declare = Declarations()

    @declare.trait("Plentiful", 48).at(when.TO_HIT)
    def shoot_worse(attack, ability):
        attack.modifiers.append((ability.name, -1))

    shot = 'Vex shoots Holt with lasgun at 20": hit 4, firepower 1, wound 1 -> Holt pinned'
    assert "Plentiful -1" in violations(edition(declare), shot)[0]
    assert violations(RULESET, shot) == []


def test_an_edition_replaces_an_action():
    declare = Declarations()
    declare.add_action(
        "aims", RULESET.vocabulary.verbs["aims"], replace(RULESET.actions["aims"], cost="double")
    )

    lines = "Vex aims", 'Vex moves 3"'
    assert "had 0 left after aims" in violations(edition(declare), *lines)[0]
    assert violations(RULESET, *lines) == []


def test_an_edition_replaces_a_procedure():
    declare = Declarations()

    @declare.override(hits.roll_to_wound)
    def wound_without_rolling(hit):
        return True

    shot = 'Vex shoots Holt with lasgun at 20": hit 4, firepower 1, injury flesh'
    assert violations(edition(declare), shot) == []
    assert "wound" in violations(RULESET, shot)[0]


def test_an_edition_adds_a_power_of_its_own():
    declare = Declarations()
    casting.power(declare, "Second Sight", 1, "basic", lasts="round")

    assert "casts second sight" in edition(declare).actions
    assert "casts second sight" not in RULESET.actions
    assert "second sight" not in RULESET.vocabulary.conditions


def test_a_duplicate_is_refused():
    declare = Declarations()
    declare.trait("Rending", 48)

    with pytest.raises(DeclaredTwice, match="rending"):
        Necromunda("necromunda", "Twice", "1", vocabulary.BASE, [*declared_in(necromunda), declare])


def test_an_ability_in_a_ruleset_cannot_be_changed():
    rending = RULESET.abilities.find(("trait",), "Rending").definition

    with pytest.raises(AttributeError, match="part of a ruleset"):
        rending.at(when.HIT)(lambda hit, ability: None)
    with pytest.raises(AttributeError, match="part of a ruleset"):
        rending.rule = Rule("Rending")


def test_no_module_is_left_out_of_the_ruleset():
    everything = Necromunda("necromunda", "All", "1", vocabulary.BASE, declared_in(necromunda))

    assert everything.vocabulary == RULESET.vocabulary
    assert everything.abilities.definitions == RULESET.abilities.definitions
