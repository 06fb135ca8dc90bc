"""bin_picking.py OUT [coco|bop] [MODEL...]: parts dropped in a bin and seen from above, with their labels."""

import sys
from pathlib import Path
from typing import Literal

import numpy as np

import dewdrop
from dewdrop import Object, Primitive, RigidBody, datasets

SHAPES = {
    "block": Primitive("box", size=(0.09, 0.03, 0.05)),
    "can": Primitive("cylinder", radius=0.025, height=0.08),
    "peg": Primitive("capsule", radius=0.012, height=0.11),
}
MODELS = [Path(name) for name in sys.argv[3:]]


def board(position: tuple[float, ...], size: tuple[float, ...]) -> Object:
    return Object(shape=Primitive("box", size=size), position=position, body=RigidBody(mass=0))


def part(rng: np.random.Generator) -> Object:
    if MODELS:
        path = MODELS[rng.integers(len(MODELS))]
        return Object(model=datasets.load_model(path), class_name=f"{path.parent.name}/{path.stem}")
    name = list(SHAPES)[rng.integers(len(SHAPES))]
    return datasets.vary_material(Object(shape=SHAPES[name], class_name=name), rng, recolor=1)


def make(index: int, rng: np.random.Generator) -> dewdrop.Scene:
    table = datasets.vary_material(board((0, -0.05, 0), (4, 0.1, 4)), rng, recolor=0.8)
    plastic = datasets.vary_material(table, rng, recolor=1).material
    walls = [board((side, 0.06, 0), (0.01, 0.12, 0.33)) for side in (-0.2, 0.2)]
    walls += [board((0, 0.06, side), (0.39, 0.12, 0.01)) for side in (-0.16, 0.16)]
    for wall in walls:
        wall.material = plastic

    scene = dewdrop.Scene(objects=[table, *walls])
    scene = datasets.drop(scene, [part(rng) for _ in range(10)], rng, area=(0.3, 0.24))
    scene = datasets.vary_lights(datasets.settle(scene), rng)
    return datasets.place_cameras(scene, rng, 5, elevation=(50, 88))


if __name__ == "__main__":
    out = sys.argv[1] if len(sys.argv) > 1 else "bins"
    kind: Literal["coco", "bop"] = "bop" if "bop" in sys.argv[2:3] else "coco"
    datasets.generate(make, count=4, out=out, format=kind, color_noise=datasets.camera_noise, samples=2)
    print(f"See {out}/contact_sheet.png")
