"""What players write reads as the plain form, in every system, and a file's bad lines come all at once."""

from pathlib import Path

import pytest

import battlelog
from battlelog_projections import notation_codec
from battlelog_projections.games import audit_game
from battlelog_schemas import events as ev
from battlelog_schemas.errors import BadInput
from tests.games import game, state

HEADER = """\
rules: necromunda
side Ash
  gang: Escher
  Vex (Gang Queen): plasma pistol, frag grenades, grenade launcher
  Lyra Voss (Gang Sister): lasgun, autopistol, autopistol, fighting knife
side Iron
  gang: Orlock
  Dace (Road Sergeant): combat shotgun, heavy stubber, heavy bolter
  Holt (Gunner): shotgun, stub gun with dum-dum rounds
round 1
"""
SHOT = "Vex shoots Holt: hit 4"
GAMES = sorted(Path(__file__).parent.glob("played/*.battle"))


def steps(text):
    lines = notation_codec.parse(HEADER + text, "test.battle", None).lines
    return [(line.marker, line.rolls, line.written) for line in lines[1:]]


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ('Vex throws a frag grenade at Holt at 8"', 'Vex shoots Holt with frag grenade at 8"'),
        ('Vex fired plasma (max) at Holt from 6"', 'Vex shoots Holt with plasma pistol (maximal) at 6"'),
        ("Vex shoots at Holt with her pistol on low", "Vex shoots Holt with plasma pistol (low)"),
        ("Vex smashes open the loot casket: smash 4", "Vex smashes casket: smash 4"),
        ("Vex picks the lock: intelligence 4+5", "Vex bypasses lock: intelligence 4+5"),
        ('Vex drags casket 5"', 'Vex carries 5"'),
        ("Vex lobbed a frag grenade at Holt", "Vex shoots Holt with frag grenade"),
        (
            "Vex fires a frag grenade from her launcher at Holt",
            "Vex shoots Holt with grenade launcher (frag)",
        ),
        ("Holt shoots Vex with solid shot", "Holt shoots Vex with shotgun (solid)"),
        ("Vex forces door, Lyra helping: 3", "Vex forces door, assists 1: force 3"),
        ("Holt recovers (Dace assisting): flesh out", "Holt recovers, assists 1: injury flesh out"),
        ("Vex springs up: 4", "Vex stands up: initiative 4"),
        ("The Orlocks failed their bottle test: 6", "Iron tests bottle: bottle 6"),
        ("End\nHolt cool 4 flees", "end phase\nHolt tests cool: cool 4 -> Holt fled"),
        ("Holt cool 4+5, stays", "Holt tests cool: cool 4+5"),
        ("Holt failed his cool check and fled: 1+2", "Holt tests cool: cool 1+2 -> Holt fled"),
        (f"{SHOT}, wound 2, pinned", f"{SHOT}, wound 2 -> Holt pinned"),
        (f"{SHOT}, injury flesh, out of action", f"{SHOT}, injury flesh out"),
        (f"{SHOT} -> Holt went out of action", f"{SHOT} -> Holt out of action"),
        (f"{SHOT}\nDace held his nerve: 4+5", f"{SHOT}, nerve Dace 4+5"),
        (f"{SHOT}\nDace holds his nerve", f'{SHOT}\nDace does "holds his nerve"'),
        (f"{SHOT}\nDace nerve 3 broken", f"{SHOT}, nerve Dace 3 -> Dace broken"),
        (f"{SHOT}\nDace nerve check: 1+4, +1 for Tim -> passed", f"{SHOT}, nerve Dace 1+4"),
        ("Vex shoots Holt with krak grenade", "Vex shoots Holt with grenade launcher (krak)"),
        ("Dace shoots Vex with shotgun (salvo)", "Dace shoots Vex with combat shotgun (salvo)"),
        ("Holt shoots Vex with dum-dums", "Holt shoots Vex with stub gun (dum-dum)"),
        ("Lyra shoots Holt with both autopistols", "Lyra Voss shoots Holt with autopistol and autopistol"),
        ("Lyra shoots Holt with lasgun in partial cover", "Lyra shoots Holt with lasgun, partial cover"),
        ("Lyra shoots Holt at short range", "Lyra shoots Holt, short range"),
        ("Lyra blind fires at Holt", "Lyra shoots Holt, blind fire"),
        ("Lyra shoots Holt, hit 3 (miss), no save", "Lyra shoots Holt: hit 3"),
        ("Lyra shoots Holt: hit 3 (rerolled 5), 4", "Lyra shoots Holt: hit 3>5 4"),
        ("Lyra shoots Holt: 4 to hit, 5 to wound", "Lyra shoots Holt: hit 4, wound 5"),
        ("Lyra shoots Holt, rolled a 4 to hit and a 5 to wound", "Lyra shoots Holt: hit 4, wound 5"),
        ("Lyra fights Holt: 4, 2>5 to hit, 3 and 2 to wound", "Lyra fights Holt: hit 4 2>5, wound 3 2"),
        ("Lyra fights Holt: hit 4 and 5 then wound 3. save=1", "Lyra fights Holt: hit 4 5, wound 3, save 1"),
        ("Lyra shoots Holt: hits 4, wounds with a 5", "Lyra shoots Holt: hit 4, wound 5"),
        (f"{SHOT} and 3+4 for nerve Dace", f"{SHOT}, nerve Dace 3+4"),
        (f"{SHOT}, Holt fails his save with a 2", f"{SHOT}, save Holt 2"),
        ("Holt rallies (7)", "Holt rallies: cool 7"),
        ("Holt cool check 5+3 -> stays", "Holt tests cool: cool 5+3"),
        ("Holt recovers 2 assists: injury out", "Holt recovers, assists 2: injury out"),
        ("Holt reloads 4, fails", "Holt reloads: ammo 4"),
        ("Holt fails to reload twice", "Holt reloads\nHolt reloads"),
        ("Orlocks pass bottle (4)", "Iron tests bottle: bottle 4"),
        ("Iron bottle: 4, ok", "Iron tests bottle: bottle 4"),
        ("both gangs pass bottle", "Ash tests bottle\nIron tests bottle"),
        ("Lyra shoots Holt - miss", "Lyra shoots Holt -> miss"),
        (f"{SHOT} - Holt pinned again", f"{SHOT} -> Holt pinned"),
        (f"{SHOT}, misses", f"{SHOT} -> miss"),
        (f"{SHOT}, catching Dace, wound Dace 3", "Vex shoots Holt, catching Dace: hit 4, wound Dace 3"),
        ('Vex moves 4" (group activation with Lyra)', 'Vex moves 4"'),
        ("Vex CdG Holt", "Vex finishes Holt"),
        ("R2", "round 2"),
        ('Escher play "Ambush"', 'effect "Ambush" on Ash'),
        ("Holt rallies: rolled a 3 and 4", "Holt rallies: cool 3+4"),
        ("Lyra moves 4 to charge Holt", 'Lyra moves "to charge Holt" 4"'),
        ("- Vex aims\n2. Lyra aims\nThen Holt hits the deck", "Vex aims\nLyra aims\nHolt takes cover"),
        ("Lyra shoots Holt: Dace nerve 3 4", "Lyra shoots Holt: nerve Dace 3+4"),
        ("Lyra shoots Holt: injury serious injury OOA", "Lyra shoots Holt: injury serious out"),
        ("Lyra shoots Holt -> pinned and broken", "Lyra shoots Holt -> Holt pinned, Holt broken"),
        ("Lyra shoots Holt -> Holt takes 2 flesh wounds", "Lyra shoots Holt -> Holt flesh wound +2"),
        ("Lyra shoots Holt\nHolt is pinned", "Lyra shoots Holt -> Holt pinned"),
        ("Lyra shoots Holt with lasgun -> out of ammo", "Lyra shoots Holt with lasgun -> lasgun out of ammo"),
        ("Lyra aims and shoots Holt: hit 3", "Lyra aims\nLyra shoots Holt: hit 3"),
        ("Lyra moves to the door and opens the door", 'Lyra moves "to the door"\nLyra operates door'),
        ('Lyra moves 5" twice', 'Lyra moves 5"\nLyra moves 5"'),
        ('Lyra climbs 3"', 'Lyra moves 3", climbing 0'),
        ('Lyra jumps down 3"', "Lyra moves, jumping down 3"),
        ("Lyra fights Holt with knife, 1 assist", "Lyra fights Holt with fighting knife, assists 1"),
        ("Lyra performs a coup de grace on Holt", "Lyra finishes Holt"),
        ("Lyra hacks the terminal, basic", 'Lyra does "hacks the terminal", basic'),
        ("Holt passes nerve check: 3+4", 'Holt does "passes nerve check": nerve 3+4'),
        ("Holt makes a recovery test, assisted by Dace: flesh", "Holt recovers, assists 1: injury flesh"),
        ("Orlock bottle check: 3 -> passed", "Iron tests bottle: bottle 3"),
        ("Lyra searches crate: search 4 -> 3 credits", 'Lyra does "searches crate (search 4) (3 credits)"'),
        ("Lyra shoots door: wound 6 -> door destroyed", 'Lyra shoots "door (door destroyed)": wound 6'),
        ('effect "Card": hit +1, for the game', 'effect "Card", for the game: hit +1'),
        ("Lyra arms bomb", 'Lyra does "arms bomb"'),
        ("Ash's turn\nLyra shoots Holt: hit 3\nnerve Dace 3+4", "Lyra shoots Holt: hit 3, nerve Dace 3+4"),
        ("Vex charges Holt\nHolt hits back: hit 4", "Vex charges Holt\nHolt reacts against Vex: hit 4"),
        ("Vex retreats\nHolt reacts unarmed", "Vex retreats\nHolt reacts against Vex with unarmed"),
        (
            "Vex fights Holt\nLyra fights Dace\nVex finishes him off",
            "Vex fights Holt\nLyra fights Dace\nVex finishes Holt",
        ),
        ("Vex delivers the coup de grace to Holt", "Vex finishes Holt"),
        ("Vex shoots Holt, Holt in cover", "Vex shoots Holt, covered"),
        ('Vex moves 5" and another 4"', 'Vex moves 5"\nVex moves 4"'),
        ("Vex stands up and aims", "Vex stands up\nVex aims"),
        (f"{SHOT} -> pinned and knocked back", 'Vex shoots Holt "(knocked back)": hit 4 -> Holt pinned'),
        (f"{SHOT} -> armour saves", f"{SHOT} -> saved"),
        (f"{SHOT} -> pinned, FW", f"{SHOT} -> pinned, flesh wound"),
        (f'{SHOT}, scatter arrow 4"', f"{SHOT}, scatter arrow, distance 4"),
        (f"{SHOT}, scatter hit, 4 inches, wound 2", f"{SHOT}, scatter hit, distance 4, wound 2"),
        (f'{SHOT}, scatters 4"', f"{SHOT}, scatter ?, distance 4"),
        ("Vex fights Holt: hit 1 5 4, parry 2", "Vex fights Holt: hit 1 5>2 4"),
        ("Vex fights Holt: hit 1 5 4, Holt parries 4>2", "Vex fights Holt: hit 1 5 4>2"),
        ("Vex fights Holt: hit 5 (parried 2) 4 parried to 1", "Vex fights Holt: hit 5>2 4>1"),
        (f"{SHOT}\nDace cool 3+4", f"{SHOT}, cool Dace 3+4"),
        (f"{SHOT}\nDace nerve check: 1+2 -> broken", f"{SHOT}, nerve Dace 1+2 -> Dace broken"),
        (f"{SHOT}\nDace passes his nerve test: 9", f"{SHOT}, nerve Dace 9"),
        (f"{SHOT}\nDace breaks: cool 3", f"{SHOT}, cool Dace 3 -> Dace broken"),
        (
            f"{SHOT}\nDace runs for cover\nHolt tests nerve: 9",
            f"{SHOT}, nerve Holt 9\nDace runs for cover",
        ),
        (
            f"end phase\nround 2\n{SHOT}, injury out\nDace tests cool: 9",
            f"end phase\nround 2\n{SHOT}, injury out, cool Dace 9",
        ),
        (f"{SHOT}\nend phase\nHolt cool 3+4", f"{SHOT}\nend phase\nHolt tests cool: cool 3+4"),
        ("Holt fails cool: 4 -> flees", "Holt tests cool: cool 4 -> Holt fled"),
        ("Holt flees the battlefield: cool 4", "Holt tests cool: cool 4 -> Holt fled"),
        ("Holt stays: cool 9", "Holt tests cool: cool 9"),
        ("Iron bottles out: bottle 6", "Iron tests bottle: bottle 6 -> Iron bottled"),
        ("Iron bottle 6\nIron bottles out and flees", "Iron tests bottle: 6 -> Iron bottled\nIron concedes"),
        ("Iron tests bottle: 6 -> bottles and flees", "Iron tests bottle: 6 -> Iron bottled\nIron concedes"),
        ("Vex throws frag grenade at Holt and Dace", "Vex shoots Holt with frag grenade, catching Dace"),
        ("Lyra fires autopistol at Holt and Dace", "Lyra shoots Holt with autopistol, also hitting Dace"),
        ("Vex charges Holt and Dace", "Vex charges Holt, also engaging Dace"),
        ("Vex charges Holt and then finishes Holt", "Vex charges Holt\nVex finishes Holt"),
        ("Vex charges Holt and fights: hit 3", "Vex charges Holt\nVex fights Holt: hit 3"),
        ('Holt falls back 3"', 'Holt retreats 3"'),
        ("Iron passes bottle: 2", "Iron tests bottle: bottle 2"),
        (f"{SHOT}\nHolt injury out", f"{SHOT}, injury Holt out"),
        ("Vex shoots Holt: hit 4 -> Holt -1 W", f"{SHOT} -> Holt loses 1 wound"),
        ("Vex gives Holt the coup de grace", "Vex finishes Holt"),
        ("Holt rolls lasting injury: 45", "Holt convalesces: lasting 45"),
        ("Vex shoots Holt: hit 4 -> Dace broken and flees", "Vex shoots Holt: hit 4 -> Dace broken"),
        ("Vex shoots Holt: hit 1 -> nobody hit", "Vex shoots Holt: hit 1 -> miss"),
        ("Iron voluntarily bottles out and flees", "Iron tests bottle, voluntarily\nIron concedes"),
        ("Vex and Lyra pass", "Vex passes\nLyra passes"),
        ("Action phase\nVex activates\nVex aims", "Vex aims"),
        ("Vex scores 2 victory points", "Ash scores 2 VP"),
        ('Ash plays "Card" on Holt for the round: -1 to hit', 'effect "Card" on Holt: hit -1'),
        ("priority: Ash rolls 5 vs Iron 2 -> Ash has priority", "priority: Ash 5, Iron 2"),
        ("Ash wins 5 VP to 2", "result: Ash wins 5-2"),
    ],
)
def test_ordinary_wording_reads_as_the_plain_form(typed, plain):
    assert steps(typed) == steps(plain) != []


@pytest.mark.parametrize(
    "line",
    [
        "Holt reacts",
        "Vex shoots Holt: 4+ to hit",
        "Vex shoots Holt: needs 4 to hit",
        "Vex shoots Holt: hits on 4",
        "Vex shoots Holt: 7 to hit",
        "Vex fights Holt: hit 4, 3, 2 to wound",
        "Vex fights Holt: hit 4 and 3 and 2 to wound",
        "Vex shoots Holt: hit 4 -> Holt pined",
        *(
            f"{SHOT} -> {name}{slip}"
            for name in ("", "Holt ")
            for slip in (
                *("out of actoin", "out of aciton, pinned", "seriosly injured", "seriously injurd", "brokn"),
                *("kiled", "on fier", "flesh wuond", "looses 1 wound", "takes 1 wuond", "out of amo"),
                *("mised", "pinend", "pind", "out action", "injured", "ooa!", "out", "serious"),
            )
        ),
        "Vex fights Holt: parry 2",
        "Vex fights Holt: hit 5, parry 4>2",
        "Vex shoots Holt: hit 4 -> Bob pinned",
        "Vex shoots Holt -> Holt vaporised",
    ],
)
def test_words_that_could_hide_a_mistake_are_refused(line):
    with pytest.raises(BadInput):
        steps(line)


def test_a_side_goes_by_one_word_of_its_name_unless_a_fighter_does():
    header = HEADER.replace("side Ash", "side Glass Vipers").replace("side Iron", "side Voss Boys")
    *_, bottle, aim = notation_codec.parse(header + "Vipers test bottle\nVoss aims", "t", None).lines
    assert (bottle.marker.actor, aim.marker.actor) == ("Glass Vipers", "Lyra Voss")


def test_out_of_ammo_needs_the_weapon_if_several_are_carried():
    assert 'name the weapon of Holt before "out of ammo"' in str(
        refusal(HEADER + "Holt shoots Vex -> out of ammo")
    )


def test_a_nerve_check_is_not_refused_for_the_bad_line_above_it():
    assert "nerve" not in str(refusal(HEADER + "Vex shoots Holt: hit 9\nDace nerve 9"))


def test_a_total_is_stored_as_a_total_and_never_as_faces():
    [(_, rolls, _)] = steps("Holt rallies: cool 4>8")
    assert rolls == [ev.Rolled("cool", ("?",), first=("?",), total=8, first_total=4)]


@pytest.mark.parametrize(("before", "status"), [("", "pinned"), ('effect "Fear" -> Holt broken\n', "active")])
def test_diving_for_cover_is_taking_cover_unless_the_fighter_is_broken(before, status):
    text = f'{HEADER}priority: Ash 2, Iron 5\n{before}Holt dives for cover 2"'
    assert audit_game(game(text)).violations == []
    assert state(text).models["Holt"].status == status


def test_reserves_totals_and_actions_on_things_survive_an_export():
    text = HEADER.replace("round 1", "  reserve: Holt\ncampaign: Dust Falls\ndetail: attacks\nround 1") + (
        'Vex carries casket 5" towards Dace\nVex does "hack, twice", basic: cool 3, cool 4>8\n'
        'Dace shoots door with stubber at long range: firepower 1\nDace shoots Vex with "boltgun"\n'
        "Holt arrives\nLyra arrives\nVex leaves the battlefield\nAsh scores 2 VP\nIron concedes\n"
    )
    original = game(text)
    assert game(notation_codec.to_text(original.records)).records == original.records
    assert original.opened.campaign == "Dust Falls"
    assert [side.reserve for side in original.opened.sides] == [("Lyra Voss",), ("Holt",)]
    final = state(text)
    assert final.models["Vex"].status == "left the battlefield"
    assert (final.sides["Ash"].counters, final.sides["Iron"].conditions) == (
        {"victory point": 2},
        ("conceded",),
    )


def refusal(text):
    with pytest.raises(BadInput) as refused:
        game(text)
    return str(refused.value).splitlines()


def test_every_bad_line_is_reported_at_once():
    text = (
        "date: soon\n"
        + HEADER
        + "Vex shots Holt\nVex aims\nHolt tests cool: cool 13\nDace shoots Vex with heavy"
    )
    found = refusal(text)
    assert [line.split(":")[0] for line in found] == [f"test.battle, line {n}" for n in (1, 12, 14, 15)]
    assert "heavy bolter or the heavy stubber" in found[-1]


@pytest.mark.parametrize(
    "text",
    [
        HEADER.replace("(Gunner)", "(Gunner, BX 3)") + "Holt aims\nVex shoots Holt\nHolt passes",
        HEADER.replace("(Gunner)", "(Gunenr)") + "Holt aims\nVex shoots Holt",
        HEADER.replace("side Iron", "sdie Iron") + "Iron tests bottle: 3",
        HEADER.replace("side Iron\n", "") + "Iron tests bottle: 3\nIron concedes",
        HEADER + 'Bob aims\nBob moves 5"',
        HEADER + "[a] Vex shots Holt\ndispute [a] by Iron: no\nretract [a]",
    ],
)
def test_one_cause_is_one_error(text):
    assert len(refusal(text)) == 1


@pytest.mark.parametrize("line", ["Vex blasts Holt: hit 3", "Iron disembarks", "Vex shoots Holt with lance"])
def test_a_word_that_means_something_else_is_never_suggested(line):
    assert "Did you mean" not in refusal(HEADER + line)[0]


@pytest.mark.parametrize("path", GAMES, ids=lambda path: path.stem)
def test_a_legal_game_as_a_player_wrote_it_loads_and_accuses_nobody(path):
    played = game(path.read_text())
    assert audit_game(played).violations == []
    assert game(notation_codec.to_text(played.records)).records == played.records


def test_casualties_given_as_a_number_become_models():
    models = state((GAMES[0].parent / "rogue-trader-count-casualties.battle").read_text()).models
    assert [name for name, piece in models.items() if piece.status == "removed"] == ["Rebel 6"]


def test_leaving_seriously_injured_owes_a_roll_and_staying_in_reserve_does_not(tmp_path):
    shot = "Lyra shoots Holt with lasgun at short range: hit 5, firepower 1, wound 5, injury serious\n"
    text = HEADER.replace("round 1", "reserve: Dace") + shot + "Holt leaves the battlefield"
    (path := tmp_path / "exit.battle").write_text(text)
    owed = {line.name: line.to_roll for line in battlelog.sheet(path)}
    assert (owed["Holt"], owed["Dace"]) == ("succumb", None)


@pytest.mark.parametrize("line", ["Vex dances", "Vex zaps Holt", "Vex waves wildly"])
def test_an_unknown_verb_that_acts_on_no_thing_is_refused(line):
    with pytest.raises(BadInput, match=f'write: Vex does "{line.removeprefix("Vex ")}"'):
        steps(line)


def test_a_side_that_takes_a_scenario_action_is_asked_for_the_fighter():
    text = "scenario: Looters\n" + HEADER + "Ash claims 4 caskets"
    assert "name the fighter of Ash who claims 4 caskets" in refusal(text)[0]
