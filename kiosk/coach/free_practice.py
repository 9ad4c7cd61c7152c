"""Free practice for one member: whatever pose they take is named and coached, unless it does not suit them."""

from kiosk.coach.activity import Brief, Showing
from kiosk.coach.coach import Coach
from kiosk.coach.events import Event, Named
from kiosk.coach.lines import Line
from kiosk.coach.script import Script
from kiosk.coach.sight import Sight
from poses.families import Family
from poses.flows import Step

_UNSURE_S = 2.0
# They stand like this between poses, and on their way to the screen.
_STANDING_BY = "mountain"


class FreePractice:
    is_over = False
    may_be_down = True

    def __init__(self, brief: Brief, script: Script) -> None:
        self._script, self._coach = script, Coach(brief.namer, brief.error_scales)
        poses = [template.pose for template in brief.templates.values()]
        self._coach.uncorrected |= {pose.slug for pose in poses if brief.cautions.intersection(pose.skip)}
        self._easier = {pose.slug for pose in poses if brief.cautions.intersection(pose.care)}
        self._told_easier: set[str] = set()
        self._last: Step | None = None

    @property
    def showing(self) -> Showing:
        hold, template = self._coach.hold, self._coach.template
        if hold is None or template is None:
            unsure = hold and hold.family is not Family.OTHER and hold.end_s - hold.start_s >= _UNSURE_S
            return Showing(Line.UNSURE if unsure else Line.TAKE_A_POSE)
        if template.pose.slug in self._coach.uncorrected:
            return Showing(Line.NOT_TODAY)
        easier, held_s = template.pose.slug in self._easier, hold.end_s - hold.start_s
        return Showing("", template, hold.side, easier, self._coach.is_holding, hold.score, held_s, cue=self._coach.cue)

    def see(self, sight: Sight, here: bool) -> list[Event]:
        events = self._coach.see(sight)
        for named in [event for event in events if isinstance(event, Named)]:
            step, slug = Step(named.template.pose, 0, False, named.side), named.template.pose.slug
            if slug == _STANDING_BY and self._last:
                continue
            self._last = step
            if slug in self._coach.uncorrected:
                self._script.cut_in(Line.NOT_TODAY)
            elif slug in self._easier - self._told_easier and slug != _STANDING_BY:
                self._told_easier.add(slug)
                self._script.add(step.for_side(step.pose.easier))
        return events

    def resume(self) -> None:
        """There is nothing to announce."""

    def halt(self) -> list[Event]:
        return self._coach.finish()

    def way_out(self) -> str:
        return self._last.for_side(self._last.pose.leave) if self._last and self._coach.template else ""

    def skip(self) -> list[Event]:
        return []

    def ease(self) -> list[Event]:
        if self._last:
            self._easier.add(self._last.pose.slug)
            self._script.cut_in(self._last.for_side(self._last.pose.easier) or Line.EASIEST)
        return []

    def leave_out(self) -> None:
        if self._last and self._last.pose.slug != _STANDING_BY:
            self._coach.uncorrected.add(self._last.pose.slug)
