"""Which joint a correction asks to move, and which way: what the screen's arrow shows."""

import re
from typing import NamedTuple

import numpy as np

from poses.geometry import UP, length, unit
from poses.skeleton import JOINT_COUNT, Array, Joint
from poses.template import Check

# The first of these words in a cue says what moves: these joints, as far as the check measures them.
_PARTS = {
    "head|chin": ("HEAD", "EAR"),
    "shoulders|chest": ("NECK", "SHOULDER"),
    "shoulder": ("{limb}_SHOULDER",),
    "sit your hips": ("{limb}_KNEE",),
    "hips": ("PELVIS", "HIP"),
    "hip": ("{limb}_HIP",),
    "arms?": ("{limb}_WRIST",),
    "elbows?": ("{limb}_ELBOW",),
    "knees?|thigh|leg": ("{limb}_KNEE",),
    "foot|feet": ("{limb}_ANKLE", "HEEL"),
}
_NUDGE_M, _PLANTED_M = 0.01, 0.12
# A part that turns the measure by less than this share of what the best part does is not what the cue is about.
_TELLING_SHARE = 0.3


class Move(NamedTuple):
    joint: Joint
    direction: Array  # a unit vector in the body's frame


def mending_move(check: Check, joints: Array) -> Move | None:
    """How the part that the cue names can shrink the fault fastest. None if it names no part that can."""
    nudges = _NUDGE_M * np.eye(JOINT_COUNT * 3).reshape(-1, JOINT_COUNT, 3)
    change_deg = check.value_deg(joints + nudges) - check.value_deg(joints - nudges)
    pulls = -check.sign * np.nan_to_num(change_deg).reshape(JOINT_COUNT, 3)
    sentence = (check.say or "").lower()
    mentions = [
        (found.start(), names) for words, names in _PARTS.items() if (found := re.search(rf"\b({words})\b", sentence))
    ]
    if not mentions:
        return None
    endings = tuple(name.format(limb=check.limb.upper()) for name in min(mentions)[1])
    part = [joint for joint in Joint if joint.name.endswith(endings)]
    pull = pulls[part].sum(axis=0)
    if length(pull) <= _TELLING_SHARE * length(pulls).max():
        return None
    lit = [joint for joint in part if joint in check.joints]
    joint = min(lit, key=lambda joint: (joint > Joint.HEAD, -length(pulls[joint])), default=None)
    if joint is None or (joint.name.endswith("WRIST") and joints[joint, 1] - joints[:, 1].min() < _PLANTED_M):
        return None
    # A foot on the knee could leave it either way, and the arrow must go the way that the words do.
    told_down = re.search(r"\b(lower your|down to)\b", sentence) and unit(pull)[1] > 0
    return Move(joint, -UP if told_down else unit(pull))
