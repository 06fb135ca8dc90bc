"""Rays on the CPU, and the way between the world and a camera's pixels. All take arrays of any shape."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._calls import Resource, call, wait
from ._data import Array
from ._frame import Results
from ._structs import AcceleratorType, Camera, Intrinsics, Snapshot


def _vectors(name: str, value: ArrayLike, size: int) -> Array:
    array = np.asarray(value, float)
    if array.shape[-1:] != (size,):
        raise ValueError(f"{name} must have the shape (..., {size}), not {array.shape}")
    return array


def _rays(origins: ArrayLike, directions: ArrayLike, near: ArrayLike, far: ArrayLike) -> list[Array]:
    ranges = np.stack(np.broadcast_arrays(near, far), axis=-1)
    arrays = [_vectors("origins", origins, 3), _vectors("directions", directions, 3), ranges]
    shape = np.broadcast_shapes(*(array.shape[:-1] for array in arrays))
    return [np.broadcast_to(array, shape + array.shape[-1:]) for array in arrays]


class RayCaster(Resource):
    """Finds where rays meet a snapshot's triangles, from either side, on all cores.

    Origins and directions are [..., 3], and are broadcast with `near` and `far`, which are metres. A direction may have
    any length.
    """

    def __init__(self, snapshot: Snapshot, accelerator: AcceleratorType = "bvh") -> None:
        super().__init__(wait(_native.make_ray_caster, snapshot, accelerator))

    def update(self, snapshot: Snapshot) -> None:
        """Takes in a later state of the scene. If things have only moved, the trees are kept."""
        self._run(_native.ray_caster_update, snapshot)

    def closest_hits(
        self, origins: ArrayLike, directions: ArrayLike, near: ArrayLike = 0, far: ArrayLike = math.inf
    ) -> Results[Array]:
        """Gives "distance", "position", "normal", "id", "triangle", and the "weights" of that one's last two vertices.

        For a miss the distance is infinite, the position NaN, the triangle -1 and the others 0.
        """
        rays = _rays(origins, directions, near, far)
        names = "distance", "position", "normal", "id", "triangle", "weights"
        columns = zip(names, self._run(_native.closest_hits, *rays), strict=True)
        return Results({name: values.reshape(rays[0].shape[:-1] + values.shape[1:]) for name, values in columns})

    def any_hits(
        self, origins: ArrayLike, directions: ArrayLike, near: ArrayLike = 0, far: ArrayLike = math.inf
    ) -> Array:
        """Whether each ray hits anything, which is quicker to find out."""
        rays = _rays(origins, directions, near, far)
        return self._run(_native.any_hits, *rays).view(bool).reshape(rays[0].shape[:-1])


class Projector(Resource):
    """Goes between the world and a picture of (width, height) pixels, as every renderer does.

    Pixels are (x, y) as in OpenCV: (0, 0) is the centre of the top left one. What the lens cannot see is NaN.
    """

    def __init__(self, camera: Camera, size: Sequence[float]) -> None:
        super().__init__(call(_native.make_projector, camera, size))

    @property
    def intrinsics(self) -> Intrinsics:
        """Those of this picture, also for a camera that has only a fov."""
        return self._call(_native.projector_intrinsics)

    def project(self, points: ArrayLike) -> Array:
        """Where points appear, which may be outside the picture."""
        array = _vectors("points", points, 3)
        return self._run(_native.project, array).reshape(*array.shape[:-1], 2)

    def unproject(self, pixels: ArrayLike, depth: ArrayLike) -> Array:
        """The points that values of the depth pass stand for."""
        array, depths = np.broadcast_arrays(_vectors("pixels", pixels, 2), np.expand_dims(depth, -1))
        return self._run(_native.unproject, array, depths[..., 0]).reshape(*array.shape[:-1], 3)

    def rays(self, pixels: ArrayLike) -> tuple[Array, Array]:
        """The origins and unit directions of the rays through pixels."""
        array = _vectors("pixels", pixels, 2)
        origins, directions = self._run(_native.pixel_rays, array)
        return origins.reshape(*array.shape[:-1], 3), directions.reshape(*array.shape[:-1], 3)
