"""Skeletons from a webcam, video or photo, which have no depth and no gravity."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple, Self

import numpy as np

from kiosk.capture.frame import Frame
from kiosk.tracking.continuity import EXPECTED_S, continues, is_covered, keeps_place_from
from kiosk.tracking.crop import Crop
from kiosk.tracking.far_search import FarSearch
from kiosk.tracking.follower import Detection
from kiosk.tracking.landmarker import Landmarker, Landmarks
from kiosk.tracking.person import Person
from kiosk.tracking.placement import is_aside
from kiosk.tracking.posters import Posters, painted_out, painted_over
from kiosk.tracking.rivals import has_better_place, may_give_way, was_poster
from kiosk.tracking.search import PERSON_QUALITY, UNCERTAIN_QUALITY, most_prominent, search, whole
from kiosk.tracking.snapshot import Snapshot
from kiosk.tracking.trunk_patch import trunk_from_outline
from poses.body.geometry import length
from poses.body.skeleton import Array, Joint, Skeleton, add_midline

_HIPS = [Joint.LEFT_HIP - Joint.HEAD, Joint.RIGHT_HIP - Joint.HEAD]
# A heat map that peaks below this is spread over several places, whatever the visibility says.
_SHARP = 0.6
# Landmarks that have moved less than this share of the crop can be smoothed into those before.
_SAME_PLACE = 0.1
_CLEARLY_BETTER = 0.06
# Landmarks below this quality may be on furniture or a shadow.
_PHANTOM_QUALITY = 0.4
_MEMBERS_REMEMBERED = 3
# Once the mat has been empty for this long, which is less than signing out takes, nobody's picture is kept in memory.
_FORGET_S = 30.0
# A passer-by who is partly out of the picture still reaches this quality.
_PASSER_BY_QUALITY = 0.45
# A body this many trunk lengths from the member is not another reading of theirs.
_APART_TRUNKS = 0.7
_SEEK_PASSER_BY_EVERY_S = 0.25
# A passer-by who has been seen is taken to be about for this long.
_PASSER_BY_STAYS_S = 3.0
# A body this many trunk lengths from a hold is no longer in it.
_WALKED_OFF_TRUNKS = 0.6
# A hold in which this share is unchanged is still being held, sway and all.
_STILL_HELD_SHARE = 0.75


def confidence_in_colour(visibility: Array, sharpness: Array) -> Array:
    return visibility * np.minimum(sharpness / _SHARP, 1)


def skeleton_from_colour(landmarks: Landmarks, time_s: float) -> Skeleton:
    """Build a skeleton from colour alone, centred on the hips and with the picture's up as up.

    Across the picture the pixels are more exact than the network's 3D, which gives only the scale and z.
    """
    flat = landmarks.pixels - landmarks.pixels[_HIPS].mean(axis=0)
    metres_per_px = np.linalg.norm(landmarks.shape_m[:, :2]) / (np.linalg.norm(flat) + 1e-6)
    points = np.column_stack([flat * metres_per_px, landmarks.shape_m[:, 2]]) * [1, -1, -1]
    confidence = confidence_in_colour(landmarks.visibility, landmarks.sharpness)
    return Skeleton.from_landmarks(time_s, points, confidence, np.zeros(len(points), dtype=bool))


def detection_in_colour(landmarks: Landmarks, time_s: float, same_person: bool = False) -> Detection:
    skeleton, pixels = skeleton_from_colour(landmarks, time_s), add_midline(landmarks.pixels)
    cut_trunk = partial(trunk_from_outline, skeleton.joints, pixels, landmarks.outline)
    return Detection(skeleton, pixels, landmarks.next_crop, landmarks.quality, same_person, cut_trunk)


class _Found(NamedTuple):
    landmarks: Landmarks
    body: Snapshot

    @classmethod
    def at(cls, landmarks: Landmarks, picture: Array, time_s: float) -> Self:
        return cls(
            landmarks, Snapshot(time_s, picture, add_midline(landmarks.pixels), landmarks.next_crop, landmarks.quality)
        )


class ColourFollower:
    """Keeps to one member by their place, size and clothes, and passes over pictures of people."""

    def __init__(self, landmarker: Landmarker) -> None:
        self._landmarker, self._posters = landmarker, Posters()
        self._members: deque[Person] = deque(maxlen=_MEMBERS_REMEMBERED)  # the one who is followed comes last
        self._far, self._forgot_s = FarSearch(landmarker), 0.0
        self._sought_passer_by_s = self._saw_passer_by_s = float("-inf")

    def follow(self, frame: Frame, picture: Array, last: Detection) -> Detection | None:
        member, now_s = self._take_up(last), frame.time_s
        found = self._locate(picture, last.next_crop, now_s)
        if found and (held := self._left_behind(member, found.body)):
            return self._detection(held, member)
        if is_covered(member, picture, found.body if found else None) and self._sees_passer_by(member, picture, now_s):
            member.was_covered = True
            return replace(last, same_person=False)
        if found is None:
            return None
        person = member if continues(member, found.body) else self._identify(found)
        if person is None or (person is not member and keeps_place_from(member, found.body)):
            return None
        return self._detection(found, person)

    def find(self, frame: Frame, picture: Array, last: Detection | None, turns: Sequence[int]) -> Detection | None:
        self._forget_those_gone(picture, frame.time_s)
        now_s, member = frame.time_s, self._members[-1] if self._members else None
        shown = self._posters.hidden_in(picture, now_s)
        if member and last and member.last.time_s == now_s:
            return self._recheck(member, shown, turns)
        for found, person in self._people_in(shown, picture, turns, now_s, may_be_far=True):
            may_be_passer_by = person is not member or (person.was_covered and is_covered(person, picture, found.body))
            if member and may_be_passer_by and keeps_place_from(member, found.body):
                continue
            is_same = (
                last is not None
                and person is member
                and (person.was_covered or _is_same_reading(person.last, found.body))
            )
            replaces_poster = member is not None and person is not member and was_poster(member, picture, now_s)
            return replace(self._detection(found, person), same_person=is_same, replaces_poster=replaces_poster)
        return None

    def is_blocked(self, frame: Frame, last: Detection) -> bool:
        """Always false: without depth, only `follow` can tell."""
        return False

    def is_better(self, candidate: Detection, current: Detection) -> bool:
        member, rival = current.person, candidate.person
        assert member and rival
        is_clearer = candidate.quality > current.quality + _CLEARLY_BETTER
        if rival is member or rival.last.trunks_from(member.last) < _APART_TRUNKS:
            return is_clearer
        if may_give_way(member):
            return candidate.quality >= UNCERTAIN_QUALITY and has_better_place(rival, member)
        return is_clearer and (
            not member.is_established or (current.quality < _PHANTOM_QUALITY and not is_aside(rival.last))
        )

    def is_uncertain(self, current: Detection) -> bool:
        return current.quality < UNCERTAIN_QUALITY or (current.person is not None and may_give_way(current.person))

    def _recheck(self, member: Person, shown: Array, turns: Sequence[int]) -> Detection | None:
        """Search while `member` is followed: for a better reading if theirs is poor, or else for a rival."""
        picture, now_s = member.last.picture, member.last.time_s
        if member.last.quality >= UNCERTAIN_QUALITY:
            shown, turns = painted_out(shown, member.last), turns[:1]
        for found, person in self._people_in(shown, picture, turns, now_s, may_be_far=False):
            is_same = person is member and _is_same_reading(member.last, found.body)
            replaces_poster = person is not member and was_poster(member, picture, now_s)
            detection = detection_in_colour(found.landmarks, now_s, is_same)
            return replace(detection, person=person, replaces_poster=replaces_poster)
        return None

    def _forget_those_gone(self, picture: Array, now_s: float) -> None:
        if now_s - max([self._forgot_s, *(each.last.time_s for each in self._members)]) >= _FORGET_S:
            self._members.clear()
            self._posters.start_afresh(picture, now_s)
            self._forgot_s = now_s

    def _take_up(self, last: Detection) -> Person:
        """Make whoever the tracker has settled on the member."""
        member = last.person
        assert member
        if not self._members or member is not self._members[-1]:
            if last.replaces_poster:
                self._posters.add(self._members.pop())
            if member in self._members:
                self._members.remove(member)
            self._members.append(member)
        self._posters.remember_room(member)
        return member

    def _locate(self, picture: Array, crop: Crop, now_s: float) -> _Found | None:
        landmarks = self._landmarker.locate(picture, crop)
        return _Found.at(landmarks, picture, now_s) if landmarks.quality >= PERSON_QUALITY else None

    def _detection(self, found: _Found, person: Person) -> Detection:
        person.see(found.body)
        return replace(detection_in_colour(found.landmarks, found.body.time_s, True), person=person)

    def _sees_passer_by(self, member: Person, picture: Array, now_s: float) -> bool:
        """Whether a second person is about. Without one, what seems to cover the member is an edit or a shadow."""
        if member.was_covered or now_s - self._saw_passer_by_s < _PASSER_BY_STAYS_S:
            return True
        if now_s - self._sought_passer_by_s >= _SEEK_PASSER_BY_EVERY_S:
            self._sought_passer_by_s, last = now_s, member.last
            # In the member's last clear picture, the two are still apart.
            shown = self._posters.hidden_in(painted_over(last), last.time_s)
            others = (
                _Found.at(each, last.picture, now_s) for each in search(self._landmarker, shown, whole(shown), [0])
            )
            is_seen = any(
                each.landmarks.quality >= _PASSER_BY_QUALITY and each.body.trunks_from(last) > _APART_TRUNKS
                for each in others
            )
            self._saw_passer_by_s = now_s if is_seen else self._saw_passer_by_s
        return self._saw_passer_by_s == now_s

    def _left_behind(self, member: Person, body: Snapshot) -> _Found | None:
        """The member, if they are still in their hold while `body`, in much the same clothes, has walked off."""
        if (held := member.hold) is None:
            return None
        if body.trunks_from(held) < _WALKED_OFF_TRUNKS or held.unchanged_share(body.picture) < _STILL_HELD_SHARE:
            return None
        found = self._locate(body.picture, held.crop, body.time_s)
        return found if found and found.body.trunks_from(held) < _WALKED_OFF_TRUNKS / 2 else None

    def _people_in(
        self, shown: Array, picture: Array, turns: Sequence[int], now_s: float, may_be_far: bool
    ) -> Iterator[tuple[_Found, Person]]:
        """Search `shown`, which is `picture` with parts painted out. Yields all but posters, most prominent first."""
        candidates = search(self._landmarker, shown, whole(shown), turns)
        if candidates and all(each.quality < UNCERTAIN_QUALITY for each in candidates):
            candidates += self._far.around(shown, candidates)
        elif not candidates and may_be_far and 0 in turns:
            candidates = self._far.next_part(shown)
        while candidates:
            one_body = most_prominent(candidates, picture)
            candidates = [each for each in candidates if each not in one_body]
            found = _Found.at(max(one_body, key=lambda each: each.quality), picture, now_s)
            if person := self._identify(found):
                yield found, person

    def _identify(self, found: _Found) -> Person | None:
        """Who `found` is: a member of late, or a newcomer. None for a poster."""
        body = found.body
        for person in reversed(self._members):
            is_followed = person is self._members[-1]
            is_near = body.trunks_from(person.last) < 1
            has_left = body.time_s - person.last.time_s < EXPECTED_S and not person.last.is_still_in(body.picture)
            has_walked = is_followed and (is_near or (has_left and not body.was_beside(person.last)))
            if (has_walked or person.is_placed_as(body)) and person.is_dressed_as(body):
                return person
        if found.landmarks.quality < UNCERTAIN_QUALITY and self._posters.explains(body):
            return None
        if newcomer := self._posters.recognise(body):
            newcomer.see(body)
        else:
            self._posters.judge(newcomer := Person(body))
        return None if self._posters.includes(newcomer) else newcomer


def _is_same_reading(before: Snapshot, after: Snapshot) -> bool:
    return bool(length(after.pixels - before.pixels).mean() < _SAME_PLACE * after.crop.side)
