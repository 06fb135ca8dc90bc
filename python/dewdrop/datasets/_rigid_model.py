"""An object's triangles as one mesh in millimetres, as BOP keeps its models."""

import hashlib
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._content import make_mesh
from .._convert import as_array, as_bitmap, as_rotation, as_struct, as_vector
from .._data import Array
from .._errors import Error
from .._rotations import rotation_matrix
from .._srgb import LINEAR_OF_BYTE, to_srgb
from .._structs import Material, Mesh, Object
from ._folder import Json

_VERTEX = np.dtype([("position", "<f4", 3), ("normal", "<f4", 3), ("color", "u1", 3)])
_FACE = np.dtype([("count", "u1"), ("corners", "<i4", 3)])
_HEADER_END = "end_header\n"


def _matrix_of(transform: Any) -> Array:
    """Of anything with a position, a rotation and a scale, as 4x4."""
    matrix = np.eye(4)
    matrix[:3, :3] = rotation_matrix(as_rotation(transform.rotation, 4)) * as_vector(transform.scale, 3)
    matrix[:3, 3] = transform.position
    return matrix


@dataclass
class _Piece:
    positions: Array
    triangles: Array
    colors: Array
    matrix: Array


def _rows(values: object, width: int) -> Array:
    """A copy of one of a mesh's arrays, as the engine reads it."""
    return as_array([] if values is None else values, "float32", width).reshape(-1, width).copy()


def _colors(mesh: Mesh, material: Material, count: int) -> Array:
    """The base colour at each of its `count` vertices, as sRGB bytes."""
    linear = np.array([as_vector(material.color, 4)[:3]])
    if len(tints := _rows(mesh.colors, 4)):
        linear = linear * tints[:, :3]
    texture: Any = as_struct(material.color_texture, "Texture")
    if texture.image is not None and len(uvs := _rows(mesh.second_uvs if texture.uv_set else mesh.uvs, 2)):
        image = np.asarray(texture.image)
        places = np.insert(uvs, 2, 1, axis=1) @ np.transpose(texture.transform)
        x, y = (np.floor(places * image.shape[1::-1]).astype(int) % image.shape[1::-1]).T
        linear = linear * LINEAR_OF_BYTE[as_bitmap(image[None, y, x])[0, :, :3]]
    return np.broadcast_to(np.rint(255 * to_srgb(linear)).astype(np.uint8), (count, 3))


def _pieces_of(item: Object) -> list[_Piece]:
    model: Any = as_struct(item.model or make_mesh(item.shape or "box"), "Model")
    if model.skins or (model.clips and item.playbacks) or any(np.any(node.morph_weights) for node in model.nodes):
        raise Error(f'BOP is for rigid objects, and "{item.name}" is skinned, morphed or animated; give it no class')
    pieces: list[_Piece] = []
    matrices: list[Array] = []
    shown: list[bool] = []
    for node in model.nodes:
        matrices.append((np.eye(4) if node.parent is None else matrices[node.parent]) @ _matrix_of(node))
        shown.append(node.visible and (node.parent is None or shown[node.parent]))
        places = [matrices[-1] @ _matrix_of(instance) for instance in node.instances] or matrices[-1:]
        for part in node.parts if shown[-1] else []:
            mesh = part.mesh
            if mesh.topology == "triangles":
                material: Any = as_struct(item.material or part.material, "Material")
                positions, triangles = _rows(mesh.positions, 3), np.array(mesh.indices, np.int32).reshape(-1, 3)
                colors = _colors(mesh, material, len(positions))
                pieces += [_Piece(positions, triangles, colors, place) for place in places]
    if not pieces:
        raise Error(f'BOP needs triangles, and "{item.name}" has none; give it no class')
    return pieces


def _normals(positions: Array, triangles: Array) -> Array:
    a, b, c = positions[triangles.T]
    sums = np.zeros_like(positions)
    np.add.at(sums, triangles, np.cross(b - a, c - a)[:, None])
    normals: Array = sums / np.maximum(np.linalg.norm(sums, axis=1, keepdims=True), 1e-30)
    return normals


def _diameter(points: Array) -> float:
    """The greatest distance between two of the points."""
    points = np.unique(points, axis=0)
    points -= (points.min(axis=0) + points.max(axis=0)) / 2
    radii = np.linalg.norm(points, axis=1)
    order = np.argsort(-radii, kind="stable")
    points, radii = points[order], radii[order]
    best = 0.0
    for first in range(0, len(points), 128):
        # Two points are no farther apart than the sum of their distances from the middle.
        last = np.count_nonzero(radii > best - radii[first])
        if last <= first:
            break
        squares = radii[first : first + 128, None] ** 2 + radii[first:last] ** 2
        squares -= 2 * np.einsum("ik,jk->ij", points[first : first + 128], points[first:last])
        best = max(best, float(squares.max()) ** 0.5)
    return best


class RigidModel:
    """It has the geometry and the colours that the object has now."""

    def __init__(self, item: Object) -> None:
        self._pieces = _pieces_of(item)
        self._digest = hashlib.sha256()
        for piece in self._pieces:
            for array in piece.positions, piece.triangles, piece.matrix:
                self._digest.update(array.tobytes())
        self.colors = b"".join(piece.colors.tobytes() for piece in self._pieces)
        """For painted(). They are no part of its key, since items often vary them."""
        self.colors_key = hashlib.sha256(self.colors).hexdigest()[:32]

    def key(self, scale: Array) -> str:
        """The same for the same shape at the same scale."""
        digest = self._digest.copy()
        digest.update(scale.data)
        return digest.hexdigest()[:32]

    def export(self, scale: Array) -> tuple[bytes, Json]:
        """The PLY file with black vertices, and the entry for models_info.json."""
        vertices, faces, first = [], [], 0
        for piece in self._pieces:
            matrix = 1000 * scale[:, None] * piece.matrix[:3]
            positions = np.einsum("ij,nj->ni", matrix[:, :3], piece.positions) + matrix[:, 3]
            triangles = piece.triangles[:, ::-1] if np.linalg.det(matrix[:, :3]) < 0 else piece.triangles
            vertices.append(np.zeros(len(positions), _VERTEX))
            vertices[-1]["position"] = positions
            vertices[-1]["normal"] = _normals(positions, triangles)
            faces.append(np.zeros(len(triangles), _FACE))
            faces[-1]["count"], faces[-1]["corners"] = 3, first + triangles
            first += len(positions)
        header = [
            "ply",
            "format binary_little_endian 1.0",
            f"element vertex {first}",
            *(f"property float {name}" for name in ("x", "y", "z", "nx", "ny", "nz")),
            *(f"property uchar {name}" for name in ("red", "green", "blue")),
            f"element face {sum(map(len, faces))}",
            "property list uchar int vertex_indices",
            _HEADER_END,
        ]
        points = np.concatenate(vertices)["position"].astype(float)
        info = {"diameter": _diameter(points)}
        info |= dict(zip(("min_x", "min_y", "min_z"), points.min(axis=0).tolist(), strict=True))
        info |= dict(zip(("size_x", "size_y", "size_z"), np.ptp(points, axis=0).tolist(), strict=True))
        return "\n".join(header).encode() + b"".join(array.tobytes() for array in vertices + faces), info


def painted(ply: bytes, colors: bytes) -> bytes:
    """What RigidModel.export() gave, with the colours of a model of that shape."""
    result, rows = bytearray(ply), np.frombuffer(colors, np.uint8).reshape(-1, 3)
    np.frombuffer(result, _VERTEX, len(rows), ply.index(_HEADER_END.encode()) + len(_HEADER_END))["color"] = rows
    return bytes(result)
