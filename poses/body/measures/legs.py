"""Measures of the legs."""

import numpy as np

from poses.body.geometry import UP, across, angle_deg, toward_deg, unit
from poses.body.measures.lines import (
    facing,
    foot_line,
    hip_line,
    leftward,
    level,
    line,
    shin_line,
    stance_line,
    swing_deg,
    thigh_line,
    trunk_line,
)
from poses.body.measures.measure import LEG, THIGHS, measure
from poses.body.skeleton import Array
from poses.body.skeleton import Joint as J

# No knee goes further back. One that seems to is bent, over a foot that is on tiptoe or was not made out.
_MOST_PAST_STRAIGHT_DEG = 40.0


def _stride(body: Array) -> Array:
    """The level direction in which the front leg lunges. The foot shows it when the hip is over the ankle."""
    return level(line(body, J.LEFT_HIP, J.LEFT_ANKLE) + foot_line(body))


def _knee_inward(body: Array, heading: Array) -> Array:
    """The shin's tip out of the plane that holds hip, ankle and `heading`."""
    return toward_deg(shin_line(body), np.cross(heading, line(body, J.LEFT_ANKLE, J.LEFT_HIP)))


@measure(*LEG)
def hips_behind_ankle(body: Array) -> Array:
    return swing_deg(line(body, J.LEFT_ANKLE, J.LEFT_HIP), UP, -facing(body))


@measure(*LEG)
def standing_leg_to_head(body: Array) -> Array:
    """The standing leg's lean toward the head, for balances with a level trunk."""
    return toward_deg(line(body, J.LEFT_ANKLE, J.LEFT_HIP), level(trunk_line(body)))


@measure(*LEG)
def lunge_knee_inward(body: Array) -> Array:
    return _knee_inward(body, _stride(body))


@measure(*LEG)
def knee_inward(body: Array) -> Array:
    """How far the knee caves in, for feet that point where the hips face."""
    return _knee_inward(body, np.cross(level(hip_line(body)), UP))


@measure(*LEG)
def balance_knee_inward(body: Array) -> Array:
    """How far the knee caves in, for balances with a level trunk, whose standing foot points toward the head."""
    return _knee_inward(body, level(trunk_line(body)))


@measure(*LEG)
def knee_inside_foot(body: Array) -> Array:
    """How far the shin tips toward the big toe's side of the foot, for squats."""
    return toward_deg(shin_line(body), np.cross(level(foot_line(body)), UP))


@measure(*LEG)
def knee_inside_leg(body: Array) -> Array:
    """How far the knee caves in, for a leg at any slant. It goes by the foot alone, so it suits any pose."""
    return _knee_inward(body, level(foot_line(body)))


@measure(J.LEFT_KNEE, J.LEFT_ANKLE)
def lunge_shin_forward(body: Array) -> Array:
    return swing_deg(shin_line(body), UP, stance_line(body))


@measure(J.LEFT_KNEE, J.LEFT_ANKLE)
def shin_forward(body: Array) -> Array:
    return swing_deg(shin_line(body), UP, facing(body))


@measure(J.LEFT_ANKLE, J.LEFT_KNEE, J.RIGHT_KNEE, J.RIGHT_ANKLE)
def shin_ahead_of_other(body: Array) -> Array:
    ahead = np.cross(level(hip_line(body)), UP)
    return toward_deg(shin_line(body), ahead) - toward_deg(line(body, J.RIGHT_ANKLE, J.RIGHT_KNEE), ahead)


@measure(J.LEFT_KNEE, J.LEFT_ANKLE)
def shin_up(body: Array) -> Array:
    """How far the foot is raised above the knee."""
    return toward_deg(-shin_line(body), UP)


@measure(*LEG)
def knee_angle(body: Array) -> Array:
    return angle_deg(thigh_line(body), shin_line(body))


@measure(*LEG)
def knee_bend(body: Array) -> Array:
    return 180 - knee_angle(body)


@measure(*LEG)
def knee_bend_in_profile(body: Array) -> Array:
    """The knee's bend as it looks from the side, for a leg that is not turned out. A webcam can judge it."""
    hips = unit(hip_line(body))
    thigh = unit(across(thigh_line(body), hips))
    return swing_deg(-shin_line(body), thigh, np.cross(hips, thigh))


@measure(*LEG)
def knee_past_straight(body: Array) -> Array:
    """How far the knee is pushed back, away from the toes. It is negative for a bent knee."""
    leg = unit(line(body, J.LEFT_HIP, J.LEFT_ANKLE))
    ahead = unit(across(foot_line(body), leg))
    past_deg = swing_deg(-shin_line(body), leg, ahead) - swing_deg(thigh_line(body), leg, ahead)
    return np.where(past_deg > _MOST_PAST_STRAIGHT_DEG, -past_deg, past_deg)


@measure(*LEG)
def leg_up(body: Array) -> Array:
    return toward_deg(line(body, J.LEFT_HIP, J.LEFT_ANKLE), UP)


@measure(*LEG)
def leg_from_trunk(body: Array) -> Array:
    """The angle at the hip between shoulders and ankle, which a bent knee does not change."""
    return angle_deg(trunk_line(body), line(body, J.LEFT_HIP, J.LEFT_ANKLE))


@measure(J.LEFT_HIP, J.LEFT_KNEE)
def thigh_up(body: Array) -> Array:
    return toward_deg(thigh_line(body), UP)


@measure(J.LEFT_HIP, J.LEFT_KNEE)
def thigh_forward(body: Array) -> Array:
    """The thigh's swing forward from straight down. Kneeling and leaning back from the knees makes it positive."""
    return swing_deg(thigh_line(body), -UP, facing(body))


@measure(J.LEFT_HIP, J.LEFT_KNEE)
def thigh_outward(body: Array) -> Array:
    return toward_deg(thigh_line(body), leftward(body))


@measure(*THIGHS)
def thighs_apart(body: Array) -> Array:
    return thigh_outward(body) + thigh_outward(body, "right")


@measure(*THIGHS)
def thighs_left(body: Array) -> Array:
    return (thigh_outward(body) - thigh_outward(body, "right")) / 2


@measure(*THIGHS)
def thigh_above_other(body: Array) -> Array:
    return thigh_up(body) - thigh_up(body, "right")
