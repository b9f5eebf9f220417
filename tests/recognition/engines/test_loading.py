import subprocess
import sys
from pathlib import Path

from recognition.engines.loading import usable_engines
from tests.support import faces


def test_an_engine_is_usable_only_with_its_model_files(tmp_path):
    assert usable_engines(tmp_path) == ["basic"]
    assert usable_engines(faces.MODELS) == ["neural", "basic"]


def test_listing_the_engines_loads_no_vision_library():
    code = "import sys, recognition.engines.loading; print({'cv2', 'numpy', 'openvino'} & {*sys.modules})"
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=Path(__file__).parents[3], text=True)
    assert printed.strip() == "set()"
