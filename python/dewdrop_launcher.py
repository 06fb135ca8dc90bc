"""Starts the command in a wheel, and finds the libraries that a driver needs.

It is outside the package so that the command need not wait for NumPy to be imported.
"""

import ctypes
import os
import signal
import sys
from pathlib import Path

_PACKAGE = Path(__file__).with_name("dewdrop")


def _loads(library: str | Path) -> bool:
    try:
        ctypes.CDLL(str(library))
    except OSError:
        return False
    return True


def load_fallbacks() -> list[Path]:
    """Loads the wheel's copies of the Vulkan loader and of what NVIDIA's driver needs, where the system has none.

    The driver then finds them by name. Gives their paths.
    """
    missing = [library for library in _PACKAGE.glob("lib/fallback/*/*") if not _loads(library.name)]
    # One loads only after those that it needs.
    waiting = missing
    for _ in missing:
        waiting = [library for library in waiting if not _loads(library)]
    return missing


def main() -> None:
    folders = [*(str(library.parent) for library in load_fallbacks()), os.environ.get("LD_LIBRARY_PATH")]
    if any(folders):
        os.environ["LD_LIBRARY_PATH"] = ":".join(filter(None, folders))
    # Python ignores these, and the command would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(_PACKAGE / "bin/dewdrop", ["dewdrop", *sys.argv[1:]])


if __name__ == "__main__":
    main()
