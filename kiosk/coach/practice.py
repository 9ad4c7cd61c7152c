"""One member's time on the mat: it runs an activity, obeys their commands, and minds their coming and going."""

from collections.abc import Sequence
from dataclasses import replace
from enum import Enum, auto

from kiosk.coach.activity import Activity, Brief
from kiosk.coach.events import Event, Hold
from kiosk.coach.free_practice import FreePractice
from kiosk.coach.guide import Guide
from kiosk.coach.lines import Line, leaving_out
from kiosk.coach.presence import Presence
from kiosk.coach.script import Script
from kiosk.coach.sight import Sight
from poses.flows import Step

AWAY_S, SIGN_OUT_S = 3.0, 60.0
# Someone who stays on the mat this long without carrying on has forgotten, or is someone else.
_LONGEST_PAUSE_S = 600.0
# Less than this on the mat is someone crossing it.
_RETURNED_S = 1.0
# A framing problem must outlast a stumble to be named, and is not nagged about.
_FRAMING_S, _FRAMING_AGAIN_S = 2.0, 20.0


class Command(Enum):
    """They come from the screen, keyboard or clicker, and never from a pose."""

    PAUSE = auto()
    RESUME = auto()
    SKIP = auto()
    EASIER = auto()
    HURTS = auto()
    STOP = auto()


class Ending(Enum):
    FINISHED = auto()
    STOPPED = auto()
    LEFT = auto()


class Practice:
    """No I/O, and no clock but the sights'. With no `steps`, it is free practice."""

    def __init__(self, brief: Brief, steps: Sequence[Step] | None = None) -> None:
        self.script, self.presence = Script(), Presence()
        self.activity: Activity = (
            FreePractice(brief, self.script) if steps is None else Guide(steps, brief, self.script)
        )
        self.ending: Ending | None = None
        self.paused = False  # by the member, who must resume it
        self.away = True  # until they are first seen
        self.active_s = self.now_s = 0.0
        self._start_s: float | None = None
        self._commanded_s = self._arrived_s = 0.0
        self._framed_s = float("-inf")
        self.resting = False  # paused because something hurt
        self.left_out: set[str] = set()
        self._opened = False

    @property
    def sign_out_in_s(self) -> float:
        return SIGN_OUT_S - (self.now_s - max(self.presence.seen_s, self._commanded_s))

    @property
    def framing(self) -> Line | None:
        """What has kept the camera from seeing them for a while, unless they are in a hold all the same."""
        showing, presence = self.activity.showing, self.presence
        holding = showing.held_s is not None and (showing.hold_s is not None or showing.score is not None)
        lost = not presence.here and not self.away
        lasting = self.now_s - presence.problem_since_s >= _FRAMING_S
        return presence.problem if lasting and not (holding or lost or self.paused) else None

    def see(self, sight: Sight) -> list[Event]:
        if self.ending:
            return []
        if self._start_s is None:
            self._start_s = self._commanded_s = self.now_s = sight.time_s
            self.script.insist(Line.OPENING)
        elapsed_s, self.now_s = sight.time_s - self.now_s, sight.time_s
        self.presence.see(sight)
        events = self._mind_the_mat(camera_works=sight.frame.trouble is None)
        if not (self.paused or self.away or self.ending):
            self.active_s += elapsed_s
            events += self.activity.see(sight, self.presence.here)
        if self.script.is_quiet and not sight.frame.trouble:
            self._help_framing()
        if self.activity.is_over and self.script.is_quiet and not (self.paused or self.ending):
            self._end(Ending.FINISHED, Line.STOPPED if self.left_out else Line.FINISHED)
        return self._told(events)

    def obey(self, command: Command) -> list[Event]:
        if self.ending:
            return []
        self._commanded_s, activity, events = self.now_s, self.activity, []
        if command in (Command.PAUSE, Command.HURTS, Command.STOP):
            self.script.way_out = self.script.way_out or activity.way_out()
        way_out = self.script.way_out
        match command:
            case Command.PAUSE if not self.paused:
                self.paused, events = True, activity.halt()
                self.script.cut_in(Line.PAUSED, way_out)
            case Command.HURTS:
                events = activity.halt()
                poses = [] if self.resting else activity.leave_out()  # a second press does not mean the next pose
                self.left_out |= {pose.slug for pose in poses}
                self.paused = self.resting = True
                self.script.cut_in(Line.HURTS, way_out, *map(leaving_out, poses), Line.CALL_STAFF, Line.CARRY_ON)
            case Command.STOP:
                events = activity.halt()
                self._end(Ending.STOPPED, way_out, Line.STOPPED)
            case Command.SKIP | Command.EASIER if not self.resting:
                events = activity.skip() if command is Command.SKIP else activity.ease()
                self._unpause()
            case Command.RESUME | Command.SKIP if self.paused:  # after a hurt, that pose is already skipped
                self.script.cut_in()
                self._unpause()
        return self._told(events)

    def finish(self) -> list[Event]:
        """When the source ends."""
        self.ending = self.ending or Ending.STOPPED
        return [self._from_start(event) for event in self.activity.halt()]

    def _unpause(self) -> None:
        was_paused, self.paused, self.resting = self.paused, False, False
        if was_paused and not self.away:
            self.activity.resume()

    def _mind_the_mat(self, camera_works: bool) -> list[Event]:
        presence, unseen_s = self.presence, self.now_s - self.presence.seen_s
        if not presence.here:
            self._arrived_s = self.now_s
        if self.paused and self.now_s - self._commanded_s > _LONGEST_PAUSE_S:
            self._end(Ending.LEFT)
        elif self.away and presence.here and (not self._opened or self.now_s - self._arrived_s >= _RETURNED_S):
            self.away, self._opened = False, True
            if not self.paused:
                self.activity.resume()
        elif self.away and self.sign_out_in_s <= 0:
            self._end(Ending.LEFT)
        elif not self.away and unseen_s >= AWAY_S:
            if unseen_s < self.activity.may_be_unseen_s(presence):
                return []
            self.away, self._framed_s = True, self.now_s
            if unseen_s > 2 * AWAY_S:  # they were taken to be lying there, and get their minute from now
                self._commanded_s = self.now_s
            if not self.paused:
                self.script.way_out = "" if camera_works else self.activity.way_out()
                self.script.cut_in(Line.PAUSED, Line.STEPPED_OFF if camera_works else self.script.way_out)
            return self.activity.halt()
        return []

    def _help_framing(self) -> None:
        if self.presence.problem and self.now_s - self._framed_s >= _FRAMING_AGAIN_S and (problem := self.framing):
            self._framed_s = self.now_s
            self.script.add(problem)

    def _end(self, ending: Ending, *lines: str) -> None:
        self.ending = ending
        self.script.cut_in(*lines)

    def _told(self, events: list[Event]) -> list[Event]:
        notices = self.script.flush(self.now_s) if self.ending else self.script.tick(self.now_s)
        return [*map(self._from_start, events), *notices]

    def _from_start(self, event: Event) -> Event:
        """A hold is stored in its session's time, not the camera's."""
        if not isinstance(event, Hold) or not (start_s := self._start_s):
            return event
        cues = tuple(replace(cue, time_s=cue.time_s - start_s) for cue in event.cues)
        return replace(event, start_s=max(event.start_s - start_s, 0), end_s=event.end_s - start_s, cues=cues)
