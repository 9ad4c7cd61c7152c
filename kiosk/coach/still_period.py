"""One unbroken period of holding still, and what has been seen in it."""

from collections import deque

import numpy as np

from poses.body.skeleton import Skeleton
from poses.families import FAMILIES
from poses.recognition.network_outputs import Classification, Reading
from poses.recognition.similarity import difference_deg

# Grading looks at the mean of this many readings, which evens out sway and the tracker's noise.
_RECENT_READINGS = 8
# Few, so that an answer given while the member was still settling is soon forgotten.
_RECENT_CLASSIFICATIONS = 3
# A body that has crept this far from where it began is in another pose, however slowly it got there.
_DRIFT_DEG = 18.0
# Stillness must last this long before the pose is first named and graded.
_SETTLED_S = 0.6
# A still body is named and graded again this often.
_GRADE_EVERY_S = 0.3
# Movement must last this long to end a still period, and a loss of tracking twice as long.
ENDED_S = 0.3


class StillPeriod:
    def __init__(self, start_s: float) -> None:
        self.start_s = self.end_s = start_s
        self.family_sums = np.zeros(len(FAMILIES))
        self._classifications: deque[Classification] = deque(maxlen=_RECENT_CLASSIFICATIONS)
        self._recent: deque[Skeleton] = deque(maxlen=_RECENT_READINGS)
        self._first: Skeleton | None = None
        self._graded_s = -np.inf

    def add(self, reading: Reading) -> Classification | None:
        """Add a reading.

        When grading is due, return the mean of the recent classifications, if there are two or more.
        """
        self.end_s = reading.time_s
        self._recent.append(reading.skeleton)
        if self._first is None and len(self._recent) == _RECENT_READINGS:
            self._first = self.body
        if reading.classification:
            self._classifications.append(reading.classification)
            self.family_sums += reading.classification.families
        is_due = reading.time_s - reading.since_s >= _SETTLED_S and self.end_s - self._graded_s >= _GRADE_EVERY_S - 1e-3
        if not is_due or len(self._classifications) < 2:
            return None
        self._graded_s = self.end_s
        return Classification.mean(self._classifications)

    def is_lost(self, now_s: float) -> bool:
        return now_s - self.end_s > 2 * ENDED_S

    @property
    def body(self) -> Skeleton:
        return Skeleton.mean(self._recent)

    @property
    def body_since_s(self) -> float:
        return self._recent[0].time_s

    def has_drifted(self, body: Skeleton) -> bool:
        return self._first is not None and bool(difference_deg(body.joints, self._first.joints) > _DRIFT_DEG)
