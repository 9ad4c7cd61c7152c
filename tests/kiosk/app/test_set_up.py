from types import SimpleNamespace

import pytest

from kiosk.capture.cameras import KINECT, REALSENSE, CameraChoice
from kiosk.coach.sentence_names import Line
from kiosk.locations import default_database
from kiosk.screen.pages.set_up import SetUpPage
from kiosk.store.store import open_store
from kiosk.system.hardware_settings import HardwareSettings


@pytest.fixture
def switches(studio, monkeypatch, tmp_path):
    """The cameras that the page has switched to. The PC has one webcam, which Linux lists twice."""
    for number in (2, 3):
        (tmp_path / f"video{number}").mkdir()
        (tmp_path / f"video{number}/index").write_text(f"{number - 2}\n")
        (tmp_path / f"video{number}/name").write_text("Test Camera\n")
    monkeypatch.setattr("kiosk.capture.webcam._DEVICES", tmp_path)
    switches, camera = [], SimpleNamespace(name=KINECT, choice=CameraChoice("kinect"), fault=None)

    def switch_to(choice):
        camera.name, camera.choice = choice.name, choice
        switches.append(choice)

    camera.switch_to, studio.app.context.camera = switch_to, camera
    return switches


def faults(studio):
    studio.settle()
    studio.wait(2)
    return dict(studio.page.status().faults)


def test_staff_see_the_checks_and_the_mat_and_their_choices_take_effect_and_are_kept(studio, switches):
    studio.touch("Set-up", "Test Instructor", *"1357", "OK")
    assert list(faults(studio)) == ["frame rate", "mains"]  # the tests' camera is slow
    assert {"tilt", "floor", "models", "voice", "database"} <= set(studio.page.status().passed)
    left, right, *_ = studio.page.status().mat_pixels
    assert left[0] < 640 < right[0] and left[1] > 500

    studio.touch("Mains: choose", "50 Hz", f"Camera: {KINECT}")
    assert studio.labels[:4] == [KINECT, REALSENSE, "Webcam 2: Test Camera", "Back"]
    studio.touch("Webcam 2: Test Camera", "Sound output", "Television", "Quieter", "Quieter", "Test sentence")
    assert switches == [CameraChoice("kinect", 50), CameraChoice("webcam:2", 50)]
    assert (studio.ear.output, studio.ear.volume_percent, studio.ear.heard[-1]) == (
        "Television",
        80,
        Line.SOUND_TEST.text,
    )
    assert HardwareSettings.load() == HardwareSettings(
        source="webcam:2", mains_hz=50, volume_percent=80, sound_output="Television"
    )

    studio.app.context.camera.fault = "It would not start."
    assert faults(studio)["camera"].startswith("It would not start.")


def test_a_flip_stays_with_its_own_camera(studio, switches):
    studio.touch("Set-up", "Test Instructor", *"1357", "OK", f"Camera: {KINECT}", "Webcam 2: Test Camera", "Flip: off")
    studio.touch("Camera: webcam:2", REALSENSE, "Mains: choose", "60 Hz", f"Camera: {REALSENSE}")
    assert switches[-1] == CameraChoice("realsense", 60) and HardwareSettings.load().source == "realsense"
    studio.touch("Webcam 2: Test Camera")
    assert switches[-1].mirrored and HardwareSettings.load().mirrored_cameras == {"webcam:2"}
    studio.touch("Flip: on")
    assert not switches[-1].mirrored and not HardwareSettings.load().mirrored_cameras


def test_it_needs_a_pin_once_there_is_an_account(studio):
    studio.touch("Set-up", "Test Instructor", *"2468", "OK")
    assert not isinstance(studio.page, SetUpPage)
    with open_store(default_database()) as store:
        store.accounts.remove("Test Instructor")
    studio.touch("Back", "Set-up")
    assert isinstance(studio.page, SetUpPage)
