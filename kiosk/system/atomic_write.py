"""Writes a file so that a run stopped halfway leaves the old one or none, and never half of one."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO


@contextlib.contextmanager
def atomic_replace(path: Path, mode: int = 0o666) -> Iterator[Path]:
    """Yield an empty file beside `path`, which takes its place if the block raises nothing."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = Path(f"{path}.{os.getpid()}.partial")
    try:
        partial.touch(mode)
        yield partial
        with partial.open("rb") as file:
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


@contextlib.contextmanager
def atomic_write(path: Path, mode: int = 0o666) -> Iterator[BinaryIO]:
    """As `atomic_replace`, with the file open for writing."""
    with atomic_replace(path, mode) as partial, partial.open("wb") as file:
        yield file
