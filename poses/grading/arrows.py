"""Which joint a correction asks to move, and which way: what the screen's arrow shows."""

from typing import NamedTuple

import numpy as np

from poses.body.geometry import UP, length, unit
from poses.body.measures import MEASURES
from poses.body.skeleton import JOINT_COUNT, Array, Joint
from poses.template import Check, Part

# The joints of each part, as far as the check measures them.
_JOINT_ENDINGS = {
    Part.HEAD: ("HEAD", "EAR"),
    Part.CHEST: ("NECK", "SHOULDER"),
    Part.BACK: ("MID_SPINE",),
    Part.SHOULDER: ("{limb}_SHOULDER",),
    Part.ELBOW: ("{limb}_ELBOW",),
    Part.HAND: ("{limb}_WRIST",),
    Part.HIPS: ("PELVIS", "HIP"),
    Part.HIP: ("{limb}_HIP",),
    Part.KNEE: ("{limb}_KNEE",),
    Part.FOOT: ("{limb}_ANKLE", "HEEL", "{limb}_TOE"),
}
# Each joint is moved this far to find how it changes the measure.
_NUDGE_M = 0.01
# A hand this near the floor is planted, and gets no arrow.
_PLANTED_M = 0.12
# A part that turns the measure by less than this share of what the best part does is not what the cue is about.
_LEAST_EFFECT_SHARE = 0.3


class Arrow(NamedTuple):
    joint: Joint
    direction: Array  # a unit vector in the body's frame


def correction_arrow(check: Check, joints: Array) -> Arrow | None:
    """The direction in which moving the check's part shrinks the fault fastest. None if it has no part that can."""
    if check.moves is None:
        return None
    nudges = _NUDGE_M * np.eye(JOINT_COUNT * 3).reshape(-1, JOINT_COUNT, 3)
    change_deg = np.subtract(
        *MEASURES[check.measure].as_joints_show_it(joints + np.stack([nudges, -nudges]), check.limb)
    )
    pulls = -check.sign * change_deg.reshape(JOINT_COUNT, 3)
    endings = tuple(name.format(limb=check.limb.upper()) for name in _JOINT_ENDINGS[check.moves])
    part = [joint for joint in Joint if joint.name.endswith(endings)]
    pull = pulls[part].sum(axis=0)
    if length(pull) <= _LEAST_EFFECT_SHARE * length(pulls).max():
        return None
    lit = [joint for joint in part if joint in check.joints]
    joint = min(lit, key=lambda joint: (joint > Joint.HEAD, -length(pulls[joint])), default=None)
    if joint is None or (joint.name.endswith("WRIST") and joints[joint, 1] - joints[:, 1].min() < _PLANTED_M):
        return None
    return Arrow(joint, -UP if check.downward and pull[1] > 0 else unit(pull))
