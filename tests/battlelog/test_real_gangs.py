"""Rosters that once misled the audit, saved gang pages, and rosters for other editions."""

import json
import plistlib
from email.message import EmailMessage
from pathlib import Path

import pytest

import battlelog
from battlelog_events.formats.rosters import read_roster
from battlelog_projections import rosters
from battlelog_projections.recorder import lobby
from battlelog_projections.rules.necromunda.ruleset import RULESET
from battlelog_schemas.errors import BadInput

FIXTURES = Path(__file__).parents[1] / "fixtures/rosters"
EXAMPLES = Path(__file__).parents[2] / "examples/rosters"
GYRINX, MUNDA = EXAMPLES / "cinder-saints-gyrinx.html", EXAMPLES / "slag-runners-munda-manager.html"
GANG_2026 = (FIXTURES / "n26-gang.csv").read_text()


def checked(content):
    return rosters.check_roster(read_roster(content.encode(), "roster"), None)


@pytest.fixture
def violations(cli, tmp_path):
    """Audits a battle, given as a file or as its text, and returns the violations' messages."""

    def audit(battle):
        if isinstance(battle, str):
            (tmp_path / "game.battle").write_text(battle)
        run = cli("audit", tmp_path / "game.battle" if isinstance(battle, str) else battle, "--json")
        return [each["message"] for each in run.json["violations"]]

    return audit


def duel(ours, theirs, *play):
    sides = f"side A\n gang: Orlock\n {ours}\nside B\n gang: Enforcers\n {theirs}\n"
    return f"rules: necromunda\n{sides}round 1\npriority: A 6, B 2\n" + "\n".join(play)


@pytest.mark.parametrize("file", ["yak-names.json", "yak-names-2.csv", "ambot.csv", "priced-kit.csv"])
def test_every_name_is_known_and_everyone_is_armed(file):
    report = battlelog.roster(FIXTURES / file)
    assert report.unknown == {}
    assert all(model.weapons for model in report.models)


def test_a_beast_with_its_own_entry_is_not_added_again():
    names = [model.name for model in battlelog.roster(FIXTURES / "yak-names.json").models]
    assert names == ["Rask", "Dill", "Moss", "Pike", "Fang"]


def test_a_dead_beast_does_not_come_back_from_its_owners_kit():
    report = checked("name,type,status,kit\nRask,Road Captain,,cyber-mastiff\nFang,Cyber-mastiff,dead,\n")
    assert [model.name for model in report.models] == ["Rask"]


def test_a_beast_on_a_fighters_line_can_act(violations):
    assert (
        violations(
            duel(
                "Rask (Road Captain): cyber-mastiff",
                "Cole (Patrolman)",
                "Rask passes",
                "Cyber-mastiff passes",
            )
        )
        == []
    )


def test_an_eye_injury_worsens_ballistic_skill():
    assert battlelog.roster(FIXTURES / "roster-injury-ignored.csv").models[0].profile["BS"] == 3


@pytest.mark.parametrize(
    ("file", "finding"),
    [
        ("pet-hides-mistake.battle", "needed 5 (BS 3+, full cover -2), rolled 2"),
        ("sight-on-lasgun.battle", "needed 4"),
    ],
)
def test_a_plain_mistake_is_found(violations, file, finding):
    (message,) = violations(FIXTURES / file)
    assert finding in message


@pytest.mark.parametrize(
    ("kit", "faults"),
    [
        ("boltgun with telescopic sight, lasgun", 0),
        ("boltgun, lasgun, telescopic sight", 0),
        ("boltgun, boltgun with telescopic sight", 0),
        ("boltgun, lasgun with telescopic sight", 1),
    ],
)
def test_a_sight_helps_only_a_weapon_that_it_may_be_on(violations, kit, faults):
    shot = 'Rask shoots Tim with boltgun at 20", full cover: hit 3, firepower 1, wound 1 -> Tim pinned'
    assert len(violations(duel(f"Rask (Road Captain): {kit}", "Tim (Gunner)", "Rask aims", shot))) == faults


@pytest.mark.parametrize(
    ("rest", "faults"),
    [
        ("save 5 -> Cole pinned", 0),
        ("injury flesh -> Cole pinned", 0),
        ("save 4 -> Cole pinned, Cole loses 0 wounds", 1),
    ],
)
def test_armour_that_the_type_comes_with_may_be_left_unlisted(violations, rest, faults):
    shot = f'Gun shoots Cole with autogun at 10": hit 4, firepower 1, wound 5, {rest}'
    assert len(violations(duel("Gun (Gunner): autogun", "Cole (Patrolman)", shot))) == faults


@pytest.mark.parametrize(
    ("damage", "dice", "lost", "faults"),
    [
        ("D3+1", "", 2, 0),
        ("D3+1", "", 1, 1),
        ("D3+1", ", d3 damage 2", 3, 0),
        ("D3+1", ", d3 damage 2", 2, 1),
        ("d6 + 1", ", d6 damage 2", 3, 0),
        ("2D6", ", d6 damage 1 2", 3, 0),
        ("D7", "", 3, 0),
    ],
)
def test_damage_that_is_printed_as_dice_is_used(violations, tmp_path, damage, dice, lost, faults):
    roster = (FIXTURES / "dice-damage.ros").read_text().replace("D3+1", damage)
    (tmp_path / "dice-damage.ros").write_text(roster)
    battle = (FIXTURES / "dice-damage.battle").read_text()
    assert len(violations(battle.replace(" -> Ivy loses 2", f"{dice} -> Ivy loses {lost}"))) == faults
    assert list(checked(roster).unknown) == (["Fighting Knife (damage D7)"] if damage == "D7" else [])


@pytest.mark.parametrize(
    "content",
    [
        GANG_2026,
        GANG_2026.replace("+", ""),
        GANG_2026.replace(",Sv,", ",Notes,"),
        GANG_2026.replace(",Sv,", ",Notes,").replace("+", ""),
        GANG_2026.replace("Road Captain", "Boss").replace("Greenhorn", "Kid"),
        "name,type,gang\nRask,Road Captain,Orlock (N26)",
        (FIXTURES / "dice-damage.ros").read_text().replace('name="D"', 'name="Lethality"'),
        (FIXTURES / "dice-damage.ros").read_text().replace("Backstab", "Damage (2)"),
    ],
    ids=["whole", "no plus", "no Sv", "figures alone", "shape alone", "named", "Lethality", "trait"],
)
def test_a_2026_roster_is_not_read_by_the_2022_rules(content):
    with pytest.raises(BadInput, match="2026 edition"):
        RULESET.accept_roster(read_roster(content.encode(), "roster"))


@pytest.mark.parametrize("figures", ["4+,5+,5+,5+", "4,5,5,5", "3,5,6,5", "8+,8+,8+,7+"])
def test_a_save_column_alone_does_not_show_2026(figures):
    (model,) = checked(f"name,type,WS,Sv,Ld,Cl,Wil,Int\nRask,Road Captain,3+,5+,{figures}").models
    assert tuple(model.profile) == tuple(checked("name,type\nRask,Road Captain").models[0].profile)


def test_a_battle_and_a_lobby_refuse_a_roster_for_other_rules(cli):
    run = cli("audit", FIXTURES / "n26-shot.battle")
    assert (run.status, "line 3: the roster is for the 2026 edition" in run.err) == (2, True)
    waiting = lobby.new_lobby("game", "2026-01-01", "necromunda", ["Ann", "Bo"])
    for file, cause in [(FIXTURES / "n26-gang.csv", "2026"), (EXAMPLES / "ridge-patrol.ros", "another game")]:
        with pytest.raises(BadInput, match=cause):
            lobby.with_roster(waiting, "Ann", read_roster(file.read_bytes(), "roster"), None)


def test_an_edition_gets_its_rosters_by_being_listed(monkeypatch):
    editions = {"necromunda": RULESET, "necromunda-2026": RULESET.derive("necromunda-2026", "2026", "1", [])}
    monkeypatch.setattr(rosters, "RULESETS", editions)
    monkeypatch.setattr(rosters, "ruleset_named", editions.get)
    assert [checked(each).rules for each in (GYRINX.read_text(), GANG_2026)] == list(editions)


def test_other_games_are_refused_by_name():
    with pytest.raises(BadInput, match="Horus Heresy 3rd Edition"):
        battlelog.roster(FIXTURES / "heresy-3.ros")
    fighter = {"type": "Leader", **dict.fromkeys(["m", "ws", "bs", "s", "t", "w", "i", "a", "ld"], 4)}
    with pytest.raises(BadInput, match="first Necromunda"):
        checked(json.dumps({"gang_type": "Orlock", "gangers": [fighter]}))


def test_a_gyrinx_page():
    report = battlelog.roster(GYRINX)
    marl, tace, beast = report.models
    assert (report.name, report.gang, report.cost) == ("Cinder Saints", "Orlock", 445)
    assert [remark for remark in report.advice if "equipment list" not in remark] == []
    assert (marl.name, marl.profile["BS"], marl.skills) == ("Marl O'Dray", 2, ("Nerves of Steel",))
    assert [profile.name for profile in marl.weapons[0].profiles] == ["salvo", "shredder", "firestorm"]
    assert [(each.name, each.weapon) for each in marl.gear] == [
        ("mesh armour", None),
        ("las-projector", "autopistol"),
    ]
    # The page prints +2, which includes the las-projector.
    assert marl.weapons[1].profiles[0].stats["acc_short"] == 1
    assert (tace.type, tace.profile["BS"], beast.type) == ("Gunner Specialist", 5, "Cyber-Mastiff")
    assert (report.recovering, report.injuries) == (("Tace",), {"Tace": ("Eye Injury",)})


def test_a_munda_manager_page():
    report = battlelog.roster(MUNDA)
    hesk, crew, quad, _ = report.models
    assert (report.name, report.gang, report.cost, report.recovering) == (
        "Slag Runners",
        "Orlock",
        400,
        ("Brae",),
    )
    assert [weapon.name for weapon in hesk.weapons] == ["grenade launcher", "stub gun", "stub gun"]
    assert "Master-Crafted" in hesk.weapons[0].profiles[1].traits
    assert [each.weapon for each in hesk.gear] == [None, None, None, "grenade launcher"]
    # The page prints Initiative 5+, which includes the heavy carapace.
    assert (hesk.profile["T"], hesk.profile["I"], hesk.skills) == (4, 4, ("Fast Shot",))
    assert (crew.profile["BS"], quad.name, quad.profile["Front"]) == (5, "Old Rattle", 5)


def test_a_crew_with_no_vehicle_on_a_munda_manager_page():
    figures = '<td>9"</td><td>5</td><td>3</td><td>3</td><td>2</td><td>4+</td><td>5+</td>'
    page = MUNDA.read_text().replace(figures, "<td>*</td>" * 7).replace("<div>Vehicle<", "<div>Notes<")
    assert [model.profile.get("BS") for model in checked(page).models] == [3, 5, 4]


@pytest.mark.parametrize("file", [GYRINX, MUNDA], ids=["Gyrinx", "Munda Manager"])
def test_a_page_reads_the_same_saved_as_one_file(file):
    page = file.read_bytes()
    chrome = EmailMessage()
    chrome.add_related(page, "text", "html", cte="quoted-printable")
    safari = plistlib.dumps({"WebMainResource": {"WebResourceData": page}}, fmt=plistlib.FMT_BINARY)
    assert read_roster(chrome.as_bytes(), "a") == read_roster(safari, "b") == read_roster(page, "c")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("<!DOCTYPE html><html><body>Sign in</body></html>", "no fighter cards"),
        (GYRINX.read_text()[:3000], "stops before its end"),
        (GYRINX.read_text().replace("<td>4+</td>", "", 1), "card 1: the statline has 11 figures"),
        (MUNDA.read_text().replace("<th>Am</th>", "<th>Heat</th>"), "columns that are not known"),
    ],
    ids=["no gang", "cut short", "a figure short", "other columns"],
)
def test_a_page_that_cannot_be_read_whole_is_refused(content, cause):
    with pytest.raises(BadInput, match=cause):
        checked(content)
