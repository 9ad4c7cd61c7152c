"""What all live cameras share: the newest frame only, and carrying on through stalls and unplugging."""

import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Protocol

from kiosk.capture.frame import Frame
from kiosk.errors import KioskError

TROUBLE = "The camera has stopped. Trying to reconnect…"


class Device(Protocol):
    """An open camera. Making one raises `KioskError` when there is none."""

    def read(self) -> Callable[[], Frame] | None:
        """Wait briefly for a capture; None on a timeout, and `KioskError` when the camera must be reopened.

        Decoding is put off until the result is called, so that dropped frames cost nothing.
        """

    def close(self) -> None: ...


@dataclass(frozen=True)
class Patience:
    tick_s: float = 0.25  # the longest that a reader waits for a frame
    stall_s: float = 3.0  # silence for this long means that the camera is reopened
    retry_s: float = 1.0


class Live:
    live = True
    still = False
    length_s = 0.0

    def __init__(
        self, name: str, open_device: Callable[[], Device], patience: Patience | None = None, wait: bool = False
    ) -> None:
        """With `wait`, a camera that is not there yet is treated as one that has been unplugged."""
        self.name = name
        self._open_device, self._patience = open_device, patience or Patience()
        self._newest: tuple[float, Callable[[], Frame]] | None = None
        self._arrived, self._closed = threading.Condition(), threading.Event()
        self._lost, device = False, None if wait else open_device()
        self._reader = threading.Thread(target=self._keep_reading, args=(device,), name="camera", daemon=True)
        self._start = time.monotonic()
        self._reader.start()

    def __iter__(self) -> Iterator[Frame]:
        time_s = 0.0
        while not self._closed.is_set():
            with self._arrived:
                self._arrived.wait_for(lambda: self._newest, self._patience.tick_s)
                newest, self._newest = self._newest, None
            time_s = max(time_s, (newest[0] if newest else time.monotonic()) - self._start)
            yield (
                replace(newest[1](), time_s=time_s)
                if newest
                else Frame(time_s, trouble=TROUBLE if self._lost else None)
            )

    def close(self) -> None:
        self._closed.set()
        self._reader.join(self._patience.stall_s)

    def _keep_reading(self, device: Device | None) -> None:
        while True:
            try:
                device = device or self._open_device()
                try:
                    self._read_until_silent(device)
                finally:
                    device.close()
            except KioskError:
                pass  # `_lost` tells the screen, and the next round tries again
            device, self._lost = None, True
            if self._closed.wait(self._patience.retry_s):
                return

    def _read_until_silent(self, device: Device) -> None:
        last = time.monotonic()
        while not self._closed.is_set() and time.monotonic() - last < self._patience.stall_s:
            if capture := device.read():
                last = time.monotonic()
                with self._arrived:
                    self._newest, self._lost = (last, capture), False
                    self._arrived.notify()
