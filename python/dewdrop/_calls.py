"""How the engine is called, so that threads, Ctrl-C, fork and the interpreter's exit are all safe."""

import atexit
import math
import os
import queue
import sys
import threading
import time
from collections.abc import Callable
from typing import Any, Self, TypeVar

from . import _native
from ._errors import Error, warn

T = TypeVar("T")


class _Process:
    """Counts the calls that are under way."""

    def __init__(self) -> None:
        self.is_exiting = False
        self._has_called = False
        self._is_forked = False
        self._calls: list[None] = []
        os.register_at_fork(after_in_child=self._note_fork)
        atexit.register(self._finish_calls)

    def _note_fork(self) -> None:
        self._is_forked = self._has_called
        self._calls = []
        if self._is_forked:
            _native.skip_exit_handlers()

    def _finish_calls(self) -> None:
        """A thread that is still in the engine when Python and the driver shut down would crash."""
        self.is_exiting = True
        # After an uncaught Ctrl-C, the process is killed before the driver shuts down.
        is_interrupted = isinstance(getattr(sys, "last_value", None), KeyboardInterrupt)
        deadline = time.monotonic() + (1 if is_interrupted else math.inf)
        while self._calls and time.monotonic() < deadline:
            time.sleep(0.005)

    def check(self) -> None:
        if self._is_forked:
            raise Error(
                "this process was forked after Dewdrop was used, and the engine's threads and devices do not survive "
                'that. Start processes with multiprocessing.get_context("spawn"), or fork before using Dewdrop'
            )
        self._has_called = True

    def call(self, function: Callable[..., T], *arguments: object) -> T:
        self.check()
        self._calls.append(None)
        try:
            if self.is_exiting and threading.current_thread() is not threading.main_thread():
                raise SystemExit
            return function(*arguments)
        finally:
            self._calls.pop()


process = _Process()
call = process.call


class _Helper:
    """A thread that makes the main thread's long calls, which leaves that free to take signals."""

    def __init__(self) -> None:
        self._tasks: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()
        threading.Thread(target=self._serve, name="dewdrop", daemon=True).start()

    def _serve(self) -> None:
        while True:
            self._tasks.get()()

    def run(self, function: Callable[[], T]) -> T:
        results: list[T] = []
        errors: list[BaseException] = []
        done = threading.Lock()

        def task() -> None:
            try:
                results.append(function())
            except BaseException as error:
                errors.append(error)
            _idle_helpers.append(self)
            done.release()

        done.acquire()
        self._tasks.put(task)
        while not done.acquire(timeout=0.1):
            pass
        if errors:
            raise errors.pop()
        return results.pop()


_idle_helpers: list[_Helper] = []


def interruptibly(function: Callable[[], T]) -> T:
    """Ctrl-C ends the wait at once. The function is then left to finish, and its result is dropped."""
    process.check()
    if threading.current_thread() is not threading.main_thread() or process.is_exiting:
        return function()
    return (_idle_helpers.pop() if _idle_helpers else _Helper()).run(function)


def wait(function: Callable[..., T], *arguments: object) -> T:
    """Makes a call that may take long."""
    return interruptibly(lambda: call(function, *arguments))


def wait_and_warn(function: Callable[..., T], *arguments: object) -> T:
    """The same, for a function whose last parameter takes its warnings."""
    warnings = call(_native.make_warnings)
    result = wait(function, *arguments, warnings)
    for message in call(_native.take_warnings, warnings):
        warn(message)
    return result


class Cancellation:
    """Tells work that can stop early that nobody waits for it any more. The caller waits inside its `with`."""

    def __init__(self) -> None:
        self._has_left = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._has_left = True

    def __bool__(self) -> bool:
        return self._has_left or process.is_exiting


class Resource:
    """Something of the engine's with a life of its own. Threads that share one take turns."""

    def __init__(self, handle: _native.Opaque, warnings: _native.Opaque | None = None) -> None:
        self._kept: _native.Opaque | None = handle
        self._warnings = warnings
        self._lock = threading.RLock()
        self._is_busy = False

    def close(self) -> None:
        """Lets go of its memory now, and not when it is collected."""
        self._kept = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __reduce__(self) -> Any:
        raise TypeError(f"a {type(self).__name__} cannot be pickled or copied; make another where it is needed")

    @property
    def _handle(self) -> _native.Opaque:
        if self._kept is None:
            raise Error(f"this {type(self).__name__} is closed")
        return self._kept

    def _call(self, method: Callable[..., T], *arguments: object) -> T:
        """For what is quick, and may be asked from a callback."""
        process.check()
        with self._lock:
            return call(method, self._handle, *arguments)

    def _run(self, method: Callable[..., T], *arguments: object, is_long: bool = True) -> T:
        """For what may warn or call back."""
        messages: list[str] = []

        def run() -> T:
            with self._lock:
                if self._is_busy:
                    raise Error(f"a callback cannot ask this of the {type(self).__name__} that called it")
                try:
                    self._is_busy = True
                    return call(method, self._handle, *arguments)
                finally:
                    self._is_busy = False
                    messages.extend(call(_native.take_warnings, self._warnings) if self._warnings else [])

        process.check()
        try:
            return interruptibly(run) if is_long else run()
        finally:
            for message in messages:
                warn(message)
