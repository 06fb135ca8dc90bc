"""The error of 16 denoised samples on the interiors at 1920x1080, and the time that Cycles needs to match it.

    blender -b --factory-startup -P bench/trace/interiors.py -- build/release/bin/dewdrop ../shared/data/interiors \\
        FOLDER [SCENE...]

The whole picture is traced and denoised. Converged pictures are too slow for that, so FLIP is taken on evenly spaced
tiles; the references are kept in FOLDER. Times are CPU time.

Cycles shades a little differently, so its error is its noise alone: that of two renders' mean, which is how far either
of them is from that mean. Debian's Cycles has no denoiser.
"""

import itertools
import math
import os
import resource
import subprocess
import sys
import time
from collections.abc import Iterator
from typing import Any

import bpy
import numpy
import tomllib

vars(numpy)["bool"] = bool  # Blender 3.4's importer predates NumPy 1.24.

SCENES = ["kitchen_day", "kitchen_night", "hotel_day"]
SCENE_FOR_CYCLES = "hotel_day"  # The only one that is just a model under an even sky.
WIDTH, HEIGHT = 1920, 1080
TILE_WIDTH, TILE_HEIGHT = 40, 32
COLUMNS, ROWS = 5, 4
SAMPLES = 16
REFERENCE_SAMPLES = 1024
BOUNCES = 64
CORNERS = [
    (int((column + 0.5) * WIDTH / COLUMNS - TILE_WIDTH / 2), int((row + 0.5) * HEIGHT / ROWS - TILE_HEIGHT / 2))
    for row in range(ROWS)
    for column in range(COLUMNS)
]


def read_pixels(path: str) -> Any:
    """RGBA as it is stored, top row first."""
    image = bpy.data.images.load(path)
    pixels = numpy.empty((image.size[1], image.size[0], 4), numpy.float32)
    image.pixels.foreach_get(pixels.ravel())
    bpy.data.images.remove(image)
    return pixels[::-1]


def write_png(path: str, pixels: Any) -> None:
    image = bpy.data.images.new("tile", pixels.shape[1], pixels.shape[0])
    image.pixels.foreach_set(pixels[::-1].astype(numpy.float32).ravel())
    image.filepath_raw, image.file_format = path, "PNG"
    image.save()
    bpy.data.images.remove(image)


def developed(radiance: Any, exposure: float) -> Any:
    """Khronos PBR Neutral and then sRGB, as in Dewdrop's PNGs."""
    color = radiance[..., :3] * 2**exposure
    lowest = color.min(axis=-1, keepdims=True)
    color -= numpy.where(lowest < 0.08, lowest - 6.25 * lowest**2, 0.04)
    peak = numpy.maximum(color.max(axis=-1, keepdims=True), 0.76)
    new_peak = 1 - 0.24**2 / (peak - 0.52)
    color = (new_peak + (color * new_peak / peak - new_peak) / (0.15 * (peak - new_peak) + 1)).clip(0, 1)
    encoded = numpy.where(color < 0.0031308, 12.92 * color, 1.055 * color ** (1 / 2.4) - 0.055)
    return numpy.dstack([encoded, numpy.ones(encoded.shape[:2])])


class Interior:
    def __init__(self, dewdrop: str, path: str, folder: str) -> None:
        self.dewdrop, self.path = dewdrop, path
        self.stem = os.path.join(folder, os.path.basename(path).removesuffix(".toml"))
        with open(path, "rb") as file:
            self.keys = tomllib.load(file)

    def trace(self, output: str, *options: str) -> float:
        """Returns the seconds that it took, with loading and saving."""
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        command = [self.dewdrop, "render", self.path, "-o", output, "--mode", "path", "--device", "cpu", "--denoise"]
        subprocess.run([*command, "--threads", "1", *options], check=True, capture_output=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime

    def flip(self, pixels: Any, reference: Any) -> float:
        files = [f"{self.stem}.{role}.png" for role in ("image", "reference")]
        write_png(files[0], pixels)
        write_png(files[1], reference)
        report = subprocess.run([self.dewdrop, "compare", *files], check=True, capture_output=True, text=True)
        return float(report.stdout.split()[-1])

    def reference_at(self, left: int, top: int) -> Any:
        path = f"{self.stem}.{left}.{top}.png"
        if not os.path.exists(path):
            camera = self.keys["camera"]
            focal = HEIGHT / 2 / math.tan(math.radians(camera["fov"]) / 2)
            intrinsics = [focal, focal, (WIDTH - 1) / 2 - left, (HEIGHT - 1) / 2 - top]
            crop = f"camera={{position={camera['position']},target={camera['target']},intrinsics={intrinsics}}}"
            options = f"--size {TILE_WIDTH}x{TILE_HEIGHT} --spp {REFERENCE_SAMPLES} --seed {left + WIDTH * top}"
            self.trace(path, "--set", crop, *options.split())
        return read_pixels(path)

    def measure_denoised(self) -> tuple[float, float]:
        """Seconds and FLIP."""
        seconds = self.trace(self.stem + ".png", "--size", f"{WIDTH}x{HEIGHT}", "--spp", str(SAMPLES))
        picture = read_pixels(self.stem + ".png")
        errors = [
            self.flip(picture[top : top + TILE_HEIGHT, left : left + TILE_WIDTH], self.reference_at(left, top))
            for left, top in CORNERS
        ]
        return seconds, sum(errors) / len(errors)


def load_into_cycles(interior: Interior) -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    (model,) = interior.keys["object"]
    # Blender 3.4 cannot read compressed meshes.
    packed, plain = os.path.join(os.path.dirname(interior.path), model["model"]), interior.stem + ".glb"
    subprocess.run([interior.dewdrop, "convert", packed, "-o", plain], check=True, capture_output=True)
    bpy.ops.import_scene.gltf(filepath=plain)
    scene = bpy.context.scene
    bpy.ops.object.empty_add()
    holder = bpy.context.object
    holder.scale = [model["scale"]] * 3
    for item in scene.objects:
        if item.parent is None and item != holder:
            item.parent = holder

    camera = interior.keys["camera"]
    position, target = ((x, -z, y) for x, y, z in (camera["position"], camera["target"]))
    east, north, up = numpy.subtract(target, position)
    turn = (math.atan2(math.hypot(east, north), -up), 0, math.atan2(-east, north))
    bpy.ops.object.camera_add(location=position, rotation=turn)
    scene.camera = bpy.context.object
    scene.camera.data.sensor_fit, scene.camera.data.angle_y = "VERTICAL", math.radians(camera["fov"])
    scene.world = bpy.data.worlds.new("sky")
    scene.world.color = interior.keys["environment"]["color"]

    render, cycles = scene.render, scene.cycles
    render.engine = "CYCLES"
    render.resolution_x, render.resolution_y = WIDTH, HEIGHT
    render.threads_mode, render.threads = "FIXED", 1
    render.use_border = render.use_crop_to_border = render.use_persistent_data = True
    render.image_settings.file_format = "OPEN_EXR"
    cycles.use_adaptive_sampling = cycles.use_denoising = False
    cycles.sample_clamp_indirect = cycles.blur_glossy = 0
    cycles.max_bounces = cycles.diffuse_bounces = cycles.glossy_bounces = cycles.transmission_bounces = BOUNCES
    cycles.pixel_filter_type = "BOX"


def tiles_from_cycles(path: str, samples: int, seed: int) -> tuple[float, list[Any]]:
    """Seconds and radiances."""
    scene = bpy.context.scene
    scene.cycles.samples, scene.cycles.seed = samples, seed
    render, tiles = scene.render, []
    render.filepath = path
    start = time.process_time()
    for left, top in CORNERS:
        render.border_min_x, render.border_max_x = ((left + 0.25 + x) / WIDTH for x in (0, TILE_WIDTH))
        render.border_min_y, render.border_max_y = (1 - (top - 0.25 + y) / HEIGHT for y in (TILE_HEIGHT, 0))
        bpy.ops.render.render(write_still=True)
        tiles.append(read_pixels(path))
    return time.process_time() - start, tiles


def noise_of_cycles(interior: Interior) -> Iterator[tuple[int, float, float]]:
    """Ever more samples, with their seconds for a whole picture and their FLIP. Loading is left out."""
    path, exposure = interior.stem + ".exr", interior.keys["render"]["exposure"]
    load_into_cycles(interior)
    tiles_from_cycles(path, 1, 0)
    overhead, _ = tiles_from_cycles(path, 1, 0)
    samples = 256
    seconds, mean = tiles_from_cycles(path, samples, 0)
    seconds -= overhead
    for seed in itertools.count(1):
        more_seconds, more = tiles_from_cycles(path, samples, seed)
        samples, seconds = 2 * samples, seconds + more_seconds - overhead
        mean = [(one + other) / 2 for one, other in zip(mean, more, strict=True)]
        errors = [interior.flip(*(developed(tile, exposure) for tile in pair)) for pair in zip(more, mean, strict=True)]
        share_traced = len(CORNERS) * TILE_WIDTH * TILE_HEIGHT / (WIDTH * HEIGHT)
        yield samples, seconds / share_traced, sum(errors) / len(errors)


def main(dewdrop: str, data: str, folder: str, *names: str) -> None:
    os.makedirs(folder, exist_ok=True)
    for name in names or SCENES:
        interior = Interior(dewdrop, os.path.abspath(os.path.join(data, name + ".toml")), os.path.abspath(folder))
        seconds, error = interior.measure_denoised()
        print(f"{name}: FLIP {error:.4f} with {SAMPLES} denoised samples, in {seconds:.0f} s", file=sys.stderr)
        if name != SCENE_FOR_CYCLES:
            continue
        for samples, their_seconds, their_error in noise_of_cycles(interior):
            ratio = their_seconds / seconds
            print(f"  Cycles: FLIP {their_error:.4f} with {samples}, in {ratio:.1f} times as long", file=sys.stderr)
            if their_error <= error:
                break


if __name__ == "__main__":
    main(*sys.argv[sys.argv.index("--") + 1 :])
