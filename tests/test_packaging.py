"""What each system installs, and what a bundle may ship."""

import runpy
import shutil
import sys
import tomllib
from pathlib import Path

import cv2
import pytest
from packaging.requirements import Requirement

from tests.support import ROOT


@pytest.mark.parametrize(
    ("system", "machine", "package", "allowed", "refused"),
    [
        ("darwin", "x86_64", "cryptography", "48.0.1", "49.0"),
        ("darwin", "arm64", "openvino", "2026.5", "2026.4.1"),
        ("linux", "aarch64", "PySide6-Essentials", "6.8.0.2", "6.7"),
        ("linux", "x86_64", "PySide6-Essentials", "6.9", "6.8.0.2"),
        ("win32", "AMD64", "openvino", "2026.5", "2026.4.1"),
    ],
)
def test_each_system_is_asked_for_a_version_that_it_has(system, machine, package, allowed, refused):
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    there = {"sys_platform": system, "platform_machine": machine}
    ranges = [
        wanted.specifier
        for wanted in map(Requirement, listed)
        if wanted.name == package and (not wanted.marker or wanted.marker.evaluate(there))
    ]
    assert all(allowed in versions for versions in ranges)
    assert not all(refused in versions for versions in ranges)


def test_every_file_that_is_not_code_is_listed_for_the_wheel():
    tool = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"]
    for package in (ROOT / pattern.rstrip("*") for pattern in tool["packages"]["find"]["include"]):
        files = {path for path in package.rglob("[!.]*") if path.is_file() and path.suffix != ".pyc"}
        code = {path for path in files if path.suffix == ".py" and path.with_name("__init__.py").exists()}
        listed = {
            path for pattern in tool["package-data"].get(package.name, []) for path in package.glob(pattern)
        }
        assert files - code - listed == set()


def test_the_commands_that_try_a_built_program_work_from_source(tmp_path):
    pytest.importorskip("PySide6.QtGui", exc_type=ImportError)
    runpy.run_path(str(ROOT / ".ci/bundle.py"))["try_out"]([sys.executable, ROOT / "main.py"], tmp_path)


@pytest.fixture
def pack():
    return runpy.run_path(str(ROOT / ".ci/bundle.py"))["pack"]


def test_a_program_that_holds_a_gpl_ffmpeg_is_not_packed(pack, tmp_path, capsys):
    library = tmp_path / "Rollbook/cv2/.dylibs/libavutil.59.dylib"
    library.parent.mkdir(parents=True)
    library.write_bytes(b"\0libavutil license: GPL version 3 or later\0")
    pack(tmp_path / "Rollbook")
    assert library.name in capsys.readouterr().out
    assert [path.name for path in tmp_path.iterdir()] == ["Rollbook"]


@pytest.mark.skipif(sys.platform == "darwin", reason="OpenCV's FFmpeg is under the GPL there")
def test_the_ffmpeg_of_this_systems_opencv_is_packed(pack, tmp_path):
    packages = Path(cv2.__file__).parents[1]
    (tmp_path / "Rollbook").mkdir()
    (library,) = [*packages.glob("opencv*.libs/libavutil*"), *packages.glob("cv2/*ffmpeg*.dll")]
    shutil.copy(library, tmp_path / "Rollbook")
    pack(tmp_path / "Rollbook")
    assert len(list(tmp_path.glob("Rollbook-*"))) == 1
