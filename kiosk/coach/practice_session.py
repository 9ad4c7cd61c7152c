"""One member's time on the mat: it runs a flow or free practice, obeys commands, and follows their coming and going."""

from collections.abc import Sequence
from dataclasses import replace
from enum import Enum, auto

from kiosk.coach.cooldown import Cooldown
from kiosk.coach.events import Event
from kiosk.coach.flow_guide import FlowGuide
from kiosk.coach.free_practice import FreePractice
from kiosk.coach.observation import Observation
from kiosk.coach.practice_mode import CoachSetup, PracticeMode
from kiosk.coach.presence import Presence
from kiosk.coach.sentence_names import Line
from kiosk.coach.speech_queue import SpeechQueue
from kiosk.coach.view_check import ViewCheck
from kiosk.coach.what_to_say import Message, Purpose, leaving_out
from poses.classes.flows import Step
from poses.results import Hold

# Unseen for this long, the member has stepped off.
_AWAY_S = 3.0
_SIGN_OUT_S = 60.0
# Someone who stays on the mat this long without carrying on has forgotten, or is someone else.
_LONGEST_PAUSE_S = 600.0
# Less than this on the mat is someone crossing it.
_RETURNED_S = 1.0
_FRAMING_AGAIN_S = 20.0


class Command(Enum):
    """What the member can ask for. Commands come from the screen, keyboard or clicker, and never from a pose."""

    PAUSE = auto()
    RESUME = auto()
    SKIP = auto()
    EASIER = auto()
    HURTS = auto()
    STOP = auto()


class RunState(Enum):
    """What the member has asked for."""

    RUNNING = auto()
    PAUSED = auto()
    RESTING = auto()  # paused because something hurt


class Whereabouts(Enum):
    NOT_ARRIVED = auto()
    ON_MAT = auto()  # or lying where the camera has lost them
    AWAY = auto()


class Ending(Enum):
    FINISHED = auto()
    STOPPED = auto()
    LEFT = auto()


class Practice:
    """Turns observations and commands into events. With no `steps`, it is free practice.

    It has no I/O, and no clock but the observations'.
    """

    def __init__(self, setup: CoachSetup, steps: Sequence[Step] | None = None) -> None:
        self.speech, self.presence, self.is_free = SpeechQueue(), Presence(), steps is None
        self.mode: PracticeMode = (
            FreePractice(setup, self.speech) if steps is None else FlowGuide(steps, setup, self.speech)
        )
        self.state, self.whereabouts = RunState.RUNNING, Whereabouts.NOT_ARRIVED
        self.ending: Ending | None = None
        self.active_s = self.now_s = 0.0
        self.holds: list[Hold] = []
        self.left_out: set[str] = set()  # poses that hurt
        self._start_s: float | None = None
        self._commanded_s = self._arrived_s = 0.0
        self._view_check, self._framing_help = ViewCheck(setup.namer), Cooldown(_FRAMING_AGAIN_S)

    @property
    def is_paused(self) -> bool:
        return self.state is not RunState.RUNNING

    @property
    def is_on_mat(self) -> bool:
        return self.whereabouts is Whereabouts.ON_MAT

    @property
    def sign_out_in_s(self) -> float:
        return _SIGN_OUT_S - (self.now_s - max(self.presence.seen_s, self._commanded_s))

    @property
    def framing(self) -> Line | None:
        """The lasting problem that keeps the camera from seeing the member, unless they are in a hold all the same."""
        if self.presence.lasting_problem is None or self.is_paused or (self.is_on_mat and not self.presence.here):
            return None
        view = self.mode.view
        is_holding = view.held_s is not None and (view.hold_s is not None or view.score is not None)
        return None if is_holding else self.presence.lasting_problem

    def see(self, observation: Observation) -> list[Event]:
        if self.ending:
            return []
        if self._start_s is None:
            self._start_s = self._commanded_s = self.now_s = observation.time_s
            self.speech.add(Message(Line.OPENING, purpose=Purpose.WARNING))
        elapsed_s, self.now_s = observation.time_s - self.now_s, observation.time_s
        observation = self._view_check(observation)
        self.presence.see(observation)
        camera_works = observation.frame.trouble is None
        events = self._follow_whereabouts(camera_works)
        if self.is_on_mat and not (self.is_paused or self.ending):
            self.active_s += elapsed_s
            events += self.mode.see(observation, self.presence)
        if self.speech.is_quiet and camera_works and self.framing and self._framing_help.allows(self.now_s):
            self.speech.add(self.framing)
        if self.mode.is_over and self.speech.is_quiet and not (self.is_paused or self.ending):
            self._end(Ending.FINISHED, Line.FINISHED if self.holds and not self.left_out else Line.STOPPED)
        return self._with_notices(events)

    def obey(self, command: Command) -> list[Event]:
        if self.ending:
            return []
        self._commanded_s, mode, events = self.now_s, self.mode, []
        if command in (Command.PAUSE, Command.HURTS, Command.STOP):
            self.speech.way_out = self.speech.way_out or mode.way_out()
        way_out = self.speech.way_out
        match command:
            case Command.PAUSE if not self.is_paused:
                self.state, events = RunState.PAUSED, mode.halt()
                self.speech.cut_in(Line.PAUSED, way_out)
            case Command.HURTS:
                events = mode.halt()
                # A second press must not leave out the next pose too.
                poses = [] if self.state is RunState.RESTING else mode.leave_out()
                self.state, self.left_out = RunState.RESTING, self.left_out | {pose.slug for pose in poses}
                self.speech.cut_in(Line.HURTS, way_out, *map(leaving_out, poses), Line.CALL_STAFF, Line.CARRY_ON)
            case Command.STOP:
                events = mode.halt()
                self._end(Ending.STOPPED, way_out, Line.STOPPED)
            case Command.SKIP | Command.EASIER if self.state is not RunState.RESTING:
                events = mode.skip() if command is Command.SKIP else mode.ease()
                self._carry_on()
            case Command.RESUME | Command.SKIP if self.is_paused:  # after a hurt, that pose is already skipped
                self.speech.cut_in()
                self._carry_on()
        return self._with_notices(events)

    def finish(self, ending: Ending = Ending.STOPPED) -> list[Event]:
        """End it without a word, as when the source ends. Returns the hold that was under way."""
        self.ending = self.ending or ending
        return self._collect_holds(self.mode.halt())

    def _carry_on(self) -> None:
        was_paused, self.state = self.is_paused, RunState.RUNNING
        if was_paused and self.is_on_mat:
            self.mode.resume()

    def _follow_whereabouts(self, camera_works: bool) -> list[Event]:
        presence, unseen_s = self.presence, self.now_s - self.presence.seen_s
        if not presence.here:
            self._arrived_s = self.now_s
        has_stayed = self.whereabouts is Whereabouts.NOT_ARRIVED or self.now_s - self._arrived_s >= _RETURNED_S
        if self.is_paused and self.now_s - self._commanded_s > _LONGEST_PAUSE_S:
            self._end(Ending.LEFT)
        elif self.is_on_mat and unseen_s >= max(_AWAY_S, self.mode.may_be_unseen_s(presence)):
            return self._step_off(unseen_s, camera_works)
        elif not self.is_on_mat and presence.here and has_stayed:
            self.whereabouts = Whereabouts.ON_MAT
            if not self.is_paused:
                self.mode.resume()
        elif not self.is_on_mat and self.sign_out_in_s <= 0:
            self._end(Ending.LEFT)
        return []

    def _step_off(self, unseen_s: float, camera_works: bool) -> list[Event]:
        self.whereabouts = Whereabouts.AWAY
        self._framing_help.restart(self.now_s)
        if unseen_s > 2 * _AWAY_S:  # they were taken to be lying there, and get their minute from now
            self._commanded_s = self.now_s
        if not self.is_paused:
            self.speech.way_out = None if camera_works else self.mode.way_out()
            self.speech.cut_in(Line.PAUSED, Line.STEPPED_OFF if camera_works else self.speech.way_out)
        return self.mode.halt()

    def _end(self, ending: Ending, *messages: Message | Line | None) -> None:
        self.ending = ending
        self.speech.cut_in(*messages)

    def _with_notices(self, events: list[Event]) -> list[Event]:
        return [*self._collect_holds(events), *(self.speech.flush if self.ending else self.speech.tick)(self.now_s)]

    def _collect_holds(self, events: list[Event]) -> list[Event]:
        """Note each finished hold, in its session's time and not the camera's."""
        events = [_counted_from(event, self._start_s or 0) if isinstance(event, Hold) else event for event in events]
        self.holds += [event for event in events if isinstance(event, Hold)]
        return events


def _counted_from(hold: Hold, start_s: float) -> Hold:
    cues = tuple(replace(cue, time_s=cue.time_s - start_s) for cue in hold.cues)
    return replace(hold, start_s=max(hold.start_s - start_s, 0), end_s=hold.end_s - start_s, cues=cues)
