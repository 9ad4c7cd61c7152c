"""The windows of skeletons that the networks read. It imports no torch, so that the running kiosk needs none."""

import numpy as np

from poses.body.geometry import joint_angles_deg, length
from poses.body.skeleton import PARENTS, Array, Joint
from poses.recognition.similarity import LINE_ENDS, LINE_STARTS, line_directions

RATE_HZ = 10
WINDOW_FRAMES = 8  # the ResGCN's
PHASE_WINDOW_FRAMES = 24
FEATURES = 8 + 2 * len(LINE_ENDS) + 5
# Limbs and head. Heels and toes jitter, and the midline adds nothing.
_SPEED_JOINTS = np.arange(Joint.HEAD, Joint.LEFT_HEEL)
_AVERAGE_BONE_M = 0.2


def phase_features(joints: Array, confidence: Array) -> Array:
    """Joint angles, limb slopes and their rates, and stillness. (frames, joints, 3) at `RATE_HZ` to (frames, features).

    Each frame's features depend on it and the two before it. Joints are weighted by confidence.
    """
    joints = joints * _AVERAGE_BONE_M / length(joints - joints[:, PARENTS]).mean().clip(min=1e-3)
    weights = confidence[:, _SPEED_JOINTS] ** 2 + 0.01
    weights = weights / weights.sum(axis=1, keepdims=True)
    velocity = _rate(joints[:, _SPEED_JOINTS])
    speeds = [(weights * length(velocity[..., axes])).sum(axis=1) for axes in (slice(0, 2), slice(2, 3))]
    acceleration = _rate(velocity)
    spread = np.sqrt((weights * length(acceleration - acceleration.mean(axis=1, keepdims=True)) ** 2).sum(axis=1))
    slopes = line_directions(joints)[..., 1]
    known = np.minimum(confidence[:, LINE_STARTS], confidence[:, LINE_ENDS])
    columns = [
        joint_angles_deg(joints) / 90 - 1,
        slopes,
        np.tanh(_rate(slopes) * known * 2),
        np.log(np.stack([*speeds, spread / RATE_HZ], axis=1) + 0.02) + 2.5,
        confidence.mean(axis=1, keepdims=True),
        np.ones((len(joints), 1)),  # zero marks the padding before a track begins
    ]
    return np.concatenate(columns, axis=1, dtype=np.float32)


def _rate(values: Array) -> Array:
    return np.diff(values, axis=0, prepend=values[:1]) * RATE_HZ
