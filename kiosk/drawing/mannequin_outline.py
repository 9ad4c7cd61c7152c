"""Traces a mannequin's outline."""

import cv2
import numpy as np

from kiosk.drawing.mannequin import Limbs
from poses.body.skeleton import Array

SHIFT = 4
_MASK_PX = 540


def outline(body: Limbs, size: tuple[int, int]) -> list[Array]:
    """The contours of `body`, which is 2D and in pixels.

    They are in sixteenths of a pixel, as OpenCV draws with a `shift` of 4.
    """
    shrink = _MASK_PX / size[1]
    mask = np.zeros((_MASK_PX, max(round(size[0] * shrink), 1)), np.uint8)
    for ends, radii in zip(
        (body.ends * shrink).clip(-9999, 9999), (body.radii * shrink).clip(0, _MASK_PX), strict=True
    ):
        side = (ends[1] - ends[0])[::-1] * [-1, 1] / max(float(np.hypot(*(ends[1] - ends[0]))), 1e-6)
        corners = np.concatenate([ends + side * radii[:, None], (ends - side * radii[:, None])[::-1]])
        cv2.fillConvexPoly(mask, corners.round().astype(np.int32), (255,))
        for end, radius in zip(ends.round().astype(int).tolist(), radii, strict=True):
            cv2.circle(mask, end, round(radius), (255,), -1)
    contours, _ = cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
    smooth = (sum(np.roll(each, step, axis=0) for step in range(-3, 4))[::4] / 7 for each in contours if len(each) > 40)  # type: ignore[index]
    return [(points / shrink * 2**SHIFT).astype(np.int32) for points in smooth]
