"""Campaigns through their commands and files: joining, battle files, rulings, access and export."""

from functools import partial

import pytest

import battlelog
from battlelog.app import campaigns, lobbies, tokens, uploads
from battlelog.app.campaigns import CampaignService
from battlelog.app.data_folder import data_folder
from battlelog.app.game_repository import open_game
from battlelog_events.formats.rosters import read_roster
from battlelog_events.integrity.grants import SPECTATOR, Grant
from battlelog_events.store.sqlite import Store
from battlelog_projections.recorder import lobby
from battlelog_schemas.errors import BadInput, Conflict, NotPermitted
from tests.campaign_gangs import ROSTERS, battle, fighter, play, start

CREWS = {"Ann": "Rook, Holt", "Bob": "Vex, Posy"}
BLOODY = """Rook shoots Vex -> Vex out of action
Rook shoots Posy -> Posy out of action
result: Ann wins
Vex convalesces: lasting 52
Posy convalesces: lasting 66"""


@pytest.fixture
def ash(data):
    return start(data)


def figures(service):
    return [service.gang(player) for player in ROSTERS]


def models(game):
    sides = open_game(game, data_folder(None)).opened.sides
    return {model.name: model for side in sides for model in side.models}, [side.rating for side in sides]


def test_the_commands_carry_a_gang_through_a_logged_game(cli, tmp_path):
    assert cli("campaign", "new", "Ash").status == 0
    for player in CREWS:
        (tmp_path / "gang.csv").write_text(ROSTERS[player])
        assert cli("campaign", "join", "ash", player, "--roster", tmp_path / "gang.csv").status == 0
    (tmp_path / "one.battle").write_text(battle("one", CREWS, BLOODY))
    assert cli("import", tmp_path / "one.battle").status == 0

    ann, bob = (cli("campaign", "gang", "Ash", player, "--json").json for player in CREWS)
    assert (ann["rating"], ann["credits"], ann["reputation"]) == (290, 710, 2)
    # Two takedowns, a Leader and a death.
    assert [each["xp"] for each in ann["fighters"]] == [4, 0, 0]
    vex, posy, wren = bob["fighters"]
    assert (vex["type"], vex["status"], vex["injuries"], vex["profile"]["BS"]) == (
        "Gang Queen",
        "recovering",
        ["Eye Injury"],
        4,
    )
    assert (posy["status"], wren["status"], bob["rating"]) == ("dead", "fit", 200)
    assert "Rook: +1 XP (Vex's rank)" in cli("campaign", "gang", "Ash", "Ann", "--entries").out

    assert "+40 credits" in cli("campaign", "do", "Ash", "Ann", "reward", "roll=4").out
    assert cli("campaign", "do", "Ash", "Ann", "stake", "territory=tunnels").status == 0
    assert cli("campaign", "show", "Ash", "--json").json["gangs"][0]["territories"] == 1
    for command in (
        ["show", "Ash"],
        ["story", "Ash"],
        ["gang", "Ash", "Bob"],
        ["do", "Ash", "Bob"],
        ["list"],
    ):
        assert cli("campaign", *command).out


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (["new", "ASH"], "already a campaign"),
        (["new", "Other", "--rules", "inquisitor"], "no campaign rules"),
        (["gang", "Ashh", "Ann"], 'Did you mean "Ash"'),
        (["gang", "Ash", "Anne"], 'Did you mean "Ann"'),
        (["join", "Ash", "ann", "--house", "Orlock"], "has a gang in Ash already"),
        (["join", "Ash", "Dee", "--house", "Orlok"], 'Did you mean "Orlock"'),
        (["join", "Ash", "Dee", "--house", "Orlock", "--credits", "9" * 12], "cannot be stored"),
        (["do", "Ash", "Ann", "injury"], "no such task"),
        (["do", "Ash", "Ann", "buy", "for=Holt"], 'needed for "item"'),
        (["do", "Ash", "Ann", "sell", "from=Holt", "item=autogun", "roll=7"], "not a roll for D6x10"),
        (
            ["do", "Ash", "Ann", "sell", "from=Holt", "item=autogun", "rol=2", "--roll"],
            'does not ask for "rol"',
        ),
        (["do", "Ash", "Ann", "adjust", "what=credits", "amount=5"], 'needed for "reason"'),
        (["do", "Ash", "-", "buy"], "name the player"),
        (["result", "Ash", "Ann", "Bob", "--winner", "Cat"], "did not play"),
        (["result", "Ash", "Ann", "Bob", "--draw", "--stake", "Tunels"], 'Did you mean "Tunnels"'),
        (["undo", "Ash", "1", "--reason", "x"], "is not a step"),
    ],
)
def test_bad_input_is_explained_and_stores_nothing(ash, cli, data, command, message):
    run = cli("campaign", *command)
    assert (run.status, message in run.err) == (2, True), run.err
    with Store(data) as store:
        assert store.total_events() == 4


def test_the_next_game_takes_the_fighters_as_they_stand_and_points_out_the_unfit(ash, data):
    play(data, "one", CREWS, BLOODY)
    after = play(data, "two", {"Ann": "Holt", "Bob": "Vex, Posy, Wren"}, "result: draw")
    fielded, ratings = models("two")
    assert (fielded["Vex"].profile["BS"], fielded["Vex"].weapons[0].name, ratings) == (
        4,
        "lasgun",
        [290, 200],
    )
    assert [notice.text for notice in after.campaign.notices] == [
        "two: Vex plays, but is recovering.",
        "two: Posy plays, but is dead.",
    ]
    assert [each.status for each in after.gang("Bob").fighters] == ["fit", "dead", "fit"]
    after.let_stand(after.campaign.notices[0].seq, "They were stand-ins.")
    assert after.campaign.notices == []


def test_files_imported_together_follow_one_another_and_again_change_nothing(ash, data):
    files = [data / "one.battle", data / "two.battle"]
    files[0].write_text(battle("one", CREWS, BLOODY))
    files[1].write_text(battle("two", CREWS, "result: draw").replace("crew: Vex, Posy\n", ""))
    battlelog.import_files(*files)
    assert list(models("two")[0]) == ["Rook", "Holt", "Wren"]
    before = figures(CampaignService(data, "Ash"))
    assert [each.outcome for each in battlelog.import_files(*files)] == ["unchanged", "unchanged"]
    assert figures(CampaignService(data, "Ash")) == before
    assert battlelog.audit(files[0]).violations == []
    uploaded = uploads.read_game(data, files[0].read_bytes(), "mine.battle")
    assert uploaded.opened == open_game("one", data).opened


def test_a_corrected_file_takes_the_place_of_the_first(ash, data):
    play(data, "one", CREWS, BLOODY)
    after = play(data, "one", CREWS, BLOODY.replace("lasting 66", "lasting 12"), replace=True)
    assert models("one")[0]["Vex"].profile["BS"] == 3
    assert (fighter(after, "Bob", "Posy").status, fighter(after, "Ann", "Rook").xp) == ("fit", 3)
    assert after.table()[0].battles == 1


def test_a_withdrawn_game_stays_out_when_its_file_is_imported_again(ash, data):
    play(data, "one", CREWS, BLOODY).take("Ann", "buy", {"for": "Holt", "item": "stub gun"})
    battlelog.withdraw("one", reason="A practice game.")
    assert fighter(play(data, "one", CREWS, BLOODY), "Bob", "Posy").status == "fit"
    battlelog.withdraw("one", undo=True)
    assert fighter(CampaignService(data, "Ash"), "Bob", "Posy").status == "dead"


def test_a_name_that_both_gangs_have_goes_to_the_right_fighter(ash, data):
    roster = "Gang,Name,Type\nEscher,Holt,Gang Sister\n,Holt 2,Gang Sister\n"
    ash.join("Dee", read_roster(roster.encode(), "dee.csv"))
    after = play(
        data,
        "one",
        {"Ann": "Holt", "Dee": "Holt"},
        "Holt 3 shoots Holt -> Holt out of action\nresult: Dee wins",
    )
    assert [each.xp for each in after.gang("Dee").fighters] == [1, 0]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("campaign: Ash", "campaign: Ashe", 'no campaign is stored as "Ashe"'),
        ("player: Bob", "player: Rob", '"Rob" has no gang'),
        ("Vex, Posy", "Vex, Posie", 'has no "Posie"'),
    ],
)
def test_a_battle_file_that_the_campaign_cannot_fill_names_its_line(ash, data, old, new, message):
    (data / "bad.battle").write_text(battle("one", CREWS, "result: draw").replace(old, new))
    with pytest.raises(BadInput, match=rf"bad.battle, line \d+: .*{message}"):
        battlelog.import_files(data / "bad.battle")
    assert battlelog.games() == []


def test_a_ruling_moves_the_xp_and_shows_what_was_spent(ash, data):
    after = play(
        data,
        "one",
        CREWS,
        "Rook shoots Vex -> Vex out of action\nRook shoots Posy -> Posy out of action\nresult: Ann wins",
    )
    after.take("Ann", "advance", {"fighter": "Rook", "advancement": "Wil"})
    after.take("Bob", "injury", {"roll": "66"})
    assert (fighter(after, "Bob", "Vex").status, after.campaign.notices) == ("dead", [])

    battlelog.rule("one", "void", 3, reason="Out of sight.", author="Ref")
    after = CampaignService(data, "Ash")
    assert (fighter(after, "Bob", "Vex").status, fighter(after, "Ann", "Rook").xp) == ("fit", -2)
    assert [(notice.text, notice.disturbed) for notice in after.campaign.notices] == [
        ("Rook advances: +1 Wil: Rook spends 3 XP, and has only 1.", True),
        ("Vex's Lasting Injury: Memorable Death: what it followed from has changed, so it has lapsed.", True),
    ]


def test_a_logged_death_is_undone_with_the_shot_that_caused_it(ash, data):
    play(data, "one", CREWS, BLOODY)
    battlelog.rule("one", "void", 5, reason="Out of range.", author="Ref")
    after = CampaignService(data, "Ash")
    assert (fighter(after, "Bob", "Posy").status, fighter(after, "Ann", "Rook").xp) == ("fit", 2)


def test_a_corrected_shot_earns_its_xp(ash, data):
    play(data, "one", CREWS, "Rook shoots Vex -> Vex pinned\nresult: Ann wins")
    battlelog.rule(
        "one", "correct", 3, instead="Rook shoots Vex -> Vex out of action", reason="Misread.", author="Ref"
    )
    assert fighter(CampaignService(data, "Ash"), "Ann", "Rook").xp == 2


def test_a_scenario_gives_its_rewards_and_a_changed_result_takes_them_back(ash, data):
    header = "detail: casualties\nscenario: Stand-Off"
    after = play(data, "one", CREWS, "Rook shoots Posy -> Posy out of action\nresult: Ann wins", header)
    # Rook has a takedown, took part and leads the winners. Both gangs meet for the first time.
    assert [each.xp for each in after.gang("Ann").fighters] == [3, 1, 0]
    assert [after.gang(player).reputation for player in CREWS] == [5, 3]
    after.take("Ann", "reward", {"roll": "5"})
    assert after.gang("Bob").to_do[2] == "Perhaps: Stand-Off: bottled out, -1 Reputation"
    after.take("Bob", after.offers("Bob")[2].step, {"earned": "yes"})
    assert (after.gang("Ann").credits, after.gang("Bob").reputation) == (760, 2)

    battlelog.rule("one", "result", result="Bob wins", reason="Miscounted.", author="Ref")
    after = play(data, "two", CREWS, "Rook shoots Vex -> Vex pinned\nresult: draw", header)
    assert (after.gang("Ann").credits, [after.gang(player).reputation for player in CREWS]) == (710, [3, 4])


def test_a_changed_result_moves_the_territory(ash, data):
    ash.report_result(["Ann", "Bob"], "Ann", stake="Old Ruins")
    battlelog.rule(battlelog.games()[0].id, "result", result="Bob wins", reason="Miscounted.", author="Ref")
    after = CampaignService(data, "Ash")
    assert after.campaign.territories == {"Old Ruins": "Bob"}
    assert "Income from Old Ruins: D3x10 credits" in after.gang("Bob").to_do


def test_a_game_opens_from_two_gangs_and_counts_once_it_ends(ash, data):
    after = play(data, "one", CREWS, BLOODY)
    made = after.open_game(["ann", "Bob"], stake="Tunnels")
    seat = made.seats["Bob"]
    assert ([model.name for model in seat.side.models], seat.resting) == (["Vex", "Wren"], ("Vex",))
    for side in made.seats:
        lobbies.change(data, made.opened.id, lambda now, side=side: lobby.with_crew(now, side, None))
    game = CampaignService(data, "Ash").campaign.battles[made.opened.id]
    assert (game.status, game.stake, game.ratings) == ("in play", "Tunnels", {"Ann": 290, "Bob": 200})
    battlelog.rule(game.game, "result", result="Bob wins", reason="Time.", author="Ref")
    assert CampaignService(data, "Ash").campaign.territories == {"Tunnels": "Bob"}


def test_going_back_to_the_lobby_keeps_the_stake(ash, data):
    game = ash.open_game(["Ann", "Bob"], stake="Tunnels").opened.id
    for attempt in range(3):
        if attempt:
            lobbies.reopen(data, lobbies.current_id(data, game), "Ann")
        for side in CREWS:
            lobbies.change(
                data, lobbies.current_id(data, game), partial(lobby.with_crew, side=side, crew=None)
            )
    battles = CampaignService(data, "Ash").campaign.battles.values()
    assert [(each.status, each.stake) for each in battles] == [("in play", "Tunnels")]


def test_a_header_sent_to_the_server_takes_its_crews_from_the_campaign(ash, data):
    game = lobbies.open_from_header(data, battle("one", CREWS, "").removesuffix("round 1\n\n"), "")
    assert list(models(game)[0]) == ["Rook", "Holt", "Vex", "Posy"]
    assert CampaignService(data, "Ash").campaign.battles[game].status == "in play"


def test_a_player_acts_for_their_own_gang_only(ash, data):
    ann = CampaignService(data, "Ash", tokens.grant_for(data, ash.token("ann")))
    bought = ann.take("Ann", "buy", {"for": "Skiv", "item": "mesh armour"})
    sold = ann.take("Ann", "sell", {"from": "Holt", "item": "autogun"}, roller=campaigns.roll_die)
    assert (bought.by, sold.rolls[0].by_app) == ("player Ann", True)
    refused = [
        lambda: ann.take("Bob", "retire", {"fighter": "Vex"}),
        lambda: ann.take("Ann", "adjust", {"what": "credits", "amount": "9", "reason": "x"}),
        lambda: ann.undo(sold.seq, "A bad roll."),
        lambda: ann.report_result(["Bob", "Cat"], "Bob"),
        lambda: ann.token("Bob"),
        ann.end_cycle,
        lambda: CampaignService(data, "Ash", SPECTATOR).take("Ann", "retire", {"fighter": "Holt"}),
        lambda: CampaignService(data, "Ash", Grant("player", "other", "Ann")).take(
            "Ann", "retire", {"fighter": "Holt"}
        ),
    ]
    for act in refused:
        with pytest.raises(NotPermitted):
            act()
    ann.undo(bought.seq, "A slip.")
    assert fighter(ann, "Ann", "Skiv").kit == ["stub gun"]
    with pytest.raises(Conflict):
        ann.take("Ann", "retire", {"fighter": "Holt"}, expected=sold.seq)


def test_an_experienced_gang_joins_with_what_it_has_and_hears_what_was_not_read(ash):
    roster = """Gang;Name;Type;Kit;Cost;XP;Gang credits
Orlock;Mace;Road Captain;boltgnu;1.100;7.0;1 240
;Kid;Gunner;;45;a few;"""
    advice = ash.join("Dee", read_roster(roster.encode(), "dee.csv")).advice
    assert ([each.xp for each in ash.gang("Dee").fighters], ash.gang("Dee").credits) == ([7, 0], 1240)
    for told in ("may cost 1,000", 'Did you mean "boltgun"', '"a few" (line 3) is not a number'):
        assert told in " ".join(advice)


def test_a_gang_is_read_back_from_its_spreadsheet(ash, data):
    after = play(data, "one", CREWS, BLOODY)
    after.take("Bob", "adjust", {"what": "XP", "fighter": "Vex", "amount": "9", "reason": "Painted."})
    after.take("Bob", "advance", {"fighter": "Vex", "advancement": "WS"})
    after.take("Bob", "buy", {"for": "Wren", "item": "dum-dum for stub gun"})
    after.take("Bob", "buy", {"for": "the stash", "item": "frag grenade"})
    after.take("Bob", "rename", {"fighter": "Wren", "name": "=Wren()"})
    other = campaigns.new(data, "Next")
    other.join("Bob", read_roster(after.spreadsheet("Bob"), "bob.csv"))

    def kept(service):
        gang = service.gang("Bob")
        living = [
            (each.name, each.xp, each.status, each.injuries, each.advancements, each.kit)
            for each in gang.fighters
            if each.status != "dead"
        ]
        return gang.name, gang.rating, gang.credits, gang.wealth, gang.stash, living, service.cards("Bob")

    assert kept(other) == kept(after)


@pytest.mark.parametrize("file", ["yaktribe-cawdor-2022.json", "yaktribe-orlock-2019.json"])
def test_a_real_gang_plays_as_its_roster_does(ash, shared, file):
    path = shared / "data" / "rosters" / file
    ash.join("Dee", read_roster(path.read_bytes(), file))
    assert [(m.name, m.profile, m.weapons, m.gear, m.skills, m.cost) for m in ash.cards("Dee")] == [
        (m.name, m.profile, m.weapons, m.gear, m.skills, m.cost) for m in battlelog.roster(path).models
    ]


def test_export_import_backup_and_verify_cover_a_campaign(ash, data, cli, tmp_path):
    play(data, "one", CREWS, BLOODY.replace("52", "53"))
    play(data, "one", CREWS, BLOODY, replace=True)
    after = play(data, "two", {"Ann": "Holt", "Cat": "Slab"}, "result: Cat wins")
    after.take("Ann", "reward", {"roll": "3"})
    assert cli("campaign", "export", "Ash", "-o", tmp_path / "ash.zip").status == 0
    assert battlelog.backup(tmp_path / "copy").campaigns == 1
    for outcome in ("stored", "unchanged"):
        (imported,) = battlelog.import_files(tmp_path / "ash.zip", data=tmp_path / "other")
        assert (imported.kind, imported.outcome) == ("campaign", outcome)
    for folder in ("copy", "other"):
        assert figures(CampaignService(tmp_path / folder, "Ash")) == figures(after)
        assert battlelog.verify("Ash", data=tmp_path / folder).head == battlelog.verify("Ash").head

    after.end_cycle()
    CampaignService(tmp_path / "other", "Ash").take("Bob", "retire", {"fighter": "Wren"})
    (tmp_path / "ash.zip").write_bytes(after.archive())
    assert battlelog.import_files(tmp_path / "ash.zip", data=tmp_path / "copy")[0].outcome == "extended"
    with pytest.raises(BadInput, match="have parted"):
        battlelog.import_files(tmp_path / "ash.zip", data=tmp_path / "other")


def test_an_edited_log_is_refused(ash, cli, tmp_path):
    log = cli("export", "Ash").out
    (tmp_path / "ash.jsonl").write_text(log.replace('"amount":710', '"amount":999'))
    assert battlelog.verify(tmp_path / "ash.jsonl").first_bad_event == 2
    with pytest.raises(battlelog.BrokenChain):
        battlelog.import_files(tmp_path / "ash.jsonl", data=tmp_path / "other")


def test_games_reach_the_statistics_with_the_ratings_on_the_day(ash, data, cli):
    play(data, "one", CREWS, BLOODY).report_result(["Ann", "Bob"], "Bob")
    battlelog.build()
    query = "FROM sides JOIN games USING (game_id) WHERE player = 'Bob' AND event = 'Ash'"
    assert sorted(row["rating"] for row in battlelog.sql(f"SELECT rating {query}")) == [200, 255]


@pytest.mark.parametrize("end", [CampaignService.revoke, CampaignService.invite])
def test_ending_a_players_code_ends_their_hold_on_the_recorder(ash, data, end):
    ash.report_result(["Ann", "Bob"], "Bob")
    games = [*ash.campaign.battles, ash.open_game(["Ann", "Bob"]).opened.id]
    held = [tokens.issue(data, Grant("side", game, side)) for game in games for side in ("Ann", "Bob")]
    end(ash, "ann")
    assert [tokens.grant_for(data, token).name for token in held] == [None, "Bob", None, "Bob"]


def test_importing_a_withdrawn_campaign_says_why_it_is_not_listed(ash, tmp_path):
    (tmp_path / "ash.zip").write_bytes(ash.archive())
    battlelog.withdraw("Ash", reason="A trial")
    assert 'withdrawn ("A trial")' in battlelog.import_files(tmp_path / "ash.zip")[0].notices[0]


def test_a_campaign_is_not_restored_beside_another_of_its_name(ash, data):
    battlelog.withdraw("Ash", reason="A trial")
    later = campaigns.new(data, "ash").campaign.id
    with pytest.raises(BadInput, match="Withdraw that one first"):
        battlelog.withdraw(ash.campaign.id, undo=True)
    assert [each.id for each in campaigns.campaigns(data)] == [later]
    battlelog.withdraw(later, reason="The first was right")
    assert battlelog.withdraw(ash.campaign.id, undo=True).counted
