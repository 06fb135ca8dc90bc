"""What is kept of each picture until the dataset's lists are written. Frames are OpenCV's, and lengths metres."""

import dataclasses

import numpy as np

from .._rays import Projector
from .._rotations import rotation_matrix
from .._structs import Keypoint, ObjectRecord
from ._folder import Json
from ._format import View
from ._masks import box_of, encode_mask


def _keypoint(joint: Keypoint) -> list[float]:
    """As COCO has it: from the picture's corner, then 0 for none, 1 for hidden or 2 for visible."""
    return [0, 0, 0] if joint.pixel is None else [joint.pixel[0] + 0.5, joint.pixel[1] + 0.5, 1 + joint.is_visible]


def _describe_object(item: ObjectRecord, size: tuple[int, int]) -> Json:
    return {
        "name": item.name,
        "copy": item.copy,
        "instance": item.instance_id,
        "class": item.class_name,
        "position": item.pose.position,
        "rotation": rotation_matrix(item.pose.rotation).tolist(),
        "scale": item.pose.scale,
        "box_3d": [item.box.min, item.box.max],
        **{
            key: {"pixels": mask.count, "box": box_of(mask), "counts": encode_mask(mask, size)}
            for key, mask in (("visible", item.visible), ("whole", item.whole))
        },
        "joints": [[joint.name, *_keypoint(joint)] for joint in item.joints],
    }


def describe_view(view: View, file: str) -> Json:
    camera = view.camera
    lens = Projector(camera, view.size).intrinsics
    to_camera = (rotation_matrix(camera.rotation) * [1, -1, -1]).T
    distortion = dataclasses.astuple(camera.distortion)
    return {
        "file": file,
        "size": view.size,
        "camera": {
            "projection": "orthographic" if camera.ortho_height > 0 else camera.projection,
            "intrinsics": [lens.fx, lens.fy, lens.cx, lens.cy],
            "distortion": [distortion[i] for i in (0, 1, 4, 5)] if camera.projection == "fisheye" else distortion,
            "world_to_camera": np.column_stack([to_camera, -to_camera @ camera.position]).tolist(),
        },
        "objects": [_describe_object(item, view.size) for item in view.objects],
    }
