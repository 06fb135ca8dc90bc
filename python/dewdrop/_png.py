"""PNG files of 8 or 16 bits, made in memory, and quickly rather than as small as can be."""

import functools
import struct
import zlib

import numpy as np

from ._data import Array

_FILTER_UP = 2
_ZLIB_HEADER = b"\x78\x01"
_LAST_BLOCK = b"\x03\x00"  # It is empty.
_ADLER_MODULUS = 65521


def _chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(data, zlib.crc32(kind)))


def _deflate(data: bytes | memoryview, strategy: int) -> bytes:
    """Blocks that any others may come before or after."""
    compressor = zlib.compressobj(1, wbits=-zlib.MAX_WBITS, strategy=strategy)
    return compressor.compress(data) + compressor.flush(zlib.Z_SYNC_FLUSH)


@functools.lru_cache(maxsize=2048)
def _deflate_zeros(count: int) -> bytes:
    return _deflate(bytes(count), zlib.Z_RLE)


def _compress(zeros_before: int, data: bytes | memoryview, zeros_after: int, strategy: int) -> bytes:
    """A zlib stream. A zero adds the first of Adler-32's sums to the second, and changes nothing else."""
    second, first = divmod(zlib.adler32(data, (zeros_before % _ADLER_MODULUS) << 16 | 1), 1 << 16)
    checksum = struct.pack(">2H", (second + zeros_after * first) % _ADLER_MODULUS, first)
    blocks = _deflate_zeros(zeros_before) + _deflate(data, strategy) + _deflate_zeros(zeros_after)
    return _ZLIB_HEADER + blocks + _LAST_BLOCK + checksum


def _filtered_rows(pixels: Array) -> Array:
    packed = np.empty(pixels.shape, pixels.dtype.newbyteorder(">"))
    for channel in range(pixels.shape[2]):  # A picture cut from four channels to three is slow to copy whole.
        packed[..., channel] = pixels[..., channel]
    data = packed.view(np.uint8).reshape(len(pixels), -1)
    rows = np.empty((len(data), 1 + data.shape[1]), np.uint8)
    rows[:, 0] = _FILTER_UP
    rows[0, 1:] = data[0]
    np.subtract(data[1:], data[:-1], out=rows[1:, 1:])
    return rows


def encode_png(pixels: Array) -> bytes:
    """`pixels` are uint8 or uint16: [height, width] for grey, or with a last axis of 3 or 4 for colour."""
    pixels = np.atleast_3d(pixels)
    height, width, channels = pixels.shape
    # Most of a mask is black rows above and below its object. With no filter, those are all zeros.
    is_used = pixels.max(axis=(1, 2)) > 0 if channels == 1 else np.ones(height, bool)
    above, below = int(is_used.argmax()), int(is_used[::-1].argmax())
    rows = _filtered_rows(pixels[above : height - below])
    # What repeats in 16 bits is a pair of bytes, which run lengths would miss.
    strategy = zlib.Z_RLE if pixels.itemsize == 1 else zlib.Z_DEFAULT_STRATEGY
    compressed = _compress(above * rows.shape[1], rows.data, below * rows.shape[1], strategy)
    header = struct.pack(">2I5B", width, height, 8 * pixels.itemsize, {1: 0, 3: 2, 4: 6}[channels], 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + _chunk(b"IHDR", header) + _chunk(b"IDAT", compressed) + _chunk(b"IEND", b"")
