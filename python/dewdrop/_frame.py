"""What the renderers give."""

from collections.abc import Iterator, Mapping
from typing import TypeVar

import numpy as np

from ._data import Array, Path
from ._images import save_image
from ._png import encode_png
from ._structs import FrameStats, ObjectRecord

T = TypeVar("T")

# The engine gives these as floats, which hold them exactly.
_INTEGER_PASSES = ("id", "instance", "part", "class", "occluded_forward", "occluded_backward")


class Results(Mapping[str, T]):
    """Arrays by name."""

    def __init__(self, items: dict[str, T]) -> None:
        self._items = items

    def __getitem__(self, name: str) -> T:
        if name not in self._items:
            raise KeyError(f"there is no {name!r} here, only {', '.join(self)}; other images are asked for in `passes`")
        return self._items[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._items)

    def __len__(self) -> int:
        return len(self._items)

    def __repr__(self) -> str:
        shapes = (f"{name}: {getattr(item, 'shape', '')}" for name, item in self._items.items())
        return f"<{type(self).__name__} {', '.join(shapes)}>"


class Frame(Results[Array]):
    """A picture and its passes, as NumPy arrays by name. A notebook shows the picture.

    "color" is uint8 sRGB and alpha, [height, width, 4]. "radiance" is the same as linear float32, before exposure and
    tone mapping. Ids are int32 and other passes float32: [height, width], and then their channels if they have several.
    """

    def __init__(self, images: dict[str, Array | None], stats: FrameStats, objects: list[ObjectRecord]) -> None:
        super().__init__(
            {
                name: image.astype(np.int32) if name in _INTEGER_PASSES else image
                for name, image in images.items()
                if image is not None
            }
        )
        self.stats = stats
        self.objects = objects
        """With the option objects=True, a record of each object in the picture."""

    def save(self, path: Path) -> None:
        """Writes the picture as PNG or JPEG, or the radiance as EXR with the passes as layers."""
        if str(path).lower().endswith(".exr"):
            layers = {name: image for name, image in self.items() if name not in ("color", "radiance", "precise_color")}
            save_image(path, self["radiance"], layers)
        else:
            save_image(path, self["color"])

    def _repr_png_(self) -> bytes | None:
        return encode_png(self["color"]) if "color" in self else None
