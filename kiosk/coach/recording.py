"""Takes an instructor's pose with nobody at the screen: a countdown, and then the first steady stretch."""

from collections.abc import Sequence

from kiosk.coach.coach import SHORTEST_HOLD_S
from kiosk.coach.events import Notice
from kiosk.coach.lines import Line
from kiosk.coach.presence import Presence
from kiosk.coach.script import Script
from kiosk.coach.sight import Sight
from poses.families import Phase
from poses.likeness import unlikeness_deg
from poses.reading import Reading
from poses.skeleton import Array, Skeleton
from poses.template import STANDING_BY, Pose

TAKE_S, WAIT_S = 4.0, 60.0
# Someone this like a plain stand is waiting to begin, or has finished.
_STANDING_BY_DEG = 12.0
_HELP_S, _HELP_AGAIN_S = 2.0, 10.0


def is_standing_by(take: Sequence[Skeleton], pose: Pose, standing: Array) -> bool:
    return pose.slug != STANDING_BY and bool(unlikeness_deg(Skeleton.mean(take).joints, standing) < _STANDING_BY_DEG)


class Stretches:
    """Gathers the skeletons of each steady stretch, named or not. A stretch ends at `enough_s`."""

    def __init__(self, enough_s: float = float("inf")) -> None:
        self._enough_s, self._take = enough_s, list[Skeleton]()

    @property
    def lasted_s(self) -> float:
        return self._take[-1].time_s - self._take[0].time_s if self._take else 0.0

    def read(self, reading: Reading) -> list[list[Skeleton]]:
        """Any stretch that has just ended."""
        holding = reading.phase is Phase.HOLDING
        unbroken = holding and (not self._take or reading.since_s <= self._take[-1].time_s)
        ended = [] if unbroken and self.lasted_s < self._enough_s else self.finish()
        self._take += [reading.skeleton] if holding else []
        return ended

    def finish(self) -> list[list[Skeleton]]:
        ended = [self._take] if self.lasted_s >= SHORTEST_HOLD_S else []
        self._take = []
        return ended


class Recording:
    def __init__(self, pose: Pose, standing: Array) -> None:
        self.script, self.presence, self.stretches = Script(), Presence(), Stretches(TAKE_S)
        self.take: list[Skeleton] | None = None
        self.waited_s = 0.0
        self._pose, self._standing = pose, standing
        self._start_s: float | None = None
        self._counted, self._helped_s = False, float("-inf")
        self.script.add(Line.GET_READY, Line.LEFT_SIDE if pose.two_sided else "")

    def see(self, sight: Sight) -> list[Notice]:
        self._start_s = sight.time_s if self._start_s is None else self._start_s
        self.waited_s = sight.time_s - self._start_s
        self.presence.see(sight)
        problem = self.presence.problem
        if problem and sight.time_s - self.presence.problem_since_s >= _HELP_S:
            self.stretches.finish()
            if self.script.is_quiet and sight.time_s - self._helped_s >= _HELP_AGAIN_S:
                self._helped_s = sight.time_s
                self.script.add(problem)
        elif self.script.is_quiet and not self._counted and not problem:
            self._counted = True
            self.script.add(Line.COUNTDOWN, Line.HOLD_STILL)
        elif self.script.is_quiet and self._counted:
            for take in (take for reading in sight.readings for take in self.stretches.read(reading)):
                whole = take[-1].time_s - take[0].time_s >= TAKE_S
                if whole and not is_standing_by(take, self._pose, self._standing):
                    self.take = take
        return self.script.tick(sight.time_s)
