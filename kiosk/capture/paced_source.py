"""Wraps a source to report its progress, and to let another thread stop it, or slow it while nobody is there."""

import threading
import time
from collections.abc import Callable, Iterator

from kiosk.capture.frame import Frame, Source

# Often enough to notice someone stepping up.
_IDLE_INTERVAL_S = 0.25


class PacedSource:
    def __init__(self, source: Source, paced: bool, reached: Callable[[float], None] = lambda _: None) -> None:
        """Wrap `source`. With `paced`, a file plays in real time. `reached` is called with the fraction played."""
        self.name, self.live, self.still, self.length_s = source.name, source.live, source.still, source.length_s
        self.stopped = threading.Event()
        self.idle = False
        self._source, self._paced, self._reached = source, paced and not source.live, reached

    def __iter__(self) -> Iterator[Frame]:
        start, yielded_s = time.monotonic(), -_IDLE_INTERVAL_S
        for frame in self._source:
            if self.stopped.wait(max(start + frame.time_s - time.monotonic(), 0) if self._paced else 0):
                return
            self._reached(min(frame.time_s / self.length_s, 1) if self.length_s > 0 else 0)
            if not self.idle or frame.time_s - yielded_s >= _IDLE_INTERVAL_S:
                yielded_s = frame.time_s
                yield frame
            if self.idle and self.live:
                self.stopped.wait(_IDLE_INTERVAL_S)

    def close(self) -> None:
        self._source.close()
