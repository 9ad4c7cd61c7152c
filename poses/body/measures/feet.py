"""Measures of the feet."""

import numpy as np

from poses.body.geometry import UP, length, toward_deg
from poses.body.measures.lines import (
    foot_line,
    hip_line,
    level,
    line,
    shin_line,
    stance_line,
    swing_deg,
    thigh_line,
    trunk_line,
)
from poses.body.measures.measure import FOOT, measure
from poses.body.skeleton import Array
from poses.body.skeleton import Joint as J


@measure(J.RIGHT_ANKLE, J.RIGHT_HEEL, J.LEFT_KNEE)
def foot_from_knee(body: Array) -> Array:
    """How far the raised heel is above or below the standing knee, as an arc of the shin."""
    return np.degrees(abs(line(body, J.LEFT_KNEE, J.RIGHT_HEEL)[..., 1]) / np.maximum(length(shin_line(body)), 1e-9))


@measure(*FOOT)
def foot_out(body: Array) -> Array:
    """How far the toes point along the line of the hips."""
    return toward_deg(foot_line(body), hip_line(body))


@measure(*FOOT)
def foot_rolled_out(body: Array) -> Array:
    """How far the toes fall outward from upright, for a leg that lies on the floor."""
    return toward_deg(foot_line(body), np.cross(UP, level(line(body, J.LEFT_HIP, J.LEFT_ANKLE))))


@measure(*FOOT)
def foot_off_stance(body: Array) -> Array:
    """How far the back foot is turned out from the line toward the front one."""
    ahead = -stance_line(body)
    return swing_deg(foot_line(body), ahead, np.cross(UP, ahead))


@measure(*FOOT)
def standing_foot_inward(body: Array) -> Array:
    """How far the toes turn in, for balances with a level trunk, whose standing foot points toward the head."""
    ahead = level(trunk_line(body))
    return swing_deg(foot_line(body), ahead, np.cross(ahead, UP))


@measure(*FOOT)
def foot_sickle(body: Array) -> Array:
    """How far the foot curls inward, out of the plane of a bent leg."""
    return toward_deg(foot_line(body), np.cross(thigh_line(body), shin_line(body)))
