"""Intel Macs have no OpenVINO that can read the models, so OpenCV runs them."""

import json
import subprocess
import sys

from tests.support import ROOT, faces


def test_faces_enrolled_with_openvino_are_recognised_without_it(template, tmp_path):
    faces.copy_site(template("neural"), tmp_path)
    probes = faces.folder_of(tmp_path / "probes", faces.ENROLLED, [9])
    code = "import sys; sys.modules['openvino'] = None; from cli.app import main; main()"
    command = [sys.executable, "-c", code, "--data", tmp_path / "data", "identify", probes, "--json"]
    run = subprocess.run(command, capture_output=True, text=True, cwd=ROOT)
    assert run.returncode == 0 and "basic engine" not in run.stderr, run.stderr
    assert [(row["result"], row["person_id"]) for row in map(json.loads, run.stdout.splitlines())] == [
        ("match", str(n)) for n in faces.ENROLLED
    ]
