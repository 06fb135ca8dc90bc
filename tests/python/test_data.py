"""Scenes as Python's own data: what is changed is drawn, and what is wrong is named."""

import copy
import dataclasses
import gc
import pickle
import re

import numpy as np
import pytest

import dewdrop


def distance_ahead(scene):
    return dewdrop.RayCaster(dewdrop.Simulation(scene).snapshot()).closest_hits((0, 0, 0), (0, 0, -1))["distance"]


def triangle(z):
    return dewdrop.Mesh(positions=np.array([[-1, -1, z], [1, -1, z], [0, 1, z]], float), indices=[[0, 1, 2]])


def test_defaults_are_those_of_the_engine(tmp_path):
    (tmp_path / "plain.toml").write_text('[[object]]\nshape = "box"\nmaterial = {}\nbody = {}\n[[light]]\n')
    scene = dewdrop.load_scene(tmp_path / "plain.toml")
    thing = scene.objects[0]
    for value in (
        scene.camera,
        scene.render,
        scene.physics,
        scene.environment,
        thing.material,
        thing.body,
        thing.shape,
    ):
        assert repr(value) == f"{type(value).__name__}()"


def test_a_loaded_scene_draws_as_its_pickled_copy(examples):
    scene = dewdrop.load_scene(examples / "finishes.toml")
    pictures = [
        dewdrop.render(each, size=(24, 16), mode="path", samples=2, device="cpu")["radiance"]
        for each in (scene, pickle.loads(pickle.dumps(scene)), copy.deepcopy(scene))
    ]
    assert pictures[0][..., :3].std() > 0.01
    assert np.array_equal(pictures[0], pictures[1]) and np.array_equal(pictures[0], pictures[2])


def test_an_object_stays_itself_while_its_list_grows(wall):
    first = wall.objects[0]
    wall.objects.extend(dewdrop.Object(shape="sphere", position=(9, 9, 9)) for _ in range(100))
    first.position = np.array([0, 0, -8])
    first.shape.size = 1
    assert distance_ahead(wall) == pytest.approx(7.5)


def test_changes_deep_in_a_model_that_was_used_before_are_seen(wall):
    mesh = triangle(-2)
    model = dewdrop.make_model(mesh)
    wall.objects.append(dewdrop.Object(model=model))
    assert distance_ahead(wall) == pytest.approx(2)
    mesh.positions[:, 2] = -1
    assert distance_ahead(wall) == pytest.approx(1)
    model.nodes[0].position = (0, 0, -2)
    assert distance_ahead(wall) == pytest.approx(3)
    model.nodes[0].parts.clear()
    assert distance_ahead(wall) == pytest.approx(4)


def test_the_engines_arrays_refuse_changes_and_outlive_their_mesh():
    positions = dewdrop.make_mesh("sphere").positions
    gc.collect()
    assert np.linalg.norm(positions, axis=1) == pytest.approx(0.5, abs=1e-6)
    with pytest.raises(ValueError, match="read-only"):
        positions[0] = 0


def test_a_model_passes_through_python_unchanged(tmp_path):
    walker = dewdrop.make_walker()
    dewdrop.save_model(tmp_path / "engine.dew", walker)
    dewdrop.save_model(tmp_path / "python.dew", copy.deepcopy(walker))
    assert (tmp_path / "engine.dew").read_bytes() == (tmp_path / "python.dew").read_bytes()


def test_what_was_loaded_once_is_shared(tmp_path):
    dewdrop.save_model(tmp_path / "part.glb", triangle(0))
    (tmp_path / "two.toml").write_text('[[object]]\nmodel = "part.glb"\n' * 2)
    first, second = dewdrop.load_scene(tmp_path / "two.toml").objects
    assert first.model is second.model


def test_rotations_agree_with_a_scene_file(tmp_path):
    (tmp_path / "turned.toml").write_text('[[object]]\nshape = "box"\nrotation = [10, 70, -130]\n')
    assert dewdrop.load_scene(tmp_path / "turned.toml").objects[0].rotation == pytest.approx(
        dewdrop.euler([10, 70, -130])
    )
    assert dewdrop.axis_angle((0, 2, 0), 70) == pytest.approx(dewdrop.euler([0, 70, 0]))


def test_a_camera_made_by_look_at_has_its_target_in_the_middle():
    for position in np.random.default_rng(0).normal(size=(20, 3)):
        camera = dewdrop.Camera(position, dewdrop.quaternion_of(dewdrop.look_at(position, (1, 2, 3))))
        middle, above = dewdrop.Projector(camera, (65, 65)).project([(1, 2, 3), (1, 2.1, 3)])
        assert middle == pytest.approx((32, 32)) and above[0] == pytest.approx(32) and above[1] < 32


@pytest.mark.parametrize(
    ("changes", "error", "message"),
    [
        ({"position": (1, 2)}, ValueError, "Scene.objects[0].position: expected 3 numbers"),
        ({"position": "up"}, TypeError, "Scene.objects[0].position: expected numbers, not str"),
        ({"rotation": np.eye(4)}, ValueError, "three angles or a 3x3 matrix"),
        ({"rotation": np.diag([1, 2, 3])}, ValueError, "rotation: the matrix must be a rotation"),
        ({"rotation": np.diag([1, 1, -1])}, ValueError, "no scale or mirroring"),
        ({"shape": "torus"}, ValueError, "shape.type: 'torus' is not one of 'box', 'sphere'"),
        ({"model": "sofa.glb"}, TypeError, "model: expected a Model, not str"),
        ({"name": 7}, TypeError, "name: 7 is not a str"),
        ({"copies": np.zeros((2, 5))}, ValueError, "3, 7 or 10 columns"),
        ({"material": dewdrop.Material(color_texture=np.ones((2, 2, 3)))}, TypeError, "uint8, not float64"),
        ({"material": dewdrop.Material(color_texture=dewdrop.Texture("a.png"))}, TypeError, "load_bitmap()"),
        ({"model": dewdrop.Mesh([0, 1, -1], np.eye(3))}, ValueError, "mesh.indices: -1 is not from 0"),
        ({"model": dewdrop.Mesh([0, 1, 3], np.eye(3))}, dewdrop.Error, "index"),
        ({"model": dewdrop.Mesh([0, 1, 2], np.eye(2))}, ValueError, "positions: expected an array of shape (n, 3)"),
        ({"model": dewdrop.Model([dewdrop.Node(parts=[dewdrop.Part()])])}, dewdrop.Error, "mesh"),
        ({"position": (0, np.nan, 0)}, dewdrop.Error, "finite"),
    ],
)
def test_a_bad_value_is_named(wall, changes, error, message):
    wall.objects[0] = dataclasses.replace(wall.objects[0], **changes)
    with pytest.raises(error, match=re.escape(message)):
        distance_ahead(wall)


def test_a_misspelt_field_is_refused():
    with pytest.raises(AttributeError):
        dewdrop.Object().postion = (1, 2, 3)


def test_a_missing_file_is_named_even_if_its_name_is_not_utf8(tmp_path):
    with pytest.raises(dewdrop.Error, match="caf\udce9.glb"):
        dewdrop.load_model(tmp_path / "caf\udce9.glb")


def test_warnings_point_at_the_caller(tmp_path):
    (tmp_path / "a.obj").write_text("mtllib absent.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    with pytest.warns(dewdrop.DewdropWarning, match="absent.mtl") as caught:
        dewdrop.load_model(tmp_path / "a.obj")
    assert caught[0].filename == __file__
