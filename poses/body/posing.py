"""Puts a body of any proportions in a shape: limbs as near their angles as floor, props and joints allow."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.spatial.transform import Rotation

from poses.body.geometry import UP, angle_deg, frame_from, length, unit
from poses.body.props import resting_heights_m, resting_joints
from poses.body.rig import (
    COLLAR_SHARE,
    SEGMENT_COUNT,
    Posture,
    Proportions,
    Segment,
    clearances_m,
    collar_lift_rad,
    joints_of,
)
from poses.body.skeleton import Array, Joint
from poses.body.stance import Shape

# Weights of the fit, for each radian or metre. Limb directions weigh one.
_FLOOR_WEIGHT = 25.0
_TOUCH_WEIGHT = 5.0
_FLAT_WEIGHT = 1.5
_AIM_WEIGHT = 30.0
_HINGE_WEIGHT = 10.0
_STEPS = 30
_DIFFERENCE_STEP = 1e-4
# Below this bend a limb's two directions no longer say which way its hinge faces.
_STRAIGHT_DEG = 20.0
_BACK = [Segment.WAIST, Segment.CHEST, Segment.UPPER_CHEST]
_NECK = [Segment.NECK, Segment.HEAD]
# Each of `_BACK`'s share of a bend of the whole spine, and of one of the upper back alone.
_SPINE_SHARES = np.array([0.55, 0.27, 0.18])
_UPPER_BACK_SHARES = np.array([0, 0.6, 0.4])
# The spine stays this far above the floor, so that a lying back cannot curve into it.
_SPINE_FLESH_M = 0.055


@dataclass(frozen=True)
class Aim:
    """A measurement that the posed body must have. This is how a fault gets a known size."""

    measure: Callable[[Array], Array]
    value_deg: float


@dataclass(frozen=True, eq=False)
class _Limb:
    key: str
    upper: int  # the lower segment is two on, and the hand or foot four
    rest: Array  # where it points in the T-pose
    hinge: Array  # the axis about which it bends


_LIMBS = (
    _Limb("left_arm", Segment.LEFT_UPPER_ARM, np.array([1.0, 0, 0]), -UP),
    _Limb("right_arm", Segment.RIGHT_UPPER_ARM, np.array([-1.0, 0, 0]), UP),
    _Limb("left_leg", Segment.LEFT_THIGH, -UP, np.array([1.0, 0, 0])),
    _Limb("right_leg", Segment.RIGHT_THIGH, -UP, np.array([1.0, 0, 0])),
)


def _freedoms() -> tuple[Array, Array]:
    """The ways the rig can turn (n, segments × 3), and how stiffly each keeps to its first guess (n)."""
    ways: list[tuple[Sequence[int], Array, float]] = []
    balls: list[tuple[Sequence[int], float]] = [([Segment.PELVIS], 1.5), (_BACK, 2.5), (_NECK, 1.2)]
    ways += [([collar], np.array([0, 0, 1.0]), 2.0) for collar in (Segment.LEFT_COLLAR, Segment.RIGHT_COLLAR)]
    for limb in _LIMBS:
        balls += [([limb.upper], 0.08), ([limb.upper + 4], 0.12)]
        ways.append(([limb.upper + 2], limb.hinge, 0.1))
    ways += [(segments, axis, stiffness) for segments, stiffness in balls for axis in np.eye(3)]
    # Without this, the cheapest way to a sideways lean is to bow and twist, which nobody does.
    ways = [
        (segments, axis, stiffness * (3 if segments[0] <= Segment.WAIST and axis[1] else 1))
        for segments, axis, stiffness in ways
    ]
    basis = np.zeros((len(ways), SEGMENT_COUNT, 3))
    for row, (segments, axis, _) in enumerate(ways):
        basis[row, segments] = axis
    basis[:, _BACK] *= 2 * _SPINE_SHARES[:, None]
    return basis.reshape(len(ways), -1), np.array([stiffness for *_, stiffness in ways])


_BASIS, _STIFFNESS = _freedoms()


def pose_body(shape: Shape, body: Proportions, aims: Sequence[Aim] = (), shrug: float = 1.0) -> Posture:
    """Fit `body` to `shape`, by damped least squares from a first guess. The last unknown is the hips' height."""
    directions = {limb.key: _directions(shape.angles_deg[limb.key]) for limb in _LIMBS}
    guess = _first_guess(shape, body, directions, shrug).grounded(body)

    def posture(unknowns: Array) -> Posture:
        turns = guess.turns + (unknowns[..., :-1] @ _BASIS).reshape(*unknowns.shape[:-1], -1, 3)
        return Posture(turns, guess.position + unknowns[..., -1:] * UP)

    def errors(unknowns: Array) -> Array:
        residuals = _residuals(posture(unknowns), body, shape, directions, aims)
        return np.concatenate([residuals, unknowns[:, :-1] * _STIFFNESS], axis=1)

    unknowns = np.zeros(len(_BASIS) + 1)
    identity = np.eye(len(unknowns))
    dampings = np.array([0.01, 0.3, 3.0, 30.0, 300.0])[:, None, None] * identity
    for _ in range(_STEPS):
        probed = errors(np.vstack([unknowns, unknowns + _DIFFERENCE_STEP * identity]))
        slopes = (probed[1:] - probed[0]) / _DIFFERENCE_STEP
        steps = np.linalg.solve(slopes @ slopes.T + dampings, -(slopes @ probed[0])[None, :, None])[..., 0]
        costs = (errors(unknowns + steps) ** 2).sum(axis=1)
        gain = (probed[0] ** 2).sum() - costs.min()
        if gain > 0:
            unknowns = unknowns + steps[costs.argmin()]
        if gain < 1e-4:
            break
    return _with_locked_knees(posture(unknowns), shape)


def _with_locked_knees(posture: Posture, shape: Shape) -> Posture:
    """Push straight knees back as far as `shape` says. The hips and feet stay where they are."""
    turns = posture.turns.copy()
    for thigh, side in ((Segment.LEFT_THIGH, "left"), (Segment.RIGHT_THIGH, "right")):
        lock_rad, bend_rad = np.radians(shape.angles_deg[f"{side}_lock"]), turns[thigh + 2, 0]
        if lock_rad > 0 and bend_rad < np.radians(_STRAIGHT_DEG):
            half = Rotation.from_rotvec([(bend_rad + lock_rad) / 2, 0, 0])
            turns[thigh] = (Rotation.from_rotvec(turns[thigh]) * half).as_rotvec()
            turns[thigh + 2, 0] = -lock_rad
            turns[thigh + 4] = (half * Rotation.from_rotvec(turns[thigh + 4])).as_rotvec()
    return Posture(turns, posture.position)


def _directions(angles_deg: Array) -> Array:
    """Pairs of (elevation, bearing) to unit vectors. (2n) to (n, 3)."""
    elevation, bearing = np.radians(angles_deg).reshape(-1, 2).T
    return np.stack(
        [np.cos(elevation) * np.sin(bearing), np.sin(elevation), np.cos(elevation) * np.cos(bearing)], axis=1
    )


def _bend(angles_deg: Array) -> Rotation:
    """The rotation that bends a part forward, then to the left, then turns it left about its own length."""
    return Rotation.from_euler("XZY", angles_deg * [1, -1, 1], degrees=True)


def _trunk_and_head(angles: Mapping[str, Array], body: Proportions) -> Array:
    """The turns (segments, 3) of a body whose limbs are still at rest."""
    plain = np.zeros((SEGMENT_COUNT, 3))
    plain[_BACK] = _SPINE_SHARES[:, None] * _bend(angles["spine"]).as_rotvec()
    lower, upper = (np.radians([forward, 0, -left]) for forward, left in (angles["lower_back"], angles["upper_back"]))
    turns = plain.copy()
    turns[Segment.WAIST] += lower
    turns[_BACK] += _UPPER_BACK_SHARES[:, None] * upper
    wanted, curved = Posture(np.stack([plain, turns]), np.zeros(3)).joints(body)[:, Joint.NECK]
    turns[Segment.PELVIS] = (_bend(angles["pelvis"]) * Rotation.from_rotvec(_swing(curved, wanted))).as_rotvec()
    turns[_NECK] = _bend(angles["head"]).as_rotvec() / 2
    turns[_NECK, 0] += np.radians(angles["chin"]) * np.array([1, -1])
    return turns


def _swing(start: Array, end: Array) -> Array:
    """The smallest rotation vector that takes one direction to another."""
    return unit(np.cross(start, end)) * np.radians(angle_deg(start, end))


def _first_guess(shape: Shape, body: Proportions, directions: dict[str, Array], shrug: float) -> Posture:
    angles = shape.angles_deg
    turns = _trunk_and_head(angles, body)
    frames = Posture(turns, np.zeros(3)).frames(body)[0]
    pelvis, chest = (Rotation.from_matrix(frames[segment]) for segment in (Segment.PELVIS, Segment.UPPER_CHEST))
    for limb in _LIMBS:
        side, _, part = limb.key.partition("_")
        if part == "arm":
            reach = chest.inv().apply(directions[limb.key][0])
            following = np.array([collar_lift_rad(np.arcsin(reach[1].clip(-1, 1))), COLLAR_SHARE * reach[2]])
            up, forward = np.radians(angles[f"{side}_shoulder"]) + shrug * following
            turns[limb.upper - 2] = limb.rest[0] * np.array([0, -forward, up])
            above = chest * Rotation.from_rotvec(turns[limb.upper - 2])
        else:
            above = pelvis
            turned_left = angles[f"{side}_toe"] * (1 if side == "left" else -1)
            turns[limb.upper + 4, :2] = np.radians([angles[f"{side}_ankle"], turned_left])
        upper, lower = above.inv().apply(directions[limb.key])
        bend_deg = angle_deg(upper, lower)
        # The kneecap of a straight leg that is stretched out from a seat faces up.
        is_seated = part == "leg" and f"{side}_heel" in shape.floor and "pelvis" in shape.floor
        if bend_deg > _STRAIGHT_DEG or is_seated:
            hinge = np.cross(upper, lower if bend_deg > _STRAIGHT_DEG else above.inv().apply(-UP))
            bent = frame_from(upper, hinge) @ frame_from(limb.rest, limb.hinge).T
            turns[limb.upper] = Rotation.from_matrix(bent).as_rotvec()
        else:
            turns[limb.upper] = _swing(limb.rest, upper)
        turns[limb.upper + 2] = limb.hinge * np.radians(bend_deg)
    return Posture(turns, np.zeros(3))


def _residuals(
    posture: Posture, body: Proportions, shape: Shape, directions: dict[str, Array], aims: Sequence[Aim]
) -> Array:
    """Everything that the fit drives toward zero, for a batch of postures. (batch, n)."""
    rotations, pivots = posture.frames(body)
    joints = joints_of(body, rotations, pivots)
    clearances = clearances_m(joints, body)
    spine_clearances = pivots[:, _BACK, 1] - _SPINE_FLESH_M * body.scale
    parts = [_FLOOR_WEIGHT * np.minimum(each, 0) for each in (clearances, spine_clearances)]
    for limb in _LIMBS:
        pointing = rotations[:, [limb.upper, limb.upper + 2]] @ limb.rest
        parts.append((pointing - directions[limb.key]).reshape(len(joints), -1))
        parts.append(_HINGE_WEIGHT * np.minimum(posture.turns[:, limb.upper + 2] @ limb.hinge, 0)[:, None])
    for contact, height_m in (dict.fromkeys(shape.floor, 0.0) | resting_heights_m(shape.props)).items():
        side, _, part = contact.upper().partition("_")
        parts.append(_FLOOR_WEIGHT * (clearances[:, resting_joints(contact)] - height_m * body.scale))
        if part == "PALM":
            parts.append(_FLAT_WEIGHT * (rotations[:, Segment[f"{side}_HAND"], :, 1] - UP))
        elif part == "SOLE":
            foot = rotations[:, Segment[f"{side}_FOOT"]]
            toes = _directions(np.array([0, shape.angles_deg[contact]]))
            parts += [_FLAT_WEIGHT * (foot[..., 1] - UP), foot[..., 2] - toes]
    for one, other, gap_m in shape.touches:
        apart = length(joints[:, Joint[one.upper()]] - joints[:, Joint[other.upper()]])
        parts.append(_TOUCH_WEIGHT * np.maximum(apart - gap_m * body.scale, 0)[:, None])
    for aim in aims:
        parts.append(_AIM_WEIGHT * np.radians(np.nan_to_num(aim.measure(joints) - aim.value_deg))[:, None])
    return np.concatenate(parts, axis=1)
