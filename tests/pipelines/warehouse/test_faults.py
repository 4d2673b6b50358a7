import json
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from random import Random

import pytest

import battlelog
from battlelog_events.store.sqlite import Store
from battlelog_pipelines.build import runners
from battlelog_pipelines.build.filesystem import LocalDirectory
from battlelog_pipelines.build.stages import Fused
from battlelog_pipelines.warehouse import manifest
from battlelog_schemas.errors import BadInput


def test_a_corrupt_game_is_set_aside_and_reported(club, cli):
    club.store(0, 1, 2).tamper(club.ids[1], 5)
    for run in (cli("build"), cli("build")):
        assert run.status == 1
        assert f"Set aside {club.ids[1]}: its events do not match their hash chain" in run.out
    assert club.rows("SELECT game_id FROM set_aside") == [(club.ids[1],)]
    assert {game for (game,) in club.rows("SELECT game_id FROM rolls")} == {club.ids[0], club.ids[2]}


def test_the_last_sound_copy_of_a_tampered_game_is_kept(club):
    club.store(0).build()
    (sound,) = club.segments()
    before = sound.read_bytes()
    club.tamper(club.ids[0], 5)
    assert list(club.build(full=True).set_aside) == [club.ids[0]]
    assert sound.with_suffix(".segment.replaced").read_bytes() == before


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        (b'"rules":"necromunda"', b'"rules":"chess"', 'no rules called "chess"'),
        (b'"v":1', b'"v":9', "log format 9"),
        (b'"game_opened"', b'"game_begun"', "not a valid event"),
        (b'"cost":', b'"cost":99999999999', "the tables cannot"),
        (b'"A":', b'"A":99999999', "past the limit"),
        (b"", b"", "under another id"),
    ],
)
def test_a_game_that_cannot_be_read_costs_the_others_nothing(club, old, new, reason):
    first, *rest = club.logs[club.ids[1]]
    first = first if old == b"" else first.replace(club.ids[1].encode(), b"odd")
    with Store(club.store(0).folder) as store:
        store.append("odd", [first.replace(old, new), *rest], expected=0)
    report = club.build()
    assert report.games == 1
    assert reason in report.set_aside["odd"]


def test_a_damaged_segment_is_named_and_rebuilt(club, cli, all_tables):
    club.store(*range(8)).build()
    segment = club.segments()[0]
    sound = segment.read_bytes()
    segment.write_bytes(sound[:-9] + bytes([sound[-9] ^ 1]) + sound[-8:])
    assert f"Damaged segment {segment}" in cli("build").out
    assert segment.read_bytes() == sound
    assert club.tables() == all_tables
    assert club.build().damaged == {}


def test_newer_formats_are_refused_by_name(club):
    club.store(0).build()
    newer = club.folder / "segments" / "theirs.segment"
    newer.write_bytes(b"battlelog segment 2\n")
    with pytest.raises(BadInput, match=r"theirs\.segment: this is segment format 2"):
        club.build()
    newer.unlink()
    (club.folder / "warehouse" / "manifest.json").write_text(json.dumps({"format": 99}))
    for job in (club.build, club.tables):
        with pytest.raises(BadInput, match=r"warehouse format 99.*delete the folder"):
            job()


@pytest.mark.parametrize("pattern", ["games/*.parquet", "manifest.json"])
def test_a_truncated_warehouse_file_is_made_again(club, pattern):
    club.store(0).build()
    before = club.tables()
    next((club.folder / "warehouse").glob(pattern)).write_bytes(b"PAR1")
    if pattern != "manifest.json":
        with pytest.raises(BadInput, match="battlelog build"):
            club.tables()
    club.build()
    assert club.tables() == before


@pytest.mark.parametrize("table", ["games", "sides", "item_totals", "rolls"])
def test_a_flipped_bit_is_noticed_without_naming_a_folder_and_mended_by_a_build(club, table):
    def figures():
        return battlelog.stats("weapons", simulated=True), club.tables()

    club.store(*range(4), events=120).build()
    before, random = figures(), Random(table)
    for name in manifest.read(club.folder).files(table):
        file = club.folder / "warehouse" / name
        sound = file.read_bytes()
        for place in [*random.sample(range(len(sound)), 2), len(sound) - 12]:
            file.write_bytes(sound[:place] + bytes([sound[place] ^ 4]) + sound[place + 1 :])
            with pytest.raises(BadInput, match="battlelog build") as refusal:
                figures()
            assert str(club.folder) not in str(refusal.value)
    club.build()
    assert figures() == before


class Killed(BaseException):
    pass


def test_a_build_stopped_before_any_one_write_leaves_the_last_warehouse(club, monkeypatch):
    """Each attempt carries on from the wreck of the one before, and gets one write further."""
    monkeypatch.setattr(runners.Runner, "run", lambda _, tasks, stages: list(map(Fused(stages).apply, tasks)))
    club.store(0, events=30).build()
    club.store(0).store(1, 2, 3, events=30)
    write = LocalDirectory.write

    def dying_after(writes):
        left = iter(range(writes))

        def dying(directory, name, data):
            if next(left, None) is None:
                raise Killed
            write(directory, name, data)

        return dying

    for writes in count():
        monkeypatch.setattr(LocalDirectory, "write", dying_after(writes))
        try:
            club.build()
            break
        except Killed:
            assert club.rows("SELECT events, (SELECT count(DISTINCT game_id) FROM models) FROM games") == [
                (30, 1)
            ]
    assert writes > 5
    monkeypatch.setattr(LocalDirectory, "write", write)
    plain = club.another("plain").store(0).store(1, 2, 3, events=30)
    plain.build()
    assert club.tables() == plain.tables()


def test_two_builds_at_once_do_the_work_once(club, all_tables):
    club.store(*range(8))
    with ThreadPoolExecutor(2) as threads:
        reports = list(threads.map(lambda _: club.build(), range(2)))
    assert sorted(report.replayed for report in reports) == [0, 8]
    assert club.tables() == all_tables
