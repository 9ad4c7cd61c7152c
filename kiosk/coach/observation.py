"""One frame, with what tracking and recognition found in it."""

from dataclasses import dataclass

from kiosk.capture.frame import Frame
from kiosk.coach.sentence_names import Line
from poses.body.skeleton import Array, Skeleton
from poses.recognition.network_outputs import Classification, Reading


@dataclass(frozen=True, eq=False)
class Observation:
    frame: Frame
    skeleton: Skeleton | None = None  # None when nobody is seen
    pixels: Array | None = None  # (joints, 2): the skeleton in the frame's picture; None without one
    readings: tuple[Reading, ...] = ()  # one for each tick of the recogniser that the frame reached
    of_photo: Classification | None = None  # in place of readings
    replaces_poster: bool = False  # whoever was seen until now has turned out to be a picture
    problem: Line | None = None  # why `ViewCheck` has withheld the readings

    @property
    def time_s(self) -> float:
        return self.frame.time_s
