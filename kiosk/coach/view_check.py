"""Withholds what a colour camera cannot judge: a member who is too far away, or a picture that is on its side."""

from dataclasses import replace
from enum import Enum, auto

import numpy as np

from kiosk.coach.observation import Observation
from kiosk.coach.presence import is_upright
from kiosk.coach.sentence_names import Line
from kiosk.tracking.placement import is_too_small
from poses.body.geometry import UP, angle_deg, length
from poses.body.skeleton import Array, Joint, Skeleton
from poses.recognition.naming import Namer

_QUARTER_TURN = np.array([[0, 1, 0], [-1, 0, 0], [0, 0, 1]])
# Often enough to decide before a pose is first named.
_LOOK_EVERY_S = 0.25
# Once the picture is known to be upright, only a knock can change that.
_UPRIGHT_LOOK_EVERY_S = 1.0
# One look may catch the member in the middle of a move.
_LOOKS_NEEDED = 3
# A body within this of a template is in its pose.
_FITS_DEG = 16.0
# A body that is further than this from every template is in no pose.
_MISFITS_DEG = 17.0
# One way up is right when it leaves less than this share of the angle that the other leaves.
_BETTER_SHARE = 0.6
# This share leaves no doubt, in a body that is on its feet once it is turned.
_FAR_BETTER_SHARE = 0.45
# A lying trunk is within this of level.
_LEVEL_DEG = 30.0
# A lying trunk is within this many of its lengths of the body's lowest joint.
_ON_THE_FLOOR = 0.6
# A body with both legs within this of its trunk's line may be lying at any slant, as a high camera sees it.
_STRAIGHT_DEG = 28.0
# A lying member is mostly further down the picture than this. Someone standing in a turned picture is at its middle.
_FLOOR_SHARE = 0.58


class _Sign(Enum):
    """What one body says of the picture."""

    NONE = auto()
    UPRIGHT = auto()
    SIDEWAYS = auto()
    SURELY_SIDEWAYS = auto()


class ViewCheck:
    """Takes the readings out of observations that must not be named or graded, and says why.

    A picture is on its side when the body in it fits no pose as it is, and fits one well after a quarter turn.
    """

    def __init__(self, namer: Namer) -> None:
        self._namer, self._verdict = namer, _Sign.NONE
        self._sign, self._looks, self._looked_s = _Sign.NONE, 0, float("-inf")

    def __call__(self, observation: Observation) -> Observation:
        skeleton, pixels, size = observation.skeleton, observation.pixels, observation.frame.size
        if skeleton is None or skeleton.has_depth or pixels is None or size is None:
            return observation
        down = pixels[Joint.MID_SPINE, 1] / size[1]
        if observation.of_photo:
            problem = Line.SIDEWAYS if self._sign_of(skeleton, down) is _Sign.SURELY_SIDEWAYS else None
        elif is_too_small(pixels, size):
            problem = Line.FAR
        else:
            self._look(skeleton, down)
            problem = Line.SIDEWAYS if self._verdict is _Sign.SIDEWAYS else None
        return replace(observation, readings=(), of_photo=None, problem=problem) if problem else observation

    def _look(self, skeleton: Skeleton, down: float) -> None:
        wait_s = _UPRIGHT_LOOK_EVERY_S if self._verdict is _Sign.UPRIGHT else _LOOK_EVERY_S
        is_in_doubt = self._sign is _Sign.SIDEWAYS
        if skeleton.time_s - self._looked_s < (_LOOK_EVERY_S if is_in_doubt else wait_s) or not skeleton.seen.any():
            return
        sign = self._sign_of(skeleton, down)
        if sign is _Sign.SURELY_SIDEWAYS:
            sign = _Sign.SIDEWAYS
        elif sign is _Sign.SIDEWAYS and self._verdict is _Sign.UPRIGHT:
            sign = _Sign.NONE  # a pose that has no template can look like another one turned
        self._looks = self._looks + 1 if sign is self._sign else 1
        self._sign, self._looked_s = sign, skeleton.time_s
        if sign is not _Sign.NONE and self._looks >= _LOOKS_NEEDED:
            self._verdict = sign

    def _sign_of(self, skeleton: Skeleton, down: float) -> _Sign:
        """`down` is how far down the picture the trunk is, from 0 to 1."""
        as_is_deg = self._namer.nearest_deg(skeleton)
        if as_is_deg < _MISFITS_DEG and self._verdict is _Sign.UPRIGHT:
            return _Sign.NONE
        turns = [replace(skeleton, joints=skeleton.joints @ turn) for turn in (_QUARTER_TURN, _QUARTER_TURN.T)]
        turned_deg, turned = min(((self._namer.nearest_deg(each), each) for each in turns), key=lambda pair: pair[0])
        if as_is_deg < min(_FITS_DEG, _BETTER_SHARE * turned_deg):
            return _Sign.UPRIGHT
        if as_is_deg < _MISFITS_DEG or turned_deg > min(_FITS_DEG, _BETTER_SHARE * as_is_deg):
            return _Sign.NONE
        is_on_its_feet = is_upright(turned.joints)
        if _could_be_lying(skeleton.joints):
            return _Sign.SIDEWAYS if is_on_its_feet and down < _FLOOR_SHARE else _Sign.NONE
        is_sure = is_on_its_feet and turned_deg < _FAR_BETTER_SHARE * as_is_deg
        return _Sign.SURELY_SIDEWAYS if is_sure else _Sign.SIDEWAYS


def _could_be_lying(joints: Array) -> bool:
    trunk = joints[Joint.NECK] - joints[Joint.PELVIS]
    height = joints[Joint.MID_SPINE, 1] - joints[:, 1].min()
    legs = joints[Joint.PELVIS] - joints[[Joint.LEFT_ANKLE, Joint.RIGHT_ANKLE]]
    if angle_deg(legs[:, :2], trunk[:2]).max() < _STRAIGHT_DEG:
        return True
    return bool(abs(angle_deg(trunk, UP) - 90) < _LEVEL_DEG and height < _ON_THE_FLOOR * length(trunk))
