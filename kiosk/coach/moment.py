"""What one frame comes to, after the whole pipeline."""

from dataclasses import dataclass

from kiosk.capture.frame import Frame
from kiosk.coach.events import Cue, Event, Hold
from poses.skeleton import Array, Skeleton
from poses.template import Template


@dataclass(frozen=True, eq=False)
class Moment:
    frame: Frame
    skeleton: Skeleton | None  # None when nobody is seen
    pixels: Array | None  # (joints, 2): the skeleton in `frame.colour`; None without a picture
    hold: Hold | None  # the hold under way, with its score just now
    template: Template | None  # the pose of that hold, once named
    cue: Cue | None  # the correction that still stands, whose limb is lit
    events: tuple[Event, ...]
