"""What real sensors add to a picture. Give these to generate(), as they are or through functools.partial()."""

import numpy as np

from .._data import Array
from .._srgb import LINEAR_OF_BYTE, to_srgb


def camera_noise(color: Array, rng: np.random.Generator, *, shot: float = 0.02, read: float = 0.002) -> Array:
    """Adds noise to uint8 sRGB pixels, in linear light, where white is 1.

    `shot` is its standard deviation at white, which falls with the root of the light. `read` is that in the dark.
    """
    linear = LINEAR_OF_BYTE[color[..., :3]]
    linear += np.sqrt(shot**2 * linear + read**2) * rng.standard_normal(linear.shape, np.float32)
    noisy = color.copy()
    noisy[..., :3] = np.rint(255 * to_srgb(linear))
    return noisy


def depth_noise(
    depth: Array, rng: np.random.Generator, *, at_one_metre: float = 0.0015, edge_loss: float = 0.5
) -> Array:
    """Makes a depth pass look like that of a stereo or structured-light sensor, where 0 is no reading.

    `at_one_metre` is the standard deviation in metres, which grows with the square of the depth. `edge_loss` is the
    share of readings that are lost beside a step of over 3% in depth.
    """
    around = np.pad(depth, 1, mode="edge")
    neighbours = around[:-2, 1:-1], around[2:, 1:-1], around[1:-1, :-2], around[1:-1, 2:]
    is_edge = np.max([np.abs(other - depth) for other in neighbours], axis=0) > 0.03 * depth
    noisy: Array = np.maximum(depth + at_one_metre * depth**2 * rng.standard_normal(depth.shape, np.float32), 0)
    noisy[is_edge & (rng.random(depth.shape, np.float32) < edge_loss)] = 0
    return noisy
