"""Imports source.glb from the current folder, and exports it again in every format that Dewdrop reads.

blender --background --factory-startup --python round_trip.py
"""

import os

import bpy
import numpy

numpy.bool = bool  # Blender 3.4's glTF add-on needs a name that NumPy 1.24 dropped.

bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.import_scene.gltf(filepath="source.glb")
for index, image in enumerate(bpy.data.images):
    image.filepath_raw = os.path.abspath(f"image{index}.png")
    with open(image.filepath_raw, "wb") as file:
        file.write(image.packed_file.data)
    image.unpack(method="REMOVE")

# The older exporters see only an image that is wired straight to its socket, as an artist has it.
tree = bpy.data.materials["mapped"].node_tree
for socket in ("Roughness", "Metallic"):
    texture = tree.nodes.new("ShaderNodeTexImage")
    texture.image = bpy.data.images.load(os.path.abspath(f"{socket}.png"))
    texture.image.colorspace_settings.name = "Non-Color"
    tree.links.new(texture.outputs["Color"], tree.nodes["Principled BSDF"].inputs[socket])

bpy.ops.export_scene.gltf(filepath="again.glb")
bpy.ops.wm.obj_export(filepath=os.path.abspath("phong.obj"))
bpy.ops.wm.obj_export(filepath=os.path.abspath("physical.obj"), export_pbr_extensions=True)
bpy.ops.export_scene.fbx(filepath="again.fbx")
bpy.ops.wm.collada_export(filepath=os.path.abspath("again.dae"))

# Binary FBX has doubles, but Blender's meshes do not, so this is a shape that floats hold exactly.
bpy.ops.wm.read_factory_settings(use_empty=True)
mesh = bpy.data.meshes.new("far")
mesh.from_pydata([(500000 + x, 5400000 + x * x, 0) for x in range(20)], [], [range(20)])
bpy.context.scene.collection.objects.link(bpy.data.objects.new("far", mesh))
bpy.ops.export_scene.fbx(filepath="far.fbx")
