import io
import json
import zipfile
from collections import Counter
from pathlib import Path

import pytest
import xlsxwriter

from battlelog_events.formats.rosters import read_roster
from battlelog_schemas.catalogue.necromunda import FIGHTER_KEYS
from battlelog_schemas.errors import BadInput
from battlelog_schemas.forces import Weapon, WeaponProfile

EXAMPLES = Path(__file__).parents[2] / "examples/rosters"
STATLINE = dict.fromkeys(FIGHTER_KEYS, "4+")
GUN = {
    "Rng S": '6"',
    "Rng L": '12"',
    "Acc S": "+2",
    "Acc L": "-",
    "Str": "3",
    "AP": "-",
    "D": "1",
    "Ammo": "4+",
}
TROOPER = {"WS": "3", "BS": "3", "S": "3", "T": "3", "W": "1", "I": "3", "A": "1", "Ld": "7", "Save": "5+"}
RIFLE = {"Range": '24"', "Strength": "3", "AP": "-", "Type": "Assault 1"}


def read(content):
    return read_roster(content.encode() if isinstance(content, str) else content, "roster")


def example(name):
    return read((EXAMPLES / name).read_bytes())


def selection(name, *children, kind="upgrade", number=1, cost=0, profiles=None):
    return {
        "name": name,
        "type": kind,
        "number": number,
        "costs": [{"name": "pts", "value": cost}],
        "selections": list(children),
        "profiles": [
            {
                "name": title,
                "characteristics": [{"name": label, "$text": cell} for label, cell in cells.items()],
            }
            for title, cells in (profiles or {}).items()
        ],
    }


def new_recruit(system, *selections):
    return read(json.dumps({"roster": {"gameSystemName": system, "forces": [{"selections": selections}]}}))


def ganger(*children, **fields):
    return selection("Ganger", *children, kind="model", profiles={"Ganger": STATLINE}, **fields)


def arms(roster):
    return Counter((entry.type, *(weapon.name for weapon in entry.weapons)) for entry in roster.entries)


def test_yaktribe_entities_quantities_and_statuses():
    roster = example("iron-haulers.json")
    assert [(entry.name, entry.recovering) for entry in roster.entries] == [
        ('Dace "Rivets" Korr', False),
        ("Brand", False),
        ("Holt", False),
        ("Holt", True),
    ]
    assert roster.entries[3].items == ("Dum-Dum Ammo", "Stub Gun", "Stub Gun")
    assert (roster.gang, roster.rating, roster.entries[0].profile["W"]) == ("Orlock (HoI)", 520, 3)


@pytest.mark.parametrize(
    ("fighter", "message"),
    [
        ({"bs": "good"}, 'fighter 1: BS is "good"'),
        ({"equipment": [{"name": "Axe", "qty": "999999999"}]}, "fighter 1: cannot carry"),
        ({"equipment": [{"qty": 1}]}, "has no name"),
        ({"skills": "Dodge"}, '"skills" should be a list'),
        ({"status": "Dead"}, "no living fighters"),
    ],
)
def test_a_bad_yaktribe_fighter_is_named(fighter, message):
    with pytest.raises(BadInput, match=message):
        read(json.dumps({"gang": {"gangers": [{"name": "Tim", **fighter}]}}))


def test_a_spreadsheet_with_titles_several_kit_columns_and_a_total():
    roster = read(
        "The Haulers\nGang:;Orlock\n\nFighter;Rank;Weapon 1;Weapon 2;Armour;WP;Credits;Dead;Notes\n"
        "Holt;Gunner;stub gun x2;shotgun (solid, scatter);-;6+;1.085 cr\n"
        "Skiv;Gunner;;;;;;yes\nTotal;;;;;;1085"
    )
    (holt,) = roster.entries
    assert holt.items == ("stub gun", "stub gun", "shotgun (solid, scatter)")
    assert (roster.gang, holt.profile, holt.cost, holt.place) == ("Orlock", {"Wil": 6}, 1085, "line 5")
    assert 'These columns were not read: "Notes".' in roster.notes


def test_a_workbook_is_searched_for_the_visible_sheet_with_the_roster():
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        book.add_worksheet().write(0, 0, "Read me")
        old = book.add_worksheet()
        old.write_row(0, 0, ["Name", "Type", "T"])
        old.write_row(1, 0, ["Holt", "Gunner", 3])
        old.hide()
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["Name", "Type", "T"])
        sheet.write_row(1, 0, ["Holt", "Gunner", 4])
    assert read(file.getvalue()).entries[0].profile == {"T": 4}


@pytest.mark.parametrize(
    ("cell", "message"), [("C2", 'the cost is "#REF!"'), ("D2", '"#REF!" is the error of a formula')]
)
def test_an_error_cell_is_refused_and_not_taken_for_a_blank(cell, message):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["Name", "Type", "Cost", "Weapons"])
        sheet.write_row(1, 0, ["Holt", "Gunner"])
        sheet.write_formula(cell, "=#REF!", None, "#REF!")
    with pytest.raises(BadInput, match=f"row 2: {message}"):
        read(file.getvalue())


def test_an_error_cell_of_an_old_workbook_is_refused_too():
    with pytest.raises(BadInput, match='sheet "Gang", row 2: the cost is "#REF!"'):
        read(Path(__file__).with_name("error-cells.xls").read_bytes())


def test_a_row_of_units_is_no_fighter_and_a_soldier_is_not_sold():
    roster = read("name,type,cost,status\n,,(credits),-\nHolt,Gunner,45,Soldier\nKai,Gunner,45,Sold on")
    assert [entry.name for entry in roster.entries] == ["Holt"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("name,type,weapons\nHolt,Gunner,axe, maul", "line 2: has more cells than the header"),
        ("name,type,weapons\nHolt,Gunner,axe\n,,maul", "line 3: has no name and no type"),
        ("name,type,gang\nHolt,Gunner,Orlock\nVex,Gang Queen,Escher", "line 3: .* one gang"),
        ("player,opponent,result\nAnn,Bo,win", "is not a roster"),
        ('{"gang": {', "line 1: is not valid JSON"),
        ("[" * 100_000, "nests too deeply"),
        ("<roster>\n<forces>", "line 2: is not valid XML"),
        ("<catalogue/>", "holds a <catalogue>"),
        ('<!DOCTYPE roster [<!ENTITY a "b">]><roster name="&a;"/>', "entities"),
        ("<roster>" + "<a>" * 5_000 + "</a>" * 5_000 + "</roster>", "nests deeper"),
        (b"PK\x03\x04 and no more", "damaged"),
        ("  ", "is empty"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_bad_file_is_refused_with_its_place_and_cause(content, message):
    with pytest.raises(BadInput, match=f"^roster.*{message}"):
        read(content)


def test_a_battlescribe_gang_reads_the_same_zipped_or_in_utf_16():
    content = (EXAMPLES / "sump-pilgrims.ros").read_text()
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("gang.ros", content)
        archive.writestr("__MACOSX/._gang.ros", "x")
    roster = read(content)
    assert roster == read(file.getvalue()) == read(content.encode("utf-16"))
    leader, wick = roster.entries
    assert (leader.name, leader.type, leader.cost) == ("Father Soot", "Leader", 125)
    assert (leader.items, leader.skills, list(leader.profile)) == (
        ("Flak Armour",),
        ("Bull Charge",),
        [*STATLINE, "Sv"],
    )
    assert (
        wick.weapons[0].profiles[0].stats.items() >= {"range_long": 2, "strength": "S+1", "ap": None}.items()
    )


def test_campaign_selections_are_not_kit():
    injuries = selection("Lasting Injury", selection("[52] Eye Injury"))
    character = selection("Character", selection("Recovery"), selection("Experience", number=4), injuries)
    killed = selection("Lasting Injury", selection("[66] Memorable Death"))
    roster = new_recruit(
        "Necromunda", ganger(character, selection("+1 BS"), selection("Specialist")), ganger(killed)
    )
    (entry,) = roster.entries
    assert (entry.type, entry.items, entry.injuries, entry.recovering) == (
        "Ganger Specialist",
        (),
        ("Eye Injury",),
        True,
    )


def test_nested_ammunition_stays_on_its_weapon_and_a_beast_keeps_its_own_kit():
    rounds = selection("Dumdum", profiles={"Stub Gun - Dumdum": GUN})
    guns = selection("Stub Gun", rounds, selection("Master-Crafted"), number=2, profiles={"Stub Gun": GUN})
    beast = selection("Hound", selection("Jaws"), kind="model", cost=100, profiles={"Hound": STATLINE})
    owner, hound = new_recruit("Necromunda", ganger(beast, guns, cost=50)).entries
    assert [(weapon.name, *(each.name for each in weapon.profiles)) for weapon in owner.weapons] == [
        ("Stub Gun (master-crafted)", "standard", "Dumdum")
    ] * 2
    assert (owner.items, owner.cost, hound.items, hound.cost) == ((), 50, ("Jaws",), 100)


def test_an_army_has_an_entry_a_model_with_printed_weapons():
    roster = example("ridge-patrol.ros")
    assert roster.rules == "sixth-edition"
    assert arms(roster) == {("Rifleman", "Ridge Rifle"): 4, ("Corporal", "Mattock", "Ridge Rifle"): 1}
    corporal = roster.entries[-1]
    assert (corporal.unit, corporal.cost, corporal.profile["Sv"]) == ("Rifle Squad", 16, 5)
    assert corporal.weapons[0] == Weapon(
        "Mattock", (WeaponProfile("", {"range": None, "strength": "S+1", "ap": 4}, ("Melee",)),)
    )


def test_a_squad_lends_its_statlines_and_a_paid_weapon_goes_to_one_trooper():
    squad = selection(
        "Squad",
        selection("Sergeant", kind="model"),
        selection("Melter", cost=10, profiles={"Melter": RIFLE}),
        selection(
            "Troopers", selection("Rifle", number=3, profiles={"Rifle": RIFLE}), kind="model", number=3
        ),
        selection("Pistol and Sword", profiles={"Pistol": RIFLE, "Sword": RIFLE}),
        kind="unit",
        profiles={"Trooper": TROOPER, "Sergeant": TROOPER | {"Ld": "8"}},
    )
    roster = new_recruit("Warhammer 40,000 7th Edition", squad)
    assert [entry.profile["Ld"] for entry in roster.entries] == [8, 7, 7, 7]
    assert arms(roster) == {
        ("Sergeant", "Pistol", "Sword"): 1,
        ("Troopers", "Rifle", "Melter", "Pistol", "Sword"): 1,
        ("Troopers", "Rifle", "Pistol", "Sword"): 2,
    }


@pytest.mark.parametrize("system", ["Warhammer 40,000 10th Edition", "Age of Sigmar"])
def test_another_game_is_refused_by_name(system):
    with pytest.raises(BadInput, match=f"is a roster for {system}"):
        new_recruit(system, selection("Hero", kind="model", profiles={"Hero": TROOPER}))


def test_too_many_models_are_refused():
    for system, statline in (("Necromunda", STATLINE), ("Warhammer 40k", TROOPER)):
        with pytest.raises(BadInput, match="limit of 2,000 models"):
            new_recruit(system, selection("Horde", kind="model", number=10**8, profiles={"Horde": statline}))


def test_the_real_necron_army_has_every_weapon_on_its_bearer(shared):
    roster = read((shared / "data/rosters/battlescribe-necrons.rosz").read_bytes())
    assert arms(roster) == {
        ("Necron Overlord", "Warscythe"): 1,
        ("Necron Lord", "Gauntlet of Fire"): 2,
        ("Lychguard", "Warscythe"): 10,
        ("Necron Immortal", "Gauss Blaster"): 20,
        ("Necron Warrior", "Gauss Flayer"): 40,
        ("Necron Monolith", "Eternity Gate", *["Gauss Flux Arc"] * 4, "Particle Whip"): 1,
    }
    assert len({entry.unit for entry in roster.entries}) == 8
    assert sum(entry.cost for entry in roster.entries) == roster.rating == 1845


def test_the_real_heresy_army_has_every_weapon_on_its_bearer(shared):
    roster = read((shared / "data/rosters/battlescribe-heresy.ros").read_bytes())
    assert (
        arms(roster).items()
        >= {
            ("Secutarii Hoplite", "Arc Lance"): 18,
            ("Secutarii Alpha", "Arc Lance"): 2,
            ("Secutarii Alpha", "Galvanic Caster"): 1,
            ("Thallax", "Lightning gun"): 3,
            ("Tech-thrall", "Las-lock"): 10,
            ("Castellax class Battle-automata", "Mauler Bolt Cannon", "Bolter", "Bolter"): 1,
            ("Adept", "Conversion Beamer", "Laspistol", "Power axe"): 1,
        }.items()
    )
    assert all(entry.profile for entry in roster.entries)
    assert sum(entry.cost for entry in roster.entries) == roster.rating == 1715


def test_the_real_8th_edition_army_is_refused(shared):
    with pytest.raises(BadInput, match="8th Edition"):
        read((shared / "data/rosters/battlescribe-8th-not-zipped.rosz").read_bytes())
