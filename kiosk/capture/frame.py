"""What every source yields."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

from kiosk.capture.lens import Calibration
from poses.body.skeleton import Array, Skeleton


@dataclass(frozen=True, eq=False)
class Depth:
    """A depth image with what is needed to place its points in the room."""

    image_mm: Array | None  # (height, width) uint16 along the depth camera's z; 0 is invalid; None if dropped
    calibration: Calibration
    up: Array | None  # unit vector against gravity in the depth camera's frame; None without an IMU


@dataclass(frozen=True, eq=False)
class LazyPicture:
    """A picture that is decoded to RGB on first use. Most frames of a hold are never used."""

    size: tuple[int, int]
    decode: Callable[[], Array | None]

    @cached_property
    def rgb(self) -> Array | None:
        return self.decode()


@dataclass(frozen=True, eq=False)
class Frame:
    """One moment of a source. Times start at 0 and never go back."""

    time_s: float
    picture: Array | LazyPicture | None = None  # None if dropped or absent
    depth: Depth | None = None
    skeleton: Skeleton | None = None  # from a source that has already tracked the member
    trouble: str | None = None  # why a live camera is giving no pictures just now, in words for the screen

    @property
    def size(self) -> tuple[int, int] | None:
        """The picture's width and height."""
        if isinstance(self.picture, LazyPicture):
            return self.picture.size
        return None if self.picture is None else (self.picture.shape[1], self.picture.shape[0])

    @property
    def colour(self) -> Array | None:
        """The upright RGB picture, (height, width, 3) uint8. None if it is missing or damaged."""
        return self.picture.rgb if isinstance(self.picture, LazyPicture) else self.picture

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
    length_s: float  # the length that a file states; 0 if unknown

    def __iter__(self) -> Iterator[Frame]: ...

    def close(self) -> None: ...


class Device(Protocol):
    """An open camera. Making one raises `KioskError` when there is none."""

    def read(self) -> Callable[[], Frame] | None:
        """Wait briefly for a capture; None on a timeout, and `KioskError` when the camera must be reopened.

        Decoding is put off until the result is called, so that dropped frames cost nothing.
        """

    def close(self) -> None: ...
