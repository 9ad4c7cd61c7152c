"""One unbroken stretch of holding still, and what has been seen in it."""

from collections import deque

import numpy as np

from poses.families import FAMILIES
from poses.likeness import unlikeness_deg
from poses.reading import Opinion, Reading
from poses.skeleton import Skeleton

# Grading looks at the mean of this many readings, which evens out sway and the tracker's noise.
_RECENT_READINGS = 8
# Few, so that an answer given while the member was still settling is soon forgotten.
_RECENT_OPINIONS = 3
# A body that has crept this far from where it began is in another pose, however slowly it got there.
_DRIFT_DEG = 18.0


class Stretch:
    def __init__(self, start_s: float) -> None:
        self.start_s = self.end_s = start_s
        self.family_sums = np.zeros(len(FAMILIES))
        self._opinions: deque[Opinion] = deque(maxlen=_RECENT_OPINIONS)
        self._recent: deque[Skeleton] = deque(maxlen=_RECENT_READINGS)
        self._first: Skeleton | None = None

    def add(self, reading: Reading) -> None:
        self.end_s = reading.time_s
        self._recent.append(reading.skeleton)
        if self._first is None and len(self._recent) == _RECENT_READINGS:
            self._first = self.body
        if reading.opinion:
            self._opinions.append(reading.opinion)
            self.family_sums += reading.opinion.families

    @property
    def body(self) -> Skeleton:
        return Skeleton.mean(self._recent)

    @property
    def body_since_s(self) -> float:
        return self._recent[0].time_s

    @property
    def opinion(self) -> Opinion | None:
        """The mean of the recent ones; None until the network has answered twice."""
        return Opinion.mean(self._opinions) if len(self._opinions) > 1 else None

    def has_drifted(self, body: Skeleton) -> bool:
        return self._first is not None and bool(unlikeness_deg(body.joints, self._first.joints) > _DRIFT_DEG)
