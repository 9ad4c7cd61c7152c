"""A rotated square of the picture, as the pose networks take it."""

from dataclasses import dataclass, replace
from typing import Self

import cv2
import numpy as np

from poses.body.geometry import length, unit
from poses.body.skeleton import Array, Joint

# The networks were trained on squares this many times the radius of the circle that holds the body.
_SIDE_PER_RADIUS = 2.5
# That circle reaches a little past the furthest joint.
_PAST_JOINTS = 1.05


@dataclass(frozen=True)
class Crop:
    x: float
    y: float
    side: float
    angle_rad: float = 0.0  # how far the crop's top is turned clockwise from the picture's top
    flipped: bool = False

    @classmethod
    def around_body(cls, hips: Array, toward_head: Array) -> Self:
        """The crop for a body, from mid-hip and a point toward the head on the circle that holds the body."""
        dx, dy = toward_head - hips
        side = max(_SIDE_PER_RADIUS * float(np.hypot(dx, dy)), 1.0)
        return cls(float(hips[0]), float(hips[1]), side, float(np.arctan2(dx, -dy)))

    @classmethod
    def around_joints(cls, pixels: Array) -> Self:
        """The crop that the landmark network would choose for a skeleton at `pixels` (joints, 2)."""
        hips = pixels[Joint.PELVIS]
        return cls.around_body(
            hips, hips + unit(pixels[Joint.NECK] - hips) * length(pixels - hips).max() * _PAST_JOINTS
        )

    def turned(self, by_rad: float) -> Self:
        return replace(self, angle_rad=self.angle_rad + by_rad)

    @property
    def axes(self) -> Array:
        """The crop's right and down, as columns in the picture's axes."""
        cos, sin = np.cos(self.angle_rad), np.sin(self.angle_rad)
        mirror = -1 if self.flipped else 1
        return np.array([[cos * mirror, -sin], [sin * mirror, cos]])

    def to_picture(self, points: Array) -> Array:
        """Points from 0 to 1 across the crop, to pixels of the picture. (..., 2)."""
        return (points - 0.5) @ self.axes.T * self.side + (self.x, self.y)

    def from_picture(self, pixels: Array) -> Array:
        """The inverse of `to_picture`."""
        return (pixels - (self.x, self.y)) @ self.axes / self.side + 0.5

    def cut(self, picture: Array, size: int) -> Array:
        """Cut the crop out of `picture`. (size, size, 3), and black where it lies outside."""
        # Sampling sparsely would alias, so a large crop is cut at twice the size and averaged down.
        cut_size = size * 2 if self.side > size * 3 else size
        origin = self.to_picture(np.full(2, 0.5 / cut_size))
        matrix = np.column_stack([self.axes * (self.side / cut_size), origin])
        square = cv2.warpAffine(picture, matrix, (cut_size, cut_size), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
        return square if cut_size == size else cv2.resize(square, (size, size), interpolation=cv2.INTER_AREA)
