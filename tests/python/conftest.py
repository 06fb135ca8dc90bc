import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

import dewdrop

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="session")
def device():
    return dewdrop.Device(validate="DEWDROP_NO_VALIDATION" not in os.environ)


@pytest.fixture(scope="session")
def examples():
    return ROOT / "examples"


@pytest.fixture(scope="session")
def shared():
    folder = Path(os.environ.get("DEWDROP_SHARED", ROOT.parent / "shared"))
    if not folder.is_dir():
        pytest.skip(f"{folder} is absent")
    return folder


@pytest.fixture
def wall():
    """A red wall 4 m in front of the camera, which fills the middle half of a square picture's width and height."""
    material = dewdrop.Material(color=(1, 0, 0), unlit=True)
    box = dewdrop.Object("wall", shape=dewdrop.Primitive("box", size=(4, 4, 2)), material=material, position=(0, 0, -5))
    scene = dewdrop.Scene(dewdrop.SceneCamera(position=(0, 0, 0), target=(0, 0, -1), fov=90), objects=[box])
    scene.environment.backdrop = (0, 0, 0)
    scene.render = dewdrop.RenderOptions(samples=1, global_illumination=False, shadows=False, ambient_occlusion=False)
    scene.render.display.tone_map = "none"
    return scene


@pytest.fixture
def run_python():
    def run(code):
        command = [sys.executable, "-c", textwrap.dedent(code)]
        return subprocess.run(command, capture_output=True, text=True, timeout=120)

    return run
