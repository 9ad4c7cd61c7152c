"""How far off a measurement may be, given the source and the view.

A skeleton is shaken by its tracker's errors, and a measure's spread over the shaken copies is its error. So a
webcam can judge a lean across the picture, but not a knee that caves toward it, and nobody has to list the cases.
"""

import numpy as np
from scipy.spatial.transform import Rotation

from poses.geometry import length
from poses.skeleton import LANDMARKS, Array, Joint, Skeleton, add_midline, error_from_confidence

_COPIES = 48
_rng = np.random.default_rng(0)
_JOINT_NOISE, _CAMERA_NOISE = _rng.normal(size=(_COPIES, len(LANDMARKS), 3)), _rng.normal(size=(_COPIES, 3))
_JOINT_NOISE, _CAMERA_NOISE = (
    (noise - noise.mean(axis=0)) / noise.std(axis=0) for noise in (_JOINT_NOISE, _CAMERA_NOISE)
)

# With depth: each axis's share of a joint's expected error, and the IMU's error about x, y and z.
_DEPTH_AXIS_SHARE = 0.55
_DEPTH_CAMERA_DEG = np.array([0.7, 0, 0.7])
# Without: errors across the picture and along the line of sight, in trunk lengths, and a camera that is not level.
_COLOUR_TRUNKS = np.array([0.035, 0.035, 0.17])
_COLOUR_CAMERA_DEG = np.array([8.0, 0, 3.0])


def shaken(skeleton: Skeleton) -> Array:
    """Bodies that the tracker could as well have seen. (copies, joints, 3)."""
    points, confidence = skeleton.joints[Joint.HEAD :], skeleton.confidence[Joint.HEAD :, None]
    if skeleton.has_depth:
        spread_m, camera_deg = _DEPTH_AXIS_SHARE * error_from_confidence(confidence), _DEPTH_CAMERA_DEG
    else:
        trunk_m = length(skeleton.joints[Joint.NECK] - skeleton.joints[Joint.PELVIS])
        spread_m, camera_deg = trunk_m * _COLOUR_TRUNKS * (2 - confidence), _COLOUR_CAMERA_DEG
    tilts = Rotation.from_rotvec(_CAMERA_NOISE * camera_deg, degrees=True).as_matrix()
    return add_midline((points + _JOINT_NOISE * spread_m) @ tilts)
