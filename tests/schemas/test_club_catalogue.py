import re
from pathlib import Path

import pytest

from battlelog_events.formats.files import read_club_file
from battlelog_schemas.catalogue.necromunda import load
from battlelog_schemas.errors import BadInput

DOCUMENTED = re.search(
    r"```toml\n(.*?)```",
    (Path(__file__).parents[2] / "docs/reference/catalogue.md").read_text(encoding="utf-8"),
    re.S,
)[1]


@pytest.fixture
def club(tmp_path):
    def saved(text, encoding="utf-8"):
        (tmp_path / "catalogue.toml").write_bytes(text.encode(encoding))
        return load(read_club_file(tmp_path))

    return saved


def test_without_a_file_the_catalogue_is_the_built_in_one(tmp_path):
    assert load(read_club_file(tmp_path)) is load(read_club_file(tmp_path / "absent")) is load()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_documented_example(club, encoding):
    catalogue = club(DOCUMENTED.replace("\n", "\r\n"), encoding)
    queen = catalogue.fighter("Escher", "Queen")
    assert (queen.cost, queen.profile["WS"], queen.source, queen.page) == (130, 3, "club", None)
    assert catalogue.fighter(None, "totem warrior").gang == "Ratskins"
    assert catalogue.weapon("Muskets").profiles[0].stats["range_long"] == 24
    assert catalogue.weapon("stub gun").ammunition("tracer rounds").cost == 5
    assert catalogue.weapon("stub gun").ammunition("dum-dum rounds").cost == 5
    assert catalogue.gear("rat hide").stats == {"save": 6}
    assert load().fighter("Escher", "Queen").cost == 125


def test_an_override_replaces_its_entry_under_every_name(club):
    catalogue = club("[weapons.Bolter]\ncost = 60\n[weapons.flail]\ncost = 1")
    assert catalogue.weapon("boltgun").cost == catalogue.weapon("bolter").cost == 60
    assert [weapon.cost for weapon in catalogue.weapons() if weapon.name in ("boltgun", "flail")] == [1, 60]
    assert catalogue.weapon("flail", "Enforcers").cost == 1


def test_one_profile_can_be_changed(club):
    low, maximal = (
        club('[weapons."plasma gun".profiles.Maximal]\ntraits = ["Scarce"]').weapon("plasma gun").profiles
    )
    assert (low.traits, maximal.traits) == (("Rapid Fire (1)", "Scarce"), ("Scarce",))
    assert maximal.stats["strength"] == 7


def test_cells_and_traits_as_people_type_them(club):
    text = """[weapons.lasgun]
    stats = '6” s×3 – –1 +1 - 1 4+'
    traits = ['rapid fire 1', 'blast (3”)', 'Wobbly']"""
    [profile] = club(text).weapon("lasgun").profiles
    assert list(profile.stats.values()) == [6, "Sx3", None, -1, "S+1", None, 1, 4]
    assert profile.traits == ("Rapid Fire (1)", 'Blast (3")', "Wobbly")


def test_a_choice_in_any_case_and_a_number_in_quotes(club):
    respirator = club("[gear.respirator]\nkind = 'Field Armor'\ncost = '7'").gear("respirator")
    assert (respirator.kind, respirator.cost) == ("field armour", 7)


def test_the_file_is_read_once_and_again_after_an_edit(club, tmp_path):
    assert club("gear.respirator.cost = 1") is load(read_club_file(tmp_path))
    assert club("gear.respirator.cost = 22").gear("respirator").cost == 22


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n[weapons", "line 2|end of document"),
        ("a = " + "[" * 5000, "not valid TOML"),
        ("[wepons.x]", '"wepons" is not a section'),
        ("weapons = 3", "must be a table"),
        ("[weapons]\ncost = 3", '"cost" needs an entry'),
        ("[weapons.boltgun]\ncots = 3", 'weapons.boltgun: "cots" is not a key here. Did you mean "cost"'),
        ("[weapons.boltgun]\ncost = -3", "weapons.boltgun: .*>= 0.*cost"),
        ("[weapons.boltgun]\nprofiles = 3", "weapons.boltgun: profiles must be a table"),
        ("[weapons.shotgun.profiles.solid]\ntrait = []", 'Did you mean "traits"'),
        ("[weapons.shotgun]\ntraits = ['Blaze']", "each of its profiles"),
        ("[weapons.boltgun]\n[weapons.bolter]", "listed twice"),
        ("[weapons.boltgun]\nstats = '1 2 3'", "has 3 values. It needs 8"),
        ("[weapons.boltgun]\nstats = '12 24 +1 - four -1 2 6+'", '"four" is not a value for strength'),
        ("[weapons.boltgun]\nstats = '12 24 +1 - 4 -1 -2 6+'", '"-2" is not a value for damage'),
        ("[weapons.boltgnu]\ncost = 3", 'needs `class`.*Did you mean "boltgun"'),
        ("[weapons.musket]\nclass = 'basic'", "needs `stats`"),
        ("[weapons.musket]\nclass = 'rifle'", "Choose from: close combat, pistol"),
        ("[gear.'*']\nkind = 'wargear'", "needs a letter"),
        ("[gear.mesh]\nstats = { sav = 4 }", "Choose from: save, save_blast"),
        ("[fighters.Esher.Queen]\ncost = 1", 'Did you mean "Escher"'),
        ("[fighters.Escher.Queen]\nweapons = ['lasgnu']", 'Did you mean "lasgun"'),
        ("[fighters.Escher.Queen]\n[fighters.eschers.Queen]", "listed twice"),
    ],
)
def test_a_mistake_names_the_file_the_entry_and_the_cause(club, text, message):
    with pytest.raises(BadInput, match=f"catalogue.toml.*({message})"):
        club(text)
