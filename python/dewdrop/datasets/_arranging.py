"""Placing objects and cameras. Each function gives a new scene, and leaves the one that it is given as it is."""

import dataclasses
import math
from collections.abc import Iterable
from typing import Any

import numpy as np

from .. import _native
from .._calls import call
from .._convert import as_struct, as_vector
from .._data import Array, Vector
from .._errors import Error, warn
from .._rays import Projector, RayCaster
from .._rotations import look_at, quaternion_of, rotation_matrix
from .._simulation import Simulation, bounds_of
from .._structs import Object, RigidBody, Scene, SceneCamera, Snapshot, Transform
from ._varying import Range, direction


def _placements(snapshot: Snapshot) -> list[Array]:
    """For each object, a 3x4 matrix for each copy."""
    return [np.array(matrices) for matrices in call(_native.snapshot_placements, snapshot)]


def _transform_of(matrix: Array) -> Transform:
    scale = np.linalg.norm(matrix[:, :3], axis=0) * [np.sign(np.linalg.det(matrix[:, :3])), 1, 1]
    return Transform(matrix[:, 3], quaternion_of(matrix[:, :3] / scale), scale)


def _placed_at(item: Object, start: Array, matrices: Array) -> Object:
    if item.body is None or item.attachment is not None or np.array_equal(start, matrices):
        return dataclasses.replace(item, body=None)
    transforms = [_transform_of(matrix) for matrix in matrices]
    own, copies = (Transform(), transforms) if len(item.copies) else (transforms[0], [])
    return dataclasses.replace(
        item, position=own.position, rotation=own.rotation, scale=own.scale, copies=copies, body=None, path=[]
    )


def settle(scene: Scene, *, seconds: float = 5) -> Scene:
    """The scene once its bodies have come to rest, or after `seconds`. It has no bodies, joints or physics left.

    Cloth is not moved.
    """
    if not 0 <= seconds < math.inf:
        raise ValueError(f"seconds must be 0 or more, and finite, not {seconds}")
    if scene.cloths:
        warn("settle() moves only rigid bodies, so cloth stays as it starts")
    simulation = Simulation(scene)
    starts = placements = _placements(simulation.snapshot(0))
    for time in np.linspace(0, seconds, 1 + math.ceil(4 * seconds))[1:]:
        before, placements = placements, _placements(simulation.snapshot(time))
        if all(np.array_equal(*pair) for pair in zip(before, placements, strict=True)):
            break
    objects = [_placed_at(*each) for each in zip(scene.objects, starts, placements, strict=True)]
    return dataclasses.replace(scene, objects=objects, joints=[])


def _box_of(item: Object, scale: Vector = 1) -> Array | None:
    """The lowest and the highest corner around its model at that scale, if the model shows anything."""
    alone = Object(model=item.model, shape=item.shape, playbacks=item.playbacks, scale=scale)
    scene = Scene(objects=[alone], camera=SceneCamera(position=(0, 0, 1), target=0), studio_lighting=False)
    box = bounds_of(Simulation(scene).snapshot())
    corners = np.array([box.min, box.max])
    return corners if np.isfinite(corners).all() else None


def drop(
    scene: Scene, objects: Iterable[Object], rng: np.random.Generator, *, center: Vector = 0, area: Vector = 0.3
) -> Scene:
    """The scene with more objects, turned at random and apart from each other, ready to fall when it is settled.

    They are as low as they fit above `center`, and within `area` metres along X and Z where they are small enough.
    Each keeps its scale and its body, or is given a body.
    """
    spheres = np.empty((0, 4))  # Each is a middle and a radius.
    placed = []
    for item in objects:
        if (box := _box_of(item, item.scale)) is None:
            raise Error(f'"{item.name}" cannot be dropped, since its model is empty')
        low, high = box
        radius = float(np.linalg.norm(high - low)) / 2
        reach = np.maximum(np.array(as_vector(area, 2)) / 2 - radius, 0)
        # Places are tried at rising heights, the last of which is above all the others.
        top = np.max(spheres[:, 1] + spheres[:, 3] - np.broadcast_to(center, 3)[1], initial=0)
        x, z = rng.uniform(-reach, reach, (200, 2)).T
        tried = np.column_stack([x, 1.05 * radius + np.linspace(0, top, len(x)), z]) + center
        is_free = np.all(np.linalg.norm(tried[:, None] - spheres[:, :3], axis=-1) > radius + spheres[:, 3], axis=1)
        middle = tried[np.argmax(is_free)]
        spheres = np.vstack([spheres, [*middle, radius]])
        rotation = rng.standard_normal(4)
        rotation /= np.linalg.norm(rotation)
        position = middle - rotation_matrix(rotation) @ (low + high) / 2
        alone = dataclasses.replace(item, copies=[], attachment=None, body=item.body or RigidBody())
        placed.append(dataclasses.replace(alone, position=position, rotation=rotation))
    return dataclasses.replace(scene, objects=[*scene.objects, *placed])


class _Subjects:
    """The objects of a scene that have a class."""

    def __init__(self, scene: Scene) -> None:
        boxes = {
            id: box
            for id, item in enumerate(scene.objects, 1)
            if item.class_name and item.visible and (box := _box_of(item)) is not None
        }
        self._ids = [*boxes]
        if not self._ids:
            raise Error("no object has a class, so the cameras have nothing to look at; set class_name")
        snapshot = Simulation(scene).snapshot()
        placements = _placements(snapshot)
        self._rays = RayCaster(snapshot)
        middles, radii = [], []
        for id, (low, high) in boxes.items():
            for matrix in placements[id - 1]:
                middles.append(matrix @ [*(low + high) / 2, 1])
                radii.append(np.linalg.norm(np.linalg.norm(matrix[:, :3], axis=0) * (high - low)) / 2)
        self._middles, self._radii = np.array(middles), np.array(radii)
        # A stray object should not pull the cameras away from the rest.
        self.center: Array = np.median(self._middles, axis=0)
        reaches = np.linalg.norm(self._middles - self.center, axis=1) + self._radii
        self.radius = min(float(reaches.max()), 2 * float(np.median(reaches)))

    def are_seen_from(self, position: Array, rng: np.random.Generator) -> bool:
        """Whether rays toward them meet them at least as often as they meet something else on the way."""
        chosen = rng.integers(len(self._radii), size=256)
        points = self._middles[chosen] + self._radii[chosen, None] * rng.normal(0, 0.15, (len(chosen), 3))
        hits = self._rays.closest_hits(position, points - position)
        is_on_the_way = hits["distance"] < np.linalg.norm(points - position, axis=1) - self._radii[chosen] / 2
        is_subject = np.isin(hits["id"], self._ids)
        return bool(is_subject.any() and is_subject.sum() >= np.sum(~is_subject & is_on_the_way))


def place_cameras(
    scene: Scene,
    rng: np.random.Generator,
    count: int = 1,
    *,
    distance: Range | None = None,
    elevation: Range = (30, 85),
    roll: float = 15,
    size: tuple[int, int] = (640, 480),
) -> Scene:
    """The scene with `count` cameras that look at the objects that have a class, and see them. They keep its lens.

    `distance` is in metres; by default the objects about fill a picture of `size`. `elevation` and the most that a
    camera is rolled are in degrees. Settle the scene first.
    """
    if count < 1:
        raise ValueError(f"count must be at least 1, not {count}")
    subjects = _Subjects(scene)
    given: Any = as_struct(scene.camera, "SceneCamera")
    lens = dataclasses.replace(given, target=None, node="", path=[], orbit=0, attachment=None, on_terrain=False)
    if distance is None:
        fixed = dataclasses.replace(lens, position=0, rotation=(0, 0, 0, 1), focus=None, subject=[], f_number=0)
        camera = Simulation(Scene(camera=fixed)).camera("", size[0] / size[1])
        pixels_per_radian = Projector(camera, size).intrinsics.fy if camera.ortho_height == 0 else size[1]
        nearest = subjects.radius * max(1.7 * pixels_per_radian / min(size), 1.5)
        distance = nearest, 1.3 * nearest
    cameras: list[SceneCamera] = []
    for _ in range(100 * count):
        height = np.degrees(np.arcsin(rng.uniform(*np.sin(np.radians(np.clip(elevation, -89.9, 89.9))))))
        position = subjects.center + rng.uniform(*distance) * direction(rng.uniform(0, 360), height)
        if not subjects.are_seen_from(position, rng):
            continue
        level = look_at(position, subjects.center + subjects.radius * rng.uniform(-0.15, 0.15, 3))[:3, :3]
        half_roll = np.radians(rng.uniform(-roll, roll)) / 2
        rotation = quaternion_of(level @ rotation_matrix([0, 0, np.sin(half_roll), np.cos(half_roll)]))
        focus = lens.focus_distance or float(np.linalg.norm(position - subjects.center))
        name = f"view {len(cameras)}"
        cameras.append(dataclasses.replace(lens, name=name, position=position, rotation=rotation, focus_distance=focus))
        if len(cameras) == count:
            return dataclasses.replace(scene, camera=cameras[0], other_cameras=cameras[1:])
    raise Error("almost no camera at that distance and elevation sees the objects; give other ranges")
