"""Lists the engines, and loads one by name. Importing this loads no vision library."""

from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from recognition.engines import models

if TYPE_CHECKING:
    from recognition.engines.engine import Engine

ENGINES = {
    "neural": ("recognition.engines.neural:NeuralEngine", (models.YUNET, models.SFACE)),
    "basic": ("recognition.engines.basic:BasicEngine", ()),
}
"""Each engine's class and model files, the best first. The name is stored with features and punches."""


def usable_engines(folder: Path) -> list[str]:
    """Returns the names of the engines whose model files are in the folder, the best first."""
    return [name for name, (_, needed) in ENGINES.items() if models.installed(folder, needed)]


def load_engine(name: str, folder: Path) -> "Engine":
    import cv2
    import threadpoolctl

    engine: Engine = resolve_name(ENGINES[name][0])(name, folder)
    # On pictures this small, library thread pools spend more time spinning than working.
    cv2.setNumThreads(1)
    threadpoolctl.threadpool_limits(1)
    return engine
