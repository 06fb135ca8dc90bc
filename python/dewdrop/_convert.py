"""The half of the converters that is easier in Python. The other half, in native/, calls these by name."""

import contextlib
import functools
import itertools
import math
import operator
import os
import weakref
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from . import _physics_structs, _structs
from ._data import Array, Handle, Struct
from ._native import Opaque
from ._rotations import euler, quaternion_of

_INFLUENCE = np.dtype([("joint", np.uint32), ("weight", np.float32)])


@functools.cache
def class_named(name: str) -> Any:
    module, _, bare = name.rpartition(".")
    return getattr(_physics_structs if module else _structs, bare)


def raise_at(error: BaseException, place: str) -> None:
    """Raises the error again with the place before its message, if it is about the value there."""
    for kind in (TypeError, ValueError, OverflowError):
        if place and isinstance(error, kind):
            raise kind(f"{place}: {error}") from None


def _mismatch(expected: str, value: object) -> TypeError:
    return TypeError(f"expected {expected}, not {'None' if value is None else type(value).__name__}")


# From C++.


def new_struct(name: str) -> object:
    return object.__new__(class_named(name))


class _Memory:
    """The base of an array that lies in a C++ value."""

    def __init__(self, owner: Opaque, address: int, size: int, read_only: bool) -> None:
        self.owner = owner
        self.read_only = read_only
        self.__array_interface__ = {"version": 3, "shape": (size,), "typestr": "|u1", "data": (address, read_only)}
        self.identity = next(_identities)


def view(owner: Opaque, address: int, dtype: str, shape: tuple[int, ...], read_only: bool) -> Array:
    element = _INFLUENCE if dtype == "influence" else np.dtype(dtype)
    if not address:
        return np.empty(shape, element)
    memory = _Memory(owner, address, math.prod(shape) * element.itemsize, read_only)
    return np.asarray(memory).view(element).reshape(shape)


# To C++.


def unwrap(value: object) -> object:
    return getattr(value, "_handle", value)


def as_struct(value: object, name: str) -> object:
    """A dict gives a struct's fields, a sequence its first ones, and a string or an image its very first."""
    kind = class_named(name)
    if isinstance(value, kind):
        return value
    if isinstance(value, Mapping):
        return kind(**value)
    if name == "Model" and isinstance(value, _structs.Mesh):
        return _structs.Model([_structs.Node(parts=[_structs.Part(value, _structs.Material())])])
    if name == "Texture" and (value is None or hasattr(value, "__array_interface__")):
        return kind(value)
    if isinstance(value, str) and name in ("Attachment", "Playback", "Primitive"):
        return kind(value)
    if isinstance(value, tuple | list | np.ndarray) and name not in ("Scene", "Model", "Mesh", "Material", "Texture"):
        return kind(*value)
    raise _mismatch(f"a {name}", value)


def as_handle(value: object, name: str) -> tuple[int, int]:
    if value is None:
        return 0, 0
    if not isinstance(value, Handle) or not isinstance(value, class_named(name)):
        raise _mismatch(f"a {name}", value)
    return value.index, value.generation


def as_integer(value: Any, lowest: int, highest: int) -> int:
    is_whole = isinstance(value, np.bool_) or (isinstance(value, float) and value.is_integer())
    number = int(value) if is_whole else operator.index(value)
    if not lowest <= number <= highest:
        raise ValueError(f"{number} is not from {lowest} to {highest}")
    return number


def _numbers(value: object) -> Array:
    array = np.asarray(value)
    if array.dtype.kind not in "biuf":
        raise _mismatch("numbers", value)
    return array


def as_vector(value: object, size: int) -> tuple[float, ...]:
    """A colour without an alpha is opaque."""
    array = _numbers(value)
    numbers = array.tolist() if array.ndim else [array.item()] * min(size, 3)
    if array.ndim > 1 or len(numbers) not in (size, 3 if size == 4 else size):
        raise ValueError(f"expected {size} numbers, not an array of shape {array.shape}")
    return (*numbers, 1)[:size]


def as_rotation(value: object, size: int) -> tuple[float, ...]:
    array = _numbers(value)
    if array.shape not in ((3,), (size,), (3, 3)):
        raise ValueError(f"expected x, y, z and w, three angles or a 3x3 matrix, not an array of shape {array.shape}")
    if array.ndim == 2 and not (np.allclose(array @ array.T, np.eye(3), atol=0.02) and np.linalg.det(array) > 0):
        raise ValueError("the matrix must be a rotation, with no scale or mirroring; give those as `scale`")
    return tuple((quaternion_of(array) if array.ndim == 2 else euler(array) if len(array) == 3 else array).tolist())


def as_columns(value: object, rows: int, columns: int) -> list[tuple[float, ...]]:
    array = _numbers(value)
    if array.shape != (rows, columns):
        raise ValueError(f"expected a matrix of shape {(rows, columns)}, not {array.shape}")
    return [tuple(column) for column in array.T.tolist()]


def as_items(value: object) -> tuple[object, ...]:
    if isinstance(value, str | bytes | Mapping) or not isinstance(value, Iterable):
        raise _mismatch("a list", value)
    return tuple(value)


def as_pairs(value: object) -> list[tuple[object, object]]:
    if not isinstance(value, Mapping):
        raise _mismatch("a dict", value)
    return list(value.items())


def as_parameters(value: object) -> dict[object, list[float]]:
    """A shader's parameters have one to four numbers each."""
    numbers = {name: _numbers(item).ravel().tolist() for name, item in as_pairs(value)}
    return {name: item + [0] * (4 - len(item)) for name, item in numbers.items()}


def as_array(value: object, dtype: str, width: int) -> Array:
    if dtype == "influence":
        array = np.asarray(value)
        if array.dtype.names != _INFLUENCE.names:
            raise TypeError("expected a structured array with the fields joint and weight")
        return np.ascontiguousarray(array, _INFLUENCE)
    array = _numbers(value)
    if array.size and np.dtype(dtype).kind == "u":
        if array.dtype.kind == "f":
            raise TypeError(f"expected integers, not {array.dtype}")
        as_integer(array.min(), 0, np.iinfo(dtype).max)
        as_integer(array.max(), 0, np.iinfo(dtype).max)
    if width == 4 and array.shape[-1:] == (3,):
        array = np.insert(array, 3, 1, axis=-1)
    if width and array.size and array.shape[-1:] != (width,):
        raise ValueError(f"expected an array of shape (n, {width}), not {array.shape}")
    return np.ascontiguousarray(array, dtype)


def as_transform_rows(value: object) -> Array | None:
    """Each row is a position, then perhaps a rotation, and then perhaps a scale. None if it is not an array."""
    if not hasattr(value, "__array__"):
        return None
    array = _numbers(value)
    if array.ndim != 2 or array.shape[1] not in (3, 7, 10):
        raise ValueError(f"expected Transforms, or an array with 3, 7 or 10 columns, not one of shape {array.shape}")
    rows = np.tile([0.0, 0, 0, 0, 0, 0, 1, 1, 1, 1], (len(array), 1))
    rows[:, : array.shape[1]] = array
    return rows


def _pixels(value: object) -> Array:
    if isinstance(value, str | os.PathLike):
        raise TypeError("expected pixels, not a file's name; read it with load_bitmap() or load_image()")
    array = _numbers(value)
    if array.ndim not in (2, 3) or array.size == 0 or array.shape[2:] > (4,):
        raise ValueError(f"expected pixels of shape (height, width) or (height, width, 1 to 4), not {array.shape}")
    return np.atleast_3d(array)


def as_bitmap(value: object) -> Array:
    array = _pixels(value)
    if array.dtype != np.uint8:
        raise TypeError(f"expected sRGB pixels of uint8, not {array.dtype}")
    channels = array.shape[2]
    if channels == 4:
        return np.ascontiguousarray(array)
    rgba = np.full((*array.shape[:2], 4), 255, np.uint8)
    rgba[..., :3] = array if channels == 3 else array[..., :1]
    if channels == 2:
        rgba[..., 3] = array[..., 1]
    return rgba


def as_image(value: object) -> Array:
    array = _pixels(value)
    if array.dtype == np.uint8:
        raise TypeError("expected linear pixels of floats, not uint8")
    return np.ascontiguousarray(array, np.float32)


def holds_integers(value: object) -> bool:
    """As Image has it: an EXR then stores the pixels as integers."""
    array = np.asarray(value)
    return array.dtype.kind in "iu" and bool(array.min() >= 0)


# For native/sharing.hpp.

_identities = itertools.count()
_shared: dict[int, tuple[object, int, Opaque]] = {}


def contents(value: object) -> Iterable[object]:
    """All that tells a value from another."""
    if isinstance(value, Struct):
        return [getattr(value, name) for name in value.__dataclass_fields__]
    if isinstance(value, Mapping):
        return value.items()
    if isinstance(value, Opaque):
        return [id(value)]
    array = base = np.asarray(value)
    while isinstance(base, np.ndarray) and base.base is not None:
        base = base.base
    if isinstance(base, _Memory) and base.read_only:
        return base.identity, array.ctypes.data, array.dtype.str, array.shape, array.strides
    return array.dtype.str, array.shape, np.ascontiguousarray(array).data


def remember(value: object, fingerprint: int, native: Opaque) -> None:
    key = id(value)
    forget = functools.partial(_shared.pop, key)
    with contextlib.suppress(TypeError):  # A list or a dict cannot be watched, so it is converted each time.
        _shared[key] = weakref.ref(value, forget), fingerprint, native


def recall(value: object, fingerprint: int) -> Opaque | None:
    entry = _shared.get(id(value))
    return entry[2] if entry and entry[1] == fingerprint else None
