"""Draws MuJoCo's models, with no OpenGL. It needs the package `mujoco`.

Renderer stands in for mujoco.Renderer, Batch draws many worlds at once, and make_scene gives a dewdrop.Scene.
The world keeps MuJoCo's axes, with Z up.
"""

from ._batch import Batch
from ._renderer import Renderer
from ._scene import make_scene

__all__ = ["Batch", "Renderer", "make_scene"]
