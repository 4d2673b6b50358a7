"""What the audit guarantees in every system. The rules are tested from the books, under tests/rules."""

import os
import subprocess
import sys
from functools import cache

import pytest
from hypothesis import given, settings, strategies as st
from msgspec.structs import replace

from battlelog_pipelines.simulation.games import play_game
from battlelog_projections import notation_codec
from battlelog_projections.audit.auditor import ENGINE_FAULT
from battlelog_projections.games import audit_game, audit_records
from battlelog_projections.replay.fold import replay
from battlelog_projections.rulesets import RULESETS, ruleset_named
from battlelog_schemas import events as ev
from tests.games import HEADER, findings, game, state

SHOT = 'Vex shoots Dace with boltgun at 11"'


def test_a_finding_gives_the_rule_its_page_and_the_arithmetic():
    line = 'Vex aims\nVex shoots Holt with boltgun at 20", full cover: hit 3, firepower 1, wound 2'
    [(_, rule, message)] = findings(game(HEADER + line))
    assert str(rule) == "Ranged hit roll (Necromunda p. 36)"
    assert "needed 4 (BS 3+, aimed +1, full cover -2), rolled 3, played as a hit" in message


def test_only_what_every_reading_of_an_unnoted_die_implies_is_filled_in():
    dace = state(f"{HEADER}{SHOT}: hit 5, firepower 1, wound 5, save 1, injury ?").models["Dace"]
    assert (dace.status, dace.wounds, dace.counters) == ("pinned", 0, {})


def test_a_shot_that_is_still_being_logged_is_unfinished_not_illegal():
    assert findings(game(f"{HEADER}{SHOT}: hit 5 ...")) == []
    assert len(findings(game(f"{HEADER}{SHOT}: hit 5"))) == 1


def test_a_retracted_mistake_is_no_finding_and_leaves_no_trace():
    text = f"{HEADER}{SHOT}: hit 1, firepower 1 -> Dace out of action\nretract\nDace aims"
    assert findings(game(text)) == []
    assert state(text).models == state(HEADER).models


def test_a_line_of_nothing_but_unnoted_dice_is_never_a_violation():
    report = audit_game(
        game(f"{HEADER}{SHOT}: hit ?, firepower ?, wound ? ? ?, save ? ? ?, injury ? ? ? ? ?")
    )
    assert report.violations == []
    assert report.coverage < 0.2


@pytest.mark.parametrize(
    ("line", "arithmetic"),
    [
        (f"{SHOT}: hit 5, firepower 1, wound 5, save 1", "Damage 2 with 2 Wounds left is 1 Injury die"),
        ('Vex charges Holt at 3": charge 1, hit 1 1 1', "Vex had 4 attacks (A 3, charging +1)"),
        ('Vex charges Holt at 3": charge 1, hit 1 1 1 1 1', "Vex had 4 attacks (A 3, charging +1)"),
        (
            f"{SHOT}: hit 5, firepower ammo, ammo 6, wound 1 -> boltgun out of ammo",
            "rolled 6, played as failed",
        ),
        ("result: draw\nVex aims\nDace aims", "already ended"),
    ],
)
def test_a_finding_says_what_was_due(line, arithmetic):
    [(_, _, message)] = findings(game(HEADER + line.replace("save 1", "save 1 -> Dace loses 2 wounds")))
    assert arithmetic in message


def test_an_ordered_fighter_who_is_the_last_one_ready_still_has_its_own_turn():
    text = HEADER.replace("knife, mesh armour", "knife, mesh armour; skills: Overseer") + (
        "round 1\npriority: Ash 1, Iron 6\nDace passes\nVex orders Lyra\nLyra moves 5\nLyra moves 5\n"
    )
    own_turn = "Holt passes\nLyra moves 5\nLyra moves 5\n"
    assert findings(game(text + own_turn)) == []
    last = text.replace("Dace passes\n", "Dace passes\nHolt passes\n") + "Lyra moves 5\nLyra moves 5\n"
    assert findings(game(last)) == []
    assert len(findings(game(last + "Lyra moves 5"))) == 1


def test_a_bug_in_the_rules_accuses_nobody(monkeypatch):
    found = game(f"{HEADER}{SHOT}: hit 1, firepower 1 -> Dace pinned")
    monkeypatch.setattr(type(ruleset_named("necromunda")), "play", lambda *_: 1 / 0)
    report = audit_game(found)
    assert report.violations == []
    assert [gap.rule for gap in report.unchecked] == [ENGINE_FAULT]


@cache
def simulated(rules, number):
    return play_game(rules, f"damage {number}")


def _altered(event, number, names):
    match event:
        case ev.Rolled():
            return replace(event, faces=[(number % 9,), ("?",), (), (1, 2, 3), ("out",)][number % 5])
        case ev.Declared():
            other = [*names, "nobody", None][number % (len(names) + 2)]
            changes = [
                {"actor": other},
                {"target": other},
                {"distance": number - 9},
                {"weapons": ()},
                {"verb": "x"},
            ]
            return replace(event, **changes[number % 5])
        case ev.StatusChanged():
            return replace(event, status=["fled", "active", "engaged", "asleep"][number % 4])
    return ev.RoundStarted(number)


@pytest.mark.parametrize("rules", RULESETS)
@settings(max_examples=12)
@given(
    st.integers(0, 1),
    st.lists(st.tuples(st.sampled_from("dsac"), st.integers(1, 9999), st.integers(0, 99)), max_size=8),
)
def test_deleting_swapping_or_altering_events_never_crashes_the_auditor(rules, number, damage):
    records = list(simulated(rules, number))[:400]
    names = list(replay(records).models)
    for kind, where, how in damage:
        at, other = 1 + where % (len(records) - 1), 1 + (where + how) % (len(records) - 1)
        if kind == "d":
            del records[at]
        elif kind == "s":
            records[at], records[other] = records[other], records[at]
        elif kind == "c":
            records.insert(other, records[at])
        else:
            records[at] = replace(records[at], event=_altered(records[at].event, how, names))
    report = audit_records([replace(record, seq=seq) for seq, record in enumerate(records, 1)])
    assert [gap.why for gap in report.unchecked if gap.rule == ENGINE_FAULT] == []
    assert 0 <= report.coverage <= 1


_FINGERPRINT = """
import hashlib, sys
from battlelog_pipelines.simulation.games import play_game
from battlelog_projections.games import audit_records
from battlelog_projections.replay.fold import replay
from battlelog_projections.rulesets import RULESETS
from battlelog_schemas.envelope import encode
for rules in RULESETS:
    for number in range(3):
        records = play_game(rules, str(number))
        print(hashlib.sha256(encode((records, replay(records), audit_records(records).verdict))).hexdigest())
"""


def test_games_states_and_audits_are_the_same_across_processes_and_hash_seeds():
    runs = [
        subprocess.run(
            [sys.executable, "-c", _FINGERPRINT],
            env=os.environ | {"PYTHONHASHSEED": seed},
            capture_output=True,
            check=True,
        ).stdout
        for seed in ("1", "2")
    ]
    assert runs[0] == runs[1]
    assert len(set(runs[0].split())) == 3 * len(RULESETS)


def test_the_state_after_any_event_is_that_of_the_log_cut_there():
    records = simulated("necromunda", 0)
    for at in range(1, len(records), 37):
        assert replay(records, at) == replay(game(notation_codec.to_text(records)).records[:at])
