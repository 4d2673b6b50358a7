"""Kit, injuries and beasts as real rosters write them."""

from itertools import permutations

import pytest

from battlelog_projections.rosters import check_roster
from battlelog_schemas.catalogue.necromunda import FIGHTER_KEYS
from battlelog_schemas.forces import Weapon, WeaponProfile
from battlelog_schemas.roster import Roster, RosterEntry


def report(*items, **fields):
    return check_roster(
        Roster("Orlock", entries=(RosterEntry("Holt", "Gunner", items=items, **fields),)), None
    )


def kit(*items):
    """Each weapon with its named profiles, then each piece of gear with its weapon."""
    (model,) = report(*items).models
    assert model.unknown == ()
    weapons = [":".join([each.name, *(p.name for p in each.profiles if p.name)]) for each in model.weapons]
    return weapons + ["@".join(filter(None, (each.name, each.weapon))) for each in model.gear]


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("Combat Shotgun-w/Salvo+Shredder", "combat shotgun:salvo:shredder"),
        ("Grenade Launcher-Smoke;grenade launcher", "grenade launcher:frag:krak:smoke"),
        ("grenade launcher;Grenade Launcher-Photon Ammo", "grenade launcher:frag:krak:photon flash"),
        ("grenade launcher;Plasma-Grenade Launcher", "grenade launcher:frag:krak:plasma"),
        ("autogun with exterminator", "autogun:exterminator"),
        ("Lasgun;Hotshot Lasgun Pack;laspistol", "lasgun;laspistol;hotshot las pack@lasgun"),
        ("Focusing Crystal-Las Pistol;laspistol", "laspistol;focusing crystal@laspistol"),
        ("lasgun;lasgun (telescopic sight)", "lasgun;lasgun;telescopic sight@lasgun 2"),
        ("lasgun w/ mono-sight and mesh armour", "lasgun;mesh armour;mono-sight@lasgun"),
        ("lasgun;mono-sight", "lasgun;mono-sight"),
        ("Motive Alpha;Carapace Armor - Light", "motive cyberteknika (alpha);light carapace armour"),
        ("two fighting knives", "fighting knife;fighting knife"),
        ("pair of axes;two handed hammer", "axe;axe;two-handed hammer"),
        ("boltgun (55);axe x2 (10¢);Maul - 10 credits", "boltgun;axe;axe;maul"),
        ("boltgun 55;axe [10c];maul (x2) ¢10", "boltgun;axe;maul;maul"),
        ("lasgun with frag grenades x2", "lasgun;frag grenade;frag grenade"),
        ("hotshot lasgun;Booby Trap - Frag", "frag trap;lasgun;hotshot las pack@lasgun"),
        ("Lobo Chip (Mundane Cl);Crew Front/Left", "lobo chip;weapon hardpoint"),
        ("2 axes and 2 mauls", "axe;axe;maul;maul"),
        ("axe x2 and maul", "axe;axe;maul"),
    ],
)
def test_an_item_is_read_by_its_parts(written, read):
    assert kit(*written.split(";")) == read.split(";")


@pytest.mark.parametrize("joint", [" ", " - ", "/", " + "])
def test_the_parts_come_in_any_order(joint):
    for parts in permutations(["stub gun", "dum-dum rounds", "las-projector", "master-crafted", "(40¢)"]):
        (model,) = report(joint.join(parts)).models
        (weapon,) = model.weapons
        assert [(p.name, p.traits[-1]) for p in weapon.profiles] == [
            ("", "Master-Crafted"),
            ("dum-dum", "Master-Crafted"),
        ]
        assert [(each.name, each.weapon) for each in model.gear] == [("las-projector", "stub gun")]
        assert (model.unknown, model.cost) == ((), 45 + 40)


@pytest.mark.parametrize(
    ("fields", "changed"),
    [
        ({"injuries": ("Eye Injury", "Out Cold")}, {"BS": 5}),
        ({"injuries": ("Humiliated x2", "54 Hobbled")}, {"Ld": 8, "Cl": 9, "M": 4}),
        ({"advancements": ("+1 BS", "Toughness", "W +1", "2x +1 S")}, {"BS": 3, "T": 4, "W": 2, "S": 5}),
        ({"skills": ("+1 Ballistic Skill",)}, {"BS": 3}),
        ({"injuries": ("Eye Injury", "Hand Injury"), "profile": {"BS": 5}}, {"BS": 5, "WS": 5}),
        (
            {"injuries": ("Eye Injury",), "profile": dict.fromkeys(FIGHTER_KEYS, 4)},
            dict.fromkeys(FIGHTER_KEYS, 4),
        ),
    ],
)
def test_injuries_and_advancements_change_the_figures_that_are_not_stated(fields, changed):
    (model,) = report(**fields).models
    assert (model.profile, model.unknown) == (report().models[0].profile | changed, ())


@pytest.mark.parametrize(
    ("fields", "remark"),
    [
        ({"injuries": ("Bad Knee",)}, '"Bad Knee" is not a known injury'),
        ({"profile": {"Sv": 5}}, "Sv 5 is not used"),
        ({"profile": {"BS": None}}, "the dash for BS"),
        (
            {"weapons": (Weapon("axe", (WeaponProfile("", {"ap": "see text"}),)),)},
            'the ap of axe is "see text"',
        ),
    ],
)
def test_what_is_printed_and_not_used_is_reported(fields, remark):
    assert remark in " ".join(report(**fields).advice)


def test_master_crafting_stays_with_its_own_weapon():
    (model,) = report("chainsword with master-crafted laspistol").models
    assert ["Master-Crafted" in weapon.profiles[0].traits for weapon in model.weapons] == [False, True]


def test_a_full_statline_may_lack_ballistic_skill_but_not_movement():
    (model,) = report(profile=dict.fromkeys(FIGHTER_KEYS, 4) | {"BS": None, "M": None}).models
    assert (model.profile["BS"], model.profile["M"]) == (None, 5)


def test_a_beast_in_the_kit_is_a_model_and_is_paid_for_once():
    found = report("2x Cyber-mastiff (90¢)")
    assert [(each.name, each.cost, each.unknown) for each in found.models] == [
        ("Holt", 45, ()),
        ("Cyber-Mastiff", 90, ()),
        ("Cyber-Mastiff 2", 90, ()),
    ]
    assert [weapon.name for weapon in found.models[1].weapons] == ["savage bite"]
    assert report("Cyber-mastiff", cost=145).cost == 145
