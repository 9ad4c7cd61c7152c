"""What is remembered of one person in a colour picture, to tell them from others and from a poster."""

from collections import deque
from dataclasses import replace

import numpy as np

from kiosk.tracking.clothes import clothes_difference
from kiosk.tracking.scene_change import SceneChange
from kiosk.tracking.search import UNCERTAIN_QUALITY
from kiosk.tracking.snapshot import Snapshot
from kiosk.tracking.sway import SwayDetector
from poses.body.geometry import length
from poses.body.skeleton import Array, Joint

# Clothes are remembered over a minute or so, which covers both sides of a top.
_REMEMBER_EVERY_S = 0.5
_REMEMBERED = 120
# Landmarks are as clear as usual when they are within this of their median quality over the last seconds.
_USUAL_QUALITY_MARGIN = 0.015
_QUALITIES_REMEMBERED = 10
# Someone who has been followed for this long, and seen clearly, is no trick of the light.
_ESTABLISHED_S = 0.5
# Joints within this many trunk lengths of where they were are in the same place.
_SAME_PLACE = 0.25
# A limb that has moved this many trunk lengths has moved more than the network's jitter.
_LIMB_MOVED = 0.15
_WALKED = 0.5
# A place is a hold once it has been kept for this long, which even a slow walker does not do.
_HELD_S = 1.0
# The picture of a second or two ago shows a passer-by whole, where the last one would show only their edges.
_EARLIER_S = 1.0
# Whatever has lain over the member for this long is part of the room.
_OLDEST_EARLIER_S = 10.0
# From one look to the next, a trunk does not grow or shrink by this factor.
_SIZE_JUMP = 1.2
# Nor does it move by this many of its lengths, besides what its speed allows.
_PLACE_JUMP = 0.3
_TRUNKS_A_SECOND = 2.0


class Person:
    def __init__(self, first: Snapshot) -> None:
        self.first = self.last = first
        self.hold: Snapshot | None = None  # where they last kept still
        self.earlier = self._next_earlier = first  # as they were a second or two before `last`
        self.was_covered = False  # someone has been in front of them since `last`
        self._settling = first  # when they came to their present place
        self._sway: SwayDetector | None = SwayDetector(first)  # None once they have moved
        self._clothes, self._remembered_s = deque([first.clothes], maxlen=_REMEMBERED), first.time_s
        self._qualities, self._best_quality = deque([first.quality], maxlen=_QUALITIES_REMEMBERED), first.quality

    @property
    def has_moved(self) -> bool:
        return self._sway is None

    @property
    def watched_s(self) -> float:
        return self.last.time_s - self.first.time_s

    @property
    def is_established(self) -> bool:
        return self.watched_s >= _ESTABLISHED_S and self._best_quality >= UNCERTAIN_QUALITY

    def is_dressed_as(self, body: Snapshot) -> bool:
        return clothes_difference(body.clothes[None], np.array([*self._clothes, self.last.clothes])) <= 1

    def is_as_clear_as_usual(self, body: Snapshot) -> bool:
        """Whether the network is as sure of `body` as it has been of them. It is less sure of two bodies mixed."""
        return bool(body.quality >= np.median(self._qualities) - _USUAL_QUALITY_MARGIN)

    def is_placed_as(self, body: Snapshot) -> bool:
        return _is_same_place(self.last, body)

    def see(self, body: Snapshot) -> None:
        """Learn from a body that is theirs."""
        if self._sway and self._has_changed_pose(body):
            self._sway = None
        self.watch_for_sway(body.picture, body.time_s)
        if not _is_same_place(self._settling, body):
            self._settling = body
        elif body.time_s - self._settling.time_s >= _HELD_S and body.quality >= UNCERTAIN_QUALITY:
            self.hold = body
        if body.time_s - self._remembered_s >= _REMEMBER_EVERY_S:
            self._clothes.append(body.clothes)
            self._qualities.append(body.quality)
            self._remembered_s = body.time_s
        if has_jumped(self.last, body) and not self.was_covered:
            self.earlier = self._next_earlier = body  # after a cut, there is nothing earlier to compare with
        elif body.time_s - self._next_earlier.time_s >= _EARLIER_S:
            self._renew_earlier(body)
        self.was_covered = False
        self.last, self._best_quality = body, max(self._best_quality, body.quality)

    def watch_for_sway(self, picture: Array, time_s: float) -> None:
        if self._sway and self._sway.has_swayed(picture, time_s) and not SceneChange(self.first, picture).is_overlapped:
            self._sway = None

    def _renew_earlier(self, body: Snapshot) -> None:
        """Move `earlier` on, but not to a picture with someone in front, whose leaving would look like a cover."""
        is_recent = body.time_s - self.earlier.time_s < _OLDEST_EARLIER_S
        may_be_covered = is_recent and _is_same_place(self.earlier, body) and not self.is_as_clear_as_usual(body)
        if may_be_covered and SceneChange(self.earlier, body.picture).is_overlapped:
            self._next_earlier = replace(self.earlier, time_s=body.time_s)
        else:
            self.earlier, self._next_earlier = self._next_earlier, body

    def _has_changed_pose(self, body: Snapshot) -> bool:
        """Whether they have plainly moved. Landmarks alone do not show it: they wander when someone is in front."""
        first = self.first
        if first.is_still_in(body.picture):
            return False
        moves, change = (body.pixels - first.pixels) / first.trunk_px, SceneChange(first, body.picture, body.pixels)
        third_furthest = np.sort(length(moves - np.median(moves, axis=0)))[-3]
        if change.has_camera_moved:
            return bool(third_furthest > 2 * _LIMB_MOVED)
        is_alike = clothes_difference(body.clothes[None], first.clothes[None]) <= 1
        return (is_alike and body.trunks_from(first) > _WALKED) or (
            third_furthest > _LIMB_MOVED and not change.is_overlapped
        )


def has_jumped(before: Snapshot, after: Snapshot) -> bool:
    """Whether two bodies differ in size or place by more than one person could have moved."""
    ends = [Joint.PELVIS, Joint.NECK]
    moved = length(after.pixels[ends] - before.pixels[ends]).max() / before.trunk_px
    reach = _PLACE_JUMP + _TRUNKS_A_SECOND * (after.time_s - before.time_s)
    return bool(moved > reach or abs(np.log(after.trunk_px / before.trunk_px)) > np.log(_SIZE_JUMP))


def _is_same_place(before: Snapshot, after: Snapshot) -> bool:
    return bool(length(after.pixels - before.pixels).mean() < _SAME_PLACE * before.trunk_px)
