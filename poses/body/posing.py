"""Puts a body of any proportions in a shape: limbs as near their angles as the floor and the joints allow."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.spatial.transform import Rotation

from poses.body.geometry import UP, angle_deg, frame_from, length, unit
from poses.body.rig import SEGMENT_COUNT, Posture, Proportions, Segment, clearances_m, joints_of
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
# The collar bone lifts by this share of the arm's rise.
_SHRUG = 0.2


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
    ways: list[tuple[list[int], Array, float]] = []
    balls: list[tuple[list[int], float]] = [
        ([Segment.PELVIS], 1.5),
        ([Segment.WAIST, Segment.CHEST], 2.5),
        ([Segment.HEAD], 0.6),
    ]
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
    return basis.reshape(len(ways), -1), np.array([stiffness for *_, stiffness in ways])


_BASIS, _STIFFNESS = _freedoms()


def pose_body(shape: Shape, body: Proportions, aims: Sequence[Aim] = (), shrug: float = 1.0) -> Posture:
    """Fit `body` to `shape`, by damped least squares from a first guess. The last unknown is the hips' height."""
    directions = {limb.key: _directions(shape.angles_deg[limb.key]) for limb in _LIMBS}
    guess = _first_guess(shape, directions, shrug).grounded(body)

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
    return posture(unknowns)


def _directions(angles_deg: Array) -> Array:
    """Pairs of (elevation, bearing) to unit vectors. (2n) to (n, 3)."""
    elevation, bearing = np.radians(angles_deg).reshape(-1, 2).T
    return np.stack(
        [np.cos(elevation) * np.sin(bearing), np.sin(elevation), np.cos(elevation) * np.cos(bearing)], axis=1
    )


def _bend(angles_deg: Array) -> Rotation:
    """The rotation that bends a part forward, then to the left, then turns it left about its own length."""
    return Rotation.from_euler("XZY", angles_deg * [1, -1, 1], degrees=True)


def _first_guess(shape: Shape, directions: dict[str, Array], shrug: float) -> Posture:
    angles = shape.angles_deg
    turns = np.zeros((SEGMENT_COUNT, 3))
    pelvis, spine = _bend(angles["pelvis"]), _bend(angles["spine"])
    turns[Segment.PELVIS] = pelvis.as_rotvec()
    turns[[Segment.WAIST, Segment.CHEST]] = spine.as_rotvec() / 2
    turns[Segment.HEAD] = _bend(angles["head"]).as_rotvec()
    for limb in _LIMBS:
        side, _, part = limb.key.partition("_")
        if part == "arm":
            above = pelvis * spine
            reach = above.inv().apply(directions[limb.key][0])
            rise = max(0.0, np.arcsin(reach[1].clip(-1, 1)) + 0.6)
            turns[limb.upper - 2] = shrug * _SHRUG * limb.rest[0] * np.array([0, -reach[2], rise])
            above = above * Rotation.from_rotvec(turns[limb.upper - 2])
        else:
            above = pelvis
            turns[limb.upper + 4, 0] = np.radians(angles[f"{side}_ankle"])
        upper, lower = above.inv().apply(directions[limb.key])
        bend_deg = angle_deg(upper, lower)
        if bend_deg > _STRAIGHT_DEG:
            bent = frame_from(upper, np.cross(upper, lower)) @ frame_from(limb.rest, limb.hinge).T
            turns[limb.upper] = Rotation.from_matrix(bent).as_rotvec()
        else:
            turns[limb.upper] = unit(np.cross(limb.rest, upper)) * np.radians(angle_deg(limb.rest, upper))
        turns[limb.upper + 2] = limb.hinge * np.radians(bend_deg)
    return Posture(turns, np.zeros(3))


def _residuals(
    posture: Posture, body: Proportions, shape: Shape, directions: dict[str, Array], aims: Sequence[Aim]
) -> Array:
    """Everything that the fit drives toward zero, for a batch of postures. (batch, n)."""
    rotations, pivots = posture.frames(body)
    joints = joints_of(body, rotations, pivots)
    clearances = clearances_m(joints, body)
    parts = [_FLOOR_WEIGHT * np.minimum(clearances, 0)]
    for limb in _LIMBS:
        pointing = rotations[:, [limb.upper, limb.upper + 2]] @ limb.rest
        parts.append((pointing - directions[limb.key]).reshape(len(joints), -1))
        parts.append(_HINGE_WEIGHT * np.minimum(posture.turns[:, limb.upper + 2] @ limb.hinge, 0)[:, None])
    for contact in shape.floor:
        side, _, part = contact.upper().partition("_")
        resting = {"SOLE": [f"{side}_HEEL", f"{side}_TOE"], "PALM": [f"{side}_WRIST"]}.get(part, [contact.upper()])
        parts.append(_FLOOR_WEIGHT * clearances[:, [Joint[name] for name in resting]])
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
