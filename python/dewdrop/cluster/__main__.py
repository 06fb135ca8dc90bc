"""Spreads the frames of a shot over Dask workers, each of which runs `dewdrop render --resume` on a few at a time."""

import argparse
import contextlib
import functools
import logging
import math
import os
import re
import subprocess
import sys
from collections.abc import Sequence

import distributed
from tqdm.auto import tqdm

from .._errors import Error
from ._clusters import LOOPBACK, local_client, slurm_client
from ._spread import spread

_MOST_PIECES = 1000


def _frames(text: str) -> range:
    found = re.fullmatch(r"(\d+):(\d+)", text)
    if not found or int(found[2]) < int(found[1]):
        raise argparse.ArgumentTypeError(f"expected A:B, such as 0:99, not {text!r}")
    return range(int(found[1]), int(found[2]) + 1)


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"expected a whole number from 1, not {text!r}")
    return int(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m dewdrop.cluster",
        usage="%(prog)s SCENE -o frame_####.png --frames A:B [options] [options of dewdrop render]",
        description="Spreads the frames of a shot over workers, which must all see the same files. Frames that are "
        "already there are kept. Any other option goes to dewdrop render.",
        allow_abbrev=False,
    )
    parser.add_argument("-o", "--output", required=True, metavar="FILE", help="#### stands for the frame's number")
    parser.add_argument("--frames", required=True, type=_frames, metavar="A:B", help="both included")
    parser.add_argument("--chunk", type=_count, metavar="N", help="frames for each start of the renderer (default: 8)")
    parser.add_argument("--device", default="auto", help="as for dewdrop render; by default workers share out the GPUs")
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--workers", type=_count, metavar="N", help="on this machine (default: one for each GPU)")
    where.add_argument("--scheduler", metavar="ADDRESS", help="of a Dask scheduler that is running")
    where.add_argument("--slurm", type=_count, metavar="N", help="submit this many Slurm jobs")
    slurm = parser.add_argument_group("Slurm")
    slurm.add_argument("--host", default=LOOPBACK, help="this machine's address for other nodes (default: loopback)")
    slurm.add_argument("--cores", type=_count, default=4, metavar="N", help="for each job (default: 4)")
    slurm.add_argument("--memory", default="8GB", help="for each job (default: 8GB)")
    slurm.add_argument("--walltime", default="01:00:00", help="for each job (default: 01:00:00)")
    slurm.add_argument("--sbatch", action="append", default=[], metavar="OPTION", help="such as --sbatch=--gpus=1")
    return parser


def _client(given: argparse.Namespace) -> contextlib.AbstractContextManager[distributed.Client]:
    if given.scheduler:
        client: contextlib.AbstractContextManager[distributed.Client]
        client = distributed.Client(given.scheduler, set_as_default=False)
        return client
    if not given.slurm:
        return local_client(given.workers)
    settings = {"cores": given.cores, "memory": given.memory, "walltime": given.walltime}
    return slurm_client(given.slurm, host=given.host, job_extra_directives=given.sbatch, **settings)


def _render(folder: str, arguments: list[str], frames: range, device: str | int) -> str | None:
    own = ["--frames", f"{frames[0]}:{frames[-1]}", "--resume", "--device", str(device)]
    command = [sys.executable, "-m", "dewdrop_launcher", "render", *own, *arguments]
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    return (result.stderr.strip() or f"it ended with status {result.returncode}") if result.returncode else None


def main(arguments: Sequence[str] | None = None) -> int:
    parser = _parser()
    given, others = parser.parse_known_args(arguments)
    if "#" not in os.path.basename(given.output) or given.output.lower().endswith(".mp4"):
        parser.error("the output must be numbered pictures, such as frame_####.png")
    logging.getLogger("distributed").setLevel(logging.ERROR)
    frames: range = given.frames
    # Physics is stepped from the start for each piece, so a long shot gets long pieces.
    step = given.chunk or max(8, math.ceil(len(frames) / _MOST_PIECES))
    pieces = [frames[first : first + step] for first in range(0, len(frames), step)]
    render = functools.partial(_render, os.getcwd(), ["--output", given.output, *others])
    failed = 0
    try:
        with _client(given) as client, tqdm(total=len(frames), unit="frame", disable=None) as bar:
            for piece, failure in spread(client, render, pieces, given.device):
                bar.update(len(piece))
                if failure:
                    failed += 1
                    bar.write(f"frames {piece[0]} to {piece[-1]}: {failure}", file=sys.stderr)
    except (Error, OSError, ValueError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("Interrupted; the same command goes on from here.", file=sys.stderr)
        return 130
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
