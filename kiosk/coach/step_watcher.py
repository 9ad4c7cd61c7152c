"""Watches one step of a flow: runs its timer, and decides which holds to record for it."""

from kiosk.coach.cue_policy import CUES_A_HOLD, CuePolicy
from kiosk.coach.events import Event, Named
from kiosk.coach.hold_detector import ANNOUNCE_CHANCE, HoldDetector
from kiosk.coach.observation import Observation
from kiosk.coach.practice_mode import CoachSetup
from kiosk.coach.presence import Presence, is_on_the_floor, is_standing_idle, is_upright
from poses.body.skeleton import Side, Skeleton, mirror_joints
from poses.classes.flows import Step
from poses.families import Phase
from poses.recognition.network_outputs import Reading
from poses.recognition.similarity import difference_deg
from poses.results import Cue, Hold
from poses.template import IDLE_POSE

# A body this far from every form of the pose is plainly doing something else.
_ELSEWHERE_DEG = 40.0
# A smaller difference is enough when the body is on the floor for a standing pose, or on its feet for a floor pose.
_WRONG_LEVEL_DEG = 20.0
# Less time than this, in which the pose could not be made out, is not worth a record.
_SHORTEST_UNSEEN_S = 5.0
# Seen out of the pose for this long, they have come out of it, and not only wobbled.
_CAME_OUT_S = 4.0


class StepWatcher:
    """Times a step and reports its holds.

    A pose that was seen gives a hold. Time in which it could not be made out gives a hold marked unseen.
    Time spent plainly doing something else gives nothing.
    """

    def __init__(self, step: Step, setup: CoachSetup, cue_policy: CuePolicy) -> None:
        self.template = setup.templates[step.pose.slug]
        self.started_s: float | None = None  # once the timer runs
        self.absent_s = 0.0  # how long it has run on since they walked off
        self._setup, self._cue_policy, self._side = setup, cue_policy, step.side
        self._now_s, self._cue_count = 0.0, 0
        self._in_pose_s: float | None = None  # when they were last in it, or may have been
        self._watch_for(step.easier)

    @property
    def can_see_it(self) -> bool:
        """Whether the form asked for can be relied on to be recognised.

        An easier form that is another position cannot: people take it in many ways, and props hide it.
        """
        return not (self._easier and self.template.is_easier_elsewhere)

    @property
    def held_s(self) -> float:
        return 0.0 if self.started_s is None else self._now_s - self.started_s

    @property
    def in_pose(self) -> bool:
        """Whether they are in the pose and, once the timer runs, on its side."""
        match = self.detector.match
        return match is not None and (self.started_s is None or match.side in (None, self._side))

    @property
    def has_come_out(self) -> bool:
        """Whether they were seen in the pose while it was timed, and are now seen out of it."""
        return self._in_pose_s is not None and self._now_s - self._in_pose_s >= _CAME_OUT_S

    @property
    def is_up_from_the_floor(self) -> bool:
        """Whether they are standing upright, although the pose is not an upright one."""
        return self._is_elsewhere and self._is_upright and not is_upright(self.template.joints)

    def start(self, side: Side | None) -> None:
        self.started_s = self._unrecorded_since_s = self._now_s
        self._side, self._unseen_s = side, 0.0
        self.detector.count_from(self._now_s)

    def ease(self) -> list[Event]:
        """Watch for the easier form from now on. The timer runs on."""
        events = self.finish()
        self.detector.drop_cue()
        self._watch_for(easier=True)
        return events

    def see(self, observation: Observation, presence: Presence, may_correct: bool) -> list[Event]:
        elapsed_s, self._now_s = observation.time_s - self._now_s, observation.time_s
        events = self.detector.see(observation, may_correct and self.in_pose and self._cue_count < CUES_A_HOLD)
        if self.started_s is None:
            return []
        self._cue_count += sum(isinstance(event, Cue) for event in events)
        for reading in observation.readings:
            self._note_other_pose(reading)
        if observation.readings and (body := observation.readings[-1].skeleton).confidence.any():
            self._is_upright = is_upright(body.joints)
            self._is_elsewhere = not self.in_pose and self._is_plainly_elsewhere(body)
        is_lost = not presence.here and presence.was_bent  # nobody walks off like that
        self.absent_s = 0.0 if presence.here or is_lost else self.absent_s + elapsed_s
        if self.in_pose:
            self._in_pose_s = self._unrecorded_since_s = self._now_s
            self._unseen_s = 0.0
        elif is_lost or (presence.here and self._in_pose_s is None and not self._is_elsewhere):
            self._unseen_s += elapsed_s
        if not presence.here and self._in_pose_s is not None and not self.has_come_out:
            self._in_pose_s = self._now_s
        return self._of_this_step(events)

    def finish(self) -> list[Event]:
        if self.started_s is None:
            return []
        events, start_s = self._of_this_step(self.detector.finish()), self._unrecorded_since_s
        if self._unseen_s >= max(_SHORTEST_UNSEEN_S, (self._now_s - start_s) / 2):
            pose, version = self.template.pose, self.template.version
            events.append(Hold(start_s, self._now_s, pose.family, pose.slug, self._side, None, version, (), seen=False))
        return events

    def _watch_for(self, easier: bool) -> None:
        self._easier, slug = easier, self.template.pose.slug
        namer = None if easier and self.template.easier_figure is None else self._setup.namer.attempting(slug, easier)
        self.detector = HoldDetector(namer, self._setup.grading_rules, self._cue_policy)
        self.detector.eased = {slug} if easier else set()
        self.detector.count_from(self._now_s)
        self._in_pose_s = None
        self._unrecorded_since_s, self._unseen_s = self._now_s, 0.0
        self._is_elsewhere = self._is_upright = self._is_in_another_pose = False

    def _note_other_pose(self, reading: Reading) -> None:
        """Note whether they are holding another pose.

        An easier form that is another position may itself be another pose, so it is not asked about.
        """
        if reading.phase is not Phase.HOLDING or self.in_pose or not self.can_see_it:
            self._is_in_another_pose = False
        elif reading.classification:
            match = self._setup.namer.match(reading.skeleton, reading.classification)
            self._is_in_another_pose = match.chance >= ANNOUNCE_CHANCE and match.template is not self.template

    def _is_plainly_elsewhere(self, body: Skeleton) -> bool:
        """Whether a body that is not in the pose is on its other side, in another pose, or far from all its forms."""
        if self.detector.match or self._is_in_another_pose:
            return True
        forms, standing = self.template.right_forms, self._setup.templates[IDLE_POSE].joints
        if is_standing_idle(body.joints, standing):
            return self.template.pose.slug != IDLE_POSE
        apart_deg = min(difference_deg(joints, forms).min() for joints in (body.joints, mirror_joints(body.joints)))
        if is_on_the_floor(body.joints) not in map(is_on_the_floor, forms):
            return bool(apart_deg > _WRONG_LEVEL_DEG)
        return self.can_see_it and bool(apart_deg > _ELSEWHERE_DEG)

    def _of_this_step(self, events: list[Event]) -> list[Event]:
        return [
            event
            for event in events
            if not isinstance(event, Named | Hold)
            or (isinstance(event, Hold) and event.pose is not None and event.side in (None, self._side))
        ]
