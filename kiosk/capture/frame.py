"""What every source yields."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol

from kiosk.capture.lens import Calibration
from poses.skeleton import Array, Skeleton


@dataclass(frozen=True, eq=False)
class Depth:
    """A depth image with what is needed to place its points in the room."""

    image_mm: Array | None  # (height, width) uint16 along the depth camera's z; 0 is invalid; None if dropped
    calibration: Calibration
    up: Array | None  # unit vector against gravity in the depth camera's frame; None without an IMU


@dataclass(frozen=True, eq=False)
class Frame:
    """One moment of a source. Times start at 0 and never go back."""

    time_s: float
    colour: Array | None = None  # (height, width, 3) uint8 RGB, upright; None if dropped or absent
    depth: Depth | None = None
    skeleton: Skeleton | None = None  # from a source that has already tracked the member
    trouble: str | None = None  # why a live camera is giving no pictures just now, in words for the screen

    @property
    def size(self) -> tuple[int, int] | None:
        """The picture's width and height."""
        return None if self.colour is None else (self.colour.shape[1], self.colour.shape[0])

    def without_pictures(self) -> "Frame":
        return Frame(self.time_s, trouble=self.trouble)


class Source(Protocol):
    """A camera or a file. Opening or reading one that cannot be used raises `KioskError`.

    A live source yields only its newest frame, and an empty frame when none comes in time, so that
    whoever reads it keeps ticking.
    """

    name: str
    live: bool
    still: bool  # a photo

    def __iter__(self) -> Iterator[Frame]: ...

    def close(self) -> None: ...
