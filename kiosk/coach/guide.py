"""Leads a member through steps: it talks them in, waits for them, times the hold, and talks them out."""

from collections.abc import Sequence
from dataclasses import replace
from enum import Enum, auto

from kiosk.coach.activity import Brief, Showing
from kiosk.coach.cueing import Cueing
from kiosk.coach.events import Event
from kiosk.coach.lines import Line
from kiosk.coach.presence import is_upright
from kiosk.coach.script import Script, sentences
from kiosk.coach.sight import Sight
from kiosk.coach.step_coach import StepCoach
from poses.flows import SHORTEST_STEP_S, Step, steps_for, suitable
from poses.skeleton import Side

# No correction is sounding this near either end of a hold. One takes up to the second time to say.
SETTLING_S, _CUE_S = 3.0, 4.0
# Seconds of silence without the pose before: a word of help; the way in once more; the timer runs regardless.
_HELP_S, _REPEAT_S, _LONGEST_WAIT_S = 4.0, 10.0, 60.0
# After the repeat, a member this still is taken to be doing their own form of the pose. So is one the camera lost.
_SETTLED_S = 6.0
_OTHER: dict[Side | None, Side] = {"left": "right", "right": "left"}


class _Stage(Enum):
    ENTERING = auto()
    HOLDING = auto()
    LEAVING = auto()


def phrases(steps: Sequence[Step]) -> list[str]:
    """Everything that the steps may call for, in the order that it will be wanted."""
    wanted: list[str] = []
    for step in steps:
        said = (step.pose.leave, step.pose.easier)
        wanted += [*sentences(*_way_in(step)), *step.pose.cues, *sentences(*map(step.for_side, said))]
    return list(dict.fromkeys(wanted))


def _way_in(step: Step) -> list[str]:
    return [f"{step.title}.", step.facing, *step.instructions, *[Line.NO_WORDS] * (not step.pose.enter)]


class Guide:
    def __init__(self, steps: Sequence[Step], brief: Brief, script: Script) -> None:
        self._steps, self._done = list(steps), list[Step]()
        self._brief, self._script, self._cueing = brief, script, Cueing()
        self._stage = _Stage.ENTERING
        self._coach: StepCoach | None = None  # None while halted
        self._now_s = self._spoke_s = 0.0
        self._prompts = 0

    @property
    def step(self) -> Step | None:
        return self._steps[0] if self._steps else None

    @property
    def is_over(self) -> bool:
        return not self._steps

    @property
    def unfinished_at(self) -> str | None:
        """The pose under way; None once the last hold is done."""
        remaining = self._steps[self._stage is _Stage.LEAVING :]
        return remaining[0].pose.slug if remaining else None

    @property
    def may_be_down(self) -> bool:
        """Also while they are being talked up from the floor."""
        talking = self._stage is _Stage.ENTERING and self._coach is not None and not self._prompts
        return not self.step or talking or not is_upright(self._brief.templates[self.step.pose.slug].joints)

    @property
    def showing(self) -> Showing:
        step, coach, count = self.step, self._coach, len(self._done) + len(self._steps)
        if step is None:
            return Showing(step=(count, count))
        template = self._brief.templates[step.pose.slug]
        shown = Showing("", template, step.side, step.easier, hold_s=step.hold_s, step=(len(self._done), count))
        if self._stage is _Stage.LEAVING:
            return replace(shown, held_s=step.hold_s)
        if coach is None or coach.tally is None:
            return replace(shown, prompt=Line.TAKE_YOUR_TIME)
        return replace(
            shown,
            prompt=Line.REST if step.pose.rest else Line.HOLD,
            in_pose=coach.in_pose,
            score=coach.tally.score_now if coach.in_pose else None,
            held_s=self._now_s - coach.tally.start_s,
            cue=coach.cue,
        )

    def see(self, sight: Sight, here: bool) -> list[Event]:
        step, coach, self._now_s = self.step, self._coach, sight.time_s
        if step is None or coach is None:
            return []
        if not self._script.is_quiet:
            self._spoke_s = self._now_s
        if self._stage is _Stage.LEAVING:
            if self._script.is_quiet:
                self.resume()
            return []
        held_s = self._now_s - coach.tally.start_s if coach.tally else 0.0
        may_correct = self._script.is_quiet and SETTLING_S <= held_s <= step.hold_s - SETTLING_S - _CUE_S
        events = [event for reading in sight.readings for event in coach.read(reading, may_correct)]
        coach.tick(self._now_s, here)
        if self._stage is _Stage.ENTERING:
            self._wait(step, coach, here)
        elif held_s >= step.hold_s:
            events += coach.finish()
            self._script.add(step.for_side(step.pose.leave) or Line.RELEASE)
            self._stage = _Stage.LEAVING
        return events

    def resume(self) -> None:
        if self._stage is _Stage.LEAVING:
            self._done.append(self._steps.pop(0))
        self._stage, self._prompts, self._coach = _Stage.ENTERING, 0, None
        if self.step:
            self._coach = StepCoach(self.step, self._brief, self._cueing)
            self._script.add(*_way_in(self.step))

    def halt(self) -> list[Event]:
        """A hold that was broken off is taken up again for the time that it had left."""
        coach, self._coach = self._coach, None
        if coach is None or coach.tally is None:
            return []
        left_s = round(self._steps[0].hold_s - (self._now_s - coach.tally.start_s))
        self._steps[0] = replace(self._steps[0], hold_s=max(left_s, SHORTEST_STEP_S))
        self._stage = _Stage.ENTERING if left_s > SETTLING_S else _Stage.LEAVING
        return coach.finish()

    def way_out(self) -> str:
        is_in = self._coach is not None and self._stage is not _Stage.ENTERING
        return self.step.for_side(self.step.pose.leave) if self.step and is_in else ""

    def skip(self) -> list[Event]:
        """Both sides of the pose."""
        return self._swap_pose([], Line.SKIPPED)

    def ease(self) -> list[Event]:
        """First the pose's easier form, and then the pose that stands in for it."""
        step, brief = self.step, self._brief
        if step is None:
            return []
        if step.pose.easier and not step.easier:
            self._steps = [replace(each, easier=True) if each.pose == step.pose else each for each in self._steps]
            entering = self._stage is _Stage.ENTERING and self._coach is not None
            self._script.cut_in(*self._steps[0].instructions if entering else [step.for_side(step.pose.easier)])
            return []
        if instead := suitable(step.pose.instead or "", brief.poses, brief.cautions, brief.level):
            return self._swap_pose(steps_for(instead, step.hold_s, brief.cautions), Line.GENTLER)
        self._script.add(Line.EASIEST)
        return []

    def leave_out(self) -> None:
        """Nor does it come back as another pose's substitute."""
        if step := self.step:
            self._steps, self._stage = [each for each in self._steps if each.pose != step.pose], _Stage.ENTERING
            kept = {slug: each for slug, each in self._brief.templates.items() if slug != step.pose.slug}
            self._brief = replace(self._brief, templates=kept)

    def _swap_pose(self, steps: list[Step], line: Line) -> list[Event]:
        step, running, way_out = self.step, self._coach is not None, self.way_out()
        events = self.halt()
        while step and self.step and self.step.pose == step.pose:
            self._steps.pop(0)
        self._steps, self._stage = steps + self._steps, _Stage.ENTERING
        self._script.cut_in(way_out, line)
        if running:
            self.resume()
        return events

    def _wait(self, step: Step, coach: StepCoach, here: bool) -> None:
        """The timer starts when the member is in the pose, however long that takes, or has settled in their own."""
        quiet_s, found = self._now_s - self._spoke_s, coach.match
        is_first_side = len(self._steps) > 1 and self._steps[1].pose == step.pose and step.side is not None
        if found and found.side == step.side and self._script.is_on_its_last:
            self._start(coach, step.side)
        elif not self._script.is_quiet:
            return
        elif found and (is_first_side or (found.side is None and coach.has_moved)):
            if found.side:  # they began on the other side, so the two change places
                self._steps[:2] = replace(step, side=found.side), replace(self._steps[1], side=_OTHER[found.side])
            self._start(coach, found.side or step.side)
        elif not here and quiet_s >= _SETTLED_S and not is_upright(self._brief.templates[step.pose.slug].joints):
            self._start(coach, step.side)
        elif self._prompts == 0 and quiet_s >= _HELP_S:
            self._prompts += 1
            self._script.add(Line.OTHER_SIDE if found else Line.TAKE_YOUR_TIME)
        elif self._prompts == 1 and quiet_s >= _REPEAT_S:
            self._prompts += 1
            self._script.add(Line.AGAIN, *_way_in(step))
        elif self._prompts == 2 and (min(coach.still_s, quiet_s) >= _SETTLED_S or quiet_s >= _LONGEST_WAIT_S):
            self._start(coach, step.side, Line.ONLY_TIMING)

    def _start(self, coach: StepCoach, side: Side | None, line: Line | None = None) -> None:
        coach.start(self._now_s, side)
        self._stage = _Stage.HOLDING
        self._script.add(line or (Line.REST if self._steps[0].pose.rest else Line.HOLD))
