"""dewdrop.mujoco beside MuJoCo's own renderer."""

import contextlib
import os
import tarfile
import types
from pathlib import Path

import numpy as np
import pytest

import dewdrop

os.environ.setdefault("MUJOCO_GL", "egl" if any(device.is_gpu for device in dewdrop.list_devices()) else "osmesa")
mujoco = pytest.importorskip("mujoco")
pytest.importorskip("dewdrop.mujoco")

HEIGHT, WIDTH = 72, 96
SOFT = """
<mujoco>
  <worldbody>
    <flexcomp name="sheet" type="grid" count="4 4 1" spacing=".2 .2 .2" pos="0 0 .5" dim="2" radius=".01">
      <pin id="0 3"/><edge equality="true"/>
    </flexcomp>
    <flexcomp name="rope" type="grid" count="5 1 1" spacing=".2 .2 .2" pos="0 -.5 .5" dim="1" radius=".04">
      <pin id="0"/><edge equality="true"/>
    </flexcomp>
    <body name="bone" pos=".6 0 .3"><joint axis="0 1 0"/><geom size=".02" pos=".1 0 0"/></body>
  </worldbody>
  <deformable>
    <skin vertex=".5 0 .1  .9 0 .1  .6 0 .6" face="0 1 2">
      <bone body="bone" bindpos=".6 0 .3" bindquat="1 0 0 0" vertid="0 1 2" vertweight="1 1 1"/>
    </skin>
  </deformable>
</mujoco>
"""


def plainly_drawn(model):
    """Shadow maps are slow in software, and with multisampling a GPU's depth is not that of a pixel's centre."""
    model.vis.quality.shadowsize = model.vis.quality.offsamples = 0
    return model


@pytest.fixture(scope="module")
def model():
    return plainly_drawn(mujoco.MjModel.from_xml_path(str(Path(__file__).with_name("shapes.xml"))))


@contextlib.contextmanager
def both_renderers(model, device, height=HEIGHT, width=WIDTH):
    with (
        dewdrop.mujoco.Renderer(model, height, width, device=device, shadows=False) as ours,
        mujoco.Renderer(model, height, width) as theirs,
    ):
        yield ours, theirs


@pytest.fixture(scope="module")
def renderers(model, device):
    with both_renderers(model, device) as pair:
        yield pair


def posed(model, seed):
    data, random = mujoco.MjData(model), np.random.default_rng(seed)
    mujoco.mj_integratePos(model, data.qpos, random.uniform(-0.4, 0.4, model.nv), 1)
    data.mocap_pos += random.uniform(0, 0.2, data.mocap_pos.shape)
    mujoco.mj_forward(model, data)
    return data


def passes_of(renderer, *view):
    renderer.update_scene(*view)
    renderer.enable_depth_rendering()
    depth = renderer.render()
    renderer.enable_segmentation_rendering()
    segments = renderer.render()
    renderer.disable_segmentation_rendering()
    return depth, segments


def assert_agree(renderers, *view):
    (depth, segments), (their_depth, their_segments) = (passes_of(renderer, *view) for renderer in renderers)
    assert (depth.dtype, segments.dtype) == (their_depth.dtype, their_segments.dtype)
    assert (their_segments >= 0).mean() > 0.02
    assert (segments == their_segments).all(axis=-1).mean() >= 0.99
    assert np.isclose(depth, their_depth, rtol=1e-3).mean() >= 0.99


@pytest.mark.parametrize("camera", [-1, "front", "calibrated", "stretched", "parallel", "beneath", 5])
def test_depth_and_segmentation_agree(model, renderers, camera):
    assert_agree(renderers, posed(model, len(str(camera))), camera)


def test_options_and_changes_to_the_model_are_followed(model, renderers):
    option = mujoco.MjvOption()
    option.flags[mujoco.mjtVisFlag.mjVIS_JOINT] = True
    option.frame = mujoco.mjtFrame.mjFRAME_BODY
    option.sitegroup[:] = 0
    model.geom_size[2] *= 2
    try:
        assert_agree(renderers, posed(model, 0), "front", option)
    finally:
        model.geom_size[2] /= 2


def test_flexes_and_skins_agree(device):
    model = plainly_drawn(mujoco.MjModel.from_xml_string(SOFT))
    data = mujoco.MjData(model)
    with both_renderers(model, device) as renderers:
        for _ in range(2):
            mujoco.mj_step(model, data, 50)
            assert_agree(renderers, data)


def test_the_franka_agrees(shared, device, tmp_path):
    with tarfile.open(shared / "data/robots/franka_emika_panda.tar.xz") as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)
        archive.extractall(tmp_path)
    model = plainly_drawn(mujoco.MjModel.from_xml_path(str(tmp_path / "franka_emika_panda/scene.xml")))
    with both_renderers(model, device) as renderers:
        assert_agree(renderers, posed(model, 0))


def test_textures_lie_where_they_do_in_mujoco(model, device):
    with both_renderers(model, device, 240, 320) as renderers:
        geoms = [passes_of(renderer, posed(model, 0), "parallel")[1] for renderer in renderers][1]
        ours, theirs = (renderer.render() for renderer in renderers)
    assert (ours.shape, ours.dtype) == (theirs.shape, theirs.dtype)
    for geom in np.flatnonzero(model.geom_matid >= 0):
        is_shown = (geoms == (geom, mujoco.mjtObj.mjOBJ_GEOM)).all(axis=-1)
        assert np.corrcoef(ours[is_shown, 0], theirs[is_shown, 0])[0, 1] > 0.7, geom


def test_misuse_is_refused_as_in_mujoco(model, device):
    renderer = dewdrop.mujoco.Renderer(model, 8, 8, device=device)
    with pytest.raises(ValueError, match="does not exist"):
        renderer.update_scene(posed(model, 0), "absent")
    with pytest.raises(ValueError, match="update_scene"):
        renderer.render()
    with pytest.raises(ValueError, match="out.shape"):
        renderer.render(out=np.empty((8, 8)))
    renderer.close()
    with pytest.raises(RuntimeError, match="close"):
        renderer.render()


def test_a_batch_agrees_in_each_world(model, renderers, device):
    worlds, cameras = [posed(model, seed) for seed in range(2)], ["riding", "stretched", -1]
    batch = dewdrop.mujoco.Batch(model, 2, (WIDTH, HEIGHT), ["depth", "id"], cameras=cameras, device=device)
    images = {name: np.asarray(image) for name, image in batch.render(worlds).items()}
    only_geoms = mujoco.MjvOption()
    only_geoms.sitegroup[:] = only_geoms.tendongroup[:] = 0
    for world, camera in np.ndindex(2, len(cameras)):
        depth, segments = passes_of(renderers[1], worlds[world], cameras[camera], only_geoms)
        assert (images["id"][world, camera] - 1 == segments[..., 0]).mean() >= 0.99
        assert np.isclose(images["depth"][world, camera], depth * (segments[..., 0] >= 0), rtol=1e-3).mean() >= 0.99

    # MJX and MuJoCo Warp have one array for all the worlds.
    arrays = {name: np.array([getattr(data, name) for data in worlds]) for name in ("geom_xpos", "cam_xpos")}
    for name in ("geom_xmat", "cam_xmat"):
        arrays[name] = np.array([getattr(data, name).reshape(-1, 3, 3) for data in worlds])
    assert np.array_equal(batch.render(types.SimpleNamespace(**arrays))["color"], images["color"])


def test_names_that_look_like_numbers_are_kept_apart(device):
    model = mujoco.MjModel.from_xml_string("""
        <mujoco><worldbody>
          <camera name="#1"/><camera pos="0 0 3"/><camera name="#free"/>
          <body name="#2" pos="-.6 0 0"><freejoint/><geom name="#1" size=".5"/></body>
          <body pos=".6 0 0"><freejoint/><geom size=".5"/></body>
        </worldbody></mujoco>""")
    data = mujoco.MjData(model)
    with pytest.raises(ValueError, match="mj_forward"):
        dewdrop.mujoco.make_scene(model, data)
    mujoco.mj_forward(model, data)
    batch = dewdrop.mujoco.Batch(model, 1, (16, 16), ["id"], cameras=1, device=device)
    assert np.asarray(batch.render(data)["id"])[0, 0, 8, [4, 12]].tolist() == [1, 2]
    with pytest.raises(ValueError, match="camera_to_world"):
        batch.render(data, camera_to_world=np.eye(4))


def test_a_headlight_stays_with_a_camera_that_was_moved_once(device):
    model = mujoco.MjModel.from_xml_string("""
        <mujoco><worldbody>
          <camera pos="0 0 3"/>
          <body><freejoint/><geom size=".5"/><light diffuse="0 0 0" castshadow="false"/></body>
        </worldbody></mujoco>""")
    data = mujoco.MjData(model)
    mujoco.mj_forward(model, data)
    batch = dewdrop.mujoco.Batch(model, 2, (16, 16), device=device)
    from_above = np.asarray(batch.render(data)["color"]).astype(int)
    from_below = np.array([[1, 0, 0, 0], [0, -1, 0, 0], [0, 0, -1, -3], [0, 0, 0, 1.0]])
    batch.render(data, worlds=[1], camera_to_world=from_below[None])
    assert np.abs(np.asarray(batch.render(data)["color"]) - from_above)[:, 0, 8, 8].max() <= 3


def test_a_scene_can_be_traced_through_any_camera(model, renderers):
    data = posed(model, 0)
    scene = dewdrop.mujoco.make_scene(model, data, size=(WIDTH, HEIGHT))
    only_geoms = mujoco.MjvOption()
    only_geoms.sitegroup[:] = only_geoms.tendongroup[:] = 0
    for camera in ("", "stretched", "parallel"):
        frame = dewdrop.render(scene, camera=camera, passes=["id"], mode="path", samples=1, device="cpu")
        segments = passes_of(renderers[1], data, camera or -1, only_geoms)[1]
        assert (frame["id"] - 1 == segments[..., 0]).mean() >= 0.99


@pytest.mark.parametrize("mode", ["fixed", "track", "trackcom", "targetbody", "targetbodycom"])
def test_lights_are_placed_for_mjx_as_mujoco_places_them(mode):
    model = mujoco.MjModel.from_xml_string(f"""
        <mujoco><worldbody>
          <body pos="1 0 1"><freejoint/><geom size=".1" pos=".2 0 0"/>
            <light mode="{mode}" target="other" pos=".1 .2 1" dir="1 2 -3"/></body>
          <body name="other"><freejoint/><geom size=".1" pos="0 .3 0"/></body>
        </worldbody></mujoco>""")
    data = posed(model, 0)
    as_in_mjx = types.SimpleNamespace(xpos=data.xpos, xmat=data.xmat, subtree_com=data.subtree_com)
    positions, directions = dewdrop.mujoco._poses.lights(model, as_in_mjx)
    assert positions[0] == pytest.approx(data.light_xpos) and directions[0] == pytest.approx(data.light_xdir)
