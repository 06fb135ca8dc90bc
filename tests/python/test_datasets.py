import functools
import json
import os
import resource
import signal
import subprocess
import sys
import time
from pathlib import Path

import cv2
import numpy as np
import psutil
import pytest
from pycocotools import mask as coco_mask
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval

import dewdrop
from dewdrop import Object, Primitive, RigidBody, cluster, datasets
from dewdrop.datasets import _masks

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:pycocotools")

ODD_NAMES = ['../../up, "and" away', "/tmp/кружка\n杯"]
SIZE = (80, 60)
# The CPU's tracer starts at once, and has the same labels.
QUICK = {"size": SIZE, "mode": "path", "device": "cpu", "samples": 1, "bounces": 1}


def make(index, rng):
    shapes = Primitive("box", size=(0.1, 0.04, 0.06)), Primitive("cylinder", radius=0.03, height=0.05)
    parts = [Object(name, shape=shape, class_name=name) for name, shape in zip(ODD_NAMES, shapes, strict=True)] * 2
    parts[0] = Object(shape=shapes[0], class_name=ODD_NAMES[0], scale=(1, 2, -1))
    floor = Object(shape=Primitive("plane", size=3), body=RigidBody())
    parts = [datasets.vary_material(part, rng, recolor=1) for part in parts]
    for part in parts:
        part.body = RigidBody(angular_damping=10)  # Or they would roll out of the picture.
    scene = datasets.settle(datasets.drop(dewdrop.Scene(objects=[floor]), parts, rng, area=0.15))
    return datasets.place_cameras(datasets.vary_lights(scene, rng), rng, 2)


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def read(path):
    return json.loads(path.read_text())


@pytest.fixture(scope="module")
def bop(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bop")
    datasets.generate(make, 4, folder, "bop", color_noise=datasets.camera_noise, **QUICK)
    return folder


@pytest.fixture(scope="module")
def client():
    with cluster.local_client(2) as client:
        yield client


def test_masks_are_encoded_as_pycocotools_does():
    rng = np.random.default_rng(0)
    for share in [0, 1, *rng.random(40) ** 4]:
        height, width = rng.integers(1, 300, 2)
        left, top = rng.integers([width, height]) * rng.integers(2)
        picture = np.zeros((height, width), np.uint8, order="F")
        picture[top:, left:] = rng.random((height - top, width - left)) < share
        mask = dewdrop.PixelMask((left, top), (width - left, height - top), picture[top:, left:].ravel(), picture.sum())
        text = _masks.encode_mask(mask, (width, height))
        assert text == coco_mask.encode(picture)["counts"].decode()
        assert np.array_equal(_masks.decode_mask(text, (width, height)), picture)


def test_coco_scores_its_own_labels_at_one_and_they_match_the_picture(tmp_path, device):
    options = {"samples": 1, "global_illumination": False, "shadows": False, "ambient_occlusion": False}
    datasets.generate(make, 2, tmp_path / "set", size=SIZE, passes=["instance"], device=device, **options)
    assert os.listdir(tmp_path) == ["set"]
    coco = COCO(tmp_path / "set/annotations.json")
    assert [category["name"] for category in coco.dataset["categories"]] == sorted(ODD_NAMES)
    assert len(coco.imgs) == 4 and len(coco.anns) >= 12
    for annotation in coco.anns.values():
        name = Path(coco.imgs[annotation["image_id"]]["file_name"])
        assert cv2.imread(tmp_path / "set" / name).shape == (60, 80, 3)
        instances = np.load(tmp_path / "set/instance" / f"{name.stem}.npy")
        assert np.array_equal(coco.annToMask(annotation), instances == annotation["instance"])
        assert coco_mask.toBbox(annotation["segmentation"]).tolist() == annotation["bbox"]
    for kind in "bbox", "segm":
        scores = COCOeval(coco, coco.loadRes([item | {"score": 1} for item in coco.anns.values()]), kind)
        scores.evaluate(), scores.accumulate(), scores.summarize()
        assert scores.stats[0] == pytest.approx(1)


def read_ply(path):
    header, body = path.read_bytes().split(b"end_header\n", 1)
    count = int(header.split(b"element vertex ")[1].split()[0])
    vertices = np.frombuffer(body, "3<f4,3<f4,3u1", count)
    return vertices["f0"].astype(float), np.frombuffer(body, "u1,3<i4", offset=vertices.nbytes)["f1"]


def depth_of(points, triangles, rotation, translation, matrix):
    """Rasterises what OpenCV projects."""
    pixels = cv2.projectPoints(points, cv2.Rodrigues(rotation)[0], translation, matrix, None)[0][:, 0]
    depths = (points @ rotation.T + translation)[:, 2]
    grid = np.stack([*np.meshgrid(np.arange(SIZE[0]), np.arange(SIZE[1])), np.ones(SIZE[::-1])], axis=-1)
    nearest = np.full(SIZE[::-1], np.inf)
    for corners in triangles:
        weights = grid @ np.linalg.inv(np.insert(pixels[corners], 2, 1, axis=1))
        is_inside = (weights >= 0).all(axis=-1)
        nearest[is_inside] = np.minimum(nearest[is_inside], 1 / (weights[is_inside] @ (1 / depths[corners])))
    return nearest


def test_bop_models_projected_by_opencv_give_the_masks_and_the_depth(bop):
    infos = read(bop / "models/models_info.json")
    assert [info["class"] for info in infos.values()] == [*sorted(ODD_NAMES), ODD_NAMES[0]]
    assert sorted(info["diameter"] for info in infos.values()) == pytest.approx(np.sqrt([6100, 15200, 20000]))
    scene = bop / "train_pbr/000001"
    for view, camera in read(scene / "scene_camera.json").items():
        depth = cv2.imread(scene / f"depth/{int(view):06}.png", cv2.IMREAD_UNCHANGED) * camera["depth_scale"]
        poses, counts = read(scene / "scene_gt.json")[view], read(scene / "scene_gt_info.json")[view]
        assert len(poses) == 4
        for number, (pose, count) in enumerate(zip(poses, counts, strict=True)):
            name = f"{int(view):06}_{number:06}.png"
            whole, visible = (cv2.imread(scene / kind / name, 0) > 0 for kind in ("mask", "mask_visib"))
            placement = np.reshape(pose["cam_R_m2c"], (3, 3)), np.array(pose["cam_t_m2c"])
            model = read_ply(bop / f"models/obj_{pose['obj_id']:06}.ply")
            expected = depth_of(*model, *placement, np.reshape(camera["cam_K"], (3, 3)))
            assert np.array_equal(np.isfinite(expected), whole)
            assert np.abs(expected - depth)[visible].max(initial=0) < 0.6 * camera["depth_scale"]
            assert (count["px_count_all"], count["px_count_visib"]) == (whole.sum(), visible.sum())


def boxes_of(*materials):
    objects = [
        Object(shape="box", material=material, position=(number, 0, 0), class_name=str(number))
        for number, material in enumerate(materials)
    ]
    return dewdrop.Scene(dewdrop.SceneCamera(position=(0, 0, 4), target=0), objects=objects)


def test_bop_models_have_their_first_colours_in_whatever_order_items_are_made(tmp_path):
    failing = [0]

    def recolors(index, rng):
        assert index not in failing
        grey_and_alpha = np.full((2, 2, 2), (100 + index, 255), np.uint8)
        return boxes_of(
            dewdrop.Material(color=(1, 0.5, index)), dewdrop.Material(color=1, color_texture=grey_and_alpha)
        )

    with pytest.raises(datasets.ItemsFailed):
        datasets.generate(recolors, 2, tmp_path, "bop", **QUICK)
    failing.clear()
    datasets.generate(recolors, 2, tmp_path, "bop", **QUICK)
    for number, color in (1, (255, 188, 0)), (2, (100, 100, 100)):
        body = (tmp_path / f"models/obj_{number:06}.ply").read_bytes().split(b"end_header\n", 1)[1]
        assert (np.frombuffer(body, "6<f4,3u1", 24)["f1"] == color).all()


@pytest.mark.parametrize("missing", [np.nan, np.inf, -0.01])
def test_bop_depth_is_zero_where_noise_leaves_no_reading(tmp_path, missing):
    def noise(depth, rng):
        return np.where(depth > 0, depth, missing)

    datasets.generate(lambda index, rng: boxes_of(None), 1, tmp_path, "bop", depth_noise=noise, **QUICK)
    assert np.unique(cv2.imread(tmp_path / "train_pbr/000000/depth/000000.png", -1)).tolist() == [0, 35000]


@pytest.mark.parametrize("noise", [lambda color, rng: color / 2, lambda color, rng: color[..., 0]])
def test_noise_that_gives_no_picture_fails_its_item(tmp_path, noise):
    with pytest.raises(datasets.ItemsFailed, match="noise must give uint8"):
        datasets.generate(lambda index, rng: boxes_of(None), 1, tmp_path, color_noise=noise, **QUICK)


def test_the_helpers_take_paths_flat_floors_and_objects_that_show_nothing():
    rng = np.random.default_rng(0)
    keys = [dewdrop.ObjectKey(0, (0, 9, 0)), dewdrop.ObjectKey(0.5, (3, 9, 0))]
    objects = [
        Object(shape="box", path=keys, body=RigidBody(mass=0), class_name="pusher"),
        Object(shape="plane", scale=(9, 0, 9), body=RigidBody(mass=0)),
        Object(model=dewdrop.Model(), class_name="nothing"),
    ]
    scene = dewdrop.Scene(objects=objects, lights=[dewdrop.Light()] * 3, environment={"transparent": True})
    scene.light_groups = [dewdrop.LightGroup("fading", 2, 1, [dewdrop.LightKey(0, intensity=0)])]
    scene = datasets.settle(datasets.drop(scene, [Object(shape="box", visible=False)], rng), seconds=1)
    scene = datasets.place_cameras(datasets.vary_lights(scene, rng), rng)
    snapshot = dewdrop.Simulation(scene).snapshot()
    assert snapshot.environment.transparent
    assert dewdrop.RayCaster(snapshot).closest_hits((3, 20, 0), (0, -1, 0))["distance"] == pytest.approx(10.5)


def test_a_failed_item_is_reported_and_made_by_the_next_run(tmp_path, bop):
    made = []

    def flaky(index, rng):
        made.append(index)
        return make(index, rng) if len(made) != 2 else 1 / 0

    run = functools.partial(datasets.generate, flaky, 4, tmp_path, "bop", color_noise=datasets.camera_noise, **QUICK)
    with pytest.raises(datasets.ItemsFailed, match="item 1 with seed 0: ZeroDivisionError"):
        run()
    assert len(list(tmp_path.glob("train_pbr/*/scene_gt.json"))) == 3
    (tmp_path / "train_pbr/000003/rgb/000000.png").write_bytes(b"")
    run()
    assert made == [0, 1, 2, 3, 1, 3]
    assert contents(tmp_path) == contents(bop)


def test_other_settings_and_other_files_are_refused(tmp_path, bop):
    before = contents(bop)
    with pytest.raises(dewdrop.Error, match="seed 0, not 1"):
        datasets.generate(make, 4, bop, "bop", seed=1, color_noise=datasets.camera_noise, **QUICK)
    with pytest.raises(dewdrop.Error, match="past a count of 2"):
        datasets.generate(make, 2, bop, "bop", color_noise=datasets.camera_noise, **QUICK)
    assert contents(bop) == before
    (tmp_path / "mine.txt").touch()
    with pytest.raises(dewdrop.Error, match="other files"):
        datasets.generate(make, 1, tmp_path, **QUICK)
    for wrong in {"format": "yolo"}, {"seed": -1}, {"passes": ["motion"]}, {"size": (0, 4)}:
        with pytest.raises(ValueError):
            datasets.generate(make, 1, tmp_path / "new", **wrong)


def test_a_write_that_fails_part_way_leaves_no_half_file(tmp_path, bop):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)

    def fills_the_disk(index, rng):
        if index == 2:
            resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
        return make(index, rng)

    try:
        with pytest.raises(dewdrop.Error, match="cannot write"):
            datasets.generate(fills_the_disk, 4, tmp_path, "bop", color_noise=datasets.camera_noise, **QUICK)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert contents(tmp_path).items() < contents(bop).items()
    datasets.generate(make, 4, tmp_path, "bop", color_noise=datasets.camera_noise, **QUICK)
    assert contents(tmp_path) == contents(bop)


def test_workers_write_the_same_bytes_when_one_is_killed(tmp_path, bop, client):
    def noise(color, rng):
        if (tmp_path / "set/train_pbr").exists() and not (tmp_path / "killed").exists():
            (tmp_path / "killed").touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return datasets.camera_noise(color, rng)

    noise.__qualname__ = "camera_noise"
    datasets.generate(make, 4, tmp_path / "set", "bop", client=client, color_noise=noise, **QUICK)
    assert (tmp_path / "killed").exists()
    assert contents(tmp_path / "set") == contents(bop)
    processes = [psutil.Process(), *psutil.Process().children(recursive=True)]
    listening = {
        link.laddr.ip for process in processes for link in process.net_connections() if link.status == "LISTEN"
    }
    assert listening == {"127.0.0.1"}


def test_each_worker_gets_a_piece_at_once(tmp_path, client):
    def work(piece, device):
        (tmp_path / str(os.getpid())).touch()
        deadline = time.monotonic() + 20
        while len(os.listdir(tmp_path)) < 2 and time.monotonic() < deadline:
            time.sleep(0.01)

    client.wait_for_workers(2)
    assert dict(cluster.spread(client, work, "ab")) == {"a": None, "b": None}
    assert len(os.listdir(tmp_path)) == 2


def test_the_command_spreads_a_shot(tmp_path, client):
    (tmp_path / "it's.toml").write_text("[camera]\norbit = 90\n[[object]]\nshape = 'box'\n")
    common = ["it's.toml", "--frames", "0:2", "--mode", "path", "--device", "cpu", "--size", "16x16", "--spp", "1"]
    spread = ["dewdrop.cluster", "--scheduler", client.scheduler.address, "--chunk", "2"]
    for name, command in {"one": ["dewdrop_launcher", "render"], "many": spread}.items():
        subprocess.run([sys.executable, "-m", *command, *common, "-o", f"{name}/#.png"], cwd=tmp_path, check=True)
    one, many = ({path.name: path.read_bytes() for path in tmp_path.glob(f"{name}/*.png")} for name in ("one", "many"))
    assert len(set(one.values())) == 3 and many == one


def test_a_job_that_slurm_refuses_is_an_error(tmp_path, monkeypatch):
    (tmp_path / "sbatch").write_text("#!/bin/sh\ngrep partition >&2\nexit 1\n")
    (tmp_path / "sbatch").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    refused = cluster.slurm_client(1, job_extra_directives=["--partition=absent"])
    with pytest.raises(dewdrop.Error, match="--partition=absent"), refused:
        pass


def test_settled_objects_rest_on_the_floor_and_cameras_avoid_a_wall():
    rng = np.random.default_rng(1)
    floor = Object(shape=Primitive("plane", size=9), body=RigidBody())
    wall = Object(shape=Primitive("box", size=(0.1, 9, 9)), position=(0.3, 0, 0))
    balls = Object(shape=Primitive("sphere", radius=0.05), body=RigidBody(), class_name="ball", scale=2)
    balls.copies = [dewdrop.Transform((0, 0.3, z)) for z in (-0.2, 0.2)]
    scene = datasets.settle(dewdrop.Scene(objects=[floor, wall, balls]))
    assert np.allclose([copy.position for copy in scene.objects[2].copies], [(0, 0.1, -0.2), (0, 0.1, 0.2)], atol=2e-3)
    scene = datasets.place_cameras(scene, rng, 20, distance=(2, 3), elevation=(10, 40))
    assert max(camera.position[0] for camera in [scene.camera, *scene.other_cameras]) < 0.35


def test_noise_has_the_stated_size():
    rng = np.random.default_rng(2)
    depth = datasets.depth_noise(np.full((100, 100), 2, np.float32), rng, at_one_metre=0.001)
    assert (depth.mean(), depth.std()) == pytest.approx((2, 0.004), rel=0.03)
    color = datasets.camera_noise(np.full((100, 100, 4), 137, np.uint8), rng, shot=0.04, read=0)
    linear = ((color[..., :3] / 255 + 0.055) / 1.055) ** 2.4
    assert (linear.mean(), linear.std()) == pytest.approx((0.25, 0.02), rel=0.03)
    assert (color[..., 3] == 137).all()


def test_the_example_is_short_and_makes_a_scene(examples):
    text = (examples / "python/bin_picking.py").read_text()
    assert len(text.splitlines()) < 60
    names = {"__name__": "example"}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "argv", [""])
        exec(text, names)
    scene = names["make"](0, datasets.item_rng(0, 0))
    frame = dewdrop.render(scene, objects=True, **QUICK)
    assert sum(item.visible.count > 0 for item in frame.objects if item.class_id) >= 7
