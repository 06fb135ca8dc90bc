"""The scene of the batch benchmark: a Franka on a table with five scans, under a sun."""

import tarfile
import tempfile
from pathlib import Path

import mujoco
import numpy as np

import dewdrop

SCANS = ["scissors/model.obj", "magnifier/model.obj", "wagon/model.obj", "gelatin.ply", "wagon/model.obj"]


def _add_scan(spec: mujoco.MjSpec, name: str, path: Path) -> None:
    part = next(part for node in dewdrop.load_model(path).nodes for part in node.parts)
    assert part.mesh and part.material
    positions = np.asarray(part.mesh.positions)
    positions = positions - (*positions[:, :2].mean(axis=0), positions[:, 2].min())
    mesh = spec.add_mesh(name=name, uservert=positions.ravel(), userface=np.ravel(np.asarray(part.mesh.indices)))
    mesh.inertia = mujoco.mjtMeshInertia.mjMESH_INERTIA_SHELL
    material = spec.add_material(name=name, rgba=(0.8, 0.25, 0.2, 1))
    if (image := part.material.color_texture.image) is not None:
        mesh.usertexcoord = np.ravel(np.asarray(part.mesh.uvs))
        texture = spec.add_texture(name=name, type=mujoco.mjtTexture.mjTEXTURE_2D, nchannel=3)
        texture.height, texture.width, texture.data = *image.shape[:2], image[..., :3].tobytes()
        material.textures[mujoco.mjtTextureRole.mjTEXROLE_RGB], material.rgba = name, (1, 1, 1, 1)
    body = spec.worldbody.add_body(mocap=True)
    body.add_geom(type=mujoco.mjtGeom.mjGEOM_MESH, meshname=name, material=name, contype=0, conaffinity=0)


def make_model(data: Path, size: int, shadow_size: int) -> mujoco.MjModel:
    """`data` holds the folders robots and scans. `shadow_size` is for MuJoCo's own renderer."""
    with tempfile.TemporaryDirectory() as folder, tarfile.open(data / "robots/franka_emika_panda.tar.xz") as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)
        archive.extractall(folder)
        spec = mujoco.MjSpec.from_file(f"{folder}/franka_emika_panda/panda.xml")
        for light in spec.lights:
            spec.delete(light)
        world, box, plane = spec.worldbody, mujoco.mjtGeom.mjGEOM_BOX, mujoco.mjtGeom.mjGEOM_PLANE
        world.add_geom(type=box, size=(0.7, 0.6, 0.03), pos=(0.3, 0, -0.03), rgba=(0.7, 0.55, 0.4, 1))
        world.add_geom(type=plane, size=(6, 6, 1), pos=(0, 0, -0.7), rgba=(0.5, 0.55, 0.6, 1))
        sun = world.add_light(type=mujoco.mjtLightType.mjLIGHT_DIRECTIONAL, pos=(-0.6, -1, 2), dir=(0.3, 0.5, -1))
        sun.diffuse, sun.ambient = (0.7,) * 3, (0.35,) * 3
        x, y, z, w = dewdrop.quaternion_of(dewdrop.look_at((1.4, -0.8, 0.9), (0.2, 0, 0.3), up=(0, 0, 1)))
        world.add_camera(pos=(1.4, -0.8, 0.9), quat=(w, x, y, z), fovy=50)
        for number, scan in enumerate(SCANS):
            _add_scan(spec, f"scan{number}", data / "scans" / scan)
        spec.visual.headlight.active = 0
        spec.visual.global_.offwidth = spec.visual.global_.offheight = size
        spec.visual.quality.offsamples, spec.visual.quality.shadowsize = 0, shadow_size
        spec.stat.extent, spec.stat.center = 1.5, (0.3, 0, 0.3)
        return spec.compile()


def pose(model: mujoco.MjModel, data: mujoco.MjData, seed: int) -> None:
    """Every joint anywhere in its range, and the scans anywhere on the table."""
    random = np.random.default_rng(seed)
    data.qpos = random.uniform(*model.jnt_range.T)
    data.mocap_pos = random.uniform((0.25, -0.45, 0), (0.85, 0.45, 0), (model.nmocap, 3))
    data.mocap_quat = np.roll(dewdrop.axis_angle((0, 0, 1), random.uniform(0, 360, model.nmocap)), 1, axis=-1)
    mujoco.mj_kinematics(model, data)
    mujoco.mj_comPos(model, data)
    mujoco.mj_camlight(model, data)
