"""From the geoms of an MjvScene to models."""

import functools
import math
from collections.abc import Callable
from typing import NamedTuple, Self

import mujoco
import numpy as np

from .._data import Array, Matrix, Vector
from .._errors import warn
from .._rotations import look_at, quaternion_of
from .._srgb import to_linear
from .._structs import Material, Mesh, Model, Node, Part, Texture, Transform
from . import _shapes, _textures

_Type = mujoco.mjtGeom
_UPSIDE_DOWN = (1, 0, 0, 0)
_HALVES = {"sphere": 0, "dome": 1, "bowl": -1}


class Look(NamedTuple):
    rgba: tuple[float, ...] = (1, 1, 1, 1)
    material: int = -1
    emission: float = 0
    specular: float = 0
    shininess: float = 0


class Geom(NamedTuple):
    """All that a geom's model depends on, unless it deforms."""

    type: int
    data: int
    size: tuple[float, ...]
    look: Look

    @classmethod
    def of(cls, geom: mujoco.MjvGeom, *, with_look: bool = True) -> Self:
        look = Look(tuple(geom.rgba.tolist()), geom.matid, geom.emission, geom.specular, geom.shininess)
        return cls(int(geom.type), geom.dataid, tuple(geom.size.tolist()), look if with_look else Look())

    @property
    def deforms(self) -> bool:
        return self.type in (_Type.mjGEOM_SKIN, _Type.mjGEOM_FLEX, _Type.mjGEOM_TRIANGLE)


class _Piece(NamedTuple):
    """A shape, by the name of its function in _shapes, and its place in a geom."""

    shape: str
    scale: Vector = 1
    z: float = 0
    rotation: Vector = (0, 0, 0, 1)
    data: int = -1


def _pieces(geom: Geom, endless: float) -> list[_Piece]:
    x, y, z = geom.size
    radius, head = (x + y) / 2, 1.75
    match geom.type:
        case _Type.mjGEOM_PLANE:
            return [_Piece("square", (x if x > 0 else endless, y if y > 0 else endless, 1))]
        case _Type.mjGEOM_SPHERE | _Type.mjGEOM_ELLIPSOID:
            return [_Piece("sphere", geom.size)]
        case _Type.mjGEOM_CAPSULE:
            ends = [_Piece("dome", (x, y, radius), z), _Piece("bowl", (x, y, radius), -z)]
            return [_Piece("tube", geom.size), *ends]
        case _Type.mjGEOM_CYLINDER:
            return [_Piece("cylinder", geom.size)]
        case _Type.mjGEOM_BOX:
            return [_Piece("box", geom.size)]
        case _Type.mjGEOM_HFIELD:
            return [_Piece("height_field", data=geom.data)] * (geom.data >= 0)
        case _Type.mjGEOM_MESH | _Type.mjGEOM_SDF:
            return [_Piece("convex_hull" if geom.data % 2 else "mesh", data=geom.data // 2)] * (geom.data >= 0)
        case _Type.mjGEOM_ARROW | _Type.mjGEOM_ARROW1:
            head = head if geom.type == _Type.mjGEOM_ARROW else 1
            return [_Piece("cylinder", (x, y, z / 6), z / 6), _Piece("cone", (head * x, head * y, z / 6), z / 3)]
        case _Type.mjGEOM_ARROW2:
            size = head * x, head * y, z / 6
            tips = [_Piece("cone", size, z / 3), _Piece("cone", size, -z / 3, _UPSIDE_DOWN)]
            return [_Piece("tube", (x, y, z / 3)), *tips]
        case _Type.mjGEOM_LINE:
            return [_Piece("line", (1, 1, z))]
        case _Type.mjGEOM_LINEBOX:
            return [_Piece("box_edges", geom.size)]
    if geom.type not in (_Type.mjGEOM_LABEL, _Type.mjGEOM_NONE):
        warn(f"geoms of the type {_Type(geom.type).name} are not drawn")
    return []


class Assets:
    """Makes the models of geoms, which share their meshes, textures and materials."""

    def __init__(self, model: mujoco.MjModel, endless: float) -> None:
        """`endless` is the half size in metres of a plane that has none."""
        self._model = model
        self._endless = endless
        self._shape = functools.cache(functools.partial(_make_shape, model))
        self._image = functools.cache(functools.partial(_make_image, model))
        # A program may change sizes and colours without end.
        self._cube_mapped = functools.lru_cache(256)(functools.partial(_make_cube_mapped, self._shape))
        self._material = functools.lru_cache(1024)(functools.partial(_make_material, model, self._image))

    def model_of(self, geom: Geom) -> Model:
        texture = _texture_of(self._model, geom.look.material)
        is_cube = texture >= 0 and self._model.tex_type[texture] != mujoco.mjtTexture.mjTEXTURE_2D
        nodes = []
        for piece in _pieces(geom, self._endless):
            if np.min(piece.scale) <= 0:
                continue
            mesh, mapping = self._shape(piece.shape, piece.data), None
            has_own_uvs = piece.shape == "mesh" and self._model.mesh_texcoordadr[piece.data] >= 0
            if is_cube and mesh.topology == "triangles":
                stretch = np.array(geom.size if self._model.mat_texuniform[geom.look.material] else (1, 1, 1))
                mesh = self._cube_mapped(piece.shape, piece.data, tuple(stretch / max(stretch.max(), 1e-9)))
            elif texture >= 0:
                mapping = self._mapping(geom, is_projected=piece.data >= 0 and not has_own_uvs)
            part = Part(mesh, self._material(geom.look, mapping, piece.shape == "square"))
            nodes.append(Node(position=(0, 0, piece.z), rotation=piece.rotation, scale=piece.scale, parts=[part]))
        return Model(nodes)

    def _mapping(self, geom: Geom, *, is_projected: bool) -> Matrix:
        """The Texture.transform of a flat texture."""
        size = np.array(geom.size[:2])
        units = np.where(size > 0, size, 1)
        repeats = self._model.mat_texrepeat[geom.look.material].astype(float)
        if self._model.mat_texuniform[geom.look.material]:
            repeats *= units
        if is_endless := geom.type == _Type.mjGEOM_PLANE and size.min() <= 0:
            repeats *= np.where(size > 0, 1, self._endless)
        elif is_projected:
            repeats /= units
        u, v = (1 - repeats) / 2 if is_endless or is_projected else (0, 0)
        return (repeats[0], 0, u), (0, repeats[1], v)

    def deformed_model(self, geom: Geom, source: mujoco.MjvGeom, scene: mujoco.MjvScene) -> Model:
        """Of a skin, a flex, or a triangle, whose axes may be skewed. It is in the world's space."""
        index, material = source.objid, self._material(geom.look, None, geom.type == _Type.mjGEOM_TRIANGLE)
        if geom.type == _Type.mjGEOM_TRIANGLE:
            corners = source.pos + np.diag([*geom.size[:2], 0]) @ source.mat.reshape(3, 3).T
            return Model([Node(parts=[Part(Mesh(np.arange(3), corners), material)])])
        if geom.type == _Type.mjGEOM_SKIN:
            return Model([Node(parts=[Part(_skin(self._model, index, scene), material)])])
        nodes = []
        if faces := scene.flexfaceused[index]:
            # With several materials, each geom is one run of the faces.
            first, count = (int(geom.size[1]), int(geom.size[2])) if geom.data >= 0 else (0, faces)
            run = slice(3 * (scene.flexfaceadr[index] + first), 3 * (scene.flexfaceadr[index] + first + count))
            uvs = scene.flextexcoord.reshape(-1, 2)[run] if geom.look.material >= 0 else None
            positions, normals = scene.flexface.reshape(-1, 3)[run], scene.flexnormal.reshape(-1, 3)[run]
            nodes.append(Node(parts=[Part(Mesh(np.arange(3 * count), positions, normals, uvs=uvs), material)]))
        if geom.size[0] > 0 and not (scene.flexskinopt and faces):
            for shape, places in _flex_frame(index, scene, geom.size[0]).items():
                nodes += [Node(parts=[Part(self._shape(shape, -1), material)], instances=places)] * bool(places)
        return Model(nodes)


def _make_shape(model: mujoco.MjModel, name: str, data: int) -> Mesh:
    slices, stacks = model.vis.quality.numslices, model.vis.quality.numstacks
    if name in _HALVES:
        return _shapes.sphere(slices, stacks, _HALVES[name])
    arguments = (model, data) if data >= 0 else (slices,) if name in ("tube", "cylinder", "cone") else ()
    mesh: Mesh = getattr(_shapes, name)(*arguments)
    return _shapes.projected(mesh) if mesh.uvs is None else mesh


def _make_cube_mapped(shape: Callable[[str, int], Mesh], name: str, data: int, stretch: Vector) -> Mesh:
    # MuJoCo maps a capsule's ends as if each sat one radius from the middle.
    return _textures.with_cube_uvs(shape(name, data), stretch, (0, 0, _HALVES.get(name, 0)))


def _texture_of(model: mujoco.MjModel, material: int) -> int:
    roles = mujoco.mjtTextureRole.mjTEXROLE_RGB, mujoco.mjtTextureRole.mjTEXROLE_RGBA
    textures = [int(model.mat_texid[material, role]) for role in roles if material >= 0]
    return next((texture for texture in textures if texture >= 0), -1)


def _make_image(model: mujoco.MjModel, texture: int) -> Array:
    pixels = _textures.pixels_of(model, texture)
    return pixels if model.tex_type[texture] == mujoco.mjtTexture.mjTEXTURE_2D else _textures.cube_atlas(pixels)


def _make_material(
    model: mujoco.MjModel, image: Callable[[int], Array], look: Look, mapping: Matrix | None, double_sided: bool
) -> Material:
    # MuJoCo's colours are those on the screen.
    color, alpha = to_linear(look.rgba[:3]), min(max(look.rgba[3], 0), 1)
    # The GGX lobe that is as wide as Blinn and Phong's with OpenGL's exponent.
    roughness = math.pow(2 / (128 * max(look.shininess, 0) + 2), 0.25)
    material = Material(color=(*color, alpha), roughness=roughness, double_sided=double_sided)
    material.specular = min(max(look.specular, 0), 1)
    material.emission = color * to_linear(look.emission)
    material.alpha_mode = "blend" if alpha < 0.995 else "opaque"
    if look.material >= 0:
        material.metallic = float(np.clip(model.mat_metallic[look.material], 0, 1))
        if (given := float(model.mat_roughness[look.material])) >= 0:
            material.roughness = min(given, 1)
    if (texture := _texture_of(model, look.material)) >= 0:
        material.color_texture = Texture(image(texture))
        if mapping:
            material.color_texture.transform = mapping
        material.emission_texture = material.color_texture if look.emission > 0 else Texture()
    return material


def _skin(model: mujoco.MjModel, index: int, scene: mujoco.MjvScene) -> Mesh:
    count, uvs_at = scene.skinvertnum[index], model.skin_texcoordadr[index]
    vertices = slice(scene.skinvertadr[index], scene.skinvertadr[index] + count)
    return Mesh(
        indices=model.skin_face[model.skin_faceadr[index] :][: model.skin_facenum[index]],
        positions=scene.skinvert.reshape(-1, 3)[vertices],
        normals=scene.skinnormal.reshape(-1, 3)[vertices],
        uvs=model.skin_texcoord[uvs_at:][:count] if uvs_at >= 0 else None,
    )


def _flex_frame(index: int, scene: mujoco.MjvScene, radius: float) -> dict[str, list[Transform]]:
    """A ball at each vertex of a flex, and a rod along each edge."""
    points = scene.flexvert.reshape(-1, 3)[scene.flexvertadr[index] :][: scene.flexvertnum[index]].astype(float)
    ends = points[scene.flexedge.reshape(-1, 2)[scene.flexedgeadr[index] :][: scene.flexedgenum[index]]]
    ends = ends[np.linalg.norm(ends[:, 1] - ends[:, 0], axis=1) > 1e-9]
    along = ends[:, 1] - ends[:, 0]
    rotations = quaternion_of(look_at(along, 0, np.eye(3)[np.abs(along).argmin(axis=1)]))
    rods = zip(ends.mean(axis=1), rotations, np.linalg.norm(along, axis=1) / 2, strict=True)
    return {
        "sphere": [Transform(point, scale=radius) for point in points if scene.flexvertopt or scene.flexedgeopt],
        "tube": [Transform(middle, turn, (radius, radius, half)) for middle, turn, half in rods if scene.flexedgeopt],
    }
