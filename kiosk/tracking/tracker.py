"""Frames in, one member's skeleton out. It decides when the networks run, and keeps to one person."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from kiosk.capture.frame import Frame, Source
from kiosk.networks import blazepose, body_fit
from kiosk.tracking.change import Change
from kiosk.tracking.colour_only import ColourFollower, found_in_colour
from kiosk.tracking.follower import Follower, Found
from kiosk.tracking.search import QUARTER_TURNS, consensus, study
from kiosk.tracking.with_depth import DepthFollower
from poses.geometry import length
from poses.skeleton import Array, Skeleton
from poses.steadying import Steadier

# Even in a picture that has not changed, the networks run this often, so a slow drift is caught.
_LONGEST_SKIP_S = 0.3
# In one that has, they still wait while the fastest joints would cover less than this share of the crop (about 3 cm),
# but never for longer than a tick of the recogniser.
_SMALL_MOVE, _SLOW_SKIP_S = 0.015, 0.095
# A picture that has not changed is next compared after that same tick. Slow motion is looked at as if at 30 fps.
_SHORTEST_SKIP_S = 0.028
# An empty room is searched when it changes, but no more often than the first, and no less than the second.
_SEARCH_EVERY_S = (0.3, 3.0)
# After a miss, it only glances at one quarter turn at a time, and searches in full when that shows someone.
_GLANCE_EVERY_S = 0.18
_SECOND_OPINION_EVERY_S = 1.0
# How long the last skeleton stands in, marked as unseen: after a loss, and behind a passer-by.
_LOST_S, _BLOCKED_S = 0.4, 4.0


@dataclass(frozen=True, eq=False)
class Tracked:
    skeleton: Skeleton
    pixels: Array | None  # (joints, 2) in the colour picture


def track(source: Source) -> Iterator[tuple[Frame, Tracked | None]]:
    tracker = _track_photo if source.still else Tracker()
    return ((frame, tracker(frame)) for frame in source)


def _track_photo(frame: Frame) -> Tracked | None:
    assert frame.colour is not None
    sightings = study(blazepose(), frame.colour)
    if not sightings:
        return None
    found = found_in_colour(consensus(sightings), frame.time_s)
    return Tracked(found.skeleton, found.pixels)


class Tracker:
    """For one source."""

    def __init__(self) -> None:
        self._follower: Follower | None = None
        self._last: Found | None = None
        self._steadier = Steadier()
        self._change: Change | None = None
        self._seen_s = self._searched_s = self._blocked_s = self._next_s = float("-inf")
        self._challenged = False
        self._misses = 0  # searches since anyone was found
        self._before_round: Change | None = None

    def __call__(self, frame: Frame) -> Tracked | None:
        if frame.skeleton is not None:
            return Tracked(self._steadier(frame.skeleton)[0], None)
        whole_frame = frame.picture is not None and (frame.depth is None or frame.depth.image_mm is not None)
        if whole_frame and frame.time_s < self._next_s and self._change:
            self._seen_s = frame.time_s if self._last else self._seen_s
        elif whole_frame and (picture := frame.colour) is not None:
            self._look(frame, picture)
        else:
            whole_frame = False
        unseen_s = frame.time_s - self._seen_s
        if unseen_s > _BLOCKED_S or min(unseen_s, frame.time_s - self._blocked_s) > _LOST_S:
            self._last = None
        if self._last is None:
            return None
        skeleton, order = self._steadier(replace(self._last.skeleton, time_s=frame.time_s))
        if whole_frame and unseen_s > 0:
            skeleton = replace(skeleton, confidence=skeleton.confidence * 0)
        return Tracked(skeleton, self._last.pixels[order])

    def _look(self, frame: Frame, picture: Array) -> None:
        if self._follower is None or isinstance(self._follower, DepthFollower) != bool(frame.depth):
            self._follower = DepthFollower(blazepose(), body_fit()) if frame.depth else ColourFollower(blazepose())
            self._last = self._change = None  # staff may have switched to another camera
        follower, last, now_s = self._follower, self._last, frame.time_s
        self._next_s = now_s + _SLOW_SKIP_S
        if last and self._change and not self._change.is_due(picture, now_s, _LONGEST_SKIP_S):
            self._seen_s = now_s
            return
        if last and follower.is_blocked(frame, last):
            self._blocked_s, self._change = now_s, None
            return
        found = follower.follow(frame, picture, last) if last else None
        found = (
            self._with_second_opinion(follower, frame, picture, found)
            if found
            else self._search(follower, frame, picture)
        )
        if found:
            self._misses = 0
            if not found.same_person:
                self._steadier = Steadier()
            self._next_s = now_s + max(_can_wait_s(last, found) if last else 0, _SHORTEST_SKIP_S)
            self._last, self._seen_s, self._change = found, now_s, Change(picture, now_s, found.pixels)

    def _search(self, follower: Follower, frame: Frame, picture: Array) -> Found | None:
        soonest_s, latest_s = _SEARCH_EVERY_S
        if self._last:
            self._change = None
        glancing = self._misses > 0
        if frame.time_s - self._searched_s < (_GLANCE_EVERY_S if glancing else soonest_s) or (
            self._change and not self._change.is_due(picture, frame.time_s, latest_s)
        ):
            return None
        self._searched_s = frame.time_s
        turn = (self._misses - 1) % len(QUARTER_TURNS)
        hopeful = not glancing or follower.find(frame, picture, self._last, [QUARTER_TURNS[turn]])
        found = follower.find(frame, picture, self._last, QUARTER_TURNS) if hopeful else None
        self._misses += 1
        if not self._last:
            # The room is watched for change from the start of a round of glances, but only once the round is over.
            self._before_round = self._before_round if glancing and turn else Change(picture, frame.time_s)
            self._change = self._before_round if not glancing or turn == len(QUARTER_TURNS) - 1 else None
        # A stranger does not take over from a member who was behind them a moment ago.
        passing = found and self._last and not found.same_person and frame.time_s - self._blocked_s <= _LOST_S
        return None if passing else found

    def _with_second_opinion(self, follower: Follower, frame: Frame, picture: Array, current: Found) -> Found:
        """Another person must be the better choice twice running, so that one who walks through never is."""
        if frame.time_s - self._searched_s < _SECOND_OPINION_EVERY_S or not follower.is_doubtful(current):
            return current
        self._searched_s = frame.time_s
        candidate = follower.find(frame, picture, current, QUARTER_TURNS)
        better = candidate is not None and follower.is_better(candidate, current)
        challenged, self._challenged = self._challenged, better
        return candidate if candidate and better and (candidate.same_person or challenged) else current


def _can_wait_s(before: Found, after: Found) -> float:
    """It goes by the third fastest joint, since one or two may only be the network changing its mind."""
    moved = np.sort(length(after.pixels - before.pixels))[-3] / after.next_crop.side
    return min(_SMALL_MOVE * (after.skeleton.time_s - before.skeleton.time_s) / (moved + 1e-6), _SLOW_SKIP_S)
