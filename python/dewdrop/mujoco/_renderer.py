"""The stand-in for mujoco.Renderer."""

import math
from collections import defaultdict
from typing import Any, Self

import mujoco
import numpy as np

from .. import _drawing
from .._data import Array
from .._rotations import quaternion_of
from .._simulation import Stage
from .._structs import DisplayOptions, RenderOptions, Snapshot
from . import _view
from ._geoms import Assets, Geom


class _Layout:
    """Keeps a stage in step with an MjvScene. Only geoms that are new or look different are made again."""

    def __init__(self, assets: Assets, *, with_looks: bool) -> None:
        self.stage = Stage()
        self._assets = assets
        self._with_looks = with_looks
        self._ids: dict[Geom, list[int]] = {}

    def update(self, scene: mujoco.MjvScene, geoms: list[mujoco.MjvGeom]) -> list[int]:
        """Gives the id of each geom on the stage."""
        positions = np.reshape([geom.pos for geom in geoms], (-1, 3))
        axes = np.reshape([geom.mat for geom in geoms], (-1, 3, 3))
        if not (np.isfinite(positions).all() and np.isfinite(axes).all()):
            raise ValueError("the pose of a geom is not finite")
        is_behind = ((scene.camera[0].pos - positions) * axes[:, :, 2]).sum(axis=1) < 0
        keys = [self._key(geom, behind) for geom, behind in zip(geoms, is_behind, strict=True)]

        spare, self._ids = self._ids, defaultdict(list)
        ids = []
        try:
            for geom, key in zip(geoms, keys, strict=True):
                if key.deforms:
                    ids.append(self.stage.add(self._assets.deformed_model(key, geom, scene)))
                else:
                    ids.append(spare[key].pop(0) if spare.get(key) else self.stage.add(self._assets.model_of(key)))
                self._ids[key].append(ids[-1])
        finally:
            for unused in spare.values():
                for id in unused:
                    self.stage.remove(id)

        is_rigid = np.array([not key.deforms for key in keys], bool)
        poses = np.hstack([positions, quaternion_of(axes)])
        self.stage.move_many(np.array(ids, int)[is_rigid], poses[is_rigid])
        return ids

    def _key(self, geom: mujoco.MjvGeom, is_seen_from_behind: bool) -> Geom:
        key = Geom.of(geom, with_look=self._with_looks)
        if self._with_looks and is_seen_from_behind and key.type == mujoco.mjtGeom.mjGEOM_PLANE:
            *color, alpha = key.look.rgba
            return key._replace(look=key.look._replace(rgba=(*color, 0.3 * alpha)))
        return key


class Renderer:
    """Stands in for mujoco.Renderer, with the same methods and the same depth and segmentation. It needs no OpenGL.

    Colours are Dewdrop's own. Other keywords are the fields of RenderOptions, such as global_illumination=True.
    Text is not drawn, so `font_scale` is unused.
    """

    def __init__(
        self,
        model: mujoco.MjModel,
        height: int = 240,
        width: int = 320,
        max_geom: int = 10000,
        font_scale: object = None,
        *,
        device: str | int | _drawing.Device = "auto",
        **options: Any,
    ) -> None:
        if min(height, width) < 1:
            raise ValueError(f"the height and the width must be at least 1, not {height} and {width}")
        self._model = model
        self._size = width, height
        self._scene = mujoco.MjvScene(model, maxgeom=max_geom)
        self._scene_option = mujoco.MjvOption()
        self._mode = "color"
        plain = {"samples": 1, "global_illumination": False, "ambient_occlusion": False}
        self._options = RenderOptions(**{**plain, "display": DisplayOptions(tone_map="none"), **options})
        self._sky = _view.sky_of(model)
        # MuJoCo keeps an endless plane under the camera, and draws this much of it.
        assets = Assets(model, endless=1.05 * _view.far_plane(model))
        self._layouts = {looks: _Layout(assets, with_looks=looks) for looks in (False, True)}
        self._renderer = _drawing.Renderer(device)

    @property
    def model(self) -> mujoco.MjModel:
        return self._model

    @property
    def scene(self) -> mujoco.MjvScene:
        """What render() draws. Geoms may be added to it, or changed, after update_scene()."""
        return self._scene

    @property
    def height(self) -> int:
        return self._size[1]

    @property
    def width(self) -> int:
        return self._size[0]

    def enable_depth_rendering(self) -> None:
        self._mode = "depth"

    def disable_depth_rendering(self) -> None:
        self._mode = "color" if self._mode == "depth" else self._mode

    def enable_segmentation_rendering(self) -> None:
        self._mode = "id"

    def disable_segmentation_rendering(self) -> None:
        self._mode = "color" if self._mode == "id" else self._mode

    def update_scene(
        self,
        data: mujoco.MjData,
        camera: int | str | mujoco.MjvCamera = -1,
        scene_option: mujoco.MjvOption | None = None,
    ) -> None:
        """Takes the poses in `data`, and a camera by its id or name; -1 is the free camera."""
        _view.update_scene(self._model, data, camera, scene_option or self._scene_option, self._scene)

    def render(self, *, out: Array | None = None) -> Array:
        """Gives uint8 RGB [height, width, 3]; or float32 depth [height, width], with the far plane's for the
        background; or int32 [height, width, 2] of each object's id and mjtObj type, with -1 for the background.
        """
        if not self._layouts:
            raise RuntimeError("render cannot be called after close.")
        shape = (self.height, self.width, *{"color": [3], "depth": [], "id": [2]}[self._mode])
        if out is not None and out.shape != shape:
            raise ValueError(f"Expected `out.shape == {shape}`. Got `out.shape={out.shape}` instead.")
        pixels = self._draw_color() if self._mode == "color" else self._draw_pass()
        if out is None:
            return np.ascontiguousarray(pixels)
        np.copyto(out, pixels, casting="unsafe")
        return out

    def _snapshot(self, geoms: list[mujoco.MjvGeom]) -> tuple[Snapshot, list[int]]:
        camera = _view.camera_of(self._scene, self._size)
        layout = self._layouts[self._mode == "color"]
        ids = layout.update(self._scene, geoms)
        return layout.stage.snapshot(camera), ids

    def _draw_color(self) -> Array:
        flags = self._scene.flags
        snapshot, _ = self._snapshot(list(self._scene.geoms[: self._scene.ngeom]))
        sky = self._sky if flags[mujoco.mjtRndFlag.mjRND_SKYBOX] else None
        snapshot.lights, snapshot.environment = _view.lighting_of(self._model, self._scene, sky)
        shadows = self._options.shadows and bool(flags[mujoco.mjtRndFlag.mjRND_SHADOW])
        return self._renderer.render(snapshot, self._options, size=self._size, shadows=shadows)["color"][..., :3]

    def _draw_pass(self) -> Array:
        """As in MuJoCo, what is see-through counts as solid."""
        geoms = [geom for geom in self._scene.geoms[: self._scene.ngeom] if geom.segid >= 0]
        snapshot, ids = self._snapshot(geoms)
        options = RenderOptions(samples=1, detail_error=0, shadows=False, ambient_occlusion=False, view=1)
        options.global_illumination = options.read_picture = False
        # Pixels that are not square would be resampled. With a label among the passes, they are traced instead.
        lens = snapshot.camera.intrinsics
        passes = [self._mode, *["instance"] * (lens is not None and not math.isclose(lens.fx, lens.fy, rel_tol=1e-5))]
        frame = self._renderer.render(snapshot, options, size=self._size, passes=passes)
        if self._mode == "depth":
            return np.where(frame["depth"] > 0, frame["depth"], np.float32(_view.far_plane(self._model)))
        known = np.array([0, *ids])
        order = np.argsort(known)
        pairs = np.array([(-1, -1), *((geom.objid, geom.objtype) for geom in geoms)], np.int32)
        return np.asarray(pairs[order][np.searchsorted(known[order], frame["id"])])

    def close(self) -> None:
        """Lets go of the device."""
        self._layouts = {}
        self._renderer.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
