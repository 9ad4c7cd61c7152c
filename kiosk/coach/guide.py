"""Leads a member through steps: it talks them in, waits for them, times the hold, and talks them out."""

from collections.abc import Sequence
from dataclasses import replace
from enum import Enum, auto

from kiosk.coach.activity import Brief, Showing
from kiosk.coach.cueing import Cueing
from kiosk.coach.events import Event
from kiosk.coach.lines import Line, leaving_out
from kiosk.coach.presence import Presence, is_upright
from kiosk.coach.script import Script, sentences
from kiosk.coach.sight import Sight
from kiosk.coach.step_coach import StepCoach
from poses.flows import LONGEST_STEP_S, SHORTEST_STEP_S, Step, standing_in_s, steps_for, suitable
from poses.skeleton import Side
from poses.template import Pose

# No correction is sounding this near either end of a hold. One takes up to the second time to say.
SETTLING_S, _CUE_S = 3.0, 4.0
# Seconds of silence without the pose before: a word of help; the way in once more; the timer runs regardless.
_HELP_S, _REPEAT_S, _LONGEST_WAIT_S = 4.0, 10.0, 60.0
# After the repeat, a member this still is taken to be doing their own form of the pose. So is one the camera lost.
_SETTLED_S = 6.0
# Seen out of the pose for this long, they have come out of it, and not only wobbled.
_CAME_OUT_S = 4.0


class _Stage(Enum):
    ENTERING = auto()
    HOLDING = auto()
    LEAVING = auto()


class _Help(Enum):
    """What has been offered in this stage."""

    NONE = auto()
    A_WORD = auto()
    REPEATED = auto()


def phrases(steps: Sequence[Step]) -> list[str]:
    """Everything that the steps may call for, in the order that it will be wanted."""
    wanted: list[str] = []
    for step in steps:
        wanted += [*sentences(*_way_in(step)), *step.pose.cues, *sentences(step.way_out), leaving_out(step.pose)]
    return list(dict.fromkeys(wanted))


def _way_in(step: Step) -> list[str]:
    return [f"{step.title}.", step.facing, *(step.instructions or [Line.NO_WORDS])]


class Guide:
    def __init__(self, steps: Sequence[Step], brief: Brief, script: Script) -> None:
        self._steps, self._done = list(steps), 0
        self._before: Step | None = None  # the last one that they tried
        self._entered: Step | None = None  # this one, as they were talked into it
        self._brief, self._script, self._cueing = brief, script, Cueing()
        self._stage = _Stage.ENTERING
        self._coach: StepCoach | None = None  # None while halted
        self._now_s = self._spoke_s = 0.0
        self._help = _Help.NONE
        self._has_begun = self._was_held = False  # whether they have been told how to move, and have held it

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
    def showing(self) -> Showing:
        step, coach, count = self.step, self._coach, self._done + len(self._steps)
        if step is None:
            return Showing(step=(count, count))
        template = self._brief.templates[step.pose.slug]
        shown = Showing("", template, step.side, step.easier, hold_s=step.hold_s, step=(self._done, count))
        if self._stage is _Stage.LEAVING:
            return replace(shown, held_s=step.hold_s)
        if coach is None or coach.tally is None:
            return replace(shown, prompt=Line.TAKE_YOUR_TIME)
        prompt = Line.REST if step.pose.rest else Line.HOLD if coach.in_pose else Line.TIMED
        return replace(
            shown,
            prompt=Line.COME_BACK if self._now_s - coach.tally.end_s >= _CAME_OUT_S else prompt,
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
            self._script.way_out = self.way_out()
            events += coach.finish()
            self._script.add(self._script.way_out or Line.RELEASE)
            self._stage = _Stage.LEAVING
        elif (
            coach.tally and may_correct and self._help is _Help.NONE and self._now_s - coach.tally.end_s >= _CAME_OUT_S
        ):
            self._help = _Help.A_WORD
            self._script.add(Line.COME_BACK)
        return events

    def resume(self) -> None:
        if self._stage is _Stage.LEAVING:
            self._done += 1
            self._move_on(self._steps.pop(0))
        self._stage, self._help, self._coach = _Stage.ENTERING, _Help.NONE, None
        if self.step:
            self._entered = self.step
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

    def may_be_unseen_s(self, presence: Presence) -> float:
        """On the floor, through floor poses and while they are talked up from it. Bent over, only through a hold."""
        if self.step is None or not is_upright(self._brief.templates[self.step.pose.slug].joints):
            is_down = presence.was_on_the_floor or (presence.was_bent and self._stage is not _Stage.ENTERING)
        else:
            is_down = presence.was_on_the_floor and self._stage is _Stage.ENTERING and self._help is _Help.NONE
        return LONGEST_STEP_S if is_down else 0.0

    def way_out(self) -> str:
        """For the form that they were talked into, which they may not have left for an easier one."""
        coach, entered = self._coach, self._entered
        if coach is None or entered is None or self._stage is _Stage.LEAVING:
            return ""
        if coach.tally:
            is_in = self._now_s - coach.tally.end_s < _CAME_OUT_S
        else:
            is_in = coach.match is not None or (self._has_begun and not coach.can_see_it)
        return entered.way_out if is_in else ""

    def skip(self) -> list[Event]:
        """Both sides of the pose."""
        return self._swap_pose([], Line.SKIPPED)

    def ease(self) -> list[Event]:
        """First the pose's easier form, and then the pose that stands in for it. On the way out, it is for the next."""
        remaining, brief = self._remaining, self._brief
        if not remaining:
            return []
        step = remaining[0]
        if step.pose.easier and not step.easier:
            self._steps[-len(remaining) :] = [
                replace(each, easier=each.easier or each.pose == step.pose) for each in remaining
            ]
            return self._take_easier_form(self._coach) if self._coach and self._stage is not _Stage.LEAVING else []
        instead = suitable(step.pose.instead or "", brief.poses, brief.cautions, brief.level)
        if instead and not step.pose.rest and self._stage is not _Stage.LEAVING:
            steps = steps_for(instead, standing_in_s(instead, step.hold_s), brief.cautions)
            return self._swap_pose(steps, Line.GENTLER)
        self._script.add(Line.EASIEST)
        return []

    def leave_out(self) -> list[Pose]:
        """It takes a while to reach the button, so until a pose is held, the one before may be what hurt."""
        suspects = self._steps[:1] if self._has_begun or self._before is None else []
        if self._before and not self._was_held:
            suspects = [self._before, *suspects]
        poses = list(dict.fromkeys(step.pose for step in suspects))
        self._steps, self._stage = [each for each in self._steps if each.pose not in poses], _Stage.ENTERING
        self._brief = replace(self._brief, left_out=self._brief.left_out | {pose.slug for pose in poses})
        self._move_on(self._before)
        return poses

    def _move_on(self, before: Step | None) -> None:
        self._before, self._has_begun, self._was_held = before, False, False

    @property
    def _remaining(self) -> list[Step]:
        return self._steps[1:] if self._stage is _Stage.LEAVING else self._steps

    def _take_easier_form(self, coach: StepCoach) -> list[Event]:
        """One with no figure is another position, so someone who is in the pose is talked out and in again."""
        step, way_out = self._steps[0], self.way_out()
        coach.ease()
        if way_out and not coach.can_see_it:
            events, self._script.way_out = self.halt(), way_out
            self._script.cut_in()
            self.resume()
            return events
        if way_out or self._stage is _Stage.HOLDING:
            self._script.cut_in(step.for_side(step.pose.easier))
        else:
            self._entered = step
            self._script.cut_in(*step.instructions)
        return []

    def _swap_pose(self, steps: list[Step], line: Line) -> list[Event]:
        step, running = self.step, self._coach is not None
        self._script.way_out = self._script.way_out or self.way_out()
        events = self.halt()
        self._move_on(step if self._has_begun else self._before)
        while step and self.step and self.step.pose == step.pose:
            self._steps.pop(0)
        self._steps, self._stage = steps + self._steps, _Stage.ENTERING
        self._script.cut_in(line)
        if running:
            self.resume()
        return events

    def _wait(self, step: Step, coach: StepCoach, here: bool) -> None:
        """The timer starts when the member is in the pose, however long that takes, or has settled in their own."""
        quiet_s, found = self._now_s - self._spoke_s, coach.match
        self._has_begun |= found is not None or self._script.waiting < len(sentences(*step.instructions))
        is_first_side = len(self._steps) > 1 and self._steps[1].pose == step.pose and step.side is not None
        is_settled = min(coach.still_s, quiet_s) >= _SETTLED_S
        if found and found.side == step.side and not self._script.waiting:
            self._start(coach, step.side)
        elif not self._script.is_quiet:
            return
        elif found and found.side and is_first_side:
            self._steps[:2] = replace(step, side=found.side), replace(self._steps[1], side=step.side)
            self._script.add(Line.SIDES_SWAPPED)
            self._start(coach, found.side)
        elif (found and found.side is None and (is_first_side or coach.has_moved)) or (
            not here and quiet_s >= _SETTLED_S and not is_upright(self._brief.templates[step.pose.slug].joints)
        ):
            self._start(coach, step.side)
        elif step.easier and is_settled and coach.has_moved and not found:  # props hide many easier forms
            self._start(coach, step.side, Line.TIMED)
        elif self._help is _Help.NONE and quiet_s >= _HELP_S and not (step.easier and coach.still_s):
            self._help = _Help.A_WORD
            self._script.add(Line.OTHER_SIDE if found else Line.TAKE_YOUR_TIME)
        elif self._help is not _Help.REPEATED and quiet_s >= _REPEAT_S:
            self._help = _Help.REPEATED
            self._script.add(Line.AGAIN, *_way_in(step))
        elif self._help is _Help.REPEATED and (is_settled or quiet_s >= _LONGEST_WAIT_S):
            self._start(coach, step.side, Line.ONLY_TIMING)

    def _start(self, coach: StepCoach, side: Side | None, line: Line | None = None) -> None:
        coach.start(self._now_s, side)
        self._stage, self._help, self._was_held = _Stage.HOLDING, _Help.NONE, True
        self._entered = self._entered and replace(self._entered, side=side)
        self._script.add(line or (Line.REST if self._steps[0].pose.rest else Line.HOLD))
