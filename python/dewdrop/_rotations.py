"""Rotations as quaternions, in the order x, y, z, w. Each function takes one value or an array of them."""

import numpy as np
from numpy.typing import ArrayLike

from ._data import Array


def _unit(vectors: Array, problem: str) -> Array:
    length: Array = np.linalg.norm(vectors, axis=-1, keepdims=True)
    if not np.all(length > 1e-12):
        raise ValueError(problem)
    return vectors / length


def axis_angle(axis: ArrayLike, degrees: ArrayLike) -> Array:
    """The rotation about an axis, anticlockwise when that points at the viewer."""
    half = np.radians(degrees)[..., None] / 2
    vector = _unit(np.asarray(axis, float), "the axis has no length") * np.sin(half)
    return np.concatenate([vector, np.broadcast_to(np.cos(half), (*vector.shape[:-1], 1))], axis=-1)


def euler(degrees: ArrayLike) -> Array:
    """The rotation by three angles: about X, then Y, then Z, as in a scene file."""
    half = np.moveaxis(np.radians(degrees) / 2, -1, 0)
    (cx, cy, cz), (sx, sy, sz) = np.cos(half), np.sin(half)
    x, y = sx * cy * cz - cx * sy * sz, cx * sy * cz + sx * cy * sz
    return np.stack([x, y, cx * cy * sz - sx * sy * cz, cx * cy * cz + sx * sy * sz], axis=-1)


def quaternion_of(matrix: ArrayLike) -> Array:
    """The rotation in a 3x3 or 4x4 matrix that does not scale."""
    (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = np.moveaxis(np.asarray(matrix, float)[..., :3, :3], (-2, -1), (0, 1))
    # Each row is the quaternion times four times one of its components. The largest of them is the most exact.
    rows = [
        [1 + xx - yy - zz, xy + yx, xz + zx, zy - yz],
        [xy + yx, 1 - xx + yy - zz, yz + zy, xz - zx],
        [xz + zx, yz + zy, 1 - xx - yy + zz, yx - xy],
        [zy - yz, xz - zx, yx - xy, 1 + xx + yy + zz],
    ]
    table = np.moveaxis(np.array(rows), (0, 1), (-2, -1))
    best = np.argmax(np.diagonal(table, axis1=-2, axis2=-1), axis=-1)
    return _unit(np.take_along_axis(table, best[..., None, None], axis=-2)[..., 0, :], "the matrix is not finite")


def rotation_matrix(quaternion: ArrayLike) -> Array:
    """The 3x3 matrix of one quaternion, of any length."""
    x, y, z, w = np.asarray(quaternion, float) / np.linalg.norm(np.asarray(quaternion, float))
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    matrix: Array = np.eye(3) + 2 * w * cross + 2 * cross @ cross
    return matrix


def look_at(position: ArrayLike, target: ArrayLike, up: ArrayLike = (0, 1, 0)) -> Array:
    """The 4x4 camera-to-world matrix of a level camera at `position` that looks toward `target`."""
    back = _unit(np.subtract(position, target, dtype=float), "a camera is at its target")
    right = _unit(np.cross(np.asarray(up, float), back), "a camera looks along `up`; give another")
    matrix = np.zeros((*right.shape[:-1], 4, 4))
    matrix[..., :3, :] = np.stack(np.broadcast_arrays(right, np.cross(back, right), back, position), axis=-1)
    matrix[..., 3, 3] = 1
    return matrix
