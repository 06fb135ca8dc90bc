"""Masks as COCO's text for run lengths, which go down each column of the picture."""

import numpy as np

from .._data import Array
from .._structs import PixelMask

_SHIFTS = 5 * np.arange(7)


def box_of(mask: PixelMask) -> list[int]:
    return [*mask.corner, *mask.size]


def picture_of(mask: PixelMask, size: tuple[int, int]) -> Array:
    """Bytes of 0 or 255, [height, width]."""
    left, top, width, height = box_of(mask)
    picture = np.zeros(size[::-1], np.uint8)
    if mask.values is not None:
        picture[top : top + height, left : left + width] = 255 * mask.values.reshape(height, width)
    return picture


def encode_mask(mask: PixelMask, size: tuple[int, int]) -> str:
    width, height = size
    left, top, columns, rows = box_of(mask)
    strip = np.zeros(columns * height + 2, bool)  # The box's columns, between two empty pixels.
    if mask.values is not None:
        strip[1:-1].reshape(columns, height)[:, top : top + rows] = mask.values.reshape(rows, columns).T
    edges = left * height + np.flatnonzero(strip[1:] != strip[:-1])
    runs = np.diff(np.concatenate([[0], edges[edges < width * height], [width * height]]))
    # From the fourth on, each is its difference from the last of its kind, in as few groups of five bits as hold it.
    runs[3:] -= runs[1:-2].copy()
    groups = runs[:, None] >> _SHIFTS
    has_more = (groups < -16) | (groups > 15)
    is_needed = np.ones_like(has_more)
    is_needed[:, 1:] = has_more[:, :-1]
    letters: Array = (ord("0") + (groups & 31) + 32 * has_more)[is_needed]
    return letters.astype(np.uint8).tobytes().decode()


def decode_mask(text: str, size: tuple[int, int]) -> Array:
    """Booleans, [height, width]."""
    runs: list[int] = []
    value = shift = 0
    for letter in text:
        group = ord(letter) - ord("0")
        value |= (group & 31) << shift
        shift += 5
        if not group & 32:
            runs.append(value - ((group & 16) << (shift - 4)) + (runs[-2] if len(runs) > 2 else 0))
            value = shift = 0
    return np.repeat(np.arange(len(runs)) % 2 == 1, runs).reshape(size).T
