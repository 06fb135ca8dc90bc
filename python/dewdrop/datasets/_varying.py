"""Random lights and materials."""

import colorsys
import dataclasses
from collections.abc import Sequence
from typing import Any

import numpy as np

from .._convert import as_struct
from .._data import Array
from .._structs import Light, Material, Model, Object, Part, Scene

Range = tuple[float, float]


def direction(azimuth: float, elevation: float) -> Array:
    """From angles in degrees: about +Y from +Z, and above the horizon."""
    around, up = np.radians([azimuth, elevation])
    return np.array([np.cos(up) * np.sin(around), np.sin(up), np.cos(up) * np.cos(around)])


def _tint(rng: np.random.Generator) -> Array:
    """From a warm lamp's to a blue sky's."""
    return np.array([1.0, 1.0, 1.0]) + rng.uniform(-0.25, 0.25) * np.array([1, 0, -1])


def vary_lights(
    scene: Scene,
    rng: np.random.Generator,
    *,
    environments: Sequence[Array] = (),
    ambient: Range = (0.3, 0.9),
    lamps: tuple[int, int] = (1, 2),
    intensity: Range = (0.5, 3),
) -> Scene:
    """The scene with new light, and the same backdrop and haze. Each range has both ends included.

    Ambient light comes from one of `environments`, turned at random, or else is even. `lamps` distant lights of random
    colour, direction and softness share `intensity`.
    """
    given: Any = as_struct(scene.environment, "Environment")
    color = rng.uniform(*ambient) * _tint(rng)
    environment = dataclasses.replace(given, color=color, image=None, rotation=rng.uniform(0, 360), sun_disc=None)
    if len(environments) > 0:
        environment.image = environments[int(rng.integers(len(environments)))]
    count = rng.integers(*lamps, endpoint=True)
    lights = [
        Light(
            color=_tint(rng),
            intensity=rng.uniform(*intensity) / count,
            direction=-direction(rng.uniform(0, 360), rng.uniform(30, 90)),
            angle=rng.uniform(0.5, 10),
        )
        for _ in range(count)
    ]
    return dataclasses.replace(scene, environment=environment, sky=0, lights=lights, light_groups=[])


def vary_material(
    item: Object, rng: np.random.Generator, *, recolor: float = 0, roughness: Range = (0.2, 0.9)
) -> Object:
    """The object with a random roughness for each material, whose colour moves toward a random one by `recolor`.

    That is from 0 to 1. Textures and meshes are kept, and shared with the original.
    """
    varied: dict[int, Material] = {}

    def vary(given: Material | None) -> Material:
        if id(given) not in varied:
            material = as_struct(given or Material(), "Material")
            assert isinstance(material, Material)
            color = np.ones(4)
            color[: max(np.size(material.color), 3)] = material.color
            other = colorsys.hsv_to_rgb(rng.random(), rng.uniform(0, 0.9), rng.uniform(0.05, 0.8))
            color[:3] += recolor * (other - color[:3])
            varied[id(given)] = dataclasses.replace(material, color=color, roughness=rng.uniform(*roughness))
        return varied[id(given)]

    if item.model is None or item.material is not None:
        return dataclasses.replace(item, material=vary(item.material))
    model = as_struct(item.model, "Model")
    assert isinstance(model, Model)
    nodes = [
        dataclasses.replace(node, parts=[Part(part.mesh, vary(part.material)) for part in node.parts])
        for node in model.nodes
    ]
    return dataclasses.replace(item, model=dataclasses.replace(model, nodes=nodes))
