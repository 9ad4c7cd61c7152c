import contextlib
import queue
import threading
from itertools import islice
from types import SimpleNamespace

import numpy as np

from kiosk.capture.frame import Frame
from kiosk.capture.live_camera import TROUBLE, LiveCamera, Timeouts
from kiosk.capture.sources import open_source


class Scripted:
    """A device that gives each capture that is put in `script`."""

    def __init__(self):
        self.script, self.drained, self.closed = queue.SimpleQueue(), threading.Event(), threading.Event()

    def read(self):
        try:
            return self.script.get(timeout=0.01)
        except queue.Empty:
            self.drained.set()

    def send(self, *shades):
        for shade in shades:
            self.script.put(lambda shade=shade: Frame(0, np.full((2, 2, 3), shade)))

    def close(self):
        self.closed.set()


def choice_of(device):
    return SimpleNamespace(name="Camera", open=lambda: device)


def live(device, stall_s=60):
    return contextlib.closing(
        LiveCamera(choice_of(device), Timeouts(tick_s=0.02, stall_s=stall_s, retry_s=0.01, hung_s=stall_s))
    )


def first(source, wanted):
    return next(frame for frame in islice(source, 3000) if wanted(frame))


def test_only_the_newest_frame_is_given():
    device = Scripted()
    device.send(1, 2, 3)
    with live(device) as source:
        assert device.drained.wait(30)
        assert first(source, lambda frame: frame.size).colour.max() == 3 and not source.is_hung


def test_a_capture_that_cannot_be_decoded_is_reported_and_the_next_is_given(caplog):
    device = Scripted()
    with live(device) as source:
        device.script.put(lambda: 1 / 0)
        during = first(source, lambda frame: frame.trouble)
        device.send(1)
        after = first(source, lambda frame: frame.size)
    assert (during.trouble, after.trouble, source.fault) == (TROUBLE, None, None) and during.time_s < after.time_s
    assert "ZeroDivisionError" in caplog.text


def test_a_driver_that_hangs_is_trouble_too():
    device = Scripted()
    device.read = device.drained.wait
    with live(device, stall_s=0.05) as source:
        assert first(source, lambda frame: frame.trouble).picture is None and source.is_hung
        device.drained.set()


def test_another_camera_can_take_over():
    old, new = Scripted(), Scripted()
    with live(old) as source:
        new.send(7)
        source.switch_to(choice_of(new))
        assert first(source, lambda frame: frame.size).colour.max() == 7 and old.closed.is_set()


def test_a_kiosk_that_waits_for_its_camera_starts_without_one_and_logs_why(caplog):
    with contextlib.closing(open_source("webcam:97", wait=True)) as source:
        assert first(source, lambda frame: frame.trouble).picture is None
    assert "No webcam number 97" in caplog.text
