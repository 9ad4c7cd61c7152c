"""A jointed body. At rest it stands in a T, facing +z, with its left toward +x and its palms down."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.transform import Rotation

from poses.body.geometry import feet_out_deg, head_angles_deg
from poses.body.skeleton import LANDMARKS, Array, Joint, add_midline


class Segment(IntEnum):
    PELVIS = 0
    WAIST = 1
    CHEST = 2
    UPPER_CHEST = 3
    NECK = 4
    HEAD = 5
    LEFT_COLLAR = 6
    RIGHT_COLLAR = 7
    LEFT_UPPER_ARM = 8
    RIGHT_UPPER_ARM = 9
    LEFT_FOREARM = 10
    RIGHT_FOREARM = 11
    LEFT_HAND = 12
    RIGHT_HAND = 13
    LEFT_THIGH = 14
    RIGHT_THIGH = 15
    LEFT_SHIN = 16
    RIGHT_SHIN = 17
    LEFT_FOOT = 18
    RIGHT_FOOT = 19


SEGMENT_COUNT = len(Segment)
SEGMENT_PARENTS = (0, 0, 1, 2, 3, 4, 3, 3, 6, 7, 8, 9, 10, 11, 0, 0, 14, 15, 16, 17)
_SEGMENT_TWINS = [segment if segment < Segment.LEFT_COLLAR else segment ^ 1 for segment in Segment]
# The segment that carries each of `LANDMARKS`.
_CARRIERS = np.array([5, 5, 5, *range(Segment.LEFT_UPPER_ARM, SEGMENT_COUNT), 18, 19, 18, 19])
_COLLARS = [Segment.LEFT_COLLAR, Segment.RIGHT_COLLAR]
_FLIP_X = np.array([-1, 1, 1])
# The collar bone follows the arm by this share of its movement.
COLLAR_SHARE = 0.2
# It begins to lift once the arm has risen to this, below level.
_COLLAR_STARTS_RAD = -0.6
SPINE_PIVOTS = ("waist", "chest", "upper_chest", "neck", "head")


@dataclass(frozen=True, eq=False)
class Proportions:
    """A body at rest, with mid-hip at the origin."""

    pivots: Array  # (segments, 3): where each segment turns
    landmarks: Array  # (landmarks, 3)

    @classmethod
    def from_left_half(cls, points: Mapping[str, ArrayLike]) -> Self:
        """Build from named points on the midline and the left side; `AVERAGE_BODY` shows the names."""

        def pairs(*names: str) -> list[Array]:
            return [np.array(points[name]) * flip for name in names for flip in (1, _FLIP_X)]

        spine = [np.zeros(3), *(np.array(points[name]) for name in SPINE_PIVOTS)]
        limbs = pairs("shoulder", "elbow", "wrist", "hip", "knee", "ankle")
        return cls(
            np.array([*spine, *pairs("collar"), *limbs]),
            np.array([points["nose"], *pairs("ear"), *limbs, *pairs("heel", "toe")]),
        )

    @property
    def scale(self) -> float:
        """Size against `AVERAGE_BODY`."""
        return float(np.ptp(self.landmarks[:, 1]) / np.ptp(AVERAGE_BODY.landmarks[:, 1]))


# An adult of 1.70 m.
AVERAGE_BODY = Proportions.from_left_half(
    {
        "waist": (0, 0.08, -0.03),
        "chest": (0, 0.24, -0.02),
        "upper_chest": (0, 0.375, -0.025),
        "neck": (0, 0.535, -0.005),
        "head": (0, 0.625, 0.005),
        "nose": (0, 0.665, 0.135),
        "ear": (0.075, 0.68, 0.02),
        "collar": (0.025, 0.49, 0.02),
        "shoulder": (0.175, 0.47, 0.0),
        "elbow": (0.45, 0.47, 0.0),
        "wrist": (0.70, 0.47, 0.0),
        "hip": (0.10, 0.0, 0.0),
        "knee": (0.10, -0.41, 0.0),
        "ankle": (0.10, -0.82, 0.0),
        "heel": (0.10, -0.87, -0.04),
        "toe": (0.10, -0.875, 0.17),
    }
)


@dataclass(frozen=True, eq=False)
class Posture:
    """How a body is bent and where it is. Any leading axes make a batch."""

    turns: Array  # (..., segments, 3): each segment's rotation vector in its parent's frame
    position: Array  # (..., 3): of mid-hip, with the floor at y = 0

    def frames(self, body: Proportions) -> tuple[Array, Array]:
        """Each segment's rotation (..., segments, 3, 3) and pivot (..., segments, 3) in the room."""
        rotations = Rotation.from_rotvec(self.turns.reshape(-1, 3)).as_matrix().reshape(*self.turns.shape, 3)
        pivots = np.empty(self.turns.shape)
        pivots[..., 0, :] = self.position
        for segment, parent in enumerate(SEGMENT_PARENTS[1:], start=1):
            above = rotations[..., parent, :, :]
            pivots[..., segment, :] = pivots[..., parent, :] + above @ (body.pivots[segment] - body.pivots[parent])
            rotations[..., segment, :, :] = above @ rotations[..., segment, :, :]
        return rotations, pivots

    def joints(self, body: Proportions) -> Array:
        return joints_of(body, *self.frames(body))

    def details(self, body: Proportions) -> Array:
        """The true value of each `Detail`. (..., details)."""
        rotations, pivots = self.frames(body)
        lower = np.degrees(self.turns[..., Segment.WAIST, :])
        upper = np.degrees(self.turns[..., Segment.CHEST : Segment.NECK, :].sum(axis=-2))
        back = np.stack([upper + lower, upper, lower], axis=-1)
        chest = rotations[..., Segment.UPPER_CHEST, :, :]
        head = head_angles_deg(chest.swapaxes(-1, -2) @ rotations[..., Segment.HEAD, :, :])
        shoulders = slice(Segment.LEFT_UPPER_ARM, Segment.LEFT_FOREARM)
        heights_m = ((pivots[..., shoulders, :] - pivots[..., _COLLARS, :]) @ chest)[..., 1]
        lifts_cm = 100 * (heights_m - (body.pivots[shoulders] - body.pivots[_COLLARS])[:, 1])
        feet = feet_out_deg(joints_of(body, rotations, pivots))
        return np.concatenate([back[..., 0, :], head[..., :1], -back[..., 2, :], head[..., 1:], lifts_cm, feet], -1)

    def mirrored(self) -> Self:
        return type(self)(self.turns[..., _SEGMENT_TWINS, :] * -_FLIP_X, self.position * _FLIP_X)

    def placed(self, heading_rad: float, offset: Array | float = 0.0) -> Self:
        """This posture turned about the vertical through the room's origin, then moved."""
        turn = Rotation.from_rotvec([0, heading_rad, 0])
        turns = self.turns.copy()
        turns[..., 0, :] = (turn * Rotation.from_rotvec(turns[..., 0, :])).as_rotvec()
        return type(self)(turns, turn.apply(self.position) + offset)

    def toward(self, other: Self, shares: Array) -> Self:
        """The postures (n) on the way to `other`, one for each of `shares` from 0 to 1."""
        turns = self.turns + shares[:, None, None] * (other.turns - self.turns)
        start = Rotation.from_rotvec(self.turns[0])
        swing = (start.inv() * Rotation.from_rotvec(other.turns[0])).as_rotvec()
        turns[:, 0] = (start * Rotation.from_rotvec(shares[:, None] * swing)).as_rotvec()
        return type(self)(turns, self.position + shares[:, None] * (other.position - self.position))

    def grounded(self, body: Proportions) -> Self:
        """This posture raised or lowered until its lowest part rests on the floor."""
        lowest = clearances_m(self.joints(body), body).min(axis=-1)
        return type(self)(self.turns, self.position - lowest[..., None] * [0, 1, 0])

    def __getitem__(self, index: int | slice | Array) -> Self:
        return type(self)(self.turns[index], self.position[index])


def joints_of(body: Proportions, rotations: Array, pivots: Array) -> Array:
    """The skeleton's joints, from `Posture.frames`. (..., joints, 3)."""
    arms = (body.landmarks - body.pivots[_CARRIERS])[..., None]
    return add_midline(pivots[..., _CARRIERS, :] + (rotations[..., _CARRIERS, :, :] @ arms)[..., 0])


def collar_lift_rad(arm_rad: Array) -> Array:
    """How far the collar bone lifts with an upper arm that is this far above the line of the shoulders."""
    return COLLAR_SHARE * np.maximum(arm_rad - _COLLAR_STARTS_RAD, 0)


# How far each joint stays from a floor that its part of the body lies on. The head's is from between the ears.
_FLESH_M = np.array([0.10, 0.09, 0.07, 0.095, 0, 0, *np.repeat([0.06, 0.04, 0.03, 0.08, 0.055, 0.04, 0.02, 0.015], 2)])
assert len(_FLESH_M) == len(LANDMARKS) + Joint.HEAD


def clearances_m(joints: Array, body: Proportions) -> Array:
    """The gap between the floor and the flesh at each joint. (..., joints, 3) to (..., joints)."""
    heights = joints[..., 1].copy()
    heights[..., Joint.HEAD] = (heights[..., Joint.LEFT_EAR] + heights[..., Joint.RIGHT_EAR]) / 2
    return heights - _FLESH_M * body.scale
