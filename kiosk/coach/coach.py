"""Finds holds, names them, grades them and decides what to say. No I/O, and no clock of its own."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from kiosk.coach.cueing import CUES_A_HOLD, Cueing, cue_for
from kiosk.coach.events import Cue, Event, Hold, Named
from kiosk.coach.sight import Sight
from kiosk.coach.stretch import ENDED_S, Stretch
from kiosk.coach.tally import Tally
from poses.doubt import ErrorScales
from poses.families import Phase
from poses.grading import Grade, grade
from poses.naming import Match, Namer
from poses.reading import Opinion, Reading
from poses.skeleton import Skeleton
from poses.template import Template

# Live, nothing is announced under this chance.
ANNOUNCE_CHANCE = 0.8
# A photo gets one look and nobody acts on its name, so a guess will do. It is graded only when likelier than not.
_PHOTO_NAMED_CHANCE, _PHOTO_GRADED_CHANCE = 0.2, 0.5
SHORTEST_HOLD_S = 1.5
# The same pose taken up again within this long is one hold.
_RESUMED_S = 3.0


class Coach:
    def __init__(self, namer: Namer, error_scales: Callable[[str], ErrorScales]) -> None:
        self._namer, self._error_scales, self._cueing = namer, error_scales, Cueing()
        self.uncorrected: set[str] = set()  # poses that are graded in silence
        self.eased: set[str] = set()  # poses that are taken in their easier form
        self._stretch: Stretch | None = None
        self._hold: Tally | None = None
        self._joined = False  # whether the stretch is part of the hold yet
        self._free_s = -np.inf

    @property
    def hold(self) -> Hold | None:
        """The hold under way, with its score just now."""
        tally = self._hold
        return replace(tally.hold(tuple(self._cueing.cues)), score=tally.score_now) if tally else None

    @property
    def template(self) -> Template | None:
        return self._hold.match.template if self._hold and self._hold.match else None

    @property
    def is_holding(self) -> bool:
        return bool(self._hold and self._stretch and self._joined)

    @property
    def cue(self) -> Cue | None:
        """The correction that still stands. There is none while the member is moving, or out of sight."""
        return self._cueing.standing if self.is_holding else None

    def see(self, sight: Sight) -> list[Event]:
        if sight.skeleton is None:
            return self.tick(sight.time_s)
        if sight.of_photo:
            return [self.photo(sight.skeleton, sight.of_photo)]
        return [event for reading in sight.readings for event in self.read(reading)]

    def read(self, reading: Reading) -> list[Event]:
        lasted_s = reading.time_s - reading.since_s
        if reading.phase is not Phase.HOLDING:
            self._cueing.interrupt()
            if self._stretch and self._joined and self._hold:
                self._hold.end_s = max(min(self._hold.end_s, reading.since_s), self._stretch.start_s)
            if lasted_s >= ENDED_S or not self._joined:
                self._stretch = None
            return self.tick(reading.time_s)
        events = self.tick(reading.time_s)
        if self._stretch is None:
            self._stretch, self._joined = Stretch(reading.since_s), False
        opinion = self._stretch.add(reading)
        if not self._joined:
            self._stretch.start_s = min(self._stretch.start_s, reading.since_s)
        if opinion:
            events += self._consider(self._stretch, opinion, reading.time_s)
        if self._stretch and self._joined and self._hold:
            self._hold.end_s = reading.time_s
        return events

    def tick(self, time_s: float) -> list[Event]:
        """Time passes, whether or not anyone is seen."""
        if self._stretch and self._stretch.is_lost(time_s):
            self._stretch = None
            self._cueing.interrupt()
        if self._hold and not self._stretch and time_s - self._hold.end_s > _RESUMED_S:
            return self.finish()
        return []

    def drop_cue(self) -> None:
        self._cueing.standing = None

    def finish(self) -> list[Event]:
        hold, self._hold, self._joined = self._hold, None, False
        if hold is None:
            return []
        self._free_s = hold.end_s
        return [hold.hold(tuple(self._cueing.cues))] if hold.end_s - hold.start_s >= SHORTEST_HOLD_S else []

    def photo(self, skeleton: Skeleton, opinion: Opinion) -> Hold:
        """A hold from 0 to 0, with the cues that it would earn."""
        match = self._namer.match(skeleton, opinion)
        tally = Tally(0.0, 0.0, match if match.chance >= _PHOTO_NAMED_CHANCE else None, opinion.families)
        result = self._grade(match, skeleton) if match.chance >= _PHOTO_GRADED_CHANCE and match.can_grade else Grade()
        tally.add_grade(result)
        return tally.hold(tuple(cue_for(fault, 0.0) for fault in result.faults[:CUES_A_HOLD]))

    def _consider(self, stretch: Stretch, opinion: Opinion, now_s: float) -> list[Event]:
        body = stretch.body
        if stretch.has_drifted(body):
            self._stretch, self._joined = Stretch(now_s), False
            self._free_s = now_s
            self._cueing.interrupt()
            return []
        events: list[Event] = []
        if not (self._joined and self._hold and self._hold.match and self._hold.match.can_grade):
            match = self._namer.match(body, opinion)
            events += self._join(stretch, match if match.chance >= ANNOUNCE_CHANCE else None, now_s)
        hold = self._hold
        if hold is None or not self._joined:
            return events
        hold.take_in(stretch, body)
        if hold.match and hold.match.can_grade:
            result = self._grade(hold.match, body)
            hold.add_grade(result)
            may_correct = hold.match.template.pose.slug not in self.uncorrected
            events += self._cueing.hear(result, hold.match, stretch.body_since_s, now_s, may_correct)
        return events

    def _join(self, stretch: Stretch, match: Match | None, now_s: float) -> list[Event]:
        """Make the stretch part of the open hold if it is the same pose, or else the start of a new one."""
        events: list[Event] = []
        hold = self._hold
        if hold and not self._joined:
            resumes = bool(
                match and hold.match and (match.template, match.side) == (hold.match.template, hold.match.side)
            )
            if not resumes and match is None and now_s - stretch.start_s < SHORTEST_HOLD_S:
                return []  # too soon to tell
            if not resumes:
                events += self.finish()
        if self._hold is None:
            self._hold = Tally(max(stretch.start_s, self._free_s), now_s)
            self._cueing.begin_hold()
        self._joined, known = True, self._hold.match
        if match and (known is None or (known.template is match.template and not known.can_grade and match.can_grade)):
            self._hold.match = match
            events += [Named(now_s, match.template, match.side)] if known is None else []
        return events

    def _grade(self, match: Match, body: Skeleton) -> Grade:
        slug = match.template.pose.slug
        result = grade(match.template, body, match.side or "left", self._error_scales(slug))
        return result.for_easier_form() if slug in self.eased else result
