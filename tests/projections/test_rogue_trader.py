"""Rogue Trader's charts, points, scenario and edge cases. Its procedures are under tests/rules."""

import json
from fractions import Fraction
from random import Random

import pytest

from battlelog_pipelines.simulation.fault_injection import plant
from battlelog_pipelines.simulation.games import play_game
from battlelog_projections import notation_codec
from battlelog_projections.audit.auditor import Auditor
from battlelog_projections.games import audit_records, game_from_bytes
from battlelog_projections.kernel.citation import Rule
from battlelog_projections.kernel.declarations import Declarations
from battlelog_projections.odds.enumeration import odds
from battlelog_projections.rules.rogue_trader import charts, points, psionics
from battlelog_projections.rules.rogue_trader.models import Can, Model
from battlelog_projections.rules.rogue_trader.ruleset import RULESET
from battlelog_schemas.errors import BadInput
from battlelog_schemas.events import Declared
from tests.games import EXAMPLES


def game(play="", red="", blue="", header=""):
    sides = f"side Red\nAsh (Human{red}\nside Blue\nBo (Human{blue}"
    return game_from_bytes(f"rules: rogue-trader\n{header}\n{sides}\n{play}\n".encode(), "t.battle")


def audited(play, red=")", blue=")", header=""):
    return audit_records(game(play, red, blue, header).records)


def legal(*args, **kwargs):
    return not audited(*args, **kwargs).violations


def rolls_for(report, purpose):
    return [t for step in report.steps for t in step.roll_reports if t.roll.purpose == purpose]


def model(entry):
    return audited("", header="weapon: gun (long 9, strength 3)", blue=f")\n{entry}").state.profiles["X"]


@pytest.fixture
def book(shared):
    return (shared / "rulebooks/rogue-trader.txt").read_text(encoding="utf-8").splitlines()


def cells(lines):
    rows = [line.split() for line in lines if line.strip()]
    found = [(int(row[0]), column, cell) for row in rows for column, cell in enumerate(row[1:], 1)]
    assert len(found) == 100
    return found


def test_every_cell_of_the_charts(book):
    skills, scores = (line.split()[1:] for line in book[339:341])
    assert [charts.to_shoot(int(skill)) for skill in skills] == list(map(int, scores))
    for strength, toughness, cell in cells(book[397:416]):
        assert charts.to_wound(strength, toughness) == (None if cell == "N" else int(cell))
    for attacker, defender, cell in cells(book[604:623]):
        assert charts.to_strike(attacker, defender) == int(cell)
    needed, second = (map(int, line.split()) for line in book[381:383])
    assert list(map(charts.after_a_six, needed)) == list(second)


@pytest.fixture
def case(shared):
    cases = json.loads((shared / "cases/rogue-trader.json").read_text(encoding="utf-8"))

    def trials(name):
        """Each trial's givens and expectations, with those common to the case."""
        given, expect = next((c["given"], c["expect"]) for c in cases if c["id"] == name)
        pairs = zip(given.get("trials", [{}]), expect.get("trials", [{}]), strict=True)
        return [(given | one, expect | other) for one, other in pairs]

    return trials


def dice(faces):
    return "+".join(map(str, faces))


def test_an_obstacle_takes_half_a_move(case):
    for given, expect in case("rt-obstacle"):
        assert legal(f'Ash moves {given["moved_before_in"]}", obstacles 1') == expect["crosses"]


def test_a_shot_that_needs_eight_takes_a_second_die(case):
    for given, expect in case("rt-needs-eight"):
        first, second = given["hit_dice"]
        play = f"""effect "Cut" on Ash, for the action: hit +0 -> Ash loses 1 wound
            Ash shoots Bo at 9", hard cover, target moved {given["target_moved_last_turn_in"]}: \
            hit {first}, confirm {second}{", wound 1" * expect["hit"]}"""
        report = audited(play, ", W 2): gun", header="weapon: gun (long 9, strength 3)")
        assert not report.violations
        assert rolls_for(report, "hit")[0].target_number.target == expect["needed"]


def test_two_steps_of_the_wound_chart_need_a_six(case):
    for given, expect in case("rt-wound-double-six"):
        assert charts.to_wound(given["S"], given["T"]) == expect["needed"]
        play, kit = 'Ash shoots Bo at 9": hit 4, wound 6 -> Bo removed', "weapon: gun (long 9, strength 3)"
        assert legal(play, "): gun", f", T {given['T']})", kit) == expect["wounded"]


def test_a_needler_gives_even_the_unarmoured_a_save(case):
    for given, expect in case("rt-needler-unarmoured"):
        play = f'Ash shoots Bo at 9": hit 4, wound 4, save {given["save_die"]}'
        kit = f"weapon: needler (long 9, strength 3, save {given['save_modifier']:+})"
        (save,) = rolls_for(audited(play, "): needler", f"): {given['armour'] or ''}", kit), "save")
        assert (save.target_number.target, save.passed) == (expect["needed"], expect["saved"])


def test_a_shot_deviates_by_half_its_range_at_most(case):
    ((given, expect),) = case("rt-deviation-cap")
    rolls = f"deviation 6, direction {given['direction_d12']}, distance {given['distance_d6']}"
    for inches in (expect["distance_in"], given["distance_d6"]):
        play = f'Ash shoots Bo at {given["range_in"]}", strays {inches}: {rolls}'
        kit = "weapon: bomb (long 9, strength 3, area 1, deviates 5)"
        assert legal(play, "): bomb", header=kit) == (inches == expect["distance_in"])


def test_two_pistols_strike_with_a_penalty_for_each_hand(case):
    ((given, expect),) = case("rt-two-pistols")
    (main,), (wrong, second) = given["main_hand_dice"], given["wrong_hand_dice"]
    rolls = f"hit {main} {wrong}, confirm {second}, wound 1"
    play = f"Bo charges Ash at 2\nAsh fights Bo with gun and gun 2: {rolls}"
    kit = "weapon: gun (short 8, long 16, short hit +2, strength 4); traits: Close"
    report = audited(play, "): gun, gun", header=kit)
    assert not report.violations
    needed = [expect[hand]["needed"] for hand in ("main_hand", "wrong_hand")]
    assert [roll.target_number.target for roll in rolls_for(report, "hit")] == needed


def test_breaking_off_allows_a_double_move_and_one_free_blow(case):
    ((given, expect),) = case("rt-break-off")

    def leave(inches, blows):
        play = f"""Bo charges Ash at 2\nAsh breaks off {inches}": rout {dice(given["test_dice"])}
            Bo strikes at Ash: hit {"4 " * blows}, wound {"1 " * blows}"""
        return audited(play, ", WS 6)", ", A 3): sword")

    most, blows = expect["max_retreat_in"], expect["free_blows"]
    assert not leave(most, blows).violations
    assert rolls_for(leave(most, blows), "hit")[0].target_number.target == expect["needed"]
    assert leave(most + 1, blows).violations
    assert leave(most, blows + 1).violations


def test_a_lone_model_rallies_at_a_penalty(case):
    for given, expect in case("rt-rally-lone"):
        play = f"Bo moves 1\nAsh tests rout: rout 6+6\nAsh rallies: rally {dice(given['test_dice'])}"
        report = audited(play)
        assert (report.violations, rolls_for(report, "rally")[0].target_number.target) == (
            [],
            expect["Ld_used"],
        )
        assert ("routing" not in report.state.models["Ash"].conditions) == expect["rallied"]


def test_routers_nearby_bar_a_reserve_move(case):
    for given, expect in case("rt-reserve-near-routers"):
        play = f"Ash moves 4\nAsh reserve moves 4, enemy 20, routers {given['nearest_friendly_routers_in']}"
        assert legal(play) == (expect["max_reserve_move_in"] == 4)


def test_special_damage_adds_up_a_turns_damage(case):
    ((given, expect),) = case("rt-special-damage")
    shot = 'shoots Car at 9": hit 4, wound 4, damage'
    first, second = given["unsaved_damage_this_turn"]
    play = f"""Ash {shot} {first}\nCy {shot} {second}
        Car checks damage: special {given["trigger_d6"]}, chart {given["effect_d10"]}"""
    car, kit = f")\nCar (Vehicle, T 3, D {given['vehicle_D']})", "weapon: gun (long 9, strength 3, damage D6)"
    report = audited(play, "): gun\nCy (Human): gun", car, kit)
    assert not report.violations
    assert (report.state.models["Car"].status == "removed") == expect["destroyed"]


def test_a_power_is_tested_before_it_is_paid_for(case):
    for given, expect in case("rt-psi-test"):
        power = {4: "steal mind", 12: "stasis"}[given["cost"]]
        rolls = [f"psi {dice(given['test_dice'])}"] * bool(given["test_dice"])
        rolls += ["will 1+1"] * expect["success"]
        psyker = f", Mastery 4, Psi {given['psi_points']}); skills: {power}"
        report = audited(f'Ash casts {power} on Bo at 9": {", ".join(rolls)}', psyker)
        assert not report.violations
        assert given["psi_points"] - report.state.models["Ash"].counters["psi used"] == expect["psi_left"]


def test_the_points_of_a_large_catachan_devil(case):
    for given, expect in case("rt-large-devil-points"):
        profile = given["profile"] | {"A": given["A"]}
        assert (points.formula(profile), points.creature(profile)) == (expect["raw"], expect["points"])


@pytest.mark.parametrize(
    ("entry", "cost"),
    [
        ("X (Human): sword", 5),
        ("X (Squat): flak armour", 8),
        ("X (Human, Sv 5+)", 6),
        ("X (Vincent Black Shadow)", 68),
        ("X (Human, Mastery 1, Psi 12); skills: Hammerhand, Mental Blow, Teleport 1", 42),
        ("X (Large Catachan Devil)", 600),
        ("X (Human): gun", None),
    ],
)
def test_points_values(entry, cost):
    assert model(entry).cost == cost


@pytest.mark.parametrize(
    ("kind", "worth"), [("Squat", 7.5), ("Human, Sv 5+", 5 + 1), ("Human, Sv 6+", 5 + 0.5)]
)
def test_the_books_points_values_before_rounding(kind, worth):
    assert points.value(RULESET, Model(RULESET.abilities, model(f"X ({kind})"), "")) == worth


@pytest.mark.parametrize(
    ("mutation", "changed"),
    [
        ("Growth (3)", {"M": 8, "WS": 2, "S": 6, "T": 5, "W": 2, "I": 1}),
        ("Very Strong (3)", {"S": 6, "T": 4}),
        ("Very Fast", {"M": 16, "A": 4}),
        ("Shrink (3)", {"M": 3, "S": 2, "T": 2, "I": 5}),
        ("Overgrown Body Part (foot 2)", {"M": 3.5, "I": 2}),
        ("Atrophied Limbs (arm leg)", {"M": 2, "T": 2, "I": 1}),
        ("Rotting Flesh", {"S": 2, "T": 2, "I": 2}),
    ],
)
def test_mutations_change_a_profile(mutation, changed):
    assert model(f"X (Human); rules: {mutation}").profile == points.HUMAN | changed


def test_a_rolled_mutation_must_say_what_was_rolled():
    with pytest.raises(BadInput, match="what was rolled"):
        model("X (Human); rules: Growth")


def test_there_are_39_powers():
    assert len(RULESET[psionics.LEVELS]) == 39


@pytest.mark.parametrize(
    ("result", "right"),
    [("Blue wins", True), ("Red wins", False), ("Blue wins 12-7", True), ("Blue wins 13-7", False)],
)
def test_the_battle_at_the_farm(result, right):
    red, blue = ")\nPedro Cantor (Human)", ")\nThrugg (Human)\nHruk (Human)"
    play = f"round 1\nThrugg loots\nHruk loots\nresult: {result}"
    assert legal(play, red, blue, "scenario: The Battle at the Farm") == right


def test_the_odds_of_a_shot_that_needs_eight():
    records = game("round 1", ", BS 1): gun", ")", "weapon: gun (long 9, short hit -2, strength 3)").records
    auditor = Auditor.after(RULESET, records)
    found = odds(RULESET, auditor.state, auditor.rules_state, Declared("shoots", "Ash", "Bo", distance=9))
    assert found.expected["unsaved"] == Fraction(1, 6) * Fraction(2, 6) * Fraction(3, 6)


@pytest.mark.parametrize("name", ["rogue-trader.battle", "rogue-trader-mistakes.battle"])
def test_the_examples_have_just_the_mistakes_that_they_mark(name):
    text = (EXAMPLES / name).read_text(encoding="utf-8")
    read = game_from_bytes(text.encode(), name)
    marked = [number for number, line in enumerate(text.splitlines(), 1) if "# WRONG" in line]
    assert [read.lines[found.seq] for found in audit_records(read.records).violations] == marked


@pytest.mark.parametrize("seed", range(8))
def test_bots_play_clean_games_in_which_a_planted_mistake_is_found(seed):
    records = play_game("rogue-trader", str(seed))
    report = audit_records(records)
    assert (report.violations, bool(report.state.result)) == ([], True)
    assert game_from_bytes(notation_codec.to_text(records).encode(), "export.battle").records == records
    assert plant(report, Random(seed)).found()


def test_a_derived_ruleset_changes_a_rule_and_leaves_the_original_alone():
    changes = Declarations()
    changes.ability("mutation", Rule("Iron Hard Skin")).grants(Can.SAVE, amount=3)
    derived = RULESET.derive("harder", "Harder", "1", [changes])
    state = audited("", red="); rules: Iron Hard Skin").state
    assert [rules.initial_state(state).models["Ash"].can(Can.SAVE) for rules in (derived, RULESET)] == [3, 2]


@pytest.mark.parametrize(
    ("then", "removed"),
    [
        ("", ["Miner 3", "Miner 4"]),
        ('Miner 4 shoots Ash with gun at 6": hit 1', ["Miner 2", "Miner 3"]),
    ],
)
def test_a_count_of_casualties_spares_a_model_that_plays_on(then, removed):
    volley = 'Guards shoots Miners with gun at 6": hit 6 6, wound 6 6 -> Miners 2 removed'
    play = f"round 1\nshooting phase: Red\n{volley}\nshooting phase: Blue\n{then}"
    report = audited(
        play,
        red=")\nunit: Guards\n2 x Guard (Human): gun",
        blue=")\nunit: Miners\n4 x Miner (Human): gun",
        header="weapon: gun (short 9, long 18, strength 3)",
    )
    assert [name for name, piece in report.state.models.items() if piece.status == "removed"] == removed
    assert not [found for found in report.violations if "rout" not in found.message.lower()]
