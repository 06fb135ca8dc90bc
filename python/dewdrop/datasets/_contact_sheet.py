"""The first pictures of a dataset side by side, with their labels drawn on as they were written."""

import colorsys
import itertools
import math

import numpy as np

from .._data import Array
from .._images import load_bitmap
from .._png import encode_png
from ._folder import Json
from ._format import Finished
from ._masks import decode_mask

_MOST_TILES = 16
_WIDEST_TILE = 400
_GAP = 4


def _tile(picture: Array, view: Json, class_ids: dict[str, int]) -> Array:
    """Each visible mask is tinted in the colour of its class, and has its outline and its box in that colour."""
    step = math.ceil(max(view["size"]) / _WIDEST_TILE)
    padded = np.pad(picture[..., :3], [(0, -length % step) for length in picture.shape[:2]] + [(0, 0)], mode="edge")
    tile: Array = np.mean([padded[y::step, x::step] for y, x in np.ndindex(step, step)], axis=0)
    for item in view["objects"]:
        mask = decode_mask(item["visible"]["counts"], tuple(view["size"]))[::step, ::step]
        if not mask.any():
            continue
        color = 255 * np.array(colorsys.hsv_to_rgb(class_ids[item["class"]] * 0.618 % 1, 0.9, 1))
        around = np.pad(mask, 1)
        is_inside = around[:-2, 1:-1] & around[2:, 1:-1] & around[1:-1, :-2] & around[1:-1, 2:]
        tile[mask] += 0.2 * (color - tile[mask])
        tile[mask & ~is_inside] = color
        x, y, width, height = item["visible"]["box"]
        left, top, right, bottom = (value // step for value in (x, y, x + width - 1, y + height - 1))
        tile[[top, bottom], left : right + 1] = tile[top : bottom + 1, [left, right]] = color
    return np.pad(tile.round().astype(np.uint8), [(0, _GAP), (0, _GAP), (0, 0)])


def write_contact_sheet(items: Finished) -> None:
    """It takes the views of each item in turn, so that it shows as many items as it can."""
    records = [record["views"] for _, record in itertools.islice(items, _MOST_TILES)]
    views = [view for row in itertools.zip_longest(*records) for view in row if view][:_MOST_TILES]
    if not views:
        return
    tiles = [_tile(load_bitmap(items.folder.root / view["file"]), view, items.class_ids) for view in views]
    columns = math.ceil(math.sqrt(len(tiles)))
    tiles += [np.zeros_like(tiles[0])] * (-len(tiles) % columns)
    sheet = np.vstack([np.hstack(tiles[first : first + columns]) for first in range(0, len(tiles), columns)])
    items.folder.write("contact_sheet.png", encode_png(sheet[:-_GAP, :-_GAP]))
