"""Recording a game on two phones."""

import time
from hashlib import sha256

from playwright.sync_api import expect

import battlelog
from battlelog.app.game_repository import open_game
from battlelog_projections.recorder import lobby
from battlelog_projections.recorder.recording import Recording
from tests.recorded_table import HEADER, assert_sound

AWKWARD = ["<script>alert(1)</script>", "**x**", "'; DROP TABLE events", "=1+1", "__proto__"]


def open_table(server, header=HEADER):
    return server.start_game(lobby.parse_header(header, None).opened)


def stored(server, game):
    return Recording(open_game(game, server.folder).records)


def lose_the_next_reply(phone):
    """The move reaches the laptop, and its acknowledgement never comes back."""
    phone.page.route("**/events", lambda route: (route.fetch(), route.abort()), times=1)


def under_way(server, join):
    game = open_table(server)
    ash, iron = join(game, "Ash"), join(game, "Iron")
    ash.tap("Start round 1", 5, 2)
    iron.catches_up(ash)
    return game, ash, iron


def test_a_whole_game(server, join):
    game, ash, iron = under_way(server, join)
    ash.tap("@Lyra", "Card")
    ash.sees("Gear: flak armour")
    ash.tap("‹ Back", "@Holt", "Partial cover")
    ash.sees("Needs 5+BS 4+, partial cover -1")
    ash.sees("9% to put Holt down")  # 1/3 to hit, 1/2 to wound, 5/6 unsaved, 2/3 not a Flesh Wound
    ash.tap(5, 4, 2, "Serious")
    ash.sees("Holt seriously injured")

    # An undo of the opponent's die, and a reload in the middle of the action.
    iron.catches_up(ash)
    iron.tap("Ask to undo")
    ash.tap("Agree")
    iron.page.reload()
    iron.sees("Injury roll")
    iron.tap("Flesh")

    # A dropped connection, reloads with the move unsent, and a lost acknowledgement.
    iron.tap("@Dace", "@Lyra")
    iron.sees("Hit roll")
    iron.page.context.set_offline(True)
    iron.sees("No connection to the laptop. Nothing is unsent.")
    iron.tap(2)
    iron.sees("Unsent: Dace shoots Lyra: hit 2.")
    iron.page.route("**/api/**", lambda route: route.abort())
    iron.page.context.set_offline(False)
    iron.page.reload()
    iron.sees("Unsent: Dace shoots Lyra: hit 2.")
    iron.page.unroute("**/api/**")
    iron.sees("Firepower roll")
    lose_the_next_reply(iron)
    iron.tap(1)

    # A mistake, a dispute and a ruling.
    iron.tap("Play it differently", "Play the hit die as a hit", 6, 1, "Out")
    ash.sees("rolled 2, played as a hit")
    ash.tap("Log", "Dispute", "Wrong number needed", "Call the referee", "‹ Back")
    iron.catches_up(ash)
    (dispute,) = battlelog.disputes(data=server.folder)
    missed = "Dace shoots Lyra with autogun at long range: hit 2, firepower 1"
    battlelog.rule(
        game, "correct", dispute.about, instead=missed, reason="a miss", author="Referee", data=server.folder
    )
    ash.sees("a miss", ".ruling")

    # Both phones enter something at once. The later is told, and can still record it.
    iron.tap("@Holt")
    iron.sees("Stands up")
    iron.page.context.set_offline(True)
    iron.tap("Stands up")
    ash.tap("@Vex", "Passes")
    ash.sees("Vex passes")
    iron.page.context.set_offline(False)
    iron.sees("Not recorded: Holt stands up.")
    iron.tap("Record it now")
    ash.sees("Holt stands up")

    # The next shot remembers its cover, and the level can change.
    ash.tap("End phase", "Start round 2", 6, 1, "@Lyra", "@Holt")
    ash.sees("BS 4+, partial cover -1")
    ash.tap(6, 6, 1, "Out", "More", "Casualties", "@Vex", "@Dace", "Seriously injured")
    iron.catches_up(ash)
    shown = {
        "Vex": "active · W2",
        "Lyra": "active · W1",
        "Dace": "seriously injured · W2",
        "Holt": "out of action",
    }
    assert ash.pieces() == iron.pieces() == shown
    iron.tap("More", "Iron concedes", "Record: Ash wins")
    ash.sees("Ash wins")

    assert battlelog.replay(game, data=server.folder).winner == "Ash"
    recording = stored(server, game)
    (mistake,) = recording.report.violations
    step = next(judged.step for judged in recording.judged if judged.step.seq == mistake.seq)
    assert [roll.faces for roll in step.rolls] == [(2,), (1,), (6,), (1,), ("out",)]
    assert_sound(recording)


def test_a_double_tap_enters_one_thing(server, join):
    game, ash, _ = under_way(server, join)
    before = stored(server, game).seq

    def bounce(control, next_screen):
        """The second tap comes 180 ms after the first by its own clock, however slow this machine is."""
        time.sleep(0.6)  # So that the earlier tap is not taken for the first of the two.
        box, devtools = control.bounding_box(), ash.page.context.new_cdp_session(ash.page)
        spot = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
        began = time.time() - 0.2
        for at in (began, began + 0.18):
            for kind in ("mousePressed", "mouseReleased"):
                event = {"type": kind, "button": "left", "clickCount": 1, "timestamp": at, **spot}
                devtools.send("Input.dispatchMouseEvent", event)
            ash.sees(next_screen)
            ash.settle()

    ash.tap("@Lyra")
    bounce(ash.tile("Holt"), "Hit roll")
    assert (ash.page.inner_text(".asked h1"), stored(server, game).seq) == ("Hit roll", before)
    bounce(ash.button("6"), "Wound roll")
    assert [(roll.purpose, roll.faces) for roll in stored(server, game).latest.step.rolls] == [("hit", (6,))]


def test_each_phone_sees_what_the_other_is_entering(server, join):
    game, ash, iron = under_way(server, join)
    ash.tap("@Lyra", "@Holt")
    iron.sees("Ash is entering: Lyra shoots Holt with lasgun")
    iron.tap("@Dace", "@Vex")
    ash.sees("Iron is entering: Dace shoots Vex")
    ash.tap(6)
    iron.sees("Another phone began an action first.")
    iron.tap("OK")
    iron.press(iron.page.locator(".face").first)
    ash.sees("Holt pinned")
    recording = stored(server, game)
    assert (recording.latest.step.marker.actor, recording.report.violations) == ("Lyra", [])


def test_back_returns_to_the_previous_screen_and_stores_nothing(server, join):
    game, ash, iron = under_way(server, join)
    before = stored(server, game).seq
    ash.tap("@Lyra", "@Holt", "Full cover", "Other…")
    ash.page.go_back()
    ash.sees("full cover -2")
    ash.page.go_back()
    ash.sees("Tap an enemy to attack")
    ash.tap("@Lyra")
    expect(iron.page.locator(".entering")).to_have_count(0)
    assert stored(server, game).seq == before


def test_app_dice_and_a_secret_card(server, join):
    game = open_table(server)
    ash, iron = join(game, "Ash"), join(game, "Iron")
    sent = []
    ash.page.on("request", lambda request: sent.append(request.post_data or ""))
    ash.tap("More", "Secret cards")
    ash.page.get_by_label("A card or a secret objective").fill("Ambush ✦")
    ash.tap("Keep it secret")
    iron.tap("More", "Secret cards")
    iron.sees("Ash holds a secret card.")
    assert "Ambush" not in "".join(sent)
    ash.tap("Reveal")
    iron.sees("Ash revealed: Ambush ✦")

    ash.tap("More", "Attacks", "Start round 1", "More", "Both phones")
    while len(stored(server, game).dice.commitments) < 2:
        ash.page.wait_for_timeout(50)
    ash.tap("@Lyra", "@Holt", "Roll")
    ash.sees("Lyra shoots Holt", ".latest.brief")
    rolls = stored(server, game).latest.step.rolls
    verified = battlelog.verify(game, data=server.folder)
    assert [roll.purpose for roll in rolls[:2]] == ["hit", "firepower"]
    assert (verified.ok, f"Recomputed {len(rolls)} rolls" in verified.message) == (True, True)


def test_the_phones_sha256_gives_the_standards_digests(server, join):
    vectors = {
        "": "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855",
        "abc": "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad",
        "abcdbcdecdefdefgefghfghighijhijkijkljklmklmnlmnomnopnopq": (
            "248d6a61d20638b8e5c026930c3e6039a33ce45964ff2167f6ecedd419db06c1"
        ),
    }
    # Every length across three blocks, in characters of two bytes too.
    texts = ["é" * (length // 2) + "a" * (length % 2) for length in range(200)]
    vectors |= {text: sha256(text.encode()).hexdigest() for text in texts[1:]}
    script = "async texts => texts.map((await import('/table/crypto.js')).sha256)"
    assert join(open_table(server)).page.evaluate(script, list(vectors)) == list(vectors.values())


def test_a_card_is_declared_on_one_screen(server, join):
    game = open_table(server)
    ash = join(game, "Ash")
    ash.tap("More", "Play a card or a scenario rule")
    assert not ash.scrolls()
    ash.page.get_by_label("Its name").fill("Steady aim")
    ash.tap("Lyra", "This round", "hit +", "Other…", "Wound", "wound −", "Record it")
    ash.sees("Steady aim", ".latest")
    card = stored(server, game).latest.step.marker
    assert (card.subjects, card.lasts, card.modifiers) == (("Lyra",), "round", {"hit": 1, "wound": -1})


def test_a_table_that_is_missing_or_withdrawn_says_so(server, join):
    game = open_table(server)
    battlelog.withdraw(game, reason="Only a trial", data=server.folder)
    phone = join(game, "Ash")
    phone.sees("This game is not counted. Only a trial")
    for address in ("/table?game=nothing", "/table"):
        phone.page.goto(server.url + address)
        phone.sees("There is no such table.")


def test_awkward_names_stay_text_and_a_spectator_only_watches(server, join):
    script, stars, drop, formula, proto = AWKWARD
    game = open_table(
        server,
        f'rules: necromunda\nside "{script}"\ngang: Escher\n"{stars}" (Gang Sister): lasgun\n'
        f'side "{proto}"\ngang: Orlock\n"{drop}" (Gunner): autogun\n"{formula}" (Gunner): autogun',
    )
    phone, spectator = join(game, script), join(game)
    phone.tap(f"@{stars}", f"@{drop}", 6, 6, "Out")
    for screen in (phone, spectator):
        screen.sees(f"{drop} out of action")
        assert all(name in screen.page.inner_text("main") for name in AWKWARD)
        assert screen.page.locator("body script, strong").count() == 0
        assert screen.fits()
    assert spectator.page.locator("nav button").all_inner_texts() == ["Log"]
    assert stored(server, game).latest.step.marker.target == drop
    assert_sound(stored(server, game))


def test_skip_takes_the_die_in_view_and_a_first_action_can_be_changed_or_taken_back(server, join):
    game, ash, iron = under_way(server, join)
    ash.tap("@Lyra", "@Holt", 6)
    ash.sees("Firepower die, if you like")
    ash.tap("Skip", "No wound")
    ash.sees("Tap an enemy to attack")
    ash.tap("Play it differently", "Play the hit die as a miss")
    ash.sees("Miss, Holt active")
    shot = stored(server, game).latest.step.seq
    battlelog.rule(game, "retract", shot, reason="no line of sight", author="The referee", data=server.folder)
    iron.sees("no line of sight", ".ruling")
