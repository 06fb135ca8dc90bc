"""Makes rig.glb, rig.fbx and rig.dae in the current folder: blender --background --python make_rig.py

The armature is off the origin and turned, and its bones are rolled, since that is where the formats differ.
"""

import os

import bpy
import numpy

numpy.bool = bool  # Blender 3.4's glTF exporter needs a name that NumPy 1.24 dropped.

bpy.ops.wm.read_factory_settings(use_empty=True)
scene = bpy.context.scene
scene.render.fps, scene.frame_start, scene.frame_end = 4, 0, 8

bpy.ops.object.armature_add(location=(0.5, 0.2, 0), rotation=(0, 0, 0.4))
armature = bpy.context.object
bpy.ops.object.mode_set(mode="EDIT")
lower, upper = armature.data.edit_bones[0], armature.data.edit_bones.new("upper")
lower.name = "lower"
upper.head, upper.tail, upper.parent, upper.roll = (0, 0, 1), (0.2, 0, 2), lower, 0.5
bpy.ops.object.mode_set(mode="OBJECT")

bpy.ops.mesh.primitive_cone_add(vertices=3, radius1=0.3, radius2=0.1, depth=2, location=(0.5, 0.2, 1))
body = bpy.context.object
groups = [body.vertex_groups.new(name=name) for name in ("lower", "upper")]
for vertex in body.data.vertices:
    share = 0.5 + 0.4 * vertex.co.z
    groups[0].add([vertex.index], 1 - share, "REPLACE")
    groups[1].add([vertex.index], share, "REPLACE")
body.parent, body.matrix_parent_inverse = armature, armature.matrix_world.inverted()
body.modifiers.new("skin", "ARMATURE").object = armature

gold = bpy.data.materials.new("gold")
gold.use_nodes = True
gold.node_tree.nodes["Principled BSDF"].inputs["Metallic"].default_value = 0.75
body.data.materials.append(gold)
for corner in body.data.color_attributes.new("paint", "BYTE_COLOR", "CORNER").data:
    corner.color = (0.1, 0.3, 0.6, 1)

for frame, amount in ((0, 0), (4, 1), (8, 0.2)):
    for bone, turn in zip(armature.pose.bones, ((0, 0.5, -0.4), (1, 0, 0.3))):
        bone.rotation_mode = "XYZ"
        bone.rotation_euler = [amount * angle for angle in turn]
        bone.location.x = 0.3 * amount
        bone.keyframe_insert("rotation_euler", frame=frame)
        bone.keyframe_insert("location", frame=frame)
scene.frame_set(0)

bpy.ops.export_scene.gltf(filepath="rig.glb")
bpy.ops.export_scene.fbx(filepath="rig.fbx", bake_anim_simplify_factor=0)
bpy.ops.wm.collada_export(filepath=os.path.abspath("rig.dae"))
