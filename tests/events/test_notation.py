import contextlib
import json
import re

import pytest
from hypothesis import assume, example, given, settings, strategies as st
from msgspec.structs import replace

from battlelog_events.formats.text import fold
from battlelog_projections import notation_codec
from battlelog_projections.games import game_from_bytes
from battlelog_projections.replay.fold import replay
from battlelog_schemas import events as ev
from battlelog_schemas.envelope import GAME_DECODER
from battlelog_schemas.errors import BadInput
from tests.games import CLEAN, HEADER, findings, game, state

TEXT = CLEAN.read_text()


def events(line):
    return [record.event for record in game(HEADER + line).records[1:] if not record.derived]


def test_every_part_of_an_action_is_read():
    line = 'Holt shoots Lyra with shotgun (solid) at 12.5", full cover'
    line += ": hit 2>5, save ?, nerve Vex 3+2 -> Lyra pinned"
    assert events(line) == [
        ev.Declared(
            "shoots", "Holt", "Lyra", (ev.WeaponUse("shotgun", "solid"),), 12.5, (ev.Fact("full cover"),)
        ),
        ev.Rolled("hit", (5,), first=(2,)),
        ev.Rolled("save", ("?",)),
        ev.Rolled("nerve", (3, 2), "Vex"),
        ev.StatusChanged("Lyra", "pinned"),
    ]


@pytest.mark.parametrize(
    ("line", "result"),
    [
        ("Iron wins 5-2", ev.GameEnded(("Iron",), {"Ash": 2, "Iron": 5})),
        ("Iron wins 2-5", ev.GameEnded(("Iron",), {"Ash": 2, "Iron": 5})),
        ("draw", ev.GameEnded()),
        ("Ash and Iron win", ev.GameEnded(("Ash", "Iron"))),
    ],
)
def test_results(line, result):
    assert events(f"result: {line}") == [result]


@pytest.mark.parametrize(
    "saved",
    [
        TEXT.replace("\n", "\r\n").encode("utf-8-sig"),
        TEXT.replace("\n", "\r").encode(),
        TEXT.encode("utf-16"),
        f"```text\n{TEXT}```\n".encode(),
        TEXT.replace('"', "”").encode("cp1252"),
        TEXT.replace("->", "→").replace("armour", "armor").encode(),
        TEXT.replace("\n", " \t\n\n\t").replace(", ", " ,  ").encode(),
        TEXT.replace(" ", "\u00a0").encode(),
        TEXT.replace('"', "''").encode(),
    ],
)
def test_a_file_as_people_save_it_is_the_same_game(saved):
    assert game_from_bytes(saved, "saved.battle").bodies == game(TEXT).bodies


@pytest.mark.parametrize("recase", [str.upper, str.lower])
def test_letter_case_changes_only_the_spelling_of_names(recase):
    recased = game(recase(TEXT))
    assert list(replay(recased.records).models.values()) == list(state(TEXT).models.values())
    assert (recased.id, findings(recased)) == (game(TEXT).id, [])


@pytest.mark.parametrize(
    ("line", "hint"),
    [
        ("Vex shots Holt with boltgun", "shoots"),
        ("Vexx aims", "Vex"),
        ("Vex shoots Hotl", "Holt"),
        ("Vex shoots Holt with boltgnu", "boltgun"),
        ("Holt shoots Vex with shotgun (soild)", "solid"),
        ("Vex shoots Holt, ful cover", "full cover"),
        ("Vex shoots Holt: hti 3", "hit"),
        ("Vex shoots Holt: injury flseh", "flesh"),
        ("Vex shoots Holt: hit 7", "1, 2, 3, 4, 5, 6"),
        ("Vex tests cool: cool 1+2+4", "cool 3+4"),
        ("Vex shoots Holt -> Holt pined", "pinned"),
        ("priorty: Ash 1, Iron 2", "priority"),
        ("end phse", "end phase"),
        ("result: Ahs wins", "Ash wins"),
        ("rules: necromunda", "before the play"),
    ],
)
def test_a_bad_line_is_refused_with_its_number_and_the_nearest_word(line, hint):
    with pytest.raises(BadInput) as refused:
        game(f"{HEADER}round 1\n{line}\n")
    assert str(refused.value).startswith("test.battle, line 11: ")
    assert hint in refused.value.cause


@pytest.mark.parametrize(
    ("text", "place", "hint"),
    [
        ("", 1, "rules: necromunda"),
        ("rules: necromnda", 1, "necromunda"),
        ("rules: necromunda\ndate: 01/02/2026", 2, "2026-01-02 or 2026-02-01"),
        ("rules: necromunda\nsetting: injury dye = book", 2, "injury die"),
        ("rules: necromunda\nside A\ngang: Escher\nLyra (Gang Sistr): lasgun\nround 1", 4, "Gang Sister"),
        ("rules: necromunda\nside A\nLyra (Gang Sister, BX 3+)", 3, "BS"),
        ("rules: necromunda\nside A\nside a", 3, "already a side"),
        ("rules: necromunda\nside A\nroster: /etc/hostname", 3, "uploaded file"),
    ],
)
def test_a_bad_header_is_refused_likewise(text, place, hint):
    with pytest.raises(BadInput) as refused:
        game(text)
    assert refused.value.place == place
    assert hint in refused.value.cause


@pytest.mark.parametrize("date", ["2026-03-14", "14/03/2026", "3/14/26", "Saturday 14th March 2026, 19:30"])
def test_a_date_that_can_be_read_one_way_only_is_read(date):
    assert game(f"date: {date}\n{HEADER}").opened.date == "2026-03-14"


def test_two_fighters_of_one_name_are_told_apart():
    text = HEADER.replace("Holt (", "Lyra (") + "Vex shoots Lyra 2: hit 6, firepower 1, wound Lyra 2 1"
    assert {name: piece.status for name, piece in state(text).models.items() if "Lyra" in name} == {
        "Lyra": "active",
        "Lyra 2": "pinned",
    }


def test_take_backs_disputes_rulings_and_effects_survive_an_export():
    text = HEADER + (
        "round 1\npriority: Ash 5, Iron 2\n"
        'effect "Smoke, thick" on Iron, for the round: hit -1\n'
        '[a] Vex shoots Holt with boltgun at 20", full cover: hit 3, firepower 1, wound 2 -> Holt pinned\n'
        "Holt stands up\nretract: too soon\n"
        "dispute [a] by Iron: that needed a 5\n"
        "ruling correct [a] by Referee: it missed -> Holt active\n"
        'instead: Vex shoots Holt with boltgun at 20", full cover: hit 3, firepower 1 -> miss\n'
        "Holt aims\ndetail: casualties\nresult: draw\nruling result by Referee: late\nresult: Iron wins 1-0\n"
    )
    original = game(text)
    assert game(notation_codec.to_text(original.records)).records == original.records
    assert len(findings(original)) == 1
    assert replay(original.records).winner == "Iron"


def test_outcomes_that_older_rules_derived_are_kept_and_blamed_on_nobody():
    records = game(HEADER + 'Vex shoots Holt with boltgun at 5": hit 6, firepower 1, wound 1').records
    records[-1] = replace(records[-1], event=ev.StatusChanged("Holt", "out of action"), derived="0")
    again = game(notation_codec.to_text(records))
    assert replay(again.records).models["Holt"].status == "out of action"
    assert findings(again) == []


AWKWARD = [
    'Tony "The Heat"',
    "<script>",
    "'; DROP",
    "=1+1",
    "a # b",
    "Vex shoots",
    "round 1",
    "O’Dd,  (x): y",
    "miss",
]


@settings(max_examples=40)
@given(
    st.lists(st.sampled_from(AWKWARD) | st.text(min_size=1, max_size=9), min_size=6, max_size=6, unique=True)
)
@example(["A\0", "B\0", "C\0", "D\0", "E\0", "F\0"])
def test_any_names_survive_an_export(names):
    assume(len({fold(name.replace('"', "")) for name in names} - {""}) == len(names))
    original = game(TEXT)
    text = b"\n".join(original.bodies).decode()
    for old, new in zip(("Sable", "Wren", "Brack", "Tuck", "Thorns", "Rivets"), range(6), strict=True):
        text = text.replace(f'"{old}"', f"\0{new}\0")
    text = re.sub("\0(.)\0", lambda found: json.dumps(names[int(found[1])]), text)
    records = [GAME_DECODER.decode(line) for line in text.encode().split(b"\n")]
    assert replay(game(notation_codec.to_text(records)).records) == replay(records)


@settings(max_examples=80)
@given(st.integers(0, len(TEXT)), st.integers(0, 12), st.text(' ":,;()[]->=+?#0x\n', max_size=4))
def test_a_damaged_file_is_read_or_refused_but_never_crashes(at, cut, junk):
    with contextlib.suppress(BadInput):
        damaged = game(TEXT[:at] + junk + TEXT[at + cut :])
        assert game(notation_codec.to_text(damaged.records)).records == damaged.records
