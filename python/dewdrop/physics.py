"""Rigid bodies, joints, characters and cloth. They need no scene and no GPU; start from World."""

from ._physics_structs import *
from ._shape import Shape as Shape
from ._world import World as World, WorldView as WorldView, cloth_grid as cloth_grid
