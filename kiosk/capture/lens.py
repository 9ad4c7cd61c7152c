"""Lens models. A camera's frame is x right, y down, z forward, in metres."""

from dataclasses import dataclass

import numpy as np

from poses.body.skeleton import Array

# Undistortion converges to well under a hundredth of a pixel in this many steps on a Kinect's lenses.
_UNDISTORT_STEPS = 12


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
