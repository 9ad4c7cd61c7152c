"""The space around the mat, and what depth shows standing or lying in it."""

import numpy as np
from scipy import ndimage

from kiosk.capture.mounting import MAT_DISTANCE_M
from kiosk.tracking.crop import Crop
from kiosk.tracking.ground import Ground, sparse_points
from poses.body.geometry import length
from poses.body.skeleton import Array

# The zone's corners, as (x, z) in the room. Anyone outside is passing by, or is in the mirror.
_ZONE_LOW_M = np.array([-1.6, -4.5])
_ZONE_HIGH_M = np.array([1.6, -1.2])
_MAT_M = np.array([0, -MAT_DISTANCE_M])
_ABOVE_FLOOR_M = (0.07, 2.4)
_CELL_M = 0.12
# A small person curled up at the far edge of the zone gives about twice this.
_MIN_POINTS = 25


def in_zone(points: Array) -> Array:
    return ((points[..., ::2] > _ZONE_LOW_M) & (points[..., ::2] < _ZONE_HIGH_M)).all(axis=-1)


def off_mat_m(points: Array) -> float:
    """How far the middle of `points` (n, 3) is from the middle of the mat."""
    return float(length(points.mean(axis=0)[::2] - _MAT_M))


def occupied_regions(ground: Ground, image_mm: Array) -> list[Crop]:
    """The part of the colour picture around each thing in the zone, nearest the mat first.

    This finds a member who is lying down or hiding their face, whom the detector misses.
    """
    points = ground.to_room(sparse_points(ground.calibration.depth, image_mm))
    points = points[in_zone(points) & (points[:, 1] > _ABOVE_FLOOR_M[0]) & (points[:, 1] < _ABOVE_FLOOR_M[1])]
    cells = tuple(((points[:, ::2] - _ZONE_LOW_M) // _CELL_M).astype(int).T)
    counts = np.zeros(((_ZONE_HIGH_M - _ZONE_LOW_M) // _CELL_M + 1).astype(int))
    np.add.at(counts, cells, 1)
    labels, count = ndimage.label(counts >= 2, np.ones((3, 3)))
    things = [points[labels[cells] == label] for label in range(1, count + 1)]
    regions = []
    for thing in sorted((thing for thing in things if len(thing) >= _MIN_POINTS), key=off_mat_m):
        pixels = ground.to_colour_pixels(thing)
        x, y = (pixels.min(axis=0) + pixels.max(axis=0)) / 2
        regions.append(Crop(x, y, 1.15 * np.ptp(pixels, axis=0).max()))
    return regions
