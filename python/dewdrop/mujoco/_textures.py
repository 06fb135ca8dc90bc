"""MuJoCo's textures. Its cube maps become an atlas on a geom, and a panorama in the sky."""

import mujoco
import numpy as np

from .._data import Array, Vector
from .._srgb import LINEAR_OF_BYTE
from .._structs import Mesh

# For each face of an OpenGL cube map: the way that its columns run, that its rows run, and that it faces.
_FACES = np.array(
    [
        [(0, 0, -1), (0, -1, 0), (1, 0, 0)],
        [(0, 0, 1), (0, -1, 0), (-1, 0, 0)],
        [(1, 0, 0), (0, 0, 1), (0, 1, 0)],
        [(1, 0, 0), (0, 0, -1), (0, -1, 0)],
        [(1, 0, 0), (0, -1, 0), (0, 0, 1)],
        [(-1, 0, 0), (0, -1, 0), (0, 0, -1)],
    ],
    np.float32,
)
# A tile of an atlas reaches this far past its face, for the triangles that lie across an edge of the cube.
_TILE_REACH = 1.5
_LARGEST_TILE = 768


def pixels_of(model: mujoco.MjModel, index: int) -> Array:
    shape = model.tex_height[index], model.tex_width[index], model.tex_nchannel[index]
    return np.array(model.tex_data[model.tex_adr[index] :][: np.prod(shape)].reshape(shape))


def _face_toward(directions: Array) -> Array:
    faces: Array = np.argmax(directions @ _FACES[:, 2].T, axis=-1)
    return faces


def _place_on(faces: Array, directions: Array) -> Array:
    """From -1 to 1 across the face."""
    local = np.einsum("...ij,...j->...i", _FACES[faces], directions)
    return np.asarray(local[..., :2] / np.maximum(local[..., 2:], 1e-9))


def _look_up(cube: Array, directions: Array) -> Array:
    """A square image is the same on all six faces; otherwise they are stacked."""
    size = cube.shape[1]
    faces = _face_toward(directions)
    texels = np.clip((_place_on(faces, directions) + 1) * (size / 2), 0, size - 1).astype(int)
    return np.asarray(cube[texels[..., 1] + faces * size * (len(cube) > size), texels[..., 0]])


def cube_atlas(cube: Array) -> Array:
    """Six tiles, one above another."""
    size = min(round(max(cube.shape[1], 64) * _TILE_REACH), _LARGEST_TILE)
    steps = ((np.arange(size, dtype=np.float32) + 0.5) * (2 / size) - 1) * _TILE_REACH
    places = np.stack([*np.meshgrid(steps, steps), np.ones((size, size), np.float32)], axis=-1)
    return np.concatenate([_look_up(cube, places @ face) for face in _FACES])


def _split(corners: Array) -> Array:
    """Each triangle into four."""
    points = np.concatenate([corners, (corners + np.roll(corners, -1, axis=1)) / 2], axis=1)
    return points[:, [0, 3, 5, 3, 1, 4, 5, 4, 2, 3, 4, 5]].reshape(-1, *corners.shape[1:])


def with_cube_uvs(mesh: Mesh, stretch: Vector, offset: Vector) -> Mesh:
    """The mesh with UVs into cube_atlas(). A point shows what lies toward its position plus offset, times stretch."""
    attributes = [mesh.positions] if mesh.normals is None else [mesh.positions, mesh.normals]
    corners = np.stack([np.asarray(item) for item in attributes], axis=1)[np.reshape(np.asarray(mesh.indices), (-1, 3))]

    def uvs_of(corners: Array) -> tuple[Array, Array]:
        directions = (corners[:, :, 0] + offset) * stretch
        faces = _face_toward(directions.mean(axis=1))[:, None]
        return faces, _place_on(faces, directions)

    # The mapping is not linear, so triangles are split until their middles are nearly right.
    most_triangles = 4096
    faces, places = uvs_of(corners)
    while len(corners) < most_triangles:
        middles = _place_on(faces[:, 0], (corners[:, :, 0].mean(axis=1) + offset) * stretch)
        if np.abs(places.mean(axis=1) - middles).max() < 0.02 and np.abs(places).max() < _TILE_REACH:
            break
        corners = _split(corners)
        faces, places = uvs_of(corners)

    uvs = np.clip(places / _TILE_REACH, -0.99, 0.99) / 2 + 0.5
    uvs[..., 1] = (uvs[..., 1] + faces) / 6
    vertices = corners.reshape(-1, len(attributes), 3)
    normals = None if mesh.normals is None else vertices[:, 1] / np.linalg.norm(vertices[:, 1], axis=1, keepdims=True)
    return Mesh(np.arange(len(vertices)), vertices[:, 0], normals, uvs=uvs.reshape(-1, 2))


def sky_panorama(cube: Array) -> Array:
    """For Environment.image, in a world with Z up."""
    height = int(np.clip(cube.shape[1], 64, 512))
    around, down = np.meshgrid(*((np.arange(count) + 0.5) * (np.pi / height) for count in (2 * height, height)))
    x, y, z = -np.sin(down) * np.cos(around), np.cos(down), -np.sin(down) * np.sin(around)
    colors = _look_up(cube, np.stack([x, z, -y], axis=-1).astype(np.float32))
    panorama: Array = LINEAR_OF_BYTE[colors[..., :3]]
    return panorama
