"""Many worlds of one model, posed by MuJoCo, MJX or MuJoCo Warp."""

import functools
from collections.abc import Callable, Sequence
from typing import Any, Self

import mujoco
import numpy as np

from .. import _batch
from .._data import Array
from .._frame import Results
from .._rotations import quaternion_of
from .._structs import Attachment, Model, Object, Scene
from .._tensor import Tensor, to_host
from . import _poses, _view
from ._scene import at_rest, make_scene, name_of, scene_camera, spare_name


def _is_still(model: mujoco.MjModel, bodies: Array) -> Array:
    still: Array = (model.body_weldid[bodies] == 0) & (model.body_mocapid[model.body_rootid[bodies]] < 0)
    return still


def _weld(model: mujoco.MjModel, rest: mujoco.MjData, scene: Scene) -> list[int]:
    """Attaches each geom to the first that it moves with. Gives those attached, and those fixed to the world."""
    still = _is_still(model, model.geom_bodyid)
    frames = rest.geom_xmat.reshape(-1, 3, 3)
    firsts: dict[tuple[int, int], int] = {}
    for number in np.flatnonzero(~still).tolist():
        body = model.geom_bodyid[number]
        first = firsts.setdefault((model.body_weldid[body], model.body_rootid[body]), number)
        if first != number:
            thing = scene.objects[number]
            thing.attachment = Attachment(scene.objects[first].name)
            thing.position = tuple(((rest.geom_xpos[number] - rest.geom_xpos[first]) @ frames[first]).tolist())
            thing.rotation = tuple(quaternion_of(frames[first].T @ frames[number]).tolist())
    return sorted({*range(model.ngeom)} - {*firsts.values()})


def _ahead_of_first(cameras: Any) -> Array:
    poses = to_host(cameras)
    if poses.ndim not in (3, 4) or poses.shape[-2:] != (4, 4):
        raise ValueError(f"camera_to_world has the shape {[*poses.shape]}, but needs [worlds, cameras, 4, 4]")
    return -poses[..., 0, :3, 2]


class Batch:
    """Draws many worlds of one model at once, from a list of MjData, or from batched MJX or MuJoCo Warp data.

    `cameras` are the model's, by id or name; -1 is the free camera. The default is its first, or else that one. The
    headlight goes with the first of them. Geoms, lights and cameras that are fixed to the world are held once, where
    the model has them, and geoms with no joint between them follow the first, unless `pose_all` is set. Other keywords
    are dewdrop.Batch's.
    """

    def __init__(
        self,
        model: mujoco.MjModel,
        worlds: int,
        size: Sequence[int] = (64, 64),
        passes: Sequence[str] = (),
        *,
        cameras: Sequence[int | str] | int | str | None = None,
        scene_option: mujoco.MjvOption | None = None,
        pose_all: bool = False,
        **options: Any,
    ) -> None:
        cameras = min(model.ncam - 1, 0) if cameras is None else cameras
        chosen = [cameras] if isinstance(cameras, str | int | np.integer) else cameras
        if len(chosen) == 0:
            raise ValueError("a batch needs at least one camera")
        self._model = model
        self._cameras = np.array([_view.camera_number(model, camera) for camera in chosen])
        rest = at_rest(model)
        scene = make_scene(model, rest, int(self._cameras[0]), scene_option, size=size)

        # Each geom has a body, so that its arrays go in as they are. That of a geom that needs no pose is empty.
        bodies = [thing.name for thing in scene.objects]
        for number in [] if pose_all else _weld(model, rest, scene):
            bodies[number] = spare_name(model, mujoco.mjtObj.mjOBJ_GEOM, f"{number} unused")
            scene.objects.append(Object(bodies[number], Model()))
        free = spare_name(model, mujoco.mjtObj.mjOBJ_CAMERA, "free")
        names = [name_of(model, mujoco.mjtObj.mjOBJ_CAMERA, n) if n >= 0 else free for n in self._cameras]
        view = _view.empty_view(model)
        _view.update_scene(model, rest, -1, mujoco.MjvOption(), view)
        scene.other_cameras.append(scene_camera(free, view, size))
        self.batch = _batch.Batch(scene, worlds, size, passes, cameras=names, bodies=bodies, **options)
        """The batch that draws them, for its names of materials and lights."""

        self._free_camera = _view.pose_of(view)
        self._lights = np.array([light.id for light in _view.drawn_lights(view)], int)
        fixed = mujoco.mjtCamLight.mjCAMLIGHT_FIXED
        cameras_rest = _is_still(model, model.cam_bodyid) & (model.cam_mode == fixed)
        lights_rest = _is_still(model, model.light_bodyid) & (model.light_mode == fixed)
        own = self._cameras[self._cameras >= 0]
        self._cameras_move = len(own) > 0 and (pose_all or not cameras_rest[own].all())
        self._lights_move = model.nlight > 0 and (pose_all or not lights_rest.all())
        # A world's cameras stay where they were last put, and so must its headlight while the other lights move.
        aims = (self.batch.lights[index].direction for index in np.flatnonzero(self._lights < 0))
        self._headlights = np.tile(np.asarray(next(aims, (0, 0, -1)), float), (worlds, 1))

    def render(self, data: Any, **state: Any) -> Results[Tensor]:
        """Draws the worlds as `data` has them. Other keywords are dewdrop.Batch.render's, and replace its arrays.

        The results are dewdrop.Batch's: "id" is the geom's id plus 1, and it and "depth" are 0 for the background.
        """
        return self._call(self.batch.render, data, state)

    def scan(self, data: Any, directions: Any, sensor_to_world: Any, **state: Any) -> Results[Tensor]:
        """Casts rays in the worlds as `data` has them; see dewdrop.Batch.scan."""
        return self._call(functools.partial(self.batch.scan, directions, sensor_to_world), data, state)

    def _call(self, function: Callable[..., Results[Tensor]], data: Any, given: dict[str, Any]) -> Results[Tensor]:
        given = {name: value for name, value in given.items() if value is not None}
        state = {"positions": _poses.field(data, "geom_xpos"), "rotations": _poses.geom_rotations(data)}
        if self._cameras_move and "camera_to_world" not in given:
            state["camera_to_world"] = self._camera_poses(data)
        cameras = (state | given).get("camera_to_world")
        if not self._lights_move and (cameras is None or not self._model.vis.headlight.active):
            return function(**state | given)
        chosen = _batch.indices_of(given["worlds"], len(self._headlights)) if "worlds" in given else slice(None)
        headlights = self._headlights[chosen] if cameras is None else _ahead_of_first(cameras)
        results = function(**state | self._light_poses(data, headlights) | given)
        self._headlights[chosen] = headlights
        return results

    def _camera_poses(self, data: Any) -> Array:
        positions = _poses.on_host(data, "cam_xpos", self._model.ncam, 3)[:, self._cameras]
        poses = np.tile(self._free_camera, (*positions.shape[:2], 1, 1))
        is_own = self._cameras >= 0
        poses[:, is_own, :3, :3] = _poses.on_host(data, "cam_xmat", self._model.ncam, 3, 3)[:, self._cameras[is_own]]
        poses[..., :3, 3][:, is_own] = positions[:, is_own]
        return poses

    def _light_poses(self, data: Any, headlights: Array) -> dict[str, Array]:
        positions: list[Any] = [light.position for light in self.batch.lights]
        directions: list[Any] = [light.direction for light in self.batch.lights]
        if self._lights_move:
            places, ways = _poses.lights(self._model, data)
        for index, number in enumerate(self._lights):
            if number >= 0 and self._lights_move:
                positions[index], directions[index] = places[:, number], ways[:, number]
            elif number < 0:
                directions[index] = headlights
        columns = {"light_positions": positions, "light_directions": directions}
        return {name: np.stack(np.broadcast_arrays(*items), axis=-2) for name, items in columns.items() if items}

    def close(self) -> None:
        self.batch.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
