"""Arrays on the host or in CUDA's memory, into and out of a batch."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from . import _native
from ._calls import call, wait
from ._convert import view
from ._data import Array

# DLPack's numbers.
_HOST, _CUDA, _CUDA_HOST, _CUDA_MANAGED = 1, 2, 3, 13
_TYPE_CODES = {0: "int", 1: "uint", 2: "float", 4: "bfloat", 5: "complex", 6: "uint"}  # The last is bool.
LEGACY_STREAM = 1  # It is CUDA's own handle for that stream too.

_TYPES = ("uint8", "int32", "int64", "float32", "float64")


class Tensor:
    """A result of a batch, on the host or in CUDA's memory.

    torch.from_dlpack(), and those of JAX and CuPy, take it with no copy. numpy.asarray() brings it to the host. Nothing
    overwrites it while it or any of those is held, and it may outlive its batch.
    """

    def __init__(self, handle: _native.Opaque) -> None:
        self._handle = handle
        dtype, shape, cuda_device = call(_native.tensor_form, handle)
        self.dtype: np.dtype[Any] = np.dtype(dtype)
        self.shape: tuple[int, ...] = tuple(shape)
        self.cuda_device: int | None = cuda_device

    @property
    def ndim(self) -> int:
        return len(self.shape)

    def __repr__(self) -> str:
        place = "the host" if self.cuda_device is None else f"cuda:{self.cuda_device}"
        return f"<Tensor of {self.dtype}, {self.shape}, on {place}>"

    def __reduce__(self) -> Any:
        """It is pickled and copied as a NumPy array."""
        return np.array, (np.asarray(self),)

    def _wait_for_address(self) -> int:
        return (wait if self.cuda_device is None else call)(_native.tensor_address, self._handle)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Array:
        if self.cuda_device is None:
            array = view(self._handle, self._wait_for_address(), self.dtype.name, self.shape, read_only=False)
            return np.array(array, dtype, copy=copy) if copy else np.asarray(array, dtype)
        if copy is False:
            raise ValueError("a tensor on a GPU cannot be a NumPy array without a copy")
        array = np.empty(self.shape, self.dtype)
        call(_native.tensor_read, self._handle, array.ctypes.data)
        return np.asarray(array, dtype)

    def __dlpack_device__(self) -> tuple[int, int]:
        return (_HOST, 0) if self.cuda_device is None else (_CUDA, self.cuda_device)

    def __dlpack__(
        self,
        *,
        stream: int | None = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        """Waits for the images, so they are ready on any `stream`."""
        target = tuple(dl_device or self.__dlpack_device__())
        if target == self.__dlpack_device__() and not copy:
            self._wait_for_address()
            return call(_native.make_capsule, self._handle, max_version is not None and max_version[0] >= 1)
        if target[0] != _HOST or copy is False:
            raise BufferError("a tensor can be shared where it is, or copied to the host")
        return np.array(self).__dlpack__(max_version=max_version) if max_version else np.array(self).__dlpack__()

    @property
    def __cuda_array_interface__(self) -> dict[str, object]:
        if self.cuda_device is None:
            raise AttributeError("the tensor is not in CUDA's memory")
        data = self._wait_for_address(), False
        return {"version": 3, "shape": self.shape, "typestr": self.dtype.str, "data": data, "strides": None}


class Borrowed(NamedTuple):
    """The library's ArrayView, with what keeps its memory alive."""

    address: int
    type: str
    shape: tuple[int, ...]
    cuda_device: int | None
    owner: object


def _is_on_cuda(value: Any) -> bool:
    kind = value.__dlpack_device__()[0] if hasattr(value, "__dlpack_device__") else _HOST
    if kind not in (_HOST, _CUDA, _CUDA_HOST, _CUDA_MANAGED):
        raise ValueError(f"it must be in the host's memory or CUDA's, not on DLPack's device of type {int(kind)}")
    return kind in (_CUDA, _CUDA_MANAGED)


def _without_gradient(value: Any) -> Any:
    """PyTorch refuses to share a tensor that has one."""
    return value.detach() if hasattr(value, "detach") else value


def to_host(value: Any) -> Array:
    value = _without_gradient(value)
    if _is_on_cuda(value):
        # PyTorch, Warp and CuPy each have their own word for it. JAX needs none.
        copiers = [getattr(value, name) for name in ("cpu", "numpy", "get") if hasattr(value, name)]
        return np.asarray(copiers[0]() if copiers else value)
    if hasattr(value, "__dlpack__") and not hasattr(value, "__array__") and not hasattr(value, "__array_interface__"):
        return np.from_dlpack(value)
    return np.asarray(value)


def _borrow_from_host(array: Array) -> Borrowed:
    if array.dtype.kind not in "biuf":
        raise TypeError(f"expected numbers, not {array.dtype}")
    widened = {"b": "uint8", "f": "float32" if array.itemsize < 4 else "float64"}.get(array.dtype.kind, "int64")
    dtype = array.dtype.name if array.dtype.name in _TYPES else widened
    array = np.require(array, dtype, ["C_CONTIGUOUS", "ALIGNED"])
    return Borrowed(array.ctypes.data, dtype, array.shape, None, array)


def _borrow_from_cuda(value: Any) -> Borrowed:
    capsule = _without_gradient(value).__dlpack__(stream=LEGACY_STREAM)
    address, device, code, bits, shape, strides = call(_native.read_capsule, capsule)
    dtype = f"{_TYPE_CODES.get(code, 'a type of bits: ')}{bits}"
    if dtype not in _TYPES:
        raise TypeError(f"on a GPU it must be bool, {', '.join(_TYPES)}, not {dtype}; convert it first")
    has_gaps = any(stride != math.prod(shape[axis + 1 :]) for axis, stride in enumerate(strides) if shape[axis] > 1)
    if has_gaps and math.prod(shape) > 0:
        raise ValueError(f"on a GPU it must be contiguous, but its strides are {tuple(strides)}; use .contiguous()")
    return Borrowed(address, dtype, tuple(shape), device, capsule)


def borrow(name: str, value: object) -> Borrowed:
    """Takes lists, and anything with DLPack or the buffer protocol. Nothing on a GPU is copied."""
    try:
        return _borrow_from_cuda(value) if _is_on_cuda(value) else _borrow_from_host(to_host(value))
    except (TypeError, ValueError) as error:
        raise (TypeError if isinstance(error, TypeError) else ValueError)(f"{name}: {error}") from None
