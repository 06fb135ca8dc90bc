"""Time and error on the reference scenes, beside Cycles.

    blender -b --factory-startup -P bench/trace/cycles.py -- build/release/bin/dewdrop ../shared/reference

Both run on one thread and are timed by the clock, with loading and saving. Samples a second leave those out, by
taking away the time of a one-sample render.
Cycles gets its cheapest closure for each material.
"""

import json
import math
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from typing import Any

import bpy
import numpy

vars(numpy)["bool"] = bool  # Blender 3.4's importer predates NumPy 1.24.

SCENES = ["cornell", "caustic", "point_room", "sun_yard", "spot_steps"]
SIZE = 128
SAMPLES = 33
BOUNCES = 64
ROUNDS = 6


def closure_of(material: dict[str, Any]) -> tuple[str, dict[str, Any]]:
    """The node type and its inputs."""
    factors = material["pbrMetallicRoughness"]
    extensions = material.get("extensions", {})
    if "emissiveFactor" in material:
        strength = extensions["KHR_materials_emissive_strength"]["emissiveStrength"]
        return "ShaderNodeEmission", {"Color": material["emissiveFactor"] + [1], "Strength": strength}
    inputs = {"Color": factors["baseColorFactor"], "Roughness": 0}
    if "KHR_materials_transmission" in extensions:
        return "ShaderNodeBsdfGlass", inputs | {"IOR": extensions["KHR_materials_ior"]["ior"]}
    return "ShaderNodeBsdfGlossy" if factors["metallicFactor"] else "ShaderNodeBsdfDiffuse", inputs


def load_into_cycles(path: str) -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=path)
    with open(path, encoding="utf-8") as file:
        gltf = json.load(file)
    for material in gltf["materials"]:
        tree = bpy.data.materials[material["name"]].node_tree
        tree.nodes.clear()
        kind, inputs = closure_of(material)
        closure = tree.nodes.new(kind)
        for name, value in inputs.items():
            closure.inputs[name].default_value = value
        tree.links.new(closure.outputs[0], tree.nodes.new("ShaderNodeOutputMaterial").inputs[0])
    lights = gltf.get("extensions", {}).get("KHR_lights_punctual", {}).get("lights", [])
    for light, source in zip(bpy.data.lights, lights, strict=True):
        light.energy = source["intensity"] * (1 if light.type == "SUN" else 4 * math.pi)
        light.shadow_soft_size = 0
        if light.type == "SPOT":
            light.spot_blend = 1  # The nearest to glTF's fading, which Cycles lacks.

    scene = bpy.context.scene
    scene.camera = next(item for item in scene.objects if item.type == "CAMERA")
    render, cycles = scene.render, scene.cycles
    render.engine = "CYCLES"
    render.resolution_x = render.resolution_y = SIZE
    render.threads_mode, render.threads = "FIXED", 1
    render.image_settings.file_format = "OPEN_EXR"
    cycles.use_adaptive_sampling = cycles.use_denoising = False
    cycles.sample_clamp_indirect = cycles.blur_glossy = cycles.light_sampling_threshold = 0
    cycles.max_bounces = cycles.diffuse_bounces = cycles.glossy_bounces = cycles.transmission_bounces = BOUNCES
    cycles.pixel_filter_type = "BOX"


def seconds_for(render: Callable[[int], None], samples: int) -> float:
    start = time.perf_counter()
    render(samples)
    return time.perf_counter() - start


def measure(dewdrop: str, folder: str, name: str, scratch: str) -> str:
    model, reference = (os.path.join(folder, name + ending) for ending in (".gltf", ".exr"))
    theirs, ours = (os.path.join(scratch, stem + ".exr") for stem in ("cycles", "dewdrop"))
    load_into_cycles(model)

    def with_cycles(samples: int) -> None:
        bpy.context.scene.cycles.samples = samples
        bpy.context.scene.render.filepath = theirs
        bpy.ops.render.render(write_still=True)

    def with_dewdrop(samples: int) -> None:
        options = f"--mode path --device cpu --threads 1 --size {SIZE}x{SIZE} --spp {samples} --bounces {BOUNCES}"
        subprocess.run([dewdrop, "render", model, "-o", ours, *options.split()], check=True, capture_output=True)

    def error_of(image: str) -> float:
        report = subprocess.run([dewdrop, "compare", image, reference], check=True, capture_output=True, text=True)
        return float(report.stdout.split()[1])

    least: dict[tuple[Callable[[int], None], int], float] = {}
    for _ in range(ROUNDS):
        for job in ((render, samples) for render in (with_cycles, with_dewdrop) for samples in (1, SAMPLES)):
            least[job] = min(least.get(job, math.inf), seconds_for(*job))
    slow, fast = (least[render, SAMPLES] - least[render, 1] for render in (with_cycles, with_dewdrop))
    return (
        f"{name:11} {least[with_dewdrop, SAMPLES]:.2f} s against Cycles' {least[with_cycles, SAMPLES]:.2f} s, "
        f"{slow / fast:.1f}x its samples a second, error {error_of(ours):.2%} against its {error_of(theirs):.2%}"
    )


def main(dewdrop: str, folder: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        for name in SCENES:
            print(measure(dewdrop, folder, name, scratch), file=sys.stderr)


main(*sys.argv[sys.argv.index("--") + 1 :])
