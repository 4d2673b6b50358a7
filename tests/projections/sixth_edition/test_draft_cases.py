"""The model-labelled cases and the worked examples of the January 2012 draft, played through the audit."""

import json

import pytest

from battlelog_projections.games import audit_game, game_from_bytes
from battlelog_projections.kernel.declarations import Declarations
from battlelog_projections.rules.sixth_edition import charts
from battlelog_projections.rules.sixth_edition.capabilities import (
    SPECIAL_RULE,
    Can,
    abilities_of,
    declare_rule,
)
from battlelog_projections.rules.sixth_edition.ruleset import RULESET

PROFILE = {"WS": 4, "BS": 4, "S": 4, "T": 4, "W": 1, "I": 4, "A": 1, "Ld": 8}


def unit(name, count=1, kind="Infantry", kit="", rules="", **stats):
    profile = ", ".join(f"{key} {value}" for key, value in (PROFILE | stats).items() if value is not None)
    clause = f"; rules: {rules}" if rules else ""
    return f"unit: {name}\n{count} x {name[0]}man ({kind}, {profile}): {kit}{clause}; cost: 10\n"


def gun(strength=4, ap="-", traits="Assault 1"):
    return f"weapon: gun (range 24, strength {strength}, ap {ap}); traits: {traits}\n"


def play(red, blue, *lines, header=""):
    text = f"rules: sixth-edition\n{header}side Red\n{red}side Blue\n{blue}" + "\n".join(lines)
    report = audit_game(game_from_bytes(text.encode(), "case.battle", None))
    assert not [gap for gap in report.unchecked if "battlelog" in gap.rule.name]
    return report


def legal(*arguments, **options):
    report = play(*arguments, **options)
    assert not report.violations
    return report


def rolls_for(report, purpose):
    return [made for step in report.steps for made in step.roll_reports if made.roll.purpose == purpose]


def dice(faces):
    return " ".join(map(str, faces))


def no_wounds(hits):
    return f"wound {dice([1] * hits)}"


def alive(report, name):
    return [model for model in report.state.members[name] if report.state.models[model].status == "active"]


@pytest.fixture
def case(shared):
    cases = json.loads((shared / "cases" / "sixth-edition.json").read_text(encoding="utf-8"))

    def variants(name):
        found = next(each for each in cases if each["id"] == f"6e-{name}")
        pairs = zip(found["given"]["variants"], found["expect"]["variants"], strict=True)
        return [(found["given"] | given, expected) for given, expected in pairs]

    return variants


def test_a_charge_is_a_fixed_distance(case):
    for given, expected in case("fixed-charge"):
        red = unit("Attackers", kind=given["unit_type"], rules="Fleet" * given["fleet"])
        terrain = ", difficult terrain" * given["difficult_terrain"]
        for over in (0, 0.5):
            line = f'Attackers charges Targets at {expected["max_inches"] + over}"{terrain}'
            assert len(play(red, unit("Targets"), "round 1", line).violations) == bool(over)


def test_evasion(case):
    for given, expected in case("evasion"):
        target = given["target"]
        rules = ", ".join(rule for rule in ("massive", "swarm", "jink") if target[rule])
        report = legal(
            unit("Attackers", 6, kit="gun", BS=given["bs"]),
            unit("Targets", rules=rules),
            "round 1",
            'Targets moves 1"' * target["moved"],
            f'Attackers shoots Targets at 20": hit {dice(given["dice"])}, ' + no_wounds(expected["hits"]),
            header=gun(),
        )
        need = rolls_for(report, "hit")[0].target_number
        assert need.target == expected["needed"]
        assert f"Evasion {expected['ev']}" in need.label


def test_the_close_combat_chart(case):
    for given, expected in case("melee-chart"):
        report = legal(
            unit("Attackers", WS=given["attacker_ws"], A=4),
            unit("Targets", WS=given["target_ws"]),
            "round 1",
            'Attackers charges Targets at 5"',
            f"Attackers fights Targets: hit {dice(given['dice'])}, {no_wounds(expected['hits'])}",
        )
        assert rolls_for(report, "hit")[0].target_number.target == expected["needed"]


def test_the_rows_of_the_wound_chart_are_toughness(case):
    for given, expected in case("wound-chart-axes"):
        possible = expected["needed"] != "impossible"
        report = play(
            unit("Attackers", 4, kit="gun"),
            unit("Targets", T=given["toughness"], W=9),
            "round 1",
            f'Attackers shoots Targets at 20": hit 6 6 6 6, wound {dice(given["dice"])}',
            header=gun(given["strength"]),
        )
        assert bool(report.violations) != possible
        if possible:
            assert rolls_for(report, "wound")[0].target_number.target == expected["needed"]
            assert report.state.models["Tman"].wounds == 9 - expected["wounds"]


def test_rigid_saves(case):
    for given, expected in case("rigid-save"):
        forces = unit("Attackers", kit="gun"), unit("Targets", rules="Feel No Pain", Sv=3), "round 1"
        shot = 'Attackers shoots Targets at 20": hit 6, wound 6' + ", save 2" * expected["armour_allowed"]
        header = gun(given["strength"], given["ap"])
        report = legal(*forces, shot + ", rigid 4" * expected["rigid_allowed"], header=header)
        assert len(alive(report, "Targets")) == 1 - expected["unsaved"]
        assert play(*forces, shot + ", rigid 4" * (not expected["rigid_allowed"]), header=header).violations


def test_armour_groups(case):
    red = unit("Attackers", 8, kit="gun") + "Bright (Infantry, BS 4, T 4, W 1): lance\n"
    blue = unit("Marines", 4, Sv=3) + "Sergeant (Infantry, T 4, W 1, Ld 8, Sv 3+, Inv 6+)\n"
    header = gun() + "weapon: lance (range 24, strength 4, ap 2); traits: Assault 1\n"
    for given, expected in case("armour-groups"):
        saves = given.get("save_dice") or {"marines": [3] * given["allocation"]["marines"]["ordinary"]}
        rolled = ", ".join(f"save {group} {dice(faces)}" for group, faces in saves.items())
        shot = (
            f'Attackers shoots Marines with gun and lance at 20": hit {dice([6] * 9)}, wound {dice([6] * 9)}'
        )
        report = play(
            red, blue, "round 1", f"{shot}, {rolled}" + ", morale 1+1" * expected["legal"], header=header
        )
        assert len(report.violations) == (not expected["legal"])
        if expected["legal"]:
            assert alive(report, "Marines") == ["Mman"] * expected["survivors"]


def test_rapid_fire(case):
    for given, expected in case("rapid-fire"):
        for shots in (1, 2, 3, 4):
            report = play(
                unit("Attackers", kit="gun", rules="Relentless" * given["relentless"]),
                unit("Targets"),
                "round 1",
                'Attackers moves 6"',
                f'Attackers shoots Targets at {given["distance_inches"]}": hit {dice([1] * shots)}',
                header=gun(traits=f"Rapid Fire {given['rapid_fire']}"),
            )
            assert len(report.violations) == (shots != expected["shots"])


def test_pinning(case):
    for given, expected in case("pinning"):
        report = legal(
            unit("Attackers", 4, kit="gun"),
            unit("Targets", given["models_before"], Ld=given["leadership"]),
            "round 1",
            "shooting phase: Red",
            'effect "Earlier fire" on Attackers: hit +0 -> Targets shaken' * (given["condition"] == "shaken"),
            'Attackers shoots Targets at 20": hit 6 6 6 6, wound 6 6 6 6, pinning {}+{}'.format(
                *given["dice"]
            ),
            header=gun(traits="Assault 1, Pinning"),
        )
        (test,) = rolls_for(report, "pinning")
        assert (test.target_number.target, test.passed) == (8 + expected["modifier"], expected["passed"])
        assert (report.state.units["Targets"].conditions or ("normal",)) == (expected["condition"],)


def test_broken_units(case):
    for given, expected in case("broken-units"):
        lines = ["kill points: Red 1", "round 1", 'effect "Rout" on Attackers: hit +0 -> Targets broken']
        if given.get("enemy_locked"):
            lines += ["movement phase: Red", 'Attackers charges Others at 5"', "assault phase: Red"]
            lines += ["Attackers fights Others: hit 1 1"]
        if "nearest_enemy_inches" in given:
            lines += [
                "movement phase: Blue",
                f'Targets is surrounded by Attackers at {given["nearest_enemy_inches"]}"',
            ]
        elif "die" in given:
            lines += [f"Targets falls back, edge {given['inches_to_own_edge']}: fall back {given['die']}"]
        report = play(unit("Attackers"), unit("Targets") + unit("Others"), *lines, "result: draw")
        # The log can only claim that the unit was surrounded, so one that should stay shows as a violation.
        assert bool(report.violations) == bool(given.get("enemy_locked"))
        if not report.violations:
            assert bool(alive(report, "Targets")) == expected["on_table"]
            assert ("kill point" in report.state.sides["Red"].counters) == expected["counts_as_destroyed"]


def test_alpha_strike(case):
    for given, expected in case("alpha-strike"):
        report = play(
            unit(
                "Attackers",
                kit="assault grenades" * given["assault_grenades"],
                I=given["attacker_initiative"],
            ),
            unit("Targets", given["defender_models"], I=given["defender_initiative"]),
            "round 1",
            f'Attackers charges Targets at 5", defenders in terrain {given["defenders_in_terrain"]}',
            f"Targets fights Attackers: hit {dice([1] * 10)}",
            "Attackers fights Targets: hit 1 1",
        )
        assert len(report.violations) == (expected["strikes_first"] == "attacker")


def test_the_reserve_pool(case):
    names = ("Alphas", "Betas", "Gammas", "Deltas", "Etas")
    waiting = [f"{name} waits in reserve" for name in names[:3]] + ["Deltas waits in reserve, alongside Etas"]
    forces = "".join(map(unit, names)), unit("Targets"), *waiting, "round 1", "round 2"
    for given, expected in case("reserve-pool"):
        name = "Etas" if given["rolling_for"] == "strike_force" else "Alphas"
        roll = f"{name} rolls for reserves: reserve {dice(given['dice'])}"
        report = play(*forces, roll)
        assert len(report.violations) == (not expected["legal"])
        if expected["legal"]:
            assert ("in reserve" not in report.state.units[name].conditions) == expected["arrives"]
            left = expected["pool"] - len(given["dice"])
            assert not play(*forces, roll, f"Betas rolls for reserves: reserve {dice([1] * left)}").violations
            assert play(
                *forces, roll, f"Betas rolls for reserves: reserve {dice([1] * (left + 1))}"
            ).violations


def test_seize_ground(case):
    for given, expected in case("seize-ground"):
        red = unit(
            "Holders",
            kind="Tank" if given["vehicle"] else "Infantry",
            rules=given["role"],
            Front=12 if given["vehicle"] else None,
        )
        when = ", after the last turn" * (given["when"] == "game_end")
        report = play(
            red, unit("Targets"), f"round {given['game_cycle']}", f'Holders holds objective at 2"{when}'
        )
        scored = 0 if report.violations else report.state.sides["Red"].counters["victory point"]
        assert scored == expected["victory_points"]


def chart(shared, heading):
    lines = (shared / "rulebooks" / "sixth-edition.txt").read_text(encoding="utf-8").splitlines()
    start = next(index for index, line in enumerate(lines) if line.startswith(heading))
    for line in lines[start + 3 : start + 14]:
        row, *cells = (cell.strip() for cell in line.strip("|").split("|"))
        for column, cell in enumerate(cells):
            yield int(row), column, {"N": charts.NEVER, "A": charts.ALWAYS}.get(cell) or int(cell[0])


@pytest.mark.parametrize(
    ("heading", "formula", "surviving"),
    [
        ("Close Combat To Hit chart (", charts.to_strike, 114),
        ("Shooting To Hit chart (", charts.to_shoot, 114),
        ("To Wound chart (", charts.to_wound, 115),
    ],
)
def test_every_cell_of_a_chart(shared, heading, formula, surviving):
    cells = list(chart(shared, heading))
    assert len(cells) == surviving
    assert [(row, column, formula(column, row)) for row, column, _ in cells] == cells


def test_three_tough_models_and_one_weak_may_use_either_toughness():
    assert charts.majorities([6, 6, 6, 3]) == [6, 3]
    assert charts.majorities([6, 3, 3]) == [3]


def test_a_doubled_strength_is_multiplied_before_it_is_added_to():
    red = unit("Attackers", kit="power fist", rules="Furious Charge")
    lines = "round 1", 'Attackers charges Targets at 5"', "Attackers fights Targets: hit 6 1, wound 1"
    assert "S 9" in rolls_for(legal(red, unit("Targets"), *lines), "wound")[0].target_number.label


@pytest.mark.parametrize(
    ("ap", "armour", "saved"), [(4, 3, True), (4, 4, False), (5, 4, True), (5, 5, False)]
)
def test_ap_denies_an_equal_save(ap, armour, saved):
    shot = f'Attackers shoots Targets at 20": hit 6, wound 6, save {armour}'
    report = play(
        unit("Attackers", kit="gun"), unit("Targets", Sv=armour), "round 1", shot, header=gun(ap=ap)
    )
    assert len(report.violations) == (not saved)


def test_a_terminator_takes_cover_against_ap_2():
    shot = 'Attackers shoots Targets at 20", cover 4: hit 6, wound 6, save 4'
    report = legal(
        unit("Attackers", kit="gun"), unit("Targets", Sv=2, Inv=5), "round 1", shot, header=gun(ap=2)
    )
    assert rolls_for(report, "save")[0].target_number.label == "cover save 4+"


@pytest.mark.parametrize(
    ("strength", "rules", "left"),
    [(10, "", 1), (9, "", 2), (8, "", 3), (7, "", 4), (10, "Eternal Warrior", 4)],
)
def test_instant_death_is_graded(strength, rules, left):
    blue, shot = unit("Targets", W=5, rules=rules), 'Attackers shoots Targets at 20": hit 6, wound 6'
    report = legal(unit("Attackers", kit="gun"), blue, "round 1", shot, header=gun(strength))
    assert report.state.models["Tman"].wounds == left


def test_fleet_infantry_move_8_and_run_16():
    for line, faults in (('moves 8"', 0), ('moves 9"', 1), ('runs 16"', 0), ('runs 17"', 1)):
        assert (
            len(play(unit("Runners", rules="Fleet"), "", "round 1", f"Runners {line}").violations) == faults
        )


def test_five_marines_have_ten_attacks_when_they_assault_and_five_when_assaulted():
    lines = "round 1", 'Attackers charges Targets at 5"'
    for own, theirs, faults in ((10, 5, 0), (11, 5, 1), (10, 6, 1)):
        blows = (
            f"Attackers fights Targets: hit {dice([1] * own)}",
            f"Targets fights Attackers: hit {dice([1] * theirs)}",
        )
        assert len(play(unit("Attackers", 5), unit("Targets", 5), *lines, *blows).violations) == faults


@pytest.mark.parametrize(("inches", "rules", "evasion"), [(20, "Tank", 3), (20, "", 4), (12, "", 3)])
def test_the_evasion_of_a_moving_fast_skimmer(inches, rules, evasion):
    blue = unit("Falcon", kind="Fast Skimmer", rules=rules, Front=12)
    lines = "round 1", 'Falcon moves 8"', f'Attackers shoots Falcon at {inches}": hit 1'
    report = legal(unit("Attackers", kit="gun"), blue, *lines, header=gun())
    assert f"Evasion {evasion}" in rolls_for(report, "hit")[0].target_number.label


@pytest.mark.parametrize(
    ("guns", "fact", "faults"), [(4, "", 0), (5, "", 1), (3, ", dividing fire", 0), (4, ", dividing fire", 1)]
)
def test_a_stationary_tank_with_multi_targeting_2(guns, fact, faults):
    red = unit("Tank", kind="Tank", kit=", ".join(["gun"] * 5), rules="Multi-targeting (2)", Front=12)
    named = " and ".join(["gun", *(f"gun {number}" for number in range(2, guns + 1))])
    shot = f'Tank shoots Targets with {named} at 20"{fact}: hit {dice([1] * guns)}'
    assert len(play(red, unit("Targets"), "round 1", shot, header=gun()).violations) == faults


@pytest.mark.parametrize(("veil", "faults"), [(1, 0), (2, 1)])
def test_night_vision_rerolls_only_against_its_own_level(veil, faults):
    forces = unit("Attackers", kit="gun", rules="Night Vision"), unit("Targets", rules=f"Veiled ({veil})")
    shot = 'Attackers shoots Targets at 20": spotting 1+1>6+6, hit 1'
    assert len(play(*forces, "round 1", shot, header=gun()).violations) == faults


@pytest.mark.parametrize(("count", "faults"), [(5, 0), (6, 1)])
def test_five_terminators_fill_a_bunker_for_ten(count, faults):
    red = unit("Terminators", count, Size=2) + "unit:\nBunker (Fortification, AV 14, Capacity 10)\n"
    assert len(play(red, "", "Terminators embarks on Bunker").violations) == faults


@pytest.mark.parametrize(("points", "faults"), [(2, 0), (1, 1)])
def test_ordnance_takes_two_fire_points(points, faults):
    red = unit("Gunners", kit="gun", rules="Multi-targeting (1)")
    red += f"unit:\nBunker (Fortification, AV 14, Capacity 10, Fire points {points})\n"
    lines = "Gunners embarks on Bunker", "round 1", 'Gunners shoots Targets at 10": hit 1'
    assert len(play(red, unit("Targets"), *lines, header=gun(traits="Ordnance 1")).violations) == faults


def test_kill_points_go_by_each_started_step_of_cost():
    assert [charts.kill_points(cost, 1) for cost in (0, 40, 41, 80)] == [1, 1, 2, 2]
    assert [charts.kill_points(101, roll) for roll in range(1, 7)] == [3, 3, 3, 3, 2, 2]


def test_a_derived_ruleset_changes_what_a_rule_includes_and_leaves_the_original_alone():
    changes = Declarations()
    declare_rule(changes, SPECIAL_RULE, "Damage", "Vehicle", "Fearless (3)")
    derived = RULESET.derive("bolder", "Bolder", "1", [changes])
    assert [abilities_of(rules, ("Vehicle",)).can(Can.FEARLESS) for rules in (derived, RULESET)] == [3, 2]


def test_an_alias_takes_an_argument():
    found = RULESET.abilities.find(("special rule",), "Mastery Level (2)")
    assert (found.name, found.x) == ("Psyker", 2)
