"""Which way is up and where the floor is, so that a tilted camera does not make everyone lean."""

import functools
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from kiosk.capture.frame import Depth
from kiosk.capture.lens import Calibration, Lens
from kiosk.capture.mounting import CAMERA_HEIGHT_M
from poses.body.geometry import frame_from, unit
from poses.body.skeleton import Array

_STRIDE_PX = 6
# A floor lies between these distances below the camera.
_FLOOR_BELOW_M = (0.25, 2.8)
# A floor fills at least this share of the depth picture.
_FLOOR_SHARE = 0.02
_FLOOR_THICKNESS_M = 0.03
# With no IMU, the floor is sought within this of the camera's own level.
_MAX_TILT_DEG = 30.0
_PLANE_TRIES = 300
# A plane is no floor when points this far under it number over this share of its own.
_UNDER_FLOOR_M = 0.15
_UNDER_FLOOR_SHARE = 0.5


@dataclass(frozen=True, eq=False)
class Ground:
    """The depth camera's place in the room, whose origin is on the floor below it."""

    calibration: Calibration
    room_from_depth: Array  # (3, 3)
    floor_m: float | None  # how far below the camera; None when no floor is in view
    knows_up: bool = True  # false with no gravity and no floor, when the camera is only taken to be level

    @classmethod
    def level(cls, calibration: Calibration, up: Array, floor_m: float | None) -> Self:
        """Build from a known up direction.

        `up` is in the depth camera's frame. The room's -z is where the colour camera looks.
        """
        return cls(calibration, frame_from(up, -calibration.colour_from_depth[2]).T, floor_m)

    @classmethod
    def from_depth(cls, depth: Depth, image_mm: Array) -> Self:
        points = sparse_points(depth.calibration.depth, image_mm)
        enough = _FLOOR_SHARE * image_mm.size / _STRIDE_PX**2
        if depth.up is not None:
            return cls.level(depth.calibration, depth.up, _floor_below(points, depth.up, enough))
        own_up = -depth.calibration.colour_from_depth[1]
        up = _floor_normal(points, own_up, enough)
        if up is None or (floor_m := _floor_below(points, up, enough)) is None:
            return replace(cls.level(depth.calibration, own_up, None), knows_up=False)
        return cls.level(depth.calibration, up, floor_m)

    @property
    def camera(self) -> Array:
        return np.array([0, self.floor_m or CAMERA_HEIGHT_M, 0])

    @property
    def room_from_colour(self) -> Array:
        return self.room_from_depth @ self.calibration.colour_from_depth.T

    def to_room(self, depth_points: Array) -> Array:
        return depth_points @ self.room_from_depth.T + self.camera

    def to_depth_frame(self, room_points: Array) -> Array:
        return (room_points - self.camera) @ self.room_from_depth

    def to_colour_pixels(self, room_points: Array) -> Array:
        points = (room_points - self.camera) @ self.room_from_colour + self.calibration.offset_m
        points[..., 2] = points[..., 2].clip(min=0.3)
        return self.calibration.colour.project(points)


@functools.cache
def _sparse_rays(lens: Lens) -> Array:
    y, x = np.mgrid[: lens.height : _STRIDE_PX, : lens.width : _STRIDE_PX]
    return lens.rays(np.stack([x, y], axis=-1))


def sparse_points(lens: Lens, image_mm: Array) -> Array:
    """A sparse point cloud in the depth camera's frame. (n, 3)."""
    z_mm = image_mm[::_STRIDE_PX, ::_STRIDE_PX]
    valid = z_mm > 0
    return _sparse_rays(lens)[valid] * (z_mm[valid, None] / 1000)


def _floor_below(points: Array, up: Array, enough: float) -> float | None:
    """How far the floor is below the camera, in metres: the lowest level layer of points that stands out.

    A wall has as many points at every height, so it makes no layer.
    """
    drops = -(points @ up)
    counts, edges = np.histogram(drops, np.arange(*_FLOOR_BELOW_M, _FLOOR_THICKNESS_M))
    layers = counts[:-1] + counts[1:]
    ordinary = np.median(layers[layers > 0]) if layers.any() else 0
    strong = np.flatnonzero(layers >= max(enough, 2 * ordinary, 0.4 * layers.max()))
    if not len(strong):
        return None
    level = edges[strong[-1] + 1]
    for _ in range(3):
        level = np.median(drops[abs(drops - level) < 1.5 * _FLOOR_THICKNESS_M])
    return float(level)


def _floor_normal(points: Array, nominal_up: Array, enough: float) -> Array | None:
    """The normal of the largest plane that could be a floor, by RANSAC."""
    below = points[points @ nominal_up < 0][::2]
    if len(below) < enough:
        return None
    first, second, third = below[np.random.default_rng(0).integers(len(below), size=(3, _PLANE_TRIES))]
    normals = unit(np.cross(second - first, third - first))
    upright = abs(normals @ nominal_up) > np.cos(np.radians(_MAX_TILT_DEG))
    on_plane = (abs(below @ normals.T - (first * normals).sum(axis=1)) < _FLOOR_THICKNESS_M / 2) & upright
    floor = below[on_plane[:, on_plane.sum(axis=0).argmax()]]
    if len(floor) < enough / 2:
        return None
    normal = np.linalg.svd(floor - floor.mean(axis=0), full_matrices=False)[2][-1]
    normal *= np.sign(normal @ nominal_up)
    # A plane through a sofa has much of the room under it. Only reflections lie under a floor.
    under = (below - floor.mean(axis=0)) @ normal < -_UNDER_FLOOR_M
    return normal if under.sum() < _UNDER_FLOOR_SHARE * len(floor) else None
