"""many_worlds.py [OUT]: one batch draws an arm at a table in 28 worlds, each with its own pose, colours and light."""

import sys

import numpy as np

import dewdrop
from dewdrop import Light, Material, Object, Primitive, Scene

ROWS, COLUMNS, SIDE = 4, 7, 128
WORLDS = ROWS * COLUMNS
LINKS = [(0.16, 0.06), (0.36, 0.042), (0.3, 0.034), (0.09, 0.024)]  # Length and radius in metres, from the base.
CAN = Primitive("cylinder", radius=0.03, height=0.08)
PARTS = 3 * [Primitive("box", size=0.08), Primitive("sphere", radius=0.04), CAN]


def make_scene() -> Scene:
    scene = Scene(lights=[Light("directional", direction=(0, -1, 0), intensity=3)])
    scene.environment.color = 0.45
    paint, steel = Material(color=0.85, roughness=0.3), Material(color=0.7, metallic=1, roughness=0.3)
    for number, (length, radius) in enumerate(LINKS):
        link, joint = Primitive("cylinder", radius=radius, height=length), Primitive("sphere", radius=1.25 * radius)
        scene.objects += [Object(f"link{number}", shape=link, material=paint)]
        scene.objects += [Object(f"joint{number}", shape=joint, material=steel)]
    scene.objects += [Object(f"part{number}", shape=shape) for number, shape in enumerate(PARTS)]
    scene.objects += [
        Object("table", shape=Primitive("box", size=(1.3, 0.06, 1.1)), position=(0.25, -0.03, 0)),
        Object("floor", shape=Primitive("plane", size=60), position=(0, -0.7, 0)),
    ]
    return scene


rng = np.random.default_rng(1)
batch = dewdrop.Batch(make_scene(), WORLDS, (SIDE, SIDE), samples=8, global_illumination=True)
positions, rotations = (np.tile(rest, (WORLDS, 1, 1)) for rest in (batch.rest_positions, batch.rest_rotations))

heading = rng.uniform(-1, 1, WORLDS)
ahead = np.stack([np.cos(heading), 0 * heading, np.sin(heading)], axis=-1)
leans = np.cumsum(rng.uniform((0, -15, 45, 10), (0, 35, 85, 60), (WORLDS, len(LINKS))), axis=1)
tip = np.zeros((WORLDS, 3))
for number, (length, _) in enumerate(LINKS):
    lean = np.radians(leans[:, number, None])
    along = length * (np.sin(lean) * ahead + np.cos(lean) * (0, 1, 0))
    positions[:, 2 * number], positions[:, 2 * number + 1] = tip + along / 2, tip + along
    rotations[:, 2 * number] = dewdrop.axis_angle(np.cross((0, 1, 0), ahead), leans[:, number])
    tip += along

parts = slice(2 * len(LINKS), -2)
cells = np.array([(x, 0.04, z) for x in (0.25, 0.48, 0.71) for z in (-0.3, 0, 0.3)])
positions[:, parts] = cells + rng.uniform((-0.06, 0, -0.09), (0.06, 0, 0.09), (WORLDS, len(PARTS), 3))
rotations[:, parts] = dewdrop.axis_angle((0, 1, 0), rng.uniform(0, 90, (WORLDS, len(PARTS))))

colors = np.full((WORLDS, len(batch.materials), 3), 0.8)
colors[:, parts] = 0.85 * rng.random((WORLDS, len(PARTS), 3)) ** 2
colors[:, -2:] = rng.uniform(0.1, 0.45, (WORLDS, 2, 1)) * rng.uniform(0.6, 1.4, (WORLDS, 2, 3))

images = batch.render(
    positions=positions,
    rotations=rotations,
    colors=colors,
    light_directions=rng.uniform((-1, -1.2, -1), (1, -0.6, 1), (WORLDS, 1, 3)),
    camera_to_world=dewdrop.look_at(rng.uniform((0.6, 0.7, 1), (1.3, 1, 1.3), (WORLDS, 1, 3)), (0.27, 0.22, 0)),
)
rows = np.asarray(images["color"]).reshape(ROWS, COLUMNS, SIDE, SIDE, 4)
dewdrop.save_image(sys.argv[1] if len(sys.argv) > 1 else "worlds.png", np.vstack([np.hstack(row) for row in rows]))
