"""Measures of the arms."""

import numpy as np

from poses.body.geometry import UP, angle_deg, dot, length, toward_deg, unit
from poses.body.measures.lines import (
    chest_facing,
    facing,
    leftward,
    level,
    line,
    shin_line,
    shoulder_line,
    swing_deg,
    trunk_line,
)
from poses.body.measures.measure import ARM, measure
from poses.body.skeleton import Array
from poses.body.skeleton import Joint as J

# The middle of the palm is this many forearms past the wrist.
_PALM_FOREARMS = 0.2


@measure(*ARM)
def elbow_angle(body: Array) -> Array:
    return angle_deg(line(body, J.LEFT_ELBOW, J.LEFT_SHOULDER), line(body, J.LEFT_ELBOW, J.LEFT_WRIST))


@measure(J.LEFT_SHOULDER, J.LEFT_ELBOW)
def elbow_outward(body: Array) -> Array:
    return toward_deg(line(body, J.LEFT_SHOULDER, J.LEFT_ELBOW), leftward(body))


@measure(J.LEFT_SHOULDER, J.LEFT_ELBOW)
def elbow_forward(body: Array) -> Array:
    return swing_deg(line(body, J.LEFT_SHOULDER, J.LEFT_ELBOW), -UP, facing(body))


@measure(J.LEFT_SHOULDER, J.LEFT_ELBOW)
def elbow_up(body: Array) -> Array:
    return toward_deg(line(body, J.LEFT_SHOULDER, J.LEFT_ELBOW), UP)


@measure(J.LEFT_SHOULDER, J.LEFT_ELBOW)
def elbow_toward_head(body: Array) -> Array:
    """The upper arm's slant from straight down, for a body that lies on its side."""
    return swing_deg(line(body, J.LEFT_SHOULDER, J.LEFT_ELBOW), -UP, level(trunk_line(body)))


@measure(*ARM)
def wrist_forward(body: Array) -> Array:
    return swing_deg(line(body, J.LEFT_SHOULDER, J.LEFT_WRIST), -UP, facing(body))


@measure(*ARM)
def arm_overhead(body: Array) -> Array:
    """The angle of wrist, shoulder and hip: 180 in line, and less with the arm toward the chest."""
    return 180 - swing_deg(line(body, J.LEFT_SHOULDER, J.LEFT_WRIST), trunk_line(body), chest_facing(body))


@measure(*ARM)
def arm_up(body: Array) -> Array:
    return toward_deg(line(body, J.LEFT_SHOULDER, J.LEFT_WRIST), UP)


@measure(*ARM)
def arm_outward(body: Array) -> Array:
    return toward_deg(line(body, J.LEFT_SHOULDER, J.LEFT_WRIST), shoulder_line(body))


@measure(*ARM)
def arm_behind_shoulders(body: Array) -> Array:
    return -toward_deg(line(body, J.LEFT_SHOULDER, J.LEFT_WRIST), chest_facing(body))


@measure(*ARM)
def arm_toward_head(body: Array) -> Array:
    shoulders = unit(shoulder_line(body))
    arm = line(body, J.LEFT_SHOULDER, J.LEFT_WRIST)
    return swing_deg(arm, shoulders, np.cross(chest_facing(body), shoulders))


@measure(J.LEFT_ELBOW, J.LEFT_WRIST, J.RIGHT_WRIST, J.RIGHT_ELBOW)
def arms_folded(body: Array) -> Array:
    """How far the wrists have passed each other, as an arc of the shoulders' width."""
    shoulders = shoulder_line(body)
    return np.degrees(
        dot(line(body, J.LEFT_WRIST, J.RIGHT_WRIST), shoulders) / np.maximum(dot(shoulders, shoulders), 1e-9)
    )


@measure(J.LEFT_ELBOW, J.LEFT_WRIST, J.LEFT_KNEE)
def hand_from_knee(body: Array) -> Array:
    """How far the palm is from the knee, as an arc of the shin."""
    palm = body[..., J.LEFT_WRIST, :] + _PALM_FOREARMS * line(body, J.LEFT_ELBOW, J.LEFT_WRIST)
    return np.degrees(length(palm - body[..., J.LEFT_KNEE, :]) / np.maximum(length(shin_line(body)), 1e-9))
