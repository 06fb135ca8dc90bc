"""The bases and the aliases of the plain data, whose classes are made from the C++ headers."""

import dataclasses
import os
from collections.abc import Sequence
from typing import Any, ClassVar, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Path: TypeAlias = str | os.PathLike[str]

# These come out as tuples. Lists and arrays go in as well, and one number stands for a whole vector.
Vector: TypeAlias = Sequence[float] | Any
Quaternion: TypeAlias = Sequence[float] | Any  # x, y, z, w. Three numbers are degrees about X, then Y, then Z.
Matrix: TypeAlias = Sequence[Sequence[float]] | Any  # Row by row.


def _describe(value: object) -> str:
    if isinstance(value, np.ndarray):
        return f"<{value.dtype} array of shape {value.shape}>"
    if isinstance(value, list) and len(value) > 8:
        return f"[{_describe(value[0])}, and {len(value) - 1} more]"
    return repr(value)


class Struct:
    """Plain data. It is checked when the engine is given it, and prints only what differs from the defaults."""

    __slots__ = ("__weakref__",)
    __dataclass_fields__: ClassVar[dict[str, dataclasses.Field[Any]]]

    def __repr__(self) -> str:
        defaults = type(self)()
        texts = {name: _describe(getattr(self, name)) for name in self.__dataclass_fields__}
        changed = [f"{name}={text}" for name, text in texts.items() if text != _describe(getattr(defaults, name))]
        return f"{type(self).__name__}({', '.join(changed)})"


@dataclasses.dataclass(frozen=True, order=True, slots=True)
class Handle:
    """Refers to something in a physics.World until that is removed."""

    index: int
    generation: int
