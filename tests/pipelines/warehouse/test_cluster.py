import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import psutil
import pytest

import battlelog
from battlelog_events.store.sqlite import Store
from battlelog_pipelines.build import packing
from battlelog_pipelines.build.pipeline import ReadSegments
from battlelog_pipelines.build.runners import Runner
from battlelog_schemas.errors import BadInput

# A worker with this loaded dies by SIGKILL as it is about to finish its first partition.
DOOM = """
import os, signal
from battlelog_pipelines.build.filesystem import LocalDirectory
def doomed(directory, name, data, write=LocalDirectory.write):
    if name.startswith("receipts/"):
        os.kill(os.getpid(), signal.SIGKILL)
    write(directory, name, data)
LocalDirectory.write = doomed
"""


@pytest.fixture
def cluster(tmp_path):
    """A real scheduler and two worker processes, on loopback: the address, and the worker that is doomed."""
    from distributed import Client

    with ExitStack() as stack:

        def start(role, *arguments):
            command = [
                sys.executable,
                "-m",
                f"distributed.cli.dask_{role}",
                *arguments,
                "--host",
                "127.0.0.1",
            ]
            command += ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
            process = stack.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL, cwd=tmp_path))
            stack.callback(process.kill)
            return process

        found = ["--scheduler-file", str(tmp_path / "scheduler.json")]
        worker = [*found, "--nthreads", "1", "--no-nanny", "--local-directory", str(tmp_path)]
        (tmp_path / "doom.py").write_text(DOOM)
        start("scheduler", *found, "--port", "0")
        start("worker", *worker)
        doomed = start("worker", *worker, "--preload", str(tmp_path / "doom.py"))
        with Client(scheduler_file=found[1], timeout=120, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
            address = client.scheduler.address
        yield address, doomed


def test_a_cluster_that_loses_a_worker_gives_the_same_tables_and_games(
    club, cluster, all_tables, monkeypatch
):
    address, doomed = cluster
    monkeypatch.setattr(packing, "GAMES_IN_A_SEGMENT", 1)
    assert club.store(*range(8)).build(scheduler=address).replayed == 8
    assert doomed.wait(10) == -9
    assert club.tables() == all_tables

    with pytest.raises(BadInput, match="a worker failed: AttributeError"):
        Runner(scheduler=address).run(["no task"], [ReadSegments()])

    played = club.another("played")
    assert battlelog.simulate(3, seed=3, scheduler=address, data=played.folder) == club.ids[:3]
    with Store(played.folder) as store:
        assert [store.read(game.id).bodies for game in store.streams()] == list(club.logs.values())[:3]
    assert list((played.folder / "segments").rglob("*.*")) == []


def test_workers_start_on_loopback_and_build_the_same_tables(club, all_tables):
    club.store(*range(8))
    me, addresses, processes = psutil.Process(), set(), set()
    before = set(me.children(recursive=True))
    with ThreadPoolExecutor(1) as thread:
        building = thread.submit(club.build, workers=2)
        while not building.done():
            processes |= set(me.children(recursive=True)) - before
            ours = {me.pid, *(process.pid for process in processes)}
            addresses |= {
                c.laddr.ip for c in psutil.net_connections() if c.status == "LISTEN" and c.pid in ours
            }
            time.sleep(0.3)
    assert building.result().replayed == 8
    assert addresses == {"127.0.0.1"}
    assert len(processes) >= 2
    assert club.tables() == all_tables
