"""Tells when a part of the picture has changed enough to be worth running the networks on. A hold is mostly still."""

import cv2
import numpy as np

from poses.body.skeleton import Array

_THUMBNAIL_PX = 64
# A thumbnail pixel has changed when it moves this many grey levels, which is well above a sensor's noise.
_CHANGE_LEVELS = 14
_CHANGED_PIXELS = 4


class ChangeDetector:
    """Remembers how a part of the picture looked at one moment."""

    def __init__(self, picture: Array, time_s: float, pixels: Array | None = None) -> None:
        """Remember the box around `pixels`, or else the whole picture."""
        self._time_s, self._shape = time_s, picture.shape
        size = np.array(picture.shape[1::-1])
        low, high = np.zeros(2), size
        if pixels is not None:
            margin = 0.1 * np.ptp(pixels, axis=0).max() + 2
            low, high = (pixels.min(axis=0) - margin).clip(0, size - 1), (pixels.max(axis=0) + margin).clip(1, size)
        stride = max(int((high - low).max()) // (3 * _THUMBNAIL_PX), 1)
        self._box = np.s_[int(low[1]) : int(high[1]) : stride, int(low[0]) : int(high[0]) : stride]
        self._thumbnail = self._shrink(picture)

    def is_due(self, picture: Array, time_s: float, longest_s: float) -> bool:
        if time_s - self._time_s >= longest_s - 1e-3 or picture.shape != self._shape:
            return True
        moved = cv2.absdiff(self._shrink(picture), self._thumbnail).max(axis=-1) > _CHANGE_LEVELS
        return np.count_nonzero(moved) >= _CHANGED_PIXELS

    def _shrink(self, picture: Array) -> Array:
        return cv2.resize(picture[self._box], (_THUMBNAIL_PX, _THUMBNAIL_PX), interpolation=cv2.INTER_AREA)
