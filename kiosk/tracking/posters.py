"""Keeps pictures of people from being followed. Whoever is taken for one is let go as soon as they move."""

from collections import deque
from dataclasses import replace

import cv2
import numpy as np

from kiosk.tracking.clothes import TRUNK
from kiosk.tracking.person import Person
from kiosk.tracking.placement import is_placed_like_a_poster
from kiosk.tracking.snapshot import Snapshot
from poses.body.skeleton import Array, Joint

_MOST_POSTERS = 6
# Someone who was taken for a poster may have walked this many trunk lengths by the next search.
_WALK_TRUNKS = 3.0
# Hands, feet and hair reach this many trunk lengths past the joints.
_PAINT_MARGIN = 0.5


class Posters:
    def __init__(self) -> None:
        self._suspects: deque[Person] = deque(maxlen=_MOST_POSTERS)
        self._room: Snapshot | None = None  # with a member in it

    def add(self, person: Person) -> None:
        self._suspects.append(person)

    def remember_room(self, member: Person) -> None:
        """Note the room as it was when `member` came. Any other body in it is scenery for as long as it is the same."""
        self._room = member.first if member.has_moved else self._room

    def start_afresh(self, picture: Array, time_s: float) -> None:
        """Keep only the posters that `picture` shows, as it shows them, and no earlier picture of anyone."""
        shown = [each.last for each in self._suspects if not each.has_moved and each.last.is_still_in(picture)]
        self._suspects.clear()
        self._suspects.extend(Person(replace(body, time_s=time_s, picture=picture)) for body in shown)
        self._room = None

    def includes(self, person: Person) -> bool:
        return not person.has_moved and person in self._suspects

    def explains(self, unclear: Snapshot) -> bool:
        """Whether an unclear body is made only of what was already there beside a poster."""
        return any(unclear.is_still_in(each.first.picture) for each in self._suspects if not each.has_moved)

    def recognise(self, body: Snapshot) -> Person | None:
        """Whoever was taken for a poster and is `body`: in the same place, or gone from theirs and dressed alike."""
        for person in reversed(self._suspects):
            has_walked = body.trunks_from(person.last) < _WALK_TRUNKS and not person.last.is_still_in(body.picture)
            if (person.is_placed_as(body) or has_walked) and person.is_dressed_as(body):
                return person
        return None

    def judge(self, newcomer: Person) -> None:
        """Take a newcomer for a poster if they are placed like one, or were there all the time beside a member."""
        body, room = newcomer.first, self._room
        is_scenery = room is not None and body.was_beside(room)
        if is_scenery or is_placed_like_a_poster(body):
            self.add(newcomer)

    def hidden_in(self, picture: Array, time_s: float) -> Array:
        """`picture` without the posters that it still shows, so that a search goes past them."""
        shown = picture
        for person in self._suspects:
            person.watch_for_sway(picture, time_s)
            if not person.has_moved and person.last.is_still_in(picture):
                shown = painted_out(shown, person.last, ~person.last.changes_in(picture))
        return shown


def painted_over(body: Snapshot) -> Array:
    """A copy of the body's picture with its trunk and head painted over, which spares anyone close beside it."""
    painted, corners = body.picture.copy(), body.pixels[[*TRUNK, Joint.HEAD]].round().astype(np.int32)
    outline, plain = cv2.convexHull(corners), body.picture[::16, ::16].mean(axis=(0, 1)).tolist()
    cv2.fillConvexPoly(painted, outline, plain)
    cv2.polylines(painted, [outline], True, plain, max(round(2 * _PAINT_MARGIN * body.trunk_px), 1))
    return painted


def painted_out(picture: Array, body: Snapshot, where: Array | None = None) -> Array:
    """A copy of `picture` with a plain box over `body`, or over the part of it that a thumbnail `where` marks."""
    margin, size = _PAINT_MARGIN * body.trunk_px, picture.shape[1::-1]
    left, top = (body.pixels.min(axis=0) - margin).clip(0, size).astype(int)
    right, bottom = (body.pixels.max(axis=0) + margin).clip(0, size).astype(int)
    painted, box = picture.copy(), np.s_[top:bottom, left:right]
    where = np.ones((1, 1), dtype=bool) if where is None else where
    marked = cv2.resize(where.astype(np.uint8), size, interpolation=cv2.INTER_NEAREST)
    painted[box][marked[box] > 0] = picture[::16, ::16].mean(axis=(0, 1))
    return painted
