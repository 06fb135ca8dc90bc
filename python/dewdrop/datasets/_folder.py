"""A dataset's folder: whole files or none, and a record of each finished item, from which a run resumes."""

import contextlib
import fcntl
import json
import os
import shutil
import uuid
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, TypeAlias

from .._errors import Error

Json: TypeAlias = dict[str, Any]

# The folder within a dataset that holds what a run needs to resume.
STATE = ".dewdrop"
_UNFINISHED = f"{STATE}/unfinished"


def json_bytes(value: object) -> bytes:
    """In ASCII, so that it reads the same in any locale."""
    return json.dumps(value, allow_nan=False).encode()


@dataclass(frozen=True)
class Folder:
    root: Path

    @property
    def state(self) -> Path:
        return self.root / STATE

    @contextlib.contextmanager
    def create(self, name: str) -> Iterator[IO[bytes]]:
        """Opens a file that takes its name only once it is whole."""
        # Path objects would take longer than writing a mask does.
        temporary, target = f"{self.root}/{_UNFINISHED}/{uuid.uuid4().hex}", f"{self.root}/{name}"
        try:
            with open(temporary, "xb") as file:
                yield file
            if not os.path.isdir(os.path.dirname(target)):
                os.makedirs(os.path.dirname(target), exist_ok=True)
            os.replace(temporary, target)
        except BaseException:
            Path(temporary).unlink(missing_ok=True)
            raise

    def write(self, name: str, contents: bytes) -> dict[str, int]:
        """Gives the entry for the "files" of an item's record."""
        with self.create(name) as file:
            file.write(contents)
        return {name: len(contents)}

    @staticmethod
    def _record_name(index: int) -> str:
        return f"{STATE}/items/{index:06}.json"

    def finish_item(self, index: int, record: Json) -> None:
        self.write(self._record_name(index), json_bytes(record))

    def record(self, index: int) -> Json:
        record: Json = json.loads((self.root / self._record_name(index)).read_bytes())
        return record

    def is_finished(self, index: int) -> bool:
        """Whether the item's files are all there, at the sizes that they were written with."""
        try:
            return all((self.root / name).stat().st_size == size for name, size in self.record(index)["files"].items())
        except (FileNotFoundError, ValueError):
            return False

    def check_is_shared(self) -> None:
        if not (self.state / "settings.json").exists():
            raise Error(f"{self.root}: a worker cannot see this folder; put it on a file system that all of them share")

    @contextlib.contextmanager
    def opened(self, settings: Json, count: int) -> Iterator[None]:
        """Takes the folder for one run. It refuses one that holds anything but a run with the same settings."""
        is_known = (self.state / "settings.json").exists()
        if not is_known and self.root.exists() and set(os.listdir(self.root)) - {self.state.name, "lost+found"}:
            raise Error(f"{self.root}: it holds other files; choose an empty folder or a new one")
        self.state.mkdir(parents=True, exist_ok=True)
        with (self.state / "lock").open("w") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise Error(f"{self.root}: another run is writing to it; wait for that one to end") from None
            if is_known:
                self._check_settings(settings, count)
            unfinished = self.root / _UNFINISHED
            shutil.rmtree(unfinished, ignore_errors=True)
            unfinished.mkdir(exist_ok=True)
            try:
                if not is_known:
                    self.write(f"{STATE}/settings.json", json_bytes(settings))
                yield
            finally:
                shutil.rmtree(unfinished, ignore_errors=True)

    def _check_settings(self, settings: Json, count: int) -> None:
        remedy = "use the same, or another folder"
        try:
            old = json.loads((self.state / "settings.json").read_bytes())
        except ValueError:
            raise Error(f"{self.state / 'settings.json'}: it is damaged; use another folder") from None
        if changes := [
            f"{key} {old.get(key)}, not {value}" for key, value in settings.items() if old.get(key) != value
        ]:
            raise Error(f"{self.root}: it was made with other settings: {'; '.join(changes)}; {remedy}")
        last = max((int(path.stem) for path in (self.state / "items").glob("[0-9]*.json")), default=-1)
        if last >= count:
            raise Error(
                f"{self.root}: it holds item {last}, past a count of {count}; use a larger one, or another folder"
            )
