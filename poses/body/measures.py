"""The angles that checks are made of.

Each is in degrees, is written for the left side, and does not depend on the body's size, place or heading.
Each has a sign and one axis, so that an error along the camera's line of sight cannot pass for a lean across it.
NaN means that the measure does not apply, as when a hand rests on the hip.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from poses.body.geometry import UP, across, angle_deg, dot, length, toward_deg, unit
from poses.body.skeleton import TWINS, Array, Side, mirror_joints
from poses.body.skeleton import Joint as J

# An arm whose elbow angle is under this is bent, as in another variant of the pose.
_ARM_BENT_DEG = 135.0
# An arm further than this from its line is in another variant too.
_ARM_ELSEWHERE_DEG = 50.0


@dataclass(frozen=True)
class Measure:
    of_left: Callable[[Array], Array]
    left_joints: tuple[J, ...]  # what must be seen, and what the screen lights

    def __call__(self, joints: Array, side: Side = "left") -> Array:
        """(..., joints, 3) to (...)."""
        return self.of_left(joints if side == "left" else mirror_joints(joints))

    def joints(self, side: Side) -> tuple[J, ...]:
        return self.left_joints if side == "left" else tuple(J(TWINS[joint]) for joint in self.left_joints)


MEASURES: dict[str, Measure] = {}


def _measure(*joints: J) -> Callable[[Callable[[Array], Array]], Measure]:
    def register(function: Callable[[Array], Array]) -> Measure:
        measure = MEASURES[function.__name__.replace("_", "-")] = Measure(function, joints)
        return measure

    return register


def _line(body: Array, start: J, end: J) -> Array:
    return body[..., end, :] - body[..., start, :]


def _level(vectors: Array) -> Array:
    return unit(across(vectors, UP))


def _trunk(body: Array) -> Array:
    return unit(_line(body, J.PELVIS, J.NECK))


def _hips(body: Array) -> Array:
    return _line(body, J.RIGHT_HIP, J.LEFT_HIP)


def _shoulders(body: Array) -> Array:
    return _line(body, J.RIGHT_SHOULDER, J.LEFT_SHOULDER)


def _leftward(body: Array) -> Array:
    return _level(_hips(body) + _shoulders(body))


def _facing(body: Array) -> Array:
    """The level forward direction: toward the head of a folded or prone body, and the feet of a supine one."""
    return np.cross(_leftward(body), UP)


def _stance(body: Array) -> Array:
    """The level direction from the back foot to the front one."""
    return _level(_line(body, J.RIGHT_ANKLE, J.LEFT_ANKLE))


def _stride(body: Array) -> Array:
    """The level direction from the front hip to its foot."""
    return _level(_line(body, J.LEFT_HIP, J.LEFT_ANKLE))


def _chest(body: Array) -> Array:
    return unit(np.cross(_shoulders(body), _trunk(body)))


def _shin(body: Array) -> Array:
    return _line(body, J.LEFT_ANKLE, J.LEFT_KNEE)


def _thigh(body: Array) -> Array:
    return _line(body, J.LEFT_HIP, J.LEFT_KNEE)


def _neck(body: Array) -> Array:
    return (_line(body, J.NECK, J.LEFT_EAR) + _line(body, J.NECK, J.RIGHT_EAR)) / 2


def _swing_deg(vectors: Array, start: Array, toward: Array) -> Array:
    """The angle from `start` toward `toward`, in their plane: -180 to 180."""
    return np.degrees(np.arctan2(dot(vectors, toward), dot(vectors, start)))


def _knee_inward(body: Array, heading: Array) -> Array:
    """The shin's tip out of the plane that holds hip, ankle and `heading`."""
    return toward_deg(_shin(body), np.cross(heading, _line(body, J.LEFT_ANKLE, J.LEFT_HIP)))


def _reaching(body: Array, off_line_deg: Array) -> Array:
    """`off_line_deg` for an arm that is straight and near its line, and otherwise NaN."""
    straight = elbow_angle(body) > _ARM_BENT_DEG
    return np.where(straight & (abs(off_line_deg) < _ARM_ELSEWHERE_DEG), off_line_deg, np.nan)


_TRUNK = (J.PELVIS, J.MID_SPINE, J.NECK)
_LEG = (J.LEFT_HIP, J.LEFT_KNEE, J.LEFT_ANKLE)
_ARM = (J.LEFT_SHOULDER, J.LEFT_ELBOW, J.LEFT_WRIST)
_SHOULDERS = (J.LEFT_SHOULDER, J.NECK, J.RIGHT_SHOULDER)
_THIGHS = (J.LEFT_KNEE, J.LEFT_HIP, J.PELVIS, J.RIGHT_HIP, J.RIGHT_KNEE)


@_measure(*_TRUNK)
def trunk_left(body: Array) -> Array:
    return toward_deg(_trunk(body), _leftward(body))


@_measure(*_TRUNK)
def trunk_left_of_hips(body: Array) -> Array:
    """The trunk's lean toward the left hip. For twists, in which the shoulders do not show where the body faces."""
    return toward_deg(_trunk(body), _level(_hips(body)))


@_measure(*_TRUNK)
def trunk_forward(body: Array) -> Array:
    return _swing_deg(_trunk(body), UP, _facing(body))


@_measure(*_TRUNK)
def trunk_forward_of_hips(body: Array) -> Array:
    return _swing_deg(_trunk(body), UP, np.cross(_level(_hips(body)), UP))


@_measure(*_TRUNK)
def trunk_to_front_foot(body: Array) -> Array:
    return toward_deg(_trunk(body), _stance(body))


@_measure(*_TRUNK)
def trunk_inside_stance(body: Array) -> Array:
    """The trunk's lean off the line between the feet, toward the front foot's big toe."""
    return toward_deg(_trunk(body), np.cross(_stance(body), UP))


@_measure(*_TRUNK)
def trunk_left_of_legs(body: Array) -> Array:
    """The trunk's bend to the left of the legs' line, for a body lying straight."""
    legs = _line(body, J.PELVIS, J.LEFT_ANKLE) + _line(body, J.PELVIS, J.RIGHT_ANKLE)
    return toward_deg(_trunk(body), np.cross(UP, _level(legs)))


@_measure(*_TRUNK)
def trunk_left_of_shoulders(body: Array) -> Array:
    """The trunk's slant toward the left shoulder, for a lying twist, whose shoulders mark the mat's line."""
    return toward_deg(_trunk(body), _level(_shoulders(body)))


@_measure(J.NECK, J.MID_SPINE, J.PELVIS, J.RIGHT_HIP, J.RIGHT_KNEE, J.RIGHT_ANKLE)
def trunk_above_back_leg(body: Array) -> Array:
    """How far the trunk rises out of the line that the back leg makes."""
    return toward_deg(_trunk(body), UP) - toward_deg(_line(body, J.RIGHT_ANKLE, J.RIGHT_HIP), UP)


@_measure(*_SHOULDERS)
def shoulder_high(body: Array) -> Array:
    return toward_deg(_shoulders(body), UP)


@_measure(*_SHOULDERS)
def chest_down(body: Array) -> Array:
    return toward_deg(_chest(body), -UP)


@_measure(*_SHOULDERS)
def chest_turned_left(body: Array) -> Array:
    trunk = _trunk(body)
    hips = unit(across(_hips(body), trunk))
    return _swing_deg(_shoulders(body), hips, np.cross(trunk, hips))


@_measure(J.LEFT_HIP, J.PELVIS, J.RIGHT_HIP)
def hip_high(body: Array) -> Array:
    return toward_deg(_hips(body), UP)


@_measure(J.LEFT_HIP, J.PELVIS, J.RIGHT_HIP)
def hip_hiked(body: Array) -> Array:
    """How far the hip is drawn up toward its own shoulder."""
    return toward_deg(_hips(body), _trunk(body))


@_measure(*_LEG)
def hips_behind_ankle(body: Array) -> Array:
    return _swing_deg(_line(body, J.LEFT_ANKLE, J.LEFT_HIP), UP, -_facing(body))


@_measure(*_LEG)
def standing_leg_to_head(body: Array) -> Array:
    """The standing leg's lean toward the head, for balances with a level trunk."""
    return toward_deg(_line(body, J.LEFT_ANKLE, J.LEFT_HIP), _level(_trunk(body)))


@_measure(*_LEG)
def lunge_knee_inward(body: Array) -> Array:
    return _knee_inward(body, _stride(body))


@_measure(*_LEG)
def knee_inward(body: Array) -> Array:
    """How far the knee caves in, for feet that point where the hips face."""
    return _knee_inward(body, np.cross(_level(_hips(body)), UP))


@_measure(*_LEG)
def balance_knee_inward(body: Array) -> Array:
    """How far the knee caves in, for balances with a level trunk, whose standing foot points toward the head."""
    return _knee_inward(body, _level(_trunk(body)))


@_measure(J.LEFT_KNEE, J.LEFT_ANKLE)
def lunge_shin_forward(body: Array) -> Array:
    return _swing_deg(_shin(body), UP, _stride(body))


@_measure(J.LEFT_KNEE, J.LEFT_ANKLE)
def shin_forward(body: Array) -> Array:
    return _swing_deg(_shin(body), UP, _facing(body))


@_measure(J.LEFT_ANKLE, J.LEFT_KNEE, J.RIGHT_KNEE, J.RIGHT_ANKLE)
def shin_ahead_of_other(body: Array) -> Array:
    ahead = np.cross(_level(_hips(body)), UP)
    return toward_deg(_shin(body), ahead) - toward_deg(_line(body, J.RIGHT_ANKLE, J.RIGHT_KNEE), ahead)


@_measure(J.RIGHT_ANKLE, J.RIGHT_HEEL, J.LEFT_KNEE)
def foot_from_knee(body: Array) -> Array:
    """How far the raised heel is above or below the standing knee, as an arc of the shin."""
    return np.degrees(abs(_line(body, J.LEFT_KNEE, J.RIGHT_HEEL)[..., 1]) / np.maximum(length(_shin(body)), 1e-9))


@_measure(*_LEG)
def knee_angle(body: Array) -> Array:
    return angle_deg(_thigh(body), _shin(body))


@_measure(J.LEFT_HIP, J.LEFT_KNEE)
def thigh_up(body: Array) -> Array:
    return toward_deg(_thigh(body), UP)


@_measure(J.LEFT_HIP, J.LEFT_KNEE)
def thigh_forward(body: Array) -> Array:
    """The thigh's swing forward from straight down. Kneeling and leaning back from the knees makes it positive."""
    return _swing_deg(_thigh(body), -UP, _facing(body))


@_measure(J.LEFT_HIP, J.LEFT_KNEE)
def thigh_outward(body: Array) -> Array:
    return toward_deg(_thigh(body), _leftward(body))


@_measure(*_THIGHS)
def thighs_apart(body: Array) -> Array:
    return thigh_outward(body) + thigh_outward(body, "right")


@_measure(*_THIGHS)
def thighs_left(body: Array) -> Array:
    return (thigh_outward(body) - thigh_outward(body, "right")) / 2


@_measure(*_THIGHS)
def thigh_above_other(body: Array) -> Array:
    return thigh_up(body) - thigh_up(body, "right")


@_measure(J.NECK, J.HEAD)
def head_forward(body: Array) -> Array:
    """How far the ears are off the trunk's line, toward the chest."""
    return _swing_deg(_neck(body), _trunk(body), _chest(body))


@_measure(J.NECK, J.HEAD)
def head_off_floor(body: Array) -> Array:
    """The slope up from mid-spine to the ears, so that lifted shoulders count too."""
    return toward_deg(_line(body, J.MID_SPINE, J.NECK) + _neck(body), UP)


@_measure(*_ARM)
def elbow_angle(body: Array) -> Array:
    return angle_deg(_line(body, J.LEFT_ELBOW, J.LEFT_SHOULDER), _line(body, J.LEFT_ELBOW, J.LEFT_WRIST))


@_measure(J.LEFT_SHOULDER, J.LEFT_ELBOW)
def elbow_outward(body: Array) -> Array:
    return toward_deg(_line(body, J.LEFT_SHOULDER, J.LEFT_ELBOW), _leftward(body))


@_measure(J.LEFT_SHOULDER, J.LEFT_ELBOW)
def elbow_forward(body: Array) -> Array:
    return _swing_deg(_line(body, J.LEFT_SHOULDER, J.LEFT_ELBOW), -UP, _facing(body))


@_measure(*_ARM)
def wrist_forward(body: Array) -> Array:
    return _swing_deg(_line(body, J.LEFT_SHOULDER, J.LEFT_WRIST), -UP, _facing(body))


@_measure(*_ARM)
def arm_overhead(body: Array) -> Array:
    """The angle of wrist, shoulder and hip: 180 in line, and less with the arm toward the chest."""
    return 180 - _swing_deg(_line(body, J.LEFT_SHOULDER, J.LEFT_WRIST), _trunk(body), _chest(body))


@_measure(*_ARM)
def arm_up(body: Array) -> Array:
    return _reaching(body, toward_deg(_line(body, J.LEFT_SHOULDER, J.LEFT_WRIST), UP))


@_measure(*_ARM)
def arm_behind_shoulders(body: Array) -> Array:
    arm = _line(body, J.LEFT_SHOULDER, J.LEFT_WRIST)
    return _reaching(body, _swing_deg(arm, unit(_shoulders(body)), -_chest(body)))


@_measure(*_ARM)
def arm_toward_head(body: Array) -> Array:
    shoulders = unit(_shoulders(body))
    arm = _line(body, J.LEFT_SHOULDER, J.LEFT_WRIST)
    return _reaching(body, _swing_deg(arm, shoulders, np.cross(_chest(body), shoulders)))


# Measures of range. Each is 0 for a body that has not begun.


@_measure(*_LEG)
def knee_bend(body: Array) -> Array:
    return 180 - knee_angle(body)


@_measure(*_TRUNK, J.LEFT_KNEE)
def hip_fold(body: Array) -> Array:
    return 180 - angle_deg(_trunk(body), _thigh(body))


@_measure(*_TRUNK)
def trunk_tip(body: Array) -> Array:
    return angle_deg(_trunk(body), UP)


@_measure(*_TRUNK)
def chest_lift(body: Array) -> Array:
    return toward_deg(_trunk(body), UP)


@_measure(*_TRUNK)
def hips_lift(body: Array) -> Array:
    return -chest_lift(body)


@_measure(*_SHOULDERS)
def chest_turned_right(body: Array) -> Array:
    return -chest_turned_left(body)
