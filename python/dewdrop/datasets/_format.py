"""What the formats of a dataset have in common."""

import functools
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol

from .._data import Array
from .._structs import Camera, ObjectRecord, Scene
from ._folder import Folder, Json


@dataclass
class View:
    """One picture of an item, with the records of the objects that have a class."""

    index: int
    number: int
    camera: Camera
    color: Array
    passes: dict[str, Array]
    objects: list[ObjectRecord]

    @property
    def size(self) -> tuple[int, int]:
        return self.color.shape[1], self.color.shape[0]


@dataclass
class Finished:
    """The records of the finished items, read from the disk on each pass over them."""

    folder: Folder
    indices: list[int]

    def __iter__(self) -> Iterator[tuple[int, Json]]:
        return ((index, self.folder.record(index)) for index in self.indices)

    @functools.cached_property
    def class_ids(self) -> dict[str, int]:
        """Those in Scene.classes keep their numbers, and the rest follow in the order of their names."""
        listed: dict[str, None] = {}
        used: set[str] = set()
        for _, record in self:
            listed |= dict.fromkeys(record["classes"])
            used.update(item["class"] for view in record["views"] for item in view["objects"])
        return {name: number for number, name in enumerate([*listed, *sorted(used - set(listed))], 1)}


class Format(Protocol):
    """Writes the files of one item. Each method that writes gives the names and the sizes of its files."""

    passes: tuple[str, ...]

    def __init__(self, folder: Folder, scene: Scene) -> None:
        """The scene may be changed after this."""

    def name_of(self, view: View, kind: str) -> str:
        """That of the picture, for "color", or of another pass."""

    def write_view(self, view: View, record: Json) -> dict[str, int]:
        """Writes what the format has beside the picture, and may add to the view's record. Any thread may call it."""

    @staticmethod
    def assemble(items: Finished) -> None:
        """Writes the files that list the items."""
