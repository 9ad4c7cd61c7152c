"""Draws props as plain, flat-shaded boxes."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from poses.body.geometry import unit
from poses.body.props import PropKind
from poses.body.skeleton import Array

# Duller than the mannequin, and unlike the amber of a lit limb.
_RGB = {
    PropKind.CHAIR: (176, 146, 122),
    PropKind.BLOCK: (196, 168, 132),
    PropKind.BOLSTER: (150, 140, 204),
    PropKind.BLANKET: (128, 160, 204),
    PropKind.WALL: (150, 156, 164),
}
# From above and the left, as the mannequin is lit. y is down.
_LIGHT = unit(np.array([-0.3, -0.8, 0.5]))
# The corners of each face, as `Box.corners` numbers them.
_FACES = np.array([[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]])
# A face whose normal has less than this toward the viewer is hidden or edge on.
_LEAST_FACING = 0.02
# OpenCV takes corners in fractions of a pixel, with this many bits.
_SHIFT = 4


class PropLayer(NamedTuple):
    cover: Array  # (height, width) from 0 to 1
    rgb: Array  # (height, width, 3)
    depth: Array  # (height, width) in pixels toward the viewer


def shade_props(kinds: Sequence[PropKind], corners: Array, size: tuple[int, int]) -> PropLayer:
    """Render boxes, seen along z.

    `corners` (boxes, 8, 3) has x and y in pixels from the top left, and z in pixels toward the viewer.
    """
    shape = size[::-1]
    layer = PropLayer(
        np.zeros(shape, np.float32), np.zeros((*shape, 3), np.float32), np.full(shape, -np.inf, np.float32)
    )
    for kind, box in zip(kinds, corners, strict=True):
        for face in box[_FACES]:
            normal = unit(face.mean(axis=0) - box.mean(axis=0))
            if normal[2] > _LEAST_FACING:
                _paint(layer, face, normal, np.array(_RGB[kind]) * (0.62 + 0.38 * normal @ _LIGHT))
    return layer


def _paint(layer: PropLayer, face: Array, normal: Array, rgb: Array) -> None:
    """Paint one face (4, 3) wherever it is nearer than what `layer` has."""
    left, top = np.maximum(face[:, :2].min(axis=0) - 1, 0).astype(int)
    right, bottom = np.minimum(face[:, :2].max(axis=0) + 2, layer.cover.shape[::-1]).astype(int)
    if left >= right or top >= bottom:
        return
    mask = np.zeros((bottom - top, right - left), np.uint8)
    outline = ((face[:, :2] - [left, top]) * 2**_SHIFT).round().astype(np.int32)
    cv2.fillConvexPoly(mask, outline, (255,), cv2.LINE_AA, _SHIFT)
    x, y = np.arange(left, right) - face[0, 0], np.arange(top, bottom)[:, None] - face[0, 1]
    z = (face[0, 2] - (normal[0] * x + normal[1] * y) / normal[2]).clip(face[:, 2].min(), face[:, 2].max())
    cover, colour, depth = (each[top:bottom, left:right] for each in layer)
    share = mask / np.float32(255)
    # A soft edge does not hide what is behind it.
    wins = (share > 0) & np.where(z > depth, share >= cover / 2, cover < share / 2)
    colour[wins], depth[wins] = rgb, z[wins]
    np.maximum(cover, share, out=cover)
