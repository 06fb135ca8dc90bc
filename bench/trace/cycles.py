"""Samples per second on the reference scenes, beside Cycles.

    blender -b --factory-startup -P bench/trace/cycles.py -- build/release/bin/dewdrop ../shared/reference

Both run on one thread and are timed in CPU seconds, less those of a one-sample render, which leaves out loading.
Cycles gets its cheapest closure for each material.
"""
import json
import math
import os
import subprocess
import sys
import tempfile

import bpy
import numpy

numpy.bool = bool  # Blender 3.4's importer predates NumPy 1.24.

SCENES = ["cornell", "caustic", "point_room", "sun_yard", "spot_steps"]
SIZE = 128
SAMPLES = 33
BOUNCES = 64
ROUNDS = 6


def closure_of(material):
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


def load_into_cycles(path):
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
    for light, source in zip(bpy.data.lights, gltf.get("extensions", {}).get("KHR_lights_punctual", {}).get("lights", [])):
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


def seconds_for(render, samples):
    start = sum(os.times()[:4])
    render(samples)
    return sum(os.times()[:4]) - start


def measure(dewdrop, folder, name, scratch):
    model, reference = (os.path.join(folder, name + ending) for ending in (".gltf", ".exr"))
    theirs, ours = (os.path.join(scratch, stem + ".exr") for stem in ("cycles", "dewdrop"))
    load_into_cycles(model)

    def with_cycles(samples):
        bpy.context.scene.cycles.samples = samples
        bpy.context.scene.render.filepath = theirs
        bpy.ops.render.render(write_still=True)

    def with_dewdrop(samples):
        options = f"--mode path --device cpu --threads 1 --size {SIZE}x{SIZE} --spp {samples} --bounces {BOUNCES}"
        subprocess.run([dewdrop, "render", model, "-o", ours, *options.split()], check=True, capture_output=True)

    def error_of(image):
        report = subprocess.run([dewdrop, "compare", image, reference], check=True, capture_output=True, text=True)
        return float(report.stdout.split()[1])

    least = {}
    for _ in range(ROUNDS):
        for job in ((render, samples) for render in (with_cycles, with_dewdrop) for samples in (1, SAMPLES)):
            least[job] = min(least.get(job, math.inf), seconds_for(*job))
    slow, fast = (least[render, SAMPLES] - least[render, 1] for render in (with_cycles, with_dewdrop))
    errors = f"error {error_of(ours):.2%} against Cycles' {error_of(theirs):.2%}"
    return f"{name:11} {slow / fast:.1f}x Cycles' {SIZE * SIZE * (SAMPLES - 1) / slow / 1e6:.2f} M samples a second, {errors}"


def main(dewdrop, folder):
    with tempfile.TemporaryDirectory() as scratch:
        for name in SCENES:
            print(measure(dewdrop, folder, name, scratch), file=sys.stderr)


main(*sys.argv[sys.argv.index("--") + 1:])
