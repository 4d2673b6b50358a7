import pytest

from battlelog.app.game_repository import game_from_file
from battlelog_projections.games import audit_game
from battlelog_schemas import events as ev
from battlelog_schemas.errors import BadInput
from tests.games import HEADER, game, state


@pytest.mark.parametrize(
    ("lines", "hint"),
    [
        ("Holt shots Vex with shotgun (solid): hit 3", '"shoots"'),
        ("Hlot shoots Vex with shotgun (solid): hit 3", '"Holt"'),
        ("Holt relods shotgun (solid): ammo 3", '"reloads"'),
        ("end phse", '"end phase"'),
        ("Bob (Gunner): shotgn", '"shotgun"'),
        ("Bob (Gunner); skills: Fast Shoot", '"Fast Shot"'),
        ("Bob (Gunner): shotgun, skills: Evade", "semicolon"),
        ("Bob (Gunner, T 4o)", "a number"),
        ("side Rust\ngang: Orlok", '"Orlock"'),
        ("gang: Escher", "side NAME"),
        ("crew:", "nothing after it"),
        ("round 1\nside Rust", "before the play"),
        ("Holt shoots Vex with shotgun (solid scatter)", "one profile"),
        ("Vex shoots Holt: hit 3 firepower 1", "comma"),
        ("result: Ash wins, Ash 5, Ash 2", "two scores"),
        ("result: Ash and Ash win", "twice"),
    ],
)
def test_a_slip_is_refused_and_never_read_as_something_else(lines, hint):
    with pytest.raises(BadInput) as refused:
        game(HEADER + lines)
    assert refused.value.place == len((HEADER + lines).splitlines())
    assert hint in refused.value.cause


def test_kit_that_is_quoted_or_like_nothing_known_is_kept():
    models = state(HEADER + 'Bob (Gunner): "shotgn", lucky rat tail').profiles
    assert models["Bob"].unknown == ("shotgn", "lucky rat tail")


@pytest.mark.parametrize("name", ["Side Kick", "Holt the Younger", "Man with No Name"])
def test_a_fighter_may_be_named_like_another_kind_of_line(name):
    assert state(f"{HEADER}{name} (Gunner): shotgun\n{name} aims").side_of[name] == "Iron"


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("result: Iron wins, 5 to 2", "result: Iron wins 5-2"),
        ("result: a tie", "result: draw"),
        ("Round 1.", "round 1"),
        ("Vex shoots Holt with her bolter", "Vex shoots Holt with boltgun"),
        ("Vex recovers: injury flesh wound out of action", "Vex recovers: injury flesh out"),
    ],
)
def test_ordinary_wording_reads_as_the_plain_form(typed, plain):
    assert game(HEADER + typed).bodies == game(HEADER + plain).bodies


def test_a_stray_quote_in_a_name_pairs_with_no_other(tmp_path):
    (tmp_path / "gang.csv").write_text(
        'name,type\n"Lock ""Hammer",Gunner\n"Sly ""Brick""",Gunner\nTim,Gunner'
    )
    text = 'rules: necromunda\nside A\nroster: gang.csv\ncrew: Lock "Hammer, Sly "Brick"\n'
    found = game_from_file(f'{text}Lock "Hammer aims # at 5"'.encode(), str(tmp_path / "a.battle"), tmp_path)
    assert [model.name for model in found.opened.sides[0].models] == ['Lock "Hammer', 'Sly "Brick"']
    assert found.records[1].event == ev.Declared("aims", 'Lock "Hammer')


def test_taking_back_a_line_twice_does_not_revive_what_went_before_it():
    shot = 'Vex shoots Holt with boltgun at 5": hit 6, firepower 1, wound 1\n'
    text = f"{HEADER}[a] {shot}[b] Lyra aims\nretract [a]\nretract [b]\n{shot}"
    assert state(text).models["Holt"].status == "pinned"


@pytest.mark.parametrize(
    ("text", "hint"),
    [
        ("rules: necromunda\nside A\nside B\nprioity: A 5, B 2", '"priority:"'),
        ("rules: sixth-edition\nside A\nside B\ndeploymnt: A 5, B 2", '"deployment:"'),
        ("rule: necromunda\nside A", 'Did you mean "rules"'),
        ("side A\nside B\ndeployment: A 5, B 2", "needs a line such as"),
    ],
)
def test_hints_in_the_header_come_from_the_game_system(text, hint):
    with pytest.raises(BadInput, match=hint):
        game(text)


def test_a_word_of_two_names_is_refused_with_both():
    with pytest.raises(BadInput, match='"Kull" could be Old Kull or Young Kull'):
        game(f"{HEADER}Old Kull (Gunner): shotgun\nYoung Kull (Gunner): shotgun\nKull aims")


def _violations(*lines):
    sides = "side A\nAnn (Gang Sister): boltgun\nside B\nBo (Bruiser): furnace plates"
    text = "\n".join(["rules: necromunda", sides, "round 1", "priority: A 5, B 2", *lines])
    return [found.message for found in audit_game(game(text)).violations]


def test_a_line_of_two_actions_that_are_wrong_alike_is_reported_once():
    assert len(_violations('Ann moves 9" twice')) == 1
    assert len(_violations('Ann moves 9"', 'Ann moves 9"')) == 2


def test_a_finding_says_that_being_prone_cost_the_better_save():
    shot = 'Ann shoots Bo with boltgun at 6": hit 5, firepower 1, wound 5, save 6 -> saved'
    [message] = _violations(
        "Ann passes", "Bo takes cover", "end phase", "round 2", "priority: A 5, B 2", shot
    )
    assert "furnace plates 6+ while Prone" in message
    assert _violations(shot) == []
