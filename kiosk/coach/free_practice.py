"""Free practice for one member: whatever pose they take is named and coached, unless it does not suit them."""

from kiosk.coach import what_to_say
from kiosk.coach.cooldown import Cooldown
from kiosk.coach.events import Event, Named
from kiosk.coach.hold_detector import HoldDetector
from kiosk.coach.observation import Observation
from kiosk.coach.practice_mode import CoachSetup, CoachView
from kiosk.coach.presence import Presence
from kiosk.coach.sentence_names import Line
from kiosk.coach.speech_queue import SpeechQueue
from kiosk.coach.what_to_say import Message
from poses.classes.flows import Step
from poses.classes.planning import needs_easier_form
from poses.template import IDLE_POSE, TOP_LEVEL, Pose

# An unnamed hold gets a caption after this long.
_UNSURE_S = 2.0
# The coach says aloud that it is unsure after this long in an unnamed hold.
_SAY_UNSURE_S = 5.0
# Saying so more often than this would nag.
_UNSURE_AGAIN_S = 60.0
# A button that is pressed this soon after a pose is about that pose.
_RECENT_S = 20.0
# With no timer to keep, a lying body that the camera has lost is given only this long.
_LOST_S = 120.0


class FreePractice:
    is_over = False
    unfinished_at = None

    def __init__(self, setup: CoachSetup, speech: SpeechQueue) -> None:
        self._speech, self._level, self._detector = speech, setup.level, HoldDetector(setup.namer, setup.grading_rules)
        poses, cautions = setup.poses.values(), setup.cautions
        self._detector.uncorrected |= setup.advised_against
        self._detector.eased |= {pose.slug for pose in poses if needs_easier_form(pose, cautions)}
        self._warned: set[str] = set()
        self._invited = self._may_be_in_last_pose = False
        self._last_step: Step | None = None
        self._now_s = self._held_s = 0.0
        self._unsure = Cooldown(_UNSURE_AGAIN_S)

    @property
    def view(self) -> CoachView:
        detector, hold, template = self._detector, self._detector.hold, self._detector.template
        if hold is None or template is None:
            return CoachView(Line.UNSURE if self._unnamed_s >= _UNSURE_S else Line.TAKE_A_POSE)
        if template.pose.slug in detector.uncorrected:
            return CoachView(Line.NOT_TODAY)
        easier, held_s = template.pose.slug in detector.eased, hold.end_s - hold.start_s
        view = CoachView(None, template, hold.side, easier, detector.is_holding, held_s=held_s)
        return view.with_grade(hold, detector.cue)

    def see(self, observation: Observation, presence: Presence) -> list[Event]:
        events, self._now_s = self._detector.see(observation), observation.time_s
        for event in events:
            if isinstance(event, Named) and event.template.pose.slug != IDLE_POSE:
                self._last_step = Step(event.template.pose, 0, False, event.side)
                self._warn(self._last_step)
        if self._speech.is_quiet and not self._invited:
            self._invited = True
            self._speech.add(None if self._last_step else Line.TAKE_A_POSE)
        is_lost_on_the_floor = not presence.here and presence.was_on_the_floor
        self._may_be_in_last_pose = self._is_in_last_pose or (self._may_be_in_last_pose and is_lost_on_the_floor)
        if self._may_be_in_last_pose:
            self._held_s = self._now_s
        if self._speech.is_quiet and self._unnamed_s >= _SAY_UNSURE_S and self._unsure.allows(self._now_s):
            self._speech.add(Line.UNSURE)
        return events

    def resume(self) -> None:
        """There is nothing to announce."""

    def halt(self) -> list[Event]:
        self._may_be_in_last_pose = False
        return self._detector.finish()

    def may_be_unseen_s(self, presence: Presence) -> float:
        return _LOST_S if presence.was_on_the_floor else 0.0

    def way_out(self) -> Message | None:
        return what_to_say.way_out(self._last_step) if self._last_step and self._may_be_in_last_pose else None

    def skip(self) -> list[Event]:
        return []

    def ease(self) -> list[Event]:
        if step := self._recent_step:
            self._detector.eased.add(step.pose.slug)
            self._detector.drop_cue()
            self._speech.cut_in(what_to_say.easier_cue(step.pose, step.side))
        return []

    def leave_out(self) -> list[Pose]:
        poses = [self._recent_step.pose] if self._recent_step else []
        self._detector.uncorrected |= {pose.slug for pose in poses}
        return poses

    @property
    def _is_in_last_pose(self) -> bool:
        return bool(
            self._last_step and self._detector.template and self._detector.template.pose is self._last_step.pose
        )

    @property
    def _recent_step(self) -> Step | None:
        return self._last_step if self._now_s - self._held_s < _RECENT_S else None

    @property
    def _unnamed_s(self) -> float:
        hold = self._detector.hold
        return hold.end_s - hold.start_s if hold and hold.pose is None and self._detector.is_holding else 0.0

    def _warn(self, step: Step) -> None:
        slug = step.pose.slug
        if slug in self._detector.uncorrected:
            self._speech.cut_in(Line.NOT_TODAY)
        elif slug not in self._warned and slug in self._detector.eased:
            self._speech.add(Message(step.pose.easier or step.pose.enter_easier, step.side))
        elif slug not in self._warned and step.pose.level == TOP_LEVEL > self._level:
            self._speech.add(Line.ADVANCED)
        self._warned.add(slug)
