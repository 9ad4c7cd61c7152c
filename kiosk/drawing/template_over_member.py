"""Lays a template's body over a member, in the perspective of a camera that is hung as advised."""

import numpy as np

from kiosk.capture.mounting import CAMERA_HEIGHT_M, MAT_DISTANCE_M
from kiosk.drawing.mannequin import Limbs, limbs
from poses.body.geometry import length, yaw_matrix
from poses.body.skeleton import Array, Joint, Skeleton
from poses.recognition.similarity import Gallery

# The hips and the joints on the floor weigh this much more, so that the outline does not follow a lean.
_ANCHOR_WEIGHT = 12.0
# A joint lower than this is on the floor.
_ON_FLOOR_M = 0.15


def fitted_limbs(forms: Array, skeleton: Skeleton, pixels: Array, perspective: bool = True) -> Limbs:
    """A template's mannequin, scaled and placed over the member, in pixels.

    It uses whichever of `forms` is most like the member, so it asks for no more range than theirs.
    """
    apart_deg = Gallery(forms).by_heading_deg(skeleton)
    form, heading = np.unravel_index(apart_deg.argmin(), apart_deg.shape)
    joints = forms[form] @ yaw_matrix(2 * np.pi * int(heading) / apart_deg.shape[1])
    joints = joints - [joints[:, 0].mean(), joints[:, 1].min(), joints[:, 2].mean()]
    anchored = joints[:, 1] < _ON_FLOOR_M
    anchored[[Joint.PELVIS, Joint.LEFT_HIP, Joint.RIGHT_HIP]] = True
    weights = np.where(anchored, _ANCHOR_WEIGHT, 1) * (skeleton.confidence + 0.05)
    flat = _project(joints, perspective)
    middle, theirs = (np.average(points, axis=0, weights=weights) for points in (flat, pixels))
    scale = np.average(length(pixels - theirs), weights=weights) / np.average(length(flat - middle), weights=weights)
    body = limbs(joints)
    return Limbs(
        (_project(body.ends, perspective) - middle) * scale + theirs,
        body.radii * _magnification(body.ends, perspective) * scale,
        body.lit,
    )


def _magnification(points: Array, perspective: bool) -> Array:
    return MAT_DISTANCE_M / np.maximum(MAT_DISTANCE_M - points[..., 2] * perspective, 0.5)


def _project(points: Array, perspective: bool) -> Array:
    return (points[..., :2] - [0, CAMERA_HEIGHT_M]) * [1, -1] * _magnification(points, perspective)[..., None]
