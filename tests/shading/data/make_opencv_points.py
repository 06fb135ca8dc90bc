"""Prints opencv_points.txt: where OpenCV projects random points through random calibrations.

A line starts a camera or gives one of its points:

    camera IS_FISHEYE WIDTH HEIGHT FX FY CX CY K1 K2 P1 P2 K3 K4 K5 K6
    point X Y Z U V        in OpenCV's camera axes, then in pixels

It needs PyPI's opencv-python-headless.
"""

import cv2
import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

WIDTH, HEIGHT = 640, 480
CAMERAS = 12
POINTS_PER_CAMERA = 12


def project(points: Array, matrix: Array, coefficients: Array, is_fisheye: bool) -> Array:
    """`coefficients` are in the order of a camera's line."""
    zero = np.zeros(3)
    if is_fisheye:
        pixels, _ = cv2.fisheye.projectPoints(points[None], zero, zero, matrix, coefficients[[0, 1, 4, 5]])
    else:
        pixels, _ = cv2.projectPoints(points, zero, zero, matrix, coefficients)
    return np.asarray(pixels, dtype=np.float64).reshape(-1, 2)


def print_camera(rng: np.random.Generator, is_fisheye: bool, is_rational: bool) -> None:
    fx = rng.uniform(170, 260) if is_fisheye else rng.uniform(520, 800)
    intrinsics = np.round([fx, fx * rng.uniform(0.9, 1.1), rng.uniform(300, 340), rng.uniform(220, 260)], 2)
    if is_fisheye:
        spread = np.array([0.03, 0.005, 0, 0, 0.001, 0.0001, 0, 0])
    else:
        spread = np.array([0.2, 0.04, 0.005, 0.005, 0.01, *([0.1, 0.02, 0.005] if is_rational else [0, 0, 0])])
    coefficients = np.round(rng.uniform(-1, 1, 8) * spread, 6) + 0.0
    matrix = np.array([[intrinsics[0], 0, intrinsics[2]], [0, intrinsics[1], intrinsics[3]], [0, 0, 1]])

    slopes = rng.uniform(-1, 1, (POINTS_PER_CAMERA, 2)) * ([4, 3] if is_fisheye else [0.6, 0.45])
    depths = rng.uniform(0.5, 20, (POINTS_PER_CAMERA, 1))
    points = np.round(np.hstack([slopes * depths, depths]), 3)
    print("camera", int(is_fisheye), WIDTH, HEIGHT, *intrinsics, *coefficients)
    for point, pixel in zip(points, project(points, matrix, coefficients, is_fisheye)):
        print("point", *point, *np.round(pixel, 7))


def main() -> None:
    rng = np.random.default_rng(0)
    for index in range(CAMERAS):
        print_camera(rng, is_fisheye=index % 3 == 2, is_rational=index % 3 == 1)


if __name__ == "__main__":
    main()
