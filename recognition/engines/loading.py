"""Loads an engine by name, and nothing of the other."""

from pathlib import Path

import cv2
import threadpoolctl

from recognition.engines.engine import Engine


def load_engine(name: str, models: Path) -> Engine:
    engine: Engine
    if name == "neural":
        from recognition.engines.neural import NeuralEngine

        engine = NeuralEngine(models)
    else:
        from recognition.engines.basic import BasicEngine

        engine = BasicEngine()
    # On pictures this small, library thread pools spend more time spinning than working.
    cv2.setNumThreads(1)
    threadpoolctl.threadpool_limits(1)
    return engine
