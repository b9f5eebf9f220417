"""Chooses what runs the two networks: OpenVINO, or OpenCV where it is not installed, as on Intel Macs."""

from importlib.util import find_spec
from typing import TYPE_CHECKING

if TYPE_CHECKING or find_spec("openvino"):
    from recognition.engines.openvino_runtime import ANY_SIZE, Network
else:
    from recognition.engines.opencv_runtime import ANY_SIZE, Network

__all__ = ["ANY_SIZE", "Network"]
