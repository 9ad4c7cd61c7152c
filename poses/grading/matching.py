"""Matches the trunk and each limb to the nearest of a pose's right forms, at any range."""

from typing import NamedTuple

import numpy as np

from poses.body.geometry import UP, across, angle_deg, dot, length, unit, yaw_matrix
from poses.body.skeleton import Array, Side, Skeleton, add_midline
from poses.body.skeleton import Joint as J
from poses.body.support import Base, base_of, on_the_floor
from poses.grading.uncertainty import LEAST_ERROR_DEG, joint_spreads_m, unknown_tilts_deg
from poses.template import Region


class BodyPart(NamedTuple):
    region: Region
    limb: Side
    bones: tuple[tuple[J, J], tuple[J, J]]
    second_weight: float  # how much the second bone counts, against the first


TRUNK = BodyPart("trunk", "left", ((J.PELVIS, J.NECK), (J.RIGHT_SHOULDER, J.LEFT_SHOULDER)), 0.6)
PARTS = (
    TRUNK,
    BodyPart("legs", "left", ((J.LEFT_HIP, J.LEFT_KNEE), (J.LEFT_KNEE, J.LEFT_ANKLE)), 0.9),
    BodyPart("legs", "right", ((J.RIGHT_HIP, J.RIGHT_KNEE), (J.RIGHT_KNEE, J.RIGHT_ANKLE)), 0.9),
    BodyPart("arms", "left", ((J.LEFT_SHOULDER, J.LEFT_ELBOW), (J.LEFT_ELBOW, J.LEFT_WRIST)), 0.7),
    BodyPart("arms", "right", ((J.RIGHT_SHOULDER, J.RIGHT_ELBOW), (J.RIGHT_ELBOW, J.RIGHT_WRIST)), 0.7),
)
_STARTS, _ENDS = np.array([part.bones for part in PARTS]).transpose(2, 0, 1)
_WEIGHTS = np.array([[1, part.second_weight] for part in PARTS])
_LEGS, _NOT_ARMS = slice(1, 3), slice(3)
_IS_ARM = np.array([part.region == "arms" for part in PARTS])[:, None, None]
# The ranges that are right: 0 is the reference, and 1 the least that the pose's forms show.
_EASES = np.linspace(-0.4, 1.4, 13)
# A variant is shown at one range, and is as right at these distances from it.
_VARIANT_EASES = np.array([-0.5, -0.25, 0.25, 0.5, 0.8])
# A pose that was shown at only one range is right this far toward rest, at an ease of 1.
_TOWARD_REST_SHARE = 0.55
# The body's heading is found from all its parts together, so each may be this far from it.
_SLACKS = yaw_matrix(np.radians([0, -14, 14]))


class Placing(NamedTuple):
    """How one part lies against the right form that is nearest to it."""

    part: BodyPart
    off_deg: float
    error_deg: float
    corrected: Array  # (joints, 3): the body with this part as that form has it


class Matched(NamedTuple):
    placings: list[Placing]  # of the parts that are seen
    off_by_form_deg: Array  # (forms, parts): each part against each form as it was given. 0 for one that is hidden


class RightForms:
    def __init__(self, forms: Array, least_range: Array | None) -> None:
        """`forms` (n, joints, 3) face one way, and the first is the reference. Every range between is right too."""
        given, self._count = _bones(forms), len(forms)
        easings = (_less_ranged(forms[0]) if least_range is None else _bones(least_range)[None]) - given[0]
        ranges = given[0] + _EASES[:, None, None, None, None] * easings
        variants = given[1:, None] + _VARIANT_EASES[:, None, None, None] * easings[0]
        self._bones = unit(np.concatenate([each.reshape(-1, *given.shape[1:]) for each in (given, ranges, variants)]))

    def match(self, skeleton: Skeleton, turn: Array) -> Matched:
        """`turn` takes the forms to the skeleton's heading."""
        joints, is_seen = skeleton.joints, skeleton.seen[_STARTS] & skeleton.seen[_ENDS]
        vectors = joints[_ENDS] - joints[_STARTS]
        turned = self._bones @ (turn @ _SLACKS)[:, None, None]
        # An arm is as right where the trunk has carried it as where the form has it.
        carried = np.where(_IS_ARM, _swung(turned[0], turned[0, :, :1, :1], unit(vectors[0, 0])), turned[0])
        candidates = np.concatenate([turned, carried[None]])
        nearest = unit(vectors) if skeleton.has_depth else _nearest_with_picture(vectors, candidates)
        off_deg = angle_deg(nearest, candidates) * _WEIGHTS * is_seen
        by_candidate, errors_deg = off_deg.max(axis=-1), _errors_deg(skeleton, vectors) * _WEIGHTS
        placings = []
        for row, part in enumerate(PARTS):
            if is_seen[row, 0]:
                best = (*np.unravel_index(by_candidate[..., row].argmin(), by_candidate.shape[:2]), row)
                worst = (off_deg[best] - errors_deg[row] * is_seen[row]).argmax() if is_seen[row, 1] else 0
                corrected = _with_bones(joints, part, candidates[best] * length(vectors[row])[:, None])
                placings.append(Placing(part, float(off_deg[best][worst]), float(errors_deg[row, worst]), corrected))
        return Matched(placings, by_candidate[:, : self._count].min(axis=0))


def _bones(joints: Array) -> Array:
    """(..., joints, 3) to directions (..., parts, 2, 3)."""
    return unit(joints[..., _ENDS, :] - joints[..., _STARTS, :])


def _less_ranged(joints: Array) -> Array:
    """Guess the bones (ways, parts, 2, 3) of people with far less range, in a pose that was shown at only one.

    They are more upright if they stand or sit, and flatter if they lie. A raised leg is lower, or more bent.
    """
    bones, base = _bones(joints), base_of(joints)
    rest = bones.copy()
    if base is Base.LYING:
        rest[_NOT_ARMS] = unit(across(bones[_NOT_ARMS], UP))
    elif base is not Base.OTHER:
        rest[0] = UP, unit(across(joints[J.LEFT_HIP] - joints[J.RIGHT_HIP], UP))
        rest[_LEGS] = -UP if base is Base.FEET else bones[_LEGS]
    eased = unit(bones + _TOWARD_REST_SHARE * (rest - bones))
    thighs, shins = bones[_LEGS].swapaxes(0, 1)
    lowered, bent = eased.copy(), bones.copy()
    lowered[_LEGS, 1] = _swung(shins, thighs, eased[_LEGS, 0])
    bent[_LEGS, 1] = np.where(on_the_floor(joints)[_ENDS[_LEGS, 1], None], shins, unit(shins - UP))
    return np.stack([eased, lowered, bent])


def _swung(vectors: Array, start: Array, end: Array) -> Array:
    """Turn `vectors` by the smallest rotation that takes the unit vector `start` to `end`."""
    half = unit(start + end)
    mirrored = vectors - 2 * dot(vectors, half)[..., None] * half
    return mirrored - 2 * dot(mirrored, end)[..., None] * end


def _nearest_with_picture(vectors: Array, candidates: Array) -> Array:
    """For each candidate, the nearest direction that looks in the picture as the member's bone does."""
    in_picture = unit(vectors * [1, 1, 0])
    along = np.maximum(dot(candidates, in_picture), 1e-3)[..., None]
    return along * in_picture + candidates * [0, 0, 1]


def _errors_deg(skeleton: Skeleton, vectors: Array) -> Array:
    """How far off each bone's direction may be. (parts, 2)."""
    spreads_m = add_midline(joint_spreads_m(skeleton))[:, 0]
    from_joints = np.degrees(np.arctan2(np.hypot(spreads_m[_STARTS], spreads_m[_ENDS]), length(vectors)))
    return np.maximum(np.hypot(from_joints, unknown_tilts_deg(skeleton)[1]), LEAST_ERROR_DEG)


def _with_bones(joints: Array, part: BodyPart, bones: Array) -> Array:
    moved = joints.copy()
    for (start, end), bone in zip(part.bones[: 1 if part is TRUNK else 2], bones, strict=False):
        moved[end] = moved[start] + bone
    return moved
