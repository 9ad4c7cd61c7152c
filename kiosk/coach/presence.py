"""Whether the member is on the mat, and what stops the camera from seeing them properly."""

import numpy as np

from kiosk.coach.observation import Observation
from kiosk.coach.sentence_names import Line
from kiosk.tracking.mat import off_mat_m
from kiosk.tracking.placement import is_too_small
from poses.body.geometry import UP, angle_deg, length
from poses.body.skeleton import CORE_JOINTS, Array, Joint
from poses.recognition.similarity import difference_deg

_OFF_MAT_M = 1.3
_UPRIGHT_DEG = 55.0
_IDLE_DEG = 12.0
# Hip height as a share of leg length. A lunge keeps the hips above this, and kneeling does not.
_STANDING_SHARE = 0.6
_DARK_LEVEL = 20
# A framing problem must outlast a stumble to be named.
_LASTING_S = 2.0
_ANKLES = [Joint.LEFT_ANKLE, Joint.RIGHT_ANKLE]
_WRISTS = [Joint.LEFT_WRIST, Joint.RIGHT_WRIST]


def is_on_the_floor(joints: Array) -> bool:
    leg_m = length(np.diff(joints[[Joint.LEFT_HIP, Joint.LEFT_KNEE, Joint.LEFT_ANKLE]], axis=0)).sum()
    return bool(joints[Joint.PELVIS, 1] - joints[_ANKLES, 1].min() < _STANDING_SHARE * leg_m)


def is_upright(joints: Array) -> bool:
    """Whether a body is on its feet with its head up, as anyone's is who walks."""
    return not is_on_the_floor(joints) and bool(angle_deg(joints[Joint.NECK] - joints[Joint.PELVIS], UP) < _UPRIGHT_DEG)


def is_standing_idle(joints: Array, standing: Array) -> bool:
    """Whether a body is just standing, as `standing` does: waiting to begin, or finished."""
    return bool(difference_deg(joints, standing) < _IDLE_DEG)


def is_on_mat(observation: Observation) -> bool:
    """Whether someone is on the mat. Without depth, anyone in the picture counts."""
    skeleton = observation.skeleton
    return skeleton is not None and not (skeleton.has_depth and off_mat_m(skeleton.joints) > _OFF_MAT_M)


def framing_problem(observation: Observation) -> Line | None:
    size = observation.frame.size
    if observation.skeleton is None:
        is_dark = observation.frame.colour is not None and observation.frame.colour[::32, ::32].mean() < _DARK_LEVEL
        return Line.DARK if is_dark else Line.NOBODY
    if observation.problem:
        return observation.problem
    if not is_on_mat(observation):
        return Line.TO_THE_SIDE
    if not observation.skeleton.confidence.any():
        return Line.BLOCKED
    if observation.pixels is None or size is None:
        return None
    across, down = (observation.pixels / size).T
    for joints, line in ((_ANKLES, Line.FEET), ([Joint.HEAD], Line.HEAD), (_WRISTS, Line.HANDS)):
        if (abs(down[joints] - 0.5) > 0.5).any():
            return line if is_upright(observation.skeleton.joints) else Line.CUT_OFF
    beyond = across[CORE_JOINTS].min() < 0, across[CORE_JOINTS].max() > 1
    if any(beyond):
        return Line.CUT_OFF if all(beyond) else Line.TO_THE_SIDE
    return Line.FAR if is_too_small(observation.pixels, size) else None


class Presence:
    def __init__(self) -> None:
        self.here = False
        self.seen_s = float("-inf")
        # Their posture when last seen. Nobody walks off bent or lying, so if they vanish, the camera has lost them.
        self.was_bent = self.was_on_the_floor = False
        self.problem: Line | None = None
        self.lasting_problem: Line | None = None
        self._problem_since_s = 0.0

    def see(self, observation: Observation) -> None:
        self.here, problem = is_on_mat(observation), framing_problem(observation)
        if observation.skeleton and self.here:
            self.seen_s = observation.time_s
        if observation.skeleton and observation.skeleton.confidence.any():
            self.was_bent = problem is not Line.TO_THE_SIDE and not is_upright(observation.skeleton.joints)
            self.was_on_the_floor = self.was_bent and is_on_the_floor(observation.skeleton.joints)
        if self.problem is None:
            self._problem_since_s = observation.time_s
        self.problem = problem
        self.lasting_problem = problem if observation.time_s - self._problem_since_s >= _LASTING_S else None
