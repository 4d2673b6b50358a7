import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder
from packaging.requirements import Requirement

from battlelog.cli.main import COMMANDS
from tests.games import DISPUTED

ROOT = Path(__file__).parent.parent


def test_the_wheel_holds_every_file_and_runs_outside_the_checkout(tmp_path):
    [wheel] = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    zipfile.ZipFile(wheel).extractall(tmp_path / "site")
    packages = [ROOT / "battlelog", *ROOT.glob("*/battlelog_*")]
    files = [
        (package, file) for package in packages for file in package.rglob("*.*") if file.suffix != ".pyc"
    ]
    assert [
        file for package, file in files if not (tmp_path / "site" / file.relative_to(package.parent)).exists()
    ] == []

    program = (
        f"import battlelog; print(battlelog.__file__, len(battlelog.audit({str(DISPUTED)!r}).violations))"
    )
    run = subprocess.run(
        [sys.executable, "-c", program], cwd=tmp_path / "site", capture_output=True, text=True
    )
    assert run.stdout.split() == [str(tmp_path / "site/battlelog/__init__.py"), "2"], run.stderr


def test_with_no_arguments_it_suggests_commands_that_exist(cli):
    run = cli()
    suggested = {line.split()[1] for line in run.out.splitlines() if line.startswith("  battlelog ")}
    assert (run.status, suggested - COMMANDS.keys()) == (0, {"--help"})
    assert {"demo", "serve"} <= suggested


def test_the_pins_meet_the_stated_bounds():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    pins = [Requirement(line) for line in (ROOT / "requirements.txt").read_text().splitlines()]
    for needed in map(Requirement, project["dependencies"]):
        same = [pin for pin in pins if pin.name == needed.name and not needed.marker]
        assert same or needed.marker, f"{needed.name} is not pinned: run make pins"
        assert all(next(iter(pin.specifier)).version in needed.specifier for pin in same), needed
