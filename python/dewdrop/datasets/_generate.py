"""A whole run: which items are left, where they are made, and the dataset's lists."""

import contextlib
import functools
import operator
import pathlib
import typing
from collections.abc import Generator, Sequence
from typing import TYPE_CHECKING, Any, Literal

from tqdm.auto import tqdm

from .. import _native
from .._convert import as_items
from .._data import Path
from .._drawing import split_size
from .._errors import Error, warn
from .._structs import Pass, RenderOptions, TraceOptions
from ._contact_sheet import write_contact_sheet
from ._folder import Folder, Json
from ._format import Finished
from ._job import FORMATS, Job, Make, Noise

if TYPE_CHECKING:
    import distributed

# With this many failures and no success, the fault is not in the items.
_MOST_FAILURES_AT_START = 20
_STILL_PASSES = [name for name in typing.get_args(Pass) if not name.startswith(("motion", "flow", "occluded"))]


class ItemsFailed(Error):
    """Some items could not be made. The dataset holds the others, and the same call tries only these again."""

    def __init__(self, failures: dict[int, str], seed: int) -> None:
        super().__init__(failures, seed)
        self.failures = dict(sorted(failures.items()))
        """The traceback of each, by its index."""
        self.seed = seed

    def __str__(self) -> str:
        indices = list(self.failures)
        lines = [
            f"  item {index} with seed {self.seed}: {self.failures[index].splitlines()[-1]}" for index in indices[:20]
        ]
        head = (
            f"{len(indices)} of the items failed; those that were finished are kept, and the same call makes the rest"
        )
        return "\n".join([head, *lines, f"Item {indices[0]} failed here:", self.failures[indices[0]]])


def _whole_number(name: str, value: Any, least: int) -> int:
    if not hasattr(value, "__index__") or operator.index(value) < least:
        raise ValueError(f"{name} must be a whole number from {least}, not {value!r}")
    return operator.index(value)


def _check_choice(name: str, value: str, choices: Sequence[str]) -> None:
    if value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(choices)}, not {value!r}")


def _name_of(function: object) -> str | None:
    if isinstance(function, functools.partial):
        return f"{_name_of(function.func)} {sorted(function.keywords.items())}"
    return None if function is None else getattr(function, "__qualname__", type(function).__qualname__)


def _settings_of(job: Job) -> Json:
    return {
        "version": _native.VERSION,
        "format": job.format,
        "size": [*job.size],
        "seed": job.seed,
        "passes": [*job.passes],
        "mode": job.mode,
        "options": {name: repr(value) for name, value in sorted(job.options.items())},
        "color_noise": _name_of(job.color_noise),
        "depth_noise": _name_of(job.depth_noise),
    }


def _results(
    job: Job, indices: list[int], client: "distributed.Client | None", device: str | int
) -> Generator[tuple[int, str | None], None, None]:
    if client is None:
        yield from ((index, job.run(index, device)) for index in indices)
    else:
        from ..cluster import spread  # Dask is optional.

        yield from spread(client, job.run, indices, device)


def generate(
    make: Make,
    count: int,
    out: Path,
    format: Literal["coco", "bop"] = "coco",
    size: Sequence[int] = (640, 480),
    seed: int = 0,
    client: "distributed.Client | None" = None,
    *,
    passes: Sequence[str] = (),
    color_noise: Noise | None = None,
    depth_noise: Noise | None = None,
    mode: Literal["realtime", "path"] = "realtime",
    device: str | int = "auto",
    progress: bool = True,
    **options: Any,
) -> None:
    """Writes `count` items to the folder `out`: for each, a picture through every camera of `make(index, rng)`.

    The objects that have a class are labelled. An item depends only on `seed` and its index, so the same call goes on
    where an earlier one stopped, and a `client`'s workers write the same bytes as this process would.

    `passes` are saved too, as .npy files. Each noise is a function of an image and a generator, such as camera_noise.
    Other keywords are fields of RenderOptions, or of TraceOptions in the mode "path". Raises ItemsFailed at the end if
    any item did.
    """
    if not callable(make):
        raise TypeError(f"make must be a function of an index and a generator, not {type(make).__name__}")
    _check_choice("format", format, [*FORMATS])
    _check_choice("mode", mode, ["realtime", "path"])
    names: tuple[Any, ...] = as_items(passes)
    for name in names:
        _check_choice("each of the passes", name, _STILL_PASSES)
    fields = (RenderOptions if mode == "realtime" else TraceOptions).__dataclass_fields__.keys() - {"width", "height"}
    if unknown := options.keys() - fields:
        raise TypeError(f"generate() has no option {', '.join(sorted(unknown))} in the mode {mode!r}")
    count, seed = _whole_number("count", count, 0), _whole_number("seed", seed, 0)
    width, height = (_whole_number("each side of size", side, 1) for side in split_size(size).values())
    folder = Folder(pathlib.Path(out).absolute())
    job = Job(
        make, folder, format, (width, height), seed, (*sorted({*names}),), mode, options, color_noise, depth_noise
    )
    try:
        with folder.opened(_settings_of(job), count):
            failures = _run(job, count, client, device, progress)
    except OSError as error:
        advice = "the finished items are kept, and once that is mended the same call makes the rest"
        raise Error(f"{folder.root}: cannot write to it: {error.strerror or error}; {advice}") from error
    if failures:
        raise ItemsFailed(failures, seed)


def _run(
    job: Job, count: int, client: "distributed.Client | None", device: str | int, progress: bool
) -> dict[int, str]:
    left = [index for index in range(count) if not job.folder.is_finished(index)]
    unfinished, failures = set(left), {}
    with (
        tqdm(total=count, initial=count - len(left), unit="item", disable=None if progress else True) as bar,
        contextlib.closing(_results(job, left, client, device)) as results,
    ):
        for index, failure in results:
            bar.update()
            if failure is None:
                unfinished.remove(index)
                continue
            failures[index] = failure
            bar.set_postfix(failed=len(failures))
            if len(failures) >= _MOST_FAILURES_AT_START and len(unfinished) == count:
                break
    items = Finished(job.folder, [index for index in range(count) if index not in unfinished])
    FORMATS[job.format].assemble(items)
    write_contact_sheet(items)
    if items.indices and not any(view["objects"] for _, record in items for view in record["views"]):
        warn("no picture shows an object with a class, so nothing is labelled; set class_name, or class in a file")
    return failures
