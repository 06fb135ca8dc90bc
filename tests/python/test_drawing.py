"""Pictures, passes and rays, against what the geometry says."""

import concurrent.futures
import re

import numpy as np
import pytest

import dewdrop

INSIDE = np.s_[8:24, 8:24]


def expected_ids():
    ids = np.zeros((32, 32), np.int32)
    ids[INSIDE] = 1
    return ids


@pytest.mark.parametrize("mode", ["realtime", "path", "photon"])
def test_each_mode_gives_colour_depth_and_ids(wall, device, mode):
    where = device if mode == "realtime" else "cpu"
    frame = dewdrop.render(wall, size=(32, 32), passes=["depth", "id"], mode=mode, samples=1, device=where)
    assert (frame["color"].dtype, frame["depth"].dtype, frame["id"].dtype) == (np.uint8, np.float32, np.int32)
    assert np.array_equal(frame["color"][[16, 2], [16, 2]] > 127, [[1, 0, 0, 1], [0, 0, 0, 1]])
    assert np.array_equal(frame["id"], expected_ids())
    assert frame["depth"] == pytest.approx(4 * expected_ids(), abs=1e-4)
    with pytest.raises(KeyError, match="passes"):
        frame["normal"]


def test_size_is_width_then_height(wall, device):
    frame = dewdrop.render(wall, size=(48, 32), passes=["normal", "radiance"], device=device)
    assert frame["color"].shape == frame["radiance"].shape == (32, 48, 4)
    assert frame["normal"][16, 24] == pytest.approx((0, 0, 1), abs=1e-3)


def test_motion_is_since_the_frame_before(wall):
    wall.objects[0].body = dewdrop.RigidBody(mass=0, velocity=(1, 0, 0))
    frame = dewdrop.render(wall, size=(32, 32), passes=["motion"], time=1, fps=2, mode="path", samples=1, device="cpu")
    assert frame["motion"][16, 20, :2] == pytest.approx((2, 0), abs=1e-3)


def test_a_texture_changed_in_place_is_drawn_anew(wall, device):
    pixels = np.full((4, 4, 3), (0, 255, 0), np.uint8)
    wall.objects[0].material = dewdrop.Material(color=1, unlit=True, color_texture=dewdrop.Texture(pixels))
    assert dewdrop.render(wall, size=(32, 32), device=device)["color"][16, 16, :3].argmax() == 1
    pixels[:] = (0, 0, 255)
    assert dewdrop.render(wall, size=(32, 32), device=device)["color"][16, 16, :3].argmax() == 2


def test_scenes_that_share_a_texture_upload_it_once(wall, device):
    renderer, kept = dewdrop.Renderer(device), []

    def growth_with(pixels):
        before = renderer.memory_in_use
        wall.objects[0].material = dewdrop.Material(color_texture=pixels)
        kept.append(dewdrop.Simulation(wall).snapshot())
        renderer.render(kept[-1], wall.render, size=(32, 32))
        return renderer.memory_in_use - before

    pixels = np.zeros((1024, 1024, 4), np.uint8)
    growth_with(pixels)
    assert growth_with(pixels) + pixels.nbytes <= growth_with(pixels.copy())


def test_a_stage_moves_objects_from_arrays(wall, device):
    stage = dewdrop.Stage()
    ids = stage.add_many(dewdrop.make_mesh("box"), np.array([[-2.0, 0, -4], [2, 0, -4]]))
    stage.move_many(ids, np.array([[2.0, 0, -4], [-2, 0, -4]]))
    stage.remove(ids[1])
    stage.add(dewdrop.make_mesh("sphere"), (0, 0, -4))
    snapshot = stage.snapshot(dewdrop.Camera(fov=90))
    frame = dewdrop.Renderer(device).render(snapshot, wall.render, size=(32, 32), passes=["id"])
    assert frame["id"][16, [8, 16, 24]].tolist() == [0, 3, 1]
    assert ids[0] in stage and ids[1] not in stage


def test_threads_take_turns_on_one_renderer(wall, device):
    def draw(distance):
        scene = dewdrop.Scene(wall.camera, objects=[dewdrop.Object(shape="box", position=(0, 0, -distance))])
        scene.render = wall.render
        return dewdrop.render(scene, size=(32, 32), passes=["depth"], device=device)["depth"][16, 16]

    with concurrent.futures.ThreadPoolExecutor(4) as pool:
        assert list(pool.map(draw, range(2, 10))) == pytest.approx(np.arange(2, 10) - 0.5, abs=1e-4)


def test_frames_are_saved_and_shown(wall, tmp_path):
    frame = dewdrop.render(wall, size=(32, 24), passes=["depth"], mode="path", samples=1, device="cpu")
    frame.save(tmp_path / "a.png")
    frame.save(tmp_path / "a.exr")
    (tmp_path / "notebook.png").write_bytes(frame._repr_png_())
    assert np.array_equal(dewdrop.load_bitmap(tmp_path / "a.png"), frame["color"])
    assert np.array_equal(dewdrop.load_bitmap(tmp_path / "notebook.png"), frame["color"])
    assert np.array_equal(dewdrop.load_image(tmp_path / "a.exr"), frame["radiance"])
    assert np.array_equal(dewdrop.load_image(tmp_path / "a.exr", "depth"), frame["depth"])


def test_progress_can_stop_a_tracer_or_fail_it(wall):
    tracer, snapshot = dewdrop.Tracer("cpu"), dewdrop.Simulation(wall).snapshot()
    endless = {"size": (64, 64), "samples": 2**24}
    assert tracer.render(snapshot, on_progress=lambda _: False, **endless)["color"].shape == (64, 64, 4)
    with pytest.raises(dewdrop.Error, match="callback"):
        tracer.render(snapshot, on_progress=lambda _: tracer.render(snapshot), **endless)


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"size": 64}, TypeError, "width, height"),
        ({"size": (0, 8)}, ValueError, "at least"),
        ({"size": (8, 10**6)}, dewdrop.Error, "16"),
        ({"passes": "depth"}, TypeError, "list"),
        ({"passes": ["deep"]}, ValueError, "'deep' is not one of 'depth'"),
        ({"mode": "fast"}, ValueError, "realtime"),
        ({"spp": 4}, TypeError, "has no spp; it has .*samples"),
        ({"camera": "left"}, dewdrop.Error, "left"),
    ],
)
def test_bad_options_are_named(wall, device, options, error, message):
    with pytest.raises(error, match=message):
        dewdrop.render(wall, device=device, **options)


def test_rays_through_pixels_meet_the_wall_where_it_is(wall):
    snapshot = dewdrop.Simulation(wall).snapshot(aspect=1)
    projector, caster = dewdrop.Projector(snapshot.camera, (32, 32)), dewdrop.RayCaster(snapshot)
    pixels = np.stack(np.meshgrid(range(32), range(32)), axis=-1)
    hits = caster.closest_hits(*projector.rays(pixels))
    assert np.array_equal(hits["id"], expected_ids())
    assert np.array_equal(np.isinf(hits["distance"]), expected_ids() == 0)
    assert hits["position"][INSIDE] == pytest.approx(projector.unproject(pixels[INSIDE], 4), abs=1e-5)
    assert caster.any_hits((0, 0, 0), (0, 0, -1), far=[3.9, 4.1]).tolist() == [False, True]
    assert caster.closest_hits(np.empty((0, 3)), (0, 0, 1))["position"].shape == (0, 3)


def test_integers_are_saved_as_integers_or_not_at_all(wall, tmp_path):
    frame = dewdrop.render(wall, size=(8, 8), passes=iter(["id", "depth"]), mode="path", samples=1, device="cpu")
    frame.save(tmp_path / "a.exr")
    # In an EXR's list of channels, a name is followed by its type: 0 for integers and 2 for floats.
    types = dict(re.findall(rb"(id|depth)[.\w]*\0(.)\0\0\0", (tmp_path / "a.exr").read_bytes()))
    assert types == {b"id": b"\0", b"depth": b"\2"}
    assert np.array_equal(dewdrop.load_image(tmp_path / "a.exr", "id"), frame["id"])
    with pytest.raises(TypeError, match="only an EXR"):
        dewdrop.save_image(tmp_path / "millimetres.png", (1000 * frame["depth"]).astype(np.uint16))
