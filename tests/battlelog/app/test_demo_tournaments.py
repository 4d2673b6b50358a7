import battlelog
from battlelog.app import demo_tournaments
from battlelog_events.store.sqlite import Store


def test_the_demo_has_a_finished_event_and_one_in_progress_with_statistics_from_their_logs(data):
    told = []
    with Store(data) as store:
        demo_tournaments.fill(store, 1, lambda done, due: told.append((done, due)))
        stored = store.streams(), store.streams("tournament")
        demo_tournaments.fill(store, 1, lambda done, due: None)
        assert (store.streams(), store.streams("tournament")) == stored
    assert told[-2] == told[-1]

    finished, running = (service.state() for service in battlelog.tournaments())
    assert [(event.status, event.simulated) for event in (finished, running)] == [
        ("finished", True),
        ("round 3", True),
    ]
    assert {table.open for table in running.tables(3)} == {True, False}
    assert {game.origin for game in battlelog.games()} == {"simulated"}

    assert "do not yet include 48" in battlelog.tournament_stats(demo_tournaments.FINISHED)["logged"].answer
    battlelog.build()
    sections = battlelog.tournament_stats(demo_tournaments.FINISHED)
    assert [row[:2] for row in sections["logged"].rows] == [["Every roll", 48], ["No log", 1]]
    assert sections["cases"].answer == "1 dispute, 1 ruling and 1 correction of a result."
    assert sections["scenarios"].rows[0][4] == 48
    assert len(sections["fighters"].rows) == 10

    # The warehouse counts each table once, whether or not it has a log.
    counted = battlelog.sql(
        f"SELECT count(*) AS games FROM games WHERE counted AND event = '{demo_tournaments.FINISHED}'"
    )
    assert counted == [{"games": 49}]
    weapon, kills = sections["weapons"].rows[0][:2]
    credited = battlelog.sql(
        "SELECT sum(out_of_action) AS kills FROM attacks JOIN games USING (game_id) "
        f"WHERE event = '{demo_tournaments.FINISHED}' AND weapon = '{weapon}'"
    )
    assert credited == [{"kills": kills}]
