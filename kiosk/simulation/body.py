"""An Anny mesh bound to the rig, so that the rig's joints are the mesh's true joints."""

import functools
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from kiosk.simulation.anny_bank import Bank
from poses.body.geometry import UP, frame_from, length, unit
from poses.body.rig import SEGMENT_COUNT, SPINE_PIVOTS, Posture, Proportions, Segment
from poses.body.skeleton import Array

# The start of an Anny bone's name, and the segments that move it. Bones that match none go with the head.
_SEGMENTS_BY_BONE = {
    ("root", "pelvis"): {"PELVIS": 1.0},
    ("spine05",): {"PELVIS": 0.6, "WAIST": 0.4},
    ("spine04",): {"WAIST": 1.0},
    ("spine03",): {"WAIST": 0.6, "CHEST": 0.4},
    ("spine02",): {"CHEST": 1.0},
    ("spine01",): {"UPPER_CHEST": 1.0},
    ("neck01",): {"UPPER_CHEST": 0.3, "NECK": 0.7},
    ("neck02",): {"NECK": 1.0},
    ("neck03",): {"NECK": 0.6, "HEAD": 0.4},
    ("clavicle",): {"COLLAR": 1.0},
    ("shoulder",): {"COLLAR": 0.75, "UPPER_ARM": 0.25},
    ("upperarm",): {"UPPER_ARM": 1.0},
    ("lowerarm",): {"FOREARM": 1.0},
    ("wrist", "metacarpal", "finger"): {"HAND": 1.0},
    ("upperleg",): {"THIGH": 1.0},
    ("lowerleg",): {"SHIN": 1.0},
    ("foot", "toe"): {"FOOT": 1.0},
}
_PIVOT_BONES = ["spine04", "spine02", "spine01", "neck01", "head"] + [
    f"{bone}.{side}"
    for bone in ("clavicle", "upperarm01", "lowerarm01", "wrist", "upperleg01", "lowerleg01", "foot")
    for side in "LR"
]
_X = np.array([1.0, 0, 0])
_Z = np.array([0, 0, 1.0])
# Anny's limbs vary little against its height; people's vary by about this much.
_LIMB_SPREAD = 0.04
# Scales for the upper arm, forearm, thigh and shin. Anny's arms are short, and its knees are high: its thigh is
# 0.89 of its shin, where people's are about equal (Drillis and Contini).
_LIMB_SCALES = np.array([1.03, 1.03, 1.065, 0.945])


@dataclass(frozen=True, eq=False)
class Body:
    vertices: Array  # (vertices, 3) at rest in an A-pose, about mid-hip
    faces: Array
    weights: Array  # (vertices, segments)
    pivots: Array  # (segments, 3) in that A-pose
    to_rig: Array  # (segments, 3, 3): takes each segment from the A-pose to the rig's T-pose
    proportions: Proportions

    @classmethod
    def random(cls, bank: Bank, rng: np.random.Generator, height_m: float | None = None) -> Self:
        """A blend of two of the bank's bodies, with a height and limb lengths of its own."""
        pair, shares = rng.choice(len(bank.vertices), 2), rng.dirichlet([0.4, 0.4])
        vertices, heads = (np.tensordot(shares, array[pair], 1) for array in (bank.vertices, bank.bone_heads))
        scale = (height_m or rng.uniform(1.48, 2.0)) / np.ptp(vertices[:, 1])
        named = dict(zip(bank.bone_names, heads, strict=True))
        hips = (named["upperleg01.L"] + named["upperleg01.R"]) / 2
        vertices = (vertices - hips) * scale
        pivots = (np.array([hips, *(named[bone] for bone in _PIVOT_BONES)]) - hips) * scale
        weights = _segment_weights(bank)
        to_rig, points = _straighten(pivots, _LIMB_SCALES + _LIMB_SPREAD * rng.normal(size=4))
        points |= _surface_points(vertices, weights, pivots, points["ankle"])
        return cls(vertices, bank.faces, weights, pivots, to_rig, Proportions.from_left_half(points))

    def skin(self, posture: Posture, vertices: Array) -> Array:
        """Move `vertices`, the body's own or its clothes', with the posture."""
        rotations, pivots = posture.frames(self.proportions)
        linear = rotations @ self.to_rig
        shifts = pivots - (linear @ self.pivots[..., None])[..., 0]
        moves = np.concatenate([linear.reshape(-1, 9), shifts], axis=1).astype(np.float32)
        blended = self.weights @ moves
        return np.einsum("vij,vj->vi", blended[:, :9].reshape(-1, 3, 3), vertices) + blended[:, 9:]

    def normals(self, vertices: Array) -> Array:
        first, second, third = vertices[self.faces.T]
        return unit(self._faces_at_vertex @ np.cross(second - first, third - first))

    @functools.cached_property
    def _faces_at_vertex(self) -> sparse.csc_array:
        corners = self.faces.size
        return sparse.csc_array((np.ones(corners, np.float32), self.faces.ravel(), np.arange(0, corners + 1, 3)))


@functools.cache
def _segment_weights(bank: Bank) -> Array:
    by_bone = np.zeros((len(bank.bone_names), SEGMENT_COUNT), dtype=np.float32)
    for row, name in enumerate(bank.bone_names):
        movers = next(
            (movers for starts, movers in _SEGMENTS_BY_BONE.items() if name.startswith(starts)), {"HEAD": 1.0}
        )
        side = "LEFT_" if name.endswith(".L") else "RIGHT_"
        for segment, share in movers.items():
            by_bone[row, Segment[segment if segment in Segment.__members__ else side + segment]] = share
    return (by_bone[bank.bone_indices] * bank.bone_weights[..., None]).sum(axis=1)


def _straighten(pivots: Array, length_scales: Array) -> tuple[Array, dict[str, Array]]:
    """Each segment's transform from the A-pose to the T-pose, and where the left side's pivots land."""
    to_rig = np.tile(np.eye(3), (SEGMENT_COUNT, 1, 1))
    points = dict(zip((*SPINE_PIVOTS, "collar"), pivots[1 : Segment.RIGHT_COLLAR], strict=True))
    points |= {"shoulder": pivots[Segment.LEFT_UPPER_ARM], "hip": pivots[Segment.LEFT_THIGH]}
    shoulder, elbow, wrist = pivots[[Segment.LEFT_UPPER_ARM, Segment.LEFT_FOREARM, Segment.LEFT_HAND]]
    elbow_hinge = np.cross(elbow - shoulder, wrist - elbow)
    bones = (
        (Segment.LEFT_UPPER_ARM, "shoulder", "elbow", _X, elbow_hinge, -UP),
        (Segment.LEFT_FOREARM, "elbow", "wrist", _X, elbow_hinge, -UP),
        (Segment.LEFT_THIGH, "hip", "knee", -UP, _Z, _Z),
        (Segment.LEFT_SHIN, "knee", "ankle", -UP, _Z, _Z),
    )
    for (segment, start, end, rest, axis, rest_axis), scale_by in zip(bones, length_scales, strict=True):
        bone = pivots[segment + 2] - pivots[segment]
        to_rig[segment] = frame_from(rest, rest_axis) @ np.diag([1, scale_by, 1]) @ frame_from(bone, axis).T
        points[end] = points[start] + rest * length(bone) * scale_by
    to_rig[Segment.LEFT_HAND] = to_rig[Segment.LEFT_FOREARM]
    mirror = np.diag([-1, 1, 1])
    to_rig[Segment.RIGHT_UPPER_ARM :: 2] = mirror @ to_rig[Segment.LEFT_UPPER_ARM :: 2] @ mirror
    return to_rig, points


def _surface_points(vertices: Array, weights: Array, pivots: Array, ankle: Array) -> dict[str, Array]:
    head = vertices[weights[:, Segment.HEAD] > 0.95]
    foot = vertices[weights[:, Segment.LEFT_FOOT] > 0.9] - pivots[Segment.LEFT_FOOT]
    sole = foot[:, 1].min()
    return {
        "nose": head[head[:, 2].argmax()] * [0, 1, 1],
        "ear": head[head[:, 0].argmax()] + [-0.01, -0.012, 0.012],
        "heel": ankle + np.array([0, sole + 0.02, foot[:, 2].min() + 0.015]),
        "toe": ankle + np.array([0, sole + 0.015, foot[:, 2].max() - 0.02]),
    }
