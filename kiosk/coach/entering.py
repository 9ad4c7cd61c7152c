"""Waits for a member to get into a step's pose, and helps when they do not."""

from enum import Enum, auto
from typing import NamedTuple

from kiosk.coach.presence import is_upright
from kiosk.coach.sentence_names import Line
from kiosk.coach.speech_queue import SpeechQueue
from kiosk.coach.step_watcher import StepWatcher
from kiosk.coach.what_to_say import way_in
from poses.body.skeleton import Side
from poses.classes.flows import Step

# After this much silence without the pose, the coach offers a word of help.
_HELP_S = 4.0
# After this much further silence, the way in is repeated.
_REPEAT_S = 10.0
# This long after the repeat, the timer starts whether or not they are in the pose.
_LONGEST_WAIT_S = 60.0
# A member who stays still this long after the repeat, or whom the camera has lost, is taken to be in their own form.
_SETTLED_S = 6.0


class _Help(Enum):
    """What has been offered so far."""

    NONE = auto()
    A_WORD = auto()
    REPEATED = auto()


class Start(NamedTuple):
    """A decision to start the timer, and on which side."""

    side: Side | None
    line: Line | None = None  # in place of the usual one


class Entering:
    def __init__(self, speech: SpeechQueue, now_s: float) -> None:
        self._speech, self._help, self._spoke_s = speech, _Help.NONE, now_s

    @property
    def has_helped(self) -> bool:
        return self._help is not _Help.NONE

    def wait(self, step: Step, watcher: StepWatcher, now_s: float, here: bool) -> Start | None:
        """Decide whether the timer starts now, and offer help if it is due.

        It starts when the member is in the pose, however long that takes, or has settled in their own form of it.
        """
        speech, detector, found = self._speech, watcher.detector, watcher.detector.match
        if found and found.side == step.side and speech.is_on_its_last:
            return Start(step.side)
        if not speech.is_quiet:
            self._spoke_s = now_s
            return None
        quiet_s, has_moved = now_s - self._spoke_s, detector.has_moved
        is_settled = min(detector.still_s, quiet_s) >= _SETTLED_S
        if found and not step.is_second_side:
            return Start(found.side or step.side)
        if found and found.side is None and has_moved:
            return Start(step.side)
        if not here and quiet_s >= _SETTLED_S and not is_upright(watcher.template.joints):
            return Start(step.side)
        if step.easier and is_settled and has_moved and not found:  # props hide many easier forms
            return Start(step.side, Line.TIMED)
        if self._help is _Help.NONE and quiet_s >= _HELP_S and not (step.easier and detector.still_s):
            self._help = _Help.A_WORD
            speech.add(Line.OTHER_SIDE if found else Line.TAKE_YOUR_TIME)
        elif self._help is not _Help.REPEATED and quiet_s >= _REPEAT_S:
            self._help = _Help.REPEATED
            speech.add(Line.AGAIN, *way_in(step))
        elif self._help is _Help.REPEATED and (is_settled or quiet_s >= _LONGEST_WAIT_S):
            return Start(step.side, Line.ONLY_TIMING)
        return None
