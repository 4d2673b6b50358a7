"""Reading and rescuing a data folder whose disk is full, write-protected or damaged."""

import shutil
import subprocess
import sys

import pytest

import battlelog
from battlelog.app import lobbies, tokens
from battlelog_events.integrity.grants import SPECTATOR
from battlelog_events.store.sqlite import FILE_NAME, Store
from battlelog_schemas.errors import StorageError
from tests.recorded_table import HEADER

# Run with a small disk of its own, which no other process can see.
ON_A_BAD_DISK = """
mount -t tmpfs -o size=1m none disk && cp found/* disk || exit 77
{spoil}
exec "$0" -c '
import battlelog
from battlelog.app import lobbies
from pathlib import Path
assert [game.label for game in battlelog.games(data="disk")] == ["sump"]
assert battlelog.verify("sump", data="disk").ok
battlelog.backup("rescued", data="disk")
try:
    lobbies.open_from_header(Path("disk"), Path("header").read_text(), "")
except battlelog.StorageError:
    print("refused")
'
"""
SPOILERS = {"full": "cat /dev/zero > disk/filler", "write-protected": "mount -o remount,ro,bind disk"}


@pytest.mark.parametrize("spoiler", SPOILERS)
@pytest.mark.parametrize("left", [[""], ["", "-wal"], ["", "-wal", "-shm"]], ids=["shut", "copied", "killed"])
def test_a_disk_that_takes_no_writes_is_read_and_rescued(data, tmp_path, spoiler, left):
    command = ["unshare", "-rm", "sh", "-c"]
    if not shutil.which("unshare") or subprocess.run([*command, "true"], check=False).returncode:
        pytest.skip("this needs a private mount namespace")
    for name in ("found", "disk"):
        (tmp_path / name).mkdir()
    (tmp_path / "header").write_text(HEADER)
    # While a connection is open, the game is only in the -wal file.
    with Store(data) as store:
        lobbies.open_from_header(data, HEADER, "")
        if left == [""]:
            store.close()
        for ending in left:
            shutil.copy(data / f"{FILE_NAME}{ending}", tmp_path / "found")
    script = ON_A_BAD_DISK.format(spoil=SPOILERS[spoiler])
    run = subprocess.run([*command, script, sys.executable], cwd=tmp_path, capture_output=True, check=False)
    if run.returncode == 77:
        pytest.skip("this needs to mount a tmpfs")
    assert run.stdout == b"refused\n", run.stderr.decode()
    assert battlelog.export("sump", data=tmp_path / "rescued") == battlelog.export("sump")


@pytest.mark.parametrize("size", [0, 50, 4096, 20_000])
def test_a_store_cut_short_is_refused_and_left_as_it_is(data, tmp_path, size):
    lobbies.open_from_header(data, HEADER, "")
    cut = (data / FILE_NAME).read_bytes()[:size]
    (data / FILE_NAME).write_bytes(cut)
    for use in (battlelog.games, lambda: battlelog.backup(tmp_path / "copy")):
        with pytest.raises(StorageError):
            use()
    assert ((data / FILE_NAME).read_bytes(), (tmp_path / "copy").exists()) == (cut, False)


def test_starting_afresh_sets_aside_what_a_killed_server_left(data, tmp_path):
    fresh = tmp_path / "fresh"
    fresh.mkdir()
    with Store(data):
        lobbies.open_from_header(data, HEADER, "")
        shutil.copy(data / f"{FILE_NAME}-wal", fresh)
    with Store(fresh) as store:
        assert (store.all_streams(), store.damage()) == ([], [])
    assert (fresh / f"{FILE_NAME}-wal.orphaned").stat().st_size


def test_a_backup_is_whole_or_says_why_not(cli, data, tmp_path):
    lobbies.open_from_header(data, HEADER, "")
    waiting, token = lobbies.open_friendly(data, "necromunda", ["Ann", "Bo"]), battlelog.token()
    (data / "storage.toml").write_text('segments = "elsewhere"')
    (data / "notes.txt").touch()
    run, copy = cli("backup", tmp_path / "copy"), tmp_path / "copy"
    assert list(lobbies.waiting(copy)) == [waiting]
    assert (copy / "storage.toml").read_text() == 'segments = "elsewhere"'
    assert tokens.grant_for(copy, token) == SPECTATOR
    left_out = [line.partition(":")[0] for line in run.out.splitlines() if line.startswith("Left out")]
    assert left_out == ["Left out access.sqlite", "Left out notes.txt"]


def test_a_signed_receipt_is_checked_without_the_signing_key(data):
    game = lobbies.open_from_header(data, HEADER, "")
    signed = battlelog.receipt(game).signed
    (data / "signing.key").write_bytes(b"\xff damaged")
    assert battlelog.verify(game, receipt=signed).ok
