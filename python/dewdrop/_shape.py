"""What bodies collide with."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._calls import call, wait
from ._data import Matrix, Vector
from ._physics_structs import CompoundPart, HeightField


class Shape:
    """What a body collides with, in metres. It never changes, and bodies and worlds may share it."""

    def __init__(self, handle: _native.Opaque) -> None:
        self._handle = handle

    @classmethod
    def sphere(cls, radius: float) -> Self:
        return cls(call(_native.shape_sphere, radius))

    @classmethod
    def box(cls, size: Vector) -> Self:
        """`size` holds whole edges."""
        return cls(call(_native.shape_box, size))

    @classmethod
    def capsule(cls, radius: float, height: float) -> Self:
        """Along Y. `height` includes both caps."""
        return cls(call(_native.shape_capsule, radius, height))

    @classmethod
    def cylinder(cls, radius: float, height: float) -> Self:
        """Along Y."""
        return cls(call(_native.shape_cylinder, radius, height))

    @classmethod
    def convex_hull(cls, points: ArrayLike) -> Self:
        return cls(wait(_native.shape_convex_hull, points))

    @classmethod
    def compound(cls, parts: Sequence[CompoundPart]) -> Self:
        """Up to 1,024 convex shapes as one solid."""
        return cls(call(_native.shape_compound, parts))

    @classmethod
    def mesh(cls, positions: ArrayLike, indices: ArrayLike) -> Self:
        """Two-sided triangles, for bodies that are not dynamic."""
        return cls(wait(_native.shape_mesh, positions, indices))

    @classmethod
    def height_field(cls, heights: ArrayLike, size: Vector) -> Self:
        """Rows of heights from -Z, each from -X, over `size` along X and Z. For bodies that are not dynamic."""
        array = np.asarray(heights)
        if array.ndim != 2:
            raise ValueError(f"heights must have the shape (rows, columns), not {array.shape}")
        return cls(wait(_native.shape_height_field, HeightField(array.shape[1], array.shape[0], size, array)))

    @classmethod
    def plane(cls, size: Vector) -> Self:
        """A rectangle along X and Z, for bodies that are not dynamic."""
        return cls(call(_native.shape_plane, size))

    @property
    def volume(self) -> float:
        return call(_native.shape_volume, self._handle)

    @property
    def center_of_mass(self) -> Vector:
        return call(_native.shape_center_of_mass, self._handle)

    def inertia(self, mass: float) -> Matrix:
        """The tensor about the centre of mass, in kg m^2, for `mass` kilograms spread evenly."""
        return call(_native.shape_inertia, self._handle, mass)
