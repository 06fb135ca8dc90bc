"""The sRGB curve, for values from 0 to 1. Floats keep their type."""

import numpy as np
from numpy.typing import ArrayLike

from ._data import Array


def to_linear(encoded: ArrayLike) -> Array:
    value = np.clip(encoded, 0, 1)
    linear: Array = np.where(value <= 0.04045, value / 12.92, ((value + 0.055) / 1.055) ** 2.4)
    return linear


def to_srgb(linear: ArrayLike) -> Array:
    value = np.clip(linear, 0, 1)
    encoded: Array = np.where(value <= 0.0031308, 12.92 * value, 1.055 * value ** (1 / 2.4) - 0.055)
    return encoded


LINEAR_OF_BYTE = to_linear(np.arange(256) / 255).astype(np.float32)
