import re
import subprocess
import sys
from collections import Counter

import pytest

from battlelog_schemas.catalogue.names import key
from battlelog_schemas.catalogue.necromunda import FIGHTER_KEYS, data_files, load
from battlelog_schemas.forces import Gear, Weapon, WeaponProfile

CATALOGUE = load()
PROFILES = [(weapon, profile) for weapon in CATALOGUE.weapons() for profile in weapon.profiles]


def test_the_book_has_73_fighter_types_in_13_gangs():
    companions = ("Beast", "Brute", "Hanger-on", "Vehicle")
    types = Counter(
        fighter.gang
        for fighter in CATALOGUE.fighters()
        if fighter.source == "book" and fighter.category not in companions and not fighter.type[-1].isdigit()
    )
    assert list(types.values()) == [6, 6, 7, 6, 8, 6, 11, 4, 3, 4, 4, 5, 3]
    assert types.total() == 73


def test_the_traits_are_the_64_of_the_index_and_five_more():
    names = {trait.partition(" (")[0] for trait in data_files.traits()}
    assert len(names - {"Master-Crafted", "Esoteric", "Haemophagic", "Lance-Bomb", "Unconfirmed"}) == 64


def test_every_trait_is_a_known_spelling():
    assert {trait for _, profile in PROFILES for trait in profile.traits} <= set(data_files.traits())


def test_every_entry_has_a_page_or_is_marked_as_outside():
    entries = [*CATALOGUE.gangs(), *CATALOGUE.fighters(), *CATALOGUE.weapons(), *CATALOGUE.all_gear()]
    entries += [profile for _, profile in PROFILES]
    marks = {(entry.source, entry.page in range(105, 486)) for entry in entries}
    assert marks == {("book", True), ("outside", False)}


def test_every_weapon_cell_is_plausible():
    for weapon, profile in PROFILES:
        short, long, acc_short, acc_long, strength, ap, damage, ammo = profile.stats.values()
        assert ("Melee" in profile.traits) == ("E" in (short, long)), weapon.name
        assert ("Template" in profile.traits) == (long == "T"), weapon.name
        assert "Versatile" not in profile.traits or (short == "E" and long > 0), weapon.name
        assert not isinstance(short, int) or short < long, weapon.name
        assert {acc_short, acc_long} <= {None, -2, -1, 1, 2}, weapon.name
        assert re.fullmatch(r"None|[1-9]|10|S(\+[1-4])?|\*", str(strength)), weapon.name
        assert ap in (None, "*", 1, -1, -2, -3, -4), weapon.name
        assert damage in (None, 1, 2, 3), weapon.name
        assert ammo in (None, "*", 2, 3, 4, 5, 6), weapon.name


def test_a_gangs_own_fighters_have_twelve_integers():
    for fighter in CATALOGUE.fighters():
        if fighter.category in ("Leader", "Champion", "Prospect", "Ganger", "Juve"):
            assert tuple(fighter.profile) == FIGHTER_KEYS
            assert all(value in range(1, 13) for value in fighter.profile.values()), fighter.type


def test_built_in_kit_is_in_the_catalogue():
    for fighter in CATALOGUE.fighters():
        assert [CATALOGUE.weapon(name).name for name in fighter.weapons] == list(fighter.weapons)
        assert [CATALOGUE.gear(name).name for name in fighter.gear] == list(fighter.gear)


def test_every_name_and_alias_finds_its_own_entry():
    for weapon in CATALOGUE.weapons():
        for name in (weapon.name, *weapon.aliases):
            assert CATALOGUE.weapon(name, weapon.gang) is weapon
            assert CATALOGUE.gear(name) is None
    for gear in CATALOGUE.all_gear():
        assert all(CATALOGUE.gear(name) is gear for name in (gear.name, *gear.aliases))
    for fighter in CATALOGUE.fighters():
        assert all(
            CATALOGUE.fighter(fighter.gang, name) is fighter for name in (fighter.type, *fighter.aliases)
        )


def test_no_row_hides_another_with_the_same_key():
    for files, section in ((data_files.WEAPON_FILES, "weapons"), (data_files.GEAR_FILES, "gear")):
        keys = [key(name) for file in files for name in data_files.section(file, section)]
        assert len(keys) == len(set(keys))


def test_a_boltgun_freezes_without_its_dashes_or_optional_ammunition():
    stats = {
        "range_short": 12,
        "range_long": 24,
        "acc_short": 1,
        "strength": 4,
        "ap": -1,
        "damage": 2,
        "ammo": 6,
    }
    expected = Weapon("boltgun", (WeaponProfile("", stats, ("Rapid Fire (1)",)),), 55)
    assert CATALOGUE.weapon("boltgun").freeze() == expected


def test_ammunition_adds_its_profile_and_its_price():
    stub_gun = CATALOGUE.weapon("stub gun")
    loaded = stub_gun.freeze([stub_gun.ammunition("Dum-Dum Ammo")])
    assert ([profile.name for profile in loaded.profiles], loaded.cost) == (["", "dum-dum"], 10)
    assert CATALOGUE.weapon("lasgun").ammunition("dum-dum rounds") is None
    assert CATALOGUE.weapon("shotgun").ammunition("solid") is None


def test_fighters_and_gear_freeze():
    assert CATALOGUE.gear("Flak Armor").freeze() == Gear("flak armour", {"save": 6, "save_blast": 5}, cost=10)
    prime = CATALOGUE.fighter("Van Saar", "Prime").freeze("Ada")
    assert (prime.name, prime.type, prime.profile["BS"], prime.gear) == ("Ada", "Prime", 2, ())
    assert "Group Activation (2)" in prime.rules


@pytest.mark.parametrize(
    ("name", "stat", "value"),
    [
        ("chainsword", "strength", "S"),
        ("power knife", "strength", "S+1"),
        ("chainaxe", "ap", -1),
        ("servo-claw", "strength", "S+2"),
        ("thunder hammer", "ap", -1),
        ("maul", "ap", 1),
        ("two-handed hammer", "damage", 3),
        ("heavy rock saw", "strength", "S+3"),
        ("needle pistol", "strength", None),
        ("renderiser", "range_long", "E"),
        ("combi-melta", "range_long", 24),
        ("sawn-off shotgun", "ammo", 6),
        ("frag grenade", "range_long", "Sx3"),
    ],
)
def test_where_the_armouries_disagree(name, stat, value):
    assert CATALOGUE.weapon(name).profiles[0].stats[stat] == value


def test_a_gangs_own_row_wins_for_that_gang_alone():
    gangs = ("Enforcers", "Chaos Helots", "Orlock", "nobody", None)
    strengths = [CATALOGUE.weapon("flail", gang).profiles[0].stats["strength"] for gang in gangs]
    assert strengths == ["S+1", "S+1", "S", "S", "S"]


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("Heavy Stubber*", "heavy stubber"),
        ("BOLTER", "boltgun"),
        ("Las-Gun", "lasgun"),
        ("Frag Grenades", "frag grenade"),
        ("“Nightshade” Chem Thrower", "nightshade chem-thrower"),
        ("Beak & Talons", "beak and talons"),
        ("Polearm / Autogun *", "polearm/autogun"),
    ],
)
def test_spellings(written, name):
    assert CATALOGUE.weapon(written).name == name


@pytest.mark.parametrize("name", ["", "*", "s", "boltgnu", "bolt", "specialist"])
def test_nothing_is_guessed(name):
    found = CATALOGUE.weapon(name), CATALOGUE.gear(name), CATALOGUE.gang(name), CATALOGUE.fighter(None, name)
    assert found == (None, None, None, None)


@pytest.mark.parametrize(
    ("gang", "written", "expected"),
    [
        ("Cawdor (HoF)", "Redemptionist Brethren", "Redemptionist"),
        ("House Orlock", "Leader", "Road Captain"),
        ("Escher", "Escher Gang Queen", "Gang Queen"),
        (None, "gang queen", "Gang Queen"),
        ("Orlock", "Gang Queen", "Gang Queen"),
        ("Orlock", "Specialist", "Gunner Specialist"),
        ("Venators", "Hunter 3 (Specialist)", "Hunter 3 Specialist"),
        (None, "Leader", None),
        (None, "Psychic Familiar", None),
        ("Slave Ogryns", "Ogryn Specialist", None),
        ("Delaque", "Ghost Psyker", None),
    ],
)
def test_finding_a_fighter(gang, written, expected):
    found = CATALOGUE.fighter(gang, written)
    assert (found and found.type) == expected


@pytest.mark.parametrize(
    ("gang", "written", "type", "cost", "rule"),
    [
        ("Delaque", "Master of Shadow Psyker", "Master of Shadow", 130, "Unsanctioned Psyker"),
        ("Delaque", "Delaque Phantom (Psyker)", "Phantom", 115, "Psychoteric Mastery"),
        (None, "Nacht-Ghul Psyker", "Nacht-Ghul", 140, "Psychoteric Mastery"),
        ("Genestealer Cult", "Hybrid Acolyte Early Gen", "Hybrid Acolyte", 130, "Third Arm"),
        ("Genestealer Cult", "Neophyte (Early Generation)", "Neophyte", 90, "Third Arm"),
    ],
)
def test_an_upgrade_after_a_type_adds_its_cost_and_rules(gang, written, type, cost, rule):
    upgraded = CATALOGUE.fighter(gang, written)
    assert (upgraded.type, upgraded.cost, rule in upgraded.rules) == (type, cost, True)
    assert rule not in CATALOGUE.fighter(gang, type).rules


def test_a_specialist_may_use_more_weapons():
    gunner, specialist = (CATALOGUE.fighter("Orlock", name) for name in ("Gunner", "Gunner Specialist"))
    assert set(specialist.classes) - set(gunner.classes) == {"special", "heavy"}
    assert specialist.rules == ("Gang Fighter (Ganger)", "Tools of the Trade", "Specialist")


def test_only_the_files_that_are_needed_are_parsed():
    script = """
from battlelog_schemas.catalogue.necromunda import load, data_files
catalogue = load()
catalogue.fighter("Escher", "Gang Queen"), catalogue.weapon("boltgun", "Escher")
print(data_files._read.cache_info().currsize)
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "3"
