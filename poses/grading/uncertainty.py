"""How far off a measurement may be, given the source and the view.

A skeleton is perturbed by its tracker's errors, and a measure's spread over the copies forecasts its error. So
a webcam can judge a lean across the picture, but not a knee that caves toward it, and nobody has to list the
cases. That forecast is then scaled by the errors that were measured for the check.
"""

from collections.abc import Iterable, Mapping

import numpy as np
from scipy.spatial.transform import Rotation

from poses.body.geometry import length
from poses.body.skeleton import LANDMARKS, ON_LIMB, Array, Joint, Skeleton, add_midline, error_from_confidence
from poses.template import Probe

# By measure: its measured error over its forecast one, as (without depth, with depth).
ErrorScales = Mapping[str, tuple[float, float]]

_COPIES = 48
_rng = np.random.default_rng(0)
_NOISE = _rng.normal(size=(_COPIES, len(LANDMARKS) + 1, 3))
_NOISE = (_NOISE - _NOISE.mean(axis=0)) / _NOISE.std(axis=0)
_JOINT_NOISE, _PITCH_NOISE, _SLANT_NOISE = _NOISE[:, :-1], _NOISE[:, -1, 2], _NOISE[:, -1, :2, None]

# With depth: each axis's share of a joint's expected error.
_DEPTH_AXIS_SHARE = 0.55
# Without depth: errors across the picture and along the line of sight, in trunk lengths.
_COLOUR_TRUNKS = np.where(ON_LIMB[:, None], [0.03, 0.03, 0.17], [0.025, 0.025, 0.05])
# The colour network's z errs smoothly too: the whole body slants toward the camera, along x and along y.
_COLOUR_SLANT = np.array([[0.12], [0.18]])
# How far the camera may tip up or down without our knowing, as (without depth, with its IMU).
_PITCH_DEG = (6.0, 0.7)
# How far it may roll without our knowing, as (without depth, with its IMU).
_ROLL_DEG = (3.0, 0.7)
# How far it may do either when a depth camera has found no way up. No tilt can be judged through so much.
_UNKNOWN_TILT_DEG = 20.0
# Errors were measured on simulated bodies. No real joint is known better than this.
_LEAST_ERROR_DEG = 2.0


def forecast(probes: Iterable[Probe], skeleton: Skeleton) -> dict[str, tuple[float, float, float]]:
    """Forecast the errors of each probe that is seen and applies.

    By key: its value, its error from the joints, and its error from the camera's roll.
    """
    bodies, results = _perturbed(skeleton), {}
    for key, probe in {probe.key: probe for probe in probes}.items():
        if skeleton.seen[list(probe.joints)].all():
            values = probe.value_deg(bodies)
            offsets = values[2:][~np.isnan(values[2:])] - values[0]
            if not np.isnan(values[:2]).any() and len(offsets) > _COPIES / 2:
                results[key] = float(values[0]), float(np.sqrt(np.mean(offsets**2))), float(abs(values[1] - values[0]))
    return results


def values_and_errors(
    probes: Iterable[Probe], skeleton: Skeleton, scales: ErrorScales
) -> dict[str, tuple[float, float]]:
    def error_deg(key: str, from_joints: float, from_roll: float) -> float:
        scale = scales.get(key.partition(":")[2], (1, 1))[skeleton.has_depth]
        return max(float(np.hypot(scale * from_joints, from_roll)), _LEAST_ERROR_DEG)

    return {key: (value, error_deg(key, *errors)) for key, (value, *errors) in forecast(probes, skeleton).items()}


def _perturbed(skeleton: Skeleton) -> Array:
    """The body, the body under a rolled camera, then bodies that the tracker could as well have seen."""
    points, confidence = skeleton.joints[Joint.HEAD :], skeleton.confidence[Joint.HEAD :, None]
    if skeleton.has_depth:
        spread_m = _DEPTH_AXIS_SHARE * error_from_confidence(confidence)
    else:
        trunk_m = length(skeleton.joints[Joint.NECK] - skeleton.joints[Joint.PELVIS])
        spread_m = trunk_m * _COLOUR_TRUNKS * (2 - confidence)
        points = points + points[:, :2] @ (_SLANT_NOISE * _COLOUR_SLANT) * [0, 0, 1]
    pitch_deg, roll_deg = (
        each[skeleton.has_depth] if skeleton.knows_up else _UNKNOWN_TILT_DEG for each in (_PITCH_DEG, _ROLL_DEG)
    )
    pitches = Rotation.from_rotvec(_PITCH_NOISE[:, None] * [pitch_deg, 0, 0], degrees=True)
    rolled = Rotation.from_rotvec([0, 0, roll_deg], degrees=True).apply(skeleton.joints)
    copies = add_midline((points + _JOINT_NOISE * spread_m) @ pitches.as_matrix())
    return np.concatenate([[skeleton.joints, rolled], copies])
