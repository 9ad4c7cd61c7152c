"""The cautions that a body's shape calls for, whatever the pose is like."""

import math

from poses.body.geometry import length, unit
from poses.body.skeleton import Array, Joint
from poses.cautions import Caution

_HIPS = [Joint.LEFT_HIP, Joint.RIGHT_HIP]
_KNEES = [Joint.LEFT_KNEE, Joint.RIGHT_KNEE]
_ANKLES = [Joint.LEFT_ANKLE, Joint.RIGHT_ANKLE]
_FEET = [[Joint.LEFT_HEEL, Joint.LEFT_TOE], [Joint.RIGHT_HEEL, Joint.RIGHT_TOE]]
_ELBOWS = [Joint.LEFT_ELBOW, Joint.RIGHT_ELBOW]
_WRISTS = [Joint.LEFT_WRIST, Joint.RIGHT_WRIST]
_EARS = [Joint.LEFT_EAR, Joint.RIGHT_EAR]
# A joint lower than this is on the floor, or on a block or a blanket.
_ON_FLOOR_M = 0.18
# In someone lying flat, the ears are less than this below the shoulders and hips.
_HEAD_BELOW_M = 0.1
# A foot that is wrapped round the standing leg clears the floor by little more than this.
_FOOT_LIFTED_M = 0.07
# An elbow this far above its wrist is propped on the hand, and not lying beside it.
_PROPPED_M = 0.12
# Under a trunk this near to upright, hands on the floor only rest there.
_UPRIGHT_DEG = 20.0
# An ankle this near to its hip has the knee fully bent, as in sitting on the heels.
_FOLDED_M = 0.3


def cautions_for_shape(joints: Array) -> list[Caution]:
    """Who should leave out a pose of this shape. `joints` is (joint, 3), in metres with y up."""
    heights_m = joints[:, 1] - joints[:, 1].min()
    is_down = heights_m < _ON_FLOOR_M
    is_seated_or_lying, is_upright = is_down[Joint.PELVIS], _is_upright(joints)
    is_inverted = heights_m[_EARS].mean() < heights_m[[Joint.NECK, Joint.PELVIS]].max() - _HEAD_BELOW_M
    feet_down = (heights_m[_FEET].min(axis=1) < _FOOT_LIFTED_M).sum()
    is_balancing = feet_down < 2 and not (is_seated_or_lying or is_down[_KNEES].any())
    is_propped = is_down[_WRISTS] & (heights_m[_ELBOWS] - heights_m[_WRISTS] > _PROPPED_M)
    is_folded = length(joints[_HIPS] - joints[_ANKLES]) < _FOLDED_M
    rules = (
        (is_inverted, (Caution.NECK, Caution.GLAUCOMA, Caution.BLOOD_PRESSURE, Caution.PREGNANCY)),
        (is_balancing, (Caution.BALANCE,)),
        (is_balancing and feet_down == 1, (Caution.ANKLE,)),
        (is_propped.any() and not (is_seated_or_lying and is_upright), (Caution.WRIST,)),
        ((is_down[_KNEES] & (is_folded | ~is_seated_or_lying)).any(), (Caution.KNEE,)),
        (is_down[[Joint.PELVIS, *_KNEES, *_WRISTS, *_ELBOWS]].any(), (Caution.NO_FLOOR,)),
    )
    return [caution for applies, cautions in rules if applies for caution in cautions]


def _is_upright(joints: Array) -> bool:
    return bool(unit(joints[Joint.NECK] - joints[Joint.PELVIS])[1] > math.cos(math.radians(_UPRIGHT_DEG)))
