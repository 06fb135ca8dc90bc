"""Labelled pictures for training, in COCO's or BOP's format, made in this process or on a Dask cluster.

def make(index: int, rng: numpy.random.Generator) -> dewdrop.Scene: ...
dewdrop.datasets.generate(make, count=1000, out="data", format="coco", size=(640, 480))
"""

from ._arranging import drop as drop, place_cameras as place_cameras, settle as settle
from ._assets import load_environment as load_environment, load_model as load_model
from ._generate import ItemsFailed as ItemsFailed, generate as generate
from ._job import item_rng as item_rng
from ._noise import camera_noise as camera_noise, depth_noise as depth_noise
from ._varying import vary_lights as vary_lights, vary_material as vary_material
