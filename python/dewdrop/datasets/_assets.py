"""Files that every item uses, read once in each process."""

import functools
import os

from .. import _content, _images
from .._data import Array, Path
from .._structs import Model

_cached_model = functools.cache(_content.load_model)
_cached_image = functools.cache(_images.load_image)


def load_model(path: Path) -> Model:
    """As dewdrop.load_model(), but later calls give the same model, which stays on the device. Do not change it."""
    return _cached_model(os.path.abspath(path))


def load_environment(path: Path) -> Array:
    """The same for a panorama, as vary_lights() and Environment.image take it."""
    return _cached_image(os.path.abspath(path))
