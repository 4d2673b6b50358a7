"""The phone's pages before a game and after it."""

from pathlib import Path

import battlelog
from battlelog.app import game_index, lobbies, tokens
from battlelog_dashboard.server_config import table_link
from battlelog_events.integrity.grants import Grant
from tests.dashboard.browsing import press_in_lobby, record_lines, type_roster
from tests.phone import Phone

ROSTERS = Path(__file__).parents[2] / "examples/rosters"
GRENDEL = "Grendel (Forge Tyrant): power hammer, BS 2+, T5, frag gren"


def new_table(server, *players):
    return lobbies.open_friendly(server.folder, "necromunda", players).opened.id


def test_a_paper_gang_is_picked_or_typed_and_then_remembered(server, join):
    game = new_table(server, "Ash", "Iron")
    ash, iron = join(game, "Ash"), join(game, "Iron")
    press_in_lobby(ash, "@Casualties", "@Pick a new gang from lists", "Escher", "Gang Queen")
    ash.page.get_by_label("Name").fill("Vex, the <b>Red")
    press_in_lobby(ash, "boltgun", "Change T", "T +", "Sprint")
    ash.page.get_by_label("Find any").fill("gun grav")
    press_in_lobby(ash, "+ grav gun", "Save, and add another", "Gang Sister", "Save", "Edit Gang Sister")
    press_in_lobby(ash, "lasgun", "Save")
    ash.sees("Pick your crew")
    press_in_lobby(ash, "@Gang Sister", "Ready with 1")
    ash.sees("Ready, with 1.")
    press_in_lobby(ash, "@Vex, the <b>Red", "Ready with 2")
    ash.sees("Ready, with 2.")

    type_roster(iron, "Grendel: power hammer")
    iron.sees("Line 1: give the type in brackets")
    iron.page.reload()
    assert iron.page.input_value("textarea") == "Grendel: power hammer"
    type_roster(iron, GRENDEL)
    iron.sees("Did you mean frag grenade?")
    iron.sees("BS2+S4T5", ".figures")
    press_in_lobby(iron, "Use frag grenade")
    iron.sees("power hammer, frag grenade", ".recruit")
    assert iron.fits()
    press_in_lobby(iron, "Everyone", "Ready with 1")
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
        press_in_lobby(phone, f"@{offer}")
    ash.sees("boltgun, grav gun", ".recruit")
    iron.sees("frag grenade", ".recruit")


def test_no_roster_by_mistake_is_taken_back_and_files_are_rosters(server, join):
    game = new_table(server, "Cinder", "Slag")
    cinder, slag = join(game, "Cinder"), join(game, "Slag")
    cinder.page.set_input_files("[type=file]", ROSTERS / "ridge-patrol.ros")
    cinder.sees("another game")
    assert cinder.page.input_value("[type=file]") == ""
    cinder.page.set_input_files("[type=file]", ROSTERS / "cinder-saints-gyrinx.html")
    press_in_lobby(cinder, "Everyone", "Ready with 2")
    press_in_lobby(slag, "No roster: record only the result", "Back to the lobby")
    cinder.sees("Slag came back to the lobby.")
    press_in_lobby(cinder, "Ready with 2")
    slag.page.set_input_files("[type=file]", ROSTERS / "slag-runners-munda-manager.html")
    press_in_lobby(slag, "Everyone", "Ready with 3")
    cinder.page.wait_for_selector("main[data-seq]")
    assert len(battlelog.replay(lobbies.current_id(server.folder, game), data=server.folder).models) == 5


def test_two_sides_in_one_browser_each_keep_their_own_tab(server, join):
    game = new_table(server, "Zoë & co", "Bob")
    zoe = join(game, "Zoë & co")
    bob = Phone(zoe.page.context.new_page())
    bob.page.goto(server.link_for(Grant("side", game, "Bob"), table_link(game)))
    bob.sees("Bob: your gang")
    press_in_lobby(zoe, "No roster: record only the result")
    press_in_lobby(bob, "No roster: record only the result", "Back to the lobby")
    zoe.sees("Bob came back to the lobby.")
    zoe.sees("Zoë & co", ".you")
    bob.sees("Bob", ".you")
    tokens.revoke_grant(server.folder, Grant("side", lobbies.current_id(server.folder, game), "Zoë & co"))
    zoe.sees("spectator", ".you")


def test_after_the_result_come_injuries_xp_and_a_report(server, join):
    header = (
        "rules: necromunda\ndetail: casualties\nside Ash\ngang: Escher\nVex (Gang Queen): boltgun\n"
        "side Iron\ngang: Orlock\nHolt (Gunner): autogun"
    )
    ash = join(lobbies.open_from_header(server.folder, header, ""), "Ash")
    record_lines(ash, "round 1", "Vex shoots Holt with boltgun -> Holt out of action", "result: Ash wins")
    ash.sees("1 for taking out Holt")
    press_in_lobby(ash, "Roll for Holt", "61–66", "66")
    ash.sees("Memorable Death: dead")
    assert ash.button("Roll for Holt").count() == 0
    press_in_lobby(ash, "Battle report")
    ash.sees("Holt (Iron): out of action, by Vex with boltgun. Memorable Death")
    with ash.page.expect_download() as saved:
        press_in_lobby(ash, "Save as a page")
    assert "Vex shoots Holt with boltgun: Holt out of action." in saved.value.path().read_text()
    press_in_lobby(ash, "Copy to post")
    ash.sees("Copied.")
