"""How alike two bodies are posed, whatever their size, place or heading."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from poses.body.geometry import angle_deg, best_yaw_rad, unit, yaw_matrix
from poses.body.skeleton import Array, Skeleton
from poses.body.skeleton import Joint as J

# Lines through the body, and how much each says of the pose. Arms vary most between ways of doing one pose.
_LINES = (
    (J.PELVIS, J.NECK, 3.0),
    (J.RIGHT_HIP, J.LEFT_HIP, 1.0),
    (J.RIGHT_SHOULDER, J.LEFT_SHOULDER, 1.5),
    (J.LEFT_HIP, J.LEFT_KNEE, 2.0),
    (J.RIGHT_HIP, J.RIGHT_KNEE, 2.0),
    (J.LEFT_KNEE, J.LEFT_ANKLE, 1.5),
    (J.RIGHT_KNEE, J.RIGHT_ANKLE, 1.5),
    (J.LEFT_SHOULDER, J.LEFT_ELBOW, 0.7),
    (J.RIGHT_SHOULDER, J.RIGHT_ELBOW, 0.7),
    (J.LEFT_ELBOW, J.LEFT_WRIST, 0.4),
    (J.RIGHT_ELBOW, J.RIGHT_WRIST, 0.4),
)
LINE_STARTS, LINE_ENDS, _WEIGHTS = map(np.array, zip(*_LINES, strict=True))
_TURNS = yaw_matrix(np.radians(np.arange(0, 360, 10)))
# How much each axis counts, with depth and without.
_AXIS_WEIGHTS = {True: np.ones(3), False: np.array([1, 1, 0.4])}
_HIDDEN_WEIGHT = 0.25
_OWN_Z_SHARE = 0.25


def line_directions(joints: Array) -> Array:
    return unit(joints[..., LINE_ENDS, :] - joints[..., LINE_STARTS, :])


def heading_rad(joints: Array, target: Array) -> Array:
    """The turn about the vertical that best lays `joints` on `target`."""
    return best_yaw_rad(line_directions(joints) * _WEIGHTS[:, None], line_directions(target))


def difference_deg(joints: Array, target: Array) -> Array:
    """The mean angle between two bodies' limbs, once turned to face the same way. Either may be a batch."""
    turned = line_directions(joints) @ np.swapaxes(yaw_matrix(heading_rad(joints, target)), -1, -2)
    return np.average(angle_deg(turned, line_directions(target)), axis=-1, weights=_WEIGHTS)


class Nearest(NamedTuple):
    number: int
    turn: Array  # (3, 3): `body @ turn` faces as the skeleton does
    apart_deg: float
    joints: Array  # the body, so turned

    def lend_z(self, skeleton: Skeleton) -> Skeleton:
        """Give a skeleton that has no depth mostly this body's z.

        The colour network's own z would bend every direction that a check is measured along.
        """
        if skeleton.has_depth:
            return skeleton
        own, likely = (joints - joints.mean(axis=0) for joints in (skeleton.joints, self.joints))
        scale = np.linalg.norm(own[:, :2]) / (np.linalg.norm(likely[:, :2]) + 1e-6)
        z = _OWN_Z_SHARE * own[:, 2] + (1 - _OWN_Z_SHARE) * scale * likely[:, 2]
        return replace(skeleton, joints=np.column_stack([own[:, :2], z]))


class Gallery:
    """Known bodies at every heading, to compare with what a camera sees."""

    def __init__(self, bodies: Array) -> None:
        """Turn `bodies` (..., joints, 3) to every heading."""
        self._bodies = bodies
        turned = line_directions(bodies)[..., None, :, :] @ _TURNS
        self._directions = {depth: unit(turned * scale).astype(np.float32) for depth, scale in _AXIS_WEIGHTS.items()}

    def difference_deg(self, skeleton: Skeleton) -> Array:
        """The mean limb angle to each body, at its best heading.

        Hidden limbs, and a z that no depth measured, count for little.
        """
        return self.by_heading_deg(skeleton).min(axis=-1)

    def by_heading_deg(self, skeleton: Skeleton) -> Array:
        seen = unit(line_directions(skeleton.joints) * _AXIS_WEIGHTS[skeleton.has_depth]).astype(np.float32)
        known = np.minimum(skeleton.confidence[LINE_STARTS], skeleton.confidence[LINE_ENDS])
        weights = _WEIGHTS * (known + _HIDDEN_WEIGHT)
        cosines = np.einsum("...lx,lx->...l", self._directions[skeleton.has_depth], seen)
        return np.degrees(np.arccos(cosines.clip(-1, 1)) @ (weights / weights.sum()))

    def nearest(self, skeleton: Skeleton) -> Nearest:
        """The body that is most like `skeleton`, of a gallery whose bodies are in one row."""
        apart_deg = self.by_heading_deg(skeleton)
        number, heading = np.unravel_index(apart_deg.argmin(), apart_deg.shape)
        return Nearest(int(number), _TURNS[heading], float(apart_deg.min()), self._bodies[number] @ _TURNS[heading])


def with_likely_z(skeleton: Skeleton, forms: Array) -> Skeleton:
    """Without depth, take z mostly from the closest of the pose's `forms`."""
    return skeleton if skeleton.has_depth else Gallery(forms).nearest(skeleton).lend_z(skeleton)
