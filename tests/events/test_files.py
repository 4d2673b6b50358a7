"""Decoding short files, and saying what was guessed. The names and files here are model-written."""

import plistlib
import unicodedata

import pytest
from hypothesis import example, given, settings, strategies as st

import battlelog
from battlelog_events.formats import jsonl
from battlelog_events.formats.decoding import decode, encoding_notices
from battlelog_events.formats.files import read_club_file
from battlelog_schemas.errors import BadInput

FILES = {
    "results": "round,player,gang,opponent,opponent_gang,result\n"
    "1,{0},Escher,{1},Goliath,win\n1,{2},Orlock,{3},Cawdor,draw\n"
    "2,{0},Escher,{2},Orlock,loss\n2,{1},Goliath,{3},Cawdor,win\n",
    "roster": 'name,type,weapons,cost\n{0},Gang Queen,"lasgun, stiletto knife",160\n'
    "{1},Gang Sister,lasgun,55\n{2},Gang Sister,autogun,65\n{3},Little Sister,stub gun,25\n",
    "battle": "rules: necromunda\nside Ash\n  gang: Escher\n  {0} (Gang Sister): lasgun\n"
    "  {2} (Gang Sister): lasgun\nside Iron\n  gang: Goliath\n  {1} (Bruiser): stub gun\n"
    '  {3} (Bruiser): stub gun\nround 1\n{0} shoots {1} with lasgun at 10": hit 2 -> miss\n',
}
UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
NAMES = [
    *((encoding, "Łukasz Иван José 李明") for encoding in UNICODE),
    ("utf-8", "Zoë Tom Ann Bob"),
    ("cp1250", "Łukasz Paweł Michał Małgorzata"),
    ("cp1250", "Łukasz Tom Ann Bob"),
    ("cp1250", "Jiří Tomáš Ondřej Zdeněk"),
    ("cp1250", "Gergő Balázs Lőrinc Ann"),
    ("cp1251", "Иван Ольга Дмитрий Сергей"),
    ("cp1251", "Олексій Ірина Ann Bob"),
    ("cp1252", "José Zoë François Jürgen"),
    ("cp1252", "Zoë Tom Ann Bob"),
    ("cp1252", "Søren Bjørn Åsa Ann"),
    ("cp1252", "O’Brien Tom Ann Bob"),
    ("cp1253", "Γιώργος Μαρία Νίκος Ελένη"),
    ("cp1254", "Çağrı Işıl Gökhan Ayşe"),
    ("cp932", "たかし さくら 田中 ケンジ"),
    ("mac-roman", "José Zoë François Jürgen"),
    ("mac-roman", "Müller Weiß Jörg Ann"),
]


@pytest.mark.parametrize("kind", FILES)
@pytest.mark.parametrize(("encoding", "names"), NAMES)
def test_names_survive_the_encoding_of_a_short_file(kind, encoding, names):
    text = FILES[kind].format(*names.split())
    assert decode(text.replace("\n", "\r\n").encode(encoding), kind) == text


@pytest.fixture
def gang(tmp_path):
    path = tmp_path / "gang.csv"
    path.write_bytes(FILES["roster"].format("José", "Tom", "Ann", "Bob").encode("cp1252"))
    return path


GUESS = 'gang.csv is not saved as UTF-8, so its encoding was guessed: Windows-1252, which gives "José".'


def test_a_roster_names_the_encoding_that_was_guessed(gang, data):
    assert any(line.startswith(GUESS) for line in battlelog.roster(gang, data=data).advice)


def test_an_audit_names_each_guess_and_so_does_a_refusal(gang, cli):
    battle = gang.with_name("a.battle")
    battle.write_bytes("rules: necromunda\nside Zoë\nroster: gang.csv\n".encode("cp1252"))
    own, roster = cli("audit", battle, "--json").json["notices"]
    assert own.startswith("a.battle is not saved as UTF-8") and roster.startswith(GUESS)
    battle.write_text("rules: necromunda\nside Ash\nroster: gang.csv\ncrew: Josef\n")
    with pytest.raises(BadInput, match=f"has no .Josef.*\n{GUESS}"):
        battlelog.audit(battle)


def test_a_web_archive_is_not_said_to_have_a_guessed_encoding():
    archive = plistlib.dumps({"page": "<p>Zoë, 15¢</p>".encode() * 200}, fmt=plistlib.FMT_BINARY)
    assert encoding_notices(archive, "gang.webarchive") == []


def test_a_club_file_pasted_from_a_word_processor_is_made_plain_only_if_it_must_be(tmp_path):
    for typed, read in (("```toml\na =\u00a0“b”\n```", '\na = "b"\n'), ('a = "“b”"', 'a = "“b”"')):
        (tmp_path / "catalogue.toml").write_text(typed, encoding="utf-8")
        assert read_club_file(tmp_path).text == read


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text(st.characters(exclude_categories=["C"]) | st.sampled_from("\n\t,")))
@example("a,b\n" * 60_000 + "Zoë")
@example("# coding: cp1252\nZoë")
@example('<?xml version="1.0" encoding="windows-1252"?><roster name="Zoë"/>')
@example("OTTO,Ann,win\n")
@example("hit 2+AGE-3 ~{ab~}")
def test_utf_8_is_never_misread(text):
    assert decode(text.encode(), "a.csv") == unicodedata.normalize("NFC", text)


def test_an_accent_in_the_last_byte_is_not_taken_for_cut_off_utf_8():
    text = "player,opponent,winner\nAnn,Bob,Ann\nCy,Dee,Ren\xe9"
    assert decode(text.encode("cp1252"), "a.csv") == text


@pytest.mark.parametrize(
    "data", [b"\x89PNG\r\n\x1a\n" + bytes(40), bytes(range(256)), b"name,type\n" * 9 + b"\0"]
)
def test_what_is_not_text_is_refused(data):
    with pytest.raises(BadInput, match=r"a\.csv: is not a text file"):
        decode(data, "a.csv")


@pytest.mark.parametrize("encoding", UNICODE)
def test_a_log_keeps_its_exact_text_in_any_unicode_encoding(encoding):
    bodies = ['{"v":1,"name":"Zoe\u0308"}'.encode()]
    log = jsonl.read(jsonl.write(bodies).decode().encode(encoding), "a.jsonl")
    assert (log.bodies, log.broken) == (bodies, None)
