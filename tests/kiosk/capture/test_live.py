"""The live Kinect code against a scripted device, which serves real SDK captures from a recording."""

import contextlib
import queue
import threading
from itertools import islice

import pytest

from kiosk.capture.kinect import Kinect
from kiosk.capture.kinect_sdk import load_sdk
from kiosk.capture.live import TROUBLE, Live, Patience
from kiosk.capture.sources import open_source
from kiosk.errors import KioskError
from kiosk.simulation.practice import Attempt

sdk = load_sdk()


class Bench:
    """Stands in for `PyK4A`. Each capture or error that is put in `script` comes out of `get_capture`."""

    def __init__(self, playback):
        self.captures = [playback.get_next_capture() for _ in range(5)]
        self.calibration, self._imu = playback.calibration, [playback.get_next_imu_sample()]
        self.script, self.drained = queue.SimpleQueue(), threading.Event()
        self.plugged, self.starts, self.is_running, self.opened = True, 0, False, False

    def start(self):
        self.starts += 1
        self.is_running = self.opened = True

    def stop(self):
        assert self.is_running, "the real SDK would crash"
        self.is_running = self.opened = False

    def get_capture(self, timeout):
        try:
            step = self.script.get(timeout=0.01)
        except queue.Empty:
            raise sdk.K4ATimeoutException from None
        if isinstance(step, Exception):
            raise step
        return step() if callable(step) else step

    def get_imu_sample(self, timeout):
        if not self._imu:
            raise sdk.K4ATimeoutException
        return self._imu.pop()


@pytest.fixture(scope="module")
def take(recording):
    return recording(Attempt("tree"), hold_s=0.4)[0]


@pytest.fixture
def bench(take, monkeypatch):
    with sdk.PyK4APlayback(take) as playback:
        bench = Bench(playback)
        monkeypatch.setattr(sdk, "PyK4A", lambda config: bench)
        monkeypatch.setattr(sdk, "connected_device_count", lambda: int(bench.plugged))
        yield bench


def live(stall_s=60):
    return contextlib.closing(Live("Kinect", Kinect, Patience(tick_s=0.02, stall_s=stall_s, retry_s=0.01)))


def first(source, wanted):
    return next(frame for frame in islice(source, 3000) if wanted(frame))


def test_only_the_newest_frame_is_given(bench):
    with live() as source:
        for step in (*bench.captures, lambda: bench.drained.set() or bench.captures[-1]):
            bench.script.put(step)
        assert bench.drained.wait(30)
        frame = first(source, lambda frame: frame.depth)
    assert (frame.depth.image_mm == bench.captures[-1].depth).all()
    assert frame.depth.up is not None and not bench.is_running


def test_it_ticks_through_a_drop_out_and_comes_back(bench):
    with live() as source:
        bench.script.put(bench.captures[0])
        before = first(source, lambda frame: frame.depth)
        bench.plugged = False
        bench.script.put(sdk.K4AException())
        during = first(source, lambda frame: frame.trouble)
        bench.plugged = True
        bench.script.put(bench.captures[1])
        after = first(source, lambda frame: frame.depth)
    assert (during.trouble, after.trouble, bench.starts) == (TROUBLE, None, 2)
    assert before.time_s < during.time_s < after.time_s


def test_a_stalled_device_is_reopened(bench):
    with live(stall_s=0.05) as source:
        assert first(source, lambda frame: bench.starts > 1).colour is None
        bench.script.put(bench.captures[0])
        assert first(source, lambda frame: frame.depth).colour.shape == (720, 1280, 3)


def test_a_device_that_will_not_start_is_not_stopped(bench):
    def refuse():
        raise sdk.K4AException

    bench.start = refuse
    with pytest.raises(KioskError, match="would not start"):
        Kinect()


def test_a_kiosk_that_waits_for_its_camera_starts_without_one_and_says_so():
    with contextlib.closing(open_source("webcam:97", wait=True)) as source:
        assert first(source, lambda frame: frame.trouble).picture is None
