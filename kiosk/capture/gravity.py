"""Which way is up, from a camera's accelerometer."""

import numpy as np

from poses.body.geometry import length, unit
from poses.body.skeleton import Array

# A sample outside this range, in m/s², is a knock or a fault.
_PLAUSIBLE_GRAVITY = (8.0, 11.5)


class GravityMean:
    """A running mean of about the last `window` samples. At rest, an accelerometer reads the push against gravity."""

    def __init__(self, window: int) -> None:
        self._window, self._mean, self._samples = window, np.zeros(3), 0

    def add(self, accelerations: Array) -> None:
        """Add samples, in m/s². (n, 3)."""
        magnitudes = length(accelerations)
        plausible = accelerations[(magnitudes > _PLAUSIBLE_GRAVITY[0]) & (magnitudes < _PLAUSIBLE_GRAVITY[1])]
        if count := len(plausible):
            self._samples = max(min(self._samples + count, self._window), count)
            self._mean = self._mean + (plausible.mean(axis=0) - self._mean) * count / self._samples

    @property
    def up(self) -> Array | None:
        """A unit vector in the samples' frame, or None before the first plausible one."""
        return unit(self._mean) if self._samples else None
