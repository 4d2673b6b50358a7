import subprocess
import sys
import zipfile
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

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
