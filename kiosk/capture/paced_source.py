"""A source that can be watched, and that another thread can stop, or slow down while nobody is there."""

import threading
import time
from collections.abc import Callable, Iterator

from kiosk.capture.frame import Frame, Source

# Often enough to notice someone stepping up.
_IDLE_LOOK_S = 0.25


class PacedSource:
    def __init__(self, source: Source, paced: bool, reached: Callable[[float], None] = lambda _: None) -> None:
        """With `paced`, a file is played at its own speed. `reached` is told what share of it has been played."""
        self.name, self.live, self.still, self.length_s = source.name, source.live, source.still, source.length_s
        self.stopped = threading.Event()
        self.idle = False
        self._source, self._paced, self._reached = source, paced and not source.live, reached

    def __iter__(self) -> Iterator[Frame]:
        start, looked_s = time.monotonic(), -_IDLE_LOOK_S
        for frame in self._source:
            if self.stopped.wait(max(start + frame.time_s - time.monotonic(), 0) if self._paced else 0):
                return
            self._reached(min(frame.time_s / self.length_s, 1) if self.length_s > 0 else 0)
            if not self.idle or frame.time_s - looked_s >= _IDLE_LOOK_S:
                looked_s = frame.time_s
                yield frame
            if self.idle and self.live:
                self.stopped.wait(_IDLE_LOOK_S)

    def close(self) -> None:
        self._source.close()
