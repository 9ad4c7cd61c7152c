"""The real program and the real pyk4a, over a stand-in device."""

import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

from kiosk.simulation.attempts import Attempt, named_fault
from kiosk.simulation.camera import Mount
from kiosk.system.hardware_settings import HardwareSettings
from tests.kinect_stand_in import StandIn


@pytest.fixture
def kinect(tmp_path):
    return StandIn(tmp_path)


@pytest.fixture(scope="module")
def take(recording):
    return lambda attempt: recording(attempt, seed=3, hold_s=0.3, sway_deg=0.05, mount=Mount())[0]


def until(condition):
    assert any(condition() or time.sleep(0.05) for _ in range(2400))


def test_the_windowed_kiosk_coaches_through_a_jam_a_stall_an_unplugging_and_a_foreign_error(
    kinect, take, cli, tmp_path
):
    def play(attempt, seconds):
        kinect.become(take(attempt))
        wanted = kinect.calls.count("30 frames") + seconds
        until(lambda: kinect.calls.count("30 frames") >= wanted)

    def fail(state, reason):
        kinect.become(state)
        until(lambda: reason in log.read_text())

    HardwareSettings(mains_hz=50).save()
    program, log = Path(sys.executable).with_name("yoga-kiosk"), tmp_path / "log"
    environment = os.environ | kinect.environment | {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy"}
    cli("poses", "list")
    with (
        log.open("w") as errors,
        subprocess.Popen([program, "run", "--wait", "--guest", "--windowed"], env=environment, stderr=errors) as kiosk,
    ):
        try:
            fail("unplugged", "No Azure Kinect was found")
            fail("jammed", "would not start")
            play(Attempt("warrior-2", fault=named_fault("warrior-2", "trunk-lean")), 9)
            fail("stalled", "stopped sending pictures")
            play(Attempt("tree"), 5)
            fail("unplugged", "stopped answering")
            play(Attempt("goddess"), 5)
            fail("garbled", "ValueError")
            play(Attempt("warrior-2", "right"), 5)
        finally:
            kiosk.terminate()
    [session] = cli("history", "--json").rows
    assert [(hold["pose"], [cue["check"] for cue in hold["cues"]]) for hold in session["holds"]] == [
        ("warrior-2", ["trunk-lean"]),
        ("tree", []),
        ("goddess", []),
        ("warrior-2", []),
    ]
    calls = kinect.calls
    assert kiosk.returncode == 0 and "blocked with the GIL" not in calls
    assert calls.count("open") == calls.count("close") > calls.count("stop") >= 4  # a jammed one is never stopped
    assert {"control 0 is automatic", "control 6 is automatic", "control 9 is 1"} <= set(calls)
    assert (log.read_text().count("would not start"), log.read_text().count("sending pictures again")) == (1, 4)


def test_a_days_worth_of_timeouts_does_not_end_python(kinect, take):
    """pyk4a drops a reference to None with each."""
    kinect.become(take(Attempt("tree")))
    script = """if True:
        import sys
        from kiosk.capture.kinect.device import Kinect
        kinect = Kinect()
        before = sys.getrefcount(None)
        frames = [kinect.read() for _ in range(300)]
        lost_a_frame = (before - sys.getrefcount(None)) / len(frames)
        print(sys.getrefcount(None) > lost_a_frame * 30 * 86400, frames[-1]().depth.up[1] < -0.99)"""
    environment = os.environ | kinect.environment | {"K4A_STAND_IN_HZ": "3000"}
    assert subprocess.check_output([sys.executable, "-c", script], env=environment, text=True) == "True True\n"
