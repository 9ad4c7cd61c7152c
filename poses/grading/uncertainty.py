"""How far off a measurement may be, given the source and the view.

A skeleton is perturbed by its tracker's errors, and a measure's spread over the copies forecasts its error. So
a webcam can judge a lean across the picture, but not a knee that caves toward it, and nobody has to list the
cases. That forecast is then scaled by the errors that were measured for the check.
"""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation

from poses.body.details import Detail
from poses.body.geometry import length
from poses.body.skeleton import LANDMARKS, ON_LIMB, Array, Joint, Skeleton, add_midline, error_from_confidence
from poses.template import Probe

# By measure: its measured error over its forecast one, as (without depth, with depth).
ErrorScales = Mapping[str, tuple[float, float]]

_COPIES = 48
_rng = np.random.default_rng(0)
_NOISE = _rng.normal(size=(_COPIES, len(LANDMARKS) + 1 + len(Detail), 3))
_NOISE = (_NOISE - _NOISE.mean(axis=0)) / _NOISE.std(axis=0)
_JOINT_NOISE, _DETAIL_NOISE = _NOISE[:, : len(LANDMARKS)], _NOISE[:, len(LANDMARKS) : -1, 0]
# A foot is too short to be far from its ankle, so heel and toe mostly err with it.
_FEET = slice(Joint.LEFT_HEEL - Joint.HEAD, None)
_ANKLE_NOISE = np.tile(_JOINT_NOISE[:, Joint.LEFT_ANKLE - Joint.HEAD : _FEET.start], (1, 2, 1))
_JOINT_NOISE[:, _FEET, 2] = 0.92 * _ANKLE_NOISE[..., 2] + 0.4 * _JOINT_NOISE[:, _FEET, 2]
_PITCH_NOISE, _SLANT_NOISE = _NOISE[:, -1, 2], _NOISE[:, -1, :2, None]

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
LEAST_ERROR_DEG = 2.0
# A measure with a larger error than this can show a gross fault, but cannot show that there is none.
_MOST_ERROR_DEG = 9.0
# The same for a measure of details, whose faults are larger.
_MOST_DETAIL_ERROR_DEG = 12.0


class Forecast(NamedTuple):
    value_deg: float
    from_body_deg: float  # the error that comes from the joints and the details
    from_roll_deg: float  # the error that comes from the camera's roll


def forecast(probes: Iterable[Probe], skeleton: Skeleton) -> dict[str, Forecast]:
    """Forecast the errors of each probe whose joints are seen and whose details are read, by key."""
    bodies, details, results = _perturbed(skeleton), _perturbed_details(skeleton), {}
    for key, probe in {probe.key: probe for probe in probes}.items():
        if skeleton.seen[list(probe.joints)].all() and not np.isnan((values := probe.value_deg(bodies, details))[0]):
            spread_deg = float(np.sqrt(np.mean((values[2:] - values[0]) ** 2)))
            results[key] = Forecast(float(values[0]), spread_deg, float(abs(values[1] - values[0])))
    return results


def measure(probes: Iterable[Probe], skeleton: Skeleton, scales: ErrorScales) -> dict[str, tuple[float, float]]:
    """The value and error, by key, of each probe that this skeleton shows at all."""

    def error_deg(key: str, from_body_deg: float, from_roll_deg: float) -> float:
        scale = scales.get(key.partition(":")[2], (1, 1))[skeleton.has_depth]
        return max(float(np.hypot(scale * from_body_deg, from_roll_deg)), LEAST_ERROR_DEG)

    usable = [probe for probe in probes if skeleton.has_depth or not probe.needs_depth]
    return {key: (value, error_deg(key, *errors)) for key, (value, *errors) in forecast(usable, skeleton).items()}


def is_exact_enough(probe: Probe, error_deg: float) -> bool:
    """Whether a measurement can be taken at its word, and not only as a sign of a gross fault."""
    return error_deg <= (_MOST_DETAIL_ERROR_DEG if probe.reads_details else _MOST_ERROR_DEG)


def joint_spreads_m(skeleton: Skeleton) -> Array:
    """How far off each landmark may be along each axis. (landmarks, 3)."""
    confidence = skeleton.confidence[Joint.HEAD :, None]
    if skeleton.has_depth:
        return _DEPTH_AXIS_SHARE * error_from_confidence(confidence) * np.ones(3)
    return length(skeleton.joints[Joint.NECK] - skeleton.joints[Joint.PELVIS]) * _COLOUR_TRUNKS * (2 - confidence)


def unknown_tilts_deg(skeleton: Skeleton) -> tuple[float, float]:
    """How far the camera may be tipped, and how far rolled, without our knowing."""
    if not skeleton.knows_up:
        return _UNKNOWN_TILT_DEG, _UNKNOWN_TILT_DEG
    return _PITCH_DEG[skeleton.has_depth], _ROLL_DEG[skeleton.has_depth]


def _perturbed(skeleton: Skeleton) -> Array:
    """The body, the body under a rolled camera, then bodies that the tracker could as well have seen."""
    points = skeleton.joints[Joint.HEAD :]
    if not skeleton.has_depth:
        points = points + points[:, :2] @ (_SLANT_NOISE * _COLOUR_SLANT) * [0, 0, 1]
    pitch_deg, roll_deg = unknown_tilts_deg(skeleton)
    pitches = Rotation.from_rotvec(_PITCH_NOISE[:, None] * [pitch_deg, 0, 0], degrees=True)
    rolled = Rotation.from_rotvec([0, 0, roll_deg], degrees=True).apply(skeleton.joints)
    copies = add_midline((points + _JOINT_NOISE * joint_spreads_m(skeleton)) @ pitches.as_matrix())
    return np.concatenate([[skeleton.joints, rolled], copies])


def _perturbed_details(skeleton: Skeleton) -> Array | None:
    """The details that go with `_perturbed`'s bodies."""
    if (details := skeleton.details) is None:
        return None
    return details.values + np.pad(_DETAIL_NOISE, ((2, 0), (0, 0))) * details.errors
