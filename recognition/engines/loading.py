"""Lists the engines, and loads one by name. Importing this loads no vision library."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from recognition.engines import models

if TYPE_CHECKING:
    from recognition.engines.engine import Engine


# These are import statements, and not names to look up, so that the installers' bundler finds the modules.
def _neural() -> Callable[[str, Path], "Engine"]:
    from recognition.engines.neural import NeuralEngine

    return NeuralEngine


def _basic() -> Callable[[str, Path], "Engine"]:
    from recognition.engines.basic import BasicEngine

    return BasicEngine


ENGINES = {"neural": (_neural, (models.YUNET, models.SFACE)), "basic": (_basic, ())}
"""Each engine's importer and model files, the best first. The name is stored with features and punches."""


def usable_engines(folder: Path) -> list[str]:
    """Returns the names of the engines whose model files are in the folder, the best first."""
    return [name for name, (_, needed) in ENGINES.items() if models.installed(folder, needed)]


def load_engine(name: str, folder: Path) -> "Engine":
    import cv2
    import threadpoolctl

    engine_class = ENGINES[name][0]()
    engine = engine_class(name, folder)
    # On pictures this small, library thread pools spend more time spinning than working.
    cv2.setNumThreads(1)
    threadpoolctl.threadpool_limits(1)
    return engine
