"""Building a model from a roster's entry, and the advice on a whole gang."""

import pytest
from hypothesis import given, strategies as st

from battlelog_projections.rosters import check_roster
from battlelog_projections.rules.necromunda.ruleset import RULESET
from battlelog_schemas.catalogue.necromunda import FIGHTER_KEYS
from battlelog_schemas.errors import BadInput
from battlelog_schemas.forces import Weapon, WeaponProfile
from battlelog_schemas.roster import Roster, RosterEntry

STATLINE = dict.fromkeys(FIGHTER_KEYS, 4)


def gunner(*items, **fields):
    return RULESET.build_model("Orlock", RosterEntry("Holt", "Gunner", items=items, **fields))


def arms(model):
    return [
        ":".join([weapon.name, *filter(None, (p.name for p in weapon.profiles))]) for weapon in model.weapons
    ]


def advice(gang, *fighters, budget=None):
    lines = (fighter.split(";") for fighter in fighters)
    entries = tuple(RosterEntry("Tim", kind, items=tuple(items)) for kind, *items in lines)
    return " ".join(check_roster(Roster(gang, entries=entries), None, budget).advice)


@pytest.mark.parametrize(
    ("written", "name"), [("Cawdor (HoF)", "Cawdor"), ("house cawdor", "Cawdor"), ("Rats", "Rats")]
)
def test_gang_names(written, name):
    assert RULESET.gang_name(written) == name


def test_the_type_gives_profile_and_rules_and_stated_values_win():
    model = gunner(profile={"BS": 2})
    assert (model.profile["BS"], model.profile["WS"], model.weapons, model.gear) == (2, 4, (), ())
    assert "Gang Fighter (Ganger)" in model.rules


def test_kit_that_comes_with_a_type_is_free_but_must_be_listed():
    bare, listed = (
        RULESET.build_model("Orlock", RosterEntry("Jo", "Wrecker", items=items))
        for items in [(), ("jump booster",)]
    )
    assert (len(bare.gear), len(listed.gear), listed.cost) == (0, 1, bare.cost)


@pytest.mark.parametrize("kind", ["Leader", "Gang Leader", "Road Captain (Leader)"])
def test_a_generic_type_takes_the_gangs_rules_and_keeps_its_statline(kind):
    model = RULESET.build_model("Orlock", RosterEntry("Tony", kind, STATLINE))
    assert (model.profile, model.unknown) == (STATLINE, ())
    assert "Gang Leader" in model.rules


def test_a_full_statline_needs_no_known_type():
    assert RULESET.build_model("Orlock", RosterEntry("Tim", "Rat King", STATLINE)).unknown == ("Rat King",)
    assert RULESET.build_model(None, RosterEntry("Tim", "", STATLINE)).unknown == ()


@pytest.mark.parametrize(
    ("gang", "kind", "message"),
    [
        ("Orlock", "Guner", 'Did you mean "Gunner"'),
        ("Orlock", "", "needs a fighter type"),
        (None, "Juve", "Name the gang"),
    ],
)
def test_no_type_and_no_statline_is_refused(gang, kind, message):
    with pytest.raises(BadInput, match=f"line 7: .*{message}"):
        RULESET.build_model(gang, RosterEntry("Tim", kind, place="line 7"))


@pytest.mark.parametrize(
    ("items", "weapons"),
    [
        ("shotgun", ["shotgun:solid:scatter"]),
        ("Shotgun - Solid/Scatter", ["shotgun:solid:scatter"]),
        ("Shotgun - Scatter;Shotgun - Solid", ["shotgun:solid:scatter"]),
        ("Inferno ammo (shotgun);shotgun", ["shotgun:solid:scatter:inferno"]),
        ("Grenade Launcher w/Frag+Krak", ["grenade launcher:frag:krak"]),
        ("grenade launcher;Frag Grenades", ["grenade launcher:frag:krak", "frag grenade"]),
        ("Heavy Stubber*", ["heavy stubber"]),
        ("Polearm/autogun", ["polearm/autogun:polearm:autogun"]),
        ("Plasma/Stub Combi-pistol", ["combi-pistol (stub/plasma):stub:plasma"]),
        ("2x stub gun", ["stub gun"] * 2),
        ("stub gun x2", ["stub gun"] * 2),
        ("2 Stub Guns", ["stub gun"] * 2),
        ("stub gun (x2)", ["stub gun"] * 2),
        ("Dum-Dum Ammo;axe;stub gun;stub gun", ["axe", "stub gun:dum-dum", "stub gun:dum-dum"]),
        ("Stub Gun - Dumdum rounds;stub gun", ["stub gun:dum-dum"]),
        ("stub gun;stub gun with dum-dum rounds", ["stub gun", "stub gun:dum-dum"]),
        ("mesh armour and axe", ["axe"]),
    ],
)
def test_kit_as_rosters_write_it(items, weapons):
    model = gunner(*items.split(";"))
    assert (arms(model), model.unknown) == (weapons, ())


@given(st.permutations(["acid rounds", "shotgun", "stub gun", "dum-dum rounds", "mesh armor"]))
def test_the_order_of_kit_does_not_matter(items):
    assert sorted(arms(gunner(*items))) == ["shotgun:solid:scatter:acid", "stub gun:dum-dum"]


@pytest.mark.parametrize(
    "items", [["Master-crafted axe"], ["Axe (master crafted)"], ["Master-Crafted", "axe"]]
)
def test_master_crafting_is_a_trait(items):
    (axe,) = gunner(*items).weapons
    assert (axe.name, axe.profiles[0].traits[-1]) == ("axe", "Master-Crafted")


def test_an_accessory_is_gear():
    model = gunner("Lasgun w/ hotshot las pack", "Telescopic Sight")
    assert sorted(gear.name for gear in model.gear) == ["hotshot las pack", "telescopic sight"]


@pytest.mark.parametrize("item", ["Autogunn", "Autogun (relic)", "flamer cannon", "Master-Crafted"])
def test_an_unknown_item_is_kept_as_written_and_never_guessed(item):
    model = gunner(item, "axe", "maul")
    assert (arms(model), model.unknown) == (["axe", "maul"], (item,))


def test_a_skill_listed_as_equipment_is_a_skill():
    model = gunner("Nerves of Steel")
    assert (model.skills, model.unknown) == (("Nerves of Steel",), ())


def test_unknown_skills_and_types_are_reported_with_their_own_kind_of_match():
    entry = RosterEntry("Tim", "Guner", STATLINE, skills=("Nerves of Steal", "Bull Charge"))
    report = check_roster(Roster("Orlock", entries=(entry,)), None)
    assert report.unknown == {"Guner": "Gunner", "Nerves of Steal": "Nerves of Steel"}
    assert report.models[0].skills == entry.skills


def test_the_cost_is_the_rosters_else_the_catalogues():
    # Gunner 45, two stub guns at 5, and their ammunition once, at 5.
    assert gunner("2x stub gun", "dum-dum rounds").cost == 60
    assert gunner("axe", cost=7).cost == 7


def test_a_printed_profile_wins_under_the_catalogues_names():
    solid = WeaponProfile("Solid slug", {"strength": 5, "ap": "see text"}, ("knockback",))
    (shotgun,) = gunner(weapons=(Weapon("SHOTGUN", (solid,)),)).weapons
    usual = gunner("shotgun").weapons[0].profiles
    assert shotgun.profiles == (
        WeaponProfile("solid", usual[0].stats | {"strength": 5}, ("Knockback",)),
        usual[1],
    )


def test_printed_traits_are_read_despite_an_old_name_or_a_missing_comma():
    printed = {"axe": ("Disarm Melee",), "laspistol": ("Pistol",)}
    model = gunner(
        weapons=tuple(Weapon(name, (WeaponProfile(traits=each),)) for name, each in printed.items())
    )
    assert [weapon.profiles[0].traits for weapon in model.weapons] == [("Disarm", "Melee"), ("Sidearm",)]


def test_a_weapon_outside_the_catalogue_needs_a_readable_profile():
    lance, oddity = (
        Weapon(name, (WeaponProfile("", {"strength": cell}),)) for name, cell in [("Zap", 4), ("Odd", "?")]
    )
    model = gunner(weapons=(lance, oddity))
    assert (arms(model), model.unknown) == (["zap"], ("Odd",))


@pytest.mark.parametrize(
    ("gang", "legal", "illegal", "remark"),
    [
        ("Orlock", "Leader,Ganger", "Ganger", "exactly one Leader"),
        ("Orlock", "Leader,Champion,Juve,Wrecker", "Leader,Champion,Juve,Cyber-Mastiff", "outnumber"),
        ("Orlock", "Champion,Champion", "Champion,Champion,Champion", "at most 2 Champions"),
        ("Corpse Grinders", "Cutter,Cutter,Cutter", "Cutter,Cutter,Cutter,Cutter", "Champions, and has"),
        ("Orlock", "Grease Monkey", "Grease Monkey,Prize Fighter", "Reputation"),
        ("Helots", "Witch", "Witch,Witch", "one Witch"),
        ("Enforcers", "Palanite Captain,Patrolman,Patrolman", "Palanite Captain,Patrolman", "needs two"),
        ("Enforcers", "Badzone Captain,Badzone Lawman", "Badzone Captain,Patrolman", "only Badzone"),
        ("Enforcers", "Badzone Captain,Badzone Lawman", "Badzone Lawman", "need a Badzone Captain"),
        (
            "Orlock",
            "Leader;heavy stubber;axe;frag grenades;digi-laser",
            "Leader;heavy stubber;axe;maul",
            "4 slots",
        ),
        ("Orlock", "Leader;axe;maul;flail", "Leader;axe;maul;flail;dirtbike", "limit is 2"),
        ("Genestealers", "Neophyte;4x autopistol;third arm", "Neophyte;4x autopistol", "slots"),
        ("Orlock", "Gunner Specialist;flamer", "Gunner;flamer", "cannot take special"),
        ("Orlock", "Gunner", "Gang Sister", "a type of Escher"),
        ("Orlock", "Wrecker;jump booster", "Wrecker", "comes with jump booster"),
        ("Orlock", "Gunner;shotgun;acid rounds", "Gunner;acid rounds", "no weapon carried can fire"),
    ],
)
def test_advice(gang, legal, illegal, remark):
    assert remark not in advice(gang, *legal.split(","))
    assert remark in advice(gang, *illegal.split(","))


def test_advice_on_the_budget():
    assert "budget" not in advice("Orlock", "Gunner", budget=45)
    assert "1 over the budget" in advice("Orlock", "Gunner", budget=44)
    assert "may be higher" in advice("Orlock", "Gunner;zap gun", budget=45)
