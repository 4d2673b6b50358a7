"""The campaign pages without a browser: who may do what, stale forms, and what each figure opens to."""

import pytest

import battlelog
from battlelog.app import campaigns, game_index, lobbies, tokens
from battlelog.app.campaigns import CampaignService
from battlelog.reports import fighter_cards
from battlelog_dashboard.campaign import saving
from battlelog_events.formats.rosters import read_roster
from battlelog_events.integrity.grants import ORGANISER, SPECTATOR, Grant
from battlelog_projections.recorder import lobby
from battlelog_schemas.errors import BadInput, NotPermitted
from tests.campaign_gangs import ROSTERS, fighter, play, start
from tests.dashboard.headless import labelled, links, press, text

KILL = "Rook shoots Vex -> Vex out of action\nresult: Ann wins"


@pytest.fixture
def ash(data, monkeypatch):
    monkeypatch.setattr(saving, "BOUNCE_SECONDS", 0)
    return start(data)


def now(data):
    return CampaignService(data, "Ash")


def ready_to_give(open_view, ash, amount=10):
    app = press(open_view("my_gang", ash.grant_of("Ann")), "Give credits", "Bob", "credits")
    app.number_input[0].set_value(amount)
    return press(app, "Next")


@pytest.mark.parametrize("view", ["campaigns", "campaign_gang", "my_gang", "arbitrate"])
def test_each_page_says_what_to_do_when_there_is_nothing_yet(open_view, data, view):
    app = open_view(view)
    assert "Open a campaign" in [*links(app), app.title[0].value]
    assert not data.exists()
    campaigns.new(data, "Ash")
    assert "Invite the players" in links(open_view(view))


def test_only_a_player_or_the_arbitrator_is_given_anything_to_press(open_view, ash):
    for grant in (SPECTATOR, Grant("player", "a tournament", "Ann")):
        assert not open_view("my_gang", grant, player="Ann").button
    assert not open_view("arbitrate", ash.grant_of("Ann")).button
    own = open_view("my_gang", ash.grant_of("Ann"), player="Bob")
    assert text(own.title) == "Ann's gang"
    assert "Adjust a gang" not in [each.label for each in own.button]
    assert "Find my table" not in links(open_view("home", ash.grant_of("Ann")))


def test_an_invitation_lets_a_newcomer_enter_their_own_gang_only(ash, data):
    old, new = ash.invite("Dee"), ash.invite(" Dee ")
    assert tokens.grant_for(data, old) == SPECTATOR
    dee = CampaignService(data, "Ash", tokens.grant_for(data, new))
    with pytest.raises(NotPermitted):
        dee.found("Eve", "Escher")
    dee.found("Dee", "Escher")
    assert tokens.grant_for(data, now(data).invite("dee")) == dee.grant


def test_a_form_is_stale_after_its_own_gangs_step_but_not_after_anothers(open_view, ash, data):
    app = ready_to_give(open_view, ash)
    ash.take("Cat", "rename", {"fighter": "Slab", "name": "Slug"})
    press(app, "Confirm")
    assert now(data).gang("Ann").credits == 700

    app = ready_to_give(open_view, ash)
    ash.take("Ann", "give", {"to": "Bob", "what": "credits", "amount": "10"})
    assert "Nothing was stored" in text(press(app, "Confirm").error)
    assert now(data).gang("Ann").credits == 690
    assert "Confirm" not in [each.label for each in app.button]


def test_a_revoked_code_stores_nothing(open_view, ash, data):
    app = ready_to_give(open_view, ash)
    ash.revoke("Ann")
    press(app, "Confirm")
    assert now(data).gang("Ann").credits == 710


def test_advice_does_not_block_and_a_slip_is_taken_back(open_view, ash, data):
    app = ready_to_give(open_view, ash, 900)
    assert "710" in text(app.info)
    press(app, "Confirm")
    assert now(data).gang("Ann").credits == -190
    press(app, "Take that back")
    assert now(data).gang("Ann").credits == 710


def test_a_second_click_does_not_roll_for_the_next_step(open_view, ash, data, monkeypatch):
    play(data, "one", {"Ann": "Rook", "Bob": "Vex, Posy"}, KILL)
    app = press(open_view("my_gang", ash.grant_of("Bob")), "nothing more", "Confirm")
    app.text_input[0].set_value("70")
    assert "is not a roll for D66" in text(press(app, "Use my roll").error)
    before = now(data).campaign.events
    press(app, "Income from", "Roll for me")
    monkeypatch.setattr(saving, "BOUNCE_SECONDS", 600)
    press(app, "Roll for me")
    assert now(data).campaign.events == before + 1


def test_a_game_that_the_opponent_entered_first_is_not_entered_twice(open_view, ash, data):
    app = open_view("my_gang", ash.grant_of("Ann"))
    app.pills[0].set_value(["Bob"]).run()
    ash.open_game(["Bob", "Ann"])
    assert "Nothing was stored" in text(press(app, "Open the game").error)
    (table,) = ash.tables("Ann")
    with pytest.raises(BadInput):
        CampaignService(data, "Ash", ash.grant_of("Cat")).close_table("Cat", table.game)
    press(app, "Call it off")
    assert list(lobbies.waiting(data)) == []


def test_a_scenario_off_the_list_is_named_in_a_box_of_its_own(open_view, ash, data):
    app = open_view("my_gang", ash.grant_of("Ann")).pills[0].set_value(["Bob"]).run()
    assert not labelled(app.selectbox, "Scenario").proto.accept_new_options
    labelled(pick(app, "Scenario", "Another").text_input, "Its name").set_value("Sump Race")
    press(app, "Open the game")
    assert [each.opened.scenario for each in lobbies.waiting(data)] == ["Sump Race"]


def test_the_arbitrator_adjusts_an_absent_players_gang_with_a_reason(open_view, ash, data):
    app = press(open_view("my_gang", ORGANISER, player="Bob"), "Adjust a gang", "Reputation")
    app.number_input[0].set_value(3)
    press(app, "Next").text_input[0].set_value("Painted *all* of it")
    press(app, "Next", "Confirm")
    (figure,) = (each for each in open_view("campaign_gang", player="Bob").expander if "Reput" in each.label)
    assert figure.label == "Reputation: **5**"
    assert "Bob: +3 Reputation" in text(figure.markdown) and r"Painted \*all\*" in figure.markdown[0].value
    assert "the arbitrator, for Bob" in text(open_view("campaigns", SPECTATOR, show="story").markdown)


def test_what_a_void_disturbs_is_shown_until_the_arbitrator_settles_it(open_view, ash, data):
    service = play(data, "one", {"Ann": "Rook", "Bob": "Vex, Posy"}, KILL)
    service.take("Ann", "adjust", {"what": "XP", "fighter": "Rook", "amount": "4", "reason": "Heroics"})
    spent = service.take("Ann", "advance", {"fighter": "Rook", "advancement": "BS"})
    battlelog.rule("one", "void", author="Ref", reason="Wrong table", data=data)
    for view in ("campaigns", "campaign_gang", "my_gang"):
        assert "Rook advances" in text(open_view(view, ash.grant_of("Ann")).warning)
    app = open_view("arbitrate", task="corrections")
    app.selectbox[0].set_value(spent.seq)
    app.text_input[0].set_value("The XP was never earned")
    assert not press(app, "Take it back").warning
    assert fighter(now(data), "Ann", "Rook").xp == 4


def test_a_cycle_that_was_ended_elsewhere_is_not_followed_by_another(open_view, ash, data):
    app = open_view("arbitrate")
    ash.end_cycle()
    assert "Nothing was stored" in text(press(app, "Yes, end it").error)
    assert now(data).campaign.cycle == 2


def test_the_triumphs_are_announced_when_the_campaign_ends(open_view, ash, data):
    service = play(data, "one", {"Ann": "Rook", "Bob": "Vex"}, KILL)
    assert not open_view("campaigns").success
    for _ in range(7):
        service.end_cycle()
    for view in ("campaigns", "arbitrate"):
        said = text(open_view(view).success)
        assert "Slaughterer: Ann" in said and "Warmonger: nobody leads alone" in said


def test_accepting_a_lapsed_step_does_not_say_that_it_stands(open_view, ash, data):
    rolled = play(data, "one", {"Ann": "Rook", "Bob": "Vex"}, KILL).take("Bob", "injury", {"roll": "52"})
    battlelog.rule("one", "void", author="Ref", reason="Wrong table", data=data)
    app = open_view("arbitrate", task="corrections")
    assert "show=games" in links(app)["Rule on a game"].query_string
    app.selectbox[0].set_value(rolled.seq)
    assert "still does not count" in text(type_in(app, "Seen", "Let it stand").success)


@pytest.mark.parametrize(("typed", "warned"), [("Änn", True), ("ann", False), ("Dee", False)])
def test_a_returning_players_misspelt_name_is_pointed_out(open_view, ash, typed, warned):
    app = open_view("arbitrate", task="players")
    labelled(app.text_input, "A player's name").set_value(typed).run()
    assert ('Did you mean "Ann"' in text(app.warning)) == warned


def test_both_gangs_are_told_of_a_captive(open_view, ash, data):
    service = play(data, "one", {"Ann": "Rook", "Bob": "Vex"}, KILL)
    service.take("Ann", "capture", {"bonus": "0", "roll": "12"})
    assert "Vex is captured by Ann." in text(open_view("my_gang", ash.grant_of("Bob")).caption)
    assert "You hold Vex of Bob." in text(open_view("my_gang", ash.grant_of("Ann")).caption)


@pytest.mark.parametrize(("roll", "outcome"), [("2", "Vex succumbs"), ("3", "Vex pulls through")])
def test_a_roll_says_how_it_went_and_an_empty_one_is_asked_for(open_view, ash, data, roll, outcome):
    play(data, "one", {"Ann": "Rook", "Bob": "Vex"}, KILL.replace("out of action", "seriously injured"))
    app = press(open_view("my_gang", ash.grant_of("Bob")), "Roll to see if Vex", "Use my roll")
    assert text(app.error) == "Type your roll first."
    assert text(type_in(app, roll, "Use my roll", "Confirm").success).startswith(f"**{outcome}**")


def test_cards_show_the_living_as_they_stand_and_names_stay_text(ash, data):
    crews = {"Ann": "Rook", "Bob": "Vex, Posy"}
    service = play(data, "one", crews, f"{KILL}\nVex convalesces: lasting 66")
    service.take("Bob", "rename", {"fighter": "Posy", "name": "<b>Posy"})
    gang, vocabulary = service.campaign.gang("Bob"), service.rules.ruleset.vocabulary
    page = fighter_cards.page(service.campaign, gang, service.cards("Bob"), vocabulary)
    assert page.count('class="fighter-card"') == 2 and "Vex" not in page
    assert "&lt;b&gt;Posy" in page
    assert "<td>18</td><td>24</td><td>+1</td><td>3</td><td>1</td><td>2+</td>" in page


def pick(app, label, option):
    """Chooses from a list that is too long for buttons."""
    box = next(box for box in app.selectbox if label in box.label)
    return box.select_index(next(at for at, each in enumerate(box.options) if each.startswith(option))).run()


def type_in(app, typed, *buttons):
    (app.number_input if isinstance(typed, int) else app.text_input)[0].set_value(typed)
    return press(app, *buttons)


def collect_income(app):
    assert "Income from" in text(app.subheader)
    while "Income from" in text(app.subheader):
        press(app, "Roll for me")
    assert "Nothing is due" in text(app.markdown)


def test_three_gangs_play_two_cycles_and_bring_what_happened_to_the_next_game(open_view, data, monkeypatch):
    def page_of(player):
        return open_view("my_gang", Grant("player", ash.campaign.id, player))

    monkeypatch.setattr(saving, "BOUNCE_SECONDS", 0)
    ash = campaigns.new(data, "Ash")
    for player in ("Ann", "Bob"):
        ash.join(player, read_roster(ROSTERS[player].encode(), "gang.csv"))
    cat = page_of("Cat")
    cat.selectbox[0].set_value(next(house for house in cat.selectbox[0].options if "Goliath" in house))
    labelled(cat.text_input, "The gang's name").set_value("Slag *Kings*")
    press(cat, "Found the gang")
    type_in(pick(press(cat, "Hire a fighter"), "Which type", "Forge Tyrant"), "Krag", "Next")
    assert "Krag joins the gang" in text(press(pick(cat, "skill", "Iron Will"), "Confirm").success)
    type_in(pick(press(cat, "Hire a fighter"), "Which type", "Bruiser ("), "Slab", "Next", "Confirm")
    press(open_view("arbitrate"), "Draw the territories", "Roll for me")
    stake = next(iter(now(data).campaign.territories))

    kill = "Rook shoots Posy -> Posy out of action\nresult: Ann wins"
    play(data, "one", {"Ann": "Rook", "Bob": "Vex, Posy"}, kill)
    bob = type_in(press(page_of("Bob"), "nothing more", "Confirm"), "66", "Use my roll", "Confirm")
    assert "Posy is dead" in text(bob.success)
    collect_income(bob)
    ann = press(pick(page_of("Ann"), "", stake), "Confirm", "XP", "Rook")
    type_in(ann, 4, "Next", "Confirm", "nothing more", "Confirm")
    assert now(data).campaign.territories[stake] == "Ann"
    collect_income(ann)
    press(pick(press(ann, "Spend XP", "Rook"), "Advancement", "BS"), "Confirm", "Buy kit", "Holt")
    assert "is bought for Holt" in text(press(pick(ann, "What", "shotgun"), "Confirm").success)
    press(open_view("arbitrate"), "Yes, end it")

    # Cat takes the territory in a game that has no log, and Skiv is hurt.
    cat = pick(page_of("Cat").pills[0].set_value(["Ann"]).run(), "Territory at stake", stake)
    cat.radio[0].set_value("Enter only the result").run().radio[1].set_value("Cat").run()
    press(cat, "Store the result")
    ann = press(page_of("Ann"), "a casualty", "Skiv", "Krag of Cat", "Confirm", "nothing more", "Confirm")
    collect_income(type_in(ann, "52", "Use my roll", "Confirm"))
    cat = type_in(press(page_of("Cat"), "nothing more", "Confirm"), 0, "Next")
    assert "Roll for a captive" in text(cat.subheader)
    assert "Cat takes no captive" in text(type_in(cat, "1 2", "Use my roll", "Confirm").success)
    collect_income(cat)
    press(open_view("arbitrate"), "Yes, end it")
    played = now(data).campaign
    assert (played.cycle, played.territories[stake], played.notices) == (3, "Cat", [])

    press(pick(page_of("Bob").pills[0].set_value(["Ann"]).run(), "Scenario", "Stand-Off"), "Open the game")
    (table,) = now(data).tables("Ann")
    for side in ("Ann", "Bob"):
        lobbies.change(data, table.game, lambda waiting, side=side: lobby.with_crew(waiting, side, None))
    game = game_index.opening_of(data, table.game)
    crews = {model.name: model for side in game.sides for model in side.models}
    assert sorted(crews) == ["Holt", "Rook", "Vex", "Wren"]  # Posy is dead, and Skiv is recovering.
    assert crews["Rook"].profile["BS"] == fighter(ash, "Ann", "Rook").profile["BS"] - 1
    assert [weapon.name for weapon in crews["Holt"].weapons] == ["autogun", "shotgun"]
    assert game.scenario == "Stand-Off"
    ash = now(data)
    cards = fighter_cards.page(played, played.gang("Ann"), ash.cards("Ann"), ash.rules.ruleset.vocabulary)
    assert "+1 BS" in cards


def test_the_pages_run_a_2026_campaign(open_view, data, monkeypatch):
    monkeypatch.setattr(saving, "BOUNCE_SECONDS", 0)
    start(data, rules="N26")
    service = play(data, "one", {"Ann": "Rook", "Bob": "Vex"}, KILL)
    service.end_cycle()
    for view in ("campaigns", "campaign_gang", "arbitrate"):
        assert not open_view(view, ORGANISER, player="Ann").exception
    app = press(open_view("my_gang", service.grant_of("Ann")), "Holt's Post-cycle Action", "train")
    press(app, "Confirm")
    assert fighter(now(data), "Ann", "Holt").xp == 15
