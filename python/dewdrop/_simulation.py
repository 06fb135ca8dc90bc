"""The two ways to a Snapshot: a Simulation of a scene, and a Stage that the program moves."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._calls import Cancellation, Resource, call, wait, wait_and_warn
from ._data import Array, Path, Quaternion, Vector
from ._errors import Error, warn
from ._physics_structs import BodyId, Contact, JointId
from ._structs import Bounds, Camera, Environment, Light, Mesh, Model, RecordStats, Scene, Snapshot, Transform
from ._world import World, WorldView

Controller = Callable[[World, float], object]


def check_scene(scene: Scene) -> None:
    """Warns of what is valid, but cannot be meant."""
    environment = getattr(scene, "environment", None)
    if isinstance(environment, Environment) and environment.image is not None and not np.any(environment.color):
        warn("the environment's image is multiplied by its color, which is black; set color=1 to use it as it is")


class _SimulatedWorld(WorldView):
    def __init__(self, simulation: "Simulation") -> None:
        self._simulation = simulation

    def _call(self, method: Callable[..., Any], *arguments: object) -> Any:
        return self._simulation._call(lambda handle: method(_native.simulation_world(handle), *arguments))


class Simulation(Resource):
    """A scene through time: it plays clips, steps physics, frames the camera and adds default light.

    It takes the scene as it is now. Later changes to that need a new Simulation.
    """

    def __init__(self, scene: Scene) -> None:
        check_scene(scene)
        super().__init__(wait(_native.make_simulation, scene))
        self._controller: Callable[[_native.Opaque, float], None] | None = None
        self._time = 0.0

    def snapshot(self, time: float = 0, aspect: float = 16 / 9, camera: str = "") -> Snapshot:
        """The scene at `time` seconds, for a picture `aspect` times as wide as it is high. Rising times cost least."""

        def take(handle: _native.Opaque) -> Snapshot:
            _native.simulation_check_time(handle, time)
            # A long stretch of physics is taken a second at a time, so that it can be given up.
            steps = None
            while self._time + 2 < time and not cancelled:
                self._time += 1
                before, steps = steps, _native.simulation_reach(handle, self._time)
                if steps == before:
                    break
            if cancelled:
                raise Error("the simulation was interrupted")
            self._time = float(time)
            return _native.snapshot(handle, time, aspect, camera)

        with Cancellation() as cancelled:
            return self._run(take)

    def camera(self, name: str = "", aspect: float = 16 / 9) -> Camera:
        """One of the scene's cameras at the time of the last snapshot."""
        return self._run(_native.simulation_camera, name, aspect, is_long=False)

    @property
    def duration(self) -> float:
        """Seconds until every clip and camera move has played once, and at least 5 if there is physics."""
        return self._call(_native.simulation_duration)

    @property
    def world(self) -> WorldView:
        """The physics at the step that the last snapshot reached, to read. A controller can change it."""
        return _SimulatedWorld(self)

    def body(self, name: str) -> BodyId:
        """That of an object, or of a copy such as "crate.3"."""
        return self._call(_native.simulation_body, name)

    def joint(self, name: str) -> JointId:
        return self._call(_native.simulation_joint, name)

    def contacts(self) -> list[Contact]:
        """Where bodies touch in the last snapshot."""
        return self._call(_native.simulation_contacts)

    def set_controller(self, controller: Controller | None) -> None:
        """Calls `controller(world, time)` before each step, perhaps on another thread. Physics starts again from 0.

        Steps are taken anew for an earlier time, so it should do the same whenever it is given the same world.
        """

        def control(handle: _native.Opaque, time: float) -> None:
            with World._lent(handle) as world:
                if controller:
                    controller(world, time)

        def replace(handle: _native.Opaque) -> None:
            self._controller = control if controller else None
            self._time = 0
            _native.simulation_set_controller(handle, self._controller)

        self._run(replace, is_long=False)

    def grab(self, origin: Vector, direction: Vector) -> Vector | None:
        """Takes hold of the first body along a ray in the last snapshot, if it is dynamic, and gives the point held."""
        return self._run(_native.simulation_grab, origin, direction, is_long=False)

    def drag(self, target: Vector) -> None:
        """Leads the point that is held toward `target`."""
        self._run(_native.simulation_drag, target, is_long=False)

    def release(self) -> None:
        self._run(_native.simulation_release, is_long=False)


def _record(function: Callable[..., Any], *arguments: object) -> Any:
    def check(_seconds: float) -> None:
        if cancelled:
            raise Error("the recording was interrupted")

    with Cancellation() as cancelled:
        return wait_and_warn(function, *arguments, check)


def record_csv(scene: Scene, path: Path, seconds: float) -> RecordStats:
    """Runs the scene's physics, and writes the motion of each dynamic body that has a name."""
    stats: RecordStats = _record(_native.record_csv, scene, path, seconds)
    return stats


def record_model(scene: Scene, seconds: float) -> Model:
    """The scene's objects and cloths, with one clip of all their motion."""
    model: Model = _record(_native.record_model, scene, seconds)
    return model


def bounds_of(subject: Snapshot | Model | Mesh) -> Bounds:
    """The box around a model at rest, or around the objects of a snapshot."""
    if not isinstance(subject, Snapshot):
        stage = Stage()
        stage.add(subject)
        subject = stage.snapshot(Camera())
    return call(_native.snapshot_bounds, subject)


class Stage(Resource):
    """Objects that the program itself adds, moves and removes. Renderers then work only on what changed.

    An object's id is also its value in the id pass. Ids count up from 1 and are never used again.
    """

    def __init__(self) -> None:
        super().__init__(call(_native.make_stage))

    def add(
        self, model: Model | Mesh, position: Vector = 0, rotation: Quaternion = (0, 0, 0, 1), scale: Vector = 1
    ) -> int:
        """Adds the model's meshes at rest, and gives the object's id."""
        return self._call(_native.stage_add, model, [Transform(position, rotation, scale)])

    def add_many(self, model: Model | Mesh, transforms: Sequence[Transform] | Array) -> range:
        """Adds an object for each transform, and gives their ids. They are far quicker than as many added one by one.

        An array has a row for each: a position, then perhaps a rotation as x y z w, and then perhaps a scale.
        """
        first = self._call(_native.stage_add, model, transforms)
        return range(first, first + len(transforms))

    def move(self, id: int, position: Vector, rotation: Quaternion = (0, 0, 0, 1), scale: Vector = 1) -> None:
        """Replaces the object's whole transform."""
        self.move_many([id], [Transform(position, rotation, scale)])

    def move_many(self, ids: ArrayLike, transforms: Sequence[Transform] | Array) -> None:
        """The same for many, with transforms as add_many() takes them."""
        numbers = np.arange(ids.start, ids.stop, ids.step) if isinstance(ids, range) else ids
        self._call(_native.stage_move, numbers, transforms)

    def remove(self, id: int) -> None:
        self._call(_native.stage_remove, id)

    def __contains__(self, id: int) -> bool:
        return self._call(_native.stage_contains, id)

    def snapshot(
        self, camera: Camera, lights: Sequence[Light] = (), environment: Environment | None = None
    ) -> Snapshot:
        """The objects as they are now. Nothing lights them but what is given."""
        drawables = self._call(_native.stage_drawables)
        return Snapshot(camera=camera, environment=environment or Environment(), lights=[*lights], drawables=drawables)
