"""Decides when to search a picture for someone, and how hard. A search costs many times what following does."""

from collections.abc import Callable, Sequence

from kiosk.tracking.change_detector import ChangeDetector
from kiosk.tracking.follower import Detection
from kiosk.tracking.search import QUARTER_TURNS
from poses.body.skeleton import Array

# Full searches are at least this far apart.
_FULL_EVERY_S = 0.3
# After a miss, a quick search tries one quarter turn at a time. A full one follows only when that shows someone.
_QUICK_EVERY_S = 0.18
# An empty room that has not changed is still searched this often.
_UNCHANGED_EVERY_S = 3.0
# Someone who is being followed is searched for afresh at most this often.
_RECHECK_EVERY_S = 1.0


class SearchSchedule:
    def __init__(self) -> None:
        self._searched_s = float("-inf")
        self._misses = 0  # since anyone was found
        self._before_round: ChangeDetector | None = None  # the room as it was before this round of quick searches
        self._empty_room: ChangeDetector | None = None  # the same, once the round has found nobody

    @property
    def waits_for_change(self) -> bool:
        return self._empty_room is not None

    def reset(self) -> None:
        """Forget the misses, once someone has been found."""
        self._misses, self._empty_room = 0, None

    def search(
        self, find: Callable[[Sequence[int]], Detection | None], picture: Array, now_s: float, is_empty: bool
    ) -> Detection | None:
        """Call `find` with quarter turns, if that is due. `is_empty` is false while a lost member is still expected."""
        is_quick = self._misses > 0
        if now_s - self._searched_s < (_QUICK_EVERY_S if is_quick else _FULL_EVERY_S) or (
            self._empty_room and not self._empty_room.is_due(picture, now_s, _UNCHANGED_EVERY_S)
        ):
            return None
        turn = (self._misses - 1) % len(QUARTER_TURNS)
        self._searched_s, self._misses = now_s, self._misses + 1
        if is_empty:
            self._before_round = self._before_round if is_quick and turn else ChangeDetector(picture, now_s)
            self._empty_room = self._before_round if not is_quick or turn == len(QUARTER_TURNS) - 1 else None
        return find(QUARTER_TURNS) if not is_quick or find([QUARTER_TURNS[turn]]) else None

    def is_recheck_due(self, now_s: float) -> bool:
        """Whether someone who is being followed may be searched for afresh."""
        return now_s - self._searched_s >= _RECHECK_EVERY_S

    def count_recheck(self, now_s: float) -> None:
        self._searched_s = now_s
