"""Games, events and statistics keep the editions of one game apart."""

import pytest

import battlelog
from tests.disputed_game import HEADER

ROSTER_2026 = '''Name,Type,Gang,M,WS,BS,S,T,W,I,A,Sv,Ld,Cl,Wil,Int,Equipment
Rask,Road Captain,Orlock,"5""",3+,3+,3,3,3,3,2,5+,8,8,8,7,boltgun
Tod,Greenhorn,Orlock,"6""",5+,5+,3,3,1,4,1,6+,5,5,5,5,stub gun
'''


@pytest.mark.parametrize("written", ["necromunda-2023", "Necromunda 2023", "N23", "Necromunda (2023)"])
def test_any_spelling_names_the_edition_of_a_game_and_of_an_event(written, tmp_path, data):
    path = tmp_path / "game.battle"
    path.write_text(HEADER.replace("rules: necromunda", f"rules: {written}"))
    assert b"rules: necromunda-2023" in battlelog.export(path, "battle")
    assert battlelog.new_tournament("Open", rules=written).register("Ann").pack.rules == "necromunda-2023"


@pytest.mark.parametrize(("rules", "violations"), [("necromunda", 1), ("N23", 0)])
def test_a_second_serious_injury_is_a_flesh_wound_only_in_2023(rules, violations, tmp_path):
    path = tmp_path / "game.battle"
    path.write_text(
        f"rules: {rules}\nside A\nRask (Road Captain): boltgun\nside B\nIvy (Gang Sister): lasgun\n"
        'Rask shoots Ivy at 10": hit 5, firepower 1, wound 6, injury serious serious -> Ivy flesh wound\n'
    )
    assert len(battlelog.audit(path).violations) == violations


def test_an_event_refuses_a_roster_of_another_edition(tmp_path, data):
    roster = tmp_path / "gang.csv"
    roster.write_text(ROSTER_2026)
    event = battlelog.new_tournament("Open", rules="N23")
    with pytest.raises(battlelog.BadInput, match=r"2026 edition.*without it"):
        event.register("Ann", roster=roster)
    assert len(event.register("Ann").players) == 1
    later = battlelog.new_tournament("Later", rules="N26")
    assert later.register("Ann", roster=roster).player("Ann").gang == "Orlock"


def test_statistics_never_pool_editions(tmp_path, data):
    results = tmp_path / "results.csv"
    rows = [
        f"{rules},Ann,Escher,Bo,Orlock,{winner}" for rules, winner in (("Necromunda", "Ann"), ("N23", "Bo"))
    ]
    results.write_text("\n".join(["Rules,Player 1,Gang 1,Player 2,Gang 2,Winner", *rows]))
    battlelog.import_files(results)
    battlelog.build()
    escher = {row.rules: row.games for row in battlelog.stats("gangs") if row.gang == "Escher"}
    assert escher == {"necromunda": 1, "necromunda-2023": 1}
