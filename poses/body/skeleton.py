"""The joint set and the skeleton that every stage of the product shares."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray

from poses.body.details import Details

Array = NDArray[Any]
Side = Literal["left", "right"]
OTHER_SIDE: dict[Side, Side] = {"left": "right", "right": "left"}


class Joint(IntEnum):
    """The skeleton's joints.

    Limb joints are centres of rotation. `HEAD` is the tip of the nose, so it shows where the face points.
    """

    PELVIS = 0
    MID_SPINE = 1
    NECK = 2
    HEAD = 3
    LEFT_EAR = 4
    RIGHT_EAR = 5
    LEFT_SHOULDER = 6
    RIGHT_SHOULDER = 7
    LEFT_ELBOW = 8
    RIGHT_ELBOW = 9
    LEFT_WRIST = 10
    RIGHT_WRIST = 11
    LEFT_HIP = 12
    RIGHT_HIP = 13
    LEFT_KNEE = 14
    RIGHT_KNEE = 15
    LEFT_ANKLE = 16
    RIGHT_ANKLE = 17
    LEFT_HEEL = 18
    RIGHT_HEEL = 19
    LEFT_TOE = 20
    RIGHT_TOE = 21


JOINT_NAMES = tuple(joint.name.lower() for joint in Joint)
JOINT_COUNT = len(Joint)
# The joints that a source reports. Pelvis, mid-spine and neck are midpoints of these.
LANDMARKS = tuple(joint for joint in Joint if joint >= Joint.HEAD)
# Shoulders, elbows, wrists, hips, knees and ankles, left then right.
CORE_JOINTS = [joint for joint in Joint if Joint.LEFT_SHOULDER <= joint <= Joint.RIGHT_ANKLE]
# Which of `LANDMARKS` are out on an arm or a leg, and not on the trunk or head.
ON_LIMB = np.array([joint >= Joint.LEFT_ELBOW and not joint.name.endswith("HIP") for joint in LANDMARKS])

# Each joint's parent; the pelvis is its own.
PARENTS = np.array([0, 0, 1, 2, 3, 3, 2, 2, 6, 7, 8, 9, 0, 0, 12, 13, 14, 15, 16, 17, 16, 17])
# Each joint's twin on the other side.
TWINS = np.array([0, 1, 2, 3, *(joint ^ 1 for joint in range(Joint.LEFT_EAR, JOINT_COUNT))])
LANDMARK_TWINS = TWINS[Joint.HEAD :] - Joint.HEAD

# A joint at or above this confidence counts as seen; below it, its position is a guess.
SEEN_CONFIDENCE = 0.5
# With depth, confidence stands for an expected error, and this error is the edge of being seen.
_SEEN_ERROR_M = 0.07


def confidence_from_error(error_m: Array) -> Array:
    return 1 / (1 + (error_m / _SEEN_ERROR_M) ** 2)


def error_from_confidence(confidence: Array) -> Array:
    return _SEEN_ERROR_M * np.sqrt(1 / confidence.clip(0.02, 1) - 1)


def mirror_joints(joints: Array) -> Array:
    """The same pose done on the other side. (..., joints, 3) in and out."""
    return joints[..., TWINS, :] * np.array([-1, 1, 1], dtype=joints.dtype)


def add_midline(landmarks: Array) -> Array:
    """Prepend pelvis, mid-spine and neck. (..., landmarks, n) to (..., joints, n)."""
    joints = np.empty((*landmarks.shape[:-2], JOINT_COUNT, landmarks.shape[-1]), dtype=landmarks.dtype)
    joints[..., Joint.HEAD :, :] = landmarks
    pelvis = (joints[..., Joint.LEFT_HIP, :] + joints[..., Joint.RIGHT_HIP, :]) / 2
    neck = (joints[..., Joint.LEFT_SHOULDER, :] + joints[..., Joint.RIGHT_SHOULDER, :]) / 2
    joints[..., Joint.PELVIS, :] = pelvis
    joints[..., Joint.MID_SPINE, :] = (pelvis + neck) / 2
    joints[..., Joint.NECK, :] = neck
    return joints


def add_midline_scores(scores: Array) -> Array:
    """`add_midline` for one number a landmark. (..., landmarks) to (..., joints)."""
    return add_midline(scores[..., None].astype(float))[..., 0]


@dataclass(frozen=True, eq=False)
class Skeleton:
    """One body at one moment, in metres, right-handed.

    y is up against gravity, z points level toward the camera, and x is to the right in the picture.
    Left and right are the member's own.
    """

    time_s: float
    joints: Array  # (joints, 3)
    confidence: Array  # (joints,) from 0 to 1: how well each position is known
    measured: Array  # (joints,) bool: the depth camera saw this joint's own surface
    details: Details | None = None  # None where they have not been read
    knows_up: bool = True  # false when a depth camera has neither gravity nor a floor, so that y is only its own up

    def __post_init__(self) -> None:
        if self.joints.shape != (JOINT_COUNT, 3) or not np.isfinite(self.joints).all():
            raise ValueError(f"a skeleton needs {JOINT_COUNT} finite 3D joints")
        if self.confidence.shape != (JOINT_COUNT,) or self.measured.shape != (JOINT_COUNT,):
            raise ValueError("a skeleton needs one confidence and one measured flag for each joint")

    @classmethod
    def from_landmarks(cls, time_s: float, points: Array, confidence: Array, measured: Array) -> Self:
        """Build from one row for each of `LANDMARKS`."""
        return cls(
            time_s,
            add_midline(points.astype(float)),
            add_midline_scores(confidence),
            add_midline_scores(measured) > 0,
        )

    @classmethod
    def exact(cls, joints: Array, time_s: float = 0.0, details: Array | None = None) -> Self:
        """A skeleton whose every joint is known, as the rig or the simulator gives it."""
        read = None if details is None else Details(details, np.zeros_like(details))
        return cls(time_s, joints, np.ones(JOINT_COUNT), np.ones(JOINT_COUNT, dtype=bool), read)

    @classmethod
    def mean(cls, skeletons: Sequence[Self]) -> Self:
        """Average several skeletons of one still body, weighting each joint by its confidence."""
        confidence = np.array([skeleton.confidence for skeleton in skeletons])
        weights = confidence[..., None] + 1e-3
        joints = (np.array([skeleton.joints for skeleton in skeletons]) * weights).sum(axis=0) / weights.sum(axis=0)
        measured = np.mean([skeleton.measured for skeleton in skeletons], axis=0) >= 0.5
        readings = [skeleton.details for skeleton in skeletons if skeleton.details]
        details, knows_up = Details.mean(readings) if readings else None, all(each.knows_up for each in skeletons)
        return cls(skeletons[-1].time_s, joints, confidence.mean(axis=0), measured, details, knows_up)

    @property
    def has_depth(self) -> bool:
        return bool(self.measured.any())

    @property
    def seen(self) -> Array:
        return self.confidence >= SEEN_CONFIDENCE

    def mirrored(self) -> Self:
        return replace(
            self,
            joints=mirror_joints(self.joints),
            confidence=self.confidence[TWINS],
            measured=self.measured[TWINS],
            details=self.details and self.details.mirrored(),
        )

    def by_name(self) -> Mapping[str, list[float]]:
        """Joint name to [x, y, z], to a tenth of a millimetre."""
        return dict(zip(JOINT_NAMES, self.joints.round(4).tolist(), strict=True))
