"""Trains a small network to tell where a ball lies on a table, from pictures that a batch draws anew for each step.

It needs PyTorch. On an NVIDIA card, neither the poses nor the pictures leave the GPU.
"""

import argparse

import numpy
import torch

import dewdrop
from dewdrop import Light, Material, Object, Primitive, Scene, SceneCamera

REACH = 0.4  # Metres from the middle of the table.


def make_scene() -> Scene:
    scene = Scene(SceneCamera(position=(0, 1.1, 0.9), target=(0, 0, 0.05)))
    scene.environment.color = 0.4
    scene.lights = [Light("directional", direction=(-0.48, -0.8, -0.36), intensity=2)]
    scene.objects = [
        Object("ball", shape=Primitive("sphere", radius=0.07), material=Material(color=(0.8, 0.05, 0.05))),
        Object("block", shape=Primitive("box", size=0.14), material=Material(color=(0.05, 0.2, 0.8))),
        Object("table", shape=Primitive("plane", size=1.2), material=Material(color=(0.5, 0.4, 0.3))),
    ]
    return scene


def make_network(size: int) -> torch.nn.Module:
    layers = []
    for inputs, outputs in (3, 16), (16, 32), (32, 32):
        layers += [torch.nn.Conv2d(inputs, outputs, 4, stride=2, padding=1), torch.nn.ReLU()]
    return torch.nn.Sequential(*layers, torch.nn.Flatten(), torch.nn.Linear(32 * (size // 8) ** 2, 2))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=300)
    parser.add_argument("--worlds", type=int, default=64)
    parser.add_argument("--size", type=int, default=32, help="pixels along a picture's side")
    arguments = parser.parse_args()

    batch = dewdrop.Batch(make_scene(), arguments.worlds, (arguments.size,) * 2, bodies=["ball", "block"])
    on_gpu = batch.cuda_device is not None and torch.cuda.is_available()
    device = torch.device("cuda", batch.cuda_device) if on_gpu else torch.device("cpu")
    torch.manual_seed(0)
    network = make_network(arguments.size).to(device)
    optimizer = torch.optim.Adam(network.parameters(), lr=2e-3)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimizer, arguments.steps)

    for step in range(1, arguments.steps + 1):
        positions = (torch.rand(arguments.worlds, 2, 3, device=device) * 2 - 1) * REACH
        positions[..., 1] = 0.07
        color = batch.render(positions=positions)["color"]
        pixels = torch.from_dlpack(color) if on_gpu else torch.as_tensor(numpy.asarray(color))
        guess = network(pixels[:, 0, ..., :3].permute(0, 3, 1, 2) / 64 - 2)
        error = (guess * REACH - positions[:, 0, ::2]).norm(dim=-1).mean()
        optimizer.zero_grad()
        error.backward()
        optimizer.step()
        schedule.step()
        if step == 1 or step % max(arguments.steps // 10, 1) == 0:
            print(f"step {step:6}: off by {1000 * error.item():5.1f} mm, {batch.memory_in_use >> 20} MiB in the batch")


if __name__ == "__main__":
    main()
