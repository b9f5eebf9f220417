"""Runs the two networks on OpenCV, which is slower than OpenVINO but installs on Intel Macs."""

import threading
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

ANY_SIZE = -1


class Network:
    """Stands in for ``openvino_runtime.Network``. OpenCV takes any size, and always uses 32-bit floats."""

    def __init__(
        self, file: bytes, side: int, *, rgb: bool = False, halve: bool = False, int8: bool = False
    ) -> None:
        self._network = cv2.dnn.readNetFromONNX(np.frombuffer(file, np.uint8))
        # OpenCV lists the outputs by name. Their layers' numbers give the file's own order.
        self._outputs = sorted(self._network.getUnconnectedOutLayersNames(), key=self._network.getLayerId)
        self._rgb = rgb
        self._lock = threading.Lock()

    def __call__(self, image: NDArray[Any]) -> tuple[NDArray[Any], ...]:
        with self._lock:
            self._network.setInput(cv2.dnn.blobFromImage(np.ascontiguousarray(image), swapRB=self._rgb))
            return tuple(output.copy() for output in self._network.forward(self._outputs))
