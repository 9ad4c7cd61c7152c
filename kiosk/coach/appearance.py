"""Tells whether whoever has come onto the mat is the person who left it. Nothing of this is ever stored."""

from collections import deque
from typing import NamedTuple

import numpy as np

from kiosk.coach.observation import Observation
from kiosk.coach.presence import is_on_mat, is_upright
from kiosk.tracking.clothes import TRUNK, clothes_colours, clothes_difference
from poses.body.geometry import length
from poses.body.skeleton import PARENTS, Array, Joint

_SAMPLE_EVERY_S = 0.2
# What is remembered is spread over the last minutes, so that it covers many poses and both sides of a top.
_REMEMBER_EVERY_S = 1.0
_REMEMBERED = 240
# After the mat has been empty for this long, whoever comes is judged on a few samples.
_GAP_S = 0.8
_FEW_SAMPLES = 5
# With no gap a swap is less likely, and a false alarm would break into a pose, so more samples are needed.
_MANY_SAMPLES = 10
# With no gap, the difference must also be this many times the usual threshold.
_MARGIN_WITH_NO_GAP = 1.5
# With depth, one person's size reads up to 6% differently from pose to pose, so more than this is another body.
_OTHER_SIZE = 0.07
_LEG_BONES = np.array([[Joint.LEFT_KNEE, Joint.LEFT_ANKLE], [Joint.RIGHT_KNEE, Joint.RIGHT_ANKLE]])


class _Sample(NamedTuple):
    size_m: float  # of trunk and leg together; NaN without depth
    colours: Array  # (2, 3): the logarithm of the top's and the thighs' RGB; NaN where the picture does not show it


class Appearance:
    """Learns one person's size and clothes, and compares whoever is on the mat with them.

    Only someone on their feet is judged. Anyone who takes over the mat walks onto it, and a folded body reads poorly.
    """

    def __init__(self) -> None:
        self.is_someone_else = False
        self._known: deque[_Sample] = deque(maxlen=_REMEMBERED)
        self._recent: deque[_Sample] = deque(maxlen=_MANY_SAMPLES)
        self._is_after_gap = False
        self._seen_s = self._sampled_s = self._remembered_s = float("-inf")

    @property
    def knows_someone(self) -> bool:
        return bool(self._known)

    def see(self, observation: Observation, may_learn: bool = True) -> None:
        """Compare whoever is on the mat with the known person.

        If nobody is known yet, `may_learn` lets them be learnt.
        """
        now_s, skeleton = observation.time_s, observation.skeleton
        if self.is_someone_else or not (skeleton and is_on_mat(observation) and skeleton.confidence.any()):
            return
        if self._known and now_s - self._seen_s >= _GAP_S:
            self._is_after_gap = True
            self._recent.clear()
        self._seen_s = now_s
        if now_s - self._sampled_s < _SAMPLE_EVERY_S - 1e-3 or (sample := _sample(observation)) is None:
            return
        self._sampled_s = now_s
        if len(self._known) < _FEW_SAMPLES and not self._is_after_gap:
            self._known.extend([sample] if may_learn else [])
        elif is_upright(skeleton.joints):
            self._judge(sample, now_s)
        elif not self._is_after_gap:
            self._learn(sample, now_s)

    def _judge(self, sample: _Sample, now_s: float) -> None:
        self._recent.append(sample)
        needed, margin = (_FEW_SAMPLES, 1.0) if self._is_after_gap else (_MANY_SAMPLES, _MARGIN_WITH_NO_GAP)
        if len(self._recent) >= needed:
            self.is_someone_else, self._is_after_gap = max(_differences(self._recent, self._known)) > margin, False
            self._learn(self._recent[0], now_s)  # the oldest, since the newest may be a stranger's first

    def _learn(self, sample: _Sample, now_s: float) -> None:
        if now_s - self._remembered_s >= _REMEMBER_EVERY_S:
            self._known.append(sample)
            self._remembered_s = now_s


def _sample(observation: Observation) -> _Sample | None:
    """Measure the body's size and the colours of its clothes. None unless the trunk and a whole leg are seen."""
    skeleton, pixels = observation.skeleton, observation.pixels
    if (
        skeleton is None
        or not skeleton.seen[TRUNK].sum() >= 3
        or not (legs := skeleton.seen[_LEG_BONES].all(axis=1)).any()
    ):
        return None
    joints, size_m, colours = skeleton.joints, np.nan, np.full((2, 3), np.nan)
    if skeleton.has_depth:
        leg_m = length(joints[_LEG_BONES[legs]] - joints[PARENTS[_LEG_BONES[legs]]]).sum(axis=1).mean()
        size_m = float(leg_m + length(joints[Joint.NECK] - joints[Joint.PELVIS]))
    if pixels is not None and (picture := observation.frame.colour) is not None:
        colours = clothes_colours(picture, pixels, legs)
    return _Sample(size_m, colours)


def _differences(newcomer: deque[_Sample], known: deque[_Sample]) -> tuple[float, float]:
    """How far a newcomer is from the known person, in size and in colour.

    Each is a share of the difference that makes another person; 0 where the camera cannot tell.
    """
    (new_sizes, new_colours), (sizes, colours) = (map(np.array, zip(*each, strict=True)) for each in (newcomer, known))
    new_sizes, sizes = new_sizes[~np.isnan(new_sizes)], sizes[~np.isnan(sizes)]
    size = abs(np.log(np.median(new_sizes) / np.median(sizes))) if len(new_sizes) and len(sizes) else 0.0
    return float(size / _OTHER_SIZE), clothes_difference(new_colours, colours)
