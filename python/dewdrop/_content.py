"""Loading and making what scenes hold."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._calls import call, wait, wait_and_warn
from ._data import Array, Path
from ._structs import (
    AngleUnit,
    BakeOptions,
    Crowd,
    CrowdOptions,
    Emitter,
    HeightmapOptions,
    LandscapeOptions,
    Material,
    Mesh,
    Model,
    Node,
    Part,
    Primitive,
    PrimitiveType,
    Scene,
    Shader,
    Terrain,
)


def load_scene(path: Path, overrides: Sequence[str] = ()) -> Scene:
    """Reads a .toml scene file, or any model file as a scene of one object.

    `overrides` are as the command's --set takes them, such as "camera.fov=30".
    """
    return wait_and_warn(_native.load_scene, path, overrides)


def load_model(path: Path) -> Model:
    """Reads a model file of any supported format. Objects and scenes that share the result share its memory."""
    return wait_and_warn(_native.load_model, path)


def save_model(path: Path, model: Model | Mesh) -> None:
    """Writes a .dew pack, a .glb or a .ply file."""
    wait(_native.save_model, path, model)


def make_model(mesh: Mesh, material: Material | None = None) -> Model:
    """A model of one mesh."""
    return Model([Node(parts=[Part(mesh, material or Material())])])


def make_mesh(shape: Primitive | PrimitiveType) -> Mesh:
    """The triangles of a simple shape, with normals, tangents and UVs."""
    return call(_native.make_mesh, shape)


def make_walker() -> Model:
    """A skinned figure 1.75 m tall that faces +Z, with the clips Walk, Run, Idle and Wave."""
    return call(_native.make_walker)


def with_variant(model: Model, name: str) -> Model:
    """The model with the materials of one of its variants. The two share their meshes."""
    return call(_native.with_variant, model, name)


def with_joints(model: Model, values: Mapping[str, float]) -> Model:
    """A robot with some of its joints, by name, at other values: degrees, or metres for one that slides."""
    return wait_and_warn(_native.with_joints, model, values)


def with_trajectory(model: Model, path: Path, unit: AngleUnit = "degrees") -> Model:
    """A robot whose first clip plays a CSV file: a column named "time", and one for each joint that moves."""
    return wait_and_warn(_native.with_trajectory, model, path, unit)


def bake_access(model: Model, **options: Any) -> Model:
    """The model with ambient occlusion baked into its vertices. The options are the fields of BakeOptions."""
    return wait(_native.bake_access, model, BakeOptions(**options))


def make_crowd(model: Model, **options: Any) -> Crowd:
    """Many copies of an animated model, for Scene.crowds. The options are the fields of CrowdOptions."""
    return wait(_native.make_crowd, model, CrowdOptions(**options))


def make_emitter(preset: str) -> Emitter:
    """The particles of "fire", "smoke", "rain", "snow" or "sparks"."""
    return call(_native.make_emitter, preset)


def compile_shader(source: str, name: str = "shader") -> Shader:
    """Checks a material's GLSL, for Material.shader. Errors cite `name` and the line."""
    return wait(_native.compile_shader, source, name)


def load_shader(path: Path) -> Shader:
    """Reads and checks a material's GLSL, for Material.shader."""
    return wait(_native.load_shader, path)


def load_terrain(path: Path, **options: Any) -> Terrain:
    """Reads a heightmap. The options are the fields of HeightmapOptions."""
    return wait(_native.load_terrain, path, HeightmapOptions(**options))


def make_terrain(**options: Any) -> Terrain:
    """Procedural hills. The options are the fields of LandscapeOptions."""
    return wait(_native.make_terrain, LandscapeOptions(**options))


def height_at(terrain: Terrain, x: ArrayLike, z: ArrayLike) -> Array:
    """The ground's height in metres, at one place or many."""
    places = np.stack(np.broadcast_arrays(x, z), axis=-1)
    return call(_native.heights_at, terrain, places).reshape(places.shape[:-1])
