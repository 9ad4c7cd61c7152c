"""The trunk and head, redrawn upright at a fixed scale from depth or from the colour outline."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import cv2
import numpy as np

from kiosk.tracking.depth_patch import Reaches, reaches_in
from kiosk.tracking.ground import Ground
from poses.body.geometry import across, frame_from, length, unit
from poses.body.skeleton import Array, Joint

TRUNK_PX = (64, 48)  # high and wide
PIXEL_M = 0.017
# The patch's centre is this share of the way from the hips to the neck, so that it holds the seat and the head.
_CENTRE_SHARE = 0.62
# Depth within this of the trunk's is the body, unless it is as low as the floor.
_BODY_SPAN_M = 0.5
_FLOOR_M = 0.025
_TOWARD_CAMERA = np.array([0, 0, 1.0])


def _grid_m(samples_a_pixel: int) -> Array:
    down, right = ((np.arange(n * samples_a_pixel) + 0.5) / samples_a_pixel - n / 2 for n in TRUNK_PX)
    return np.stack(np.meshgrid(right, -down), axis=-1).astype(np.float32) * np.float32(PIXEL_M)


# Four samples a pixel place the outline to a fraction of one.
_GRID_M = _grid_m(2)


@dataclass(frozen=True, eq=False)
class TrunkPatch:
    """Its frame has y along the trunk, and z toward the camera."""

    picture: Array  # (3, *TRUNK_PX) uint8: each pixel's share of body, its share with no depth, and its nearness
    axes: Array  # (3, 3): its frame's axes, as columns in the skeleton's
    origin: Array
    has_depth: bool


def trunk_from_depth(joints: Array, image_mm: Array, ground: Ground) -> TrunkPatch:
    return trunk_from_rays(joints, ground.camera, partial(reaches_in, image_mm, ground), ground.floor_m is not None)


def trunk_from_rays(joints: Array, camera: Array, reaches: Reaches, has_floor: bool) -> TrunkPatch:
    origin = _origin(joints)
    axes = _axes(joints, unit(camera - origin))
    rays = _GRID_M @ axes[:, :2].T.astype(np.float32) + (origin - camera).astype(np.float32)
    reach = reaches(rays)
    nearer_m = (1 - reach) * length(origin - camera)
    body = (reach > 0) & (abs(nearer_m) < _BODY_SPAN_M)
    if has_floor:
        body &= camera[1] + reach * rays[..., 1] > _FLOOR_M
    share, holes, nearness = (_shrunk(each) for each in (body, reach == 0, nearer_m * body / _BODY_SPAN_M))
    return TrunkPatch(_as_bytes(share, holes, 0.5 + nearness / share.clip(min=0.1) / 2), axes, origin, True)


def trunk_from_outline(joints: Array, pixels: Array, outline: Callable[[Array], Array]) -> TrunkPatch:
    """`joints` are a skeleton from colour alone, whose x and y are its `pixels` to scale."""
    origin, axes = _origin(joints), _axes(joints, _TOWARD_CAMERA)
    px_per_m = np.linalg.norm(pixels - pixels[Joint.PELVIS]) / max(float(np.linalg.norm(joints[:, :2])), 1e-6)
    share = _shrunk(outline((_GRID_M @ axes[:2, :2].T + origin[:2]) * [px_per_m, -px_per_m] + pixels[Joint.PELVIS]))
    return TrunkPatch(_as_bytes(share, np.zeros_like(share), np.full_like(share, 0.5)), axes, origin, False)


def _origin(joints: Array) -> Array:
    return joints[Joint.PELVIS] + _CENTRE_SHARE * (joints[Joint.NECK] - joints[Joint.PELVIS])


def _axes(joints: Array, toward_camera: Array) -> Array:
    return frame_from(across(joints[Joint.NECK] - joints[Joint.PELVIS], toward_camera), toward_camera)


def _shrunk(samples: Array) -> Array:
    return cv2.resize(samples.astype(np.float32), TRUNK_PX[::-1], interpolation=cv2.INTER_AREA)


def _as_bytes(*channels: Array) -> Array:
    return np.rint(np.clip(channels, 0, 1) * 255).astype(np.uint8)
