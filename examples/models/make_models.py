#!/usr/bin/env python3
"""Writes the models in this folder."""

import math
import random
from pathlib import Path

Point = tuple[float, float, float]


class Model:
    """The lines of an OBJ file. Colours are sRGB."""

    def __init__(self) -> None:
        self.vertices: list[str] = []
        self.faces: list[str] = []

    def vertex(self, point: Point, color: Point | None = None) -> int:
        self.vertices.append("v " + " ".join(f"{round(value, 3):g}" for value in point + (color or ())))
        return len(self.vertices)

    def face(self, *corners: int) -> None:
        self.faces.append("f " + " ".join(map(str, corners)))

    def band(self, lower: list[int], upper: list[int]) -> None:
        for index in range(len(lower)):
            self.face(lower[index - 1], upper[index - 1], upper[index])
            self.face(lower[index - 1], upper[index], lower[index])

    def save(self, name: str) -> None:
        lines = ["# Written by make_models.py.", *self.vertices, *self.faces, ""]
        Path(__file__).with_name(name).write_text("\n".join(lines))


def around(turns: float, radius: float, height: float) -> Point:
    return radius * math.cos(math.tau * turns), height, radius * math.sin(math.tau * turns)


def direction(turns: float, polar: float) -> Point:
    return around(turns, math.sin(polar), math.cos(polar))


def grass() -> Model:
    model = Model()
    for _ in range(32):
        x, _, z = around(random.random(), 0.38 * math.sqrt(random.random()), 0)
        heading, height, lean = random.random(), random.uniform(0.18, 0.4), random.uniform(0.1, 0.55)

        def point(up: float, side: float) -> int:
            ahead, across = around(heading, lean * height * up * up, height * up), around(heading + 0.25, side, 0)
            return model.vertex((x + ahead[0] + across[0], ahead[1], z + ahead[2] + across[2]))

        root, knee = [point(0, -0.009), point(0, 0.009)], [point(0.6, -0.007), point(0.6, 0.007)]
        model.face(root[0], root[1], knee[1], knee[0])
        model.face(knee[0], knee[1], point(1, 0))
    return model


def pine() -> Model:
    model = Model()
    bark, shade, needles = (0.25, 0.18, 0.13), (0.16, 0.23, 0.15), (0.3, 0.42, 0.22)
    foot, neck = ([model.vertex(around(side / 5, 0.16, y), bark) for side in range(5)] for y in (-1, 3))
    model.band(foot, neck)
    tiers, points = 11, 18
    for tier in range(tiers):
        share, twist = tier / tiers, random.random()
        radius, y = 2.1 * (1 - share) ** 1.1 + 0.1, 1.3 + 8 * share
        rim = []
        for index in range(points):
            reach = random.uniform(0.8, 1.1) if index % 2 else random.uniform(0.4, 0.6)
            place = around(twist + index / points, radius * reach, y + (0.6 - reach) * radius * 0.5)
            rim.append(model.vertex(place, needles if index % 2 else shade))
        top, under = model.vertex((0, y + 1.5, 0), shade), model.vertex((0, y + 0.3, 0), shade)
        for index in range(points):
            model.face(rim[index - 1], top, rim[index])
            model.face(rim[index - 1], rim[index], under)
    return model


def rock() -> Model:
    """A ball with slices cut off it."""
    model = Model()
    normals = [direction(random.random(), math.acos(random.uniform(-1, 1))) for _ in range(26)]
    cuts = [(normal, random.uniform(0.36, 0.48)) for normal in normals]

    def surface(turns: float, polar: float) -> int:
        x, y, z = way = direction(turns, polar)
        radius = 1 / max(1 / 0.52, *(sum(a * b for a, b in zip(way, normal)) / depth for normal, depth in cuts))
        return model.vertex((x * radius * 1.15, y * radius * 0.85, z * radius))

    sides, count = 24, 14
    rings = [[surface(side / sides, math.pi * (1 - ring / count)) for side in range(sides)] for ring in range(1, count)]
    for lower, upper in zip(rings, rings[1:]):
        model.band(lower, upper)
    top, bottom = surface(0, 0), surface(0, math.pi)
    for side in range(sides):
        model.face(rings[-1][side - 1], top, rings[-1][side])
        model.face(rings[0][side - 1], rings[0][side], bottom)
    return model


def tent() -> Model:
    """A bell tent in stripes, open toward +Z."""
    model = Model()
    panels = 16
    profile = [(1.9, 0), (1.8, 1.25), (1.95, 1.2), (1.15, 1.75), (0.5, 2.45), (0.02, 3.3)]
    for panel in range(panels):
        color = (0.9, 0.86, 0.76) if panel % 2 else (0.72, 0.38, 0.26)
        rows = [[model.vertex(around((panel + side) / panels, *place), color) for side in (0, 1)] for place in profile]
        for lower, upper in list(zip(rows, rows[1:]))[panel in (3, 4) :]:
            model.face(lower[0], upper[0], upper[1], lower[1])
    return model


if __name__ == "__main__":
    for make in (grass, pine, rock, tent):
        random.seed(1)
        make().save(f"{make.__name__}.obj")
