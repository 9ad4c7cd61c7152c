"""The real SDK, on a real capture and on recordings that we write."""

import numpy as np
import pytest

from kiosk.capture.kinect.sdk_conversion import Converter, load_sdk
from kiosk.capture.sources import open_file
from kiosk.errors import KioskError
from kiosk.simulation.attempts import Attempt
from kiosk.simulation.camera import CALIBRATION, Mount
from poses.body.geometry import angle_deg


@pytest.fixture(scope="module")
def ours(recording):
    return recording(Attempt("tree"), hold_s=2, mount=Mount(pitch_deg=8, roll_deg=-6), drop_share=0.3)


def test_the_real_capture_has_colour_depth_and_gravity(real_data):
    [frame] = open_file(real_data / "kinect/recording.mkv")
    assert (frame.colour.shape, frame.depth.image_mm.shape) == ((720, 1280, 3), (576, 640))
    assert 300 < np.median(frame.depth.image_mm[frame.depth.image_mm > 0]) < 3000
    assert angle_deg(frame.depth.up, np.array([0, -1, 0])) < 15


@pytest.mark.parametrize("real", [True, False])
def test_our_lenses_agree_with_the_sdk(real, request, ours):
    sdk = load_sdk()
    path = request.getfixturevalue("real_data") / "kinect/recording.mkv" if real else ours[0]
    with sdk.PyK4APlayback(path) as playback:
        theirs, cameras = playback.calibration, sdk.CalibrationType
        calibration = Converter("", theirs, sdk.ImageFormat.COLOR_MJPG).calibration if real else CALIBRATION
        for pixel in np.random.default_rng(0).uniform([100, 100], [540, 480], (50, 2)):
            point = calibration.depth.rays(pixel) * 2.5
            assert point * 1000 == pytest.approx(theirs.convert_2d_to_3d(tuple(pixel), 2500, cameras.DEPTH), abs=0.5)
            in_colour = calibration.colour.project(calibration.colour_from_depth @ point + calibration.offset_m)
            assert in_colour == pytest.approx(
                theirs.convert_3d_to_2d(tuple(point * 1000), cameras.DEPTH, cameras.COLOR), abs=0.1
            )


def test_a_recording_plays_back_what_was_written_with_its_dropped_pictures(ours):
    path, scene = ours
    pairs = list(zip(scene.frames(), open_file(path), strict=True))
    assert any(sent.colour is None for sent, _ in pairs) and any(sent.depth.image_mm is None for sent, _ in pairs)
    for sent, played in pairs:
        assert played.time_s == pytest.approx(sent.time_s, abs=1e-5)
        assert played.depth.up == pytest.approx(sent.depth.up, abs=1e-5)
        assert np.array_equal(played.depth.image_mm, sent.depth.image_mm)
        assert played.colour is None if sent.colour is None else abs(played.colour.astype(int) - sent.colour).mean() < 3


@pytest.mark.parametrize("share", [0.0001, 0.4])
def test_a_cut_recording_is_reported(ours, tmp_path, share):
    content = ours[0].read_bytes()
    (tmp_path / "cut.mkv").write_bytes(content[: int(len(content) * share)])
    with pytest.raises(KioskError, match=r"cut\.mkv: .*damaged"):
        list(open_file(tmp_path / "cut.mkv"))


def test_no_device_gives_one_message_and_no_crash(command):
    if load_sdk().connected_device_count():
        pytest.skip("a Kinect is plugged in")
    result = command("run", "--headless")
    assert (result.returncode, result.stdout) == (1, "")
    assert result.stderr.startswith("No Azure Kinect was found.") and result.stderr.count("\n") == 1
