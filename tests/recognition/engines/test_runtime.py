import subprocess
import sys
from importlib.util import find_spec

import pytest

from tests.support import ROOT, faces

TWO_FIRST_INFERENCES = """
import sys, threading, time
from pathlib import Path
import numpy as np
from recognition.engines import models
from recognition.engines.openvino_runtime import ANY_SIZE, Network

# OpenVINO's bindings ask for NumPy's version once. Sleeping there lets the other thread in.
real = np.lib.NumpyVersion
np.lib.NumpyVersion = lambda version: (time.sleep(0.5), real(version))[1]
network = Network(models.YUNET.read(Path(sys.argv[1])), ANY_SIZE)
together, answers = threading.Barrier(2), []

def infer():
    together.wait()
    answers.append(len(network(np.zeros((64, 64, 3), np.uint8))))

threads = [threading.Thread(target=infer) for _ in range(2)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
print(answers)
"""


def test_two_threads_can_make_the_first_inference_of_a_process():
    if not find_spec("openvino"):
        pytest.skip("Intel Macs have no OpenVINO")
    command = [sys.executable, "-c", TWO_FIRST_INFERENCES, str(faces.MODELS)]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=60)
    assert done.stdout.strip() == "[12, 12]", done.stderr
