from datetime import timedelta

import pytest

import battlelog
from battlelog_events.store.sqlite import Store
from battlelog_pipelines.build import partitions, planning, publishing
from battlelog_pipelines.warehouse import Warehouse, freshness, version
from battlelog_projections.rulesets import ruleset_named
from battlelog_schemas.events import GameEnded, Ruled

EVERY_GAME = range(8)


def test_an_empty_folder_builds_an_empty_warehouse(cli):
    assert cli("build", "--json").json == {
        "games": 0,
        "replayed": 0,
        "set_aside": {},
        "damaged": {},
        "broken": [],
    }


def test_a_build_replays_only_what_changed_and_ends_with_the_same_tables(club, all_tables):
    club.store(0, 1, 2, 3, 4, 5).store(6, events=40)
    assert club.build().replayed == 7
    assert club.rows("SELECT game_id, events FROM games WHERE NOT finished AND NOT counted") == [
        (club.ids[6], 40)
    ]
    assert club.rows("SELECT DISTINCT outcome, points FROM sides WHERE NOT counted") == [(None, None)]
    before = version(club.folder)
    assert club.build().replayed == 0
    assert version(club.folder) == before

    club.store(6, 7)
    assert club.build().replayed == 2
    assert version(club.folder) != before
    assert club.tables() == all_tables
    assert club.build(full=True).replayed == 8
    assert club.tables() == all_tables


def test_a_ruling_supersedes_the_rows_of_its_game(club):
    club.store(*range(6)).build()
    ((loser,),) = club.rows(
        f"SELECT max(side) FROM sides WHERE game_id = '{club.ids[0]}' AND outcome <> 'win'"
    )
    club.append(club.ids[0], Ruled("result", "a miscount", "Referee"))
    club.append(club.ids[0], GameEnded((loser,)))
    club.append(club.ids[1], Ruled("void", "the wrong scenario", "Referee"))
    assert club.build().replayed == 3
    assert club.rows(f"SELECT winner FROM games WHERE game_id = '{club.ids[0]}'") == [(loser,)]
    assert club.rows("SELECT game_id, counted, winner FROM games WHERE void") == [(club.ids[1], False, None)]
    assert club.rows("SELECT count(*) FROM games") == [(6,)]
    assert len(club.segments()) == 2


def test_a_build_after_every_game_leaves_few_segments(club, monkeypatch):
    monkeypatch.setattr("battlelog_pipelines.build.packing.GAMES_IN_A_SEGMENT", 250)
    replayed = [club.store(number).build().replayed for number in range(5)]
    assert (replayed, len(club.segments())) == ([1, 2, 1, 4, 1], 2)


def test_an_upgrade_redoes_only_the_games_whose_rules_or_tables_changed(club, monkeypatch):
    battlelog.simulate(1, rules="inquisitor")
    club.store(0, 1).build()
    before = club.tables()
    assert len(club.segments()) == 1
    monkeypatch.setattr(partitions, "version", lambda _: "99.0")
    assert club.build().replayed == 0
    for rules, games in (("necromunda", 2), ("inquisitor", 1), ("rogue-trader", 0)):
        monkeypatch.setattr(ruleset_named(rules), "version", "later")
        assert club.build().replayed == games
        assert club.tables() == before
    monkeypatch.setattr(planning, "TABLES_VERSION", 99)
    assert club.build().replayed == 3


def test_a_withdrawn_game_leaves_every_table_even_if_another_club_has_it(club):
    club.store(0, 1).build()
    before = club.tables(), battlelog.stats("weapons", simulated=True)
    club.store(2).build()
    club.another("other").store(2).build()
    (club.folder / "storage.toml").write_text('merge = ["../other/segments"]')
    battlelog.withdraw(club.ids[2], reason="entered twice")
    assert freshness(club.folder).stale
    club.build()
    assert (club.tables(), battlelog.stats("weapons", simulated=True)) == before
    assert (len(club.segments()), freshness(club.folder).stale) == (1, False)


def test_a_diverging_copy_is_counted_once(club):
    club.store(0)
    with Store(club.folder) as store:
        store.append("copy", club.logs[club.ids[0]][:-1], expected=0, diverges_from=club.ids[0])
    assert "diverging copy" in club.build().set_aside["copy"]
    assert club.rows("SELECT game_id FROM games") == [(club.ids[0],)]
    assert not freshness(club.folder).stale


def test_freshness_counts_the_games_that_are_newer(club):
    club.store(0).store(1, events=10)
    assert (freshness(club.folder).built_at, freshness(club.folder).newer_games) == (None, 2)
    club.build()
    assert freshness(club.folder).built_at
    assert not freshness(club.folder).stale
    club.store(1, 2)
    assert freshness(club.folder).newer_games == 2


def test_a_reader_keeps_its_build_until_the_grace_has_passed(club, monkeypatch):
    club.store(0).build()
    with Warehouse(club.folder) as reader:
        club.append(club.ids[0], Ruled("void", "the wrong scenario", "Referee"))
        club.build()
        club.build(full=True)
        assert reader.connection.sql("SELECT void FROM games").fetchall() == [(False,)]
    mine = club.folder / "warehouse" / "games" / "mine.parquet"
    mine.touch()
    monkeypatch.setattr(publishing, "GRACE", timedelta(0))
    club.build()
    assert club.rows("SELECT void FROM games") == [(True,)]
    assert mine.exists()
    assert len(list(mine.parent.iterdir())) == 2


def test_a_segment_takes_at_most_25_bytes_an_event(club):
    club.store(*EVERY_GAME).build()
    assert sum(file.stat().st_size for file in club.segments()) <= 25 * sum(map(len, club.logs.values()))


def test_any_folder_name_will_do(club):
    odd = club.another("Tim's [club] *?, year=2026 é").store(0)
    odd.build()
    assert odd.rows("SELECT game_id FROM games") == [(club.ids[0],)]


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (["--workers", "0"], "--workers must be"),
        (["--workers", "2", "--scheduler", "unused"], "not both"),
        (["--ful"], "--ful is no option"),
        (["--runner=Nonsense"], "Nonsense"),
    ],
)
def test_bad_options_are_refused(club, cli, options, said):
    club.store(0)
    run = cli("build", *options)
    assert (run.status, run.out) == (2, "")
    assert said in run.err


def test_other_options_reach_beam(club, cli):
    club.store(0)
    assert cli("build", "--runner=BundleBasedDirectRunner", "--job_name", "x", "--json").json["games"] == 1
