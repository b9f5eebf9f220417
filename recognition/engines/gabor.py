"""The basic engine's features: Gabor magnitudes, which bear small shifts and changes of light."""

import numpy as np
import scipy.fft
from numpy.typing import NDArray

from recognition.faces import Features, Image, unit

SIDE = 64
_WAVELENGTHS = (4, 5.66, 8, 11.3)
_ORIENTATIONS = 8
_CELLS = 8


def _filters() -> NDArray[np.float32]:
    """Builds (32, SIDE, SIDE) filters in the frequency domain. None responds to plain brightness."""
    u, v = np.meshgrid(*[np.fft.fftfreq(SIDE) * 2 * np.pi] * 2)
    filters = []
    for wavelength in _WAVELENGTHS:
        k, spread = 2 * np.pi / wavelength, wavelength**2 / 8
        for angle in np.arange(_ORIENTATIONS) * np.pi / _ORIENTATIONS:
            band = np.exp(-spread * ((u - k * np.cos(angle)) ** 2 + (v - k * np.sin(angle)) ** 2))
            filters.append(band - np.exp(-spread * (u**2 + v**2 + k**2)))
    return np.array(filters, np.float32)


_FILTERS = _filters()
# Soft cells, so that a shift of one pixel moves nothing wholly from one to the next.
_POOL = np.exp(-((np.arange(SIDE) - np.linspace(5.5, 57.5, _CELLS)[:, None]) ** 2) / 18).astype(np.float32)


def describe(crop: Image) -> Features:
    """Returns the 2,048 features of a grey (SIDE, SIDE) face."""
    spectrum = scipy.fft.fft2(np.log(crop.astype(np.float32) + 8))
    magnitudes = np.abs(scipy.fft.ifft2(spectrum * _FILTERS, overwrite_x=True))
    pooled = np.sqrt(_POOL @ magnitudes @ _POOL.T).reshape(len(_WAVELENGTHS), _ORIENTATIONS, -1)
    # Normalising across orientations removes local contrast; the added term quietens blank skin.
    strength = np.linalg.norm(pooled, axis=1, keepdims=True)
    return unit((pooled / (strength + 0.4 * strength.mean(axis=2, keepdims=True) + 1e-9)).ravel())
