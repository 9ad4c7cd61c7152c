"""Turns frames into one member's skeletons. It decides when the networks run, and keeps to one person."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import partial

import numpy as np

from gcn.recogniser import Network
from kiosk.capture.frame import Frame, Source
from kiosk.tracking.change_detector import ChangeDetector
from kiosk.tracking.colour_follower import ColourFollower, detection_in_colour
from kiosk.tracking.depth_follower import DepthFollower
from kiosk.tracking.detail_reader import DetailReader
from kiosk.tracking.follower import Detection, Follower
from kiosk.tracking.landmarker import Landmarker
from kiosk.tracking.search import QUARTER_TURNS, consensus, search_photo
from kiosk.tracking.search_schedule import SearchSchedule
from poses.body.geometry import length
from poses.body.skeleton import Array, Skeleton
from poses.body.smoothing import Smoother

# Even in a picture that has not changed, the networks run this often, so a slow drift is caught.
_LONGEST_SKIP_S = 0.3
# In a changing picture, the networks wait until the fastest joints would cover this share of the crop (about 3 cm).
_SMALL_MOVE = 0.015
# A tick of the recogniser: the longest wait in a slow move, and the time between comparisons of a still picture.
_SLOW_SKIP_S = 0.095
# The networks run no more often than this, so slow-motion video is tracked as if at 30 fps.
_SHORTEST_SKIP_S = 0.028
# The last skeleton stands in, marked as unseen, for this long after a loss.
_LOST_S = 0.4
# Behind a passer-by, the last skeleton stands in for this long.
_BLOCKED_S = 4.0
# A rival who moves more than this share of their crop between two rechecks is passing by.
_RIVAL_STAYS = 0.2


class _State(Enum):
    EMPTY = auto()  # nobody is there
    FOLLOWING = auto()  # the last look found the member
    BLOCKED = auto()  # someone is passing in front of them
    LOST = auto()  # the last look did not find them, but they were there a moment ago


@dataclass(frozen=True, eq=False)
class TrackedBody:
    skeleton: Skeleton
    pixels: Array | None  # (joints, 2) in the colour picture
    replaces_poster: bool = False  # whoever was followed until this frame has turned out to be a picture


@dataclass(frozen=True, eq=False)
class TrackingNetworks:
    landmarker: Landmarker
    body_fit: Network
    details: Network


def track(source: Source, networks: TrackingNetworks) -> Iterator[tuple[Frame, TrackedBody | None]]:
    """Each frame with the member's body in it, or None when nobody is seen."""
    tracker = partial(_track_still, networks) if source.still else Tracker(networks)
    return ((frame, tracker(frame)) for frame in source)


def _track_still(networks: TrackingNetworks, frame: Frame) -> TrackedBody | None:
    if (picture := frame.colour) is None:
        return None
    if frame.depth and frame.depth.image_mm is not None:
        found = DepthFollower(networks.landmarker, networks.body_fit).find(frame, picture, None, QUARTER_TURNS)
    else:
        candidates = search_photo(networks.landmarker, picture)
        found = detection_in_colour(consensus(candidates), frame.time_s) if candidates else None
    if found is None:
        return None
    return TrackedBody(DetailReader(networks.details)(found.skeleton, found.cut_trunk), found.pixels)


class Tracker:
    """Follows one member through one source's frames."""

    def __init__(self, networks: TrackingNetworks) -> None:
        self._in_colour = ColourFollower(networks.landmarker)
        self._with_depth = DepthFollower(networks.landmarker, networks.body_fit)
        self._details = DetailReader(networks.details)
        self._follower: Follower = self._in_colour
        self._state, self._schedule, self._smoother = _State.EMPTY, SearchSchedule(), Smoother()
        self._last: Detection | None = None  # None only while the room is empty
        self._change: ChangeDetector | None = None  # of the picture around them, when they were last found
        self._seen_s = self._blocked_s = self._next_look_s = float("-inf")
        self._rival: Detection | None = None  # someone else whom the last recheck preferred

    def __call__(self, frame: Frame) -> TrackedBody | None:
        if frame.skeleton is not None:
            return TrackedBody(self._smoother(frame.skeleton)[0], None)
        now_s, is_whole = frame.time_s, self._process(frame)
        unseen_s = now_s - self._seen_s
        if unseen_s > _BLOCKED_S or min(unseen_s, now_s - self._blocked_s) > _LOST_S:
            self._forget()
        if self._last is None:
            return None
        skeleton, order = self._smoother(replace(self._last.skeleton, time_s=now_s))
        if is_whole and self._state is not _State.FOLLOWING:
            skeleton = replace(skeleton, confidence=skeleton.confidence * 0, details=None)
        is_new = self._last.skeleton.time_s == now_s
        return TrackedBody(skeleton, self._last.pixels[order], is_new and self._last.replaces_poster)

    def _process(self, frame: Frame) -> bool:
        """Look at the frame, or skip it undecoded. Returns false for one that has lost its picture or its depth."""
        if frame.picture is None or (frame.depth and frame.depth.image_mm is None):
            return False
        is_following, is_blocked = self._state is _State.FOLLOWING, self._state is _State.BLOCKED
        if frame.time_s < self._next_look_s and (is_following or is_blocked or self._schedule.waits_for_change):
            self._seen_s = frame.time_s if is_following else self._seen_s
        elif (picture := frame.colour) is not None:
            self._look(frame, picture)
        else:
            return False
        return True

    def _look(self, frame: Frame, picture: Array) -> None:
        follower, now_s = self._with_depth if frame.depth else self._in_colour, frame.time_s
        if follower is not self._follower:  # staff may switch to another camera
            self._follower = follower
            self._forget()
        last, self._next_look_s = self._last, now_s + _SLOW_SKIP_S
        if (
            self._state is _State.FOLLOWING
            and self._change
            and not self._change.is_due(picture, now_s, _LONGEST_SKIP_S)
        ):
            self._seen_s = now_s
        elif last and follower.is_blocked(frame, last):
            self._state, self._blocked_s = _State.BLOCKED, now_s
        else:
            self._follow_or_search(frame, picture)

    def _follow_or_search(self, frame: Frame, picture: Array) -> None:
        in_place = self._last and self._follower.follow(frame, picture, self._last)
        if in_place and in_place.same_person:
            self._follow(self._rechecked(frame, picture, in_place), picture, frame.time_s)
            return
        self._rival = None
        if found := self._search(frame, picture):
            self._follow(found, picture, frame.time_s)
        elif in_place:
            self._state, self._blocked_s = _State.BLOCKED, frame.time_s
        elif self._last:
            self._state = _State.LOST

    def _follow(self, found: Detection, picture: Array, now_s: float) -> None:
        self._schedule.reset()
        if not found.same_person:
            self._smoother = Smoother()
            self._details.forget()
        found = replace(found, skeleton=self._details(found.skeleton, found.cut_trunk))
        self._next_look_s = now_s + max(_can_wait_s(self._last, found) if self._last else 0, _SHORTEST_SKIP_S)
        self._state, self._last, self._seen_s = _State.FOLLOWING, found, now_s
        self._change = ChangeDetector(picture, now_s, found.pixels)

    def _forget(self) -> None:
        self._state, self._last, self._rival = _State.EMPTY, None, None

    def _search(self, frame: Frame, picture: Array) -> Detection | None:
        find = partial(self._follower.find, frame, picture, self._last)
        found = self._schedule.search(find, picture, frame.time_s, is_empty=self._state is _State.EMPTY)
        # A stranger does not take over from a member who was behind them a moment ago.
        was_blocked = self._last and frame.time_s - self._blocked_s <= _LOST_S
        return None if found and was_blocked and not found.same_person else found

    def _rechecked(self, frame: Frame, picture: Array, current: Detection) -> Detection:
        """Search afresh if `current` is poor. Another person must win twice in one place, so no passer-by does."""
        if not self._schedule.is_recheck_due(frame.time_s):
            return current
        rival, self._rival = self._rival, None
        if not self._follower.is_uncertain(current):
            return current
        self._schedule.count_recheck(frame.time_s)
        candidate = self._follower.find(frame, picture, current, QUARTER_TURNS)
        if candidate is None or not self._follower.is_better(candidate, current):
            return current
        if candidate.same_person or (rival and _has_stayed(rival, candidate)):
            return candidate
        self._rival = candidate
        return current


def _has_stayed(before: Detection, after: Detection) -> bool:
    return bool(length(after.pixels.mean(axis=0) - before.pixels.mean(axis=0)) < _RIVAL_STAYS * after.next_crop.side)


def _can_wait_s(before: Detection, after: Detection) -> float:
    """How long the networks can wait, given how fast the member is moving.

    It goes by the third fastest joint, since one or two may only be the network's jitter.
    """
    moved = np.sort(length(after.pixels - before.pixels))[-3] / after.next_crop.side
    return min(_SMALL_MOVE * (after.skeleton.time_s - before.skeleton.time_s) / (moved + 1e-6), _SLOW_SKIP_S)
