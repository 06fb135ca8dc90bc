"""From a scene to a frame in one call."""

import functools
from collections.abc import Sequence
from typing import Any, Literal

from ._convert import as_items, as_struct
from ._drawing import Device, Renderer, Tracer, split_size
from ._frame import Frame
from ._simulation import Simulation
from ._structs import Camera, Scene, TraceOptions


# Opening a device and compiling its kernels takes far longer than a frame.
@functools.lru_cache(maxsize=4)
def kept_renderer(device: str | int | Device) -> Renderer:
    return Renderer(device)


@functools.lru_cache(maxsize=4)
def kept_tracer(device: str | int | Device) -> Tracer:
    return Tracer(device)


def _default_size(scene: Scene, camera: Camera) -> tuple[int, int]:
    """As the command chooses it."""
    width, height = scene.render.width, scene.render.height
    if camera.intrinsics and camera.intrinsics.width > 0:
        return camera.intrinsics.width, camera.intrinsics.height
    if camera.aspect > 0 and not camera.intrinsics and not scene.has_size and (width, height) == (1280, 720):
        return max(round(min(width, height * camera.aspect)), 1), max(round(min(height, width / camera.aspect)), 1)
    return width, height


def render(
    scene: Scene,
    *,
    size: Sequence[int] | None = None,
    passes: Sequence[str] = (),
    mode: Literal["realtime", "path", "photon"] = "realtime",
    time: float = 0,
    camera: str = "",
    fps: float = 30,
    device: str | int | Device = "auto",
    **options: Any,
) -> Frame:
    """Draws a scene at `time` seconds, through its camera or the one that is named.

    `size` is (width, height). `passes` names the images to give beside "color", such as "depth", "id" or "radiance";
    motion and flow are over 1 / `fps` seconds. Other keywords are fields of RenderOptions, which start as
    `scene.render` has them, or of TraceOptions when tracing.

    Each call runs the scene's physics from the start: for a sequence, keep a Simulation and a Renderer.
    """
    if mode not in ("realtime", "path", "photon"):
        raise ValueError(f"mode must be 'realtime', 'path' or 'photon', not {mode!r}")
    if not fps > 0:
        raise ValueError(f"fps must be above 0, not {fps}")
    names: tuple[Any, ...] = as_items(passes)
    simulation = Simulation(scene)
    settings: Any = as_struct(scene.render, "RenderOptions")
    if size is None:
        size = _default_size(scene, simulation.camera(camera))
        size = options.pop("width", size[0]), options.pop("height", size[1])
    width, height = split_size(size).values()
    if not min(width, height) >= 1:
        raise ValueError(f"size must be at least (1, 1), not {size!r}")

    stereo = options.get("stereo", settings.stereo) if mode == "realtime" else "off"
    aspect = width / height * {"side_by_side": 0.5, "over_under": 2}.get(stereo, 1)
    if {"motion", "flow_backward", "occluded_backward"} & {*names} and "motion_from" not in options:
        options["motion_from"] = simulation.snapshot(max(time - 1 / fps, 0), aspect, camera)
    snapshot = simulation.snapshot(time, aspect, camera)
    if {"flow_forward", "occluded_forward"} & {*names} and "motion_to" not in options:
        options["motion_to"] = simulation.snapshot(time + 1 / fps, aspect, camera)
    if mode == "realtime":
        return kept_renderer(device).render(snapshot, settings, size=size, passes=names, **options)
    tracing = TraceOptions(method=mode, display=settings.display)
    return kept_tracer(device).render(snapshot, tracing, size=size, passes=names, **options)
