"""Moves a posed body as little as it can until it has some sizes, with its hands and feet planted."""

from dataclasses import dataclass
from fnmatch import fnmatch

import numpy as np

from poses.body.geometry import unit
from poses.body.props import resting_heights_m, resting_joints
from poses.body.rig import SEGMENT_COUNT, Posture, Segment
from poses.body.skeleton import Joint

from .rows import SIDES
from .sizes import Figure, elbow_bend, is_in_cm, knee_bend, measure

# Weights are for each radian or metre.
_FLOOR_WEIGHT = 40.0
_SLIDE_WEIGHT = 0.3
_TOUCH_WEIGHT = 10.0
_LIMIT_WEIGHT = 40.0
_BALANCE_WEIGHT = 5.0
# What a recipe's `free` and `firm` multiply a weight by.
_FREE = 0.12
_FIRM = 8.0
# A centimetre counts as much as this many degrees.
_DEG_PER_CM = 2.0
_MOST_KNEE_DEG = 158.0
_MOST_ELBOW_DEG = 152.0
_SPINE_FLESH_M = 0.055
_STEPS = 25
_DIFFERENCE_STEP = 1e-4
# These grip the mat. Any other part that rests on it can shift along it.
_GRIPPING = ("sole", "palm", "toe", "knee", "pelvis")
_BACK = [Segment.WAIST, Segment.CHEST, Segment.UPPER_CHEST]
# The joints whose mean stands for the centre of mass.
_MASS = [Joint.PELVIS, Joint.PELVIS, Joint.MID_SPINE, Joint.NECK, Joint.HEAD, Joint.LEFT_KNEE, Joint.RIGHT_KNEE]
_X, _Y, _Z = np.eye(3)


@dataclass(frozen=True)
class Goal:
    """A value for a size on one side. With a `bound` of 1 it is the least allowed, and with -1 the most."""

    size: str
    side: str
    value: float
    weight: float
    bound: int = 0


def _freedoms():
    """Each way that the body can turn: its name, its stiffness, and the segments' turns (segments × 3)."""
    upper = {Segment.CHEST: 0.6, Segment.UPPER_CHEST: 0.4}
    neck = {Segment.NECK: 0.5, Segment.HEAD: 0.5}
    ways = [("root", 0.02, {Segment.PELVIS: 1}, axis) for axis in (_X, _Y, _Z)]
    ways += [("lower_back", 3, {Segment.WAIST: 1}, _X), ("upper_back", 3, upper, _X)]
    ways += [("side_bend", 3, {Segment.WAIST: 1}, _Z), ("side_bend", 3, upper, _Z)]
    ways += [("twist", 1.5, dict.fromkeys(_BACK, 1 / 3), _Y), ("chin", 3, {Segment.NECK: 1, Segment.HEAD: -1}, _X)]
    ways += [("neck", 1.5, neck, axis) for axis in (_X, _Y, _Z)]
    for twin, side in enumerate(SIDES):
        for name, stiffness, segment, axes in (
            ("collar", 4, Segment.LEFT_COLLAR, (_Y, _Z)),
            ("shoulder", 0.15, Segment.LEFT_UPPER_ARM, (_X, _Y, _Z)),
            ("elbow", 0.9, Segment.LEFT_FOREARM, (_Y,)),
            ("wrist", 0.2, Segment.LEFT_HAND, (_X, _Y, _Z)),
            ("hip", 0.15, Segment.LEFT_THIGH, (_X, _Y, _Z)),
            ("knee", 0.9, Segment.LEFT_SHIN, (_X,)),
            ("ankle", 0.3, Segment.LEFT_FOOT, (_X, _Y, _Z)),
        ):
            ways += [(f"{side}_{name}", stiffness, {segment + twin: 1}, axis) for axis in axes]
    basis = np.zeros((len(ways), SEGMENT_COUNT, 3))
    for turns, (*_, shares, axis) in zip(basis, ways, strict=True):
        for segment, share in shares.items():
            turns[segment] = share * axis
    return [way[0] for way in ways], np.array([way[1] for way in ways]), basis.reshape(len(ways), -1)


_NAMES, _STIFFNESS, _BASIS = _freedoms()
# Directions that keep pointing where they did: a name for recipes, the vector, its side and its weight.
_BEARINGS = [
    ("trunk", "pelvis>nape", "left", 2.5),
    ("pelvis", "pelvis.left", "left", 1.0),
    ("chest", "chest.left", "left", 1.0),
    ("gaze", "head.ahead", "left", 0.6),
    *((f"{side}_arm", bone, side, 0.7) for side in SIDES for bone in ("shoulder>elbow", "elbow>wrist")),
    *((f"{side}_leg", bone, side, 0.7) for side in SIDES for bone in ("hip>knee", "knee>ankle")),
]


class Bender:
    """Bends `start`, a figure in `shape`, as a row's recipe allows. Sizes with "more" count from `right_form`."""

    def __init__(self, start, shape, row, limb, right_form):
        self._start, self._right_form, self._row, self._limb = start, right_form, row, limb
        self._stiffness = _STIFFNESS * [self._firmness(name) for name in _NAMES]
        bearings, self._pins = list(_BEARINGS), np.zeros((len(Joint), 3))
        for contact in dict.fromkeys([*shape.floor, *resting_heights_m(shape.props)]):
            if not self._named(contact, row.lift):
                bearings += self._plant(contact)
        self._bearings = [
            (vector, side, weight * self._firmness(name), unit(start.vector(vector, side)))
            for name, vector, side, weight in bearings
        ]
        touches = () if "touch" in row.lift else shape.touches
        self._touches = [(Joint[one.upper()], Joint[other.upper()]) for one, other, _ in touches]
        stands = all(contact.endswith("sole") for contact in shape.floor)
        self._balance = stands * _BALANCE_WEIGHT * self._firmness("balance")
        self._limits = {
            (bend, side): (min(bend(start, side), 0), max(bend(start, side), most))
            for bend, most in ((knee_bend, _MOST_KNEE_DEG), (elbow_bend, _MOST_ELBOW_DEG))
            for side in SIDES
            if not (row.size == "-knee_bend" and bend is knee_bend and limb in (side, "both"))
        }
        self._lowest_m = np.minimum(_floor_gaps_m(start), 0)
        self._unknowns = np.zeros(len(_BASIS) + 3)

    def reach(self, goals):
        """The figure that best meets `goals`, by damped least squares from wherever the last call ended."""
        identity = np.eye(len(self._unknowns))
        dampings = np.array([0.01, 0.3, 3.0, 30.0, 300.0, 1e4])[:, None, None] * identity
        for _ in range(_STEPS):
            probed = self._errors(np.vstack([self._unknowns, self._unknowns + _DIFFERENCE_STEP * identity]), goals)
            slopes = (probed[1:] - probed[0]) / _DIFFERENCE_STEP
            steps = np.linalg.solve(slopes @ slopes.T + dampings, -(slopes @ probed[0])[None, :, None])[..., 0]
            costs = (self._errors(self._unknowns + steps, goals) ** 2).sum(axis=1)
            gain = (probed[0] ** 2).sum() - costs.min()
            if gain > 0:
                self._unknowns = self._unknowns + steps[costs.argmin()]
            if gain < 1e-3:
                break
        return self._figure(self._unknowns)

    def slip_m(self, figure):
        """The furthest that a planted part has moved, or that any part has sunk into the floor."""
        moved_m = abs(self._moved_m(figure))[self._pins == _FLOOR_WEIGHT]
        return max(moved_m.max(initial=0), (self._lowest_m - _floor_gaps_m(figure)).max())

    def _named(self, name, patterns):
        return any(fnmatch(name, pattern.replace("own_", f"{self._limb}_")) for pattern in patterns)

    def _firmness(self, name):
        return _FREE if self._named(name, self._row.free) else _FIRM if self._named(name, self._row.firm) else 1.0

    def _plant(self, contact):
        """Pin a contact's joints. Returns the bearings that keep a sole or palm flat."""
        side, _, part = contact.partition("_")
        grips = contact.endswith(_GRIPPING) and not self._named(contact, self._row.slide)
        sideways = _FLOOR_WEIGHT if grips else _SLIDE_WEIGHT
        self._pins[resting_joints(contact)] = sideways, _FLOOR_WEIGHT, sideways
        if part == "sole":
            return [(f"{side}_sole", "foot.up", side, 6.0), (f"{side}_foot", "foot.ahead", side, 3.0)]
        return [(contact, "hand.up", side, 2.0)] if part == "palm" else []

    def _figure(self, unknowns):
        turns = (unknowns[..., 3:] @ _BASIS).reshape(*unknowns.shape[:-1], -1, 3)
        start = self._start.posture
        return Figure(Posture(start.turns + turns, start.position + unknowns[..., :3]), self._start.body)

    def _moved_m(self, figure):
        """How far each joint has moved. Heights are of the flesh, so that a head on the mat can roll."""
        moved_m = figure.joints - self._start.joints
        moved_m[..., 1] = figure.clearances_m - self._start.clearances_m
        return moved_m

    def _errors(self, unknowns, goals):
        figure = self._figure(unknowns)
        moved_m = self._moved_m(figure)
        errors = [
            unknowns[:, 3:] * self._stiffness,
            moved_m * self._pins,
            _FLOOR_WEIGHT * np.minimum(_floor_gaps_m(figure) - self._lowest_m, 0),
            self._balance * moved_m[:, _MASS, ::2].mean(axis=1),
        ]
        errors += [weight * (unit(figure.vector(name, side)) - was) for name, side, weight, was in self._bearings]
        errors += [_TOUCH_WEIGHT * (moved_m[:, one] - moved_m[:, other]) for one, other in self._touches]
        for (bend, side), limits in self._limits.items():
            bend_deg = bend(figure, side)
            errors.append(_LIMIT_WEIGHT * np.radians(bend_deg - bend_deg.clip(*limits)))
        for goal in goals:
            miss = measure(goal.size, figure, goal.side, self._right_form) - goal.value
            miss = np.minimum(goal.bound * miss, 0) if goal.bound else miss
            errors.append(goal.weight * np.radians(miss) * (_DEG_PER_CM if is_in_cm(goal.size) else 1))
        return np.concatenate([each.reshape(len(unknowns), -1) for each in errors], axis=1)


def _floor_gaps_m(figure):
    spine_m = figure.pivots[..., _BACK, 1] - _SPINE_FLESH_M * figure.body.scale
    return np.concatenate([figure.clearances_m, spine_m], axis=-1)
