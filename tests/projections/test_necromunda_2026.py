"""The 2026 edition's catalogue, rosters, post-battle sheet and bots. Its rules are in tests/rules."""

from pathlib import Path
from random import Random

import pytest

import battlelog
from battlelog_pipelines.simulation.fault_injection import plant
from battlelog_pipelines.simulation.games import play_game
from battlelog_projections import notation_codec
from battlelog_projections.games import audit_records, game_from_bytes
from battlelog_projections.rules.necromunda_2026.abilities import OF_A_FIGHTER, OF_A_WEAPON
from battlelog_projections.rules.necromunda_2026.ruleset import RULESET
from battlelog_schemas.catalogue import necromunda_2026 as catalogue
from battlelog_schemas.errors import BadInput
from battlelog_schemas.roster import Roster, RosterEntry

ROOT = Path(__file__).parents[2]
FIXTURES = next(ROOT.glob("tests/**/n26-gang.csv")).parent
SIDES = """rules: N26
side Ash
  gang: House Escher
  Vex (Escher Gang Queen): boltgun
side Iron
  gang: Orlock
  Rask (Leader, W 1): axe
  Holt (Gunner): axe
  Dace (Greenhorn): stub gun
"""


def audited(text):
    return audit_records(game_from_bytes(text.encode(), "game.battle").records)


def test_every_name_in_the_catalogue_is_known_to_the_rules():
    gangs = catalogue.GANGS.values()
    types = [row for gang in gangs for row in gang.types.values()]
    rows = [row for each in catalogue.WEAPONS.values() for row in each.values()]
    rows += [row for gang in gangs for row in gang.weapons.values()]
    traits = {trait for row in rows for trait in row.profile("").traits}
    rules = {rule for owner in (*types, *gangs, *catalogue.GEAR.values()) for rule in owner.rules}
    kit = {item for row in types for item in row.kit} | {item.weapon for item in catalogue.GEAR.values()}
    assert len(gangs) == 19
    assert all(len(row.profile) == 13 for row in types)
    assert [name for name in traits if not RULESET.abilities.find(OF_A_WEAPON, name)] == []
    assert [name for name in rules if not RULESET.abilities.find(OF_A_FIGHTER, name)] == []
    assert [name for name in kit if name and not catalogue.item_name(name)] == []


def test_kit_is_read_by_its_parts_and_priced():
    items = ("Shotgun with solid & scatter ammo", "acid ammo", "lasgun (mono-sight)", "lucky spanner")
    model = RULESET.build_model("Escher", RosterEntry("Ivy", "Gang Sister Specialist", items=items))
    assert [each.name for each in model.weapons[0].profiles] == ["scatter ammo", "solid ammo", "acid ammo"]
    assert [(item.name, item.weapon) for item in model.gear] == [("mono-sight", "lasgun")]
    assert (model.cost, model.unknown) == (40 + 35 + 15 + 15 + 20, ("lucky spanner",))


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("vigilance assault shield", "Vigilance pattern assault shield"),
        ("polearm/autogun", "Cawdor polearm/autogun"),
        ("rivet cannon", "Krumper rivet cannon"),
        ("rock saw", "rock saw"),
        ("serrated axe", None),
        ("cannon", None),
    ],
)
def test_a_short_name_is_read_if_it_fits_one_item(written, meant):
    assert catalogue.item_name(written) == meant


@pytest.mark.parametrize(("gang", "price"), [("Cawdor", 40), ("Chaos Helots", 20)])
def test_a_gang_pays_its_own_price(gang, price):
    model = RULESET.build_model(gang, RosterEntry("Ezek", "Leader", items=("cult icon",)))
    assert model.gear[0].cost == price


def test_a_gang_has_its_own_version_of_a_weapon():
    jaws = [RULESET.build_model(None, RosterEntry("", kind)) for kind in ("Sumpkroc", "Psychoteric Wyrm")]
    assert [model.weapons[0].profiles[0].stats["strength"] for model in jaws] == ["S", "S+1"]


@pytest.mark.parametrize(
    ("kind", "cause"),
    [("Initiate", "several gangs"), ("House Hunter", "give Zed's M, BS"), ("Gang Sistr", "Gang Sister")],
)
def test_a_type_that_gives_no_profile_is_refused(kind, cause):
    with pytest.raises(BadInput, match=cause):
        RULESET.build_model(None, RosterEntry("Zed", kind))


def test_a_2026_roster_plays_under_its_own_rules():
    assert battlelog.roster(FIXTURES / "n26-gang.csv").rules == "necromunda-2026"
    text = (FIXTURES / "n26-shot.battle").read_text().replace("rules: necromunda", "rules: Necromunda 2026")
    game = game_from_bytes(
        text.encode(), "shot.battle", read_file=lambda name: ((FIXTURES / name).read_bytes(), name)
    )
    report = audit_records(game.records)
    assert (report.violations, report.state.models["Ivy"].status) == ([], "suppressed")


@pytest.mark.parametrize("figures", ["4+,5+,5+,5+", "4,5,5,5"])
def test_an_earlier_editions_roster_is_pointed_out(figures, tmp_path):
    (tmp_path / "old.csv").write_text(f"name,type,WS,Ld,Cl,Wil,Int\nRask,Road Captain,3,{figures}\n")
    (tmp_path / "game.battle").write_text("rules: N26\nside Slag\n  roster: old.csv\nside Ash\n")
    with pytest.raises(BadInput, match="before 2026"):
        battlelog.audit(tmp_path / "game.battle")


def test_earlier_kit_shows_an_earlier_edition():
    roster = Roster(entries=(RosterEntry("Ivy", "Gang Sister", items=("lasgun", "flak armour")),))
    assert "flak armour" in RULESET.roster_objection(roster)


def test_a_recovery_test_does_not_use_a_spyrers_second_activation():
    report = audited(f"""{SIDES}  Orr (Gunner); rules: Spyrer
round 1
priority: Ash 5, Iron 2
Vex shoots Orr with boltgun at 9": hit 3, ammo 3, wound 3, injury serious serious
Orr passes
Orr recovers: injury injured
Orr dashes 8"
""")
    assert report.violations == []


def test_a_changed_figure_is_not_taken_for_an_earlier_edition():
    report = audited(f"{SIDES}  Tod (Gunner, I 4, Cl 7): axe\n")
    assert report.state.profiles["Tod"].profile["I"] == 4


def test_the_manuals_game_is_legal():
    text = (ROOT / "docs" / "reference" / "necromunda-2026.md").read_text(encoding="utf-8").split("```")[1]
    report = audited(text)
    assert (report.violations, report.state.models["Dace"].status) == ([], "fled")


def test_two_injury_dice_are_not_read_as_one_and_a_finding_is_provisional():
    shot = 'Vex shoots Holt with boltgun at 9": hit 3, ammo 3, wound 3, injury serious'
    assert audited(f"{SIDES}{shot} injured\n").violations == []
    (violation,) = audited(f"{SIDES}{shot}\n").violations
    assert "provisional" in str(violation.rule)


def test_the_sheet_has_injuries_and_xp():
    report = audited(f"""{SIDES}detail: attacks
round 1
Vex shoots Rask with boltgun at 9": hit 3, ammo 3, wound 3, save 1, injury out out, lasting 66
round 2
Vex shoots Holt with boltgun at 9": hit 3, ammo 3, wound 3, injury serious serious
Holt recovers, helped by Dace: injury out injured
round 3
Vex shoots Dace with boltgun at 9": hit 3, ammo 3, wound 3, injury serious serious
result: Ash wins
Dace convalesces: succumb 2, lasting 51
""")
    lines = {line.name: (line.xp, line.effects, line.to_roll) for line in RULESET.post_battle_sheet(report)}
    assert report.violations == []
    assert lines == {
        "Vex": (1 + (2 + 1 + 1) + 1 + 1, [], None),
        "Rask": (1, ["dead"], None),
        "Holt": (1, [], None),
        "Dace": (2, ["BS one worse", "in Recovery"], None),
    }


def sheet_of(play, more=""):
    report = audited(f"{SIDES}{more}detail: casualties\nround 1\n{play}\n")
    return {line.name: line for line in RULESET.post_battle_sheet(report)}


@pytest.mark.parametrize(
    ("first", "xp"),
    [
        ("Vex shoots Holt -> Holt seriously injured", 2),
        ("Holt charges Vex\nVex strikes back at Holt -> Holt seriously injured", 1 + 2),
    ],
)
def test_a_victim_earns_xp_once_in_each_activation(first, xp):
    assert sheet_of(f"{first}\nVex finishes Holt -> Holt out of action")["Vex"].xp == 1 + xp


@pytest.mark.parametrize(
    ("subtype", "roll", "injury", "effects"),
    [
        ("Vehicle", 52, "Busted Sights", ["BS one worse", "in Recovery"]),
        ("Vehicle", 63, "Critical Damage", ["unusable until repaired"]),
        ("Vehicle", 61, "Captured", ["captured"]),
        ("Spyrer", 61, "Targeting Uplink Disruption", ["BS one worse", "in Recovery"]),
        ("Spyrer", 46, "Grievous Wound", ["in Recovery"]),
    ],
)
def test_the_sheet_uses_a_subtypes_own_injuries(subtype, roll, injury, effects):
    play = f"Vex shoots Orr -> Orr out of action\nresult: Ash wins\nOrr convalesces: lasting {roll}"
    orr = sheet_of(play, f"  Orr (Gunner); rules: {subtype}\n")["Orr"]
    assert (orr.lasting_injury, orr.effects) == (injury, effects)


def test_a_rosters_injuries_stop_at_the_limits():
    injuries = ("Head Injury", "Eye Injury", "Spinal Injury") * 5
    profile = RULESET.build_model("Escher", RosterEntry("Ivy", "Gang Sister", injuries=injuries)).profile
    assert (profile["Ld"], profile["BS"], profile["S"]) == (4, 6, 1)


@pytest.mark.parametrize(("earlier", "wrong"), [(", ammo 5", True), ("", False)])
def test_a_missing_ammo_roll_is_wrong_in_a_log_that_notes_them(earlier, wrong):
    shot = 'Vex shoots Holt with boltgun at 9": hit 1'
    report = audited(f"{SIDES}detail: attacks\nround 1\n{shot}{earlier}\nround 2\n{shot}\n")
    assert [each.rule.name for each in report.violations] == ["Ammo"] * wrong
    assert any("ammo roll" in gap.why for gap in report.gaps) != wrong


@pytest.mark.parametrize("seed", range(8))
def test_a_simulated_game_is_clean_and_a_planted_mistake_is_found(seed):
    records = play_game("necromunda-2026", f"accuracy {seed}")
    report = audit_records(records)
    assert report.violations == []
    assert game_from_bytes(notation_codec.to_text(records).encode(), "export.battle").records == records
    assert plant(report, Random(seed)).found()
