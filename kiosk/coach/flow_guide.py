"""Leads a member through steps: it talks them in, waits for them, times the hold, and talks them out."""

from collections.abc import Sequence
from dataclasses import replace
from enum import Enum, IntEnum, auto

from kiosk.coach import what_to_say
from kiosk.coach.cue_policy import CuePolicy
from kiosk.coach.entering import Entering, Start
from kiosk.coach.events import Event
from kiosk.coach.observation import Observation
from kiosk.coach.practice_mode import CoachSetup, CoachView
from kiosk.coach.presence import Presence, is_upright
from kiosk.coach.sentence_names import Line
from kiosk.coach.speech_queue import SpeechQueue
from kiosk.coach.step_watcher import StepWatcher
from kiosk.coach.what_to_say import Message, Purpose
from poses.classes.flows import LONGEST_STEP_S, SHORTEST_STEP_S, Step
from poses.classes.planning import steps_for, substitute_hold_s, suitable_pose
from poses.template import Pose

# No correction is sounding this near either end of a hold.
_SETTLING_S = 3.0
# A cue takes up to this long to say.
_CUE_S = 4.0


class _Stage(Enum):
    ENTERING = auto()
    HOLDING = auto()
    INVITED_BACK = auto()  # the timer runs on, and they have been asked once to come back in
    LEAVING = auto()


class _Progress(IntEnum):
    """How far the member has ever got in this step. A pause does not undo it."""

    ANNOUNCED = auto()
    BEGUN = auto()  # they have been told how to move, or were seen to
    HELD = auto()


class FlowGuide:
    def __init__(self, steps: Sequence[Step], setup: CoachSetup, speech: SpeechQueue) -> None:
        self._steps, self._done = list(steps), 0
        self._previous_step: Step | None = None  # the last that they tried
        self._entered: Step | None = None  # the current step, in the form that they were talked into
        self._setup, self._speech, self._cue_policy = setup, speech, CuePolicy()
        self._stage, self._progress, self._now_s = _Stage.ENTERING, _Progress.ANNOUNCED, 0.0
        self._watcher: StepWatcher | None = None  # None while halted
        self._entering = Entering(speech, 0.0)

    @property
    def step(self) -> Step | None:
        return self._steps[0] if self._steps else None

    @property
    def is_over(self) -> bool:
        return not self._steps

    @property
    def unfinished_at(self) -> str | None:
        """The pose under way; None once the last hold is done."""
        return self._remaining[0].pose.slug if self._remaining else None

    @property
    def view(self) -> CoachView:
        step, watcher, count = self.step, self._watcher, self._done + len(self._steps)
        if step is None:
            return CoachView(step=(count, count))
        template = self._setup.templates[step.pose.slug]
        view = CoachView(None, template, step.side, step.easier, hold_s=step.hold_s, step=(self._done, count))
        if self._stage is _Stage.LEAVING:
            return replace(view, held_s=step.hold_s)
        if watcher is None or self._stage is _Stage.ENTERING:
            return replace(view, prompt=Line.TAKE_YOUR_TIME)
        prompt = Line.REST if step.pose.rest else Line.HOLD if watcher.in_pose else Line.TIMED
        view = replace(view, prompt=Line.COME_BACK if watcher.has_come_out else prompt, held_s=watcher.held_s)
        hold = watcher.detector.hold if watcher.in_pose else None
        return replace(view, in_pose=True).with_grade(hold, watcher.detector.cue) if hold else view

    def see(self, observation: Observation, presence: Presence) -> list[Event]:
        step, watcher, speech, self._now_s = self.step, self._watcher, self._speech, observation.time_s
        if step is None or watcher is None:
            return []
        if self._stage is _Stage.LEAVING:
            if speech.is_quiet:
                self.resume()
            return []
        may_correct = speech.is_quiet and _SETTLING_S <= watcher.held_s <= step.hold_s - _SETTLING_S - _CUE_S
        events = watcher.see(observation, presence, may_correct)
        if self._stage is _Stage.ENTERING:
            if watcher.detector.match or speech.is_saying(Purpose.WAY_IN):
                self._progress = max(self._progress, _Progress.BEGUN)
            if start := self._entering.wait(step, watcher, self._now_s, presence.here):
                self._start_timer(step, watcher, start)
        elif watcher.held_s >= step.hold_s:
            speech.way_out = self.way_out()
            speech.add(speech.way_out or (Line.SKIPPED if watcher.is_up_from_the_floor else Line.RELEASE))
            self._stage, events = _Stage.LEAVING, events + watcher.finish()
        elif self._stage is _Stage.HOLDING and may_correct and watcher.has_come_out:
            self._stage = _Stage.INVITED_BACK
            speech.add(Line.COME_BACK)
        return events

    def resume(self) -> None:
        if self._stage is _Stage.LEAVING:
            self._done += 1
            self._move_on(self._steps.pop(0))
        self._stage, self._entered, self._watcher = _Stage.ENTERING, self.step, None
        if self.step:
            self._watcher = StepWatcher(self.step, self._setup, self._cue_policy)
            self._entering = Entering(self._speech, self._now_s)
            self._speech.add(*what_to_say.way_in(self.step))

    def halt(self) -> list[Event]:
        """Close the hold under way. It is taken up again for the time that it had left."""
        watcher, self._watcher = self._watcher, None
        if watcher is None or self._stage in (_Stage.ENTERING, _Stage.LEAVING):
            return []
        left_s = round(self._steps[0].hold_s - watcher.held_s + watcher.absent_s)
        self._steps[0] = replace(self._steps[0], hold_s=max(left_s, SHORTEST_STEP_S))
        self._stage = _Stage.ENTERING if left_s > _SETTLING_S else _Stage.LEAVING
        return watcher.finish()

    def may_be_unseen_s(self, presence: Presence) -> float:
        """How long a member whom the camera has lost is still taken to be there.

        One last seen on the floor may be unseen through floor poses, and while they are talked up from it.
        One last seen bent over may be unseen only through a hold.
        """
        is_entering = self._stage is _Stage.ENTERING
        if self.step is None or not is_upright(self._setup.templates[self.step.pose.slug].joints):
            is_down = presence.was_on_the_floor or (presence.was_bent and not is_entering)
        else:
            is_down = presence.was_on_the_floor and is_entering and not self._entering.has_helped
        return LONGEST_STEP_S if is_down else 0.0

    def way_out(self) -> Message | None:
        """The words for leaving the pose, if the member may be in it.

        They are for the form that the member was talked into, which they may not have left for an easier one.
        """
        watcher, entered = self._watcher, self._entered
        if watcher is None or entered is None or self._stage is _Stage.LEAVING:
            return None
        if self._stage is _Stage.ENTERING:
            is_in = watcher.in_pose or (self._progress >= _Progress.BEGUN and not watcher.can_see_it)
        else:
            is_in = not (watcher.has_come_out or watcher.is_up_from_the_floor)
        return what_to_say.way_out(entered) if is_in else None

    def skip(self) -> list[Event]:
        """Leave out this step, on both sides."""
        return self._swap_pose([], Line.SKIPPED)

    def ease(self) -> list[Event]:
        """Give the pose's easier form, or else its substitute. On the way out, it applies to the next step."""
        remaining, setup, is_leaving = self._remaining, self._setup, self._stage is _Stage.LEAVING
        if not remaining:
            return []
        step = remaining[0]
        if step.pose.easier and not step.easier:
            self._steps[-len(remaining) :] = [
                replace(each, easier=each.easier or each.pose.slug == step.pose.slug) for each in remaining
            ]
            return self._take_easier_form(self._watcher) if self._watcher and not is_leaving else []
        instead = suitable_pose(step.pose.instead or "", setup.poses, setup.cautions, setup.level)
        if instead and not step.pose.rest and not is_leaving:
            steps = steps_for(instead, substitute_hold_s(instead, step.hold_s), setup.cautions)
            return self._swap_pose(steps, Line.GENTLER)
        self._speech.add(Line.EASIEST)
        return []

    def leave_out(self) -> list[Pose]:
        """Drop whichever poses may have hurt, and return them.

        Until this step is held, that includes the one before, since the button is a walk away.
        """
        suspects = self._steps[:1] if self._progress >= _Progress.BEGUN or self._previous_step is None else []
        if self._previous_step and self._progress < _Progress.HELD:
            suspects = [self._previous_step, *suspects]
        poses = {step.pose.slug: step.pose for step in suspects}
        self._steps, self._stage = [each for each in self._steps if each.pose.slug not in poses], _Stage.ENTERING
        self._setup = replace(self._setup, left_out=self._setup.left_out | set(poses))
        self._move_on(self._previous_step)
        return list(poses.values())

    @property
    def _remaining(self) -> list[Step]:
        return self._steps[1:] if self._stage is _Stage.LEAVING else self._steps

    def _move_on(self, before: Step | None) -> None:
        self._previous_step, self._progress = before, _Progress.ANNOUNCED

    def _start_timer(self, step: Step, watcher: StepWatcher, start: Start) -> None:
        if start.side != step.side:
            other = self._steps[1]  # after a pause, the two sides have different times left
            self._steps[0] = replace(step, side=start.side, hold_s=other.hold_s)
            self._steps[1] = replace(other, side=step.side, hold_s=step.hold_s)
            self._speech.add(Line.SIDES_SWAPPED)
        watcher.start(start.side)
        self._stage, self._progress = _Stage.HOLDING, _Progress.HELD
        self._entered = self._entered and replace(self._entered, side=start.side)
        self._speech.add(start.line or (Line.REST if step.pose.rest else Line.HOLD))

    def _take_easier_form(self, watcher: StepWatcher) -> list[Event]:
        """Switch the current step to its easier form.

        Where that is another position, someone who is in the pose is talked out and in again.
        """
        step, way_out, events = self._steps[0], self.way_out(), watcher.ease()
        if way_out and not watcher.can_see_it:
            events, self._speech.way_out = events + self.halt(), way_out
            self._speech.cut_in()
            self.resume()
        elif way_out or self._stage is not _Stage.ENTERING:
            self._speech.cut_in(what_to_say.easier_cue(step.pose, step.side))
        else:
            self._entered = step
            self._speech.cut_in(*what_to_say.instructions(step))
        return events

    def _swap_pose(self, steps: list[Step], line: Line) -> list[Event]:
        step, was_running = self.step, self._watcher is not None
        self._speech.way_out = self._speech.way_out or self.way_out()
        events = self.halt()
        self._move_on(step if self._progress >= _Progress.BEGUN else self._previous_step)
        rest = self._steps[1:]
        self._steps, self._stage = steps + (rest[1:] if rest and rest[0].is_second_side else rest), _Stage.ENTERING
        self._speech.cut_in(line)
        if was_running:
            self.resume()
        return events
