"""How a body meets the floor, told from its joints alone."""

from enum import Enum, auto

import numpy as np

from poses.body.geometry import UP, angle_deg, length
from poses.body.skeleton import Array, Joint

# A joint within this many trunk lengths of the lowest one is on the floor.
_ON_THE_FLOOR_TRUNKS = 0.3
# A leg within this of vertical can be stood on.
_STANDING_LEG_DEG = 52.0
_KNEES = [Joint.LEFT_KNEE, Joint.RIGHT_KNEE]


class Base(Enum):
    FEET = auto()
    SEAT = auto()  # sitting or kneeling up
    LYING = auto()
    OTHER = auto()  # on the hands, on all fours, or upside down


def on_the_floor(joints: Array) -> Array:
    """Which joints are on the floor. (joints, 3) to (joints,)."""
    return joints[:, 1] - joints[:, 1].min() < _ON_THE_FLOOR_TRUNKS * length(joints[Joint.NECK] - joints[Joint.PELVIS])


def standing_legs(joints: Array) -> Array:
    """Whether the left leg is stood on, and whether the right is."""
    hips, ankles = joints[Joint.LEFT_HIP : Joint.LEFT_KNEE], joints[Joint.LEFT_ANKLE : Joint.LEFT_HEEL]
    is_down = on_the_floor(joints)
    is_planted = is_down[Joint.LEFT_ANKLE : Joint.LEFT_HEEL] & ~is_down[_KNEES] & ~is_down[Joint.PELVIS]
    return is_planted & (angle_deg(hips - ankles, UP) < _STANDING_LEG_DEG) & ~is_down[Joint.NECK]


def base_of(joints: Array) -> Base:
    is_down, trunk = on_the_floor(joints), joints[Joint.NECK] - joints[Joint.PELVIS]
    if standing_legs(joints).any() and not is_down[_KNEES].any():
        return Base.FEET
    chest = np.cross(joints[Joint.LEFT_SHOULDER] - joints[Joint.RIGHT_SHOULDER], trunk)
    is_prone = is_down[Joint.PELVIS] and (joints[_KNEES] - joints[Joint.PELVIS]).sum(axis=0) @ chest < 0
    if is_prone or (is_down[Joint.NECK] and angle_deg(trunk, -UP) > _STANDING_LEG_DEG):
        return Base.LYING
    is_kneeling_up = is_down[_KNEES].any() and not is_down[[Joint.LEFT_WRIST, Joint.RIGHT_WRIST]].any()
    return Base.SEAT if is_down[Joint.PELVIS] or is_kneeling_up else Base.OTHER
