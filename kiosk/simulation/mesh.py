"""Triangle meshes, and casting rays at them."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import Any

import numpy as np
from embreex import mesh_construction, rtcore_scene

from poses.body.geometry import unit
from poses.body.skeleton import Array


class Surface(IntEnum):
    """What a vertex or a pixel shows."""

    ROOM = 0
    FLOOR = 1
    SKIN = 2
    HAIR = 3
    TROUSERS = 4
    TOP = 5


@dataclass(frozen=True, eq=False)
class Hits:
    rays: Array  # which of the rays hit
    reach: Array  # how many ray lengths away
    corners: Array  # (hits, 3) vertex numbers
    shares: Array  # (hits, 3) the weight of each corner

    def blend(self, values: Array) -> Array:
        """Per-vertex values at the points hit."""
        return np.einsum("hc,hc...->h...", self.shares, values[self.corners])


@dataclass(frozen=True, eq=False)
class Mesh:
    vertices: Array
    faces: Array
    normals: Array
    colours: Array  # (vertices, 3) from 0 to 1
    absorbs: Array  # (vertices,) the chance that a depth pixel here is lost
    surfaces: Array  # (vertices,) of `Surface`

    @cached_property
    def _scene(self) -> Any:
        scene = rtcore_scene.EmbreeScene()
        mesh_construction.TriangleMesh(scene, self.vertices.astype(np.float32), self.faces)
        return scene

    def cast(self, origin: Array, directions: Array) -> Hits:
        origins = np.tile(origin.astype(np.float32), (len(directions), 1))
        found = self._scene.run(origins, np.ascontiguousarray(directions, dtype=np.float32), output=1)
        rays = np.flatnonzero(found["geomID"] >= 0)
        u, v = found["u"][rays], found["v"][rays]
        return Hits(rays, found["tfar"][rays], self.faces[found["primID"][rays]], np.stack([1 - u - v, u, v], axis=1))


def box(low: Array, high: Array, colour: Array) -> Mesh:
    """An upright box, for furniture and blocks."""
    corners = np.array([[x, y, z] for x in (0, 1) for y in (0, 1) for z in (0, 1)])
    quads = np.array([[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]])
    vertices = (low + corners[quads.ravel()] * (high - low)).astype(np.float32)
    faces = (np.arange(6)[:, None, None] * 4 + np.array([[0, 1, 2], [0, 2, 3]])).reshape(-1, 3).astype(np.int32)
    normals = np.repeat(unit(corners[quads].mean(axis=1) - 0.5), 4, axis=0)
    return Mesh(vertices, faces, normals, np.tile(colour, (24, 1)), np.zeros(24), np.full(24, Surface.ROOM))
