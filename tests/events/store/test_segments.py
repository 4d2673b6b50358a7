from hashlib import sha256

import pytest
import zstandard

from battlelog_events.store import chain, segments
from battlelog_events.store.segments import Damaged, Entry
from battlelog_schemas.errors import BadInput

LOGS = {"a": [b'{"n":1}', b'{"n":2}'], "bé": [b'{"n":"x\\ny"}']}


def packed(logs=LOGS):
    joined = {name: b"\n".join(bodies) for name, bodies in logs.items()}
    return [(Entry(n, len(logs[n]), chain.head(logs[n]), len(data)), data) for n, data in joined.items()]


def test_games_come_back_byte_for_byte():
    segment = segments.read(segments.write(packed()), "s")
    assert {entry.id: entry.bodies(joined) for entry, joined in segment.games()} == LOGS


def test_the_name_depends_only_on_the_games():
    names = [segments.read(segments.write(games), "s").name for games in (packed(), packed(), packed()[:1])]
    assert names[0] == names[1] != names[2]


def test_every_changed_byte_and_every_cut_is_noticed():
    data = segments.write(packed())
    for at in range(len(data)):
        for damaged in (data[:at], data[:at] + bytes([data[at] ^ 0x40]) + data[at + 1 :]):
            with pytest.raises(Damaged, match=r"club\.segment"):
                segments.read(damaged, "club.segment")


@pytest.mark.parametrize("joined", [b'{"n":1}\n{"n":3}', b'{"n":2}\n{"n":1}', b'{"n":1}', b""])
def test_a_game_is_checked_against_its_chain(joined):
    entry, _ = packed()[0]
    with pytest.raises(BadInput, match="hash chain"):
        entry.bodies(joined)


def test_a_newer_format_is_refused_by_name_and_not_taken_for_damage():
    with pytest.raises(BadInput, match=r"new\.segment: this is segment format 2") as refusal:
        segments.read(b"battlelog segment 2\nanything", "new.segment")
    assert not isinstance(refusal.value, Damaged)


def test_a_segment_may_not_unpack_past_the_limit(monkeypatch):
    monkeypatch.setattr(segments, "UNPACKED_BYTES", 1000)
    segment = segments.read(segments.write(packed({"big": [b"x" * 2000]})), "s")
    with pytest.raises(Damaged, match="limit"):
        list(segment.games())


@pytest.mark.parametrize("index", [b"{}", b"[[1]]", b'[["a",1,"",0],["a",1,"",0]]'])
def test_a_bad_index_under_a_good_checksum_is_damage(index):
    frame = zstandard.compress(index)
    content = len(frame).to_bytes(4) + frame
    with pytest.raises(Damaged, match="index"):
        segments.read(b"battlelog segment 1\n" + sha256(content).digest() + content, "s")
