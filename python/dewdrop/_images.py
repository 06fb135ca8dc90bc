"""Images as NumPy arrays, top row first: uint8 is sRGB for a screen, and floats are linear."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._calls import Resource, wait
from ._data import Array, Path
from ._structs import CompareOptions, DisplayOptions, ImageDifference


def load_bitmap(path: Path) -> Array:
    """Reads PNG, JPEG, WebP, TGA or BMP as uint8 [height, width, 4], as a Texture takes it."""
    return wait(_native.load_bitmap, path)


def load_image(path: Path, layer: str | None = None) -> Array:
    """Reads linear float32 pixels, as an Environment takes them: EXR or HDR as it is, others decoded from sRGB."""
    return wait(_native.load_image, path) if layer is None else wait(_native.load_layer, path, layer)


def save_image(path: Path, image: ArrayLike, layers: Mapping[str, ArrayLike] | None = None) -> None:
    """Writes uint8 as PNG or JPEG, floats as EXR or 16-bit sRGB PNG, and other integers as EXR, with any layers."""
    pixels = np.asarray(image)
    if pixels.dtype.kind in "iu" and pixels.dtype != np.uint8 and not str(path).lower().endswith(".exr"):
        raise TypeError(f"only an EXR keeps pixels of {pixels.dtype}; write one, or give uint8, or floats from 0 to 1")
    if layers:
        wait(_native.save_layers, path, pixels, layers)
    else:
        wait(_native.save_bitmap if pixels.dtype == np.uint8 else _native.save_image, path, pixels)


def develop(radiance: ArrayLike, **display: Any) -> Array:
    """Exposes and tone maps radiance as the renderers do. The options are the fields of DisplayOptions."""
    return wait(_native.develop, radiance, DisplayOptions(**display))


def compare_images(image: ArrayLike, reference: ArrayLike, **options: Any) -> ImageDifference:
    """Measures how two linear images differ. The options are the fields of CompareOptions."""
    return wait(_native.compare_images, image, reference, CompareOptions(**options))


class Denoiser(Resource):
    """Removes the noise from traced radiance, with Open Image Denoise."""

    def __init__(self) -> None:
        super().__init__(wait(_native.make_denoiser))

    def denoise(self, radiance: ArrayLike, albedo: ArrayLike | None = None, normal: ArrayLike | None = None) -> Array:
        """The guides are a Tracer's passes."""
        return self._run(_native.denoise, radiance, albedo, normal)
