"""How loose cloth and long hair hang: they lie on what faces up, sag from what faces down, and bridge hollows."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from kiosk.simulation.body import Body
from poses.body.geometry import dot
from poses.body.rig import Segment
from poses.body.skeleton import Array

# A loose top runs straight from the seat to the shoulder blades, which are this share of the way up to the neck.
_BLADES_SHARE = 0.66
_RING_M = 0.025
# The share of its fullness that cloth loses where it lies on top of the body.
_SETTLING = 0.85


@dataclass(frozen=True, eq=False)
class Drape:
    fullness_m: Array  # (vertices,) how far each stands off an upright surface
    sag_m: Array  # (vertices,) how far each hangs below one that faces down
    spans: Array  # (3, n): each vertex of a loose top, and those at the seat and the blades that it hangs between
    span_shares: Array  # (n, 1) how far up between those two it is

    @classmethod
    def over(cls, body: Body, fullness_m: Array, sag_m: Array, loose_top: Array) -> Self:
        x, height, z = body.vertices.T
        trunk = ~np.isin(body.weights.argmax(axis=1), range(Segment.NECK, Segment.LEFT_THIGH))
        blades_m = _BLADES_SHARE * body.pivots[Segment.NECK, 1]
        hanging = np.flatnonzero(loose_top & trunk & (height > 0) & (height < blades_m))
        bearings = np.arctan2(x, z)
        rings = (np.flatnonzero(trunk & (abs(height - level_m) < _RING_M)) for level_m in (_RING_M, blades_m))
        ends = [ring[np.cos(bearings[hanging, None] - bearings[ring]).argmax(axis=1)] for ring in rings]
        shares = height[hanging, None] / blades_m
        return cls(fullness_m.astype(np.float32), sag_m.astype(np.float32), np.array([hanging, *ends]), shares)

    def __call__(self, vertices: Array, normals: Array) -> Array:
        """Move posed `vertices` to where the cloth and hair are."""
        hanging, seat, blades = vertices[self.spans]
        outward_m = self.fullness_m.copy()
        outward_m[self.spans[0]] += dot(
            seat + self.span_shares * (blades - seat) - hanging, normals[self.spans[0]]
        ).clip(0)
        draped = vertices + normals * (outward_m * (1 - _SETTLING * normals[:, 1].clip(0)))[:, None]
        draped[:, 1] -= self.sag_m * (-normals[:, 1]).clip(0) ** 2
        return draped
