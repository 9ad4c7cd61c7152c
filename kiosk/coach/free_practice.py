"""Free practice for one member: whatever pose they take is named and coached, unless it does not suit them."""

from kiosk.coach.activity import Brief, Showing
from kiosk.coach.coach import Coach
from kiosk.coach.events import Event, Named
from kiosk.coach.lines import Line
from kiosk.coach.presence import Presence
from kiosk.coach.script import Script
from kiosk.coach.sight import Sight
from poses.flows import Step
from poses.template import STANDING_BY, TOP_LEVEL, Pose

# An unnamed hold is written about after the first time. It is spoken of after the second, but not often.
_UNSURE_S, _SAY_UNSURE_S, _UNSURE_AGAIN_S = 2.0, 5.0, 60.0
# A button that is pressed this soon after a pose is about that pose.
_RECENT_S = 20.0
# With no timer to keep, a lying body that the camera has lost is given only this long.
_LOST_S = 120.0


class FreePractice:
    is_over = False

    def __init__(self, brief: Brief, script: Script) -> None:
        self._script, self._level, self._coach = script, brief.level, Coach(brief.namer, brief.error_scales)
        poses = brief.poses.values()
        self._coach.uncorrected |= brief.left_out | {pose.slug for pose in poses if brief.cautions & set(pose.skip)}
        self._coach.eased |= {pose.slug for pose in poses if brief.cautions & set(pose.care)}
        self._warned: set[str] = set()
        self._invited = False
        self._last: Step | None = None
        self._now_s = self._held_s = 0.0
        self._unsure_s = -_UNSURE_AGAIN_S

    @property
    def showing(self) -> Showing:
        hold, template = self._coach.hold, self._coach.template
        if hold is None or template is None:
            return Showing(Line.UNSURE if self._unnamed_s >= _UNSURE_S else Line.TAKE_A_POSE)
        if template.pose.slug in self._coach.uncorrected:
            return Showing(Line.NOT_TODAY)
        easier, held_s = template.pose.slug in self._coach.eased, hold.end_s - hold.start_s
        return Showing("", template, hold.side, easier, self._coach.is_holding, hold.score, held_s, cue=self._coach.cue)

    def see(self, sight: Sight, here: bool) -> list[Event]:
        events, self._now_s = self._coach.see(sight), sight.time_s
        for event in events:
            if isinstance(event, Named) and event.template.pose.slug != STANDING_BY:
                self._last = Step(event.template.pose, 0, False, event.side)
                self._warn(self._last)
        if self._script.is_quiet and not self._invited:
            self._invited = True
            self._script.add("" if self._last else Line.TAKE_A_POSE)
        if self._is_in_last:
            self._held_s = self._now_s
        if (
            self._now_s - self._unsure_s >= _UNSURE_AGAIN_S
            and self._script.is_quiet
            and self._unnamed_s >= _SAY_UNSURE_S
        ):
            self._unsure_s = self._now_s
            self._script.add(Line.UNSURE)
        return events

    def resume(self) -> None:
        """There is nothing to announce."""

    def halt(self) -> list[Event]:
        return self._coach.finish()

    def may_be_unseen_s(self, presence: Presence) -> float:
        return _LOST_S if presence.was_on_the_floor else 0.0

    def way_out(self) -> str:
        return self._last.way_out if self._last and self._is_in_last else ""

    def skip(self) -> list[Event]:
        return []

    def ease(self) -> list[Event]:
        if step := self._recent:
            self._coach.eased.add(step.pose.slug)
            self._coach.drop_cue()
            self._script.cut_in(step.for_side(step.pose.easier) or Line.EASIEST)
        return []

    def leave_out(self) -> list[Pose]:
        poses = [self._recent.pose] if self._recent else []
        self._coach.uncorrected |= {pose.slug for pose in poses}
        return poses

    @property
    def _is_in_last(self) -> bool:
        return bool(self._last and self._coach.template and self._coach.template.pose is self._last.pose)

    @property
    def _recent(self) -> Step | None:
        return self._last if self._now_s - self._held_s < _RECENT_S else None

    @property
    def _unnamed_s(self) -> float:
        hold = self._coach.hold
        return hold.end_s - hold.start_s if hold and hold.pose is None and self._coach.is_holding else 0.0

    def _warn(self, step: Step) -> None:
        slug = step.pose.slug
        if slug in self._coach.uncorrected:
            self._script.cut_in(Line.NOT_TODAY)
        elif slug not in self._warned and slug in self._coach.eased:
            self._script.add(step.for_side(step.pose.easier))
        elif slug not in self._warned and step.pose.level == TOP_LEVEL > self._level:
            self._script.add(Line.ADVANCED)
        self._warned.add(slug)
