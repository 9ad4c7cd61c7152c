"""Flips a mirrored source back, so that left and right are the member's own."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache

import cv2
import numpy as np

from kiosk.capture.frame import Depth, Device, Frame, LazyPicture, Source
from kiosk.capture.lens import Calibration, Lens
from poses.body.skeleton import Array

_FLIP_X = np.array([-1.0, 1.0, 1.0])


def flip_frame(frame: Frame) -> Frame:
    """The frame as it would be in a mirror. A picture is still decoded only on first use."""
    return replace(
        frame,
        picture=LazyPicture(frame.size, lambda: _flip_image(frame.colour)) if frame.size else None,
        depth=_flip_depth(frame.depth) if frame.depth else None,
        skeleton=frame.skeleton.mirrored() if frame.skeleton else None,
    )


class FlippedFile:
    def __init__(self, source: Source) -> None:
        self.name, self.live, self.still, self.length_s = source.name, source.live, source.still, source.length_s
        self._source = source

    def __iter__(self) -> Iterator[Frame]:
        return map(flip_frame, self._source)

    def close(self) -> None:
        self._source.close()


class FlippedDevice:
    """Sits below `LiveCamera`, so that the flip goes with its camera when staff switch to another."""

    def __init__(self, open_device: Callable[[], Device]) -> None:
        self._device = open_device()

    def read(self) -> Callable[[], Frame] | None:
        capture = self._device.read()
        return (lambda: flip_frame(capture())) if capture else None

    def close(self) -> None:
        self._device.close()


def _flip_image(image: Array | None) -> Array | None:
    return None if image is None else cv2.flip(image, 1)


def _flip_depth(depth: Depth) -> Depth:
    up = None if depth.up is None else depth.up * _FLIP_X
    return Depth(_flip_image(depth.image_mm), _flip_calibration(depth.calibration), up)


@lru_cache(maxsize=1)  # a source's frames share one calibration, and so do the flipped ones
def _flip_calibration(calibration: Calibration) -> Calibration:
    return Calibration(
        _flip_lens(calibration.colour),
        _flip_lens(calibration.depth),
        calibration.colour_from_depth * np.outer(_FLIP_X, _FLIP_X),
        calibration.offset_m * _FLIP_X,
    )


def _flip_lens(lens: Lens) -> Lens:
    p1, p2 = lens.tangential
    return replace(lens, cx=lens.width - 1 - lens.cx, tangential=(p1, -p2))
