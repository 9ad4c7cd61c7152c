"""What all live cameras share: the newest frame only, and carrying on through stalls, faults and unplugging."""

import contextlib
import logging
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from kiosk.capture.cameras import CameraChoice
from kiosk.capture.frame import Device, Frame
from kiosk.errors import KioskError

TROUBLE = "The camera has stopped. Trying to reconnect…"
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Timeouts:
    tick_s: float = 0.25  # the longest that a reader waits for a frame
    stall_s: float = 3.0  # silence for this long means that the camera is reopened
    retry_s: float = 1.0
    hung_s: float = 60.0  # a call to the driver that takes this long will never return


class LiveCamera:
    live = True
    still = False
    length_s = 0.0

    def __init__(self, choice: CameraChoice, timeouts: Timeouts | None = None, wait: bool = False) -> None:
        """With `wait`, a camera that is not there yet is treated as one that has been unplugged."""
        self.choice, self.name = choice, choice.name
        self.fault: str | None = None  # why there are no pictures, in words for staff
        self._timeouts = timeouts or Timeouts()
        self._newest: tuple[float, Callable[[], Frame]] | None = None
        self._arrived, self._closed, self._switched = threading.Condition(), threading.Event(), threading.Event()
        device = None if wait else choice.open()
        self._reader = threading.Thread(target=self._keep_reading, args=(device,), name="camera", daemon=True)
        self._start = self._driver_returned = time.monotonic()
        self._reader.start()

    def __iter__(self) -> Iterator[Frame]:
        time_s = last_picture_s = time.monotonic() - self._start
        while not self._closed.is_set():
            with self._arrived:
                self._arrived.wait_for(lambda: self._newest, self._timeouts.tick_s)
                newest, self._newest = self._newest, None
            time_s, frame = max(time_s, (newest[0] if newest else time.monotonic()) - self._start), None
            if newest:
                with self._catching_faults():
                    frame, last_picture_s = newest[1](), time_s
                    self._set_fault(None)
            # A driver may hang inside a read, so silence is trouble even when the reader has reported none.
            is_down = self.fault is not None or time_s - last_picture_s > self._timeouts.stall_s
            yield replace(frame, time_s=time_s) if frame else Frame(time_s, trouble=TROUBLE if is_down else None)

    @property
    def is_hung(self) -> bool:
        """Whether the driver is stuck in a call. It still holds the camera, so only a new process can open that."""
        return time.monotonic() - self._driver_returned > self._timeouts.hung_s

    def switch_to(self, choice: CameraChoice) -> None:
        """Close the present camera and open this one, with no break in the frames' times."""
        self.choice, self.name = choice, choice.name
        self._switched.set()

    def close(self) -> None:
        self._closed.set()
        self._reader.join(self._timeouts.stall_s)

    def _keep_reading(self, device: Device | None) -> None:
        while not self._closed.is_set():
            with self._catching_faults(), contextlib.closing(device or self.choice.open()) as opened:
                self._read(opened)
            device, self._driver_returned = None, time.monotonic()
            self._closed.wait(self._timeouts.retry_s)
            self._switched.clear()

    def _read(self, device: Device) -> None:
        last = time.monotonic()
        while not (self._closed.is_set() or self._switched.is_set()):
            if capture := device.read():
                last = self._driver_returned = time.monotonic()
                with self._arrived:
                    self._newest = last, capture
                    self._arrived.notify()
            elif time.monotonic() - last >= self._timeouts.stall_s:
                raise KioskError(f"{self.name} has stopped sending pictures. Check its power and its cable.")

    @contextlib.contextmanager
    def _catching_faults(self) -> Iterator[None]:
        try:
            yield
        except KioskError as error:
            self._set_fault(str(error))
        except Exception as error:  # drivers raise what they like, and the camera must come back from all of it
            self._set_fault(f"{self.name} failed with {error!r}. Please report this.", error)

    def _set_fault(self, fault: str | None, cause: Exception | None = None) -> None:
        """Log a fault once, however often it is met, and log its end."""
        if fault != self.fault:
            self.fault = fault
            _log.warning(fault or f"{self.name} is sending pictures again.", exc_info=cause)
