"""Whole games of the January 2012 draft: simulated, typed, logged more thinly, and recorded."""

from functools import cache
from random import Random

import pytest
from msgspec.structs import replace

import battlelog
from battlelog.app.game_repository import open_game
from battlelog_events.formats.notation.play import Line
from battlelog_events.formats.notation.reader import ParsedBattle
from battlelog_pipelines.simulation.fault_injection import plant
from battlelog_pipelines.simulation.games import play_game, play_out
from battlelog_projections import notation_codec
from battlelog_projections.audit.auditor import Auditor
from battlelog_projections.games import audit_records
from battlelog_projections.replay.steps import steps
from battlelog_projections.rulesets import ruleset_named
from battlelog_schemas import events as ev
from tests.conftest import ROOT
from tests.games import game
from tests.recorded_table import Table, assert_sound, play_at_random

RULES = "sixth-edition"
CLEAN, MISTAKES = (ROOT / "examples" / f"{RULES}{end}.battle" for end in ("", "-mistakes"))


@cache
def played(number):
    records = play_game(RULES, f"test {number}")
    return records, audit_records(records)


def faults_of_ours(report):
    return [gap for gap in report.unchecked if "battlelog" in gap.rule.name]


@pytest.mark.parametrize("number", range(10))
def test_a_simulated_game_audits_clean_and_survives_the_notation(number):
    records, report = played(number)
    assert (report.violations, faults_of_ours(report), report.state.round) == ([], [], 6)
    assert report.coverage > 0.98
    assert game(notation_codec.to_text(records)).records == records
    assert plant(report, Random(number)).found()


def without_counts(step, _):
    if not isinstance(step.marker, ev.Declared):
        return step
    facts = tuple(fact for fact in step.marker.facts if fact.name not in ("firers", "attackers"))
    return replace(step, marker=replace(step.marker, facts=facts))


def without_distances(step, _):
    return (
        replace(step, marker=replace(step.marker, distance=None))
        if isinstance(step.marker, ev.Declared)
        else step
    )


def without_some_dice(step, rng):
    return replace(step, rolls=[], written=step.outcomes) if step.written and rng.random() < 0.3 else step


def with_unnoted_dice(step, rng):
    rolls = [replace(roll, faces=("?",), first=()) if rng.random() < 0.03 else roll for roll in step.rolls]
    return replace(step, rolls=rolls)


THINNINGS = [without_counts, without_distances, without_some_dice, with_unnoted_dice]


def thinned(records, thin, rng):
    kept = [thin(step, rng) for step in steps(records)[1:]]
    lines = [Line(step.seq, step.marker, step.rolls, step.choices, step.written) for step in kept]
    return notation_codec.to_records(ParsedBattle(records[0].event, lines))[0]


@pytest.mark.parametrize("thin", THINNINGS)
@pytest.mark.parametrize("number", range(2))
def test_logging_less_of_a_legal_game_accuses_nobody(number, thin):
    report = audit_records(thinned(played(number)[0], thin, Random(number)))
    assert (report.violations, faults_of_ours(report)) == ([], [])


def test_the_typed_game_audits_clean_in_full():
    audit = battlelog.audit(CLEAN)
    assert (audit.violations, audit.coverage, battlelog.replay(CLEAN).winner) == ([], 1, "Red")


def test_each_typed_mistake_is_found_once():
    lines = MISTAKES.read_text(encoding="utf-8").splitlines()
    wrong = [number for number, line in enumerate(lines, 1) if "# WRONG" in line]
    assert [violation.line for violation in battlelog.audit(MISTAKES).violations] == wrong != []


def test_bots_play_on_from_the_middle_of_a_typed_game(data):
    auditor = Auditor.after(ruleset_named(RULES), open_game(str(CLEAN), data).records[:92])
    endings = [play_out(auditor.state, auditor.rules_state, str(seed)) for seed in range(3)]
    assert all(state.round == 6 and state.result for state in endings)


def test_the_odds_of_a_volley_are_binomial():
    found = battlelog.odds('Wardens shoots Mob with boltgun at 20"', game=CLEAN, at=48)
    assert found.expected["unsaved"] == pytest.approx(4 * (4 / 6) * (3 / 6))


@pytest.mark.parametrize("seed", range(3))
def test_any_tapping_gives_a_log_that_audits_and_exports_alike(seed, data):
    table = Table(open_game(str(CLEAN), data).opened)
    table.lines("round 1")
    play_at_random(table, Random(seed), 90, wayward=0.1)
    assert_sound(table.now)
    assert faults_of_ours(table.now.report) == []


def test_the_two_real_rosters_can_be_played(shared, data, tmp_path):
    text = f"rules: {RULES}\n"
    for side, name in (("Red", "battlescribe-necrons.rosz"), ("Blue", "battlescribe-heresy.ros")):
        (tmp_path / name).write_bytes((shared / "data/rosters" / name).read_bytes())
        text += f"side {side}\nroster: {name}\n"
    (tmp_path / "real.battle").write_text(text, encoding="utf-8")
    report = audit_records(
        play_game(RULES, "real", open_game(str(tmp_path / "real.battle"), data).opened.sides)
    )
    assert (report.violations, faults_of_ours(report)) == ([], [])
    assert {"Gauss Flayer", "Lightning gun"} & {
        t.weapon.weapon for s in report.steps for t in s.tallies if t.weapon
    }
