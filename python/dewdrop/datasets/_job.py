"""Making one item, wherever that is done."""

import collections
import dataclasses
import errno
import functools
import io
import os
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeAlias

import numpy as np

from .._convert import as_struct
from .._data import Array
from .._frame import Frame
from .._png import encode_png
from .._render import kept_renderer, kept_tracer
from .._simulation import Simulation
from .._structs import Scene, Snapshot, TraceOptions
from ._bop import Bop
from ._coco import Coco
from ._folder import Folder, Json
from ._format import Format, View
from ._records import describe_view

Make: TypeAlias = Callable[[int, np.random.Generator], Scene]
Noise: TypeAlias = Callable[[Array, np.random.Generator], Array]

FORMATS: dict[str, type[Format]] = {"coco": Coco, "bop": Bop}

# A worker may have several threads, and `make` may change one scene that it keeps.
_making = threading.Lock()


def item_rng(seed: int, index: int) -> np.random.Generator:
    """The generator that `make` is given for an item, with which to make that one again."""
    return np.random.default_rng([seed, index])


def _with_noise(noise: Noise, image: Array, rng: np.random.Generator) -> Array:
    noisy = np.asarray(noise(image, rng))
    is_color = image.dtype == np.uint8
    # A picture may lose its alpha, and depth may change its precision.
    shapes = (image.shape, image[..., :3].shape) if is_color else (image.shape,)
    if noisy.shape not in shapes or (noisy.dtype != np.uint8 if is_color else noisy.dtype.kind != "f"):
        raise TypeError(f"noise must give {image.dtype} of shape {image.shape}, not {noisy.dtype} of {noisy.shape}")
    return noisy


@dataclasses.dataclass
class Job:
    """All that an item depends on beside its index. The fields are as generate() takes them."""

    make: Make
    folder: Folder
    format: str
    size: tuple[int, int]
    seed: int
    passes: tuple[str, ...]
    mode: str
    options: dict[str, Any]
    color_noise: Noise | None
    depth_noise: Noise | None

    def run(self, index: int, device: str | int) -> str | None:
        """Gives the traceback if the item fails. What would stop every item, such as a full disk, is raised."""
        self.folder.check_is_shared()
        try:
            self._write_item(index, device)
        except Exception as error:
            if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS):
                raise
            return traceback.format_exc()
        return None

    def _write_item(self, index: int, device: str | int) -> None:
        with _making:
            scene = self.make(index, item_rng(self.seed, index))
            if not isinstance(scene, Scene):
                raise TypeError(f"make must return a dewdrop.Scene, not {type(scene).__name__}")
            simulation = Simulation(scene)
            writer = FORMATS[self.format](self.folder, scene)
            others: list[Any] = [as_struct(camera, "SceneCamera") for camera in scene.other_cameras]
            cameras = ["", *(camera.name for camera in others)]
            record: Json = {"classes": [*scene.classes], "views": [], "files": {}}
            draw = self._drawer(scene, writer, device)

        threads = min(len(os.sched_getaffinity(0)), 16)
        writes: collections.deque[Future[tuple[Json, dict[str, int]]]] = collections.deque()
        with ThreadPoolExecutor(threads) as pool:
            for number, camera in enumerate(cameras):
                snapshot = simulation.snapshot(0, self.size[0] / self.size[1], camera)
                frame = draw(snapshot)
                objects = [item for item in frame.objects if item.class_id]
                view = View(index, number, snapshot.camera, frame["color"], dict(frame), objects)
                writes.append(pool.submit(self._write_view, writer, view))
                while len(writes) > (threads if number + 1 < len(cameras) else 0):
                    entry, files = writes.popleft().result()
                    record["views"].append(entry)
                    record["files"] |= files
        self.folder.finish_item(index, record)

    def _drawer(self, scene: Scene, writer: Format, device: str | int) -> Callable[[Snapshot], Frame]:
        changes = self.options | {"size": self.size, "passes": [*writer.passes, *self.passes], "objects": True}
        settings: Any = as_struct(scene.render, "RenderOptions")
        if self.mode == "realtime":
            return functools.partial(kept_renderer(device).render, options=dataclasses.replace(settings), **changes)
        tracing = TraceOptions(method="path", display=settings.display)
        return functools.partial(kept_tracer(device).render, options=tracing, **changes)

    def _write_view(self, writer: Format, view: View) -> tuple[Json, dict[str, int]]:
        color_rng, depth_rng = np.random.default_rng([self.seed, view.index, 1 + view.number]).spawn(2)
        color = _with_noise(self.color_noise, view.color, color_rng) if self.color_noise else view.color
        if self.depth_noise and "depth" in view.passes:
            view.passes["depth"] = _with_noise(self.depth_noise, view.passes["depth"], depth_rng)
        name = writer.name_of(view, "color")
        files = self.folder.write(name, encode_png(color[..., :3] if np.all(color[..., 3:] == 255) else color))
        for kind in self.passes:
            contents = io.BytesIO()
            np.save(contents, view.passes[kind])
            files |= self.folder.write(writer.name_of(view, kind), contents.getvalue())
        entry = describe_view(view, name)
        return entry, files | writer.write_view(view, entry)
