"""PNG files of 8 or 16 bits, made in memory, and quickly rather than as small as can be."""

import struct
import zlib

import numpy as np

from ._data import Array

_FILTER_UP = 2


def _chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(data, zlib.crc32(kind)))


def encode_png(pixels: Array) -> bytes:
    """`pixels` are uint8 or uint16: [height, width] for grey, or with a last axis of 3 or 4 for colour."""
    height, width, channels = np.atleast_3d(pixels).shape
    data = np.ascontiguousarray(pixels, pixels.dtype.newbyteorder(">")).view(np.uint8).reshape(height, -1)
    rows = np.full((height, 1 + data.shape[1]), _FILTER_UP, np.uint8)
    rows[0, 1:] = data[0]
    np.subtract(data[1:], data[:-1], out=rows[1:, 1:])
    header = struct.pack(">2I5B", width, height, 8 * pixels.itemsize, {1: 0, 3: 2, 4: 6}[channels], 0, 0, 0)
    compressor = zlib.compressobj(1, strategy=zlib.Z_RLE)
    compressed = compressor.compress(rows.data) + compressor.flush()
    return b"\x89PNG\r\n\x1a\n" + _chunk(b"IHDR", header) + _chunk(b"IDAT", compressed) + _chunk(b"IEND", b"")
