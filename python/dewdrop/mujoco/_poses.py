"""Reads poses from a list of MjData, or from the batched data of MJX or MuJoCo Warp."""

from collections.abc import Sequence
from typing import Any

import mujoco
import numpy as np

from .._data import Array
from .._tensor import to_host


def _has(data: Any, name: str) -> bool:
    return isinstance(data, Sequence) or hasattr(data, name)


def field(data: Any, name: str) -> Any:
    """On whatever device it is."""
    return np.stack([getattr(each, name) for each in data]) if isinstance(data, Sequence) else getattr(data, name)


def on_host(data: Any, name: str, *shape: int) -> Array:
    """With a first axis for the worlds."""
    return to_host(field(data, name)).reshape(-1, *shape)


def geom_rotations(data: Any) -> Any:
    """As a batch takes them, on the device where they are."""
    if _has(data, "geom_xmat"):
        matrices = field(data, "geom_xmat")
        is_flat = isinstance(matrices, np.ndarray) and matrices.shape[-1] == 9
        return matrices.reshape(*matrices.shape[:-1], 3, 3) if is_flat else matrices

    # MuJoCo Warp has only quaternions, with w first.
    import warp

    w_first = data.geom_xquat.view(warp.float32)
    w_last = warp.empty_like(w_first)
    warp.copy(w_last[:, :, :3], w_first[:, :, 1:])
    warp.copy(w_last[:, :, 3:], w_first[:, :, :1])
    return w_last


def lights(model: mujoco.MjModel, data: Any) -> tuple[Array, Array]:
    """Their positions and directions, [worlds, lights, 3]."""
    if _has(data, "light_xpos"):
        return on_host(data, "light_xpos", model.nlight, 3), on_host(data, "light_xdir", model.nlight, 3)

    # MJX does not place lights, so this does as mj_camlight() would.
    modes = mujoco.mjtCamLight
    bodies, mode = model.light_bodyid, model.light_mode[:, None]
    origins, centers = (on_host(data, name, model.nbody, 3) for name in ("xpos", "subtree_com"))
    axes = on_host(data, "xmat", model.nbody, 3, 3)[:, bodies]
    positions = np.select(
        [mode == modes.mjCAMLIGHT_TRACK, mode == modes.mjCAMLIGHT_TRACKCOM],
        [origins[:, bodies] + model.light_pos0, centers[:, bodies] + model.light_poscom0],
        origins[:, bodies] + (axes @ model.light_pos[..., None])[..., 0],
    )
    targets = model.light_targetbodyid
    directions = np.select(
        [mode == modes.mjCAMLIGHT_FIXED, mode == modes.mjCAMLIGHT_TARGETBODY, mode == modes.mjCAMLIGHT_TARGETBODYCOM],
        [(axes @ model.light_dir[..., None])[..., 0], origins[:, targets] - positions, centers[:, targets] - positions],
        model.light_dir0,
    )
    return positions, directions / np.linalg.norm(directions, axis=-1, keepdims=True)
