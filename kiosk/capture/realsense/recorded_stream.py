"""One stream of a RealSense recording, which the SDK plays only as fast as its frames are taken."""

import contextlib
import threading
import time
from collections import deque
from pathlib import Path
from typing import Any

from kiosk.capture.realsense.sdk_conversion import new_context, usable_modes

# How soon the end of the stream is noticed.
_POLL_S = 0.01
_READ_AHEAD_FRAMES = 2
# At the end of a file the SDK drops what it has not handed over within 10 s, which is a few frames at most.
_LONGEST_HELD_S = 2.0
# A player says "stopped" before it starts too. One that has sent nothing for this long has nothing to send.
_START_S = 10.0


class _Handover:
    """Carries frames from the SDK's thread, and holds that thread back.

    The SDK's own `frame_queue` cannot: when it is full, it waits with the GIL held.
    """

    def __init__(self) -> None:
        self._frames: deque[Any] = deque()
        self._changed, self._is_closed = threading.Condition(), False

    def put(self, frame: Any) -> None:
        frame.keep()  # frees its place in the SDK's small pool
        with self._changed:
            self._changed.wait_for(lambda: len(self._frames) < _READ_AHEAD_FRAMES or self._is_closed, _LONGEST_HELD_S)
            if not self._is_closed:
                self._frames.append(frame)
            self._changed.notify_all()

    def get(self) -> Any:
        """The oldest frame, or None if none comes soon."""
        with self._changed:
            frame = self._frames.popleft() if self._changed.wait_for(lambda: self._frames, _POLL_S) else None
            self._changed.notify_all()
            return frame

    def close(self) -> None:
        with self._changed:
            self._is_closed = True
            self._frames.clear()
            self._changed.notify_all()


class RecordedStream:
    """Each stream has a player of its own. A shared one starts with its first sensor, so the others can miss frames."""

    def __init__(self, path: Path, stream: str) -> None:
        """Open `color`, `depth` or `accel`. One that was not recorded is empty."""
        self._context, self._handover = new_context(), _Handover()
        self.player = self._context.load_device(str(path))
        self.player.set_real_time(False)
        self.length_s: float = self.player.get_duration().total_seconds()
        modes = usable_modes(self.player, stream) or [(None, None)]
        self._sensor: Any = modes[0][0]
        self.profile: Any = modes[0][1]
        self.next: Any = None  # the SDK's frame; None at the end
        self.clock_offset_ms = 0.0
        if self._sensor is not None:
            self._sensor.open(self.profile)
            self._sensor.start(self._handover.put)
            deadline = time.monotonic() + _START_S
            while self.next is None and time.monotonic() < deadline:
                self.take()

    @property
    def next_ms(self) -> float:
        return float("inf") if self.next is None else self.next.get_timestamp() - self.clock_offset_ms

    def take(self) -> Any:
        """Return the next frame, and read the one after it."""
        taken, self.next, has_ended = self.next, None, False
        while self.next is None and not has_ended:
            # Asked first, or a last frame could come between the two questions.
            has_ended = self.player.current_status().name == "stopped"
            self.next = self._handover.get()
        return taken

    def close(self) -> None:
        self._handover.close()
        if self._sensor is not None:
            with contextlib.suppress(RuntimeError):  # the file may have gone
                self._sensor.stop()
                self._sensor.close()
