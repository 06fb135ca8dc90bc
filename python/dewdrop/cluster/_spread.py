"""Running a function of each of many pieces of work on a client's workers."""

import functools
import itertools
import os
import pickle
import re
import uuid
from collections.abc import Callable, Generator, Iterable
from typing import Any, TypeAlias, TypeVar

import cloudpickle
import distributed

from .._drawing import list_devices
from .._errors import Error

Piece = TypeVar("Piece")
Work: TypeAlias = Callable[[Piece, str | int], str | None]


@functools.cache
def usable_gpus() -> list[str]:
    """Each as a `device` argument. CUDA_VISIBLE_DEVICES narrows them."""
    try:
        devices = list_devices()
    except Error:  # There is no Vulkan, which the CPU's tracers do not need.
        return []
    gpus = [str(index) for index, device in enumerate(devices) if device.is_gpu and not device.missing_features]
    if visible := os.environ.get("CUDA_VISIBLE_DEVICES"):
        return [f"cuda:{number}" for number in range(min(len(visible.split(",")), len(gpus)))]
    return gpus


@functools.lru_cache(maxsize=1)
def _fetch_work(key: str) -> Work[Any]:
    work: Work[Any] = pickle.loads(distributed.get_client().get_metadata([key]))
    return work


def _run(key: str, piece: object, device: str | int) -> str | None:
    """The workers of a machine take its GPUs in turn, by the number that ends their names."""
    if device == "auto" and len(gpus := usable_gpus()) > 1:
        number = re.search(r"\d*$", str(distributed.get_worker().name))
        device = gpus[int(number and number[0] or 0) % len(gpus)]
    return _fetch_work(key)(piece, device)


def spread(
    client: distributed.Client, work: Work[Piece], pieces: Iterable[Piece], device: str | int = "auto"
) -> Generator[tuple[Piece, str | None], None, None]:
    """Calls `work(piece, device)` for each piece, and yields each piece with its result as it ends.

    That is None, or the text of a failure. The pieces of a worker that dies go to others, and one that kills several
    fails. What `work` raises is raised here.
    """
    # The scheduler keeps it. If a worker did, tasks would be sent to that one, and the others would wait.
    key = f"dewdrop-{uuid.uuid4().hex}"
    client.set_metadata([key], cloudpickle.dumps(work))
    waiting = iter(pieces)
    running: dict[distributed.Future, Piece] = {}
    finished = distributed.as_completed(loop=client.loop)
    try:
        for turn in itertools.count():
            # Only a few tasks for each thread are known to the scheduler, so its memory does not grow with the run.
            if turn % 64 == 0:
                window = 64 + 3 * sum(client.nthreads().values())
            for piece in itertools.islice(waiting, max(window - len(running), 0)):
                future = client.submit(_run, key, piece, device, pure=False)
                running[future] = piece
                finished.add(future)
            if not running:
                return
            future = next(finished)
            try:
                result = future.result()
            except distributed.KilledWorker:
                result = "every worker that tried it died"
            yield running.pop(future), result
    finally:
        client.cancel([*running])
        client.set_metadata([key], None)
