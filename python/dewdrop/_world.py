"""Worlds of bodies, joints, characters and cloth."""

import abc
from collections.abc import Callable
from typing import Any, Self, TypeVar, overload

from . import _native
from ._calls import Resource, call
from ._data import Quaternion, Vector
from ._errors import Error
from ._physics_structs import (
    BodyId,
    BodySettings,
    BodyState,
    CharacterId,
    CharacterSettings,
    CharacterState,
    ClothId,
    ClothMesh,
    ClothSettings,
    ClothState,
    Contact,
    ContactEvent,
    JointId,
    JointMotor,
    JointSettings,
    JointState,
    Placement,
    Ray,
    RayHit,
    ShapeCast,
    WorldSettings,
)
from ._shape import Shape

T = TypeVar("T")

_ALL_LAYERS = 2**32 - 1
_UNTURNED = (0, 0, 0, 1)
_ADD = {
    BodySettings: _native.add_body,
    JointSettings: _native.add_joint,
    ClothSettings: _native.add_cloth,
    CharacterSettings: _native.add_character,
}
_REMOVE = {
    BodyId: _native.remove_body,
    JointId: _native.remove_joint,
    ClothId: _native.remove_cloth,
    CharacterId: _native.remove_character,
}
_STATE = {BodyId: _native.body_state, ClothId: _native.cloth_state, CharacterId: _native.character_state}
_CONTAINS = {BodyId: _native.contains_body, JointId: _native.contains_joint}


def _method_for(value: object, methods: dict[Any, T]) -> T:
    for kind, method in methods.items():
        if isinstance(value, kind):
            return method
    raise TypeError(f"expected one of {', '.join(kind.__name__ for kind in methods)}, not {type(value).__name__}")


def cloth_grid(size: Vector, resolution: Vector) -> ClothMesh:
    """A level sheet with `resolution` vertices along X and Z, numbered row by row from -Z, each row from -X."""
    return call(_native.cloth_grid, size, resolution)


class WorldView(abc.ABC):
    """What can be asked of a world without changing it."""

    @abc.abstractmethod
    def _call(self, method: Callable[..., T], *arguments: object) -> T: ...

    @overload
    def state(self, id: BodyId, blend: float = 1) -> BodyState: ...
    @overload
    def state(self, id: JointId, blend: float = 1) -> JointState: ...
    @overload
    def state(self, id: ClothId, blend: float = 1) -> ClothState: ...
    @overload
    def state(self, id: CharacterId, blend: float = 1) -> CharacterState: ...
    def state(self, id: BodyId | JointId | ClothId | CharacterId, blend: float = 1) -> object:
        """A copy of its state. `blend` interpolates for display: 0 is before the last step and 1 is after it."""
        if isinstance(id, JointId):
            return self._call(_native.joint_state, id)
        return self._call(_method_for(id, _STATE), id, blend)

    def __contains__(self, id: BodyId | JointId) -> bool:
        return self._call(_method_for(id, _CONTAINS), id)

    @property
    def step_count(self) -> int:
        return self._call(_native.world_step_count)

    def cast(self, ray: Ray) -> RayHit | None:
        """The nearest body along a ray."""
        return self._call(_native.world_cast, ray)

    def sweep(self, cast: ShapeCast) -> RayHit | None:
        """The first body that a shape would touch on its way, and how far it gets."""
        return self._call(_native.world_sweep, cast)

    def overlaps(
        self, shape: Shape, position: Vector, rotation: Quaternion = _UNTURNED, layers: int = _ALL_LAYERS
    ) -> list[BodyId]:
        """The bodies that a solid shape overlaps."""
        return self._call(_native.world_overlaps, shape._handle, Placement(position, rotation), layers)

    def contacts(self) -> list[Contact]:
        """The points that touched in the last step."""
        return self._call(_native.world_contacts)

    def events(self) -> list[ContactEvent]:
        """The touches that began or ended in the last step() or advance()."""
        return self._call(_native.world_events)

    def broken_joints(self) -> list[JointId]:
        """The joints that broke in the last step() or advance()."""
        return self._call(_native.world_broken_joints)

    def save(self) -> _native.Opaque:
        """All that it holds, for World.restore()."""
        return self._call(_native.world_save)

    def hash(self) -> int:
        """Of every position and velocity, to check that two runs agree."""
        return self._call(_native.world_hash)


class World(Resource, WorldView):
    """Bodies, joints and cloth, moved in steps of fixed length. The same calls give the same bits on every run.

    Keywords are the fields of WorldSettings. Units are metres, seconds, kilograms and radians.
    """

    _is_lent = False

    def __init__(self, **settings: Any) -> None:
        super().__init__(call(_native.make_world, WorldSettings(**settings)))

    @classmethod
    def _lent(cls, handle: _native.Opaque) -> Self:
        """A Simulation's world, which must be closed before its controller returns."""
        world = cls.__new__(cls)
        Resource.__init__(world, handle)
        world._is_lent = True
        return world

    def close(self) -> None:
        with self._lock:
            super().close()

    def _check_is_own(self) -> None:
        if self._is_lent:
            raise Error("a controller cannot step or restore its Simulation's world")

    @overload
    def add(self, settings: BodySettings) -> BodyId: ...
    @overload
    def add(self, settings: JointSettings) -> JointId: ...
    @overload
    def add(self, settings: ClothSettings) -> ClothId: ...
    @overload
    def add(self, settings: CharacterSettings) -> CharacterId: ...
    def add(self, settings: BodySettings | JointSettings | ClothSettings | CharacterSettings) -> object:
        return self._call(_method_for(settings, _ADD), settings)

    def remove(self, id: BodyId | JointId | ClothId | CharacterId) -> None:
        """A body takes its joints with it."""
        self._call(_method_for(id, _REMOVE), id)

    def step(self) -> None:
        """Moves on by 1 / rate seconds."""
        self._check_is_own()
        self._call(_native.world_step)

    def advance(self, seconds: float) -> float:
        """Takes the steps that fit, and gives the share of a step that is left over: the `blend` to draw with."""
        self._check_is_own()
        return self._run(_native.world_advance, seconds)

    def restore(self, saved: _native.Opaque) -> None:
        """Goes back to what save() gave."""
        self._check_is_own()
        self._call(_native.world_restore, saved)

    def teleport(self, body: BodyId, position: Vector, rotation: Quaternion = _UNTURNED) -> None:
        """Puts a body somewhere at once, without touching what lies between."""
        self._call(_native.world_teleport, body, Placement(position, rotation))

    def move_to(self, body: BodyId, position: Vector, rotation: Quaternion = _UNTURNED) -> None:
        """Gives a kinematic body the velocity that brings it there in one step."""
        self._call(_native.world_move_to, body, Placement(position, rotation))

    def set_velocity(self, body: BodyId, velocity: Vector, angular_velocity: Vector = 0) -> None:
        self._call(_native.world_set_velocity, body, velocity, angular_velocity)

    def add_force(self, body: BodyId, force: Vector, point: Vector | None = None) -> None:
        """Newtons throughout the next step, at a point of the world or else at the centre of mass."""
        self._call(_native.world_add_force, body, force, point)

    def add_torque(self, body: BodyId, torque: Vector) -> None:
        """Newton metres throughout the next step."""
        self._call(_native.world_add_torque, body, torque)

    def add_impulse(self, body: BodyId, impulse: Vector, point: Vector | None = None) -> None:
        """Newton seconds, at once."""
        self._call(_native.world_add_impulse, body, impulse, point)

    def set_motor(self, joint: JointId, motor: JointMotor | None) -> None:
        self._call(_native.world_set_motor, joint, motor)

    def walk(self, character: CharacterId, velocity: Vector) -> None:
        """Sets the level velocity that a character tries to keep from now on."""
        self._call(_native.world_walk, character, velocity)

    def jump(self, character: CharacterId, speed: float) -> None:
        self._call(_native.world_jump, character, speed)

    def set_gravity(self, gravity: Vector) -> None:
        self._call(_native.world_set_gravity, gravity)

    def set_wind(self, wind: Vector) -> None:
        self._call(_native.world_set_wind, wind)
