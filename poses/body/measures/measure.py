"""What a measure is, and the joints that measures commonly light."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from poses.body.details import mirror_details
from poses.body.skeleton import TWINS, Array, Side, mirror_joints
from poses.body.skeleton import Joint as J

TRUNK = (J.PELVIS, J.MID_SPINE, J.NECK)
HEAD = (J.NECK, J.HEAD)
LEG = (J.LEFT_HIP, J.LEFT_KNEE, J.LEFT_ANKLE)
FOOT = (J.LEFT_ANKLE, J.LEFT_TOE)
ARM = (J.LEFT_SHOULDER, J.LEFT_ELBOW, J.LEFT_WRIST)
SHOULDERS = (J.LEFT_SHOULDER, J.NECK, J.RIGHT_SHOULDER)
THIGHS = (J.LEFT_KNEE, J.LEFT_HIP, J.PELVIS, J.RIGHT_HIP, J.RIGHT_KNEE)

OfJoints = Callable[[Array], Array]


@dataclass(frozen=True)
class Measure:
    of_left: Callable[..., Array]  # takes the joints, and then the details if it reads any
    left_joints: tuple[J, ...]  # what must be seen, and what the screen lights
    reads_details: bool = False
    grows_with: OfJoints | None = None

    def __call__(self, joints: Array, side: Side = "left", details: Array | None = None) -> Array:
        """(..., joints, 3) and (..., details) to (...). It is NaN without the details that it reads."""
        if not self.reads_details:
            return self.of_left(joints if side == "left" else mirror_joints(joints))
        if details is None:
            return np.full(joints.shape[:-2], np.nan)
        return (
            self.of_left(joints, details)
            if side == "left"
            else self(mirror_joints(joints), "left", mirror_details(details))
        )

    def as_joints_show_it(self, joints: Array, side: Side) -> Array:
        """The measure or, for one of details, an angle between joints that grows with it. It is 0 if there is none."""
        if not self.reads_details:
            return self(joints, side)
        return Measure(self.grows_with or (lambda body: body[..., 0, 0] * 0), ())(joints, side)

    def joints(self, side: Side) -> tuple[J, ...]:
        return self.left_joints if side == "left" else tuple(J(TWINS[joint]) for joint in self.left_joints)


def measure(*joints: J) -> Callable[[OfJoints], Measure]:
    return lambda function: Measure(function, joints)


def detail_measure(
    joints: tuple[J, ...], grows_with: OfJoints | None = None
) -> Callable[[Callable[[Array, Array], Array]], Measure]:
    return lambda function: Measure(function, joints, True, grows_with)
