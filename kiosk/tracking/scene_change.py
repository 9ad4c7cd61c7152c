"""What has changed in the room around a body between two pictures: nothing, the whole view, or a passer-by."""

from functools import cached_property

import cv2
import numpy as np

from kiosk.tracking.clothes import colours_at
from kiosk.tracking.snapshot import Snapshot
from poses.body.skeleton import Array

# When more of the room than this has changed, the video has cut, or the light has been switched.
_CUT_SHARE = 0.45
# When more than this share of the picture's columns have changes that are no passer-by's, the camera has moved.
_MOVED_COLUMNS = 0.5
# A column has changed when more than this share of it has.
_COLUMN_SHARE = 0.04
# A solid change of this many squares of the trunk's length, clear of the body, is more than a limb or a shadow.
_PERSON_AREA = 0.4
# A passer-by is at least this many of the member's trunk lengths tall, which a caption is not.
_PERSON_HEIGHT = 1.5
# In a close-up, a trunk counts as no more than this share of the picture's height.
_LONGEST_TRUNK = 0.35
# Edges flicker when the member sways, so only shapes that are this solid count.
_SOLID = np.ones((3, 3), np.uint8)
# Clothes in the wall's colour leave gaps in a passer-by, which are bridged up and down.
_BRIDGE = np.ones((7, 1), np.uint8)


class SceneChange:
    def __init__(self, before: Snapshot, picture: Array, *own_places: Array) -> None:
        """Compare `picture` with `before`. Changes at the body, or at its other places (joints, 2), are its own."""
        self._before, self._changed = before, before.changes_in(picture)
        scale, shape = before.thumbnail_scale, self._changed.shape
        own = [before.body_mask(shape, pixels * scale, scale) for pixels in (before.pixels, *own_places)]
        self._around = ~np.any(own, axis=0)
        self._trunk = min(before.trunk_px * scale, _LONGEST_TRUNK * shape[0])

    @property
    def is_cut(self) -> bool:
        return bool((self._changed & self._around).mean() > _CUT_SHARE)

    @cached_property
    def has_camera_moved(self) -> bool:
        columns = (self._changed & self._around).mean(axis=0) > _COLUMN_SHARE
        return self.is_cut or bool((columns & ~self._tall_shapes.any(axis=0)).mean() > _MOVED_COLUMNS)

    @property
    def has_company(self) -> bool:
        """Whether something of a person's bulk has come, gone or moved beside the body."""
        return self._is_bulky(self._solid > 0)

    @property
    def has_passer_by(self) -> bool:
        """Whether that something is upright."""
        return self._is_bulky(self._tall_shapes > 0)

    @property
    def is_overlapped(self) -> bool:
        """Whether a passer-by reaches over the body."""
        spots = np.concatenate([self._before.spots, self._before.pixels]) * self._before.thumbnail_scale
        return self._is_bulky(np.isin(self._tall_shapes, np.setdiff1d(colours_at(self._tall_shapes, spots), [0])))

    @cached_property
    def _solid(self) -> Array:
        return cv2.morphologyEx(self._changed.astype(np.uint8), cv2.MORPH_OPEN, _SOLID)

    @cached_property
    def _tall_shapes(self) -> Array:
        """A thumbnail in which each tall change has a number of its own, and the rest is 0."""
        _, shapes, stats, _ = cv2.connectedComponentsWithStats(cv2.morphologyEx(self._solid, cv2.MORPH_CLOSE, _BRIDGE))
        return shapes * (stats[shapes, cv2.CC_STAT_HEIGHT] >= _PERSON_HEIGHT * self._trunk)

    def _is_bulky(self, shape: Array) -> bool:
        return bool((shape & self._around).sum() > _PERSON_AREA * self._trunk**2) and not self.has_camera_moved
