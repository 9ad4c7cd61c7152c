"""One member's practice, from a source to the store, as a stream of moments."""

import threading
import time
from collections.abc import Iterator
from dataclasses import replace

from kiosk.capture.frame import Frame, Source
from kiosk.coach.events import Hold, Notice
from kiosk.coach.moment import Moment
from kiosk.pipeline import moments
from kiosk.store.recorder import Recorder
from poses.naming import Namer

OPENING = "Come out of anything sharp, numb or dizzying. Call staff for chest pain."


class Playing:
    """A source that can be stopped from another thread and, if it is a file, played at its own pace."""

    def __init__(self, source: Source, paced: bool) -> None:
        self.name, self.live, self.still = source.name, source.live, source.still
        self.stopped = threading.Event()
        self._source, self._paced = source, paced and not source.live

    def __iter__(self) -> Iterator[Frame]:
        start = time.monotonic()
        for frame in self._source:
            if self.stopped.wait(max(start + frame.time_s - time.monotonic(), 0) if self._paced else 0):
                return
            yield frame

    def close(self) -> None:
        self._source.close()


def practise(source: Source, namer: Namer, recorder: Recorder) -> Iterator[Moment]:
    for number, moment in enumerate(moments(source, namer)):
        for event in moment.events:
            if isinstance(event, Hold):
                recorder.save(event)
        yield moment if number else replace(moment, events=(Notice(moment.frame.time_s, OPENING), *moment.events))
