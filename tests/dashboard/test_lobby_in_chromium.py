from pathlib import Path

import pytest

import battlelog
from battlelog.app import game_index, lobbies
from battlelog_dashboard.server_config import table_link
from battlelog_events.integrity.grants import Grant
from tests.phone import HEIGHT, WIDTH, Phone

ROSTERS = Path(__file__).parents[2] / "examples/rosters"
GRENDEL = "Grendel (Forge Tyrant): power hammer, BS 2+, T5, frags"


@pytest.fixture(scope="module")
def server(start_server, tmp_path_factory):
    return start_server(tmp_path_factory.mktemp("data"), shared=True)


@pytest.fixture
def join(server, visit):
    phones = []

    def scan(game, side):
        phones.append(
            Phone(visit(server.link_for(Grant("side", game, side), table_link(game)), WIDTH, HEIGHT))
        )
        return phones[-1]

    yield scan
    assert [error for phone in phones for error in phone.errors] == []


def new_table(server, *players, rules="necromunda"):
    return lobbies.open_friendly(server.folder, rules, players).opened.id


def option(phone, title):
    return phone.page.locator(".option").filter(has=phone.page.get_by_text(title, exact=True))


def press(phone, *names):
    """A name that begins with @ is the title of an option, such as a fighter."""
    for name in names:
        phone.press(option(phone, name[1:]) if name.startswith("@") else phone.button(name))


def type_in(phone, lines):
    phone.page.locator("textarea").fill(lines)
    phone.press(phone.page.get_by_role("button", name="Use these"))


def test_a_paper_gang_is_picked_or_typed_and_then_remembered(server, join):
    game = new_table(server, "Ash", "Iron")
    ash, iron = join(game, "Ash"), join(game, "Iron")
    press(ash, "@Casualties", "@Pick a new gang from lists", "Escher", "Gang Queen")
    ash.page.get_by_label("Name").fill("Vex, the <b>Red")
    press(ash, "boltgun", "Change T", "T +", "Sprint")
    ash.page.get_by_label("Find any").fill("gun grav")
    press(ash, "+ grav gun", "Save, and add another", "Gang Sister", "Save", "Edit Gang Sister")
    press(ash, "lasgun", "Save")
    ash.sees("Pick your crew")
    press(ash, "@Gang Sister", "Ready with 1")
    ash.sees("Ready, with 1.")
    press(ash, "@Vex, the <b>Red", "Ready with 2")
    ash.sees("Ready, with 2.")

    type_in(iron, "Grendel: power hammer")
    iron.sees("Line 1: give the type in brackets")
    iron.page.reload()
    assert iron.page.input_value("textarea") == "Grendel: power hammer"
    type_in(iron, GRENDEL)
    iron.sees("Did you mean frag grenade?")
    iron.sees("BS2+S4T5", ".figures")
    press(iron, "Use frag grenade")
    iron.sees("power hammer, frag grenade", ".recruit")
    assert iron.fits()
    press(iron, "Everyone", "Ready with 1")
    ash.page.wait_for_selector("main[data-seq]")

    opened = game_index.opening_of(server.folder, game)
    (vex, sister), (grendel,) = (side.models for side in opened.sides)
    assert (opened.detail, vex.name, vex.profile["T"], vex.skills) == (
        "casualties",
        "Vex, the <b>Red",
        4,
        ("Sprint",),
    )
    kit = [[weapon.name for weapon in model.weapons] for model in (vex, sister, grendel)]
    assert kit == [["boltgun", "grav gun"], ["lasgun"], ["power hammer", "frag grenade"]]

    # The laptop knows Ash by name, and Iron's phone knows its own gang under any name.
    game = new_table(server, "ash", "Ironside")
    for phone, side, offer in (
        (ash, "ash", "Last time's gang"),
        (iron, "Ironside", "This phone's last gang"),
    ):
        phone.page.goto(server.link_for(Grant("side", game, side), table_link(game)))
        press(phone, f"@{offer}")
    ash.sees("boltgun, grav gun", ".recruit")
    iron.sees("frag grenade", ".recruit")


def test_no_roster_by_mistake_is_taken_back_and_files_are_rosters(server, join):
    game = new_table(server, "Cinder", "Slag")
    cinder, slag = join(game, "Cinder"), join(game, "Slag")
    cinder.page.set_input_files("[type=file]", ROSTERS / "ridge-patrol.ros")
    cinder.sees("another game")
    assert cinder.page.input_value("[type=file]") == ""
    cinder.page.set_input_files("[type=file]", ROSTERS / "cinder-saints-gyrinx.html")
    press(cinder, "Everyone", "Ready with 2")
    press(slag, "No roster: record only the result", "Back to the lobby")
    cinder.sees("Slag came back to the lobby.")
    press(cinder, "Ready with 2")
    slag.page.set_input_files("[type=file]", ROSTERS / "slag-runners-munda-manager.html")
    press(slag, "Everyone", "Ready with 3")
    cinder.page.wait_for_selector("main[data-seq]")
    assert len(battlelog.replay(lobbies.current_id(server.folder, game), data=server.folder).models) == 5


def test_after_the_result_come_injuries_xp_and_a_report(server, join):
    header = (
        "rules: necromunda\ndetail: casualties\nside Ash\ngang: Escher\nVex (Gang Queen): boltgun\n"
        "side Iron\ngang: Orlock\nHolt (Gunner): autogun"
    )
    ash = join(lobbies.open_from_header(server.folder, header, ""), "Ash")
    ash.page.wait_for_selector("main[data-seq]")
    for line in ("round 1", "Vex shoots Holt with boltgun -> Holt out of action", "result: Ash wins"):
        seq = ash.page.get_attribute("main", "data-seq")
        ash.page.evaluate(
            "async text => (await import('/table/link.js')).send({type: 'line', text}, text)", line
        )
        ash.page.wait_for_selector(f'main:not([data-seq="{seq}"])')
    ash.sees("1 for taking out Holt")
    press(ash, "Roll for Holt", "61–66", "66")
    ash.sees("Memorable Death: dead")
    assert ash.button("Roll for Holt").count() == 0
    press(ash, "Battle report")
    ash.sees("Holt (Iron): out of action, by Vex with boltgun. Memorable Death")
    with ash.page.expect_download() as saved:
        press(ash, "Save as a page")
    assert "Vex shoots Holt with boltgun: Holt out of action." in saved.value.path().read_text()
    press(ash, "Copy to post")
    ash.sees("Copied.")
