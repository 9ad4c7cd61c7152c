"""What a body's place in a colour picture says of it: too far off, lying down, to one side, or hung on the wall."""

import itertools

import cv2
import numpy as np

from kiosk.tracking.snapshot import Snapshot
from poses.body.skeleton import Array

# A body that spans less of the picture than this is too small to measure.
_SMALLEST_SHARE = 0.15
# So is one of fewer pixels than this, however small the picture.
_FEWEST_PX = 60
# A trunk this far from the middle, as a share of the picture's width, is not on the mat.
_ASIDE_SHARE = 0.22
# A body is lying when it is this many times as wide as it is tall, and standing when as many times as tall as wide.
_LONG_AND_THIN = 2.2
# Someone on the mat reaches at least this far down the picture.
_FLOOR_SHARE = 0.62
# Someone lying has no height to fit in, so the camera may be aimed straight at them.
_LYING_FLOOR_SHARE = 0.45
# A poster's border is looked for up to this many spans of the body away from it.
_BORDER_REACH = 0.8
_BORDER_PATCH_PX = 240
# An edge is a step of at least this many levels, over two pixels.
_EDGE_LEVELS = 10
# Each side of a border shows as an edge along this share of its length.
_BORDER_SHARE = 0.7
# So it does in this share at each end, where a door's edge would stop short of the mat's.
_CORNER_SHARE = 0.15
_EDGES_TRIED = 4


def is_too_small(pixels: Array, size: tuple[int, ...]) -> bool:
    """Whether a body at `pixels` (joints, 2) is too far away to measure, in a picture of this width and height."""
    return bool(np.ptp(pixels, axis=0).max() < max(_SMALLEST_SHARE * min(size), _FEWEST_PX))


def is_far(body: Snapshot) -> bool:
    return is_too_small(body.pixels, body.picture.shape[:2])


def is_aside(body: Snapshot) -> bool:
    return body.off_centre > _ASIDE_SHARE


def is_lying(body: Snapshot) -> bool:
    width, height = np.ptp(body.pixels, axis=0)
    return bool(width > _LONG_AND_THIN * height)


def is_standing(body: Snapshot) -> bool:
    width, height = np.ptp(body.pixels, axis=0)
    return bool(height > _LONG_AND_THIN * width)


def is_placed_like_a_poster(body: Snapshot) -> bool:
    """Whether a body is to one side, above the floor or inside a border.

    One that is far off in the middle is not, since it is never graded and should be asked to come closer.
    """
    lowest = body.pixels[:, 1].max() / body.picture.shape[0]
    is_above_floor = lowest < (_LYING_FLOOR_SHARE if is_lying(body) else _FLOOR_SHARE)
    return is_aside(body) or (not is_far(body) and (is_above_floor or _has_border(body)))


def _has_border(body: Snapshot) -> bool:
    """Whether four straight edges close around the body. A door or a window behind a member ends above their feet."""
    low, high, reach = body.pixels.min(axis=0), body.pixels.max(axis=0), _BORDER_REACH * body.span_px
    size = body.picture.shape[1::-1]
    start, end = (low - reach).clip(0, size).astype(int), (high + reach).clip(0, size).astype(int)
    if (low <= start).any() or (high >= end).any():
        return False
    scale = min(_BORDER_PATCH_PX / (end - start).max(), 1)
    patch = body.picture[start[1] : end[1], start[0] : end[0]]
    patch = cv2.resize(patch, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA).astype(np.int16)
    (x0, y0), (x1, y1) = (((corner - start) * scale).astype(int) for corner in (low, high))
    rows, columns = _row_edges(patch), _row_edges(patch.transpose(1, 0, 2))
    return any(
        _is_unbroken(rows[[top, bottom], left:right]) and _is_unbroken(columns[[left, right], top:bottom])
        for top, bottom, left, right in itertools.product(
            *_likeliest_sides(rows[:, x0 : x1 + 1], y0, y1), *_likeliest_sides(columns[:, y0 : y1 + 1], x0, x1)
        )
    )


def _is_unbroken(sides: Array) -> bool:
    """Whether both of these sides (2, length) are edges, all along and right into their corners."""
    end = max(round(_CORNER_SHARE * sides.shape[1]), 1)
    return all(part.mean(axis=1).min() >= _BORDER_SHARE for part in (sides, sides[:, :end], sides[:, -end:]))


def _row_edges(patch: Array) -> Array:
    """Where an edge runs along the rows, give or take one row."""
    down, along = np.zeros((2, *patch.shape[:2]), np.int16)
    down[1:-1], along[:, 1:-1] = (
        abs(patch[2:] - patch[:-2]).max(axis=-1),
        abs(patch[:, 2:] - patch[:, :-2]).max(axis=-1),
    )
    edges = (down >= _EDGE_LEVELS) & (down > 2 * along)
    return edges | np.roll(edges, 1, axis=0) | np.roll(edges, -1, axis=0)


def _likeliest_sides(edges: Array, first: int, last: int) -> tuple[list[int], list[int]]:
    """The rows with the longest edges before row `first`, and those after row `last`. Neighbours count as one."""
    shares = edges.mean(axis=1)
    rows: list[int] = []
    for row in np.argsort(-shares)[: np.count_nonzero(shares >= _BORDER_SHARE)].tolist():
        rows += [row] if all(abs(row - other) > 2 for other in rows) else []
    return [row for row in rows if row < first][:_EDGES_TRIED], [row for row in rows if row > last][:_EDGES_TRIED]
