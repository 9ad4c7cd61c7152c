"""A studio: floor, mat, walls, furniture and perhaps a mirror. The mat's centre is the origin."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from kiosk.simulation.mesh import Mesh, box
from poses.body.geometry import unit
from poses.body.props import Prop, PropKind, prop_boxes
from poses.body.skeleton import Array

_CEILING_M = 3.2
_MAT_HALF_M = (0.92, 0.33)


@dataclass(frozen=True, eq=False)
class Room:
    half_width_m: float
    back_m: float  # how far the back wall is behind the mat
    colours: Array  # (3, 3): floor, walls, mat
    plank_m: float
    furniture: tuple[Mesh, ...]
    light: Array  # unit vector toward the main light
    ambient: float
    mirror: bool = False  # whether the back wall is one

    @classmethod
    def random(cls, rng: np.random.Generator) -> Self:
        back_m, half_width_m = rng.uniform(1.1, 3.0), rng.uniform(2.0, 4.0)
        wood = np.array([0.72, 0.56, 0.4]) if rng.random() < 0.6 else np.full(3, 0.6)
        colours = [
            wood * rng.uniform(0.4, 1.25),
            rng.uniform(0.4, 0.88) + rng.uniform(-0.1, 0.1, 3),
            rng.uniform(0.1, 0.75, 3),
        ]
        furniture = []
        for _ in range(rng.integers(0, 6)):
            size = rng.uniform([0.2, 0.2, 0.05], [1.2, 1.9, 0.35])
            corner = np.array([rng.uniform(-half_width_m, half_width_m), rng.choice([0, 0, 0.9]), -back_m])
            furniture.append(box(corner, corner + size, rng.uniform(0.1, 0.9, 3)))
        light = unit(rng.uniform([-1, 0.4, 0.3], [1, 1.5, 1.5]))
        return cls(
            half_width_m,
            back_m,
            np.array(colours),
            rng.uniform(0.1, 0.5),
            tuple(furniture),
            light,
            rng.uniform(0.35, 0.7),
        )

    def with_mirror(self) -> Self:
        return replace(self, mirror=True, furniture=())

    def reflection(self, mesh: Mesh) -> Mesh:
        """A mesh's image in the mirror. A depth camera sees it too, as far behind the glass as the eye does."""
        flip = np.array([1, 1, -1], dtype=np.float32)
        vertices = mesh.vertices * flip - np.array([0, 0, 2 * self.back_m], dtype=np.float32)
        return replace(mesh, vertices=vertices, normals=mesh.normals * flip)

    @staticmethod
    def is_bare_floor(points: Array) -> Array:
        """Which of `points` (n, 3) are on the floor, and off the mat."""
        return (abs(points[:, 1]) < 1e-3) & (abs(points[:, ::2]) > _MAT_HALF_M).any(axis=1)

    def shade(self, colours: Array, normals: Array) -> Array:
        lit = np.maximum(normals @ self.light.astype(np.float32), 0)
        return colours * (self.ambient + (1.1 - self.ambient) * lit + 0.08 * normals[..., 1])[..., None]

    def cast(self, origin: Array, directions: Array) -> tuple[Array, Array]:
        """Cast rays at the empty room. Returns each hit's distance in ray lengths, and its colour."""
        far_m = 2 * self.back_m + origin[2] + 1 if self.mirror else self.back_m
        low, high = np.array([-self.half_width_m, 0, -far_m]), np.array([self.half_width_m, _CEILING_M, origin[2] + 1])
        with np.errstate(divide="ignore"):
            reaches = abs(np.where(directions > 0, high - origin, low - origin) / directions)
        axis, reach = reaches.argmin(axis=-1), reaches.min(axis=-1)
        x, y, z = np.moveaxis(origin + directions * reach[..., None], -1, 0)
        if self.mirror:
            z = np.maximum(z, -2 * self.back_m - z)
        floor = (axis == 1) & (y < 1)
        mat = floor & (abs(x) < _MAT_HALF_M[0]) & (abs(z) < _MAT_HALF_M[1])
        planks = 1 + 0.06 * np.sin(np.floor(x / self.plank_m) * 12.9)
        walls = np.array([0.86, 1.05, 1.0])[axis] * (0.9 + 0.05 * y) * np.where(y < 0.09, 0.75, 1)
        gain = np.where(mat, 1, np.where(floor, planks, walls))
        return reach.astype(np.float32), (self.colours[np.where(mat, 2, 1 - floor)] * gain[..., None]).astype(
            np.float32
        )


def prop_meshes(props: Iterable[Prop], joints: Array, rng: np.random.Generator) -> list[Mesh]:
    """The props that a member with these joints rests on, each kind in a random colour."""
    colours = {kind: rng.uniform(0.1, 0.9, 3) for kind in PropKind}
    meshes = []
    for piece in prop_boxes(props, joints):
        upright = box(-piece.size / 2, piece.size / 2, colours[piece.kind])
        vertices = (upright.vertices @ piece.axes.T + piece.centre).astype(np.float32)
        meshes.append(replace(upright, vertices=vertices, normals=upright.normals @ piece.axes.T))
    return meshes


def prop_beside(joints: Array, rng: np.random.Generator) -> Mesh:
    """A block or bolster on the floor, near one of a member's joints."""
    spot = joints[rng.integers(len(joints))] + rng.normal(0, 0.25, 3)
    return _standing_box(spot, rng.uniform([0.1, 0.08, 0.1], [0.6, 0.3, 0.3]), rng)


def furniture_near(joints: Array, rng: np.random.Generator) -> Mesh:
    """A bench that hides a member's feet, or a cabinet just behind or beside them."""
    low, high, middle = joints.min(axis=0), joints.max(axis=0), joints.mean(axis=0)
    if rng.random() < 0.5:
        size = rng.uniform([0.4, 0.3, 0.25], [1.2, 0.55, 0.5])
        return _standing_box(np.array([rng.normal(middle[0], 0.4), 0, high[2] + rng.uniform(0.55, 0.9)]), size, rng)
    size = rng.uniform([0.4, 0.4, 0.3], [1.4, 1.9, 0.6])
    gaps = size / 2 + rng.uniform(0.15, 0.4)
    spots = [[middle[0], 0, low[2] - gaps[2]], [low[0] - gaps[0], 0, middle[2]], [high[0] + gaps[0], 0, middle[2]]]
    return _standing_box(rng.choice(spots), size, rng)


def _standing_box(centre: Array, size: Array, rng: np.random.Generator) -> Mesh:
    corner = (centre - size / 2) * [1, 0, 1]
    return box(corner, corner + size, rng.uniform(0.1, 0.9, 3))
