"""Watches one step of a flow: whether the member is in its pose, how well, and what to correct."""

from kiosk.coach.activity import Brief
from kiosk.coach.coach import ANNOUNCE_CHANCE, SHORTEST_HOLD_S
from kiosk.coach.cueing import Cueing
from kiosk.coach.events import Cue, Event
from kiosk.coach.stretch import ENDED_S, Stretch
from kiosk.coach.tally import Tally
from poses.families import FAMILIES, Phase
from poses.flows import Step
from poses.grading import grade
from poses.naming import Match
from poses.reading import Reading
from poses.skeleton import Side


class StepCoach:
    def __init__(self, step: Step, brief: Brief, cueing: Cueing) -> None:
        self.match: Match | None = None  # while the member is in the pose, on whichever side
        self.tally: Tally | None = None  # once the timer runs
        self.has_moved = False
        self._slug, self._brief, self._cueing = step.pose.slug, brief, cueing
        self._namer = brief.namer.attempting(self._slug)
        self._stretch: Stretch | None = None
        self._was_found, self._easier = False, step.easier

    @property
    def can_see_it(self) -> bool:
        """An easier form with no figure is some other position, and to find the full pose then would approve of it."""
        return not self._easier or self._brief.templates[self._slug].easier_figure is not None

    @property
    def still_s(self) -> float:
        return self._stretch.end_s - self._stretch.start_s if self._stretch else 0.0

    @property
    def in_pose(self) -> bool:
        """And, once the timer runs, on its side."""
        timed = self.tally.match if self.tally else None
        return self.match is not None and (timed is None or self.match.side in (None, timed.side))

    @property
    def cue(self) -> Cue | None:
        return self._cueing.standing if self.tally and self.in_pose else None

    def ease(self) -> None:
        self._easier, self._was_found, self._cueing.standing = True, False, None
        self._lose()

    def start(self, now_s: float, side: Side | None) -> None:
        template = self._brief.templates[self._slug]
        self.tally = Tally(now_s, now_s, Match(template, side, 1.0))
        self.tally.family_sums[FAMILIES.index(template.pose.family)] = 1e-6  # for a body that is never seen
        self._cueing.begin_hold()

    def read(self, reading: Reading, may_correct: bool) -> list[Event]:
        now_s = reading.time_s
        if reading.phase is not Phase.HOLDING:
            self._cueing.interrupt()
            if now_s - reading.since_s >= ENDED_S:
                self._lose()
            return []
        stretch = self._stretch = self._stretch or Stretch(now_s)
        if (opinion := stretch.add(reading)) is None:
            return []
        body = stretch.body
        if stretch.has_drifted(body):
            self._lose()
        elif self.can_see_it and not (self.match and self.match.can_grade):
            match = self._namer.match(body, opinion)
            self.match = match if match.chance >= ANNOUNCE_CHANCE else None
        if self.tally is None or self.match is None or not self.in_pose:
            return []
        self._was_found = True
        self.tally.take_in(stretch, body)
        if not self.match.can_grade:
            return []
        result = grade(self.match.template, body, self.match.side or "left", self._brief.error_scales(self._slug))
        result = result.for_easier_form() if self._easier else result
        self.tally.add_grade(result)
        return [*self._cueing.hear(result, self.match, stretch.body_since_s, now_s, may_correct)]

    def tick(self, now_s: float, here: bool) -> None:
        """Time counts as held unless the member was seen in the pose and is now seen out of it."""
        if self._stretch and self._stretch.is_lost(now_s):
            self._lose()
        if self.tally and (self.in_pose or not here or not self._was_found):
            self.tally.end_s = now_s

    def finish(self) -> list[Event]:
        tally, self.tally = self.tally, None
        if tally is None or tally.end_s - tally.start_s < SHORTEST_HOLD_S:
            return []
        return [tally.hold(tuple(self._cueing.cues))]

    def _lose(self) -> None:
        self._stretch, self.match, self.has_moved = None, None, True
        self._cueing.interrupt()
