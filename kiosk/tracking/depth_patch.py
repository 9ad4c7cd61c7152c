"""The depth picture around one body, redrawn as an upright camera aimed at that body would see it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from kiosk.capture.lens import Lens
from kiosk.tracking.ground import Ground
from kiosk.tracking.landmarker import Landmarks
from poses.body.geometry import UP, across, frame_from, length, unit
from poses.body.skeleton import JOINT_COUNT, PARENTS, Array, Joint, add_midline

# How many lengths along each of the room's rays (h, w, 3) from the camera a surface is, or 0 for no depth.
Reaches = Callable[[Array], Array]

PATCH_PX = 96
# The patch reaches this far past the outermost landmark, to hold hands, feet and the network's mistakes.
_MARGIN_M = 0.24
_HALF_SIDE_M = (0.65, 1.55)
# Depth this far from where the member was a moment ago is someone or something else.
_SAME_PERSON_M = 0.65
# A newcomer's distance is within this factor of what their apparent size suggests.
_SIZE_FACTOR = 1.35
_MIN_SAMPLES = 6
_FARTHEST_MM = 30_000
# With depth under less of the body than this, its clothes may return none, and the rest is the room behind it.
_DARK_SHARE = 0.6
_BONES = np.arange(Joint.MID_SPINE, JOINT_COUNT)
_ALONG_BONE = np.array([0.1, 0.5, 0.9])[:, None, None]
_GRID = np.stack(np.meshgrid(*[(np.arange(PATCH_PX) + 0.5) * 2 / PATCH_PX - 1] * 2), axis=-1).astype(np.float32)


@dataclass(frozen=True, eq=False)
class Patch:
    """The body fit's input.

    The view's frame is x right, y down and z away, with its origin `distance_m` along its axis.
    """

    z_mm: Array  # (PATCH_PX, PATCH_PX) uint16 from the camera; 0 is invalid
    clues: Array  # (landmarks, 7): x and y on the plane z = 0, the network's own 3D, visibility, sharpness
    scene: Array  # distance, half the patch's side, the sine of the view's dip, and the camera's height or 0
    room_from_view: Array  # (3, 3)
    origin: Array  # in the room

    def to_room(self, points: Array) -> Array:
        return points @ self.room_from_view.T + self.origin

    def from_room(self, points: Array) -> Array:
        return (points - self.origin) @ self.room_from_view


def cut_patch(landmarks: Landmarks, image_mm: Array, ground: Ground, expected_m: float | None) -> Patch | None:
    """Cut the depth patch around `landmarks`.

    Returns None when the depth under the body shows something that is not `expected_m` from the camera.
    """
    calibration = ground.calibration
    directions = unit(
        calibration.colour.rays(landmarks.pixels.clip(0, (calibration.colour.width, calibration.colour.height)))
    )

    def in_depth_frame(distance_m: float) -> Array:
        # The lenses are so close that any distance near the truth lines the pictures up within a centimetre.
        return (directions * distance_m - calibration.offset_m) @ calibration.colour_from_depth

    by_size_m = float(length(landmarks.shape_m[:, :2].std(axis=0)) / length(directions.std(axis=0)).clip(min=0.01))
    joints = add_midline(in_depth_frame(expected_m or by_size_m))
    probes = (joints[_BONES] * _ALONG_BONE + joints[PARENTS[_BONES]] * (1 - _ALONG_BONE)).reshape(-1, 3)
    ranges_m = sample_mm(image_mm, calibration.depth, probes) / 1000 * length(probes) / probes[:, 2]
    if (distance_m := _distance_m(ranges_m, expected_m, by_size_m)) is None:
        return None

    directions = in_depth_frame(distance_m) @ ground.room_from_depth.T
    patch = patch_from_rays(
        directions, distance_m, ground.camera, partial(reaches_in, image_mm, ground), ground.floor_m
    )
    # The colour network sees the body as if straight ahead, with the picture's own up.
    down = patch.room_from_view.T @ ground.room_from_colour[:, 1] * [1, 1, 0]
    shape = landmarks.shape_m @ frame_from(down, np.array([0, 0, 1.0])).T
    sharpness = landmarks.sharpness * landmarks.presence
    return replace(patch, clues=np.column_stack([patch.clues, shape, landmarks.visibility, sharpness]))


def patch_from_rays(
    directions: Array, distance_m: float, camera: Array, reaches: Reaches, floor_m: float | None
) -> Patch:
    """The patch around the landmarks that lie in `directions` from `camera`. Its clues are only their x and y."""
    points = unit(directions)
    axis = unit(points.min(axis=0) + points.max(axis=0))
    room_from_view = frame_from(-across(UP, axis), axis)
    points = points @ room_from_view
    on_plane = points[:, :2] / points[:, 2:] * distance_m
    half_side_m = float(np.clip(abs(on_plane).max() + _MARGIN_M, *_HALF_SIDE_M))
    rays = _GRID @ (room_from_view[:, :2].T * half_side_m / distance_m).astype(np.float32) + axis.astype(np.float32)
    z_mm = (1000 * reaches(rays)).clip(max=_FARTHEST_MM).astype(np.uint16)
    scene = np.array([distance_m, half_side_m, -axis[1], floor_m or 0.0])
    return Patch(z_mm, on_plane, scene, room_from_view, camera + axis * distance_m)


def reaches_in(image_mm: Array, ground: Ground, rays: Array) -> Array:
    """The `Reaches` of a depth picture."""
    points = rays @ ground.room_from_depth.astype(np.float32)
    return sample_mm(image_mm, ground.calibration.depth, points) / (1000 * points[..., 2].clip(min=0.2))


def _distance_m(ranges_m: Array, expected_m: float | None, by_size_m: float) -> float | None:
    """How far away a body is, from the ranges under it, in which 0 is no depth."""
    valid = ranges_m[ranges_m > 0]
    is_dark = len(valid) < _DARK_SHARE * len(ranges_m)
    if expected_m is not None:
        valid = valid[abs(valid - expected_m) < _SAME_PERSON_M]
    elif is_dark:
        valid = valid[abs(np.log(valid / max(by_size_m, 0.1))) < np.log(_SIZE_FACTOR)]
    if len(valid) < _MIN_SAMPLES:
        return expected_m or max(by_size_m, 0.5) if is_dark else None
    # A probe that misses the body lands behind it, so the nearer ones are trusted more.
    return float(np.quantile(valid, 0.25 if is_dark else 0.4))


def sample_mm(image_mm: Array, lens: Lens, points: Array) -> Array:
    """The depth pixel that each point falls on; 0 outside the picture."""
    x, y = np.moveaxis(np.rint(lens.project(points)).clip(-1, 9999).astype(np.int32), -1, 0)
    inside = (x >= 0) & (x < lens.width) & (y >= 0) & (y < lens.height) & (points[..., 2] > 0)
    return image_mm[y * inside, x * inside] * inside
