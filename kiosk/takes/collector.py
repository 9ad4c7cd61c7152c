"""Gathers the skeletons of an instructor's still periods into takes."""

from collections.abc import Sequence

from kiosk.coach.hold_detector import SHORTEST_HOLD_S
from kiosk.coach.presence import is_standing_idle
from poses.body.skeleton import Array, Skeleton
from poses.families import Phase
from poses.recognition.network_outputs import Reading
from poses.template import IDLE_POSE, Pose

# A live take lasts this long.
TAKE_S = 4.0
# A camera is watched this long for a take.
WAIT_S = 60.0


def is_idle_take(take: Sequence[Skeleton], pose: Pose, standing: Array) -> bool:
    """Whether a take shows only the instructor standing before or after `pose`."""
    return pose.slug != IDLE_POSE and is_standing_idle(Skeleton.mean(take).joints, standing)


class TakeCollector:
    """Gathers the skeletons of each still period, whatever the pose. A take ends once it lasts `enough_s`."""

    def __init__(self, enough_s: float = float("inf")) -> None:
        self._enough_s, self._take = enough_s, list[Skeleton]()

    @property
    def lasted_s(self) -> float:
        return self._take[-1].time_s - self._take[0].time_s if self._take else 0.0

    def read(self, reading: Reading) -> list[list[Skeleton]]:
        """Add a reading, and return any take that has just ended."""
        holding = reading.phase is Phase.HOLDING
        unbroken = holding and (not self._take or reading.since_s <= self._take[-1].time_s)
        ended = [] if unbroken and self.lasted_s < self._enough_s else self.finish()
        self._take += [reading.skeleton] if holding else []
        return ended

    def finish(self) -> list[list[Skeleton]]:
        ended = [self._take] if self.lasted_s >= SHORTEST_HOLD_S else []
        self._take = []
        return ended
