"""Every row that cites a page is looked for on that page of the rulebook's text."""

import re
from collections import Counter

import pytest

from battlelog_schemas.catalogue.names import key
from battlelog_schemas.catalogue.necromunda import data_files, load

TARGET_NUMBERS = {"WS", "BS", "I", "Ld", "Cl", "Wil", "Int", "Hnd", "Sv", "ammo"}
MODIFIERS = {"acc_short", "acc_long", "ap"}

# Rows that are misprinted, or whose cells the text merges or scatters.
IN_A_FIGHTERS_ENTRY = {
    "flagellator's flail",
    "horrific appendages",
    "massive tentacles",
    "warpfire breath",
    "shock bite",
    "savage jaws",
}
MISPRINTED = {"mutated fists and bone spurs", "renderiser serrated axe", "thunder hammer", "chainaxe"}
DAMAGED_ROWS = {
    *((name, "") for name in IN_A_FIGHTERS_ENTRY | MISPRINTED),
    *(
        (f"combi-weapon (bolter/{other})", "bolter")
        for other in ("flamer", "grenade launcher", "melta", "needler", "plasma")
    ),
    ("combi-weapon (bolter/flamer)", "flamer"),
    ("combi-weapon (bolter/plasma)", "low"),
    ("combi-weapon (bolter/plasma)", "maximal"),
    ("chemical cloud breath", ""),
    ("eviscerator", "ranged"),
    ("polearm/autogun", "autogun"),
    ("polearm/blunderbuss", "grape"),
    ("polearm/blunderbuss", "purgation"),
    ("slhg-pattern assault ram", "ram"),
}


@pytest.fixture(scope="module")
def pages(shared):
    """Each page's lines, without inch marks."""
    text = (shared / "rulebooks" / "necromunda.txt").read_text(encoding="utf-8")
    found, lines, number = {}, [], 6
    for at, line in enumerate(text.split("\n"), 1):
        in_the_trait_index = 3645 <= at <= 3909
        if at >= 771 and not in_the_trait_index and line == str(number):
            found[number], lines, number = lines, [], number + 1
        elif line.strip():
            lines.append(line.replace("”", "").strip())
    return found


def printed(label, value):
    if not isinstance(value, int):
        return value or "-"
    return f"{value:+}" if label in MODIFIERS else f"{value}+" if label in TARGET_NUMBERS else str(value)


def book_fighters():
    return [each for each in load().fighters() if each.source == "book" and each.type != "Chaos Spawn"]


def test_every_characteristic_is_printed_beside_its_label(pages):
    wrong = []
    for fighter in book_fighters():
        text = " ".join(pages[fighter.page])
        column = int(fighter.type[-1]) - 1 if fighter.type[-1].isdigit() else 0
        for label, value in fighter.profile.items():
            skipped = r"\S+ " * column
            cell = f"{label.replace('Wil', 'WP')} {skipped}{re.escape(printed(label, value))} "
            if not re.search(f" {cell}", f" {text} "):
                wrong.append((fighter.type, label))
    assert wrong == []


def test_every_fighter_costs_what_its_heading_says(pages):
    unpriced = []
    for fighter in book_fighters():
        if not re.search(rf"\) [-–] {fighter.cost} credits", " ".join(pages[fighter.page])):
            unpriced.append(fighter.type)
    assert unpriced == ["Rookie"]


def test_every_special_rule_is_named_on_its_fighters_page(pages):
    unnamed = {
        rule
        for fighter in book_fighters()
        for rule in fighter.rules
        if key(rule) not in key(" ".join(pages[fighter.page]))
    }
    assert unnamed == {"Locomotion (Wheeled)", "Venomous Bite"}


def book_profiles():
    return [(weapon, row) for weapon in load().weapons() for row in weapon.profiles if row.source == "book"]


def is_printed(row, lines):
    cells = [printed(label, value) for label, value in row.stats.items()]
    # The tables write S+1 as +1 in places.
    cells[4] = re.escape(cells[4]).replace("S\\+", "S?\\+")
    pattern = r"\|".join(cell if at == 4 else re.escape(cell) for at, cell in enumerate(cells))
    following = re.findall(rf"\|{pattern}\|(?=([^|]*))", f"|{'|'.join(lines)}|")
    # Words, since the tables drop commas.
    traits = words(" ".join(row.traits))
    return any(not traits or traits == words(text) for text in following)


def words(text):
    return sorted(re.findall(r"\w+", text))


def test_every_weapon_row_is_printed_with_its_traits(pages):
    missing = {
        (weapon.name, row.name) for weapon, row in book_profiles() if not is_printed(row, pages[row.page])
    }
    assert missing == DAMAGED_ROWS


def test_every_item_of_gear_is_named_on_its_page(pages):
    unnamed = {
        gear.name.partition(" (")[0]
        for gear in load().all_gear()
        if gear.page and key(gear.name.partition(" (")[0]) not in key(" ".join(pages[gear.page]))
    }
    assert unnamed == {"motive cyberteknika"}, "which is printed under a second Sindextrous heading"


def test_every_price_on_an_equipment_list_is_printed_on_its_page(pages):
    """The columns interleave and spill on to the next page, so this counts prices and does not place them."""
    for gang in load().gangs():
        file = data_files.gang_lists(gang.name)
        for column, page in enumerate(file.get("pages", ())):
            on_the_page = Counter(re.findall(r"\d+", " ".join(pages[page] + pages[page + 1][:12])))
            listed = Counter(line.split()[column] for line in file["prices"].values())
            assert set(listed - on_the_page) <= {"-", "0"}, page
