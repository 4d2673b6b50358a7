import pytest

from battlelog_projections.rosters import check_roster
from battlelog_projections.rules.necromunda.ruleset import RULESET
from battlelog_schemas.catalogue import ClubFile
from battlelog_schemas.catalogue.necromunda import ANY_GANG, data_files, lists, load
from battlelog_schemas.roster import Roster, RosterEntry

CATALOGUE = load()
RANKS = ("Leader", "Champion", "Prospect", "Ganger", "Juve")


def prices(gang, type):
    offers = lists.equipment_list(CATALOGUE.fighter(gang, type)).offers
    return {f"{offer.weapon}: {offer.item}".removeprefix("None: "): offer.cost for offer in offers}


def advice(gang, type, *items, skills=(), club=None):
    roster = Roster(gang, entries=(RosterEntry("Tim", type, items=items, skills=skills),))
    return [remark for remark in check_roster(roster, club).advice if remark.startswith("Tim")]


def test_every_offer_is_in_the_catalogue_under_its_own_name():
    found = [(fighter.gang, lists.equipment_list(fighter)) for fighter in CATALOGUE.fighters()]
    offers = {(gang, offer) for gang, each in found if each for offer in each.offers}
    for gang, offer in offers | {(None, offer) for offer in lists.trading_post()}:
        if offer.kind == "ammunition":
            assert CATALOGUE.weapon(offer.weapon).ammunition(offer.item).name == offer.item, offer
        elif offer.kind == "upgrade":
            assert CATALOGUE.weapon(offer.weapon).name == offer.weapon
        else:
            entry = CATALOGUE.weapon(offer.item) or CATALOGUE.gear(offer.item)
            assert (entry or CATALOGUE.fighter(gang, offer.item)).name == offer.item


def test_every_row_of_a_list_names_a_type_and_has_a_price_for_each_list():
    for gang in [ANY_GANG, *(gang.name for gang in CATALOGUE.gangs())]:
        file = data_files.gang_lists(gang)
        assert set(file["types"]) <= {fighter.type for fighter in CATALOGUE.fighters(gang)}
        assert all(len(line.split()) == len(file["lists"]) for line in file.get("prices", {}).values())


def test_every_gang_fighter_has_a_list_and_all_but_a_few_have_skill_sets():
    fighters = [fighter for fighter in CATALOGUE.fighters() if fighter.category in RANKS]
    assert all(len(lists.equipment_list(fighter).offers) > 10 for fighter in fighters)
    access = {fighter.type: (fighter.gang, lists.skill_access(fighter)) for fighter in fighters}
    without = {
        type for type, (gang, sets) in access.items() if not sets and gang not in ("Venators", "Outcasts")
    }
    assert without == {"Ogryn", "Lobo"}


def test_every_skill_set_is_listed_and_the_rules_know_its_six_skills():
    for access in filter(None, map(lists.skill_access, CATALOGUE.fighters())):
        assert {*access.primary, *access.secondary} <= set(lists.skill_sets())
    known = {each.name for each in RULESET.abilities.definitions.values() if each.kind == "skill"}
    assert [len(known & set(skills)) for skills in lists.skill_sets().values()] == [6] * 19


@pytest.mark.parametrize(
    ("gang", "type", "item", "cost"),
    [
        ("Escher", "Gang Queen", "lasgun", 5),
        ("Escher", "Gang Queen", "Phyrr Cat", 130),
        ("Escher", "Little Sister", "bad blood", 10),
        ("Goliath", "Forge Tyrant", "hand flamer", 55),
        ("Goliath", "Forge Boss", "hand flamer", 75),
        ("Goliath", "Forge Boss", "krak grenade", 45),
        ("Goliath", "Stimmer", "axe", None),
        ("Goliath", "'Zerker", "furnace plates", 10),
        ("Orlock", "Road Captain", "boltgun: master-crafted", 15),
        ("Orlock", "Gunner", "meltagun", None),
        ("Orlock", "Gunner Specialist", "meltagun", 135),
        ("Cawdor", "Deacon", "shotgun: executioner", 35),
        ("Enforcers", "Subjugator Sergeant", "subjugation grenade launcher: krak", 35),
        ("Venators", "Hunter 3", "boltgun", 55),
        ("Venators", "Hunter 3", "plasma pistol", None),
        ("Venators", "Hunt Leader", "plasma pistol", 50),
        ("Ironhead Squats", "Digger", "ironhead boltgun", 95),
    ],
)
def test_a_price_belongs_to_a_type_and_an_item(gang, type, item, cost):
    assert prices(gang, type).get(item) == cost


def test_the_trading_post_gives_rarity_and_legality():
    found = {
        (each.item, each.weapon): (each.cost, each.rarity, each.illegal) for each in lists.trading_post()
    }
    assert found["autogun", None] == (15, None, False)
    assert found["heavy carapace armour", None] == (100, 11, False)
    assert found["warp", "stub gun"] == (15, 10, True)
    assert ("enforcer boltgun", None) not in found


def test_skill_access():
    access = lists.skill_access(CATALOGUE.fighter("Van Saar", "Prime"))
    assert access == lists.SkillAccess(
        ("Leadership", "Shooting", "Savant"), ("Agility", "Cunning", "Tech"), 1
    )
    assert lists.skill_access(CATALOGUE.fighter("Van Saar", "Tek Specialist")).free == 0


def test_kit_from_elsewhere_draws_advice():
    kit = ("enforcer boltgun", "stub gun with dum-dum rounds", "heavy carapace armour", "armoured bodyglove")
    assert advice("Van Saar", "Tek", *kit) == [
        "Tim: the equipment list of the type Tek (page 240) does not have stub gun, dum-dum ammunition "
        "(stub gun), heavy carapace armour, which must come from the Trading Post or Black Market.",
        "Tim: neither the equipment list of the type Tek (page 240) nor the Trading Post has "
        "enforcer boltgun.",
    ]


def test_skills_that_a_new_fighter_cannot_have_draw_advice():
    count, sets = advice("Escher", "Gang Queen", skills=("Dodge", "Fast Shot"))
    assert "has one Primary skill, so this list of skills needs Advancements" in count
    assert sets == "Tim: the skill sets of the type Gang Queen do not include Fast Shot (Shooting)."
    (secondary,) = advice("Escher", "Gang Queen", skills=("Evade",))
    assert "one Primary skill" in secondary
    (ganger,) = advice("Escher", "Gang Sister", skills=("Dodge",))
    assert "no skill of its own choice" in ganger


def test_what_a_type_may_have_draws_no_advice():
    assert advice("Escher", "Gang Queen", "shotgun with acid ammo", "mesh armour", skills=("Dodge",)) == []
    assert advice("Goliath", "Forge Boss", skills=("Unborn", "Fast Shot")) == []
    assert advice("Venators", "Hunter", "stub cannon") == []
    assert advice("Orlock", "Rogue Doc", "laspistol", "medicae kit", skills=("Medicae",)) == []
    club = ClubFile(source="catalogue.toml", text='[gear.lantern]\nkind = "wargear"')
    assert advice("Orlock", "Gunner", "lantern", club=club) == []
