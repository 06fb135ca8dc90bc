"""BOP's format for the poses of rigid objects. Each item is one of its scenes, and lengths are millimetres."""

import itertools
import json
import math
import threading
import zlib
from collections.abc import Callable

import numpy as np

from .._data import Array
from .._errors import Error
from .._png import encode_png
from .._structs import ObjectRecord, Scene
from ._folder import STATE, Folder, Json, json_bytes
from ._format import Finished, View
from ._masks import box_of, picture_of
from ._rigid_model import RigidModel, painted

_DEEPEST = 65535
# The parts of models, which are named by their digests until every item is finished and their ids are known.
_PARTS = f"{STATE}/models"


def _scene_folder(index: int) -> str:
    return f"train_pbr/{index:06}"


def _depth_scale(depth: Array, objects: list[ObjectRecord]) -> float:
    """Millimetres to a step: 0.1 if all of the picture then fits, and else as few whole ones as hold the objects."""
    if depth.max() <= 0.1 * _DEEPEST:
        return 0.1
    farthest = 1.0
    for item in objects:
        reach = math.hypot(*np.abs([item.box.min, item.box.max]).max(axis=0) * item.pose.scale)
        farthest = max(farthest, 1000 * (item.pose.position[2] + reach))
    return float(math.ceil(min(farthest, depth.max()) / _DEEPEST))


def _scene_files(views: list[Json], object_ids: dict[tuple[str, str], int]) -> dict[str, list[object]]:
    def camera(view: Json) -> Json:
        (fx, fy, cx, cy), to_camera = view["camera"]["intrinsics"], np.array(view["camera"]["world_to_camera"])
        return {
            "cam_K": [fx, 0, cx, 0, fy, cy, 0, 0, 1],
            "depth_scale": view["depth_scale"],
            "cam_R_w2c": to_camera[:, :3].ravel().tolist(),
            "cam_t_w2c": (1000 * to_camera[:, 3]).tolist(),
        }

    def pose(item: Json) -> Json:
        return {
            "obj_id": object_ids[item["class"], item["model"]],
            "cam_R_m2c": sum(item["rotation"], []),
            "cam_t_m2c": [1000 * value for value in item["position"]],
        }

    def info(item: Json) -> Json:
        visible, whole = item["visible"], item["whole"]
        return {
            "bbox_obj": whole["box"],
            "bbox_visib": visible["box"] if visible["pixels"] else [-1] * 4,
            "px_count_all": whole["pixels"],
            "px_count_valid": item["pixels_with_depth"],
            "px_count_visib": visible["pixels"],
            "visib_fract": visible["pixels"] / whole["pixels"],
        }

    return {
        "scene_camera": [camera(view) for view in views],
        "scene_gt": [[pose(item) for item in view["objects"]] for view in views],
        "scene_gt_info": [[info(item) for item in view["objects"]] for view in views],
    }


def _number_models(items: Finished) -> dict[tuple[str, str], tuple[int, str]]:
    """By class and shape: its id, and the colours that it first had. A class's first shape takes the class's id."""
    class_ids = dict(items.class_ids)
    spare_ids = itertools.count(len(class_ids) + 1)
    models: dict[tuple[str, str], tuple[int, str]] = {}
    for _, record in items:
        for item in (item for view in record["views"] for item in view["objects"]):
            if (item["class"], item["model"]) not in models:
                number = class_ids.pop(item["class"], 0) or next(spare_ids)
                models[item["class"], item["model"]] = number, item["colors"]
    return models


class Bop:
    passes: tuple[str, ...] = ("depth",)

    def __init__(self, folder: Folder, scene: Scene) -> None:
        classes = [crowd.class_name for crowd in scene.crowds] + [cloth.class_name for cloth in scene.cloths]
        if any(classes) or (scene.terrain and scene.terrain_class):
            raise Error("BOP is for rigid objects; give crowds, cloths and the terrain no class")
        self._folder = folder
        self._models = {
            id: RigidModel(item) for id, item in enumerate(scene.objects, 1) if item.class_name and item.visible
        }
        self._lock = threading.Lock()
        self._kept: dict[str, dict[str, int]] = {}

    def name_of(self, view: View, kind: str) -> str:
        folder = _scene_folder(view.index)
        return f"{folder}/rgb/{view.number:06}.png" if kind == "color" else f"{folder}/{kind}/{view.number:06}.npy"

    def write_view(self, view: View, record: Json) -> dict[str, int]:
        if record["camera"]["projection"] != "perspective" or any(record["camera"]["distortion"]):
            raise Error("BOP has only pinhole cameras with no distortion; use such a camera, or the format coco")
        folder = _scene_folder(view.index)
        millimetres = 1000 * view.passes["depth"].astype(float)
        millimetres[~((millimetres > 0) & (millimetres < np.inf))] = 0  # Noise may mark no reading in other ways.
        record["depth_scale"] = _depth_scale(millimetres, view.objects)
        steps = np.rint(millimetres / record["depth_scale"])
        depth = np.where(steps <= _DEEPEST, steps, 0).astype(np.uint16)
        files = self._folder.write(f"{folder}/depth/{view.number:06}.png", encode_png(depth))
        for number, (item, entry) in enumerate(zip(view.objects, record["objects"], strict=True)):
            whole = picture_of(item.whole, view.size)
            png = encode_png(whole)
            files |= self._folder.write(f"{folder}/mask/{view.number:06}_{number:06}.png", png)
            if item.visible.count < item.whole.count:
                png = encode_png(picture_of(item.visible, view.size))
            files |= self._folder.write(f"{folder}/mask_visib/{view.number:06}_{number:06}.png", png)
            left, top, width, height = box_of(item.whole)
            box = np.s_[top : top + height, left : left + width]
            entry["pixels_with_depth"] = int(np.count_nonzero(depth[box][whole[box] > 0]))
            files |= self._keep_model(item, entry)
        return files

    def _keep_model(self, item: ObjectRecord, entry: Json) -> dict[str, int]:
        model = self._models[item.object_id]
        scale = np.array([float(f"{value:.6g}") for value in item.pose.scale])
        entry["model"], entry["colors"] = model.key(scale), model.colors_key

        def shape_files() -> list[bytes]:
            ply, info = model.export(scale)
            return [ply, json_bytes(info)]

        shape = self._keep(entry["model"], ["ply", "json"], shape_files)
        return shape | self._keep(entry["colors"], ["colors"], lambda: [zlib.compress(model.colors, 1)])

    def _keep(self, key: str, endings: list[str], make: Callable[[], list[bytes]]) -> dict[str, int]:
        """Writes a file with each ending, unless some item has."""
        with self._lock:
            if key not in self._kept:
                names = [f"{_PARTS}/{key}.{ending}" for ending in endings]
                if not all((self._folder.root / name).exists() for name in names):
                    for name, contents in zip(names, make(), strict=True):
                        self._folder.write(name, contents)
                self._kept[key] = {name: (self._folder.root / name).stat().st_size for name in names}
            return self._kept[key]

    @staticmethod
    def assemble(items: Finished) -> None:
        folder, models = items.folder, _number_models(items)
        parts, infos = folder.root / _PARTS, {}
        for (class_name, shape), (number, colors_key) in sorted(models.items(), key=lambda entry: entry[1]):
            colors = zlib.decompress((parts / f"{colors_key}.colors").read_bytes())
            folder.write(f"models/obj_{number:06}.ply", painted((parts / f"{shape}.ply").read_bytes(), colors))
            infos[str(number)] = json.loads((parts / f"{shape}.json").read_bytes()) | {"class": class_name}
        folder.write("models/models_info.json", json_bytes(infos))
        for path in (folder.root / "models").glob("obj_[0-9]*.ply"):
            if path.stem[4:].lstrip("0") not in infos:
                path.unlink()
        object_ids = {key: number for key, (number, _) in models.items()}
        for index, record in items:
            for name, entries in _scene_files(record["views"], object_ids).items():
                folder.write(f"{_scene_folder(index)}/{name}.json", json_bytes(dict(enumerate(entries))))
        for _, record in itertools.islice(items, 1):
            view = record["views"][0]
            values = *view["camera"]["intrinsics"], *view["size"], view["depth_scale"]
            keys = "fx", "fy", "cx", "cy", "width", "height", "depth_scale"
            folder.write("camera.json", json_bytes(dict(zip(keys, values, strict=True))))
