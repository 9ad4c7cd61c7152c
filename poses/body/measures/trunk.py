"""Measures of the trunk, the hips and the head, from the joints."""

import numpy as np

from poses.body.geometry import UP, across, angle_deg, toward_deg, unit
from poses.body.measures.lines import (
    chest_facing,
    facing,
    foot_line,
    hip_line,
    leftward,
    level,
    line,
    neck_line,
    shoulder_line,
    stance_line,
    swing_deg,
    thigh_line,
    trunk_line,
)
from poses.body.measures.measure import HEAD, SHOULDERS, TRUNK, measure
from poses.body.skeleton import Array
from poses.body.skeleton import Joint as J


@measure(*TRUNK)
def trunk_left(body: Array) -> Array:
    return toward_deg(trunk_line(body), leftward(body))


@measure(*TRUNK)
def trunk_left_of_hips(body: Array) -> Array:
    """The trunk's lean toward the left hip. For twists, in which the shoulders do not show where the body faces."""
    return toward_deg(trunk_line(body), level(hip_line(body)))


@measure(*TRUNK)
def trunk_forward(body: Array) -> Array:
    return swing_deg(trunk_line(body), UP, facing(body))


@measure(*TRUNK)
def trunk_forward_of_hips(body: Array) -> Array:
    return swing_deg(trunk_line(body), UP, np.cross(level(hip_line(body)), UP))


@measure(*TRUNK)
def trunk_to_front_foot(body: Array) -> Array:
    return toward_deg(trunk_line(body), stance_line(body))


@measure(*TRUNK)
def trunk_inside_stance(body: Array) -> Array:
    """The trunk's lean off the line between the feet, toward the front foot's big toe."""
    return toward_deg(trunk_line(body), np.cross(stance_line(body), UP))


@measure(*TRUNK)
def trunk_left_of_legs(body: Array) -> Array:
    """The trunk's bend to the left of the legs' line, for a body lying straight."""
    legs = line(body, J.PELVIS, J.LEFT_ANKLE) + line(body, J.PELVIS, J.RIGHT_ANKLE)
    return toward_deg(trunk_line(body), np.cross(UP, level(legs)))


@measure(*TRUNK)
def trunk_left_of_shoulders(body: Array) -> Array:
    """The trunk's slant toward the left shoulder, for a lying twist, whose shoulders mark the mat's line."""
    return toward_deg(trunk_line(body), level(shoulder_line(body)))


@measure(J.NECK, J.MID_SPINE, J.PELVIS, J.RIGHT_HIP, J.RIGHT_KNEE, J.RIGHT_ANKLE)
def trunk_above_back_leg(body: Array) -> Array:
    """How far the trunk rises out of the line that the back leg makes."""
    return toward_deg(trunk_line(body), UP) - toward_deg(line(body, J.RIGHT_ANKLE, J.RIGHT_HIP), UP)


@measure(*TRUNK)
def trunk_inside_leg(body: Array) -> Array:
    """The trunk's lean off the line of a leg that lies on the floor, toward the other leg."""
    return toward_deg(trunk_line(body), np.cross(level(line(body, J.LEFT_HIP, J.LEFT_ANKLE)), UP))


@measure(*TRUNK, J.LEFT_HIP, J.LEFT_KNEE)
def hips_sag(body: Array) -> Array:
    """How far the body bends down at the hips, out of the line from shoulders to knee."""
    return toward_deg(trunk_line(body), UP) + toward_deg(thigh_line(body), UP)


@measure(*SHOULDERS)
def shoulder_high(body: Array) -> Array:
    return toward_deg(shoulder_line(body), UP)


@measure(*SHOULDERS)
def chest_down(body: Array) -> Array:
    return toward_deg(chest_facing(body), -UP)


@measure(*SHOULDERS)
def chest_turned_left(body: Array) -> Array:
    trunk = trunk_line(body)
    hips = unit(across(hip_line(body), trunk))
    return swing_deg(shoulder_line(body), hips, np.cross(trunk, hips))


@measure(*SHOULDERS)
def chest_turned_from_feet(body: Array) -> Array:
    """How far the chest is turned left of where the toes point, whether or not the hips have turned with it."""
    return -toward_deg(shoulder_line(body), level(foot_line(body) + line(body, J.RIGHT_ANKLE, J.RIGHT_TOE)))


@measure(J.LEFT_HIP, J.PELVIS, J.RIGHT_HIP)
def hips_turned_left(body: Array) -> Array:
    return -chest_turned_left(body)


@measure(J.LEFT_HIP, J.PELVIS, J.RIGHT_HIP)
def hip_high(body: Array) -> Array:
    return toward_deg(hip_line(body), UP)


@measure(J.LEFT_HIP, J.PELVIS, J.RIGHT_HIP)
def hip_hiked(body: Array) -> Array:
    """How far the hip is drawn up toward its own shoulder."""
    return toward_deg(hip_line(body), trunk_line(body))


@measure(J.LEFT_HIP, J.PELVIS, J.RIGHT_HIP)
def hip_ahead(body: Array) -> Array:
    """How far the hips are turned open, away from the front foot."""
    # The feet are on two tracks, so the line between the thighs' own tracks marks the mat.
    ahead = level(line(body, J.LEFT_HIP, J.LEFT_ANKLE) - line(body, J.RIGHT_HIP, J.RIGHT_ANKLE))
    return toward_deg(hip_line(body), ahead)


@measure(J.NECK, J.HEAD)
def head_forward(body: Array) -> Array:
    """How far the ears are off the trunk's line, toward the chest."""
    return swing_deg(neck_line(body), trunk_line(body), chest_facing(body))


@measure(J.NECK, J.HEAD)
def head_off_floor(body: Array) -> Array:
    """The slope up from mid-spine to the ears, so that lifted shoulders count too."""
    return toward_deg(line(body, J.MID_SPINE, J.NECK) + neck_line(body), UP)


@measure(*HEAD)
def head_up(body: Array) -> Array:
    """The slope up from between the shoulders to the ears."""
    return toward_deg(neck_line(body), UP)


@measure(*HEAD, J.LEFT_SHOULDER)
def shoulder_above_head(body: Array) -> Array:
    return toward_deg(line(body, J.NECK, J.LEFT_SHOULDER) - neck_line(body), UP)


# Measures of range. Each is 0 for a body that has not begun.


@measure(*TRUNK, J.LEFT_KNEE)
def hip_fold(body: Array) -> Array:
    return 180 - angle_deg(trunk_line(body), thigh_line(body))


@measure(*TRUNK)
def trunk_tip(body: Array) -> Array:
    return angle_deg(trunk_line(body), UP)


@measure(*TRUNK)
def chest_lift(body: Array) -> Array:
    return toward_deg(trunk_line(body), UP)


@measure(*TRUNK)
def hips_lift(body: Array) -> Array:
    return -chest_lift(body)


@measure(*SHOULDERS)
def chest_turned_right(body: Array) -> Array:
    return -chest_turned_left(body)
