"""Many worlds drawn together."""

import numbers
from collections.abc import Sequence
from typing import Any

import numpy as np

from . import _native
from ._calls import Resource, call, wait
from ._convert import as_items
from ._data import Array
from ._drawing import Device, device_arguments, split_size
from ._errors import warn
from ._frame import Results
from ._simulation import check_scene
from ._structs import BatchOptions, BatchState, Camera, Lidar, Light, Scene
from ._tensor import LEGACY_STREAM, Tensor, borrow, to_host

_MOST_CAMERAS = 4096


def indices_of(worlds: Any, count: int) -> list[int]:
    chosen = to_host(worlds)
    if chosen.dtype == bool and chosen.shape != (count,):
        raise ValueError(f"a mask of worlds must have the shape ({count},), not {chosen.shape}")
    indices: list[int] = (np.flatnonzero(chosen) if chosen.dtype == bool else chosen).tolist()
    return indices


def _state(worlds: Any, count: int, arrays: dict[str, Any]) -> BatchState:
    names = [name for name in BatchState.__dataclass_fields__ if name not in ("worlds", "cuda_stream")]
    if unknown := arrays.keys() - names:
        raise TypeError(f"a batch has no array {', '.join(sorted(unknown))}; it has {', '.join(names)}")
    state = BatchState(cuda_stream=LEGACY_STREAM)
    for name, value in arrays.items():
        setattr(state, name, None if value is None else borrow(name, value))
    state.worlds = None if worlds is None else indices_of(worlds, count)
    return state


class Batch(Resource):
    """Many worlds that share one scene's meshes and textures, each with its own poses, cameras, lights and colours.

    `size` is (width, height). `passes` are the images to give beside "color". `cameras` is the names of the scene's, or
    how many like its own each world has; by default, as many as `camera_to_world` gives. `bodies` names what can be
    posed; by default, everything.

    Other keywords: `textures` and `environments` for the worlds to choose from, `samples`, `shadows`,
    `global_illumination`, `bounces`, `detail_error` and `display`.
    """

    def __init__(
        self,
        scene: Scene,
        worlds: int = 1,
        size: Sequence[int] = (64, 64),
        passes: Sequence[str] = (),
        *,
        cameras: int | Sequence[str] = 1,
        bodies: Sequence[str] | None = None,
        device: str | int | Device = "auto",
        validate: bool = False,
        **options: Any,
    ) -> None:
        check_scene(scene)
        if isinstance(cameras, int | numbers.Integral):
            if not 1 <= cameras <= _MOST_CAMERAS:
                raise ValueError(f"a world has from 1 to {_MOST_CAMERAS} cameras, not {cameras}")
            cameras = [""] * cameras
        options |= split_size(size) | {"passes": [name for name in as_items(passes) if name != "color"]}
        options |= {"worlds": worlds, "cameras": cameras, "bodies": bodies}
        arguments = device_arguments(device, validate)
        super().__init__(wait(_native.make_batch, scene, BatchOptions(**options), *arguments), arguments[2])
        for message in call(_native.take_warnings, arguments[2]):
            warn(message)

        self.worlds: int = worlds
        self.bodies: list[str] = self._call(_native.batch_bodies)
        """What can be posed: objects, copies such as "crate.3", and a robot's links such as "arm.wrist"."""
        self.materials: list[str] = self._call(_native.batch_materials)
        """Those of each object: its name if it has one material, or else such as "arm.steel"."""
        self.lights: tuple[Light, ...] = tuple(self._call(_native.batch_lights))
        """Copies of the scene's, those of its models included."""
        self.cameras: tuple[Camera, ...] = tuple(self._call(_native.batch_cameras))
        """Copies of those that each world starts with."""
        self.cuda_device: int | None = self._call(_native.batch_cuda_device)
        """The GPU whose arrays it takes and gives, if it is one that CUDA knows."""

        rest = self._call(_native.batch_rest_poses)
        self.rest_positions: Array = np.reshape([pose.position for pose in rest], (-1, 3))
        """[bodies, 3]: where each is in the scene."""
        self.rest_rotations: Array = np.reshape([pose.rotation for pose in rest], (-1, 4))
        """[bodies, 4], as x y z w."""

    @property
    def memory_in_use(self) -> int:
        """Bytes of device memory that it holds, with any others that share its device."""
        return self._call(_native.batch_memory)

    def render(self, *, worlds: Any = None, **arrays: Any) -> Results[Tensor]:
        """Changes the worlds and draws them. Each image is [worlds, cameras, height, width], and then its channels.

        `worlds` chooses some, by their indices or a mask. What is not given stays as it was. An array is anything with
        DLPack or the buffer protocol, or a list, on the host or the batch's GPU. Leave out its first axis for one value
        in all worlds.

            positions           [worlds, bodies, 3]
            rotations           [worlds, bodies, 4] as x y z w, or [worlds, bodies, 3, 3]
            scales              [worlds, bodies, 3]
            visible             [worlds, bodies]
            camera_to_world     [worlds, cameras, 4, 4]; a camera looks along its -Z with +Y up
            intrinsics          [worlds, cameras, 4]: fx, fy, cx, cy
            light_positions, light_directions, light_colors     [worlds, lights, 3]
            environments        [worlds]: index into those that the batch was given, or -1
            environment_colors  [worlds, 3]
            colors              [worlds, materials, 3]
            textures            [worlds, materials]: index into those that the batch was given, or -1
        """
        state = _state(worlds, self.worlds, arrays)
        color, passes = self._run(_native.batch_render, state, is_long=self.cuda_device is None)
        return Results({name: Tensor(handle) for name, handle in {"color": color, **passes}.items()})

    def scan(
        self,
        directions: Any,
        sensor_to_world: Any,
        *,
        near: float = 0,
        far: float = 1000,
        worlds: Any = None,
        **arrays: Any,
    ) -> Results[Tensor]:
        """A lidar: casts `directions`, [rays, 3], from each sensor at `sensor_to_world`, [worlds, sensors, 4, 4].

        Gives "distance" and "id", [worlds, sensors, rays], and "normal", with a last axis of 3. They are 0 where
        nothing is hit between `near` and `far` metres. Other keywords change the worlds first, as in render().
        """
        poses = borrow("sensor_to_world", sensor_to_world)
        if len(poses.shape) in (2, 3):
            poses = poses._replace(shape=(1, 1, *poses.shape)[-4:])
        lidar = Lidar(borrow("directions", directions), poses, near, far)
        state = _state(worlds, self.worlds, arrays)
        results = self._run(_native.batch_scan, lidar, state, is_long=self.cuda_device is None)
        return Results(dict(zip(("distance", "id", "normal"), map(Tensor, results), strict=True)))


def spinning_lidar(beams: int = 32, steps: int = 1024, elevations: tuple[float, float] = (-25, 15)) -> Array:
    """The directions of a spinning lidar, float32 [beams * steps, 3], in a frame with +X ahead and +Z up, as in ROS.

    A result's rays reshape to [beams, steps]. Beams are spread evenly from the first of `elevations` to the second, in
    degrees, and steps go once around, anticlockwise from +X. In a scene with Y up, turn the sensor -90 degrees about X.
    """
    if min(beams, steps) < 1:
        raise ValueError(f"a lidar needs at least one beam and one step, not {beams} and {steps}")
    around, up = np.meshgrid(np.arange(steps) * (2 * np.pi / steps), np.radians(np.linspace(*elevations, beams)))
    directions = np.stack([np.cos(around) * np.cos(up), np.sin(around) * np.cos(up), np.sin(up)], axis=-1)
    return directions.reshape(-1, 3).astype(np.float32)
