"""From the camera and the lights of an MjvScene to Dewdrop's."""

import math
from collections.abc import Sequence

import mujoco
import numpy as np

from .._data import Array
from .._rotations import look_at, quaternion_of
from .._srgb import to_linear
from .._structs import Camera, Environment, Intrinsics, Light
from . import _textures


def camera_number(model: mujoco.MjModel, camera: int | str) -> int:
    """-1 is the free camera."""
    if isinstance(camera, str):
        if (number := int(mujoco.mj_name2id(model, mujoco.mjtObj.mjOBJ_CAMERA, camera))) < 0:
            raise ValueError(f'The camera "{camera}" does not exist.')
        return number
    if not -1 <= camera < model.ncam:
        raise ValueError(f"The camera id {camera} is out of range [-1, {model.ncam}).")
    return camera


def empty_view(model: mujoco.MjModel) -> mujoco.MjvScene:
    """With room for the model's geoms, and for its tendons and markers."""
    return mujoco.MjvScene(model, maxgeom=model.ngeom + model.nsite + 10000)


def update_scene(
    model: mujoco.MjModel,
    data: mujoco.MjData,
    camera: int | str | mujoco.MjvCamera,
    option: mujoco.MjvOption,
    scene: mujoco.MjvScene,
) -> None:
    if not isinstance(camera, mujoco.MjvCamera):
        number = camera_number(model, camera)
        camera = mujoco.MjvCamera()
        mujoco.mjv_defaultFreeCamera(model, camera)
        if number >= 0:
            camera.type, camera.fixedcamid = mujoco.mjtCamera.mjCAMERA_FIXED, number
    mujoco.mjv_updateScene(model, data, option, None, camera, mujoco.mjtCatBit.mjCAT_ALL.value, scene)


def far_plane(model: mujoco.MjModel) -> float:
    return float(model.vis.map.zfar * model.stat.extent)


def pose_of(scene: mujoco.MjvScene) -> Array:
    """From the camera to the world."""
    eye = mujoco.mjv_averageCamera(scene.camera[0], scene.camera[1])
    if eye.frustum_near <= 0 or not np.any(eye.forward):
        raise ValueError("the camera has no pose: call mujoco.mj_forward(), and then update_scene()")
    pose = look_at(0, eye.forward, eye.up)
    pose[:3, 3] = eye.pos
    return pose


def camera_of(scene: mujoco.MjvScene, size: Sequence[int]) -> Camera:
    eye = mujoco.mjv_averageCamera(scene.camera[0], scene.camera[1])
    camera = Camera(tuple(eye.pos.tolist()), tuple(quaternion_of(pose_of(scene)).tolist()))
    near, height = eye.frustum_near, eye.frustum_top - eye.frustum_bottom
    camera.near, camera.far = near, eye.frustum_far
    if eye.orthographic:
        camera.ortho_height = height
    elif eye.frustum_width:
        fx, fy = size[0] * near / (2 * eye.frustum_width), size[1] * near / height
        cx, cy = size[0] / 2 - eye.frustum_center * fx / near, eye.frustum_top * fy / near
        camera.intrinsics = Intrinsics(fx, fy, cx - 0.5, cy - 0.5, *size)
    else:
        camera.fov = math.degrees(2 * math.atan(height / 2 / near))
    return camera


def sky_of(model: mujoco.MjModel) -> Array | None:
    skies = np.flatnonzero(model.tex_type == mujoco.mjtTexture.mjTEXTURE_SKYBOX)
    return _textures.sky_panorama(_textures.pixels_of(model, skies[0])) if len(skies) else None


def drawn_lights(scene: mujoco.MjvScene) -> list[mujoco.MjvLight]:
    return [light for light in scene.lights[: scene.nlight] if light.type != mujoco.mjtLightType.mjLIGHT_IMAGE]


def _light(model: mujoco.MjModel, source: mujoco.MjvLight, gain: float) -> Light:
    direction = source.dir / max(float(np.linalg.norm(source.dir)), 1e-9)
    light = Light("directional", np.maximum(source.diffuse, 0), math.pi * gain, source.pos.tolist(), direction)
    light.shadows = bool(source.castshadow)
    if source.type == mujoco.mjtLightType.mjLIGHT_DIRECTIONAL:
        return light

    # MuJoCo's light need not fade with distance, but a real one does. The two are made to agree at the model's centre.
    distance = max(float(np.linalg.norm(source.pos - model.stat.center)), model.stat.extent / 2)
    light.intensity *= distance**2 / max(float(source.attenuation @ [1, distance, distance**2]), 1e-6)
    light.type = "point"
    if source.type == mujoco.mjtLightType.mjLIGHT_SPOT and source.cutoff <= 90:
        # This cone is half as bright at the angle where the cosine to the power of the exponent is.
        fading = math.degrees(math.acos(max(1 - 2.37 / max(source.exponent, 1e-6), -1)))
        light.type, light.outer_angle = "spot", max(min(source.cutoff, fading), 0.1)
        light.inner_angle = 0.95 * light.outer_angle * max(1 - light.outer_angle / fading, 0)
    return light


def lighting_of(model: mujoco.MjModel, scene: mujoco.MjvScene, sky: Array | None) -> tuple[list[Light], Environment]:
    """MuJoCo adds up its lights as a screen shows them, and these add up linearly.

    They are scaled so that a usual surface is as bright as there, both in the light and in shadow.
    """
    sources = drawn_lights(scene)
    ambient = np.sum([light.ambient for light in sources], axis=0) if sources else np.full(3, 0.3)
    usual_cosine, least = 0.7, 1e-6
    fill, key = (
        usual_cosine * sum(float(np.mean(light.diffuse)) for light in sources if bool(light.castshadow) == casts)
        for casts in (False, True)
    )
    fill += float(np.mean(ambient))
    shaded, lit = to_linear([fill, fill + key]).tolist()
    fill_gain = shaded / max(fill, least)
    key_gain = max((lit - shaded) / max(key, least), fill_gain / 2)
    environment = Environment(np.maximum(ambient, 0) * fill_gain, backdrop=0)
    lights = [_light(model, source, key_gain if source.castshadow else fill_gain) for source in sources]
    if sky is not None:
        # A sky lights the scene too, in place of the ambient light. The others give up as much, in its colour.
        environment = Environment(1, sky)
        for light in lights:
            light.color = light.color * np.maximum(1 - sky[::16, ::16].mean(axis=(0, 1)) / max(lit, least), 0.6)
    return lights, environment
