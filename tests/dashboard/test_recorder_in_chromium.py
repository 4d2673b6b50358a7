from hashlib import sha256
from pathlib import Path

import pytest
from msgspec.structs import replace

import battlelog
from battlelog.app import lobbies
from battlelog.app.game_repository import open_game
from battlelog_dashboard.server_config import table_link
from battlelog_events.integrity.grants import ORGANISER, Grant
from battlelog_projections.recorder import lobby
from battlelog_projections.recorder.recording import Recording
from tests.phone import HEIGHT, WIDTH, Phone
from tests.recorded_table import HEADER, assert_sound

ASH = "gang: Escher\nVex (Gang Queen): boltgun\nLyra (Gang Sister): lasgun\nTam (Gang Sister): lasgun"
IRON = b"name,type,gang,equipment\nDace,Road Sergeant,Orlock,autogun\nHolt,Gunner,Orlock,flak armour\n"
AWKWARD = ["<script>alert(1)</script>", "**x**", "'; DROP TABLE events", "=1+1", "__proto__"]


@pytest.fixture(scope="module")
def server(start_server, tmp_path_factory):
    return start_server(tmp_path_factory.mktemp("data"), shared=True)


@pytest.fixture
def join(server, visit):
    phones = []

    def scan(game, side):
        to = table_link(game)
        link = server.link_for(Grant("side", game, side), to) if side else server.url + to
        phones.append(Phone(visit(link, WIDTH, HEIGHT)))
        return phones[-1]

    yield scan
    assert [error for phone in phones for error in phone.errors] == []


def open_table(server, header=HEADER):
    opened = replace(lobby.parse_header(header, None).opened, id=lobbies.new_id())
    lobbies.start_game(server.folder, opened)
    return opened.id


def stored(server, game):
    return Recording(open_game(game, server.folder).records)


def lose_the_next_reply(phone):
    """The move reaches the laptop, and its acknowledgement never comes back."""
    phone.page.route("**/events", lambda route: (route.fetch(), route.abort()), times=1)


def test_saved_gang_pages_are_rosters_on_a_phone(server, join):
    game = lobbies.open_friendly(server.folder, "necromunda", ["Ash", "Iron"]).opened.id
    pages = sorted((Path(__file__).parents[2] / "examples/rosters").glob("*.html"))
    for side, page, fit in zip(["Ash", "Iron"], pages, [2, 3], strict=True):
        phone = join(game, side)
        phone.page.set_input_files("[type=file]", page)
        phone.sees(f"Ready with {fit}")
        phone.tap(f"Ready with {fit}")
    phone.sees("Start round 1")


def test_a_whole_game(server, join, visit):
    table = lobbies.open_friendly(server.folder, "necromunda", ["Ash", "Iron"])
    game = table.opened.id
    ash, iron = join(game, "Ash"), join(game, "Iron")
    ash.page.get_by_label("Or type the fighters").fill(ASH)
    ash.tap("Use these fighters", "@Tam", "Ready with 2")
    iron.page.set_input_files("[type=file]", {"name": "iron.csv", "mimeType": "text/csv", "buffer": IRON})
    iron.tap("Ready with 2")
    ash.tap("Start round 1", "Roll for priority", 5, 2)

    # An ordinary shot, with a range and cover to set and every die to roll.
    ash.taps = 0
    ash.tap("@Lyra", "Shoots", 20, "Partial cover", "@Holt")
    iron.sees("Needs 5+BS 4+, partial cover -1")
    ash.tap(5, 1, 4, 2, "Serious")
    assert ash.taps == 10
    ash.sees("Holt seriously injured")

    # An undo of the opponent's die, and a reload in the middle of the action.
    iron.catches_up(ash)
    iron.tap("Ask to undo")
    ash.tap("Agree")
    iron.page.reload()
    iron.sees("Injury roll")
    iron.tap("Flesh")

    # A dropped connection, a reload with the move unsent, and a lost acknowledgement.
    iron.tap("@Dace", "Shoots", 12, "@Lyra")
    iron.sees("Hit roll")
    iron.page.context.set_offline(True)
    iron.sees("No connection to the laptop. Nothing is unsent.")
    iron.tap(2)
    iron.sees("Unsent: hit 2.")
    iron.page.route("**/events", lambda route: route.abort())
    iron.page.context.set_offline(False)
    iron.page.reload()
    iron.sees("Unsent: hit 2.")
    iron.page.unroute("**/events")
    iron.sees("Firepower roll")
    lose_the_next_reply(iron)
    iron.tap(1)

    # A mistake, a dispute and a ruling.
    iron.tap("Play it differently", "Play the hit die as a hit", 6, "Out")
    ash.sees("rolled 2, played as a hit")
    ash.tap("Log", "Dispute", "Wrong number needed", "Call the referee", "‹ Back")
    iron.catches_up(ash)
    (dispute,) = battlelog.disputes(data=server.folder)
    referee = visit(server.link_for(ORGANISER, f"/referee?game={game}"))
    referee.get_by_text("Wrong number needed").first.wait_for()
    referee.close()
    missed = 'Dace shoots Lyra with autogun at 12": hit 2, firepower 1'
    battlelog.rule(
        game, "correct", dispute.about, instead=missed, reason="a miss", author="Referee", data=server.folder
    )
    ash.sees("Referee ruled that")

    # Both phones enter something at once. The later is told, and can still record it.
    iron.page.context.set_offline(True)
    iron.tap("@Holt")
    iron.page.get_by_text("Other actions").click()
    iron.tap("Stands up")
    ash.tap("@Vex", "Passes")
    ash.sees("Vex passes")
    iron.page.context.set_offline(False)
    iron.sees("Not recorded: Holt stands up.")
    iron.tap("Record it now")
    ash.sees("Holt stands up")

    # The End phase is prompted, and the next shot remembers its weapon and range.
    ash.tap("End phase", "Start round 2", "Roll for priority", 6, 1)
    ash.tap("@Lyra", "Shoots", "@Holt")
    ash.sees('Lyra shoots Holt with lasgun at 20"')
    ash.tap(6, 1, 6, 1, "Out", "More", "Casualties only")
    ash.tap("@Vex", "Shoots", "@Dace", "Seriously injured", "Record it", "Skip", "End phase")
    ash.tap("More", "Enter the result", "Ash", "Record: Ash wins")
    iron.sees("Result: Ash wins")

    shown = {
        "Vex": "active · W2",
        "Lyra": "active · W1",
        "Dace": "seriously injured · W2",
        "Holt": "out of action",
    }
    assert ash.pieces() == iron.pieces() == shown
    replayed = battlelog.replay(game, data=server.folder)
    assert replayed.winner == "Ash"
    for name, model in replayed.models.items():
        assert shown[name] == model.status + (f" · W{model.wounds}" if model.wounds else "")
    recording = stored(server, game)
    (mistake,) = recording.report.violations
    step = next(judged.step for judged in recording.judged if judged.step.seq == mistake.seq)
    assert [roll.faces for roll in step.rolls] == [(2,), (1,), (6,), ("out",)]
    assert_sound(recording)
    iron.tap("Get your receipt")
    assert battlelog.verify(game, receipt=iron.page.inner_text(".code"), data=server.folder).ok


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

    ash.tap("More", "Both phones", "Start round 1", "Roll for priority", "Roll")
    ash.sees("Priority: Ash")
    ash.tap("Roll")
    ash.sees(", Iron")
    verified = battlelog.verify(game, data=server.folder)
    assert (verified.ok, "Recomputed 2 rolls" in verified.message) == (True, True)

    texts = ["é" * (length // 2) + "a" * (length % 2) for length in range(200)]
    digests = ash.page.evaluate("async texts => texts.map((await import('/table/crypto.js')).sha256)", texts)
    assert digests == [sha256(text.encode()).hexdigest() for text in texts]


def test_awkward_names_stay_text_and_a_spectator_only_watches(server, join):
    script, stars, drop, formula, proto = AWKWARD
    game = open_table(
        server,
        f'rules: necromunda\nside "{script}"\ngang: Escher\n"{stars}" (Gang Sister): lasgun\n'
        f'side "{proto}"\ngang: Orlock\n"{drop}" (Gunner): autogun\n"{formula}" (Gunner): autogun',
    )
    phone, spectator = join(game, script), join(game, None)
    phone.tap(f"@{stars}", "Shoots", 9, f"@{drop}", 6, 1, 6, "Out")
    for screen in (phone, spectator):
        screen.sees(f"{drop} out of action")
        assert all(name in screen.page.inner_text("main") for name in AWKWARD)
        assert screen.page.locator("body script, strong").count() == 0
        assert screen.fits()
    assert spectator.page.locator("nav button").all_inner_texts() == ["Log"]
    assert stored(server, game).latest.step.marker.target == drop
    assert_sound(stored(server, game))
