from pathlib import Path

import pytest

from battlelog_events.formats.rosters import read_roster
from battlelog_projections.recorder import lobby
from battlelog_projections.recorder.seats import Fighter
from battlelog_projections.rulesets import RULESETS, editions_of, ruleset_named
from battlelog_schemas.errors import BadInput

ROSTERS = Path(__file__).parents[3] / "examples/rosters"


def table(rules="necromunda", **given):
    return lobby.new_lobby("game", "2026-01-01", rules, ["Ann", "Bo"], **given)


def typed(lines, rules="necromunda"):
    return lobby.with_typed_roster(table(rules), "Ann", lines, None)


def test_typed_lines_are_understood_or_questioned():
    line = "Grendel (Forge Tyrant): power hammer, BS 2+, T5, frags, lucky spanner, +1 Wound; skills: Nerves"
    seat = typed(line).seats["Ann"]
    (grendel,) = seat.side.models
    assert [grendel.profile[key] for key in ("BS", "T", "W")] == [2, 5, 3]
    assert [weapon.name for weapon in grendel.weapons] == ["power hammer", "frag grenade"]
    assert seat.unknown == {"lucky spanner": None, "Nerves": "Nerves of Steel"}
    assert (seat.lines, seat.side.gang) == (line, "Goliath")


def test_every_bad_line_is_named_by_its_place_in_the_box():
    with pytest.raises(BadInput) as refusal:
        typed("gang: Goliath\nGrendel: power hammer\nOx (Buly): axe\nside Bo\nround 1\nrules: inquisitor")
    lines = str(refusal.value).splitlines()
    assert [line[:6] for line in lines] == ["line 2", "line 3", "line 4", "line 5"]
    assert 'Did you mean "Bully"?' in lines[1]
    assert "The same on line 6" in lines[2]


def test_an_edit_rewrites_one_line_and_keeps_the_pick():
    now = typed("gang: Goliath  # ours\n2 x Ox (Bully): axe; cost: 50\nBrak (Bruiser):  stub gun")
    now = lobby.with_crew(now, "Ann", ["Ox 2"])
    name = 'O\'x: "the (Big), #1; one"'
    edited = Fighter(name, "Bully", {"T": 5}, ("axe", "axe", "lucky, spanner"), ("Headbutt",))
    seat = lobby.with_fighter(now, "Ann", "Ox 2", edited, None).seats["Ann"]
    assert (seat.fighters[name], seat.picked, seat.crew) == (edited, (name,), None)
    assert [(model.name, model.cost) for model in seat.side.models[:2]] == [("Ox", 50), (name, 50)]
    assert seat.lines.splitlines()[::3] == ["gang: Goliath  # ours", "Brak (Bruiser):  stub gun"]
    assert list(lobby.with_fighter(now, "Ann", "Ox", None, None).seats["Ann"].fighters) == ["Ox 2", "Brak"]


@pytest.mark.parametrize("rules", editions_of("necromunda"))
def test_whatever_the_lists_offer_is_understood(rules):
    ruleset = ruleset_named(rules)
    gangs = ruleset.gang_lists("").gangs
    assert "Goliath" in " ".join(gangs)
    seen = set()
    # The 2023 edition shares these lists, so a few of its gangs are enough.
    for gang in gangs[:: 5 if rules == "necromunda-2023" else 1]:
        now = typed(f"gang: {gang}", rules)
        for kind in ruleset.gang_lists(gang).types:
            if kind.category == "Hired help" and gang != gangs[0]:
                continue
            unseen = [item for items in kind.kit.values() for item in items if (gang, item) not in seen]
            seen.update((gang, item) for item in unseen)
            skills = tuple(skill for each in kind.skills.values() for skill in each)
            stated = {key: 4 for key, value in kind.profile.items() if value == "?"}
            fighter = Fighter("Al", kind.name, stated, (*kind.comes_with, *unseen[:150]), skills)
            made = lobby.with_fighter(now, "Ann", None, fighter, None).seats["Ann"]
            assert (made.unknown, made.side.models[0].type) == ({}, kind.name), gang


@pytest.mark.parametrize("rules", RULESETS)
def test_each_games_example_is_a_roster_that_its_rules_know(rules):
    seat = typed(ruleset_named(rules).example_side, rules).seats["Ann"]
    assert (seat.unknown, all(model.weapons for model in seat.side.models)) == ({}, True)


@pytest.mark.parametrize("rules", ["necromunda", "sixth-edition", "rogue-trader", "inquisitor"])
def test_a_roster_of_another_game_is_refused(rules):
    for file in ROSTERS.iterdir():
        roster = read_roster(file.read_bytes(), file.name)
        if rules == ("sixth-edition" if file.name == "ridge-patrol.ros" else "necromunda"):
            assert lobby.with_roster(table(rules), "Ann", roster, None).seats["Ann"].side.models
        else:
            with pytest.raises(BadInput, match=r"another game|misread"):
                lobby.with_roster(table(rules), "Ann", roster, None)


def test_a_weapon_that_the_book_has_no_figures_for_says_so_and_can_be_given_them():
    line = "Al (Human): lasgun"
    assert "lasgun no short hit, long hit, strength" in typed(line, "rogue-trader").seats["Ann"].warnings[0]
    given = typed(f"weapon: lasgun (short 12, long 18, strength 3)\n{line}", "rogue-trader")
    assert given.seats["Ann"].warnings == ()


def test_a_change_of_edition_or_scenario_makes_everyone_confirm_and_loses_no_roster():
    ready = lobby.with_crew(typed("gang: Escher\nVex (Gang Queen): boltgun"), "Ann", None)
    for edition in editions_of("necromunda")[1:]:
        there = lobby.with_edition(ready, edition, None)
        assert (there.opened.rules, there.seats["Ann"].crew) == (edition, None)
        assert lobby.with_edition(there, "necromunda", None).seats["Ann"].side == ready.seats["Ann"].side
    assert lobby.with_scenario(ready, "Ambush").seats["Ann"].crew is None
    with pytest.raises(BadInput, match="another game"):
        lobby.with_edition(ready, "inquisitor", None)


def test_players_cannot_change_what_their_tournament_set():
    paired = table(event="Sump Cup", scenario="Stand-Off")
    with pytest.raises(BadInput, match="organiser has set the rules"):
        lobby.with_edition(paired, "necromunda-2026", None)
    with pytest.raises(BadInput, match="organiser has set the scenario"):
        lobby.with_scenario(paired, "Ambush")
