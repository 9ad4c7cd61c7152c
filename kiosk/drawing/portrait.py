"""Pictures of a pose's mannequin, for the screen, the staff pages and reports."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from kiosk.drawing.mannequin import limbs, shade
from kiosk.drawing.props import PropLayer, shade_props
from poses.body.geometry import yaw_matrix
from poses.body.props import Prop, prop_boxes, resting_joints
from poses.body.skeleton import Array, Joint
from poses.grading.arrows import Arrow

_BODY_RGB = np.array([196, 236, 228], np.float32)
_LIT_RGB = np.array([255, 186, 48], np.float32)
# It is seen from a little above, so that a body on the floor shows more than its edge.
_DIP_RAD = np.radians(10)
_DIP = np.array([[1, 0, 0], [0, np.cos(_DIP_RAD), -np.sin(_DIP_RAD)], [0, np.sin(_DIP_RAD), np.cos(_DIP_RAD)]])
# Curled-up poses are not blown up to fill the box.
_LEAST_SPAN_M = 1.25
# A move with less of its length across the picture than this cannot be shown by an arrow in it.
_ACROSS_SHARE = 0.75
_TURNED_RAD = 1.25
# A prop hides the body only when it is this much nearer, so that what rests on it is not clipped.
_SINKS_IN_M = 0.02


def is_across(arrow: Arrow) -> bool:
    return bool(np.hypot(*arrow.direction[:2]) >= _ACROSS_SHARE)


def turn_to_show(arrow: Arrow | None, joints: Array) -> float:
    """The turn in radians that makes an arrow visible.

    A move toward the camera is shown from the side, with its joint coming nearer.
    """
    if arrow is None or is_across(arrow):
        return 0.0
    return _TURNED_RAD if joints[arrow.joint, 0] < joints[:, 0].mean() else -_TURNED_RAD


def arrow_outline(start: Array, direction: Array, length: float) -> Array:
    """The corners of an arrow's polygon. (7, 2)."""
    along = direction / max(float(np.hypot(*direction)), 1e-6)
    half = np.array([[0.0, 0.11], [0.55, 0.11], [0.55, 0.3], [1.0, 0.0]])
    return np.concatenate([half, half[-2::-1] * [1, -1]]) @ np.array([along, along[::-1] * [-1, 1]]) * length + start


class Portrait(NamedTuple):
    rgba: Array  # (height, width, 4) uint8
    pixels: Array  # (joints, 2)
    view: Array  # (3, 3): takes a direction in the body's frame to right, down and toward the viewer


def portrait(
    joints: Array,
    size: tuple[int, int],
    lit: Collection[Joint] = (),
    turn_rad: float = 0.0,
    *,
    mirrored: bool = False,
    turning: bool = False,
    margin_m: float = 0.05,
    props: Collection[Prop] = (),
) -> Portrait:
    """Draw the mannequin and its props to fit `size`. `turning` keeps its scale and centre the same at every turn."""
    view = np.diag([-1 if mirrored else 1, -1, 1]) @ _DIP @ yaw_matrix(turn_rad)
    centred = joints - (joints.min(axis=0) + joints.max(axis=0)) / 2
    resting = [joint for prop in props for part in prop.under for joint in resting_joints(part)]
    body, boxes = limbs(centred, lit, resting), prop_boxes(props, centred)
    corners = np.array([box.corners for box in boxes]).reshape(-1, 8, 3)
    turns = yaw_matrix(np.arange(0, 2 * np.pi, 0.2)) if turning else yaw_matrix(turn_rad)[None]
    points = np.concatenate([body.ends.reshape(-1, 3), corners.reshape(-1, 3)])
    seen = points @ np.swapaxes(view @ yaw_matrix(-turn_rad) @ turns, 1, 2)
    reach = np.pad(body.radii.ravel(), (0, 8 * len(boxes)))[:, None] + margin_m
    low, high = (seen - reach).min(axis=(0, 1)), (seen + reach).max(axis=(0, 1))
    px_a_metre = float((np.array(size) / np.maximum(high - low, _LEAST_SPAN_M)[:2]).min())
    offset = np.array([*size, 0]) / 2 - (low + high) / 2 * px_a_metre
    cover, light, glow, depth = shade(body._replace(ends=body.ends @ view.T * px_a_metre + offset), size, px_a_metre)
    covered, rgba = cover > 0, np.zeros((*cover.shape, 4), np.uint8)
    colour = (_BODY_RGB + glow[covered, None] * (_LIT_RGB - _BODY_RGB)) * light[covered, None]
    rgba[covered] = np.column_stack([colour, 255 * cover[covered]]).clip(0, 255)
    if boxes:
        layer = shade_props([box.kind for box in boxes], corners @ view.T * px_a_metre + offset, size)
        _add_props(rgba, depth + _SINKS_IN_M * px_a_metre, layer)
    return Portrait(rgba, (centred @ view.T * px_a_metre + offset)[:, :2], view)


def _add_props(rgba: Array, depth: Array, layer: PropLayer) -> None:
    """Lay props into a picture of a body whose surface is at `depth`, behind it or in front of it at each pixel."""
    where = np.nonzero(layer.cover)
    pixels = rgba[where].astype(np.float32)
    body, prop = pixels[:, 3] / 255, layer.cover[where]
    both = body + prop - body * prop
    shown = np.where(layer.depth[where] > depth[where], prop, prop * (1 - body)) / both
    colour = pixels[:, :3] + shown[:, None] * (layer.rgb[where] - pixels[:, :3])
    rgba[where] = np.column_stack([colour, 255 * both]).round()
