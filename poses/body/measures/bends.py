"""Measures of the back's curve, the head and the shoulders, from the details."""

import numpy as np

from poses.body.details import Detail
from poses.body.geometry import UP, toward_deg
from poses.body.measures.lines import (
    chest_facing,
    facing,
    line,
    swing_deg,
    trunk_line,
)
from poses.body.measures.measure import HEAD, SHOULDERS, TRUNK, detail_measure
from poses.body.rig import collar_lift_rad
from poses.body.skeleton import Array
from poses.body.skeleton import Joint as J

# An adult's collar bone, by which a shoulder's height becomes an angle.
_COLLAR_CM = 15.0
# A fold may bow the back by this share of what it tips the trunk.
_BOW_A_FOLD = 0.32


def _spine_behind(body: Array) -> Array:
    return -toward_deg(
        line(body, J.PELVIS, J.MID_SPINE) + line(body, J.NECK, J.MID_SPINE) + trunk_line(body), chest_facing(body)
    )


def _nose_down(body: Array) -> Array:
    return -toward_deg(line(body, J.NECK, J.HEAD), trunk_line(body))


def _shoulder_up(body: Array) -> Array:
    return toward_deg(line(body, J.NECK, J.LEFT_SHOULDER), trunk_line(body))


@detail_measure(TRUNK, grows_with=_spine_behind)
def back_bow(body: Array, details: Array) -> Array:
    """How far the back is rounded. It is negative when arched."""
    return details[..., Detail.BACK_FORWARD_DEG]


@detail_measure(TRUNK, grows_with=_spine_behind)
def lower_back_bow(body: Array, details: Array) -> Array:
    return details[..., Detail.LOWER_BACK_FORWARD_DEG]


@detail_measure(TRUNK, grows_with=_spine_behind)
def back_bow_past_hinge(body: Array, details: Array) -> Array:
    """How much more the back is rounded than a fold from the hips explains."""
    fold_deg = (swing_deg(trunk_line(body), UP, facing(body)) + 90) % 360 - 90
    return details[..., Detail.BACK_FORWARD_DEG] - _BOW_A_FOLD * fold_deg


@detail_measure(TRUNK)
def waist_hinge(body: Array, details: Array) -> Array:
    """How much more of a back bend is in the lower back than in the upper."""
    return details[..., Detail.UPPER_BACK_FORWARD_DEG] - details[..., Detail.LOWER_BACK_FORWARD_DEG]


@detail_measure(TRUNK)
def back_left(body: Array, details: Array) -> Array:
    return details[..., Detail.BACK_LEFT_DEG]


@detail_measure(HEAD, grows_with=_nose_down)
def head_nod(body: Array, details: Array) -> Array:
    """How far the face is tipped down, against the chest."""
    return details[..., Detail.HEAD_FORWARD_DEG]


@detail_measure(HEAD)
def head_left(body: Array, details: Array) -> Array:
    return details[..., Detail.HEAD_LEFT_DEG]


@detail_measure(HEAD)
def head_turned_left(body: Array, details: Array) -> Array:
    return details[..., Detail.HEAD_TURNED_LEFT_DEG]


@detail_measure((J.NECK, J.LEFT_SHOULDER), grows_with=_shoulder_up)
def shoulder_shrug(body: Array, details: Array) -> Array:
    """How far the collar bone is lifted beyond what the arm's height needs."""
    arm_rad = np.radians(toward_deg(line(body, J.LEFT_SHOULDER, J.LEFT_ELBOW), trunk_line(body)))
    return np.degrees(details[..., Detail.LEFT_SHOULDER_UP_CM] / _COLLAR_CM - collar_lift_rad(arm_rad))


@detail_measure(SHOULDERS, grows_with=_shoulder_up)
def shoulders_shrug(body: Array, details: Array) -> Array:
    return (shoulder_shrug(body, "left", details) + shoulder_shrug(body, "right", details)) / 2
