"""Measures the size of a fault on the rig's true body. It shares no geometry with the grader.

A size is written as words, such as "swing ankle>knee up ahead": a function of this file, then its arguments.
A leading "-" negates it, and a leading "more" subtracts its value in the right form that the body started from.

A vector is "point>point", a direction of the room, or a direction carried by a segment, such as "chest.ahead".
The body faces ahead. "out" and "in" are away from and toward the midline, for the side being measured.
A point with no side is on that side, "other_" is on the other, and a plural is midway between the two.
"""

import numpy as np

from poses.body.details import Detail
from poses.body.geometry import UP, across, angle_deg, dot, frame_from, toward_deg, unit
from poses.body.rig import Segment, clearances_m, joints_of
from poses.body.skeleton import JOINT_NAMES, OTHER_SIDE, Joint

_LEFT, _AHEAD = np.array([1.0, 0, 0]), np.array([0, 0, 1.0])
_DIRECTIONS = {"up": UP, "down": -UP, "left": _LEFT, "right": -_LEFT, "ahead": _AHEAD, "behind": -_AHEAD}
_SIGNS = {"left": 1, "right": -1}
_TRUNK_SEGMENTS = {"pelvis": Segment.PELVIS, "chest": Segment.UPPER_CHEST, "head": Segment.HEAD}
_SPINE_POINTS = {
    "loin": [Segment.WAIST, Segment.CHEST],
    "ribs": [Segment.CHEST],
    "breast": [Segment.UPPER_CHEST],
    "nape": [Segment.NECK],
}
# From the wrist to the middle of the palm.
_PALM_M = 0.07


class Figure:
    """A posture, or a batch of them, with everything that sizes are measured from."""

    def __init__(self, posture, body):
        self.posture, self.body = posture, body
        self.rotations, self.pivots = posture.frames(body)
        self.joints = joints_of(body, self.rotations, self.pivots)
        self.clearances_m = clearances_m(self.joints, body)

    def point(self, name, side):
        if name in _SPINE_POINTS:
            return self.pivots[..., _SPINE_POINTS[name], :].mean(axis=-2)
        if name.endswith("s") and name != "pelvis":
            return (self.point(name[:-1], "left") + self.point(name[:-1], "right")) / 2
        if name.endswith("hand"):
            side = name.rpartition("_")[0] or side
            return self.point("wrist", side) + _PALM_M * self.vector("hand.out", side)
        return self.joints[..., joint_named(name, side), :]

    def vector(self, name, side):
        if ">" in name:
            start, end = name.split(">")
            return self.point(end, side) - self.point(start, side)
        if "." in name:
            segment, direction = name.split(".")
            return self.frame(segment, side) @ self.vector(direction, side)
        if name in ("out", "in"):
            return _LEFT * _SIGNS[side] * (1 if name == "out" else -1)
        return _DIRECTIONS[name]

    def frame(self, name, side):
        """A segment's rotation. "sole" is the foot's, made level; "trunk" lies along the line from hips to neck."""
        if name == "sole":
            ahead = self.vector("foot.ahead", side)
            return frame_from(np.broadcast_to(UP, ahead.shape), ahead)
        if name == "trunk":
            return frame_from(self.vector("pelvis>nape", side), self.vector("chest.ahead", side))
        segment = _TRUNK_SEGMENTS[name] if name in _TRUNK_SEGMENTS else Segment[f"{side}_{name}".upper()]
        return self.rotations[..., segment, :, :]

    def turn_deg(self, segment):
        return np.degrees(self.posture.turns[..., segment, :])


def joint_named(name, side):
    if name.startswith("other_"):
        name, side = name.removeprefix("other_"), OTHER_SIDE[side]
    return Joint[(name if name in JOINT_NAMES else f"{side}_{name}").upper()]


def tip(figure, side, vector, direction):
    """Degrees that a vector tips toward a direction, out of the plane at right angles to it."""
    return toward_deg(figure.vector(vector, side), figure.vector(direction, side))


def swing(figure, side, vector, start, toward):
    """Degrees that a vector has swung from one direction toward another, in their plane."""
    vector, start = figure.vector(vector, side), unit(figure.vector(start, side))
    return np.degrees(np.arctan2(dot(vector, unit(across(figure.vector(toward, side), start))), dot(vector, start)))


def between(figure, side, one, other):
    return angle_deg(figure.vector(one, side), figure.vector(other, side))


def spread(figure, _, vector):
    """Degrees between the left limb's vector and the right's."""
    return tip(figure, "left", vector, "out") + tip(figure, "right", vector, "out")


def along(figure, side, vector, direction):
    return 100 * dot(figure.vector(vector, side), unit(figure.vector(direction, side)))


def off(figure, side, vector, direction):
    return abs(along(figure, side, vector, direction))


def length(figure, side, vector):
    return 100 * np.linalg.norm(figure.vector(vector, side), axis=-1)


def height(figure, side, point):
    """Centimetres from the floor to a joint's flesh, or to a point of the spine."""
    if point in _SPINE_POINTS:
        return 100 * figure.point(point, side)[..., 1]
    return 100 * figure.clearances_m[..., joint_named(point, side)]


def bow(figure, _):
    """Degrees that the whole back is rounded beyond its neutral curve."""
    return sum(figure.turn_deg(each)[..., 0] for each in (Segment.WAIST, Segment.CHEST, Segment.UPPER_CHEST))


def arch(figure, _):
    """Degrees that the low back is arched beyond its neutral curve."""
    return -figure.turn_deg(Segment.WAIST)[..., 0]


def waist_percent(figure, side):
    """The waist's share of a back bend."""
    return 100 * arch(figure, side) / np.maximum(-bow(figure, side), 10)


def curve_left(figure, _):
    return figure.posture.details(figure.body)[..., Detail.BACK_LEFT_DEG]


def head_down(figure, side):
    """Degrees that the head is tipped forward, from the chest or from the trunk's line, whichever is less."""
    return np.minimum(*_nods_deg(figure, side))


def head_back(figure, side):
    return -np.maximum(*_nods_deg(figure, side))


def _nods_deg(figure, side):
    return [swing(figure, side, "head.ahead", f"{part}.ahead", f"{part}.down") for part in ("chest", "trunk")]


def head_jut(figure, side):
    """Degrees that the line from the base of the neck to the ears leans ahead of the trunk's, beyond neutral."""
    nape = figure.body.pivots[Segment.NECK]
    neck = figure.body.landmarks[Joint.LEFT_EAR - Joint.HEAD] - nape
    neutral_deg = np.degrees(np.arctan2(neck[2], neck[1]) - np.arctan2(nape[2], nape[1]))
    return swing(figure, side, "nape>ears", "trunk.up", "trunk.ahead") - neutral_deg


def shoulder_up(figure, side):
    """Centimetres that a shoulder stands above the base of the neck, along the chest."""
    return along(figure, side, "nape>shoulder", "chest.up")


def knee_bend(figure, side):
    """Degrees from straight. A knee pushed back past straight is negative."""
    return figure.turn_deg(Segment[f"{side.upper()}_SHIN"])[..., 0]


def elbow_bend(figure, side):
    return -_SIGNS[side] * figure.turn_deg(Segment[f"{side.upper()}_FOREARM"])[..., 1]


def leg_roll(figure, side):
    """Degrees that the toes of a leg lying on the floor have rolled outward from upright."""
    outward = _SIGNS[side] * np.cross(UP, figure.vector("hip>ankle", side))
    return toward_deg(figure.vector("foot.ahead", side), outward)


_IN_CM = (along, off, length, height, shoulder_up)
_IN_DEGREES = (tip, swing, between, spread, bow, arch, waist_percent, curve_left, head_down, head_back, head_jut)
_FUNCTIONS = {each.__name__: each for each in (*_IN_CM, *_IN_DEGREES, knee_bend, elbow_bend, leg_roll)}


def measure(size, figure, side, right_form):
    """The value of `size` on one side of `figure`."""
    if size.startswith("more "):
        size = size.removeprefix("more ")
        return measure(size, figure, side, None) - measure(size, right_form, side, None)
    name, *arguments = size.removeprefix("-").split()
    return _FUNCTIONS[name](figure, side, *arguments) * (-1 if size.startswith("-") else 1)


def is_in_cm(size):
    return _FUNCTIONS[size.removeprefix("more ").removeprefix("-").split()[0]] in _IN_CM
