"""Views a second of a Franka in random poses, as colour and depth, beside MuJoCo's own renderer.

With PyTorch and CUDA it goes from poses on the GPU to tensors on the GPU, and MuJoCo draws through EGL. Otherwise it
goes from NumPy to NumPy, and MuJoCo draws through OSMesa. MUJOCO_GL overrides that choice.
"""

import argparse
import importlib.util
import itertools
import os
import sys
import time
from collections.abc import Callable
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np

import dewdrop

HAS_GPU = any(device.is_gpu for device in dewdrop.list_devices())
os.environ.setdefault("MUJOCO_GL", "egl" if HAS_GPU else "osmesa")

import mujoco  # noqa: E402  It reads MUJOCO_GL as it is imported.
import robot_table  # noqa: E402

import dewdrop.mujoco  # noqa: E402

CHECKED_WORLDS = 8


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--worlds", type=int, nargs="+", default=[4096 if HAS_GPU else 128])
    parser.add_argument("--size", type=int, nargs="+", default=[64], help="pixels along a picture's side")
    parser.add_argument("--detail", type=float, nargs="+", default=[1, 0], help="pixels of error; 0 is full detail")
    parser.add_argument("--bounced", type=int, nargs="+", default=[0, 1], help="1 for bounced light")
    parser.add_argument("--seconds", type=float, default=2, help="for each measurement")
    parser.add_argument("--shadow-size", type=int, default=1024, help="of MuJoCo's shadow map")
    parser.add_argument("--no-peer", action="store_true", help="leave MuJoCo's renderer out")
    parser.add_argument("--pictures", type=Path, help="a folder to save some of the views in")
    parser.add_argument("--data", type=Path, default=Path(os.environ.get("DEWDROP_SHARED", "../shared")) / "data")
    return parser.parse_args()


def calls_a_second(function: Callable[[int], object], seconds: float, finish: Callable[[], object]) -> float:
    for warming in range(2):
        function(warming)
    finish()
    start, count = time.perf_counter(), 0
    while count < 2 or time.perf_counter() - start < seconds:
        function(count)
        count += 1
    finish()
    return count / (time.perf_counter() - start)


def make_poses(model: mujoco.MjModel, worlds: int, first_seed: int) -> dict[str, Any]:
    data = mujoco.MjData(model)
    positions, rotations = (np.empty((worlds, model.ngeom, *shape), np.float32) for shape in [(3,), (3, 3)])
    for world in range(worlds):
        robot_table.pose(model, data, first_seed + world)
        positions[world], rotations[world] = data.geom_xpos, data.geom_xmat.reshape(-1, 3, 3)
    return {"geom_xpos": positions, "geom_xmat": rotations}


def measure_mujoco(model: mujoco.MjModel, size: int, seconds: float) -> tuple[float, dict[str, Any]]:
    """Its speed, and its images of the first worlds. It is timed at its best: one drawing gives colour and depth."""
    worlds = [mujoco.MjData(model) for _ in range(CHECKED_WORLDS)]
    images: dict[str, Any] = {"color": [], "depth": [], "id": []}
    with mujoco.Renderer(model, size, size) as renderer:
        for seed, data in enumerate(worlds):
            robot_table.pose(model, data, seed)
            renderer.update_scene(data, 0)
            renderer.enable_depth_rendering()
            images["depth"].append(renderer.render())
            renderer.enable_segmentation_rendering()
            images["id"].append(renderer.render()[..., 0] + 1)
            renderer.disable_segmentation_rendering()
            images["color"].append(renderer.render())
        color, depth = np.empty((size, size, 3), np.uint8), np.empty((size, size), np.float32)
        area = mujoco.MjrRect(0, 0, size, size)

        def draw(count: int) -> None:
            renderer.update_scene(worlds[count % len(worlds)], 0)
            mujoco.mjr_render(area, renderer.scene, renderer._mjr_context)
            mujoco.mjr_readPixels(color, depth, area, renderer._mjr_context)

        speed = calls_a_second(draw, seconds, lambda: None)
    return speed, {name: np.array(items) for name, items in images.items()}


def measure_batch(batch: dewdrop.mujoco.Batch, poses: list[dict[str, Any]], seconds: float) -> float:
    """Steps a second. Each step's images are taken before the next is asked for, as in training."""
    take: Callable[[Any], object] = np.asarray
    finish: Callable[[], object] = int
    if batch.batch.cuda_device is not None and importlib.util.find_spec("torch"):
        import torch

        device = torch.device("cuda", batch.batch.cuda_device)
        poses = [{name: torch.as_tensor(array, device=device) for name, array in step.items()} for step in poses]
        take, finish = torch.from_dlpack, lambda: torch.cuda.synchronize(device)
    steps = [SimpleNamespace(**step) for step in poses]
    return calls_a_second(lambda count: [*map(take, batch.render(steps[count % 2]).values())], seconds, finish)


def main() -> None:
    arguments = parse_arguments()
    if not arguments.data.is_dir():
        sys.exit(f"{arguments.data} is absent; --data names the folder that holds robots and scans")
    device = dewdrop.Device()
    model = robot_table.make_model(arguments.data, max(arguments.size), arguments.shadow_size)
    print(f"{device.info.name}; MuJoCo {mujoco.__version__} through {os.environ['MUJOCO_GL']}")
    print("worlds  size  detail  bounced     views/s     MiB  x MuJoCo  same id  same depth")
    poses = {worlds: [make_poses(model, worlds, seed) for seed in (0, worlds)] for worlds in arguments.worlds}
    checked = SimpleNamespace(**make_poses(model, CHECKED_WORLDS, 0))
    for size in arguments.size:
        peer = None if arguments.no_peer else measure_mujoco(model, size, arguments.seconds)
        if peer:
            print(f"MuJoCo {size:5} {peer[0]:28,.1f}")
        for worlds, detail, bounced in itertools.product(arguments.worlds, arguments.detail, arguments.bounced):
            options = {"device": device, "detail_error": detail, "global_illumination": bool(bounced)}
            with dewdrop.mujoco.Batch(model, worlds, (size, size), ["depth"], **options) as batch:
                speed = worlds * measure_batch(batch, poses[worlds], arguments.seconds)
                row = f"{worlds:6} {size:5} {detail:7} {bounced:8} {speed:11,.0f} {device.memory_in_use >> 20:7}"
            with dewdrop.mujoco.Batch(model, CHECKED_WORLDS, (size, size), ["depth", "id"], **options) as batch:
                ours = {name: np.asarray(image)[:, 0] for name, image in batch.render(checked).items()}
            if peer:
                same_depth = np.isclose(ours["depth"], peer[1]["depth"] * (peer[1]["id"] > 0), rtol=1e-3).mean()
                row += f" {speed / peer[0]:9.1f} {(ours['id'] == peer[1]['id']).mean():8.2%} {same_depth:11.2%}"
            print(row, flush=True)
            if arguments.pictures:
                strips = [np.hstack(images["color"])[..., :3] for images in ([ours, peer[1]] if peer else [ours])]
                dewdrop.save_image(arguments.pictures / f"{size}_{detail}_{bounced}.png", np.vstack(strips))


if __name__ == "__main__":
    main()
