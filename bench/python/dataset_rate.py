"""Pictures a second of a dataset, by the clock and with every file written, beside Cycles on the CPU.

Ten scans are settled in a bin for each item. A second run of ten times the items shows how time and memory grow.
"""

import argparse
import collections
import contextlib
import functools
import json
import os
import resource
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np

import dewdrop
from dewdrop import Object, Primitive, RigidBody, cluster, datasets

SCANS = ["scissors/model.obj", "magnifier/model.obj", "wagon/model.obj", "gelatin.ply"]
CYCLES_SAMPLES = 50

# It prints the seconds that a picture takes once the scene is loaded.
CYCLES_SCRIPT = """
import sys, time, bpy, mathutils, numpy
vars(numpy)["bool"] = bool
model, samples, width, height, *place = sys.argv[sys.argv.index("--") + 1:]
bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.import_scene.gltf(filepath=model)
scene = bpy.context.scene
scene.world = bpy.data.worlds.new("even")
scene.world.color = 0.6, 0.6, 0.6
bpy.ops.object.light_add(type="SUN")
x, y, z = map(float, place)
bpy.ops.object.camera_add(location=(x, -z, y), rotation=mathutils.Vector((x, -z, y)).to_track_quat("Z", "Y").to_euler())
scene.camera = bpy.context.object
scene.camera.data.sensor_fit, scene.camera.data.angle_y = "VERTICAL", numpy.pi / 4
scene.render.engine, scene.cycles.samples, scene.cycles.use_denoising = "CYCLES", int(samples), False
scene.render.resolution_x, scene.render.resolution_y, scene.render.filepath = int(width), int(height), model + ".png"
start = time.perf_counter()
bpy.ops.render.render(write_still=True)
print("seconds", time.perf_counter() - start)
"""


def make(scans: Path, views: int, index: int, rng: np.random.Generator) -> dewdrop.Scene:
    boards: list[tuple[tuple[float, ...], ...]] = [((0, -0.05, 0), (4, 0.1, 4))]
    boards += [((side, 0.06, 0), (0.01, 0.12, 0.41)) for side in (-0.25, 0.25)]
    boards += [((0, 0.06, side), (0.49, 0.12, 0.01)) for side in (-0.2, 0.2)]
    fixed = [Object(shape=Primitive("box", size=size), position=place, body=RigidBody(0)) for place, size in boards]
    parts = [Object(model=datasets.load_model(scans / name), class_name=name) for name in (3 * SCANS)[:10]]
    scene = datasets.settle(datasets.drop(dewdrop.Scene(objects=fixed), parts, rng, area=(0.45, 0.35)))
    return datasets.place_cameras(datasets.vary_lights(scene, rng), rng, views, elevation=(50, 88))


def count_labels(out: Path, format: str) -> tuple[int, int]:
    """The pictures that a set lists, and the objects in them all."""
    if format == "coco":
        # An entry has a line of its own. Loading them all would count as the run's memory.
        with (out / "annotations.json").open() as lines:
            counts = collections.Counter(key for line in lines for key in ('"file_name"', '"image_id"') if key in line)
        return counts['"file_name"'], counts['"image_id"']
    poses = [view for path in out.glob("*/*/scene_gt.json") for view in json.loads(path.read_text()).values()]
    return len(poses), sum(map(len, poses))


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def cycles_seconds(scene: dewdrop.Scene, size: list[int], folder: Path) -> float:
    dewdrop.save_model(folder / "bin.glb", dewdrop.record_model(scene, 0))
    arguments = [folder / "bin.glb", CYCLES_SAMPLES, *size, *np.asarray(scene.camera.position)]
    command = ["blender", "-b", "--factory-startup", "--python-expr", CYCLES_SCRIPT, "--", *map(str, arguments)]
    environment = {"PATH": os.defpath, "HOME": str(folder)}  # Blender must not find another Python.
    output = subprocess.run(command, capture_output=True, text=True, check=True, env=environment).stdout
    return float(output.rpartition("seconds ")[2].split()[0])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--items", type=int, default=8)
    parser.add_argument("--format", choices=["bop", "coco"], default="bop")
    parser.add_argument("--views", type=int, default=25)
    parser.add_argument("--size", type=int, nargs=2, default=[640, 480])
    parser.add_argument("--workers", type=int, default=0, help="0 is this process")
    given = parser.parse_args()
    scans = Path(os.environ.get("DEWDROP_SHARED", "../shared")).absolute() / "data/scans"
    make_item = functools.partial(make, scans, given.views)
    with (
        tempfile.TemporaryDirectory() as scratch,
        cluster.local_client(given.workers) if given.workers else contextlib.nullcontext() as client,
    ):
        out = Path(scratch) / "set"
        for name, items in ("warming up", 3 * max(given.workers, 1)), ("1x", given.items), ("10x", 10 * given.items):
            start = time.perf_counter()
            datasets.generate(make_item, items, out, given.format, given.size, client=client, samples=1)
            rate = items * given.views / (time.perf_counter() - start)
            pictures, objects = count_labels(out, given.format)
            memory = f"{peak_megabytes():.0f} MB at most in this process"
            if client:
                peaks = client.run(peak_megabytes).values()
                memory += f", and {min(peaks):.0f} to {max(peaks):.0f} in a worker"
            print(f"{name}: {pictures} pictures of {objects / pictures:.1f} objects,", end=" ")
            print(f"{rate:.3g} a second, {memory}", flush=True)
            shutil.rmtree(out)
        if shutil.which("blender"):
            seconds = cycles_seconds(make_item(0, datasets.item_rng(0, 0)), given.size, Path(scratch))
            print(f"Cycles, {CYCLES_SAMPLES} samples and no labels: {1 / seconds:.3g} a second;", end=" ")
            print(f"Dewdrop makes {rate * seconds:.3g} times as many")


if __name__ == "__main__":
    main()
