"""Glossy, metallic and textured surfaces beside Cycles', where the two have the same model.

    blender -b --factory-startup -P bench/trace/cycles_materials.py -- build/release/bin/dewdrop [FOLDER]

Each material is a ball on a textured floor, under a lamp and an even sky. Blender exports the geometry, and each
renderer is given the materials in its own terms. The images are kept in FOLDER, if there is one.
"""

import math
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from typing import Any

import bpy
import numpy

vars(numpy)["bool"] = bool  # Blender 3.4's exporter predates NumPy 1.24.

SIZE = 64
SAMPLES = 512
BOUNCES = 32
SKY = 0.3
LAMP = 6
RAMP_STEPS = 30
WHITE = (1, 1, 1, 1)
GOLD = (0.9, 0.6, 0.2, 1)
RED = (0.6, 0.05, 0.05, 1)


def ggx_albedo(cos_view: float, alpha: float) -> float:
    """Of Cycles' white GGX, whose masking is separable. It sums facets, each chosen by its share of the area."""

    def unmasked(cosine: Any) -> Any:
        return 2 * cosine / (cosine + numpy.sqrt(alpha**2 + (1 - alpha**2) * cosine**2))

    share, turn = (numpy.indices((1024, 64)) + 0.5) / numpy.reshape((1024, 64), (2, 1, 1))
    tilt = numpy.arctan(alpha * numpy.sqrt(share / (1 - share)))
    facing = numpy.sin(tilt) * numpy.cos(math.pi * turn) * math.sqrt(1 - cos_view**2) + numpy.cos(tilt) * cos_view
    cos_light = (2 * facing * numpy.cos(tilt) - cos_view).clip(0)
    return float((unmasked(cos_view) * unmasked(cos_light) * facing.clip(0) / (numpy.cos(tilt) * cos_view)).mean())


class Nodes:
    """A material's nodes. Each method returns an output, and takes values or other outputs."""

    def __init__(self, material: Any, tiles: Any) -> None:
        material.use_nodes = True
        self.tree = material.node_tree
        self.tree.nodes.clear()
        self.image = tiles

    def node(self, kind: str, *inputs: Any, **settings: Any) -> Any:
        node = self.tree.nodes.new("ShaderNode" + kind)
        for name, value in settings.items():
            setattr(node, name, value)
        for socket, value in zip(node.inputs, inputs, strict=False):
            if isinstance(value, bpy.types.NodeSocket):
                self.tree.links.new(value, socket)
            elif value is not None:
                socket.default_value = value
        return node.outputs[0] if node.outputs else None

    def tiles(self) -> Any:
        return self.node("TexImage", image=self.image)

    def grazing(self) -> Any:
        """Schlick's weight, which for a mirror depends on the view alone."""
        facing = self.node("LayerWeight", 0.5).node.outputs["Facing"]
        return self.node("Math", facing, 5, operation="POWER")

    def mirror(self, color: Any) -> Any:
        return self.node("BsdfGlossy", self.node("MixRGB", self.grazing(), color, WHITE), 0, distribution="SHARP")

    def rough_white(self, roughness: float) -> Any:
        """One bounce off the facets, over its own albedo toward the viewer: Dewdrop's way to lose no energy."""
        ramp = self.node("ValToRGB", self.node("LayerWeight", 0.5).node.outputs["Facing"])
        stops = ramp.node.color_ramp.elements
        for step in range(1, RAMP_STEPS):
            stops.new(step / RAMP_STEPS)
        for stop in stops:
            stop.color = [ggx_albedo(max(1 - stop.position, 0.01), roughness**2)] * 3 + [1]
        return self.node("BsdfGlossy", self.node("Math", 1, ramp, operation="DIVIDE"), roughness, distribution="GGX")

    def brushed_white(self, along: float, across: float) -> Any:
        """Takes the two alphas. Cycles is rougher along the tangent for an anisotropy below 0."""
        tangent = self.node("Tangent", direction_type="UV_MAP")
        roughness, anisotropy = (along * across) ** 0.25, math.sqrt(across / along) - 1
        return self.node("BsdfAnisotropic", WHITE, roughness, anisotropy, 0, None, tangent, distribution="MULTI_GGX")

    def varnished(self, base: Any) -> Any:
        share = self.node("Math", self.grazing(), 0.96, 0.04, operation="MULTIPLY_ADD")
        return self.node("MixShader", share, base, self.mirror(WHITE))


# Each has the keys of a scene file, and Cycles' closure.
MATERIALS: dict[str, tuple[str, Callable[[Nodes], Any]]] = {
    "textured matte": ("color_texture = 'tiles.png', specular = 0", lambda n: n.node("BsdfDiffuse", n.tiles())),
    "textured plastic": (
        "color_texture = 'tiles.png', roughness = 0",
        lambda n: n.varnished(n.node("BsdfDiffuse", n.tiles())),
    ),
    "polished gold": (f"color = {list(GOLD)}, metallic = 1, roughness = 0", lambda n: n.mirror(GOLD)),
    "textured metal": ("color_texture = 'tiles.png', metallic = 1, roughness = 0", lambda n: n.mirror(n.tiles())),
    "glossy metal": ("color = 1, metallic = 1, roughness = 0.25", lambda n: n.rough_white(0.25)),
    "rough metal": ("color = 1, metallic = 1, roughness = 0.5", lambda n: n.rough_white(0.5)),
    "very rough metal": ("color = 1, metallic = 1, roughness = 0.8", lambda n: n.rough_white(0.8)),
    "brushed metal": (
        "color = 1, metallic = 1, roughness = 0.2, anisotropy = 0.45",
        lambda n: n.brushed_white(0.04 + 0.96 * 0.45**2, 0.04),
    ),
    "clearcoat": (
        f"color = {list(RED)}, specular = 0, clearcoat = 1",
        lambda n: n.varnished(n.node("BsdfDiffuse", RED)),
    ),
    "paper": (
        f"color = {list(RED)}, specular = 0, diffuse_transmission = 0.5, diffuse_transmission_color = {list(GOLD[:3])}",
        lambda n: n.node("MixShader", 0.5, n.node("BsdfDiffuse", RED), n.node("BsdfTranslucent", GOLD)),
    ),
}


def make_tiles(path: str) -> Any:
    """Large, since Cycles blends texels before it decodes sRGB, and glTF after."""
    side, tile = 1024, 128
    rows, columns = numpy.indices((side, side))
    colors = numpy.array([(0.9, 0.85, 0.7, 1), (0.2, 0.45, 0.7, 1), (0.75, 0.3, 0.2, 1)])
    image = bpy.data.images.new("tiles", side, side)
    image.pixels.foreach_set(colors[(rows // tile + 2 * (columns // tile)) % 3].astype(numpy.float32).ravel())
    image.filepath_raw, image.file_format = path, "PNG"
    image.save()
    return image


def build_stage() -> None:
    def name_material(name: str) -> None:
        bpy.context.object.data.materials.append(bpy.data.materials.new(name))

    bpy.ops.mesh.primitive_uv_sphere_add(segments=128, ring_count=64, location=(0, 0, 1))
    bpy.ops.object.shade_smooth()
    name_material("ball")
    bpy.ops.mesh.primitive_plane_add(size=8)
    name_material("floor")
    bpy.ops.mesh.primitive_plane_add(size=2.5, location=(-2, -1.5, 4))
    name_material("lamp")
    bpy.ops.object.camera_add(location=(0, -5, 3), rotation=(math.atan2(5, 2), 0, 0))
    bpy.context.object.data.angle = math.radians(22)

    scene = bpy.context.scene
    scene.camera = bpy.context.object
    scene.world = bpy.data.worlds.new("sky")
    scene.world.color = (SKY, SKY, SKY)
    render, cycles = scene.render, scene.cycles
    render.engine = "CYCLES"
    render.resolution_x = render.resolution_y = SIZE
    render.image_settings.file_format = "OPEN_EXR"
    cycles.samples = SAMPLES
    cycles.use_adaptive_sampling = cycles.use_denoising = False
    cycles.sample_clamp_indirect = cycles.blur_glossy = cycles.light_sampling_threshold = 0
    cycles.max_bounces = cycles.diffuse_bounces = cycles.glossy_bounces = cycles.transmission_bounces = BOUNCES
    cycles.pixel_filter_type = "BOX"


def scene_file(ball: str) -> str:
    return f"""
[environment]
color = {SKY}

[[object]]
model = "stage.glb"
materials.ball = {{ inherit = false, {ball} }}
materials.floor = {{ inherit = false, color_texture = "tiles.png", specular = 0 }}
materials.lamp = {{ inherit = false, color = 0, specular = 0, emission = {LAMP}, double_sided = true }}
"""


def compare_all(dewdrop: str, folder: str) -> None:
    os.makedirs(folder, exist_ok=True)
    bpy.ops.wm.read_factory_settings(use_empty=True)
    build_stage()
    bpy.ops.export_scene.gltf(filepath=os.path.join(folder, "stage.glb"), export_cameras=True)
    tiles = make_tiles(os.path.join(folder, "tiles.png"))

    def paint(name: str, closure: Callable[[Nodes], Any]) -> None:
        nodes = Nodes(bpy.data.materials[name], tiles)
        nodes.node("OutputMaterial", closure(nodes))

    paint("floor", lambda n: n.node("BsdfDiffuse", n.tiles()))
    paint("lamp", lambda n: n.node("Emission", WHITE, LAMP))
    for name, (keys, closure) in MATERIALS.items():
        scene, ours, theirs = (os.path.join(folder, name + ending) for ending in (".toml", ".exr", " in Cycles.exr"))
        paint("ball", closure)
        bpy.context.scene.render.filepath = theirs
        bpy.ops.render.render(write_still=True)
        with open(scene, "w", encoding="utf-8") as file:
            file.write(scene_file(keys))
        options = f"--mode path --device cpu --size {SIZE}x{SIZE} --spp {SAMPLES} --bounces {BOUNCES}"
        subprocess.run([dewdrop, "render", scene, "-o", ours, *options.split()], check=True, capture_output=True)
        report = subprocess.run([dewdrop, "compare", ours, theirs], check=True, capture_output=True, text=True)
        figures = {key: float(value) for key, value in map(str.split, report.stdout.splitlines())}
        print(f"{name:17} bias {figures['bias']:.2%}, error {figures['error']:.2%}", file=sys.stderr)


def main(dewdrop: str, folder: str = "") -> None:
    with tempfile.TemporaryDirectory() as scratch:
        compare_all(dewdrop, os.path.abspath(folder or scratch))


main(*sys.argv[sys.argv.index("--") + 1 :])
