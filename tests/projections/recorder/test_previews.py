"""What the phone suggests before an action is stored, and the shorter ways of entering its dice."""

from pathlib import Path

import pytest
from msgspec.structs import replace

from battlelog.app.game_repository import open_game
from battlelog_projections.recorder import lobby, moves
from battlelog_projections.recorder.preview import Sketch, chance_of_a_casualty, preview
from battlelog_projections.replay.describe import describe_event
from battlelog_projections.replay.steps import steps
from battlelog_schemas import events as ev
from battlelog_schemas.errors import BadInput
from tests.recorded_table import Table, assert_sound

HEADER = """
rules: necromunda
side Ash
  gang: Escher
  Vex (Gang Queen): laspistol, stiletto knife
  Lyra (Gang Sister): lasgun, frag grenades
  Kit (Little Sister): stub gun, lucky spanner
side Iron
  gang: Orlock
  Dace (Road Sergeant): autogun
  Holt (Gunner): autogun, flak armour
  Jo (Gunner): autogun
"""
SHOT = "Lyra shoots Holt with lasgun at long range"


def started(*lines, header=HEADER):
    table = Table(lobby.parse_header(header, None).opened)
    table.lines("round 1", *(lines or ["priority: Ash 5, Iron 2"]))
    return table


@pytest.fixture
def table():
    table = started()
    yield table
    assert_sound(table.now)


def suggested(table, actor, target=None, verb=None):
    return preview(table.now, Sketch(actor, target, verb))


def test_a_fighter_and_an_enemy_are_a_shot_with_the_last_range_and_cover(table):
    shown = suggested(table, "Lyra", "Holt")
    assert describe_event(shown.action) == "Lyra shoots Holt with lasgun, long range"
    assert (shown.prompt.purpose, shown.prompt.passing) == ("hit", (4, 5, 6))
    table.lines("Lyra shoots Holt with lasgun at short range, full cover: hit 1, firepower 1")
    assert {f.name for f in suggested(table, "Lyra", "Jo").action.facts} == {"short range", "full cover"}


def test_only_what_the_fighter_and_the_weapon_can_use_is_offered(table):
    verbs = suggested(table, "Kit").verbs
    assert set(verbs) == {"shoots", "moves", "takes cover", "aims", "passes", "charges", "finishes"}
    lasgun, grenade = suggested(table, "Lyra", "Holt").ways[:2]
    facts = [preview(table.now, Sketch(action=way)).facts for way in (lasgun, grenade)]
    assert ["knocked into terrain" in each for each in facts] == [False, True]
    assert len(facts[0]) < 10


def test_a_charge_uses_both_hands(table):
    table.lines(
        "Vex shoots Holt with laspistol at long range: hit 1, firepower 1",
        "round 2",
        "priority: Ash 5, Iron 2",
    )
    charge = suggested(table, "Vex", "Holt", "charges").action
    assert {use.weapon for use in charge.weapons} == {"laspistol", "stiletto knife"}


def test_an_empty_gun_is_not_suggested_and_a_pinned_fighter_fires_blind(table):
    table.lines(f"{SHOT}: hit 6, firepower ammo, ammo 1, wound 1")
    assert suggested(table, "Holt", "Lyra").action.fact("blind fire")
    table.lines("Holt passes", "Vex passes", "Jo passes", "Kit passes", "Dace passes", "round 2")
    table.lines("priority: Ash 5, Iron 2")
    assert "lasgun" not in [use.weapon for way in suggested(table, "Lyra", "Jo").ways for use in way.weapons]


def test_the_chance_is_exact_or_absent(table):
    chance = chance_of_a_casualty(table.now, suggested(table, "Lyra", "Holt").action)
    assert chance.down == pytest.approx(1 / 2 * 1 / 2 * 5 / 6 * 2 / 3)
    assert chance_of_a_casualty(table.now, suggested(table, "Kit", "Holt").action).down is None


def test_a_fault_that_unknown_kit_could_excuse_is_shown_as_a_query(table):
    view = table.lines("Kit shoots Jo with stub gun at long range: hit 2, firepower 1, wound 1 -> Jo pinned")
    assert (view.latest.violations, view.advice) == ([], view.log[-1].queries)
    assert "Wrong unless 'lucky spanner'" in view.advice[0]


def test_a_batch_is_entered_together_and_a_charge_is_presumed_to_arrive(table):
    charge = suggested(table, "Vex", "Jo", "charges").action
    table.send(moves.Several((moves.Play(replace(charge, weapons=charge.weapons[1:])), moves.Roll((3,)))))
    assert "The charge fell short" in [label for extra in table.view.extras for label in extra.labels]
    assert (table.view.prompt.purpose, table.view.prompt.batch) == ("hit", 4)
    with pytest.raises(BadInput, match="up to 4"):
        table.send(moves.Batch((1,) * 5))
    assert table.send(moves.Batch((1, 1, 1, 1))).prompt.offers
    assert (table.status("Jo"), table.now.report.violations) == ("engaged", [])


def test_a_charge_can_fall_short(table):
    table.send(moves.Play(suggested(table, "Vex", "Jo", "charges").action), moves.Roll((1,)))
    assert table.send(moves.Choose("Charge", "False")).prompt.offers
    assert (table.status("Jo"), table.now.report.violations) == ("active", [])


def test_firepower_may_go_unnoted_unless_it_counts_the_hits(table):
    table.declare(SHOT)
    assert table.roll(6).next_roll.purpose == "wound"
    table.send(moves.Several((moves.Skip(), moves.Roll((1,)))))
    table.declare("Jo shoots Vex with autogun at long range")
    assert (table.roll(6).next_roll, table.now.report.violations) == (None, [])


def test_nerve_is_asked_about_and_takes_a_total(table):
    table.declare(SHOT)
    (nerve,) = (extra for extra in table.roll(6, 1, 6, 1, "out").extras if extra.pressing)
    assert (nerve.text.startswith("Who must check Nerve?"), nerve.options) == (True, ("Dace", "Jo"))
    # A Gunner's Cool is 7+.
    assert table.send(moves.Choose(nerve.topic, "Jo")).prompt.passing_totals == (7, 8, 9, 10, 11, 12)
    with pytest.raises(BadInput, match="a total of 13"):
        table.send(moves.Roll(total=13))
    table.send(moves.Roll(total=3), moves.Roll(total=7))
    assert (table.now.state.models["Jo"].conditions, table.now.report.violations) == (("broken",), [])


def test_a_second_fighter_under_a_blast_is_one_choice(table):
    table.declare("Lyra shoots Holt with frag grenade at long range")
    (blast,) = (extra for extra in table.roll(6, 6).extras if extra.text == "Who else is under it?")
    table.send(moves.Choose(blast.topic, "Jo"))
    while table.now.question:
        table.roll(1)
    assert (table.status("Jo"), table.now.report.violations) == ("pinned", [])


def test_with_only_attacks_logged_a_fighter_may_have_stood_up_and_aimed():
    table = started("detail: attacks")
    table.declare(SHOT)
    table.roll(6, 1, 1)
    assert table.declare(SHOT).prompt.passing == (5, 6)
    assert table.send(moves.Choose("Holt has stood up", "True")).prompt.passing == (4, 5, 6)
    assert table.send(moves.Choose("Aim", "1")).prompt.passing == (3, 4, 5, 6)
    table.roll(3, 1, 1)
    table.send(moves.Play(suggested(table, "Holt", "Vex").action))
    table.roll(1, 1)
    assert (table.status("Holt"), table.now.report.violations) == ("active", [])
    assert_sound(table.now)


def test_one_phone_cannot_cut_short_the_others_action(table):
    table.declare(SHOT)
    with pytest.raises(BadInput, match="is under way"):
        table.declare("Dace moves", by=table.sides[1])
    assert table.roll(1, 1, by=table.sides[1]).prompt.offers


def test_a_lasting_injury_takes_its_dice_after_the_result_at_any_level():
    table = started("detail: casualties")
    table.lines("Lyra shoots Holt -> Holt out of action", "result: Ash wins")
    assert table.declare("Holt convalesces").prompt.die == "D66"
    assert table.now.latest.text == "Holt rolls for a lasting injury"
    assert "offers" not in table.roll(31).prompt.__struct_fields__
    with pytest.raises(BadInput, match="the game is over"):
        table.declare("Lyra moves")
    assert table.now.report.violations == []
    assert_sound(table.now)


def test_a_unit_rolls_all_its_hit_dice_at_once(data):
    records = open_game(str(Path(__file__).parents[3] / "examples/rogue-trader.battle"), data).records
    volley = next(step for step in steps(records) if getattr(step.marker, "verb", "") == "shoots")
    hits = tuple(roll.faces[0] for roll in volley.rolls if roll.purpose == "hit")
    table = Table(records[0].event)
    assert table.send(moves.Play(volley.marker)).prompt.batch == len(hits) > 1
    assert table.send(moves.Batch(hits)).prompt.purpose == "wound"


@pytest.mark.parametrize("rules", ["necromunda-2023", "necromunda-2026"])
def test_another_edition_needs_no_code(rules):
    header = f"rules: {rules}\nside Ash\ngang: Escher\nLyra (Gang Sister): lasgun\n"
    table = started("detail: attacks", header=f"{header}side Iron\ngang: Escher\nHolt (Gang Sister): lasgun")
    shown = suggested(table, "Lyra", "Holt")
    assert (shown.action.verb, shown.prompt.purpose, shown.advice) == ("shoots", "hit", [])
    assert any(name.endswith("cover") for name in shown.facts)
    assert 0 < chance_of_a_casualty(table.now, shown.action).down < 0.5


@pytest.mark.parametrize(
    "sketch",
    [
        Sketch("Nobody"),
        Sketch("Vex", "Nobody"),
        Sketch("Vex", verb="dances"),
        Sketch(target="Vex"),
        Sketch(action=ev.Declared("", "Vex", "Holt")),
        Sketch(action=ev.Declared("positions")),
    ],
)
def test_a_sketch_of_what_the_game_lacks_is_refused(table, sketch):
    with pytest.raises(BadInput):
        preview(table.now, sketch)


def test_the_end_phase_lists_the_tests_still_to_come(table):
    table.lines(f"{SHOT}: hit 6, firepower 1, wound 6, save 1, injury serious")
    prompt = table.lines("end phase").prompt
    assert (prompt.offers, prompt.later) == (
        [ev.Declared("tests bottle", "Iron")],
        [ev.Declared("recovers", "Holt")],
    )


def test_each_hit_die_says_which_of_two_weapons_it_is_for(table):
    prompt = table.send(moves.Play(suggested(table, "Vex", "Jo", "charges").action), moves.Roll((3,))).prompt
    asked = []
    while prompt.purpose == "hit" and len(asked) < 5:
        asked += [prompt.weapon] * prompt.batch
        table.send(moves.Batch((6,) * prompt.batch))
        while (prompt := table.view.prompt).purpose == "firepower":
            table.roll(1)
    assert asked == ["laspistol", *["stiletto knife"] * 4]


def test_a_fighter_who_would_flee_may_be_kept_by_a_leader():
    table = Table()
    table.lines("round 1", "end phase", "Ash tests bottle -> Ash bottled", "Vex tests cool: cool 6+6")
    table.declare("Lyra tests cool")
    labels = [label for extra in table.roll((1, 2)).extras for label in extra.labels]
    assert ("Stays: a leader nearby passed" in labels, table.status("Lyra")) == (True, "fled")
