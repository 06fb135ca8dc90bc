"""Triangles for MuJoCo's shapes. Round ones have the same corners as in its renderer, so that depths agree."""

import dataclasses

import mujoco
import numpy as np
from numpy.typing import ArrayLike

from .._data import Array
from .._structs import Mesh


def _grid_triangles(rows: int, columns: int) -> Array:
    """They face the side from which columns run to the right and rows run up."""
    corner = (np.arange(rows - 1)[:, None] * columns + np.arange(columns - 1)).reshape(-1, 1)
    return (corner + [0, 1, columns + 1, 0, columns + 1, columns]).reshape(-1, 3)


def _face_normals(corners: Array) -> Array:
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    lengths = np.linalg.norm(normals, axis=1, keepdims=True)
    return np.where(lengths > 0, normals / np.maximum(lengths, 1e-30), (0, 0, 1))


def _joined(*meshes: Mesh) -> Mesh:
    starts = np.cumsum([0] + [len(np.asarray(mesh.positions)) for mesh in meshes])
    return Mesh(
        indices=np.concatenate([np.asarray(mesh.indices) + start for mesh, start in zip(meshes, starts, strict=False)]),
        positions=np.concatenate([np.asarray(mesh.positions) for mesh in meshes]),
        normals=np.concatenate([np.asarray(mesh.normals) for mesh in meshes]),
        uvs=np.concatenate([np.asarray(mesh.uvs) for mesh in meshes]),
    )


def projected(mesh: Mesh, axes: tuple[int, int] = (0, 1), v_sign: int = -1) -> Mesh:
    """With UVs that go from 0 to 1 where two axes go from -1 to 1."""
    return dataclasses.replace(mesh, uvs=0.5 + np.asarray(mesh.positions)[:, axes] * (0.5, 0.5 * v_sign))


def _lathe(slices: int, profile: ArrayLike, normals: ArrayLike) -> Mesh:
    """Turns about Z a profile of (radius, z), which runs up the outside."""
    angles = np.arange(slices + 1) % slices * (2 * np.pi / slices)
    around = np.stack([np.cos(angles), np.sin(angles), np.ones_like(angles)], axis=-1)
    points = np.asarray(profile, float)
    positions = (points[:, None, [0, 0, 1]] * around).reshape(-1, 3)
    directions = np.broadcast_to(normals, points.shape)[:, None, [0, 0, 1]] * around
    triangles = _grid_triangles(len(points), slices + 1)
    sides = positions[triangles] - positions[np.roll(triangles, 1, axis=1)]
    uvs = np.stack(np.meshgrid(np.linspace(0, 1, slices + 1), np.linspace(1, 0, len(points))), axis=-1).reshape(-1, 2)
    return Mesh(triangles[sides.any(axis=2).all(axis=1)], positions, directions.reshape(-1, 3), uvs=uvs)


def sphere(slices: int, stacks: int, half: int = 0) -> Mesh:
    """`half` is 1 for only the upper one, or -1 for the lower."""
    rings = max(stacks // 2, 1)
    elevations = np.arange(-rings * (half <= 0), rings * (half >= 0) + 1) * (np.pi / 2 / rings)
    profile = np.stack([np.cos(elevations), np.sin(elevations)], axis=-1).round(12)
    return _lathe(slices, profile, profile)


def tube(slices: int) -> Mesh:
    return _lathe(slices, [(1, -1), (1, 1)], (1, 0))


def cylinder(slices: int) -> Mesh:
    bottom, top = _lathe(slices, [(0, -1), (1, -1)], (0, -1)), _lathe(slices, [(1, 1), (0, 1)], (0, 1))
    return _joined(projected(bottom, v_sign=1), tube(slices), projected(top, v_sign=1))


def cone(slices: int) -> Mesh:
    return _joined(_lathe(slices, [(0, 0), (1, 0)], (0, -1)), _lathe(slices, [(1, 0), (0, 1)], np.sqrt(0.5)))


def square() -> Mesh:
    positions = np.array([(-1.0, -1, 0), (1, -1, 0), (-1, 1, 0), (1, 1, 0)])
    return projected(Mesh(_grid_triangles(2, 2), positions, np.tile((0.0, 0, 1), (4, 1))))


def box() -> Mesh:
    face = square()
    turns = [np.roll(np.eye(3), axis, axis=1) * [[1], [side], [side]] for axis in range(3) for side in (1, -1)]
    top, normals = np.asarray(face.positions) + (0, 0, 1), np.asarray(face.normals)
    faces = [Mesh(face.indices, top @ turn, normals @ turn) for turn in turns]
    return _joined(*map(projected, faces, [(0, 1)] * 2 + [(1, 2)] * 2 + [(0, 2)] * 2))


def line() -> Mesh:
    return Mesh(positions=np.array([(0.0, 0, 0), (0, 0, 1)]), topology="lines")


def box_edges() -> Mesh:
    ends = np.array([(x, y, z) for x in (-1.0, 1) for y in (-1, 1) for z in (-1, 1)])
    return Mesh(positions=np.concatenate([np.roll(ends, axis, axis=1) for axis in range(3)]), topology="lines")


def height_field(model: mujoco.MjModel, index: int) -> Mesh:
    """With its sides and its bottom."""
    rows, columns = model.hfield_nrow[index], model.hfield_ncol[index]
    half_x, half_y, height, base = model.hfield_size[index]
    x, y = np.meshgrid(np.linspace(-half_x, half_x, columns), np.linspace(-half_y, half_y, rows))
    z = model.hfield_data[model.hfield_adr[index] :][: rows * columns].reshape(rows, columns) * height
    top = np.stack([x, y, z], axis=-1)
    rim = np.concatenate([top[0], top[1:, -1], top[-1, -2::-1], top[-2::-1, 0]])
    walls = np.stack([rim * (1, 1, 0) - (0, 0, base), rim])
    bottom = np.array([[(side * half_x, end * half_y, -base) for side in (1, -1)] for end in (-1, 1)])
    grids = top, walls, bottom
    starts = np.cumsum([0, top.size // 3, walls.size // 3])
    triangles = [_grid_triangles(*grid.shape[:2]) + start for grid, start in zip(grids, starts, strict=True)]
    return Mesh(np.concatenate(triangles), np.concatenate([grid.reshape(-1, 3) for grid in grids]))


def convex_hull(model: mujoco.MjModel, index: int) -> Mesh:
    graph = model.mesh_graph[model.mesh_graphadr[index] :]
    vertices, faces = graph[:2]
    positions = model.mesh_vert[model.mesh_vertadr[index] :][: model.mesh_vertnum[index]]
    return Mesh(graph[2 + 3 * vertices + 3 * faces :][: 3 * faces].copy(), positions.copy())


def mesh(model: mujoco.MjModel, index: int) -> Mesh:
    """MuJoCo indexes positions, normals and UVs apart, so each of their combinations becomes a vertex."""
    faces = slice(model.mesh_faceadr[index], model.mesh_faceadr[index] + model.mesh_facenum[index])
    position_of = model.mesh_face[faces].astype(np.int64)
    normal_of = model.mesh_facenormal[faces].astype(np.int64)
    positions = model.mesh_vert[model.mesh_vertadr[index] + position_of]
    normals = model.mesh_normal[model.mesh_normaladr[index] + normal_of]
    has_uvs = model.mesh_texcoordadr[index] >= 0
    if has_uvs:
        third = model.mesh_facetexcoord[faces]
    else:
        # As in its renderer, a corner whose normal is far from the triangle's own takes that one.
        flat = _face_normals(positions)[:, None]
        is_sharp = (normals * flat).sum(axis=-1) < 0.8
        normals = np.where(is_sharp[..., None], flat, normals)
        third = is_sharp * np.arange(1, len(flat) + 1)[:, None]

    pairs = np.unique((position_of << 32 | normal_of).ravel(), return_inverse=True)[1]
    _, first, indices = np.unique(pairs << 32 | third.ravel(), return_index=True, return_inverse=True)
    uvs = model.mesh_texcoord[model.mesh_texcoordadr[index] + third.ravel()[first]] if has_uvs else None
    return Mesh(indices, positions.reshape(-1, 3)[first], normals.reshape(-1, 3)[first], uvs=uvs)
