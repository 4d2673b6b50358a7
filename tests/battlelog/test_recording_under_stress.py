"""Small runs of the benchmarks, and a disk that fills."""

import resource

import pytest

from benchmarks import fifty_tables, kill_nine
from benchmarks.scribes import Scribe, Server


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("data"), open_files=64)
    yield server
    server.kill()


def test_tables_write_at_once_with_more_connections_than_the_server_was_allowed_files(server):
    times, _ = fifty_tables.run(server, tables=8, seconds=1, pace=0.05)
    assert len(times) >= 8


def test_a_killed_server_loses_no_acknowledged_move(server):
    scribes = kill_nine.run(server, kills=1)
    scribes[0].acknowledged.append(scribes[0].acknowledged[-1])
    with pytest.raises(SystemExit, match="acknowledged"):
        scribes[0].check(server.folder, complete=False)


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="only Linux can limit another process's files")
def test_a_full_disk_is_a_clear_error_and_the_move_goes_through_later(server):
    scribe = Scribe(server, 0)
    scribe.record()
    append = scribe.next_append()
    room = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (1, resource.RLIM_INFINITY))
    status, reply = scribe.client.attempt(f"{scribe.path}/events", append)
    assert scribe.client.ask(f"{scribe.path}/prompt") == scribe.screen
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, room)
    assert (status, "disk full" in reply["error"]) == (507, True)
    scribe.check(server.folder, complete=True)
    scribe.record(append)
    scribe.check(server.folder, complete=True)
