"""The real RealSense SDK, over its software device and over recordings that it writes."""

import contextlib
import shutil
import sqlite3
import subprocess
import sys
import threading
import time
from dataclasses import replace
from itertools import islice
from pathlib import Path
from types import SimpleNamespace

import cv2
import numpy as np
import pyrealsense2 as rs
import pytest

from kiosk.capture.cameras import CameraChoice
from kiosk.capture.live_camera import LiveCamera, Timeouts
from kiosk.capture.realsense.device import RealSense
from kiosk.capture.realsense.sdk_conversion import to_lens
from kiosk.capture.sources import open_file
from kiosk.content.starters import starter_template
from kiosk.errors import KioskError
from kiosk.pipeline import events, make_namer, observe
from kiosk.simulation.attempts import Attempt
from kiosk.simulation.camera import Camera, Mount
from kiosk.simulation.scene import Scene
from kiosk.system.hardware_settings import HardwareSettings
from poses.body.geometry import length
from poses.results import Hold
from tests.realsense_stand_in import StandIn, calibration_at, intrinsics_of

SMALL = calibration_at(0.1)
UP = np.array([0.28, -0.96, 0])


def moment(number):
    return np.full((72, 128, 3), [number, 100, 200], np.uint8), np.full((48, 85), 2000 + number), UP


def numbers(frame):
    """The numbers of the moments that a frame's colour and depth come from."""
    colour, depth_mm = frame.colour, frame.depth.image_mm
    return None if colour is None else colour[0, 0, 0], None if depth_mm is None else depth_mm[0, 0] - 2000


@pytest.fixture
def take(tmp_path):
    return StandIn(SMALL).record(tmp_path / "take.db3", map(moment, range(40)))


@pytest.fixture
def plugged_in(monkeypatch):
    """The stand-ins that are found. The SDK's `add_to` forgets a device at once, so the list itself is ours."""
    cameras = []
    context = SimpleNamespace(query_devices=lambda: [camera.device for camera in cameras])
    monkeypatch.setattr("kiosk.capture.realsense.device.new_context", lambda: context)
    return cameras


@contextlib.contextmanager
def streaming(cameras):
    """Has whichever cameras are in the list send pictures."""

    def send():
        while not done.wait(1 / 30):
            for camera in cameras.copy():
                camera.send(*moment(7))

    done, thread = threading.Event(), threading.Thread(target=send)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()


@pytest.mark.parametrize("model", ["none", "brown_conrady", "inverse_brown_conrady", "modified_brown_conrady"])
def test_our_lens_agrees_with_the_sdks_to_a_tenth_of_a_pixel(model):
    intrinsics = intrinsics_of(calibration_at(1).colour, model)
    lens = to_lens("RealSense", intrinsics)
    pixels = np.reshape(np.stack(np.meshgrid(np.linspace(0, 1279, 9), np.linspace(0, 719, 7)), axis=-1), (-1, 2))
    rays = lens.rays(pixels)
    assert abs([rs.rs2_project_point_to_pixel(intrinsics, ray) for ray in rays] - lens.project(rays)).max() < 0.1
    if model != "modified_brown_conrady":  # which the SDK cannot undo
        assert abs([rs.rs2_deproject_pixel_to_point(intrinsics, at, 1) for at in pixels] - rays).max() < 0.1 / lens.fx


@pytest.mark.parametrize(
    ("lens", "model", "cause"),
    [(SMALL.colour, "kannala_brandt4", "cannot use its kannala"), (replace(SMALL.colour, fx=0), "none", "damaged")],
)
def test_a_fisheye_or_an_uncalibrated_lens_is_refused(lens, model, cause):
    with pytest.raises(KioskError, match=cause):
        to_lens("RealSense", intrinsics_of(lens, model))


def test_depth_goes_to_colour_as_the_sdk_takes_it_there(take):
    camera, point = StandIn(SMALL), [0.3, -0.5, 2.0]
    extrinsics = camera.profiles["depth"].get_extrinsics_to(camera.profiles["color"])
    ours = next(iter(open_file(take))).depth.calibration
    moved = ours.colour_from_depth @ point + ours.offset_m
    assert moved == pytest.approx(rs.rs2_transform_point_to_point(extrinsics, point), abs=1e-5)


def test_a_slow_reader_gets_every_frame_whatever_the_file_is_called(take):
    frames = [time.sleep(0.002) or frame for frame in open_file(take.rename(take.with_name("tak\udce9.mp4")))]
    assert [numbers(frame) for frame in frames] == [(number, number) for number in range(40)]
    assert [frame.time_s for frame in frames] == pytest.approx(np.arange(40) / 30, abs=1e-4)
    assert frames[0].depth.up == pytest.approx(UP)


def test_a_dropped_image_leaves_the_others_paired(tmp_path):
    moments = [(None, moment(0)[1]), moment(1), (moment(2)[0], None), (None, None), moment(4)]
    frames = list(open_file(StandIn(SMALL, unit_m=0.0001, imu=False).record(tmp_path / "take.db3", moments)))
    assert [numbers(frame) for frame in frames] == [(None, 0), (1, 1), (2, None), (4, 4)]
    assert frames[-1].depth.up is None


def test_streams_on_different_clocks_are_paired(tmp_path):
    path = StandIn(SMALL).record(tmp_path / "take.db3", [(*moment(number), -1e9) for number in range(3)])
    assert [numbers(frame) for frame in open_file(path)] == [(0, 0), (1, 1), (2, 2)]


@pytest.mark.parametrize(
    ("pixel_format", "code"),
    [
        ("bgr8", cv2.COLOR_RGB2BGR),
        ("rgba8", cv2.COLOR_RGB2RGBA),
        ("bgra8", cv2.COLOR_RGB2BGRA),
        ("yuyv", cv2.COLOR_RGB2YUV_YUYV),
        ("uyvy", cv2.COLOR_RGB2YUV_UYVY),
    ],
)
def test_each_colour_format_becomes_rgb(tmp_path, pixel_format, code):
    rgb, depth_mm, _ = moment(30)
    path = StandIn(SMALL, colour_format=pixel_format, imu=False).record(
        tmp_path / "a.db3", [(cv2.cvtColor(rgb, code), depth_mm)]
    )
    [frame] = open_file(path)
    assert abs(frame.colour.astype(int) - rgb).max() <= 2


def test_an_image_that_the_file_holds_only_part_of_is_dropped(tmp_path):
    colour, depth_mm, up = moment(1)
    path = StandIn(SMALL).record(tmp_path / "take.db3", [moment(0), (colour, depth_mm, up), moment(2)])
    with contextlib.closing(sqlite3.connect(path)) as database, database:
        rows = database.execute("select id, data from messages where length(data) > ?", [colour.nbytes]).fetchall()
        row, data = rows[1]
        whole, half = (size.to_bytes(4, "little") for size in (colour.nbytes, colour.nbytes // 2))
        database.execute("update messages set data = ? where id = ?", [data.replace(whole, half), row])
    assert [numbers(frame) for frame in open_file(path)] == [(0, 0), (None, 1), (2, 2)]


def test_a_stamp_far_past_the_end_is_damage(tmp_path):
    path = StandIn(SMALL).record(tmp_path / "take.db3", [moment(0), (*moment(1), 1e9)])
    with pytest.raises(KioskError, match="damaged or cut short after"):
        list(open_file(path))


def test_a_recording_without_colour_is_refused(tmp_path):
    with pytest.raises(KioskError, match="needs both colour and depth"):
        open_file(StandIn(SMALL, colour_format=None).record(tmp_path / "take.db3", [moment(0)]))


def test_what_only_starts_like_a_recording_is_refused_and_left_alone(take, tmp_path):
    take.write_bytes(take.read_bytes()[: take.stat().st_size // 2])
    (tmp_path / "old.bag").write_bytes(b"#ROSBAG V2.0\n" + bytes(5000))
    with contextlib.closing(sqlite3.connect(tmp_path / "kiosk.db")) as database:
        database.execute("create table members (name)")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    for path in before:
        with pytest.raises(KioskError, match=f"{path.name}: this is not a RealSense recording, or it is damaged"):
            open_file(path)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_without_the_extra_the_error_says_how_to_get_it(take, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyrealsense2", None)
    with pytest.raises(KioskError, match=r"take.db3: .*make realsense"):
        open_file(take)


def test_a_simulated_member_is_tracked_and_named_from_a_recording(tmp_path):
    namer = make_namer([starter_template("warrior-2"), starter_template("tree")])
    mount = Mount(height_m=1.2, pitch_deg=4, roll_deg=-6)
    scene = Scene.staged([Attempt("warrior-2", "right")], 1, hold_s=0.2, sway_deg=0.05, mount=mount)
    scene = replace(scene, camera=Camera(scene.camera.room, mount, calibration=calibration_at(0.75)))
    frame = next(scene.frames())
    camera = StandIn(frame.depth.calibration, fps=6, unit_m=0.00025)
    path = camera.record(tmp_path / "take.db3", [(frame.colour, frame.depth.image_mm, frame.depth.up)] * 24)
    seen = list(observe(open_file(path)))
    assert seen[-1].skeleton.has_depth and length(seen[-1].skeleton.joints - scene.truth()[0]).mean() < 0.06
    [hold] = (each.as_json() for each in events(seen, namer) if isinstance(each, Hold))
    assert (hold["pose"], hold["side"]) == ("warrior-2", "right")


def test_the_live_camera_takes_the_best_modes_and_sets_its_controls(plugged_in):
    plugged_in.append(camera := StandIn(SMALL))
    camera.add_mode("color", calibration_at(1).colour, "rgb8", fps=6)
    camera.add_mode("color", calibration_at(1).colour, "y16", fps=30)
    camera.add_mode("depth", calibration_at(0.05).depth, "z16", fps=30)
    with contextlib.closing(RealSense(mains_hz=60)) as device, streaming(plugged_in):
        frame = next(capture for _ in range(100) if (capture := device.read()))()
    assert numbers(frame) == (7, 7) and frame.depth.up == pytest.approx(UP)
    names = "power_line_frequency", "enable_auto_exposure", "auto_exposure_priority"
    assert [camera.device.sensors[1].get_option(getattr(rs.option, name)) for name in names] == [2, 1, 0]
    assert not any(sensor.get_active_streams() for sensor in camera.device.sensors)


def test_a_camera_that_is_held_is_explained_and_one_without_its_imu_works(plugged_in, caplog):
    plugged_in.append(camera := StandIn(SMALL))
    depth, colour, imu = camera.device.sensors
    for sensor in (colour, imu):
        sensor.open(sensor.profiles[0])
    with pytest.raises(KioskError, match="Only one program can hold it"):
        RealSense()
    assert not depth.get_active_streams()
    colour.close()
    with contextlib.closing(RealSense()) as device, streaming(plugged_in):
        frame = next(capture for _ in range(100) if (capture := device.read()))()
    assert numbers(frame) == (7, 7) and frame.depth.up is None and "IMU would not start" in caplog.text


def test_other_threads_run_while_it_waits_for_a_picture(plugged_in):
    """With so long a switch interval, the other thread runs only when the SDK lets go of the GIL."""
    plugged_in.append(StandIn(SMALL))
    interval, waiting, ran = sys.getswitchinterval(), threading.Event(), []
    other = threading.Thread(target=lambda: waiting.wait() and ran.append(True))
    with contextlib.closing(RealSense()) as device:
        sys.setswitchinterval(100)
        try:
            other.start()
            waiting.set()
            ran_meanwhile = any(device.read() is None and ran for _ in range(20))
        finally:
            sys.setswitchinterval(interval)
    other.join()
    assert ran_meanwhile


def test_it_comes_back_after_being_unplugged(plugged_in):
    def wait_until(is_wanted):
        assert any(map(is_wanted, islice(source, 3000)))

    source = LiveCamera(CameraChoice("realsense"), Timeouts(tick_s=0.02, stall_s=0.3, retry_s=0.01), wait=True)
    with contextlib.closing(source), streaming(plugged_in):
        for _ in range(2):
            wait_until(lambda frame: frame.trouble and "No RealSense was found" in (source.fault or ""))
            plugged_in.append(StandIn(SMALL))
            wait_until(lambda frame: frame.size and numbers(frame) == (7, 7))
            plugged_in.clear()


def test_doctor_checks_the_one_that_set_up_chose(cli, plugged_in, monkeypatch):
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    monkeypatch.setattr("kiosk.doctor.software.check_software", lambda _: [])
    HardwareSettings(source="realsense").save()
    plugged_in.append(StandIn(SMALL))
    with streaming(plugged_in):
        findings = cli("doctor", "--seconds", 1).stdout
    assert "RealSense sends pictures" in findings and "100% of the picture has depth" in findings
    assert "No frequency has been chosen" in findings


@pytest.mark.skipif(not shutil.which("strace"), reason="needs strace")
def test_looking_for_a_camera_and_playing_part_of_a_recording_open_no_network_socket(take, tmp_path):
    script = """if True:
        import contextlib, sys
        from kiosk.capture.sources import KioskError, open_source
        with contextlib.suppress(KioskError):
            open_source("realsense").close()
        left_open = iter(open_source(sys.argv[1]))
        print(next(left_open).size)"""
    watching = ["strace", "--seccomp-bpf", "-f", "-e", "trace=socket,connect", "-o", tmp_path / "calls"]
    printed = subprocess.check_output([*watching, Path(sys.executable), "-c", script, take], text=True, timeout=120)
    calls = (tmp_path / "calls").read_text()
    assert printed == "(128, 72)\n" and "AF_NETLINK" in calls and "AF_INET" not in calls
