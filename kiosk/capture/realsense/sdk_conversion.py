"""Turns the RealSense SDK's stream profiles, images and IMU samples into ours."""

from collections.abc import Sequence
from functools import partial
from types import ModuleType
from typing import Any

import cv2
import numpy as np

from kiosk.capture.frame import Depth, Frame, LazyPicture
from kiosk.capture.gravity import GravityMean
from kiosk.capture.lens import Calibration, Lens, is_rotation
from kiosk.errors import KioskError
from poses.body.skeleton import Array

Acceleration = tuple[float, float, float]  # in m/s²

# The colour formats that can be read, best first, each with its bytes a pixel and OpenCV's conversion.
# The camera itself sends yuyv, so with that a frame that is skipped is never turned into RGB.
COLOUR_FORMATS = {
    "yuyv": (2, cv2.COLOR_YUV2RGB_YUYV),
    "rgb8": (3, None),
    "bgr8": (3, cv2.COLOR_BGR2RGB),
    "rgba8": (4, cv2.COLOR_RGBA2RGB),
    "bgra8": (4, cv2.COLOR_BGRA2RGB),
    "uyvy": (2, cv2.COLOR_YUV2RGB_UYVY),
}
# By the SDK's name for each stream that the kiosk uses.
_STREAM_FORMATS = {"color": tuple(COLOUR_FORMATS), "depth": ("z16",), "accel": ("motion_xyz32f",)}
# Despite its name, the SDK applies the inverse model forwards, as it does the modified one. Both differ from plain
# Brown-Conrady only in taking the tangential term after the radial, which is under 0.1 px on a RealSense's lens.
_BROWN_CONRADY = {"brown_conrady", "inverse_brown_conrady", "modified_brown_conrady"}
# The running mean covers about this many samples: a few seconds' worth at the IMU's slowest rates, 63 or 100 Hz.
_IMU_WINDOW_SAMPLES = 200


def load_sdk(needed_for: str = "RealSense") -> ModuleType:
    try:
        import pyrealsense2
    except ImportError as error:
        raise KioskError(
            f"{needed_for}: the RealSense software could not be loaded ({error}). Run `make realsense`, "
            "or the installer with --realsense, or install yoga-kiosk with its `realsense` extra."
        ) from error
    return pyrealsense2


def new_context() -> Any:
    """The SDK's entry point. DDS is switched off, since it looks for cameras on the network."""
    return load_sdk().context({"dds": False})


def usable_modes(device: Any, stream: str) -> list[tuple[Any, Any]]:
    """Each sensor and profile in which a device offers `color`, `depth` or `accel` in a format that can be read."""
    return [
        (sensor, profile)
        for sensor in device.query_sensors()
        for profile in sensor.get_stream_profiles()
        if profile.stream_type().name == stream and profile.format().name in _STREAM_FORMATS[stream]
    ]


def to_lens(name: str, intrinsics: Any) -> Lens:
    model = intrinsics.model.name
    if model not in {"none", *_BROWN_CONRADY}:
        raise KioskError(f"{name}: the kiosk cannot use its {model} lens. Use a camera of the D400 series.")
    k1, k2, p1, p2, k3 = intrinsics.coeffs if model in _BROWN_CONRADY else (0.0,) * 5
    pinhole = intrinsics.fx, intrinsics.fy, intrinsics.ppx, intrinsics.ppy
    lens = Lens(intrinsics.width, intrinsics.height, *pinhole, (k1, k2, k3, 0.0, 0.0, 0.0), (p1, p2))
    if flaw := lens.flaw():
        raise KioskError(f"{name}: its calibration is damaged ({flaw}). Calibrate the camera again.")
    return lens


def acceleration(sample: Any) -> Acceleration:
    """An accelerometer's reading, which the SDK has already turned into the depth camera's frame."""
    vector = sample.as_motion_frame().get_motion_data()
    return vector.x, vector.y, vector.z


class Converter:
    """Makes `Frame`s from the images and IMU samples of one open device or recording."""

    def __init__(self, name: str, colour_profile: Any, depth_profile: Any) -> None:
        colour, depth = (
            to_lens(name, profile.as_video_stream_profile().get_intrinsics())
            for profile in (colour_profile, depth_profile)
        )
        extrinsics = depth_profile.get_extrinsics_to(colour_profile)
        rotation, offset_m = np.reshape(extrinsics.rotation, (3, 3), order="F"), np.array(extrinsics.translation)
        if not (is_rotation(rotation) and np.isfinite(offset_m).all()):
            raise KioskError(f"{name}: its calibration between colour and depth is damaged. Calibrate it again.")
        self._calibration = Calibration(colour, depth, rotation, offset_m)
        self._pixel_bytes, self._to_rgb = COLOUR_FORMATS[colour_profile.format().name]
        self._gravity = GravityMean(_IMU_WINDOW_SAMPLES)

    def add_imu_samples(self, accelerations: Sequence[Acceleration]) -> None:
        self._gravity.add(np.reshape(accelerations, (-1, 3)))

    def frame(self, colour: Any, depth: Any, time_s: float) -> Frame:
        """Convert a pair of images, either of which may have been dropped."""
        lens = self._calibration.colour
        pixels = _copy_pixels(colour, lens, self._pixel_bytes)
        picture = None if pixels is None else LazyPicture((lens.width, lens.height), partial(self._rgb, pixels))
        return Frame(time_s, picture, Depth(self._depth_mm(depth), self._calibration, self._gravity.up))

    def _rgb(self, pixels: Array) -> Array:
        return pixels if self._to_rgb is None else cv2.cvtColor(pixels, self._to_rgb)

    def _depth_mm(self, image: Any) -> Array | None:
        """Depth in millimetres. Its unit is a setting, which may change from one image to the next."""
        pixels = _copy_pixels(image, self._calibration.depth, pixel_bytes=2)
        if pixels is None:
            return None
        units = pixels.view(np.uint16)[..., 0]
        return cv2.addWeighted(units, image.as_depth_frame().get_units() * 1000, units, 0, 0)


def _copy_pixels(image: Any, lens: Lens, pixel_bytes: int) -> Array | None:
    """An image's bytes, as (height, width, `pixel_bytes`). None if it was dropped, or is not of the lens's size.

    They are copied because the SDK has only a few buffers, and drops images while those are held.
    """
    if not image:
        return None
    video = image.as_video_frame()
    found = video.get_width(), video.get_height(), video.get_bytes_per_pixel()
    if found != (lens.width, lens.height, pixel_bytes):
        return None
    return np.array(image.get_data()).view(np.uint8).reshape(lens.height, lens.width, pixel_bytes)
