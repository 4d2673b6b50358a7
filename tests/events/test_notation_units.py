"""What players of the three other systems write reads as the plain form."""

import pytest

from battlelog_projections import notation_codec
from battlelog_schemas.errors import BadInput
from tests.games import state

_TROOPER = "WS3 BS3 S3 T3 W1 I3 A1 Ld7 Sv 5+"
_AGENT = "WS60 BS60 S50 T60 I60 Wp60 Sg60 Nv60 Ld60"
ROGUE_TRADER = """\
rules: rogue-trader
side Red
  unit: Guards
  3 x Guard (Human): lasgun, sword
  Pell (Human): bolt gun
  unit:
  Seer (Human, Mastery 1, Psi 12); powers: Mental Blow
side Blue
  unit: Miners
  Brakk (Squat): club
  2 x Miner (Squat): club
round 1
"""
SIXTH = f"""\
rules: sixth-edition
side Red
  unit: Guards
  5 x Guard ({_TROOPER}): boltgun, bolt pistol, flamer
side Blue
  unit: Mob
  5 x Ruster ({_TROOPER}): boltgun
  unit:
  Anvil (Tank, BS3, AV 14/13/10): battle cannon
round 1
"""
INQUISITOR = f"""\
rules: inquisitor
weapon: sabre (reach 3, parry -10%, damage 2D6)
side Ordo
  Kade ({_AGENT}): sabre
side Cult
  Morr ({_AGENT}): sabre
round 1
"""
CHARGE = "Guards charges Miners\n"
WORDINGS = {
    ROGUE_TRADER: [
        ("The Guards fire their lasguns at the Miners", "Guards shoots Miners with lasgun"),
        ('Guards make a reserve move of 4"', 'Guards reserve moves 4"'),
        ("Red reserves phase", "reserves phase: Red"),
        ("Blue turn 1\nRed turn 2\nT2 Blue\nT3 Red", "round 2\nround 3"),
        ("Guards remain stationary\nround 2", "round 2"),
        ("Miners rout test 5+4 fail", "Miners tests rout: rout 5+4"),
        ("Miners rally 2+4 ok", "Miners rallies: rally 2+4"),
        ("Miners frenzy test 5+1", "Miners tests frenzy: cool 5+1"),
        (f"{CHARGE}Miners stand and fire", f"{CHARGE}Miners stands and fires at Guards"),
        (f"{CHARGE}Brakk hits back", f"{CHARGE}Brakk fights Guards"),
        ("Seer uses Mental Blow at Brakk", "Seer casts mental blow on Brakk"),
        ("Guards charges Brakk -> Brakk routs", "Guards charges Brakk -> Miners routing"),
        ("Guards shoots Miners -> two more Miners killed", "Guards shoots Miners -> Miners 2 removed"),
    ],
    SIXTH: [
        ("Game cycle 2", "round 2"),
        (
            "Red buy Special Training (Stubborn) for the Guards",
            "Red buys Special Training, Stubborn, for Guards",
        ),
        ("Guards shoot Mob, 5+ cover: hit 4, cover save 5", "Guards shoots Mob, cover 5: hit 4, save 5"),
        (
            "Guards shoot Mob with boltguns, bolt pistols and flamer",
            "Guards shoots Mob with boltgun and bolt pistol and flamer",
        ),
        ("Mob fights Guards\nMob morale 4+1 ok", "Mob fights Guards\nMob tests morale: morale 4+1"),
        ("Mob fall back: 1", "Mob falls back: fall back 1"),
    ],
    INQUISITOR: [
        ("Kade declares run, aim: 4 3 1 3", "Kade declares, plan run then aim: action 4 3 1 3"),
        ("Kade actions 4 3 1 3", "Kade declares: action 4 3 1 3"),
        ("Kade aims at Morr twice", "Kade aims at Morr\nKade aims at Morr"),
        ("Kade shoots Morr 9 yds, range -15", "Kade shoots Morr at 9 yards, range modifier -15"),
        ("Kade shoots Morr, range 15", "Kade shoots Morr at 15 yards"),
        ("Kade attacks Morr: loc 47 R arm", "Kade attacks Morr: location 47, choosing location = right arm"),
        ("Kade attacks Morr: location (chest)", "Kade attacks Morr: choosing location = chest"),
        ("Kade attacks Morr -> Morr takes 8 damage", "Kade attacks Morr -> Morr injury total +8"),
        ("Kade attacks Morr -> stunned for 2 turns", "Kade attacks Morr -> Morr stunned +2"),
        ("Kade attacks Morr\nMorr counter-attacks", "Kade attacks Morr\nMorr counters Kade"),
        ("End of turn", "end phase"),
    ],
}


def steps(text):
    lines = notation_codec.parse(text, "test.battle", None).lines[1:]
    return [(line.marker, line.rolls, line.choices, line.written) for line in lines]


@pytest.mark.parametrize(
    ("header", "typed", "plain"),
    [pytest.param(header, *pair, id=pair[0]) for header, pairs in WORDINGS.items() for pair in pairs],
)
def test_ordinary_wording_reads_as_the_plain_form(header, typed, plain):
    assert steps(header + typed) == steps(header + plain) != []


@pytest.mark.parametrize(
    ("header", "line", "message"),
    [
        (ROGUE_TRADER, "Miners strike back: hit 4", "no earlier line shows it"),
        (ROGUE_TRADER, "Guards vs Miners: hit 4", "is not an attack"),
        (SIXTH, "The Rusters shoot Guards", "for some models of Mob, name the unit"),
    ],
    ids=["no combat", "a shot or a blow", "part of a unit"],
)
def test_wording_that_leaves_the_action_open_is_refused(header, line, message):
    with pytest.raises(BadInput, match=message):
        steps(header + line)


def test_casualties_named_by_their_kind_spare_the_rest_of_the_unit():
    models = state(
        ROGUE_TRADER.replace("3 x Guard", "3 x Loader") + "Miners fights Guards -> 2 Loaders dead"
    ).models
    assert [name for name, piece in models.items() if piece.status == "removed"] == ["Loader 2", "Loader 3"]


def test_profiles_are_read_as_players_write_them():
    profiles = state(SIXTH).profiles
    assert (profiles["Guard"].profile["WS"], profiles["Guard"].profile["Sv"]) == (3, 5)
    assert [profiles["Anvil"].profile[facing] for facing in ("Front", "Side", "Rear")] == [14, 13, 10]
    assert state(INQUISITOR).profiles["Kade"].weapons[0].profiles[0].stats["parry"] == -10
