"""Devices, the real-time renderer and the tracers."""

import dataclasses
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from . import _native
from ._calls import Cancellation, Resource, call, wait
from ._convert import as_items
from ._frame import Frame
from ._structs import DeviceInfo, RenderOptions, Snapshot, TraceOptions, TraceProgress

Options = TypeVar("Options", RenderOptions, TraceOptions)


def list_devices() -> list[DeviceInfo]:
    """Every Vulkan device, in the order that an index refers to."""
    return wait(_native.list_devices)


class Device(Resource):
    """A Vulkan device for renderers, tracers and batches to share, with the meshes and textures on it.

    `device` is "auto", "cpu", "gpu", "cuda:N" or an index into list_devices(). `validate` runs the validation layers.
    """

    def __init__(self, device: str | int = "auto", *, validate: bool = False) -> None:
        super().__init__(wait(_native.make_device, str(device), validate))

    @property
    def info(self) -> DeviceInfo:
        return self._call(_native.device_info)

    @property
    def memory_in_use(self) -> int:
        """Bytes that its users hold between them."""
        return self._call(_native.device_memory)


def device_arguments(device: str | int | Device, validate: bool) -> tuple[str, bool, _native.Opaque, object]:
    """The fields of RendererOptions."""
    warnings = call(_native.make_warnings)
    if isinstance(device, Device):
        return "auto", validate, warnings, device._handle
    return str(device), validate, warnings, None


def split_size(size: Sequence[int]) -> dict[str, Any]:
    if isinstance(size, str) or not hasattr(size, "__len__") or len(size) != 2:
        raise TypeError(f"size must be (width, height), not {size!r}")
    return {"width": size[0], "height": size[1]}


def _changed(options: Options, size: Sequence[int] | None, changes: dict[str, Any]) -> Options:
    if unknown := changes.keys() - options.__dataclass_fields__.keys():
        names = ", ".join(options.__dataclass_fields__)
        raise TypeError(f"{type(options).__name__} has no {', '.join(sorted(unknown))}; it has {names}")
    if "detail_error" in changes:
        changes = {"pass_detail_error": changes["detail_error"]} | changes
    options = dataclasses.replace(options, **changes, **({} if size is None else split_size(size)))
    passes: Sequence[Any] = as_items(options.passes)
    if isinstance(options, RenderOptions) and "radiance" in passes:
        options.read_radiance = True
    options.passes = [name for name in dict.fromkeys(passes) if name not in ("color", "radiance")]
    return options


def _frame(parts: "_native.FrameParts") -> Frame:
    color, radiance, precise, passes, stats, objects = parts
    return Frame({"color": color, "radiance": radiance, "precise_color": precise, **passes}, stats, objects)


class Renderer(Resource):
    """The real-time renderer. Meshes and textures stay on its device for as long as the program holds them."""

    def __init__(self, device: str | int | Device = "auto", *, validate: bool = False) -> None:
        arguments = device_arguments(device, validate)
        super().__init__(wait(_native.make_renderer, *arguments), arguments[2])

    def render(
        self,
        snapshot: Snapshot,
        options: RenderOptions | None = None,
        *,
        size: Sequence[int] | None = None,
        **changes: Any,
    ) -> Frame:
        """Draws a frame of (width, height) pixels. Keywords replace fields of `options`, such as passes=["depth"]."""
        return _frame(self._run(_native.render, snapshot, _changed(options or RenderOptions(), size, changes)))

    @property
    def memory_in_use(self) -> int:
        """Bytes of device memory that it holds, with any others that share its device."""
        return self._call(_native.renderer_memory)


class Tracer(Resource):
    """The path tracer and the photon mapper. With the device "cpu" it needs no Vulkan."""

    def __init__(self, device: str | int | Device = "auto", *, validate: bool = False) -> None:
        arguments = device_arguments(device, validate)
        super().__init__(wait(_native.make_tracer, *arguments), arguments[2])

    def render(
        self,
        snapshot: Snapshot,
        options: TraceOptions | None = None,
        *,
        size: Sequence[int] | None = None,
        on_progress: Callable[[TraceProgress], object] | None = None,
        **changes: Any,
    ) -> Frame:
        """Traces a frame of (width, height) pixels. Keywords replace fields of `options`, such as method="photon".

        `on_progress` is called several times a second, perhaps on another thread. If it returns False, the image so far
        is given.
        """
        errors: list[BaseException] = []

        def goes_on(progress: TraceProgress) -> bool:
            try:
                return not (cancelled or errors) and (on_progress is None or on_progress(progress) not in (False,))
            except BaseException as error:
                errors.append(error)
                return False

        with Cancellation() as cancelled:
            parts = self._run(_native.trace, snapshot, _changed(options or TraceOptions(), size, changes), goes_on)
        if errors:
            raise errors.pop()
        return _frame(parts)
