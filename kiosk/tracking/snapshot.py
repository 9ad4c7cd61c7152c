"""A body in one picture: where it is, and what has changed in a later one."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from kiosk.tracking.clothes import clothes_colours, colours_at
from kiosk.tracking.crop import Crop
from poses.body.geometry import length
from poses.body.skeleton import PARENTS, Array, Joint

_THUMBNAIL_PX = 96
_GAIN_SAMPLES = 24
# A colour has changed when a channel moves this many levels, which is above noise and faint shadows.
_CHANGE_LEVELS = 22
# Flesh, clothes, hands and hair lie within this many trunk lengths of the bones.
_BODY_RADIUS = 0.35
# A body is still there while this share of the spots along its bones keep their colours.
_STILL_THERE_SHARE = 0.85
_ALONG_BONES = np.array([0.25, 0.5, 0.75])[:, None, None]
_LONG_BONES = np.array([Joint.MID_SPINE, Joint.NECK, Joint.HEAD, *range(Joint.LEFT_SHOULDER, Joint.LEFT_HEEL)])
# A trunk that points at the camera looks short, so it is taken as at least this share of the body's span.
_SHORTEST_TRUNK = 0.25


@dataclass(frozen=True, eq=False)
class Snapshot:
    time_s: float
    picture: Array
    pixels: Array  # (joints, 2)
    crop: Crop  # in which to look for the body next
    quality: float  # of its landmarks

    @cached_property
    def clothes(self) -> Array:
        return clothes_colours(self.picture, self.pixels)

    @cached_property
    def span_px(self) -> float:
        return float(np.ptp(self.pixels, axis=0).max())

    @cached_property
    def trunk_px(self) -> float:
        trunk_px = float(length(self.pixels[Joint.NECK] - self.pixels[Joint.PELVIS]))
        return max(trunk_px, _SHORTEST_TRUNK * self.span_px, 1.0)

    @cached_property
    def spots(self) -> Array:
        """Points along the bones, (n, 2). They keep their colours while the body only sways."""
        starts, ends = self.pixels[PARENTS[_LONG_BONES]], self.pixels[_LONG_BONES]
        return (starts + _ALONG_BONES * (ends - starts)).reshape(-1, 2)

    @property
    def thumbnail_scale(self) -> float:
        return _THUMBNAIL_PX / max(self.picture.shape[:2])

    @property
    def off_centre(self) -> float:
        """How far the trunk is to one side, from 0 in the middle of the picture to 0.5 at its edge."""
        return float(abs(self.pixels[Joint.MID_SPINE, 0] / self.picture.shape[1] - 0.5))

    def trunks_from(self, other: "Snapshot") -> float:
        """How far the middle of this body is from the other's, in the other's trunk lengths."""
        return float(length(self.pixels.mean(axis=0) - other.pixels.mean(axis=0))) / other.trunk_px

    def unchanged_share(self, picture: Array) -> float:
        """How much of the body looks the same in `picture`."""
        if picture.shape != self.picture.shape:
            return 0.0
        after = colours_at(picture, self.spots) * _gain(self.picture, picture)
        return float((abs(after - colours_at(self.picture, self.spots)).max(axis=-1) <= _CHANGE_LEVELS).mean())

    def is_still_in(self, picture: Array) -> bool:
        return self.unchanged_share(picture) >= _STILL_THERE_SHARE

    def was_beside(self, earlier: "Snapshot") -> bool:
        """Whether this body was already there, apart from the one in an `earlier` picture, and so is not that one."""
        return self.trunks_from(earlier) > 1 and self.is_still_in(earlier.picture)

    def changes_in(self, picture: Array) -> Array:
        """Which pixels of a thumbnail have changed, allowing for the camera's exposure."""
        if picture.shape != self.picture.shape:
            return np.ones(self._thumbnail.shape[:2], dtype=bool)
        after = self._shrink(picture) * _gain(self.picture, picture)
        return cv2.absdiff(after, self._thumbnail).max(axis=-1) > _CHANGE_LEVELS

    def body_mask(self, shape: tuple[int, ...], pixels: Array, scale: float) -> Array:
        """A mask of `shape` that covers this body, drawn at `pixels` in an image `scale` times the picture's size."""
        mask = np.zeros(shape[:2], np.uint8)
        bones = np.stack([pixels, pixels[PARENTS]], axis=1).round().astype(np.int32)
        cv2.polylines(mask, list(bones), False, (1,), max(round(2 * _BODY_RADIUS * self.trunk_px * scale), 1))
        return mask > 0

    @cached_property
    def _thumbnail(self) -> Array:
        return self._shrink(self.picture)

    def _shrink(self, picture: Array) -> Array:
        width, height = (max(round(side * self.thumbnail_scale), 1) for side in picture.shape[1::-1])
        sampled = cv2.resize(picture, (2 * width, 2 * height), interpolation=cv2.INTER_NEAREST)
        return cv2.resize(sampled, (width, height), interpolation=cv2.INTER_AREA).astype(np.float32)


def _gain(before: Array, after: Array) -> float:
    """The factor that undoes a change of exposure."""
    stride = max(max(before.shape) // _GAIN_SAMPLES, 1)
    return float(np.median((before[::stride, ::stride, 1] + 1.0) / (after[::stride, ::stride, 1] + 1.0)))
