"""Whether the member is on the mat, and what stops the camera from seeing them properly."""

import numpy as np

from kiosk.coach.lines import Line
from kiosk.coach.sight import Sight
from kiosk.tracking.mat import off_mat_m
from poses.geometry import UP, angle_deg, length
from poses.skeleton import CORE_JOINTS, Array, Joint

_OFF_MAT_M = 1.3
_UPRIGHT_DEG = 55.0
# Of the length of their legs, a lunge keeps the hips higher than this, and kneeling does not.
_STANDING_SHARE = 0.6
# A body that spans less of the picture than this is too small to measure.
_SMALLEST_SHARE = 0.15
_DARK_LEVEL = 20
_ANKLES, _WRISTS = [Joint.LEFT_ANKLE, Joint.RIGHT_ANKLE], [Joint.LEFT_WRIST, Joint.RIGHT_WRIST]


def is_on_the_floor(joints: Array) -> bool:
    leg_m = length(np.diff(joints[[Joint.LEFT_HIP, Joint.LEFT_KNEE, Joint.LEFT_ANKLE]], axis=0)).sum()
    return bool(joints[Joint.PELVIS, 1] - joints[_ANKLES, 1].min() < _STANDING_SHARE * leg_m)


def is_upright(joints: Array) -> bool:
    """On their feet, with their head up, as anyone is who walks."""
    return not is_on_the_floor(joints) and bool(angle_deg(joints[Joint.NECK] - joints[Joint.PELVIS], UP) < _UPRIGHT_DEG)


def is_on_mat(sight: Sight) -> bool:
    """Without depth, anyone in the picture is."""
    skeleton = sight.skeleton
    return skeleton is not None and not (skeleton.has_depth and off_mat_m(skeleton.joints) > _OFF_MAT_M)


def framing_problem(sight: Sight) -> Line | None:
    size = sight.frame.size
    if sight.skeleton is None:
        is_dark = sight.frame.colour is not None and sight.frame.colour[::32, ::32].mean() < _DARK_LEVEL
        return Line.DARK if is_dark else Line.NOBODY
    if not is_on_mat(sight):
        return Line.TO_THE_SIDE
    if not sight.skeleton.confidence.any():
        return Line.BLOCKED
    if sight.pixels is None or size is None:
        return None
    across, down = (sight.pixels / size).T
    for joints, line in ((_ANKLES, Line.FEET), ([Joint.HEAD], Line.HEAD), (_WRISTS, Line.HANDS)):
        if (abs(down[joints] - 0.5) > 0.5).any():
            return line if is_upright(sight.skeleton.joints) else Line.CUT_OFF
    beyond = across[CORE_JOINTS].min() < 0, across[CORE_JOINTS].max() > 1
    if any(beyond):
        return Line.CUT_OFF if all(beyond) else Line.TO_THE_SIDE
    return Line.FAR if np.ptp(sight.pixels, axis=0).max() < _SMALLEST_SHARE * min(size) else None


class Presence:
    def __init__(self) -> None:
        self.here = False
        self.seen_s = float("-inf")
        # When they were last seen. Nobody walks off like that, so it is the camera that has lost them.
        self.was_bent = self.was_on_the_floor = False
        self.problem: Line | None = None
        self.problem_since_s = 0.0

    def see(self, sight: Sight) -> None:
        self.here, problem = is_on_mat(sight), framing_problem(sight)
        if sight.skeleton and self.here:
            self.seen_s = sight.time_s
        if sight.skeleton and sight.skeleton.confidence.any():
            self.was_bent = problem is not Line.TO_THE_SIDE and not is_upright(sight.skeleton.joints)
            self.was_on_the_floor = self.was_bent and is_on_the_floor(sight.skeleton.joints)
        if self.problem is None:
            self.problem_since_s = sight.time_s
        self.problem = problem
