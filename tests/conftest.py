import json
import os
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, settings

from battlelog.cli.main import main

# Shrinking whole games takes minutes, so a failure is reported as it was found.
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
    phases=(Phase.explicit, Phase.generate),
)
settings.load_profile("seeded")

_MAIN = sys.modules["__main__"]
ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def shared():
    """Real rosters, results and dice that cannot be redistributed."""
    folder = Path(os.environ.get("BATTLELOG_SHARED", ROOT.parent / "shared"))
    if not folder.is_dir():
        pytest.skip("the folder of third-party sample data is not beside this checkout")
    return folder


@pytest.fixture(autouse=True)
def data(tmp_path, monkeypatch):
    """Every test has a data folder of its own."""
    monkeypatch.setenv("BATTLELOG_DATA", str(tmp_path / "data"))
    return tmp_path / "data"


@pytest.fixture(autouse=True)
def _main_module_is_put_back(monkeypatch):
    """Streamlit leaves a page as `__main__`, which a later test's worker processes would then run."""
    monkeypatch.setitem(sys.modules, "__main__", _MAIN)


@dataclass
class Run:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def cli(capsys):
    """Run a command in this process."""

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return Run(stop.value.code or 0, *capsys.readouterr())

    return run
