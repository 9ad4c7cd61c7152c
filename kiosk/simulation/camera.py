"""A simulated Azure Kinect in a room: two lenses a few centimetres apart, and a depth sensor's faults."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np
from scipy.spatial.transform import Rotation

from kiosk.capture.frame import Depth, Frame
from kiosk.capture.lens import Calibration, Lens
from kiosk.capture.mounting import CAMERA_HEIGHT_M, MAT_DISTANCE_M
from kiosk.simulation.depth_damage import EDGE_LOSS, SPECKLE_LOSS, Ranges, edges, surface_loss
from kiosk.simulation.mesh import Hits, Mesh, Surface
from kiosk.simulation.room import Room
from poses.body.geometry import UP, length
from poses.body.skeleton import Array

# Numbers of our own choosing, of the size that a factory calibration has in 720p and NFOV unbinned.
CALIBRATION = Calibration(
    colour=Lens(1280, 720, 608.0, 608.0, 638.0, 366.0, (0.4, -2.5, 1.5, 0.28, -2.33, 1.42), (3e-4, -2e-4)),
    depth=Lens(640, 576, 504.0, 504.0, 326.0, 338.0, (0.6, 0.02, 0.0, 0.94, 0.14, 0.0), (4e-5, -6e-5)),
    colour_from_depth=Rotation.from_euler("xyz", [-5.8, 0.1, -0.15], degrees=True).as_matrix(),
    offset_m=np.array([-0.032, -0.002, 0.004]),
)
# A level camera that looks along the room's -z.
_ROOM_FROM_LEVEL = np.diag([1.0, -1.0, -1.0])
_CELL_PX = 6
_FINE_VERTICES = 1000
# The depth sensor gives nothing beyond this, nor in the corners that its light does not reach.
_DEPTH_RANGE_M = 6.5
# The lit field is a hexagon: each corner is cut from the middle of a side to this far along the top or bottom.
_UNLIT_CORNER_PX = 109
# The most of its own flesh that can lie between a joint and the camera.
_OWN_FLESH_M = np.array([0.22, 0.2, 0.16, 0.05, *np.repeat([0.06, 0.13, 0.085, 0.07, 0.2, 0.11, 0.085, 0.07, 0.07], 2)])


@dataclass(frozen=True)
class Mount:
    """Where the colour camera is, on the room's z axis."""

    distance_m: float = MAT_DISTANCE_M
    height_m: float = CAMERA_HEIGHT_M
    pitch_deg: float = 0.0  # down
    roll_deg: float = 0.0

    @classmethod
    def random(cls, rng: np.random.Generator, tilt_deg: float = 10.0) -> Self:
        """Near the advised mounting. It tips up less than down, because the mat would leave the picture."""
        pitch_deg, roll_deg = rng.uniform([-0.3 * tilt_deg, -tilt_deg], tilt_deg)
        return cls(rng.uniform(2.6, 3.2), rng.uniform(0.95, 1.25), pitch_deg, roll_deg)

    @property
    def position(self) -> Array:
        return np.array([0, self.height_m, self.distance_m])

    @property
    def room_from_camera(self) -> Array:
        return _ROOM_FROM_LEVEL @ Rotation.from_euler("XZ", [-self.pitch_deg, self.roll_deg], degrees=True).as_matrix()


@functools.cache
def _pixel_rays(lens: Lens) -> Array:
    return lens.rays(np.stack(np.meshgrid(np.arange(lens.width), np.arange(lens.height)), axis=-1)).astype(np.float32)


class _View:
    """One lens at one place, with the room behind the people drawn once."""

    def __init__(self, lens: Lens, position: Array, room_from_camera: Array, room: Room) -> None:
        self.lens, self.position, self.room_from_camera = lens, position, room_from_camera
        self.rays = _pixel_rays(lens).reshape(-1, 3) @ room_from_camera.T.astype(np.float32)
        self.z_m, self.colours = room.cast(position, self.rays)
        for mesh in room.furniture:
            hits = mesh.cast(position, self.rays)
            self.z_m[hits.rays] = hits.reach
            self.colours[hits.rays] = room.shade(hits.blend(mesh.colours), hits.blend(mesh.normals))

    def draw(self, mesh: Mesh, z_m: Array) -> tuple[Array, Hits]:
        """Put `mesh` in the depth buffer `z_m`. Returns the pixels that now show it, and what they hit."""
        pixels = self._pixels_near(mesh.vertices)
        hits = mesh.cast(self.position, self.rays[pixels])
        front = hits.reach < z_m[pixels[hits.rays]]
        hits = Hits(hits.rays[front], hits.reach[front], hits.corners[front], hits.shares[front])
        z_m[pixels[hits.rays]] = hits.reach
        return pixels[hits.rays], hits

    def _pixels_near(self, vertices: Array) -> Array:
        """The pixels whose rays could hit a mesh: near a vertex of a fine one, or within the outline of a box."""
        points = (vertices - self.position) @ self.room_from_camera
        points = points[(points[:, 2] > 0.3) & (length(points[:, :2]) < 1.4 * points[:, 2])]
        width, height = self.lens.width, self.lens.height
        cells = np.zeros((height // _CELL_PX + 1, width // _CELL_PX + 1), dtype=np.uint8)
        x, y = (self.lens.project(points) // _CELL_PX).astype(int).T
        cells[y.clip(0, len(cells) - 1), x.clip(0, cells.shape[1] - 1)] = 1
        if len(vertices) < _FINE_VERTICES and len(points):
            cv2.fillConvexPoly(cells, cv2.convexHull(np.stack([x, y], axis=1).astype(np.int32)), (1,))
        near = cv2.dilate(cells, np.ones((3, 3), np.uint8))
        return np.flatnonzero(near.repeat(_CELL_PX, axis=0).repeat(_CELL_PX, axis=1)[:height, :width].view(bool))


class Camera:
    def __init__(self, room: Room, mount: Mount, noise: float = 1.0, calibration: Calibration = CALIBRATION) -> None:
        """Place the camera in `room`. `noise` scales the sensors' noise, against a Kinect's specification."""
        self.room, self.mount, self.calibration, self._noise = room, mount, calibration, noise
        turn = mount.room_from_camera
        self._colour = _View(calibration.colour, mount.position, turn, room)
        depth_position = mount.position + turn @ calibration.offset_m
        self._depth = _View(calibration.depth, depth_position, turn @ calibration.colour_from_depth, room)
        self._backdrop = (self._colour.colours * 255).clip(0, 255).astype(np.uint8)
        lens = calibration.depth
        y, x = np.mgrid[: lens.height, : lens.width]
        self._unlit = abs(x - lens.width / 2) > lens.width / 2 - _UNLIT_CORNER_PX * abs(2 * y / lens.height - 1)
        is_floor = room.is_bare_floor(depth_position + self._depth.rays * self._depth.z_m[:, None])
        self._surfaces = np.where(is_floor, Surface.FLOOR, Surface.ROOM).astype(np.uint8)
        self._depth_noise = np.random.default_rng(0).standard_normal(4 * x.size, dtype=np.float32)

    @property
    def up(self) -> Array:
        """The up direction, in the depth camera's frame."""
        return UP @ self._depth.room_from_camera

    @property
    def depth_pose(self) -> tuple[Array, Array]:
        """The depth camera's position, and the rotation from its frame to the room's."""
        return self._depth.position, self._depth.room_from_camera

    def capture(self, people: Sequence[Mesh], rng: np.random.Generator, time_s: float = 0.0) -> Frame:
        return Frame(
            time_s, self.colour(people), Depth(self.depth_mm(self.ranges(people), rng), self.calibration, self.up)
        )

    def colour(self, people: Sequence[Mesh]) -> Array:
        z_m, picture = self._colour.z_m.copy(), self._backdrop.copy()
        for mesh in self._with_reflections(people):
            pixels, hits = self._colour.draw(mesh, z_m)
            picture[pixels] = (hits.blend(self.room.shade(mesh.colours, mesh.normals)) * 255).clip(0, 255)
        lens = self.calibration.colour
        return cv2.GaussianBlur(picture.reshape(lens.height, lens.width, 3), (3, 3), 0.6)

    def ranges(self, people: Sequence[Mesh]) -> Ranges:
        """What the depth sensor faces. A still scene needs it only once."""
        z_m, surfaces = self._depth.z_m.copy(), self._surfaces.copy()
        loss = np.zeros_like(z_m)
        for mesh in self._with_reflections(people):
            pixels, hits = self._depth.draw(mesh, z_m)
            loss[pixels] = surface_loss(mesh, hits, self._depth.rays[pixels], self._noise)
            surfaces[pixels] = mesh.surfaces[hits.corners[:, 0]]
        z_m, loss = z_m.reshape(self._unlit.shape), loss.reshape(self._unlit.shape)
        loss = np.maximum(loss, edges(z_m, 2) * np.float32(min(EDGE_LOSS * self._noise, 0.9))) + np.float32(
            SPECKLE_LOSS * self._noise
        )
        loss[self._unlit | (z_m > _DEPTH_RANGE_M)] = 1
        return Ranges(z_m, loss, surfaces.reshape(z_m.shape))

    def depth_mm(self, ranges: Ranges, rng: np.random.Generator) -> Array:
        z_m, loss = ranges.z_m, ranges.loss
        start = rng.integers(len(self._depth_noise) - z_m.size)
        grain = self._depth_noise[start : start + z_m.size].reshape(z_m.shape)
        noisy_mm = z_m * 1000 + grain * (2 + 0.5 * z_m * z_m) * np.float32(self._noise)
        return (noisy_mm.clip(0) * (rng.random(z_m.shape, dtype=np.float32) >= loss)).astype(np.uint16)

    def sees(self, people: Sequence[Mesh], joints: Array) -> Array:
        """Which joints are in the depth picture, with nothing but their own flesh in front."""
        position, lens = self._depth.position, self.calibration.depth
        pixels = lens.project((joints - position) @ self._depth.room_from_camera)
        inside = (abs(pixels / (lens.width, lens.height) - 0.5) < 0.5).all(axis=1)
        return inside & in_sight(people, joints, position)

    def _with_reflections(self, people: Sequence[Mesh]) -> list[Mesh]:
        return [*people, *(self.room.reflection(mesh) for mesh in people if self.room.mirror)]


def in_sight(meshes: Sequence[Mesh], joints: Array, position: Array) -> Array:
    """Which joints have nothing but their own flesh between them and `position`."""
    reach = np.ones(len(joints))
    for mesh in meshes:
        hits = mesh.cast(position, joints - position)
        reach[hits.rays] = np.minimum(reach[hits.rays], hits.reach)
    return (1 - reach) * length(joints - position) < _OWN_FLESH_M
