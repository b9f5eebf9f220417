"""SODSP and the linear subspace methods that it is compared with. See docs/programmer/method.md.

projection = tune(samples, labels)  # or fit(samples, labels, alpha=10)
features = projection.transform(new_samples)
"""

from recognition.subspace.checks import SubspaceError
from recognition.subspace.methods import METHODS, fit
from recognition.subspace.projection import Projection
from recognition.subspace.tuning import tune

__all__ = ["METHODS", "Projection", "SubspaceError", "fit", "tune"]
