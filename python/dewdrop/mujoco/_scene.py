"""A whole Scene from a compiled model."""

from collections.abc import Sequence

import mujoco

from .._rotations import quaternion_of
from .._structs import DisplayOptions, Model, Object, Scene, SceneCamera
from . import _view
from ._geoms import Assets, Geom


def spare_name(model: mujoco.MjModel, kind: mujoco.mjtObj, stem: str) -> str:
    """The stem after "#", or after as many as make a name that the model does not have."""
    name = f"#{stem}"
    return name if mujoco.mj_name2id(model, kind, name) < 0 else spare_name(model, kind, name)


def name_of(model: mujoco.MjModel, kind: mujoco.mjtObj, number: int) -> str:
    return mujoco.mj_id2name(model, kind, number) or spare_name(model, kind, str(number))


def at_rest(model: mujoco.MjModel) -> mujoco.MjData:
    data = mujoco.MjData(model)
    mujoco.mj_kinematics(model, data)
    mujoco.mj_comPos(model, data)
    mujoco.mj_camlight(model, data)
    return data


def scene_camera(name: str, view: mujoco.MjvScene, size: Sequence[int]) -> SceneCamera:
    camera = _view.camera_of(view, size)
    placed = SceneCamera(name=name, position=camera.position, rotation=camera.rotation, up=(0, 0, 1))
    placed.near, placed.far, placed.intrinsics = camera.near, camera.far, camera.intrinsics
    if camera.ortho_height > 0:
        placed.ortho_height = camera.ortho_height
    elif not camera.intrinsics:
        placed.fov = camera.fov
    return placed


def make_scene(
    model: mujoco.MjModel,
    data: mujoco.MjData | None = None,
    camera: int | str | mujoco.MjvCamera = -1,
    scene_option: mujoco.MjvOption | None = None,
    *,
    size: Sequence[int] = (640, 480),
) -> Scene:
    """The model's geoms, lights and sky as `data` has them, or else at rest, with Z up.

    There is an object for each geom, in order, so the id pass is the geom's id plus 1, and the class pass its body's.
    Geoms that `scene_option` hides are empty. `camera` becomes the scene's, and carries the headlight; the model's
    cameras are there by their names, or as "#0" and so on. `size` is the picture's (width, height).
    """
    data = at_rest(model) if data is None else data
    if not data.xmat.any():
        raise ValueError("the data has no poses: call mujoco.mj_forward() first")
    option = scene_option or mujoco.MjvOption()
    view = _view.empty_view(model)
    scene = Scene(studio_lighting=False, has_size=True)
    scene.render.width, scene.render.height = size
    scene.render.display = DisplayOptions(tone_map="none")
    for number in range(model.ncam):
        _view.update_scene(model, data, number, option, view)
        scene.other_cameras.append(scene_camera(name_of(model, mujoco.mjtObj.mjOBJ_CAMERA, number), view, size))
    _view.update_scene(model, data, camera, option, view)
    scene.camera = scene_camera("", view, size)
    scene.lights, scene.environment = _view.lighting_of(model, view, _view.sky_of(model))

    scene.classes = [name_of(model, mujoco.mjtObj.mjOBJ_BODY, body) for body in range(model.nbody)]
    rotations, nothing = quaternion_of(data.geom_xmat.reshape(-1, 3, 3)), Model()
    for number, body in enumerate(model.geom_bodyid):
        thing = Object(name_of(model, mujoco.mjtObj.mjOBJ_GEOM, number), nothing, class_name=scene.classes[body])
        thing.position, thing.rotation = tuple(data.geom_xpos[number].tolist()), tuple(rotations[number].tolist())
        scene.objects.append(thing)
    # A plane stays where it is, so it reaches far enough for a camera that roams.
    assets = Assets(model, endless=4 * _view.far_plane(model))
    models: dict[Geom, Model] = {}
    for geom in view.geoms[: view.ngeom]:
        if geom.objtype == mujoco.mjtObj.mjOBJ_GEOM and geom.category != mujoco.mjtCatBit.mjCAT_DECOR:
            key = Geom.of(geom)
            scene.objects[geom.objid].model = models[key] = models.get(key) or assets.model_of(key)
    return scene
