"""Looks for someone who is too far away for the detector, at a small cost for each search."""

from collections.abc import Sequence

import numpy as np

from kiosk.tracking.crop import Crop
from kiosk.tracking.landmarker import Landmarker, Landmarks
from kiosk.tracking.search import parts, search_far, whole
from poses.body.skeleton import Array

# An unclear body is looked at again in a square of this many times its span.
_AROUND_UNCLEAR = 2.0
# The middles of the smallest squares, as shares of the picture's width and height: on the floor behind the mat.
_LIKELY_PLACES = ((0.5, 0.6), (0.375, 0.6), (0.625, 0.6), (0.5, 0.35))
_SMALLEST_SHARE = 0.25


class FarSearch:
    def __init__(self, landmarker: Landmarker) -> None:
        self._landmarker, self._misses = landmarker, 0

    def around(self, picture: Array, unclear: Sequence[Landmarks]) -> list[Landmarks]:
        """Look closer at the best of these bodies, if it is small. It may be someone misread."""
        pixels = max(unclear, key=lambda each: each.quality).pixels
        (x, y), side = pixels.mean(axis=0), _AROUND_UNCLEAR * np.ptp(pixels, axis=0).max()
        return search_far(self._landmarker, picture, [Crop(x, y, side)] if side < whole(picture).side / 2 else [])

    def next_part(self, picture: Array) -> list[Landmarks]:
        """Look in the middle of the picture, and then in one other part, which is a new one after each miss."""
        (height, width), (middle, *others) = picture.shape[:2], parts(picture)
        side = _SMALLEST_SHARE * whole(picture).side
        regions = [*(Crop(x * width, y * height, side) for x, y in _LIKELY_PLACES), *others]
        for region in (middle, regions[self._misses % len(regions)]):
            if found := search_far(self._landmarker, picture, [region]):
                return found
        self._misses += 1
        return []
