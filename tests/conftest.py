import importlib
import json
import os
import shutil
from dataclasses import dataclass

import hypothesis
import pytest

import gui  # noqa: F401  (sets PySide up before any test imports it)
import recognition  # noqa: F401  (quietens OpenCV before any test imports it)
from attendance.site import Site
from cli.app import main
from storage.database import Store
from tests.support import postgres
from tests.support.systems import user_folders

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ["PYTHON_KEYRING_BACKEND"] = "keyring.backends.fail.Keyring"

hypothesis.settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=40
)
hypothesis.settings.load_profile("seeded")

pytest_plugins = ["tests.support.engine_fixtures", "tests.support.firm"]
try:
    importlib.import_module("PySide6.QtWidgets")
    QT_MISSING = None
    pytest_plugins.append("pytestqt.plugin")
except ImportError as error:
    if os.environ.get("CI"):
        raise
    QT_MISSING = f"Qt cannot load here ({error}), so the window and PDF tests are left out."
    collect_ignore = ["gui"]


def pytest_terminal_summary(terminalreporter):
    if QT_MISSING:
        terminalreporter.write_line(QT_MISSING, yellow=True)
    if not postgres.programs():
        terminalreporter.write_line(postgres.MISSING, yellow=True)


@pytest.fixture(scope="session", autouse=True)
def away_from_the_users_files(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("ROLLBOOK_DATA", raising=False)
        for name, folder in user_folders(home).items():
            patch.setenv(name, folder)
        yield


@pytest.fixture(autouse=True)
def away_from_the_users_webcams(request, monkeypatch):
    if "webcams" not in request.path.name:
        monkeypatch.setattr("recognition.sources.webcams._enumerate", lambda backend: [])


@pytest.fixture(scope="session")
def empty_folder(tmp_path_factory):
    """A data folder with the schema and no more. Copying it is much quicker than making one."""
    folder = tmp_path_factory.mktemp("empty") / "data"
    Store(folder).close()
    return folder


@pytest.fixture
def site(tmp_path, empty_folder):
    if not (tmp_path / "data").exists():
        shutil.copytree(empty_folder, tmp_path / "data")
    with Site(tmp_path / "data", key_folder=tmp_path / "keys") as site:
        yield site


@dataclass
class Result:
    code: int
    out: str
    err: str

    @property
    def rows(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def rollbook(tmp_path, capsys):
    """Runs a command on the ``site`` fixture's data folder and checks its exit code."""

    def run(*arguments, code=0):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main(["--data", str(tmp_path / "data"), *map(str, arguments)])
        result = Result(stop.value.code, *capsys.readouterr())
        assert result.code == code, result.err
        assert "did not expect" not in result.err
        return result

    return run
