"""Tells whether whoever has come onto the mat is the person who left it. Nothing of this is ever stored."""

from collections import deque
from typing import NamedTuple

import numpy as np

from kiosk.coach.observation import Observation
from kiosk.coach.presence import is_on_mat, is_upright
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
# A top or a pair of legs is another's when its colour is this far off, in the logarithm of each channel.
_OTHER_COLOUR = 0.4
# A change of the light that is the same in every channel counts for this much.
_BRIGHTNESS_WEIGHT = 0.3
_DARKEST_LEVEL = 30.0
_TRUNK = [Joint.LEFT_SHOULDER, Joint.RIGHT_SHOULDER, Joint.LEFT_HIP, Joint.RIGHT_HIP]
_THIGHS = np.array([[Joint.LEFT_HIP, Joint.LEFT_KNEE], [Joint.RIGHT_HIP, Joint.RIGHT_KNEE]])
_LEG_BONES = np.array([[Joint.LEFT_KNEE, Joint.LEFT_ANKLE], [Joint.RIGHT_KNEE, Joint.RIGHT_ANKLE]])
_ARM_BONES = np.array([Joint.LEFT_ELBOW, Joint.RIGHT_ELBOW, Joint.LEFT_WRIST, Joint.RIGHT_WRIST])
# An arm hides the clothes this near to its bones in the picture, as a share of the trunk's length.
_ARM_RADIUS = 0.17
# The hand extends a forearm by this share of its length.
_HAND_SHARE = 0.6
_FEWEST_SPOTS = 4
_TRUNK_SPOTS = np.array(
    [
        np.outer([down, 1 - down], [side, 1 - side]).ravel()
        for down in np.linspace(0.35, 0.75, 5)
        for side in (0.3, 0.5, 0.7)
    ]
)
_THIGH_SPOTS = np.array([[1 - along, along] for along in np.linspace(0.1, 0.5, 7)])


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
        or not skeleton.seen[_TRUNK].sum() >= 3
        or not (legs := skeleton.seen[_LEG_BONES].all(axis=1)).any()
    ):
        return None
    joints, size_m, colours = skeleton.joints, np.nan, np.full((2, 3), np.nan)
    if skeleton.has_depth:
        leg_m = length(joints[_LEG_BONES[legs]] - joints[PARENTS[_LEG_BONES[legs]]]).sum(axis=1).mean()
        size_m = float(leg_m + length(joints[Joint.NECK] - joints[Joint.PELVIS]))
    if pixels is not None and (picture := observation.frame.colour) is not None:
        for row, spots in enumerate((_TRUNK_SPOTS @ pixels[_TRUNK], _THIGH_SPOTS @ pixels[_THIGHS[legs]])):
            x, y = _clear_of_arms(spots.reshape(-1, 2), pixels).astype(int).T
            if len(x) >= _FEWEST_SPOTS:
                colour = picture[y.clip(0, picture.shape[0] - 1), x.clip(0, picture.shape[1] - 1)]
                colours[row] = np.log(np.median(colour, axis=0) + _DARKEST_LEVEL)
    return _Sample(size_m, colours)


def _clear_of_arms(spots: Array, pixels: Array) -> Array:
    """The (n, 2) spots that no arm or hand lies over."""
    starts = pixels[PARENTS[_ARM_BONES]]
    bones = (pixels[_ARM_BONES] - starts) * np.array([1, 1, 1 + _HAND_SHARE, 1 + _HAND_SHARE])[:, None]
    offsets = spots[:, None] - starts
    along = ((offsets * bones).sum(axis=-1) / np.maximum((bones**2).sum(axis=-1), 1)).clip(0, 1)
    trunk_px = length(pixels[_TRUNK[:2]].mean(axis=0) - pixels[_TRUNK[2:]].mean(axis=0))
    return spots[length(offsets - along[..., None] * bones).min(axis=1) > _ARM_RADIUS * trunk_px]


def _differences(newcomer: deque[_Sample], known: deque[_Sample]) -> tuple[float, float]:
    """How far a newcomer is from the known person, in size and in colour.

    Each is a share of the difference that makes another person; 0 where the camera cannot tell.
    """
    (new_sizes, new_colours), (sizes, colours) = (map(np.array, zip(*each, strict=True)) for each in (newcomer, known))
    new_sizes, sizes = new_sizes[~np.isnan(new_sizes)], sizes[~np.isnan(sizes)]
    size = abs(np.log(np.median(new_sizes) / np.median(sizes))) if len(new_sizes) and len(sizes) else 0.0
    apart = new_colours[:, None] - colours
    apart = length(apart - (1 - _BRIGHTNESS_WEIGHT) * apart.mean(axis=-1, keepdims=True))
    nearest = np.nan_to_num(apart, nan=np.inf).min(axis=1)  # (samples, top and thighs)
    typical = np.median(nearest, axis=0)
    return float(size / _OTHER_SIZE), float(typical[np.isfinite(typical)].max(initial=0) / _OTHER_COLOUR)
