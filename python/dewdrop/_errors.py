"""What the package raises and warns with."""

import inspect
import warnings


class Error(RuntimeError):
    """Bad input or a failing device. The message names the place and the remedy."""

    __module__ = "dewdrop"


class DewdropWarning(UserWarning):
    """A problem that did not stop the work, such as a texture that cannot be read."""

    __module__ = "dewdrop"


def warn(message: str) -> None:
    """Blames the line that called into the package."""
    level = 1
    frame = inspect.currentframe()
    while frame and frame.f_globals.get("__name__", "").partition(".")[0] == "dewdrop":
        frame = frame.f_back
        level += 1
    warnings.warn(message, DewdropWarning, stacklevel=level)
