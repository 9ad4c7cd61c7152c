"""Detects the sway and breath of someone who holds still, which are too small for the landmarks to show."""

import cv2
import numpy as np

from kiosk.tracking.crop import Crop
from kiosk.tracking.snapshot import Snapshot
from poses.body.geometry import length
from poses.body.skeleton import Array

_PATCH_PX = 192
# The patch is this many times the body's span, so that it holds some of the room to compare with.
_MARGIN = 1.3
_MOST_CORNERS = 100
_CORNER_QUALITY = 0.02
_CORNER_SPACING_PX = 5
_WINDOW_PX = (11, 11)
# A corner whose window differs by more grey levels than this, on average, has been covered or has gone.
_MATCH_LEVELS = 6.0
# With fewer of the body's corners found again, someone may be in front of it, and their edges would drag the rest.
_FOUND_SHARE = 0.75
# Compression and noise shift a corner by less than this. On a standing body it is about 7 mm.
_MOVED_PX = 0.6
_FEWEST_MOVED = 5
# Corners that agree this well give the camera's own shake.
_SHAKE_FIT_PX = 0.3
_LOOK_EVERY_S = 0.25
# One look can be a damaged frame.
_LOOKS_NEEDED = 2


class SwayDetector:
    """Follows corners on and around a body from its first picture. Those of a poster all move as one, if at all."""

    def __init__(self, first: Snapshot) -> None:
        middle = (first.pixels.min(axis=0) + first.pixels.max(axis=0)) / 2
        self._crop = Crop(middle[0], middle[1], max(_MARGIN * first.span_px, 1.0))
        self._patch, self._looked_s, self._looks_moved = self._cut(first.picture), first.time_s, 0
        scale = _PATCH_PX / self._crop.side
        self._moved_px = _MOVED_PX * max(scale, 1)
        corners = cv2.goodFeaturesToTrack(self._patch, _MOST_CORNERS, _CORNER_QUALITY, _CORNER_SPACING_PX)
        self._corners = np.zeros((0, 2), np.float32) if corners is None else corners[:, 0]
        body = first.body_mask(self._patch.shape, (first.pixels - middle) * scale + _PATCH_PX / 2, scale)
        self._on_body = body[tuple(self._corners.astype(int).T[::-1])]

    def has_swayed(self, picture: Array, time_s: float) -> bool:
        if time_s - self._looked_s < _LOOK_EVERY_S or self._on_body.sum() < _FEWEST_MOVED:
            return False
        self._looked_s = time_s
        self._looks_moved = self._looks_moved + 1 if self._has_moved(self._cut(picture)) else 0
        return self._looks_moved >= _LOOKS_NEEDED

    def _has_moved(self, patch: Array) -> bool:
        patch = cv2.convertScaleAbs(patch, alpha=(self._patch.mean() + 1) / (patch.mean() + 1))
        after, status, error = cv2.calcOpticalFlowPyrLK(
            self._patch, patch, self._corners, self._corners.copy(), winSize=_WINDOW_PX, maxLevel=2
        )
        found = (status[:, 0] > 0) & (error[:, 0] < _MATCH_LEVELS)
        if found[self._on_body].mean() < _FOUND_SHARE:
            return False
        before, after = self._corners[found], after[found]
        shake, _ = cv2.estimateAffinePartial2D(before, after, ransacReprojThreshold=_SHAKE_FIT_PX)
        if shake is None:
            return False
        moved = length(before @ shake[:, :2].T + shake[:, 2] - after) > self._moved_px
        return bool((moved & self._on_body[found]).sum() >= _FEWEST_MOVED)

    def _cut(self, picture: Array) -> Array:
        return cv2.GaussianBlur(cv2.cvtColor(self._crop.cut(picture, _PATCH_PX), cv2.COLOR_RGB2GRAY), (3, 3), 0)
