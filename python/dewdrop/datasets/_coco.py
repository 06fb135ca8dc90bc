"""COCO's format for detection, instance segmentation and keypoints."""

from collections.abc import Iterable, Iterator
from typing import IO

from .._structs import Scene
from ._folder import Folder, Json, json_bytes
from ._format import Finished, View


def _views(items: Finished) -> Iterator[tuple[int, Json]]:
    return ((index, view) for index, record in items for view in record["views"])


def _images(items: Finished) -> Iterator[Json]:
    for number, (index, view) in enumerate(_views(items), 1):
        width, height = view["size"]
        image = {"id": number, "file_name": view["file"], "width": width, "height": height}
        yield image | {"item": index, "camera": view["camera"]}


def _keypoints(item: Json, size: list[int]) -> Json:
    points = [
        point if 0 <= point[0] <= size[0] and 0 <= point[1] <= size[1] else [0, 0, 0] for _, *point in item["joints"]
    ]
    return {"keypoints": sum(points, []), "num_keypoints": sum(point[2] > 0 for point in points)}


def _annotations(items: Finished, categories: dict[str, Json]) -> Iterator[Json]:
    """A category takes the names of its keypoints from the first of its objects that has joints."""
    number = 0
    for image_id, (_, view) in enumerate(_views(items), 1):
        for item in view["objects"]:
            visible, whole, category = item["visible"], item["whole"], categories[item["class"]]
            if visible["pixels"] == 0:
                continue
            number += 1
            names = [joint[0] for joint in item["joints"]]
            if names and "keypoints" not in category:
                category |= {"keypoints": names, "skeleton": []}
            has_keypoints = names == category.get("keypoints")
            yield {
                "id": number,
                "image_id": image_id,
                "category_id": category["id"],
                "iscrowd": 0,
                "area": visible["pixels"],
                "bbox": visible["box"],
                "segmentation": {"size": view["size"][::-1], "counts": visible["counts"]},
                "amodal_bbox": whole["box"],
                "amodal_segmentation": {"size": view["size"][::-1], "counts": whole["counts"]},
                "visible_share": visible["pixels"] / whole["pixels"],
                **{key: item[key] for key in ("name", "copy", "instance", "position", "rotation", "scale", "box_3d")},
                **(_keypoints(item, view["size"]) if has_keypoints else {}),
            }


def _write_list(file: IO[bytes], key: str, entries: Iterable[Json]) -> None:
    """Entry by entry, so that memory does not grow with the dataset."""
    file.write(b",\n" + json_bytes(key) + b": [")
    for number, entry in enumerate(entries):
        file.write((b",\n" if number else b"\n") + json_bytes(entry))
    file.write(b"\n]")


class Coco:
    passes: tuple[str, ...] = ()

    def __init__(self, folder: Folder, scene: Scene) -> None:
        pass

    def name_of(self, view: View, kind: str) -> str:
        stem = f"{view.index:06}_{view.number:03}"
        return f"images/{stem}.png" if kind == "color" else f"{kind}/{stem}.npy"

    def write_view(self, view: View, record: Json) -> dict[str, int]:
        return {}

    @staticmethod
    def assemble(items: Finished) -> None:
        categories = {name: {"id": id, "name": name, "supercategory": ""} for name, id in items.class_ids.items()}
        with items.folder.create("annotations.json") as file:
            file.write(b'{"info": {"description": "Rendered by Dewdrop"}, "licenses": []')
            _write_list(file, "images", _images(items))
            _write_list(file, "annotations", _annotations(items, categories))
            _write_list(file, "categories", categories.values())
            file.write(b"}\n")
