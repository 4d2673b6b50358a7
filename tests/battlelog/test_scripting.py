import os
import sys

import pytest

from tests.games import CLEAN, DISPUTED


@pytest.mark.parametrize(
    ("arguments", "status"),
    [(("audit", CLEAN), 0), (("audit", DISPUTED), 1), (("export", CLEAN), 0), (("replay", CLEAN), 0)],
)
def test_a_closed_pipe_leaves_the_exit_status_alone(cli, monkeypatch, arguments, status):
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "w") as pipe, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", pipe)
        run = cli(*arguments)
    assert (run.status, run.err) == (status, "")


@pytest.mark.parametrize("folder", [CLEAN, CLEAN / "data"])
def test_a_file_is_no_data_folder_even_for_reading(cli, folder):
    run = cli("games", "--json", "--data", folder)
    assert (run.status, run.out, run.err.count("\n")) == (2, "", 1)


def test_names_that_the_locale_could_not_decode_still_work(cli, tmp_path):
    undecoded = "ü".encode().decode("ascii", "surrogateescape")
    path = tmp_path / f"{undecoded}.battle"
    path.write_bytes("game: ü\nrules: necromunda".encode())
    assert cli("import", path, "--json").json[0]["file"].endswith("ü.battle")
    assert cli("verify", undecoded).status == cli("audit", undecoded).status == 0
    assert cli("audit", "\udcff").status == 2
