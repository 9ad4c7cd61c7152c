import contextlib
from itertools import islice
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image

from kiosk.capture.frame import Depth, Frame, LazyPicture
from kiosk.capture.mirroring import flip_frame
from kiosk.capture.sources import open_source
from kiosk.simulation.camera import CALIBRATION
from kiosk.system.hardware_settings import HardwareSettings
from poses.body.skeleton import Joint

PICTURE = np.arange(24, dtype=np.uint8).reshape(2, 4, 3)


def test_each_depth_pixel_still_lands_on_its_own_colour_and_at_its_own_height():
    def place(depth, pixels):
        calibration = depth.calibration
        points = calibration.depth.rays(pixels) * depth.image_mm[pixels[:, 1], pixels[:, 0], None] / 1000
        in_colour = points @ calibration.colour_from_depth.T + calibration.offset_m
        return calibration.colour.project(in_colour), points @ depth.up

    rng = np.random.default_rng(0)
    depth = Depth(rng.integers(1000, 4000, (576, 640), dtype=np.uint16), CALIBRATION, np.array([0.6, -0.8, 0]))
    pixels = rng.integers(100, 500, (50, 2))
    colour_pixels, heights = place(depth, pixels)
    flipped_pixels, flipped_heights = place(flip_frame(Frame(0, depth=depth)).depth, pixels * [-1, 1] + [639, 0])
    assert flipped_pixels == pytest.approx(colour_pixels * [-1, 1] + [1279, 0])
    assert flipped_heights == pytest.approx(heights)


def test_a_picture_is_flipped_only_when_it_is_wanted():
    decoded = []
    frame = flip_frame(Frame(0, LazyPicture((4, 2), lambda: decoded.append(1) or PICTURE)))
    assert frame.size == (4, 2) and not decoded
    assert (frame.colour == PICTURE[:, ::-1]).all()


def test_what_was_dropped_stays_dropped():
    frame = flip_frame(Frame(1.5, LazyPicture((4, 2), lambda: None), Depth(None, CALIBRATION, None)))
    assert (frame.time_s, frame.colour, frame.depth.image_mm, frame.depth.up) == (1.5, None, None, None)


def test_a_ready_made_skeleton_changes_sides(posed):
    body = posed("tree")
    flipped = flip_frame(Frame(0, skeleton=body)).skeleton
    assert flipped.joints[Joint.LEFT_KNEE] == pytest.approx(body.joints[Joint.RIGHT_KNEE] * [-1, 1, 1])


@pytest.mark.parametrize(
    ("saved", "asked", "flipped"),
    [("webcam:0", False, True), ("webcam:0", True, True), ("webcam:1", True, True), ("webcam:1", False, False)],
)
def test_a_camera_is_flipped_once_whoever_says_that_it_is_mirrored(monkeypatch, saved, asked, flipped):
    webcam = SimpleNamespace(read=lambda: lambda: Frame(0, PICTURE), close=lambda: None)
    monkeypatch.setattr("kiosk.capture.cameras.Webcam", lambda _: webcam)
    HardwareSettings(mirrored_cameras={saved}).save()
    with contextlib.closing(open_source("webcam", mirrored=asked)) as source:
        picture = next(frame.colour for frame in islice(source, 200) if frame.size)
    assert (picture == (PICTURE[:, ::-1] if flipped else PICTURE)).all()


def test_a_mirrored_photo_is_tracked_graded_and_recorded_as_the_true_one(cli, leaning_picture, tmp_path, monkeypatch):
    def outputs(picture, *options):
        Image.fromarray(picture).save("photo.png")
        slug = f"own-{len(options)}"
        cli("poses", "record", slug, "--name", slug, "--family", "standing", *source, *options)
        return [
            cli("track", "photo.png", *options).rows,
            cli("analyze", "photo.png", "--json", *options).rows,
            cli("poses", "show", slug, "--json").rows[0]["reference"],
        ]

    monkeypatch.chdir(tmp_path)
    source = ("--source", "photo.png")
    true = outputs(leaning_picture)
    assert true[1][0]["holds"][0]["side"] == "left"
    assert outputs(leaning_picture[:, ::-1], "--mirrored") == true
