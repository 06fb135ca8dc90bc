"""A 3D engine for machines with or without a GPU: scenes, physics, real-time and traced pictures, as NumPy arrays.

    scene = dewdrop.load_scene("room.toml")
    frame = dewdrop.render(scene, size=(640, 480), passes=["depth"])
    frame["color"], frame["depth"]

Units are metres, seconds and kilograms, with Y up. Colours are linear, and rotations are quaternions as x, y, z, w.
"""

import dewdrop_launcher as _launcher

from . import _native, physics as physics
from ._batch import Batch as Batch, spinning_lidar as spinning_lidar
from ._content import (
    bake_access as bake_access,
    compile_shader as compile_shader,
    height_at as height_at,
    load_model as load_model,
    load_scene as load_scene,
    load_shader as load_shader,
    load_terrain as load_terrain,
    make_crowd as make_crowd,
    make_emitter as make_emitter,
    make_mesh as make_mesh,
    make_model as make_model,
    make_terrain as make_terrain,
    make_walker as make_walker,
    save_model as save_model,
    with_joints as with_joints,
    with_trajectory as with_trajectory,
    with_variant as with_variant,
)
from ._drawing import Device as Device, Renderer as Renderer, Tracer as Tracer, list_devices as list_devices
from ._errors import DewdropWarning as DewdropWarning, Error as Error
from ._frame import Frame as Frame, Results as Results
from ._images import (
    Denoiser as Denoiser,
    compare_images as compare_images,
    develop as develop,
    load_bitmap as load_bitmap,
    load_image as load_image,
    save_image as save_image,
)
from ._rays import Projector as Projector, RayCaster as RayCaster
from ._render import render as render
from ._rotations import axis_angle as axis_angle, euler as euler, look_at as look_at, quaternion_of as quaternion_of
from ._simulation import (
    Simulation as Simulation,
    Stage as Stage,
    bounds_of as bounds_of,
    record_csv as record_csv,
    record_model as record_model,
)
from ._structs import *
from ._tensor import Tensor as Tensor

__version__ = _native.VERSION

_launcher.load_fallbacks()
