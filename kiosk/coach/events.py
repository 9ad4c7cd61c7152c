"""What the coach tells the screen, the voice and the store. Times are the source's, in seconds."""

from dataclasses import dataclass

from poses.body.skeleton import Side
from poses.results import Cue, Hold, SequenceRun
from poses.sequence import SequenceTemplate
from poses.template import Template


@dataclass(frozen=True)
class Fixed:
    """The member has mended the fault that `cue` named."""

    time_s: float
    cue: Cue


@dataclass(frozen=True)
class Named:
    """The hold under way has been recognised."""

    time_s: float
    template: Template
    side: Side | None


@dataclass(frozen=True)
class Notice:
    """Something to say and show that is not a correction."""

    time_s: float
    text: str
    seconds: float = 0.0  # the time allowed for saying it
    urgent: bool = False  # it cuts off whatever is being said


@dataclass(frozen=True)
class Reached:
    """The member has come to a position of a sequence."""

    time_s: float
    sequence: SequenceTemplate
    index: int


@dataclass(frozen=True)
class RoundDone:
    """The member has finished a whole round of a sequence."""

    time_s: float
    sequence: SequenceTemplate
    rounds: int  # so far


Event = Notice | Named | Cue | Fixed | Hold | Reached | RoundDone | SequenceRun
