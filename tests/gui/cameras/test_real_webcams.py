"""Runs with_webcams.py on stand-in USB webcams, which the real enumerator and OpenCV's V4L2 back end see."""

import os
import shutil
import subprocess
import sys
import warnings

import pytest

from tests.support import ROOT, faces

STAND_IN = ROOT.parent / "shared/webcam/run"


def test_the_window_and_the_commands_on_usb_webcams(tmp_path):
    tools = (str(STAND_IN), "umockdev-run", "gcc", "ffmpeg")
    if missing := [tool for tool in tools if not shutil.which(tool)]:
        notice = f"Webcams were not tested, for want of: {', '.join(missing)}"
        warnings.warn(notice, stacklevel=1)
        pytest.skip(notice)
    webcams = [
        f"{name}={faces.video(tmp_path / f'{person}.avi', faces.visit(person, (6,), gap=0))}"
        for person, name in ((1, "HD Webcam"), (2, "Desk Cam"))
    ]
    # Root could open a webcam whatever its permissions.
    bound = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] if os.geteuid() == 0 else []
    tests = [
        "-m",
        "pytest",
        "-q",
        "-x",
        f"--basetemp={tmp_path / 'inner'}",
        "tests/gui/cameras/with_webcams.py",
    ]
    run = subprocess.run(
        [STAND_IN, *webcams, "--", *bound, sys.executable, *tests], cwd=ROOT, capture_output=True, text=True
    )
    assert run.returncode == 0, run.stdout + run.stderr
