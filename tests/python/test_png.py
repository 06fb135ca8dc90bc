import zlib

import cv2
import numpy as np
import pytest

from dewdrop._png import encode_png


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
@pytest.mark.parametrize("channels", [1, 3, 4])
def test_opencv_reads_what_is_written_whatever_rows_are_black(dtype, channels):
    rng = np.random.default_rng(channels)
    for height, width in [(1, 1), (300, 700), *rng.integers(1, 40, (30, 2))]:
        pixels = rng.integers(0, np.iinfo(dtype).max, (height, width, 4), dtype, endpoint=True)[..., :channels]
        top, bottom = np.sort(rng.integers(0, height, 2, endpoint=True))
        pixels[:top] = pixels[bottom:] = 0
        png = encode_png(pixels[..., 0] if channels == 1 else pixels)
        read = np.atleast_3d(cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_UNCHANGED))
        assert np.array_equal(read[..., [2, 1, 0, 3][:channels]] if channels > 1 else read, pixels)
        # libpng only warns of a wrong checksum.
        assert len(zlib.decompress(png[png.index(b"IDAT") + 4 : -16])) == height + pixels.nbytes
