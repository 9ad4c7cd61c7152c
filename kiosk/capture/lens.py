"""Lens models. A camera's frame is x right, y down, z forward, in metres."""

from dataclasses import dataclass

import numpy as np

from poses.body.skeleton import Array

# Undistortion converges to well under a hundredth of a pixel in this many steps on a Kinect's lenses.
_UNDISTORT_STEPS = 12
# From a thumbnail in which no body could be found, to 8K.
_SIDE_PX = (16, 8192)
# A focal length over the picture's longer side: from a view of 157° to one of 3°.
_FOCAL_SHARE = (0.1, 20.0)
# Calibrations are often written to three or four places.
_ROTATION_TOLERANCE = 0.01


@dataclass(frozen=True)
class Lens:
    """A pinhole with rational Brown-Conrady distortion. Pixel centres are at whole numbers."""

    width: int
    height: int
    fx: float
    fy: float
    cx: float
    cy: float
    radial: tuple[float, ...] = (0.0,) * 6  # k1 to k6
    tangential: tuple[float, ...] = (0.0, 0.0)  # p1, p2

    def project(self, points: Array) -> Array:
        """Points in front of the camera to pixels. (..., 3) to (..., 2)."""
        x, y = points[..., 0] / points[..., 2], points[..., 1] / points[..., 2]
        gain, shift_x, shift_y = self._distortion(x, y)
        return np.stack([(x * gain + shift_x) * self.fx + self.cx, (y * gain + shift_y) * self.fy + self.cy], axis=-1)

    def rays(self, pixels: Array) -> Array:
        """Pixels to the points they see at z = 1. (..., 2) to (..., 3)."""
        seen_x, seen_y = (pixels[..., 0] - self.cx) / self.fx, (pixels[..., 1] - self.cy) / self.fy
        x, y = seen_x, seen_y
        for _ in range(_UNDISTORT_STEPS):
            gain, shift_x, shift_y = self._distortion(x, y)
            x, y = (seen_x - shift_x) / gain, (seen_y - shift_y) / gain
        return np.stack([x, y, np.ones_like(x)], axis=-1)

    def flaw(self) -> str | None:
        """Why no real lens has these numbers, or None if one could."""
        size = self.width, self.height
        if not all(_SIDE_PX[0] <= side <= _SIDE_PX[1] for side in size):
            return f"width and height must be from {_SIDE_PX[0]} to {_SIDE_PX[1]} pixels"
        if not all(_FOCAL_SHARE[0] < focal / max(size) < _FOCAL_SHARE[1] for focal in (self.fx, self.fy)):
            return "fx and fy are not focal lengths in pixels"
        # A cropped picture's centre may lie outside it.
        if not (abs(self.cx) < 3 * self.width and abs(self.cy) < 3 * self.height):
            return "cx and cy are far outside the picture"
        # The corners are left out, since a wide lens's model need not hold there.
        pixels = np.array([[1, 1], [3, 1], [2, 2], [1, 3], [3, 3]]) / 4 * (self.width, self.height)
        with np.errstate(all="ignore"):
            is_undone = np.allclose(self.project(self.rays(pixels)), pixels, atol=1)
        return None if is_undone else "the distortion is too strong to undo"

    def _distortion(self, x: Array, y: Array) -> tuple[Array, Array, Array]:
        k1, k2, k3, k4, k5, k6 = self.radial
        p1, p2 = self.tangential
        r2 = x * x + y * y
        gain = (1 + r2 * (k1 + r2 * (k2 + r2 * k3))) / (1 + r2 * (k4 + r2 * (k5 + r2 * k6)))
        return gain, 2 * p1 * x * y + p2 * (r2 + 2 * x * x), p1 * (r2 + 2 * y * y) + 2 * p2 * x * y


@dataclass(frozen=True, eq=False)
class Calibration:
    """A colour and a depth camera: colour point = `colour_from_depth` @ depth point + `offset_m`."""

    colour: Lens
    depth: Lens
    colour_from_depth: Array  # (3, 3)
    offset_m: Array  # (3,)


def is_rotation(matrix: Array) -> bool:
    return np.allclose(matrix @ matrix.T, np.eye(3), atol=_ROTATION_TOLERANCE) and bool(np.linalg.det(matrix) > 0)
